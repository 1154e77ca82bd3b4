// A position whose integers are drawn as rows of counters. One moves by picking the first counter that goes.

import { classes, h } from "../dom.js";
import { moveButton, nameOf, steer } from "./moves.js";
import { heapsOf, restOf } from "./shape.js";

/** @import { Field, Offer } from "./moves.js" */
/** @import { Fields, Heap } from "./shape.js" */

/** A larger heap, like a negative one, is only a number. */
const MAX_COUNTERS = 40;

/** @param {number} size */
const isDrawn = (size) => size >= 0 && size <= MAX_COUNTERS;

/** @param {Fields} fields */
const sizesByName = (fields) => new Map(heapsOf(fields).map((it) => [it.name, it.size]));

/**
 * The moves that only take counters, each at the first counter that it takes. Of several there, it is the one that
 * changes the fewest heaps.
 * @param {Heap[]} heaps
 * @param {Offer[]} offers
 */
function byCounter(heaps, offers) {
  /** @type {Map<string, { offer: Offer, after: Map<string, number>, changed: number }>} */
  const placed = new Map();
  for (const offer of offers) {
    const after = sizesByName(offer.to.position);
    const changed = heaps.filter((it) => after.get(it.name) !== it.size);
    const shrinks = (/** @type {Heap} */ { name, size }) => {
      const left = after.get(name) ?? -1;
      return isDrawn(size) && left >= 0 && left < size;
    };
    const [first] = changed;
    if (!first || !changed.every(shrinks)) continue;
    const counter = `${first.name} ${after.get(first.name)}`;
    const rival = placed.get(counter);
    if (!rival || changed.length < rival.changed) placed.set(counter, { offer, after, changed: changed.length });
  }
  return placed;
}

/** A value as Alloy would write it. @param {unknown} value */
function valueText(value) {
  if (!Array.isArray(value)) return `${value ?? "none"}`;
  return `{${value.map((tuple) => [tuple].flat().join("->")).join(", ")}}`;
}

/**
 * It also serves a position without integers, whose fields it only lists.
 * @param {Fields} fields
 * @param {Fields | undefined} before The counters that the last move took are drawn in outline.
 * @param {Offer[]} offers
 * @returns {Field}
 */
export function heapField(fields, before, offers) {
  const heaps = heapsOf(fields);
  const earlier = sizesByName(before ?? fields);
  const placed = byCounter(heaps, offers);
  /** @type {{ element: HTMLElement, name: string, index: number }[]} */
  const counters = [];
  /** @type {{ element: HTMLElement, place: Pair }[]} */
  const buttons = [];
  const preview = (/** @type {Map<string, number>} */ after = new Map()) => {
    for (const { element, name, index } of counters) {
      element.classList.toggle("doomed", index >= (after.get(name) ?? Infinity));
    }
  };

  const counter = (/** @type {Heap} */ { name, size }, /** @type {Pair} */ place) => {
    const index = place[1];
    if (index >= size) return h("span", { class: "counter taken" });
    const move = placed.get(`${name} ${index}`);
    const element = move
      ? moveButton("", move.offer.make, {
          class: classes("counter", move.offer.isMarked && "winning"),
          "aria-label": nameOf(move.offer),
          "data-key": `${name} ${index}`,
          title: move.offer.change,
          onpointerenter: () => preview(move.after),
          onpointerleave: () => preview(),
          onfocus: () => element.matches(":focus-visible") && preview(move.after),
          onblur: () => preview(),
        })
      : h("span", { class: "counter" });
    counters.push({ element, name, index });
    if (move) buttons.push({ element, place });
    return element;
  };
  const row = (/** @type {Heap} */ heap, /** @type {number} */ at) => {
    const was = earlier.get(heap.name) ?? heap.size;
    const length = isDrawn(heap.size) ? Math.max(heap.size, isDrawn(was) ? was : 0) : 0;
    const drawn = Array.from({ length }, (_, index) => counter(heap, [at, index]));
    const size = h("b", { class: classes(was !== heap.size && "new") }, heap.size);
    return h("li", {}, h("code", {}, heap.name), size, h("div", {}, drawn));
  };
  const other = (/** @type {[string, unknown]} */ [name, value]) =>
    h("li", {}, h("code", {}, name), h("code", { class: "value" }, valueText(value)));

  const list = h("ul", { class: "heaps", "aria-label": "Position" }, heaps.map(row), restOf(fields).map(other));
  const help = buttons.length > 0 && h("small", {}, "Pick a counter to take it and all that follow it.");
  const element = h("div", { class: "heap-field" }, list, help);
  steer(buttons, buttons.length - 1);
  const onCounters = new Set([...placed.values()].map((it) => it.offer));
  return { element, others: offers.filter((it) => !onCounters.has(it)) };
}
