// A `console` block of a lesson: commands with their output. Each command that the page can carry out gets a button.

import { button, h, icon } from "../dom.js";

/** @import { Reader } from "./prose.js" */

const PROMPT = "$ ";

/** As a shell would split it, if it has nothing but plain quotes. @param {string} command */
const wordsOf = (command) =>
  Array.from(command.matchAll(/'([^']*)'|"([^"]*)"|\S+/g), ([word, single, double]) => single ?? double ?? word);

/**
 * @param {string} text
 * @param {Reader} reader
 */
export function transcript(text, reader) {
  const exchanges = text.trimEnd().split(/\n(?=\$ )/);
  return h(
    "div",
    { class: "transcript" },
    exchanges.map((it) => exchange(it, reader)),
  );
}

/**
 * @param {string} text A command, and then its output.
 * @param {Reader} reader
 */
function exchange(text, reader) {
  const [first = "", ...output] = text.split("\n");
  if (!first.startsWith(PROMPT)) return [h("pre", { tabindex: 0 }, text)];
  const command = first.slice(PROMPT.length);
  const action = reader.actionFor?.(wordsOf(command));
  const run = action && button([icon("run"), "Run here"], action, { "aria-label": `Run here: ${command}` });
  const printed = output.length > 0 && h("pre", { tabindex: 0 }, output.map(line));
  return [h("header", {}, h("code", {}, command), run), printed];
}

/** A long message is wrapped under its own start. A line of a drawing or a table would be spoilt by that. @param {string} text */
function line(text) {
  const isDrawn = /[\u2500-\u257f]|\S {2,}\S/.test(text);
  return h("div", { class: isDrawn ? "" : "message", "--indent": text.search(/\S|$/) + 2 }, text || " ");
}
