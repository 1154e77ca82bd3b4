// The keys that work everywhere in the workbench, and the dialog that lists them all.

import { h, letterOf } from "./dom.js";
import { hasFullEditor } from "./editor/editor.js";

const FULL_EDITOR_KEYS = [
  ["Ctrl+F", "Find and replace"],
  ["Ctrl+Space", "List the names that fit here; Enter or Tab takes one"],
];

const KEYS = [
  ["Ctrl+Enter", "Run the command at the caret, or the chosen command or claim"],
  ["Ctrl+Shift+Enter", "Run all commands"],
  ["Ctrl+.", "Cancel all that is being solved"],
  ["Ctrl+S", "Save"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ...(hasFullEditor ? FULL_EDITOR_KEYS : []),
  ["F12, Ctrl+click", "Go to the definition; the browser's Back returns"],
  ["Shift+Alt+F", "Format the file"],
  ["Ctrl+/", "Comment the lines out, or back in"],
  ["Tab, Shift+Tab", "Indent in the editor; elsewhere, go to the next control"],
  ["Escape, then Tab", "Leave the editor"],
  ["← →", "Step through a trace, from one of its arrow buttons"],
  ["+ − 0, arrows, Enter", "Zoom and pan in a graph, and pick an atom to move"],
  ["Arrows, Enter", "Choose a move on a game's board, and make it"],
];

const PLAIN_NOTE = "This temper was built without Node, so its editor has no find and replace, completion or hover.";

export const help = h(
  "dialog",
  { "aria-label": "Keys" },
  h(
    "form",
    { method: "dialog" },
    h("h2", {}, "Keys"),
    h(
      "dl",
      { class: "keys" },
      KEYS.map(([keys, effect]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, effect)]),
    ),
    !hasFullEditor && h("small", {}, PLAIN_NOTE),
    h(
      "div",
      { class: "actions" },
      h("small", { class: "gap" }, "On a Mac, ⌘ works for Ctrl."),
      h("button", {}, "Close"),
    ),
  ),
);

/**
 * What a key is to do, if anything.
 * @param {KeyboardEvent} event
 * @param {import("./folder.js").Folder} folder
 */
export function actionFor(event, { bench, view, jobs, element }) {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (isCommand && event.key === ".") return () => jobs.cancelAll();
  if (!bench || !view || element.hidden) return;
  const caret =
    event.target instanceof Node && view.editor.element.contains(event.target) ? view.editor.caret : undefined;
  if (event.key === "F12" && caret !== undefined) return () => view.goToDefinition(caret);
  if (event.shiftKey && event.altKey && letterOf(event) === "f") return () => view.format();
  if (isCommand && letterOf(event) === "s") return () => view.file.save();
  if (!isCommand || event.key !== "Enter") return;
  return () => (event.shiftKey ? bench.runAll() : bench.run(view.file === bench.file ? caret : undefined));
}
