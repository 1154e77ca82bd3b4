// A text area whose letters are invisible, over a listing of the same text. So selection, undo, input
// methods and screen readers are the browser's own.

import { h } from "./dom.js";
import { shared } from "./highlight.js";
import { Listing } from "./source.js";

const INDENT = "  ";

export class Editor {
  #listing = new Listing();
  /** After Escape, Tab leaves the editor and does not indent. */
  #isLeaving = false;
  /** The lines with an arrow, which a line that is drawn afresh gets again unless the text has changed. */
  #commands = { lines: /** @type {number[]} */ ([]), text: "" };
  #area = h("textarea", {
    "aria-label": "Model",
    "aria-description": "Tab indents. Press Escape, then Tab, to leave.",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event),
  });
  element = h("div", { class: "source editor", tabindex: -1 }, h("div", {}, this.#listing.element, this.#area));

  /**
   * @param {(text: string) => void} onedit
   * @param {(line: number) => void} onrun For a click on the arrow beside a command.
   */
  constructor(onedit, onrun) {
    const lines = this.#listing.element;
    lines.ariaHidden = "true";
    this.#area.addEventListener("input", () => onedit(this.#area.value));
    lines.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.matches(".runs")) onrun([...lines.children].indexOf(target) + 1);
    });
    // A list of problems that grows must not cover the line that is being typed.
    let oldBottom = 0;
    new ResizeObserver(() => {
      const [{ bottom }, line] = [this.element.getBoundingClientRect(), this.#listing.line(this.line)];
      const edge = line?.getBoundingClientRect();
      const isCovered = edge && edge.bottom > bottom && edge.top < oldBottom;
      if (isCovered && document.activeElement === this.#area) this.element.scrollTop += edge.bottom - bottom;
      oldBottom = bottom;
    }).observe(this.element);
  }

  /** The line that the caret is on. */
  get line() {
    return this.#area.value.slice(0, this.#area.selectionStart).split("\n").length;
  }

  /**
   * Text that was changed elsewhere leaves the caret where it stood.
   * @param {string} path
   * @param {string} text
   * @param {import("./highlight.js").Mark[]} marks
   */
  show(path, text, marks) {
    this.#listing.show(path, text, marks);
    const { value, selectionStart } = this.#area;
    if (value === text && text === this.#commands.text) this.markCommands(this.#commands.lines);
    if (value === text) return;
    const caret = selectionStart + (selectionStart > shared(value, text).head ? text.length - value.length : 0);
    this.#area.value = text;
    this.#area.setSelectionRange(caret, caret);
  }

  /** @param {number[]} lines Those that get an arrow. */
  markCommands(lines) {
    this.#commands = { lines, text: this.#area.value };
    for (const old of this.#listing.element.querySelectorAll(".runs")) old.classList.remove("runs");
    for (const line of lines) this.#listing.line(line)?.classList.add("runs");
  }

  /** Puts the caret there, in sight. @param {number} offset */
  goTo(offset) {
    this.#area.setSelectionRange(offset, offset);
    Listing.reveal(this.#listing.line(this.line));
  }

  /**
   * Brings the first match into sight, or else the line. The caret stays.
   * @param {string} selector
   * @param {number | null} [line]
   */
  scrollTo(selector, line) {
    Listing.reveal(this.#listing.element.querySelector(selector) ?? (line ? this.#listing.line(line) : null));
  }

  focus() {
    this.#area.focus({ preventScroll: true });
  }

  /** Types the text, as one step of undo. No standard call does that. @param {string} text */
  #type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

  /** Rewrites the lines that the selection touches. @param {(lines: string) => string} change */
  #rewrite(change) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
    const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
    const changed = change(value.slice(start, end));
    if (changed === value.slice(start, end)) return;
    this.#area.setSelectionRange(start, end);
    this.#type(changed);
    if (selectionStart < selectionEnd) this.#area.setSelectionRange(start, start + changed.length);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const [isLeaving, isCommand] = [this.#isLeaving, event.ctrlKey || event.metaKey];
    this.#isLeaving = event.key === "Escape" || (isLeaving && event.key === "Shift");
    if (event.isComposing || event.altKey) return;
    if (event.key === "Tab" && !isLeaving && !isCommand) {
      if (event.shiftKey) this.#rewrite((lines) => lines.replace(/^(\t| {1,2})/gm, ""));
      else if (selectionStart < selectionEnd) this.#rewrite((lines) => lines.replace(/^(?=.)/gm, INDENT));
      else this.#type(INDENT);
    } else if (event.key === "Enter" && !isCommand) {
      const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
      this.#type(`\n${/^[ \t]*/.exec(line)?.[0]}${line.trimEnd().endsWith("{") ? INDENT : ""}`);
    } else if (event.key === "/" && isCommand) {
      const isCode = /^[ \t]*(?!\/\/|--)\S/m;
      this.#rewrite((lines) =>
        isCode.test(lines)
          ? lines.replace(/^([ \t]*)(?=\S)/gm, "$1// ")
          : lines.replace(/^([ \t]*)(\/\/|--) ?/gm, "$1"),
      );
    } else return;
    event.preventDefault();
  }
}
