// Has the browser save some bytes as a file.

import { h } from "./dom.js";

/** The browser may read the file's bytes some time after the click. */
const DOWNLOAD_PATIENCE_MS = 60_000;

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}
