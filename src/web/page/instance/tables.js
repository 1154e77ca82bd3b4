// A frame as tables: one for each family of signatures, with a row for each atom and a column for each field.
//
// What another frame lacks is marked as added, and what only that one has is still shown, as removed.

import { classes, h } from "../dom.js";
import { image, lacking } from "./frame.js";

/** @import { Child } from "../dom.js" */
/** @import { Frame, Scene } from "./frame.js" */

/** Names with their values. @param {[string, Child][]} pairs */
export function values(pairs) {
  const entry = (/** @type {[string, Child]} */ [name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return pairs.length > 0 && h("dl", { class: "values" }, pairs.map(entry));
}

/**
 * The tuples, and behind them those that have gone.
 * @param {Scene} scene
 * @param {Tuple[]} tuples
 * @param {Tuple[]} old
 * @param {string} [nothing] What stands for no tuple.
 */
function marked(scene, tuples, old, nothing = "∅") {
  const added = new Set(lacking(tuples, old));
  const now = tuples.map((tuple) => (added.has(tuple) ? h("ins", {}, scene.spell([tuple])) : scene.spell([tuple])));
  const gone = lacking(old, tuples).map((tuple) => h("del", {}, scene.spell([tuple])));
  const listed = now.flatMap((it, at) => (at > 0 ? [", ", it] : it));
  return [...(now.length > 0 ? listed : [nothing]), ...gone.flatMap((it) => [" ", it])];
}

/** @param {Atom[]} atoms */
const units = (atoms) => atoms.map((atom) => [atom]);

/** @type {(frame: Frame, sig: string | undefined, atom: Atom) => boolean} */
const holds = (frame, sig, atom) => frame.sigs[sig ?? ""]?.includes(atom) ?? false;

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {Frame} before What differs from it is marked.
 * @param {Set<Atom | undefined>} current The atoms that the trace stands at.
 */
export function tables(scene, frame, before, current) {
  const oldTuples = new Map(before.relations.map(({ key, tuples }) => [key, tuples]));
  const relations = frame.relations.map((it) => ({ ...it, old: oldTuples.get(it.key) ?? [] }));
  /** @type {[string, Child][]} */
  const rest = [];
  const grids = [];
  for (const [family, atoms] of frame.families) {
    const oldAtoms = before.families.get(family) ?? [];
    const now = new Set(atoms);
    const then = new Set(oldAtoms);
    const rows = (scene.families.get(family) ?? []).filter((atom) => now.has(atom) || then.has(atom));
    /** @type {(sig: string | undefined, atom: Atom) => boolean} */
    const owns = (sig, atom) => holds(now.has(atom) ? frame : before, sig, atom);
    const columns = relations.filter((it) => it.kind === "field" && rows.some((atom) => owns(it.owner, atom)));
    if (columns.length === 0) {
      rest.push([family, marked(scene, units(atoms), units(oldAtoms))]);
      continue;
    }
    const row = (/** @type {Atom} */ atom) => {
      const isGone = !now.has(atom);
      const isNew = !then.has(atom);
      const cells = columns.map(({ owner, tuples, old }) =>
        h("td", {}, owns(owner, atom) && marked(scene, image(tuples, atom), image(old, atom), isGone ? "" : "∅")),
      );
      const name = isGone || isNew ? h(isGone ? "del" : "ins", {}, scene.name(atom)) : scene.name(atom);
      const attributes = { "aria-current": current.has(atom), class: classes(isGone && "removed", isNew && "added") };
      return h("tr", attributes, h("th", { scope: "row" }, name), cells);
    };
    const header = [family, ...columns.map((it) => it.label)].map((label) => h("th", { scope: "col" }, label));
    grids.push(h("table", {}, h("thead", {}, h("tr", {}, header)), h("tbody", {}, rows.map(row))));
  }
  for (const { label, tuples, old, isFlag } of relations.filter((it) => !it.owner)) {
    rest.push([label, marked(scene, tuples, old, isFlag ? "false" : "∅")]);
  }
  return h("div", { class: "tables" }, grids, values(rest));
}
