// The panel for `temper mutate`: the score, the slips that no command notices, and for each a test to add.

import { inPageTerms } from "../advice.js";
import { call } from "../api.js";
import { differences } from "../diff.js";
import { button, counted, h, prose, refill, sentence } from "../dom.js";
import { highlight } from "../highlight.js";
import { keptView } from "../instance/kept.js";
import { textIn } from "../reader.js";
import { placeLink } from "../reasons.js";
import { diagnostics, verdict } from "../result.js";
import { snippet, spans } from "../source.js";
import { folded, Review } from "./review.js";

/** @import { Links } from "../result.js" */
/** @import { Workbench } from "../workbench.js" */

const ADVICE =
  "Would your commands notice a mistake? Mutation makes small slips in the model, one at a time, and shows those that no command notices.";
const QUESTION = "If your model is right about that, add the test. If not, you have found a mistake.";

/** @param {Workbench} bench */
export const mutantsPanel = (bench) =>
  new Review(bench, {
    verb: "Mutate",
    title: "the mutants",
    advice: ADVICE,
    async work(snapshot, signal) {
      const mutants = await call("mutate", snapshot, signal);
      const warnings = mutants.diagnostics.map(inPageTerms);
      const links = bench.hostFor(snapshot);
      const listOf = (/** @type {Slip[]} */ slips) =>
        h(
          "ul",
          { class: "slips" },
          slips.map((slip) => slipItem(slip, snapshot, links)),
        );
      const cards = mutants.tests.map((test, instance) =>
        card(test, { result: mutants.id ?? 0, instance }, bench, listOf(test.slips)),
      );
      const view = h(
        "article",
        { class: "result" },
        heading(mutants),
        diagnostics(warnings, links),
        cards.length > 0 &&
          h("h3", {}, "No command notices these slips ", h("small", {}, "The most telling come first.")),
        cards.map(({ element }) => element),
        undecided(mutants.undecided, listOf),
      );
      const refresh = () => {
        for (const it of cards) it.refresh();
      };
      return { view, findings: { diagnostics: warnings, marked: mutants.tests.flatMap(marksOf), refresh } };
    },
  });

/** @type {(test: OfferedTest) => import("../panel.js").Marked[]} */
const marksOf = ({ slips }) =>
  slips.map(({ place, edited }) => ({
    place,
    kind: edited === null ? "dispensable" : "survivor",
    message: edited === null ? "no command notices if this is left out" : `no command notices the slip \`${edited}\``,
  }));

/** @param {Mutants} mutants */
function heading({ score, commands, caught, equivalent, tests, undecided }) {
  const survivors = tests.flatMap(({ slips }) => slips).length;
  const all = caught + survivors + undecided.length + equivalent;
  if (all === 0) {
    return verdict(
      "noted",
      "Nothing to mutate",
      h("p", {}, "The model has no fact, predicate, function or multiplicity."),
    );
  }
  const parts = [
    `${caught} caught`,
    `${survivors} not noticed`,
    undecided.length > 0 && `${undecided.length} not decided`,
    `${equivalent} equivalent within the scopes`,
  ];
  const mood = survivors > 0 ? "warned" : undecided.length > 0 ? "doubtful" : "good";
  // Rounding down keeps 100% for a model with no survivor.
  const title = `Score: ${Math.floor(score)}%, with ${counted(commands, "command")}`;
  return verdict(mood, title, h("p", {}, `${counted(all, "mutant")}: ${parts.filter(Boolean).join(", ")}`));
}

/**
 * What is left out, or the line as the slip leaves it, with its new words marked.
 * @param {Slip} slip
 * @param {Snapshot} snapshot
 * @param {Links} links
 */
function slipItem({ place, edited }, snapshot, links) {
  if (edited === null) return h("li", {}, placeLink(place, links), h("small", {}, "without"), snippet(place));
  const lines = (textIn(snapshot, place.file) ?? "").split("\n").slice(place.line - 1, place.end_line);
  const written = lines.join(" ").trim().replace(/\s+/g, " ");
  const changed = h("code", { class: "snippet" }, highlight(edited, false, differences(edited, written)).map(spans));
  return h("li", {}, placeLink(place, links), h("small", {}, "as"), changed);
}

/**
 * One test, with the slips that it would catch. Its button follows the text, so Undo offers it again.
 * @param {OfferedTest} test
 * @param {{ result: number, instance: number }} kept
 * @param {Workbench} bench
 * @param {HTMLElement} slips
 */
function card({ name, text, claim, look, state }, kept, bench, slips) {
  const offer = h("div", { class: "actions" });
  const refresh = () => {
    const isAdded = bench.file.text.includes(text.trim());
    const label = isAdded ? `${name} is added` : `Add ${name}`;
    const add = () => bench.append(text, "Test added");
    if (label !== offer.textContent) refill(offer, button(label, !isAdded && add, { "data-key": name }));
  };
  const content = () => {
    const lines = highlight(text.trim(), false, []).map((line) => h("div", {}, spans(line)));
    return [h("p", {}, QUESTION), keptView(look, kept, bench, state), h("code", { class: "snippet test" }, lines)];
  };
  const header = h("header", {}, slips, offer);
  const element = h("section", { class: "survivors", "aria-label": name }, header, folded(prose(claim), content));
  return { element, refresh };
}

/**
 * @param {UndecidedSlip[]} all
 * @param {(slips: Slip[]) => HTMLElement} listOf
 */
function undecided(all, listOf) {
  const group = (/** @type {string} */ reason) =>
    h(
      "section",
      { "aria-label": "Not decided" },
      h("h3", {}, "Not decided", h("small", {}, prose(sentence(reason)))),
      listOf(all.filter((it) => it.reason === reason).map(({ slip }) => slip)),
    );
  return [...new Set(all.map(({ reason }) => reason))].map(group);
}
