// The states of a trace in a row. Each has the event that leads to it and what that changes; a line shows the loop.

import { button, classes, h } from "../dom.js";

/** @import { Scene } from "./frame.js" */
/** @import { Change, Story } from "./story.js" */

/** A line of a card with more characters than this gives counts in place of tuples. */
const MAX_LINE = 30;
const MAX_FADE_PX = 48;

/**
 * As much of a list as fits on a line.
 * @param {string[]} parts
 * @param {string} separator
 */
function fitted(parts, separator) {
  const count = parts.findIndex((_, at) => at > 0 && parts.slice(0, at + 1).join(separator).length > MAX_LINE);
  return count < 0
    ? parts.join(separator)
    : `${parts.slice(0, count).join(separator)} and ${parts.length - count} more`;
}

/**
 * What a step adds, or what it removes: in full, and as it fits on a card.
 * @param {Scene} scene
 * @param {Change[]} changes
 * @param {"added" | "removed"} side
 */
function account(scene, changes, side) {
  const touched = changes.map(({ label, [side]: tuples }) => ({ label, tuples })).filter((it) => it.tuples.length > 0);
  const spelt = touched.map(({ label, tuples }) => (tuples[0]?.length ? `${label}: ${scene.spell(tuples)}` : label));
  const whole = spelt.join("; ");
  const counts = touched.map(({ label, tuples }) => (tuples.length > 1 ? `${label} (${tuples.length})` : label));
  return { whole, short: whole.length <= MAX_LINE ? whole : fitted(counts, ", ") };
}

/** What a step is called, and the other events that would explain it too. @param {Transition | undefined} step */
function telling(step) {
  const [first, ...others] = step?.events.map((event) => event.text) ?? [];
  const silence = step && (step.decided ? "no event fits" : "event unknown");
  return { name: first ?? silence, isEvent: first !== undefined, others };
}

export class Strip {
  element = h("div", { class: "strip", role: "group", "aria-label": "States" });
  /** One for each state, and then one for the step that closes the loop. @type {HTMLElement[]} */
  #cards = [];
  #scene;
  #story;
  #go;

  /**
   * @param {Scene} scene
   * @param {Story} story
   * @param {(position: number) => void} go
   */
  constructor(scene, story, go) {
    this.#scene = scene;
    this.#story = story;
    this.#go = go;
    const { length, loop } = story;
    this.#cards = Array.from({ length: loop === undefined ? length : length + 1 }, (_, at) => this.#card(at));
    this.element.append(...this.#cards);
    if (loop !== undefined) this.element.append(h("div", { class: "loop", "--from": loop + 1, "--to": length + 2 }));
    this.element.addEventListener("scroll", () => this.#fade());
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  /** @param {number} position */
  show(position) {
    const story = this.#story;
    const state = story.stateAt(position);
    const current = position >= story.length && state === story.loop ? story.length : state;
    const hasFocus = this.element.contains(document.activeElement);
    for (const [at, card] of this.#cards.entries()) {
      card.ariaCurrent = `${at === current}`;
      // However long the trace is, Tab stops at it once.
      card.tabIndex = at === current ? 0 : -1;
    }
    if (hasFocus) this.#cards[current]?.focus({ preventScroll: true });
    this.#reveal();
  }

  #reveal() {
    const { element } = this;
    const card = this.#cards.find((it) => it.tabIndex === 0);
    if (card) element.scrollLeft = card.offsetLeft - (element.clientWidth - card.offsetWidth) / 2;
    this.#fade();
  }

  #fade() {
    const { scrollLeft, scrollWidth, clientWidth, style } = this.element;
    style.setProperty("--left", `${Math.min(MAX_FADE_PX, scrollLeft)}px`);
    style.setProperty("--right", `${Math.min(MAX_FADE_PX, scrollWidth - clientWidth - scrollLeft)}px`);
  }

  /** @param {number} position On the first lap, or just after it. */
  #card(position) {
    const story = this.#story;
    const state = story.stateAt(position);
    const isClosing = position === story.length;
    const { name, isEvent, others } = telling(story.arrivalAt(position));
    const changes = story.changesAt(position);
    const added = account(this.#scene, changes, "added");
    const removed = account(this.#scene, changes, "removed");
    const remark = position === 0 ? "the first state" : changes.length === 0 && "nothing changes";
    const words = [
      `${isClosing ? "Back to state" : "State"} ${state}${isEvent ? `, after ${[name, ...others].join(" or ")}` : ""}`,
      added.whole && `Added: ${added.whole}`,
      removed.whole && `Removed: ${removed.whole}`,
    ].filter(Boolean);
    const content = [
      h(
        "span",
        { class: "head" },
        h("b", {}, isClosing && "↩ ", state),
        isEvent ? h("code", {}, name) : name && h("i", {}, name),
        others.length > 0 && h("i", {}, `or ${others.length} more`),
      ),
      added.short && h("ins", {}, added.short),
      removed.short && h("del", {}, removed.short),
      remark && h("i", {}, remark),
    ];
    return button(content, () => this.#go(position), {
      class: classes("card", isClosing && "closing"),
      title: words.join("\n"),
      "aria-label": words.join(". "),
    });
  }
}
