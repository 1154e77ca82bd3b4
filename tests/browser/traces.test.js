// A trace as a story, and the ways on from it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { holds, marked } from "./editing.js";
import { becomes, click, ENDLESS, evaluate, sees, TEMPER, visit, workbench } from "./harness.js";

/** @import { Page } from "playwright-core" */

/** What the tables mark as added, and as removed. @param {Page} page */
const marks = (page) => Promise.all(["ins", "del"].map((tag) => page.locator(`.tables ${tag}`).allTextContents()));

/** The event on each card of the strip. @param {Page} page */
const told = (page) => page.locator(".tour .strip code").allTextContents();

const SEASONS = `enum Season { Spring, Summer, Winter }
one sig Farm { var season: Season }
var sig Crop { var grows: one Farm }
pred sow { Farm.season = Spring and Farm.season' = Summer and one Crop' }
pred reap { Farm.season = Summer and Farm.season' = Winter and no Crop' }
pred thaw { Farm.season = Winter and Farm.season' = Spring and no Crop' }
fact { Farm.season = Spring and no Crop and always (sow or reap or thaw) }
fun bare: set Farm { Farm - Crop.grows }
run {} for 1
`;

test("going round a loop marks each step against the state just left, and the past grows", async (t) => {
  const { page } = await workbench(t, { "m.als": SEASONS });
  await click(page, "Run");
  await becomes(() => told(page), ["sow", "reap", "thaw"]);
  await sees(page.locator(".strip .card").nth(2), /season: Winter.*Crop.*season/s);
  assert(await page.locator(".strip .loop").isVisible());
  assert.equal(await evaluate(page, "once Farm.season = Summer"), "false");

  await click(page, "Next state");
  await page.locator('.drawing .atom.added[data-atom="Crop$0"]').waitFor();
  await click(page, "Next state");
  await page.locator('.drawing .atom.removed[data-atom="Crop$0"]').waitFor();
  await click(page, "Tables");
  await becomes(
    () => marks(page),
    [
      ["Winter", "Farm"],
      ["Summer", "Crop$0", "Farm"],
    ],
  );
  await sees(page.locator(".values"), /bare\s*Farm/);

  await page.locator('.strip [aria-current="true"]').press("ArrowRight");
  await sees(page.getByRole("group", { name: "state", exact: true }), "State 0, lap 2");
  assert.deepEqual(await marks(page), [["Spring"], ["Winter"]]);
  assert.equal(await evaluate(page, "once Farm.season = Summer"), "true");
  await page.locator(".strip .card").first().click();
  assert.deepEqual(await marks(page), [[], []]);

  await click(page, "New trace");
  await sees(page.locator(".news"), "There is no other instance with this configuration");
});

const RELAY = `sig Runner { neighbour: one Runner, var has: set Baton }
sig Baton {}
var sig Done in Runner {}
pred pick[r: Runner, b: Baton] {
  no has.b
  has' = has + r->b and Done' = Done
}
pred pass[r: Runner, b: Baton] {
  b in r.has
  has' = has - r->b + r.neighbour->b and Done' = Done + r
}
pred rest { has' = has and Done' = Done }
fact { no has and no Done and all r: Runner | Runner in r.^neighbour }
fact { always (rest or some r: Runner, b: Baton | pick[r, b] or pass[r, b]) }
run example {} for exactly 2 Runner, exactly 1 Baton
run calm { always no Done } for exactly 2 Runner, exactly 1 Baton
${["first", "second", "third", "fourth", "fifth", "sixth"].map((it) => `check ${it}_of_many_commands {}`).join("\n")}
`;

test("a dull trace offers a richer one, which can be forked, left and kept as a test", async (t) => {
  const text = `# Relay\n\n\`\`\`alloy\n${RELAY}\`\`\`\n`;
  const { page } = await workbench(t, { "m.md": text });
  await click(page, "Commands");
  await click(page, "Run");
  await click(page, "Show a trace in which more happens");
  await becomes(async () => (await told(page)).slice(0, 2).map((it) => it.split("[")[0]), ["pick", "pass"]);
  const rich = await told(page);

  await click(page, "Next state");
  await evaluate(page, "has");
  await evaluate(page, "Done");
  for (const part of [".strip", ".picture", ".evaluator"]) {
    const box = await page.locator(part).boundingBox();
    assert(box && box.y > 0 && box.y + box.height <= 720, `${part} is in sight`);
  }
  assert.equal(await page.locator(".results .scroller").evaluate((it) => it.scrollTop), 0);

  await click(page, "Fork");
  await becomes(async () => (await told(page)).slice(0, 2), [rich[0], "rest"]);
  await click(page, "Fork");
  await sees(page.locator(".news"), "There is no instance with another state after state 1");
  await click(page, "Back");
  assert.deepEqual(await told(page), rich);

  await click(page, "Tables");
  await page.getByRole("group", { name: "Project over" }).getByRole("button", { name: "Runner" }).click();
  await sees(page.locator(".values"), /neighbour\s*Runner\$1/);

  await click(page, "Keep as test");
  await click(page, "run example_instance");
  await sees(page.locator(".verdict"), /Instance found.*example_instance/s);
  await click(page, "Undo");
  await holds(page, text);
});

test("events are picked from a list that says what blocks the others", async (t) => {
  const { page } = await workbench(t, { "m.als": RELAY });
  await click(page, "run calm");
  await click(page, "Events");
  const events = page.getByRole("region", { name: "Events" });
  await sees(events.locator(".blocked li"), /pass\[Runner\$0, Baton\$0\], pass.*guard is false.*line 9.*b in r\.has/s);
  await events.getByRole("button", { name: "pick[Runner$1, Baton$0]" }).click();
  await sees(events, /state 1.*no has\.b/s);
  await events.getByRole("button", { name: "line 5" }).click();
  await becomes(() => marked(page, "pointed"), "no has.b");

  await page.getByRole("group", { name: "Events that leave the command" }).getByRole("button").click();
  await sees(page.locator(".news"), "no longer answers the command");
  assert.deepEqual((await told(page)).slice(0, 2), ["pick[Runner$1, Baton$0]", "pass[Runner$1, Baton$0]"]);
  assert.equal(await evaluate(page, "Done = Runner$1"), "true");
});

test("each counterexample has its own reason and mark, and the search for the next can be cancelled", async (t) => {
  const pigeons = ENDLESS.slice(0, ENDLESS.indexOf("crowded"));
  const { page } = await workbench(t, {
    "m.als": `${pigeons}enum Side { Left, Right }\none sig Coin { up: Side }
two: check { no nest implies { Coin.up != Left\n Coin.up != Right } }
hard: run { Coin.up = Left and (no nest or apart) }`,
  });
  await click(page, "check two");
  const reasons = [];
  for (const number of ["1", "2"]) {
    if (number === "2") await click(page, "Next counterexample");
    await sees(page.getByRole("group", { name: "counterexample" }), new RegExp(`^${number}`));
    const reason = await page.locator(".steps .snippet").last().innerText();
    await becomes(() => marked(page, "suspect"), reason);
    reasons.push(reason);
  }
  assert.deepEqual(reasons.sort(), ["Coin.up != Left", "Coin.up != Right"]);

  await click(page, "run hard");
  await click(page, "Next instance");
  await page.locator(".news").getByRole("button", { name: "Cancel" }).click();
  await sees(page.locator(".news"), "Cancelled");
});

test("a warning shows its trace, also in an export, and an order is a story too", async (t) => {
  const model = `open util/ordering[Day]
sig Day {}
sig Egg {}
one sig Box { eggs: Egg -> Day }
pred eat[e: Egg, d, later: Day] { e in Box.eggs.d and Box.eggs.later = Box.eggs.d - e }
fact { Box.eggs.first = Egg and all d: Day - last | some e: Egg | eat[e, d, d.next] }
check { some Box.eggs.first } for 4 Day, exactly 2 Egg
`;
  const { page, path } = await workbench(t, { "m.als": model });
  spawnSync(TEMPER, ["check", "m.als", "--html", "out.html"], { cwd: path("") });
  await click(page, "Run");
  for (const it of [page, await visit(t, pathToFileURL(path("out.html")).href)]) {
    const warning = it.locator(".diagnostics li", { hasText: "deadlock" });
    await sees(warning.locator(".strip"), /eat\[Egg\$\d\].*eggs: Egg.*eat\[Egg/s);
    assert.equal(await warning.locator(".card").count(), 3);
    await warning.locator(".drawing .removed").first().waitFor();
    await warning.getByRole("button", { name: "Tables" }).click();
    await sees(warning.locator("td"), /∅\s*Egg\$\d/);
  }
});
