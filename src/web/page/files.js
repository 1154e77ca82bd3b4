// An open model: its text in the editor, and what is known of it on disk.

import { call, Refusal } from "./api.js";

export class ModelFile {
  /** The text in the editor. */
  text = "";
  /** The text that editing began from, and its version on disk. */
  #base = { text: "", version: /** @type {string | null} */ (null) };
  /** Set while the disk holds something else, which was not taken because of unsaved edits. */
  conflict = /** @type {"changed" | "gone" | null} */ (null);
  /** Reads and saves take turns, so that a read never takes our own save for a change. */
  #turn = /** @type {Promise<unknown>} */ (Promise.resolve());

  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  get isEdited() {
    return this.text !== this.#base.text;
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /**
   * Looks at the disk, and takes its text unless that would lose edits. Tells whether the text changed.
   * @param {boolean} [discard] Takes it even so.
   */
  follow(discard) {
    return this.#inTurn(async () => {
      try {
        const { text, version } = await call("read", { path: this.path, known: discard ? null : this.#base.version });
        this.conflict = text !== null && this.isEdited && text !== this.text && !discard ? "changed" : null;
        if (text === null || this.conflict) return false;
        const isNew = text !== this.text;
        [this.text, this.#base] = [text, { text, version }];
        return isNew;
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 404 && this.#base.version)) throw error;
        this.conflict = "gone";
        return false;
      }
    });
  }

  /** Fails, and writes nothing, if the file has changed on disk. */
  save() {
    return this.#inTurn(async () => {
      const [{ path, text }, base] = [this, this.conflict === "gone" ? null : this.#base.version];
      this.#base = { text, version: (await call("save", { path, text, base })).version };
      this.conflict = null;
    });
  }
}
