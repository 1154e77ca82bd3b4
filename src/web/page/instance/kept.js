// An instance that a route has kept, with its views and an evaluator.

import { inPageTerms } from "../advice.js";
import { call } from "../api.js";
import { h } from "../dom.js";
import { evaluator } from "./evaluator.js";
import { InstanceView, Preferences } from "./view.js";

/**
 * @param {{ schema: Schema, instance: Instance }} look
 * @param {{ result: number, instance: number }} kept What the route knows it by.
 * @param {import("../workbench.js").Workbench} [_bench] That of its model.
 */
export function keptView({ schema, instance }, kept, _bench) {
  const view = new InstanceView(schema, instance, new Preferences());
  const prompt = evaluator(async (expression) => {
    const { value, diagnostics } = await call("evaluate", { ...kept, state: view.step, expression });
    return {
      value,
      diagnostics: diagnostics.map(inPageTerms),
      where: view.scene.isTemporal ? `state ${view.step}` : "",
    };
  });
  return h("section", { class: "instance" }, view.element, prompt);
}
