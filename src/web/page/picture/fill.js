// Lets a picture fill the window. The controls around it come along if their element has the attribute `data-fills`.

/**
 * Gives the function that ends it. So does Escape.
 * @param {HTMLElement} picture
 * @param {() => void} onend
 */
export function fillWindow(picture, onend) {
  const filler = picture.closest("[data-fills]") ?? picture;
  const listeners = new AbortController();
  const { signal } = listeners;
  const end = () => {
    const hadFocus = picture.contains(document.activeElement);
    listeners.abort();
    filler.classList.remove("filled");
    onend();
    if (hadFocus) /** @type {HTMLElement | null} */ (picture.querySelector(".tool-fill"))?.focus();
  };
  const hasMenu = () => filler.querySelector(":popover-open");
  addEventListener("keydown", ({ key }) => key === "Escape" && !hasMenu() && end(), { signal });
  // The keyboard must not work on what is covered.
  addEventListener("focusin", (event) => event.composedPath().includes(filler) || end(), { signal });
  filler.classList.add("filled");
  return end;
}
