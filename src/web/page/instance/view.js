// One instance, with the controls that choose how it is seen: the view, the step of the trace and the projection.

import { button, h, refill, segments, stepper } from "../dom.js";
import { Drawing } from "../graph.js";
import { bars, barsIn } from "./bars.js";
import { Scene } from "./frame.js";
import { tables } from "./tables.js";

/** A graph keeps one layout for at most this many frames. */
const MOST_FRAMES = 200;

/** @typedef {"Bars" | "Graph" | "Tables"} View */

/** How the instances of one model are shown. It outlasts each of them. */
export class Preferences {
  /** @type {View | undefined} */
  view;
  /** @type {Set<string>} */
  projected = new Set();
  /** @type {Set<string>} */
  hidden = new Set();
  fitted = true;
}

export class InstanceView {
  element = h("div", { class: "instance" });
  /** The state of a temporal instance. */
  step = 0;
  /** Where each signature stands among its atoms. @type {Map<string, number>} */
  #positions = new Map();
  /** @type {{ key: string, drawing: Drawing } | undefined} */
  #drawn;

  /**
   * @param {Schema} schema
   * @param {Instance} instance
   * @param {Preferences} preferences
   */
  constructor(schema, instance, preferences) {
    const scene = new Scene(schema, instance);
    this.scene = scene;
    this.preferences = preferences;
    const barAtoms = instance.states.flatMap((_, step) => barsIn(scene, step).map((bar) => bar.atom));
    /** @type {View[]} */
    this.views = barAtoms.length > 0 ? ["Bars", "Graph", "Tables"] : ["Graph", "Tables"];
    this.barFamily = scene.familyOf(barAtoms[0] ?? "");
    this.render();
  }

  /** The ordered signature to step through: that of the bars, one that the user projects over, or the model's time. */
  get timeline() {
    const { families, instance, isTemporal, schema } = this.scene;
    const ordered = [...families.keys()].filter((family) => family in instance.orders);
    const ofBars = ordered.find((it) => it === this.barFamily);
    if (ofBars || isTemporal) return ofBars;
    return ordered.find((it) => this.preferences.projected.has(it)) ?? ordered.find((it) => it === schema.time);
  }

  render() {
    const { preferences, scene, views } = this;
    const view = views.find((it) => it === preferences.view) ?? views[0] ?? "Graph";
    const projected = view === "Bars" ? [] : [...scene.families.keys()].filter((it) => preferences.projected.has(it));
    const stepped = new Set([...(this.timeline ? [this.timeline] : []), ...projected]);
    const choose = (/** @type {View} */ chosen) => {
      preferences.view = chosen;
      this.render();
    };
    const steppers = [scene.isTemporal && this.#stateStepper(), [...stepped].map((it) => this.#atomStepper(it))].flat();
    const projectable = [...scene.families].filter(([, atoms]) => atoms.length > 0).map(([family]) => family);
    refill(
      this.element,
      h("div", { class: "controls" }, segments("View", views, view, choose), steppers),
      view !== "Bars" && this.#toggles("Project over", projectable, preferences.projected, true),
      view === "Bars" ? this.#bars() : view === "Graph" ? this.#graph(projected) : this.#tables(projected),
    );
  }

  /** @param {string} family */
  #atom = (family) => this.scene.families.get(family)?.[this.#positions.get(family) ?? 0];

  /** @param {string[]} projected */
  #projection = (projected) => new Map(projected.map((family) => [family, this.#atom(family)]));

  /** @param {number} step */
  #goToState = (step) => {
    this.step = step;
    this.render();
  };

  /** @type {(family: string, position: number) => void} */
  #goToAtom = (family, position) => {
    this.#positions.set(family, position);
    this.render();
  };

  #stateStepper() {
    const [{ step }, { states, loop_to }] = [this, this.scene.instance];
    const next = step + 1 < states.length ? step + 1 : (loop_to ?? 0);
    const course = states.length > 1 ? ` of 0–${states.length - 1}, then back to ${loop_to}` : " repeats for ever";
    const caption = [`State ${step}`, h("small", {}, course)];
    return stepper("state", caption, step > 0 && (() => this.#goToState(step - 1)), () => this.#goToState(next));
  }

  /** @param {string} family */
  #atomStepper(family) {
    const [at, count] = [this.#positions.get(family) ?? 0, this.scene.families.get(family)?.length ?? 0];
    const towards = (/** @type {number} */ to) => to >= 0 && to < count && (() => this.#goToAtom(family, to));
    const caption = [this.scene.name(this.#atom(family) ?? family), h("small", {}, ` ${at + 1} of ${count}`)];
    return count > 0 && stepper(family, caption, towards(at - 1), towards(at + 1));
  }

  /**
   * @param {string} label
   * @param {string[]} names
   * @param {Set<string>} set
   * @param {boolean} pressedIfIn
   */
  #toggles(label, names, set, pressedIfIn) {
    const toggle = (/** @type {string} */ name) => {
      const flip = () => {
        if (!set.delete(name)) set.add(name);
        this.render();
      };
      return button(name, flip, { "aria-pressed": set.has(name) === pressedIfIn, "data-key": `${label} ${name}` });
    };
    const attributes = { class: "toggles", role: "group", "aria-label": label };
    return names.length > 0 && h("div", attributes, h("span", {}, label), names.map(toggle));
  }

  #bars() {
    const { scene, timeline = "", step } = this;
    const now = barsIn(scene, step);
    const inOrder = now.filter((bar) => scene.familyOf(bar.atom) === timeline);
    const overTime = scene.instance.states.flatMap((_, at) =>
      barsIn(scene, at).filter((it) => it.atom === now[0]?.atom),
    );
    const trace = inOrder.length > 0 ? inOrder : scene.isTemporal ? overTime : [];
    const others = now.filter((bar) => !trace.some((it) => it.atom === bar.atom));
    const at = trace.findIndex((bar) => (trace === inOrder ? bar.atom === this.#atom(timeline) : bar.step === step));
    const go = (/** @type {number} */ to) =>
      trace === inOrder
        ? this.#goToAtom(timeline, scene.families.get(timeline)?.indexOf(trace[to]?.atom ?? "") ?? 0)
        : this.#goToState(trace[to]?.step ?? 0);
    return bars(scene, trace, others, at, go);
  }

  /** @param {string[]} projected */
  #graph(projected) {
    const { scene, preferences, step } = this;
    const frame = scene.frame(step, this.#projection(projected));
    const choices = projected.map((family) => ({ family, atoms: scene.families.get(family) ?? [] }));
    const count = choices.reduce((product, { atoms }) => product * atoms.length, scene.instance.states.length);
    const isSteady = count > 0 && count <= MOST_FRAMES;
    const key = JSON.stringify([projected, [...preferences.hidden], isSteady || [step, ...this.#positions]]);
    if (this.#drawn?.key !== key) {
      let projections = [new Map()];
      for (const { family, atoms } of isSteady ? choices : []) {
        projections = projections.flatMap((others) => atoms.map((atom) => new Map(others).set(family, atom)));
      }
      const all = () => scene.instance.states.flatMap((_, at) => projections.map((it) => scene.frame(at, it)));
      this.#drawn = { key, drawing: new Drawing(scene, isSteady ? all() : [frame], preferences.hidden) };
    }
    const resize = () => {
      preferences.fitted = !preferences.fitted;
      this.render();
    };
    return [
      this.#toggles("Show", [...new Set(frame.relations.map((it) => it.label))], preferences.hidden, false),
      h(
        "div",
        { class: "canvas" },
        button("Full size", resize, { class: "zoom", "aria-pressed": !preferences.fitted }),
        this.#drawn.drawing.draw(frame, new Set([this.#atom(this.timeline ?? "")]), preferences.fitted),
      ),
    ];
  }

  /** What has changed is marked: since the state before, or else since the projected atom before. @param {string[]} projected */
  #tables(projected) {
    const { scene, step, timeline = "" } = this;
    const [projection, earlier] = [this.#projection(projected), this.#projection(projected)];
    const position = this.#positions.get(timeline) ?? 0;
    if (!scene.isTemporal && projection.has(timeline) && position > 0) {
      earlier.set(timeline, scene.families.get(timeline)?.[position - 1]);
    }
    const before = scene.frame(Math.max(0, step - 1), earlier);
    return tables(scene, scene.frame(step, projection), before, new Set([this.#atom(timeline)]));
  }
}
