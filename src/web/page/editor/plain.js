// The editor of a build without CodeMirror: a text area whose letters are invisible, over the source view of the
// same text, which shows the marks. So selection, input methods and screen readers are the browser's own.

import { follow } from "../diff.js";
import { h, letterOf } from "../dom.js";
import { lineAt, lineEnd, lineStart, shared } from "../highlight.js";
import { Listing } from "../source.js";
import { blocksIn, Excerpt, withinBlocks } from "./blocks.js";
import { INDENT, indentation } from "./indent.js";
import { keepCaretInSight } from "./sight.js";
import { History, strokeOf } from "./undo.js";

/** @import { Editor, Setup } from "./editor.js" */

const KEYSTROKES = ["insertText", "insertCompositionText", "deleteContentBackward", "deleteContentForward"];

/** @param {string} lines */
function toggleComments(lines) {
  const hasCode = /^[ \t]*(?!\/\/|--)\S/m.test(lines);
  return hasCode ? lines.replace(/^([ \t]*)(?=\S)/gm, "$1// ") : lines.replace(/^([ \t]*)(\/\/|--) ?/gm, "$1");
}

/** @implements {Editor} */
export class PlainEditor {
  #listing = new Listing();
  /** After Escape, Tab leaves the editor and does not indent. */
  #isLeaving = false;
  /** The start of the command on each line that has an arrow. @type {Map<Element | null, number>} */
  #commands = new Map();
  /** Where the last edit left the caret. Typing elsewhere is a new step of undo. */
  #typedTo = 0;
  #scroll = 0;
  #isProseHidden = false;
  /** What the text area holds of the text. */
  #shown;
  #history;
  #setup;
  #area = h("textarea", {
    "aria-label": "Model",
    "aria-description": "Tab indents. Press Escape, then Tab, to leave.",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event),
    onbeforeinput: (/** @type {InputEvent} */ event) => this.#beforeInput(event),
    oninput: (/** @type {InputEvent} */ { inputType, data }) =>
      this.#edited(KEYSTROKES.includes(inputType) ? strokeOf(data ?? "") : "other"),
    onclick: (/** @type {MouseEvent} */ event) => (event.ctrlKey || event.metaKey) && this.#setup.ondefine(this.caret),
  });
  element = h("div", { class: "source editor plain", tabindex: -1 }, h("div", {}, this.#listing.element, this.#area));

  /** @param {Setup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#history = new History(setup.text);
    this.#shown = this.#excerptOf(setup.text);
    this.#put(setup.text, 0);
    this.#listing.element.ariaHidden = "true";
    this.#listing.element.addEventListener("click", ({ target }) => {
      const start = target instanceof Element ? this.#commands.get(target) : undefined;
      if (start !== undefined) setup.onrun(start);
    });
    keepCaretInSight(this.element, () => this.#lineOf(this.caret)?.getBoundingClientRect());
  }

  get caret() {
    return this.#shown.toWhole(this.#area.selectionStart);
  }

  /** @param {string} text */
  replace(text) {
    const { start } = follow({ start: this.caret, end: this.caret }, this.#shown.whole, text);
    this.#history.record(text, "other");
    this.#put(text, start);
  }

  undo() {
    this.#travel("undo");
  }

  /** @param {boolean} isHidden */
  hideProse(isHidden) {
    if (isHidden === this.#isProseHidden) return;
    this.#isProseHidden = isHidden;
    this.#put(this.#shown.whole, this.caret);
  }

  /** @type {Editor["mark"]} */
  mark(marks, commands) {
    const { whole, stretches } = this.#shown;
    this.#listing.show(this.#setup.path, whole, marks);
    const shown = stretches.map(({ start, end }) => ({ first: lineAt(whole, start), last: lineAt(whole, end) }));
    for (const [at, line] of [...this.#listing.element.children].entries()) {
      line.classList.toggle("hidden-prose", !shown.some(({ first, last }) => first <= at + 1 && at + 1 <= last));
    }
    for (const line of this.#commands.keys()) line?.classList.remove("runs");
    this.#commands = new Map(commands.toReversed().map((start) => [this.#lineOf(start), start]));
    for (const line of this.#commands.keys()) line?.classList.add("runs");
  }

  /** @param {number} offset */
  goTo(offset) {
    this.#putCaret(offset);
    this.scrollTo(offset);
    this.focus();
  }

  /** @param {number} offset */
  scrollTo(offset) {
    Listing.reveal(this.#lineOf(offset));
  }

  focus() {
    this.#area.focus({ preventScroll: true });
  }

  suspend() {
    this.#scroll = this.element.scrollTop;
  }

  resume() {
    this.element.scrollTop = this.#scroll;
  }

  /** @param {number} offset */
  #lineOf(offset) {
    return this.#listing.line(lineAt(this.#shown.whole, offset));
  }

  #showCaret() {
    this.#lineOf(this.caret)?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {string} text
   * @param {number} caret
   */
  #put(text, caret) {
    this.#shown = this.#excerptOf(text);
    this.#area.value = this.#shown.text;
    this.#putCaret(caret);
  }

  /** @param {number} offset */
  #putCaret(offset) {
    const caret = this.#shown.fromWhole(offset);
    this.#area.setSelectionRange(caret, caret);
  }

  /** @param {string} text */
  #excerptOf(text) {
    return new Excerpt(text, this.#isProseHidden ? blocksIn(text) : [{ start: 0, end: text.length }]);
  }

  /** Carries what was typed into the whole text. The text area takes back what would have touched the prose. */
  #takeTyped() {
    const { value, selectionEnd } = this.#area;
    const old = this.#shown;
    // What was typed ends at the caret, which tells on which side of two blocks' seam a new line belongs.
    const tail = old.text.endsWith(value.slice(selectionEnd)) ? value.length - selectionEnd : 0;
    const { head } = shared(old.text.slice(0, old.text.length - tail), value.slice(0, value.length - tail));
    const insert = value.slice(head, value.length - tail);
    const typed = { from: old.toWhole(head), to: old.toWhole(old.text.length - tail), insert };
    const changes = this.#isProseHidden ? withinBlocks(typed, old.whole) : [typed];
    const whole = changes.reduceRight((text, it) => text.slice(0, it.from) + it.insert + text.slice(it.to), old.whole);
    this.#shown = this.#excerptOf(whole);
    if (this.#shown.text !== value) this.#put(whole, typed.from + (changes[0]?.insert.length ?? 0));
  }

  /** @param {import("./undo.js").Stroke} stroke */
  #edited(stroke) {
    this.#takeTyped();
    this.#history.record(this.#shown.whole, stroke);
    this.#typedTo = this.#area.selectionStart;
    this.#setup.onedit(this.#shown.whole);
  }

  /** @param {"undo" | "redo"} way */
  #travel(way) {
    const caret = this.#history.travel(way);
    if (caret === undefined) return;
    this.#put(this.#history.text, caret);
    this.#setup.onedit(this.#history.text);
    this.#showCaret();
  }

  /** @param {string} text */
  #type(text, from = this.#area.selectionStart, to = this.#area.selectionEnd) {
    this.#area.setRangeText(text, from, to, "end");
    this.#edited("other");
    this.#showCaret();
  }

  /** Rewrites the lines that the selection touches. @param {(lines: string) => string} change */
  #rewrite(change) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const start = lineStart(value, selectionStart);
    const end = lineEnd(value, Math.max(selectionStart, selectionEnd - 1));
    this.#area.setRangeText(
      change(value.slice(start, end)),
      start,
      end,
      selectionStart < selectionEnd ? "select" : "end",
    );
    this.#edited("other");
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const start = lineStart(value, selectionStart);
    const startsLine = value.slice(start, selectionStart).trim() === "";
    if (selectionStart !== this.#typedTo || selectionStart < selectionEnd) this.#history.endStep();
    if (event.inputType === "historyUndo") this.#travel("undo");
    else if (event.inputType === "historyRedo") this.#travel("redo");
    else if (event.inputType === "insertText" && startsLine && event.data && /^[\]})]$/.test(event.data)) {
      this.#type(indentation(value.slice(0, start), event.data) + event.data, start);
    } else return;
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { value, selectionStart, selectionEnd } = this.#area;
    const isLeaving = this.#isLeaving;
    const isCommand = event.ctrlKey || event.metaKey;
    this.#isLeaving = event.key === "Escape" || (isLeaving && event.key === "Shift");
    if (event.isComposing || event.altKey) return;
    if (event.key === "Tab" && !isLeaving && !isCommand) {
      if (event.shiftKey) this.#rewrite((lines) => lines.replace(/^(\t| {1,2})/gm, ""));
      else if (selectionStart < selectionEnd) this.#rewrite((lines) => lines.replace(/^(?=.)/gm, INDENT));
      else this.#type(INDENT);
    } else if (event.key === "Enter" && !isCommand) {
      const [rest = ""] = value.slice(selectionEnd).split("\n", 1);
      const blanks = rest.length - rest.trimStart().length;
      this.#type(`\n${indentation(value.slice(0, selectionStart), rest)}`, selectionStart, selectionEnd + blanks);
    } else if (isCommand && event.key === "/") this.#rewrite(toggleComments);
    else if (isCommand && letterOf(event) === "z") this.#travel(event.shiftKey ? "redo" : "undo");
    else if (event.ctrlKey && letterOf(event) === "y") this.#travel("redo");
    else return;
    event.preventDefault();
  }
}
