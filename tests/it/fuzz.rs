//! Feeds the front end damaged and invented models. None may panic, and what it accepts must suit the back end.
//!
//! `TEMPER_FUZZ_SECONDS=600 cargo test --test it fuzz` goes on through further seeds for that long.

mod requests;

use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;
use temper::{Model, Options, Severity};

use crate::language::{TOPICS, cases};

const QUICK_SEEDS: u64 = 1500;

const WORDS: &str = "sig fact pred fun assert run check open module enum let all some no one lone set seq sum disj var \
    abstract private extends in not and or iff implies else always until before for but exactly expect steps Int int \
    String univ none iden this as { } ( ) [ ] , : | . .. ; ' ~ ^ * # @ + - & ++ -> <: :> = != < >= => << / /* */ -- \" \
    \"s\" 0 1 -1 7 0x 2147483647 $ sig$ var$ fun/add fun/max pred/totalOrder util/ordering seq/Int ``` ```alloy é – → ’ \0";

/// Names that are overloaded in every way that the language allows.
const PRELUDE: &str = "open util/ordering[B] as o open util/relation open util/ternary as t
    sig A { f: set A, g: lone B, n: Int, h: A -> B } sig B { f: A -> lone B, next: set A, s: seq A, var v: set A }
    sig C extends A {} one sig D extends B { d = g } sig S in A + B {} enum E { e1, e2 }
    fun k: A { A } fun k[a: A]: set B { a.g } fun k[b: B, a: A]: b.f { b.f } fun A.w: Int { #this.f }
    pred p[a: A] { some a } pred p[a, b: B] { a = b } pred q[r: univ -> univ] { no r } pred n {}
    let m[a] = a + a let ap[g, a] = g[a]\n";

const NAMES: &str = "A A B C D S E e1 f f g g n h s v d k w x x y y this @f next first o/next max univ none iden Int \
    String \"a\" 0 1 -2 seq/Int dom t/mid elems plus A$ sig$ value";
const RELATIONS: &[&str] = &[
    "R.R",
    "R.R",
    "R.R",
    "R[R]",
    "R[R, R]",
    "(R + R)",
    "(R - R)",
    "(R & R)",
    "(R ++ R)",
    "(R -> R)",
    "(R <: R)",
    "(R :> R)",
    "~R",
    "^R",
    "*R",
    "(R)'",
    "(#R)",
    "int[R]",
    "m[R]",
    "ap[R, R]",
    "{x: R | F}",
    "{x: R, y: R | F}",
    "(F => R else R)",
    "(let y = R | R)",
    "(sum x: R | R)",
    "(R fun/mul R)",
    "{R}",
    "(R one -> some R)",
    "(seq R)",
];
const FORMULAS: &[&str] = &[
    "some R",
    "some R",
    "lone R",
    "R in R",
    "R = R",
    "R != R",
    "R < R",
    "R in one R",
    "R in R lone -> R",
    "p[R]",
    "R.p[R]",
    "q[R]",
    "n",
    "(not F)",
    "(F and F)",
    "(F or F)",
    "(F iff F)",
    "(F => F else F)",
    "(always F)",
    "(F since F)",
    "(all x: R | F)",
    "(some disj x, y: R | F)",
    "(one y: set R | F)",
    "(let x = F | x)",
    "disj[R, R]",
    "ap[p, R]",
    "pred/totalOrder[R, R, R]",
];
const PARAGRAPHS: &[&str] = &[
    "run { all x: A, y: B | F } for 2 but 2 steps",
    "pred z[x: S, y: A -> B] { F } run z for 2 but 2 steps",
    "fun z[x: A, y: B]: R { R } run z for 2 but 2 steps",
    "sig Z extends A { x: R, y: B } { F } run {} for 2 but 2 steps",
    "sig Z in B { x: A, y = R } check { F } for 2 but 2 steps",
];

/// The first `quick` seeds, and further ones for as long as was asked.
fn seeds(quick: u64) -> impl Iterator<Item = u64> {
    let seconds = std::env::var("TEMPER_FUZZ_SECONDS").map_or(0, |text| text.parse().expect("a number of seconds"));
    let end = Instant::now() + Duration::from_secs(seconds);
    (0..).take_while(move |&seed| seed < quick || Instant::now() < end)
}

fn pick<'t>(rng: &mut Rng, words: &'t str) -> &'t str {
    rng.choice(words.split_whitespace().collect_vec()).expect("there are words")
}

/// Puts a relation for each `R` of the template, and a formula for each `F`.
fn expand(rng: &mut Rng, template: &str, depth: u32) -> String {
    let part = |c| match c {
        'R' if rng.u32(0..4) >= depth => pick(rng, NAMES).to_owned(),
        'F' if depth == 0 => "some x".to_owned(),
        'R' | 'F' => {
            let forms = if c == 'R' { RELATIONS } else { FORMULAS };
            let form = forms[rng.usize(..forms.len())];
            expand(rng, form, depth - 1)
        }
        _ => c.to_string(),
    };
    template.chars().map(part).collect()
}

fn damage(rng: &mut Rng, text: &str, other: &str) -> String {
    let mut pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=pieces.len());
        let end = pieces.len().min(start + rng.usize(..3).pow(2));
        let new = match rng.u8(..5) {
            0 => String::new(),
            1 => pieces[start..end].concat().repeat(rng.usize(2..40)),
            2 => format!("{} ", pick(rng, other)),
            3 => format!("{} ", pick(rng, text)),
            _ => format!("{} ", pick(rng, WORDS)),
        };
        pieces.splice(start..end, [new]);
    }
    pieces.concat()
}

/// Whether the model is accepted.
fn survives(name: &str, text: &str) -> bool {
    let model = match Model::from_text(name, text) {
        Ok(model) => model,
        Err(error) => {
            assert!(error.diagnostics().iter().any(|it| it.severity == Severity::Error), "rejected with no error");
            return false;
        }
    };
    for command in model.commands().take(2) {
        let answer = command.check(&Options::default().timeout(Duration::from_millis(20)));
        assert!(answer.diagnostics().iter().all(|it| it.code != "internal-error"), "{:?}", answer.diagnostics());
    }
    true
}

#[test]
fn no_model_breaks_the_front_end() {
    let samples = TOPICS.into_iter().flat_map(cases).flat_map(|case| case.files).collect_vec();
    let (mut tried, mut accepted, mut failures) = (0, 0, Vec::new());
    for seed in seeds(QUICK_SEEDS) {
        let rng = &mut Rng::with_seed(seed);
        let [(name, sample), (_, other)] = [(); 2].map(|()| &samples[rng.usize(..samples.len())]);
        let (paragraph, depth) = (PARAGRAPHS[rng.usize(..PARAGRAPHS.len())], rng.u32(1..5));
        let (name, text) = match rng.bool() {
            true => (&**name, damage(rng, sample, other)),
            false => ("main.als", PRELUDE.to_owned() + &expand(rng, paragraph, depth)),
        };
        match std::panic::catch_unwind(|| survives(name, &text)) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => failures.push(format!("seed {seed}:\n{}", text.trim_start_matches(PRELUDE))),
        }
        tried += 1;
    }
    println!("{tried} models, {accepted} accepted");
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.iter().take(20).join("\n\n"));
    assert!(accepted > tried / 20 && accepted < tried / 2, "the models test too little");
}
