// The panel for a model that is a game: `temper verify`, and a game against the strategy.

import { inPageTerms, withControls } from "../advice.js";
import { call } from "../api.js";
import { button, h, prose, refill } from "../dom.js";
import { MODEL_CHANGED, mainButton, present, Question } from "../panel.js";
import { sameSnapshot } from "../reader.js";
import { ClaimForm, optionsOf } from "./claim-form.js";
import { Duel } from "./duel.js";
import { verificationView } from "./verification.js";

/** @import { Findings } from "../panel.js" */

/** The range of starts to play from, where the claim names none. */
const PLAY_RANGE = 10;
const CLAIM_CHANGED = "This result is about another claim than the one in the form.";

export class Claims {
  #form = new ClaimForm(
    () => this.#bench.redraw(),
    () => this.#bench.run(),
  );
  /** @type {Question<Findings & { claim: Claim, result: Verification }>} */
  #verified;
  /** Covers the result while it lasts. @type {Question<Findings> | undefined} */
  #played;
  #bench;
  #advice = h("p", { class: "empty" }, prose("State a claim about this game and verify it, or press `Ctrl+Enter`."));
  actions = h("div", { class: "actions" });
  #body = h("div", { class: "scroller" });
  element = h("div", { class: "panel" }, this.#form.element, this.#body);

  /** @param {import("../workbench.js").Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#verified = new Question(bench);
  }

  /** The one that is shown. */
  get question() {
    return this.#played ?? this.#verified;
  }

  /** @param {Roles} roles */
  setRoles(roles) {
    this.#form.offer(roles);
  }

  /** @param {Snapshot} snapshot */
  async run(snapshot) {
    const claim = this.#form.read();
    if (!claim) return;
    this.#leave();
    const verify = (/** @type {AbortSignal} */ signal) => this.#verify(snapshot, claim, signal);
    if (await this.#verified.ask("the claim", snapshot, claim, verify)) this.#bench.onanswer();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Claim} claim
   * @param {AbortSignal} signal
   */
  async #verify(snapshot, claim, signal) {
    const result = await call("verify", { ...snapshot, ...claim }, signal);
    result.diagnostics = result.diagnostics.map(inPageTerms);
    result.advice &&= inPageTerms(result.advice);
    for (const obligation of result.obligations ?? []) obligation.detail &&= withControls(obligation.detail);

    // A position means something only in the model that it came from.
    const play = (/** @type {GamePosition} */ start) => this.#play(snapshot, claim, start);
    const command = `temper verify ${snapshot.path} ${optionsOf(claim)}`;
    const host = this.#bench.hostFor(snapshot);
    const view = verificationView(result, command, host, !!claim.strategy && !claim.losing && play);
    const why = result.advice && result.advice.line !== null ? [result.advice] : [];
    return { view, findings: { diagnostics: result.diagnostics, why, claim, result } };
  }

  async #playFromForm() {
    const snapshot = await this.#bench.settle();
    const claim = snapshot && this.#form.read();
    if (claim) this.#play(snapshot, claim);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Claim} claim
   * @param {GamePosition} [start]
   */
  async #play(snapshot, { strategy, from, up_to = PLAY_RANGE }, start) {
    if (!strategy) return;
    const { answer } = this.#verified;
    const judged = answer && sameSnapshot(answer.snapshot, snapshot) ? answer.findings : undefined;
    const isSame = judged?.claim.strategy === strategy && judged.claim.from === from && !judged.claim.losing;
    /** @type {Findings} */
    const findings = { diagnostics: [] };
    this.#played ??= new Question(this.#bench);
    await this.#played.ask("the starts of a game", snapshot, { strategy, from, up_to, start }, async (signal) => {
      const duel = new Duel({
        request: { ...snapshot, strategy },
        starts: await call("starts", { ...snapshot, from, up_to }, signal),
        refutation: (isSame && judged.result.play) || [],
        host: this.#bench.hostFor(snapshot),
        onblame: (place) => {
          findings.why = place ? [place] : [];
          this.#bench.onanswer();
        },
        leave: answer && (() => this.#leave()),
      });
      duel.begin(start);
      return { view: duel.element, findings };
    });
  }

  #leave() {
    this.#played?.job?.cancel();
    this.#played = undefined;
    this.#bench.onshow();
  }

  /** Why the answer that is shown is out of date, if it is. */
  get #staleness() {
    if (this.question.isStale) return MODEL_CHANGED;
    const claim = this.#played ? undefined : this.#verified.answer?.findings?.claim;
    return !!claim && optionsOf(claim) !== optionsOf(this.#form.claim) && CLAIM_CHANGED;
  }

  render() {
    const { question } = this;
    const play = !!this.#form.claim.strategy && (() => this.#playFromForm());
    refill(
      this.actions,
      button("Play against it", play, { title: "Take the opponent's side" }),
      mainButton("Verify", question.job, () => this.#bench.run()),
    );
    const view = this.#bench.refusal ?? question.view ?? this.#advice;
    present(this.#body, view, view === question.answer?.view && this.#staleness);
  }
}
