// The mode "Find the rule": `temper synthesize`, with the map of the small positions and a way to keep what it finds.

import { call } from "../api.js";
import { button, h, prose, refill, sentence } from "../dom.js";
import { MODEL_CHANGED, Question } from "../panel.js";
import { sameSnapshot } from "../reader.js";
import { diagnostics, duration, verdict } from "../result.js";
import { snippet } from "../source.js";
import { commandFor, inGameTerms } from "./command-line.js";
import { OutcomeMapView } from "./map.js";
import { facts, footer, MOODS, obligations } from "./verification.js";

/** @import { Findings } from "../panel.js" */

const RULES_CHANGED = "This result is about other rules than those in the form.";
/** @type {Record<ClaimVerdict, string>} */
const TITLES = {
  proved: "Proved: this is the rule of the game",
  holds: "Holds: this rule fits, but is not proved",
  unknown: "Unknown: no rule was found",
  fails: "Unknown: no rule was found",
};

/** @param {RuleInWords} words */
function inWords({ lead, cases }) {
  const isList = cases.length > 1;
  return h(
    "div",
    { class: "words" },
    h("p", {}, prose(sentence(isList ? lead : `${[lead, ...cases].join(" ")}.`))),
    isList &&
      h(
        "ul",
        {},
        cases.map((it) => h("li", {}, prose(it))),
      ),
  );
}

export class RuleMode {
  verb = "Find";
  signature = "";
  advice = h(
    "p",
    { class: "empty" },
    prose("Have temper look for the rule that says which positions are losing, and prove it. Press `Ctrl+Enter`."),
  );
  /** @type {Question<Findings & { rules: string }>} */
  question;
  /** The model with the rule of the answer added, and the place of the buttons. @type {{ snapshot?: Snapshot, render: () => void } | undefined} */
  #offer;
  #panel;

  /** @param {import("./claims.js").Claims} panel */
  constructor(panel) {
    this.#panel = panel;
    this.question = new Question(panel.bench);
  }

  /** Whether the model is that of the answer, but for the rule at its end. That leaves the answer true. */
  get #isAdded() {
    const { reader, file } = this.#panel.bench;
    const added = this.#offer?.snapshot;
    const latest = reader.latest?.snapshot;
    return !!added && !!latest && sameSnapshot(added, { ...latest, text: file.text });
  }

  get staleness() {
    if (this.question.isStale && !this.#isAdded) return MODEL_CHANGED;
    const asked = this.question.answer?.findings?.rules;
    return !!asked && asked !== JSON.stringify(this.#panel.rules) && RULES_CHANGED;
  }

  controls() {
    const draw = async () => {
      const snapshot = await this.#panel.bench.settle();
      if (snapshot) this.drawMap(snapshot);
    };
    return [button("Draw only the map", draw, { title: "Look for the rule yourself" })];
  }

  /** Is told that the mode is shown. */
  refresh() {
    this.#offer?.render();
  }

  /** The map alone does not give the rule away. @param {Snapshot} snapshot */
  drawMap(snapshot) {
    const { bench, rules } = this.#panel;
    this.question.ask("the map", snapshot, { rules, isMap: true }, async () => {
      this.#offer = undefined;
      const map = new OutcomeMapView({ ...snapshot, ...rules }, bench.jobs);
      const view = h("article", { class: "result" }, h("div", { class: "rule alone" }, map.element));
      return { view, findings: { diagnostics: [], rules: JSON.stringify(rules) } };
    });
  }

  /** @param {Snapshot} snapshot */
  async run(snapshot) {
    const { bench, rules } = this.#panel;
    const work = async (/** @type {AbortSignal} */ signal) => {
      const result = await call("synthesize", { ...snapshot, ...rules }, signal);
      result.diagnostics = result.diagnostics.map(inGameTerms);
      const findings = { diagnostics: result.diagnostics, rules: JSON.stringify(rules) };
      return { view: this.#view(result, snapshot, rules), findings };
    };
    if (await this.question.ask("the rule", snapshot, rules, work)) bench.onanswer();
  }

  /**
   * @param {RuleSought} result
   * @param {Snapshot} snapshot
   * @param {GameRules} rules
   */
  #view(result, snapshot, rules) {
    const { bench } = this.#panel;
    const { found } = result;
    const notes = diagnostics(result.diagnostics, bench.hostFor(snapshot));
    this.#offer = undefined;
    if (!result.verdict) return h("article", { class: "result" }, verdict("bad", "No rule can be sought"), notes);
    const map = new OutcomeMapView({ ...snapshot, ...rules }, bench.jobs);
    const text = found && [inWords(found.words), this.#buttons(found, snapshot)];
    return h(
      "article",
      { class: "result" },
      verdict(MOODS[result.verdict], TITLES[result.verdict], facts(result.coverage, duration(result.seconds))),
      notes,
      h("div", { class: "rule" }, text && h("section", { "aria-label": "Rule" }, text), map.element),
      found &&
        h(
          "section",
          {},
          h("h3", {}, "As Alloy"),
          h("p", {}, prose(`${found.claim}.`)),
          snippet({ text: found.text.trim() }),
        ),
      obligations(result.obligations),
      footer(result.rules, commandFor("synthesize", snapshot.path, rules)),
    );
  }

  /**
   * @param {FoundRule} found
   * @param {Snapshot} snapshot
   */
  #buttons({ text, losing, strategy }, snapshot) {
    const { bench, form } = this.#panel;
    const element = h("div", { class: "actions" });
    const add = async () => {
      await bench.append(text, "Rule added");
      offer.snapshot = { ...snapshot, text: bench.file.text };
      form.set({ kind: "losing", losing, helper: strategy ?? undefined });
      this.#panel.remember();
      bench.redraw();
    };
    const render = () => {
      if (!this.#isAdded) return refill(element, button("Add to the model", !this.staleness && add));
      const play = strategy && button("Play against it", () => this.#panel.playAgainst({ strategy }));
      refill(element, h("small", { role: "status" }, "It is now at the end of the model."), play);
    };
    /** @type {{ snapshot?: Snapshot, render: () => void }} */
    const offer = { render };
    this.#offer = offer;
    return element;
  }
}
