// The exercise of a lesson: the panel with its task and its verdict, and the bar that says how it stands.

import { inPageTerms } from "../advice.js";
import { call } from "../api.js";
import { button, h, icon, prose, refill } from "../dom.js";
import { mainButton, present, Question } from "../panel.js";
import { frontOf } from "./courses.js";
import { feedbackView, isCorrect, summaryOf } from "./feedback.js";
import { textOf, typeset } from "./prose.js";

/** @import { Icon } from "../dom.js" */
/** @import { Findings } from "../panel.js" */

const CHANGED = "You have changed the lesson since this check. Check it again.";

/**
 * What stands between the heading "Exercise" and the next of its level.
 * @param {ProseNode[]} nodes
 */
function taskIn(nodes) {
  const levelOf = (/** @type {ProseNode} */ { element }) => (element.kind === "heading" ? element.level : Infinity);
  const start = nodes.findIndex((node) => levelOf(node) < Infinity && /^exercise/i.test(textOf(node)));
  const [heading, ...rest] = start < 0 ? [] : nodes.slice(start);
  const end = heading ? rest.findIndex((node) => levelOf(node) <= levelOf(heading)) : 0;
  return end < 0 ? rest : rest.slice(0, end);
}

export class Exercise {
  /** @type {Question<Findings & { feedback: Feedback }>} */
  question;
  actions = h("div", { class: "actions" });
  #task = h("div", { class: "task", tabindex: 0, role: "region", "aria-label": "Task" });
  /** The prose that the task was taken from. @type {ProseNode[] | undefined} */
  #nodes;
  #advice = h("p", { class: "empty" }, "Edit the model, and then press “Check my answer”.");
  #body = h("div", { class: "scroller" });
  element = h("div", { class: "panel" }, this.#task, this.#body);
  #standing = h("p", { role: "status" });
  #controls = h("div", { class: "actions" });
  /** It stays in sight under every panel, so that no other result is taken for the verdict. */
  bar = h("footer", { class: "standing", role: "group", "aria-label": "Exercise" }, this.#standing, this.#controls);
  #bench;

  /** @param {import("../workbench.js").Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.question = new Question(bench);
  }

  /** @param {Snapshot} snapshot */
  async run(snapshot) {
    const grade = (/** @type {AbortSignal} */ signal) => this.#grade(snapshot, signal);
    const isAnswered = await this.question.ask("the exercise", snapshot, {}, grade);
    if (isAnswered && this.#bench.panel === this) this.#bench.onanswer();
  }

  /** A verdict is forgotten once the reference that gave it has changed. */
  async follow() {
    const { answer } = this.question;
    const hasChanged =
      answer?.findings && (await call("changed", answer.findings.feedback.rests_on).catch(() => false));
    if (!hasChanged || this.question.answer !== answer) return;
    this.question.answer = undefined;
    this.#bench.redraw();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {AbortSignal} signal
   */
  async #grade(snapshot, signal) {
    const feedback = await call("grade", snapshot, signal);
    const { answers } = feedback;
    for (const it of [feedback, ...answers]) it.diagnostics = it.diagnostics.map(inPageTerms);
    if (summaryOf(feedback).mood !== "doubtful") {
      this.#bench.folder.courses.progress.record(snapshot.path, { correct: isCorrect(feedback), text: snapshot.text });
    }
    const findings = {
      feedback,
      diagnostics: answers.flatMap((it) => it.diagnostics),
      marked: answers.flatMap(({ hint }) =>
        hint ? { place: hint, kind: /** @type {const} */ ("suspect"), message: hint.message } : [],
      ),
    };
    return { view: feedbackView(feedback, this.#bench, this.#bench.hostFor(snapshot)), findings };
  }

  /** @returns {{ mood: Icon, words: string }} */
  #state() {
    const { job, answer, isStale } = this.question;
    const { file, folder } = this.#bench;
    if (job) return { mood: "busy", words: "Checking…" };
    if (answer?.findings && !isStale) return summaryOf(answer.findings.feedback);
    const attempt = folder.courses.progress.of(file.path);
    if (answer && !answer.findings) return { mood: "doubtful", words: "Not checked" };
    if (!answer && attempt?.text === file.text) {
      return attempt.correct ? { mood: "good", words: "Done" } : { mood: "noted", words: "Not right yet" };
    }
    return { mood: "noted", words: answer || attempt ? "Changed since the last check" : "Not checked yet" };
  }

  renderBar() {
    const bench = this.#bench;
    const { lesson } = bench;
    this.bar.hidden = !lesson;
    if (!lesson) return;
    const { reference, next, course } = lesson;
    const { mood, words } = reference ? this.#state() : withoutReference(lesson.path);
    // A status is read out whenever it is rebuilt.
    if (this.#standing.dataset.words !== words) refill(this.#standing, icon(mood), h("span", {}, prose(words)));
    this.#standing.dataset.words = words;
    this.#standing.className = reference ? mood : "remark";

    const isDone = mood === "good";
    const check = mainButton("Check my answer", this.question.job, () => bench.runIn("Exercise"));
    check.classList.toggle("primary", !isDone);
    check.dataset.key = "check";
    const onwards = () => bench.folder.open(next?.path ?? frontOf(course));
    const hasReasons = mood === "bad" && bench.panel !== this;
    refill(
      this.#controls,
      hasReasons && button("Show why", () => bench.show("Exercise")),
      reference && check,
      button([next ? "Next lesson" : "All lessons", icon("forth")], onwards, {
        class: isDone ? "primary" : "",
        "data-key": "next",
      }),
    );
  }

  render() {
    const { reading, refusal } = this.#bench;
    reading.catchUp();
    if (reading.nodes !== this.#nodes) {
      const task = taskIn(reading.nodes);
      refill(this.#task, task.length > 0 && typeset(task, reading.reader));
    }
    this.#nodes = reading.nodes;
    const { question } = this;
    const view = refusal ?? question.view ?? this.#advice;
    present(this.#body, view, view === question.answer?.view && question.isStale && CHANGED);
  }
}

/**
 * @param {string} path
 * @returns {{ mood: Icon, words: string }}
 */
function withoutReference(path) {
  const wanted = path.replace(/.*\//, "").replace(/\.md$/i, ".als");
  const words = `There is no \`references/${wanted}\`, so your answer cannot be checked here. The commands do not tell whether it is right.`;
  return { mood: "noted", words };
}
