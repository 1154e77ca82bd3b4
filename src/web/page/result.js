// The result of one command: its verdict, what was noticed, and its instances or its core.

import { button, causeOf, h, icon, prose, refill, sentence, stepper } from "./dom.js";
import { rangeOf } from "./highlight.js";
import { evaluator } from "./instance/evaluator.js";
import { InstanceView } from "./instance/view.js";
import { coreView, placeLink, stepList, sweepView } from "./reasons.js";

/** @import { Mark } from "./highlight.js" */

/**
 * What a result may ask of the page around it. An exported file has no server, and so lacks the last three.
 * @typedef {object} Host
 * @property {string} file
 * @property {import("./instance/view.js").Preferences} preferences
 * @property {(place: Place) => void} reveal
 * @property {(place: Place) => number} [lineOf] The line to which edits have moved a place.
 * @property {(count: number) => Promise<Result>} [more] Runs the command again for this many instances.
 * @property {(instance: number, state: number, expression: string) => Promise<Evaluation>} [evaluate]
 */

/** @typedef {Pick<Host, "file" | "reveal" | "lineOf">} Links What a link into the model needs. */

/**
 * @param {Diagnostic[]} all
 * @param {Links} host
 */
export function diagnostics(all, host) {
  const item = (/** @type {Diagnostic} */ it) =>
    h(
      "li",
      { class: it.severity },
      h("header", {}, h("b", {}, it.severity), h("span", {}, it.code), it.line !== null && placeLink(it, host)),
      h("p", {}, prose(it.message)),
      it.labels.map((label) => h("p", { class: "aside" }, placeLink(label, host), " ", prose(label.message))),
      it.hints.map((hint) => h("p", { class: "aside" }, "Hint: ", prose(hint))),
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
 * The evaluator, where there is a server to ask.
 * @param {Host} host
 * @param {() => { index: number, view?: InstanceView, name?: string | false }} shown
 */
function prompt({ evaluate }, shown) {
  if (!evaluate) return;
  return evaluator(async (expression) => {
    const { index, view, name } = shown();
    const where = [name, view?.scene.isTemporal && `state ${view.step}`].filter(Boolean).join(", ");
    return { ...(await evaluate(index, view?.step ?? 0, expression)), where };
  });
}

/**
 * @param {Result} result
 * @param {Host} host
 */
function nearMiss({ near_miss, core: [suspect] = [], schema }, host) {
  if (!near_miss || !suspect) return;
  const view = new InstanceView(schema, near_miss.instance, host.preferences);
  const rest = near_miss.meets_all ? "all the others" : "the rest of the core";
  const words = ["This instance breaks the constraint in ", placeLink(suspect, host), `, and meets ${rest}.`];
  return h(
    "section",
    { "aria-label": "Near miss" },
    h("h3", {}, "Near miss", h("small", {}, ...words)),
    stepList(near_miss.why, view.scene, host),
    view.element,
    prompt(host, () => ({ index: 0, view })),
  );
}

/**
 * The instances one at a time. More are sought in doubling batches, since each search starts afresh.
 * @param {Result} first
 * @param {Host} host
 */
function instances(first, host) {
  const noun = nounOf(first);
  const [heading, body] = [h("div", { class: "heading" }), h("section")];
  let [result, index, remark, isSeeking] = [first, 0, "", false];
  /** @type {InstanceView | undefined} */
  let view;
  const all = () => result.instances ?? (result.instance ? [result.instance] : []);

  const render = () => {
    const canSeek = host.more && !result.exhausted && !isSeeking;
    const forth = index + 1 < all().length ? () => show(index + 1) : !!canSeek && seek;
    const caption = `${index + 1}${result.exhausted || !host.more ? ` of ${all().length}` : ""}`;
    const isLast = result.exhausted && index + 1 === all().length;
    refill(
      heading,
      h("h3", {}, sentence(noun)),
      (host.more || all().length > 1) && stepper(noun, caption, index > 0 && (() => show(index - 1)), forth),
      h("small", { role: "status" }, remark || (isLast && "Any other is one of these with its atoms renamed.")),
    );
  };
  const show = (/** @type {number} */ wanted) => {
    const instance = all()[wanted];
    if (!instance) return;
    [index, remark, view] = [wanted, "", new InstanceView(result.schema, instance, host.preferences)];
    const why = index === 0 && stepList(first.why ?? [], view.scene, host);
    refill(body, view.element, why && [h("h3", {}, "Why the claim fails"), why]);
    render();
  };
  const seek = async () => {
    [isSeeking, remark] = [true, "Looking…"];
    render();
    try {
      result = (await host.more?.(2 * all().length)) ?? result;
      remark = result.exhausted ? "" : sentence(result.diagnostics.at(-1)?.message ?? "");
      show(index + 1);
    } catch (error) {
      remark = causeOf(error);
    }
    isSeeking = false;
    render();
  };
  show(0);
  const shown = () => ({ index, view, name: all().length > 1 && `${noun} ${index + 1}` });
  return h("section", { "aria-label": sentence(noun) }, heading, body, prompt(host, shown));
}

/** @param {number} seconds */
export const duration = (seconds) =>
  seconds < 1 ? `${Math.ceil(seconds * 1000)}\u00a0ms` : `${seconds.toFixed(1)}\u00a0s`;

/**
 * @param {Result} result
 * @param {Host} host
 */
export function resultView(result, host) {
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
    diagnostics(result.diagnostics, host),
    result.sweep && sweepView(result.sweep, nounOf(result)),
    result.instance && instances(result, host),
    result.core && coreView(result, host),
    nearMiss(result, host),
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
