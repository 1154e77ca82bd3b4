// The dialogs that only a site has: the visitor's work, and a link to the open model.

import { showDialog } from "../dialogs.js";
import { button, causeOf, counted, h, prose, refill } from "../dom.js";
import { download } from "../download.js";
import { linkTo } from "./link.js";
import { changedFiles, putFile, putNotes, readWork, workText } from "./work.js";

/** @import { Folder } from "../folder.js" */
/** @import { Store } from "./store.js" */

/** Chat programs and mail may cut a link that is longer. */
const SAFE_LINK_LENGTH = 2000;

/**
 * @param {string} title
 * @param {import("../dom.js").Child[]} content
 */
export function tell(title, ...content) {
  const close = h("div", { class: "actions" }, h("button", {}, "Close"));
  return showDialog(title, h("form", { method: "dialog", class: "site" }, h("h2", {}, title), ...content, close));
}

/** @type {(name: string, text: string) => void} */
const downloadText = (name, text) => download(new Blob([text], { type: "application/octet-stream" }), name);

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * Gives sentences on what happened.
 * @param {Store} store
 * @param {File} file
 */
async function open(store, file) {
  try {
    const { files, notes } = await readWork(file);
    const remarks = [];
    let count = 0;
    for (const [path, text] of Object.entries(files)) {
      try {
        const copy = await putFile(store, path, text);
        if (copy) remarks.push(`What you had in \`${path}\` is now in \`${copy}\`.`);
        count++;
      } catch (error) {
        remarks.push(`\`${path}\` was left out. ${causeOf(error)}.`);
      }
    }
    if (!putNotes(store, notes)) remarks.push("The browser has no room for your progress.");
    return [`Opened ${counted(count, "file")} from \`${file.name}\`.`, ...remarks];
  } catch (error) {
    return [`\`${file.name}\` cannot be opened. ${causeOf(error)}.`];
  }
}

/**
 * @param {Store} store
 * @param {Folder} folder
 */
export function showWork(store, folder) {
  const list = h("ul", { "aria-label": "Your files" });
  const news = h("div", { role: "status" });

  const row = (/** @type {[string, string]} */ [path, text]) => {
    const isOwn = !Object.hasOwn(store.originals, path);
    const verb = isOwn ? "Delete" : "Start afresh";
    const giveUp = () => {
      if (!confirm(`Your text of ${path} will be gone. ${verb}?`)) return;
      store.forget(path);
      folder.forget(path).then(render);
    };
    return h(
      "li",
      {},
      h("code", {}, path),
      button("Download", () => downloadText(nameOf(path), text), { "aria-label": `Download ${path}` }),
      button(verb, giveUp, { "aria-label": `${verb}: ${path}` }),
    );
  };
  const render = () => {
    const files = Object.entries({ ...changedFiles(store), ...folder.edits }).sort();
    refill(list, files.length > 0 ? files.map(row) : h("li", {}, h("small", {}, "You have changed no file yet.")));
  };
  const onchange = async () => {
    const remarks = [];
    for (const file of [...(chooser.files ?? [])]) remarks.push(...(await open(store, file)));
    chooser.value = "";
    await folder.refresh();
    refill(
      news,
      remarks.map((it) => h("p", {}, prose(it))),
    );
    render();
  };
  const chooser = h("input", { type: "file", multiple: true, hidden: true, onchange });
  const downloadAll = () => downloadText("temper-work.json", workText(store, folder.edits));

  render();
  tell(
    "My work",
    h("p", {}, "Your work is kept in this browser only. Download it to hand it in, or to go on somewhere else."),
    list,
    h(
      "div",
      { class: "choices" },
      button("Download all my work", downloadAll, { class: "primary" }),
      button("Open a download or a model", () => chooser.click()),
      chooser,
    ),
    news,
  );
}

/**
 * @param {Store} store
 * @param {Folder} folder
 */
export async function showLink(store, folder) {
  const snapshot = (await folder.bench?.reader.read())?.snapshot;
  if (!snapshot) return tell("Share", h("p", {}, "Open a model first."));

  const { path, text, drafts } = snapshot;
  const link = await linkTo(store.root, { path, files: { ...drafts, [path]: text } });
  const field = h("input", { value: link, readonly: true, "aria-label": "Link" });
  const news = h("small", { role: "status" });
  const copy = async () => {
    field.select();
    // Without HTTPS a page has no clipboard.
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    refill(news, isCopied ? "Copied." : "Press Ctrl+C to copy it.");
  };
  const modules = Object.keys(drafts).length;
  const what = `\`${path}\` as it is now${modules > 0 ? `, with ${counted(modules, "module")}` : ""}`;
  tell(
    "Share",
    h("p", {}, prose(`This link carries ${what}. Whoever opens it gets a copy of their own.`)),
    field,
    link.length > SAFE_LINK_LENGTH && h("small", {}, "It is long, and some chat programs may cut it short."),
    h("div", { class: "choices" }, button("Copy the link", copy, { class: "primary" }), news),
  );
  field.select();
}
