// One state of an instance as it is drawn: with atoms spelt for people, and some signatures projected away.

/**
 * @typedef {object} Relation
 * @property {string} label
 * @property {"field" | "order" | "skolem" | "subset"} kind
 * @property {string} [owner] The signature of a field or an order, unless it is projected away.
 * @property {Tuple[]} tuples
 */

/**
 * @typedef {object} Frame
 * @property {Map<string, Atom[]>} families The atoms of each top-level signature that is left.
 * @property {Record<string, Atom[]>} sigs
 * @property {Relation[]} relations
 */

/** An instance with what its declarations say of its atoms. */
export class Scene {
  /** The atoms that each top-level signature ever holds, in their order if it has one. @type {Map<string, Atom[]>} */
  families = new Map();
  /** @type {Map<Atom, string>} */
  #family = new Map();
  /** @type {Map<Atom, string>} */
  #names = new Map();
  /** @type {Set<Atom>} */
  #nodes = new Set();

  /**
   * @param {Schema} schema
   * @param {Instance} instance
   */
  constructor(schema, instance) {
    this.schema = schema;
    this.instance = instance;
    const ever = (/** @type {string} */ sig) => instance.states.flatMap((state) => state.sigs[sig] ?? []);
    for (const { name, family, one, node } of schema.sigs.filter((sig) => !sig.subset)) {
      if (name === family) this.families.set(name, [...new Set(instance.orders[name] ?? ever(name))]);
      if (one) this.#names.set(`${name}$0`, name);
      for (const atom of ever(name)) {
        this.#family.set(atom, family);
        if (node) this.#nodes.add(atom);
      }
    }
  }

  get isTemporal() {
    return this.instance.loop_to !== null;
  }

  /** @param {Atom} atom */
  familyOf = (atom) => this.#family.get(atom);

  /** Whether the atom reads better as a value in another than as a thing of its own. @param {Atom} atom */
  isValue = (atom) => !this.#nodes.has(atom);

  /** @param {Atom} atom */
  name = (atom) => this.#names.get(atom) ?? `${atom}`;

  /** As in `A$0→1, A$1→2`. @param {Tuple[]} tuples */
  spell = (tuples) => tuples.map((tuple) => tuple.map(this.name).join("→") || "true").join(", ") || "∅";

  /**
   * Projecting over an atom keeps the tuples that have it wherever they have its signature, without those columns.
   * @param {number} step
   * @param {Map<string, Atom | undefined>} projection The atom of each signature that is projected away.
   * @returns {Frame}
   */
  frame(step, projection = new Map()) {
    const { schema, instance } = this;
    const { sigs, fields } = instance.states[step] ?? { sigs: {}, fields: {} };
    const isAway = (/** @type {Atom} */ atom) => projection.has(this.familyOf(atom) ?? "");
    const fits = (/** @type {Atom} */ atom) => !isAway(atom) || projection.get(this.familyOf(atom) ?? "") === atom;
    const project = (/** @type {Tuple[]} */ tuples = []) =>
      tuples.filter((tuple) => tuple.every(fits)).map((tuple) => tuple.filter((atom) => !isAway(atom)));
    const kept = (/** @type {string} */ owner) => ((sigs[owner] ?? []).some(isAway) ? undefined : owner);

    /** @type {Relation[]} */
    const relations = [];
    for (const { label, owner, path } of schema.fields) {
      relations.push({ kind: "field", label, owner: kept(owner), tuples: project(fields[path]) });
    }
    for (const [owner, atoms] of Object.entries(instance.orders).filter(([sig]) => kept(sig))) {
      const tuples = atoms.slice(1).map((atom, at) => [atoms[at] ?? atom, atom]);
      relations.push({ kind: "order", label: "next", owner, tuples });
    }
    for (const { name } of schema.sigs.filter((sig) => sig.subset)) {
      relations.push({ kind: "subset", label: name, tuples: project(sigs[name]?.map((atom) => [atom])) });
    }
    for (const [label, tuples] of Object.entries(instance.skolems)) {
      relations.push({ kind: "skolem", label, tuples: project(tuples) });
    }
    const families = new Map();
    for (const [family, atoms] of this.families) {
      const present = new Set(sigs[family]);
      if (!projection.has(family))
        families.set(
          family,
          atoms.filter((atom) => present.has(atom)),
        );
    }
    return { families, sigs, relations };
  }
}

/**
 * What follows the atom in the tuples that begin with it.
 * @param {Tuple[]} tuples
 * @param {Atom} atom
 */
export const image = (tuples, atom) => tuples.filter((tuple) => tuple[0] === atom).map((tuple) => tuple.slice(1));
