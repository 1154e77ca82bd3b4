// An instance that stands alone, such as a near miss or the trace of a warning: its views, and an evaluator.

import { h } from "../dom.js";
import { evaluator } from "./evaluator.js";
import { InstanceView } from "./view.js";

/** @import { Host, Kept, Server } from "../result.js" */

/**
 * @param {Look} look
 * @param {Kept} kept
 * @param {Pick<Host, "file" | "choices" | "pictures"> & { server?: Pick<Server, "evaluate"> }} host
 * @param {{ first?: number, last?: number }} states The one that is shown first, and the one at which the trace is cut off.
 */
export function loneView(look, kept, { file, choices, pictures, server }, { first = 0, last } = {}) {
  const view = new InstanceView(look, { file, choices, source: pictures(kept), last });
  view.goTo(first);
  const prompt =
    server &&
    evaluator(async (expression) => {
      const { where, moment } = view;
      return { ...(await server.evaluate(kept, moment, expression)), where };
    });
  return { scene: view.scene, element: h("div", { class: "lone" }, view.element, prompt) };
}
