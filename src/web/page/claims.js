// The panel for a model that is a game: `temper verify`, and a game against the strategy.

import { call, Latest } from "./api.js";
import { ClaimForm, optionsOf } from "./claim-form.js";
import { failed, mainButton, present, waiting } from "./commands.js";
import { button, h, prose, refill } from "./dom.js";
import { Duel } from "./duel.js";
import { verificationView } from "./verification.js";

/** The range of starts to play from, where the claim names none. */
const PLAY_RANGE = 10;

/**
 * @typedef {object} Shown
 * @property {string} text The model that it is about.
 * @property {HTMLElement} view
 * @property {{ diagnostics: Diagnostic[], why: Place[] }} [findings]
 */

export class Claims {
  #form = new ClaimForm(
    () => this.render(),
    () => this.run(),
  );
  #work = new Latest();
  /** Stands in for the result while that is sought. @type {HTMLElement | undefined} */
  #busy;
  /** @type {(Shown & { claim?: Claim, result?: Verification }) | undefined} */
  #verified;
  /** Covers the result while it lasts. @type {Shown | undefined} */
  #played;
  #advice = h("p", { class: "empty" }, prose("State a claim about this game and verify it, or press `Ctrl+Enter`."));
  actions = h("div", { class: "actions" });
  #body = h("div", { class: "scroller" });
  element = h("div", { class: "panel" }, this.#form.element, this.#body);

  /** @param {import("./commands.js").Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  /** What is shown, and the text that its places point into. */
  get findings() {
    const shown = this.#played ?? this.#verified;
    return shown?.findings && { ...shown.findings, text: shown.text };
  }

  /** @param {Roles} roles */
  setRoles(roles) {
    this.#form.offer(roles);
  }

  cancel() {
    this.#work.stop();
  }

  forget() {
    this.cancel();
    this.#busy = this.#verified = this.#played = undefined;
  }

  async run() {
    const signal = this.#work.start();
    const claim = (await this.bench.settle()) && this.#form.read();
    if (!claim) return;
    const [{ path, text }, busy] = [this.bench.file, waiting()];
    this.#busy = busy;
    this.render();
    const host = { file: path, reveal: (/** @type {Place} */ place) => this.bench.reveal(place, text) };
    const shown = (/** @type {Verification} */ result) => {
      const play = (/** @type {GamePosition} */ start) => this.#play(claim, start);
      const command = `temper verify ${path} ${optionsOf(claim)}`;
      const view = verificationView(result, command, host, !!claim.strategy && !claim.losing && play);
      const why = result.advice && result.advice.line !== null ? [result.advice] : [];
      return { text, view, claim, result, findings: { diagnostics: result.diagnostics, why } };
    };
    const verified = await call("verify", { path, text, ...claim }, signal).then(shown, (error) => ({
      text,
      view: failed(error, signal),
    }));
    if (this.#busy !== busy) return;
    this.#verified = verified;
    this.#played = this.#busy = undefined;
    this.#show();
  }

  /**
   * @param {Claim} [given] By default, the one in the form.
   * @param {GamePosition} [start]
   */
  async #play(given, start) {
    const signal = this.#work.start();
    const claim = (await this.bench.settle()) && (given ?? this.#form.read());
    const [{ path, text }, { strategy, from, up_to = PLAY_RANGE }] = [this.bench.file, claim || {}];
    if (!strategy) return;
    const { claim: judged = {}, result, text: then } = this.#verified ?? {};
    const isSame = then === text && judged.strategy === strategy && judged.from === from && !judged.losing;
    /** @type {Shown} */
    const played = { text, view: waiting() };
    [this.#played, this.#busy] = [played, undefined];
    this.render();
    try {
      const duel = new Duel({
        request: { path, text, strategy },
        starts: await call("starts", { path, text, from, up_to }, signal),
        refutation: (isSame && result?.play) || [],
        reveal: (place) => this.bench.reveal(place, text),
        onblame: (place) => {
          played.findings = { diagnostics: [], why: place ? [place] : [] };
          this.bench.onshow();
        },
        leave: this.#verified && (() => this.#leave()),
      });
      duel.begin(start);
      played.view = duel.element;
    } catch (error) {
      played.view = failed(error, signal);
    }
    this.#show();
  }

  #leave() {
    this.#played = undefined;
    this.#show();
  }

  #show() {
    this.render();
    this.bench.onshow();
  }

  render() {
    const [busy, shown] = [this.#busy, this.#played ?? this.#verified];
    refill(
      this.actions,
      button("Play against it", !!this.#form.strategy && (() => this.#play()), { title: "Take the opponent's side" }),
      mainButton("Verify", !!busy, this),
    );
    present(this.#body, busy ?? shown?.view ?? this.#advice, !busy && !!shown && shown.text !== this.bench.file.text);
  }
}
