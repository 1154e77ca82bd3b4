// One model that can be run: its problems, its panels of results, and what they mark in its files.

import { isOutage } from "./api.js";
import { Commands } from "./commands.js";
import { carry, follow } from "./diff.js";
import { causeOf, counted, h, prose, refill, segments } from "./dom.js";
import { Claims } from "./games/claims.js";
import { isMarkdown, lineAt, rangeOf } from "./highlight.js";
import { Exercise } from "./lessons/exercise.js";
import { Reading } from "./lessons/reading.js";
import { Reader, textIn } from "./reader.js";
import { diagnostics, marksOf, verdict } from "./result.js";
import { mutantsPanel } from "./review/mutants.js";
import { profilePanel } from "./review/profile.js";

/** @import { ModelFile } from "./model-file.js" */
/** @import { Findings } from "./panel.js" */
/** @typedef {"Lesson" | "Text" | "Exercise" | "Commands" | "Claims" | "Profile" | "Mutants"} Tab */

/**
 * @param {string} path
 * @param {string} text
 * @param {Findings} findings
 */
function allMarks(path, text, findings) {
  const own = (findings.marked ?? []).filter(({ place }) => place.file === path);
  const marks = own.map(({ place, kind, message }) => ({ ...rangeOf(text, place), kind, message }));
  return [...marksOf(path, text, findings), ...marks];
}

/** It keeps its results while other models are shown. */
export class Workbench {
  /** Says why nothing ran, and covers the old result until that is mended. @type {HTMLElement | undefined} */
  refusal;
  /** The panel that the user or the model's first reading has chosen. @type {Tab | undefined} */
  #tab;
  #files;
  problems = h("div", { class: "problems", role: "region", "aria-label": "Problems" });
  #toolbar = h("div", { class: "toolbar" });
  #edits = h("p", { class: "edits", role: "note" });
  #stage = h("div", { class: "panel" });
  results = h("div", { class: "pane results" }, this.#toolbar, this.#edits, this.#stage);

  /**
   * @param {ModelFile} file
   * @param {import("./files.js").OpenFiles} files
   * @param {import("./folder.js").Folder} folder
   */
  constructor(file, files, folder) {
    this.file = file;
    this.#files = files;
    this.folder = folder;
    this.jobs = folder.jobs;
    this.redraw = folder.redraw;
    this.reader = new Reader(
      () => files.textsFor(file),
      () => this.#onread(),
    );
    this.commands = new Commands(this);
    this.claims = new Claims(this, files.root);
    this.reading = new Reading(this);
    this.exercise = new Exercise(this);
    this.profile = profilePanel(this);
    this.mutants = mutantsPanel(this);
    this.results.append(this.exercise.bar);
  }

  /** Its place in a course, if it is a lesson. */
  get lesson() {
    return this.folder.courses.lessonAt(this.file.path);
  }

  get isLesson() {
    return !!this.lesson;
  }

  /** The tabs that this model has, in their order. */
  get #tabs() {
    const { lesson, file } = this;
    /** @type {(Tab | false)[]} */
    const tabs = [
      lesson ? "Lesson" : isMarkdown(file.path, file.text) && "Text",
      !!lesson?.reference && "Exercise",
      "Commands",
      this.claims.isOffered && "Claims",
      "Profile",
      "Mutants",
    ];
    return tabs.filter((tab) => tab !== false);
  }

  get #shownTab() {
    const tabs = this.#tabs;
    return tabs.find((tab) => tab === this.#tab) ?? tabs[0] ?? "Commands";
  }

  /** The panel that is shown beside the model. */
  get panel() {
    const panels = {
      Lesson: this.reading,
      Text: this.reading,
      Exercise: this.exercise,
      Commands: this.commands,
      Claims: this.claims,
      Profile: this.profile,
      Mutants: this.mutants,
    };
    return panels[this.#shownTab];
  }

  /** @param {Tab} tab */
  show = (tab) => {
    this.#tab = tab;
    this.redraw();
  };

  /** Shows a panel, and runs what it has chosen. @param {Tab} tab */
  runIn(tab) {
    this.show(tab);
    return this.run();
  }

  /** Runs the command at that offset, or else what the panel has chosen. @param {number} [offset] */
  async run(offset) {
    const { text } = this.file;
    const snapshot = await this.settle();
    if (!snapshot) return;
    const caret = offset === undefined ? undefined : follow({ start: offset, end: offset }, text, snapshot.text);
    const entry = caret && this.commands.at(caret.start);
    if (entry) {
      this.#tab = "Commands";
      this.commands.run(snapshot, entry);
    } else this.panel.run(snapshot);
    this.redraw();
  }

  /** In a lesson that includes the exercise, since the commands alone may all pass on a wrong answer. */
  async runAll() {
    this.show("Commands");
    const snapshot = await this.settle();
    if (!snapshot) return;
    if (this.lesson?.reference) this.exercise.run(snapshot);
    this.commands.runAll(snapshot);
  }

  /** The model as it stands, if it can run. If it cannot, the panel says so and the caret goes to the first error. */
  async settle() {
    const { round } = this.jobs;
    const reading = await this.reader.read();
    if (round !== this.jobs.round) return;
    if (reading?.outline) return reading.snapshot;
    const errors = reading?.diagnostics.filter((it) => it.severity === "error") ?? [];
    const cause = reading ? `The model has ${counted(errors.length, "error")}.` : causeOf(this.reader.failure);
    this.refuse("Nothing ran", cause);
    const [first] = errors;
    if (reading && first && first.line !== null && first.file === this.folder.view?.file.path) {
      this.hostFor(reading.snapshot).reveal(first);
    }
  }

  /**
   * @param {string} title
   * @param {string} cause
   */
  refuse(title, cause) {
    this.refusal = verdict("stop", title, h("p", {}, prose(cause)));
    // The prose has no place for it.
    if (this.panel === this.reading) this.#tab = this.lesson?.reference ? "Exercise" : "Commands";
    this.redraw();
  }

  /**
   * Puts Alloy text at the end of the model as one step of undo, and shows it.
   * @param {string} alloy
   * @param {string} why A few words for beside the Undo button, as in "Test added".
   */
  async append(alloy, why) {
    const { file } = this;
    await this.folder.open(file.path);
    const fence = isMarkdown(file.path, file.text) ? { open: "```alloy\n", close: "```\n" } : { open: "", close: "" };
    const before = `${file.text}${file.text.endsWith("\n") ? "" : "\n"}\n${fence.open}`;
    file.replace(`${before}${alloy.trim()}\n${fence.close}`, why);
    if (this.folder.view?.file === file) this.folder.view.editor.scrollTo(before.length);
  }

  /** Takes a change on disk, of the model or of a module. What is shown then runs again. */
  async follow() {
    const hasOwnChanged = await this.file.follow();
    const hasModuleChanged = await this.reader.hasDiskChanged();
    if (hasOwnChanged || hasModuleChanged) this.#catchUp();
    await this.exercise.follow();
  }

  async #catchUp() {
    this.reader.doubt();
    this.redraw();
    const reading = await this.reader.read();
    const { panel } = this;
    if (reading?.outline && panel.question?.isDue) panel.run(reading.snapshot);
  }

  /**
   * How the links of a result find their text, however that has moved since.
   * @param {Snapshot} snapshot
   * @returns {import("./result.js").Links}
   */
  hostFor(snapshot) {
    const lineOf = (/** @type {Place} */ place) => {
      const then = textIn(snapshot, place.file);
      const now = this.#textOf(place.file);
      if (then === undefined || now === undefined || then === now) return place.line;
      return lineAt(now, follow(rangeOf(then, place), then, now).start);
    };
    const reveal = (/** @type {Place} */ place) => this.folder.reveal(place, textIn(snapshot, place.file));
    return { file: snapshot.path, lineOf, reveal };
  }

  /** Is told that the user has turned to other findings. @param {number} [offset] Where in the model they belong. */
  onshow(offset) {
    this.refusal = undefined;
    this.onanswer(offset);
  }

  /** Scrolls to the top suspect of the findings, or else to the offset. @param {number} [offset] */
  onanswer(offset) {
    const { view, bench } = this.folder;
    if (bench !== this || !view) return;
    view.unpoint();
    this.redraw();
    const suspect = this.marksIn(view.file).find((mark) => mark.kind === "suspect");
    const target = suspect?.start ?? (view.file === this.file ? offset : undefined);
    if (target !== undefined) view.editor.scrollTo(target);
  }

  /** The problems and the shown findings, in one of the model's files as it stands. @param {ModelFile} file */
  marksIn({ path, text }) {
    const { latest } = this.reader;
    const sources = [
      latest && { snapshot: latest.snapshot, findings: latest },
      this.claims.shownProblems,
      this.panel.question?.answer,
    ];
    return sources.flatMap((it) => {
      const then = it && textIn(it.snapshot, path);
      return it?.findings && then !== undefined ? carry(allMarks(path, then, it.findings), then, text) : [];
    });
  }

  /** @param {string} path */
  #textOf(path) {
    const { latest } = this.reader;
    return textIn(this.#files.textsFor(this.file), path) ?? latest?.snapshot.drafts[path];
  }

  #onread() {
    const { latest, failure } = this.reader;
    if (latest?.outline && !failure) this.#take(latest.outline, latest.snapshot);
    this.redraw();
  }

  /**
   * A game opens on its claims, unless it has prose or commands of its own and is not being played.
   * @param {Outline} outline
   * @param {Snapshot} snapshot
   */
  #take(outline, snapshot) {
    this.refusal = undefined;
    this.commands.setOutline(outline, snapshot.text);
    this.claims.setOutline(outline, snapshot);
    if (!outline.resembles_game) return;
    if (this.claims.hasGameInProgress) this.#tab ??= "Claims";
    else if (this.panel !== this.reading)
      this.#tab ??= outline.commands.some(({ line }) => line !== null) ? "Commands" : "Claims";
  }

  #renderProblems() {
    const { latest, failure } = this.reader;
    const ofGame = this.claims.shownProblems?.findings.diagnostics ?? [];
    const list = latest && diagnostics([...latest.diagnostics, ...ofGame], this.hostFor(latest.snapshot));
    const cause = isOutage(failure) ? "The model has not been checked." : causeOf(failure);
    refill(this.problems, failure ? h("p", {}, prose(cause)) : list || h("p", {}, latest && "No problems"));
  }

  render() {
    const { panel } = this;
    this.#renderProblems();
    if (this.#stage.firstChild !== panel.element) refill(this.#stage, panel.element);
    panel.render();
    this.exercise.renderBar();
    refill(
      this.#toolbar,
      segments("Panel", this.#tabs, this.#shownTab, this.show),
      h("span", { class: "gap" }),
      panel.actions,
    );
    const { sent, snapshot } = this.reader.latest ?? {};
    const edited = Object.keys(snapshot?.drafts ?? {}).filter((path) => sent?.drafts[path] !== undefined);
    refill(this.#edits, edited.length > 0 && `This model uses your unsaved edits to ${edited.join(", ")}.`);
  }
}
