// Instances that a route has kept: what the page asks about them, and the view of a single one.

import { inPageTerms } from "../advice.js";
import { call } from "../api.js";
import { Choices } from "../picture/choices.js";
import { choicesFor, drawn } from "../picture/live.js";
import { loneView } from "./lone.js";

/** @import { Kept } from "../result.js" */

/**
 * @param {Kept} kept
 * @param {number} state A position in the unrolled trace.
 * @param {string} expression
 */
export async function evaluate(kept, state, expression) {
  const { value, diagnostics } = await call("evaluate", { ...kept, state, expression });
  return { value, diagnostics: diagnostics.map(inPageTerms) };
}

/**
 * Its views, its strip if it is a trace, and an evaluator.
 * @param {Look} look
 * @param {Kept} kept
 * @param {import("../workbench.js").Workbench} [bench] That of its model.
 * @param {number} [first] The state that is shown first.
 */
export function keptView(look, kept, bench, first = 0) {
  return loneView(look, kept, loneHost(bench), { first }).element;
}

/** What an instance that stands alone needs of the page. @param {import("../workbench.js").Workbench} [bench] */
export function loneHost(bench) {
  const file = bench?.file.path;
  const choices = file === undefined ? new Choices() : choicesFor(file);
  return { file: file ?? "instance", choices, pictures: drawn, server: { evaluate } };
}
