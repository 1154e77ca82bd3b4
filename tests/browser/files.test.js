// Editing beside another editor, cancelling, and doing without the pointer.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { click, retype, sees, workbench } from "./harness.js";

const SMALL = "sig A {}\nrun { some A }\n";
const names = (/** @type {string} */ prefix, /** @type {number} */ length) =>
  Array.from({ length }, (_, at) => `${prefix}${at}`).join(", ");
const ENDLESS = `enum Pigeon { ${names("P", 30)} }
enum Hole { ${names("H", 29)} }
one sig Loft { nest: Pigeon -> Hole }
crowded: run { all p: Pigeon | some Loft.nest[p] and no Loft.nest[p] & Loft.nest[Pigeon - p] }
empty: run { no nest }`;

test("the page follows a file that changes on disk, and runs its command again", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SMALL });
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Instance found");
  writeFileSync(path("m.als"), `${SMALL}fact { no A }\n`);
  await sees(page.locator(".listing"), "fact { no A }");
  await sees(page.locator(".verdict"), "No instance");
});

test("a change to an opened module is followed too", async (t) => {
  const { page, path } = await workbench(t, { "a.als": "open lib\nrun { some A }\n", "lib.als": "sig A {}\n" });
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Instance found");
  writeFileSync(path("lib.als"), "sig A {");
  await sees(page.locator(".problems .error"), "lib.als");
  writeFileSync(path("lib.als"), "sig A {}\nfact { no A }\n");
  await sees(page.locator(".verdict"), "No instance");
  await click(page, "lib.als:2");
  await sees(page.locator(".mark-pointed"), "no");
});

test("edits in the page and on disk are both kept", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SMALL });
  await retype(page, "some A", "one A");
  writeFileSync(path("m.als"), "sig Theirs {}\n");
  await page.keyboard.press("Control+s");
  await sees(page.getByRole("alert"), "has changed on disk");
  await click(page, "Save mine as a copy");
  await click(page, "Create");
  await page.waitForURL(/m-copy/);
  assert.equal(readFileSync(path("m.als"), "utf8"), "sig Theirs {}\n");
  assert.equal(readFileSync(path("m-copy.als"), "utf8"), SMALL.replace("some", "one"));

  await page.getByRole("combobox", { name: "File" }).selectOption("m.als");
  await click(page, "Discard mine");
  await sees(page.locator(".listing"), "Theirs");
});

test("an empty folder offers a new model, and a deleted one can be put back", async (t) => {
  const { page, path } = await workbench(t, {});
  await click(page, "New model");
  await page.keyboard.type("graph\n");
  await sees(page.locator(".chips"), "show");
  rmSync(path("graph.als"));
  await sees(page.getByRole("alert"), "no longer on disk");
  await click(page, "Save");
  await sees(page.locator(".toolbar"), "Saved");
  assert.match(readFileSync(path("graph.als"), "utf8"), /sig Node/);
});

test("a command can be cancelled, and a server that is gone is named", async (t) => {
  const { page, server } = await workbench(t, { "m.als": ENDLESS });
  await click(page, "run crowded");
  await click(page, "Cancel");
  await sees(page.locator(".verdict"), "Cancelled");
  await click(page, "run empty");
  await sees(page.locator(".verdict"), "Instance found");
  server.kill();
  await sees(page.getByRole("alert"), "is temper serve still running?");
});

test("a time-out is shown as unknown", async (t) => {
  const { page } = await workbench(t, { "m.als": ENDLESS }, "--timeout", "0.3");
  await click(page, "Run");
  await sees(page.locator(".verdict.doubtful"), "Unknown");
  await sees(page.locator(".results .diagnostics"), "time limit of 0.3 s");
});

test("the keyboard alone edits, leaves the editor, runs and reaches every control", async (t) => {
  const { page } = await workbench(t, { "m.als": SMALL });
  const editor = page.getByRole("textbox", { name: "Model" });
  const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  const tabTo = async (/** @type {string} */ name) => {
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert(presses < 40, `Tab does not reach ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("Model");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("fact {\nlone A");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.type("}");
  assert.equal(await editor.inputValue(), `${SMALL}fact {\n  lone A\n}`);

  await page.keyboard.press("Escape");
  await tabTo("Run");
  await page.keyboard.press("Enter");
  await sees(page.locator(".verdict"), "Instance found");
  await tabTo("Tables");
  await page.keyboard.press("Enter");
  await sees(page.locator(".tables"), "A$0");
  assert.equal(await focused(), "Tables");
  await tabTo("Evaluator");
  await page.keyboard.type("#A\n");
  await sees(page.locator(".answer"), "1");
});
