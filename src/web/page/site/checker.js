// One worker with a checker in it. It answers one request at a time, and can only be stopped by ending it.

/** @import { Answer } from "../api.js" */
/** @import { SentFolder } from "./store.js" */
/** @import { Answered } from "./worker.js" */

/** @typedef {{ route: string, body: Record<string, unknown>, folder: SentFolder }} Request */

/** @type {(error: string) => Answered} */
const failure = (error) => ({ status: 503, body: JSON.stringify({ error }), isLast: true });

export class Checker {
  hasEnded = false;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** What it was last told of the files. @type {SentFolder | undefined} */
  #folder;
  /** @type {(answered: Answered) => void} */
  #onanswer = () => {};

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#worker.onmessage = ({ data }) => this.#take(data);
    this.#worker.onerror = () =>
      this.#take(failure("the checker could not start; check your connection, and try again"));
    this.#worker.postMessage(module);
  }

  /**
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  async ask({ route, body, folder }) {
    const message = { route, body: JSON.stringify(body), folder: folder === this.#folder ? undefined : folder };
    // A save changes the checker's own copy, whether or not the browser then keeps the file.
    this.#folder = route === "save" ? undefined : folder;
    /** @type {Answered} */
    const answered = await new Promise((resume) => {
      this.#onanswer = resume;
      if (this.hasEnded) resume(failure("the checker was stopped"));
      else this.#worker.postMessage(JSON.stringify(message));
    });
    return { status: answered.status, value: JSON.parse(answered.body) };
  }

  end() {
    this.#take(failure("the checker was stopped"));
  }

  /** @param {Answered} answered */
  #take(answered) {
    if (answered.isLast) {
      this.hasEnded = true;
      this.#worker.terminate();
    }
    this.#onanswer(answered);
  }
}
