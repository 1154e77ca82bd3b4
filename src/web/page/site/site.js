// Sets the page up as a static site: workers answer in place of a server, and the browser keeps the files.

import { sendBy } from "../api.js";
import { button, causeOf, h, prose } from "../dom.js";
import { Backend } from "./backend.js";
import { showLink, showWork, tell } from "./dialogs.js";
import { hasModel, receiveModel } from "./link.js";
import { Pool } from "./pool.js";
import { Store } from "./store.js";
import { warmUp } from "./warm-up.js";

/** @import { Folder } from "../folder.js" */

const ROOT = new URL("..", import.meta.url).href;

/** The host is asked whether it has a newer one, since the site may have been made again. @param {string} name */
async function load(name) {
  const response = await fetch(ROOT + name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} is missing from this site (status ${response.status})`);
  return response;
}

export class Site {
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  static async open() {
    // Not every host gives WebAssembly the media type that compiling it as it arrives would need.
    const checker = load("temper.wasm").then(async (it) => WebAssembly.compile(await it.arrayBuffer()));
    const [module, contents] = await Promise.all([checker, load("temper-site.json").then((it) => it.json())]);
    const store = new Store(ROOT, contents);
    sendBy(new Backend(new Pool(module), store).send);
    warmUp();
    return new Site(store);
  }

  /** The buttons for the top bar. @param {Folder} folder */
  tools(folder) {
    return [
      button("Share", () => showLink(this.#store, folder), { class: "quiet" }),
      button("My work", () => showWork(this.#store, folder), { class: "quiet" }),
    ];
  }

  /** If the address carries a model, that becomes a file and the address names it. Gives its path. */
  async receive() {
    if (!hasModel()) return;
    try {
      const path = await receiveModel(this.#store);
      history.replaceState(null, "", `?${new URLSearchParams({ file: path })}`);
      return path;
    } catch (error) {
      tell("The model in this link cannot be opened", h("p", {}, prose(`${causeOf(error)}.`)));
    }
  }
}
