// Reads the shape of a position from the values of its fields: a bar, or heaps.

/** @typedef {GamePosition["position"]} Fields */

/**
 * An integer of a position: a field, or an entry of one that maps atoms to integers.
 * @typedef {object} Heap
 * @property {string} name As in `rows` and `size[A]`.
 * @property {number} size
 * @property {string} field
 * @property {number} [tuple] The place of the entry among the field's tuples.
 */

/** The bar that a position stands for, if it has `rows` and `cols`. @param {Fields} fields */
export function sidesOf({ rows, cols }) {
  return typeof rows === "number" && typeof cols === "number" ? { rows, cols } : undefined;
}

/**
 * Nothing unless the field is an integer, or a map to integers.
 * @param {string} field
 * @param {unknown} value
 * @returns {Heap[]}
 */
function heapsIn(field, value) {
  if (typeof value === "number") return [{ name: field, size: value, field }];
  if (!Array.isArray(value)) return [];
  const entries = value.flatMap((it, tuple) => {
    const size = Array.isArray(it) && it.at(-1);
    return typeof size === "number" ? { name: `${field}[${it.slice(0, -1).join(", ")}]`, size, field, tuple } : [];
  });
  return new Set(entries.map((it) => it.name)).size === value.length ? entries : [];
}

/** @param {Fields} fields */
export const heapsOf = (fields) => Object.entries(fields).flatMap(([field, value]) => heapsIn(field, value));

/** The fields that hold no heaps, with their values. @param {Fields} fields */
export const restOf = (fields) => Object.entries(fields).filter(([field, value]) => heapsIn(field, value).length === 0);

/**
 * The same position with other sizes for its first heaps.
 * @param {Fields} fields
 * @param {number[]} sizes
 */
export function resized(fields, sizes) {
  const copy = structuredClone(fields);
  for (const [at, { field, tuple, size }] of heapsOf(fields).entries()) {
    const tuples = /** @type {unknown[][]} */ (copy[field]);
    if (tuple === undefined) copy[field] = sizes[at] ?? size;
    else tuples[tuple]?.splice(-1, 1, sizes[at] ?? size);
  }
  return copy;
}

/** The same for the same position, however its fields and tuples are ordered. @param {Fields} fields */
export function identityOf(fields) {
  const sorted = (/** @type {unknown} */ value) => (Array.isArray(value) ? value.map(String).sort() : value);
  const names = Object.keys(fields).sort();
  return JSON.stringify(names.map((name) => [name, sorted(fields[name])]));
}
