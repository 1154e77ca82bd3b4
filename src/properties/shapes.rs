//! Models of the shapes that particular optimisations look for, and of shapes that only nearly are those.
//!
//! Each is held against brute force with the optimisation on and off. A test fails too if the optimisation seldom
//! changed the formula, since it would then have shown nothing.

use fastrand::Rng;
use itertools::Itertools;

use super::{EAGER, compare, model_of, seeds, settings_with};
use crate::answer::{Cores, Request, answer, cubes};
use crate::api::on_big_stack;
use crate::problem::Tuning;
use crate::solve::Verdict;

/// Takes one alternative from each `«a¦b¦c»`, the innermost first.
fn fill(template: &str, rng: &mut Rng) -> String {
    let mut text = template.to_owned();
    while let Some(end) = text.find('»') {
        let start = text[..end].rfind('«').expect("the brackets match");
        let alternatives = text[start + '«'.len_utf8()..end].split('¦').collect_vec();
        let chosen = alternatives[rng.usize(..alternatives.len())].to_owned();
        text.replace_range(start..end + '»'.len_utf8(), &chosen);
    }
    text
}

/// Whether the formula of the model's first command depends on the optimisation.
fn changes_formula(text: &str, off: Tuning) -> bool {
    let model = model_of(text);
    let size = |tuning: Tuning| {
        let request = Request { tuning, cores: Cores::Never, audits: false, shrink: false, ..Request::default() };
        let stats = answer(&model, &model.commands[0], &request).stats;
        (stats.gates, stats.variables, stats.clauses)
    };
    size(EAGER) != size(off)
}

fn holds_against_brute_force(template: &str, off: Tuning) {
    let others = [Tuning { skolems: false, ..EAGER }, Tuning { propagation: false, pinning: false, ..EAGER }];
    on_big_stack(|| {
        let mut verdicts = Vec::new();
        let mut changed = 0;
        for seed in seeds() {
            let text = fill(template, &mut Rng::with_seed(seed));
            let no_overflow = seed % 4 == 0;
            let settings = settings_with([off, others[seed as usize % others.len()]]);
            let found = compare(&text, no_overflow, &settings);
            verdicts.extend(found.unwrap_or_else(|what| panic!("seed {seed}: {what}\n{text}")));
            changed += usize::from(changes_formula(&text, off));
        }
        let unsat = verdicts.iter().filter(|verdict| **verdict == Verdict::Unsat).count();
        let summary =
            format!("{} commands agree, {unsat} of them unsatisfiable; {changed} formulas changed", verdicts.len());
        println!("{summary}");
        let least = seeds().count() / 10;
        assert!(unsat.min(verdicts.len() - unsat) >= least && changed >= 2 * least, "{summary}");
    });
}

const RECORDS: &str = "«¦¦¦open util/ordering[A]»
sig A {}
«¦¦one sig Z extends A {}¦sig Z extends A {}»
sig R { f: «one¦one¦one¦one¦lone¦disj one» A, g: one A«¦¦, h: lone A» }
«¦sig M in R {}»
fact { «no disj x, y: R | x.f = y.f and x.g = y.g¦all x, y: R | x = y iff (x.f = y.f and x.g = y.g)¦\
    all a, b: A | lone f.a & g.b¦all a: A | lone g.a¦all disj x, y: R | x.f != y.f or x.g != y.g¦\
    all a: A | lone f.a & g.a¦all disj x, y: R | x.f = y.f and x.g = y.g implies x.f = x.g¦\
    #R > 2 implies (all a, b: A | lone f.a & g.b)» }
run { «some x: R | x.f != x.g¦some disj x, y: R | x.f = y.f¦all a: A | some x: R | x.f = a and x.g != a¦#R = 3¦\
    some s: set R | #s = 2 and one s.g¦A = R.f¦no f & g¦some a: A | no f.a¦all x: R | some y: R | y.g = x.f and y != x»
    «¦¦#R > 1¦~f.g in iden¦some iden & ^(~f.g)¦#f.A.g = 2¦univ.f = A¦some x: univ | #x.(f + g) = 2¦g in R -> one A» }
    for «2¦2¦exactly 2» A, «2¦3¦3¦exactly 2¦exactly 3» R, 3 Int
check { «all x, y: R | x.f = y.f implies x = y¦#R < 3¦f.~f & g.~g in iden¦#R.f =< #R¦all a: A | #f.a < 3» }
    for 2 A, «3¦exactly 3» R, 3 Int";

#[test]
fn keyed_signatures() {
    holds_against_brute_force(RECORDS, Tuning { keys: false, ..EAGER });
}

#[test]
fn keyed_signatures_in_traces() {
    let template = "sig A {}
sig R { f: one A }
var sig M in R {}
fact { «all a: A | lone f.a¦always f.~f in iden¦no M and (all a: A | lone f.a - M)¦all a: A | lone f.a & M» }
fact { «no M¦lone M» and always «lone M' - M¦M in M' and lone M' - M¦M'.f = A - M.f» }
run { «eventually #M = 2¦some x: R | always eventually x in M¦always some M¦eventually (#M = 2 and one M.f)¦\
    some disj x, y: R | eventually (x in M and after M = y)» } for 2 A, 2 R, 3 Int, «2¦3» steps";
    holds_against_brute_force(template, Tuning { keys: false, ..EAGER });
}

#[test]
fn membership_by_joins() {
    let template = "sig A { f: «one¦lone¦lone¦set» A, r: A -> lone A }
fact { «r.A in iden¦A.r in f¦#r < 3» }
run { «all¦some¦no¦one» x, y: A | «¦not» «x.f¦x¦f.x» -> «y.f¦x.f.f¦(y - x)» -> «y.f¦A¦(A - x)¦y» in «r¦r - A -> iden»
    «¦some r¦f in A -> one A¦no r and some f» } for «exactly 2¦1» A, 3 Int";
    holds_against_brute_force(template, Tuning { joins: false, ..EAGER });
}

#[test]
fn closures_and_cycles() {
    let template = "sig A { «r: set A¦r: lone A¦r: lone A» }
«sig B in A {}¦one sig B extends A {}¦one sig B extends A {}»
fun s: A -> A { «r¦r¦r¦~r¦r - iden¦r + B -> (A - B)¦B <: r¦r.r» }
fact { «no iden & ^s¦no ^s & iden¦no x: A | x in x.^s¦all x: A | x not in ^s.x¦all x: B | x not in x.^s¦\
    some iden & ^s¦some x: A | no x.r and no iden & ^s¦some r.r or no iden & ^s¦no (B <: iden) & ^s» }
run { «some x: A | x.^s = A - x¦^s = s and some s.s¦some iden & ^r¦#^s = 3¦A in B.*s¦some ^r - r - r.r¦\
    all disj x, y: A | x -> y in ^s + ~^s¦some r¦some x: A | x in x.^s» } for «2¦3¦3¦exactly 3» A, 5 Int
check { «no iden & ^r¦some A implies some x: A | no x.s¦^s.^s in ^s¦^s in s.*s» } for «2¦3» A, 2 Int";
    holds_against_brute_force(template, Tuning { closures: false, ..EAGER });
}

#[test]
fn comparisons_of_chosen_integers() {
    let template = "sig A { f: «one¦lone» A, n: «one¦lone» Int }
run { «all¦some¦no¦all» «x: A | let y = x.f¦disj x, y: A» |
    «x.f.n¦y.f.n¦plus[x.f.n, 1]¦(x.f - y).n» «<¦=¦>=¦!=¦in¦>» «y.n¦y.f.n¦0¦-1¦x.f.f.n¦#f¦minus[y.n, 1]»
    «¦and no f & iden¦and x.n < 0¦and x.f.n > x.n» } for «2¦exactly 2» A, 2 Int
check { all x: A | «x.f.n =< x.n or x.n < x.f.n¦x.f.n < 1¦x.f.n = x.f.f.n¦x.f.n >= -2» } for 2 A, 2 Int";
    holds_against_brute_force(template, Tuning { choices: false, ..EAGER });
}

#[test]
fn arithmetic_on_a_count() {
    let template = "sig A { r: lone A }
run { «mul[«3¦-2», #r]¦minus[«1¦3», #A.r]¦div[«3¦-4», #r]¦rem[plus[#r, 3], «2¦0»]¦(#r << 2)¦(3 >> #r)¦mul[#r, #A]»
    «<¦=¦>=¦>» «0¦2¦-2¦3¦mul[2, #A]» «¦and A in A.r¦and no r» } for «3¦exactly 3» A, «3¦4» Int";
    holds_against_brute_force(template, Tuning { tables: false, ..EAGER });
}

/// Only a solver that can go on after a stop looks for a backbone.
#[cfg(cadical)]
#[test]
fn backbones() {
    let template = "sig A {}
«var sig P in A {}¦var sig P in A {} sig Q in A {} fact { one Q }¦var sig P {}»
fact { «#A = 2¦one A¦some A¦#A < 3» and «no P¦one P¦lone P» }
fact { always «(P in P' and lone P' - P)¦(one P' - P or P' = P)¦(no P & P')¦(#P' > #P or no P')» }
run { «eventually #P = 2¦eventually (#P = 2 and after no P)¦some x: A | eventually (x in P and after x not in P)¦\
    always eventually no P and eventually some P¦after after one P and eventually not lone P» }
    for 2 but «2¦2¦3» A, 3 Int, «2¦3» steps";
    holds_against_brute_force(template, Tuning { backbone: false, ..EAGER });
}

/// Asks a solver that knows nothing of temper.
fn is_satisfiable(dimacs: &str) -> bool {
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(dimacs.as_bytes()).expect("the text is DIMACS");
    solver.solve().expect("nothing stops it")
}

#[test]
fn some_cube_is_satisfiable_exactly_when_the_command_is() {
    let mut empty_cubes = 0;
    for seed in seeds() {
        let text = fill(RECORDS, &mut Rng::with_seed(seed));
        let model = model_of(&text);
        let request = Request { cores: Cores::Never, audits: false, ..Request::default() };
        for command in &model.commands {
            let count = 1 + seed as usize % 7;
            let parts = cubes(&model, command, &request, count).expect("the model is small");
            let answers = parts.to_dimacs().map(|part| is_satisfiable(&part)).collect_vec();
            let is_sat = answer(&model, command, &request).verdict == Verdict::Sat;
            assert_eq!((answers.len(), answers.contains(&true)), (count, is_sat), "seed {seed}:\n{text}");
            empty_cubes += usize::from(is_sat && answers.contains(&false));
        }
    }
    assert!(empty_cubes > 0, "no split kept instances out of a part");
}
