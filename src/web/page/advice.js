// Takes advice that was written for the command line, and gives it in terms of the page's own controls.

/** The labels of the buttons that do what a flag does. */
export const OFFERS = { unroll: "Unroll the recursion", deeper: "Unroll further", prove: "Look for a proof" };

/** @type {[flag: string, control: string][]} */
const CONTROLS = [
  ["`temper check --unroll N`", `the button “${OFFERS.unroll}”`],
  ["a larger `--unroll`", `the button “${OFFERS.deeper}”`],
  ["`--unroll`", "a depth to unroll it to"],
  ["`temper audit` looks", "the tab “Profile” looks"],
  ["`--prove`", `the button “${OFFERS.prove}”`],
];

/** @param {string} text */
export const withControls = (text) => CONTROLS.reduce((sofar, [flag, control]) => sofar.replace(flag, control), text);

/** A whole command can be run elsewhere, but a flag alone is of no use here. @param {string} clause */
function usable(clause) {
  if (clause.includes("`temper ")) return `in a terminal, ${clause}`;
  return /(^|[ `])--[a-z]/.test(clause) ? [] : clause;
}

/**
 * @param {Diagnostic} diagnostic
 * @returns {Diagnostic}
 */
export function inPageTerms(diagnostic) {
  const hints = diagnostic.hints.map((hint) => withControls(hint).split("; ").flatMap(usable).join("; "));
  return { ...diagnostic, message: withControls(diagnostic.message), hints: hints.filter(Boolean) };
}
