// What the pointer, the wheel, two fingers and the keys do to a picture.

import { distance } from "./viewport.js";

/** @import { Stage } from "./stage.js" */
/** @import { Point } from "./viewport.js" */

export const ZOOM_STEP = 1.3;
/** A press that moves less is a click. */
const CLICK_SLACK_PX = 4;
const PAN_STEP_PX = 40;
const MOVE_STEP_PX = 10;
/** So many pixels of a wheel's turn double the scale. A pinch on a touchpad comes as a wheel that turns far less. */
const WHEEL_DOUBLING_PX = 300;
const PINCH_DOUBLING_PX = 70;
/** One turn of a wheel counts for no more, whatever the system makes of it. */
const MAX_DOUBLINGS = 0.5;
const WHEEL_LINE_PX = 30;

/** @type {Record<string, Point | undefined>} */
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** @type {(event: Event, selector: string) => SVGGElement | null} */
const under = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Where the event is, from the stage's corner.
 * @param {Stage} stage
 * @param {MouseEvent} event
 */
function pixelOf(stage, { clientX, clientY }) {
  const { left, top } = stage.element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** @param {Stage} stage */
function followPointers(stage) {
  const { element } = stage;
  /** Where each pointer that is down was last acted on. @type {Map<number, Point>} */
  const pointers = new Map();
  /** The atom that was pressed. @type {string | undefined} */
  let pressed;
  let isClick = false;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !stage.picture) return;
    pointers.set(event.pointerId, pixelOf(stage, event));
    element.setPointerCapture(event.pointerId);
    isClick = pointers.size === 1;
    pressed = isClick ? under(event, ".atom")?.dataset.atom : undefined;
  });

  element.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    const now = pixelOf(stage, event);
    if (!last || (isClick && distance(last, now) < CLICK_SLACK_PX)) return;
    const otherFinger = [...pointers.values()].find((it) => it !== last);
    isClick = false;
    pointers.set(event.pointerId, now);
    if (otherFinger) {
      const spread = distance(now, otherFinger) / Math.max(distance(last, otherFinger), 1);
      stage.steer((viewport) => viewport.zoom(spread, viewport.pointAt(otherFinger)));
    } else if (pressed !== undefined && stage.canMoveAtoms) stage.moveAtom(pressed, now.x - last.x, now.y - last.y);
    else stage.steer((viewport) => viewport.pan(now.x - last.x, now.y - last.y));
  });

  const release = (/** @type {PointerEvent} */ event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (isClick && event.type === "pointerup") stage.pick(pressed === stage.picked ? undefined : pressed);
    stage.drop();
  };
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", release);

  const rest = (/** @type {SVGGElement | null} */ group) => pointers.size === 0 && stage.highlight(group);
  element.addEventListener("pointerover", (event) => rest(under(event, ".atom, .arrow")));
  element.addEventListener("pointerleave", () => rest(null));
}

/** @param {Stage} stage */
function followWheel(stage) {
  const turn = (/** @type {WheelEvent} */ event) => {
    if (!stage.picture) return;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX);
    const doublings = Math.abs(pixels) / (event.ctrlKey ? PINCH_DOUBLING_PX : WHEEL_DOUBLING_PX);
    const factor = 2 ** (-Math.sign(pixels) * Math.min(doublings, MAX_DOUBLINGS));
    const hasZoomed = stage.steer((viewport) => viewport.zoom(factor, viewport.pointAt(pixelOf(stage, event))));
    // At the end of the zoom the wheel scrolls the page, so that a picture is no trap on the way down.
    if (hasZoomed || event.ctrlKey) event.preventDefault();
  };
  stage.element.addEventListener("wheel", turn, { passive: false });
}

/**
 * @param {Stage} stage
 * @param {Point} direction
 */
function nudge(stage, { x, y }) {
  if (stage.picked === undefined || !stage.canMoveAtoms) {
    stage.steer((viewport) => viewport.pan(-x * PAN_STEP_PX, -y * PAN_STEP_PX));
    return;
  }
  const position = stage.moveAtom(stage.picked, x * MOVE_STEP_PX, y * MOVE_STEP_PX);
  if (position) stage.steer((viewport) => viewport.reveal(position));
}

/**
 * What a key is to do, if anything.
 * @param {Stage} stage
 * @param {KeyboardEvent} event
 */
function actionFor(stage, { key, shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || !stage.picture) return;
  const direction = DIRECTIONS[key];
  if (direction) return () => nudge(stage, direction);
  if (key === "+" || key === "=") return () => stage.steer((viewport) => viewport.zoom(ZOOM_STEP));
  if (key === "-") return () => stage.steer((viewport) => viewport.zoom(1 / ZOOM_STEP));
  if (key === "0") return () => stage.showAll();
  if (key === "Enter") return () => stage.pickNext(shiftKey ? -1 : 1);
  if (key === "Escape" && stage.picked !== undefined) return () => stage.pick(undefined);
}

/** @param {Stage} stage */
function followKeys(stage) {
  stage.element.addEventListener("keydown", (event) => {
    const action = actionFor(stage, event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
  // A key that is held moves an atom many times, and the place is saved once.
  stage.element.addEventListener("keyup", ({ key }) => DIRECTIONS[key] && stage.drop());
  stage.element.addEventListener("blur", () => stage.drop());
}

/** @param {Stage} stage */
export function followGestures(stage) {
  followPointers(stage);
  followWheel(stage);
  followKeys(stage);
}
