// A list of problems that grows must not cover the line that is being typed.

/**
 * Scrolls when the pane shrinks over a caret that was in sight. One that the user has scrolled away from stays away.
 * @param {HTMLElement} pane
 * @param {() => { top: number, bottom: number } | null | undefined} caretBox
 */
export function keepCaretInSight(pane, caretBox) {
  let oldBottom = 0;
  new ResizeObserver(() => {
    const { bottom } = pane.getBoundingClientRect();
    const box = pane.contains(document.activeElement) && caretBox();
    if (box && box.bottom > bottom && box.top < oldBottom) pane.scrollTop += box.bottom - bottom;
    oldBottom = bottom;
  }).observe(pane);
}
