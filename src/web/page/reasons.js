// The reasons for a verdict: an unsat core, the path to the formula that fails, and the verdicts at other scopes.

import { button, classes, h, prose, refill, sentence } from "./dom.js";
import { snippet } from "./source.js";

/** @import { Scene } from "./instance/frame.js" */
/** @import { Host, Links } from "./result.js" */

/** @param {Place} place */
const inLibrary = ({ file }) => /^util\/\w+$/.test(file);

/** What each link would be called now. @type {WeakMap<Element, () => string>} */
const labels = new WeakMap();

/**
 * @param {Place} place
 * @param {Links} host
 */
export function placeLink(place, host) {
  if (inLibrary(place)) return h("span", { class: "place" }, place.file);
  const prefix = place.file === host.file ? "line " : `${place.file.replace(/.*[\\/]/, "")}:`;
  const label = () => `${prefix}${host.lineOf?.(place) ?? place.line}`;
  const attributes = { class: "place", title: `Show in ${place.file}`, "data-key": `${label()}:${place.column}` };
  const link = button(label(), () => host.reveal(place), attributes);
  labels.set(link, label);
  return link;
}

/** Brings the line numbers of a view's links up to date. @param {HTMLElement} view */
export function renumber(view) {
  for (const link of view.querySelectorAll("button.place")) {
    const label = labels.get(link)?.();
    if (label && label !== link.textContent) refill(/** @type {HTMLElement} */ (link), label);
  }
}

/**
 * Where a member of a core comes from.
 * @param {Member} member
 */
function origin({ event, role }) {
  if (event) return `event \`${event}\``;
  return role === "goal" ? "command" : role;
}

/**
 * @param {Member[]} members
 * @param {Host} host
 * @param {boolean} isCore
 */
function memberList(members, host, isCore) {
  const item = (/** @type {Member} */ it, /** @type {number} */ at) => {
    const remark = it.negated
      ? "this must be false"
      : it.doubtful
        ? "may not matter"
        : (it.remark ?? (isCore && origin(it)));
    return h(
      "li",
      { class: classes(isCore && at === 0 && "suspect") },
      placeLink(it, host),
      snippet(it),
      h("small", {}, remark && prose(remark)),
    );
  };
  return members.length > 0 && h("ol", { class: classes("members", isCore && "core") }, members.map(item));
}

/**
 * @param {Result} result
 * @param {Host} host
 */
export function coreView({ core = [], given = [], core_heading }, host) {
  const [library, own] = [core.filter(inLibrary), core.filter((it) => !inLibrary(it))];
  const [doubtful, sure] = [given.filter((it) => it.doubtful), given.filter((it) => !it.doubtful)];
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
    folded("It also depends on these declarations and scopes", sure, own.length === 0 || sure.some((it) => it.remark)),
    folded("temper could not tell whether it also depends on these", doubtful),
  );
}

/**
 * Each formula on the way to the one that is to blame, with its truth, its bindings and its values.
 * @param {Step[]} steps
 * @param {Scene} scene
 * @param {Host} host
 */
export function stepList(steps, scene, host) {
  const equations = (/** @type {Reading[]} */ readings, /** @type {string} */ verb) =>
    readings.flatMap(({ text, value, truncated }, at) => {
      const spelt = `${scene.spell(value)}${truncated ? ", …" : ""}`;
      return [at > 0 && ", ", h("code", {}, text), ` ${verb} `, h("b", {}, value.length > 1 ? `{${spelt}}` : spelt)];
    });
  const item = (/** @type {Step} */ it) =>
    h(
      "li",
      { class: it.holds ? "good" : "bad" },
      placeLink(it, host),
      h(
        "div",
        { "--depth": it.depth },
        snippet({ text: it.text.replace(/\s*\n[\s\S]*/, " …") }),
        it.bindings.length > 0 &&
          h("p", {}, it.nearest ? "it comes closest for " : "for ", equations(it.bindings, "=")),
        it.values.length > 0 && h("p", {}, equations(it.values, "is")),
      ),
      h("small", {}, `${it.holds}`, it.state !== null && ` in state ${it.state}`),
    );
  return steps.length > 0 && h("ol", { class: "members steps" }, steps.map(item));
}

/**
 * @param {Swept[]} rows
 * @param {string} noun What the command looks for.
 */
export function sweepView(rows, noun) {
  const written = rows.find((row) => row.written)?.verdict;
  const row = (/** @type {Swept} */ { text, verdict, ...it }) => {
    const answer = { sat: noun, unsat: `no ${noun}`, unknown: "unknown", error: "error" }[verdict];
    return h(
      "tr",
      { "aria-current": it.written },
      h("th", { scope: "row" }, text),
      h("td", { class: classes(verdict !== written && "changed") }, answer, it.written && " (as written)"),
    );
  };
  return h(
    "section",
    { "aria-label": "At other scopes" },
    h("h3", {}, "At other scopes"),
    h("div", { class: "tables" }, h("table", {}, h("tbody", {}, rows.map(row)))),
  );
}
