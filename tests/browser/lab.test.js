// The Chomp lab, done in the page.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { retype } from "./editing.js";
import {
  becomes,
  click,
  evaluate,
  folderWith,
  inBothEditors,
  sees,
  spec,
  TEMPER,
  visit,
  workbench,
} from "./harness.js";

const LAB = { "chomp.als": spec("chomp.als") };

inBothEditors("a typo is marked as one types, and the mended model runs and is saved", async (t) => {
  const { page, path } = await workbench(t, LAB);
  await retype(page, "winner[Two]", "winner[Twoo]");
  await sees(page.locator(".editor .mark-error"), "Twoo");
  await sees(page.getByRole("region", { name: "Problems" }), /Twoo.*mean Two/s);
  await retype(page, "winner[Twoo]", "winner[Two] and first.rows = 9");
  await sees(page.getByRole("region", { name: "Problems" }), "No problems");

  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".verdict"), /Instance found.*run twoCanWin/s);
  await sees(page.locator(".stage h3"), /^9 × /);
  assert.equal(readFileSync(path("chomp.als"), "utf8"), LAB["chomp.als"]);
  await page.keyboard.press("Control+s");
  await sees(page.locator(".toolbar"), "Saved");
  assert.match(readFileSync(path("chomp.als"), "utf8"), /winner\[Two\] and first.rows = 9/);
});

test("the buggy strategy passes with a warning, and its core is marked beside a near miss", async (t) => {
  const { page } = await workbench(t, LAB);
  await click(page, "check BuggyWorks");
  await sees(page.locator(".verdict.warned"), "No counterexample");
  await sees(page.locator(".results .diagnostics"), /excluded-start.*7 of .*49/s);

  await click(page, "run playerOneStrategyBuggyAllowsSquareStart");
  await sees(page.locator(".verdict"), "No instance");
  const marked = page.locator(".editor :is(.mark-core, .mark-suspect)");
  await sees(marked, "first");
  const text = (await marked.allTextContents()).join("");
  assert(text.includes("m.post.rows = m.post.cols") && text.includes("first.rows = first.cols"), text);
  assert(!text.includes("m.pre.player = One"), text);
  await sees(page.getByRole("region", { name: "Near miss" }), /in line \d+, and meets all the others/);
  assert.equal(await evaluate(page, "PlayerOneStrategyBuggy and first.rows = first.cols"), "false");

  await page.locator(".core li", { hasText: "first.rows = first.cols" }).getByRole("button").click();
  assert.equal((await page.locator(".mark-pointed").allTextContents()).join(""), "first.rows = first.cols");
});

test("the counterexample starts on a square, and can be stepped through and asked about", async (t) => {
  const { page } = await workbench(t, LAB);
  await click(page, "check StrategyWorks");
  await sees(page.locator(".stage h3"), /^(\d) × \1$/);
  await sees(page.locator(".steps"), /winner\[One\].*false/s);
  assert.equal(await page.locator(".stage .soap").count(), 1);

  await click(page, "Next Board");
  await sees(page.locator(".stage"), /player\s*Two.*reached by/s);
  await page.keyboard.press("ArrowRight");
  await sees(page.getByRole("group", { name: "Board", exact: true }), "State 2 of 0–4");
  const [rows, cols] = [await evaluate(page, "first.next.next.rows"), await evaluate(page, "first.next.next.cols")];
  assert.equal(await page.locator(".stage h3").innerText(), `${rows} × ${cols}`.replace(/[{}]/g, "").replace("-", "−"));

  const stills = () => page.locator(".stills").innerText();
  const first = await stills();
  await click(page, "Next counterexample");
  await sees(page.getByRole("group", { name: "counterexample" }), "2");
  await click(page, "Previous counterexample");
  assert.equal(await stills(), first);
});

test("run all gives each command its verdict, and a check that holds can be asked why", async (t) => {
  const { page } = await workbench(t, LAB);
  await click(page, "Run all");
  const commands = await page.locator(".chips button").count();
  await becomes(() => page.locator(".chips :is(.good, .expected, .warned)").count(), commands);
  await click(page, "check NonSquareWorks");
  await click(page, "Show why it holds");
  await sees(page.locator(".core"), "this must be false");
  await click(page, "Try other scopes");
  await sees(page.getByRole("region", { name: "At other scopes" }), "no counterexample (as written)");
});

test("check --html gives the same results in one file, with or without scripts", async (t) => {
  const cwd = folderWith(t, LAB);
  assert.equal(spawnSync(TEMPER, ["check", "chomp.als", "--html", "lab.html"], { cwd }).status, 0);
  const url = pathToFileURL(join(cwd, "lab.html")).href;
  const page = await visit(t, url);
  await click(page, "check StrategyWorks");
  await sees(page.locator(".stage h3"), /^(\d) × \1$/);
  await click(page, "Graph");
  await sees(page.locator(".drawing .atom"), "Move$0");
  await click(page, "run playerOneStrategyBuggyAllowsSquareStart");
  await sees(page.locator(".core"), "first.rows = first.cols");
  await sees(page.getByRole("region", { name: "Near miss" }), "false");

  await sees((await visit(t, url, { javaScriptEnabled: false })).locator("#plain"), /StrategyWorks: counterexample/);
});
