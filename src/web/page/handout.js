// The page of `temper check --html`: each model beside its results, which lie in the file itself.

import { h, refill } from "./dom.js";
import { rangeOf } from "./highlight.js";
import { Choices } from "./picture/choices.js";
import { readyMade } from "./picture/ready-made.js";
import { chip, illustrated, marksOf, moodOf, resultView } from "./result.js";
import { Listing } from "./source.js";
import { themeButton } from "./theme.js";

/** @param {Handout} model */
function modelView(model) {
  const [listing, chips, body] = [new Listing(), h("div", { class: "chips" }), h("div", { class: "scroller" })];
  const name = h("div", { class: "toolbar" });
  const source = h("div", { class: "source", tabindex: 0, role: "region", "aria-label": "Model" }, listing.element);
  /** What is marked of the chosen result. @type {Result | undefined} */
  let chosen;

  /** @type {(file: string, pointed?: Place) => void} */
  const showSource = (file, pointed) => {
    const text = model.sources[file] ?? "";
    const marks = [model, chosen].flatMap((findings) => (findings ? marksOf(file, text, findings) : []));
    listing.show(file, text, pointed ? [...marks, { ...rangeOf(text, pointed), kind: "pointed" }] : marks);
    refill(name, h("code", {}, file));
  };
  const reveal = (/** @type {Place} */ place) => {
    showSource(place.file, place);
    Listing.reveal(listing.line(place.line));
  };
  const onblame = (/** @type {Step[]} */ why) => {
    chosen &&= { ...chosen, why };
    showSource(model.file);
    Listing.reveal(listing.element.querySelector(".mark-suspect"));
  };
  const choices = new Choices(model.theme);
  /**
   * @param {Pick<Result, "exhibits" | "pictures">} owner
   * @returns {import("./result.js").Host}
   */
  const hostOf = ({ exhibits, pictures }) => {
    const albumOf = (/** @type {number} */ number) =>
      exhibits.find((exhibit) => exhibit.number === number)?.album ?? pictures?.[number];
    return { file: model.file, choices, reveal, onblame, pictures: ({ instance }) => readyMade(albumOf(instance)) };
  };
  const choose = (/** @type {Result | undefined} */ result) => {
    chosen = result;
    const each = (/** @type {Result} */ it, /** @type {number} */ at) =>
      chip(it, moodOf(it), () => choose(it), { "aria-current": it === result, "data-key": at });
    refill(chips, model.results.map(each));
    refill(body, illustrated(model, 0, hostOf(model)), result && resultView({ id: null, result }, hostOf(result)));
    showSource(model.file);
    Listing.reveal(listing.element.querySelector(".mark-suspect") ?? listing.line(result?.line ?? 1));
  };
  const panes = [h("div", { class: "pane" }, name, source), h("div", { class: "pane results" }, chips, body)];
  const notable = model.results.find((it) => !["good", "expected"].includes(moodOf(it)));
  return { panes, start: () => choose(notable ?? model.results[0]) };
}

/** @type {Handout[]} */
const models = JSON.parse(document.getElementById("models")?.textContent ?? "[]");
const main = h("main", { class: "split" });
const open = (/** @type {Handout | undefined} */ model) => {
  const view = model && modelView(model);
  refill(main, view?.panes);
  view?.start();
};
const picker = h(
  "select",
  { "aria-label": "Model", onchange: () => open(models[picker.selectedIndex]) },
  models.map((model) => h("option", {}, model.file)),
);
const top = h(
  "header",
  { class: "top" },
  h("h1", {}, "temper"),
  models.length > 1 && picker,
  h("span", { class: "gap" }),
  themeButton(),
);
document.body.prepend(top, main);
open(models[0]);
