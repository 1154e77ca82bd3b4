// Turns the text of a picture into elements. Only shapes and text are copied, and only attributes that can neither run
// nor load anything. So a picture is harmless in the page and in a saved file, whatever its text holds.

import { svg } from "../dom.js";

const ELEMENTS = new Set("svg g title desc rect circle ellipse line polygon polyline path text tspan".split(" "));
const GEOMETRY = /^(viewBox|width|height|transform|d|points|[cdr]?[xy]|[xy][12]|r)$/;
const LOOK = /^((fill|stroke|font|text)(-[a-z]+)?|opacity|paint-order|dominant-baseline|class|role)$/;
const NOTE = /^(data|aria)-[a-z-]+$/;
/** A paint can name a file to load. A colour such as `#1d7644` has no bracket. */
const FUNCTION = /\(/;

/** @param {Attr} attribute */
const isHarmless = ({ name, value }) =>
  GEOMETRY.test(name) || NOTE.test(name) || (LOOK.test(name) && !FUNCTION.test(value));

/**
 * @param {Node} node
 * @returns {SVGElement | string | null}
 */
function copy(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element && ELEMENTS.has(node.tagName))) return null;
  const attributes = [...node.attributes].filter(isHarmless).map(({ name, value }) => [name, value]);
  const tag = /** @type {keyof SVGElementTagNameMap} */ (node.tagName);
  return svg(tag, Object.fromEntries(attributes), [...node.childNodes].map(copy));
}

/** @param {string} text */
export function drawingOf(text) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
  const drawing = copy(parsed.documentElement);
  if (!(drawing instanceof SVGSVGElement) || parsed.querySelector("parsererror")) {
    throw new Error("the picture is not valid SVG, which is a bug in temper");
  }
  return drawing;
}

/** The atom's group, if the drawing has it. @type {(drawing: Element, atom: string) => SVGGElement | null} */
export const atomIn = (drawing, atom) => drawing.querySelector(`.atom[data-atom="${CSS.escape(atom)}"]`);

/** The arrows that start or end at the atom. @type {(drawing: Element, atom: string) => SVGGElement[]} */
export const arrowsAt = (drawing, atom) =>
  [.../** @type {NodeListOf<SVGGElement>} */ (drawing.querySelectorAll(".arrow"))].filter(
    ({ dataset }) => dataset.from === atom || dataset.to === atom,
  );

/** @param {SVGGElement} atom */
export const centreOf = ({ dataset }) => ({ x: Number(dataset.x), y: Number(dataset.y) });
