// What the games keep in the browser over a reload. docs/claims.md has the format.

import { setting } from "../theme.js";

/** It is part of each key, so a page never reads or overwrites what a page of another format has kept. */
const FORMAT = 1;

/** One object under one key. */
export class Memory {
  #name;

  /**
   * @param {"claims" | "play"} kind
   * @param {string[]} subject What tells it from others of its kind.
   */
  constructor(kind, ...subject) {
    this.#name = [kind, FORMAT, ...subject].join(" ");
  }

  /** Empty if nothing is kept, or it cannot be read. @returns {Record<string, unknown>} */
  recall() {
    try {
      return recordIn(JSON.parse(setting(this.#name) ?? ""));
    } catch {
      return {};
    }
  }

  /** @param {object} value */
  keep(value) {
    setting(this.#name, JSON.stringify(value));
  }
}

/**
 * @param {unknown} value
 * @returns {Record<string, unknown>}
 */
export const recordIn = (value) => (value && typeof value === "object" ? { ...value } : {});

/**
 * The entries of a kept object that are strings.
 * @param {unknown} value
 * @returns {Record<string, string>}
 */
export const stringsIn = (value) =>
  Object.fromEntries(
    Object.entries(recordIn(value)).flatMap(([key, it]) => (typeof it === "string" ? [[key, it]] : [])),
  );
