// A position that is a board of cells. One moves by picking the cells that the move fills or empties.

import { classes, h, refill } from "../dom.js";
import { moveButton, moveList, steer } from "./moves.js";

/** @import { Field, Offer } from "./moves.js" */

const EMPTY = ".";
/** How many colours `positions.css` has for marks. */
const TONES = 5;

/**
 * @param {Grid} grid
 * @param {Pair} place
 */
function cellName({ rows, columns }, [row, column]) {
  return `row ${rows[row] ?? row + 1}, column ${columns[column] ?? column + 1}`;
}

/**
 * @param {Grid} grid
 * @param {Grid | undefined} before The cells that were empty there, or are empty only now, are marked.
 * @param {(place: Pair, mark: string) => HTMLElement | undefined} [control] What stands in a cell in place of its mark.
 */
export function cellTable(grid, before, control) {
  const cell = (/** @type {string} */ text, /** @type {Pair} */ place) => {
    if (text === "") return h("td", { class: "hole" });
    const mark = text === EMPTY ? "" : text;
    const earlier = before?.cells[place[0]]?.[place[1]] ?? text;
    const isNew = (earlier === EMPTY) !== (text === EMPTY);
    const style = classes(mark && `tone-${mark.charCodeAt(0) % TONES}`, mark.length > 2 && "word", isNew && "new");
    return h("td", { class: style }, control?.(place, mark) ?? mark);
  };
  const row = (/** @type {string[]} */ cells, /** @type {number} */ at) =>
    h(
      "tr",
      {},
      grid.rows.length > 0 && h("th", { scope: "row" }, grid.rows[at]),
      cells.map((text, column) => cell(text, [at, column])),
    );
  const heads = grid.columns.map((label) => h("th", { scope: "col" }, label));
  const sides = { "--side": Math.max(grid.cells.length, grid.cells[0]?.length ?? 0) };
  return h("table", { class: "cells", ...sides }, heads.length > 0 && h("tr", {}, h("th"), heads), grid.cells.map(row));
}

/**
 * A move is made as soon as the picked cells leave only one.
 * @param {Grid} grid
 * @param {Grid | undefined} before
 * @param {Offer[]} offers
 * @returns {Field}
 */
export function cellField(grid, before, offers) {
  const element = h("div", { class: "cell-field" });
  const has = (/** @type {Offer} */ offer, /** @type {string} */ cell) => offer.cells.some((it) => `${it}` === cell);
  const matching = (/** @type {string[]} */ picked) => offers.filter((it) => picked.every((cell) => has(it, cell)));

  const pick = (/** @type {string[]} */ picked) => {
    const [only, ...more] = matching(picked);
    if (only && more.length === 0 && picked.length > 0) only.make();
    else render(picked);
  };
  const render = (/** @type {string[]} */ picked) => {
    const candidates = matching(picked);
    /** @type {{ element: HTMLElement, place: Pair }[]} */
    const buttons = [];
    const control = (/** @type {Pair} */ place, /** @type {string} */ mark) => {
      const cell = `${place}`;
      const here = candidates.filter((it) => has(it, cell));
      if (here.length === 0) return;
      const isPicked = picked.includes(cell);
      const isMarked = here.some((it) => it.isMarked);
      const button = moveButton(mark, () => pick(isPicked ? picked.filter((it) => it !== cell) : [...picked, cell]), {
        class: classes(isMarked && "winning"),
        "aria-label": [cellName(grid, place), mark, isMarked && "a best move"].filter(Boolean).join(", "),
        "aria-pressed": picked.length > 0 ? isPicked : null,
        "data-key": cell,
      });
      buttons.push({ element: button, place });
      return button;
    };
    const table = cellTable(grid, before, control);
    steer(buttons, 0);
    refill(
      element,
      table,
      h("small", {}, [...grid.legend, ...grid.rest].join(", ")),
      picked.length > 0 && [h("small", {}, "Pick another cell, or one of these moves."), moveList(candidates)],
    );
  };
  render([]);
  return { element, others: offers.filter((it) => it.cells.length === 0) };
}
