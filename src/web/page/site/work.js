// A visitor's work as one file, which can be downloaded and opened again. docs/site.md has the format.

import { call } from "../api.js";
import { Shelf } from "../drafts.js";
import { keep, storage } from "./store.js";

/** @import { Files, Store } from "./store.js" */

const KIND = "temper work";
const VERSION = 1;
/** Stands for the site's address in a key, so that the work also opens on a site at another address. */
const THIS_SITE = '"."';
/** No browser keeps as much. */
const MAX_BYTES = 16 << 20;

/**
 * @typedef {object} Work
 * @property {Files} files Those that the visitor has changed or made, saved or not.
 * @property {Record<string, string>} notes What else the page keeps for this site, such as the progress, by its key.
 */

/** @param {unknown} value @returns {value is Record<string, string>} */
export const isTexts = (value) =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  Object.values(value).every((text) => typeof text === "string");

/** The files that differ from the site's own, with the edits that are not saved. @param {Store} store @returns {Files} */
export function changedFiles(store) {
  const drafts = new Shelf("localStorage", store.root);
  const edited = drafts.paths.flatMap((path) => {
    const draft = drafts.read(path);
    return draft ? [[path, draft.text]] : [];
  });
  return { ...store.saved, ...Object.fromEntries(edited) };
}

/**
 * @param {Store} store
 * @param {Files} edits The texts in the page, which the browser may have failed to keep.
 */
export function workText(store, edits) {
  const site = JSON.stringify(store.root);
  const drafts = new Shelf("localStorage", store.root);
  const isNote = (/** @type {string} */ key) =>
    key.startsWith("temper ") && key.includes(site) && !store.holds(key) && drafts.pathOf(key) === undefined;
  const notes = Object.entries(storage() ?? {}).filter(([key]) => isNote(key));
  const work = {
    kind: KIND,
    version: VERSION,
    files: { ...changedFiles(store), ...edits },
    notes: Object.fromEntries(notes.map(([key, value]) => [key.replace(site, THIS_SITE), value])),
  };
  return `${JSON.stringify(work, null, 2)}\n`;
}

/**
 * The work in a downloaded file, or the one model or theme that any other file is. The error names the cause.
 * @param {File} file
 * @returns {Promise<Work>}
 */
export async function readWork(file) {
  if (file.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES >> 20} MiB`);
  const text = await call("decode", [...new Uint8Array(await file.arrayBuffer())]);
  if (/\.(als|md|theme\.json)$/i.test(file.name)) return { files: { [file.name]: text }, notes: {} };

  const work = await Promise.resolve(text)
    .then(JSON.parse)
    .catch(() => undefined);
  if (work?.kind !== KIND) throw new Error("it is neither a model nor the whole of a download of `My work`");
  if (work.version !== VERSION) throw new Error("it is from a newer version of temper than this site has");
  if (!isTexts(work.files) || !isTexts(work.notes)) throw new Error("it is damaged");
  return work;
}

/**
 * Saves a file, and first a copy of what the visitor had saved under that name. Gives the copy's name, if one was needed.
 * @param {Store} store
 * @param {string} path
 * @param {string} text
 */
export async function putFile(store, path, text) {
  const mine = store.saved[path];
  const copy = mine !== undefined && mine !== text ? freeName(store, path) : undefined;
  if (copy && mine !== undefined) await call("save", { path: copy, text: mine, base: null });
  const old = Object.hasOwn(store.folder.files, path) ? await call("read", { path, known: null }) : undefined;
  await call("save", { path, text, base: old?.version ?? null });
  return copy;
}

/** @type {(store: Store, path: string) => string} */
function freeName(store, path) {
  for (let count = 1; ; count++) {
    const name = path.replace(/(\.theme)?\.\w+$/, (ending) => `-before${count > 1 ? count : ""}${ending}`);
    if (!Object.hasOwn(store.folder.files, name)) return name;
  }
}

/**
 * Tells whether all are kept.
 * @param {Store} store
 * @param {Work["notes"]} notes
 */
export function putNotes(store, notes) {
  let areKept = true;
  for (const [name, value] of Object.entries(notes)) {
    const key = name.replace(THIS_SITE, () => JSON.stringify(store.root));
    if (key === name || !key.startsWith("temper ") || store.holds(key)) continue;
    areKept = keep(key, value) && areKept;
    // The parts of the page follow the storage as another tab changes it, and the browser tells only other tabs.
    dispatchEvent(new StorageEvent("storage", { key, newValue: value }));
  }
  return areKept;
}
