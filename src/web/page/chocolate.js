// A rectangular bar of chocolate, with the soap in its top left corner.

import { classes, h } from "./dom.js";

/** @typedef {{ rows: number, cols: number }} Sides */

/** Past this many tiles to a side they are too small to see, and the bar is drawn as a slab. */
const MOST_TILES = 80;

/** @param {Sides} sides */
export const dimensions = ({ rows, cols }) => `${rows} × ${cols}`.replaceAll("-", "−");

/** @param {Sides} sides */
const isEaten = ({ rows, cols }) => rows <= 0 || cols <= 0;

/** The smallest rectangle that holds each of the bars. @param {Sides[]} bars */
export function roomFor(bars) {
  const most = (/** @type {keyof Sides} */ side) =>
    Math.max(1, ...bars.filter((it) => !isEaten(it)).map((it) => it[side]));
  return { rows: most("rows"), cols: most("cols") };
}

/**
 * @param {Sides} sides
 * @param {Sides} room Bars that share it are drawn to one scale.
 * @param {Sides} [before] The bar that this one was broken from, which is drawn in outline.
 */
export function chocolate(sides, room, before) {
  const piece = (/** @type {string} */ style, /** @type {Sides} */ { rows, cols }) =>
    h("div", { class: style, "--rows": rows, "--cols": cols });
  const isSlab = Math.max(room.rows, room.cols) > MOST_TILES;
  const description = `A bar of ${dimensions(sides)}${isEaten(sides) ? ", which is no chocolate" : ""}`;
  return h(
    "div",
    {
      class: classes("chocolate", isSlab && "slab"),
      role: "img",
      "aria-label": description,
      "--room-rows": room.rows,
      "--room-cols": room.cols,
    },
    before && !isEaten(before) && piece("eaten", before),
    isEaten(sides) ? h("div", { class: "crumbs" }, "none left") : [piece("bar", sides), h("div", { class: "soap" })],
  );
}
