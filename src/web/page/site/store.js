// The files of a site as this visitor has them: the site's own, with what the browser has kept on top.
//
// docs/site.md has the format.

/** It is part of each key, so a page never reads or overwrites what a page of another format has kept. */
const FORMAT = 1;

/** @typedef {Record<string, string>} Files The text of each file, by its path. */
/** @typedef {{ root: string, files: Files, settings: unknown }} SentFolder */

/** The browser's storage, unless it forbids that. */
export function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** Tells whether it is kept. @type {(key: string, value: string) => boolean} */
export function keep(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

export class Store {
  /** @type {SentFolder | undefined} */
  #folder;
  #prefix;
  #settings;

  /**
   * @param {string} root The site's address. Sites on one host share the browser's storage.
   * @param {{ files: Files, settings: unknown }} contents
   */
  constructor(root, { files, settings }) {
    this.root = root;
    this.originals = files;
    this.#settings = settings;
    this.#prefix = `temper file ${FORMAT} ${JSON.stringify(root)} `;
    addEventListener("storage", ({ key }) => {
      if (key === null || this.holds(key)) this.#folder = undefined;
    });
  }

  /** The same object for as long as no file changes. */
  get folder() {
    this.#folder ??= { root: this.root, files: { ...this.originals, ...this.saved }, settings: this.#settings };
    return this.#folder;
  }

  /** The files that the visitor has changed or made. @returns {Files} */
  get saved() {
    const entries = Object.entries(storage() ?? {}).filter(([key]) => this.holds(key));
    return Object.fromEntries(entries.map(([key, text]) => [key.slice(this.#prefix.length), text]));
  }

  /** @param {string} key */
  holds(key) {
    return key.startsWith(this.#prefix);
  }

  /**
   * Tells whether it is kept. A file that is as the site has it is not, so that it follows a new version of the site.
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    this.#folder = undefined;
    if (text !== this.originals[path]) return keep(this.#prefix + path, text);
    this.forget(path);
    return true;
  }

  /** @param {string} path */
  forget(path) {
    this.#folder = undefined;
    storage()?.removeItem(this.#prefix + path);
  }
}
