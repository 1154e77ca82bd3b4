// The two panes of the workbench, with a slot for each part that changes with the file.

import { OUTAGE } from "./api.js";
import { h, refill, sentence } from "./dom.js";
import { splitter } from "./splitter.js";

/** Puts an element into a slot, and leaves it alone if it is there. @type {(slot: HTMLElement, element?: HTMLElement) => void} */
const place = (slot, element) => slot.firstChild === element || refill(slot, element);

export class Panes {
  outage = h("div", { class: "banner", role: "alert", hidden: true }, h("p", {}, sentence(OUTAGE)));
  /** For the way back from a module to its model. */
  way = h("div", { class: "way" });
  #status = h("div");
  #source = h("div", { class: "panel" });
  #problems = h("div", { class: "slot" });
  #results = h("div", { class: "slot" });
  #elements;
  #container;

  /**
   * @param {HTMLElement} container The panes enter it once they are filled.
   * @param {HTMLElement[]} controls Those at the start of the toolbar.
   */
  constructor(container, controls) {
    this.#container = container;
    const toolbar = h("div", { class: "toolbar" }, controls, h("span", { class: "gap" }), this.#status);
    const left = h("div", { class: "pane" }, toolbar, this.outage, this.way, this.#source, this.#problems);
    this.#elements = [left, splitter(), this.#results];
  }

  /** @param {{ status?: HTMLElement, source: HTMLElement, problems?: HTMLElement, results: HTMLElement }} parts */
  fill({ status, source, problems, results }) {
    if (!this.#results.isConnected) refill(this.#container, this.#elements);
    place(this.#status, status);
    place(this.#source, source);
    place(this.#problems, problems);
    place(this.#results, results);
  }
}
