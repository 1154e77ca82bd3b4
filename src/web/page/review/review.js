// What the panels of the profile and of the mutants share: one question about the whole model, and folded instances.

import { h, refill } from "../dom.js";
import { MODEL_CHANGED, mainButton, present, Question } from "../panel.js";

/** @import { Findings } from "../panel.js" */
/** @import { Workbench } from "../workbench.js" */

/**
 * What tells one kind of review from another.
 * @typedef {object} Kind
 * @property {string} verb On its button.
 * @property {string} title While it is being solved.
 * @property {string} advice Until it is first asked for.
 * @property {HTMLElement} [form] Stands above the answer.
 * @property {() => object} [options] What the form says.
 * @property {(snapshot: Snapshot, signal: AbortSignal) => Promise<{ view: HTMLElement, findings: Findings & { refresh?: () => void } }>} work
 */

export class Review {
  /** `refresh` brings the view up to date with the text. @type {Question<Findings & { refresh?: () => void }>} */
  question;
  actions = h("div", { class: "actions" });
  #body = h("div", { class: "scroller review" });
  #advice;
  #bench;
  #kind;

  /**
   * @param {Workbench} bench
   * @param {Kind} kind
   */
  constructor(bench, kind) {
    this.#bench = bench;
    this.#kind = kind;
    this.#advice = h("p", { class: "empty" }, kind.advice);
    this.question = new Question(bench);
    this.element = h("div", { class: "panel" }, kind.form, this.#body);
  }

  /** @param {Snapshot} snapshot */
  async run(snapshot) {
    const { title, options, work } = this.#kind;
    const isAnswered = await this.question.ask(title, snapshot, options?.() ?? {}, (signal) => work(snapshot, signal));
    if (isAnswered && this.#bench.panel === this) this.#bench.onanswer();
  }

  render() {
    const { question } = this;
    const start = mainButton(this.#kind.verb, question.job, () => this.#bench.run());
    refill(this.actions, start);
    question.answer?.findings?.refresh?.();
    const view = this.#bench.refusal ?? question.view ?? this.#advice;
    present(this.#body, view, view === question.answer?.view && question.isStale && MODEL_CHANGED);
  }
}

/**
 * Its content is made when it is first opened, since each instance has to be drawn.
 * @param {import("../dom.js").Child} summary
 * @param {() => import("../dom.js").Child} content
 */
export function folded(summary, content) {
  const body = h("div");
  const ontoggle = () => body.hasChildNodes() || refill(body, content());
  return h("details", { ontoggle }, h("summary", {}, summary), body);
}
