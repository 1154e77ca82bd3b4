// Typing: undo, indentation, brackets, finding, and what the language service adds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { holds, marked, openFile, putCaretBefore, retype, select, standsBefore, textOf } from "./editing.js";
import { becomes, click, inBothEditors, sees, workbench } from "./harness.js";

const LONG = Array.from({ length: 700 }, (_, at) => `// line ${at}\n`);
const SHELVES = `open util/ordering[Shelf]
open stock
sig Shelf { holds: set Book }
// 📚 Every book is somewhere.
fact { /* 📚 */ Book in Shelf.holds and some first.holds.author }
`;
const STOCK = `sig Person {}

// What a <b>reader</b> borrows.
sig Book { author: Person, authority: Person }
`;

inBothEditors("undo goes by words, and each file keeps its history and its scroll", async (t) => {
  const text = LONG.join("");
  const { page } = await workbench(t, { "a.als": text, "b.als": "sig B {}\n" });
  await putCaretBefore(page, "line 400");
  await page.keyboard.type("three more words");
  const line = page.locator(".editor .comment", { hasText: "three more words" });
  await line.scrollIntoViewIfNeeded();
  const top = async () => Math.round((await line.boundingBox())?.y ?? 0);
  const before = await top();

  await openFile(page, "b.als");
  await openFile(page, "a.als");
  await becomes(top, before);
  await page.getByRole("textbox", { name: "Model" }).focus();
  for (const left of ["three more ", "three ", ""]) {
    await page.keyboard.press("Control+z");
    await holds(page, text.replace("line 400", `${left}line 400`));
  }
  await page.keyboard.press("Control+Shift+Z");
  await holds(page, text.replace("line 400", "three line 400"));
});

inBothEditors("Tab indents a hundred lines as one step, and a closing bracket goes back out", async (t) => {
  const text = `sig A {}\nfact {\n  some A // {\n  -- end\n${LONG.join("")}`;
  const { page } = await workbench(t, { "m.als": text });
  const hundred = LONG.slice(0, 100);
  await select(page, hundred.join(""));
  await page.keyboard.press("Tab");
  await holds(page, text.replace(hundred.join(""), hundred.map((line) => `  ${line}`).join("")));
  await page.keyboard.press("Control+z");
  await holds(page, text);

  await putCaretBefore(page, "\n// line 0");
  await page.keyboard.type("\n}");
  await holds(page, text.replace("-- end", "-- end\n}"));
  await putCaretBefore(page, "some A");
  await page.keyboard.press("Control+/");
  await holds(page, text.replace("-- end", "-- end\n}").replace("some A", "// some A"));
});

test("brackets are closed and matched, and text is found and replaced", async (t) => {
  const { page } = await workbench(t, { "m.als": "sig Cat {}\nfact { some Cat /* } */ }\n" });
  await putCaretBefore(page, "{ some");
  const matched = () => page.locator(".cm-matchingBracket").allTextContents();
  await becomes(matched, ["{", "}"]);
  assert.equal(await page.locator(".comment .cm-matchingBracket, .cm-matchingBracket .comment").count(), 0);
  await page.keyboard.press("Control+End");
  await page.keyboard.type("run { no (Cat");
  await holds(page, "sig Cat {}\nfact { some Cat /* } */ }\nrun { no (Cat)}");

  await page.keyboard.press("Control+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially("Cat");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("Dog");
  await click(page, "replace all");
  await holds(page, "sig Dog {}\nfact { some Dog /* } */ }\nrun { no (Dog)}");
});

test("completion knows the type before a dot, also from a module that is not saved", async (t) => {
  const { page } = await workbench(t, { "a.als": SHELVES, "stock.als": STOCK });
  await openFile(page, "stock.als");
  await retype(page, "authority", "borrower");
  await openFile(page, "a.als");
  await select(page, ".author");
  await page.keyboard.type(".");
  const labels = page.locator(".cm-completionLabel");
  await sees(labels, "borrower");
  assert(!(await labels.allTextContents()).includes("authority"));
  // CodeMirror ignores an Enter that comes within 75 ms of the list.
  await page.keyboard.type("bor", { delay: 50 });
  await becomes(() => labels.allTextContents(), ["borrower"]);
  await page.keyboard.press("Enter");
  await holds(page, SHELVES.replace(".author", ".borrower"));
});

test("hover shows a name's declaration and comment as text, and the problem under it", async (t) => {
  const { page } = await workbench(t, { "a.als": `${SHELVES}fact { some Bok }\n`, "stock.als": STOCK });
  await page.locator(".editor .type", { hasText: "Book" }).last().hover();
  await sees(page.getByRole("tooltip"), /sig Book.*What a <b>reader<\/b> borrows/s);
  await page.locator(".editor .mark-error").hover();
  await sees(page.getByRole("tooltip"), "Bok");
});

inBothEditors("a definition is found in the file, in a module and in the library, and Back returns", async (t) => {
  const { page } = await workbench(t, { "a.als": SHELVES, "stock.als": STOCK });
  await putCaretBefore(page, "holds and");
  await page.keyboard.press("F12");
  await standsBefore(page, "holds: set");
  await page.goBack();
  await standsBefore(page, "holds and");

  await putCaretBefore(page, "first");
  await page.keyboard.press("F12");
  await sees(page.getByRole("dialog", { name: "util/ordering" }).locator(".mark-pointed"), "first");
  await click(page, "Close");

  const book = await page.locator(".editor .type", { hasText: "Book" }).last().boundingBox();
  assert(book);
  await page.keyboard.down("Control");
  await page.mouse.click(book.x + book.width / 2, book.y + book.height / 2);
  await page.keyboard.up("Control");
  await holds(page, STOCK);
  await becomes(() => marked(page, "pointed"), "Book");
  await page.goBack();
  await holds(page, SHELVES);
});

inBothEditors("Format indents the file as one step of undo, and leaves a broken one alone", async (t) => {
  const messy = "sig A {}\nfact {\n      some A\n   }\n";
  const { page } = await workbench(t, { "m.als": messy });
  await click(page, "Format");
  await holds(page, "sig A {}\nfact {\n  some A\n}\n");
  await page.keyboard.press("Control+z");
  await holds(page, messy);

  await retype(page, "some A", "some +");
  await page.keyboard.press("Shift+Alt+F");
  await sees(page.getByRole("alert"), "Not formatted");
  assert.equal(await textOf(page), messy.replace("some A", "some +"));
});

inBothEditors("in Markdown, only the Alloy blocks are code", async (t) => {
  const { page } = await workbench(t, { "m.md": "# Title\nall some\n```alloy\nsig A {} /* no\none */\n```\nlone\n" });
  await click(page, "Raw text");
  await becomes(() => page.locator(".editor .keyword").allTextContents(), ["sig"]);
  assert.deepEqual(await page.locator(".editor .title").allTextContents(), ["# Title"]);
});
