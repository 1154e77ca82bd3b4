// Texts that the browser keeps over a reload. docs/serve.md has the format.

/** It is part of each key, so a page never reads or overwrites what a page of another format has kept. */
const FORMAT = 1;

/**
 * @typedef {object} Kept
 * @property {string} text
 * @property {{ text: string, version: string | null }} base What the disk held when editing began.
 * @property {string} [replaced] The last text that gave way to another without being typed over.
 */

/**
 * @param {string | null} json
 * @returns {Kept | undefined}
 */
function parse(json) {
  try {
    const kept = JSON.parse(json ?? "");
    return typeof kept.text === "string" && typeof kept.base.text === "string" ? kept : undefined;
  } catch {
    return undefined;
  }
}

/** The texts of one folder, by path. A browser may forbid storage, or have no room left. */
export class Shelf {
  /** @type {Storage | undefined} */
  #storage;
  #prefix;

  /**
   * @param {"localStorage" | "sessionStorage"} kind
   * @param {string} root
   */
  constructor(kind, root) {
    this.#prefix = `temper draft ${FORMAT} ${JSON.stringify(root)} `;
    try {
      this.#storage = window[kind];
    } catch {
      // Then `write` says that nothing is kept.
    }
  }

  get paths() {
    return Object.keys(this.#storage ?? {}).flatMap((key) => this.pathOf(key) ?? []);
  }

  /** Nothing if the key is not one of this shelf. @param {string | null} key */
  pathOf(key) {
    return key?.startsWith(this.#prefix) ? key.slice(this.#prefix.length) : undefined;
  }

  /** @param {string} path */
  read(path) {
    return parse(this.#storage?.getItem(this.#prefix + path) ?? null);
  }

  /**
   * Tells whether it is kept.
   * @param {string} path
   * @param {Kept} kept
   */
  write(path, kept) {
    try {
      this.#storage?.setItem(this.#prefix + path, JSON.stringify(kept));
      return !!this.#storage;
    } catch {
      return false;
    }
  }

  /** @param {string} path */
  remove(path) {
    this.#storage?.removeItem(this.#prefix + path);
  }
}
