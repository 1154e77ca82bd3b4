// Shows a game that is being played: how it stands, its position with the moves to pick from, and the moves so far.

import { button, counted, h, prose, refill, sentence } from "../dom.js";
import { diagnostics, verdict } from "../result.js";
import { barField } from "./bar.js";
import { cellField } from "./cells.js";
import { inGameTerms } from "./command-line.js";
import { heapField } from "./heaps.js";
import { moveList } from "./moves.js";
import { identityOf } from "./shape.js";

/** @import { Icon } from "../dom.js" */
/** @import { Duel, Hints, Step } from "./duel.js" */
/** @import { Offer } from "./moves.js" */
/** @typedef {{ mood: Icon, title: string, detail: string }} Standing */

/** A hint names this many moves in words. */
const MAX_NAMED_MOVES = 3;
/** @type {Record<Reason, string>} */
const DOWNFALLS = {
  stuck: "get it stuck",
  loses: "beat it",
  draws: "hold it to a draw",
  endless: "keep it from ever winning",
  misclassified: "refute it",
};

/**
 * The marks are those of the person who plays: a win is good news.
 * @param {Duel} duel
 * @param {Worth} ending
 * @returns {Standing}
 */
function result(duel, ending) {
  const index = duel.record.steps.length - 1;
  const mover = duel.seat(index);
  const detail = `${mover} ${mover === "You" ? "have" : "has"} no legal move.`;
  if (ending === "drawn") return { mood: "expected", title: "The game is a draw", detail };
  const winner = ending === "winning" ? index : index + 1;
  const name = duel.seat(winner);
  return {
    mood: duel.isOpponents(winner) ? "bad" : "good",
    title: name === "You" ? "You win" : `${name} wins`,
    detail,
  };
}

/**
 * @param {Duel} duel
 * @param {Turn} turn
 * @returns {Standing}
 */
function standing(duel, turn) {
  const { steps } = duel.record;
  const index = steps.length - 1;
  const mover = duel.seat(index);
  const moves = `${turn.is_partial ? "at least " : ""}${counted(turn.moves.length, "legal move")}`;
  if (turn.ending) return result(duel, turn.ending);
  if (duel.isOpponents(index) && turn.is_stuck) {
    const detail = `It has ${moves}, but \`${duel.seating.strategy}\` permits none.`;
    return { mood: "good", title: "The strategy is stuck", detail };
  }
  if (!turn.moves.some((it) => it.permitted || !duel.isOpponents(index))) {
    return { mood: "doubtful", title: "No move was found", detail: "The moves could not all be worked out." };
  }
  if (duel.isOpponents(index)) {
    const detail = `It has ${moves}.`;
    if (duel.trouble) return { mood: "doubtful", title: `${mover} has not moved`, detail };
    return { mood: "busy", title: `${mover} is thinking…`, detail };
  }
  const present = identityOf(turn.position);
  const isRepeat = steps.some((it, at) => at < index && (index - at) % 2 === 0 && identityOf(it.position) === present);
  const detail = `${sentence(moves)}.${isRepeat ? " This position has come up before." : ""}`;
  return { mood: "run", title: mover === "You" ? "Your move" : `${mover} to move`, detail };
}

/** @param {string[]} changes */
function inText(changes) {
  const first = changes.slice(0, MAX_NAMED_MOVES).map((it) => `\`${it}\``);
  const more = changes.length - first.length;
  return more > 0 ? `${first.join(" or ")}, and ${more} more` : first.join(" or ");
}

/**
 * The moves to mark, and what to say of the position. Moves that refute a strategy go before those of best play.
 * @param {Hints} hints
 * @param {Turn} turn
 */
function readHints({ solved, foreseen }, turn) {
  // On a board, the marks say more than the tuples would.
  const isOnBoard = turn.moves.every((it) => it.cells.length > 0);
  const named = isOnBoard ? () => "on a marked cell" : inText;
  const refuting = foreseen?.changes.filter((_, at) => foreseen.moves[at]?.refutes) ?? [];
  const reason = foreseen?.moves.find((it) => it.refutes)?.refutes;
  const best = solved?.outcome === "losing" ? [] : (solved?.best_moves ?? []).map((it) => it.change);
  const lines = [];
  if (reason) lines.push(`The strategy has a flaw. To ${DOWNFALLS[reason]}, play ${named(refuting)}.`);
  else if (foreseen?.is_foreseen) lines.push("No move of yours makes the strategy fail.");
  if (!solved) lines.push("Solving the position…");
  else if (!solved.outcome) lines.push(`The outcome is not known: ${solved.explanation}.`);
  else lines.push(`${sentence(solved.outcome)} with best play: ${solved.explanation}.`);
  if (!reason && best.length > 0) {
    lines.push(`To ${solved?.outcome === "drawn" ? "keep the draw" : "win"}, play ${named(best)}.`);
  }
  return { marked: new Set(reason ? refuting : best), lines };
}

/**
 * @param {Duel} duel
 * @param {Turn} turn
 * @param {Offer[]} offers
 */
function field(duel, turn, offers) {
  const play = duel.record.steps.map((it) => it.position);
  const { element, others } = turn.grid
    ? cellField(turn.grid, duel.earlierGrid, offers)
    : (barField(play, offers) ?? heapField(turn.position, play.at(-2), offers));
  return [
    element,
    others.length > 0 && others.length < offers.length && h("small", {}, "Other moves"),
    others.length > 0 && moveList(others),
    turn.is_partial && offers.length > 0 && h("small", {}, "There may be more moves than these."),
  ];
}

/**
 * @param {Step} step
 * @param {number} index
 */
const logEntry = ({ by, change }, index) =>
  index > 0 && h("li", {}, h("small", {}, `${index}. ${by}`), " ", h("code", {}, change));

export class DuelView {
  /** Says what became of an earlier game, until the next move. */
  remark = "";
  #status = h("div", { class: "duel-head" });
  #notes = h("div", { class: "notes", role: "status" });
  #field = h("div", { class: "field" });
  #log = h("ol", { class: "log", "aria-label": "Moves", tabindex: 0 });
  #advice = h("div");
  element = h(
    "article",
    { class: "result duel" },
    this.#status,
    this.#advice,
    h("div", { class: "arena" }, this.#field, this.#log),
    this.#notes,
  );
  #host;
  #toggleHints;

  /**
   * @param {import("../result.js").Links} host
   * @param {() => void} toggleHints
   */
  constructor(host, toggleHints) {
    this.#host = host;
    this.#toggleHints = toggleHints;
  }

  /** @param {Duel} duel */
  render(duel) {
    const { turn, trouble, seating } = duel;
    const { steps } = duel.record;
    const isPersons = !!turn && turn.moves.length > 0 && !duel.isOpponents(steps.length - 1);
    const hints = seating.wantsHints && isPersons && !trouble ? readHints(duel.hints, turn) : undefined;
    refill(
      this.#notes,
      this.remark && h("p", {}, prose(this.remark)),
      trouble &&
        h(
          "p",
          { class: "trouble" },
          prose(`${trouble}. `),
          button("Go on", () => duel.resume(), { class: "place" }),
        ),
      hints?.lines.map((line) => h("p", {}, prose(line))),
    );
    if (!turn) return;

    const { mood, title, detail } = standing(duel, turn);
    refill(
      this.#status,
      verdict(mood, title, h("p", {}, prose(detail))),
      h(
        "div",
        { class: "actions" },
        button("Take back", duel.lastChoice >= 0 && (() => duel.undo())),
        button("Show best moves", this.#toggleHints, { "aria-pressed": seating.wantsHints }),
      ),
    );
    const offer = (/** @type {Successor} */ to, /** @type {number} */ at) => {
      const change = turn.changes[at] ?? "";
      const make = () => {
        this.remark = "";
        duel.make(to, change);
      };
      return { to, change, cells: to.cells, isMarked: !!hints?.marked.has(change), make };
    };
    refill(this.#field, field(duel, turn, isPersons ? turn.moves.map(offer) : []));
    refill(this.#advice, diagnostics(turn.advice ? [inGameTerms(turn.advice)] : [], this.#host));
    refill(this.#log, steps.map(logEntry));
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
