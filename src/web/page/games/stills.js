// A play as a row of small pictures, if its positions are boards of cells or bars of chocolate.

import { chocolate, dimensions, roomFor } from "../chocolate.js";
import { h } from "../dom.js";
import { cellTable } from "./cells.js";
import { sidesOf } from "./shape.js";

/** A longer play is shown as text. */
const MAX_STILLS = 60;

/**
 * @param {Pick<GamePosition, "position">[]} play
 * @param {Grid[]} grids
 */
function pictures(play, grids) {
  if (grids.length === play.length) return grids.map((grid, at) => cellTable(grid, grids[at - 1]));
  const bars = play.flatMap((it) => sidesOf(it.position) ?? []);
  if (bars.length < play.length) return;
  const room = roomFor(bars);
  return bars.map((bar, at) => [chocolate(bar, room, bars[at - 1]), h("b", {}, dimensions(bar))]);
}

/**
 * @param {Pick<GamePosition, "position" | "text">[]} play
 * @param {Grid[]} grids
 * @param {(index: number) => string} origin Says who has moved to a position.
 */
export function stills(play, grids, origin) {
  const all = play.length <= MAX_STILLS ? pictures(play, grids) : undefined;
  if (!all) return;
  const items = all.map((picture, at) => h("li", { title: play[at]?.text }, h("small", {}, origin(at)), picture));
  const legend = grids[0]?.legend.join(", ");
  return h("div", {}, h("ol", { class: "play-stills" }, items), legend && h("small", {}, legend));
}
