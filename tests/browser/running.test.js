// Starting and cancelling commands, and what the page says when it cannot.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { openFile, putCaretBefore, retype } from "./editing.js";
import { becomes, choose, click, ENDLESS, inBothEditors, sees, spec, workbench } from "./harness.js";

inBothEditors("Ctrl+Enter on any line of a command runs that command, and so does its arrow", async (t) => {
  const model = "sig A {}\nfirst: run {}\nsecond: run {\n  no A\n} for 2\nthird: run {} fourth: run { one A }\n";
  const { page } = await workbench(t, { "m.als": model });
  for (const [place, label] of Object.entries({ "no A": "second", "one A": "fourth", "for 2": "second" })) {
    await putCaretBefore(page, place);
    await page.keyboard.press("Control+Enter");
    await sees(page.locator(".verdict"), `run ${label}`);
  }
  assert.equal(await page.locator(".editor .runs").count(), 3);
  const arrow = page.locator(".editor .runs").last();
  await arrow.click({ position: { x: 10, y: 10 } });
  await sees(page.locator(".verdict"), "run third");
});

test("beside a runaway, another command runs or waits, and all can be seen and cancelled from another file", async (t) => {
  const { page } = await workbench(t, { "a.als": `${ENDLESS}packed: run apart\nlast: run {}\n`, "b.als": "run {}" });
  const activity = page.getByRole("group", { name: "Being solved" });
  await click(page, "run crowded");
  await sees(page.locator(".verdict"), "Solving");
  await click(page, "run empty");
  await sees(page.locator(".verdict"), "Instance found");
  await click(page, "run packed");
  await sees(activity, /crowded.*packed/s);
  await click(page, "run last");
  await sees(page.locator(".verdict"), "Waiting for its turn");

  await openFile(page, "b.als");
  await sees(activity, /a\.als: run crowded.*1 waiting/s);
  await click(page, "Cancel run packed");
  await sees(activity, /^a\.als: run crowded$/);
  await click(page, "a.als: run crowded");
  await sees(page.locator(".verdict"), /Instance found.*run last/s);
  await page.keyboard.press("Control+.");
  await becomes(() => activity.textContent(), "");
});

test("a double click on Run runs, and what was cancelled stays so when the disk changes", async (t) => {
  const { page, path } = await workbench(t, { "m.als": ENDLESS });
  const activity = page.getByRole("group", { name: "Being solved" });
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Solving");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await sees(activity, "crowded");
  await sees(page.locator(".verdict"), "Solving");

  await click(page, "Cancel");
  await sees(page.locator(".verdict"), "Cancelled");
  writeFileSync(path("m.als"), `${ENDLESS}added: run {}\n`);
  await sees(page.locator(".chips"), "added");
  assert.equal(await page.locator(".verdict").innerText(), "Cancelled");
  assert.equal(await activity.textContent(), "");
});

test("Run on a model with errors says that nothing ran", async (t) => {
  const { page } = await workbench(t, { "m.als": "sig A {}\nrun { some A }\n" });
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Instance found");
  await retype(page, "some A", "some B");
  await click(page, "Run");
  await sees(page.locator(".verdict"), /Nothing ran.*1 error/s);
  assert.doesNotMatch(await page.locator(".results").innerText(), /Instance found/);
  await retype(page, "some B", "no A");
  await sees(page.locator(".outdated"), "has changed");
});

test("a time-out is shown as unknown", async (t) => {
  const { page } = await workbench(t, { "m.als": ENDLESS }, "--timeout", "0.3");
  await click(page, "Run");
  await sees(page.locator(".verdict.doubtful"), "Unknown");
  await sees(page.locator(".results .diagnostics"), "time limit of 0.3 s");
});

test("hints name the page's own controls, and those do what the flags do", async (t) => {
  const model = `sig Link { to: lone Link }
pred ends[l: Link] { no l.to or ends[l.to] }
deep: run { some l: Link | some l.to and ends[l] }
var sig Lit in Link {}
forever: check { always Lit in Link } for 1 but 1.. steps
`;
  const files = { "a.als": model, "game.als": spec("games/break-chomp.als"), "old.als": "sig after {}" };
  const { page } = await workbench(t, files);
  const namesNoFlag = async () => assert.doesNotMatch(await page.locator("main.split").innerText(), /Hint:.*--\w/);
  await click(page, "run deep");
  await sees(page.locator(".results .diagnostics"), "the button “Unroll the recursion”");
  await namesNoFlag();
  await click(page, "Unroll the recursion");
  await sees(page.locator(".result"), /Instance found.*unrolled 3 levels/s);

  await click(page, "check forever");
  await sees(page.locator(".results .diagnostics"), "the button “Look for a proof”");
  await click(page, "Look for a proof");
  await sees(page.locator(".verdict"), "No counterexample");

  await openFile(page, "game.als");
  await choose(page, { Strategy: "returnSquare", From: "playable" });
  await click(page, "Verify");
  await sees(page.locator(".results .diagnostics"), "the list “From”");
  await namesNoFlag();
  await openFile(page, "old.als");
  await sees(page.locator(".problems"), "choose another name");
  await namesNoFlag();
});
