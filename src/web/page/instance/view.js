// One instance, with the controls that choose how it is seen: the view, the place in its trace and the projection.

import { button, h, refill, segments, stepper } from "../dom.js";
import { PictureView } from "../picture/view.js";
import { bars, barsIn } from "./bars.js";
import { Scene } from "./frame.js";
import { Story } from "./story.js";
import { Strip } from "./strip.js";
import { tables } from "./tables.js";

/** @import { Choices } from "../picture/choices.js" */
/** @import { Source } from "../picture/view.js" */
/** @import { Projection } from "./frame.js" */

/** @typedef {"Bars" | "Graph" | "Tables"} View */

/**
 * @typedef {object} Setting
 * @property {Choices} choices Those of its model.
 * @property {Source} source Where its pictures come from.
 * @property {string} file That of its model.
 * @property {number} [last] The state at which its trace is cut off.
 */

/**
 * @param {Result} result
 * @param {Instance} instance One of its instances, or its near miss.
 * @param {number} number Which of those.
 * @returns {Look}
 */
export function lookOf({ schema, functions, projected, pictures }, instance, number) {
  // The pictures of an exported file may have been projected as a theme says.
  const drawn = pictures?.[number]?.first.axes.map((axis) => axis.sig);
  return { schema, instance, functions: functions[number] ?? {}, projected: drawn ?? projected[number] ?? [] };
}

export class InstanceView {
  /** In the unrolled trace. */
  position = 0;
  /** Is told when the position has changed. */
  onmove = () => {};
  /** The place beside the view, for whoever shows the instance. */
  aside = h("div", { class: "beside" });
  /** Where each other signature stands among its atoms. @type {Map<string, number>} */
  #positions = new Map();
  /** What it is projected over while the user has chosen nothing. */
  #axes;
  #controls = h("div", { class: "controls" });
  #body = h("div", { class: "view" });
  #choices;
  #picture;
  /** The pictures of an exported file are projected once and for all. */
  #canProjectGraph;
  #strip;
  /** The ordered signature whose atoms are bars, if there is one. */
  #barFamily;
  /** @type {View[]} */
  #views;

  /**
   * @param {Look} look
   * @param {Setting} setting
   */
  constructor(look, { choices, source, file, last }) {
    const scene = new Scene(look);
    this.scene = scene;
    this.story = Story.of(scene, look.projected, last);
    this.#choices = choices;
    this.#axes = look.projected;
    this.#canProjectGraph = source.followsTheme;
    this.#strip = this.story?.has(1) ? new Strip(scene, this.story, this.goTo) : undefined;
    this.#picture = new PictureView(choices, source, file.replace(/^.*[\\/]|\.\w+$/g, ""));
    const barAtoms = scene.instance.states.flatMap((_, step) => barsIn(scene, step).map((bar) => bar.atom));
    this.#views = barAtoms.length > 0 ? ["Bars", "Graph", "Tables"] : ["Graph", "Tables"];
    const barFamily = scene.familyOf(barAtoms[0] ?? "") ?? "";
    this.#barFamily = Object.hasOwn(scene.instance.orders, barFamily) ? barFamily : undefined;

    this.#strip?.element.addEventListener("keydown", this.#stepByKey);
    const stage = h("div", { class: "viewer" }, this.#body, this.aside);
    this.element = h("div", { class: "instance", "data-fills": true }, this.#strip?.element, this.#controls, stage);
    choices.watch(this.element, () => this.#render());
    this.#render();
  }

  /** The position for the evaluator. An order has all its states at once. */
  get moment() {
    return this.scene.isTemporal ? this.position : 0;
  }

  /** As in "state 2, lap 3"; empty if the evaluator's answers hold in every state. */
  get where() {
    if (!this.story || !this.scene.isTemporal) return "";
    const laps = this.story.lapsAt(this.position);
    return `state ${this.story.stateAt(this.position)}${laps > 0 ? `, lap ${laps + 1}` : ""}`;
  }

  /** @param {number} position */
  goTo = (position) => {
    if (!this.story?.has(position)) return;
    this.position = position;
    this.#render();
    this.onmove();
  };

  #stepByKey = (/** @type {KeyboardEvent} */ event) => {
    const last = (this.story?.length ?? 1) - 1;
    const target = { ArrowLeft: this.position - 1, ArrowRight: this.position + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    this.goTo(target);
  };

  /** @param {View} view */
  #projected(view) {
    // A graph may show the states of an order as one chain, but a table has marks only if it shows one state.
    const byDefault = view === "Tables" ? [this.#axes, this.story?.family ?? []].flat() : this.#axes;
    const chosen = view === "Graph" && !this.#canProjectGraph ? undefined : this.#choices.project;
    const wanted = chosen ?? byDefault;
    return view === "Bars" ? [] : [...this.scene.families.keys()].filter((family) => wanted.includes(family));
  }

  #render() {
    const view = this.#views.find((it) => it === this.#choices.view) ?? this.#views[0] ?? "Graph";
    const projected = this.#projected(view);
    const stepped = new Set([view === "Bars" ? (this.#barFamily ?? []) : [], projected].flat());
    stepped.delete(this.story?.family ?? "");
    refill(
      this.#controls,
      this.story?.has(1) && this.#stateStepper(this.story),
      [...stepped].map((family) => this.#atomStepper(family)),
      h("span", { class: "gap" }),
      (view === "Tables" || (view === "Graph" && this.#canProjectGraph)) && this.#projectionMenu(projected),
      segments("View", this.#views, view, (chosen) => this.#choices.setView(chosen)),
    );
    this.element.dataset.view = view;
    this.#strip?.show(this.position);
    if (view === "Graph") this.#showGraph(projected);
    else refill(this.#body, view === "Bars" ? this.#bars() : this.#tables(projected));
  }

  /** @param {Story} story */
  #stateStepper(story) {
    const { position } = this;
    const towards = (/** @type {number} */ to) => story.has(to) && (() => this.goTo(to));
    const atom = story.atomAt(position);
    const laps = story.lapsAt(position);
    const ending = story.loop === undefined ? "" : `, then back to ${story.loop}`;
    const course = story.length === 1 && ending ? " repeats for ever" : ` of 0–${story.length - 1}${ending}`;
    const caption = [
      `State ${story.stateAt(position)}`,
      laps > 0 && h("b", {}, `, lap ${laps + 1}`),
      h("small", {}, atom === undefined ? laps === 0 && course : `${course}: ${this.scene.name(atom)}`),
    ];
    return stepper(story.family ?? "state", caption, towards(position - 1), towards(position + 1));
  }

  /** @param {string} family */
  #atomStepper(family) {
    const at = this.#positions.get(family) ?? 0;
    const atoms = this.scene.families.get(family) ?? [];
    const towards = (/** @type {number} */ to) => to in atoms && (() => this.#goToAtom(family, atoms[to]));
    const caption = [this.scene.name(atoms[at] ?? family), h("small", {}, ` ${at + 1} of ${atoms.length}`)];
    return atoms.length > 0 && stepper(family, caption, towards(at - 1), towards(at + 1));
  }

  /** @type {(family: string, atom: Atom | undefined) => void} */
  #goToAtom = (family, atom) => {
    if (family === this.story?.family) return this.goTo(this.story.positionOf(atom));
    this.#positions.set(family, this.scene.families.get(family)?.indexOf(atom ?? "") ?? 0);
    this.#render();
  };

  /** @param {string[]} projected */
  #projectionMenu(projected) {
    const toggle = (/** @type {string} */ family) => {
      const isOn = projected.includes(family);
      const flip = () =>
        this.#choices.setProject(isOn ? projected.filter((it) => it !== family) : [...projected, family]);
      return button(family, flip, { "aria-pressed": isOn, "data-key": `project ${family}` });
    };
    const families = [...this.scene.families].filter(([name, atoms]) => atoms.length > 1 || projected.includes(name));
    const attributes = { class: "toggles", role: "group", "aria-label": "Project over" };
    const toggles = families.map(([family]) => toggle(family));
    return toggles.length > 0 && h("div", attributes, h("span", {}, "Project over"), toggles);
  }

  /**
   * @param {string} family
   * @param {number} [back] How many atoms before the shown one.
   */
  #atom(family, back = 0) {
    if (family === this.story?.family) return this.story.atomAt(this.position - back);
    return this.scene.families.get(family)?.[(this.#positions.get(family) ?? 0) - back];
  }

  /**
   * What is shown, and what it is compared with: the state that the trace has just left, or without a trace, the
   * projected atom before in its order.
   * @param {string[]} projected
   */
  #moments(projected) {
    const { story, position, scene } = this;
    /** @type {Projection} */
    const projection = new Map(projected.map((family) => [family, this.#atom(family)]));
    const now = { state: story?.indexAt(position) ?? 0, projection };
    if (story && !story.family) {
      return { now, before: position > 0 ? { state: story.indexAt(position - 1), projection } : undefined };
    }
    const isOrdered = (/** @type {string} */ family) => Object.hasOwn(scene.instance.orders, family);
    const axis = projected.find((family) => (story ? family === story.family : isOrdered(family)));
    const earlier = axis === undefined ? undefined : this.#atom(axis, 1);
    if (axis === undefined || earlier === undefined) return { now };
    return { now, before: { state: 0, projection: new Map(projection).set(axis, earlier) } };
  }

  /** @param {string[]} projected */
  #showGraph(projected) {
    const { now, before } = this.#moments(projected);
    const spelt = (/** @type {typeof now} */ { state, projection }) => {
      const atoms = [...projection].flatMap(([family, atom]) => (atom === undefined ? [] : [[family, `${atom}`]]));
      return { state, projection: Object.fromEntries(atoms) };
    };
    if (this.#body.firstChild !== this.#picture.element) refill(this.#body, this.#picture.element);
    this.#picture.show({ ...spelt(now), before: before && spelt(before) });
  }

  /** @param {string[]} projected */
  #tables(projected) {
    const { scene } = this;
    const { now, before = now } = this.#moments(projected);
    const current = new Set([this.story?.atomAt(this.position)]);
    return tables(scene, scene.frame(now.state, now.projection), scene.frame(before.state, before.projection), current);
  }

  #bars() {
    const { scene, story } = this;
    const family = this.#barFamily ?? "";
    const step = story?.indexAt(this.position) ?? 0;
    const now = barsIn(scene, step);
    const inOrder = now.filter((bar) => scene.familyOf(bar.atom) === family);
    const overTime = scene.instance.states.flatMap((_, at) =>
      barsIn(scene, at).filter((it) => it.atom === now[0]?.atom),
    );
    const all = inOrder.length > 0 ? inOrder : scene.isTemporal ? overTime : [];
    const others = now.filter((bar) => !all.some((it) => it.atom === bar.atom));
    const isStory = story && (all === overTime || family === story.family);
    const trace = isStory ? all.slice(0, story.length) : all;
    const at = trace.findIndex((bar) => (all === inOrder ? bar.atom === this.#atom(family) : bar.step === step));
    const go = (/** @type {number} */ to) =>
      all === inOrder ? this.#goToAtom(family, trace[to]?.atom) : this.goTo(trace[to]?.step ?? 0);
    return bars(scene, trace, others, at, go);
  }
}
