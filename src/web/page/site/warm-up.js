// Has two checkers answer a small model while the visitor reads the page.
//
// A browser compiles each function of the checker when it is first called, and a worker takes a moment to start. The
// visitor's first commands would otherwise wait for both.

import { call } from "../api.js";

/** Its commands need an order, integers, an instance, a core and the audits. */
const MODEL = `open util/ordering[Day]
sig Day { left: Int }
fact { first.left > 0 and all d: Day - last | d.next.left < d.left }
run { last.left = 0 } for 3
run { last.left = first.left } for 3
check { first.left = 2 implies last.left <= 0 } for 3
`;

export async function warmUp() {
  const run = (/** @type {number} */ command) => call("run", { path: "warm-up.als", text: MODEL, command, count: 1 });
  // Nothing rests on the answers.
  await Promise.allSettled([run(0), run(1)]);
  await run(2).catch(() => {});
}
