//! The static model on which plays are searched: the user's model without its time, and a field for each slot of each
//! state. Takes formulas over those fields, and gives an instance of them.

use itertools::Itertools;

use super::layout::{Frame, Layout, root_of};
use super::obstacle;
use super::unroll::Builder;
use crate::budget::Budget;
use crate::eval::{Env, Evaluator, Failure, Value};
use crate::instance::{Atom, Instance, Tuple};
use crate::model::{
    BinaryOp, Bound, CommandKind, Expr, ExprKind, Field, FieldBody, FieldId, Goal, Model, Multiplicity, Paragraph,
    Quantifier, Shape, Sig, SigId, SigKind, Type, Var, VarId,
};
use crate::problem::{FixedOrders, Halt, Scopes, Size};
use crate::solve::Query;
use crate::solve::shrink::{Aim, shrink};
use crate::source::Span;

/// The most tuples that one slot may hold.
const MAX_TUPLES: usize = 10_000;

/// Which instance is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Any,
    /// It is re-checked too, since it will be shown.
    Smallest,
}

pub struct Stage {
    pub model: Model,
    scopes: Scopes,
    pub frames: Vec<Frame>,
    /// The signatures and fields that do not change, but that the facts may leave open.
    pub statics: Vec<Expr>,
    /// A formula cannot name an atom unless it is a `one sig`. Each of these holds one of the others, or none.
    names: Vec<Expr>,
}

/// Adds a top-level signature.
pub fn add_sig(model: &mut Model, name: &str, multiplicity: Multiplicity, span: Span) -> SigId {
    let id = SigId(model.sigs.len() as u32);
    let this = add_var(model, "this", Type::of(id), span);
    model.sigs[SigId::UNIV.0 as usize].children.push(id);
    model.sigs.push(Sig {
        name: name.to_owned(),
        label: format!("this/{name}"),
        span,
        kind: SigKind::Extends(SigId::UNIV),
        children: Vec::new(),
        multiplicity,
        is_abstract: false,
        is_private: false,
        is_var: false,
        is_enum: false,
        is_meta: false,
        made_exact: None,
        fields: Vec::new(),
        disjoint_fields: Vec::new(),
        this,
        fact: None,
    });
    id
}

pub fn add_var(model: &mut Model, name: &str, ty: Type, span: Span) -> VarId {
    model.vars.push(Var { name: name.to_owned(), span, ty });
    VarId(model.vars.len() as u32 - 1)
}

/// `value` is the type without the owner's column.
pub fn add_field(model: &mut Model, owner: SigId, name: &str, bound: Bound, value: &Type) -> FieldId {
    let id = FieldId(model.fields.len() as u32);
    let products = value.products().iter().map(|product| [owner].iter().chain(product).copied().collect()).collect();
    model.sigs[owner.0 as usize].fields.push(id);
    model.fields.push(Field {
        name: name.to_owned(),
        span: model[owner].span,
        owner,
        ty: Type::Relation { arity: value.arity() + 1, products },
        body: FieldBody::Declared(bound),
        disjoint_values: false,
        is_private: false,
        is_var: false,
    });
    id
}

/// `lone sig`
pub fn optional(build: &Builder, sig: SigId) -> Bound {
    Bound { multiplicity: Multiplicity::Lone, shape: Shape::Plain(build.sig(sig)) }
}

/// The model with no fact about time.
pub fn without_timed_facts(layout: &Layout) -> Model {
    let mut model = layout.model.clone();
    let timeless = |body: &Expr| {
        let parts = body.conjuncts().into_iter().filter(|part| !layout.mentions_time(part));
        Expr::all_of(parts.cloned(), body.span)
    };
    for fact in model.facts.iter_mut().filter(|fact| !layout.model.sources.in_library(fact.span)) {
        fact.body = timeless(&fact.body);
    }
    for (id, sig) in layout.model.sig_ids().zip(&mut model.sigs) {
        sig.fact = sig.fact.as_ref().filter(|_| layout.family_of(id).is_none()).map(timeless);
    }
    model
}

/// The nearest `one sig` that holds the atoms of a primitive signature.
fn naming_sig(model: &Model, sig: SigId) -> Option<SigId> {
    let mut lineage = std::iter::successors(Some(sig), |&sig| model[sig].parent());
    lineage.find(|&sig| model[sig].multiplicity == Multiplicity::One)
}

/// The names of the atoms of a signature in their written order; `None` unless each is a `one sig`.
pub fn atom_names(model: &Model, sig: SigId) -> Option<Vec<String>> {
    let declared = &model[sig];
    if declared.multiplicity == Multiplicity::One && !declared.is_var {
        return Some(vec![declared.name.clone()]);
    }
    if sig.is_builtin() || !declared.is_abstract || declared.children.is_empty() {
        return None;
    }
    let names: Option<Vec<_>> = declared.children.iter().map(|&child| atom_names(model, child)).collect();
    Some(names?.concat())
}

/// Whether some atoms of this top-level signature are no `one sig`.
pub fn has_nameless_atoms(model: &Model, root: SigId) -> bool {
    model.sig_ids().filter(|&id| model[id].parent().is_some() && root_of(model, id) == Some(root)).any(|id| {
        let has_own_atoms = !model[id].is_abstract || model[id].children.is_empty();
        has_own_atoms && !id.is_builtin() && naming_sig(model, id).is_none()
    })
}

impl Stage {
    pub fn new(layout: &Layout, build: &Builder, query: &Query, states: usize) -> Result<Stage, Halt> {
        let mut stage = Stage {
            model: without_timed_facts(layout),
            scopes: Scopes { steps: None, ..query.scopes.clone() },
            frames: Vec::new(),
            statics: Vec::new(),
            names: Vec::new(),
        };
        stage.remove_time(layout, build)?;
        let holder = add_sig(&mut stage.model, "Play", Multiplicity::One, query.goal.span);
        stage.scopes.sigs.push(Some(Size { atoms: 1, exact: true }));
        for index in 0..states {
            let mut frame = Frame::new();
            for slot in &layout.slots {
                let name = format!("{}{index}", slot.name);
                frame.push(match &slot.bound {
                    Some(bound) => stage.add_value(build, holder, &name, bound.clone(), &slot.ty),
                    None => {
                        let flag = stage.add_value(build, holder, &name, optional(build, holder), &Type::of(holder));
                        build.sized(Quantifier::Some, &flag)
                    }
                });
            }
            stage.frames.push(frame);
        }
        for &root in &layout.model[SigId::UNIV].children {
            if layout.family_of(root).is_none() && has_nameless_atoms(layout.model, root) {
                stage.add_names(build, holder, root);
            }
        }
        Ok(stage)
    }

    /// Leaves the signatures of states and moves without atoms, and what changes without tuples.
    fn remove_time(&mut self, layout: &Layout, build: &Builder) -> Result<(), Halt> {
        let original = layout.model;
        self.model.facts.retain(|fact| !layout.mentions_time(&fact.body));
        for (id, sig) in original.sig_ids().zip(&mut self.model.sigs) {
            if layout.family_of(id).is_some() || sig.is_var {
                sig.multiplicity = Multiplicity::Set;
                sig.is_var = false;
                sig.made_exact = None;
                let size = &mut self.scopes.sigs[id.0 as usize];
                *size = size.map(|_| Size { atoms: 0, exact: false });
            } else if !id.is_builtin() {
                self.statics.push(build.sig(id));
            }
        }
        for (id, field) in original.field_ids().zip(&mut self.model.fields) {
            if layout.role_of(id).is_some() {
                field.body = FieldBody::Defined(build.empty(field.ty.arity() - 1));
                field.is_var = false;
                field.disjoint_values = false;
            } else if matches!(field.body, FieldBody::Declared(_)) {
                self.statics.push(build.field(original, id));
            }
        }
        match self.model.declaration_roots().into_iter().find(|root| layout.mentions_time(root)) {
            Some(root) => {
                Err(obstacle("this declaration of something fixed depends on something that changes", root.span))
            }
            None => Ok(()),
        }
    }

    fn add_value(&mut self, build: &Builder, holder: SigId, name: &str, bound: Bound, ty: &Type) -> Expr {
        let field = add_field(&mut self.model, holder, name, bound, ty);
        build.binary(BinaryOp::Join, &build.sig(holder), &build.field(&self.model, field))
    }

    /// Every instance can give its atoms names, so the facts that say how leave out no play.
    fn add_names(&mut self, build: &Builder, holder: SigId, root: SigId) {
        let count = self.scopes.of(root).map_or(0, |size| size.atoms);
        let mut add =
            |index| self.add_value(build, holder, &format!("name{index}"), optional(build, root), &Type::of(root));
        let names = (0..count).map(&mut add).collect_vec();
        let span = self.model[root].span;
        let mut laws = vec![build.equal(&build.sig(root), &build.union(1, names.clone()))];
        laws.push(Expr::formula(ExprKind::Disjoint(names.clone()), span));
        for (earlier, later) in names.iter().map(|name| build.sized(Quantifier::Some, name)).tuple_windows() {
            laws.push(build.implies(&later, &earlier));
        }
        self.model.facts.push(Paragraph { name: None, span, body: build.and(laws) });
        self.names.extend(names);
    }

    /// `query` is that of the check, and gives the settings and the budget.
    pub fn find(&self, query: &Query, formula: Expr, pick: Pick) -> Result<Option<Instance>, Halt> {
        let goal = Goal { kind: CommandKind::Run, formula, ..query.goal.clone() };
        let query = Query {
            model: &self.model,
            goal,
            scopes: self.scopes.clone(),
            orders: FixedOrders::OfFacts,
            ..query.clone()
        };
        let problem = query.problem()?;
        let mut search = query.side_search(&problem);
        let Ok(mut found) = search.attempt(1, &[])? else { return Ok(None) };
        if pick == Pick::Smallest {
            found = shrink(&query, &mut search, &[], found, Aim::Everything, 0);
        }
        let instance = search.instance(&self.model, &found)?;
        if pick == Pick::Smallest {
            query.recheck(&instance)?;
        }
        Ok(Some(instance))
    }

    pub fn reader<'a>(&'a self, instance: &'a Instance, budget: &'a Budget) -> Reader<'a> {
        Reader { model: &self.model, instance, names: &self.names, budget }
    }
}

/// Reads values from an instance.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub model: &'a Model,
    pub instance: &'a Instance,
    pub names: &'a [Expr],
    pub budget: &'a Budget,
}

impl Reader<'_> {
    fn value(&self, expr: &Expr) -> Result<Value, Halt> {
        let mut evaluator = Evaluator::new(self.model, self.instance, false, self.budget);
        evaluator.value(expr, &Env::default(), 0).map_err(|failure| match failure {
            Failure::Stopped(stop) => stop.into(),
            Failure::Undecided { span, why } => Halt::limit(format!("`{}` {why}", self.model.sources.excerpt(span))),
        })
    }

    pub fn holds(&self, formula: &Expr) -> Result<bool, Halt> {
        Ok(matches!(self.value(formula)?, Value::Formula(true)))
    }

    pub fn tuples(&self, relation: &Expr) -> Result<Vec<Tuple>, Halt> {
        let Value::Relation(value) = self.value(relation)? else { unreachable!("it is a relation") };
        let too_large = |_| Halt::limit(format!("a field has more than {MAX_TUPLES} tuples"));
        Ok(value.list(MAX_TUPLES).map_err(too_large)?.to_vec())
    }

    /// An expression for one tuple.
    pub fn tuple(&self, build: &Builder, atoms: &[Atom]) -> Result<Expr, Halt> {
        let atoms: Vec<Expr> = atoms.iter().map(|&atom| self.atom(build, atom)).try_collect()?;
        Ok(atoms.into_iter().reduce(|a, b| build.binary(BinaryOp::Product, &a, &b)).expect("a tuple has an atom"))
    }

    fn atom(&self, build: &Builder, atom: Atom) -> Result<Expr, Halt> {
        let sig = match atom {
            Atom::Int(value) => return Ok(build.as_set(&build.literal(value))),
            Atom::Object(index) => self.instance.objects[index as usize].sig,
        };
        if let Some(sig) = naming_sig(self.model, sig) {
            return Ok(build.sig(sig));
        }
        for name in self.names {
            if self.tuples(name)?.iter().any(|tuple| tuple[0] == atom) {
                return Ok(name.clone());
            }
        }
        Err(obstacle(format!("a game cannot hold {}", self.instance.name(atom)), self.model[sig].span))
    }

    /// An expression that has the value which this one has here, and that depends on the names alone.
    pub fn constant(&self, build: &Builder, expr: &Expr) -> Result<Expr, Halt> {
        if expr.ty == Type::Formula {
            return Ok(build.truth(self.holds(expr)?));
        }
        let tuples: Vec<Expr> = self.tuples(expr)?.iter().map(|tuple| self.tuple(build, tuple)).try_collect()?;
        Ok(build.union(expr.ty.arity(), tuples))
    }

    /// Says that these expressions are as they are here, and that the same names are in use.
    pub fn pinned<'e>(&self, build: &Builder, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Expr, Halt> {
        let mut laws = Vec::new();
        for expr in exprs {
            laws.push(build.equal(expr, &self.constant(build, expr)?));
        }
        for name in self.names {
            let size = if self.tuples(name)?.is_empty() { Quantifier::No } else { Quantifier::Some };
            laws.push(build.sized(size, name));
        }
        Ok(build.and(laws))
    }
}
