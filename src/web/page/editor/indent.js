// How far a line that is being typed is indented, in both editors. It goes by the brackets, so it needs no parse.

import { lineStart, TOKEN } from "../highlight.js";

export const INDENT = "  ";

/** With blanks for its comments and strings. @param {string} text */
const codeOf = (text) =>
  text.replace(TOKEN, (token, comment, string) => (comment || string ? token.replace(/[^\n]/g, " ") : token));

/** @type {(text: string, offset: number) => string} */
const indentAt = (text, offset) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? "";

/**
 * @param {string} before All the text before the line.
 * @param {string} line What the line holds so far.
 */
export function indentation(before, line) {
  const code = codeOf(before);
  const previous = lineStart(before, before.trimEnd().length);
  /** @type {number[]} */
  const open = [];
  /** Where the construct began that the previous line ends. */
  let began = previous;
  for (const { 0: bracket, index } of code.matchAll(/[[\]{}()]/g)) {
    if ("[{(".includes(bracket)) open.push(index);
    else if (index >= previous) began = Math.min(began, open.pop() ?? began);
    else open.pop();
  }
  const innermost = open.at(-1);
  if (innermost !== undefined && /^\s*[\]})]/.test(line)) return indentAt(before, innermost);
  const opens = (innermost ?? -1) >= previous || /(?<!\|)\|\s*$/.test(code.slice(previous));
  if (!opens) return indentAt(before, began);
  const indent = indentAt(before, previous);
  return indent + (indent.endsWith("\t") ? "\t" : INDENT);
}

/** Whether there are as many `}` as `{`. @param {string} text */
export function isBalanced(text) {
  const code = codeOf(text);
  return code.split("{").length === code.split("}").length;
}
