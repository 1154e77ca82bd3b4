// Lends checkers to requests, and starts more as they are needed.

import { Checker } from "./checker.js";

/** Two solve, one evaluates or draws, and one reads the model as it is typed. */
const MAX_CHECKERS = 4;
/** How long a request waits for the busy checker that holds its result, before another one finds that result again. */
const PATIENCE_MS = 500;

export class Pool {
  /** The one whose results were used last comes last. @type {Checker[]} */
  #all = [];
  /** When each one that is lent was taken. @type {Map<Checker, number>} */
  #lent = new Map();
  /** The one that probably holds the result on the screen. @type {Checker | undefined} */
  #holder;
  #changes = new EventTarget();
  #module;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /** @param {(checker: Checker) => boolean} holds Whether a checker has the result that the request is about. */
  async take(holds) {
    for (;;) {
      const checker = this.#choose(holds);
      if (checker) {
        this.#lent.set(checker, performance.now());
        return checker;
      }
      await new Promise((resume) => {
        this.#changes.addEventListener("return", resume, { once: true });
        setTimeout(resume, PATIENCE_MS);
      });
    }
  }

  /** @param {Checker} checker */
  giveBack(checker) {
    this.#lent.delete(checker);
    this.#changes.dispatchEvent(new Event("return"));
  }

  /** Keeps other work away from this one, so that questions about its result are answered at once. @param {Checker} checker */
  spare(checker) {
    this.#holder = checker;
    this.#all = [...this.#all.filter((it) => it !== checker), checker];
  }

  /** Nothing if the request is to wait. @param {(checker: Checker) => boolean} holds */
  #choose(holds) {
    this.#all = this.#all.filter((it) => !it.hasEnded);
    const idle = this.#all.filter((it) => !this.#lent.has(it));
    const holder = idle.find(holds);
    if (holder) return holder;

    const isSoonFree = (/** @type {[Checker, number]} */ [checker, since]) =>
      !checker.hasEnded && holds(checker) && performance.now() - since < PATIENCE_MS;
    if ([...this.#lent].some(isSoonFree)) return;

    const other = idle.find((it) => it !== this.#holder);
    if (other || this.#all.length >= MAX_CHECKERS) return other ?? idle[0];
    const fresh = new Checker(this.#module);
    this.#all.unshift(fresh);
    return fresh;
  }
}
