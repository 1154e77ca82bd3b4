// A model's text on the page: highlighted, numbered and marked.

import { h } from "./dom.js";
import { highlight, isMarkdown, shared } from "./highlight.js";

/** @import { Mark, Piece } from "./highlight.js" */

/** @param {Piece[]} pieces */
export const spans = (pieces) => pieces.map(([text, style]) => (style ? h("span", { class: style }, text) : text));

/** A few lines of Alloy, without their common indent. @param {{ text: string }} place */
export function snippet({ text }) {
  const indent = Math.min(...Array.from(text.matchAll(/\n([ \t]*)\S/g), ([, blank]) => blank?.length ?? 0));
  const hanging = /\n\s*[})\]]$/.test(text) ? 0 : 2;
  const flush = text.replace(/\n([ \t]*)/g, (_, blank) => `\n${" ".repeat(hanging)}${blank.slice(indent)}`);
  const lines = highlight(flush, false, []).map((line, at) => [at > 0 && "\n", ...spans(line)]);
  return h("code", { class: "snippet" }, lines);
}

export class Listing {
  element = h("div", { class: "listing" });
  /** What each line's element was made from. @type {string[]} */
  #keys = [];

  /**
   * Only the lines that differ are rebuilt.
   * @param {string} path
   * @param {string} text
   * @param {Mark[]} marks
   */
  show(path, text, marks) {
    const lines = highlight(text, isMarkdown(path, text), marks);
    const keys = lines.map((pieces) => pieces.flat().join("\n"));
    const { head, tail } = shared(this.#keys, keys);
    for (let left = this.#keys.length - head - tail; left > 0; left--) this.line(head + 1)?.remove();
    const fresh = document.createDocumentFragment();
    for (const pieces of lines.slice(head, lines.length - tail)) fresh.append(h("div", {}, spans(pieces)));
    this.element.insertBefore(fresh, this.line(head + 1));
    this.element.parentElement?.style.setProperty("--digits", `${Math.max(2, `${lines.length}`.length)}`);
    this.#keys = keys;
  }

  /** @param {number} number Counted from 1. */
  line(number) {
    return this.element.children.item(number - 1);
  }

  /** Scrolls a line to the middle of its pane, unless it is well in sight. @param {Element | null} line */
  static reveal(line) {
    const pane = line?.closest(".source");
    if (!line || !pane) return;
    const [inner, outer] = [line.getBoundingClientRect(), pane.getBoundingClientRect()];
    const margin = outer.height / 8;
    if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) {
      pane.scrollTop += inner.top - outer.top - outer.height / 2.5;
    }
  }
}
