// The commands of one open model: running and cancelling them, and the latest result of each.

import { call, Latest } from "./api.js";
import { button, causeOf, classes, h, icon, prose, refill } from "./dom.js";
import { Preferences } from "./instance.js";
import { chip, moodOf, resultView, verdict } from "./result.js";

/** @typedef {Command & { key: string, index: number }} Entry The key stays the same while the model is edited. */
/** @typedef {{ text: string, result?: Result, view: HTMLElement }} Run `text` is the model that was run. */

/**
 * What a panel may ask of the workbench.
 * @typedef {object} Bench
 * @property {import("./files.js").ModelFile} file
 * @property {() => Promise<boolean>} settle Brings the outline up to date, and tells whether the model is sound.
 * @property {(place: Place, text: string) => void} reveal Shows a place of the model as it was then.
 * @property {(line?: number | null) => void} onshow Is told that other findings are shown, and what line they concern.
 */

export class Commands {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Map<string, Run>} */
  #runs = new Map();
  #chosen = "";
  /** The command that is being solved. @type {{ key: string, view: HTMLElement } | undefined} */
  #busy;
  #work = new Latest();
  /** The search for further instances. */
  #seeking = new Latest();
  #preferences = new Preferences();
  actions = h("div", { class: "actions" });
  #chips = h("div", { class: "chips", role: "group", "aria-label": "Commands" });
  #body = h("div", { class: "scroller" });
  element = h("div", { class: "panel" }, this.#chips, this.#body);

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  get #entry() {
    return this.entries.find(({ key }) => key === this.#chosen) ?? this.entries[0];
  }

  /** What is shown, and the text that its places point into. */
  get findings() {
    const run = this.#runs.get(this.#entry?.key ?? "");
    return run?.result && { ...run.result, text: run.text };
  }

  /** @param {Outline} outline */
  setOutline({ commands }) {
    this.entries = commands.map((command, index) => {
      const namesakes = commands.slice(0, index).filter(({ label }) => label === command.label);
      return { ...command, index, key: `${command.kind} ${command.label} ${namesakes.length}` };
    });
  }

  /** Runs the command on that line, or else the chosen one. @param {number} [line] */
  run(line) {
    return this.#start(() => [this.entries.find((entry) => entry.line === line) ?? this.#entry]);
  }

  runAll() {
    return this.#start(() => this.entries);
  }

  cancel() {
    this.#work.stop();
    this.#seeking.stop();
  }

  /** Drops every result, and those that are on their way. */
  forget() {
    this.cancel();
    this.#runs.clear();
    this.#busy = undefined;
  }

  /** @param {Entry} entry */
  #choose(entry) {
    this.#chosen = entry.key;
    this.render();
    this.bench.onshow(entry.line);
    const run = this.#runs.get(entry.key);
    if (!this.#busy && !(run?.result && run.text === this.bench.file.text)) this.run();
  }

  /**
   * @param {() => (Entry | undefined)[]} pick Is asked once the commands are known.
   * @param {Extras} [extras]
   */
  async #start(pick, extras) {
    const signal = this.#work.start();
    if (!(await this.bench.settle())) return;
    const [{ path, text }, entries] = [this.bench.file, pick().filter((entry) => entry !== undefined)];
    for (const { key, index } of entries) {
      if (signal.aborted) break;
      const busy = { key, view: waiting() };
      this.#busy = busy;
      if (entries.length === 1) this.#chosen = key;
      this.render();
      const request = { path, text, command: index, count: 1, ...extras };
      const run = await this.#solve(request, signal).catch((error) => ({ text, view: failed(error, signal) }));
      // A run that another has replaced leaves no trace.
      if (this.#busy !== busy) return;
      this.#runs.set(key, run);
      this.#busy = undefined;
      this.render();
      if (key === this.#entry?.key) this.bench.onshow();
    }
  }

  /**
   * @param {Routes["run"][0]} request
   * @param {AbortSignal} signal
   * @returns {Promise<Run>}
   */
  async #solve(request, signal) {
    let { id, result } = await call("run", request, signal);
    const view = resultView(result, {
      file: request.path,
      preferences: this.#preferences,
      reveal: (place) => this.bench.reveal(place, request.text),
      evaluate: (instance, state, expression) => call("evaluate", { result: id ?? 0, instance, state, expression }),
      more: async (count) => {
        const again = await call("run", { ...request, count }, this.#seeking.start());
        if (again.id === null) throw new Error(again.result.diagnostics.at(-1)?.message);
        id = again.id;
        return again.result;
      },
    });
    const offer = (/** @type {string} */ label, /** @type {Extras} */ extra) =>
      button(label, () => this.#start(() => [this.#entry], { core: request.core, sweep: request.sweep, ...extra }));
    const holds = result.kind === "check" && result.verdict === "unsat";
    view.append(
      h(
        "div",
        { class: "actions" },
        holds && !result.core && !request.core && offer("Show why it holds", { core: true }),
        result.verdict !== "error" && !request.sweep && offer("Try other scopes", { sweep: true }),
      ),
    );
    return { text: request.text, result, view };
  }

  render() {
    const [chosen, busy, { text }] = [this.#entry, this.#busy, this.bench.file];
    refill(
      this.actions,
      button("Run all", () => this.runAll(), { title: "Ctrl+Shift+Enter" }),
      mainButton("Run", !!busy, this),
    );
    const each = (/** @type {Entry} */ entry) => {
      const run = this.#runs.get(entry.key);
      const mood = entry.key === busy?.key ? "busy" : run?.result ? moodOf(run.result) : "run";
      const style = classes(run && run.text !== text && "stale");
      return chip(entry, mood, () => this.#choose(entry), {
        "aria-current": entry === chosen,
        "data-key": entry.key,
        class: style,
      });
    };
    refill(this.#chips, this.entries.map(each));
    const run = this.#runs.get(chosen?.key ?? "");
    const advice = chosen
      ? "Choose a command to run it, or press `Ctrl+Enter`."
      : "Commands appear here once the model has no errors.";
    const view = busy && busy.key === chosen?.key ? busy.view : run?.view;
    present(
      this.#body,
      view ?? h("p", { class: "empty" }, prose(advice)),
      view === run?.view && !!run && run.text !== text,
    );
  }
}

/**
 * Shows a view, and leaves it alone if it is shown already.
 * @param {HTMLElement} body
 * @param {HTMLElement} view
 * @param {boolean} isStale Whether the model has changed since.
 */
export function present(body, view, isStale) {
  if (body.lastChild !== view) {
    refill(body, h("p", { class: "outdated", role: "status" }, "The model has changed since this result."), view);
    body.scrollTop = 0;
  }
  body.firstElementChild?.toggleAttribute("hidden", !isStale);
}

/**
 * The button that starts work, and cancels it while it lasts.
 * @param {string} label
 * @param {boolean} isBusy
 * @param {{ run(): unknown, cancel(): unknown }} panel
 */
export function mainButton(label, isBusy, panel) {
  const attributes = { class: "primary", "data-key": "main", title: isBusy ? "Ctrl+." : "Ctrl+Enter" };
  const act = () => (isBusy ? panel.cancel() : panel.run());
  return button(isBusy ? [icon("stop"), "Cancel"] : [icon("run"), label], act, attributes);
}

/**
 * Stands in for a result that did not come.
 * @param {unknown} error
 * @param {AbortSignal} signal
 */
export const failed = (error, signal) =>
  signal.aborted ? verdict("stop", "Cancelled") : verdict("bad", prose(causeOf(error)));

/** A verdict to come. `workbench.css` counts the seconds. */
export const waiting = () => verdict("busy", "Solving…", h("p", { class: "clock", "aria-hidden": true }));
