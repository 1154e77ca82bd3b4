// Starts `temper serve` on a folder of its own, and a page of it in a headless browser.
// TEMPER names the program; by default it is the debug build.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { browserFor } from "./browsers.js";

/** @import { TestContext } from "node:test" */
/** @import { Locator, Page } from "playwright-core" */

const PATIENCE_MS = 30_000;
const POLL_MS = 25;

const root = fileURLToPath(new URL("../..", import.meta.url));
export const TEMPER = process.env.TEMPER ?? join(root, "target/debug/temper");

/** @param {string} name */
export const spec = (name) => readFileSync(join(root, "specs", name), "utf8");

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

/** The tests whose page is to find no CodeMirror, as in a build without Node. @type {WeakSet<TestContext>} */
const plainTests = new WeakSet();

/**
 * A test for each of the two editors.
 * @param {string} name
 * @param {(test: TestContext) => Promise<void>} body
 */
export function inBothEditors(name, body) {
  test(`${name} (CodeMirror)`, body);
  test(`${name} (text area)`, (t) => {
    plainTests.add(t);
    return body(t);
  });
}

/**
 * The test fails if the page throws, breaks its security policy or loads anything from elsewhere.
 * @param {TestContext} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(test, url, options) {
  const browser = await browserFor(test);
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (it) => faults.push(`${it.error().stack}`));
  context.on("console", (it) => /Content.Security.Policy|CodeMirror/i.test(it.text()) && faults.push(it.text()));
  context.on("request", (it) => it.url().startsWith(url) || it.url().startsWith("data:") || faults.push(it.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (plainTests.has(test)) await context.route("**/codemirror.js", (route) => route.fulfill({ status: 404 }));
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/**
 * @param {TestContext} test
 * @param {string} folder
 * @param {string} port
 * @param {string[]} flags
 */
export async function serve(test, folder, port, ...flags) {
  const server = spawn(TEMPER, ["serve", folder, "--port", port, "--format", "json", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  test.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  return { server, url: /** @type {string} */ (JSON.parse(line).url) };
}

/**
 * @param {TestContext} test
 * @param {Record<string, string>} files
 * @param {string[]} flags
 */
export async function workbench(test, files, ...flags) {
  const folder = folderWith(test, files);
  const { server, url } = await serve(test, folder, "0", ...flags);
  const page = await visit(test, url);
  if (Object.keys(files).length > 0) {
    await sees(page.locator(".problems"), /\w/);
    const hasCodeMirror = await page.locator(".cm-editor").isVisible();
    assert.equal(hasCodeMirror, !plainTests.has(test), "these tests need a build that could bundle CodeMirror");
  }
  return { page, server, path: (/** @type {string} */ name) => join(folder, name) };
}

/**
 * Waits until the value is the expected one.
 * @template T
 * @param {() => T | Promise<T>} value
 * @param {T} expected
 */
export async function becomes(value, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isDeepStrictEqual(await value(), expected) && Date.now() < deadline) await setTimeout(POLL_MS);
  assert.deepEqual(await value(), expected);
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

/** @type {(prefix: string, length: number) => string} */
const names = (prefix, length) => Array.from({ length }, (_, at) => `${prefix}${at}`).join(", ");

/** No solver finishes the command `crowded`. */
export const ENDLESS = `enum Pigeon { ${names("P", 30)} }
enum Hole { ${names("H", 29)} }
one sig Loft { nest: Pigeon -> Hole }
pred apart { all p: Pigeon | some Loft.nest[p] and no Loft.nest[p] & Loft.nest[Pigeon - p] }
crowded: run apart
empty: run { no nest }
`;

/**
 * Keeps the page's calls of a route waiting, so that a test can look at the moment before they are answered.
 * @param {Page} page
 * @param {keyof Routes} name
 */
export async function holdBack(page, name) {
  const url = `**/api/${name}`;
  const gate = new EventTarget();
  const opened = once(gate, "open");
  await page.route(url, (route) => opened.then(() => route.fallback()));
  return {
    /** Returns once the page has had an answer, and a frame in which to draw it. */
    async release() {
      const answered = page.waitForResponse(url);
      gate.dispatchEvent(new Event("open"));
      await (await answered).finished();
      await page.evaluate(() => new Promise(requestAnimationFrame));
    },
  };
}
