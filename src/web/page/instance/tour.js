// The instances of a command, one at a time, and the ways on from each: to the next, to a fork, by an event, and back.

import { button, causeOf, classes, h, icon, prose, refill, sentence, stepper } from "../dom.js";
import { stepList } from "../reasons.js";
import { evaluator } from "./evaluator.js";
import { EventList } from "./events.js";
import { InstanceView, lookOf } from "./view.js";
import { BUTTONS, noneText, positionAfter } from "./wishes.js";

/** @import { Host, Kept, Server } from "../result.js" */
/** @import { Kind } from "./wishes.js" */

/**
 * One instance that was shown.
 * @typedef {object} Stop
 * @property {InstanceView} view
 * @property {Kept} kept
 * @property {Step[]} why
 * @property {boolean} answersCommand
 * @property {Diagnostic[]} doubts
 * @property {Wish} [wish] What has led to it.
 */

/** @type {Kind[]} */
const TRACE_WISHES = ["configuration", "trace", "first-state", "fork"];

/** Whether there is nothing in it that the declarations do not say. @param {InstanceView} view */
function isEmpty({ scene: { schema, instance } }) {
  const open = schema.sigs.filter((sig) => !sig.constant);
  const isBare = (/** @type {State} */ { sigs, fields }) =>
    open.every(({ name }) => !sigs[name]?.length) && Object.values(fields).every((tuples) => tuples.length === 0);
  return open.length + schema.fields.length > 0 && instance.states.every(isBare);
}

export class Tour {
  #host;
  #noun;
  /** The latest answer to the command, and what it is kept as. */
  #ran;
  /** Which of its instances the way starts from. */
  #index = 0;
  /** The instances before the shown one, the latest last. @type {Stop[]} */
  #way = [];
  #stop;
  /** @type {AbortController | undefined} */
  #search;
  /** What came of the last search, if that was no instance. */
  #remark = "";
  #heading = h("div", { class: "heading" });
  #ways = h("div", { class: "ways", role: "group", "aria-label": "Other traces" });
  #status = h("div", { class: "news", role: "status" });
  #stage = h("div", { class: "showing" });
  #why = h("section", { class: "why" });
  #events;
  #showsEvents = false;

  /**
   * @param {Ran} ran It has an instance.
   * @param {string} noun What the command looks for.
   * @param {Host} host
   */
  constructor(ran, noun, host) {
    this.#host = host;
    this.#noun = noun;
    this.#ran = ran;
    this.#events = new EventList(host, noun, (number) => {
      this.#explore({ kind: "event", position: this.#stop.view.position, number });
    });
    const { server } = host;
    const prompt = server && evaluator((expression) => this.#evaluate(server, expression));
    const parts = [this.#heading, this.#ways, this.#status, this.#stage, prompt, this.#why];
    this.element = h("section", { class: "tour", "aria-label": sentence(noun) }, parts);
    this.#stop = this.#listed(0);
    this.#arrive(this.#stop);
  }

  get #instances() {
    const { instances, instance } = this.#ran.result;
    return instances ?? (instance ? [instance] : []);
  }

  /**
   * @param {number} index
   * @returns {Stop}
   */
  #listed(index) {
    const { id, result } = this.#ran;
    const kept = { result: id ?? 0, instance: index };
    const instance = /** @type {Instance} */ (this.#instances[index]);
    const view = this.#view(lookOf(result, instance, index), kept);
    const why = (index === 0 ? result.why : result.further_why[index - 1]) ?? [];
    return { view, kept, why, answersCommand: true, doubts: [] };
  }

  /**
   * @param {Look} look
   * @param {Kept} kept
   */
  #view(look, kept) {
    const { choices, file, pictures } = this.#host;
    const view = new InstanceView(look, { choices, file, source: pictures(kept) });
    view.onmove = () => {
      this.#remark = "";
      this.#render();
    };
    return view;
  }

  /** @param {Stop} stop */
  #arrive(stop) {
    const { server, onblame } = this.#host;
    this.#stop = stop;
    this.#remark = "";
    if (server) this.#events.reset((position, signal) => server.events(stop.kept, position, signal));
    const steps = stepList(stop.why, stop.view.scene, this.#host);
    refill(this.#why, steps && [h("h3", {}, "Why the claim fails"), steps]);
    const hadFocus = this.#stage.contains(document.activeElement);
    refill(this.#stage, stop.view.element);
    this.#render();
    // The button of an event goes with its list, and the keyboard should go on from the list that follows.
    if (hadFocus && this.#events.element.isConnected) {
      this.#events.element.tabIndex = -1;
      this.#events.element.focus({ preventScroll: true });
    }
    onblame(stop.why);
  }

  /** @param {number} index */
  #turnTo(index) {
    this.#index = index;
    this.#way = [];
    this.#arrive(this.#listed(index));
  }

  #back() {
    const stop = this.#way.pop();
    if (stop) this.#arrive(stop);
  }

  /** One search runs at a time. @param {(server: Server, signal: AbortSignal) => Promise<void>} work */
  async #seek(work) {
    const { server } = this.#host;
    if (!server || this.#search) return;
    this.#search = new AbortController();
    this.#remark = "";
    this.#render();
    await work(server, this.#search.signal).catch((error) => {
      this.#remark = `${causeOf(error)}.`;
    });
    this.#search = undefined;
    this.#render();
  }

  /** Further instances are sought in doubling batches, since each search starts afresh. */
  #seekNext() {
    return this.#seek(async (server, signal) => {
      const ran = await server.more(2 * this.#instances.length, signal);
      const cause = ran.result.diagnostics.at(-1)?.message;
      const count = ran.result.instances?.length ?? 0;
      // A search that was cut short may have fewer than the last.
      if (count >= this.#instances.length) this.#ran = ran;
      if (count > this.#index + 1) this.#turnTo(this.#index + 1);
      else if (!ran.result.exhausted) this.#remark = `It is not known whether there is another: ${cause}.`;
    });
  }

  /** @param {Wish} wish */
  #explore(wish) {
    return this.#seek(async (server, signal) => {
      const from = this.#stop;
      const where = this.#where;
      const { id, found, obstacle, bound } = await server.explore(from.kept, wish, signal);
      if (!found || id === null) {
        const staysAstray = !from.answersCommand && ["fork", "smaller", "richer"].includes(wish.kind);
        const none = noneText(wish, staysAstray ? "trace" : this.#noun, where, bound);
        this.#remark = obstacle ? `It is not known whether there is one: ${obstacle.message}.` : none;
        return;
      }
      const kept = { result: id, instance: 0 };
      const view = this.#view(found.look, kept);
      view.goTo(positionAfter(wish));
      this.#way.push(from);
      const { why, answers_command: answersCommand, diagnostics: doubts } = found;
      this.#arrive({ view, kept, why, answersCommand, doubts, wish });
    });
  }

  /**
   * @param {Server} server
   * @param {string} expression
   */
  async #evaluate(server, expression) {
    const { kept, view } = this.#stop;
    const name = this.#way.length === 0 && this.#instances.length > 1 && `${this.#noun} ${this.#index + 1}`;
    const where = [name, view.where].filter(Boolean).join(", ");
    return { ...(await server.evaluate(kept, view.moment, expression)), where };
  }

  get #where() {
    const { where, position } = this.#stop.view;
    return where || `state ${position}`;
  }

  /** @param {Kind} kind */
  #wishButton(kind, label = BUTTONS[kind].label) {
    const explore = () => this.#explore(kind === "fork" ? { kind, position: this.#stop.view.position } : { kind });
    return button(label, !this.#search && explore, { title: BUTTONS[kind].title });
  }

  #render() {
    this.#renderHeading();
    this.#renderWays();
    this.#renderStatus();
  }

  #renderHeading() {
    const { server } = this.#host;
    const { exhausted } = this.#ran.result;
    const { wish } = this.#stop;
    const index = this.#index;
    const count = this.#instances.length;
    const isFree = !this.#search;
    const canSeek = !!server && !exhausted;
    const back = isFree && index > 0 && (() => this.#turnTo(index - 1));
    const forth = isFree && (index + 1 < count ? () => this.#turnTo(index + 1) : canSeek && (() => this.#seekNext()));
    const keep = () => this.#seek((it) => it.keepAsTest(this.#stop.kept));
    const goBack = this.#way.length > 0 && isFree && (() => this.#back());
    refill(
      this.#heading,
      h("h3", {}, sentence(this.#noun)),
      (server || count > 1) && stepper(this.#noun, `${index + 1}${canSeek ? "" : ` of ${count}`}`, back, forth),
      wish && h("small", {}, `→ ${wish.kind === "event" ? "your event" : BUTTONS[wish.kind].label.toLowerCase()}`),
      h("span", { class: "gap" }),
      server && [
        button([icon("back"), "Back"], goBack, { title: "To the one that was shown before", "data-key": "back" }),
        this.#wishButton("smaller"),
        this.#wishButton("richer"),
        button("Keep as test", isFree && keep, { title: "Adds a command to the model that asks for just this" }),
      ],
    );
  }

  #renderWays() {
    const { view } = this.#stop;
    const canExplore = this.#host.server && view.story;
    const hasEvents = canExplore && view.scene.schema.has_events;
    const toggle = () => {
      this.#showsEvents = !this.#showsEvents;
      this.#render();
    };
    refill(
      this.#ways,
      canExplore && TRACE_WISHES.map((kind) => this.#wishButton(kind)),
      hasEvents && h("span", { class: "gap" }),
      hasEvents && button("Events", toggle, { "aria-pressed": this.#showsEvents, title: "What can happen next" }),
    );
    if (hasEvents && this.#showsEvents) {
      if (view.aside.firstChild !== this.#events.element) refill(view.aside, this.#events.element);
      this.#events.show(view.position, this.#where);
    } else {
      this.#events.element.remove();
      this.#events.stop();
    }
  }

  #renderStatus() {
    const { view, answersCommand, doubts } = this.#stop;
    const search = this.#search;
    const isLast = this.#ran.result.exhausted && this.#index + 1 === this.#instances.length && this.#way.length === 0;
    const isIdle = view.story && !view.story.isEventful;
    const offersMore = this.#host.server && (isIdle || isEmpty(view)) && !search && !this.#remark;
    /** @type {(mood: string, ...content: import("../dom.js").Child[]) => HTMLElement} */
    const line = (mood, ...content) => h("p", { class: classes("status", mood) }, ...content);
    const richer = isIdle ? "Show a trace in which more happens" : `Show a richer ${this.#noun}`;
    refill(
      this.#status,
      search &&
        line(
          "note",
          icon("busy"),
          h("span", {}, "Looking…"),
          button("Cancel", () => search.abort()),
        ),
      this.#remark && line("note", h("span", {}, prose(this.#remark))),
      !answersCommand && line("warning", "The model allows this trace, but it no longer answers the command."),
      doubts.map((doubt) => line("warning", h("span", {}, prose(sentence(doubt.message))))),
      offersMore &&
        line(
          "offer",
          h("span", {}, isIdle ? "Nothing happens in this trace." : `This ${this.#noun} is empty.`),
          this.#wishButton("richer", richer),
        ),
      isLast && h("small", {}, "Any other is one of these with its atoms renamed."),
    );
  }
}
