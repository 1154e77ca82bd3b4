// Playing the game that a model defines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { marked, retype } from "./editing.js";
import { becomes, choose, click, sees, workbench } from "./harness.js";

/** Whoever has a whole row wins, and a full board without one is a draw. */
const ROWS = `enum Seat { A1, B1, A2, B2 }
enum Team { Red, Blue }
sig Position { held: Seat -> lone Team, turn: Team }
pred open2[p: Position] { no t: Team | A1 + B1 in p.held.t or A2 + B2 in p.held.t }
pred valid[p: Position] { #p.held.Red = plus[#p.held.Blue, p.turn = Red implies 0 else 1] }
pred move[p, q: Position] {
  open2[p] and q.turn != p.turn
  some s: Seat - p.held.Team | q.held = p.held + s -> p.turn
}
`;
/** `gentle` is right to leave `b` alone, and wrong to refuse a large bite. `loose` permits a good move and a bad one. */
const JARS = `sig Position { a, b: Int }
pred valid[p: Position] { p.a >= 0 and p.b >= 0 }
pred move[p, q: Position] { (q.a < p.a and q.b = p.b) or (q.b < p.b and q.a = p.a) }
pred ahead[p: Position] { p.a > p.b }
pred gentle[p, q: Position] {
  q.a = q.b
  plus[q.a, q.b] >= minus[plus[p.a, p.b], 1]
}
pred loose[p, q: Position] { q.a = q.b or (q.a = 2 and q.b = 1) }
`;

test("a board is played by its cells, with draws, hints, taking back and a reload", async (t) => {
  const { page } = await workbench(t, { "rows.als": ROWS });
  const cells = () => page.locator(".cells td").allTextContents();
  await click(page, "Play and solve");
  await click(page, "Show best moves");
  await sees(page.locator(".notes"), "Losing with best play");
  await click(page, /No move/);
  await choose(page, { "With no move, draw if": "open2" });
  await sees(page.locator(".notes"), /Drawn with best play.*keep the draw/s);

  await page.getByRole("button", { name: "row 1, column A" }).dblclick();
  await becomes(cells, ["Red", "Blue", "", ""]);
  await choose(page, { Opponent: "Another person" });
  await page.reload();
  await sees(page.locator(".verdict"), "Player 1 to move");
  assert.deepEqual(await cells(), ["Red", "Blue", "", ""]);

  await page.locator(".cells [tabindex='0']").focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await becomes(cells, ["Red", "Blue", "", "Red"]);
  await page.keyboard.press("Enter");
  await sees(page.locator(".verdict"), "The game is a draw");
  await click(page, "Take back");
  await sees(page.locator(".verdict"), "Player 2 to move");
});

test("each failing start has its own refutation, and a stuck strategy gets the verdict's line", async (t) => {
  const { page } = await workbench(t, { "jars.als": JARS });
  await choose(page, { Strategy: "loose", From: "ahead" });
  await click(page, "Verify");
  // The smallest move that it permits from here would win.
  await click(page, "Play from a = 4, b = 1");
  await sees(page.locator(".log"), "The strategy a = 2");
  await click(page, "Show best moves");
  await sees(page.locator(".notes"), /has a flaw.*play a = 1/s);
  await page.locator(".counter.winning").click();
  await sees(page.locator(".verdict.good"), "The strategy is stuck");

  await click(page, "State a claim");
  await choose(page, { Strategy: "gentle" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.bad"), "gentle");
  const blamed = "plus[q.a, q.b] >= minus[plus[p.a, p.b], 1]";
  await becomes(() => marked(page, "suspect"), blamed);
  await click(page, "Play from a = 3, b = 1");
  await sees(page.locator(".duel .note"), /line 7.*the move to a = 1, b = 1 wins/s);
  await becomes(() => marked(page, "suspect"), blamed);

  await retype(page, blamed, "");
  await click(page, "Go on");
  await click(page, "b = 0");
  await sees(page.locator(".verdict.bad"), "The strategy wins");
});

test("a start can be typed in, and one of many moves can be found", async (t) => {
  const { page } = await workbench(t, { "jars.als": JARS });
  const type = async (/** @type {string} */ size) => {
    await page.getByRole("spinbutton", { name: "a", exact: true }).fill(size);
    await page.keyboard.press("Enter");
  };
  await click(page, "Play and solve");
  await type("-1");
  await sees(page.locator(".trouble"), "not a valid position");
  await type("90");
  await sees(page.locator(".move-list"), "36 of 90 moves");
  await page.getByLabel("Find a move").fill("a=77");
  await click(page, "a = 77");
  await sees(page.locator(".log"), /You a = 77.*The computer/s);
});
