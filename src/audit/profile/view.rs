//! Shows each field and subset signature as a reader thinks of it: as a relation in one state.
//!
//! The column of states is taken off, and so is the owner if it is a `one sig`. So `var mark: Cell -> Player` in a
//! `one sig Game`, and `mark: Cell -> Player` in an ordered `State`, are both a relation from `Cell` to `Player`.

use itertools::Itertools;

use super::Declared;
use crate::model::machine::{Part, Time};
use crate::model::{
    BinaryOp, Decl, Expr, ExprKind, FieldBody, FieldId, Model, Multiplicity, Quantifier, Shape, SigId, Type, VarId,
};

/// Relations with more columns are left out.
const MAX_COLUMNS: usize = 5;

/// The model with a variable for each column that a question may bind.
pub fn with_variables(model: &Model) -> (Model, Vec<VarId>) {
    let mut model = model.clone();
    let span = model.commands[0].span;
    let variables = (0..MAX_COLUMNS).map(|_| model.new_var("x", Type::of(SigId::UNIV), span)).collect();
    (model, variables)
}

pub struct Views<'a> {
    pub model: &'a Model,
    pub time: Option<&'a Time<'a>>,
    /// The user's subset signatures, and then the fields.
    pub all: Vec<View>,
    variables: Vec<VarId>,
}

pub struct View {
    pub subject: Declared,
    /// Its value in the present state, which [`View::sometimes`] binds.
    pub value: Expr,
    /// Its value in the next state, if it changes. Both are then step formulas' terms.
    pub next: Option<Expr>,
    /// The signature of each column.
    pub sigs: Vec<SigId>,
    /// `None` for a signature.
    pub owner: Option<SigId>,
    moment: Moment,
}

/// Where a view is read.
#[derive(Clone)]
enum Moment {
    /// In the one state of a static model, or at an atom that is no state.
    Only,
    /// In any state of a trace.
    OfTrace,
    /// At any of these atoms.
    OfOrder(Decl),
}

impl View {
    /// Closes a formula about the view: it holds in some state.
    pub fn sometimes(&self, formula: Expr) -> Expr {
        let span = self.subject.span;
        match &self.moment {
            Moment::Only => formula,
            Moment::OfTrace => formula.eventually(),
            Moment::OfOrder(state) => formula.quantified(Quantifier::Some, std::slice::from_ref(state), span),
        }
    }

    /// Whether the two are read at the same moments, and have the same columns.
    pub fn is_like(&self, other: &View) -> bool {
        self.sigs == other.sigs
            && self.owner == other.owner
            && std::mem::discriminant(&self.moment) == std::mem::discriminant(&other.moment)
    }
}

impl<'a> Views<'a> {
    pub fn new(model: &'a Model, time: Option<&'a Time<'a>>, variables: Vec<VarId>) -> Views<'a> {
        let mut views = Views { model, time, all: Vec::new(), variables };
        let subsets = views.own_sigs().filter(|&sig| model[sig].parent().is_none()).map(|sig| views.of_sig(sig));
        let fields = views.own_sigs().flat_map(|sig| &model[sig].fields).filter_map(|&field| views.of_field(field));
        views.all = subsets.chain(fields).collect();
        views
    }

    pub fn own_sigs(&self) -> impl Iterator<Item = SigId> + use<'a> {
        let model = self.model;
        model
            .sig_ids()
            .filter(|&id| !id.is_builtin() && !model[id].is_meta && !model.sources.in_library(model[id].span))
    }

    pub fn of_sig(&self, sig: SigId) -> View {
        let model = self.model;
        let value = self.set(sig);
        View {
            subject: Declared { name: model.short_label(sig).to_owned(), span: model[sig].span },
            next: model[sig].is_var.then(|| value.in_next_state()),
            sigs: vec![self.common_sig(&value.ty, 0)],
            value,
            owner: None,
            moment: self.moment(),
        }
    }

    fn of_field(&self, id: FieldId) -> Option<View> {
        let model = self.model;
        let field = &model[id];
        let FieldBody::Declared(bound) = &field.body else { return None };
        let mut declared = vec![Some(field.owner)];
        declared_sigs(&bound.shape, &mut declared);
        let column = |(index, sig): (usize, Option<SigId>)| sig.unwrap_or_else(|| self.common_sig(&field.ty, index));
        let mut sigs = declared.into_iter().enumerate().map(column).collect_vec();
        let mut value = model.field_expr(id, field.span);
        let owner = &model[field.owner];
        let state_column = self.time.filter(|time| time.parts.contains(&Part::Field(id)));
        let mut state_column = state_column.and_then(|time| time.state_column(Part::Field(id)));
        if owner.multiplicity == Multiplicity::One && !owner.is_var && state_column != Some(0) {
            value = self.set(sigs.remove(0)).binary(BinaryOp::Join, value);
            state_column = state_column.map(|column| column - 1);
        }
        let subject = Declared { name: format!("{}.{}", model.short_label(field.owner), field.name), span: field.span };
        let next = field.is_var.then(|| value.in_next_state());
        let view = View { subject, value, next, sigs, owner: Some(field.owner), moment: self.moment() };
        let view = match state_column {
            Some(column) => self.at_state(view, column),
            None => view,
        };
        (view.sigs.len() <= MAX_COLUMNS).then_some(view)
    }

    /// The view without its column of states, if that is at one of its ends and is not the only one.
    fn at_state(&self, mut view: View, column: usize) -> View {
        let Some((time, order)) = self.time.and_then(|time| Some((time, time.order.as_ref()?))) else { return view };
        let last = view.sigs.len() - 1;
        if last == 0 || (column != 0 && column != last) {
            return view;
        }
        let states = view.sigs.remove(column);
        let whole = view.value.clone();
        let at = |state: Expr| match column {
            0 => state.binary(BinaryOp::Join, whole.clone()),
            _ => whole.binary(BinaryOp::Join, state),
        };
        View {
            value: at(self.model.var_expr(order.now, view.subject.span)),
            // A field that only some kinds of state have comes and goes with them.
            next: time.state(1).filter(|_| states == order.sig).map(at),
            moment: Moment::OfOrder(Decl::atom_of(order.now, self.set(states))),
            ..view
        }
    }

    fn moment(&self) -> Moment {
        if self.model.is_mutable() { Moment::OfTrace } else { Moment::Only }
    }

    /// The smallest primitive signature that holds a column of the type.
    fn common_sig(&self, ty: &Type, column: usize) -> SigId {
        let ancestors = |sig: SigId| std::iter::successors(Some(sig), |&sig| self.model[sig].parent());
        let sigs = ty.products().iter().map(|product| product[column]).collect_vec();
        let holds_all = |&outer: &SigId| sigs.iter().all(|&sig| ancestors(sig).contains(&outer));
        sigs.first().and_then(|&first| ancestors(first).find(holds_all)).unwrap_or(SigId::UNIV)
    }

    pub fn set(&self, sig: SigId) -> Expr {
        self.model.sig_expr(sig, self.model.commands[0].span)
    }

    pub fn name(&self, sig: SigId) -> &'a str {
        if sig.is_builtin() { &self.model[sig].name } else { self.model.short_label(sig) }
    }

    /// Whether its atoms are values such as numbers, strings and the members of an enum, which anything may share.
    pub fn is_value(&self, sig: SigId) -> bool {
        let children = &self.model[sig].children;
        let is_single = |sig: &SigId| self.model[*sig].multiplicity == Multiplicity::One;
        let is_enumeration = self.model[sig].is_abstract && !children.is_empty() && children.iter().all(is_single);
        sig.is_builtin() || is_single(&sig) || is_enumeration
    }

    /// Says that the formula holds for some atom of each set, which it is given in order.
    pub fn for_some(&self, sets: &[Expr], formula: impl FnOnce(&[Expr]) -> Expr) -> Expr {
        let span = self.model.commands[0].span;
        let vars = self.variables.iter().zip(sets);
        let decls = vars.map(|(&var, set)| Decl::atom_of(var, set.clone())).collect_vec();
        let atoms = decls.iter().map(|decl| self.model.var_expr(decl.vars[0], span)).collect_vec();
        formula(&atoms).quantified(Quantifier::Some, &decls, span)
    }
}

/// Adds, for each column of the shape, the signature that is written there, if it is just one.
fn declared_sigs(shape: &Shape, sigs: &mut Vec<Option<SigId>>) {
    match shape {
        Shape::Plain(expr) => match &expr.kind {
            ExprKind::Sig(sig) => sigs.push(Some(*sig)),
            _ => sigs.extend(std::iter::repeat_n(None, expr.ty.arity())),
        },
        Shape::Arrow(arrow) => {
            declared_sigs(&arrow.left, sigs);
            declared_sigs(&arrow.right, sigs);
        }
        Shape::Seq(element) => {
            sigs.push(Some(SigId::SEQ_INT));
            declared_sigs(element, sigs);
        }
    }
}
