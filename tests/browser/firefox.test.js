// The main path through the workbench, in Firefox.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIREFOX_DOWNLOADS, inFirefox } from "./browsers.js";
import { holds, openFile, select } from "./editing.js";
import { atomsOf, centreOf, leastText, sightOf, sizeOf } from "./graph.js";
import { becomes, click, evaluate, sees, workbench } from "./harness.js";

const FERRY = `one sig North, South extends Bank {}
abstract sig Bank {}
one sig Ferry { var at: Bank, var aboard: set Car }
sig Car {}
pred cross { Ferry.at' != Ferry.at and Ferry.aboard' = Car - Ferry.aboard }
run { Ferry.at = North and no Ferry.aboard and always cross } for exactly ? Car
`;

inFirefox("a model is opened, edited, run, stepped through, evaluated and saved", async (t) => {
  const { page, path } = await workbench(t, { "empty.als": "run {}\n", "ferry.als": FERRY });
  assert.match(await page.evaluate(() => navigator.userAgent), /Firefox/);
  await openFile(page, "ferry.als");
  await sees(page.locator(".problems"), "error");
  await select(page, "?");
  await page.keyboard.type("2");
  const mended = FERRY.replace("?", "2");
  await holds(page, mended);
  await page.keyboard.press("Control+Enter");

  const arrows = page.locator('.picture .arrow[data-relation="Ferry.aboard"]');
  await becomes(async () => (await atomsOf(page)).includes("Ferry$0"), true);
  assert((await leastText(page)) >= 11);
  assert.equal(await arrows.count(), 0);
  assert.equal(await evaluate(page, "#Ferry.aboard"), "0");
  const sight = await sightOf(page);
  await click(page, "Next state");
  await becomes(() => arrows.count(), 2);
  assert.equal(await sightOf(page), sight);
  assert.equal(await evaluate(page, "#Ferry.aboard"), "2");

  const { x, y } = await centreOf(page, "Ferry$0");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 60, y, { steps: 3 });
  await page.mouse.up();
  await becomes(() => existsSync(path("ferry.theme.json")), true);
  await click(page, "Save the picture");
  await click(page, "Save as PNG");
  const png = join(FIREFOX_DOWNLOADS, "ferry.png");
  await becomes(() => existsSync(png) && readFileSync(png).includes("IEND"), true);
  const { width, height } = sizeOf(readFileSync(png));
  assert(width === 2560 || height === 1440, `${width} × ${height}`);

  await page.keyboard.press("Control+s");
  await becomes(() => readFileSync(path("ferry.als"), "utf8"), mended);
});
