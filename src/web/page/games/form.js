// The choices of the panel Claims, and the controls that make them. A choice is a string under a key.

import { h } from "../dom.js";

/** @typedef {[value: string, text: string]} Option */
/** @typedef {{ label: string, options: Option[] }} Group */

export class Form {
  /** Counts the changes after which the controls must be made again. Typing is none. */
  version = 0;
  #onchange;

  /**
   * @param {Record<string, string>} values
   * @param {(key: string) => void} onchange Is told of each choice that the user makes.
   */
  constructor(values, onchange) {
    this.values = values;
    this.#onchange = onchange;
  }

  /** @param {Record<string, string | undefined>} values One that is undefined goes back to its default. */
  set(values) {
    for (const [key, value] of Object.entries(values)) {
      if (value === undefined) delete this.values[key];
      else this.values[key] = value;
    }
    this.version++;
  }

  /**
   * The chosen one among fixed values, or else the first.
   * @template {string} T
   * @param {string} key
   * @param {readonly [T, ...T[]]} values
   */
  among(key, values) {
    return values.find((it) => it === this.values[key]) ?? values[0];
  }

  /**
   * A chosen value stays chosen when the model no longer offers it, so that no other takes its place unseen.
   * @param {string} key
   * @param {string} label
   * @param {string} value
   * @param {Option[]} options
   * @param {Group[]} groups Further options, each under a heading.
   */
  list(key, label, value, options, groups = []) {
    const option = (/** @type {Option} */ [it, text]) => h("option", { value: it, selected: it === value }, text);
    const isOffered = [...options, ...groups.flatMap((it) => it.options)].some(([it]) => it === value);
    const lost = value ? `${value.replace(/^\w+:/, "")} (not in the model)` : "none in the model";
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
      this.set({ [key]: target.value });
      this.#onchange(key);
    };
    const select = h(
      "select",
      { "data-key": key, required: !isOffered, "aria-invalid": !isOffered && !!value, onchange },
      !isOffered && option([value, lost]),
      options.map(option),
      groups.map((it) => it.options.length > 0 && h("optgroup", { label: it.label }, it.options.map(option))),
    );
    return h("label", {}, label, select);
  }

  /**
   * A list of names from the model, in which none need be chosen.
   * @param {string} key
   * @param {string} label
   * @param {string[]} names
   * @param {string} otherwise What choosing none means.
   */
  optionalName(key, label, names, otherwise) {
    return this.list(key, label, this.values[key] ?? "", [["", otherwise], ...optionsFor(names)]);
  }

  /**
   * @param {string} key
   * @param {string} label
   * @param {string} value
   * @param {import("../dom.js").Attributes} attributes
   */
  input(key, label, value, attributes) {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      this.values[key] = target.value;
      this.#onchange(key);
    };
    return h("label", {}, label, h("input", { value, "data-key": key, oninput, ...attributes }));
  }
}

/**
 * @param {string[]} names
 * @returns {Option[]}
 */
export const optionsFor = (names) => names.map((name) => [name, name]);

/** A whole number from an input, or nothing if it is empty. @param {string | undefined} text */
export const numberIn = (text) => (text ? Number(text) : undefined);
