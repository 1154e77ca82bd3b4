// What the browser remembers, and the switch between light and dark.

import { button, icon } from "./dom.js";

/**
 * Reads a setting, or stores one. A browser that forbids storage just forgets.
 * @param {string} name
 * @param {string} [value]
 */
export function setting(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`temper ${name}`, value);
    return localStorage.getItem(`temper ${name}`);
  } catch {
    return value ?? null;
  }
}

/** The theme follows the system until the button is pressed. */
export function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = setting("theme") ?? "";
  const flip = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (style.colorScheme || system) === "dark" ? "light" : "dark";
    style.colorScheme = setting("theme", next === system ? "" : next) ?? "";
  };
  return button(icon("theme"), flip, { class: "quiet", "aria-label": "Light or dark", title: "Light or dark" });
}
