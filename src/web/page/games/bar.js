// A position of just `rows` and `cols`, as a bar of chocolate. One moves by picking a groove.

import { h } from "../dom.js";
import { board, LONGEST_SIDE } from "./board.js";
import { sidesOf } from "./shape.js";

/** @import { Field, Offer } from "./moves.js" */
/** @import { Fields } from "./shape.js" */

/**
 * Nothing unless each position of the play is a bar that lies within the first.
 * @param {Fields[]} play
 * @param {Offer[]} offers
 * @returns {Field | undefined}
 */
export function barField(play, offers) {
  const bars = play.flatMap((it) => (Object.keys(it).length === 2 ? (sidesOf(it) ?? []) : []));
  const first = bars[0];
  const now = bars.at(-1);
  if (!first || !now || Math.max(first.rows, first.cols) > LONGEST_SIDE) return;
  const fits = (/** @type {number} */ side, /** @type {number} */ room) => side >= 1 && side <= room;
  if (!bars.every((it) => fits(it.rows, first.rows) && fits(it.cols, first.cols))) return;

  /** @type {(LegalMove & { offer: Offer })[]} */
  const moves = [];
  /** @type {Offer[]} */
  const others = [];
  for (const offer of offers) {
    const { rows, cols } = sidesOf(offer.to.position) ?? now;
    if (cols === now.cols && fits(rows, now.rows - 1)) moves.push({ offer, move: [rows, cols], eats: [rows + 1, 1] });
    else if (rows === now.rows && fits(cols, now.cols - 1))
      moves.push({ offer, move: [rows, cols], eats: [1, cols + 1] });
    else others.push(offer);
  }
  const lengths = ({ rows, cols } = now) => Array(rows).fill(cols);
  const element = board({
    game: "break",
    start: lengths(first),
    before: lengths(bars.at(-2)),
    position: { rows: lengths(), moves },
    winning: moves.filter((it) => it.offer.isMarked).map((it) => it.move),
    choose: (move) => moves.find((it) => it.move === move)?.offer.make(),
  });
  return { element: h("div", { class: "table" }, element), others };
}
