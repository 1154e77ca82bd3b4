// Saves a picture as a file. It has the light colours whatever the page has, and none of the page's marks.

import { h } from "../dom.js";
import { drawingOf } from "./markup.js";
import { viewBoxOf } from "./stage.js";

/** @import { Box } from "./viewport.js" */

/** A PNG is made large enough to fill a slide of this size. */
const SLIDE = { width: 2560, height: 1440 };
/** A large picture gets at least this many pixels for each unit, so that its text is sharp. */
const LEAST_PNG_SCALE = 2;
/** Beyond these, some browsers give an empty image. */
const MAX_PNG_SIDE = 16_000;
const MAX_PNG_PIXELS = 16_000_000;

/**
 * @param {Picture} picture
 * @param {Box} box
 */
function svgText(picture, box) {
  const drawing = drawingOf(picture.svg);
  drawing.setAttribute("viewBox", viewBoxOf(box));
  drawing.setAttribute("width", `${box.width}`);
  drawing.setAttribute("height", `${box.height}`);
  return `${new XMLSerializer().serializeToString(drawing)}\n`;
}

/**
 * @param {Picture} picture
 * @param {Box} box The part to save.
 */
export const asSvg = async (picture, box) => new Blob([svgText(picture, box)], { type: "image/svg+xml" });

/**
 * @param {Picture} picture
 * @param {Box} box The part to save.
 * @returns {Promise<Blob>}
 */
export async function asPng(picture, box) {
  const { width, height } = box;
  const wanted = Math.max(LEAST_PNG_SCALE, Math.min(SLIDE.width / width, SLIDE.height / height));
  const scale = Math.min(wanted, MAX_PNG_SIDE / Math.max(width, height), Math.sqrt(MAX_PNG_PIXELS / (width * height)));
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svgText(picture, box))}` });
  await image.decode();
  const canvas = h("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("the browser could not make so large an image; save it as SVG");
  return png;
}
