// Names for parts of the types in `types.d.ts`.

type Tuple = Atom[];
type Pair = Hint["moves"][number];
type Versions = Parsed["modules"];
/** Without `up_to` or `every_start`, it is to be proved. */
type Claim = Omit<Verify, keyof GameDraft>;
/** That a check holds when it is read as a game. */
type CheckClaim = Omit<VerifyCommand, keyof Draft>;
/** What the form adds to the rules that a game's file states. */
type GameRules = Pick<GameDraft, "draw_if" | "win_if" | "unroll">;
/** What a run finds only on request. */
type Extras = Pick<Run, "core" | "sweep" | "prove">;
/** The text of a model's main file, and of others by their paths. */
type Texts = Required<Pick<Draft, "path" | "text" | "drafts">>;
/** All that a result rests on. Its `drafts` hold every module, so the server answers without the disk. */
type Snapshot = Texts & Pick<Parsed, "settings">;
