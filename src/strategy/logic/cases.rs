//! Splits a proposition into cases in which equations can be put to use. Sums then cancel as terms, which a
//! SAT solver would have to work out bit by bit.

use itertools::Itertools;

use super::{Prop, PropNode, Ranges, Substitution, Terms, Var};

const MAX_CASES: usize = 256;

impl Terms {
    /// Tighter ranges that hold the same solutions. `None` if that shows there to be none.
    pub fn narrowed(&self, prop: Prop, ranges: &Ranges) -> Option<Ranges> {
        if prop == Prop::FALSE || ranges.iter().any(|it| it.1.is_empty()) {
            return None;
        }
        let vars = ranges.iter().map(|it| it.0).collect_vec();
        let hull = self.hull(prop, ranges, &vars);
        hull.iter().all(|range| !range.is_empty()).then(|| vars.into_iter().zip(hull).collect())
    }

    /// Propositions that together have the same solutions within the ranges.
    pub fn cases(&mut self, prop: Prop, ranges: &Ranges) -> Vec<Prop> {
        let mut cases = Vec::new();
        self.split(prop, Prop::TRUE, ranges, MAX_CASES, &mut cases);
        cases
    }

    /// `solved` holds the equations whose variable has been replaced in `rest`.
    fn split(&mut self, mut rest: Prop, mut solved: Prop, ranges: &Ranges, most: usize, cases: &mut Vec<Prop>) {
        let vars = ranges.iter().rev().map(|it| it.0).collect_vec();
        while let Some((var, value)) = vars.iter().find_map(|&var| Some((var, self.definition(var, rest)?))) {
            let num = self.var(var);
            let equation = self.equal(num, value);
            solved = self.all([solved, equation]);
            rest = Substitution::one(var, value).prop(self, rest);
        }
        let (whole, mut parts) = (self.all([solved, rest]), self.conjuncts(rest));
        if self.narrowed(whole, ranges).is_none() {
            return;
        }
        let counts = parts.iter().map(|&part| self.defining_cases(part, &vars)).collect_vec();
        let Some((count, at)) =
            (0..parts.len()).filter_map(|at| Some((counts[at]?, at))).min().filter(|it| it.0 <= most)
        else {
            return cases.push(whole);
        };
        for denied in self.conjuncts(!parts.remove(at)) {
            let case = self.all(parts.iter().copied().chain([!denied]));
            self.split(case, solved, ranges, most / count, cases);
        }
    }

    /// The number of cases of a disjunction, if at least half of them give the value of a variable.
    fn defining_cases(&mut self, prop: Prop, vars: &[Var]) -> Option<usize> {
        if prop.is_positive() || !matches!(self[prop], PropNode::All(_)) {
            return None;
        }
        let denied = self.conjuncts(!prop);
        let defining = denied.iter().filter(|&&it| vars.iter().any(|&var| self.definition(var, !it).is_some())).count();
        (denied.len() > 1 && 2 * defining >= denied.len()).then_some(denied.len())
    }
}
