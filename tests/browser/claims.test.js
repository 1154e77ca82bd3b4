// `temper verify` and `temper synthesize` in the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { holds, marked, openFile, retype, textOf } from "./editing.js";
import { becomes, choose, click, sees, spec, workbench } from "./harness.js";

const BREAK = { "break.als": spec("games/break-chomp.als") };
const MATCHES = `sig Position { n: Int }
pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { q.n = p.n.minus[1] or q.n = p.n.minus[2] }
pred five[p: Position] { p.n = 5 }
pred takeTwo[p, q: Position] { q.n = p.n.minus[2] }
pred takeOne[p, q: Position] { q.n = p.n.minus[1] }
pred leave[p: Position, k: Int] { k = 3 }
`;
const CANDLES = `enum Child { Ada, Bo }
one sig Cake { var lit: Int, var turn: Child }
pred blow { Cake.lit' >= 0 and minus[Cake.lit, Cake.lit'] in 1 + 2 and turn' != turn }
pred rest { Cake.lit = 0 and lit' = lit and turn' = turn }
fact { Cake.turn = Ada and Cake.lit > 0 and always (blow or rest) }
pred adaWins { eventually (Cake.lit = 0 and Cake.turn = Bo) }
pred thirds { always (Cake.turn = Ada and Cake.lit > 0 implies rem[Cake.lit', 3] = 0) }
anywhere: check { Cake.lit > 2 and thirds implies adaWins } for 8 steps
fair: check { rem[Cake.lit, 3] != 0 and thirds implies adaWins } for 8 steps
lit: check { always Cake.lit >= 0 } for 3 steps
`;
const PLOTS = `enum Plot { A1, B1, A2, B2 }
enum Crop { Oats, Rye }
one sig Farm { var sown: Plot -> lone Crop, var turn: Crop }
pred sow[p: Plot] { no Farm.sown[p] and Farm.sown' = Farm.sown + p -> Farm.turn and turn' != turn }
fact { no sown and Farm.turn = Oats }
fact { always ((some p: Plot | sow[p]) or (Plot in Farm.sown.Crop and sown' = sown and turn' = turn)) }
pred topRow { always (Farm.turn = Oats and Plot not in Farm.sown.Crop implies (no sown implies sow[A1] else sow[B1])) }
top: check { topRow implies eventually A1 + B1 in Farm.sown.Oats } for 6 steps
`;
const ODD = `sig Position { n: Int }
pred valid[p: Position] { p.n >= 1 and p.n <= 5 }
pred move[p, q: Position] { q.n = minus[p.n, 1] }
pred isOdd[n: Int] { n = 1 or (n > 2 and isOdd[minus[n, 2]]) }
pred odd[p: Position] { isOdd[p.n] }
`;

test("a proof shows its obligations, and a false claim its play, its range and its line", async (t) => {
  const { page } = await workbench(t, BREAK);
  await choose(page, { Strategy: "returnSquare", From: "notSquare", Method: "Proof" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), /Proved.*games of any length/s);
  assert((await page.locator(".obligations > .good").count()) >= 3);

  await choose(page, { From: "playable", Method: "Every play" });
  await sees(page.locator(".outdated"), "another claim");
  await click(page, "Verify");
  await sees(page.locator(".verdict.bad"), /False \(stuck\).*99 starts with integers within 10 of zero/s);
  await sees(page.locator(".play-stills"), "2 × 2");
  await becomes(() => marked(page, "suspect"), "q.rows = q.cols");

  // The verdict is stale now, and its keys would name other positions.
  await choose(page, { Strategy: "cutToOneRow", From: "notSquare" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.bad"), "False (loses)");
  await retype(page, "{ rows, cols: Int }", "{ cols, rows: Int }");
  await click(page, "Play from rows = 2, cols = 3");
  await sees(page.locator(".verdict"), "Your move");
  await page.getByLabel("Board with rows of 3 tiles").waitFor();
  assert.equal(await page.getByRole("spinbutton", { name: "rows" }).inputValue(), "2");
});

test("the form keeps its claim through a renaming and a reload, and names what has the wrong shape", async (t) => {
  const { page } = await workbench(t, { "matches.als": MATCHES });
  const chosen = (/** @type {string} */ name) =>
    page.getByRole("combobox", { name, exact: true }).locator(":checked").textContent();
  await choose(page, { From: "five" });
  await page.getByLabel("Up to").fill("");
  await click(page, "Verify");
  await sees(page.locator(".verdict.bad"), /Claim: takeTwo wins.*Of 1 start, 1 fails/s);

  await retype(page, "takeTwo", "grabTwo");
  await becomes(() => chosen("Strategy"), "takeTwo (not in the model)");
  await sees(page.locator(".outdated"), "has changed");
  await click(page, "Verify");
  await sees(page.locator(".results .error"), "no predicate takeTwo");

  await choose(page, { Strategy: "leave: k is not a Position" });
  await click(page, "Verify");
  await sees(page.locator(".results .error"), /leave has the wrong shape.*pred leave\[p, q: Position\]/s);

  await choose(page, { Claim: "These all win", Winning: "five" });
  await click(page, "Save");
  await sees(page.locator(".toolbar"), "Saved");
  await page.reload();
  await becomes(() => chosen("Claim"), "These all win");
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), /Holds.*five.*the only start,/s);
});

test("a model that is nearly a game gets the error that verify gives", async (t) => {
  const { page } = await workbench(t, { "matches.als": MATCHES });
  for (const [right, wrong, error] of /** @type {const} */ ([
    ["pred valid", "pred allowed", "there is no predicate valid"],
    ["pred move", "pred moves", "there is no predicate move"],
    ["sig Position", "one sig Position", "cannot be limited to one atom"],
    ["pred five", "fact { all p: Position | p.n < 9 } pred five", "Position"],
  ])) {
    await retype(page, right, wrong);
    await sees(page.locator(".results .error"), error);
    await sees(page.locator(".problems .error"), error);
    await retype(page, wrong, right);
    await sees(page.locator(".problems"), "No problems");
  }
});

test("a check on a model of traces is verified as a game", async (t) => {
  const { page } = await workbench(t, { "candles.als": CANDLES });
  await click(page, "check lit");
  await sees(page.locator(".verdict"), "No counterexample");
  assert.equal(await page.getByRole("button", { name: "Verify as a game" }).count(), 0);

  await click(page, "check anywhere");
  await click(page, "Verify as a game");
  await sees(page.locator(".verdict.bad"), "False (stuck)");
  await sees(page.locator(".turns"), /Start at.*lit = 3, turn = Ada/);
  await becomes(() => marked(page, "suspect"), "rem[Cake.lit', 3] = 0");

  await choose(page, { Check: "fair" });
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), /Holds.*against every reply/is);
  await page.getByLabel("Strategy's turn").fill("turn = Bo");
  await page.keyboard.press("Enter");
  await sees(page.locator(".verdict.bad"), /False.*turn = Bo/s);
});

test("the play that refutes a check is drawn on its board, and recursion gets a depth", async (t) => {
  const { page } = await workbench(t, { "plots.als": PLOTS, "odd.als": ODD });
  await choose(page, { Claim: "Exactly these lose" });
  await click(page, "Verify");
  await sees(page.locator(".results .error"), /calls itself.*Recursion depth/s);
  await page.getByLabel("Recursion depth").fill("2");
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), "Holds");

  await openFile(page, "plots.als");
  await click(page, "Claims");
  await click(page, "Verify");
  await sees(page.locator(".verdict.bad"), "False (stuck)");
  assert.equal(await page.locator(".play-stills .cells").count(), 3);
  assert.deepEqual(await page.locator(".cells").nth(1).locator("td").allTextContents(), ["Oats", "", "", ""]);
});

test("the rule is found, mapped, and added as one step of undo", async (t) => {
  const { page } = await workbench(t, { "matches.als": MATCHES });
  await click(page, "Find the rule");
  await click(page, "Find");
  await sees(page.locator(".verdict.good"), "Proved");
  await sees(page.locator(".words"), "The player to move loses exactly when n is a multiple of 3.");
  await sees(page.locator(".map .losing"), "57");
  assert.deepEqual((await page.locator(".map .losing").allTextContents()).slice(0, 3), ["0", "3", "6"]);

  await click(page, "Add to the model");
  await sees(page.locator(".rule"), "at the end of the model");
  assert.match(await textOf(page), /pred isLosing/);
  await click(page, "State a claim");
  await click(page, "Verify");
  await sees(page.locator(".verdict.good"), "Holds: isLosing");
  await page.getByRole("textbox", { name: "Model" }).press("Control+z");
  await holds(page, MATCHES);
});

test("a limit is never shown as a pass", async (t) => {
  const { page } = await workbench(t, BREAK, "--timeout", "1.5");
  await choose(page, { Strategy: "returnSquare", From: "notSquare" });
  await page.getByLabel("Up to").fill("100000");
  await click(page, "Verify");
  await sees(page.locator(".verdict.doubtful"), "Unknown");
  await click(page, "Play and solve");
  await page.getByRole("spinbutton", { name: "rows" }).fill("900000");
  await page.keyboard.press("Enter");
  await choose(page, { "First move": "The opponent" });
  await sees(page.locator(".trouble"), /time|limit/);
  assert.equal(await page.locator(".verdict.good").count(), 0);
});
