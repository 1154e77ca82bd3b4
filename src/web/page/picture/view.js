// The graph of an instance, with the tools to look at it, tidy it and save it. It fills the box that it is put in.

import { button, causeOf, h, prose, refill, sentence } from "../dom.js";
import { download } from "../download.js";
import { spell } from "./choices.js";
import { fillWindow } from "./fill.js";
import { followGestures, ZOOM_STEP } from "./gestures.js";
import { asPng, asSvg } from "./save.js";
import { Stage } from "./stage.js";
import { TidyMenu } from "./tidy.js";
import { Menu, tool } from "./tools.js";

/** @import { Choices } from "./choices.js" */

/** What to draw, and what to mark its differences from. @typedef {Moment & { before?: Moment }} Wanted */

/**
 * Where the pictures of one instance come from.
 * @typedef {object} Source
 * @property {boolean} followsTheme If not, the view has nothing to tidy with.
 * @property {(wanted: Wanted, theme: Theme, signal: AbortSignal) => Promise<Picture | undefined>} draw
 */

const NOT_EXPORTED = "This file has no picture of this state. The tables have its values.";

export class PictureView {
  #choices;
  #source;
  #name;
  #stage;
  #tidyMenu;
  #saveMenu = new Menu("save", "Save the picture", () => this.#fillSaveMenu());
  #tools = h("div", { class: "picture-tools", role: "group", "aria-label": "Picture" });
  #remarks = h("div", { class: "picture-remarks", role: "status" });
  #hint = h("small", { class: "picture-hint", "aria-live": "polite" });
  #partial = button("Only a part is in sight. Show all", () => this.#showAll(), { class: "picture-partial" });
  #busy = h("div", { class: "picture-busy", hidden: true }, "Drawing…");
  /** @type {Wanted | undefined} */
  #wanted;
  /** What the stage shows or has failed to show, as JSON. @type {{ request: string, layout: string } | undefined} */
  #drawn;
  /** Set while a picture is being drawn. @type {AbortController | undefined} */
  #drawing;
  /** Whether the theme's latest change is that an atom was dropped here. */
  #hasDropped = false;
  /** Set while the picture fills the window. @type {(() => void) | undefined} */
  #unfill;

  /**
   * @param {Choices} choices
   * @param {Source} source
   * @param {string} name What a saved file is called, without its extension.
   */
  constructor(choices, source, name) {
    this.#choices = choices;
    this.#source = source;
    this.#name = name;
    this.#stage = new Stage(() => this.#describe(), source.followsTheme ? this.#drop : undefined);
    this.#tidyMenu = source.followsTheme ? new TidyMenu(choices) : undefined;
    this.#busy.append(button("Cancel", () => this.#drawing?.abort()));
    const frame = h("div", { class: "picture-frame" }, this.#stage.element, this.#hint, this.#partial, this.#busy);
    this.element = h("div", { class: "picture" }, this.#tools, h("div", {}, this.#remarks, frame));
    this.#fillTools();
    this.#describe();
    followGestures(this.#stage);
    choices.watch(this.element, () => this.#update());
    // Out of the page nothing is drawn, so the view catches up when it comes in. When it goes, so does its way back.
    new ResizeObserver(() => (this.element.isConnected ? this.#update() : this.#unfill?.())).observe(this.element);
  }

  /** @param {Wanted} wanted */
  show(wanted) {
    this.#wanted = wanted;
    this.#update();
  }

  /** @type {(atom: string, position: [number, number]) => void} */
  #drop = (atom, position) => {
    this.#hasDropped = true;
    this.#choices.setPosition(atom, position);
  };

  /** Draws what is wanted now. Only one picture is asked for at a time, so quick steps skip those in between. */
  async #update() {
    // Whoever shows a moment may be about to put the element into the page, or to show another.
    await Promise.resolve();
    this.#remark(this.#choices.remarks);
    if (!this.#wanted || !this.element.isConnected || this.#drawing) return;
    const theme = { ...this.#choices.theme, view: undefined };
    const request = spell([this.#wanted, theme]);
    if (request === this.#drawn?.request) return;

    // A step and a dropped atom leave the sight as it is. Any other choice may move everything.
    const layout = spell(theme);
    const mayReframe = layout !== this.#drawn?.layout && !this.#hasDropped;
    this.#drawn = { request, layout };
    this.#hasDropped = false;
    await this.#draw(this.#wanted, theme, mayReframe);
    this.#update();
  }

  /**
   * @param {Wanted} wanted
   * @param {Theme} theme
   * @param {boolean} mayReframe
   */
  async #draw(wanted, theme, mayReframe) {
    this.#drawing = new AbortController();
    const { signal } = this.#drawing;
    this.#busy.hidden = false;
    this.element.ariaBusy = "true";
    try {
      const picture = await this.#source.draw(wanted, theme, signal);
      if (picture) this.#stage.show(picture, mayReframe);
      else this.#stage.say(NOT_EXPORTED);
    } catch (error) {
      const cause = signal.aborted ? "Drawing was cancelled" : causeOf(error);
      const retry = () => {
        this.#drawn = undefined;
        this.#update();
      };
      this.#stage.say([h("span", {}, prose(cause), ". "), button("Draw again", retry)]);
    }
    this.#drawing = undefined;
    this.#busy.hidden = true;
    this.element.ariaBusy = "false";
    this.#tidyMenu?.update(this.#stage.picture);
  }

  /** @param {string[]} remarks */
  #remark(remarks) {
    const lines = remarks.map((remark) => h("p", {}, prose(sentence(remark))));
    // A screen reader would read out the same words again.
    if (lines.map((line) => line.textContent).join("") !== this.#remarks.textContent) refill(this.#remarks, lines);
  }

  /** Brings the words around the picture up to date. */
  #describe() {
    const { picture, viewport, pickedLabel, canMoveAtoms } = this.#stage;
    const arrows = pickedLabel !== undefined && canMoveAtoms ? "Arrow keys move it" : "Arrow keys pan";
    const hint =
      pickedLabel === undefined
        ? `${arrows} · + − 0 zoom · Enter picks an atom`
        : `${pickedLabel}: ${arrows} · Enter picks the next · Escape lets go`;
    if (this.#hint.textContent !== hint) refill(this.#hint, hint);
    this.#partial.hidden = !picture || viewport.room.width === 0 || viewport.showsAll;
  }

  #showAll() {
    // The button that was pressed is about to go.
    this.#stage.element.focus({ preventScroll: true });
    this.#stage.showAll();
  }

  #fillTools() {
    const zoom = (/** @type {number} */ factor) => this.#stage.steer((viewport) => viewport.zoom(factor));
    const menus = [this.#tidyMenu, this.#saveMenu].flatMap((menu) => (menu ? [menu.button, menu.body] : []));
    refill(
      this.#tools,
      menus,
      h("span", { class: "gap" }),
      tool("in", "Zoom in", () => zoom(ZOOM_STEP)),
      tool("out", "Zoom out", () => zoom(1 / ZOOM_STEP)),
      tool("whole", "Show the whole picture", () => this.#stage.showAll()),
      // The style sheet shows the one of these two that applies.
      tool("fill", "Fill the window", () => this.#fillWindow()),
      tool("unfill", "Back to the page", () => this.#unfill?.()),
    );
  }

  #fillWindow() {
    this.#unfill = fillWindow(this.element, () => {
      this.#unfill = undefined;
      this.#stage.reframe();
    });
    this.#stage.reframe();
    this.#stage.element.focus();
  }

  #fillSaveMenu() {
    const { picture, viewport } = this.#stage;
    const onlyPart = h("input", { type: "checkbox" });
    const trouble = h("p", { role: "alert" });
    const saver = (/** @type {typeof asSvg} */ make, /** @type {string} */ extension) =>
      picture &&
      (async () => {
        try {
          download(
            await make(picture, onlyPart.checked ? viewport.part : viewport.bounds),
            `${this.#name}.${extension}`,
          );
          this.#saveMenu.body.hidePopover();
        } catch (error) {
          refill(trouble, causeOf(error));
        }
      });
    refill(
      this.#saveMenu.body,
      picture && !viewport.showsAll && h("label", {}, onlyPart, "Only the part in sight"),
      h(
        "div",
        { class: "actions" },
        button("Save as SVG", saver(asSvg, "svg")),
        button("Save as PNG", saver(asPng, "png")),
      ),
      trouble,
    );
  }
}
