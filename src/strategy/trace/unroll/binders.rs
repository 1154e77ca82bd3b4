//! Quantifiers, comprehensions and sums. A variable over states or moves is expanded, and any other stays a variable.

use super::rows::{Columns, Moment, Rows};
use super::{End, Meaning, Place, Truth, Unroller, is_false};
use crate::model::{Bound, Decl, Expr, Quantifier, Shape, VarId};
use crate::problem::Halt;
use crate::strategy::trace::obstacle;

/// One choice of atoms of time for the variables that take them.
#[derive(Clone)]
pub(super) struct Binding {
    pub place: Place,
    /// For each variable, its atom of time if it has one.
    columns: Columns,
    /// The other variables.
    pub decls: Vec<Decl>,
    /// That the atoms lie in their ranges.
    pub guard: Truth,
    /// Whether the range of a variable is not known.
    pub is_open: bool,
}

impl Unroller<'_> {
    pub(super) fn bindings(&self, decls: &[Decl], place: &Place) -> Result<Vec<Binding>, Halt> {
        let guard = self.build.known(true);
        let mut bindings =
            vec![Binding { place: place.clone(), columns: Columns::new(), decls: Vec::new(), guard, is_open: false }];
        for decl in decls {
            for (index, &var) in decl.vars.iter().enumerate() {
                let mut extended = Vec::new();
                for binding in &bindings {
                    extended.extend(self.extended(binding, decl, var)?);
                }
                if decl.disjoint {
                    for binding in &mut extended {
                        self.keep_apart(binding, var, &decl.vars[..index]);
                    }
                }
                extended.retain(|binding| !is_false(&binding.guard.may));
                bindings = extended;
            }
        }
        Ok(bindings)
    }

    fn keep_apart(&self, binding: &mut Binding, var: VarId, others: &[VarId]) {
        for &other in others {
            let env = &binding.place.env;
            if let (Meaning::Value(a), Meaning::Value(b)) = (env.get(var), env.get(other)) {
                binding.guard = self.build.all([binding.guard.clone(), self.are_apart(a, b)]);
            }
        }
    }

    /// The ways to bind one more variable.
    fn extended(&self, binding: &Binding, decl: &Decl, var: VarId) -> Result<Vec<Binding>, Halt> {
        let bound_to = |value: Rows, column: Option<Moment>| {
            let mut binding = binding.clone();
            binding.place.env = binding.place.env.with(var, Meaning::Value(value));
            binding.columns.push(column);
            binding
        };
        let kept = |bound: Option<Bound>| {
            let value = bound.as_ref().map(|_| self.build.var(self.layout.model, var));
            let mut binding = bound_to(self.algebra.plain(decl.bound.shape.arity(), value), None);
            match bound {
                Some(bound) => binding.decls.push(Decl { vars: vec![var], disjoint: false, bound, span: decl.span }),
                None => binding.is_open = true,
            }
            binding
        };
        let (Shape::Plain(range), true) = (&decl.bound.shape, decl.is_first_order()) else {
            return Ok(vec![kept(self.bound(&decl.bound, &binding.place)?)]);
        };
        let rows = self.assuming(&binding.guard, || self.relation(range, &binding.place))?;
        let mut found = Vec::new();
        for row in &rows {
            let Some(moment) = row.columns[0] else { continue };
            let mut expanded = bound_to(vec![self.algebra.atom(moment, self.build.known(true))], Some(moment));
            expanded.guard = self.build.all([expanded.guard, row.guard.clone()]);
            found.push(expanded);
        }
        if found.len() < rows.len() {
            found.push(kept(self.algebra.expression(&rows, 1).map(|range| Decl::atom_of(var, range).bound)));
        }
        Ok(found)
    }

    fn bound(&self, bound: &Bound, place: &Place) -> Result<Option<Bound>, Halt> {
        let mut sets = Vec::new();
        bound.shape.for_each_expr(&mut |set| sets.push(self.value(set, place)));
        let sets: Option<Vec<Expr>> = sets.into_iter().collect::<Result<_, _>>()?;
        let Some(mut sets) = sets.map(Vec::into_iter) else { return Ok(None) };
        Ok(Some(bound.map(&mut |_| sets.next().expect("there is one for each set"))))
    }

    /// Within `all m: Move | …` the move exists, so `m.taken` needs no condition.
    pub(super) fn assuming<T>(&self, guard: &Truth, work: impl FnOnce() -> T) -> T {
        let before = self.assumed.borrow().len();
        self.assumed.borrow_mut().extend(guard.may.conjuncts().into_iter().cloned());
        let result = work();
        self.assumed.borrow_mut().truncate(before);
        result
    }

    pub(super) fn body(&self, binding: &Binding, body: &Expr) -> Result<Truth, Halt> {
        let is_newest = self.window.end == End::Open && binding.columns.contains(&Some(Moment::state(self.last())));
        self.assuming(&binding.guard, || match is_newest {
            true => self.once_settled(body, &binding.place),
            false => self.formula(body, &binding.place),
        })
    }

    fn is_met(&self, binding: &Binding, body: &Expr) -> Result<Truth, Halt> {
        Ok(self.build.all([binding.guard.clone(), self.body(binding, body)?]))
    }

    pub(super) fn quantified(
        &self,
        quantifier: Quantifier,
        decls: &[Decl],
        body: &Expr,
        place: &Place,
    ) -> Result<Truth, Halt> {
        let build = self.build;
        let is_counting = matches!(quantifier, Quantifier::One | Quantifier::Lone);
        if is_counting && decls.iter().all(Decl::is_first_order) {
            return Ok(self.algebra.sized(quantifier, &self.comprehension(decls, body, place)?));
        }
        if is_counting {
            return Err(obstacle("`one` and `lone` over sets or relations cannot be followed", body.span));
        }
        let mut cases = Vec::new();
        for binding in self.bindings(decls, place)? {
            let (inner, mut case) = match quantifier {
                Quantifier::All => (quantifier, build.implication(&binding.guard, &self.body(&binding, body)?)),
                _ => (Quantifier::Some, self.is_met(&binding, body)?),
            };
            // Past the end of the window, a range may be empty or hold anything.
            match inner {
                Quantifier::All if binding.is_open => case = build.any([build.unknown(), case]),
                _ if binding.is_open => case = build.all([build.unknown(), case]),
                _ => {}
            }
            let [must, may] = [case.must, case.may].map(|body| build.quantified(inner, &binding.decls, &body));
            cases.push(Truth { must, may });
        }
        Ok(match quantifier {
            Quantifier::All => build.all(cases),
            Quantifier::No => build.negation(&build.any(cases)),
            _ => build.any(cases),
        })
    }

    pub(super) fn comprehension(&self, decls: &[Decl], body: &Expr, place: &Place) -> Result<Rows, Halt> {
        let build = self.build;
        let mut rows = Vec::new();
        for binding in self.bindings(decls, place)? {
            let is_met = self.is_met(&binding, body)?;
            if binding.columns.iter().all(Option::is_some) {
                rows.push(self.algebra.row(binding.columns, is_met, None));
            } else if !is_false(&is_met.may) {
                let condition = is_met.exact().filter(|_| !binding.is_open);
                let tuples = condition.map(|condition| build.comprehension(&binding.decls, condition));
                rows.push(self.algebra.row(binding.columns, build.known(true), tuples));
            }
        }
        Ok(self.algebra.union(rows))
    }

    pub(super) fn sum(&self, decls: &[Decl], body: &Expr, place: &Place) -> Result<Option<Expr>, Halt> {
        let build = self.build;
        let mut terms = Vec::new();
        for binding in self.bindings(decls, place)? {
            let term = self.assuming(&binding.guard, || self.number(body, &binding.place))?;
            let (Some(term), Some(guard), false) = (term, binding.guard.exact(), binding.is_open) else {
                return Ok(None);
            };
            terms.push(build.sum(&binding.decls, &build.choice(guard, &term, &build.literal(0))));
        }
        Ok(Some(build.total(terms)))
    }
}
