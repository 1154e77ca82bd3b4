// A board to play on. Each legal move is a button: a tile in Chomp, and a groove in the bar games.

import { button, classes, h } from "../dom.js";

/** @typedef {Position["moves"][number]} Choice */

export const LONGEST_SIDE = 30;

/** The computer waits this long, so that one's own move can be seen. */
export const pause = () => new Promise((resume) => setTimeout(resume, 450));

/** @type {Record<string, Pair | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {GameName} game
 * @param {Pair} move
 */
export const describe = (game, [first, second]) =>
  game === "chomp" ? `bite ${first},${second}` : `leave ${first}×${second}`;

/**
 * The nearest move in a direction, keeping to the row or the column if that is possible.
 * @param {Choice[]} moves
 * @param {Choice} from
 * @param {Pair} direction
 */
function neighbour(moves, from, [down, right]) {
  const offsets = (/** @type {Choice} */ { eats }) =>
    /** @type {Pair} */ ([eats[0] - from.eats[0], eats[1] - from.eats[1]]);
  const ahead = (/** @type {Choice} */ it) => offsets(it)[0] * down + offsets(it)[1] * right;
  const cost = (/** @type {Choice} */ it) => ahead(it) + 1000 * Math.abs(offsets(it)[down ? 1 : 0]);
  return moves.filter((it) => ahead(it) > 0).sort((a, b) => cost(a) - cost(b))[0];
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
  const at = (/** @type {Pair} */ [row, column]) => ({ "--row": row, "--column": column });
  const tiles = start.flatMap((length, index) =>
    Array.from({ length }, (_, column) => {
      const holds = (/** @type {number[]} */ rows) => column < (rows[index] ?? 0);
      const style = index + column === 0 ? "soap" : holds(position.rows) ? "tile" : holds(before) ? "eaten" : "gone";
      const place = /** @type {Pair} */ ([index + 1, column + 1]);
      return { place, element: h("div", { class: style, ...at(place) }) };
    }),
  );
  const preview = (/** @type {Pair} */ [row, column] = [Infinity, Infinity]) => {
    for (const { place, element } of tiles) element.classList.toggle("doomed", place[0] >= row && place[1] >= column);
  };

  const moves = choose ? position.moves : [];
  const buttons = moves.map((choice, index) => {
    const { move, eats } = choice;
    const isWinning = winning.some((it) => `${it}` === `${move}`);
    const shape = game === "chomp" ? "bite" : eats[0] > 1 ? "across" : "down";
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      buttons[moves.indexOf(neighbour(moves, choice, direction) ?? choice)]?.focus();
    };
    const onfocus = (/** @type {Event} */ { target }) => {
      for (const it of buttons) it.tabIndex = it === target ? 0 : -1;
      if (target instanceof Element && target.matches(":focus-visible")) preview(eats);
    };
    const grip = shape !== "bite" && h("span", {}, move[shape === "across" ? 0 : 1]);
    return button(grip, choose && (() => choose(move)), {
      class: classes(shape, isWinning && "winning"),
      "aria-label": `${describe(game, move)}${isWinning ? ", which wins" : ""}`,
      "data-key": `${move}`,
      tabindex: index === moves.length - 1 ? 0 : -1,
      onpointerenter: () => preview(eats),
      onpointerleave: () => preview(),
      onblur: () => preview(),
      onfocus,
      onkeydown,
      ...at(eats),
    });
  });
  const sizes = {
    "--room-rows": start.length,
    "--room-cols": start[0],
    "--rows": position.rows.length,
    "--cols": position.rows[0],
  };
  const label = `Board with rows of ${position.rows.join(", ")} tiles`;
  return h(
    "div",
    { class: "board", role: "group", "aria-label": label, ...sizes },
    tiles.map((it) => it.element),
    buttons,
  );
}
