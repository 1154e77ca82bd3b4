// Undo by words. Both editors group keystrokes by the rule here, and the plain one also keeps its history here.

import { shared } from "../highlight.js";

/** @typedef {"word" | "blank" | "erasure" | "other"} Stroke `other` is any edit that is not one keystroke. */
/** @typedef {{ from: number, removed: string, inserted: string }} Splice */

/** @type {(typed: string) => Stroke} */
export const strokeOf = (typed) => (typed === "" ? "erasure" : /\S/.test(typed) ? "word" : "blank");

/** A step is a word with the blanks after it, or a run of erasures. @type {(last: Stroke, next: Stroke) => boolean} */
export const continues = (last, next) => next !== "other" && (next === last || (last === "word" && next === "blank"));

/** @type {(old: string, now: string) => Splice} */
function spliceBetween(old, now) {
  const { head, tail } = shared(old, now);
  return { from: head, removed: old.slice(head, old.length - tail), inserted: now.slice(head, now.length - tail) };
}

/** @type {(text: string, splice: Splice) => string} */
const revert = (text, { from, removed, inserted }) =>
  text.slice(0, from) + removed + text.slice(from + inserted.length);

/** A text area has a history of its own, but loses it when its text is set or it leaves the page. */
export class History {
  /** @type {Splice[]} */
  #done = [];
  /** @type {Splice[]} */
  #undone = [];
  /** @type {Stroke} */
  #last = "other";

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /**
   * @param {string} text
   * @param {Stroke} stroke
   */
  record(text, stroke) {
    if (text === this.text) return;
    const joined = continues(this.#last, stroke) && this.#done.pop();
    this.#done.push(spliceBetween(joined ? revert(this.text, joined) : this.text, text));
    this.#undone = [];
    this.#last = stroke;
    this.text = text;
  }

  /** The next edit starts a step of its own. */
  endStep() {
    this.#last = "other";
  }

  /** Gives the place for the caret, or nothing if there is no such step. @param {"undo" | "redo"} way */
  travel(way) {
    const step = (way === "undo" ? this.#done : this.#undone).pop();
    if (!step) return;
    const { from, removed, inserted } = step;
    (way === "undo" ? this.#undone : this.#done).push({ from, removed: inserted, inserted: removed });
    this.text = revert(this.text, step);
    this.endStep();
    return from + removed.length;
  }
}
