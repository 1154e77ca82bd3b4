// The workbench as a static site, with the checker in a worker.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as testAlways } from "node:test";
import { gzipSync } from "node:zlib";
import { holds, openFile, retype } from "./editing.js";
import { atomsOf, openTidyMenu } from "./graph.js";
import { becomes, click, ENDLESS, evaluate, folderWith, sees, spec, TEMPER, visit } from "./harness.js";
import { doFirstLesson } from "./lesson.js";
import { host, makeSite } from "./static.js";

const skip = !process.env.TEMPER_WASM && "TEMPER_WASM names no checker";
const test = (name, body) => testAlways(name, { skip }, body);

const PETS = { "pets.als": "open lib\nsig Pet { home: Home }\ntwo: run { #Pet = 2 }\n" };
const LIB = { "lib.als": "sig Home {}\n" };

async function site(t, files, ...flags) {
  const folder = folderWith(t, files);
  const { url, sent } = await host(t, makeSite(t, folder, ...flags));
  return { url, sent, folder, page: await open(t, url) };
}

async function open(t, url, address = "") {
  const page = await visit(t, url);
  if (address) await page.goto(url + address);
  await sees(page.locator(".problems"), /\w/);
  return page;
}

/** Asks as the page does. */
const ask = (page, route, body) =>
  page.evaluate(
    async ([route, body]) => (await import(new URL("api.js", location.href))).call(route, body).catch(String),
    [route, body],
  );

async function downloadWork(page) {
  await click(page, "My work");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Download all my work")]);
  return readFileSync(await download.path());
}

async function upload(page, name, buffer) {
  await page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await sees(page.getByRole("dialog").getByRole("status"), name);
  return page.getByRole("dialog").getByRole("status").innerText();
}

test("a site is small, and gives the lab the verdicts, warnings and cores of the program", async (t) => {
  const text = spec("chomp.als");
  const { page, sent, folder } = await site(t, { "chomp.als": text });
  const { stdout } = spawnSync(TEMPER, ["check", "chomp.als", "--format", "json"], { cwd: folder, encoding: "utf8" });
  const gist = (it) => [it.label, it.verdict, it.diagnostics.map(({ code }) => code), it.core !== undefined];
  for (const [command, native] of JSON.parse(stdout).commands.entries()) {
    const { result } = await ask(page, "run", { path: "chomp.als", text, command, count: 1 });
    assert.deepEqual(gist(result), gist(native));
  }

  await click(page, "run playerOneStrategyBuggyAllowsSquareStart");
  await sees(page.locator(".core"), "first.rows = first.cols");
  assert.equal(await evaluate(page, "PlayerOneStrategyBuggy and first.rows = first.cols"), "false");
  const bytes = [...sent.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert(sent.has("temper.wasm") && bytes < 3_000_000, `${bytes} bytes`);
});

test("a student goes from a wrong answer to a right one, and takes the progress to another browser", async (t) => {
  const folder = folderWith(t, {});
  assert.equal(spawnSync(TEMPER, ["init", folder]).status, 0);
  const { url } = await host(t, makeSite(t, folder));
  const page = await visit(t, url);
  await doFirstLesson(page);

  const other = await visit(t, url);
  await sees(other.getByRole("navigation", { name: "Lessons" }), /^0 of/);
  await click(other, "My work");
  await upload(other, "work.json", await downloadWork(page));
  await click(other, "Close");
  await sees(other.getByRole("navigation", { name: "Lessons" }), /^1 of/);
});

test("proofs, claims and play need no thread", async (t) => {
  const { page } = await site(t, LIB);
  const lamp = "var lone sig On {}\nfact { no On and always On' = On }\ncheck { always no On } for 1.. steps";
  const proved = await ask(page, "run", { path: "lamp.als", text: lamp, command: 0, count: 1, prove: true });
  assert.equal(proved.result.verdict, "unsat");

  const game = { path: "game.als", text: spec("games/break-chomp.als"), strategy: "returnSquare" };
  assert.equal((await ask(page, "verify", { ...game, from: "notSquare" })).verdict, "proved");
  assert.equal((await ask(page, "verify", { ...game, from: "playable", up_to: 5 })).verdict, "fails");
  assert.equal((await ask(page, "hint", { game: "chomp", rows: Array(8).fill(10) })).moves.length, 2);
});

test("pictures, forks, the profile, mutants and rules come from the worker too", async (t) => {
  const { page } = await site(t, { "trains.als": spec("trains.als") });
  await click(page, "run tour");
  await click(page, "Fork");
  await sees(page.getByRole("button", { name: "Back", disabled: false }), "Back");
  await becomes(async () => (await atomsOf(page)).length, 5);
  await openTidyMenu(page);
  await page.getByRole("checkbox", { name: /Train$/ }).uncheck();
  await becomes(async () => /"hidden": true/.test((await ask(page, "read", { path: "trains.theme.json" })).text), true);
  await page.reload();
  await click(page, "run tour");
  await becomes(async () => (await atomsOf(page)).length, 3);

  await click(page, "Profile");
  await click(page, "Audit");
  await sees(page.getByRole("region", { name: "In every instance" }), "links no Station to itself");
  const { tests } = await ask(page, "mutate", { path: "m.als", text: "sig A { r: set A }\nfact { r = ~r }\nrun {}" });
  assert(tests.length > 0);
  const heap = { path: "heap.als", text: spec("games/subtraction.als") };
  assert.match(JSON.stringify(await ask(page, "synthesize", heap)), /"verdict":"proved"/);
});

test("Cancel ends the worker, and a result that it held can still be asked about", async (t) => {
  const { page } = await site(t, { "m.als": ENDLESS });
  const run = (command) => ({ path: "m.als", text: ENDLESS, command, count: 1 });
  const { id } = await ask(page, "run", run(1));
  const before = page.workers();
  await page.evaluate(async (body) => {
    const { call } = await import(new URL("api.js", location.href));
    // As many as there can be workers, so that the one with the result is among them.
    await Promise.allSettled([1, 2, 3, 4].map(() => call("run", body, AbortSignal.timeout(1000))));
  }, run(0));
  await becomes(() => page.workers().filter((it) => before.includes(it)).length, 0);
  const question = { result: id, instance: 0, state: 0, expression: "no nest and some Pigeon" };
  assert.equal((await ask(page, "evaluate", question)).value.trim(), "true");

  await click(page, "run crowded");
  await sees(page.locator(".verdict"), "Solving");
  await click(page, "Cancel run crowded");
  await sees(page.locator(".verdict"), "Cancelled");
  await click(page, "run empty");
  await sees(page.locator(".verdict"), "Instance found");
});

test("running out of time or of stack is said, and is no verdict", async (t) => {
  const { page } = await site(t, { "m.als": ENDLESS }, "--timeout", "0.5");
  await click(page, "run crowded");
  await sees(page.locator(".results"), "the time limit of 0.5 s ran out");

  const nested = (depth) => `sig A {}\nrun { ${"(not ".repeat(depth)}some A${")".repeat(depth)} }`;
  const { diagnostics } = await ask(page, "parse", { path: "m.als", text: nested(900) });
  assert.match(diagnostics[0].message, /nested more deeply than the limit/);

  const calls = Array.from({ length: 9000 }, (_, at) => `pred p${at} { not p${at + 1} }`).join("\n");
  const text = `sig A {}\n${calls}\npred p9000 { some A }\nrun p0`;
  const deep = await ask(page, "run", { path: "m.als", text, command: 0, count: 1 });
  assert.match(JSON.stringify(deep), /nested more deeply than the browser allows|deeper than the limit/);
  assert.equal(
    (await ask(page, "run", { path: "m.als", text: nested(40), command: 0, count: 1 })).result.verdict,
    "sat",
  );
});

test("work outlasts a reload, can be downloaded, and opens on another site without losing what is there", async (t) => {
  const { page } = await site(t, { ...PETS, ...LIB });
  await retype(page, "Home {}", "Home { door: lone Home }");
  await page.keyboard.press("Control+s");
  await sees(page.locator(".toolbar"), "Saved");
  await openFile(page, "pets.als");
  await retype(page, "#Pet = 2", "some door");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await click(page, "run two");
  await sees(page.locator(".verdict"), "Instance found");

  const work = await downloadWork(page);
  assert.deepEqual(Object.keys(JSON.parse(work).files).sort(), ["lib.als", "pets.als"]);
  await click(page, "Start afresh: pets.als");
  await holds(page, PETS["pets.als"]);

  const other = (await site(t, { ...PETS, ...LIB })).page;
  await retype(other, "Home", "House");
  await other.keyboard.press("Control+s");
  await sees(other.locator(".toolbar"), "Saved");
  await click(other, "My work");
  assert.match(await upload(other, "work.json", work), /Opened 2 files.*lib-before\.als/s);
  await holds(other, "sig Home { door: lone Home }\n");
  assert.equal((await ask(other, "read", { path: "lib-before.als" })).text, "sig House {}\n");

  const newer = JSON.stringify({ ...JSON.parse(work), version: 2 });
  assert.match(await upload(other, "newer.json", Buffer.from(newer)), /newer version/);
  assert.match(await upload(other, "cut.json", work.subarray(0, 60)), /cannot be opened/);
  await upload(other, "notepad.als", Buffer.from("\ufeffsig É {}\r\n", "utf16le"));
  assert.equal((await ask(other, "read", { path: "notepad.als" })).text, "sig É {}\n");
});

test("a link carries a model with its modules, and replaces nothing", async (t) => {
  const { page, url } = await site(t, { ...PETS, ...LIB });
  await openFile(page, "pets.als");
  await retype(page, "#Pet = 2", "#Pet = 3");
  await click(page, "Share");
  const address = (await page.getByRole("textbox", { name: "Link" }).inputValue()).slice(url.length);

  const friend = await open(t, url, address);
  await becomes(() => friend.title(), "link1/pets.als · temper");
  await click(friend, "run two");
  assert.equal(await evaluate(friend, "#Pet"), "3");
  assert.equal((await ask(friend, "read", { path: "pets.als" })).text, PETS["pets.als"]);

  await friend.goto(url + address.slice(0, -9));
  await sees(friend.getByRole("dialog"), "cut short");
});
