// Which part of a picture is in sight, and how large. This is arithmetic alone, and touches no element.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Point & Size} Box */

/** No text starts out smaller. The fraction keeps rounding from taking it below 11. */
const LEAST_TEXT_PX = 11.05;
const MAX_SCALE = 8;
/** How far one can zoom out, as a part of the scale at which the picture fits. It leaves room to drag atoms to. */
const LEAST_ZOOM = 0.5;
/** Nothing is drawn so near to a picture's edge. */
const BLANK_MARGIN = 12;
/** A point is well in sight if it lies within this part of the room. */
const WELL_IN_SIGHT = 0.85;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(one: Point, other: Point) => number} */
export const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/**
 * Along one axis, how far from the picture's start the middle of the opening sight is.
 * @param {number} focus How far the focus is.
 * @param {number} whole The picture's length.
 * @param {number} seen The sight's.
 */
function openingAt(focus, whole, seen) {
  if (whole <= seen) return whole / 2;
  // A picture is read from its start, where the root of a tree is. So that is shown if the focus is in sight from there.
  if (focus < seen * WELL_IN_SIGHT) return seen / 2;
  return Math.min(focus, whole - seen / 2);
}

export class Viewport {
  /** In pixels. @type {Size} */
  room = { width: 0, height: 0 };
  /** The whole picture, in its own units. @type {Box} */
  bounds = { x: 0, y: 0, width: 1, height: 1 };
  /** The point of the picture that lies in the middle of the room. @type {Point} */
  centre = { x: 0, y: 0 };
  /** Pixels for each unit. */
  scale = 1;

  /** The part of the plane that is in sight. @returns {Box} */
  get sight() {
    const width = this.room.width / this.scale;
    const height = this.room.height / this.scale;
    return { x: this.centre.x - width / 2, y: this.centre.y - height / 2, width, height };
  }

  /** The part of the picture that is in sight. @returns {Box} */
  get part() {
    const { sight, bounds } = this;
    const x = Math.max(sight.x, bounds.x);
    const y = Math.max(sight.y, bounds.y);
    const right = Math.min(sight.x + sight.width, bounds.x + bounds.width);
    const bottom = Math.min(sight.y + sight.height, bounds.y + bounds.height);
    return { x, y, width: Math.max(right - x, 1), height: Math.max(bottom - y, 1) };
  }

  get showsAll() {
    const { part, bounds } = this;
    const before = [part.x - bounds.x, part.y - bounds.y];
    const behind = [bounds.x + bounds.width - part.x - part.width, bounds.y + bounds.height - part.y - part.height];
    return Math.max(...before, ...behind) <= BLANK_MARGIN;
  }

  get #fittingScale() {
    return Math.min(this.room.width / this.bounds.width, this.room.height / this.bounds.height);
  }

  /** @param {number} largest The scale beyond which a small picture is not blown up. */
  fit(largest) {
    const { x, y, width, height } = this.bounds;
    this.scale = Math.min(this.#fittingScale, largest);
    this.centre = { x: x + width / 2, y: y + height / 2 };
  }

  /**
   * Shows the whole picture if its text can then be read, and otherwise as much as can be read around the focus.
   * @param {Point} focus
   * @param {number} leastFont The size of the smallest text, in the picture's units.
   * @param {number} largest
   */
  open(focus, leastFont, largest) {
    this.fit(largest);
    const readable = LEAST_TEXT_PX / leastFont;
    if (this.scale >= readable) return;
    this.scale = readable;
    const { bounds, sight } = this;
    this.centre = {
      x: bounds.x + openingAt(focus.x - bounds.x, bounds.width, sight.width),
      y: bounds.y + openingAt(focus.y - bounds.y, bounds.height, sight.height),
    };
  }

  /**
   * Gives whether the scale changed.
   * @param {number} factor
   * @param {Point} pivot The point of the picture that stays where it is.
   */
  zoom(factor, pivot = this.centre) {
    const least = Math.min(LEAST_ZOOM * Math.min(this.#fittingScale, 1), this.scale);
    const scale = clamp(this.scale * factor, least, MAX_SCALE);
    const shrink = this.scale / scale;
    this.scale = scale;
    this.#centreOn(pivot.x + (this.centre.x - pivot.x) * shrink, pivot.y + (this.centre.y - pivot.y) * shrink);
    return shrink !== 1;
  }

  /** Moves the picture by so many pixels. @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.#centreOn(this.centre.x - right / this.scale, this.centre.y - down / this.scale);
  }

  /** Pans as little as brings the point well into sight. @param {Point} point */
  reveal({ x, y }) {
    const reachX = this.sight.width * (WELL_IN_SIGHT / 2);
    const reachY = this.sight.height * (WELL_IN_SIGHT / 2);
    this.centre = { x: clamp(this.centre.x, x - reachX, x + reachX), y: clamp(this.centre.y, y - reachY, y + reachY) };
  }

  /** The point of the picture at these pixels from the room's corner. @param {Point} pixel */
  pointAt({ x, y }) {
    return { x: this.sight.x + x / this.scale, y: this.sight.y + y / this.scale };
  }

  /**
   * Some of the picture always stays in sight.
   * @param {number} x
   * @param {number} y
   */
  #centreOn(x, y) {
    const { bounds, sight } = this;
    const spareX = sight.width * (WELL_IN_SIGHT / 2);
    const spareY = sight.height * (WELL_IN_SIGHT / 2);
    this.centre = {
      x: clamp(x, bounds.x - spareX, bounds.x + bounds.width + spareX),
      y: clamp(y, bounds.y - spareY, bounds.y + bounds.height + spareY),
    };
  }
}
