// A button that is rebuilt between its press and its release gets no click. So drawing waits while one is held.

/** How long after its release a finger's click may come. */
const CLICK_DELAY_MS = 100;

let isHeld = false;
let timer = 0;
/** @type {Set<() => void>} */
const postponed = new Set();

/** Draws now, or when the button is let go. @param {() => void} draw */
export function steadily(draw) {
  if (isHeld) postponed.add(draw);
  else draw();
}

/** @param {Event} event */
function hold({ target }) {
  if (!(target instanceof Element && target.closest("button"))) return;
  clearTimeout(timer);
  isHeld = true;
}

function release() {
  isHeld = false;
  for (const draw of postponed) draw();
  postponed.clear();
}

function releaseSoon() {
  clearTimeout(timer);
  timer = window.setTimeout(release, CLICK_DELAY_MS);
}

addEventListener("pointerdown", hold);
addEventListener("keydown", (event) => event.key === " " && hold(event));
addEventListener("keyup", (event) => event.key === " " && releaseSoon());
for (const name of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(name, releaseSoon);
// The click has found its button by now, and what that does is to show at once.
addEventListener("click", release, { capture: true });
