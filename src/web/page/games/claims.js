// The panel for a model that is a game, or has a check that can be read as one. Its three modes decide a claim, play
// the game and find its rule. They share the form, and what it says of the game's rules.

import { call, Latest } from "../api.js";
import { button, h, prose, refill, segments } from "../dom.js";
import { mainButton, present } from "../panel.js";
import { sameSnapshot } from "../reader.js";
import { diagnostics, verdict } from "../result.js";
import { ClaimMode } from "./claim-mode.js";
import { choicesIn, inGameTerms } from "./command-line.js";
import { Form, numberIn, optionsFor } from "./form.js";
import { Memory, stringsIn } from "./memory.js";
import { PlayMode } from "./play-mode.js";
import { RuleMode } from "./rule-mode.js";

/** @import { Option } from "./form.js" */

const TITLES = /** @type {const} */ ({ claim: "State a claim", play: "Play and solve", rule: "Find the rule" });
const MODES = /** @type {const} */ (["claim", "play", "rule"]);
const MAX_DEPTH = 1000;

/** @typedef {keyof typeof TITLES} ModeName */

export class Claims {
  /** The latest outline of the model that had no errors. @type {Outline | undefined} */
  outline;
  /** What any answer would say of the game's rules. @type {{ snapshot: Snapshot, findings: LookedOver } | undefined} */
  problems;
  /** Says why the model is no game, if it is none. @type {HTMLElement | undefined} */
  #fault;
  /** The model and the rules that were last sent to be looked over. @type {{ snapshot: Snapshot, rules: string } | undefined} */
  #lookedOver;
  #looking = new Latest();
  #showsRules = false;
  /** What the controls were last made from. */
  #signature = "";
  #memory;
  #modes;
  actions = h("div", { class: "actions" });
  #controls = h("form", { class: "claim", "aria-label": "Claim", onsubmit: this.#submit.bind(this) });
  #body = h("div", { class: "scroller" });
  element = h("div", { class: "panel" }, this.#controls, this.#body);

  /**
   * @param {import("../workbench.js").Workbench} bench
   * @param {string} root The folder that holds the model.
   */
  constructor(bench, root) {
    this.bench = bench;
    this.#memory = new Memory("claims", JSON.stringify(root), bench.file.path);
    const kept = this.#memory.recall();
    this.form = new Form(stringsIn(kept.form), (key) => this.#onchoice(key));
    this.#modes = { claim: new ClaimMode(this), play: new PlayMode(this, kept.game), rule: new RuleMode(this) };
  }

  /** Whether the model gets this panel. */
  get isOffered() {
    const checks = this.outline?.game_checks ?? [];
    const isWanted = checks.length > 0 && this.form.values.kind === "command";
    return this.#isGame || isWanted || checks.some((it) => it.has_two_players);
  }

  get hasGameInProgress() {
    return this.#modeName === "play" && this.#modes.play.isInProgress;
  }

  /**
   * The problems of the game, for beside those of the model. A model may only happen to resemble a game, so they are
   * left out while another panel is shown.
   * @returns {Claims["problems"]}
   */
  get shownProblems() {
    const { problems, bench } = this;
    const read = bench.reader.latest?.snapshot;
    const isCurrent = !!problems && !!read && sameSnapshot(problems.snapshot, read);
    return isCurrent && bench.panel === this && this.#isAboutGame ? problems : undefined;
  }

  get #isGame() {
    return !!this.outline?.resembles_game;
  }

  get #modeName() {
    return this.#isGame ? this.form.among("mode", MODES) : "claim";
  }

  get #mode() {
    return this.#modes[this.#modeName];
  }

  /** The one that is shown. */
  get question() {
    return this.#mode.question;
  }

  /** @returns {GameRules} */
  get rules() {
    const { draw_if, win_if, unroll } = this.form.values;
    return { draw_if: draw_if || undefined, win_if: win_if || undefined, unroll: numberIn(unroll) };
  }

  /** The checks that may be read as a game, by the index of each. One that shares its name goes by its number. */
  get checks() {
    const { commands = [], game_checks = [] } = this.outline ?? {};
    const nameOf = (/** @type {number} */ index) => {
      const label = commands[index]?.label ?? "";
      return commands.filter((it) => it.label === label).length === 1 ? label : `${index}`;
    };
    return new Map(game_checks.map(({ index }) => [index, nameOf(index)]));
  }

  /**
   * @param {Outline} outline
   * @param {Snapshot} snapshot
   */
  setOutline(outline, snapshot) {
    this.outline = outline;
    this.#lookOver(snapshot);
  }

  /** @param {Snapshot} snapshot */
  run(snapshot) {
    this.#renderControls();
    if (this.#controls.isConnected && !this.#controls.reportValidity()) return;
    this.#mode.run(snapshot);
  }

  /**
   * Fills in the form from a command, and runs it.
   * @param {Snapshot} snapshot
   * @param {string[]} words As in `["verify", "--losing", "square"]`.
   */
  ask(snapshot, words) {
    const { mode, values, integers } = choicesIn(words);
    this.turnTo(mode === "map" ? "rule" : mode, values);
    if (mode === "play") this.#modes.play.start(snapshot, { integers });
    else if (mode === "map") this.#modes.rule.drawMap(snapshot);
    else this.#mode.run(snapshot);
  }

  /** The button that verifies a check as a game, if it can be read as one. @param {number} index Among the commands. */
  offerFor(index) {
    const command = this.checks.get(index);
    const verify = () => {
      this.turnTo("claim", { kind: "command", command, method: "search" });
      this.bench.runIn("Claims");
    };
    return !!command && button("Verify as a game", verify, { title: "Play the strategy against every reply" });
  }

  /**
   * Takes the opponent's side against a strategy, in the model as it stands.
   * @param {Claim} claim
   * @param {GamePosition} [start] It is found by the names of its fields.
   */
  async playAgainst({ strategy, from, never_loses }, start) {
    const snapshot = await this.bench.settle();
    if (!snapshot) return;
    this.turnTo("play", { opponent: `strategy:${strategy}`, first: "opponent", start_from: from });
    this.#modes.play.start(snapshot, { position: start?.position, mustWin: !never_loses, isRefuted: !!start });
  }

  /**
   * @param {ModeName} mode
   * @param {Record<string, string | undefined>} [values]
   */
  turnTo(mode, values) {
    this.form.set({ ...values, mode });
    this.remember();
    this.#lookOver(this.#lookedOver?.snapshot);
    this.bench.onshow();
  }

  remember() {
    this.#memory.keep({ form: this.form.values, game: this.#modes.play.kept });
  }

  /** @param {Event} event */
  #submit(event) {
    event.preventDefault();
    this.bench.run();
  }

  /** @param {string} key */
  #onchoice(key) {
    this.remember();
    this.#lookOver(this.#lookedOver?.snapshot);
    if (this.#modeName === "play") this.#modes.play.onchoice(key);
    this.bench.redraw();
  }

  /** @param {Snapshot | undefined} snapshot */
  async #lookOver(snapshot) {
    const rules = JSON.stringify(this.rules);
    const last = this.#lookedOver;
    if (!snapshot || (last?.rules === rules && sameSnapshot(last.snapshot, snapshot))) return;
    this.#lookedOver = { snapshot, rules };
    const signal = this.#looking.start();
    const asked = this.#isGame && call("look_over", { ...snapshot, ...this.rules }, signal);
    // If this fails, so does whatever the user asks next, and that says why.
    const findings = asked && (await asked.catch(() => undefined));
    if (signal.aborted) return;
    this.problems = this.#fault = undefined;
    if (findings) this.#take(snapshot, { ...findings, diagnostics: findings.diagnostics.map(inGameTerms) });
    this.bench.redraw();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {LookedOver} findings
   */
  #take(snapshot, findings) {
    this.problems = { snapshot, findings };
    if (!findings.diagnostics.some((it) => it.severity === "error")) return;
    const list = diagnostics(findings.diagnostics, this.bench.hostFor(snapshot));
    this.#fault = h("article", { class: "result" }, verdict("bad", "The model cannot be read as a game"), list);
  }

  /** Whether what is shown is about the game of positions, and not about a check. */
  get #isAboutGame() {
    return this.#isGame && !(this.#modeName === "claim" && this.#modes.claim.isAboutCheck);
  }

  /** Whether the form has a control for the depth of recursion. */
  get #hasRecursion() {
    return !!this.problems?.findings.has_recursion || !!this.form.values.unroll;
  }

  #ruleControls() {
    const { form } = this;
    const ending = this.problems?.findings.ending;
    const list = (/** @type {keyof EndRule} */ key, /** @type {string} */ label) => {
      const stated = !form.values[key] && ending?.[key];
      /** @type {Option} */
      const otherwise = ["", stated ? `${stated} (as in the model)` : "as in the model"];
      return form.list(key, label, form.values[key] ?? "", [
        otherwise,
        ...optionsFor(this.outline?.game?.properties ?? []),
      ]);
    };
    const hasChoices = !!this.#fault && !!(form.values.draw_if || form.values.win_if);
    const showsEnding = this.#showsRules || hasChoices;
    const depth = { type: "number", min: 0, max: MAX_DEPTH };
    return [
      showsEnding && list("draw_if", "With no move, draw if"),
      showsEnding && list("win_if", "With no move, win if"),
      this.#hasRecursion && form.input("unroll", "Recursion depth", form.values.unroll ?? "", depth),
    ];
  }

  #modeControls() {
    const choose = (/** @type {string} */ title) => this.turnTo(MODES.find((it) => TITLES[it] === title) ?? "claim");
    const toggle = () => {
      this.#showsRules = !this.#showsRules;
      this.bench.redraw();
    };
    const { draw_if, win_if } = this.problems?.findings.ending ?? {};
    const cases = [win_if && `win if \`${win_if}\``, draw_if && `draw if \`${draw_if}\``].filter(Boolean);
    const summary = h("span", {}, prose(`No move: ${cases.join(", ") || "a loss"}`));
    const attributes = { class: "quiet ending", "data-key": "ending", "aria-expanded": this.#showsRules };
    return [
      segments("Mode", Object.values(TITLES), TITLES[this.#modeName], choose),
      this.#isAboutGame && button(summary, toggle, { ...attributes, title: "Say how the game ends" }),
    ];
  }

  /** They are left alone while they are right, since making them again would close a list that is open. */
  #renderControls() {
    const { game, game_checks } = this.outline ?? {};
    const { ending, has_integers } = this.problems?.findings ?? {};
    const ofModel = [this.#isGame, game, game_checks, [...this.checks], ending, has_integers, !!this.#fault];
    const ofPanel = [this.form.version, this.#showsRules, this.#hasRecursion, this.#mode.signature];
    const signature = JSON.stringify([ofModel, ofPanel]);
    if (signature === this.#signature) return;
    this.#signature = signature;
    refill(
      this.#controls,
      this.#isGame && h("div", { class: "modes" }, this.#modeControls()),
      this.#isAboutGame && h("div", {}, this.#ruleControls()),
      h("div", {}, (game || this.checks.size > 0) && this.#mode.controls()),
      // With it, Enter submits a form that has several inputs.
      h("button", { type: "submit", hidden: true }),
    );
  }

  render() {
    const mode = this.#mode;
    const { question } = mode;
    const fault = this.#isAboutGame ? this.#fault : undefined;
    if (!fault && "refresh" in mode) mode.refresh();
    this.#renderControls();
    refill(
      this.actions,
      mainButton(mode.verb, question.job, () => this.bench.run()),
    );
    const view = this.bench.refusal ?? fault ?? question.view ?? mode.advice;
    present(this.#body, view, view === question.answer?.view && mode.staleness);
  }
}
