// The models of the folder: listing them, going from one to another, and following them on disk.
//
// The editor shows one file, and the results are of one model. The two differ after a link into a module.
// A course's front page takes the place of both.

import { activity } from "./activity.js";
import { addressInBar, urlOf } from "./address.js";
import { call, connection } from "./api.js";
import { askForName } from "./dialogs.js";
import { button, h, prose, refill } from "./dom.js";
import { FileView } from "./file-view.js";
import { OpenFiles } from "./files.js";
import { Jobs } from "./jobs.js";
import { Courses, frontOf, titleOf } from "./lessons/courses.js";
import { index, readme } from "./lessons/front-page.js";
import { Panes } from "./panes.js";
import { Picker } from "./picker.js";
import { steadily } from "./steady.js";
import { setting } from "./theme.js";
import { Workbench } from "./workbench.js";

const FOLLOW_MS = 700;
/** The folder is listed again at every so many looks at the open file. */
const LOOKS_PER_LISTING = 7;
const STARTER = "sig Node { edges: set Node }\n\nshow: run { some edges } for 3\n";

/** @import { Address } from "./address.js" */

export class Folder {
  element = h("main", { class: "split" });
  activity = h("div", { class: "activity", role: "group", "aria-label": "Being solved" });
  redraw = () => steadily(this.#render);
  jobs = new Jobs(this.redraw);
  /** The model whose results are shown. @type {Workbench | undefined} */
  bench;
  /** The file in the editor. @type {FileView | undefined} */
  view;
  courses = new Courses("");
  /** Nothing until the server has named the folder. @type {OpenFiles | undefined} */
  #files;
  /** @type {Map<string, Workbench>} */
  #benches = new Map();
  /** @type {Map<string, FileView>} */
  #views = new Map();
  /** @type {string[]} */
  #paths = [];
  /** What was last asked for. @type {Address | undefined} */
  #wanted;
  #picker = new Picker((path) => this.open(path));
  #panes = new Panes(this.element, [this.#picker.element, button("New", () => this.create())]);

  /** The texts that are not saved, by path. */
  get edits() {
    return Object.fromEntries(this.#files?.unsaved.map((file) => [file.path, file.text]) ?? []);
  }

  /** Looks at once which files there are. */
  async refresh() {
    await this.#list();
    this.redraw();
  }

  /** Drops the edits to a file, and takes what the folder now holds in its place. @param {string} path */
  async forget(path) {
    const file = this.#files?.get(path);
    await file?.follow();
    file?.discard();
    await this.#list();
  }

  get hasEdits() {
    return !!this.#files?.unsaved.length;
  }

  /** Opens the model in the address, or the one from last time, and then keeps following the disk. */
  async start() {
    connection.onchange = () => this.#onconnection();
    addEventListener("popstate", () => this.#return());
    addEventListener("storage", ({ key }) => this.courses.progress.owns(key) && this.#onprogress());
    for (let looks = 0; ; looks++) {
      if (looks % LOOKS_PER_LISTING === 0 || !this.#wanted || !connection.isUp) await this.#list();
      if (!this.#wanted) await this.#openFirst();
      if (this.view && this.view.file !== this.bench?.file) await this.view.file.follow();
      await this.bench?.follow();
      await new Promise((resume) => setTimeout(resume, FOLLOW_MS));
    }
  }

  /** A course's README opens as its front page. @param {string} path */
  async open(path) {
    if (path !== this.bench?.file.path || path !== this.view?.file.path) await this.#go(this.#addressOf(path));
  }

  /** An empty link that opens a file in the page, if that is a model or a course's README. @param {string} path */
  linkTo(path) {
    if (!this.#paths.includes(path) && !this.courses.frontedBy(path)) return;
    const onclick = (/** @type {MouseEvent} */ event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#go(this.#addressOf(path));
    };
    return h("a", { href: urlOf(this.#addressOf(path)), onclick });
  }

  /**
   * Shows a place in the editor, and leaves the results as they are.
   * @param {Place} place
   * @param {string} [text] The text that the place points into.
   * @param {boolean} [isJump] Whether Back returns from it even within one file.
   */
  async reveal(place, text, isJump) {
    const model = this.bench?.file.path ?? place.file;
    if (isJump || place.file !== this.view?.file.path) await this.#go({ model, file: place.file });
    if (place.file === this.view?.file.path) this.view.point(place, text);
  }

  /** Asks for the name of a new file with this text. */
  create(suggestion = "model.als", text = STARTER) {
    askForName(suggestion, text, async (path) => {
      await this.open(path);
      this.view?.editor.focus();
    });
  }

  /** @param {string} path */
  #addressOf(path) {
    return { model: path, file: path, isFront: !!this.courses.frontedBy(path) };
  }

  /** A folder that is a course, or holds nothing but courses, opens on a front page. */
  #firstPath() {
    const paths = this.#allPaths();
    const [course] = this.courses.all;
    const isAllCourses = paths.every((path) => this.courses.all.some(({ prefix }) => path.startsWith(prefix)));
    if (course && isAllCourses) return frontOf(course);
    return paths.find((it) => it === setting(`file in ${this.#files?.root}`)) ?? paths[0];
  }

  async #openFirst() {
    const path = this.#firstPath();
    const address = addressInBar() ?? (path ? this.#addressOf(path) : undefined);
    if (!address) return;
    history.replaceState(null, "", urlOf(address) + location.hash);
    await this.#show(address);
  }

  /** Goes there as a step in the browser's history. @param {Address} address */
  #go(address) {
    history.replaceState({ caret: this.view?.editor.caret }, "");
    history.pushState(null, "", urlOf(address));
    return this.#show(address);
  }

  /** For the browser's Back and Forward. */
  async #return() {
    const address = addressInBar();
    const caret = history.state?.caret;
    if (!address) return;
    if (!this.#wanted || urlOf(address) !== urlOf(this.#wanted)) await this.#show(address);
    if (caret !== undefined && this.view && caret !== this.view.editor.caret) this.view.editor.goTo(caret);
  }

  /** @param {Address} address */
  async #show(address) {
    const files = this.#files;
    if (!files) return;
    this.#wanted = address;
    const isFront = address.isFront || !this.#paths.includes(address.model);
    if (isFront && this.courses.frontedBy(address.model)) return this.#showFront(address);
    const bench = this.#benches.get(address.model) ?? new Workbench(files.get(address.model), files, this);
    this.#benches.set(address.model, bench);
    const file = files.get(address.file);
    // The disk was not followed while they were out of sight.
    await Promise.all([bench.follow(), file !== bench.file && file.follow()]);
    if (this.#wanted !== address) return;

    this.view?.editor.suspend();
    this.view = this.#views.get(file.path) ?? new FileView(file, files, this);
    this.#views.set(file.path, this.view);
    this.bench = bench;
    setting(`file in ${files.root}`, address.model);
    this.#render();
    this.view.editor.resume();
    bench.reader.read();
  }

  /** @param {Address} address */
  async #showFront(address) {
    // Titles and the README are not followed on disk.
    await this.courses.read(this.#paths);
    const course = this.courses.frontedBy(address.model);
    if (this.#wanted !== address || !course) return;
    this.view?.editor.suspend();
    this.bench = this.view = undefined;
    const { model } = address;
    const openModel = this.#paths.includes(model) && (() => this.#go({ model, file: model }));
    this.#panes.fill({ source: index(course, this.courses, this), results: readme(course, this, openModel) });
    refill(this.#panes.way);
    document.title = `${titleOf(course)} · temper`;
    this.#render();
  }

  /** For progress that was made in another tab, or opened from a download. */
  #onprogress() {
    if (this.#wanted && !this.bench) this.#show(this.#wanted);
    this.redraw();
  }

  /** A server that is back may have been started with other options, or have missed an edit. */
  #onconnection() {
    if (connection.isUp) {
      for (const bench of this.#benches.values()) bench.reader.doubt();
      this.bench?.reader.read();
    }
    this.redraw();
  }

  async #list() {
    // The banner tells if the server is gone.
    const listed = await call("list", {}).catch(() => undefined);
    if (!listed) return;
    const isNew = listed.folder !== this.#files?.root;
    if (!isNew && listed.files.join("\n") === this.#paths.join("\n")) return;
    // Whether a file is a lesson must be known before it is shown.
    const courses = isNew ? new Courses(listed.folder) : this.courses;
    if (!(await courses.read(listed.files))) return;
    this.courses = courses;
    this.#paths = listed.files;
    if (isNew) this.#enter(listed.folder);
    this.redraw();
  }

  /** A server that is started again may serve another folder. The drafts of the old one stay in the browser. @param {string} root */
  #enter(root) {
    if (this.#files) history.replaceState(null, "", location.pathname + location.hash);
    this.bench = this.view = this.#wanted = undefined;
    this.#benches.clear();
    this.#views.clear();
    this.#files = new OpenFiles(root, () => {
      this.bench?.reader.readSoon();
      this.redraw();
    });
  }

  #allPaths() {
    const held = [
      ...(this.#files?.unsaved ?? []).map((file) => file.path),
      ...(this.view ? [this.view.file.path] : []),
    ];
    return [...new Set([...this.#paths, ...held])];
  }

  #renderEmpty() {
    if (!this.#files || this.#allPaths().length > 0) return refill(this.element);
    const advice = `There are no models in \`${this.#files.root}\`. Make one here, or run \`temper init\` there for the lessons.`;
    const create = button("New model", () => this.create(), { class: "primary" });
    refill(this.element, h("div", { class: "empty" }, h("p", {}, prose(advice)), create));
  }

  /**
   * Says whose results stand beside a module.
   * @param {string} model
   * @param {string} file
   */
  #renderWay(model, file) {
    if (model === file) return refill(this.#panes.way);
    refill(
      this.#panes.way,
      button(`Back to ${model}`, () => this.open(model), { class: "place" }),
      h("small", { class: "gap" }, "The results are still those of that model."),
      button("Show this file's commands", () => this.open(file), { class: "place" }),
    );
  }

  #render = () => {
    const { bench, view } = this;
    const open = (/** @type {string} */ path) => {
      if (this.element.hidden) location.assign("#models");
      this.open(path);
    };
    refill(this.activity, activity(this.jobs, open));
    if (!this.#files || !this.#wanted) return this.#renderEmpty();
    this.#panes.outage.hidden = connection.isUp;
    this.#picker.render(this.#paths, this.#wanted.file, this.#files, this.courses);
    if (!bench || !view) return;

    this.#panes.fill({ status: view.status, source: view.element, problems: bench.problems, results: bench.results });
    document.title = `${view.file.path} · temper`;
    this.#renderWay(bench.file.path, view.file.path);
    view.element.classList.toggle("stale", !!bench.panel.question?.isStale);
    const hasOddFence = !!bench.reader.latest?.diagnostics.some((it) => it.code === "markdown-fence");
    view.render(bench.marksIn(view.file), view.file === bench.file ? bench.commands.starts : [], hasOddFence);
    bench.render();
  };
}
