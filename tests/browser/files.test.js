// Making and saving files beside another editor, a server that goes away, and doing without the pointer.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { holds, retype } from "./editing.js";
import { becomes, click, holdBack, inBothEditors, sees, serve, workbench } from "./harness.js";

const SMALL = "sig A {}\nrun { some A }\n";

test("the page follows a file that changes on disk, and runs its command again", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SMALL });
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Instance found");
  writeFileSync(path("m.als"), `${SMALL}fact { no A }\n`);
  await sees(page.locator(".editor"), "fact { no A }");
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
  await sees(page.locator(".editor"), "Theirs");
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

test("a new model may have a dot in its name or lie in a new folder, and a taken name is told as it is", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SMALL });
  for (const name of ["lab1.2", "hw/week 1/lab"]) {
    await click(page, "New");
    await page.keyboard.type(`${name}\n`);
    await becomes(() => page.title(), `${name}.als · temper`);
    assert.match(readFileSync(path(`${name}.als`), "utf8"), /sig Node/);
  }
  await click(page, "New");
  await page.keyboard.type("m\n");
  await sees(page.getByRole("dialog").getByRole("alert"), /^m\.als exists/);
});

inBothEditors("Save works while it is held through a redraw, and Ctrl+S with Caps Lock", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SMALL });
  const onDisk = () => readFileSync(path("m.als"), "utf8");
  const reading = await holdBack(page, "parse");
  await retype(page, "some A", "no A");
  await page.getByRole("button", { name: "Save" }).hover();
  await page.mouse.down();
  await reading.release();
  await page.mouse.up();
  await becomes(onDisk, SMALL.replace("some", "no"));

  await retype(page, "no A", "one A");
  await page.locator("body").dispatchEvent("keydown", { key: "S", code: "KeyS", ctrlKey: true });
  await becomes(onDisk, SMALL.replace("some", "one"));
});

test("when the server is back, the page stops saying that it is gone and knows its options", async (t) => {
  const { page, server, path } = await workbench(t, { "m.als": SMALL });
  const { port } = new URL(page.url());
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Instance found");
  server.kill();
  await once(server, "exit");
  await sees(page.getByRole("alert"), "is temper serve still running?");
  await page.keyboard.press("Control+s");
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Nothing ran");

  await serve(t, path(""), port, "--no-overflow");
  await page.getByText("does not answer").first().waitFor({ state: "hidden" });
  await sees(page.locator(".problems"), "No problems");
  assert.doesNotMatch(await page.locator("body").innerText(), /does not answer/);
  await sees(page.locator(".outdated"), "has changed");
});

inBothEditors("the keyboard alone edits, leaves the editor, runs and reaches every control", async (t) => {
  const { page } = await workbench(t, { "m.als": SMALL });
  const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  const tabTo = async (/** @type {string} */ name) => {
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert(presses < 40, `Tab does not reach ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("Model");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("fact {\nlone A\n}");
  await holds(page, `${SMALL}fact {\n  lone A\n}`);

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
