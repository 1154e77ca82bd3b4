// The list of files. A course comes first, with its lessons in their order and without their answers.

import { h, refill } from "./dom.js";
import { frontOf, titleOf } from "./lessons/courses.js";

export class Picker {
  /** What the list was last made from. A list that is rebuilt would close under the pointer. */
  #shown = "";

  /** @param {(path: string) => void} open */
  constructor(open) {
    this.element = h("select", { "aria-label": "File", onchange: () => open(this.element.value) });
  }

  /**
   * @param {string[]} listed
   * @param {string | undefined} current
   * @param {import("./files.js").OpenFiles} files
   * @param {import("./lessons/courses.js").Courses} courses
   */
  render(listed, current, files, courses) {
    const unsaved = files.unsaved.map((file) => file.path);
    const option = (/** @type {string} */ path) =>
      h("option", { value: path }, unsaved.includes(path) ? `${path} (edited)` : path);
    const group = (/** @type {Course} */ course) =>
      h(
        "optgroup",
        { label: titleOf(course) },
        h("option", { value: frontOf(course) }, "All lessons", unsaved.includes(frontOf(course)) && " (edited)"),
        course.lessons.map(({ path }) => option(path)),
      );
    const paths = new Set([
      ...listed.filter((it) => !courses.isReference(it)),
      ...unsaved,
      ...(current ? [current] : []),
    ]);
    const others = [...paths].filter((path) => !courses.lessonAt(path) && !courses.frontedBy(path));
    const children = [...courses.all.map(group), ...others.map(option)];
    const shown = children.map((it) => it.label + it.textContent).join("\n");
    if (shown !== this.#shown) refill(this.element, children);
    this.#shown = shown;
    if (current && this.element.value !== current) this.element.value = current;
    this.element.title = files.root;
  }
}
