// Chomp and the two bar games, against the computer or between two people.

import { call, Latest } from "../api.js";
import { button, causeOf, h, refill, sentence } from "../dom.js";
import { board, describe, LONGEST_SIDE } from "./board.js";
import { Memory, recordIn, stringsIn } from "./memory.js";
import { pause } from "./moves.js";

/** @typedef {{ position: Position, move?: Pair, by?: string }} Entry */

const RULES = {
  chomp: "Bite a tile, and eat it with all tiles below it and to its right. Whoever is left with the soap loses.",
  break: "Break the bar along a groove, and eat the piece without the soap. Whoever is left with the soap loses.",
  halving: "Break the bar along a groove, and eat the smaller piece or a half. Whoever is left with the soap loses.",
};

/** @param {Record<string, string>} choices The label of each value. */
const select = (choices) =>
  h(
    "select",
    {},
    Object.entries(choices).map(([value, label]) => h("option", { value }, label)),
  );

/** @param {number} value */
const side = (value) => h("input", { type: "number", min: 1, max: LONGEST_SIDE, value, required: true });

export class Play {
  #game = select({ chomp: "Chomp", break: "Break the bar", halving: "Halving bar" });
  #rows = side(5);
  #columns = side(8);
  #level = select({ easy: "Easy", medium: "Medium", hard: "Hard", "very-hard": "Very hard", "": "Another person" });
  #first = select({ you: "You", computer: "The computer" });
  #rules = h("p", { class: "rules" });
  #form = h(
    "form",
    { onchange: this.#onchange.bind(this), onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
    h("label", {}, "Game", this.#game),
    this.#rules,
    h("div", { class: "pair" }, h("label", {}, "Rows", this.#rows), h("label", {}, "Columns", this.#columns)),
    h("label", {}, "Opponent", this.#level),
    h("label", {}, "First move", this.#first),
  );
  #status = h("h2", { role: "status" });
  #advice = h("p", { role: "status" });
  #table = h("div", { class: "table" });
  #actions = h("div", { class: "actions" });
  #log = h("ol", { class: "moves", "aria-label": "Moves" });
  element = h(
    "main",
    { class: "play" },
    h("aside", {}, this.#form, this.#log),
    h("section", {}, h("header", {}, this.#status, this.#advice), this.#table, this.#actions),
  );

  #controls = { game: this.#game, rows: this.#rows, columns: this.#columns, level: this.#level, first: this.#first };
  #memory = new Memory("play");

  /** The form as it was when the game began. */
  #setup = { game: /** @type {GameName} */ ("chomp"), computerBegins: false, seed: 0 };
  /** Every position so far, with the move that led to it and who made that. @type {Entry[]} */
  #history = [];
  #showsHints = false;
  /** The winning moves of the present position, once they are known. @type {Pair[] | undefined} */
  #winning;
  #trouble = "";
  #work = new Latest();

  /** The first time, it takes up the game from before a reload. */
  show() {
    if (this.#history.length > 0) return;
    const { form, moves, seed, hints } = this.#memory.recall();
    const values = { level: "medium", ...stringsIn(form) };
    for (const [name, control] of Object.entries(this.#controls)) {
      const earlier = control.value;
      control.value = /** @type {Record<string, string>} */ (values)[name] ?? earlier;
      if (!control.checkValidity() || (control instanceof HTMLSelectElement && control.selectedIndex < 0)) {
        control.value = earlier;
      }
    }
    this.#showsHints = hints === true;
    this.#restart(Array.isArray(moves) ? moves : [], Number.isSafeInteger(seed) ? Math.abs(Number(seed)) : undefined);
  }

  /** Another opponent takes over the game as it stands. @param {Event} event */
  #onchange({ target }) {
    if (target === this.#level && this.#history.length > 0) this.#advance(() => {});
    else this.#restart();
  }

  /** @param {number} turn Counted from 0. */
  #seat(turn) {
    if (!this.#level.value) return `Player ${(turn % 2) + 1}`;
    return turn % 2 === (this.#setup.computerBegins ? 0 : 1) ? "The computer" : "You";
  }

  get #isComputersTurn() {
    return this.#seat(this.#history.length - 1) === "The computer";
  }

  /** @returns {Board} */
  get #board() {
    return { game: this.#setup.game, rows: this.#history.at(-1)?.position.rows ?? [] };
  }

  /** @param {unknown[]} kept Moves to make again, for as long as they are legal. */
  #restart(kept = [], seed = Math.floor(Math.random() * 2 ** 32)) {
    if (!this.#form.reportValidity()) return;
    const game = /** @type {GameName} */ (this.#game.value);
    const rows = Array(this.#rows.valueAsNumber).fill(this.#columns.valueAsNumber);
    this.#rules.textContent = RULES[game];
    this.#advance(async (signal) => {
      let position = await call("position", { game, rows }, signal);
      /** @type {Entry[]} */
      const history = [{ position }];
      for (const entry of kept.map(recordIn)) {
        const move = position.moves.find((it) => `${it.move}` === `${entry.move}`)?.move;
        if (!move) break;
        position = await call("position", { game, rows: position.rows, chosen: move }, signal);
        history.push({ position, move, by: `${entry.by}` });
      }
      this.#history = history;
      this.#setup = { game, computerBegins: this.#first.value === "computer", seed };
    });
  }

  /**
   * @param {Pair} move
   * @param {AbortSignal} signal
   */
  async #make(move, signal) {
    const by = this.#seat(this.#history.length - 1);
    this.#history.push({ position: await call("position", { ...this.#board, chosen: move }, signal), move, by });
  }

  #remember() {
    const start = this.#history[0]?.position.rows ?? [];
    const { game, computerBegins, seed } = this.#setup;
    const first = computerBegins ? "computer" : "you";
    const form = { game, rows: `${start.length}`, columns: `${start[0]}`, level: this.#level.value, first };
    const moves = this.#history.slice(1).map(({ move, by }) => ({ move, by }));
    this.#memory.keep({ form, moves, seed, hints: this.#showsHints });
  }

  /**
   * Changes the game, lets the computer reply, and finds the winning moves if they are wanted.
   * @param {(signal: AbortSignal) => unknown} change
   */
  async #advance(change) {
    const signal = this.#work.start();
    try {
      await change(signal);
      this.#winning = undefined;
      this.#trouble = "";
      this.#render();
      if (this.#isComputersTurn && this.#history.at(-1)?.position.moves.length) {
        const asked = { ...this.#board, level: /** @type {Level} */ (this.#level.value), seed: this.#setup.seed };
        const [{ move }] = await Promise.all([call("reply", asked, signal), pause()]);
        if (move) await this.#make(move, signal);
        this.#render();
      }
      if (!this.#showsHints) return;
      this.#winning = (await call("hint", this.#board, signal)).moves;
    } catch (error) {
      if (signal.aborted) return;
      this.#trouble = `${causeOf(error)}.`;
    }
    this.#render();
  }

  #render() {
    const history = this.#history;
    const { game } = this.#setup;
    const level = this.#level.value;
    const position = history.at(-1)?.position;
    this.#advice.textContent = this.#trouble;
    this.#first.disabled = !level;
    if (!position) return;
    this.#remember();
    const mover = this.#seat(history.length - 1);
    const other = this.#seat(history.length);
    const isOver = position.moves.length === 0;
    const turn =
      mover === "You" ? "Your move" : this.#isComputersTurn ? "The computer is thinking…" : `${mover} to move`;
    this.#status.textContent = isOver
      ? `${other} ${other === "You" ? "win" : "wins"}`
      : this.#trouble && this.#isComputersTurn
        ? "The computer cannot move"
        : turn;
    const hints = this.#winning?.map((move) => describe(game, move)).join(" or ");
    const hint = hints === undefined ? "" : hints ? `To win, ${hints}.` : "No move wins against best play.";
    this.#advice.textContent ||= isOver ? "Only the soap is left." : hint;

    const choose =
      !this.#isComputersTurn && ((/** @type {Pair} */ move) => this.#advance((signal) => this.#make(move, signal)));
    const start = history[0]?.position.rows ?? [];
    const before = history.at(-2)?.position.rows ?? [];
    refill(this.#table, board({ game, start, before, position, winning: this.#winning ?? [], choose }));

    const taken = level && !this.#isComputersTurn ? 2 : 1;
    const toggleHints = () => {
      this.#showsHints = !this.#showsHints;
    };
    refill(
      this.#actions,
      button("Undo", history.length > taken && (() => this.#advance(() => history.splice(-taken)))),
      button("Show winning moves", () => this.#advance(toggleHints), { "aria-pressed": this.#showsHints }),
      button("New game", () => this.#restart(), { class: isOver ? "primary" : null }),
    );
    const entries = history.flatMap(({ move, by }) =>
      move ? h("li", {}, h("small", {}, by), " ", sentence(describe(game, move))) : [],
    );
    refill(this.#log, entries);
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
