// The mode "Play and solve": who plays, where the game starts, and taking a game up again after a reload or an edit.

import { call, Refusal } from "../api.js";
import { counted, h } from "../dom.js";
import { Question } from "../panel.js";
import { sameSnapshot } from "../reader.js";
import { steadily } from "../steady.js";
import { blamedBy } from "./claim-mode.js";
import { Duel } from "./duel.js";
import { DuelView } from "./duel-view.js";
import { recordIn, stringsIn } from "./memory.js";
import { heapsOf, identityOf, resized, restOf } from "./shape.js";

/** @import { Findings } from "../panel.js" */
/** @import { GameRecord, Seating } from "./duel.js" */
/** @import { Option } from "./form.js" */
/** @import { Fields } from "./shape.js" */

/** @type {[Level, string][]} */
const LEVELS = [
  ["very-hard", "Perfect play"],
  ["hard", "Hard"],
  ["medium", "Medium"],
  ["easy", "Easy"],
];
const GAME_OUTDATED = "The model has changed since this game began. “Go on” takes the game up with the new rules.";
const FIRST_MOVES = { you: "You", opponent: "The opponent" };
/** What stands before the name of a strategy that is the opponent. */
const STRATEGY = "strategy:";
/** A start with more integers is only picked from the list. */
const MAX_TYPED_INTEGERS = 8;
const MAX_INTEGER = 2 ** 31 - 1;

/**
 * @param {Partial<GameRecord>} parts
 * @returns {GameRecord}
 */
const newRecord = ({ steps = [], mustWin = false, isRefuted = false }) => ({
  steps,
  mustWin,
  isRefuted,
  seed: Math.floor(Math.random() * 2 ** 32),
});

/**
 * What the browser has kept may be anything. The positions in it are checked when the game is replayed.
 * @param {unknown} kept
 * @returns {GameRecord}
 */
function recalled(kept) {
  const { steps, seed, mustWin, isRefuted } = recordIn(kept);
  const step = (/** @type {unknown} */ it) => ({ ...stringsIn(it), position: recordIn(recordIn(it).position) });
  const record = newRecord({
    steps: Array.isArray(steps) ? steps.map(step) : [],
    mustWin: !!mustWin,
    isRefuted: !!isRefuted,
  });
  return Number.isSafeInteger(seed) ? { ...record, seed: Math.abs(Number(seed)) } : record;
}

export class PlayMode {
  /** @type {Question<Findings>} */
  question;
  advice = h("p", { class: "empty" }, "The game begins once the model has no errors.");
  /** @type {Duel | undefined} */
  #duel;
  /** @type {GamePosition[]} */
  #starts = [];
  /** @type {Fields | undefined} */
  #startInControls;
  /** The starts that were typed since the controls were made. @type {Set<string>} */
  #typed = new Set();
  /** What the form said of the rules when the game was taken up. */
  #rules = "";
  /** The model in which a game was last begun, or tried. @type {Snapshot | undefined} */
  #triedOn;
  #panel;

  /**
   * @param {import("./claims.js").Claims} panel
   * @param {unknown} kept The game from before a reload.
   */
  constructor(panel, kept) {
    this.#panel = panel;
    this.question = new Question(panel.bench);
    this.kept = recalled(kept);
  }

  get isInProgress() {
    return this.kept.steps.length > 1;
  }

  get verb() {
    return this.question.isStale ? "Go on" : "New game";
  }

  get staleness() {
    return this.question.isStale && GAME_OUTDATED;
  }

  get #start() {
    return this.kept.steps[0]?.position;
  }

  /** Changes whenever the controls must. A start that was typed in is in its boxes already, and typing may go on. */
  get signature() {
    const start = this.#start;
    const isTyped = !!start && restOf(start).length === 0 && this.#typed.has(identityOf(start));
    if (!isTyped) this.#startInControls = start;
    return [this.#startInControls, this.#starts.map((it) => it.text)];
  }

  get #opponent() {
    return this.#panel.form.values.opponent ?? "very-hard";
  }

  /** @returns {Seating} */
  #seating = () => {
    const { first, hints } = this.#panel.form.values;
    const opponent = this.#opponent;
    const strategy = opponent.startsWith(STRATEGY) ? opponent.slice(STRATEGY.length) : undefined;
    const level = LEVELS.find(([it]) => it === opponent)?.[0];
    // A claim about a strategy is about the player to move, so by default the strategy begins.
    return { level, strategy, opponentBegins: first ? first === "opponent" : !!strategy, wantsHints: !!hints };
  };

  controls() {
    const { form, outline } = this.#panel;
    const { strategies = [], properties = [] } = outline?.game ?? {};
    const { level, strategy, opponentBegins } = this.#seating();
    /** @type {Option[]} */
    const ofModel = strategies.map((name) => [STRATEGY + name, name]);
    const groups = [{ label: "A strategy of the model", options: ofModel }];
    return [
      form.list("opponent", "Opponent", this.#opponent, [...LEVELS, ["person", "Another person"]], groups),
      !!(level || strategy) &&
        form.list("first", "First move", opponentBegins ? "opponent" : "you", Object.entries(FIRST_MOVES)),
      (properties.length > 0 || !!form.values.start_from) &&
        form.optionalName("start_from", "From", properties, "anywhere"),
      ...(this.#start ? this.#startControls(this.#start) : []),
    ];
  }

  /** The integers of the start are typed in. For its other fields, it is picked from a list. @param {Fields} start */
  #startControls(start) {
    const heaps = heapsOf(start);
    this.#typed.clear();
    this.#startInControls = start;
    const typed = heaps.length <= MAX_TYPED_INTEGERS ? heaps : [];
    let entered = identityOf(start);
    const onchange = () => {
      if (!inputs.every((it) => it.reportValidity())) return;
      const sizes = inputs.map((it) => it.valueAsNumber);
      const position = resized(start, sizes);
      // A box that is left after Enter tells of the same change again.
      if (identityOf(position) === entered) return;
      entered = identityOf(position);
      this.#typed.add(entered);
      this.#restart(position);
    };
    // Enter would also submit the form, which starts a game from the old numbers.
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      onchange();
    };
    const attributes = { type: "number", min: -MAX_INTEGER, max: MAX_INTEGER, required: true, onchange, onkeydown };
    const inputs = typed.map(({ name, size }) =>
      h("input", { ...attributes, value: size, "data-key": `start ${name}` }),
    );
    const needsList = typed.length === 0 || restOf(start).length > 0;
    const boxes = typed.map(({ name }, at) => h("label", {}, name, inputs[at]));
    const integers = h("div", { class: "integers", role: "group", "aria-label": "Integers of the start" }, boxes);
    return [needsList && this.#startList(start), boxes.length > 0 && integers];
  }

  /** @param {Fields} start */
  #startList(start) {
    const starts = this.#starts;
    const chosen = starts.findIndex((it) => identityOf(it.position) === identityOf(start));
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
      this.#restart(starts[Number(target.value)]?.position ?? start);
    const options = starts.map(({ text }, at) => h("option", { value: at, selected: at === chosen }, text));
    const other = chosen < 0 && h("option", { value: -1, selected: true }, "another position");
    return h("label", {}, "Start", h("select", { "data-key": "start", onchange }, other, options));
  }

  /** Is told that the mode is shown. It takes the game up if there is none yet, or the form has other rules for it. */
  refresh() {
    const { fresh } = this.#panel.bench.reader;
    const snapshot = fresh?.outline?.game && fresh.snapshot;
    if (!snapshot || this.question.job) return;
    const rules = JSON.stringify(this.#panel.rules);
    const wasTried = !!this.#triedOn && sameSnapshot(this.#triedOn, snapshot);
    if (rules === this.#rules && (this.question.answer?.findings || wasTried)) return;
    // This is called while the page is drawn, and a new job draws it again.
    queueMicrotask(() => this.question.job || this.#open(snapshot, this.kept));
  }

  /** @param {string} key The choice of the form that has changed. */
  async onchoice(key) {
    if (!["opponent", "first", "start_from"].includes(key)) return;
    if (key === "opponent" && this.#duel) return this.#duel.resume();
    if (key === "first" && this.#duel) return this.#duel.rewind();
    const snapshot = await this.#panel.bench.settle();
    if (snapshot) this.#open(snapshot, key === "start_from" ? newRecord({}) : this.kept);
  }

  /** Takes the game up in a model that has changed, and otherwise begins it again. @param {Snapshot} snapshot */
  run(snapshot) {
    const goesOn = this.question.isStale || !this.#duel;
    this.#open(snapshot, goesOn ? this.kept : newRecord({ ...this.kept, steps: this.kept.steps.slice(0, 1) }));
  }

  /**
   * Begins a game at a position, or at one with these integers, or else at one that promises a real game.
   * @param {Snapshot} snapshot
   * @param {Partial<GameRecord> & { position?: Fields, integers?: number[] }} start
   */
  start(snapshot, { position, integers = [], ...parts }) {
    this.#open(snapshot, newRecord(parts), (suggested) => position ?? resized(suggested, integers));
  }

  /** @param {Fields} position */
  #restart(position) {
    if (this.#duel) return this.#duel.restart(position);
    this.#panel.bench.settle().then((snapshot) => snapshot && this.start(snapshot, { position }));
  }

  /**
   * @param {Snapshot} snapshot
   * @param {GameRecord} record
   * @param {(suggested: Fields) => Fields} startFor Gives the start, if the record has none.
   */
  async #open(snapshot, record, startFor = (suggested) => suggested) {
    const { form, rules } = this.#panel;
    const game = { ...snapshot, ...rules };
    const from = form.values.start_from || undefined;
    this.#triedOn = snapshot;
    this.#rules = JSON.stringify(rules);
    this.#typed.clear();
    this.#duel?.stop();
    this.#duel = undefined;
    const work = async (/** @type {AbortSignal} */ signal) => {
      const { starts, suggested } = await call("openings", { ...game, from }, signal);
      const fresh = [{ position: startFor(starts[suggested]?.position ?? {}) }];
      const { duel, view, findings } = this.#seat(
        { ...record, steps: record.steps.length > 0 ? record.steps : fresh },
        game,
      );
      try {
        await duel.replay(signal);
        const lost = record.steps.length - duel.record.steps.length;
        if (lost > 0)
          view.remark = `The model no longer allows the last ${counted(lost, "move")}, so the game goes on from before.`;
      } catch (error) {
        if (record.steps.length === 0 || !(error instanceof Refusal && error.status === 400)) throw error;
        duel.record.steps = fresh;
        view.remark = `This is a new game, since ${error.message}.`;
      }
      signal.throwIfAborted();
      this.#starts = starts;
      this.#duel = duel;
      this.kept = duel.record;
      duel.resume();
      return { view: view.element, findings };
    };
    await this.question.ask("the start of a game", snapshot, { rules, from, record }, work);
  }

  /**
   * @param {GameRecord} record
   * @param {Snapshot & GameRules} game
   */
  #seat(record, game) {
    const { bench, form } = this.#panel;
    /** @type {Findings} */
    const findings = { diagnostics: [] };
    const view = new DuelView(bench.hostFor(game), () => {
      form.set({ hints: form.values.hints ? undefined : "yes" });
      duel.resume();
    });
    const draw = () => view.render(duel);
    const onchange = () => {
      const byPerson = duel.record.steps.some((_, index) => index > 0 && !duel.isOpponents(index - 1));
      // From a person's first move on, another opponent takes over the same side.
      if (byPerson && !form.values.first) form.set({ first: this.#seating().opponentBegins ? "opponent" : "you" });
      findings.why = blamedBy(duel.turn?.advice);
      steadily(draw);
      this.#panel.remember();
      if (findings.why.length > 0) bench.onanswer();
      else bench.redraw();
    };
    /** @type {Duel} */
    const duel = new Duel(record, { game, seating: this.#seating, jobs: bench.jobs, onchange });
    return { duel, view, findings };
  }
}
