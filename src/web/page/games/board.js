// A bar of chocolate to play on. Each legal move is a button: a tile in Chomp, and a groove in the bar games.

import { classes, h } from "../dom.js";
import { moveButton, steer } from "./moves.js";

export const LONGEST_SIDE = 30;

/**
 * @param {GameName} game
 * @param {Pair} move
 */
export const describe = (game, [first, second]) =>
  game === "chomp" ? `bite ${first},${second}` : `leave ${first}×${second}`;

/** @param {Pair} place Its row and column, counted from 1. */
const at = ([row, column]) => ({ "--row": row, "--column": column });

/**
 * The groove that is nearest to a point, whether one may break there or not. It is named by the first tile behind it.
 * @param {Pair} point How many tiles down and across it lies. The grips are above the bar and to its left.
 * @param {number[]} rows
 * @returns {Pair}
 */
function nearestGroove([down, across], rows) {
  const nearest = (/** @type {number} */ offset, /** @type {number} */ side) => {
    const line = Math.min(Math.max(Math.round(offset), 1), side - 1);
    return { line, distance: line < 1 || offset < 0 ? Infinity : Math.abs(offset - line) };
  };
  const level = nearest(down, rows.length);
  const upright = nearest(across, rows[0] ?? 0);
  return level.distance <= upright.distance ? [level.line + 1, 1] : [1, upright.line + 1];
}

/** The numbers of the rows and the columns, by which bites are named. @param {number[]} rows */
function rulers(rows) {
  const number = (/** @type {number} */ value, /** @type {Pair} */ place) =>
    h("small", { class: `ruler ${place[0] === 0 ? "above" : "beside"}`, "aria-hidden": true, ...at(place) }, value);
  const columns = Array.from({ length: rows[0] ?? 0 }, (_, index) => number(index + 1, [0, index + 1]));
  return [...rows.map((_, index) => number(index + 1, [index + 1, 0])), ...columns];
}

/**
 * @param {object} view
 * @param {GameName} view.game
 * @param {number[]} view.start The rows of the first position.
 * @param {number[]} view.before The rows before the last move.
 * @param {Position} view.position
 * @param {Pair[]} view.winning The moves to mark.
 * @param {((move: Pair) => void) | false} view.choose
 */
export function board({ game, start, before, position, winning, choose }) {
  const tiles = start.flatMap((length, index) =>
    Array.from({ length }, (_, column) => {
      const holds = (/** @type {number[]} */ rows) => column < (rows[index] ?? 0);
      const style = index + column === 0 ? "soap" : holds(position.rows) ? "tile" : holds(before) ? "eaten" : "gone";
      const place = /** @type {Pair} */ ([index + 1, column + 1]);
      return { place, element: h("div", { class: style, ...at(place) }) };
    }),
  );
  const moves = choose ? position.moves : [];

  const preview = (/** @type {LegalMove | undefined} */ aimed = undefined) => {
    const [row, column] = aimed?.eats ?? [Infinity, Infinity];
    for (const { place, element } of tiles) element.classList.toggle("doomed", place[0] >= row && place[1] >= column);
    for (const [index, { element }] of buttons.entries()) element.classList.toggle("aimed", moves[index] === aimed);
  };
  /** Grooves cross, so the button under the pointer need not be the one that is meant. */
  const aimedAt = (/** @type {MouseEvent} */ event, /** @type {LegalMove} */ under) => {
    if (game === "chomp") return under;
    const box = element.getBoundingClientRect();
    const size = box.height / start.length;
    const groove = nearestGroove([(event.clientY - box.top) / size, (event.clientX - box.left) / size], position.rows);
    return moves.find((it) => `${it.eats}` === `${groove}`);
  };

  const buttons = moves.map((choice) => {
    const { move, eats } = choice;
    const isWinning = winning.some((it) => `${it}` === `${move}`);
    const shape = game === "chomp" ? "bite" : eats[0] > 1 ? "across" : "down";
    const grip = shape !== "bite" && h("span", {}, move[shape === "across" ? 0 : 1]);
    const make = (/** @type {MouseEvent} */ event) => {
      // A click from the keyboard has no place.
      const meant = event.detail === 0 ? choice : aimedAt(event, choice);
      if (meant && choose) choose(meant.move);
    };
    const button = moveButton(grip, make, {
      class: classes(shape, isWinning && "winning"),
      "aria-label": `${describe(game, move)}${isWinning ? ", which wins" : ""}`,
      "data-key": `${move}`,
      onpointermove: (/** @type {PointerEvent} */ event) => preview(aimedAt(event, choice)),
      onpointerleave: () => preview(),
      onfocus: (/** @type {{ target: Element }} */ { target }) => target.matches(":focus-visible") && preview(choice),
      onblur: () => preview(),
      ...at(eats),
    });
    return { element: button, place: eats };
  });
  steer(buttons, buttons.length - 1);

  const sizes = {
    "--room-rows": start.length,
    "--room-cols": start[0],
    "--rows": position.rows.length,
    "--cols": position.rows[0],
  };
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: "board", role: "group", "aria-label": `Board with rows of ${position.rows.join(", ")} tiles`, ...sizes },
    tiles.map((it) => it.element),
    game === "chomp" && rulers(start),
    buttons.map((it) => it.element),
  );
  return element;
}
