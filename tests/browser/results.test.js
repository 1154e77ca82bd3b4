// A result follows the text that it is about, and never looks current once that has changed.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { holds, marked, openFile, retype, standsBefore } from "./editing.js";
import { becomes, choose, click, holdBack, inBothEditors, sees, workbench } from "./harness.js";

const MAIN = "open lib\nrun { some Key }\n";
const LIB = "sig Key {}\nfact { no Key }\n";

test("a module's unsaved edits are used, and marked in the list of files", async (t) => {
  const { page } = await workbench(t, { "a.als": MAIN, "lib.als": LIB });
  await click(page, "Run");
  await sees(page.locator(".verdict"), "No instance");
  await openFile(page, "lib.als");
  await retype(page, "no Key", "one Key");
  await openFile(page, "a.als");
  await sees(page.locator(".outdated"), "has changed");
  assert.deepEqual(await page.getByLabel("File").locator("option").allTextContents(), ["a.als", "lib.als (edited)"]);
  await click(page, "Run");
  await sees(page.locator(".verdict"), "Instance found");
  await sees(page.getByRole("note"), "unsaved edits to lib.als");
});

test("a proof is stale if its module changed while the model did not open it, or the claim is another", async (t) => {
  const rules = `sig Position { n: Int }
pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { q.n = p.n.minus[1] }
`;
  const game = "open rules\npred top[p: Position] { p.n = 1 }\npred take[p, q: Position] { q.n = 0 }\n";
  const { page, path } = await workbench(t, { "game.als": game, "rules.als": rules });
  const outdated = page.locator(".outdated");
  await choose(page, { Strategy: "take", From: "top", Method: "Proof" });
  await click(page, "Verify");
  await sees(page.locator(".verdict"), "Proved");
  await choose(page, { From: "anywhere" });
  await sees(outdated, "another claim");
  await choose(page, { From: "top" });
  await outdated.waitFor({ state: "hidden" });

  await retype(page, "open rules", "open ruls");
  await sees(page.locator(".problems"), "ruls");
  writeFileSync(path("rules.als"), rules.replace("minus[1]", "minus[2]"));
  const reading = await holdBack(page, "parse");
  await retype(page, "open ruls", "open rules");
  assert(await outdated.isVisible(), "before the model is read again");
  await reading.release();
  await sees(page.locator(".problems"), "No problems");
  assert(await outdated.isVisible(), "after it is read again");
});

inBothEditors("a core's marks and links follow edits above and below it", async (t) => {
  const { page } = await workbench(t, { "m.als": "sig Key {}\nfact { no Key }\nrun { some Key }\n// end\n" });
  await click(page, "Run");
  await becomes(() => marked(page, "core", "suspect"), "no Keysome Key");
  await retype(page, "sig Key {}", "// two more\n// lines\nsig Key {}");
  await retype(page, "// end", "sig Lock {}");
  await retype(page, "fact {", "fact Lost {");
  await becomes(() => marked(page, "core", "suspect"), "no Keysome Key");
  await page.locator(".core li", { hasText: "no Key" }).getByRole("button", { name: "line 4" }).click();
  await standsBefore(page, "no Key");
  await retype(page, "no Key", "no Lock");
  await becomes(() => marked(page, "core", "suspect"), "some Key");
});

test("an unnamed command keeps its result when another is put above it, and that has none", async (t) => {
  const { page } = await workbench(t, { "m.als": "sig A {}\nrun { some A }\nrun { some none }\n" });
  const moods = () => page.locator(".chips .icon").evaluateAll((icons) => icons.map((it) => it.classList[1]));
  await click(page, "Run all");
  await becomes(moods, ["good", "bad"]);
  await retype(page, "sig A {}", "sig A {}\nrun { no A }");
  await becomes(moods, ["run", "good", "bad"]);
  assert.equal(await page.locator(".chips .stale").count(), 2);

  await retype(page, "run { some none }", "// gone");
  await becomes(moods, ["run", "good"]);
  await retype(page, "// gone", "run { one A } run { some none }");
  await becomes(moods, ["run", "good", "run", "bad"]);
});

inBothEditors("a core stays and is marked in the module that its link leads to, and Back returns", async (t) => {
  const { page } = await workbench(t, { "a.als": MAIN, "lib.als": LIB });
  await click(page, "Run");
  await click(page, "lib.als:2");
  await holds(page, LIB);
  await becomes(() => marked(page, "core", "suspect"), "no Key");
  await sees(page.locator(".core"), "some Key");
  await page.goBack();
  await holds(page, MAIN);
  await becomes(() => marked(page, "core", "suspect"), "some Key");

  await page.goForward();
  await holds(page, LIB);
  await retype(page, "no Key", "one Key");
  await sees(page.locator(".outdated"), "has changed");
  await page.keyboard.press("Control+Enter");
  await sees(page.locator(".verdict"), "Instance found");
  await click(page, "Back to a.als");
  await holds(page, MAIN);
});
