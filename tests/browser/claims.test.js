// `temper verify` in the page, and games against a strategy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { retype } from "./editing.js";
import { choose, click, GROOVE_END, sees, spec, workbench } from "./harness.js";

const BREAK = { "break.als": spec("games/break-chomp.als") };
const TAKE_ONE_OR_TWO = `sig Position { n: Int }
pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { q.n = p.n.minus[1] or q.n = p.n.minus[2] }
pred five[p: Position] { p.n = 5 }
pred takeTwo[p, q: Position] {
  q.n = p.n.minus[2]
}`;

test("returning a square is proved, and beats the user", async (t) => {
  const { page } = await workbench(t, BREAK);
  await choose(page, { Strategy: "returnSquare", From: "notSquare", Method: "Proof" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), /Proved.*games of any length/s);
  assert((await page.locator(".obligations > .good").count()) >= 3);

  await click(page, "Play against it");
  await choose(page, { Start: "rows = 3, cols = 4" });
  await sees(page.locator(".verdict"), /Your move.*rows = 3, cols = 3/s);
  await page.getByRole("button", { name: "leave 1×3" }).click(GROOVE_END);
  await sees(page.locator(".verdict"), "The strategy wins");
  await click(page, "Undo");
  await sees(page.locator(".verdict"), /Your move.*rows = 3, cols = 3/s);
});

test("a false claim shows its play, and the line that leaves the strategy stuck", async (t) => {
  const { page } = await workbench(t, BREAK);
  await choose(page, { Strategy: "returnSquare", From: "playable" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.bad"), "Fails (stuck)");
  await sees(page.locator(".stage h3"), "2 × 2");
  assert.equal((await page.locator(".mark-suspect").allTextContents()).join(""), "q.rows = q.cols");
  await click(page, "Play from rows = 3, cols = 3");
  await sees(page.locator(".verdict"), /is stuck.*4 legal moves, but returnSquare permits none/s);
  await click(page, "Back to the verdict");

  await choose(page, { Claim: "Exactly these lose", Losing: "square" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), /Holds.*100 starts/s);
});

test("in a game with no bar, the user's reply gets the strategy stuck", async (t) => {
  const { page } = await workbench(t, { "take.als": TAKE_ONE_OR_TWO });
  await choose(page, { From: "five" });
  await click(page, "Play against it");
  await click(page, "n = 1");
  await sees(page.locator(".verdict"), "The strategy is stuck");
  await sees(page.locator(".duel .suspect"), /line 6.*rules out n = 0/s);

  await retype(page, "{\n  q.n = p.n.minus[2]", "{ q.n.rem[3] = 0");
  await sees(page.locator(".outdated"), "has changed");
  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".verdict.good"), "Holds");

  await retype(page, "p.n = 5", "p.n < 0");
  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".results .diagnostics .error"), "no position");
});
