// The workbench's frame: its top bar and its two places.

import { button, h, refill, segments } from "./dom.js";
import { Folder } from "./folder.js";
import { Play } from "./games/play.js";
import { actionFor, help } from "./keys.js";
import { themeButton } from "./theme.js";

const [folder, play, navigation] = [new Folder(), new Play(), h("nav")];

function showPlace() {
  const isPlay = location.hash === "#play";
  const go = (/** @type {string} */ place) => location.assign(`#${place.toLowerCase()}`);
  refill(navigation, segments("Place", ["Models", "Play"], isPlay ? "Play" : "Models", go));
  [folder.element.hidden, play.element.hidden] = [isPlay, !isPlay];
  if (isPlay) play.show();
}

addEventListener("keydown", (event) => {
  const action = actionFor(event, folder);
  if (action) event.preventDefault();
  action?.();
});
// The browser keeps the drafts, but a private window or another port would not have them.
addEventListener("beforeunload", (event) => folder.hasEdits && event.preventDefault());
addEventListener("hashchange", showPlace);

const tools = [button("Keys", () => help.showModal(), { class: "quiet" }), themeButton()];
const top = h("header", { class: "top" }, h("h1", {}, "temper"), navigation, folder.activity, tools);
document.body.append(top, folder.element, play.element, help);
showPlace();
folder.start();
