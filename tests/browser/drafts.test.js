// No text is lost: not to a reload, to the disk, to another tab or to a click.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { holds, marked, openFile, retype } from "./editing.js";
import { becomes, click, inBothEditors, sees, workbench } from "./harness.js";

const SAVED = "sig Lamp {}\nrun { some Lamp }\n";
const MINE = SAVED.replace("some", "one");
const THEIRS = SAVED.replace("Lamp {}", "Lamp, Plug {}");

/** @param {import("playwright-core").Page} page */
const draftKeys = (page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("draft")));

inBothEditors("a draft is back after a reload, and is forgotten once it is saved", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SAVED });
  await retype(page, "some", "one");
  await page.reload();
  await holds(page, MINE);
  await sees(page.getByRole("status"), "Edited");
  assert.equal(readFileSync(path("m.als"), "utf8"), SAVED);
  await click(page, "Save");
  await becomes(() => draftKeys(page), []);
  assert.equal(readFileSync(path("m.als"), "utf8"), MINE);
});

test("a file that is deleted on disk is back after a reload, edited or not", async (t) => {
  const { page, path } = await workbench(t, { "a.als": SAVED, "b.als": THEIRS });
  await retype(page, "some", "one");
  await openFile(page, "b.als");
  rmSync(path("a.als"));
  rmSync(path("b.als"));
  await page.reload();
  await holds(page, THEIRS);
  await sees(page.getByRole("status"), "Not on disk");
  await openFile(page, "a.als");
  await holds(page, MINE);
  await click(page, "Save");
  await sees(page.getByRole("status"), "Saved");
  assert.equal(readFileSync(path("a.als"), "utf8"), MINE);
});

inBothEditors("a conflict shows both versions, and undo brings back the one that lost", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SAVED });
  await retype(page, "some", "one");
  writeFileSync(path("m.als"), THEIRS);
  await sees(page.getByRole("region", { name: "On disk" }).locator(".mark-differs"), "Plug");
  assert.equal(await marked(page, "differs"), "one");
  await click(page, "Discard mine");
  await holds(page, THEIRS);
  await page.keyboard.press("Control+z");
  await holds(page, MINE);

  writeFileSync(path("m.als"), "sig Late {}\n");
  await click(page, "Keep mine");
  await becomes(() => readFileSync(path("m.als"), "utf8"), MINE);
  await page.keyboard.press("Control+z");
  await holds(page, "sig Late {}\n");
});

inBothEditors("undo brings back what another editor saved an older buffer over, even after a reload", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SAVED });
  await retype(page, "some", "one");
  await click(page, "Save");
  await sees(page.getByRole("status"), "Saved");
  writeFileSync(path("m.als"), SAVED);
  await holds(page, SAVED);
  await page.reload();
  await page.getByRole("textbox", { name: "Model" }).press("Control+z");
  await holds(page, MINE);

  await click(page, "Save");
  await sees(page.getByRole("status"), "Saved");
  writeFileSync(path("m.als"), THEIRS);
  await click(page, "Undo");
  await holds(page, MINE);
});

test("two tabs share one draft", async (t) => {
  const { page, path } = await workbench(t, { "m.als": SAVED });
  const other = await page.context().newPage();
  await other.goto(page.url());
  await retype(page, "some", "one");
  await holds(other, MINE);
  await retype(other, "Lamp {}", "Lamp, Plug {}");
  const both = THEIRS.replace("some", "one");
  await holds(page, both);
  await click(other, "Save");
  await becomes(() => readFileSync(path("m.als"), "utf8"), both);
  await holds(page, both);
  await sees(page.getByRole("status"), "Saved");
});

test("a damaged draft or one of another format is left alone, and a browser without room says so", async (t) => {
  const { page } = await workbench(t, { "m.als": SAVED });
  await retype(page, "some", "one");
  const [key = ""] = await draftKeys(page);
  const later = key.replace("draft 1", "draft 2");
  await page.evaluate(
    ({ key, later }) => {
      localStorage.setItem(later, localStorage.getItem(key) ?? "");
      localStorage.setItem(key, '{"text": 7}');
    },
    { key, later },
  );
  await page.reload();
  await holds(page, SAVED);
  assert((await draftKeys(page)).includes(later));

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await retype(page, "some", "one");
  await sees(page.getByRole("alert"), "cannot keep your edits");
});
