// What came of a claim about a game: the verdict, the play that refutes it, and the steps of its proof.

import { button, counted, h, icon, prose, refill, sentence } from "../dom.js";
import { film } from "../instance/bars.js";
import { diagnostics, duration, verdict } from "../result.js";

/** @import { Icon } from "../dom.js" */

/** @type {Record<Verification["verdict"], Icon>} */
const MOODS = { proved: "good", holds: "good", fails: "bad", unknown: "doubtful", error: "bad" };
const PLAYERS = {
  strategy: "The strategy",
  opponent: "The opponent",
  first: "The first player",
  second: "The second player",
};
/** A longer play is shown as a list, without pictures. */
const MOST_STILLS = 60;

/** The bar that a position stands for, if it has `rows` and `cols`. @param {GamePosition} at */
export function sidesOf({ position: { rows, cols } }) {
  return typeof rows === "number" && typeof cols === "number" ? { rows, cols } : undefined;
}

/**
 * The positions of a play, each with how it came about.
 * @param {GamePosition[]} play
 * @param {(index: number) => string} origin
 */
export function playList(play, origin) {
  const item = (/** @type {GamePosition} */ it, /** @type {number} */ index) =>
    h("li", {}, h("small", {}, origin(index)), " ", h("code", {}, it.text));
  return h("ol", { class: "turns" }, play.map(item));
}

/** @param {Verification} result */
function refutation({ play = [], loop_to, explanation }) {
  const mover = (/** @type {number} */ index) => play[index - 1]?.to_move;
  const origin = (/** @type {number} */ index) => {
    const player = mover(index);
    return player ? `${index}. ${PLAYERS[player]} moves to` : "Start at";
  };
  const [bars, body] = [play.flatMap((it) => sidesOf(it) ?? []), h("div")];
  const show = (/** @type {number} */ at) => {
    const [before, next] = [mover(at), mover(at + 1)];
    const caption = [
      h("p", {}, before ? `${PLAYERS[before]} has moved here.` : "The start."),
      next && h("p", {}, `${PLAYERS[next]} is to move.`),
    ];
    const isDrawn = bars.length === play.length && bars.length <= MOST_STILLS;
    refill(body, isDrawn ? film(bars, at, show, caption) : playList(play, origin));
  };
  show(0);
  const repeat = typeof loop_to === "number" && ` It is the one ${loop_to ? `after move ${loop_to}` : "at the start"}.`;
  return h(
    "section",
    { "aria-label": "Refutation" },
    h("h3", {}, "A play that refutes it"),
    body,
    h("p", {}, h("b", {}, "At the end: "), prose(`${explanation}.`), repeat),
  );
}

/**
 * @param {NonNullable<Verification["starts"]>} starts
 * @param {((start: GamePosition) => void) | false} play
 */
function census({ count, complete, failing, undecided, first_failing }, play) {
  const all = `${complete ? "" : "the first "}${counted(count, "start")}`;
  const summary = `Of ${all}, ${failing} ${failing === 1 ? "fails" : "fail"}`;
  const open = undecided > 0 && ` and ${undecided} ${undecided === 1 ? "is" : "are"} undecided`;
  const item = (/** @type {(typeof first_failing)[number]} */ it) =>
    h(
      "li",
      {},
      h("small", {}, it.reason),
      " ",
      h("code", {}, it.text),
      play && button("Play from here", () => play(it), { class: "place", "aria-label": `Play from ${it.text}` }),
    );
  return h(
    "section",
    { "aria-label": "Starts" },
    h("h3", {}, summary, open, failing > first_failing.length && h("small", {}, "These are the smallest.")),
    h("ol", { class: "turns" }, first_failing.map(item)),
  );
}

/** @param {Obligation} obligation */
function obligation({ statement, verdict, detail, example }) {
  const words = ["Not at", "then", "and then"];
  return h(
    "li",
    { class: MOODS[verdict], title: sentence(verdict) },
    icon(MOODS[verdict]),
    h(
      "div",
      {},
      h("p", {}, prose(statement)),
      example.length > 0 && playList(example, (index) => words[index] ?? ""),
      detail && h("small", {}, prose(detail)),
    ),
  );
}

/**
 * @param {Verification} result
 * @param {string} command What gives the same result in a terminal.
 * @param {import("../result.js").Links} host
 * @param {((start: GamePosition) => void) | false} play Takes the opponent's side from there.
 */
export function verificationView(result, command, host, play) {
  const { claim, reason, coverage, starts, advice, obligations = [] } = result;
  const title = {
    proved: `Proved: ${claim}`,
    holds: `Holds: ${claim}`,
    fails: `Fails (${reason}): it is false that ${claim}`,
    unknown: `Unknown: it is not settled whether ${claim}`,
    error: "The claim cannot be put to this model",
  }[result.verdict];
  const facts = [coverage && sentence(coverage), duration(result.seconds)].filter(Boolean).join(" · ");
  return h(
    "article",
    { class: "result" },
    verdict(MOODS[result.verdict], prose(title), h("p", {}, prose(facts))),
    reason && refutation(result),
    diagnostics([...(advice ? [advice] : []), ...result.diagnostics], host),
    starts && starts.failing + starts.undecided > 0 && census(starts, play),
    obligations.length > 0 &&
      h("section", {}, h("h3", {}, "Obligations"), h("ul", { class: "obligations" }, obligations.map(obligation))),
    h("small", {}, "In a terminal: ", h("code", {}, command)),
  );
}
