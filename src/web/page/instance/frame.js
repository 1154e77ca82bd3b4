// One state of an instance as it is drawn: with atoms spelt for people, and some signatures projected away.

/**
 * @typedef {object} Relation
 * @property {string} key It is the same in every frame.
 * @property {string} label
 * @property {"field" | "order" | "skolem" | "subset" | "function"} kind
 * @property {string} [owner] The signature of a field or an order, unless it is projected away.
 * @property {Tuple[]} tuples
 * @property {boolean} [isFlag] Whether it has no column left, and so is true or false.
 */

/** The atom of each signature that is projected away. @typedef {Map<string, Atom | undefined>} Projection */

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
  /** A subset signature has that of its atoms, if they share one. @type {Map<string, string | undefined>} */
  #familyOfSig = new Map();
  #functions;

  /** @param {Look} look */
  constructor({ schema, instance, functions }) {
    this.#functions = functions;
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
    for (const { name, family, subset } of schema.sigs) {
      const families = new Set(subset ? ever(name).map(this.familyOf) : [family]);
      if (families.size === 1) this.#familyOfSig.set(name, [...families][0]);
    }
  }

  get isTemporal() {
    return this.instance.loop_to !== null;
  }

  /** The state that a trace is in at a position, which may lie on a later lap of its loop. @param {number} position */
  stateAt(position) {
    const { length } = this.instance.states;
    const loop = this.instance.loop_to ?? 0;
    return position < length ? position : loop + ((position - loop) % (length - loop));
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
   * Projecting over an atom takes one column from each tuple that has one of its signature, and keeps the tuples that
   * have the atom there. As in the graph, that is the first column if it fits, and else the last that does.
   * @param {Tuple[]} tuples
   * @param {Projection} projection
   */
  #project(tuples, projection) {
    let projected = tuples;
    for (const [family, atom] of projection) {
      const isOfFamily = (/** @type {Atom} */ it) => this.familyOf(it) === family;
      projected = projected.flatMap((tuple) => {
        const column = tuple.findIndex(isOfFamily) === 0 ? 0 : tuple.findLastIndex(isOfFamily);
        if (column < 0) return [tuple];
        return tuple[column] === atom ? [tuple.toSpliced(column, 1)] : [];
      });
    }
    return projected;
  }

  /**
   * @param {number} step
   * @param {Projection} projection
   * @returns {Frame}
   */
  frame(step, projection = new Map()) {
    const { schema, instance } = this;
    const { sigs, fields } = instance.states[step] ?? { sigs: {}, fields: {} };
    const isAway = (/** @type {string} */ sig) => projection.has(this.#familyOfSig.get(sig) ?? "");
    // A set of the projected atoms says more as it is than as a yes or a no.
    const unlessSet = (/** @type {Tuple[]} */ tuples) =>
      tuples[0]?.length === 1 ? tuples : this.#project(tuples, projection);

    /** @type {Relation[]} */
    const relations = [];
    for (const { label, owner, path } of schema.fields) {
      const tuples = this.#project(fields[path] ?? [], projection);
      relations.push({ kind: "field", key: path, label, owner: isAway(owner) ? undefined : owner, tuples });
    }
    for (const [owner, atoms] of Object.entries(instance.orders).filter(([sig]) => !isAway(sig))) {
      const tuples = atoms.slice(1).map((atom, at) => [atoms[at] ?? atom, atom]);
      relations.push({ kind: "order", key: `${owner}/next`, label: "next", owner, tuples });
    }
    for (const { name } of schema.sigs.filter((sig) => sig.subset)) {
      const members = (sigs[name] ?? []).map((atom) => [atom]);
      const tuples = this.#project(members, projection);
      relations.push({ kind: "subset", key: name, label: name, tuples, isFlag: isAway(name) });
    }
    for (const [label, tuples] of Object.entries(instance.skolems)) {
      relations.push({ kind: "skolem", key: label, label, tuples: unlessSet(tuples) });
    }
    for (const [key, states] of Object.entries(this.#functions)) {
      relations.push({ kind: "function", key, label: key.slice(1), tuples: unlessSet(states[step] ?? []) });
    }
    const families = new Map();
    for (const [family, atoms] of [...this.families].filter(([name]) => !projection.has(name))) {
      const present = new Set(sigs[family]);
      const shown = atoms.filter((atom) => present.has(atom));
      families.set(family, shown);
    }
    return { families, sigs, relations };
  }
}

/**
 * The tuples that only the first has.
 * @param {Tuple[]} tuples
 * @param {Tuple[]} others
 */
export function lacking(tuples, others) {
  const known = new Set(others.map((tuple) => JSON.stringify(tuple)));
  return tuples.filter((tuple) => !known.has(JSON.stringify(tuple)));
}

/**
 * What follows the atom in the tuples that begin with it.
 * @param {Tuple[]} tuples
 * @param {Atom} atom
 */
export const image = (tuples, atom) => tuples.filter((tuple) => tuple[0] === atom).map((tuple) => tuple.slice(1));
