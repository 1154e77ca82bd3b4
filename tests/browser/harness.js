// Starts `temper serve` on a folder of its own, and a page of it in headless Chromium.
// TEMPER and CHROMIUM name the programs; by default they are the debug build and the one on the PATH.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { Locator, Page } from "playwright-core" */

const root = fileURLToPath(new URL("../..", import.meta.url));
export const TEMPER = process.env.TEMPER ?? join(root, "target/debug/temper");

/** @param {string} name */
export const spec = (name) => readFileSync(join(root, "specs", name), "utf8");

const candidates = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
assert(executablePath, "Chromium is not on the PATH; install it, or set CHROMIUM");
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => browser.close());

/**
 * A temporary folder with these files.
 * @param {TestContext} test
 * @param {Record<string, string>} files
 */
export function folderWith(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "temper-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/**
 * The test fails if the page throws, breaks its security policy or loads anything from elsewhere.
 * @param {TestContext} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(test, url, options) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
  page.setDefaultTimeout(30_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error.stack}`));
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (it) => it.url().startsWith(url) || it.url().startsWith("data:") || faults.push(it.url()));
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * @param {TestContext} test
 * @param {Record<string, string>} files
 * @param {string[]} flags
 */
export async function workbench(test, files, ...flags) {
  const folder = folderWith(test, files);
  const server = spawn(TEMPER, ["serve", folder, "--port", "0", "--format", "json", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  test.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const page = await visit(test, JSON.parse(line).url);
  if (Object.keys(files).length > 0) await sees(page.locator(".problems"), /\w/);
  return { page, server, path: (/** @type {string} */ name) => join(folder, name) };
}

/**
 * Waits until something that the locator finds has this text.
 * @param {Locator} locator
 * @param {string | RegExp} text
 */
export async function sees(locator, text) {
  const found = locator.filter({ hasText: text, visible: true }).first().waitFor();
  await found.catch(async () => assert.fail(`${text} is not in ${JSON.stringify(await locator.allInnerTexts())}`));
}

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * Selects the first occurrence of a text in the editor, and types over it.
 * @param {Page} page
 * @param {string} old
 * @param {string} typed
 */
export async function retype(page, old, typed) {
  const editor = page.getByRole("textbox", { name: "Model" });
  const start = (await editor.inputValue()).indexOf(old);
  assert(start >= 0, `the model lacks ${old}`);
  await editor.focus();
  await editor.evaluate(
    (/** @type {HTMLTextAreaElement} */ area, [from = 0, to = 0]) => area.setSelectionRange(from, to),
    [start, start + old.length],
  );
  await page.keyboard.insertText(typed);
}

/**
 * The evaluator's answer.
 * @param {Page} page
 * @param {string} expression
 */
export async function evaluate(page, expression) {
  await page.getByRole("textbox", { name: "Evaluator" }).fill(expression);
  await page.keyboard.press("Enter");
  const answer = page.locator(".log > :last-child");
  await sees(answer, /^[^…]/);
  return answer.innerText();
}

/**
 * @param {Page} page
 * @param {Record<string, string>} choices The text of an option, by the name of its list.
 */
export async function choose(page, choices) {
  for (const [name, label] of Object.entries(choices)) {
    await page.getByRole("combobox", { name, exact: true }).selectOption({ label });
  }
}

/** Where to click a move on a board. Grooves cross one another, but not near their ends. */
export const GROOVE_END = { position: { x: 10, y: 10 } };
