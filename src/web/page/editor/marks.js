// The marks in CodeMirror's text, and the arrows beside its commands.

import { h } from "../dom.js";
import { state, view } from "./codemirror.js";

/** @import { EditorState } from "@codemirror/state" */
/** @typedef {{ marks: import("../highlight.js").Mark[], commands: number[] }} Marking */

/** @type {import("@codemirror/state").StateEffectType<Marking>} */
export const setMarking = state.StateEffect.define();

/** The page sends a new one after each edit. Until then the old one moves with the text, so that nothing flickers. */
export const marking = state.StateField.define({
  create: () => /** @type {Marking} */ ({ marks: [], commands: [] }),
  update(old, { effects, changes }) {
    const sent = effects.find((effect) => effect.is(setMarking));
    if (sent) return sent.value;
    if (changes.empty) return old;
    const marks = old.marks.map((it) => ({ ...it, start: changes.mapPos(it.start, 1), end: changes.mapPos(it.end) }));
    return { marks, commands: old.commands.map((start) => changes.mapPos(start, 1)) };
  },
});

/** @param {EditorState} editor */
function decorations(editor) {
  const ranges = [];
  for (const { start, end, kind } of editor.field(marking).marks.filter((it) => it.start < it.end)) {
    ranges.push(view.Decoration.mark({ class: `mark-${kind}` }).range(start, end));
  }
  return view.Decoration.set(ranges, true);
}

class Arrow extends view.GutterMarker {
  toDOM() {
    return h("div", { class: "runs", title: "Run this command" });
  }
}

const ARROW = new Arrow();

/** @param {(offset: number) => void} onrun */
export function marks(onrun) {
  const arrows = view.gutter({
    class: "arrows",
    markers: ({ state: editor }) => {
      const lines = new Set(editor.field(marking).commands.map((start) => editor.doc.lineAt(start).from));
      return state.RangeSet.of(
        Array.from(lines, (from) => ARROW.range(from)),
        true,
      );
    },
    domEventHandlers: {
      click(editor, line) {
        const start = editor.state.field(marking).commands.find((it) => line.from <= it && it <= line.to);
        if (start !== undefined) onrun(start);
        return start !== undefined;
      },
    },
  });
  return [marking, view.EditorView.decorations.compute([marking], decorations), arrows];
}
