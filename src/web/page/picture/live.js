// What a picture has only in the workbench: drawing on request, and choices that are kept in a file beside the model.

import { call, isOutage } from "../api.js";
import { Choices, NO_CHOICES, spell } from "./choices.js";

/** @import { Edit } from "./choices.js" */
/** @import { Source } from "./view.js" */

/** Of the file's format, as `theme/file.rs` reads it. */
const VERSION = 1;

/**
 * The pictures of an instance that was kept.
 * @param {{ result: number, instance: number }} kept
 * @returns {Source}
 */
export const drawn = ({ result, instance }) => ({
  followsTheme: true,
  draw: ({ before, ...at }, theme, signal) => call("draw", { result, instance, at, before, theme }, signal),
});

/** One line for each name, in order, so that the file is easy to read and to compare. @param {Theme} theme */
function textOf({ view, project, sigs, relations, positions }) {
  const inline = (/** @type {unknown} */ value) => spell(value, 1).replace(/\n */g, " ");
  const table = (/** @type {Record<string, unknown>} */ entries) => {
    const keys = Object.keys(entries).sort();
    const lines = keys.map((key) => `    ${inline(key)}: ${inline(entries[key])}`);
    return lines.length > 0 && `{\n${lines.join(",\n")}\n  }`;
  };
  const parts = {
    version: VERSION,
    view: view !== undefined && inline(view),
    project: project && inline(project),
    sigs: table(sigs),
    relations: table(relations),
    positions: table(positions),
  };
  const lines = Object.entries(parts).flatMap(([name, text]) => (text ? `  "${name}": ${text}` : []));
  return `{\n${lines.join(",\n")}\n}\n`;
}

/**
 * Each change is made to the file as it has just been read, and saved over that very version. So what someone else has
 * put there stays. A change that cannot be saved holds in the page, and is tried again with the next.
 */
class KeptChoices extends Choices {
  #model;
  /** @type {Edit[]} */
  #unsaved = [];
  /** As it was last read or written. @type {Themes | undefined} */
  #files;
  #lastSync = Promise.resolve();

  /** @param {string} model */
  constructor(model) {
    super();
    this.#model = model;
    // The user may come back from editing a theme, here or in Alloy.
    addEventListener("focus", () => this.sync());
  }

  /** @param {Edit} edit */
  change(edit) {
    this.#unsaved.push(edit);
    super.change(edit);
    this.sync();
  }

  /** Reads the files again and saves the changes, after any earlier call has. It never fails. */
  sync() {
    this.#lastSync = this.#lastSync.then(async () => {
      try {
        this.#take(await this.#readAndSave());
      } catch (error) {
        // The page tells of an outage by itself.
        const isWorthTelling = this.#unsaved.length > 0 || !isOutage(error);
        const cause = error instanceof Error ? error.message : error;
        this.#take(isWorthTelling ? [`your choices are not kept: ${cause}`] : []);
      }
    });
    return this.#lastSync;
  }

  /** Gives what the user should be told. */
  async #readAndSave() {
    const seen = this.#files?.own;
    this.#files = await call("themes", { path: this.#model });
    const { own } = this.#files;
    const count = this.#unsaved.length;
    if (own.fault) return [`${own.fault}. Your changes are not saved until it is mended or deleted.`];
    const theme = this.#edited(own.theme);
    const isNews = count > 0 && seen !== undefined && seen.version !== own.version && own.version !== null;
    if (textOf(theme) !== textOf(own.theme)) {
      const { version } = await call("save", { path: own.path, text: textOf(theme), base: own.version });
      this.#files.own = { ...own, theme, version };
    }
    this.#unsaved.splice(0, count);
    return isNews ? [`\`${own.path}\` was changed elsewhere. Those choices are kept, and yours are added.`] : [];
  }

  /** @param {Theme} theme */
  #edited = (theme) => this.#unsaved.reduce((edited, edit) => edit(edited), theme);

  /** @param {string[]} remarks */
  #take(remarks) {
    const { own, alloy } = this.#files ?? {};
    const all = [alloy?.fault ?? [], remarks].flat();
    this.adopt(alloy?.theme ?? NO_CHOICES, this.#edited(own?.theme ?? NO_CHOICES), all);
  }
}

/** @type {Map<string, KeptChoices>} */
const byModel = new Map();

/** The choices of a model. Each call reads its files again. @param {string} model */
export function choicesFor(model) {
  const choices = byModel.get(model) ?? new KeptChoices(model);
  byModel.set(model, choices);
  choices.sync();
  return choices;
}
