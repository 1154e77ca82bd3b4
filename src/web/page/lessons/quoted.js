// Takes a command that a lesson quotes, and gives what does the same in the page, where there may be no terminal.

/** @import { Workbench } from "../workbench.js" */

/** @type {Record<string, (bench: Workbench, words: string[]) => (() => unknown) | undefined>} */
const SUBCOMMANDS = {
  check: (bench, words) => () => runCommands(bench, words),
  grade: (bench) => (bench.lesson?.reference ? () => bench.runIn("Exercise") : undefined),
  audit: (bench) => () => bench.runIn("Profile"),
  mutate: (bench) => () => bench.runIn("Mutants"),
  verify: askClaims,
  synthesize: askClaims,
  solve: askClaims,
  plot: askClaims,
  play: askClaims,
};

/**
 * Nothing if the command is about another file, or the page has nothing like it.
 * @param {Workbench} bench
 * @param {string[]} quoted
 */
export function actionFor(bench, [program, ...words]) {
  const name = bench.file.path.replace(/.*\//, "");
  const others = words.filter((word) => word !== name);
  const [subcommand = ""] = others;
  if (program !== "temper" || others.length === words.length || !Object.hasOwn(SUBCOMMANDS, subcommand)) return;
  return SUBCOMMANDS[subcommand]?.(bench, others);
}

/**
 * Whether `--command` takes a command: by its number, or by its name, in which `*` stands for anything.
 * @param {string} selector
 * @param {{ label: string, index: number }} command
 */
function selects(selector, { label, index }) {
  const pattern = selector.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
  return selector === `${index}` || new RegExp(`^${pattern}$`).test(label);
}

/**
 * @param {Workbench} bench
 * @param {string[]} words
 */
async function runCommands(bench, words) {
  bench.show("Commands");
  const snapshot = await bench.settle();
  if (!snapshot) return;
  const selectors = words.filter((_, at) => ["--command", "-c"].includes(words[at - 1] ?? ""));
  const chosen = bench.commands.entries.filter((it) => !selectors.length || selectors.some((one) => selects(one, it)));
  if (chosen.length === 0) return bench.refuse("Nothing ran", `The model has no command \`${selectors[0]}\`.`);
  const extras = { sweep: words.includes("--sweep"), prove: words.includes("--prove") };
  // The one that is run last stays in sight.
  for (const entry of chosen.toReversed()) bench.commands.run(snapshot, entry, extras);
  bench.redraw();
}

/**
 * @param {Workbench} bench
 * @param {string[]} words
 */
function askClaims(bench, words) {
  return async () => {
    const snapshot = await bench.settle();
    if (!snapshot) return;
    bench.claims.ask(snapshot, words);
    bench.show("Claims");
  };
}
