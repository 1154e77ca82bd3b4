// The result of one command: its verdict, what was noticed, and its instances or its core.

import { button, h, icon, prose, sentence } from "./dom.js";
import { rangeOf } from "./highlight.js";
import { loneView } from "./instance/lone.js";
import { Tour } from "./instance/tour.js";
import { lookOf } from "./instance/view.js";
import { Choices } from "./picture/choices.js";
import { coreView, placeLink, stepList, sweepView } from "./reasons.js";

/** @import { Mark } from "./highlight.js" */

/** What requests call an instance. @typedef {{ result: number, instance: number }} Kept */

/**
 * What only the workbench can do with an instance.
 * @typedef {object} Server
 * @property {(kept: Kept, position: number, expression: string) => Promise<Evaluation>} evaluate
 * @property {(count: number, signal: AbortSignal) => Promise<Ran>} more Runs the command for this many instances.
 * @property {(kept: Kept, wish: Wish, signal: AbortSignal) => Promise<Explored>} explore
 * @property {(kept: Kept, position: number, signal: AbortSignal) => Promise<NextEvents>} events
 * @property {(kept: Kept) => Promise<void>} keepAsTest
 */

/**
 * What a result may ask of the page around it.
 * @typedef {object} Host
 * @property {string} file
 * @property {Choices} choices
 * @property {(kept: Kept) => import("./picture/view.js").Source} pictures
 * @property {(place: Place) => void} reveal
 * @property {(why: Step[]) => void} onblame Is told why the counterexample that is now shown is one.
 * @property {(place: Place) => number} [lineOf] The line to which edits have moved a place.
 * @property {Server} [server] An exported file has none.
 */

/** @typedef {Pick<Host, "file" | "reveal" | "lineOf">} Links What a link into the model needs. */

/**
 * @param {Diagnostic[]} all
 * @param {Links} host
 * @param {(at: number) => HTMLElement | undefined} [below] What more there is to show of each.
 */
export function diagnostics(all, host, below) {
  const item = (/** @type {Diagnostic} */ it, /** @type {number} */ at) =>
    h(
      "li",
      { class: it.severity },
      h("header", {}, h("b", {}, it.severity), h("span", {}, it.code), it.line !== null && placeLink(it, host)),
      h("p", {}, prose(it.message)),
      it.labels.map((label) => h("p", { class: "aside" }, placeLink(label, host), " ", prose(label.message))),
      it.hints.map((hint) => h("p", { class: "aside" }, "Hint: ", prose(hint))),
      below?.(at),
    );
  return all.length > 0 && h("ul", { class: "diagnostics" }, all.map(item));
}

/**
 * What to mark in one file of a model.
 * @param {string} file
 * @param {string} text
 * @param {Pick<Result, "diagnostics" | "core" | "given"> & { why?: Place[] }} findings
 * @returns {Mark[]}
 */
export function marksOf(file, text, { diagnostics, core = [], given = [], why = [] }) {
  const mark = (/** @type {Place} */ place, /** @type {Mark["kind"]} */ kind, message = "") =>
    place.file === file ? { ...rangeOf(text, place), kind, message } : [];
  return [
    ...core.flatMap((member, at) => mark(member, at === 0 ? "suspect" : "core")),
    ...given.flatMap((member) => (member.doubtful ? [] : mark(member, "given"))),
    ...why.slice(-1).flatMap((step) => mark(step, "suspect")),
    ...diagnostics.flatMap((it) => (it.line === null ? [] : mark(it, it.severity, it.message))),
  ];
}

/**
 * A result that is as hoped but has a warning is not shown as simply good.
 * @param {Result} result
 * @returns {import("./dom.js").Icon}
 */
export function moodOf({ as_hoped, kind, verdict, diagnostics }) {
  if (verdict === "unknown") return "doubtful";
  // A lesson hopes for nothing: its commands may pass on a wrong answer, and fail on the right one.
  if (as_hoped === null && verdict !== "error") return "noted";
  if (!as_hoped) return "bad";
  if (diagnostics.some((it) => it.severity === "warning")) return "warned";
  // A tick beside a counterexample would read as if the claim held.
  return (kind === "check") === (verdict === "sat") ? "expected" : "good";
}

/**
 * @param {import("./dom.js").Icon} mood
 * @param {import("./dom.js").Child} title
 * @param {import("./dom.js").Child[]} details
 */
export const verdict = (mood, title, ...details) =>
  h("header", { class: `verdict ${mood}` }, icon(mood), h("div", { role: "status" }, h("h2", {}, title), ...details));

/** What a command looks for. @param {Pick<Command, "kind">} command */
const nounOf = ({ kind }) => (kind === "run" ? "instance" : "counterexample");

/**
 * @param {Ran} ran
 * @param {Host} host
 */
function nearMiss({ id, result }, host) {
  const { near_miss, core: [suspect] = [] } = result;
  if (!near_miss || !suspect) return;
  const look = lookOf(result, near_miss.instance, 0);
  const { scene, element } = loneView(look, { result: id ?? 0, instance: 0 }, host);
  const rest = near_miss.meets_all ? "all the others" : "the rest of the core";
  const words = ["This instance breaks the constraint in ", placeLink(suspect, host), `, and meets ${rest}.`];
  return h(
    "section",
    { "aria-label": "Near miss" },
    h("h3", {}, "Near miss", h("small", {}, ...words)),
    stepList(near_miss.why, scene, host),
    element,
  );
}

/** The traces that the user has folded away. They stay so when a command is run again. @type {Set<string>} */
const folded = new Set();

/**
 * Warnings, each with the trace that shows it if it has one. The first trace is unfolded.
 * @param {{ diagnostics: Diagnostic[], exhibits: Exhibit[] }} findings
 * @param {number} id What the traces are kept under.
 * @param {Links & Pick<Host, "choices" | "pictures">} host
 */
export function illustrated({ diagnostics: all, exhibits }, id, host) {
  const exhibitOf = (/** @type {number} */ at) => exhibits.find(({ warning }) => warning === at);
  const untold = all.map((it, at) => ({ ...it, hints: it.hints.filter((hint) => hint !== exhibitOf(at)?.hint) }));
  const first = Math.min(...exhibits.map(({ warning }) => warning));
  return diagnostics(untold, host, (at) => {
    const exhibit = exhibitOf(at);
    if (!exhibit) return;
    const { look, number, last, caption } = exhibit;
    const key = JSON.stringify([host.file, all[at]?.message]);
    const ontoggle = () => {
      if (folder.open) folded.delete(key);
      else folded.add(key);
      if (folder.childElementCount > 1) return;
      // What follows the last state is only filling. So no evaluator reads it, and the graph shows one state at a time.
      const choices = new Choices({ ...host.choices.theme, project: look.projected });
      const kept = { result: id, instance: number };
      folder.append(loneView(look, kept, { ...host, choices, server: undefined }, { last, first: last }).element);
    };
    const open = at === first && !folded.has(key);
    const folder = h("details", { class: "exhibit", open, ontoggle }, h("summary", {}, prose(caption)));
    return folder;
  });
}

/** @param {number} seconds */
export const duration = (seconds) =>
  seconds < 1 ? `${Math.ceil(seconds * 1000)}\u00a0ms` : `${seconds.toFixed(1)}\u00a0s`;

/**
 * @param {Ran} ran
 * @param {Host} host
 */
export function resultView(ran, host) {
  const { id, result } = ran;
  const facts = [
    result.scope.join(", "),
    result.certified && "the solver's proof was checked",
    result.stats && duration(result.stats.total_seconds),
  ].filter(Boolean);
  return h(
    "article",
    { class: "result" },
    verdict(
      moodOf(result),
      prose(sentence(result.answer)),
      h(
        "p",
        {},
        h("code", {}, `${result.kind} ${result.label}`),
        facts.map((it) => ` · ${it}`),
      ),
    ),
    illustrated(result, id ?? 0, host),
    result.sweep && sweepView(result.sweep, nounOf(result)),
    result.instance && new Tour(ran, nounOf(result), host).element,
    result.core && coreView(result, host),
    nearMiss(ran, host),
  );
}

/**
 * A button for a command, which shows how it ended.
 * @param {Pick<Command, "kind" | "label">} command
 * @param {import("./dom.js").Icon} mood
 * @param {() => void} choose
 * @param {import("./dom.js").Attributes} attributes
 */
export function chip({ kind, label }, mood, choose, attributes) {
  const words = {
    good: "as hoped",
    expected: "as its expect asks",
    noted: "has a result",
    warned: "as hoped, with a warning",
    bad: "not as hoped",
    doubtful: "unknown",
    busy: "running",
    waiting: "waiting for its turn",
  };
  const title = /** @type {Record<string, string>} */ (words)[mood] ?? "not run yet";
  return button([icon(mood), h("small", {}, kind), " ", label], choose, { title: sentence(title), ...attributes });
}
