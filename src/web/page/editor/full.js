// The editor of a build that has CodeMirror.

import { changesBetween } from "../diff.js";
import { DIRECTION_MARKS, h } from "../dom.js";
import { isMarkdown } from "../highlight.js";
import { alloy } from "./alloy.js";
import { assist } from "./assist.js";
import { codeOnly } from "./code-only.js";
import { commands, search, state, view } from "./codemirror.js";
import { marking, marks, setMarking } from "./marks.js";
import { keepCaretInSight } from "./sight.js";
import { continues, strokeOf } from "./undo.js";

/** @import { Transaction } from "@codemirror/state" */
/** @import { Editor, Setup } from "./editor.js" */
/** @import { Stroke } from "./undo.js" */

const { EditorView } = view;
/** The server lets the page have style sheets that carry this. */
const NONCE = /** @type {HTMLElement | null} */ (document.querySelector("meta[nonce]"))?.nonce ?? "";
const MIN_UNDO_STEPS = 10_000;
/** Is put on a change that the page made, and so need not hear of. */
const fromPage = state.Annotation.define();

/** @type {(transaction: Transaction) => Stroke} */
function strokeIn(transaction) {
  if (!["input.type", "delete.backward", "delete.forward"].some((name) => transaction.isUserEvent(name)))
    return "other";
  let typed = "";
  transaction.changes.iterChanges((_fromA, _toA, _fromB, _toB, inserted) => {
    typed += inserted;
  });
  return strokeOf(typed);
}

const lastStroke = state.StateField.define({
  create: () => /** @type {Stroke} */ ("other"),
  update: (last, transaction) => (transaction.docChanged ? strokeIn(transaction) : last),
});

/** Words make the steps, however fast or slowly they are typed. */
const undoByWords = [
  lastStroke,
  commands.history({
    minDepth: MIN_UNDO_STEPS,
    newGroupDelay: Number.POSITIVE_INFINITY,
    joinToEvent: (next, isAdjacent) => isAdjacent && continues(next.startState.field(lastStroke), strokeIn(next)),
  }),
];

/** Ctrl+Enter runs a command, and Alt with an arrow is the browser's Back and Forward. */
const LEFT_ALONE = ["Mod-Enter", "Alt-ArrowLeft", "Alt-ArrowRight"];
const KEYS = [
  ...commands.defaultKeymap.filter(({ key }) => !LEFT_ALONE.includes(key ?? "")),
  ...commands.historyKeymap,
  { key: "Mod-Shift-z", run: commands.redo },
  ...search.searchKeymap,
  commands.indentWithTab,
];

/** @implements {Editor} */
export class FullEditor {
  element = h("div", { class: "editor full" });
  #view;
  #prose = new state.Compartment();
  /** @type {ReturnType<import("@codemirror/view").EditorView["scrollSnapshot"]> | undefined} */
  #scroll;

  /** @param {Setup} setup */
  constructor(setup) {
    const extensions = [
      EditorView.cspNonce.of(NONCE),
      EditorView.contentAttributes.of({
        "aria-label": "Model",
        "aria-description": "Tab indents. Press Escape, then Tab, to leave.",
      }),
      EditorView.lineWrapping,
      view.lineNumbers(),
      view.highlightActiveLineGutter(),
      view.highlightSpecialChars({ addSpecialChars: DIRECTION_MARKS }),
      undoByWords,
      search.search({ top: true }),
      alloy(isMarkdown(setup.path, setup.text)),
      this.#prose.of([]),
      marks(setup.onrun),
      assist(setup),
      view.keymap.of(KEYS),
      EditorView.updateListener.of((update) => {
        const isTyped = update.transactions.some((it) => it.docChanged && !it.annotation(fromPage));
        if (isTyped) setup.onedit(update.state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ doc: setup.text, extensions, parent: this.element, root: document });
    keepCaretInSight(this.#view.scrollDOM, () => this.#view.coordsAtPos(this.caret));
  }

  get caret() {
    return this.#view.state.selection.main.head;
  }

  /** Only what differs is replaced, so the caret and the scroll stay with their text. @param {string} text */
  replace(text) {
    const changes = this.#view.state.changes(changesBetween(this.#view.state.doc.toString(), text));
    const annotations = [fromPage.of(true), commands.isolateHistory.of("full")];
    this.#view.dispatch({ changes, annotations, filter: false });
    this.#scroll = this.#scroll?.map(changes);
  }

  undo() {
    commands.undo(this.#view);
  }

  /** @param {boolean} isHidden */
  hideProse(isHidden) {
    if (isHidden === (this.#prose.get(this.#view.state) === codeOnly)) return;
    this.#view.dispatch({ effects: this.#prose.reconfigure(isHidden ? codeOnly : []) });
    // The filter moves a caret that was in the prose.
    this.#view.dispatch({ selection: this.#view.state.selection, scrollIntoView: true });
  }

  /** @type {Editor["mark"]} */
  mark(marks, commands) {
    const wanted = { marks, commands };
    if (JSON.stringify(wanted) === JSON.stringify(this.#view.state.field(marking))) return;
    this.#view.dispatch({ effects: setMarking.of(wanted) });
  }

  /** @param {number} offset */
  goTo(offset) {
    const anchor = Math.min(offset, this.#view.state.doc.length);
    this.#view.dispatch({ selection: { anchor } });
    this.scrollTo(anchor);
    this.focus();
  }

  /** To the middle, unless it is well in sight. @param {number} offset */
  scrollTo(offset) {
    const { scrollTop, clientHeight } = this.#view.scrollDOM;
    const depth = (this.#view.lineBlockAt(offset).top - scrollTop) / clientHeight;
    const isInSight = depth > 1 / 8 && depth < 7 / 8;
    this.#view.dispatch({ effects: EditorView.scrollIntoView(offset, { y: isInSight ? "nearest" : "center" }) });
  }

  focus() {
    this.#view.focus();
  }

  suspend() {
    this.#scroll = this.#view.scrollSnapshot();
  }

  resume() {
    this.#view.dispatch({ effects: this.#scroll });
    this.#scroll = undefined;
  }
}
