// What came of a claim about a game: the verdict, the play that refutes it, and the steps of its proof.

import { button, h, icon, prose, sentence } from "../dom.js";
import { diagnostics, duration, verdict } from "../result.js";
import { inGameWords } from "./command-line.js";
import { stills } from "./stills.js";

/** @import { Child, Icon } from "../dom.js" */
/**
 * @typedef {object} Context
 * @property {string} command What gives the same result on the command line.
 * @property {import("../result.js").Links} host
 * @property {boolean} isLesson There, only the exercise judges: a false claim may be just what the lesson asks for.
 */
/** @typedef {Pick<GamePosition, "position" | "text"> & { to_move: Player, move?: string | null }} PlayedState */

/** @type {Record<ClaimVerdict, Icon>} */
export const MOODS = { proved: "good", holds: "good", fails: "bad", unknown: "doubtful" };
const PLAYERS = {
  strategy: "The strategy",
  opponent: "The opponent",
  first: "The first player",
  second: "The second player",
};

/**
 * Positions as text, each with how it came about.
 * @param {{ text: string, move?: string | null }[]} play
 * @param {(index: number) => string} origin
 */
function playList(play, origin) {
  const item = (/** @type {(typeof play)[number]} */ { text, move }, /** @type {number} */ index) =>
    h("li", {}, h("small", {}, origin(index)), " ", h("code", {}, text, move && h("small", {}, ` (${move})`)));
  return h("ol", { class: "turns" }, play.map(item));
}

/**
 * @param {{ play?: PlayedState[], loop_to?: number | null, explanation?: string | null, setting?: string | null }} failure
 * @param {Grid[]} grids
 */
function refutation({ play = [], loop_to, explanation, setting }, grids) {
  const mover = (/** @type {number} */ index) => {
    const player = play[index - 1]?.to_move;
    return player && `${index}. ${PLAYERS[player]}`;
  };
  const pictures = stills(play, grids, (index) => mover(index)?.replace("The ", "") ?? "start");
  const list = playList(play, (index) => (index ? `${mover(index)} moves to` : "Start at"));
  const repeat = typeof loop_to === "number" && ` It is the one ${loop_to ? `after move ${loop_to}` : "at the start"}.`;
  return h(
    "section",
    { "aria-label": "Refutation" },
    h("h3", {}, "A play that refutes it"),
    setting && h("p", {}, "With ", h("code", {}, setting)),
    pictures ?? list,
    h("p", {}, h("b", {}, "At the end: "), prose(`${explanation}.`), repeat),
    pictures && h("details", {}, h("summary", {}, "The play as text"), list),
  );
}

/**
 * @param {string} tally
 * @param {Census} starts
 * @param {((start: GamePosition) => void) | false} play
 */
function census(tally, { failing, first_failing }, play) {
  const item = (/** @type {FailingStart} */ it) =>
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
    h("h3", {}, sentence(tally), failing > first_failing.length && h("small", {}, "These are the smallest.")),
    h("ol", { class: "turns" }, first_failing.map(item)),
  );
}

/** @param {Obligation} obligation */
function obligation({ statement, verdict, detail, example }) {
  const words = ["Not at", "then", "and then"];
  return h(
    "li",
    { class: MOODS[verdict] },
    h("span", { role: "img", "aria-label": sentence(verdict), title: sentence(verdict) }, icon(MOODS[verdict])),
    h(
      "div",
      {},
      h("p", {}, prose(statement)),
      example.length > 0 && playList(example, (index) => words[index] ?? ""),
      detail && h("small", {}, prose(inGameWords(detail))),
    ),
  );
}

/** @param {Obligation[]} all */
export const obligations = (all) =>
  all.length > 0 &&
  h("section", {}, h("h3", {}, "Obligations"), h("ul", { class: "obligations" }, all.map(obligation)));

/** A line of small print under a verdict. @param {(string | false | null | undefined)[]} parts */
export function facts(...parts) {
  const sentences = parts.flatMap((it) => (it ? sentence(inGameWords(it)) : []));
  return h("p", {}, prose(sentences.join(" · ")));
}

/**
 * The rules that an answer rests on, and the command that gives it too.
 * @param {string[]} rules
 * @param {string} command
 */
export const footer = (rules, command) =>
  h(
    "footer",
    {},
    rules.map((line) => h("p", {}, prose(sentence(line)))),
    h("p", {}, "As a command: ", h("code", {}, command)),
  );

/**
 * A false or unsettled claim stands on a line of its own, so that nobody reads it as the answer.
 * @param {Headline | null} headline Nothing after an error.
 * @param {string | undefined} claim
 * @param {Child} details
 * @param {Context} context
 */
function heading(headline, claim, details, { isLesson }) {
  if (!headline) return verdict("bad", "The claim cannot be put to this model");
  const mood = isLesson && headline.verdict !== "unknown" ? "noted" : MOODS[headline.verdict];
  const word = sentence(headline.word);
  if (MOODS[headline.verdict] === "good") return verdict(mood, prose(`${word}: ${claim}`), details);
  const title = `${word}: ${headline.clause ?? "the claim is not settled"}`;
  return verdict(mood, title, h("p", { class: "claimed" }, prose(`Claim: ${claim}`)), details);
}

/**
 * @param {Verification} result
 * @param {Context} context
 * @param {((start: GamePosition) => void) | false} play Takes the opponent's side from there.
 */
export function verificationView(result, context, play) {
  const { command, host } = context;
  const { headline, claim, reason, coverage, tally, starts, advice } = result;
  return h(
    "article",
    { class: "result" },
    heading(headline, claim, facts(coverage, reason && tally, duration(result.seconds)), context),
    reason && refutation(result, result.grids),
    diagnostics([...(advice ? [advice] : []), ...result.diagnostics], host),
    tally && starts && census(tally, starts, play),
    obligations(result.obligations ?? []),
    footer(result.rules, command),
  );
}

/**
 * The same for a check that was read as a game.
 * @param {CommandVerified} result
 * @param {Context} context
 */
export function checkView({ ruling, headline, coverage, grids, diagnostics: notes, seconds }, context) {
  const { command, host } = context;
  return h(
    "article",
    { class: "result" },
    heading(headline, ruling?.claim, facts(...coverage, duration(seconds)), context),
    ruling?.reason && refutation(ruling, grids),
    diagnostics([...(ruling?.advice ? [ruling.advice] : []), ...notes], host),
    obligations(ruling?.obligations ?? []),
    footer([], command),
  );
}
