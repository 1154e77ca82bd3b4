// One file: its text in the page, what the disk holds, and the draft that the browser keeps.
//
// The text gives way to another only through `replace`, which the editor makes a step of undo.

import { call, isOutage, Refusal } from "./api.js";
import { causeOf } from "./dom.js";

/** @import { Kept, Shelf } from "./drafts.js" */
/** @typedef {{ text: string, version: string }} Stored */

export class ModelFile {
  text = "";
  /** @type {Kept["replaced"]} */
  replaced;
  /** As last seen: `null` if there is no such file, and nothing before the first look. @type {Stored | null | undefined} */
  disk;
  /** What went wrong in reading or saving. */
  trouble = { reading: "", saving: "" };
  /** False while the browser fails to keep the draft. */
  isKept = true;
  /** Is told of a text that was not typed, with a few words on where it came from. @type {(why: string) => void} */
  onreplace = () => {};
  /** @type {Kept["base"]} */
  #base = { text: "", version: null };
  /** The draft that this page last put on the shelf, or took from it. @type {Kept | undefined} */
  #shelved;
  /** Reads and saves take turns, so that a read never takes our own save for a change. */
  #turn = /** @type {Promise<unknown>} */ (Promise.resolve());
  #keeper;

  /**
   * @param {string} path
   * @param {object} keeper
   * @param {Shelf} keeper.drafts For text that is not saved. All tabs share it.
   * @param {Shelf} keeper.copies For saved text, in case the disk loses it during a reload.
   * @param {() => void} keeper.onchange
   */
  constructor(path, keeper) {
    this.path = path;
    this.#keeper = keeper;
    const draft = keeper.drafts.read(path);
    const kept = draft ?? keeper.copies.read(path);
    this.#shelved = draft;
    if (!kept) return;
    this.text = kept.text;
    this.replaced = kept.replaced;
    this.#base = kept.base;
  }

  /** Whether a model that opens this file gets the text here, and not what the disk holds. */
  get isEdited() {
    return this.disk === null ? this.isUnsaved && this.text !== this.#base.text : this.isUnsaved;
  }

  /** Whether there is text here that the disk lacks. */
  get isUnsaved() {
    return this.disk === null ? this.text !== "" : this.text !== this.#base.text || !!this.rival;
  }

  /** The version on disk, if it has changed while this one was edited. */
  get rival() {
    return this.disk && this.disk.version !== this.#base.version ? this.disk : undefined;
  }

  /** @param {string} text */
  edit(text) {
    this.text = text;
    if (this.rival?.text === text) this.#base = this.rival;
    this.#changed();
  }

  /**
   * @param {string} text
   * @param {string} why
   */
  replace(text, why) {
    this.#put(text, why);
    this.edit(text);
  }

  discard() {
    this.trouble.saving = "";
    this.replace(this.disk?.text ?? "", "Discarded");
  }

  /** Saves over the rival, which becomes the step before in the editor's history. */
  overwrite() {
    const { text, rival } = this;
    if (!rival) return;
    this.#put(rival.text, "");
    this.#base = rival;
    this.replace(text, "");
    return this.save();
  }

  /** Takes what another tab has done to the draft, so that neither writes over the other's edits. */
  adopt() {
    const draft = this.#keeper.drafts.read(this.path);
    if (!draft && this.#shelved === undefined) return;
    this.#shelved = draft;
    if (draft && draft.base.version !== this.#base.version) {
      // What this page has seen of the disk may be older than what the other has.
      this.#base = draft.base;
      this.disk = undefined;
    }
    this.#put(draft?.text ?? this.#base.text, "Changed in another tab");
    this.#keeper.onchange();
  }

  /** Looks at the disk, and takes its text unless that would cover edits. Tells whether the text changed. */
  follow() {
    return this.#inTurn(async () => {
      const { reading } = this.trouble;
      const disk = await this.#read();
      const { text } = this;
      if (disk !== this.disk) this.#see(disk);
      else if (reading !== this.trouble.reading) this.#keeper.onchange();
      return text !== this.text;
    });
  }

  /** Writes nothing if the file has changed on disk. */
  async save() {
    try {
      await this.#inTurn(async () => {
        const { path, text } = this;
        const { version } = await call("save", { path, text, base: this.disk === null ? null : this.#base.version });
        this.#base = this.disk = { text, version };
      });
      this.trouble.saving = "";
    } catch (error) {
      await this.follow();
      // The page says in other ways that the server is gone, or that there are two versions.
      this.trouble.saving = isOutage(error) || this.rival ? "" : `Not saved. ${causeOf(error)}`;
    }
    this.#changed();
  }

  /** Gives `this.disk` itself if nothing new is learnt. */
  async #read() {
    try {
      const { text, version } = await call("read", { path: this.path, known: this.disk?.version ?? null });
      this.trouble.reading = "";
      return text === null ? this.disk : { text, version };
    } catch (error) {
      const isMissing = error instanceof Refusal && error.status === 404;
      this.trouble.reading = isMissing || isOutage(error) ? "" : causeOf(error);
      return isMissing ? null : this.disk;
    }
  }

  /** @param {Stored | null | undefined} disk */
  #see(disk) {
    const hasEdits = this.text !== this.#base.text || !!this.rival;
    const isFirstSight = this.#base.version === null;
    this.disk = disk;
    this.trouble.saving = "";
    if (disk && !hasEdits) this.#put(disk.text, isFirstSight ? "" : "Reloaded from disk");
    if (disk && [this.text, this.#base.text].includes(disk.text)) this.#base = disk;
    this.#changed();
  }

  /**
   * @param {string} text
   * @param {string} why
   */
  #put(text, why) {
    if (text === this.text) return;
    this.replaced = this.text || this.replaced;
    this.text = text;
    this.onreplace(why);
  }

  #changed() {
    const { drafts, copies, onchange } = this.#keeper;
    const kept = { text: this.text, base: this.#base, replaced: this.replaced };
    if (this.isUnsaved) {
      // Writing the same draft again could undo a keystroke that another tab has added to it.
      const isShelved = this.#shelved?.text === this.text && this.#shelved.base.version === this.#base.version;
      this.isKept = isShelved || drafts.write(this.path, kept);
      if (this.isKept) this.#shelved = kept;
    } else {
      // Another tab may have begun a draft of which this one has not heard yet.
      if (drafts.read(this.path)?.text === this.#shelved?.text) drafts.remove(this.path);
      this.#shelved = undefined;
      this.isKept = true;
      copies.write(this.path, kept);
    }
    onchange();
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
}
