// Names for parts of the types in `types.d.ts`.

type Tuple = Atom[];
type Pair = Hint["moves"][number];
type Versions = Parsed["modules"];
/** Without `up_to`, it is to be proved. */
type Claim = Omit<Verify, keyof Draft>;
/** What a run finds only on request. */
type Extras = Pick<Run, "core" | "sweep">;
