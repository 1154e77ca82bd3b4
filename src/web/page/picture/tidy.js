// The menu in which signatures and relations are hidden, and get their colours and shapes.

import { button, h, refill, sentence, svg } from "../dom.js";
import { NO_CHOICES, over, spell } from "./choices.js";
import { Menu } from "./tools.js";

/** @import { Choices } from "./choices.js" */

/** @type {Colour[]} */
const COLOURS = ["blue", "teal", "green", "yellow", "orange", "red", "pink", "purple", "grey", "white", "black"];
/** @type {Shape[]} */
const SHAPES = [
  "box",
  "rounded",
  "ellipse",
  "diamond",
  "hexagon",
  "octagon",
  "house",
  "trapezoid",
  "parallelogram",
  "triangle",
];
/** @type {Show[]} */
const FORMS = ["arrow", "label"];

/**
 * A list that shows the value in effect. Its first entry takes the user's choice back.
 * @template {string} T
 * @param {string} label
 * @param {T[]} values
 * @param {T} current
 * @param {(value: T | undefined) => void} choose
 */
function picker(label, values, current, choose) {
  /** @type {HTMLSelectElement} */
  const select = h(
    "select",
    { "aria-label": label, "data-key": label, onchange: () => choose(values[select.selectedIndex - 1]) },
    h("option", {}, "Default"),
    values.map((value) => h("option", { selected: value === current }, sentence(value))),
  );
  return select;
}

/** A drawing of one small atom, which `drawing.css` colours like any other. @param {Colour} colour */
function sample(colour) {
  const disc = svg("g", { class: `colour-${colour}` }, svg("circle", { class: "shape", r: 5, "stroke-width": 2 }));
  return svg("svg", { class: "drawing", viewBox: "-6 -6 12 12", "aria-hidden": true }, disc);
}

/**
 * @param {string} label
 * @param {Colour} colour
 * @param {(colour: Colour | undefined) => void} choose
 */
const colourPicker = (label, colour, choose) =>
  h("span", { class: "swatch" }, sample(colour), picker(`Colour of ${label}`, COLOURS, colour, choose));

/**
 * @param {string} label
 * @param {boolean} isShown
 * @param {() => void} onchange
 */
function switcher(label, isShown, onchange, depth = 0) {
  const name = `Show ${label}`;
  const box = h("input", { type: "checkbox", checked: isShown, "aria-label": name, "data-key": name, onchange });
  return h("label", { "--depth": depth }, box, h("code", {}, label));
}

export class TidyMenu extends Menu {
  #choices;
  /** How each relation was shown before it was hidden here. @type {Map<string, Show>} */
  #formerly = new Map();
  /** The choices before the last reset, and those that it left. @type {{ before: Theme, after: string } | undefined} */
  #reset;
  /** @type {Picture | undefined} */
  #picture;

  /** @param {Choices} choices */
  constructor(choices) {
    super("tidy", "Tidy: hide, colour and shape", () => this.#fill());
    this.#choices = choices;
    this.body.classList.add("tidy");
  }

  /** @param {Picture | undefined} picture */
  update(picture) {
    this.#picture = picture ?? this.#picture;
    if (!this.isOpen) return;
    this.#fill();
    this.place();
  }

  #fill() {
    const { sigs = [], relations = [] } = this.#picture ?? {};
    const section = (/** @type {string} */ title, /** @type {HTMLElement[][]} */ rows) =>
      rows.length > 0 && [h("h4", {}, title), ...rows.flat()];
    const sigRows = sigs.map((sig) => this.#sigRow(sig));
    const relationRows = relations.map((relation) => this.#relationRow(relation));
    const scrolled = this.body.firstElementChild?.scrollTop ?? 0;
    const rows = h("div", { class: "rows" }, section("Signatures", sigRows), section("Relations", relationRows));
    refill(this.body, rows, this.#resetButtons());
    rows.scrollTop = scrolled;
  }

  /** @param {Picture["sigs"][number]} sig */
  #sigRow({ key, label, depth, hidden, colour, shape }) {
    const choose = (/** @type {SigChoices} */ choices) => this.#choices.setSig(key, choices);
    return [
      switcher(label, !hidden, () => choose({ hidden: !hidden }), depth),
      colourPicker(label, colour, (colour) => choose({ colour })),
      picker(`Shape of ${label}`, SHAPES, shape, (shape) => choose({ shape })),
    ];
  }

  /** @param {Picture["relations"][number]} relation */
  #relationRow({ key, label, kind, arity, show, colour }) {
    const choose = (/** @type {RelationChoices} */ choices) => this.#choices.setRelation(key, choices);
    if (kind === "board") {
      const isGrid = show === "label";
      return [switcher(label, isGrid, () => choose({ show: isGrid ? "arrow" : "label" })), h("span"), h("span")];
    }
    const isShown = show !== "hidden";
    if (isShown) this.#formerly.set(key, show);
    const form = this.#formerly.get(key) ?? (arity > 1 ? "arrow" : "label");
    return [
      switcher(label, isShown, () => choose({ show: isShown ? "hidden" : form })),
      colourPicker(label, colour, (colour) => choose({ colour })),
      arity > 1 ? picker(`Form of ${label}`, FORMS, form, (show) => choose({ show })) : h("span"),
    ];
  }

  #resetButtons() {
    const { own, theme } = this.#choices;
    const has = (/** @type {object} */ entries) => Object.keys(entries).length > 0;
    const clear = (/** @type {Partial<Theme>} */ parts) => {
      this.#choices.change((own) => ({ ...own, ...parts }));
      this.#reset = { before: own, after: spell(this.#choices.theme) };
      this.#fill();
    };
    const undoable = this.#reset?.after === spell(theme) ? this.#reset : undefined;
    const isTidied = [own.sigs, own.relations, own.positions].some(has);
    return h(
      "div",
      { class: "actions" },
      button("Put atoms back", has(own.positions) && (() => clear({ positions: {} }))),
      button("Reset all", isTidied && (() => clear(NO_CHOICES))),
      undoable && button("Undo", () => this.#choices.change((own) => over(own, undoable.before))),
    );
  }
}
