// The panel for `temper mutate`: the score, the slips that no command notices, and for each a test to add.

import { inPageTerms } from "../advice.js";
import { call } from "../api.js";
import { button, counted, h, prose, refill, sentence } from "../dom.js";
import { keptView } from "../instance/kept.js";
import { placeLink } from "../reasons.js";
import { diagnostics, verdict } from "../result.js";
import { snippet } from "../source.js";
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
      const cards = mutants.tests.map((test, instance) =>
        card(test, { result: mutants.id ?? 0, instance }, bench, links),
      );
      const view = h(
        "article",
        { class: "result" },
        heading(mutants),
        diagnostics(warnings, links),
        cards.length > 0 &&
          h("h3", {}, "No command notices these slips ", h("small", {}, "The most telling come first.")),
        cards.map(({ element }) => element),
        undecided(mutants.undecided, links),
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
 * @param {Slip} slip
 * @param {Links} links
 */
const slipItem = ({ place, edited }, links) =>
  h(
    "li",
    {},
    placeLink(place, links),
    h("small", {}, edited === null ? "without" : "as"),
    snippet({ text: edited ?? place.text }),
  );

/**
 * One test, with the slips that it would catch. Its button follows the text, so Undo offers it again.
 * @param {OfferedTest} test
 * @param {{ result: number, instance: number }} kept
 * @param {Workbench} bench
 * @param {Links} links
 */
function card({ name, text, claim, look, slips }, kept, bench, links) {
  const offer = h("div", { class: "actions" });
  const refresh = () => {
    const isAdded = bench.file.text.includes(text.trim());
    const label = isAdded ? `${name} is added` : `Add ${name}`;
    const add = () => bench.append(text, "Test added");
    if (label !== offer.textContent) refill(offer, button(label, !isAdded && add, { "data-key": name }));
  };
  const content = () => [
    keptView(look, kept, bench),
    h("p", {}, QUESTION),
    h("pre", {}, snippet({ text: text.trim() })),
  ];
  const element = h(
    "section",
    { class: "survivors", "aria-label": name },
    h(
      "header",
      {},
      h(
        "ul",
        { class: "slips" },
        slips.map((slip) => slipItem(slip, links)),
      ),
      offer,
    ),
    folded(prose(claim), content),
  );
  return { element, refresh };
}

/**
 * @param {UndecidedSlip[]} all
 * @param {Links} links
 */
function undecided(all, links) {
  const group = (/** @type {string} */ reason) =>
    h(
      "section",
      { "aria-label": "Not decided" },
      h("h3", {}, "Not decided", h("small", {}, prose(sentence(reason)))),
      h(
        "ul",
        { class: "slips" },
        all.filter((it) => it.reason === reason).map(({ slip }) => slipItem(slip, links)),
      ),
    );
  return [...new Set(all.map(({ reason }) => reason))].map(group);
}
