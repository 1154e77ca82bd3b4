// How far the student is with each lesson, kept by the browser. docs/course.md has the format.

import { setting } from "../theme.js";

/** It is part of each key, so a page never reads or overwrites what a page of another format has kept. */
const FORMAT = 1;

/**
 * The last check of a lesson that came to a verdict.
 * @typedef {object} Attempt
 * @property {boolean} correct
 * @property {string} text The whole lesson, as it was checked.
 */

/** Of one folder. In a browser that forbids storage, it lasts until the page is closed. */
export class Progress {
  /** @type {Map<string, Attempt>} */
  #recorded = new Map();
  #prefix;

  /** @param {string} root */
  constructor(root) {
    this.#prefix = `progress ${FORMAT} ${JSON.stringify(root)} `;
  }

  /** @param {string | null} key One of `localStorage`. */
  owns(key) {
    return !!key?.startsWith(`temper ${this.#prefix}`);
  }

  /**
   * @param {string} path
   * @returns {Attempt | undefined}
   */
  of(path) {
    try {
      const kept = JSON.parse(setting(this.#prefix + path) ?? "");
      return typeof kept.correct === "boolean" && typeof kept.text === "string" ? kept : undefined;
    } catch {
      return this.#recorded.get(path);
    }
  }

  /**
   * @param {string} path
   * @param {Attempt} attempt
   */
  record(path, attempt) {
    this.#recorded.set(path, attempt);
    setting(this.#prefix + path, JSON.stringify(attempt));
  }
}
