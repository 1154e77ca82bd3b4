// The three games, by pointer and by keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, click, GROOVE_END, sees, workbench } from "./harness.js";

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} settings
 * @param {Pair} size
 */
async function table(t, settings, [rows, columns]) {
  const { page } = await workbench(t, {});
  await click(page, "Play");
  await choose(page, settings);
  await page.getByLabel("Rows", { exact: true }).fill(`${rows}`);
  await page.getByLabel("Columns").fill(`${columns}`);
  await page.keyboard.press("Tab");
  await page.getByLabel(`Board with rows of ${Array(rows).fill(columns).join(", ")} tiles`).waitFor();
  return page;
}

for (const [Game, Opponent] of /** @type {const} */ ([
  ["Chomp", "Very hard"],
  ["Chomp", "Easy"],
  ["Break the bar", "Hard"],
  ["Halving bar", "Medium"],
])) {
  test(`the winning moves win ${Game} against ${Opponent}`, async (t) => {
    const page = await table(t, { Game, Opponent }, [3, 4]);
    assert.equal(await page.locator(".winning").count(), 0);
    await click(page, "Show winning moves");
    const [winning, won] = [page.locator(".winning").first(), page.getByRole("status").getByText("You win")];
    for (let moves = 1; ; moves += 2) {
      await winning.or(won).waitFor();
      if (await won.isVisible()) break;
      await winning.click(GROOVE_END);
      await page.locator(`.moves li:nth-child(${moves})`).waitFor();
    }
    assert.equal(await page.locator(".board .tile").count(), 0);
  });
}

test("the hardest level wins from a losing position", async (t) => {
  const page = await table(t, { Game: "Break the bar", Opponent: "Very hard" }, [2, 2]);
  await click(page, "Show winning moves");
  await sees(page.getByRole("status"), "No move wins");
  await page.getByRole("button", { name: "leave 1×2" }).click(GROOVE_END);
  await sees(page.getByRole("status"), "The computer wins");
  await click(page, "Undo");
  await sees(page.getByRole("status"), "Your move");
});

test("a tap takes the nearest groove, and the game outlasts another opponent and a reload", async (t) => {
  const page = await table(t, { Game: "Break the bar", Opponent: "Another person" }, [4, 5]);
  const box = await page.locator(".board").boundingBox();
  assert(box);
  const tile = box.height / 4;
  // The second click lands on a groove too, if the first has been answered by then.
  await page.mouse.dblclick(box.x + 2.25 * tile, box.y + 3 * tile, { delay: 100 });
  await sees(page.locator(".moves"), "Player 1 Leave 3×5");
  await page.mouse.click(box.x + 4 * tile, box.y + 1.25 * tile);
  await sees(page.locator(".moves"), "Player 2 Leave 3×4");

  await choose(page, { Opponent: "Very hard" });
  await sees(page.getByRole("status"), "Your move");
  await page.reload();
  await page.getByLabel("Board with rows of 4, 4, 4 tiles").waitFor();
  assert.equal(await page.locator(".moves li").count(), 2);
  await page.getByRole("button", { name: "leave 3×3" }).click(GROOVE_END);
  await sees(page.locator(".moves"), "The computer");
});

test("two people play from the keyboard", async (t) => {
  const page = await table(t, { Opponent: "Another person" }, [3, 3]);
  assert.deepEqual(await page.locator(".ruler").allTextContents(), ["1", "2", "3", "1", "2", "3"]);
  await page.locator(".board [tabindex='0']").focus();
  for (const key of ["ArrowUp", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await sees(page.locator(".moves"), "Player 1 Bite 2,2");
  await page.keyboard.press("Enter");
  await sees(page.locator(".moves"), "Player 2 Bite 3,1");
});
