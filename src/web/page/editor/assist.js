// What the language service adds to CodeMirror: completion, hover, and a click that goes to a definition.
//
// These are conveniences, so a question that the server cannot answer shows nothing.

import { call, Latest } from "../api.js";
import { h, prose, sentence } from "../dom.js";
import { offsetOf, rangeOf } from "../highlight.js";
import { snippet } from "../source.js";
import { isInCode } from "./alloy.js";
import { autocomplete, state, view } from "./codemirror.js";
import { marking } from "./marks.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Setup } from "./editor.js" */

const WORD = /[\p{L}\p{N}_$"]*/u;

/**
 * @param {Setup} setup
 * @param {CompletionContext} context
 */
async function completions(setup, context) {
  const word = context.matchBefore(WORD)?.text ?? "";
  const isInvited = /^\p{L}/u.test(word) || context.matchBefore(/\./);
  if (!context.explicit && !(isInvited && isInCode(context.state, context.pos))) return null;
  const work = new AbortController();
  context.addEventListener("abort", () => work.abort());
  const texts = setup.texts();
  const found = await call("complete", { ...texts, offset: context.pos }, work.signal).catch(() => null);
  if (!found) return null;
  // Among those that match equally well, the service's order holds.
  const sortText = (/** @type {number} */ rank) => `${rank}`.padStart(6, "0");
  return {
    from: offsetOf(texts.text, found.replaces.line, found.replaces.column),
    options: found.items.map(({ label, kind, detail }, rank) => ({
      label,
      detail: detail || kind,
      sortText: sortText(rank),
    })),
    validFor: WORD,
  };
}

/** After a name that is whole, Enter starts a new line as it would without the list. @param {EditorView} editor */
function acceptUnlessTyped(editor) {
  const label = autocomplete.selectedCompletion(editor.state)?.label;
  const { head } = editor.state.selection.main;
  const isTyped = label && editor.state.sliceDoc(Math.max(0, head - label.length), head) === label;
  return !isTyped && autocomplete.acceptCompletion(editor);
}

/** @param {Description} meaning */
const described = ({ declaration, detail, comment }) =>
  h(
    "div",
    {},
    snippet({ text: declaration }),
    h("p", {}, prose(sentence(detail))),
    comment && h("p", { class: "aside" }, comment),
  );

/** @param {Setup} setup */
function hover(setup) {
  const work = new Latest();
  return view.hoverTooltip(
    async (editor, position, side) => {
      const offset = side < 0 ? Math.max(0, position - 1) : position;
      const problems = editor.state
        .field(marking)
        .marks.filter((it) => it.message && it.start <= offset && offset < it.end);
      const texts = setup.texts();
      const found = await call("hover", { ...texts, offset }, work.start()).catch(() => null);
      const stretch = found ? rangeOf(texts.text, found.place) : problems[0];
      if (!stretch) return null;
      const dom = h(
        "div",
        { class: "hover", role: "tooltip" },
        problems.map(({ kind, message = "" }) => h("div", { class: kind }, prose(sentence(message)))),
        found?.meanings.map(described),
      );
      return { pos: stretch.start, end: stretch.end, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
}

/** @param {Setup} setup */
export function assist(setup) {
  const keys = [
    { key: "Enter", run: acceptUnlessTyped },
    { key: "Tab", run: autocomplete.acceptCompletion },
    ...autocomplete.completionKeymap.filter(({ key }) => key !== "Enter"),
  ];
  const clicks = view.EditorView.domEventHandlers({
    mousedown(event, editor) {
      const offset = (event.ctrlKey || event.metaKey) && event.button === 0 ? editor.posAtCoords(event) : null;
      if (offset === null) return false;
      editor.dispatch({ selection: { anchor: offset } });
      setup.ondefine(offset);
      return true;
    },
  });
  return [
    autocomplete.autocompletion({
      override: [(context) => completions(setup, context)],
      filterStrict: true,
      defaultKeymap: false,
      icons: false,
    }),
    state.Prec.highest(view.keymap.of(keys)),
    hover(setup),
    clicks,
  ];
}
