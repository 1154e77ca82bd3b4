// An instance as chocolate bars. Any signature with integer fields named `rows` and `cols` is drawn so.

import { chocolate, dimensions, roomFor } from "../chocolate.js";
import { button, h } from "../dom.js";
import { image } from "./frame.js";
import { values } from "./tables.js";

/** @import { Scene } from "./frame.js" */
/** @typedef {{ atom: Atom, step: number, rows: number, cols: number }} Bar */

/**
 * The bars of one state, in the order of their signature.
 * @param {Scene} scene
 * @param {number} step
 * @returns {Bar[]}
 */
export function barsIn(scene, step) {
  const side = (/** @type {string} */ name, /** @type {Atom} */ atom) => {
    const fields = scene.schema.fields.filter((field) => field.name === name);
    const all = fields.flatMap(({ path }) => image(scene.instance.states[step]?.fields[path] ?? [], atom)).flat();
    return all.length === 1 ? all[0] : undefined;
  };
  return [...scene.families.values()].flat().flatMap((atom) => {
    const [rows, cols] = [side("rows", atom), side("cols", atom)];
    return typeof rows === "number" && typeof cols === "number" ? { atom, step, rows, cols } : [];
  });
}

/**
 * An atom's name, and the values of its fields but those that `omitted` picks.
 * @param {Scene} scene
 * @param {Pick<Bar, "atom" | "step">} subject
 * @param {(label: string, value: Tuple[]) => boolean} omitted
 */
function facts(scene, { atom, step }, omitted) {
  const { relations, sigs } = scene.frame(step);
  const own = relations.filter(({ kind, owner }) => kind === "field" && sigs[owner ?? ""]?.includes(atom));
  const shown = own.filter(({ label, tuples }) => !omitted(label, image(tuples, atom)));
  const sets = relations.filter(
    ({ owner, tuples }) => !owner && tuples.some((it) => it.length === 1 && it[0] === atom),
  );
  return [
    h(
      "h4",
      {},
      scene.name(atom),
      sets.map(({ label }) => h("span", { class: "pill" }, label)),
    ),
    values(shown.map(({ label, tuples }) => [label, scene.spell(image(tuples, atom))])),
  ];
}

/**
 * The atoms that point at both bars, as a move does.
 * @param {Scene} scene
 * @param {Bar} from
 * @param {Bar} to
 */
function moves(scene, from, to) {
  const fields = scene.frame(to.step).relations.filter(({ kind }) => kind === "field");
  const pairs = fields.flatMap(({ tuples }) => tuples.filter((tuple) => tuple.length === 2));
  const pointsAt = (/** @type {Atom} */ atom, /** @type {Bar} */ bar) => image(pairs, atom).flat().includes(bar.atom);
  const others = [...scene.families.values()].flat().filter((it) => scene.familyOf(it) !== scene.familyOf(to.atom));
  return others.filter((atom) => from.atom !== to.atom && pointsAt(atom, from) && pointsAt(atom, to));
}

/**
 * A game: one bar large, beside what led to it, and all of them small.
 * @template {import("../chocolate.js").Sides} B
 * @param {B[]} bars
 * @param {number} at
 * @param {(at: number) => void} go
 * @param {import("../dom.js").Child} caption
 */
export function film(bars, at, go, caption) {
  const [room, bar] = [roomFor(bars), bars[at]];
  const still = (/** @type {B} */ it, /** @type {number} */ index) =>
    button([chocolate(it, room), dimensions(it)], () => go(index), {
      "aria-current": index === at,
      "aria-label": `Step ${index + 1}: ${dimensions(it)}`,
    });
  const stage = bar && [chocolate(bar, room, bars[at - 1]), h("div", {}, h("h3", {}, dimensions(bar)), caption)];
  return h(
    "div",
    { class: "film" },
    h("div", { class: "stage" }, stage),
    h("div", { class: "stills" }, bars.map(still)),
  );
}

/**
 * @param {Scene} scene
 * @param {Bar[]} trace The bars in the order of play; empty if they have none.
 * @param {Bar[]} others
 * @param {number} at
 * @param {(at: number) => void} go
 */
export function bars(scene, trace, others, at, go) {
  const isSide = (/** @type {string} */ label) => /(^|\.)(rows|cols)$/.test(label);
  const [before, bar, room] = [trace[at - 1], trace[at], roomFor(others)];
  const caption = bar && [
    facts(scene, bar, isSide),
    (before ? moves(scene, before, bar) : []).map((atom) =>
      h(
        "div",
        { class: "move" },
        h("small", {}, "reached by"),
        facts(scene, { atom, step: bar.step }, (_, value) => [before?.atom, bar.atom].includes(value[0]?.[0])),
      ),
    ),
  ];
  const card = (/** @type {Bar} */ it) =>
    h("div", {}, chocolate(it, room), h("h3", {}, dimensions(it)), facts(scene, it, isSide));
  return h(
    "div",
    {},
    bar && film(trace, at, go, caption),
    others.length > 0 && h("div", { class: "shelf" }, others.map(card)),
  );
}
