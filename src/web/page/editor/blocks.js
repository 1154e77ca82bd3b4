// What both editors need to show only the Alloy of a Markdown model, while their text stays the whole file.

import { BLOCK } from "../highlight.js";

/** @import { Change, Stretch } from "../diff.js" */

/** A line that would end the block, and so turn the code after it into prose. */
const FENCE = /^[ \t]*`{3,}.*\n?/gm;

/**
 * The lines of each `alloy` block, without the last line's end. A text with no such line is shown whole.
 * @param {string} text
 * @returns {Stretch[]}
 */
export function blocksIn(text) {
  const written = [...text.matchAll(BLOCK)].filter(([code]) => code !== "");
  const blocks = written.map(({ 0: code, index }) => ({ start: index, end: index + code.replace(/\n$/, "").length }));
  return blocks.length > 0 ? blocks : [{ start: 0, end: text.length }];
}

/**
 * As much of a change as leaves the prose and the fences alone. What it inserts goes to the first block that it touches.
 * @param {Change} change
 * @param {string} text
 * @returns {Change[]}
 */
export function withinBlocks({ from, to, insert }, text) {
  const endsFence = insert === "`" && text.slice(0, from).endsWith("``");
  const code = endsFence ? "" : insert.replace(FENCE, "");
  const touched = blocksIn(text).filter(({ start, end }) => start <= to && from <= end);
  return touched.map(({ start, end }, at) => ({
    from: Math.max(from, start),
    to: Math.min(to, end),
    insert: at === 0 ? code : "",
  }));
}

/**
 * The offset itself if it lies in a block, and else the nearest end of one.
 * @param {number} offset
 * @param {Stretch[]} blocks
 * @param {boolean} isForward Whether the next block is preferred to the one before.
 */
export function intoBlock(offset, blocks, isForward) {
  const before = blocks.findLast(({ start }) => start <= offset);
  if (before && offset <= before.end) return offset;
  const after = blocks.find(({ start }) => offset < start);
  return (isForward ? (after?.start ?? before?.end) : (before?.end ?? after?.start)) ?? offset;
}

/** Some stretches of a text, as a text of their own with a line end between each and the next. */
export class Excerpt {
  /**
   * @param {string} whole
   * @param {Stretch[]} stretches At least one.
   */
  constructor(whole, stretches) {
    this.whole = whole;
    this.stretches = stretches;
    this.text = stretches.map(({ start, end }) => whole.slice(start, end)).join("\n");
  }

  /** From an offset in the excerpt to one in the whole text. @param {number} offset */
  toWhole(offset) {
    let left = offset;
    for (const { start, end } of this.stretches) {
      if (start + left <= end) return start + left;
      left -= end - start + 1;
    }
    return this.whole.length;
  }

  /** What is left out counts as the start of the next stretch. @param {number} offset */
  fromWhole(offset) {
    let passed = 0;
    for (const { start, end } of this.stretches) {
      if (offset <= end) return passed + Math.max(0, offset - start);
      passed += end - start + 1;
    }
    return this.text.length;
  }
}
