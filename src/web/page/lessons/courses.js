// The courses of a folder: which files are lessons, in which order, and how far the student is with them.

import { call } from "../api.js";
import { Progress } from "./progress.js";

/** So that lesson 10 comes after lesson 9. */
const byNumber = new Intl.Collator("en", { numeric: true }).compare;

/** The path that stands for a course's front page, whether or not there is such a file. @param {Course} course */
export const frontOf = ({ prefix }) => `${prefix}README.md`;

/** @param {Course} course */
export const titleOf = ({ readme, prefix }) => readme?.title ?? `Lessons${prefix && ` in ${prefix}`}`;

export class Courses {
  /** @type {Course[]} */
  all = [];

  /** @param {string} root */
  constructor(root) {
    this.progress = new Progress(root);
  }

  /** Tells whether the server answered. @param {string[]} paths Those of all models. */
  async read(paths) {
    const hasMarkdown = paths.some((path) => /\.md$/i.test(path));
    const found = hasMarkdown ? await call("courses", {}).catch(() => undefined) : [];
    if (!found) return false;
    for (const { lessons } of found) lessons.sort((one, other) => byNumber(one.path, other.path));
    this.all = found;
    return true;
  }

  /** The lesson at a path, with its course and the lesson after it. @param {string} path */
  lessonAt(path) {
    for (const course of this.all) {
      const at = course.lessons.findIndex((it) => it.path === path);
      const lesson = course.lessons[at];
      if (lesson) return { ...lesson, course, next: course.lessons[at + 1] };
    }
  }

  /** The course whose front page is at a path. @param {string} path */
  frontedBy(path) {
    return this.all.find((course) => frontOf(course) === path);
  }

  /** Whether it holds the answer to a lesson, or serves one that does. @param {string} path */
  isReference(path) {
    return this.all.some(({ prefix }) => path.startsWith(`${prefix}references/`));
  }

  /** @param {string} path */
  isDone(path) {
    return !!this.progress.of(path)?.correct;
  }
}
