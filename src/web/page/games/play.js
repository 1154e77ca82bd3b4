// Chomp and the two bar games, against the computer or between two people.

import { call, Latest } from "../api.js";
import { button, causeOf, h, refill, sentence } from "../dom.js";
import { board, describe, LONGEST_SIDE, pause } from "./board.js";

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
    { onchange: () => this.#restart(), onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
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

  /** The form as it was when the game began. */
  #setup = { game: /** @type {GameName} */ ("chomp"), level: "", seats: [""], seed: 0 };
  /** Every position so far, with the move that led to it. @type {{ position: Position, move?: Pair }[]} */
  #history = [];
  #showsHints = false;
  /** The winning moves of the present position, once they are known. @type {Pair[] | undefined} */
  #winning;
  #trouble = "";
  #work = new Latest();

  constructor() {
    this.#level.value = "medium";
  }

  show() {
    if (this.#history.length === 0) this.#restart();
  }

  /** @param {number} turn Counted from 0. */
  #seat = (turn) => this.#setup.seats[turn % 2] ?? "";

  get #isComputersTurn() {
    return this.#seat(this.#history.length - 1) === "The computer";
  }

  /** @returns {Board} */
  get #board() {
    return { game: this.#setup.game, rows: this.#history.at(-1)?.position.rows ?? [] };
  }

  #restart() {
    if (!this.#form.reportValidity()) return;
    const [game, level] = [/** @type {GameName} */ (this.#game.value), this.#level.value];
    const against = this.#first.value === "you" ? ["You", "The computer"] : ["The computer", "You"];
    const rows = Array(this.#rows.valueAsNumber).fill(this.#columns.valueAsNumber);
    this.#first.disabled = !level;
    this.#rules.textContent = RULES[game];
    this.#advance(async (signal) => {
      this.#history = [{ position: await call("position", { game, rows }, signal) }];
      this.#setup = {
        game,
        level,
        seats: level ? against : ["Player 1", "Player 2"],
        seed: Math.floor(Math.random() * 2 ** 32),
      };
    });
  }

  /**
   * @param {Pair} move
   * @param {AbortSignal} signal
   */
  async #make(move, signal) {
    this.#history.push({ position: await call("position", { ...this.#board, chosen: move }, signal), move });
  }

  /**
   * Changes the game, lets the computer reply, and finds the winning moves if they are wanted.
   * @param {(signal: AbortSignal) => unknown} change
   */
  async #advance(change) {
    const signal = this.#work.start();
    try {
      await change(signal);
      [this.#winning, this.#trouble] = [undefined, ""];
      this.#render();
      if (this.#isComputersTurn && this.#history.at(-1)?.position.moves.length) {
        const asked = { ...this.#board, level: /** @type {Level} */ (this.#setup.level), seed: this.#setup.seed };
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
    const [history, { game, level }] = [this.#history, this.#setup];
    const position = history.at(-1)?.position;
    this.#advice.textContent = this.#trouble;
    if (!position) return;
    const [mover, other, isOver] = [
      this.#seat(history.length - 1),
      this.#seat(history.length),
      position.moves.length === 0,
    ];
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
    const [start, before] = [history[0]?.position.rows ?? [], history.at(-2)?.position.rows ?? []];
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
    const entries = history.flatMap(({ move }, at) =>
      move ? h("li", {}, h("small", {}, this.#seat(at - 1)), " ", sentence(describe(game, move))) : [],
    );
    refill(this.#log, entries);
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
