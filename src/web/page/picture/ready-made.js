// The pictures of an exported file, which were drawn when it was written.

import { pictureIn } from "../album.js";

/**
 * @param {Album | undefined} album
 * @returns {import("./view.js").Source}
 */
export const readyMade = (album) => ({
  followsTheme: false,
  draw: async ({ before, ...at }) => album && pictureIn(album, at, before),
});
