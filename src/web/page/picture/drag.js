// An atom on its way to another place. Its arrows stretch like rubber bands, until the picture is drawn again.

import { arrowsAt, atomIn, centreOf } from "./markup.js";
import { clamp, distance } from "./viewport.js";

/** @import { Point } from "./viewport.js" */

/** Into how many straight pieces a line is cut, to be bent. */
const PIECES = 24;
/** As in `theme/file.rs`. */
const MAX_COORDINATE = 1e6;

/** Moves something as the atom has moved. @typedef {(right: number, down: number) => void} Follower */

/** @type {(element: Element, share: number) => Follower} */
const shifter = (element, share) => (right, down) =>
  element.setAttribute("transform", `translate(${right * share} ${down * share})`);

/**
 * Each part of an arrow takes a share of the move: all of it at the atom's end, and none at the other.
 * @param {SVGGElement} arrow
 * @param {Point} centre The atom's.
 * @returns {Follower[]}
 */
function stretchers(arrow, centre) {
  const line = arrow.querySelector("path");
  if (!line || arrow.dataset.from === arrow.dataset.to) return [shifter(arrow, 1)];
  const length = line.getTotalLength();
  // The line of an arrow with two heads may run either way.
  const endsAtAtom = distance(line.getPointAtLength(length), centre) < distance(line.getPointAtLength(0), centre);
  const samples = Array.from({ length: PIECES + 1 }, (_, at) => {
    const { x, y } = line.getPointAtLength((length * at) / PIECES);
    return { x, y, share: endsAtAtom ? at / PIECES : 1 - at / PIECES };
  });
  /** @type {Follower} */
  const bend = (right, down) => {
    const points = samples.map(({ x, y, share }) => `${x + right * share} ${y + down * share}`);
    line.setAttribute("d", `M${points.join("L")}`);
  };
  const shareOf = (/** @type {SVGGraphicsElement} */ part) => {
    const box = part.getBBox();
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    return samples.reduce((nearest, it) => (distance(it, middle) < distance(nearest, middle) ? it : nearest)).share;
  };
  const others = [...arrow.children].filter((part) => part instanceof SVGGraphicsElement).filter((it) => it !== line);
  return [bend, ...others.map((part) => shifter(part, shareOf(part)))];
}

export class Drag {
  /** Where the drawing has the atom. @type {Point} */
  #origin = { x: 0, y: 0 };
  /** @type {Follower[]} */
  #followers = [];
  /** Whether the user still has a hand on it. */
  isHeld = true;

  /**
   * @param {SVGSVGElement} drawing
   * @param {string} atom
   */
  constructor(drawing, atom) {
    this.atom = atom;
    this.#grip(drawing);
    this.position = this.#origin;
  }

  /** Goes on in a drawing that has replaced the earlier one. @param {SVGSVGElement} drawing */
  continueIn(drawing) {
    this.#grip(drawing);
    this.moveBy(0, 0);
  }

  /** In the picture's units. @type {(right: number, down: number) => void} */
  moveBy(right, down) {
    const x = clamp(this.position.x + right, -MAX_COORDINATE, MAX_COORDINATE);
    const y = clamp(this.position.y + down, -MAX_COORDINATE, MAX_COORDINATE);
    this.position = { x, y };
    for (const follow of this.#followers) follow(x - this.#origin.x, y - this.#origin.y);
  }

  /** @param {SVGSVGElement} drawing */
  #grip(drawing) {
    const group = atomIn(drawing, this.atom);
    this.#followers = [];
    if (!group) return;
    this.#origin = centreOf(group);
    this.#followers = [
      shifter(group, 1),
      ...arrowsAt(drawing, this.atom).flatMap((it) => stretchers(it, this.#origin)),
    ];
  }
}
