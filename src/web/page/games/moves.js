// What all ways to pick a move share: a button that a double click presses once, arrow keys, and a list to pick from.

import { classes, counted, h, refill } from "../dom.js";

/**
 * A legal move of a game that a model defines.
 * @typedef {object} Offer
 * @property {string} change What it changes, as text. No two moves from one position have the same.
 * @property {GamePosition} to
 * @property {Pair[]} cells On a board, those by which one picks it.
 * @property {boolean} isMarked Whether a hint points at it.
 * @property {() => void} make
 */

/** A picture of a position, and the moves that cannot be picked on it. @typedef {{ element: HTMLElement, others: Offer[] }} Field */

/** The computer waits this long, so that one's own move can be seen. */
export const pause = () => new Promise((resume) => setTimeout(resume, 450));

/** A list shows this many moves. If there are more, a box narrows them down. */
const MAX_LISTED = 36;
/** @type {Record<string, Pair | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** To an arrow key, a step out of the row or the column is this much further than a step along it. */
const SIDESTEP = 1000;

/**
 * The second half of a double click would land on the position that the first has led to, so it is ignored.
 * @param {import("../dom.js").Child} content
 * @param {(event: MouseEvent) => void} action
 * @param {import("../dom.js").Attributes} attributes
 */
export function moveButton(content, action, attributes) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail <= 1 && action(event);
  return h("button", { type: "button", onclick, ...attributes }, content);
}

/**
 * Makes one stop for Tab of buttons that lie on a grid. An arrow key goes to the nearest in its direction.
 * @param {{ element: HTMLElement, place: Pair }[]} buttons
 * @param {number} first The index of the one that Tab reaches.
 */
export function steer(buttons, first) {
  for (const [index, { element, place }] of buttons.entries()) {
    element.tabIndex = index === first ? 0 : -1;
    element.addEventListener("focus", () => {
      for (const it of buttons) it.element.tabIndex = it.element === element ? 0 : -1;
    });
    element.addEventListener("keydown", (event) => {
      const direction = ARROWS[event.key];
      if (!direction || event.altKey) return;
      event.preventDefault();
      const ways = buttons.map((it) => {
        const down = it.place[0] - place[0];
        const right = it.place[1] - place[1];
        const ahead = down * direction[0] + right * direction[1];
        return { to: it.element, ahead, cost: ahead + SIDESTEP * Math.abs(direction[0] ? right : down) };
      });
      const [nearest] = ways.filter((it) => it.ahead > 0).sort((a, b) => a.cost - b.cost);
      nearest?.to.focus();
    });
  }
}

/** What a screen reader calls a move. @param {Offer} offer */
export const nameOf = ({ change, isMarked }) => (isMarked ? `${change}, a best move` : change);

/** @param {string} text */
const bare = (text) => text.replaceAll(" ", "").toLowerCase();

/** The moves as buttons, in the order of their text. @param {Offer[]} offers */
export function moveList(offers) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const isLong = offers.length > MAX_LISTED;
  // In a long list a marked move would be out of sight.
  const lead = (/** @type {Offer} */ it) => Number(isLong && it.isMarked);
  const sorted = offers.toSorted((a, b) => lead(b) - lead(a) || compare(a.change, b.change));
  const list = h("div", { class: "replies", role: "group", "aria-label": "Your moves" });
  const count = h("small", { role: "status" });
  const buttonFor = (/** @type {Offer} */ it, /** @type {number} */ at) =>
    moveButton(it.change, it.make, {
      class: classes(it.isMarked && "winning"),
      "aria-label": nameOf(it),
      "data-key": it.change,
      tabindex: at === 0 ? 0 : null,
    });
  const show = (/** @type {string} */ wanted) => {
    const matches = sorted.filter((it) => bare(it.change).includes(bare(wanted)));
    const shown = matches.slice(0, MAX_LISTED);
    refill(list, shown.map(buttonFor));
    refill(count, `${shown.length} of ${counted(offers.length, "move")}`);
  };
  show("");
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => show(target.value);
  const finder = h("input", { "aria-label": "Find a move", placeholder: "Find a move", "data-key": "find", oninput });
  return h("div", { class: "move-list" }, isLong && h("div", { class: "actions" }, finder, count), list);
}
