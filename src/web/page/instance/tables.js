// A frame as tables: one for each family of signatures, with a row for each atom and a column for each field.

import { classes, h } from "../dom.js";
import { image } from "./frame.js";

/** @import { Frame, Scene } from "./frame.js" */

/** Names with their values. @param {[string, string, boolean?][]} pairs The third says that the value has changed. */
export function values(pairs) {
  const entry = (/** @type {(typeof pairs)[number]} */ [name, value, changed]) =>
    h("div", { class: classes(changed && "changed") }, h("dt", {}, name), h("dd", {}, value));
  return pairs.length > 0 && h("dl", { class: "values" }, pairs.map(entry));
}

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {Frame} before What differs from it is marked.
 * @param {Set<Atom | undefined>} current The atoms that the trace stands at.
 */
export function tables(scene, frame, before, current) {
  const relations = frame.relations.map((it, at) => ({ ...it, old: before.relations[at]?.tuples ?? [] }));
  const has = (/** @type {string | undefined} */ sig, /** @type {Atom} */ atom) =>
    frame.sigs[sig ?? ""]?.includes(atom);
  const units = (/** @type {Atom[]} */ atoms = []) => scene.spell(atoms.map((atom) => [atom]));
  /** @type {[string, string, boolean][]} */
  const rest = [];
  const grids = [];
  for (const [family, atoms] of frame.families) {
    const columns = relations.filter((it) => it.kind === "field" && atoms.some((atom) => has(it.owner, atom)));
    if (columns.length === 0) {
      rest.push([family, units(atoms), units(atoms) !== units(before.families.get(family))]);
      continue;
    }
    const row = (/** @type {Atom} */ atom) => {
      const cells = columns.map(({ owner, tuples, old }) => {
        const now = scene.spell(image(tuples, atom));
        return h("td", { class: classes(now !== scene.spell(image(old, atom)) && "changed") }, has(owner, atom) && now);
      });
      return h("tr", { "aria-current": current.has(atom) }, h("th", { scope: "row" }, scene.name(atom)), cells);
    };
    const header = [family, ...columns.map((it) => it.label)].map((label) => h("th", { scope: "col" }, label));
    grids.push(h("table", {}, h("thead", {}, h("tr", {}, header)), h("tbody", {}, atoms.map(row))));
  }
  for (const { label, tuples, old } of relations.filter((it) => !it.owner)) {
    rest.push([label, scene.spell(tuples), scene.spell(tuples) !== scene.spell(old)]);
  }
  return h("div", { class: "tables" }, grids, values(rest));
}
