// Has the server read one model whenever it changes, and so knows whether a result is still about that model.

import { inPageTerms } from "./advice.js";
import { call, Latest } from "./api.js";

const TYPING_PAUSE_MS = 250;

/**
 * @typedef {object} ModelReading
 * @property {Texts} sent
 * @property {Snapshot} snapshot
 * @property {Diagnostic[]} diagnostics
 * @property {Outline | null} outline None if the model has errors.
 * @property {Versions} modules The files on disk that it rests on.
 */

/** @type {(one: Texts, other: Texts) => boolean} */
function sameTexts(one, other) {
  const paths = Object.keys({ ...one.drafts, ...other.drafts });
  return one.text === other.text && paths.every((path) => one.drafts[path] === other.drafts[path]);
}

/** @type {(one: Snapshot, other: Snapshot) => boolean} */
export const sameSnapshot = (one, other) => one.settings === other.settings && sameTexts(one, other);

/** @type {(texts: Texts, path: string) => string | undefined} */
export const textIn = (texts, path) => (path === texts.path ? texts.text : texts.drafts[path]);

export class Reader {
  /** @type {ModelReading | undefined} */
  latest;
  /** Why the last attempt gave no reading. @type {unknown} */
  failure;
  /** Set from when the disk or the server is known to have changed until the next reading. */
  #isOutdated = false;
  /** @type {Promise<void> | undefined} */
  #pending;
  #work = new Latest();
  #pause = 0;
  #texts;
  #onread;

  /**
   * @param {() => Texts} texts Gives the model as it stands.
   * @param {() => void} onread
   */
  constructor(texts, onread) {
    this.#texts = texts;
    this.#onread = onread;
  }

  /** The latest reading, if it is of the model as it stands. */
  get fresh() {
    return !this.#isOutdated && this.latest && sameTexts(this.latest.sent, this.#texts()) ? this.latest : undefined;
  }

  /** While in doubt, it is not. @param {Snapshot} snapshot */
  isCurrent(snapshot) {
    const { fresh } = this;
    return !!fresh && sameSnapshot(fresh.snapshot, snapshot);
  }

  /** Reads once the typing pauses, if there is anything new. */
  readSoon() {
    clearTimeout(this.#pause);
    if (!this.fresh) this.#pause = window.setTimeout(() => this.read(), TYPING_PAUSE_MS);
  }

  /** Waits for a reading of the model as it stands, and gives none if there can be none. */
  async read() {
    this.#begin();
    while (this.#pending) {
      await this.#pending;
      if (!this.#pending && !this.failure && !this.fresh) this.#begin();
    }
    return this.failure ? undefined : this.latest;
  }

  /** Until the next reading, no result counts as current. */
  doubt() {
    this.#isOutdated = true;
  }

  /** Tells of each change to a module on disk once. */
  async hasDiskChanged() {
    const modules = this.latest?.modules ?? {};
    if (this.#isOutdated || Object.keys(modules).length === 0) return false;
    return call("changed", modules).catch(() => false);
  }

  #begin() {
    clearTimeout(this.#pause);
    this.#pending = this.#parse(this.#work.start());
  }

  /** @param {AbortSignal} signal */
  async #parse(signal) {
    const sent = this.#texts();
    try {
      const { diagnostics, outline, modules, sources, settings } = await call("parse", sent, signal);
      if (signal.aborted) return;
      const snapshot = { ...sent, drafts: sources, settings };
      this.latest = { sent, snapshot, diagnostics: diagnostics.map(inPageTerms), outline, modules };
      this.#isOutdated = false;
      this.failure = undefined;
    } catch (error) {
      if (signal.aborted) return;
      this.failure = error;
    }
    this.#pending = undefined;
    this.#onread();
  }
}
