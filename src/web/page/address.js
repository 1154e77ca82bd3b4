// What the page shows, as it stands in the browser's address bar.

/**
 * The model whose results are shown, and the file in the editor. For a course's front page, both are its README.
 * @typedef {{ model: string, file: string, isFront?: boolean }} Address
 */

/** @returns {Address | undefined} */
export function addressInBar() {
  const query = new URLSearchParams(location.search);
  const front = query.get("course");
  if (front) return { model: front, file: front, isFront: true };
  const model = query.get("file");
  return model ? { model, file: query.get("module") ?? model } : undefined;
}

/** @param {Address} address */
export function urlOf({ model, file, isFront }) {
  const query = new URLSearchParams(isFront ? { course: model } : { file: model });
  if (file !== model) query.set("module", file);
  return `?${query}`;
}
