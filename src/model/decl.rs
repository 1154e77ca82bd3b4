//! The declarations and commands of a typed model.

use std::sync::Arc;

use super::files::Files;
use super::names::Names;
use super::{Bound, Decl, Expr, ExprKind, Multiplicity, ScopeSpec, Type, Unrolling};
use crate::source::{Sources, Span};

macro_rules! index_type {
    ($id:ident, $item:ty, $list:ident $(, $all:ident)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl std::ops::Index<$id> for Model {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        $(impl Model {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len() as u32).map($id)
            }
        })?
    };
}

index_type!(SigId, Sig, sigs, sig_ids);
index_type!(FieldId, Field, fields, field_ids);
index_type!(FuncId, Func, funcs, func_ids);
index_type!(VarId, Var, vars);

impl SigId {
    pub const UNIV: SigId = SigId(0);
    pub const INT: SigId = SigId(1);
    /// `seq/Int`, whose parent is `Int`.
    pub const SEQ_INT: SigId = SigId(2);
    pub const STRING: SigId = SigId(3);

    pub fn is_builtin(self) -> bool {
        self <= SigId::STRING
    }
}

/// A main module with all that it opens. It holds no errors.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub sources: Sources,
    /// The four built-in signatures come first.
    pub sigs: Vec<Sig>,
    pub fields: Vec<Field>,
    pub funcs: Vec<Func>,
    pub vars: Vec<Var>,
    /// The facts of every module, less those appended to signatures.
    pub facts: Vec<Paragraph>,
    pub assertions: Vec<Paragraph>,
    /// The main module's commands, or the default one.
    pub commands: Vec<Command>,
    /// It has no cut-offs unless this model came from [`unroll`](super::unroll).
    pub unrolling: Unrolling,
    /// What each name means, for checking further expressions.
    pub(super) names: Arc<Names>,
    pub(super) files: Arc<Files>,
}

impl Model {
    /// Whether this is a signature that Alloy computes from its extensions, and does not keep as one relation.
    /// An order on such a signature may be empty.
    pub fn is_union_of_parts(&self, set: &Expr) -> bool {
        let ExprKind::Sig(mut sig) = set.kind else { return false };
        while let (true, &[only]) = (self[sig].is_abstract, self[sig].children.as_slice()) {
            sig = only;
        }
        !sig.is_builtin() && !self[sig].children.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct Sig {
    /// The name as declared.
    pub name: String,
    /// The name behind its module's path of aliases, as in `this/Board` and `ordering/Ord`.
    pub label: String,
    /// The declaration's head, from its first qualifier to its name or last parent.
    pub span: Span,
    pub kind: SigKind,
    /// The signatures that extend it, in written order; for `univ`, all top-level ones.
    pub children: Vec<SigId>,
    pub multiplicity: Multiplicity,
    pub is_abstract: bool,
    pub is_private: bool,
    pub is_var: bool,
    /// Set on the abstract signature of an `enum`.
    pub is_enum: bool,
    /// Made by `$` reflection.
    pub is_meta: bool,
    /// Where it is passed to an `exactly` parameter of a module.
    pub made_exact: Option<Span>,
    pub fields: Vec<FieldId>,
    /// Fields declared together behind `disj`.
    pub disjoint_fields: Vec<Vec<FieldId>>,
    /// `this`, in the bounds of its fields and in its fact.
    pub this: VarId,
    /// Holds for each atom of the signature as `this`, in every state.
    pub fact: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SigKind {
    Univ,
    /// A primitive signature. The parent of a top-level one is `univ`.
    Extends(SigId),
    /// `sig S in A + B`
    Subset(Vec<SigId>),
    /// `sig S = A + B`
    Union(Vec<SigId>),
}

impl Sig {
    /// The signature that it extends.
    pub fn parent(&self) -> Option<SigId> {
        match self.kind {
            SigKind::Extends(parent) => Some(parent),
            _ => None,
        }
    }

    pub fn is_top_level(&self) -> bool {
        self.parent() == Some(SigId::UNIV)
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// The whole declaration, which fields declared together share.
    pub span: Span,
    pub owner: SigId,
    /// With the owner's column.
    pub ty: Type,
    pub body: FieldBody,
    /// `f: disj e`: different owners have disjoint values.
    pub disjoint_values: bool,
    pub is_private: bool,
    pub is_var: bool,
}

/// What is said of `this.f`, for each atom of the owner as the owner's `this`, in every state.
#[derive(Clone, Debug)]
pub enum FieldBody {
    Declared(Bound),
    /// `f = e`
    Defined(Expr),
}

/// A function or, when its body is a formula, a predicate.
#[derive(Clone, Debug)]
pub struct Func {
    pub name: String,
    /// The name behind its module's path of aliases, as in `this/wins` and `ordering/next`.
    pub label: String,
    /// The name in the declaration.
    pub span: Span,
    /// A receiver is the first. Bounds here constrain only a `run` of the function.
    pub params: Vec<Decl>,
    pub result: Option<Bound>,
    /// It may call the function itself, which is an error only for a command that reaches it.
    pub body: Expr,
    pub is_private: bool,
}

impl Func {
    pub fn param_vars(&self) -> impl Iterator<Item = VarId> + Clone + '_ {
        self.params.iter().flat_map(|decl| decl.vars.iter().copied())
    }
}

/// A quantified variable, a parameter, a `let` name or a `this`.
#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub span: Span,
    pub ty: Type,
}

/// A fact or an assertion.
#[derive(Clone, Debug)]
pub struct Paragraph {
    pub name: Option<String>,
    /// Its keyword and name.
    pub span: Span,
    pub body: Expr,
}

/// Whether a command looks for an instance or for a counterexample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum CommandKind {
    /// Looks for an instance.
    Run,
    /// Looks for a counterexample.
    Check,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub kind: CommandKind,
    pub label: String,
    pub span: Span,
    pub target: Target,
    /// A closed formula: what a `run` looks for, with its parameters under `some`, or what a
    /// `check` claims, not yet negated.
    pub formula: Expr,
    pub scopes: ScopeSpec,
    /// `expect 1` is `Some(true)`: an instance or a counterexample is hoped for.
    pub expect: Option<bool>,
    /// The command before this one in a chain `c1 => c2`.
    pub previous: Option<Box<Command>>,
}

/// What a command names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Block,
    Func(FuncId),
    /// An index into [`Model::assertions`].
    Assertion(usize),
}

impl Model {
    /// What people call a signature: its bare name, unless one of another module has that name too.
    pub fn short_label(&self, id: SigId) -> &str {
        let Sig { name, label, .. } = &self[id];
        let is_alone = || !id.is_builtin() && self.sigs.iter().filter(|other| other.name == *name).count() == 1;
        label.strip_prefix("this/").unwrap_or_else(|| if is_alone() { name } else { label })
    }
}
