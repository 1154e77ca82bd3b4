// Takes two versions of a text, and gives the edits between them. With those, a place follows its text.

import { shared } from "./highlight.js";

/** @typedef {{ from: number, to: number, insert: string }} Change Its offsets are those of the old text. */
/** @typedef {{ start: number, end: number }} Stretch */

/** Past this many differences, what lies between the first and the last counts as replaced. */
const MAX_DIFFERENCES = 500;
const MAX_REMEMBERED = 8;

/** Lines are paired first, whatever their blanks, and then the words of those that differ. */
const LEVELS = [
  { piece: /[^\n]*\n|[^\n]+/g, key: (/** @type {string} */ line) => line.replace(/\s+/g, "") },
  { piece: /\w+|\s+|./gsu, key: (/** @type {string} */ word) => word },
];

/**
 * A longest common subsequence, as pairs of indices, by Myers's greedy algorithm. `reach.get(k)` is the furthest
 * path so far whose index into `old` is `k` more than that into `now`.
 * @param {string[]} old
 * @param {string[]} now
 * @returns {[number, number][]}
 */
function longestCommon(old, now) {
  /** @typedef {{ pair: [number, number], earlier?: Link }} Link */
  /** @type {Map<number, { at: number, last?: Link }>} */
  const reach = new Map([[1, { at: 0 }]]);
  for (let differences = 0; differences <= MAX_DIFFERENCES; differences++) {
    for (let k = -differences; k <= differences; k += 2) {
      const inserting = reach.get(k + 1) ?? { at: -1 };
      const deleting = reach.get(k - 1) ?? { at: -2 };
      let { at, last } = inserting.at > deleting.at ? inserting : { ...deleting, at: deleting.at + 1 };
      for (; at < old.length && old[at] === now[at - k]; at++) last = { pair: [at, at - k], earlier: last };
      reach.set(k, { at, last });
      if (at < old.length || at - k < now.length) continue;
      const pairs = [];
      for (let link = last; link; link = link.earlier) pairs.push(link.pair);
      return pairs.reverse();
    }
  }
  return [];
}

/**
 * @param {string} old
 * @param {string} now
 * @param {number} from Where `old` starts in the whole text.
 * @param {number} level
 * @returns {Generator<Change>}
 */
function* compare(old, now, from, level) {
  if (old === now) return;
  const cut = LEVELS[level];
  if (!cut || !old || !now) return yield { from, to: from + old.length, insert: now };
  const allOld = old.match(cut.piece) ?? [];
  const allNow = now.match(cut.piece) ?? [];
  const { head, tail } = shared(allOld, allNow);
  const oldPieces = allOld.slice(head, allOld.length - tail);
  const nowPieces = allNow.slice(head, allNow.length - tail);
  const pairs = longestCommon(oldPieces.map(cut.key), nowPieces.map(cut.key));
  pairs.push([oldPieces.length, nowPieces.length]);

  let at = from + allOld.slice(0, head).join("").length;
  let next = { old: 0, now: 0 };
  for (const [oldIndex, nowIndex] of pairs) {
    const unpaired = oldPieces.slice(next.old, oldIndex).join("");
    yield* compare(unpaired, nowPieces.slice(next.now, nowIndex).join(""), at, level + 1);
    at += unpaired.length;
    const paired = oldPieces[oldIndex] ?? "";
    yield* compare(paired, nowPieces[nowIndex] ?? "", at, level + 1);
    at += paired.length;
    next = { old: oldIndex + 1, now: nowIndex + 1 };
  }
}

/** Each mark and link of a result asks about the same two texts. @type {{ old: string, now: string, changes: Change[] }[]} */
let remembered = [];

/**
 * In order, and apart from one another.
 * @param {string} old
 * @param {string} now
 */
export function changesBetween(old, now) {
  const known = remembered.find((it) => it.old === old && it.now === now);
  if (known) return known.changes;
  const changes = [...compare(old, now, 0, 0)];
  remembered = [{ old, now, changes }, ...remembered].slice(0, MAX_REMEMBERED);
  return changes;
}

/**
 * Where a stretch of the old text lies now. It does not take in what was typed just before or after it.
 * @param {Stretch} stretch
 * @param {string} old
 * @param {string} now
 * @returns {Stretch}
 */
export function follow(stretch, old, now) {
  let { start, end } = stretch;
  for (const { from, to, insert } of changesBetween(old, now)) {
    const growth = insert.length - (to - from);
    if (to <= stretch.start) start += growth;
    else if (from < stretch.start) start -= stretch.start - from;
    if (from < stretch.end) end += growth + Math.max(0, to - stretch.end);
  }
  return { start, end: Math.max(start, end) };
}

/**
 * Carries marks over edits. One whose own words have changed is dropped, since it was not said of them.
 * @template {Stretch} M
 * @param {M[]} marks
 * @param {string} old
 * @param {string} now
 * @returns {M[]}
 */
export function carry(marks, old, now) {
  const words = (/** @type {string} */ text, /** @type {Stretch} */ it) =>
    text.slice(it.start, it.end).replace(/\s+/g, "");
  return marks.flatMap((mark) => {
    const moved = follow(mark, old, now);
    return words(old, mark) === words(now, moved) ? { ...mark, ...moved } : [];
  });
}

/**
 * What one text has and the other lacks.
 * @param {string} text
 * @param {string} other
 * @returns {import("./highlight.js").Mark[]}
 */
export const differences = (text, other) =>
  changesBetween(text, other).map(({ from, to }) => ({ start: from, end: to, kind: "differs" }));
