//! Puts a problem together: declarations, then facts, then the goal, then the passes over them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::acyclic::acyclic_relations;
use super::atoms::Atoms;
use super::overflow::OverflowPass;
use super::skolem::SkolemPass;
use super::{Columns, Halt, Input, Keyed, Member, Op, Problem, Relation, Role, Term, Terms};
use crate::budget::Budget;
use crate::instance::{Atom, Instance, Tuple};
use crate::model::{FieldId, FuncId, Model, SigId, VarId};

/// A problem in the making. Its methods are spread over the modules beside this one, by topic.
pub(super) struct Builder<'a> {
    pub input: Input<'a>,
    pub model: &'a Model,
    pub budget: &'a Budget,
    pub terms: Terms,
    pub atoms: Atoms,
    pub classes: Vec<Vec<u32>>,
    pub keyed: Vec<Keyed>,
    pub ordered: FxHashSet<u32>,
    pub filled: Vec<SigId>,
    pub relations: Vec<Relation>,
    pub sigs: Vec<Option<Term>>,
    pub fields: Vec<Option<Term>>,
    pub strings: FxHashMap<Arc<str>, Term>,
    /// The fields that a total order or a key fixes, and the identities of the facts that an order settles.
    pub fixed_fields: FxHashMap<FieldId, Term>,
    pub fixed_orders: FxHashSet<usize>,
    /// What declarations and scopes say.
    pub declared: Vec<Term>,
    pub selectors: FxHashMap<Member, u32>,
    pub skolem_names: FxHashMap<VarId, String>,

    // Where lowering stands.
    pub values: FxHashMap<VarId, Term>,
    pub calls: FxHashMap<(FuncId, Vec<Term>), Term>,
    /// The innermost function or command, after which skolems are named.
    pub caller: Option<&'a str>,
    /// The fields whose bounds are being lowered.
    pub unfinished: Vec<FieldId>,
    /// The level of the next binder.
    pub depth: u8,
    pub nesting: u32,
    pub steps: usize,
}

/// The goal must not reach a recursive call; see [`super::Reach`].
pub fn build<'a>(input: Input<'a>, budget: &'a Budget) -> Result<Problem, Halt> {
    let Input { model, goal, .. } = input;
    let mut builder = Builder::new(input, budget)?;
    builder.make_keyed_objects()?;
    builder.declare_primitives();
    builder.declare_given_strings()?;
    builder.fix_keys()?;
    builder.fix_orders()?;
    let sigs = model.sig_ids().map(|sig| builder.declare_sig(sig)).try_collect()?;
    let fields: Vec<Term> = model.field_ids().map(|field| builder.field(field)).try_collect()?;
    // What they force is constant in all that is encoded after them.
    let mut stated = builder.given_constraints()?;
    for fact in &model.facts {
        stated.push(builder.constraint(&fact.body, Role::Fact, true)?);
    }
    for sig in model.sig_ids() {
        let Some(fact) = &model[sig].fact else { continue };
        let law = |builder: &mut Builder, _: Term| builder.constraint(fact, Role::Fact, true);
        stated.push(builder.within(fact, |builder| builder.for_each_this(sig, law))?);
    }
    builder.caller = Some(&goal.name);
    stated.push(builder.constraint(&goal.formula, Role::Goal, goal.is_positive())?);
    builder.pad_strings()?;
    if let Some(kept) = input.kept {
        stated.push(builder.keep(kept, &fields));
    }
    Ok(builder.finish(sigs, fields, stated))
}

impl<'a> Builder<'a> {
    fn new(input: Input<'a>, budget: &'a Budget) -> Result<Builder<'a>, Halt> {
        let model = input.model;
        let atoms = Atoms::new(model, input.scopes)?;
        Ok(Builder {
            input,
            model,
            budget,
            terms: Terms::new(input.goal.span),
            classes: atoms.classes(),
            atoms,
            keyed: Vec::new(),
            ordered: FxHashSet::default(),
            filled: Vec::new(),
            relations: Vec::new(),
            sigs: vec![None; model.sigs.len()],
            fields: vec![None; model.fields.len()],
            strings: FxHashMap::default(),
            fixed_fields: FxHashMap::default(),
            fixed_orders: FxHashSet::default(),
            declared: Vec::new(),
            selectors: FxHashMap::default(),
            skolem_names: FxHashMap::default(),
            values: FxHashMap::default(),
            calls: FxHashMap::default(),
            caller: None,
            unfinished: Vec::new(),
            depth: 0,
            nesting: 0,
            steps: 0,
        })
    }

    /// Makes up strings until `String` has as many as its scope asks for.
    fn pad_strings(&mut self) -> Result<(), Halt> {
        let wanted = self.input.scopes.of(SigId::STRING).map_or(0, |size| size.atoms as usize);
        for number in 0.. {
            if self.strings.len() >= wanted {
                break;
            }
            self.string(&format!("String{number}").into())?;
        }
        Ok(())
    }

    /// The fields keep the tuples that they have in an instance at other scopes. Its atoms are
    /// matched with ours by their homes and their order; the matched ones stop being interchangeable.
    fn keep(&mut self, kept: &Instance, fields: &[Term]) -> Term {
        let mut unmatched: Vec<u32> = (0..self.atoms.objects.len() as u32).collect();
        let mut counterpart = |old: &crate::instance::Object| {
            let mut homes = std::iter::successors(Some(old.sig), |&sig| self.model[sig].parent());
            let position = homes.find_map(|home| {
                let mut free = unmatched.iter().map(|&object| &self.atoms.objects[object as usize]);
                free.position(|new| new.home == home && new.string == old.string)
            });
            Some(unmatched.remove(position?))
        };
        let matched: Vec<Option<u32>> = kept.objects.iter().map(&mut counterpart).collect();
        for class in &mut self.classes {
            class.retain(|object| unmatched.binary_search(object).is_ok());
        }
        let translate = |atom: &Atom| match *atom {
            Atom::Object(old) => matched[old as usize].map(Atom::Object),
            int => Some(int),
        };
        let mut laws = Vec::new();
        for (id, (&field, old)) in self.model.field_ids().zip(fields.iter().zip(&kept.states[0].fields)) {
            if !self.fixed_fields.contains_key(&id) {
                let tuples = old.iter().filter_map(|tuple| tuple.iter().map(translate).collect::<Option<Tuple>>());
                let lower = self.constant(self.terms[field].arity, Columns::NONE, tuples.collect());
                laws.push(self.terms.make(Op::Subset, &[lower, field]));
            }
        }
        self.terms.and(laws)
    }

    fn finish(self, sigs: Vec<Term>, mut fields: Vec<Term>, stated: Vec<Term>) -> Problem {
        let Builder { input, mut terms, mut relations, mut declared, mut classes, atoms, .. } = self;
        let Input { scopes, tuning, .. } = input;
        declared.extend(stated);
        if input.no_overflow {
            let ranges = relations.iter_mut().filter_map(|relation| match relation {
                Relation::Unknown { range, .. } => Some(range),
                Relation::Constant(_) => None,
            });
            let mut pass = OverflowPass::default();
            for term in declared.iter_mut().chain(&mut fields).chain(ranges) {
                *term = pass.apply(&mut terms, *term);
            }
        }
        let mut pass = SkolemPass::new(tuning, scopes.bitwidth);
        let mut constraints = Vec::new();
        for constraint in declared {
            let constraint = pass.apply(&mut terms, constraint);
            match &terms[constraint] {
                node if node.op == Op::And => constraints.extend(&node.operands),
                _ => constraints.push(constraint),
            }
        }
        // Plain constraints come first, since what they force simplifies the rest.
        constraints.sort_by_key(|&constraint| terms[constraint].has_quantifier);
        classes.retain(|class| class.len() > 1 && tuning.symmetry);
        let keyed_objects: usize = self.keyed.iter().map(|keyed| keyed.rows.len()).sum();
        let atom_count = atoms.objects.len() - keyed_objects;
        let word_width = match scopes.bitwidth {
            // As in Alloy: enough bits to count all the atoms, and one for the sign.
            0 => (atom_count.max(1) + 1).next_power_of_two().trailing_zeros() as usize + 1,
            bits => bits as usize,
        };
        let ranges = relations.iter().filter_map(|relation| match relation {
            Relation::Unknown { range, .. } => Some(range),
            Relation::Constant(_) => None,
        });
        let roots = constraints.iter().chain(&fields).chain(ranges);
        let lookahead = roots.filter_map(|&root| terms[root].timing.lookahead).max().unwrap_or(0);
        let by_number = self.selectors.into_iter().sorted_by_key(|&(_, number)| number);
        let members = by_number.map(|(member, _)| member).collect();
        Problem {
            lookahead,
            acyclic: acyclic_relations(&terms, &relations, &constraints),
            keyed: self.keyed,
            terms,
            ordered: (0..atoms.objects.len() as u32).map(|object| self.ordered.contains(&object)).collect(),
            filled: self.filled,
            objects: atoms.objects,
            no_overflow: input.no_overflow,
            relations,
            sigs,
            fields,
            constraints,
            classes,
            members,
            skolem_names: self.skolem_names,
            scopes: scopes.clone(),
            word_width,
            tuning,
        }
    }
}
