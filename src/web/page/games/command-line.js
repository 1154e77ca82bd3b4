// Between the page and the command line: a request as a command, a command as choices, and advice in the page's terms.

import { inPageTerms, withControls } from "../advice.js";

/** Each goes before any whose words it holds. @type {[words: string, control: string][]} */
const CONTROLS = [
  ["try the starts within N of zero with `--up-to N`", "put a number into “Up to”"],
  ["or all of them with `--prove`", "or choose the method “Proof”"],
  [
    "give one with `temper check --unroll N`, as with Alloy's recursion depth",
    "a check that is read as a game cannot use it",
  ],
  ["with `--unroll N`", "in “Recursion depth”"],
  ["a larger `--unroll`", "a larger “Recursion depth”"],
  ["a larger `--scope`", "a larger scope in the model's first command"],
  [
    "`--show-game` prints the game, to be proved with an `--invariant`",
    "`temper verify` with `--show-game` prints the game, to be proved with an invariant",
  ],
  ["a strategy with `--never-loses`", "the claim “A strategy never loses”"],
  ["`--turn`", "“Strategy's turn”"],
  ["`--strategy`", "the list “Strategy”"],
  ["`--from`", "the list “From”"],
  ["`--invariant`", "the list “Invariant”"],
  ["`--measure`", "the list “Measure”"],
];
/** The options that take no value. */
const SWITCHES = ["prove", "never-loses", "two-players", "grundy", "show-game"];
const KINDS = ["command", "losing", "winning", "drawn", "lost", "never_loses", "strategy"];
/** A command that leaves one of these out means its default. */
const PLAIN_OPTIONS = ["draw_if", "win_if", "unroll"];
const CLAIM_OPTIONS = ["from", "invariant", "measure", "turn"];

/** @param {string} text */
const withOwnControls = (text) => CONTROLS.reduce((sofar, [words, control]) => sofar.replace(words, control), text);

/** @param {string} text */
export const inGameWords = (text) => withControls(withOwnControls(text));

/** @param {Diagnostic} diagnostic */
export const inGameTerms = (diagnostic) =>
  inPageTerms({
    ...diagnostic,
    message: withOwnControls(diagnostic.message),
    hints: diagnostic.hints.map(withOwnControls),
  });

/** @param {string} word */
const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * The command that asks the same.
 * @param {"verify" | "synthesize"} subcommand
 * @param {string} path
 * @param {Partial<Claim & CheckClaim & GameRules>} options
 */
export function commandFor(subcommand, path, { every_start, ...options }) {
  const isProof = subcommand === "verify" && !options.command && !every_start && options.up_to === undefined;
  const words = Object.entries(isProof ? { ...options, prove: true } : options).flatMap(([name, value]) => {
    const flag = `--${name.replaceAll("_", "-")}`;
    if (value === undefined) return [];
    return value === true ? [flag] : [flag, `${value}`];
  });
  return ["temper", subcommand, path, ...words].map(quoted).join(" ");
}

/**
 * The options of a command by their names, and the integers among its other words.
 * @param {string[]} words
 */
function parse(words) {
  /** @type {Record<string, string>} */
  const options = {};
  /** @type {number[]} */
  const integers = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const name = word.match(/^--(.+)/)?.[1];
    if (name) options[name.replaceAll("-", "_")] = SWITCHES.includes(name) ? "yes" : (rest.shift() ?? "");
    else if (/^-?\d+([,x]-?\d+)*$/.test(word)) integers.push(...word.split(/[,x]/).map(Number));
  }
  return { options, integers };
}

/**
 * What a command asks, as a mode of the panel and the choices of its form.
 * @param {string[]} words The subcommand, and what follows it.
 * @returns {{ mode: "claim" | "play" | "rule" | "map", values: Record<string, string | undefined>, integers: number[] }}
 */
export function choicesIn([subcommand, ...words]) {
  const { options, integers } = parse(words);
  const copied = (/** @type {string[]} */ keys) => Object.fromEntries(keys.map((key) => [key, options[key]]));
  const values = copied(PLAIN_OPTIONS);
  if (subcommand === "verify") {
    const kind = KINDS.find((it) => it in options) ?? "strategy";
    const subject = kind === "never_loses" ? "strategy" : kind;
    const method = options.prove ? "proof" : "search";
    const helper = kind === "losing" ? options.strategy : undefined;
    const claim = { ...copied([subject, ...CLAIM_OPTIONS]), kind, method, helper, up_to: options.up_to ?? "" };
    return { mode: "claim", values: { ...values, ...claim }, integers };
  }
  const solvesOne = subcommand === "solve" && !options.up_to && (!!options.from || integers.length > 0);
  if (subcommand === "synthesize") return { mode: "rule", values, integers };
  if (subcommand !== "play" && !solvesOne) return { mode: "map", values, integers };
  const game = {
    opponent: options.two_players ? "person" : options.level,
    first: options.first === "computer" ? "opponent" : "you",
    start_from: options.from,
    hints: solvesOne ? "yes" : undefined,
  };
  return { mode: "play", values: { ...values, ...game }, integers };
}
