//! The edits that need no new part: another operator, an operator dropped, operands swapped or grouped anew, and
//! other declarations of variables.

use itertools::{Itertools, iproduct};

use super::parts::{Ends, Stock};
use super::vocabulary::QUANTIFIERS;
use crate::compare::repair::screen::Var;
use crate::compare::repair::term::{Op, Term, Test};
use crate::model::*;

const MULTIPLICITIES: [Multiplicity; 4] =
    [Multiplicity::Set, Multiplicity::Lone, Multiplicity::One, Multiplicity::Some];

impl Stock<'_> {
    /// Other terms for the place of this one. Some may not fit there.
    pub fn reshaped(&self, term: &Term) -> Vec<Term> {
        let mut terms = self.siblings(term).into_iter().filter_map(|op| self.maker.with_op(term, op)).collect_vec();
        if !matches!(term.op, Op::Let(_) | Op::Brackets | Op::Block) && !term.is_declaration() {
            let operands = term.shown_operands().map(|(_, operand)| operand).filter(|it| !it.is_declaration());
            terms.extend(operands.flat_map(|operand| [operand.clone(), operand.bare().clone()]));
        }
        match (&term.op, &term.operands[..]) {
            (Op::Block, parts) if parts.len() > 1 => terms.extend(self.without_a_part(parts)),
            (Op::Binary(_) | Op::Connective(_) | Op::TemporalBinary(_) | Op::Call(_), [left, right]) => {
                terms.extend(self.maker.make(term.op.clone(), &[right, left]));
                terms.extend(self.regrouped(&term.op, left, right));
            }
            (Op::Test { .. }, [left, right]) => terms.extend(self.tests_as_sizes(&term.op, left, right)),
            (Op::Size(_), [set]) => terms.extend(self.sizes_as_tests(set.bare())),
            (Op::Binder { .. }, [decls, body]) => {
                for var in decls.declared() {
                    terms.extend(self.without_var(term, var));
                    terms.extend(self.over_other_sigs(term, var));
                }
                terms.extend(self.swapped_with_inner(term, body.bare()));
            }
            (Op::Temporal(_) | Op::Not, [body]) => terms.extend(self.swapped_with_inner(term, body.bare())),
            _ => {}
        }
        terms
    }

    /// The other operators that take the same operands.
    fn siblings(&self, term: &Term) -> Vec<Op> {
        let vocabulary = &self.vocabulary;
        let mut ops = match (&term.op, &term.operands[..]) {
            (Op::Unary(_), _) => vocabulary.on_a_set.clone(),
            (Op::Binary(_), _) => vocabulary.on_two_sets.clone(),
            (Op::Not | Op::Temporal(_), _) => vocabulary.on_a_formula.clone(),
            (Op::Connective(_) | Op::TemporalBinary(_), _) => vocabulary.on_two_formulas.clone(),
            (Op::Size(_), _) => vocabulary.sizes.clone(),
            (Op::Test { .. }, [left, right]) => vocabulary.tests_between(Ends::of(left), Ends::of(right)).to_vec(),
            (Op::Mapping(..), _) => mappings().collect(),
            (&Op::Binder { has_bar, .. }, _) => QUANTIFIERS.map(|quantifier| Op::Binder { quantifier, has_bar }).into(),
            (Op::Decl { vars, is_disjoint }, _) => self.other_declarations(vars, *is_disjoint),
            (Op::Call(func), _) => self.similar_funcs(*func),
            _ => Vec::new(),
        };
        ops.retain(|op| *op != term.op);
        ops
    }

    fn other_declarations(&self, vars: &[Var], is_disjoint: bool) -> Vec<Op> {
        let mut ops = Vec::new();
        if vars.len() > 1 {
            ops.push(Op::Decl { vars: vars.to_vec(), is_disjoint: !is_disjoint });
        }
        if let (&[only], Some(name)) = (vars, self.text.spare_names().next_back()) {
            let vars = vec![only, Var { name, ..only }];
            ops.extend([false, true].map(|is_disjoint| Op::Decl { vars: vars.clone(), is_disjoint }));
        }
        ops
    }

    /// Those of its module of the library that take as many arguments and give the same sort, as `lt` and `lte` do.
    fn similar_funcs(&self, called: FuncId) -> Vec<Op> {
        let model = self.maker.model;
        let outline = |id: FuncId| {
            let func = &model[id];
            (func.label.strip_suffix(&func.name), func.param_vars().count(), func.result.is_some(), func.is_private)
        };
        let is_similar =
            |&func: &FuncId| model.sources.in_library(model[func].span) && outline(func) == outline(called);
        model.func_ids().filter(is_similar).map(Op::Call).collect()
    }

    fn without_a_part(&self, parts: &[Term]) -> Vec<Term> {
        let fewer = parts.iter().combinations(parts.len() - 1);
        fewer.filter_map(|parts| self.maker.make(Op::Block, &parts)).collect()
    }

    /// As if the brackets stood elsewhere.
    fn regrouped(&self, op: &Op, left: &Term, right: &Term) -> Vec<Term> {
        let maker = self.maker;
        let is_alike = |inner: &Term| matches!(inner.op, Op::Binary(_) | Op::Connective(_) | Op::TemporalBinary(_));
        let mut terms = Vec::new();
        let inner = left.bare();
        let reaches_right = is_alike(inner) || matches!(inner.op, Op::Not | Op::Temporal(_) | Op::Binder { .. });
        if reaches_right && let Some(last) = inner.operands.last() {
            let longer = maker.make(op.clone(), &[last, right]);
            terms.extend(longer.and_then(|longer| maker.with_operand(inner, inner.operands.len() - 1, longer)));
        }
        let inner = right.bare();
        if is_alike(inner) {
            let longer = maker.make(op.clone(), &[left, &inner.operands[0]]);
            terms.extend(longer.and_then(|longer| maker.with_operand(inner, 0, longer)));
        }
        terms
    }

    /// Of `a in b`: `b in a`, `some a & b`, `no a`, and `a in A -> one B` where `b` is a product.
    fn tests_as_sizes(&self, op: &Op, left: &Term, right: &Term) -> Vec<Term> {
        let maker = self.maker;
        let tests = self.vocabulary.tests_between(Ends::of(left), Ends::of(right));
        let mut terms = tests.iter().filter_map(|test| maker.make(test.clone(), &[right, left])).collect_vec();
        let joined = [BinaryOp::Intersection, BinaryOp::Difference, BinaryOp::Join].map(Op::Binary);
        let joined = joined.into_iter().filter_map(|op| maker.make(op, &[left, right]));
        let sets = joined.chain([left.clone(), right.clone()]).collect_vec();
        terms.extend(
            iproduct!(&self.vocabulary.sizes, &sets).filter_map(|(size, set)| maker.make(size.clone(), &[set])),
        );
        if matches!(op, Op::Test { test: Test::In, .. })
            && let (Op::Binary(BinaryOp::Product), [from, to]) = (&right.bare().op, &right.bare().operands[..])
        {
            terms.extend(mappings().filter_map(|mapping| maker.make(mapping, &[left, from, to])));
        }
        terms
    }

    /// Of `some a & b`: `a in b`, `a = b` and so on.
    fn sizes_as_tests(&self, set: &Term) -> Vec<Term> {
        let (Op::Binary(_), [left, right]) = (&set.op, &set.operands[..]) else { return Vec::new() };
        let tests = self.vocabulary.tests_between(Ends::of(left), Ends::of(right));
        tests.iter().filter_map(|test| self.maker.make(test.clone(), &[left, right])).collect()
    }

    /// Of `always all x: A | p`: `all x: A | always p`, and the like.
    fn swapped_with_inner(&self, outer: &Term, inner: &Term) -> Option<Term> {
        if !matches!(inner.op, Op::Binder { .. } | Op::Temporal(_) | Op::Not) {
            return None;
        }
        let [outer_body, inner_body] = [outer, inner].map(|term| term.operands.len() - 1);
        let moved = self.maker.with_operand(outer, outer_body, inner.operands[inner_body].clone())?;
        self.maker.with_operand(inner, inner_body, moved)
    }

    /// The quantifier without one of its variables. Its range or another of the variables stands in for it.
    fn without_var(&self, binder: &Term, var: Var) -> Vec<Term> {
        let maker = self.maker;
        let decls = &binder.operands[0];
        let others = decls.declared().into_iter().filter(|other| *other != var && other.kinds.meets(var.kinds));
        let range = declaration_of(decls, var).map(|decl| decl.operands[0].clone());
        let stand_ins = others.filter_map(|other| maker.make(Op::Var(other), &[])).chain(range);
        let with = |stand_in: Term| {
            let replace = |term: &Term| (term.op == Op::Var(var)).then(|| stand_in.clone());
            let body = maker.rewritten(&binder.operands[1], &replace)?;
            match self.declaring_all_but(decls, var) {
                Some(fewer) => maker.make(binder.op.clone(), &[&maker.rewritten(&fewer, &replace)?, &body]),
                None => Some(body),
            }
        };
        stand_ins.filter_map(with).collect()
    }

    /// `None` if that leaves nothing.
    fn declaring_all_but(&self, decls: &Term, dropped: Var) -> Option<Term> {
        match (&decls.op, &decls.operands[..]) {
            (Op::Decl { vars, is_disjoint }, _) if vars.contains(&dropped) => {
                let vars = vars.iter().copied().filter(|var| *var != dropped).collect_vec();
                let is_disjoint = *is_disjoint && vars.len() > 1;
                if vars.is_empty() { None } else { self.maker.with_op(decls, Op::Decl { vars, is_disjoint }) }
            }
            (Op::Decls, [left, right]) => match [left, right].map(|side| self.declaring_all_but(side, dropped)) {
                [Some(left), Some(right)] => self.maker.make(Op::Decls, &[&left, &right]),
                [left, right] => left.or(right),
            },
            _ => Some(decls.clone()),
        }
    }

    /// The quantifier with the variable, and those declared with it, ranging over an unrelated signature.
    fn over_other_sigs(&self, binder: &Term, var: Var) -> Vec<Term> {
        let maker = self.maker;
        let Some(decl) = declaration_of(&binder.operands[0], var).filter(|decl| decl.declared()[0] == var) else {
            return Vec::new();
        };
        let vars = decl.declared();
        let over = |sig: &Term| {
            let kinds = sig.table.first_kinds();
            let rename = |old: Var| if vars.contains(&old) { Var { kinds, ..old } } else { old };
            // No atom can lie outside the old kinds or the new ones while the range is empty.
            let emptied = maker.with_operand(decl, 0, maker.make(Op::Empty { arity: 1 }, &[])?)?;
            let renamed = maker.with_operand(&maker.renamed(&emptied, &rename)?, 0, sig.clone())?;
            let replace = |term: &Term| match term.op {
                Op::Var(old) => maker.make(Op::Var(rename(old)), &[]),
                _ => (term.op == decl.op).then(|| renamed.clone()),
            };
            maker.rewritten(binder, &replace)
        };
        let is_unrelated = |name: &&Term| matches!(name.op, Op::Sig(_)) && !name.table.first_kinds().meets(var.kinds);
        self.vocabulary.names.iter().filter(is_unrelated).filter_map(over).collect()
    }

    /// Of `p[A]`: `all x: A | p[x]` and `some x: A | p[x]`, for each signature that the formula mentions.
    pub fn quantified(&self, formula: &Term, scope: &[Term]) -> Vec<Term> {
        let maker = self.maker;
        let is_free = |name: &u32| scope.iter().all(|other| !matches!(other.op, Op::Var(var) if var.name == *name));
        let Some(name) = self.text.spare_names().find(is_free) else { return Vec::new() };
        let sigs = formula.subterms().into_iter().filter(|part| matches!(part.op, Op::Sig(_))).unique_by(|sig| &sig.op);
        let over = |(sig, quantifier): (&Term, Quantifier)| {
            let var = Var { name, kinds: sig.table.first_kinds() };
            let decl = maker.make(Op::Decl { vars: vec![var], is_disjoint: false }, &[sig])?;
            let replace = |part: &Term| if part.op == sig.op { maker.make(Op::Var(var), &[]) } else { None };
            maker.make(Op::Binder { quantifier, has_bar: true }, &[&decl, &maker.rewritten(formula, &replace)?])
        };
        iproduct!(sigs, [Quantifier::All, Quantifier::Some]).filter_map(over).collect()
    }
}

fn declaration_of(decls: &Term, var: Var) -> Option<&Term> {
    match &decls.op {
        Op::Decl { vars, .. } => vars.contains(&var).then_some(decls),
        _ => decls.operands.iter().find_map(|inner| declaration_of(inner, var)),
    }
}

fn mappings() -> impl Iterator<Item = Op> {
    iproduct!(MULTIPLICITIES, MULTIPLICITIES).map(|(from, to)| Op::Mapping(from, to))
}
