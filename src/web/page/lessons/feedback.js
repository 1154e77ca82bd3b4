// The verdict on an exercise: for each predicate its grade, the hint, and the instances that it gets wrong.

import { h, prose, sentence } from "../dom.js";
import { keptView } from "../instance/kept.js";
import { placeLink } from "../reasons.js";
import { diagnostics, verdict } from "../result.js";
import { snippet } from "../source.js";

/** @import { Icon } from "../dom.js" */
/** @import { Links } from "../result.js" */
/** @import { Workbench } from "../workbench.js" */

/** @type {Record<Grade, { mood: Icon, words: string }>} */
const GRADES = {
  correct: { mood: "good", words: "Correct" },
  "too-loose": { mood: "bad", words: "Too loose" },
  "too-strict": { mood: "bad", words: "Too strict" },
  both: { mood: "bad", words: "Too loose and too strict" },
  invalid: { mood: "bad", words: "Cannot be graded" },
  unknown: { mood: "doubtful", words: "Not decided" },
};

/** @param {Feedback} feedback */
export const isCorrect = ({ answers }) => answers.every(({ grade }) => grade === "correct");

/**
 * The grade of the first answer that is wrong, or else of one that is not decided.
 * @param {Feedback} feedback
 * @returns {{ mood: Icon, words: string }}
 */
export function summaryOf({ answers }) {
  const withMood = (/** @type {Icon} */ mood) => answers.find(({ grade }) => GRADES[grade].mood === mood);
  const worst = withMood("bad") ?? withMood("doubtful");
  if (!worst) return GRADES.correct;
  const { mood, words } = GRADES[worst.grade];
  return { mood, words: answers.length > 1 ? `${words}: \`${worst.name}\`` : words };
}

/**
 * @param {Feedback} feedback
 * @param {Workbench} bench
 * @param {Links} links
 */
export function feedbackView(feedback, bench, links) {
  const evidence = (/** @type {Evidence} */ { complaint, look, instance, state, arguments: given }) =>
    h(
      "section",
      { "aria-label": sentence(complaint) },
      h("h3", {}, sentence(complaint), given.length > 0 && h("small", {}, prose(`with \`${given.join("`, `")}\``))),
      keptView(look, { result: feedback.id ?? 0, instance }, bench, state ?? 0),
    );
  const answer = (/** @type {GradedAnswer} */ it) => [
    verdict(GRADES[it.grade].mood, GRADES[it.grade].words, h("p", {}, prose(detailOf(it)))),
    it.hint && hint(it.hint, links),
    diagnostics(it.diagnostics, links),
    ...it.faults.map(evidence),
  ];
  // A right answer takes one line, so it does not push a wrong one out of sight.
  const right = feedback.answers.filter(({ grade }) => grade === "correct");
  const others = feedback.answers.filter(({ grade }) => grade !== "correct");
  const notes = feedback.diagnostics.filter(({ severity }) => severity !== "warning");
  return h("article", { class: "result" }, diagnostics(notes, links), right.map(answer), others.map(answer));
}

/** @param {GradedAnswer} answer */
function detailOf({ name, grade, scopes }) {
  if (grade === "correct")
    return `\`${name}\` means the same as the reference, within the scope ${scopes.join("; and ")}.`;
  if (grade === "invalid") return `\`${name}\` could not be compared with the reference.`;
  if (grade === "unknown") return `A limit was reached, so \`${name}\` is not known to be right.`;
  return `\`${name}\` does not yet mean what the exercise asks for.`;
}

/**
 * @param {Label} label
 * @param {Links} links
 */
function hint(label, links) {
  const start = { text: label.text.replace(/\s*\n[\s\S]*/, " …") };
  return h(
    "p",
    { class: "hint" },
    h("b", {}, "Hint"),
    " ",
    prose(sentence(label.message)),
    ". See ",
    snippet(start),
    " in ",
    placeLink(label, links),
  );
}
