// The form that states a claim about a game, with the predicates of the model to choose from.

import { h, refill } from "../dom.js";

const KINDS = { strategy: "A strategy wins", losing: "Exactly these lose", winning: "These all win" };

/** @typedef {"strategy" | "from" | "losing" | "winning" | "invariant" | "measure"} Part */

/** The claim as options of `temper verify`. @param {Claim} claim */
export function optionsOf({ up_to, ...names }) {
  const flags = Object.entries(names).map(([part, name]) => `--${part} ${name}`);
  return [...flags, up_to === undefined ? "--prove" : `--up-to ${up_to}`].join(" ");
}

export class ClaimForm {
  /** @type {Roles} */
  #roles = { strategies: [], properties: [], measures: [] };
  /** What was chosen in each list. It counts only while the list offers it. @type {Map<string, string>} */
  #chosen = new Map();
  #radius = h("input", {
    type: "number",
    min: 0,
    max: 2 ** 31,
    value: 10,
    required: true,
    oninput: () => this.onchange(),
  });
  /** The names that the lists in sight hold. @type {Partial<Record<Part, string>>} */
  #names = {};

  /**
   * @param {() => void} onchange
   * @param {() => void} submit
   */
  constructor(onchange, submit) {
    this.onchange = onchange;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      submit();
    };
    this.element = h("form", { class: "claim", "aria-label": "Claim", onsubmit });
  }

  /** @param {Roles} roles */
  offer(roles) {
    if (this.element.firstChild && JSON.stringify(roles) === JSON.stringify(this.#roles)) return;
    this.#roles = roles;
    this.#render();
  }

  /** @returns {Claim} */
  get claim() {
    const range = this.element.contains(this.#radius) ? { up_to: this.#radius.valueAsNumber } : {};
    return { ...this.#names, ...range };
  }

  /** Nothing if the form is incomplete, and it then says why. @returns {Claim | undefined} */
  read() {
    return this.element.reportValidity() ? this.claim : undefined;
  }

  /**
   * @param {string} label
   * @param {[value: string, text: string][]} choices
   * @param {boolean} [required]
   */
  #list(label, choices, required) {
    const value = (choices.find(([it]) => it === this.#chosen.get(label)) ?? choices[0])?.[0] ?? "";
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
      this.#chosen.set(label, target.value);
      this.#render();
      this.onchange();
    };
    const options = choices.map(([it, text]) => h("option", { value: it, selected: it === value }, text));
    return { value, element: h("label", {}, label, h("select", { "data-key": label, required, onchange }, options)) };
  }

  /**
   * @param {Part} part
   * @param {string} label
   * @param {string[]} names
   * @param {string} [otherwise] What choosing no name means, if that is allowed.
   */
  #nameList(part, label, names, otherwise) {
    const none = otherwise ?? (names.length === 0 && "none in the model");
    /** @type {[string, string][]} */
    const choices = names.map((name) => [name, name]);
    const { value, element } = this.#list(label, none ? [["", none], ...choices] : choices, !otherwise);
    if (value) this.#names[part] = value;
    return element;
  }

  #render() {
    const { strategies, properties, measures } = this.#roles;
    this.#names = {};
    const kind = this.#list("Claim", Object.entries(KINDS));
    const methods = Object.entries({ search: "Every play", proof: "Proof" });
    const method = this.#list("Method", kind.value === "winning" ? methods.slice(0, 1) : methods);
    const isProof = method.value === "proof";
    const subjects =
      kind.value === "strategy"
        ? [this.#nameList("strategy", "Strategy", strategies), this.#nameList("from", "From", properties, "anywhere")]
        : kind.value === "losing"
          ? [
              this.#nameList("losing", "Losing", properties),
              isProof && this.#nameList("strategy", "Helped by", strategies, "no strategy"),
            ]
          : [this.#nameList("winning", "Winning", properties)];
    const means = isProof
      ? [
          kind.value === "strategy" && this.#nameList("invariant", "Invariant", properties, "as at the start"),
          measures.length > 0 && this.#nameList("measure", "Measure", measures, "find one"),
        ]
      : [h("label", {}, "Up to", this.#radius)];
    refill(this.element, kind.element, subjects, method.element, means);
  }
}
