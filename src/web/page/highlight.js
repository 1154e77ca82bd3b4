// Cuts a model's text into lines of pieces, each with the classes of its token and of the marks on it.

import { CONSTANTS, KEYWORDS } from "./keywords.js";

const TOKEN = /(--.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|("(?:\\.|[^"\\\n])*"?)|(\d+)|[\p{L}_$][\p{L}\p{N}_$"]*/gu;
const BLOCK = /(?<=^```alloy[^\S\n]*\n)[\s\S]*?(?=^```|(?![\s\S]))/gm;

const STYLES = ["comment", "string", "number", "keyword", "constant", "type", "defined", "prose", "title"];
const MARKS = /** @type {const} */ (["core", "suspect", "given", "error", "warning", "note", "pointed"]);
const CLASSES = [...STYLES, ...MARKS.map((kind) => `mark-${kind}`)];

/** @typedef {{ start: number, end: number, kind: (typeof MARKS)[number] }} Mark */
/** @typedef {[text: string, classes: string]} Piece */

const bit = (/** @type {string} */ name) => 1 << CLASSES.indexOf(name);
const WORDS = new Map([
  ...KEYWORDS.map((word) => /** @type {const} */ ([word, bit("keyword")])),
  ...CONSTANTS.map((word) => /** @type {const} */ ([word, bit("constant")])),
]);

/**
 * @param {string} code
 * @param {Uint16Array} bits One for each unit of the code.
 */
function paintCode(code, bits) {
  let previous = "";
  for (const { 0: token, 1: comment, 2: string, 3: number, index } of code.matchAll(TOKEN)) {
    const literal = (comment && "comment") || (string && "string") || (number && "number");
    const name =
      /^(pred|fun|assert|fact)$/.test(previous) && code[index - 1] === " " && /\w/.test(code[index - 2] ?? "");
    const style = literal || (name && "defined") || (/^\p{Lu}/u.test(token) && "type");
    bits.fill(WORDS.get(token) ?? (style ? bit(style) : 0), index, index + token.length);
    previous = token;
  }
}

/**
 * @param {string} text
 * @param {Uint16Array} bits
 */
function paintMarkdown(text, bits) {
  bits.fill(bit("prose"));
  for (const { 0: line, index } of text.matchAll(/^#+ .*/gm)) bits.fill(bit("title"), index, index + line.length);
  for (const { 0: code, index } of text.matchAll(BLOCK)) {
    paintCode(code, bits.subarray(index, index + code.length).fill(0));
  }
}

/**
 * @param {string} text
 * @param {boolean} isMarkdown
 * @param {Mark[]} marks
 * @returns {Piece[][]}
 */
export function highlight(text, isMarkdown, marks) {
  const bits = new Uint16Array(text.length);
  (isMarkdown ? paintMarkdown : paintCode)(text, bits);
  for (const { start, end, kind } of marks) {
    const flag = bit(`mark-${kind}`);
    for (let at = start; at < end; at++) bits[at] = (bits[at] ?? 0) | flag;
  }
  /** @type {Map<number, string>} */
  const known = new Map();
  const spell = (/** @type {number} */ set) =>
    known.get(set) ?? known.set(set, CLASSES.filter((_, place) => set & (1 << place)).join(" ")).get(set) ?? "";
  let offset = 0;
  return text.split("\n").map((line) => {
    /** @type {Piece[]} */
    const pieces = [];
    for (let start = 0, end = 1; start < line.length; end++) {
      if (end < line.length && bits[offset + end] === bits[offset + start]) continue;
      pieces.push([line.slice(start, end), spell(bits[offset + start] ?? 0)]);
      start = end;
    }
    offset += line.length + 1;
    return pieces;
  });
}

/**
 * Where a place lies in the text. Its columns count characters, and offsets count UTF-16 units.
 * An empty place takes in the character before it, so that it can be seen.
 * @param {string} text
 * @param {Place} place
 */
export function rangeOf(text, place) {
  const offset = (/** @type {number} */ line, /** @type {number} */ column) => {
    let at = 0;
    for (let passed = 1; passed < line; passed++) at = text.indexOf("\n", at) + 1 || text.length;
    for (let passed = 1; passed < column; passed++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    return at;
  };
  const [start, end] = [offset(place.line, place.column), offset(place.end_line, place.end_column)];
  return { start: start < end ? start : Math.max(0, text.slice(0, start).trimEnd().length - 1), end };
}

/**
 * How many items two sequences share at the start, and how many of the others at the end.
 * @param {ArrayLike<unknown>} old
 * @param {ArrayLike<unknown>} now
 */
export function shared(old, now) {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old[old.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
  return { head, tail };
}

/**
 * Carries ranges over an edit. Those that it touched are dropped.
 * @template {{ start: number, end: number }} R
 * @param {R[]} ranges
 * @param {string} old
 * @param {string} now
 */
export function carry(ranges, old, now) {
  const [{ head, tail }, shift] = [shared(old, now), now.length - old.length];
  const moved = (/** @type {R} */ range) => ({ ...range, start: range.start + shift, end: range.end + shift });
  return ranges.flatMap((range) =>
    range.end <= head ? [range] : range.start >= old.length - tail ? [moved(range)] : [],
  );
}
