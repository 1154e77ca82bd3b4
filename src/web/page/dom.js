// Builds elements. A string always becomes a text node, so nothing from a model is ever read as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/**
 * A function listens for the event after its `on`, and a name that starts with `--` is a CSS variable.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => void)>} Attributes
 */

/** The characters that turn the rest of a line round. */
export const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/** A mark becomes one visible character, so that offsets into the text stay right. @param {string | number} text */
const inert = (text) => `${text}`.replace(DIRECTION_MARKS, "\ufffd");

/** @param {Child[]} children */
const nodes = (children) =>
  children.flat(2).flatMap((it) => (it instanceof Node ? it : it || it === 0 ? inert(it) : []));

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, `${value}`);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, `${value}`);
  }
  for (const node of nodes(children)) element.append(node);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The names that are not false, as a `class`. @param {(string | false | undefined)[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * Replaces the children. The focus stays on the control with the same `data-key`, or else in the container.
 * @param {HTMLElement} container
 * @param {Child[]} children
 */
export function refill(container, ...children) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  container.replaceChildren(...nodes(children));
  if (!(focused instanceof HTMLElement)) return;
  const twin = container.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
  const heir =
    (focused !== container && focused.isConnected && focused) || twin || container.querySelector("[tabindex='0']");
  if (!heir) container.tabIndex = -1;
  /** @type {HTMLElement} */ (heir ?? container).focus({ preventScroll: true });
}

/**
 * With no action it is dimmed but stays focusable, so the keyboard keeps its place at the end of a trace.
 * @param {Child} content
 * @param {(() => unknown) | false | undefined} action
 * @param {Attributes} attributes
 */
export function button(content, action, attributes = {}) {
  const key = attributes["aria-label"] ?? (typeof content === "string" ? content : null);
  const behaviour = action ? { onclick: () => action() } : { "aria-disabled": true };
  return h("button", { type: "button", "data-key": key, ...behaviour, ...attributes }, content);
}

/**
 * A row of buttons of which one is chosen.
 * @template {string} T
 * @param {string} label
 * @param {readonly T[]} choices
 * @param {T} chosen
 * @param {(choice: T) => void} choose
 */
export function segments(label, choices, chosen, choose) {
  const buttons = choices.map((it) => button(it, () => choose(it), { "aria-pressed": it === chosen }));
  return h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
}

/**
 * Back and forth through numbered things. The arrow keys work on both of its buttons.
 * @param {string} noun
 * @param {Child} caption
 * @param {(() => unknown) | false} back
 * @param {(() => unknown) | false} forth
 */
export function stepper(noun, caption, back, forth) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const action = { ArrowLeft: back, ArrowRight: forth }[event.key];
    if (action && !event.altKey) action();
  };
  return h(
    "div",
    { class: "stepper", role: "group", "aria-label": noun, onkeydown },
    button(icon("back"), back, { "aria-label": `Previous ${noun}`, title: `Previous ${noun}` }),
    h("span", { "aria-live": "polite" }, caption),
    button(icon("forth"), forth, { "aria-label": `Next ${noun}`, title: `Next ${noun}` }),
  );
}

const ICONS = {
  back: "M10 3.5 5.5 8 10 12.5",
  forth: "M6 3.5 10.5 8 6 12.5",
  run: "M5 3.5v9L12.5 8z",
  stop: "M4.5 4.5h7v7h-7z",
  good: "M3.5 8.5l3 3 6-7",
  expected: "M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  noted: "M8 7.2v5.3M8 3.8v.1",
  bad: "M4 4l8 8M12 4l-8 8",
  doubtful: "M5.5 5.8a2.5 2.5 0 1 1 3.6 2.2C8.4 8.4 8 8.8 8 9.7M8 12.6v.1",
  warned: "M8 3.5v5.5M8 12.4v.1",
  busy: "M13 8a5 5 0 1 1-5-5",
  waiting: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 5.5V8l1.8 1.2",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M8 5.5h4.5M8 8h5.5M8 10.5h4.5",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/** A message whose `quoted` parts are set as code. @param {string} message */
export const prose = (message) => message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {unknown} error */
export const causeOf = (error) => sentence(error instanceof Error ? error.message : `${error}`);

/** The letter of a shortcut, whatever Caps Lock says, and on a keyboard of another script too. @param {KeyboardEvent} event */
export const letterOf = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
