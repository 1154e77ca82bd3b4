// The user's choices about the pictures of one model: their own, over those of an Alloy theme.

/**
 * A change to the user's own choices. It is a function, so that it can be made again to a file that has changed since.
 * @typedef {(own: Theme) => Theme} Edit
 */

/** @type {Theme} */
export const NO_CHOICES = { sigs: {}, relations: {}, positions: {} };

/**
 * Each entry of `top`, completed by the one of `under`. A choice that is `undefined` is taken away.
 * @template {object} T
 * @param {Record<string, T>} under
 * @param {Record<string, T>} top
 * @returns {Record<string, T>}
 */
function overlaid(under, top) {
  // A model may call a signature `constructor`, which every plain object seems to have.
  const entries = new Map(Object.entries(under));
  for (const [key, choices] of Object.entries(top)) {
    const made = Object.entries({ ...entries.get(key), ...choices }).filter(([, value]) => value !== undefined);
    if (made.length > 0) entries.set(key, /** @type {T} */ (Object.fromEntries(made)));
    else entries.delete(key);
  }
  return Object.fromEntries(entries);
}

/**
 * The choices of `top`, and those of `under` wherever it makes none. `Theme::over` does the same for the command line.
 * @type {(top: Theme, under: Theme) => Theme}
 */
export const over = (top, under) => ({
  view: top.view ?? under.view,
  project: top.project ?? under.project,
  sigs: overlaid(under.sigs, top.sigs),
  relations: overlaid(under.relations, top.relations),
  positions: { ...under.positions, ...top.positions },
});

/** JSON with its keys in order, so that equal choices give equal texts. @type {(value: unknown, indent?: number) => string} */
export function spell(value, indent) {
  const isTable = (/** @type {unknown} */ it) => it instanceof Object && !Array.isArray(it);
  const inOrder = (/** @type {object} */ table) => Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify(value, (_, it) => (isTable(it) ? Object.fromEntries(inOrder(it)) : it), indent);
}

/** These choices last as long as the page does. `live.js` has the ones that are kept in a file. */
export class Choices {
  #inherited;
  #own = NO_CHOICES;
  /** Held weakly, since a result that is not shown now may be shown again, or never. @type {Set<WeakRef<Element>>} */
  #watchers = new Set();
  /** @type {WeakMap<Element, () => void>} */
  #listeners = new WeakMap();
  /** What the user should know about the files of the theme. @type {string[]} */
  remarks = [];

  /** @param {Theme} inherited */
  constructor(inherited = NO_CHOICES) {
    this.#inherited = inherited;
  }

  get own() {
    return this.#own;
  }

  /** The choices in effect. */
  get theme() {
    return over(this.#own, this.#inherited);
  }

  get view() {
    return this.#own.view ?? this.#inherited.view;
  }

  /** The signatures to project over, unless that is left to the default. */
  get project() {
    return this.#own.project ?? this.#inherited.project;
  }

  /** @param {string} view */
  setView(view) {
    if (view !== this.view) this.change((own) => ({ ...own, view }));
  }

  /** @param {string[]} project */
  setProject(project) {
    this.change((own) => ({ ...own, project }));
  }

  /**
   * @param {string} key
   * @param {SigChoices} choices
   */
  setSig(key, choices) {
    this.change((own) => ({ ...own, sigs: overlaid(own.sigs, { [key]: choices }) }));
  }

  /**
   * @param {string} key
   * @param {RelationChoices} choices
   */
  setRelation(key, choices) {
    this.change((own) => ({ ...own, relations: overlaid(own.relations, { [key]: choices }) }));
  }

  /**
   * @param {string} atom
   * @param {[number, number]} position
   */
  setPosition(atom, position) {
    this.change((own) => ({ ...own, positions: { ...own.positions, [atom]: position } }));
  }

  /** @param {Edit} edit */
  change(edit) {
    this.#own = edit(this.#own);
    this.#tell();
  }

  /**
   * Takes what was read from the files.
   * @param {Theme} inherited
   * @param {Theme} own
   * @param {string[]} remarks
   */
  adopt(inherited, own, remarks) {
    const before = spell([this.theme, this.remarks]);
    this.#inherited = inherited;
    this.#own = own;
    this.remarks = remarks;
    if (spell([this.theme, remarks]) !== before) this.#tell();
  }

  /**
   * Calls the function after each change, for as long as the element exists.
   * @param {Element} element
   * @param {() => void} onchange
   */
  watch(element, onchange) {
    if (!this.#listeners.has(element)) this.#watchers.add(new WeakRef(element));
    this.#listeners.set(element, onchange);
  }

  #tell() {
    for (const watcher of [...this.#watchers]) {
      const element = watcher.deref();
      if (element) this.#listeners.get(element)?.();
      else this.#watchers.delete(watcher);
    }
  }
}
