// The box in which a picture is seen. It zooms, pans, picks out arrows and moves atoms; `gestures.js` says when.

import { h, refill, svg } from "../dom.js";
import { Drag } from "./drag.js";
import { arrowsAt, atomIn, centreOf, drawingOf } from "./markup.js";
import { Viewport } from "./viewport.js";

/** A small picture is blown up until its text is this part of the room's height, but no further. */
const LARGEST_TEXT_SHARE = 1 / 28;
/** In a low room it may still grow to this size. */
const LARGEST_TEXT_PX = 15;

/** @param {import("./viewport.js").Box} box */
export const viewBoxOf = ({ x, y, width, height }) => `${x} ${y} ${width} ${height}`;

export class Stage {
  element = h("div", { class: "picture-stage", tabindex: 0, role: "application", "aria-label": "Graph" });
  viewport = new Viewport();
  /** @type {Picture | undefined} */
  picture;
  /** @type {SVGSVGElement | undefined} */
  #drawing;
  /** Whether the user has chosen what is in sight, so that it must stay when the room changes. */
  #isSteered = false;
  /** The atom that the keys move. @type {string | undefined} */
  picked;
  /** @type {Drag | undefined} */
  #drag;
  #onchange;
  #ondrop;

  /**
   * @param {() => void} onchange Is told when the sight, the room or the picked atom has changed.
   * @param {(atom: string, position: [number, number]) => void} [ondrop] Without it, atoms cannot be moved.
   */
  constructor(onchange, ondrop) {
    this.#onchange = onchange;
    this.#ondrop = ondrop;
    this.element.classList.toggle("movable", this.canMoveAtoms);
    new ResizeObserver(() => this.#measure()).observe(this.element);
  }

  get canMoveAtoms() {
    return this.#ondrop !== undefined;
  }

  /** How a screen reader is to call the picked atom. */
  get pickedLabel() {
    return this.#pickedGroup?.querySelector("text")?.textContent?.trim() ?? this.picked;
  }

  get #pickedGroup() {
    return this.#drawing && this.picked !== undefined ? atomIn(this.#drawing, this.picked) : null;
  }

  get #largestScale() {
    const text = Math.max(LARGEST_TEXT_PX, this.viewport.room.height * LARGEST_TEXT_SHARE);
    return text / (this.picture?.least_font ?? text);
  }

  /**
   * @param {Picture} picture
   * @param {boolean} mayReframe Whether to start afresh if the picture has other bounds than the last.
   */
  show(picture, mayReframe) {
    const drawing = drawingOf(picture.svg);
    const { x, y, width, height } = drawing.viewBox.baseVal;
    const bounds = { x, y, width, height };
    const isNew = !this.picture || (mayReframe && viewBoxOf(bounds) !== viewBoxOf(this.viewport.bounds));
    // A thin line is hard to rest on, so each has a wide and invisible twin.
    for (const arrow of drawing.querySelectorAll(".arrow")) {
      arrow.append(svg("path", { class: "reach", d: arrow.querySelector("path")?.getAttribute("d") }));
    }
    this.picture = picture;
    this.#drawing = drawing;
    this.viewport.bounds = bounds;
    this.element.replaceChildren(drawing);
    if (this.#drag?.isHeld) this.#drag.continueIn(drawing);
    else this.#drag = undefined;
    this.pick(this.#pickedGroup ? this.picked : undefined);
    if (isNew) this.reframe();
    else this.#look();
  }

  /** Shows words in place of a picture. @param {import("../dom.js").Child} words */
  say(words) {
    this.picture = undefined;
    this.#drawing = undefined;
    this.#drag = undefined;
    this.picked = undefined;
    refill(this.element, h("p", { class: "empty" }, words));
    this.#onchange();
  }

  /** Goes back to the sight that a picture opens with. */
  reframe() {
    this.#isSteered = false;
    if (this.picture) this.viewport.open(this.picture.focus, this.picture.least_font, this.#largestScale);
    this.#look();
  }

  /**
   * Changes what is in sight, at the user's wish.
   * @template T
   * @param {(viewport: Viewport) => T} change
   */
  steer(change) {
    const outcome = change(this.viewport);
    this.#isSteered = true;
    this.#look();
    return outcome;
  }

  showAll() {
    this.steer((viewport) => viewport.fit(this.#largestScale));
  }

  /** Dims all but an atom with its arrows, or an arrow with its ends. @param {SVGGElement | null} group */
  highlight(group) {
    const drawing = this.#drawing;
    const subject = group ?? this.#pickedGroup;
    if (!drawing) return;
    for (const old of drawing.querySelectorAll(".lit")) old.classList.remove("lit");
    drawing.classList.toggle("dimmed", subject !== null);
    if (!subject) return;
    const { atom } = subject.dataset;
    const arrows = atom === undefined ? [subject] : arrowsAt(drawing, atom);
    const ends = arrows.flatMap(({ dataset }) => [dataset.from, dataset.to]).map((end) => atomIn(drawing, end ?? ""));
    for (const part of [subject, ...arrows, ...ends]) part?.classList.add("lit");
  }

  /** @param {string | undefined} atom */
  pick(atom) {
    this.#pickedGroup?.classList.remove("picked");
    this.picked = atom;
    this.#pickedGroup?.classList.add("picked");
    this.highlight(null);
    this.#onchange();
  }

  /** Picks the next atom, or the one before, and brings it into sight. @param {1 | -1} direction */
  pickNext(direction) {
    const atoms = [.../** @type {NodeListOf<SVGGElement>} */ (this.element.querySelectorAll(".atom"))];
    const at = atoms.findIndex(({ dataset }) => dataset.atom === this.picked);
    const next = atoms.at(at < 0 && direction < 0 ? -1 : (at + direction) % atoms.length);
    if (!next) return;
    this.pick(next.dataset.atom);
    this.steer((viewport) => viewport.reveal(centreOf(next)));
  }

  /**
   * Moves an atom by so many pixels, until it is dropped. Gives where it is now.
   * @param {string} atom
   * @param {number} right
   * @param {number} down
   */
  moveAtom(atom, right, down) {
    if (!this.#drawing) return;
    if (this.#drag?.atom !== atom) {
      this.drop();
      this.#drag = new Drag(this.#drawing, atom);
    }
    // To find a good place, one has to see the others.
    this.#drawing.classList.remove("dimmed");
    this.#isSteered = true;
    this.#drag.isHeld = true;
    this.#drag.moveBy(right / this.viewport.scale, down / this.viewport.scale);
    return this.#drag.position;
  }

  drop() {
    const drag = this.#drag;
    if (!drag?.isHeld) return;
    drag.isHeld = false;
    this.#ondrop?.(drag.atom, [Math.round(drag.position.x), Math.round(drag.position.y)]);
  }

  #measure() {
    const { width, height } = this.element.getBoundingClientRect();
    // Out of the page it has no size, and keeps its sight for when it comes back.
    if (width === 0 || height === 0) return;
    this.viewport.room = { width, height };
    if (this.#isSteered) this.#look();
    else this.reframe();
  }

  #look() {
    if (this.viewport.room.width > 0) this.#drawing?.setAttribute("viewBox", viewBoxOf(this.viewport.sight));
    this.#onchange();
  }
}
