// The dialogs of the workbench: naming a new model, and reading a module of the library.

import { call } from "./api.js";
import { button, causeOf, h, prose, refill } from "./dom.js";
import { rangeOf } from "./highlight.js";
import { Listing } from "./source.js";

/**
 * @param {string} label
 * @param {HTMLElement} form
 */
export function showDialog(label, form) {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": label, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks for the name of a new file with this text, and makes it.
 * @param {string} suggestion
 * @param {string} text
 * @param {(path: string) => unknown} oncreate
 */
export function askForName(suggestion, text, oncreate) {
  const input = h("input", { value: suggestion, required: true, spellcheck: "false" });
  const trouble = h("p", { role: "alert" });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    // The list of files has each path in this one spelling.
    const name = input.value.trim().replace(/[\\/]+/g, "/");
    const path = /\.(als|md)$/i.test(name) ? name : `${name}.als`;
    const needsBlock = /\.md$/i.test(path) && !text.includes("```alloy");
    try {
      await call("save", { path, text: needsBlock ? `\`\`\`alloy\n${text}\`\`\`\n` : text, base: null });
      dialog.close();
      oncreate(path);
    } catch (error) {
      refill(trouble, prose(causeOf(error)));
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
  const dialog = showDialog("New model", form);
  input.select();
}

/**
 * The library is built into temper, so it can be read but not edited.
 * @param {Place} place
 * @param {string} text
 */
export function showLibrary(place, text) {
  const listing = new Listing();
  const form = h(
    "form",
    { method: "dialog", class: "library" },
    h("h2", {}, place.file),
    h("div", { class: "source", tabindex: 0 }, listing.element),
    h("div", { class: "actions" }, h("button", { autofocus: true }, "Close")),
  );
  listing.show(place.file, text, [{ ...rangeOf(text, place), kind: "pointed" }]);
  showDialog(place.file, form);
  Listing.reveal(listing.line(place.line));
}
