//! Quantifiers, comprehensions and sums. A variable over atoms is expanded into cases, and one over integers or over
//! sets becomes bound variables of the logic.

use itertools::Itertools;

use super::declare::Slots;
use super::lower::{Lowerer, Value, multiplicity_of};
use super::relation::{Element, Relation, Row};
use crate::model::{Decl, Expr, Quantifier, Shape, VarId};
use crate::source::Span;
use crate::strategy::Halt;
use crate::strategy::logic::{Num, Prop};

impl Lowerer<'_> {
    pub fn quantified(&mut self, quantifier: Quantifier, decls: &[Decl], body: &Expr) -> Result<Prop, Halt> {
        // `all` is the denial that some value makes the body false.
        let rows = self.satisfying(decls, body, quantifier != Quantifier::All)?;
        if matches!(quantifier, Quantifier::Lone | Quantifier::One) {
            let solutions = self.relation(rows);
            return Ok(self.has_size(&solutions, multiplicity_of(quantifier)));
        }
        let cases = rows.iter().map(|row| self.terms.exists_all(&row.vars, row.guard)).collect_vec();
        Ok(self.terms.any(cases).signed(quantifier == Quantifier::Some))
    }

    pub fn comprehension(&mut self, decls: &[Decl], body: &Expr) -> Result<Relation, Halt> {
        let rows = self.satisfying(decls, body, true)?;
        Ok(self.relation(rows))
    }

    pub fn summed(&mut self, decls: &[Decl], body: &Expr, span: Span) -> Result<Num, Halt> {
        let mut parts = Vec::new();
        let mut cases = Vec::new();
        self.each_case(decls, true, &mut |lowerer, case| {
            let value = lowerer.integer(body)?;
            parts.push(lowerer.sum_over(&case.vars, case.guard, value));
            // Zeros add nothing, however many there are.
            if !case.vars.is_empty() {
                let adds_something = !lowerer.terms.is_zero(value);
                cases.push(Row { guard: lowerer.terms.all([case.guard, adds_something]), ..case });
            }
            Ok(())
        })?;
        for case in &cases {
            self.require_finite_row(case, span);
        }
        Ok(self.terms.total(parts))
    }

    /// The values of the variables for which the body has this truth.
    fn satisfying(&mut self, decls: &[Decl], body: &Expr, truth: bool) -> Result<Vec<Row>, Halt> {
        let mut rows = Vec::new();
        self.each_case(decls, false, &mut |lowerer, case| {
            let both = [case.guard, lowerer.formula(body)?.signed(truth)];
            rows.push(Row { guard: lowerer.terms.all(both), ..case });
            Ok(())
        })?;
        Ok(rows)
    }

    /// Visits rows that cover all values of the variables, each just once if `distinct`, with the variables bound.
    pub fn each_case(&mut self, decls: &[Decl], distinct: bool, visit: Visit<Self>) -> Result<(), Halt> {
        let vars = decls.iter().flat_map(|decl| decl.vars.iter().map(move |&var| (decl, var))).collect_vec();
        self.extend_case(&vars, Row::of(Vec::new(), Prop::TRUE), distinct, visit)
    }

    fn extend_case(
        &mut self,
        vars: &[(&Decl, VarId)],
        case: Row,
        distinct: bool,
        visit: Visit<Self>,
    ) -> Result<(), Halt> {
        let Some((&(decl, var), rest)) = vars.split_first() else { return visit(self, case) };
        // Under `disj`, the earlier variables of the same declaration are the latest bindings.
        let siblings = decl.vars.iter().take_while(|&&other| decl.disjoint && other != var).count();
        let earlier = self.bindings[self.bindings.len() - siblings..].to_vec();
        for (mut row, value) in self.choices(decl, distinct)? {
            for (_, sibling) in &earlier {
                if let Value::Relation(sibling) = &sibling.value {
                    let is_apart = !self.overlap(sibling, &value);
                    row.guard = self.terms.all([row.guard, is_apart]);
                }
            }
            let longer = Row {
                vars: [&case.vars[..], &row.vars].concat(),
                tuple: [&case.tuple[..], &row.tuple].concat(),
                guard: self.terms.all([case.guard, row.guard]),
            };
            if longer.guard != Prop::FALSE {
                let binding = (var, Value::Relation(value));
                let visited =
                    self.with([binding], |it| it.partial(|it| it.extend_case(rest, longer, distinct, visit)))?;
                self.used_for_each(&row, visited);
            }
        }
        Ok(())
    }

    /// The values of one variable. That of a set is told apart from others by the variables that describe it.
    fn choices(&mut self, decl: &Decl, distinct: bool) -> Result<Vec<(Row, Relation)>, Halt> {
        if let Shape::Plain(expr) = &decl.bound.shape
            && decl.is_first_order()
        {
            let domain = self.domain(expr)?;
            let rows = if distinct { self.distinct(&domain) } else { domain.rows.to_vec() };
            let rows = rows.iter().map(|row| row.fresh(self.terms));
            return Ok(rows.map(|row| (row.clone(), Relation::single(&row.tuple))).collect());
        }
        let (value, Slots { vars, constraints, .. }) = self.unknown(&decl.bound, decl.span)?;
        let tuple = vars.iter().map(|&var| Element::Number(self.terms.var(var))).collect();
        Ok(vec![(Row { vars, tuple, guard: self.terms.all(constraints) }, value)])
    }
}

type Visit<'v, L> = &'v mut dyn FnMut(&mut L, Row) -> Result<(), Halt>;
