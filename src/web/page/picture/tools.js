// The buttons beside a picture, and the menus that some of them open.

import { button, h, svg } from "../dom.js";
import { clamp } from "./viewport.js";

/** Between a menu and its button, or the window's edge. */
const GAP_PX = 8;

const ICONS = {
  tidy: "M2.5 4.5h6m3 0h2m-11 7h2m3 0h6M10 3a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3M6 10a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  save: "M8 2.5V10M5 7.5l3 3 3-3M3 13.5h10",
  in: "M3.5 8h9M8 3.5v9",
  out: "M3.5 8h9",
  whole: "M2.5 5.5v-3h3m5 0h3v3m0 5v3h-3m-5 0h-3v-3M6.5 6.5h3v3h-3z",
  fill: "M9.5 2.5h4v4m0-4-4 4m-3 7h-4v-4m0 4 4-4",
  unfill: "M13.5 6.5h-4v-4m0 4 4-4m-11 7h4v4m0-4-4 4",
};

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function tool(name, label, action) {
  const image = svg(
    "svg",
    { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true },
    svg("path", { d: ICONS[name] }),
  );
  return button(image, action, { class: `quiet tool-${name}`, "aria-label": label, title: label });
}

/** A button, and the menu that it opens. The browser closes that at Escape, or at a click elsewhere. */
export class Menu {
  /**
   * @param {keyof typeof ICONS} name
   * @param {string} label
   * @param {() => void} fill Brings the menu's body up to date.
   */
  constructor(name, label, fill) {
    this.body = h("div", { class: "picture-menu", popover: "auto", role: "group", "aria-label": label });
    this.button = tool(name, label, fill);
    this.button.popoverTargetElement = this.body;
    this.body.addEventListener("toggle", () => this.place());
    this.body.addEventListener("beforetoggle", () => requestAnimationFrame(() => this.place()));
  }

  get isOpen() {
    return this.body.matches(":popover-open");
  }

  /** To the left of its button if there is room, where it leaves the picture in sight. */
  place() {
    const { left, right, top } = this.button.getBoundingClientRect();
    const { offsetWidth, offsetHeight, style } = this.body;
    const wanted = left > offsetWidth + 2 * GAP_PX ? left - offsetWidth - GAP_PX : right + GAP_PX;
    style.left = `${clamp(wanted, 0, innerWidth - offsetWidth)}px`;
    style.top = `${Math.max(GAP_PX, Math.min(top, innerHeight - offsetHeight - GAP_PX))}px`;
  }
}
