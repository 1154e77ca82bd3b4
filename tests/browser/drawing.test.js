// What only a browser can tell of a picture: whether its text fits as it is really set, and how it looks in the dark.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, click, sees, workbench } from "./harness.js";

const MODEL = `enum Note { Do, Re, Mi }
abstract sig Player { next: one Player, tune: seq Note, says: one String }
sig WanderingMediaevalWoodwindMinstrelWithoutAHome, Drummer extends Player {}
fun leads: set Player { Drummer }
run {
  all p: Player | Player in p.^next and #p.tune = 7
  Drummer.says = "太鼓をたたく人がここにいます WWW mmm"
  (Player - Drummer).says = "<b>hum</b>"
} for exactly 3 Player, exactly 1 Drummer, 7 seq`;

/** In the page: the lines that stand out of their atom's outline. */
function overflowing() {
  return [...document.querySelectorAll(".drawing .atom")].flatMap((atom) => {
    const shape = atom.querySelector(".shape");
    const sticksOut = (line) => {
      const { x, y, width, height } = line.getBBox();
      return [x, x + width].some((end) => !shape.isPointInFill(new DOMPoint(end, y + height / 2)));
    };
    return [...atom.querySelectorAll("text")].filter(sticksOut).map((line) => line.textContent);
  });
}

/** In the page: the least contrast between the text of an atom and its fill, as WCAG measures it. */
function leastContrast() {
  const canvas = document.createElement("canvas").getContext("2d");
  const luminance = (element) => {
    canvas.fillStyle = getComputedStyle(element).fill;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((part) => (part / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const contrasts = [...document.querySelectorAll(".drawing .atom tspan")].map((span) => {
    const ratio = luminance(span) / luminance(span.closest(".atom").querySelector(".shape"));
    return Math.max(ratio, 1 / ratio);
  });
  return Math.min(...contrasts);
}

test("long and wide text stays in its box and can be read in both themes, and a projection keeps a field", async (t) => {
  const { page } = await workbench(t, { "m.als": MODEL });
  await click(page, "Run");
  await becomes(() => page.locator(".drawing .atom").count(), 3);
  const texts = await page.locator(".drawing .atom").allTextContents();
  assert(texts.every((text) => text.match(/\b(Do|Re|Mi)\b/g).length === 7));
  assert.equal(texts.filter((text) => text.includes("leads")).length, 1);
  assert.deepEqual(await page.evaluate(overflowing), []);

  const fills = new Set();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert((await page.evaluate(leastContrast)) >= 4.5, colorScheme);
    const shapes = page.locator(".drawing .shape");
    for (const fill of await shapes.evaluateAll((all) => all.map((it) => getComputedStyle(it).fill))) fills.add(fill);
  }
  assert.equal(fills.size, 4, "two subsignatures in two themes");

  await page.getByRole("group", { name: "Project over" }).getByRole("button", { name: "Player" }).click();
  await sees(page.locator(".drawing .notes"), /next:\s+\w+/);
});
