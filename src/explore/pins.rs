//! Writes the constraints by which a new instance keeps parts of the shown one, atom for atom.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::instance::{Atom, Instance, Relation, Rows, Tuple, Window};
use crate::model::{BinaryOp, Expr, ExprKind, FieldId, Model, SigId, Type};
use crate::problem::Given;
use crate::solve::Query;
use crate::source::Span;

#[derive(Clone)]
pub struct Pins<'a> {
    /// The user's, with a variable for each value that is named.
    pub model: Model,
    shown: &'a Instance,
    given: Given,
    /// The atoms in what is kept.
    kept: BTreeSet<Atom>,
}

impl<'a> Pins<'a> {
    pub fn new(model: &Model, shown: &'a Instance) -> Pins<'a> {
        let given = Given { objects: shown.objects.clone(), ..Given::default() };
        Pins { model: model.clone(), shown, given, kept: BTreeSet::new() }
    }

    /// The new instance has the same tuples in these windows.
    pub fn keeping(mut self, windows: &[Window]) -> Pins<'a> {
        for window in windows {
            self.keep(window);
        }
        self
    }

    /// A closed formula, but for what [`Pins::atom`] has given.
    pub fn require(&mut self, formula: Expr) {
        self.given.formulas.push(formula);
    }

    /// An expression that stands for this very atom.
    pub fn atom(&mut self, atom: Atom, span: Span) -> Expr {
        self.value(1, Relation::from([Tuple::from_iter([atom])]), span)
    }

    /// The query with these constraints.
    pub fn on<'q>(&'q self, query: &Query<'q>) -> Query<'q> {
        Query { model: &self.model, given: Arc::new(self.given.clone()), ..query.clone() }
    }

    /// Atoms are numbered within their signature, so a new one could take the name of one that was kept.
    pub fn restore_names(&self, found: &mut Instance) {
        let is_kept = |object: usize| self.kept.contains(&Atom::Object(object as u32));
        let old_objects = self.shown.objects.iter().enumerate();
        let mut taken: BTreeSet<String> =
            old_objects.filter(|&(at, _)| is_kept(at)).map(|(_, it)| it.name.clone()).collect();
        for (at, object) in found.objects.iter_mut().enumerate().filter(|(_, it)| it.string.is_none()) {
            if is_kept(at) && self.shown.objects[at].sig == object.sig {
                object.name.clone_from(&self.shown.objects[at].name);
            } else if let Some((stem, _)) = object.name.rsplit_once('$') {
                let mut names = (0..).map(|number| format!("{stem}${number}"));
                object.name = names.find(|name| taken.insert(name.clone())).expect("numbers do not run out");
            }
        }
    }

    fn value(&mut self, arity: usize, tuples: Relation, span: Span) -> Expr {
        let var = self.model.new_var("kept", Type::Relation { arity, products: Vec::new() }, span);
        self.given.values.push((var, tuples));
        self.model.var_expr(var, span)
    }

    fn keep(&mut self, window: &Window) {
        let whole = self.relation(window.relation);
        let span = whole.span;
        let tuples: Relation = window.tuples(self.shown).cloned().collect();
        self.kept.extend(tuples.iter().flatten());
        let seen = match window.rows {
            Rows::All => whole,
            Rows::With { column: 0, atom } => self.atom(atom, span).binary(BinaryOp::DomainRestriction, whole),
            Rows::With { atom, .. } => whole.binary(BinaryOp::RangeRestriction, self.atom(atom, span)),
            Rows::Under { owner, atom } => {
                let owner = self.atom(owner, span);
                let row =
                    self.atom(atom, span).binary(BinaryOp::DomainRestriction, owner.binary(BinaryOp::Join, whole));
                owner.binary(BinaryOp::Product, row)
            }
        };
        let value = self.value(seen.ty.arity(), tuples, span);
        let equation = Expr::formula(ExprKind::Equal(seen, value), span);
        self.require((0..window.position).fold(equation, |formula, _| formula.in_next_state()));
    }

    fn relation(&self, number: usize) -> Expr {
        let model = &self.model;
        match number.checked_sub(model.sigs.len()) {
            Some(field) => model.field_expr(FieldId(field as u32), model.fields[field].span),
            None => model.sig_expr(SigId(number as u32), model.sigs[number].span),
        }
    }
}
