// Cuts a model's text into lines of pieces, each with the classes of its token and of the marks on it.

import { CONSTANTS, KEYWORDS } from "./keywords.js";

export const TOKEN = /(--.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|("(?:\\.|[^"\\\n])*"?)|(\d+)|[\p{L}_$][\p{L}\p{N}_$"]*/gu;
export const BLOCK = /(?<=^```alloy[^\S\n]*\n)[\s\S]*?(?=^```|(?![\s\S]))/gm;
/** Enough to hold the longest keyword that introduces a name, and a character on each side. */
export const LOOK_BEHIND = 8;

export const STYLES = ["comment", "string", "number", "keyword", "constant", "type", "defined", "prose", "title"];
const MARKS = /** @type {const} */ ([
  "core",
  "suspect",
  "given",
  "error",
  "warning",
  "note",
  "pointed",
  "differs",
  "survivor",
  "dispensable",
]);
const CLASSES = [...STYLES, ...MARKS.map((kind) => `mark-${kind}`)];

/** @typedef {{ start: number, end: number, kind: (typeof MARKS)[number], message?: string }} Mark */
/** @typedef {[text: string, classes: string]} Piece */

const bit = (/** @type {string} */ name) => 1 << CLASSES.indexOf(name);
const WORDS = new Map([
  ...KEYWORDS.map((word) => /** @type {const} */ ([word, "keyword"])),
  ...CONSTANTS.map((word) => /** @type {const} */ ([word, "constant"])),
]);

/** @type {(path: string, text: string) => boolean} */
export const isMarkdown = (path, text) => /\.md$/i.test(path) || (text.startsWith("---\n") && /^```alloy/m.test(text));

/**
 * One of `STYLES`, if the token has any.
 * @param {RegExpMatchArray} match Of `TOKEN`.
 * @param {string} before The last few characters before it.
 */
export function styleOf({ 0: token, 1: comment, 2: string, 3: number }, before) {
  const literal = (comment && "comment") || (string && "string") || (number && "number");
  const isDefined = /\b(pred|fun|assert|fact) $/.test(before);
  return WORDS.get(token) || literal || (isDefined && "defined") || (/^\p{Lu}/u.test(token) && "type");
}

/**
 * @param {string} code
 * @param {Uint32Array} bits One for each unit of the code.
 */
function paintCode(code, bits) {
  for (const match of code.matchAll(TOKEN)) {
    const style = styleOf(match, code.slice(Math.max(0, match.index - LOOK_BEHIND), match.index));
    if (style) bits.fill(bit(style), match.index, match.index + match[0].length);
  }
}

/**
 * @param {string} text
 * @param {Uint32Array} bits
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
  const bits = new Uint32Array(text.length);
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
 * Columns count characters, and offsets count UTF-16 units.
 * @param {string} text
 * @param {number} line
 * @param {number} column
 */
export function offsetOf(text, line, column) {
  let at = 0;
  for (let passed = 1; passed < line; passed++) at = text.indexOf("\n", at) + 1 || text.length;
  for (let passed = 1; passed < column; passed++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at;
}

/** @type {(text: string, offset: number) => number} */
export const lineStart = (text, offset) => (offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0);

/** @type {(text: string, offset: number) => number} */
export const lineEnd = (text, offset) => `${text}\n`.indexOf("\n", offset);

/** Counted from 1. @type {(text: string, offset: number) => number} */
export const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;

/**
 * Where a place lies in the text. An empty one takes in the character before it, so that it can be seen.
 * @param {string} text
 * @param {Place} place
 */
export function rangeOf(text, place) {
  const start = offsetOf(text, place.line, place.column);
  const end = offsetOf(text, place.end_line, place.end_column);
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
