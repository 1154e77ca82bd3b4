// The bar between the panes, which the pointer and the arrow keys move.

import { h } from "./dom.js";
import { setting } from "./theme.js";

export function splitter() {
  const move = (/** @type {number} */ percent) => {
    bar.ariaValueNow = setting("split", `${Math.round(Math.max(20, Math.min(80, percent)))}`);
    document.documentElement.style.setProperty("--split", `${bar.ariaValueNow}%`);
  };
  const bar = h("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": "Width of the editor",
    "aria-orientation": "vertical",
    onpointerdown: (/** @type {PointerEvent} */ event) => bar.setPointerCapture(event.pointerId),
    onpointermove: (/** @type {PointerEvent} */ event) => {
      if (bar.hasPointerCapture(event.pointerId)) move((100 * event.clientX) / innerWidth);
    },
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
      move(Number(bar.ariaValueNow) + ({ ArrowLeft: -4, ArrowRight: 4 }[key] ?? 0));
    },
  });
  move(Number(setting("split") ?? 48));
  return bar;
}
