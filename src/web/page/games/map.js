// The map of a game's small positions over its first two integers. The other integers are held at values one can change.

import { call } from "../api.js";
import { causeOf, h, prose, refill, sentence } from "../dom.js";
import { Job } from "../jobs.js";

/** A map of one integer is broken into lines of this many cells. */
const CELLS_PER_LINE = 10;
const MAX_HELD = 1000;
/** Each outcome has a sign beside its colour. */
const SIGNS = { losing: "●", drawn: "=", winning: "", unknown: "?" };
const MEANINGS = { losing: "losing", drawn: "drawn", winning: "winning", unknown: "unknown, or other fields decide" };

/** @param {MapCell} cell */
const outcomeOf = (cell) => cell.outcome ?? "unknown";

/**
 * @param {MapCell | null} cell
 * @param {string} place
 * @param {number} [number] What the cell shows in place of a sign.
 */
function cellAt(cell, place, number) {
  if (!cell) return h("td");
  const outcome = outcomeOf(cell);
  const title = `${place}: ${MEANINGS[outcome]}`;
  return h("td", { class: outcome, title, "aria-label": title }, number ?? SIGNS[outcome]);
}

/** @param {OutcomeMap} map */
function line({ columns: { name, first }, cells: [all = []] }) {
  const cells = all.map((cell, at) => cellAt(cell, `${name} = ${first + at}`, first + at));
  const rows = Array.from({ length: Math.ceil(cells.length / CELLS_PER_LINE) }, (_, at) =>
    h("tr", {}, cells.slice(at * CELLS_PER_LINE, (at + 1) * CELLS_PER_LINE)),
  );
  return h("table", { class: "map line" }, h("caption", {}, h("code", {}, name)), rows);
}

/**
 * @param {OutcomeMap} map
 * @param {MapAxis} rows
 */
function plane({ columns, cells }, rows) {
  const heads = (cells[0] ?? []).map((_, at) => h("th", { scope: "col" }, columns.first + at));
  const row = (/** @type {(MapCell | null)[]} */ all, /** @type {number} */ down) => {
    const place = (/** @type {number} */ at) =>
      `${rows.name} = ${rows.first + down}, ${columns.name} = ${columns.first + at}`;
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, rows.first + down),
      all.map((cell, at) => cellAt(cell, place(at))),
    );
  };
  const caption = h("caption", {}, prose(`\`${rows.name}\` down, \`${columns.name}\` across`));
  return h("table", { class: "map" }, caption, h("tr", {}, h("th"), heads), cells.map(row));
}

/** @param {OutcomeMap} map */
function legend({ cells, rows }) {
  const outcomes = new Set(cells.flat().flatMap((it) => (it ? outcomeOf(it) : [])));
  const entry = (/** @type {keyof typeof SIGNS} */ it) =>
    h("li", {}, h("span", { class: it, "aria-hidden": true }, rows && SIGNS[it]), MEANINGS[it]);
  return h("ul", { class: "legend" }, [...outcomes].sort().map(entry));
}

export class OutcomeMapView {
  #inputs = h("div", { class: "actions" });
  #body = h("div", {}, h("small", {}, "Solving the small positions…"));
  element = h("section", { class: "outcomes", "aria-label": "Map" }, this.#body, this.#inputs);
  /** @type {Job | undefined} */
  #job;
  #game;
  #jobs;

  /**
   * @param {Snapshot & GameRules} game
   * @param {import("../jobs.js").Jobs} jobs
   */
  constructor(game, jobs) {
    this.#game = game;
    this.#jobs = jobs;
    this.#load([]);
  }

  /** @param {number[]} held */
  async #load(held) {
    const job = new Job("the map", this.#game.path);
    this.#job?.cancel();
    this.#job = job;
    try {
      this.#show(await this.#jobs.run(job, (signal) => call("map", { ...this.#game, held }, signal)));
    } catch (error) {
      if (this.#job === job) refill(this.#body, h("small", {}, "There is no map. ", prose(`${causeOf(error)}.`)));
    }
  }

  /** @param {SmallPositions} small */
  #show({ map, summary, doubt, held }) {
    const counts = summary.replace(/: $/, "");
    refill(
      this.#body,
      map && [map.rows ? plane(map, map.rows) : line(map), legend(map)],
      !map && h("small", {}, `${sentence(counts)}.`),
      doubt && h("small", {}, ` It is not complete: ${doubt}.`),
    );
    if (this.#inputs.firstChild) return;
    const oninput = () => inputs.every((it) => it.checkValidity()) && this.#load(inputs.map((it) => it.valueAsNumber));
    const attributes = { type: "number", min: -MAX_HELD, max: MAX_HELD, required: true, oninput };
    const inputs = held.map(([, value]) => h("input", { ...attributes, value }));
    refill(
      this.#inputs,
      held.map(([name], at) => h("label", {}, name, inputs[at])),
    );
  }
}
