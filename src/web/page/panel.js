// What the panels of commands and of claims share: a question with its latest answer, and the place that shows it.

import { withControls } from "./advice.js";
import { isOutage } from "./api.js";
import { button, causeOf, h, icon, prose, refill } from "./dom.js";
import { Job } from "./jobs.js";
import { sameSnapshot } from "./reader.js";
import { renumber } from "./reasons.js";
import { verdict } from "./result.js";

/** @import { Workbench } from "./workbench.js" */
/** @typedef {{ place: Place, kind: import("./highlight.js").Mark["kind"], message: string }} Marked */
/** @typedef {Parameters<typeof import("./result.js").marksOf>[2] & { marked?: Marked[] }} Findings What is to be marked in the model. */

export const MODEL_CHANGED = "The model has changed since this result.";

/** @template {Findings} F */
export class Question {
  /** Without findings, the view says why there are none. @type {{ snapshot: Snapshot, view: HTMLElement, findings?: F } | undefined} */
  answer;
  /** @type {{ job: Job, snapshot: Snapshot, options: string, view?: HTMLElement } | undefined} */
  #busy;
  #bench;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  get job() {
    return this.#busy?.job;
  }

  get isStale() {
    return !!this.answer?.findings && !this.#bench.reader.isCurrent(this.answer.snapshot);
  }

  /** Whether it is to be asked again when the disk changes. One that was cancelled stays so. */
  get isDue() {
    return this.#busy ? !this.#bench.reader.isCurrent(this.#busy.snapshot) : this.isStale;
  }

  get view() {
    if (!this.#busy) return this.answer?.view;
    const { since } = this.#busy.job;
    if (since === undefined) return verdict("waiting", "Waiting for its turn", h("p", {}, "Others are being solved."));
    this.#busy.view ??= solving(since);
    return this.#busy.view;
  }

  /**
   * Takes the place of what was being asked, unless that is the very same. Tells whether it left an answer.
   * @param {string} title
   * @param {Snapshot} snapshot
   * @param {object} options What tells it from other ways to ask.
   * @param {(signal: AbortSignal) => Promise<{ view: HTMLElement, findings: F }>} work
   */
  async ask(title, snapshot, options, work) {
    const busy = { job: new Job(title, snapshot.path), snapshot, options: JSON.stringify(options) };
    if (this.#busy?.options === busy.options && sameSnapshot(this.#busy.snapshot, snapshot)) return false;
    this.job?.cancel();
    this.#busy = busy;
    const outcome = await this.#bench.jobs.run(busy.job, work).catch((error) => this.#failure(error, busy.job));
    if (this.#busy !== busy) return false;
    this.#busy = undefined;
    if (outcome) this.answer = { ...outcome, snapshot };
    this.#bench.redraw();
    return !!outcome;
  }

  /**
   * That the server is gone is no answer, and is said only while it lasts.
   * @param {unknown} error
   * @param {Job} job
   */
  #failure(error, job) {
    if (job.signal.aborted) return { view: verdict("stop", "Cancelled") };
    if (!isOutage(error)) return { view: verdict("bad", prose(withControls(causeOf(error)))) };
    this.#bench.refuse("No result", causeOf(error));
  }
}

/** A verdict to come. `workbench.css` counts the seconds, and starts again whenever the view is shown. @param {number} since */
function solving(since) {
  const onanimationstart = () => {
    for (const animation of clock.getAnimations()) animation.startTime = since;
  };
  const clock = h("p", { class: "clock", "aria-hidden": true, onanimationstart });
  return verdict("busy", "Solving…", clock);
}

/**
 * Shows a view, and leaves it in place if it is shown already.
 * @param {HTMLElement} body
 * @param {HTMLElement} view
 * @param {string | false} staleness Why it is out of date, if it is.
 */
export function present(body, view, staleness) {
  if (body.lastChild !== view) {
    refill(body, h("p", { class: "outdated", role: "status" }), view);
    body.scrollTop = 0;
  }
  const note = body.firstElementChild;
  note?.toggleAttribute("hidden", !staleness);
  if (note && staleness && note.textContent !== staleness) note.textContent = staleness;
  renumber(view);
}

/**
 * The button that starts work, and cancels it while it lasts.
 * @param {string} label
 * @param {Job | undefined} job
 * @param {() => unknown} start
 */
export function mainButton(label, job, start) {
  // The second half of a double click would land on what the first has turned the button into.
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail <= 1 && (job ? job.cancel() : start());
  const attributes = { class: "primary", "data-key": "main", title: job ? "Ctrl+." : "Ctrl+Enter", onclick };
  return button(job ? [icon("stop"), "Cancel"] : [icon("run"), label], start, attributes);
}
