// An instance as a sequence of states, whichever way its model writes time, with what each step does.
//
// A position counts the states of the unrolled trace, so on later laps of a loop it is more than the state's number.

import { lacking } from "./frame.js";

/** @import { Projection, Scene } from "./frame.js" */

/** What one relation gains and loses in a step. @typedef {{ label: string, added: Tuple[], removed: Tuple[] }} Change */

export class Story {
  #scene;
  /** The states, where they are the atoms of an order. @type {Atom[] | undefined} */
  #atoms;

  /**
   * Nothing for an instance that has no states to step through.
   * @param {Scene} scene
   * @param {string[]} projected What its graph is projected over by default.
   * @param {number} [last] The state at which to end, without a loop.
   */
  static of(scene, projected, last) {
    const { schema, instance, isTemporal } = scene;
    const changes = schema.fields.some((it) => it.changing) || schema.sigs.some((it) => it.variable);
    const atoms = isTemporal ? undefined : instance.orders[schema.time ?? ""];
    // An order with no steps, such as a row of houses, is time only if the graph takes it for that.
    const isTime = schema.has_steps || projected.includes(schema.time ?? "");
    const hasStates = isTemporal ? changes || instance.states.length > 1 : isTime && atoms?.length;
    return hasStates ? new Story(scene, atoms, last) : undefined;
  }

  /**
   * @param {Scene} scene
   * @param {Atom[] | undefined} atoms
   * @param {number} [last]
   */
  constructor(scene, atoms, last) {
    const { states, loop_to } = scene.instance;
    this.#scene = scene;
    this.#atoms = atoms;
    /** The top-level signature of the order's atoms. */
    this.family = atoms && scene.familyOf(atoms[0] ?? "");
    this.length = last === undefined ? (atoms ?? states).length : last + 1;
    /** The state that follows the last one. */
    this.loop = last === undefined ? (loop_to ?? undefined) : undefined;
  }

  /** @param {number} position */
  stateAt = (position) => (position < this.length ? position : this.#scene.stateAt(position));

  /** How often the trace has gone back to the start of its loop. @param {number} position */
  lapsAt(position) {
    const { length, loop = 0 } = this;
    return position < length ? 0 : Math.floor((position - loop) / (length - loop));
  }

  /** @param {number} position */
  has = (position) => position >= 0 && (position < this.length || this.loop !== undefined);

  /** @param {number} position */
  atomAt = (position) => this.#atoms?.[position];

  /** @param {Atom | undefined} atom */
  positionOf = (atom) => Math.min(this.length - 1, Math.max(0, this.#atoms?.indexOf(atom ?? "") ?? 0));

  /** Into the instance's `states`. @param {number} position */
  indexAt = (position) => (this.#atoms ? 0 : this.#scene.stateAt(position));

  /** The step that leads to a position. @param {number} position */
  arrivalAt = (position) => (position > 0 ? this.#scene.instance.transitions?.[this.stateAt(position - 1)] : undefined);

  /**
   * What the step to a position adds and removes.
   * @param {number} position
   * @returns {Change[]}
   */
  changesAt(position) {
    if (position === 0) return [];
    const before = this.#values(position - 1);
    const changes = this.#values(position).map(({ label, tuples }, at) => {
      const old = before[at]?.tuples ?? [];
      return { label, added: lacking(tuples, old), removed: lacking(old, tuples) };
    });
    return changes.filter(({ added, removed }) => added.length + removed.length > 0);
  }

  get isEventful() {
    const steps = this.loop === undefined ? this.length - 1 : this.length;
    return Array.from({ length: steps }).some((_, step) => this.changesAt(step + 1).length > 0);
  }

  /** The signatures and fields that may change, always in one order. @param {number} position */
  #values(position) {
    const { schema } = this.#scene;
    /** @type {Projection} */
    const projection = new Map(this.family ? [[this.family, this.atomAt(position)]] : []);
    const { families, relations } = this.#scene.frame(this.indexAt(position), projection);
    const sigs = [...families].map(([label, atoms]) => ({ label, tuples: atoms.map((atom) => [atom]) }));
    const subsets = relations.filter(({ kind }) => kind === "subset");
    const fields = schema.fields.flatMap(({ changing, path, owner }) => {
      const relation = relations.find(({ key }) => key === path);
      if (!changing || !relation) return [];
      // The one atom that owns a field goes without saying.
      const hasOneOwner = schema.sigs.some((sig) => sig.name === owner && sig.one);
      return hasOneOwner ? { ...relation, tuples: relation.tuples.map((tuple) => tuple.slice(1)) } : relation;
    });
    return [...sigs, ...subsets, ...fields];
  }
}
