// What the page says about each way to another instance: on its button, when one is found, and when there is none.

import { counted } from "../dom.js";

/** @typedef {Exclude<Wish["kind"], "event">} Kind */

/** @type {Record<Kind, { label: string, title: string }>} */
export const BUTTONS = {
  configuration: { label: "New configuration", title: "Other values for what never changes" },
  trace: { label: "New trace", title: "The same configuration, and another trace" },
  "first-state": { label: "New first state", title: "The same configuration, and another first state" },
  fork: { label: "Fork", title: "The same up to the shown state, and another state after it" },
  smaller: { label: "Smaller", title: "Fewer states, atoms or tuples" },
  richer: { label: "Richer", title: "More events that happen, and more atoms and tuples" },
};

/**
 * That there is none.
 * @param {Wish} wish
 * @param {string} noun What was looked for.
 * @param {string} where The shown state.
 * @param {number | null} bound The most states that were searched.
 */
export function noneText({ kind }, noun, where, bound) {
  const within = `within the scopes${bound === null ? "" : ` and ${counted(bound, "step")}`}`;
  const seen = "apart from those you have seen, and their renamings";
  return {
    configuration: `There is no ${noun} with another configuration ${within}, ${seen}.`,
    trace: `There is no other ${noun} with this configuration ${within}, ${seen}.`,
    "first-state": `There is no ${noun} with this configuration and another first state ${within}, ${seen}.`,
    fork: `There is no ${noun} with another state after ${where} ${within}, ${seen}.`,
    event: `No trace goes on with this event ${within}.`,
    smaller: `There is no smaller ${noun} ${within}.`,
    richer: `There is no richer ${noun} ${within}.`,
  }[kind];
}

/**
 * Where to stand in the trace that was found. A fork stays where it is, so that the next branches off there too.
 * @param {Wish} wish
 */
export function positionAfter(wish) {
  if (wish.kind === "event") return wish.position + 1;
  return wish.kind === "fork" ? wish.position : 0;
}
