// A prompt for expressions, with the answers so far. The arrow keys bring back what was typed.

import { causeOf, h, prose } from "../dom.js";

/** Shared by all prompts, since one asks the same of the next instance. @type {string[]} */
const typed = [];

/** @param {(expression: string) => Promise<Evaluation & { where: string }>} evaluate */
export function evaluator(evaluate) {
  const log = h("div", { class: "log", role: "log" });
  let back = 0;
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    back = Math.max(0, Math.min(typed.length, back + step));
    input.value = typed[typed.length - back] ?? "";
  };
  const placeholder = "Evaluate an expression or a formula";
  const input = h("input", {
    "aria-label": "Evaluator",
    placeholder,
    spellcheck: "false",
    autocomplete: "off",
    onkeydown,
  });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const expression = input.value.trim();
    if (!expression) return;
    typed.push(expression);
    [input.value, back] = ["", 0];
    const [question, answer] = [h("div", { class: "question" }, expression), h("div", { class: "answer" }, "…")];
    log.append(question, answer);
    try {
      const { value, diagnostics, where } = await evaluate(expression);
      const remarks = diagnostics.map((it) =>
        h("div", { class: it.severity }, prose([it.message, ...it.hints].join("; "))),
      );
      question.append(h("small", {}, where));
      answer.replaceChildren(value?.trimEnd() ?? "", ...remarks);
    } catch (error) {
      answer.replaceChildren(h("div", { class: "error" }, causeOf(error)));
    }
    log.scrollTop = log.scrollHeight;
    input.scrollIntoView({ block: "nearest" });
  };
  return h("form", { class: "evaluator", onsubmit }, log, input);
}
