// A link that carries a model, with the modules that it opens. docs/site.md has the format.
//
// The model is in the part after `#`, which a browser sends to no server.

import { call } from "../api.js";
import { isTexts } from "./work.js";

/** @import { Files, Store } from "./store.js" */
/** @typedef {{ path: string, files: Files }} Carried */

const START = "#model=";
const VERSION = 1;
const COMPRESSION = "deflate";
/** All files of a model may have this much. */
const MAX_BYTES = 8 << 20;

export const hasModel = () => location.hash.startsWith(START);

/**
 * @param {string} root
 * @param {Carried} carried
 */
export async function linkTo(root, carried) {
  const json = new Blob([JSON.stringify({ version: VERSION, ...carried })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream(COMPRESSION))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return root + START + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} code */
async function unpack(code) {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let room = MAX_BYTES;
  const limit = new TransformStream({
    transform(chunk, stream) {
      room -= chunk.length;
      if (room < 0) stream.error(new RangeError("too large"));
      else stream.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(COMPRESSION));
  return new Response(unpacked.pipeThrough(limit)).json();
}

/** @returns {Promise<Carried>} */
async function carriedByAddress() {
  const carried = await unpack(location.hash.slice(START.length)).catch(() => undefined);
  if (carried?.version > VERSION) throw new Error("it is from a newer version of temper than this site has");
  if (!isTexts(carried?.files) || !Object.hasOwn(carried.files, carried.path)) {
    throw new Error("it is cut short, damaged or too large; ask for the whole link, or for the file");
  }
  return carried;
}

/**
 * Makes the model in the address a file, and gives its path. It goes to a folder of its own, unless it is here already.
 * @param {Store} store
 */
export async function receiveModel(store) {
  const { path, files } = await carriedByAddress();
  const entries = Object.entries(files);
  const here = store.folder.files;
  for (let count = 0; ; count++) {
    const folder = count === 0 ? "" : `link${count}/`;
    if (entries.every(([name, text]) => here[folder + name] === text)) return folder + path;
    if (Object.keys(here).some((name) => name.startsWith(folder)) || count === 0) continue;
    for (const [name, text] of entries) await call("save", { path: folder + name, text, base: null });
    return folder + path;
  }
}
