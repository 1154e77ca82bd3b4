// The profile of a model, and its mutants.

import assert from "node:assert/strict";
import { test } from "node:test";
import { holds, marked, openFile, retype, textOf } from "./editing.js";
import { becomes, click, ENDLESS, evaluate, sees, workbench } from "./harness.js";

const RIVERS = `sig River { feeds: lone River }
fact { no r: River | r in r.feeds }
run { some feeds } for 3
`;

const SLUICE = `one sig Gate {}
var sig Up, Rusty in Gate {}
pred lift { no Up and some Up' }
pred drop { some Up and no Up' and no Rusty' }
fact { no Up + Rusty and always (lift or drop) }
run {}
`;

test("the profile says what is forced and allowed, with an instance, and goes stale", async (t) => {
  const { page } = await workbench(t, { "rivers.als": RIVERS, "sluice.als": SLUICE });
  await click(page, "Profile");
  await click(page, "Audit");
  await sees(page.getByRole("region", { name: "In every instance" }), "River.feeds links no River to itself");
  const cycles = page.getByRole("listitem").filter({ hasText: "can have cycles" });
  await cycles.getByText("Show an instance").click();
  assert.equal(await evaluate(page, "some r: River | r in r.^feeds"), "true");

  await retype(page, "r.feeds }", "r.^feeds }");
  await sees(page.locator(".outdated"), "The model has changed");
  await page.getByRole("textbox", { name: "Scope" }).fill("4");
  await page.keyboard.press("Enter");
  await sees(page.locator(".verdict"), "Scope: 4 River");
  await sees(page.getByRole("region", { name: "In every instance" }), "has no cycles");

  await openFile(page, "sluice.als");
  await click(page, "Profile");
  await click(page, "Audit");
  await sees(page.locator(".results .warning"), "says nothing about Rusty");
  await sees(page.locator(".exhibit svg.drawing"), "Rusty");
});

test("a surviving mutant is marked, and its test is added as one step of undo", async (t) => {
  const notes = `# Rivers\n\n\`\`\`alloy\n${RIVERS}\`\`\`\n\nThe end.`;
  const { page } = await workbench(t, { "rivers.md": notes });
  await click(page, "Mutants");
  await click(page, "Mutate");
  const first = page.getByRole("region", { name: "test1", exact: true });
  await sees(first, /line 5\s*without\s*no r: River \| r in r.feeds/);
  assert.equal(await marked(page, "dispensable"), "no r: River | r in r.feeds");
  await first.getByText("Your model rejects this instance.").click();
  assert.equal(await evaluate(page, "some iden & feeds"), "true");

  await click(page, "Add test1");
  await sees(first, "test1 is added");
  await sees(page.locator(".outdated"), "The model has changed");
  assert.match(await textOf(page), /The end\.\n\n```alloy\nrun test1 \{[^`]*expect 0\n```\n$/);
  await click(page, "Undo");
  await holds(page, notes);

  const offers = page.getByRole("button", { name: /^Add test/ });
  while ((await offers.count()) > 0) await offers.first().click();
  await click(page, "Mutate");
  await sees(page.locator(".verdict.good"), "Score: 100%");
  await becomes(() => marked(page, "survivor", "dispensable"), "");
});

test("an audit and a mutation can be cancelled", async (t) => {
  const { page } = await workbench(t, { "loft.als": ENDLESS });
  for (const [tab, verb] of Object.entries({ Profile: "Audit", Mutants: "Mutate" })) {
    await click(page, tab);
    await click(page, verb);
    await sees(page.locator(".verdict"), "Solving");
    await page.locator(".results").getByRole("button", { name: "Cancel" }).click();
    await sees(page.locator(".verdict"), "Cancelled");
  }
  await click(page, "Commands");
  await click(page, "run empty");
  await sees(page.locator(".verdict"), "Instance found");
});
