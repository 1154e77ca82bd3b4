//! The codes of diagnostics. Users meet them in kebab case, as in `unknown-name`, and rely on them in
//! scripts and in `temper: allow` comments, so none is ever renamed.

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
#[expect(clippy::enum_variant_names, reason = "`no-code` is a released name")]
pub enum Code {
    // Reading a file.
    Unreadable,
    EmptyFile,
    NoCode,
    MarkdownFence,
    BadCharacter,
    BadString,
    BadNumber,
    BadName,
    ReservedWord,
    Syntax,
    Misplaced,
    OldDialect,
    TooManyErrors,

    // Modules, names and declarations.
    UnknownModule,
    ImportCycle,
    BadOpen,
    UnknownName,
    AmbiguousName,
    DuplicateName,
    BadParent,
    BadDeclaration,
    BadMultiplicity,
    StaticAndVar,
    MisplacedDisj,
    LostMultiplicity,
    UnusedVariable,
    ImplicitAnd,
    TemporalBound,

    // Types.
    ArityMismatch,
    ResultMismatch,
    BranchMismatch,
    NotAFormula,
    NotARelation,
    NotAnInteger,
    BadJoin,
    BadCall,
    NoIntegers,
    CountedNumber,
    Irrelevant,
    AlwaysEmpty,
    RedundantComparison,

    // Answering a command.
    BadScope,
    Recursion,
    Unrolled,
    RecursionCutOff,
    HigherOrder,
    Solver,
    Proved,
    StepsReached,
    PartlyChecked,
    NoCore,
    NoSuchCommand,
    ExportFailed,
    BadTheme,

    // Limits, and faults of temper itself.
    Timeout,
    Interrupted,
    Limit,
    InternalError,

    // Audits.
    EmptyBody,
    IntSetOperator,
    Overflow,
    InconsistentFacts,
    VacuousPremise,
    UnusedPremise,
    ExcludedStart,
    ExcludedPlay,
    ScopeSensitive,
    AuditIncomplete,

    // Evaluating on an instance.
    BadInstance,
    NoInstance,
    NoSuchState,
    Undecided,

    // Comparing and grading.
    ScopeChanged,
    NoPredicates,
    VacuousReference,
    ConstantReference,
    Missing,
    Broken,
    WrongParameters,
    CallsReference,
    ForeignString,
    Hint,
    Ignored,
    SubmissionCount,
    BadRubric,

    // Mutating.
    NoTests,
    FailingTest,
    Untestable,
    BadFaultyModel,

    // Games and strategies.
    NotAGame,
    WrongShape,
    BadClaim,
    NoPosition,
    OverPosition,
    UnfixedSignature,
    UnsupportedInGame,
    NoValue,
    OpenOrder,
    MissingFrame,
    DeadEvent,
    Deadlock,
    EmptySignature,
    SomeImplies,
    FirstStateOnly,
    Precedence,
    LostStart,
    RuledOut,
    PermitsTooMuch,
    StrategyWins,
    StrategyUnverified,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
