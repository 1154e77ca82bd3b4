// What a test does with the graph of an instance.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { click } from "./harness.js";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
export const atom = (page, name) => page.locator(`.picture .atom[data-atom="${name}"]`);

/** The names of the atoms that are drawn, in order. @param {Page} page */
export const atomsOf = (page) =>
  page.locator(".picture .atom").evaluateAll((all) => all.map(({ dataset }) => `${dataset.atom}`).sort());

/** The part of the picture that is in sight. @param {Page} page */
export const sightOf = (page) => page.locator(".picture-stage .drawing").getAttribute("viewBox");

/** The size of the smallest text on the screen, in pixels. @param {Page} page */
export const leastText = (page) =>
  page.locator(".picture-stage .drawing").evaluate((/** @type {SVGSVGElement} */ drawing) => {
    const sizes = [...drawing.querySelectorAll("tspan")].map((it) => Number.parseFloat(getComputedStyle(it).fontSize));
    return Math.min(...sizes) * (drawing.getScreenCTM()?.a ?? 0);
  });

/** On the screen. @type {(page: Page, name: string) => Promise<{ x: number, y: number }>} */
export async function centreOf(page, name) {
  await page.locator('.picture[aria-busy="false"]').waitFor();
  const box = await atom(page, name).locator(".shape").boundingBox();
  assert(box, `${name} is not drawn`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** @param {Page} page */
export const openTidyMenu = (page) => click(page, "Tidy: hide, colour and shape");

/**
 * Saves the picture, and gives the file. It works only in Chromium; see `FIREFOX_DOWNLOADS`.
 * @param {Page} page
 * @param {"SVG" | "PNG"} format
 */
export async function savePicture(page, format, { onlyPart = false } = {}) {
  await click(page, "Save the picture");
  if (onlyPart) await page.getByLabel("Only the part in sight").check();
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, `Save as ${format}`)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** From the file's header. @param {Buffer} png */
export const sizeOf = (png) => ({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) });
