// Lessons: the course that `temper init` writes, an instructor's own, and editing only the Alloy of a Markdown model.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { openFile, putCaretBefore, retype, standsBefore } from "./editing.js";
import {
  becomes,
  click,
  ENDLESS,
  folderWith,
  inBothEditors,
  sees,
  serve,
  TEMPER,
  visit,
  workbench,
} from "./harness.js";
import { doFirstLesson, standing } from "./lesson.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

/**
 * @param {TestContext} t
 * @param {Record<string, string>} files
 * @param {string[]} flags
 */
async function course(t, files, ...flags) {
  const folder = folderWith(t, {});
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const page = await visit(t, (await serve(t, folder, "0", ...flags)).url);
  return { page, path: (/** @type {string} */ name) => join(folder, name) };
}

/** @type {(...lines: string[]) => string} */
const block = (...lines) => ["```alloy", ...lines, "```\n"].join("\n");

/** @param {Page} page */
const listedFiles = (page) => page.getByRole("combobox", { name: "File" }).locator("option").allTextContents();

test("a student goes from a wrong answer to a right one, and the progress is kept", async (t) => {
  const folder = folderWith(t, {});
  execFileSync(TEMPER, ["init", folder]);
  const page = await visit(t, (await serve(t, folder, "0")).url);
  await doFirstLesson(page);
  const files = await listedFiles(page);
  assert.deepEqual(files.slice(9, 11), ["9-proof.md", "10-events.md"]);
  assert.equal(files.at(-1), "game.als");

  await page.reload();
  await sees(page.getByRole("link", { name: "1. The rules Done" }), "Done");
  const front = await page.context().newPage();
  await front.goto(page.url());
  await sees(front.locator(".course"), /^1 of/);
  await click(page, "Continue");
  await page.getByRole("button", { name: /^Run here: .*canFinish\*/ }).click();
  await sees(page.locator(".verdict"), /Instance found.*canFinishEarly/);
  await becomes(() => page.locator(".chips .noted").count(), 2);

  // The right answer makes a command fail.
  await openFile(page, "3-square-start.md");
  await retype(
    page,
    "One implies m.post",
    "One and m.pre in PlayableBoard and m.pre.rows != m.pre.cols implies m.post",
  );
  await page.keyboard.press("Control+Shift+Enter");
  await sees(standing(page), "Correct");
  await sees(page.locator(".verdict"), "Counterexample found");
  await becomes(() => page.locator(".chips .noted").count(), 3);
  assert.equal(await page.locator(".chips .bad, .verdict.bad").count(), 0);
  await sees(front.locator(".course"), /^2 of/);
});

const PETS = "sig Pet { likes: set Pet }";
const SHY = `---
title: Shy pets
---

Nobody is <b>bold</b> here. <img src="x" onerror="document.title = 'owned'">

<script>document.title = "owned"</script>

- [script](javascript:alert(1)), [data](data:text/html,x) and [gone](gone.md)
- [the web](https://example.org/), [front](README.md) and [onwards](./step%2010.md#top)

![a cat](https://example.org/cat.png)

| Pet | Likes |
|---|--:|
| *Rex* | 2 |

${block(PETS, "pred shy { some likes }", "run shy")}`;

test("an instructor's course opens on its README, and its text stays text", async (t) => {
  const { page, path } = await course(t, {
    "pets/README.md": "# Pets\n\nStart with [the first step](step%209.md).\n",
    "pets/step 9.md": `\ufeff${SHY.replaceAll("\n", "\r\n")}`,
    "pets/step 10.md": `# Friendly pets\n\n${block(PETS, "run {}")}\n## Exercise\n\nSay that all like all.\n`,
    "pets/references/step 9.als": `${PETS}\npred shy { no likes }\n`,
  });
  await sees(page.locator(".typeset h2"), "Pets");
  assert.deepEqual(await page.locator(".course ol a").allInnerTexts(), ["Shy pets", "Friendly pets"]);
  assert.deepEqual(await listedFiles(page), ["All lessons", "pets/step 9.md", "pets/step 10.md"]);

  await page.getByRole("link", { name: "the first step" }).click();
  const text = page.getByRole("region", { name: "Text" });
  await sees(text, `Nobody is <b>bold</b> here. <img src="x" onerror="document.title = 'owned'">`);
  await sees(text, '<script>document.title = "owned"</script>');
  await sees(text, "[Picture: a cat]");
  await sees(text.locator("td em"), "Rex");
  assert.equal(await text.locator("b, img, script").count(), 0);
  assert.doesNotMatch(await text.innerText(), /title: Shy|---/);
  assert.deepEqual(await text.getByRole("link").allInnerTexts(), ["the web", "front", "onwards"]);
  await sees(text.locator(".excerpt"), "Lines 19–21");

  await click(page, "Check my answer");
  await sees(standing(page), "Too loose and too strict");
  await retype(page, "some likes", "all p: Pet | no p.likes");
  await click(page, "Check my answer");
  await sees(standing(page), "Correct");

  // A verdict does not outlast its reference.
  writeFileSync(path("pets/references/step 9.als"), `${PETS}\npred shy { no liks }\n`);
  await page.locator(".verdict").waitFor({ state: "detached" });
  await click(page, "Check my answer");
  await sees(page.locator(".verdict"), /The reference pets.references.step 9.als cannot be used/);
  await sees(standing(page), "Not checked");

  await click(page, "Lesson");
  await page.getByRole("link", { name: "onwards" }).click();
  await sees(standing(page), "There is no references/step 10.als, so your answer cannot be checked here");
  await click(page, "Commands");
  await click(page, "Run all");
  await sees(page.locator(".verdict.noted"), "Instance found");
  assert.equal(await page.locator(".results .good").count(), 0);
  assert.equal(await page.getByRole("button", { name: "Check my answer" }).count(), 0);
});

test("an answer that reaches a limit is not shown as correct", async (t) => {
  const files = {
    "1.md": block(ENDLESS),
    "references/1.als": ENDLESS.replace(/pred apart .*/, "pred apart { some none }"),
  };
  const { page } = await course(t, files, "--timeout", "0.3");
  await click(page, "Start");
  await click(page, "Check my answer");
  await sees(page.locator(".verdict.doubtful"), "Not decided");
  await sees(standing(page), "Not decided");
  await click(page, "All lessons");
  await sees(page.locator(".course"), "0 of 1 done");
});

test("find goes round the Alloy of a Markdown model, and passes over its prose", async (t) => {
  const { page } = await workbench(t, {
    "m.md": `Cup\n\n${block("sig Cup {}")}\nCup\n\n${block("run { no Cup }")}\nCup\n`,
  });
  await putCaretBefore(page, "sig");
  await page.keyboard.press("Control+f");
  await page.keyboard.type("Cup");
  for (const ahead of [" {}", " }", " {}"]) {
    await page.keyboard.press("Enter");
    await standsBefore(page, ahead);
  }
});

inBothEditors("only the Alloy of a Markdown model is edited, and the whole file is saved", async (t) => {
  const notes = (/** @type {string[]} */ first, /** @type {string[]} */ second) =>
    `# Notes\n\nBefore.\n\n${block(...first)}\nBetween.\n\n${block(...second)}\nAfter.\n`;
  const { page, path } = await workbench(t, { "notes.md": notes(["sig A {}"], ["run {}"]) });
  const shown = () => page.locator(".editor").innerText();
  const saves = async (/** @type {string} */ text) => {
    await page.keyboard.press("Control+s");
    await becomes(() => readFileSync(path("notes.md"), "utf8"), text);
  };
  assert.doesNotMatch(await shown(), /Before|Between|After|```/);

  // Neither key reaches across the edge of a block, and the caret steps over the prose.
  await putCaretBefore(page, "run {}");
  await page.keyboard.press("Backspace");
  await putCaretBefore(page, "run {}");
  for (const key of ["ArrowLeft", "Delete", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.insertText("```alloy\nsig B extends C {}\n```");
  await saves(notes(["sig A {}", "sig B extends C {}", ""], ["run {}"]));
  await sees(page.locator(".problems"), "line 7");

  await page.keyboard.press("Control+a");
  await page.keyboard.insertText("sig D {}");
  await saves(notes(["sig D {}"], [""]));
  await page.keyboard.press("Control+z");
  await saves(notes(["sig A {}", "sig B extends C {}", ""], ["run {}"]));

  await click(page, "Raw text");
  await retype(page, "Between.", "In the *middle*.");
  await sees(page.locator(".typeset em"), "middle");
});
