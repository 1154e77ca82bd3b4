// The workbench's frame: its top bar and its two places.

import { button, causeOf, h, refill, segments } from "./dom.js";
import { Folder } from "./folder.js";
import { Play } from "./games/play.js";
import { actionFor, help } from "./keys.js";
import { themeButton } from "./theme.js";

/** Nothing if the page comes from `temper serve`. */
async function openSite() {
  const waiting = document.getElementById("waiting");
  if (!waiting) return;
  try {
    refill(waiting, "Loading temper…");
    const site = await (await import("./site/site.js")).Site.open();
    waiting.remove();
    return site;
  } catch (error) {
    refill(waiting, `temper could not be loaded. ${causeOf(error)}.`);
    throw error;
  }
}

const site = await openSite();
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
addEventListener("hashchange", async () => {
  showPlace();
  const received = await site?.receive();
  if (received) folder.open(received);
});

const tools = [
  ...(site?.tools(folder) ?? []),
  button("Keys", () => help.showModal(), { class: "quiet" }),
  themeButton(),
];
const top = h("header", { class: "top" }, h("h1", {}, "temper"), navigation, folder.activity, tools);
document.body.append(top, folder.element, play.element, help);
showPlace();
await site?.receive();
folder.start();
