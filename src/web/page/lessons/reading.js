// The panel with the prose of a Markdown model. It follows the text as that is edited.

import { call, isOutage } from "../api.js";
import { causeOf, h, refill } from "../dom.js";
import { typeset } from "./prose.js";
import { actionFor } from "./quoted.js";

export class Reading {
  actions = h("div", { class: "actions" });
  /** It asks nothing of the solver. */
  question = undefined;
  /** @type {ProseNode[]} */
  nodes = [];
  /** The text that was last sent. @type {string | undefined} */
  #sent;
  #isWaiting = false;
  /** An element forgets its scroll when it leaves the page. */
  #scroll = 0;
  #body = h("div", {
    class: "scroller",
    tabindex: 0,
    role: "region",
    "aria-label": "Text",
    onscroll: () => {
      this.#scroll = this.#body.scrollTop;
    },
  });
  element = h("div", { class: "panel" }, this.#body);
  #bench;

  /** @param {import("../workbench.js").Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    /** @type {import("./prose.js").Reader} */
    this.reader = {
      path: bench.file.path,
      linkTo: (path) => bench.folder.linkTo(path),
      reveal: (line) => {
        const place = { file: bench.file.path, line, column: 1, end_line: line + 1, end_column: 1, text: "" };
        bench.folder.reveal(place);
      },
      actionFor: (words) => actionFor(bench, words),
    };
  }

  run() {
    this.#bench.runIn(this.#bench.lesson?.reference ? "Exercise" : "Commands");
  }

  /** Asks for the prose if the text has changed. One request is under way at a time, however fast one types. */
  async catchUp() {
    const { text } = this.#bench.file;
    if (text === this.#sent || this.#isWaiting) return;
    this.#isWaiting = true;
    try {
      this.nodes = (await call("prose", { text })).nodes;
      refill(this.#body, typeset(this.nodes, this.reader));
    } catch (error) {
      // The page is drawn again once the server is back, and then asks again.
      if (isOutage(error)) return;
      refill(this.#body, h("p", { class: "empty" }, causeOf(error)));
    } finally {
      this.#isWaiting = false;
    }
    this.#sent = text;
    this.#bench.redraw();
  }

  render() {
    this.catchUp();
    if (this.#body.scrollTop === 0) this.#body.scrollTop = this.#scroll;
  }
}
