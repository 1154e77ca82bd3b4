// The values that the server sends. The routes in `..` and the JSON of `../../report` write them.

interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  text: string;
}

type Diagnostic = (Place | { line: null }) & {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  hints: string[];
  labels: (Place & { message: string })[];
};

interface Member extends Place {
  role: string;
  negated?: boolean;
  remark?: string;
  doubtful?: boolean;
}

type Atom = string | number;
type Tuple = Atom[];

interface State {
  sigs: Record<string, Atom[]>;
  fields: Record<string, Tuple[]>;
}

interface Instance {
  states: State[];
  loop_to: number | null;
  orders: Record<string, Atom[]>;
  skolems: Record<string, Tuple[]>;
}

interface Reading {
  text: string;
  value: Tuple[];
  truncated: boolean;
}

interface Step extends Place {
  holds: boolean;
  state: number | null;
  depth: number;
  bindings: Reading[];
  nearest: boolean;
  values: Reading[];
}

type Verdict = "sat" | "unsat" | "unknown" | "error";

interface Swept {
  text: string;
  verdict: Verdict;
  written: boolean;
}

interface Schema {
  sigs: { name: string; family: string; subset: boolean; one: boolean; constant: boolean }[];
  fields: { path: string; name: string; label: string; owner: string; variable: boolean }[];
}

interface Command {
  kind: "run" | "check";
  label: string;
  line: number | null;
}

interface Outline {
  commands: Command[];
  game: Roles | null;
}

interface Result extends Command {
  verdict: Verdict;
  as_hoped: boolean | null;
  answer: string;
  scope: string[];
  diagnostics: Diagnostic[];
  schema: Schema;
  instance?: Instance;
  instances?: Instance[];
  exhausted?: boolean;
  core?: Member[];
  given?: Member[];
  core_heading: string | null;
  near_miss?: { meets_all: boolean; instance: Instance; why: Step[] };
  why?: Step[];
  sweep?: Swept[];
  certified: boolean;
  stats?: { total_seconds: number };
}

interface Evaluation {
  value: string | null;
  diagnostics: Diagnostic[];
}

interface Handout {
  file: string;
  sources: Record<string, string>;
  diagnostics: Diagnostic[];
  results: Result[];
}

type Pair = [number, number];
type GameName = "chomp" | "halving" | "break";

interface Board {
  game: GameName;
  rows: number[];
}

interface Position {
  rows: number[];
  moves: { move: Pair; eats: Pair }[];
}

interface Roles {
  strategies: string[];
  properties: string[];
  measures: string[];
}

/** Without `up_to`, it is to be proved. */
interface Claim {
  strategy?: string;
  from?: string;
  losing?: string;
  winning?: string;
  invariant?: string;
  measure?: string;
  up_to?: number;
}

/** A position of a game that a model describes. */
interface GamePosition {
  position: Record<string, unknown>;
  text: string;
  key: number[];
}

interface Turn extends GamePosition {
  moves: (GamePosition & { permitted: boolean })[];
  is_partial: boolean;
  ruled_out_by: Place | null;
}

interface Obligation {
  statement: string;
  verdict: "proved" | "fails" | "unknown";
  detail: string | null;
  example: GamePosition[];
}

/** With the verdict `error`, it has none of the optional fields. */
interface Verification {
  verdict: "proved" | "holds" | "fails" | "unknown" | "error";
  diagnostics: Diagnostic[];
  coverage: string | null;
  seconds: number;
  claim?: string;
  reason?: string | null;
  explanation?: string | null;
  play?: (GamePosition & { to_move: "strategy" | "opponent" | "first" | "second" })[];
  loop_to?: number | null;
  advice?: Diagnostic | null;
  starts?: {
    count: number;
    complete: boolean;
    failing: number;
    undecided: number;
    first_failing: (GamePosition & { reason: string })[];
  } | null;
  obligations?: Obligation[];
}

interface Draft {
  path: string;
  text: string;
}

type Versions = Record<string, string | null>;

/** What a run finds only on request. */
interface Extras {
  core?: boolean;
  sweep?: boolean;
}

/** What each route takes and gives. */
interface Routes {
  list: [object, { folder: string; files: string[] }];
  read: [{ path: string; known: string | null }, { text: string | null; version: string }];
  save: [Draft & { base: string | null }, { version: string }];
  parse: [Draft, { diagnostics: Diagnostic[]; outline: Outline | null; modules: Versions }];
  changed: [Versions, boolean];
  run: [Draft & { command: number; count: number } & Extras, { id: number | null; result: Result }];
  evaluate: [{ result: number; instance: number; state: number; expression: string }, Evaluation];
  verify: [Draft & Claim, Verification];
  starts: [Draft & { from?: string; up_to: number }, GamePosition[]];
  turn: [Draft & { strategy: string; key: number[] }, Turn];
  position: [Board & { chosen?: Pair }, Position];
  reply: [Board & { level: string; seed: number }, { move: Pair }];
  hint: [Board, { moves: Pair[] }];
}
