// The files of a folder that the page holds: those that were opened, and those with a draft from an earlier visit.

import { Shelf } from "./drafts.js";
import { ModelFile } from "./model-file.js";

export class OpenFiles {
  /** @type {Map<string, ModelFile>} */
  #files = new Map();
  #keeper;

  /**
   * @param {string} root
   * @param {() => void} onchange
   */
  constructor(root, onchange) {
    this.root = root;
    this.#keeper = { drafts: new Shelf("localStorage", root), copies: new Shelf("sessionStorage", root), onchange };
    for (const path of this.#keeper.drafts.paths) this.get(path).follow();
    addEventListener("storage", ({ key }) => {
      const path = this.#keeper.drafts.pathOf(key);
      if (path !== undefined) this.get(path).adopt();
    });
  }

  /** @param {string} path */
  get(path) {
    const file = this.#files.get(path) ?? new ModelFile(path, this.#keeper);
    this.#files.set(path, file);
    return file;
  }

  get unsaved() {
    return [...this.#files.values()].filter((file) => file.isUnsaved);
  }

  /**
   * A model as the server is to read it: with the edits to all other files.
   * @param {ModelFile} main
   * @returns {Texts}
   */
  textsFor(main) {
    const others = this.unsaved.filter((file) => file.isEdited && file !== main);
    return { path: main.path, text: main.text, drafts: Object.fromEntries(others.map((it) => [it.path, it.text])) };
  }
}
