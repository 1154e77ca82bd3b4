// The claim that the form states, and the controls for it, with the predicates of the model to choose from.

import { numberIn, optionsFor } from "./form.js";

/** @import { Form, Option } from "./form.js" */

/**
 * What the model offers to a claim.
 * @typedef {object} Offered
 * @property {Roles | null} roles Nothing unless it is a game.
 * @property {string[]} checks Those that may be read as a game, each by a name or a number that only it has.
 * @property {boolean} hasIntegers
 */

const KINDS = {
  strategy: "A strategy wins",
  never_loses: "A strategy never loses",
  losing: "Exactly these lose",
  winning: "These all win",
  drawn: "These all draw",
  lost: "These all lose",
  command: "A check wins as a game",
};
/** The label of the list that holds the predicate, for each claim about a kind of position. */
const SUBJECTS = { losing: "Losing", winning: "Winning", drawn: "Drawn", lost: "Lost" };
const METHODS = { search: "Every play", proof: "Proof" };
const DEFAULT_RANGE = "10";
/** @type {Roles} */
const NO_ROLES = { strategies: [], properties: [], measures: [], misfits: [] };

/** @typedef {keyof typeof KINDS} Kind */

export class ClaimForm {
  #form;
  #offered;

  /**
   * @param {Form} form
   * @param {Offered} offered
   */
  constructor(form, offered) {
    this.#form = form;
    this.#offered = offered;
  }

  get #kinds() {
    const { roles, checks } = this.#offered;
    const isOffered = (/** @type {Kind} */ kind) => (kind === "command" ? checks.length > 0 : !!roles);
    const all = /** @type {Kind[]} */ (Object.keys(KINDS));
    return all.filter((kind) => isOffered(kind) || kind === this.#form.values.kind);
  }

  get kind() {
    return this.#kinds.find((it) => it === this.#form.values.kind) ?? this.#kinds[0] ?? "strategy";
  }

  get #isProof() {
    return this.#form.values.method === "proof";
  }

  /** The key of the name that the claim cannot do without, and the names that fit. */
  get #subject() {
    const { kind } = this;
    const { strategies, properties } = this.#offered.roles ?? NO_ROLES;
    if (kind === "command") return { key: kind, names: this.#offered.checks };
    if (kind === "strategy" || kind === "never_loses") return { key: "strategy", names: strategies };
    return { key: kind, names: properties };
  }

  get #name() {
    const { key, names } = this.#subject;
    return this.#form.values[key] || names[0] || "";
  }

  /** Turns the defaults into choices, which then stay through edits of the model. */
  pin() {
    this.#form.set({ kind: this.kind, [this.#subject.key]: this.#name });
  }

  /** @returns {Claim | CheckClaim} */
  get claim() {
    const { kind } = this;
    const { values } = this.#form;
    const optional = (/** @type {string} */ key) => values[key] || undefined;
    if (kind === "command") {
      return { command: this.#name, turn: values.turn?.trim() || undefined, prove: this.#isProof || undefined };
    }
    const isOfStrategy = this.#subject.key === "strategy";
    /** @type {Claim} */
    const claim = { [this.#subject.key]: this.#name };
    if (isOfStrategy) claim.from = optional("from");
    if (kind === "never_loses") claim.never_loses = true;
    if (kind === "losing") claim.strategy = optional("helper");
    if (this.#isProof) {
      if (isOfStrategy) claim.invariant = optional("invariant");
      if (kind !== "never_loses") claim.measure = optional("measure");
    } else {
      if (this.#offered.hasIntegers) claim.up_to = numberIn(values.up_to ?? DEFAULT_RANGE);
      if (claim.up_to === undefined) claim.every_start = true;
    }
    return claim;
  }

  controls() {
    const { kind } = this;
    const form = this.#form;
    const kinds = this.#kinds.map((it) => /** @type {Option} */ ([it, KINDS[it]]));
    return [
      form.list("kind", "Claim", kind, kinds),
      ...this.#subjectControls(),
      form.list("method", "Method", this.#isProof ? "proof" : "search", Object.entries(METHODS)),
      ...(kind === "command" ? [] : this.#methodControls()),
    ];
  }

  #subjectControls() {
    const { kind } = this;
    const form = this.#form;
    const { strategies, properties, misfits } = this.#offered.roles ?? NO_ROLES;
    const options = optionsFor(this.#subject.names);
    if (kind === "command") {
      const attributes = { class: "formula", placeholder: "it moves first", spellcheck: "false", autocomplete: "off" };
      return [
        form.list(kind, "Check", this.#name, options),
        form.input("turn", "Strategy's turn", form.values.turn ?? "", attributes),
      ];
    }
    if (kind === "strategy" || kind === "never_loses") {
      /** @type {Option[]} */
      const wrong = misfits.map(({ name, reason }) => [name, `${name}: ${reason.replaceAll("`", "")}`]);
      return [
        form.list("strategy", "Strategy", this.#name, options, [{ label: "Of the wrong shape", options: wrong }]),
        form.optionalName("from", "From", properties, "anywhere"),
      ];
    }
    return [
      form.list(kind, SUBJECTS[kind], this.#name, options),
      kind === "losing" && form.optionalName("helper", "Helped by", strategies, "no strategy"),
    ];
  }

  #methodControls() {
    const form = this.#form;
    const { properties, measures } = this.#offered.roles ?? NO_ROLES;
    if (!this.#isProof) {
      const attributes = { type: "number", min: 0, max: 2 ** 31, placeholder: "all" };
      return [
        this.#offered.hasIntegers && form.input("up_to", "Up to", form.values.up_to ?? DEFAULT_RANGE, attributes),
      ];
    }
    const hasMeasure = this.kind !== "never_loses" && (measures.length > 0 || !!form.values.measure);
    return [
      this.#subject.key === "strategy" && form.optionalName("invariant", "Invariant", properties, "as at the start"),
      hasMeasure && form.optionalName("measure", "Measure", measures, "find one"),
    ];
  }
}
