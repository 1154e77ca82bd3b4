// A student's way through the first lesson, for any page that shows the folder which `temper init` writes.

import assert from "node:assert/strict";
import { marked, retype } from "./editing.js";
import { becomes, click, evaluate, sees } from "./harness.js";

/** @import { Page } from "playwright-core" */

/** What the bar under every panel says of the exercise. @param {Page} page */
export const standing = (page) => page.getByRole("group", { name: "Exercise" }).getByRole("status");

/** From the front page, by a wrong answer to a right one, and back. @param {Page} page */
export async function doFirstLesson(page) {
  const index = page.getByRole("navigation", { name: "Lessons" });
  await sees(index, /^0 of \d+ done/);
  await click(page, "Start");
  await sees(page.locator(".typeset h2"), "1. The rules");
  await sees(standing(page), "Not checked yet");

  // Both commands pass on this answer.
  await retype(page, "// FILL", "n < pre.cols and post.cols = n and post.rows <= pre.rows");
  await click(page, "Commands");
  await click(page, "Run all");
  await becomes(() => page.locator(".chips .noted").count(), 2);
  await sees(standing(page), "Too loose");
  assert.equal(await page.locator(".results .good").count(), 0);

  await click(page, "Show why");
  await sees(page.locator(".verdict.bad"), "Too loose");
  await sees(page.locator(".hint"), /Look at this comparison\. See <= in line 20/);
  assert.equal(await marked(page, "suspect"), "<=");
  await sees(page.locator(".result h3"), "It allows this instance, which should be rejected");
  assert.equal(await evaluate(page, "post.rows < pre.rows"), "true");

  await retype(page, "post.rows <= pre.rows", "pre.rows = post.rows");
  await sees(standing(page), "Changed since the last check");
  await sees(page.locator(".outdated"), "You have changed the lesson");
  await click(page, "Check my answer");
  await sees(page.locator(".verdict.good"), "Correct");
  await sees(standing(page), "Correct");

  await click(page, "Next lesson");
  await sees(page.locator(".typeset h2"), "2. Sanity checks");
  await page.getByRole("combobox", { name: "File" }).selectOption({ label: "All lessons" });
  await sees(index, /^1 of \d+ done/);
}
