// Names for parts of the types in `types.d.ts`.

type Tuple = Atom[];
type Pair = Hint["moves"][number];
type Versions = Parsed["modules"];
/** Without `up_to`, it is to be proved. */
type Claim = Omit<Verify, keyof Draft>;
/** What a run finds only on request. */
type Extras = Pick<Run, "core" | "sweep" | "prove">;
/** The text of a model's main file, and of others by their paths. */
type Texts = Required<Pick<Draft, "path" | "text" | "drafts">>;
/** All that a result rests on. Its `drafts` hold every module, so the server answers without the disk. */
type Snapshot = Texts & Pick<Parsed, "settings">;
