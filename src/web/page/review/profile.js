// The panel for `temper audit`: every warning, and what the model forces and allows.

import { inPageTerms } from "../advice.js";
import { call } from "../api.js";
import { counted, h, prose } from "../dom.js";
import { keptView, loneHost } from "../instance/kept.js";
import { placeLink } from "../reasons.js";
import { illustrated, verdict } from "../result.js";
import { folded, Review } from "./review.js";

/** @import { Links } from "../result.js" */
/** @import { Workbench } from "../workbench.js" */

const ADVICE =
  "Some mistakes draw no warning. An audit lists what your model forces and what it allows, so that you can ask whether you meant it.";

/** @param {Workbench} bench */
export function profilePanel(bench) {
  const scope = h("input", { placeholder: "that of the largest command, or as in 4 but 5 Int", spellcheck: "false" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    bench.run();
  };
  const options = () => ({ scope: scope.value.trim() || undefined });
  return new Review(bench, {
    verb: "Audit",
    title: "the profile",
    advice: ADVICE,
    form: h("form", { class: "scope", onsubmit }, h("label", {}, "Scope", scope)),
    options,
    async work(snapshot, signal) {
      const profile = await call("audit", { ...snapshot, ...options() }, signal);
      profile.diagnostics = profile.diagnostics.map(inPageTerms);
      return { view: profileView(profile, bench, bench.hostFor(snapshot)), findings: profile };
    },
  });
}

/**
 * No profile gets a tick: its lines are for the author to judge.
 * @param {Profile} profile
 */
function heading({ diagnostics, has_instance, complete, scope, sizes }) {
  const count = (/** @type {Severity} */ severity) => diagnostics.filter((it) => it.severity === severity).length;
  const details = [
    h("p", {}, `Scope: ${scope.join(", ")}`),
    sizes.length > 0 && h("p", {}, `Atoms: ${sizes.join(", ")}`),
  ];
  if (has_instance === false) return verdict("bad", "The facts have no instance within this scope", details);
  if (count("error") > 0) return verdict("bad", counted(count("error"), "error"), details);
  const tally = count("warning") > 0 ? counted(count("warning"), "warning") : "No warnings";
  if (!complete) return verdict("doubtful", `${tally}, but not everything was decided`, details);
  return count("warning") > 0 ? verdict("warned", tally, details) : verdict("noted", tally, details);
}

/**
 * @param {Profile} profile
 * @param {Workbench} bench
 * @param {Links} links
 */
function profileView(profile, bench, links) {
  const { forced, allowed, undecided, assumed, has_instance } = profile;
  const item = (/** @type {Trait} */ { subject, place, message, example }) =>
    h(
      "li",
      {},
      placeLink(place, links),
      h("p", {}, h("code", {}, subject), " ", prose(message)),
      example &&
        folded("Show an instance", () =>
          keptView(example.look, { result: profile.id ?? 0, instance: example.instance }, bench),
        ),
    );
  const section = (/** @type {string} */ title, /** @type {string} */ gloss, /** @type {Trait[]} */ traits) => {
    const inOrder = traits.toSorted(
      ({ place: one }, { place: other }) => one.line - other.line || one.column - other.column,
    );
    const list = h("ul", { class: "traits" }, inOrder.map(item));
    return traits.length > 0 && h("section", { "aria-label": title }, h("h3", {}, title, h("small", {}, gloss)), list);
  };
  const isBare = has_instance && forced.length + allowed.length + undecided.length === 0;
  return h(
    "article",
    { class: "result" },
    heading(profile),
    has_instance === false && h("p", {}, prose("To see why, add `run {}` at this scope, and run it.")),
    illustrated(profile, profile.id ?? 0, { ...loneHost(bench), ...links }),
    assumed &&
      h(
        "p",
        {},
        "The step in ",
        placeLink(assumed, links),
        " is a premise. It is taken as a fact here, and so is its start.",
      ),
    section("In every instance", "The declarations do not say so. Did you mean to force it?", forced),
    section("In some instance", "Did you mean to allow it?", allowed),
    section("Not decided", "Nothing is claimed about these. A smaller scope may decide more.", undecided),
    isBare && h("p", {}, "Nothing was found that the declarations do not say."),
  );
}
