// Makes CodeMirror hide the prose of a Markdown model, and keeps the caret and the edits out of it.

import { h } from "../dom.js";
import { blocksIn, Excerpt, intoBlock, withinBlocks } from "./blocks.js";
import { search, state, view } from "./codemirror.js";

/** @import { EditorState, Transaction } from "@codemirror/state" */
/** @import { Change } from "../diff.js" */

const blocks = state.StateField.define({
  create: ({ doc }) => blocksIn(doc.toString()),
  update: (old, { docChanged, newDoc }) => (docChanged ? blocksIn(newDoc.toString()) : old),
});

/** Stands for the prose between two blocks. */
class Seam extends view.WidgetType {
  eq() {
    return true;
  }

  toDOM() {
    return h("div", { class: "seam" });
  }
}

const BETWEEN = view.Decoration.replace({ block: true, widget: new Seam() });
const AROUND = view.Decoration.replace({ block: true });

/** @param {EditorState} editor */
function hiddenLines(editor) {
  const ranges = [];
  let from = 0;
  for (const { start, end } of editor.field(blocks)) {
    if (from < start) ranges.push((from === 0 ? AROUND : BETWEEN).range(from, start - 1));
    from = end + 1;
  }
  if (from <= editor.doc.length) ranges.push(AROUND.range(from, editor.doc.length));
  return view.Decoration.set(ranges);
}

/** Left to the browser, several lines from an input method come back as a change that repeats the prose beside them. */
const takeLines = view.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    if (inputType !== "insertText" || !data?.includes("\n")) return false;
    editor.dispatch(editor.state.replaceSelection(data), { userEvent: "input" });
    return true;
  },
});

/** Undo and the page's own changes are not filtered, so they may change the prose. @param {Transaction} transaction */
function confineEdit(transaction) {
  const text = transaction.startState.doc.toString();
  /** @type {Change[]} */
  const asked = [];
  transaction.changes.iterChanges((from, to, _from, _to, inserted) => asked.push({ from, to, insert: `${inserted}` }));
  const allowed = asked.flatMap((change) => withinBlocks(change, text));
  if (JSON.stringify(allowed) === JSON.stringify(asked)) return transaction;
  const changes = transaction.startState.changes(allowed);
  const [first] = allowed;
  const selection = first && { anchor: first.from + first.insert.length };
  return { changes, selection, scrollIntoView: true, userEvent: "input" };
}

/** @param {Transaction} transaction */
function confineCaret(transaction) {
  const { startState, newSelection } = transaction;
  const isForward = newSelection.main.head >= startState.selection.main.head;
  const anchor = intoBlock(newSelection.main.anchor, startState.field(blocks), newSelection.main.empty && isForward);
  const head = intoBlock(newSelection.main.head, startState.field(blocks), isForward);
  const isInside = anchor === newSelection.main.anchor && head === newSelection.main.head;
  return isInside ? transaction : [transaction, { selection: { anchor, head } }];
}

/**
 * What is copied is what is shown.
 * @param {string} copied
 * @param {EditorState} editor
 */
function withoutProse(copied, editor) {
  const { from, to, empty } = editor.selection.main;
  const code = new Excerpt(editor.doc.toString(), editor.field(blocks));
  return empty ? copied : code.text.slice(code.fromWhole(from), code.fromWhole(to));
}

/** @type {NonNullable<import("@codemirror/search").SearchQuery["test"]>} */
const isShown = (_match, editor, from, to) =>
  editor.field(blocks, false)?.some(({ start, end }) => start <= from && to <= end) ?? true;

/** Find would otherwise stop at matches that cannot be seen. */
const findInCode = state.EditorState.transactionExtender.of(({ effects }) => {
  const query = effects.findLast((effect) => effect.is(search.setSearchQuery))?.value;
  return query ? { effects: search.setSearchQuery.of(new search.SearchQuery({ ...query, test: isShown })) } : null;
});

export const codeOnly = [
  blocks,
  findInCode,
  takeLines,
  view.EditorView.decorations.compute([blocks], hiddenLines),
  state.EditorState.transactionFilter.of((it) => (it.docChanged ? confineEdit(it) : confineCaret(it))),
  view.EditorView.clipboardOutputFilter.of(withoutProse),
];
