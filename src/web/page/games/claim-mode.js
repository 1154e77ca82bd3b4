// The mode "State a claim": `temper verify`, on a game of positions or on a check that is read as a game.

import { call } from "../api.js";
import { button, h, prose } from "../dom.js";
import { MODEL_CHANGED, Question } from "../panel.js";
import { ClaimForm } from "./claim-form.js";
import { commandFor, inGameTerms } from "./command-line.js";
import { checkView, verificationView } from "./verification.js";

/** @import { Findings } from "../panel.js" */

const CLAIM_CHANGED = "This result is about another claim than the one in the form.";

/** The place to mark in the model. @param {Diagnostic | null | undefined} advice */
export const blamedBy = (advice) => (advice && advice.line !== null ? [advice] : []);

export class ClaimMode {
  verb = "Verify";
  signature = "";
  /** @type {Question<Findings & { options: string }>} */
  question;
  /** Where the strategy of the answer fails, if it does. @type {GamePosition | undefined} */
  #firstFailing;
  #panel;

  /** @param {import("./claims.js").Claims} panel */
  constructor(panel) {
    this.#panel = panel;
    this.question = new Question(panel.bench);
  }

  get #form() {
    const { form, outline, checks, problems } = this.#panel;
    const hasIntegers = problems?.findings.has_integers ?? true;
    return new ClaimForm(form, { roles: outline?.game ?? null, checks: [...checks.values()], hasIntegers });
  }

  get isAboutCheck() {
    return this.#form.kind === "command";
  }

  /** All that a verdict on the form's claim rests on, but for the model. */
  get #options() {
    const { claim } = this.#form;
    return "command" in claim ? claim : { ...claim, ...this.#panel.rules };
  }

  /** Why the answer is out of date, if it is. */
  get staleness() {
    if (this.question.isStale) return MODEL_CHANGED;
    const asked = this.question.answer?.findings?.options;
    return !!asked && asked !== JSON.stringify(this.#options) && CLAIM_CHANGED;
  }

  get advice() {
    const { strategies = [], misfits = [] } = this.#panel.outline?.game ?? {};
    const item = (/** @type {Misfit} */ { name, reason }) => h("li", {}, prose(`\`${name}\`: ${reason}.`));
    const shape = "A strategy has the shape `pred name[p, q: Position] { … }`";
    const lacksStrategy = !this.isAboutCheck && strategies.length === 0;
    return h(
      "div",
      { class: "empty" },
      h("p", {}, prose("State a claim about this game and verify it, or press `Ctrl+Enter`.")),
      lacksStrategy && h("p", {}, prose(misfits.length > 0 ? `${shape}. These have another:` : `${shape}.`)),
      lacksStrategy && h("ul", {}, misfits.map(item)),
    );
  }

  controls() {
    const play = () => {
      const { claim } = this.#form;
      if (!("command" in claim)) this.#panel.playAgainst(claim, this.staleness ? undefined : this.#firstFailing);
    };
    const { claim } = this.#form;
    const hasStrategy = "strategy" in claim && !!claim.strategy;
    return [
      ...this.#form.controls(),
      hasStrategy && button("Play against it", play, { title: "Take the opponent's side" }),
    ];
  }

  /** @param {Snapshot} snapshot */
  async run(snapshot) {
    const options = this.#options;
    this.#form.pin();
    this.#panel.remember();
    this.#firstFailing = undefined;
    const work = async (/** @type {AbortSignal} */ signal) => {
      const { view, findings } = await ("command" in options
        ? this.#verifyCheck(snapshot, options, signal)
        : this.#verifyClaim(snapshot, options, signal));
      return { view, findings: { ...findings, options: JSON.stringify(options) } };
    };
    if (await this.question.ask("the claim", snapshot, options, work)) this.#panel.bench.onanswer();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Claim | CheckClaim} claim
   */
  #contextFor(snapshot, claim) {
    const { bench } = this.#panel;
    return {
      command: commandFor("verify", snapshot.path, claim),
      host: bench.hostFor(snapshot),
      isLesson: bench.isLesson,
    };
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Claim & GameRules} claim
   * @param {AbortSignal} signal
   */
  async #verifyClaim(snapshot, claim, signal) {
    const result = await call("verify", { ...snapshot, ...claim }, signal);
    result.diagnostics = result.diagnostics.map(inGameTerms);
    result.advice &&= inGameTerms(result.advice);
    const isOfStrategy = !!claim.strategy && !claim.losing;
    if (isOfStrategy) this.#firstFailing = result.play?.[0];
    const play = isOfStrategy && ((/** @type {GamePosition} */ start) => this.#panel.playAgainst(claim, start));
    const view = verificationView(result, this.#contextFor(snapshot, claim), play);
    return { view, findings: { diagnostics: result.diagnostics, why: blamedBy(result.advice) } };
  }

  /**
   * @param {Snapshot} snapshot
   * @param {CheckClaim} claim
   * @param {AbortSignal} signal
   */
  async #verifyCheck(snapshot, claim, signal) {
    const result = await call("verify_command", { ...snapshot, ...claim }, signal);
    const { ruling } = result;
    result.diagnostics = result.diagnostics.map(inGameTerms);
    if (ruling?.advice) ruling.advice = inGameTerms(ruling.advice);
    const view = checkView(result, this.#contextFor(snapshot, claim));
    return { view, findings: { diagnostics: result.diagnostics, why: blamedBy(ruling?.advice) } };
  }
}
