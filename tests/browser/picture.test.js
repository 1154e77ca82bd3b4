// Looking at a graph, tidying it and saving it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { atom, atomsOf, centreOf, leastText, openTidyMenu, savePicture, sightOf, sizeOf } from "./graph.js";
import { becomes, choose, click, sees, TEMPER, visit, workbench } from "./harness.js";

/** @import { Page } from "playwright-core" */

const TRAIN = `open util/ordering[Wagon]
sig Wagon { var coupled: lone Wagon }
run { no coupled and after always coupled = next } for exactly 60 Wagon, 2 steps`;

const ZOO = `sig Keeper { feeds: some Animal }
sig Animal { pen: Pen, friend: lone Animal }
sig Pen { gate: set Gate }
sig Gate { opens: Pen }
run { feeds = Keeper -> Animal and no friend and opens = ~gate } for exactly 2 Keeper, exactly 2 Animal, exactly 1 Pen, exactly 1 Gate`;

/** @type {(page: Page, key: string) => import("playwright-core").Locator} */
const arrows = (page, key) => page.locator(`.picture .arrow[data-relation="${key}"]`);

/** @type {(page: Page, label: string) => Promise<void>} */
const flip = (page, label) => page.getByRole("checkbox", { name: `Show ${label}`, exact: true }).click();

/** The choices in a file, if it is there yet. @param {string} path */
const kept = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});

/** @type {(page: Page) => Promise<void>} */
async function draw(page) {
  await click(page, "Run");
  await page.locator(".picture .atom").first().waitFor({ state: "attached" });
}

test("a large graph opens on a part that can be read, zooms, pans, and stays put while stepping", async (t) => {
  const { page, path } = await workbench(t, { "m.als": TRAIN });
  await draw(page);
  const opening = await leastText(page);
  assert(opening >= 11, `${opening} px`);
  const stage = await page.getByRole("application", { name: "Graph" }).boundingBox();
  assert(stage);
  const inSight = () =>
    page.locator(".picture .atom").evaluateAll((all, { x, y, width, height }) => {
      const boxes = all.map((it) => it.getBoundingClientRect());
      return boxes.filter((it) => it.left >= x && it.top >= y && it.right <= x + width && it.bottom <= y + height)
        .length;
    }, stage);
  const some = await inSight();
  assert(some > 1 && some < 60, `${some} atoms are in sight`);
  const part = await savePicture(page, "SVG", { onlyPart: true });
  const [width, height] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(`${part.bytes}`).slice(1).map(Number);
  const [seenWidth, seenHeight] = (await sightOf(page)).split(" ").slice(2).map(Number);
  assert(width < seenWidth + 1 && height < seenHeight + 1, `${width} × ${height} is saved`);

  await click(page, /Show all/);
  assert.equal(await inSight(), 60);
  const whole = await leastText(page);
  await page.keyboard.press("+");
  const byKey = await leastText(page);
  await page.mouse.move(stage.x + stage.width / 2, stage.y + stage.height / 2);
  await page.mouse.wheel(0, -200);
  await becomes(async () => (await leastText(page)) > byKey, true);
  assert(byKey > whole);

  const byWheel = await leastText(page);
  const touch = await page.context().newCDPSession(page);
  const fingers = (gap) => [-gap, gap].map((x) => ({ x: stage.x + stage.width / 2 + x, y: stage.y + 40 }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await becomes(async () => Math.round((10 * (await leastText(page))) / byWheel), 20);

  const before = await centreOf(page, "Wagon$30");
  await page.keyboard.press("ArrowDown");
  assert.equal(Math.round(before.y - (await centreOf(page, "Wagon$30")).y), 40);

  const sight = await sightOf(page);
  await click(page, "Next state");
  await becomes(() => arrows(page, "Wagon.coupled").count(), 59);
  assert.equal(await sightOf(page), sight);

  await click(page, "Fill the window");
  assert(((await page.locator(".picture").boundingBox())?.width ?? 0) > 1200);
  await page.keyboard.press("Escape");
  await becomes(
    () =>
      page
        .getByRole("application", { name: "Graph" })
        .boundingBox()
        .then((it) => it?.width),
    stage.width,
  );
  assert(!existsSync(path("m.theme.json")), "looking alone writes no file");
});

test("what is hidden, projected, coloured and dragged is kept, and the command line draws it too", async (t) => {
  const { page, path } = await workbench(t, { "m.als": ZOO });
  const file = path("m.theme.json");
  await draw(page);
  await atom(page, "Animal$0").hover();
  assert.equal(await page.locator(".picture .arrow.lit").count(), 3);
  assert.equal(await page.locator(".picture .arrow.lit:not([data-from='Animal$0'], [data-to='Animal$0'])").count(), 0);

  await page.getByRole("group", { name: "Project over" }).getByRole("button", { name: "Keeper" }).click();
  await openTidyMenu(page);
  await flip(page, "Gate");
  await becomes(() => atomsOf(page), ["Animal$0", "Animal$1", "Pen$0"]);
  await choose(page, { "Colour of Animal": "Green", "Shape of Animal": "House" });
  await page.locator(".picture .atom.colour-green > path.shape").first().waitFor();
  await page.keyboard.press("Escape");

  const from = await centreOf(page, "Animal$0");
  const line = page.locator('.picture .arrow[data-from="Animal$0"] .line');
  const course = await line.getAttribute("d");
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x - 70, from.y + 20, { steps: 3 });
  assert.notEqual(await line.getAttribute("d"), course, "the arrow follows before the atom is dropped");
  await page.mouse.up();
  await page.locator('.picture .atom[data-atom="Animal$0"]:not([transform])').waitFor();
  const to = await centreOf(page, "Animal$0");
  assert(Math.hypot(to.x - from.x + 70, to.y - from.y - 20) < 2, JSON.stringify([from, to]));

  const placeOf = (/** @type {string} */ name) =>
    atom(page, name).evaluate(({ dataset }) => [dataset.x, dataset.y].map(Number));
  const [, top = 0] = await placeOf("Animal$1");
  for (const key of ["Enter", "Enter", "ArrowUp"]) await page.keyboard.press(key);
  await becomes(async () => ((await placeOf("Animal$1"))[1] ?? 0) < top, true);
  const positions = { Animal$0: await placeOf("Animal$0"), Animal$1: await placeOf("Animal$1") };
  const sigs = { Animal: { colour: "green", shape: "house" }, Gate: { hidden: true } };
  await becomes(() => kept(file), { version: 1, project: ["Keeper"], sigs, positions });

  await page.reload();
  await draw(page);
  assert.deepEqual(await atomsOf(page), ["Animal$0", "Animal$1", "Pen$0"]);
  assert.deepEqual(await placeOf("Animal$0"), positions.Animal$0);
  spawnSync(TEMPER, ["check", "m.als", "--html", "out.html"], { cwd: path("") });
  const handout = await visit(t, pathToFileURL(path("out.html")).href);
  await becomes(() => atomsOf(handout), ["Animal$0", "Animal$1", "Pen$0"]);
  assert.equal(await handout.getByRole("button", { name: /^Tidy/ }).count(), 0);
  assert.deepEqual((await savePicture(handout, "SVG")).bytes, (await savePicture(page, "SVG")).bytes);

  await openTidyMenu(page);
  await choose(page, { "Form of pen": "Label" });
  await sees(atom(page, "Animal$0"), /pen:\s+Pen/);
  await click(page, "Reset all");
  await becomes(() => kept(file), { version: 1, project: ["Keeper"] });
  await click(page, "Undo");
  await becomes(() => kept(file).positions, positions);
});

test("a theme file that is broken or was changed elsewhere loses nothing, and Alloy's is only read", async (t) => {
  const thm = '<alloy><view><node color="Red"><type name="Pen"/></node></view></alloy>';
  const broken = '{ "version": 1, "sigs": { "Pen": { "colour": "<b id=made>" } } }';
  const { page, path } = await workbench(t, { "m.als": ZOO, "m.thm": thm, "m.theme.json": broken });
  const file = path("m.theme.json");
  const remarks = page.locator(".picture-remarks");
  await draw(page);
  await sees(remarks, /m\.theme\.json is not used: .*<b id=made>.*line 1/);
  await page.locator('.atom.colour-red[data-atom="Pen$0"]').waitFor();
  await openTidyMenu(page);
  await flip(page, "feeds");
  await becomes(() => arrows(page, "Keeper.feeds").count(), 0);
  assert.equal(readFileSync(file, "utf8"), broken);

  writeFileSync(file, '{ "version": 1, "sigs": { "Lost": { "shape": "box" }, "constructor": { "hidden": true } } }');
  await choose(page, { "Colour of Pen": "Teal" });
  await sees(remarks, "was changed elsewhere");
  assert.deepEqual(kept(file), {
    version: 1,
    sigs: { Lost: { shape: "box" }, Pen: { colour: "teal" }, constructor: { hidden: true } },
    relations: { "Keeper.feeds": { show: "hidden" } },
  });
  await page.locator('.atom.colour-teal[data-atom="Pen$0"]').waitFor();
  await choose(page, { "Colour of Pen": "Default" });
  await page.locator('.atom.colour-red[data-atom="Pen$0"]').waitFor();
  assert.equal(readFileSync(path("m.thm"), "utf8"), thm);
});

test("text stays text in the graph and in a saved SVG, and a PNG holds the picture at the size of a slide", async (t) => {
  const markup = "</text><script>made()</script>&amp;";
  const theme = JSON.stringify({ version: 1, sigs: { Sign: { label: "<a>", colour: "blue" } } });
  const model = `sig Sign { says: String }\nrun { Sign.says = "${markup}" } for exactly 1 Sign`;
  const { page } = await workbench(t, { "m.als": model, "m.theme.json": theme });
  await draw(page);
  const svg = await savePicture(page, "SVG");
  assert.match(svg.name, /^m.*\.svg$/);
  const saved = await page.evaluate((text) => {
    const { documentElement } = new DOMParser().parseFromString(text, "image/svg+xml");
    return {
      text: documentElement.textContent,
      foreign: documentElement.querySelectorAll("script, a, parsererror").length,
    };
  }, `${svg.bytes}`);
  for (const text of [saved.text, await page.locator(".picture-stage .drawing").textContent()]) {
    assert(text?.replace(/\s/g, "").includes(markup) && text.includes("<a>"), `${text}`);
  }
  assert.equal(saved.foreign + (await page.locator(".picture :is(script, a)").count()), 0);

  const png = (await savePicture(page, "PNG")).bytes;
  const { width, height } = sizeOf(png);
  assert(width === 2560 || height === 1440, `${width} × ${height}`);
  const darkPixels = await page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const { data = [] } = context?.getImageData(0, 0, image.width, image.height) ?? {};
    return data.filter((value, at) => at % 4 === 0 && value < 100).length;
  }, png.toString("base64"));
  assert(darkPixels > 1000 && darkPixels < (width * height) / 4, `${darkPixels} pixels are dark`);

  // Were the drawing itself ever to let markup through, the page would still take none of it.
  const leaky = `<svg xmlns="http://www.w3.org/2000/svg" onload="made()"><script>made()</script><a href="#"><text>a</text></a>
    <foreignObject/><style/><rect width="1" fill="url(x.svg)" style="fill: red" onclick="made()"/></svg>`;
  // The browser reports such markup already as it is parsed, which `page` would count as a fault.
  const unwatched = await page.context().browser().newPage();
  t.after(() => unwatched.close());
  await unwatched.goto(page.url());
  const copied = await unwatched.evaluate(async (text) => {
    const { drawingOf } = await import(new URL("picture/markup.js", location.href).href);
    return drawingOf(text).outerHTML.replace(/>\s+</g, "><");
  }, leaky);
  assert.equal(copied, '<svg><rect width="1"></rect></svg>');
});
