// The result of one command: its verdict, what was noticed, and its instances or its core.

import { button, causeOf, classes, h, icon, prose, refill, sentence, stepper } from "./dom.js";
import { evaluator } from "./evaluator.js";
import { rangeOf } from "./highlight.js";
import { InstanceView } from "./instance.js";
import { snippet } from "./source.js";

/** @import { Mark } from "./highlight.js" */

/**
 * What a result may ask of the page around it. An exported file has no server, and so lacks the last two.
 * @typedef {object} Host
 * @property {string} file
 * @property {import("./instance.js").Preferences} preferences
 * @property {(place: Place) => void} reveal
 * @property {(count: number) => Promise<Result>} [more] Runs the command again for this many instances.
 * @property {(instance: number, state: number, expression: string) => Promise<Evaluation>} [evaluate]
 */

/** @param {Place} place */
const inLibrary = ({ file }) => /^util\/\w+$/.test(file);

/**
 * @param {Place} place
 * @param {Pick<Host, "file" | "reveal">} host
 */
export function placeLink(place, host) {
  const label = `${place.file === host.file ? "line " : `${place.file}:`}${place.line}`;
  const attributes = { class: "place", title: "Show in the model", "data-key": `${label}:${place.column}` };
  return inLibrary(place) ? h("span", { class: "place" }, label) : button(label, () => host.reveal(place), attributes);
}

/**
 * @param {Diagnostic[]} all
 * @param {Pick<Host, "file" | "reveal">} host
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
 * @param {Pick<Result, "diagnostics" | "core" | "given">} findings
 * @returns {Mark[]}
 */
export function marksOf(file, text, { diagnostics, core = [], given = [] }) {
  const mark = (/** @type {Place} */ place, /** @type {Mark["kind"]} */ kind) =>
    place.file === file ? { ...rangeOf(text, place), kind } : [];
  return [
    ...core.flatMap((member, at) => mark(member, at === 0 ? "suspect" : "core")),
    ...given.flatMap((member) => mark(member, "given")),
    ...diagnostics.flatMap((it) => (it.line === null ? [] : mark(it, it.severity))),
  ];
}

/**
 * A result that is as hoped but has a warning is not shown as simply good.
 * @param {Result} result
 * @returns {import("./dom.js").Icon}
 */
export function moodOf({ as_hoped, verdict, diagnostics }) {
  if (verdict === "unknown") return "doubtful";
  return !as_hoped ? "bad" : diagnostics.some((it) => it.severity === "warning") ? "warned" : "good";
}

/**
 * @param {import("./dom.js").Icon} mood
 * @param {import("./dom.js").Child} title
 * @param {import("./dom.js").Child[]} details
 */
export const verdict = (mood, title, ...details) =>
  h("header", { class: `verdict ${mood}` }, icon(mood), h("div", { role: "status" }, h("h2", {}, title), ...details));

/**
 * @param {Member[]} members
 * @param {Host} host
 * @param {boolean} isCore
 */
function memberList(members, host, isCore) {
  const item = (/** @type {Member} */ it, /** @type {number} */ at) => {
    const remark = it.negated
      ? "asked to be false"
      : (it.remark ?? (isCore && (it.role === "goal" ? "command" : it.role)));
    return h(
      "li",
      { class: classes(isCore && at === 0 && "suspect") },
      placeLink(it, host),
      snippet(it),
      h("small", {}, remark),
    );
  };
  return members.length > 0 && h("ol", { class: classes("members", isCore && "core") }, members.map(item));
}

/**
 * @param {Result} result
 * @param {Host} host
 */
function core({ core = [], given = [], core_heading }, host) {
  const [library, own] = [core.filter(inLibrary), core.filter((it) => !inLibrary(it))];
  const folded = (/** @type {string} */ summary, /** @type {Member[]} */ members, open = false) =>
    members.length > 0 &&
    h("details", { open }, h("summary", {}, `${summary} (${members.length})`), memberList(members, host, false));
  const [title, explanation = ""] = core_heading?.split(/: (.*)/) ?? [];
  return h(
    "section",
    { "aria-label": title },
    h("h3", {}, title, h("small", {}, sentence(explanation))),
    memberList(own, host, true),
    folded("From the library", library),
    folded("Given these declarations and scopes", given, own.length === 0 || given.some((it) => it.remark)),
  );
}

/**
 * The instances one at a time. More are sought in doubling batches, since each search starts afresh.
 * @param {Result} first
 * @param {Host} host
 */
function instances(first, host) {
  const noun = first.kind === "run" ? "instance" : "counterexample";
  const [heading, body] = [h("div", { class: "heading" }), h("div")];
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
      h("small", { role: "status" }, remark || (isLast && "There are no others, up to renaming.")),
    );
  };
  const show = (/** @type {number} */ wanted) => {
    const instance = all()[wanted];
    if (!instance) return;
    [index, remark, view] = [wanted, "", new InstanceView(result.schema, instance, host.preferences)];
    body.replaceChildren(view.element);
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
  const { evaluate } = host;
  const prompt =
    evaluate &&
    evaluator(async (expression) => {
      const where = classes(all().length > 1 && `${noun} ${index + 1}`, view?.scene.isTemporal && `state ${view.step}`);
      return { ...(await evaluate(index, view?.step ?? 0, expression)), where };
    });
  return h("section", { "aria-label": sentence(noun) }, heading, body, prompt);
}

/** @param {number} seconds */
const duration = (seconds) => (seconds < 1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);

/**
 * @param {Result} result
 * @param {Host} host
 */
export function resultView(result, host) {
  const facts = [result.scope.join(", "), result.stats && duration(result.stats.total_seconds)].filter(Boolean);
  return h(
    "article",
    { class: "result" },
    verdict(
      moodOf(result),
      sentence(result.answer),
      h(
        "p",
        {},
        h("code", {}, `${result.kind} ${result.label}`),
        facts.map((it) => ` · ${it}`),
      ),
    ),
    diagnostics(result.diagnostics, host),
    result.instance && instances(result, host),
    result.core && core(result, host),
  );
}

/**
 * A button for a command, which shows how it ended.
 * @param {Command} command
 * @param {import("./dom.js").Icon} mood
 * @param {() => void} choose
 * @param {import("./dom.js").Attributes} attributes
 */
export function chip({ kind, label }, mood, choose, attributes) {
  const words = {
    good: "as hoped",
    warned: "as hoped, with a warning",
    bad: "not as hoped",
    doubtful: "unknown",
    busy: "running",
  };
  const title = /** @type {Record<string, string>} */ (words)[mood] ?? "not run yet";
  return button([icon(mood), h("small", {}, kind), " ", label], choose, { title: sentence(title), ...attributes });
}
