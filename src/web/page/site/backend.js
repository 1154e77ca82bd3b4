// Stands in for the server: has a checker answer each request of the page.
//
// A result that later requests name lives in one checker, which Cancel may end or other work may keep busy. A checker
// gives the same result for the same request, so another one is then asked that request first.

/** @import { Answer } from "../api.js" */
/** @import { Checker, Request } from "./checker.js" */
/** @import { Pool } from "./pool.js" */
/** @import { Store } from "./store.js" */

/**
 * How a result came about.
 * @typedef {object} Recipe
 * @property {Request} request
 * @property {WeakMap<Checker, unknown>} ids What each checker that holds the result calls it.
 */

/** As many as a server remembers. */
const MAX_RECIPES = 100;
/** Most requests that are no longer wanted end by then, and their checker can stay. */
const GRACE_MS = 200;
const OK = 200;
const NO_ROOM = "the browser cannot keep this file; open `My work` and download it";

export class Backend {
  /** By the number that the page knows. @type {Map<unknown, Recipe>} */
  #recipes = new Map();
  #lastId = 0;
  #pool;
  #store;

  /**
   * @param {Pool} pool
   * @param {Store} store
   */
  constructor(pool, store) {
    this.#pool = pool;
    this.#store = store;
  }

  /** @type {import("../api.js").Send} */
  send = (route, body, signal) =>
    new Promise((resolve, reject) => {
      const cancel = () => reject(signal?.reason);
      signal?.throwIfAborted();
      signal?.addEventListener("abort", cancel);
      this.#serve(route, /** @type {Request["body"]} */ (body), signal)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", cancel));
    });

  /**
   * @param {string} route
   * @param {Request["body"]} body
   * @param {AbortSignal} [signal]
   */
  async #serve(route, body, signal) {
    const recipe = this.#recipes.get(body.result);
    const checker = await this.#pool.take((it) => !!recipe?.ids.has(it));
    let ending = 0;
    const endSoon = () => {
      ending = window.setTimeout(() => checker.end(), GRACE_MS);
    };
    signal?.addEventListener("abort", endSoon);
    try {
      signal?.throwIfAborted();
      const request = { route, body, folder: this.#store.folder };
      return this.#keep(checker, request, await this.#ask(checker, request));
    } finally {
      signal?.removeEventListener("abort", endSoon);
      clearTimeout(ending);
      this.#pool.giveBack(checker);
    }
  }

  /**
   * @param {Checker} checker
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  async #ask(checker, request) {
    const recipe = this.#recipes.get(request.body.result);
    if (!recipe) return checker.ask(request);
    if (!recipe.ids.has(checker)) {
      const again = await this.#ask(checker, recipe.request);
      if (again.status !== OK) return again;
      recipe.ids.set(checker, again.value.id);
    }
    this.#pool.spare(checker);
    return checker.ask({ ...request, body: { ...request.body, result: recipe.ids.get(checker) ?? 0 } });
  }

  /**
   * Keeps what a server would: a file that was saved, or a result.
   * @param {Checker} checker
   * @param {Request} request
   * @param {Answer} answer
   * @returns {Answer}
   */
  #keep(checker, request, answer) {
    const { status, value } = answer;
    if (status !== OK) return answer;
    if (request.route === "save") {
      const { path, text } = /** @type {Save} */ (request.body);
      return this.#store.write(path, text) ? answer : { status: 507, value: { error: NO_ROOM } };
    }
    if (typeof value?.id !== "number") return answer;

    const id = ++this.#lastId;
    this.#recipes.set(id, { request, ids: new WeakMap([[checker, value.id]]) });
    this.#recipes.delete(id - MAX_RECIPES);
    this.#pool.spare(checker);
    return { status, value: { ...value, id } };
  }
}
