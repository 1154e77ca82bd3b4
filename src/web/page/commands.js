// The commands of one open model: running them, and the latest result of each.

import { inPageTerms, OFFERS } from "./advice.js";
import { call } from "./api.js";
import { follow } from "./diff.js";
import { button, classes, h, prose, refill } from "./dom.js";
import { lineEnd, lineStart, rangeOf } from "./highlight.js";
import { evaluate } from "./instance/kept.js";
import { Job } from "./jobs.js";
import { MODEL_CHANGED, mainButton, present, Question } from "./panel.js";
import { choicesFor, drawn } from "./picture/live.js";
import { chip, moodOf, resultView } from "./result.js";

/** @typedef {Command & { index: number, question: Question<Result> }} Entry The question stays while the model is edited. */

/** Each further request doubles it. */
const FIRST_UNROLL_DEPTH = 3;
const MAX_GONE = 100;

/** A label such as `run$2` only counts, and passes to another command when one is put above. @param {Command} command */
const nameOf = ({ kind, label }) => `${kind} ${label.replace(/^(run|check)\$\d+$/, "")}`;

/** @param {Command} command */
const wordsOf = (command) => nameOf(command) + command.place?.text.replace(/\s+/g, "");

/**
 * Which earlier entry each command is: the one that reads the same, or else, as after an edit, one of its name.
 * @param {Command[]} commands
 * @param {Entry[]} earlier
 * @param {Entry[]} gone Only the very same words bring one of these back.
 */
function recognise(commands, earlier, gone) {
  /** @type {Map<Command, Entry>} */
  const found = new Map();
  const unclaimed = new Set([...earlier, ...gone]);
  for (const { keyOf, among } of [
    { keyOf: wordsOf, among: [...unclaimed] },
    { keyOf: nameOf, among: earlier },
  ]) {
    const candidates = among.map((entry) => ({ entry, key: keyOf(entry) }));
    for (const command of commands.filter((it) => !found.has(it))) {
      const wanted = keyOf(command);
      const entry = candidates.find((it) => it.key === wanted && unclaimed.has(it.entry))?.entry;
      if (!entry) continue;
      found.set(command, entry);
      unclaimed.delete(entry);
    }
  }
  return { found, unclaimed };
}

export class Commands {
  /** @type {Entry[]} */
  entries = [];
  /** Commands come back with an undo, or when another editor has finished writing the file. @type {Entry[]} */
  #gone = [];
  /** The text that the entries point into. */
  #text = "";
  /** @type {Question<Result> | undefined} */
  #chosen;
  /** Once it is asked for, it holds for every command. @type {number | undefined} */
  #unroll;
  #bench;
  actions = h("div", { class: "actions" });
  #chips = h("div", { class: "chips", role: "group", "aria-label": "Commands" });
  #body = h("div", { class: "scroller" });
  element = h("div", { class: "panel" }, this.#chips, this.#body);

  /** @param {import("./workbench.js").Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  get #entry() {
    return this.entries.find(({ question }) => question === this.#chosen) ?? this.entries[0];
  }

  /** The one that is shown. */
  get question() {
    return this.#entry?.question;
  }

  /** Where each command starts in the model as it stands. */
  get starts() {
    return this.entries.flatMap((entry) => this.#stretchOf(entry)?.start ?? []);
  }

  /**
   * @param {Outline} outline
   * @param {string} text
   */
  setOutline({ commands }, text) {
    const { found, unclaimed } = recognise(commands, this.entries, this.#gone);
    for (const { question } of unclaimed) question.job?.cancel();
    this.#gone = [...unclaimed].slice(0, MAX_GONE);
    this.#text = text;
    this.entries = commands.map((command, index) => {
      return { ...command, index, question: found.get(command)?.question ?? new Question(this.#bench) };
    });
  }

  /** The command that holds the offset, or else one that shares its line. @param {number} offset */
  at(offset) {
    const { text } = this.#bench.file;
    const touching = (/** @type {number} */ from, /** @type {number} */ to) =>
      this.entries.findLast((entry) => {
        const stretch = this.#stretchOf(entry);
        return stretch && stretch.start <= to && from <= stretch.end;
      });
    return touching(offset, offset) ?? touching(lineStart(text, offset), lineEnd(text, offset));
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Entry} [entry] By default, the chosen one.
   * @param {Extras} [extras]
   */
  run(snapshot, entry = this.#entry, extras = {}) {
    this.#chosen = entry?.question;
    if (entry) this.#ask(entry, snapshot, extras);
  }

  /** @param {Snapshot} snapshot */
  runAll(snapshot) {
    for (const entry of this.entries) this.#ask(entry, snapshot, {});
  }

  /** @param {Entry} entry */
  #stretchOf({ place }) {
    return place ? follow(rangeOf(this.#text, place), this.#text, this.#bench.file.text) : undefined;
  }

  /** @param {Entry} entry */
  #choose(entry) {
    const { question } = entry;
    this.#chosen = question;
    this.#bench.onshow(this.#stretchOf(entry)?.start);
    if (question.isDue || !(question.job || question.answer?.findings)) this.#rerun(question, {});
  }

  /**
   * @param {Question<Result> | undefined} question
   * @param {Extras} extras
   */
  async #rerun(question, extras) {
    const snapshot = await this.#bench.settle();
    const entry = this.entries.find((it) => it.question === question);
    if (snapshot && entry) this.#ask(entry, snapshot, extras);
  }

  /**
   * @param {Entry} entry
   * @param {Snapshot} snapshot
   * @param {Extras} extras
   */
  async #ask({ kind, label, index, question }, snapshot, extras) {
    const options = { command: index, count: 1, unroll: this.#unroll, ...extras };
    const solve = (/** @type {AbortSignal} */ signal) => this.#solve(snapshot, options, signal);
    const isAnswered = await question.ask(`${kind} ${label}`, snapshot, options, solve);
    if (isAnswered && question === this.question) this.#bench.onanswer();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Omit<Routes["run"][0], keyof Texts>} options
   * @param {AbortSignal} signal
   */
  async #solve(snapshot, options, signal) {
    const request = { ...snapshot, ...options };
    const ran = await call("run", request, signal);
    const { result } = ran;
    result.diagnostics = result.diagnostics.map(inPageTerms);
    if (this.#bench.isLesson) result.as_hoped = null;
    // What is marked in the model follows the counterexample that is shown.
    const findings = { ...result };
    const onblame = (/** @type {Step[]} */ why) => {
      findings.why = why;
      if (this.question?.answer?.findings === findings) this.#bench.onanswer();
    };
    const view = resultView(ran, {
      ...this.#bench.hostFor(snapshot),
      choices: choicesFor(snapshot.path),
      pictures: drawn,
      onblame,
      server: this.#server(request, `${result.kind} ${result.label}`),
    });
    view.append(this.#offers(result, request));
    return { view, findings };
  }

  /**
   * @param {Routes["run"][0]} request
   * @param {string} title That of the command.
   * @returns {import("./result.js").Server}
   */
  #server(request, title) {
    /**
     * The page's other ways to cancel reach it too.
     * @template {keyof Routes} R
     * @param {R} route
     * @param {Routes[R][0]} body
     * @param {AbortSignal} signal
     */
    const asJob = (route, body, signal) => {
      const job = new Job(`more of ${title}`, request.path);
      signal.addEventListener("abort", () => job.cancel());
      return this.#bench.jobs.run(job, (own) => call(route, body, own));
    };
    return {
      evaluate,
      more: (count, signal) => asJob("run", { ...request, count }, signal),
      explore: (kept, wish, signal) => asJob("explore", { ...kept, wish }, signal),
      events: (kept, position, signal) => asJob("events", { ...kept, position }, signal),
      keepAsTest: async (kept) => {
        await this.#bench.reader.read();
        const { text } = await call("example", { ...kept, taken: this.entries.map(({ label }) => label) });
        await this.#bench.append(text, "Test added");
      },
    };
  }

  /**
   * What else can be asked of a command that had this result.
   * @param {Result} result
   * @param {Routes["run"][0]} request
   */
  #offers(result, { command, core, sweep, prove, unroll }) {
    const again = (/** @type {Extras} */ extra) => this.#rerun(this.question, { core, sweep, prove, ...extra });
    const deepen = () => {
      this.#unroll = unroll ? 2 * unroll : FIRST_UNROLL_DEPTH;
      again({});
    };
    const has = (/** @type {string} */ code) => result.diagnostics.some((it) => it.code === code);
    const holds = result.kind === "check" && result.verdict === "unsat";
    const isUnbounded = has("steps-reached") && result.scopes?.steps?.max === null;
    return h(
      "div",
      { class: "actions" },
      holds && !result.core && !core && button("Show why it holds", () => again({ core: true })),
      result.verdict !== "error" && !sweep && button("Try other scopes", () => again({ sweep: true })),
      result.verdict !== "error" && this.#bench.claims.offerFor(command),
      isUnbounded && !prove && button(OFFERS.prove, () => again({ prove: true })),
      has("recursion") && button(OFFERS.unroll, deepen),
      has("recursion-cut-off") && button(OFFERS.deeper, deepen),
      unroll ? h("small", {}, `Recursion is unrolled ${unroll} levels deep.`) : null,
    );
  }

  /** @param {Entry} entry */
  #chip(entry) {
    const { job, answer, isStale } = entry.question;
    const outcome = answer?.findings ? moodOf(answer.findings) : "run";
    const mood = job ? (job.isRunning ? "busy" : "waiting") : outcome;
    return chip(entry, mood, () => this.#choose(entry), {
      "aria-current": entry === this.#entry,
      "data-key": entry.index,
      class: classes(isStale && !job && "stale"),
      ...(isStale && !job && { title: MODEL_CHANGED }),
    });
  }

  render() {
    const { question } = this;
    const bench = this.#bench;
    refill(
      this.actions,
      button("Run all", () => bench.runAll(), { title: "Ctrl+Shift+Enter" }),
      mainButton("Run", question?.job, () => bench.run()),
    );
    refill(
      this.#chips,
      this.entries.map((entry) => this.#chip(entry)),
    );
    const advice = question
      ? "Choose a command to run it, or press `Ctrl+Enter`."
      : "Commands appear here once the model has no errors.";
    const view = bench.refusal ?? question?.view ?? h("p", { class: "empty" }, prose(advice));
    const isNew = view !== this.#body.lastChild;
    present(this.#body, view, view === question?.answer?.view && question.isStale && MODEL_CHANGED);
    // An instance leaves the commands less room.
    if (isNew && question?.view)
      this.#chips.querySelector("[aria-current='true']")?.scrollIntoView({ block: "nearest" });
  }
}
