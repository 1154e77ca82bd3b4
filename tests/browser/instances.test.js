// The views of an instance, on models other than the lab.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { becomes, click, evaluate, sees, TEMPER, visit, workbench } from "./harness.js";

test("next instance goes through all of them, and says when there are no more", async (t) => {
  const { page } = await workbench(t, { "m.als": "sig A {}\nrun { some A } for 3" });
  await click(page, "Run");
  const sizes = [];
  for (const number of ["1", "2", "3"]) {
    if (number !== "1") await click(page, "Next instance");
    await sees(page.locator(".heading .stepper"), new RegExp(`^${number}`));
    await page.locator(".drawing .atom").first().waitFor();
    sizes.push(await page.locator(".drawing .atom").count());
    assert.equal(await evaluate(page, "#A"), `${sizes.at(-1)}`);
  }
  assert.deepEqual(sizes.sort(), [1, 2, 3]);
  await sees(page.locator(".news"), "Any other is one of these");
});

test("projecting over a signature shows one of its atoms at a time", async (t) => {
  const model = `open util/ordering[Time]
sig Time {}
one sig Lamp { wired: Plug -> Time }
sig Plug {}
run { no Lamp.wired.first and Lamp.wired.last = Plug } for 2 Time, exactly 2 Plug`;
  const { page } = await workbench(t, { "m.als": model });
  await click(page, "Run");
  const toggle = page.getByRole("group", { name: "Project over" }).getByRole("button", { name: "Time" });
  assert.equal(await toggle.getAttribute("aria-pressed"), "true");
  await becomes(() => page.locator(".drawing .atom").count(), 3);
  assert.equal(await page.locator(".drawing .arrow").count(), 0);
  await click(page, "Next Time");
  await becomes(() => page.locator(".drawing .arrow.added").count(), 2);
  await click(page, "Tables");
  assert.deepEqual(await page.locator("td ins").allTextContents(), ["Plug$0", "Plug$1"]);
  await toggle.click();
  await sees(page.locator("td"), "Plug$0→Time$1, Plug$1→Time$1");
});

test("a temporal trace steps round its loop, and the evaluator follows", async (t) => {
  const model = `one sig Bar { var rows, cols: Int }
run { Bar.rows = 3 and always (Bar.cols = 2 and Bar.rows' = (Bar.rows = 1 implies 2 else Bar.rows.minus[1])) }`;
  const { page } = await workbench(t, { "m.als": model });
  await click(page, "Run");
  for (const rows of [3, 2, 1, 2]) {
    await sees(page.locator(".stage h3"), `${rows} × 2`);
    assert.equal(await evaluate(page, `Bar.rows = ${rows}`), "true");
    await click(page, "Next state");
  }
  assert.match(await evaluate(page, "Baz"), /Baz.*Bar/);
});

test("text from a model stays text, in the page, in its SVG and in an export", async (t) => {
  const markup = "</script><i id=made>x</i>";
  const name = "<i id=made>.als";
  const model = `// ${markup}\none sig A { s: String }\nrun { A.s = "${markup}" }\ncheck { A.s != "${markup}" }`;
  const { page, path } = await workbench(t, { [name]: model });
  spawnSync(TEMPER, ["check", name, "--html", "out.html"], { cwd: path("") });
  for (const it of [page, await visit(t, pathToFileURL(join(path(""), "out.html")).href)]) {
    await click(it, /^check /);
    await sees(it.locator(".drawing text"), markup);
    await sees(it.locator(".steps"), markup);
    await click(it, "Tables");
    await sees(it.locator("td"), markup);
    await sees(it.locator(":is(.listing, .editor) .comment"), markup);
    assert.equal(await it.locator("#made").count(), 0);
  }
  assert((await evaluate(page, "A.s")).includes(markup));
});

test("the order that the model steps through is time, whatever it is called", async (t) => {
  const model = `open util/ordering[Step] as rungs
open util/ordering[Day] as days
sig Step {}
sig Day { at: Step }
one sig Ladder { sign: String }
fact { all d: Day - days/last | d.next.at = d.at.next }
run { Ladder.sign = "up\u202edown" }`;
  const { page } = await workbench(t, { "m.als": model });
  await click(page, "Run");
  await click(page, "Next Day");
  assert.equal(await page.getByRole("button", { name: "Next Step" }).count(), 0);
  await sees(page.locator(".drawing text"), /up[^\u202e]+down/);
  await click(page, "Tables");
  await sees(page.locator("td"), "up\ufffddown");
});
