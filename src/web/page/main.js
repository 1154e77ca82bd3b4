// The workbench's frame: its two places, and the keys that work everywhere.

import { button, h, refill, segments } from "./dom.js";
import { Folder } from "./folder.js";
import { Play } from "./play.js";
import { themeButton } from "./theme.js";

const KEYS = [
  ["Ctrl+Enter", "Run the command on the caret's line, or the chosen command or claim"],
  ["Ctrl+Shift+Enter", "Run all commands"],
  ["Ctrl+.", "Cancel"],
  ["Ctrl+S", "Save"],
  ["Ctrl+/", "Comment the lines out, or back in"],
  ["Tab, Shift+Tab", "Indent in the editor; elsewhere, go to the next control"],
  ["Escape, then Tab", "Leave the editor"],
  ["← →", "Step through a trace, from one of its arrow buttons"],
  ["Arrows, Enter", "Choose a move on a game's board, and make it"],
];

const [folder, play, navigation] = [new Folder(), new Play(), h("nav")];

function showPlace() {
  const isPlay = location.hash === "#play";
  const go = (/** @type {string} */ place) => location.assign(`#${place.toLowerCase()}`);
  refill(navigation, segments("Place", ["Models", "Play"], isPlay ? "Play" : "Models", go));
  [folder.element.hidden, play.element.hidden] = [isPlay, !isPlay];
  if (isPlay) play.show();
}

const help = h(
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
    h(
      "div",
      { class: "actions" },
      h("small", { class: "gap" }, "On a Mac, ⌘ works for Ctrl."),
      h("button", {}, "Close"),
    ),
  ),
);

addEventListener("keydown", (event) => {
  const bench = folder.current;
  if (!(event.ctrlKey || event.metaKey) || !bench || folder.element.hidden) return;
  const line = event.target instanceof HTMLTextAreaElement ? bench.editor.line : undefined;
  const run = () => (event.shiftKey ? bench.runAll() : bench.run(line));
  const action = { Enter: run, s: () => bench.save(), ".": () => bench.panel.cancel() }[event.key];
  if (action) event.preventDefault();
  action?.();
});
addEventListener("beforeunload", (event) => folder.hasEdits && event.preventDefault());
addEventListener("hashchange", showPlace);

const tools = [button("Keys", () => help.showModal(), { class: "quiet" }), themeButton()];
const top = h("header", { class: "top" }, h("h1", {}, "temper"), navigation, h("span", { class: "gap" }), tools);
document.body.append(top, folder.element, play.element, help);
showPlace();
folder.start();
