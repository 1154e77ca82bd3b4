// One open model: editing and saving it, following it on disk, and the panel of results beside it.

import { call, Latest } from "./api.js";
import { Claims } from "./claims.js";
import { Commands } from "./commands.js";
import { button, causeOf, counted, h, refill, segments } from "./dom.js";
import { Editor } from "./editor.js";
import { carry, rangeOf } from "./highlight.js";
import { diagnostics, marksOf } from "./result.js";

const TYPING_PAUSE_MS = 250;

/** It keeps its edits and results while other models are shown. */
export class Workbench {
  /** The latest reading of the model, and the text that was read. */
  #parsed = { text: "", diagnostics: /** @type {Diagnostic[]} */ ([]), isSound: false };
  /** The other files that the reading rests on. @type {Versions} */
  #modules = {};
  /** From then on, a change on disk runs the command again. */
  #hasRun = false;
  #parsing = new Latest();
  #pause = 0;
  /** The place that was last asked for, which is marked until the next edit. @type {import("./highlight.js").Mark[]} */
  #pointed = [];
  /** What went wrong in reading or saving. */
  #trouble = { reading: "", saving: "" };
  #isGame = false;
  /** The panel that the user or the model's first reading has chosen. @type {"Commands" | "Claims" | undefined} */
  #tab;
  status = h("div", { class: "actions" });
  #banner = h("div", { class: "banner", role: "alert" });
  #problems = h("div", { class: "problems", role: "region", "aria-label": "Problems" });
  #toolbar = h("div", { class: "toolbar" });
  #stage = h("div", { class: "panel" });

  /**
   * @param {import("./files.js").ModelFile} file
   * @param {object} folder
   * @param {(path: string, place?: Place) => unknown} folder.open
   * @param {(path: string, text: string) => void} folder.create Asks for a name, starting from that path.
   */
  constructor(file, folder) {
    this.file = file;
    this.folder = folder;
    this.editor = new Editor(
      (text) => this.#edit(text),
      (line) => this.run(line),
    );
    /** @type {import("./commands.js").Bench} */
    const bench = {
      file,
      settle: () => this.#settle(),
      reveal: (place, text) => this.reveal(place, text),
      onshow: (line) => this.#onshow(line),
    };
    this.commands = new Commands(bench);
    this.claims = new Claims(bench);
    this.source = h("div", { class: "panel" }, this.#banner, this.editor.element, this.#problems);
    this.results = h("div", { class: "pane results" }, this.#toolbar, this.#stage);
  }

  /** The panel that is shown beside the model. */
  get panel() {
    return this.#isGame && this.#tab === "Claims" ? this.claims : this.commands;
  }

  /** Is called whenever the model comes into view, since what it opens may have changed. */
  async show() {
    this.#render();
    await this.#parse();
  }

  /** Runs the command on that line, or else what the panel has chosen. @param {number} [line] */
  run(line) {
    if (this.commands.entries.some((it) => it.line === line)) this.#choose("Commands");
    return this.panel.run(line);
  }

  runAll() {
    this.#choose("Commands");
    return this.commands.runAll();
  }

  /** @param {"Commands" | "Claims"} tab */
  #choose = (tab) => {
    this.#tab = tab;
    this.#render();
  };

  /** Takes a change on disk, of the model or of a module, and then runs again what is shown. @param {boolean} [discard] */
  async follow(discard) {
    const before = [this.file.conflict, this.#trouble.reading, this.file.isEdited].join();
    let isChanged = false;
    try {
      isChanged = await this.file.follow(discard);
      if (Object.keys(this.#modules).length > 0 && (await call("changed", this.#modules))) {
        this.#modules = {};
        this.commands.forget();
        this.claims.forget();
        isChanged = true;
      }
      this.#trouble.reading = "";
    } catch (error) {
      this.#trouble.reading = causeOf(error);
    }
    if (isChanged) [this.#pointed, this.#trouble.saving] = [[], ""];
    if (isChanged || before !== [this.file.conflict, this.#trouble.reading, this.file.isEdited].join())
      await this.show();
    if (isChanged && this.#hasRun && this.#parsed.isSound) this.run();
  }

  async save() {
    try {
      await this.file.save();
      this.#trouble.saving = "";
    } catch (error) {
      await this.follow();
      this.#trouble.saving = `Not saved. ${causeOf(error)}`;
    }
    this.#render();
  }

  /**
   * @param {Place} place
   * @param {string} text The text that the place points into.
   */
  reveal(place, text = this.file.text) {
    if (place.file !== this.file.path) return void this.folder.open(place.file, place);
    const now = this.file.text;
    this.#pointed = carry([{ ...rangeOf(text, place), kind: /** @type {const} */ ("pointed") }], text, now);
    this.#paint();
    this.editor.goTo((this.#pointed[0] ?? rangeOf(now, place)).start);
    this.editor.focus();
  }

  /** @param {string} text */
  #edit(text) {
    [this.file.text, this.#pointed] = [text, []];
    this.#render();
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(() => this.#parse(), TYPING_PAUSE_MS);
  }

  /** @param {AbortSignal} [signal] */
  async #parse(signal = this.#parsing.start()) {
    clearTimeout(this.#pause);
    const { path, text } = this.file;
    try {
      const { diagnostics, outline, modules } = await call("parse", { path, text }, signal);
      // A version that is known stays, so that `follow` still notices a change that this reading saw first.
      for (const name of Object.keys(modules)) if (name in this.#modules) modules[name] = this.#modules[name] ?? null;
      this.#modules = modules;
      this.#parsed = { text, diagnostics, isSound: outline !== null };
      if (outline) this.#take(outline);
      if (outline && text === this.file.text)
        this.editor.markCommands(outline.commands.flatMap(({ line }) => line ?? []));
    } catch (error) {
      if (signal.aborted) return;
      [this.#trouble.reading, this.#parsed.isSound] = [causeOf(error), false];
    }
    this.#render();
  }

  /** A game opens on its claims, unless it has commands of its own. @param {Outline} outline */
  #take(outline) {
    this.commands.setOutline(outline);
    this.#isGame = !!outline.game;
    if (!outline.game) return;
    this.claims.setRoles(outline.game);
    this.#tab ??= outline.commands.some(({ line }) => line !== null) ? "Commands" : "Claims";
  }

  /** A model with errors cannot run, so the caret goes to the first. */
  async #settle() {
    this.#hasRun = true;
    this.#parsing.stop();
    do await this.#parse(new AbortController().signal);
    while (this.#parsed.isSound && this.#parsed.text !== this.file.text);
    const error = this.#parsed.diagnostics.find((it) => it.severity === "error");
    if (error && error.line !== null && error.file === this.file.path) this.reveal(error, this.#parsed.text);
    return this.#parsed.isSound;
  }

  /** Scrolls to the top suspect of a core, or else to the line. @param {number | null} [line] */
  #onshow(line) {
    this.#pointed = [];
    this.#paint();
    this.editor.scrollTo(".mark-suspect", line);
  }

  #paint() {
    const { path, text } = this.file;
    const marks = [this.#parsed, this.panel.findings].flatMap((it) =>
      it ? carry(marksOf(path, it.text, it), it.text, text) : [],
    );
    this.editor.show(path, text, [...marks, ...this.#pointed]);
  }

  #render() {
    const { file, panel } = this;
    const { conflict, path, isEdited } = file;
    this.#paint();
    const canSave = isEdited || conflict === "gone";
    refill(
      this.status,
      h("small", { role: "status" }, canSave ? "Edited" : "Saved"),
      button("Save", canSave && (() => this.save()), { title: "Ctrl+S" }),
    );

    const trouble = this.#trouble.reading || this.#trouble.saving;
    const choices = [
      button("Save mine as a copy", () => this.folder.create(path.replace(/(\.\w+)$/, "-copy$1"), file.text)),
      button("Discard mine", () => this.follow(true)),
    ];
    const warning =
      conflict === "changed"
        ? `${path} has changed on disk, so your edits cannot be saved over it.`
        : conflict
          ? `${path} is no longer on disk. Saving puts it back.`
          : trouble;
    if (this.#banner.firstChild?.textContent !== warning) {
      refill(this.#banner, warning && h("p", {}, warning), conflict === "changed" && choices);
    }

    const { diagnostics: all, text } = this.#parsed;
    const host = { file: path, reveal: (/** @type {Place} */ place) => this.reveal(place, text) };
    refill(this.#problems, diagnostics(all, host) || h("p", {}, this.#parsed.isSound && "No problems"));

    panel.render();
    refill(
      this.#toolbar,
      this.#isGame
        ? segments("Panel", /** @type {const} */ (["Commands", "Claims"]), this.#tab ?? "Commands", this.#choose)
        : h("h2", {}, counted(this.commands.entries.length, "command")),
      h("span", { class: "gap" }),
      panel.actions,
    );
    if (this.#stage.firstChild !== panel.element) refill(this.#stage, panel.element);
  }
}
