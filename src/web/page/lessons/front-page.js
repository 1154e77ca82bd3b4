// Where a course opens: the index of its lessons with the student's progress, and its README.

import { button, h, icon, prose } from "../dom.js";
import { frontOf, titleOf } from "./courses.js";
import { typeset } from "./prose.js";

/** @import { Folder } from "../folder.js" */
/** @import { Courses } from "./courses.js" */

const NO_REFERENCES =
  "This folder has no `references`, so answers cannot be checked here. Running a lesson's commands does not tell whether its exercise is right.";

/**
 * @param {Course} course
 * @param {Courses} courses
 * @param {Folder} folder
 */
export function index({ lessons }, courses, folder) {
  const graded = lessons.filter((it) => it.reference);
  const done = graded.filter((it) => courses.isDone(it.path)).length;
  const next = graded.length > 0 ? graded.find((it) => !courses.isDone(it.path)) : lessons[0];
  const isStarted = graded.some((it) => courses.progress.of(it.path));
  const onwards = next && button(isStarted ? "Continue" : "Start", () => folder.open(next.path), { class: "primary" });
  const tally = graded.length > 0 ? `${done} of ${graded.length} done` : "Lessons";
  return h(
    "nav",
    { class: "scroller course", "aria-label": "Lessons" },
    h(
      "header",
      {},
      h("h2", {}, tally),
      graded.length > 0 && h("progress", { max: graded.length, value: done, "aria-label": "Lessons done" }),
      onwards,
    ),
    graded.length === 0 && h("p", { role: "note" }, prose(NO_REFERENCES)),
    h(
      "ol",
      {},
      lessons.map((lesson) => entry(lesson, courses, folder)),
    ),
    graded.length > 0 && references(graded, folder),
  );
}

/**
 * @param {LessonEntry} lesson
 * @param {Courses} courses
 * @param {Folder} folder
 */
function entry({ path, title, reference }, courses, folder) {
  const attempt = reference ? courses.progress.of(path) : undefined;
  const state = attempt && (attempt.correct ? "Done" : "Not right yet");
  const link = folder.linkTo(path);
  link?.append(
    h("span", { class: attempt?.correct ? "ring good" : "ring" }, attempt?.correct && icon("good")),
    h("span", { class: "gap" }, title),
    h("small", {}, state),
  );
  return h("li", {}, link);
}

/**
 * @param {LessonEntry[]} lessons
 * @param {Folder} folder
 */
function references(lessons, folder) {
  const item = (/** @type {string} */ path) => {
    const link = folder.linkTo(path);
    link?.append(h("code", {}, path));
    return h("li", {}, link);
  };
  const items = lessons.flatMap(({ reference }) => (reference ? item(reference) : []));
  return h("details", {}, h("summary", {}, "The references, which hold the answers"), h("ul", {}, items));
}

/**
 * @param {Course} course
 * @param {Folder} folder
 * @param {(() => unknown) | false} openModel For a README that is itself a model.
 */
export function readme(course, folder, openModel) {
  const reader = { path: frontOf(course), linkTo: (/** @type {string} */ path) => folder.linkTo(path) };
  const text = course.readme ? typeset(course.readme.nodes, reader) : h("p", { class: "empty" }, "Choose a lesson.");
  return h(
    "div",
    { class: "pane results" },
    h(
      "div",
      { class: "toolbar" },
      h("span", { class: "gap" }, "About this course"),
      openModel && button("Open its model", openModel),
    ),
    h("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": titleOf(course) }, text),
  );
}
