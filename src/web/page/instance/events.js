// The events that may come next in the shown state: buttons for those that can happen, and reasons for the others.

import { button, causeOf, counted, h, icon, prose, refill, sentence } from "../dom.js";
import { placeLink } from "../reasons.js";
import { snippet } from "../source.js";

/** @import { Links } from "../result.js" */

/**
 * What keeps an event from happening. The lines that are to blame follow.
 * @param {NextEvent} event
 * @param {string} within How far the search went.
 */
function reason({ standing, lines, cause }, within) {
  const isOne = lines.length === 1;
  if (standing === "unknown") return `temper could not tell: ${cause}.`;
  if (standing === "no-argument") return "There is nothing to choose here:";
  if (standing === "guard") {
    if (!isOne) return "These guards cannot hold together:";
    return lines[0]?.negated ? "It is the `else` of this condition, which is true:" : "This guard is false:";
  }
  if (standing === "impossible") {
    if (lines.length === 0) return "No next state within the scopes fits this event.";
    return `No next state fits ${isOne ? "this line" : "these lines together"}:`;
  }
  if (standing === "forbidden") {
    if (lines.length === 0) return "The facts forbid this step.";
    return isOne ? "This fact forbids the step:" : "Together, these facts forbid the step:";
  }
  if (lines.length === 0) return `No trace${within} that takes this step meets the facts.`;
  return `No trace${within} that takes this step meets ${isOne ? "this fact" : "these facts together"}:`;
}

export class EventList {
  element = h("section", { class: "events", "aria-label": "Events" });
  /** What is known of the shown instance, by position. A string says why there is no list. @type {Map<number, NextEvents | string>} */
  #lists = new Map();
  /** @type {((position: number, signal: AbortSignal) => Promise<NextEvents>) | undefined} */
  #ask;
  #position = 0;
  #where = "";
  /** @type {AbortController | undefined} */
  #asking;
  #links;
  #noun;
  #take;

  /**
   * @param {Links} links
   * @param {string} noun What the command looks for.
   * @param {(number: number) => void} take
   */
  constructor(links, noun, take) {
    this.#links = links;
    this.#noun = noun;
    this.#take = take;
  }

  /** Turns to another instance. @param {(position: number, signal: AbortSignal) => Promise<NextEvents>} ask */
  reset(ask) {
    this.#ask = ask;
    this.#lists = new Map();
  }

  /**
   * @param {number} position
   * @param {string} where What that is called.
   */
  show(position, where) {
    this.#position = position;
    this.#where = where;
    this.#update();
  }

  stop() {
    this.#asking?.abort();
  }

  /** One list is sought at a time, so quick steps skip those in between. */
  async #update() {
    const lists = this.#lists;
    const position = this.#position;
    this.#render();
    if (this.#asking || lists.has(position) || !this.#ask || !this.element.parentElement) return;
    this.#asking = new AbortController();
    const list = await this.#ask(position, this.#asking.signal).catch(causeOf);
    this.#asking = undefined;
    // A search that ended because the list was closed is made again when it is opened.
    if (this.element.parentElement) lists.set(position, list);
    this.#update();
  }

  #render() {
    const list = this.#lists.get(this.#position);
    const retry = () => {
      this.#lists.delete(this.#position);
      this.#update();
    };
    const failure = typeof list === "string" ? list : list?.obstacle && sentence(list.obstacle.message);
    this.element.ariaBusy = `${!list}`;
    refill(
      this.element,
      h("h4", {}, `Next, in ${this.#where}`),
      !list &&
        h(
          "p",
          { class: "status" },
          icon("busy"),
          "Looking…",
          button("Cancel", () => this.stop()),
        ),
      failure && h("p", { class: "status" }, h("span", {}, prose(failure), "."), button("Try again", retry)),
      !failure && typeof list === "object" && this.#groups(list),
    );
  }

  /** @param {NextEvents} list */
  #groups({ events, bound }) {
    if (events.length === 0) return h("p", {}, "This is the last state of the order. A larger scope gives it more.");
    const within = bound === null ? "" : ` of up to ${counted(bound, "state")}`;
    const withStanding = (/** @type {EventStanding} */ standing) => events.filter((it) => it.standing === standing);
    const enabled = withStanding("enabled");
    const astray = withStanding("leaves-goal");
    const others = events.filter((it) => !enabled.includes(it) && !astray.includes(it));
    const alike = Map.groupBy(others, ({ standing, lines, cause }) => JSON.stringify([standing, lines, cause]));
    const unknown = [...alike.values()].filter((group) => group[0]?.standing === "unknown");
    const blocked = [...alike.values()].filter((group) => !unknown.includes(group));
    const leads = `These can happen, but then no trace${within} is ${this.#noun === "instance" ? "an" : "a"} ${this.#noun}:`;
    return [
      enabled.length > 0 && this.#choices("Enabled events", enabled),
      astray.length > 0 && [h("p", {}, leads), this.#choices("Events that leave the command", astray)],
      unknown.flatMap((group) => [
        h("p", {}, prose(group[0] ? reason(group[0], within) : "")),
        this.#choices("Events that may be enabled", group),
      ]),
      blocked.length > 0 && h("h4", {}, "Blocked"),
      blocked.length > 0 &&
        h(
          "ul",
          { class: "blocked" },
          blocked.map((group) => this.#blocked(group, within)),
        ),
    ];
  }

  /**
   * @param {string} label
   * @param {NextEvent[]} events
   */
  #choices(label, events) {
    const choice = (/** @type {NextEvent} */ { event, number, taken }) =>
      button(event.text, () => this.#take(number), {
        "aria-current": taken,
        title: taken ? "The shown trace goes on with this event" : "Go on with this event",
      });
    return h("div", { class: "choices", role: "group", "aria-label": label }, events.map(choice));
  }

  /**
   * @param {NextEvent[]} group They have one reason.
   * @param {string} within
   */
  #blocked(group, within) {
    const [first] = group;
    const texts = new Set(group.map(({ event }) => event.text));
    const names = [...texts].flatMap((text, at) => [at > 0 && ", ", h("code", {}, text)]);
    const line = (/** @type {Blocker} */ it) =>
      h("p", { class: "line" }, placeLink(it, this.#links), snippet({ text: it.text.replace(/\s*\n[\s\S]*/, " …") }));
    return first && h("li", {}, h("p", {}, names), h("small", {}, prose(reason(first, within))), first.lines.map(line));
  }
}
