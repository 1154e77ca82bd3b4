// The page's work on text that needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { carry, changesBetween } from "../../src/web/page/diff.js";
import { indentation } from "../../src/web/page/editor/indent.js";

test("the changes between two texts turn the one into the other", () => {
  const pieces = ["a", "b", "run", " ", "  ", "\n", "\n", "{", "}", "📚", "📕", "\u2028"];
  let seed = 1;
  const below = (/** @type {number} */ bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const text = (/** @type {number} */ most) => Array.from({ length: below(most) }, () => pieces[below(12)]).join("");
  // The last few are too far apart for a search.
  for (const size of [...Array(2000).fill(30), ...Array(3).fill(20_000)]) {
    const old = text(size);
    const now = text(size);
    let made = old;
    for (const { from, to, insert } of changesBetween(old, now).toReversed()) {
      made = made.slice(0, from) + insert + made.slice(to);
    }
    assert.equal(made, now, JSON.stringify(old));
  }
});

test("a mark follows its words through new lines and new blanks, and ends with them", () => {
  const old = "run { some A }\nrun { some B }\n";
  const mark = { start: old.indexOf("some B"), end: old.indexOf("B") + 1 };
  const shown = (/** @type {string} */ now) =>
    carry([mark], old, now).map(
      ({ start, end }) => `${now.slice(0, start)}<${now.slice(start, end)}>${now.slice(end)}`,
    );
  assert.deepEqual(shown(`run { some C }\n${old}//`), ["run { some C }\nrun { some A }\nrun { <some B> }\n//"]);
  assert.deepEqual(shown("run{some A}\n  run{some  B}\n"), ["run{some A}\n  run{<some  B>}\n"]);
  assert.deepEqual(shown("run { some A }\nrun { some Bee }\n"), []);
  assert.deepEqual(shown("run { some A }\n"), []);
});

test("a line is indented by the brackets before it", () => {
  for (const [before = "", line = "", expected] of [
    ["fact {", "", "  "],
    ["fact { // }", "", "  "],
    ["fact {} // {", "", ""],
    ["fact {\n  all a: A |", "", "    "],
    ["fact {\n  some A ||", "", "  "],
    ["fact {\n  all a: A |\n    some a\n", "}", ""],
    ["fact {\n  f[a,\n    b]", "", "  "],
    ["fact {\n\tall a: A {", "", "\t\t"],
  ]) {
    assert.equal(indentation(before, line), expected, before);
  }
});
