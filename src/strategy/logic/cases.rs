//! Splits a proposition into cases in which equations can be put to use. Sums then cancel as terms, which a
//! SAT solver would have to work out bit by bit.

use itertools::Itertools;

use super::{Prop, Ranges, Substitution, Terms, Var};

const MAX_CASES: usize = 256;

impl Terms {
    /// Tighter ranges that hold the same solutions. `None` if that shows there to be none.
    pub fn narrowed(&self, prop: Prop, ranges: &Ranges) -> Option<Ranges> {
        if prop == Prop::FALSE || ranges.iter().any(|(_, range)| range.is_empty()) {
            return None;
        }
        let vars = ranges.iter().map(|&(var, _)| var).collect_vec();
        let hull = self.hull(prop, ranges, &vars);
        if hull.iter().any(|range| range.is_empty()) {
            return None;
        }
        Some(vars.into_iter().zip(hull).collect())
    }

    /// Propositions that together have the same solutions within the ranges.
    pub fn cases(&mut self, prop: Prop, ranges: &Ranges) -> Vec<Prop> {
        let mut cases = Vec::new();
        self.split(prop, Prop::TRUE, ranges, MAX_CASES, &mut cases);
        cases
    }

    /// Adds at most `most` cases of `solved and rest`. `solved` holds the equations whose variable has been replaced
    /// in `rest`. They stay part of each case, so the replaced variables keep their values and their ranges.
    fn split(&mut self, mut rest: Prop, mut solved: Prop, ranges: &Ranges, most: usize, cases: &mut Vec<Prop>) {
        let vars = ranges.iter().rev().map(|&(var, _)| var).collect_vec();
        while let Some((var, value)) = vars.iter().find_map(|&var| Some((var, self.definition(var, rest)?))) {
            let num = self.var(var);
            let equation = self.equal(num, value);
            solved = self.all([solved, equation]);
            rest = Substitution::one(var, value).prop(self, rest);
        }
        let whole = self.all([solved, rest]);
        if self.narrowed(whole, ranges).is_none() {
            return;
        }
        let mut parts = self.conjuncts(rest);
        let splits = (0..parts.len()).filter_map(|place| Some((self.defining_cases(parts[place], &vars)?, place)));
        match splits.min() {
            Some((count, place)) if count <= most => {
                for disjunct in self.disjuncts(parts.remove(place)) {
                    let case = self.all(parts.iter().copied().chain([disjunct]));
                    self.split(case, solved, ranges, most / count, cases);
                }
            }
            _ => cases.push(whole),
        }
    }

    /// The number of cases of a disjunction, if at least half of them give the value of a variable.
    fn defining_cases(&mut self, prop: Prop, vars: &[Var]) -> Option<usize> {
        if !self.is_disjunction(prop) {
            return None;
        }
        let cases = self.disjuncts(prop);
        let defines = |case: &&Prop| vars.iter().any(|&var| self.definition(var, **case).is_some());
        let defining = cases.iter().filter(defines).count();
        (cases.len() > 1 && 2 * defining >= cases.len()).then_some(cases.len())
    }
}
