// The models of the folder: listing them, opening one and making a new one.

import { call } from "./api.js";
import { button, causeOf, h, prose, refill } from "./dom.js";
import { ModelFile } from "./files.js";
import { setting } from "./theme.js";
import { Workbench } from "./workbench.js";

const FOLLOW_MS = 700;
/** The folder is listed again at every so many looks at the open file. */
const LOOKS_PER_LISTING = 7;
const STARTER = "sig Node { edges: set Node }\n\nshow: run { some edges } for 3\n";

/** The bar between the panes, which the pointer and the arrow keys move. */
function splitter() {
  const move = (/** @type {number} */ percent) => {
    bar.ariaValueNow = setting("split", `${Math.round(Math.max(20, Math.min(80, percent)))}`);
    document.documentElement.style.setProperty("--split", `${bar.ariaValueNow}%`);
  };
  const bar = h("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": "Width of the editor",
    "aria-orientation": "vertical",
    onpointerdown: (/** @type {PointerEvent} */ event) => bar.setPointerCapture(event.pointerId),
    onpointermove: (/** @type {PointerEvent} */ event) => {
      if (bar.hasPointerCapture(event.pointerId)) move((100 * event.clientX) / innerWidth);
    },
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
      move(Number(bar.ariaValueNow) + ({ ArrowLeft: -4, ArrowRight: 4 }[key] ?? 0));
    },
  });
  move(Number(setting("split") ?? 48));
  return bar;
}

export class Folder {
  element = h("main", { class: "split" });
  /** @type {Workbench | undefined} */
  current;
  /** @type {Map<string, Workbench>} */
  #benches = new Map();
  /** @type {string[]} */
  #paths = [];
  #root = "";
  /** The model that was last asked for. */
  #wanted = "";
  #picker = h("select", { "aria-label": "File", onchange: () => this.open(this.#picker.value) });
  #splitter = splitter();

  get hasEdits() {
    return [...this.#benches.values()].some(({ file }) => file.isEdited);
  }

  /** Opens the model in the address, or the one from last time, and then keeps following the disk. */
  async start() {
    const named = new URLSearchParams(location.search).get("file");
    for (let looks = 0; ; looks++) {
      if (looks % LOOKS_PER_LISTING === 0 || !this.current) await this.#list();
      const last = this.#paths.find((path) => path === setting(`file in ${this.#root}`));
      const first = named ?? last ?? this.#paths[0];
      if (this.current) await this.current.follow();
      else if (first && !this.#wanted) await this.open(first);
      else if (looks === 0) this.#render();
      await new Promise((resume) => setTimeout(resume, FOLLOW_MS));
    }
  }

  /**
   * @param {string} path
   * @param {Place} [place]
   */
  async open(path, place) {
    const bench = this.#benches.get(path) ?? new Workbench(new ModelFile(path), this);
    this.#benches.set(path, bench);
    this.#wanted = path;
    await bench.follow();
    if (this.#wanted !== path) return;
    this.current = bench;
    setting(`file in ${this.#root}`, path);
    history.replaceState(null, "", `?${new URLSearchParams({ file: path })}${location.hash}`);
    document.title = `${path} · temper`;
    this.#render();
    await bench.show();
    if (place) bench.reveal(place);
  }

  /**
   * Asks for the name of a new file with this text.
   * @param {string} suggestion
   * @param {string} text
   */
  create(suggestion, text) {
    const [input, trouble] = [
      h("input", { value: suggestion, required: true, spellcheck: "false" }),
      h("p", { role: "alert" }),
    ];
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const path = input.value.trim().replace(/^[^.]*$/, "$&.als");
      const needsBlock = /\.md$/i.test(path) && !text.includes("```alloy");
      try {
        await call("save", { path, text: needsBlock ? `\`\`\`alloy\n${text}\`\`\`\n` : text, base: null });
        dialog.close();
        await this.open(path);
        this.current?.editor.focus();
      } catch (error) {
        trouble.textContent = causeOf(error);
      }
    };
    const actions = [button("Cancel", () => dialog.close()), h("button", { class: "primary" }, "Create")];
    const form = h(
      "form",
      { onsubmit },
      h("h2", {}, "New model"),
      h("label", {}, "File name", input),
      trouble,
      h("div", { class: "actions" }, actions),
    );
    /** @type {HTMLDialogElement} */
    const dialog = h("dialog", { "aria-label": "New model", onclose: () => dialog.remove() }, form);
    document.body.append(dialog);
    dialog.showModal();
    input.select();
  }

  async #list() {
    // The open model's banner tells if the server is gone.
    const listed = await call("list", {}).catch(() => undefined);
    if (!listed) return;
    [this.#root, this.#paths] = [listed.folder, listed.files];
    this.#renderPicker();
  }

  #renderPicker() {
    const held = [...this.#benches].filter(([, bench]) => bench === this.current || bench.file.isEdited);
    const paths = [...new Set([...this.#paths, ...held.map(([path]) => path)])];
    const picker = this.#picker;
    if (paths.join() !== Array.from(picker.options, (option) => option.value).join()) {
      refill(
        picker,
        paths.map((path) => h("option", { value: path }, path)),
      );
    }
    if (picker.value !== this.#wanted) picker.value = this.#wanted;
    picker.title = this.#root;
  }

  #render() {
    const { current } = this;
    const create = () => this.create("model.als", STARTER);
    this.#renderPicker();
    if (!current) {
      const advice = `There are no models in \`${this.#root}\`. Make one here, or run \`temper init\` there for the lessons.`;
      return refill(
        this.element,
        h("div", { class: "empty" }, h("p", {}, prose(advice)), button("New model", create, { class: "primary" })),
      );
    }
    const toolbar = h(
      "div",
      { class: "toolbar" },
      this.#picker,
      button("New", create),
      h("span", { class: "gap" }),
      current.status,
    );
    refill(this.element, h("div", { class: "pane" }, toolbar, current.source), this.#splitter, current.results);
  }
}
