// What a test does with the page's editor, whichever of the two it is.

import assert from "node:assert/strict";
import { becomes } from "./harness.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const editor = (page) => page.getByRole("textbox", { name: "Model" });

/**
 * The whole text and the caret, after selecting a stretch if one is given. CodeMirror draws only what is in sight.
 * @param {Page} page
 * @param {{ anchor: number, head: number }} [selection]
 */
function inspect(page, selection) {
  return editor(page).evaluate(async (element, selection) => {
    if (element instanceof HTMLTextAreaElement) {
      if (selection) element.setSelectionRange(selection.anchor, selection.head);
      return { text: element.value, caret: element.selectionEnd };
    }
    const bundle = new URL("editor/codemirror.js", location.href).href;
    const view = (await import(bundle)).view.EditorView.findFromDOM(element);
    if (selection) view.dispatch({ selection, scrollIntoView: true });
    return { text: `${view.state.doc}`, caret: Number(view.state.selection.main.head) };
  }, selection);
}

/** @param {Page} page */
export const textOf = async (page) => (await inspect(page)).text;

/** Waits until the editor holds just this text. @type {(page: Page, text: string) => Promise<void>} */
export const holds = (page, text) => becomes(() => textOf(page), text);

/** Waits until the caret stands before this text. @type {(page: Page, ahead: string) => Promise<void>} */
export const standsBefore = (page, ahead) =>
  becomes(async () => {
    const { text, caret } = await inspect(page);
    return text.slice(caret, caret + ahead.length);
  }, ahead);

/**
 * Selects the first occurrence of a text, or as much of its start as is asked for.
 * @param {Page} page
 * @param {string} part
 */
export async function select(page, part, length = part.length) {
  const anchor = (await textOf(page)).indexOf(part);
  assert(anchor >= 0, `the model lacks ${part}`);
  await editor(page).focus();
  await inspect(page, { anchor, head: anchor + length });
}

/** @type {(page: Page, part: string) => Promise<void>} */
export const putCaretBefore = (page, part) => select(page, part, 0);

/**
 * Types over the first occurrence of a text.
 * @param {Page} page
 * @param {string} old
 * @param {string} typed
 */
export async function retype(page, old, typed) {
  const expected = (await textOf(page)).replace(old, () => typed);
  await select(page, old);
  await page.keyboard.insertText(typed);
  await holds(page, expected);
}

/**
 * The text that has one of these kinds of mark, as far as it is in sight.
 * @param {Page} page
 * @param {string[]} kinds
 */
export async function marked(page, ...kinds) {
  const pieces = page.locator(`.editor :is(${kinds.map((kind) => `.mark-${kind}`)})`);
  return (await pieces.allTextContents()).join("");
}

/**
 * @param {Page} page
 * @param {string} path
 */
export async function openFile(page, path) {
  await page.getByRole("combobox", { name: "File" }).selectOption({ value: path });
  await becomes(() => page.title(), `${path} · temper`);
}
