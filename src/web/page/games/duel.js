// One game of those that a model defines: its positions so far, the opponent's replies, and the hints.
//
// It names a position by the values of its fields. So it can go on in a model that has been edited.

import { call, Latest, Refusal } from "../api.js";
import { causeOf } from "../dom.js";
import { Job } from "../jobs.js";
import { inGameWords } from "./command-line.js";
import { pause } from "./moves.js";
import { identityOf } from "./shape.js";

/** @import { Fields } from "./shape.js" */

/**
 * A position of the game, with the move that led to it.
 * @typedef {object} Step
 * @property {Fields} position
 * @property {string} [change]
 * @property {string} [by] Who made the move.
 * @property {string} [strategy] The strategy that made it, if one did.
 */

/**
 * Who plays. Without a level or a strategy, two people do.
 * @typedef {object} Seating
 * @property {Level} [level]
 * @property {string} [strategy]
 * @property {boolean} opponentBegins
 * @property {boolean} wantsHints
 */

/**
 * What is kept of a game over a reload.
 * @typedef {object} GameRecord
 * @property {Step[]} steps
 * @property {number} seed
 * @property {boolean} mustWin Whether a draw counts against a strategy.
 * @property {boolean} isRefuted Whether a verdict says that the strategy fails from the start.
 */

/** @typedef {{ solved?: SolvedPosition, foreseen?: Turn }} Hints */

export class Duel {
  /** The present position, with its moves. @type {Turn | undefined} */
  turn;
  /** The board before the last move. @type {Grid | undefined} */
  earlierGrid;
  /** @type {Hints} */
  hints = {};
  /** Why the game does not go on, or the hints do not come. */
  trouble = "";
  /** The steps that have been asked for, until their last position is there. @type {Step[] | undefined} */
  #pending;
  #work = new Latest();
  #setup;

  /**
   * @param {GameRecord} record
   * @param {object} setup
   * @param {Snapshot & GameRules} setup.game
   * @param {() => Seating} setup.seating
   * @param {import("../jobs.js").Jobs} setup.jobs
   * @param {() => void} setup.onchange
   */
  constructor(record, setup) {
    this.record = record;
    this.#setup = setup;
  }

  get seating() {
    return this.#setup.seating();
  }

  /** Whether the computer or a strategy moves at the position with this index. @param {number} index */
  isOpponents(index) {
    const { level, strategy, opponentBegins } = this.seating;
    return !!(level || strategy) && index % 2 === (opponentBegins ? 0 : 1);
  }

  /** Who moves at the position with this index. @param {number} index */
  seat(index) {
    const { level, strategy } = this.seating;
    if (!level && !strategy) return `Player ${(index % 2) + 1}`;
    if (!this.isOpponents(index)) return "You";
    return strategy ? "The strategy" : "The computer";
  }

  /** The index of the last earlier position at which a person chose a move; -1 if there is none. */
  get lastChoice() {
    return this.record.steps.slice(0, -1).findLastIndex((_, index) => !this.isOpponents(index));
  }

  /**
   * Drops the moves from the first one on that the model does not allow. It fails if the start is no position.
   * @param {AbortSignal} signal
   */
  async replay(signal) {
    const { steps } = this.record;
    for (const [index, { position }] of steps.entries()) {
      const next = steps[index + 1];
      const asked = { ...this.#setup.game, position };
      if (!next && index > 0) return;
      const turn = await call("turn", { ...asked, strategy: next?.strategy }, signal).catch((error) => {
        // The strategy that made the move may be gone.
        if (!next?.strategy || !(error instanceof Refusal && error.status === 400)) throw error;
      });
      const move = next && turn?.moves.find((it) => identityOf(it.position) === identityOf(next.position));
      if (move ? !move.permitted : !turn?.is_partial) {
        this.record.steps = steps.slice(0, index + 1);
        return;
      }
    }
  }

  /** Takes up the present position again, as after a change of the seating. */
  resume() {
    this.#advance(this.#pending ?? this.record.steps);
  }

  /** Goes back to the start, which may be one that is still on its way. */
  rewind() {
    this.#advance((this.#pending ?? this.record.steps).slice(0, 1));
  }

  /** @param {Fields} position */
  restart(position) {
    this.record.isRefuted &&= identityOf(position) === identityOf(this.record.steps[0]?.position ?? {});
    this.#advance([{ position }]);
  }

  undo() {
    this.#advance(this.record.steps.slice(0, this.lastChoice + 1));
  }

  /**
   * A person's move.
   * @param {GamePosition} to
   * @param {string} change
   */
  make(to, change) {
    if (!this.#pending) this.#advance(this.#after(to, change));
  }

  stop() {
    this.#work.stop();
  }

  /**
   * @param {GamePosition} to
   * @param {string} change
   * @returns {Step[]}
   */
  #after({ position }, change) {
    const { steps } = this.record;
    const index = steps.length - 1;
    const strategy = this.isOpponents(index) ? this.seating.strategy : undefined;
    return [...steps, { position, change, by: this.seat(index), strategy }];
  }

  /**
   * Goes to the last of these positions, lets the opponent reply, and finds the hints if they are wanted.
   * @param {Step[]} steps
   */
  async #advance(steps) {
    const signal = this.#work.start();
    try {
      let turn = await this.#enter(steps, signal);
      const reply = this.isOpponents(steps.length - 1) && turn.moves.length > 0 && (await this.#reply(turn, signal));
      if (reply) turn = await this.#enter(this.#after(reply.to, reply.change), signal);
      const isPersons = !this.isOpponents(this.record.steps.length - 1);
      if (this.seating.wantsHints && isPersons && turn.moves.length > 0) await this.#findHints(turn, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#pending = undefined;
      this.trouble = inGameWords(causeOf(error));
      this.#setup.onchange();
    }
  }

  /**
   * @param {Step[]} steps
   * @param {AbortSignal} signal
   */
  async #enter(steps, signal) {
    this.#pending = steps;
    const turn = await call("turn", this.#turnRequest(steps), signal);
    signal.throwIfAborted();
    if (steps !== this.record.steps) {
      this.earlierGrid = steps.length > this.record.steps.length ? (this.turn?.grid ?? undefined) : undefined;
    }
    this.record.steps = steps;
    this.turn = turn;
    this.hints = {};
    this.trouble = "";
    this.#pending = undefined;
    this.#setup.onchange();
    return turn;
  }

  /**
   * @param {Step[]} steps
   * @returns {TurnRequest}
   */
  #turnRequest(steps) {
    const { strategy } = this.seating;
    const asked = { ...this.#setup.game, position: steps.at(-1)?.position };
    if (!strategy) return asked;
    // The strategy is not to blame for the moves that another opponent made on its side.
    const since = steps.findLastIndex(
      (it, index) => index > 0 && this.isOpponents(index - 1) && it.strategy !== strategy,
    );
    const before = steps.slice(Math.max(since, 0), -1).map((it) => it.position);
    const is_opponents_turn = !this.isOpponents(steps.length - 1);
    return { ...asked, strategy, before, is_opponents_turn, never_loses: !this.record.mustWin };
  }

  /** The present position again, with the moves marked after which the strategy fails. @param {AbortSignal} signal */
  #foresee(signal) {
    const foresight = this.record.isRefuted ? "full" : "quick";
    return call("turn", { ...this.#turnRequest(this.record.steps), foresight }, signal);
  }

  /**
   * @param {Turn} turn
   * @param {AbortSignal} signal
   */
  #solve({ position }, signal) {
    const { seed, steps } = this.record;
    const level = this.seating.level ?? "very-hard";
    return call("solve", { ...this.#setup.game, position, level, seed: seed + steps.length }, signal);
  }

  /**
   * Nothing if the strategy permits no move.
   * @param {Turn} turn
   * @param {AbortSignal} signal
   */
  async #reply(turn, signal) {
    const permitted = turn.moves.filter((it) => it.permitted);
    if (permitted.length === 0) return;
    const waited = pause();
    const reply = await this.#asJob("the opponent's move", signal, async (signal) => {
      if (!this.seating.strategy) {
        const { choice, explanation } = await this.#solve(turn, signal);
        if (!choice) throw new Error(`the computer cannot solve this position: ${explanation}`);
        return { to: choice, change: choice.change };
      }
      // A strategy claims that every move it permits is good, so it makes the worst.
      const { moves, changes } = permitted.length > 1 ? await this.#foresee(signal) : turn;
      const worst = moves.findIndex((it) => it.refutes);
      const index = worst < 0 ? moves.findIndex((it) => it.permitted) : worst;
      const to = moves[index];
      return to && { to, change: changes[index] ?? "" };
    });
    await waited;
    signal.throwIfAborted();
    return reply;
  }

  /**
   * @param {Turn} turn
   * @param {AbortSignal} signal
   */
  #findHints(turn, signal) {
    const show = (/** @type {Hints} */ found) => {
      signal.throwIfAborted();
      this.hints = { ...this.hints, ...found };
      this.#setup.onchange();
    };
    return this.#asJob("the best moves", signal, async (signal) => {
      if (this.seating.strategy) show({ foreseen: await this.#foresee(signal) });
      show({ solved: await this.#solve(turn, signal) });
    });
  }

  /**
   * Work that may take long. The top bar shows it, and can cancel it.
   * @template T
   * @param {string} title
   * @param {AbortSignal} signal
   * @param {(signal: AbortSignal) => Promise<T>} work
   */
  #asJob(title, signal, work) {
    const job = new Job(title, this.#setup.game.path);
    signal.addEventListener("abort", () => job.cancel());
    return this.#setup.jobs.run(job, work);
  }
}
