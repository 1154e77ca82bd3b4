// The browsers that tests run in. They are the system's own: the ones on the PATH, or those that CHROMIUM and FIREFOX name.
// A test runs in Chromium unless it asks for Firefox. With TEMPER_BROWSER=firefox every test does.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { Browser } from "playwright-core" */

/** Playwright tells of no download that a link starts in Firefox, so a test looks for the file here. */
export const FIREFOX_DOWNLOADS = mkdtempSync(join(tmpdir(), "temper-downloads-"));
process.on("exit", () => rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true }));

/**
 * @param {string} variable
 * @param {string[]} names
 */
function program(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  assert(path, `${names[0]} is not on the PATH; install it, or set ${variable}`);
  return path;
}

function launchChromium() {
  const executablePath = program("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/**
 * With this channel Playwright speaks WebDriver BiDi, and so needs no Firefox of its own make.
 * From 1.65 on it sends `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks. So package.json names 1.64.
 */
function launchFirefox() {
  const executablePath = program("FIREFOX", ["firefox-esr", "firefox"]);
  return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath: FIREFOX_DOWNLOADS });
}

/** @type {Map<() => Promise<Browser>, Promise<Browser>>} */
const launched = new Map();
after(() => Promise.all([...launched.values()].map(async (browser) => (await browser).close())));

/** @type {WeakSet<TestContext>} */
const firefoxTests = new WeakSet();

/**
 * @param {string} name
 * @param {(test: TestContext) => Promise<void>} body
 */
export function inFirefox(name, body) {
  test(`${name} (Firefox)`, (t) => {
    firefoxTests.add(t);
    return body(t);
  });
}

/** Each browser is started once for a file of tests. @param {TestContext} test */
export function browserFor(test) {
  const launch = firefoxTests.has(test) || process.env.TEMPER_BROWSER === "firefox" ? launchFirefox : launchChromium;
  const browser = launched.get(launch) ?? launch();
  launched.set(launch, browser);
  return browser;
}
