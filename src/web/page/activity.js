// The solves that are under way, in the top bar. So none goes on unseen, whatever file or game is shown.

import { button, h, icon } from "./dom.js";

/**
 * @param {import("./jobs.js").Jobs} jobs
 * @param {(path: string) => void} open
 */
export function activity(jobs, open) {
  const running = jobs.all.filter((job) => job.isRunning);
  const waiting = jobs.all.length - running.length;
  const each = (/** @type {import("./jobs.js").Job} */ job) =>
    h(
      "span",
      { class: "job" },
      icon("busy"),
      button(h("span", {}, `${job.path}: ${job.title}`), () => open(job.path), { class: "place" }),
      button(icon("bad"), () => job.cancel(), { class: "quiet", "aria-label": `Cancel ${job.title}`, title: "Cancel" }),
    );
  return [
    ...running.map(each),
    waiting > 0 && h("small", {}, `${waiting} waiting`),
    jobs.all.length > 1 && button("Cancel all", () => jobs.cancelAll(), { title: "Ctrl+." }),
  ];
}
