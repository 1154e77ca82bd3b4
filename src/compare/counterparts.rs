//! Finds the signatures and fields that two versions of a model have in common.
//!
//! They are paired by name. What is left over is taken to be renamed if the other version has just as
//! many left over in the same place and of the same type.

use itertools::Itertools;

use crate::model::{FieldId, Model, Multiplicity, SigId, Type};

/// By the indices of the new model, the old model's counterparts; or the other way round.
#[derive(Clone)]
pub struct Counterparts {
    pub sigs: Vec<Option<SigId>>,
    pub fields: Vec<Option<FieldId>>,
}

impl Counterparts {
    /// What each signature and field of `from` is in `to`.
    pub fn between(from: &Model, to: &Model) -> Counterparts {
        let mut found = Counterparts { sigs: vec![None; from.sigs.len()], fields: vec![None; from.fields.len()] };
        let models = [from, to];
        let is_own = |model: &Model, sig: SigId| sig.is_builtin() || !model.sources.in_library(model[sig].span);
        found.pair_sigs(models, |model, sig, _| is_own(model, sig).then(|| model[sig].label.clone()));
        found.pair_sigs(models, |model, sig, _| is_own(model, sig).then(|| model[sig].name.clone()));
        // A renamed parent makes its children comparable.
        while found.pair_sigs(models, |model, sig, shared| {
            let parent = model[sig].parent().map_or(Some(None), |parent| shared(parent).map(Some))?;
            is_own(model, sig).then_some((parent, model[sig].multiplicity == Multiplicity::One))
        }) {}
        // A module of the library goes by its arguments, whatever its alias.
        found.pair_sigs(models, |model, sig, shared| {
            let columns = model[sig].fields.iter().flat_map(|&field| model[field].ty.products()).flatten();
            let arguments = columns.filter(|&&column| is_own(model, column)).map(|&column| shared(column));
            (!is_own(model, sig)).then(|| (model[sig].name.clone(), arguments.collect_vec()))
        });
        found.pair_fields(models, |model, field, shared| {
            Some((shared(model[field].owner)?, model[field].name.clone(), model[field].ty.arity()))
        });
        found.pair_fields(models, |model, field, _| {
            is_own(model, model[field].owner).then(|| (model[field].name.clone(), model[field].ty.arity()))
        });
        found.pair_fields(models, |model, field, shared| {
            let product = |product: &[SigId]| product.iter().map(|&sig| shared(sig)).collect::<Option<Vec<SigId>>>();
            model[field].ty.products().iter().map(|it| product(it)).collect::<Option<Vec<_>>>()
        });
        found
    }

    /// For a second model that was checked against these very declarations.
    pub fn identical(model: &Model) -> Counterparts {
        Counterparts { sigs: model.sig_ids().map(Some).collect(), fields: model.field_ids().map(Some).collect() }
    }

    pub fn reversed(&self, to: &Model) -> Counterparts {
        let sig = |sig| self.sigs.iter().position(|&it| it == Some(sig)).map(|index| SigId(index as u32));
        let field = |field| self.fields.iter().position(|&it| it == Some(field)).map(|index| FieldId(index as u32));
        Counterparts { sigs: to.sig_ids().map(sig).collect(), fields: to.field_ids().map(field).collect() }
    }

    pub fn sig(&self, sig: SigId) -> Option<SigId> {
        self.sigs[sig.0 as usize]
    }

    pub fn field(&self, field: FieldId) -> Option<FieldId> {
        self.fields[field.0 as usize]
    }

    /// Without the products that the other model has no signatures for.
    pub fn ty(&self, ty: &Type) -> Type {
        let Type::Relation { arity, products } = ty else { return ty.clone() };
        let products = products.iter().filter_map(|product| product.iter().map(|&sig| self.sig(sig)).collect());
        Type::Relation { arity: *arity, products: products.collect() }
    }

    /// Whether any were paired.
    fn pair_sigs<K: PartialEq>(
        &mut self,
        models: [&Model; 2],
        key: impl Fn(&Model, SigId, Shared) -> Option<K>,
    ) -> bool {
        let [from, to] = models;
        let left = from.sig_ids().filter(|&sig| self.sig(sig).is_none());
        let right = to.sig_ids().filter(|&sig| !self.sigs.contains(&Some(sig)));
        let pairs = pairs_by(
            left.filter_map(|sig| Some((key(from, sig, &|it| self.sig(it))?, sig))).collect(),
            right.filter_map(|sig| Some((key(to, sig, &Some)?, sig))).collect(),
        );
        for &(sig, other) in &pairs {
            self.sigs[sig.0 as usize] = Some(other);
        }
        !pairs.is_empty()
    }

    fn pair_fields<K: PartialEq>(&mut self, models: [&Model; 2], key: impl Fn(&Model, FieldId, Shared) -> Option<K>) {
        let [from, to] = models;
        let left = from.field_ids().filter(|&field| self.field(field).is_none());
        let right = to.field_ids().filter(|&field| !self.fields.contains(&Some(field)));
        let pairs = pairs_by(
            left.filter_map(|field| Some((key(from, field, &|it| self.sig(it))?, field))).collect(),
            right.filter_map(|field| Some((key(to, field, &Some)?, field))).collect(),
        );
        for (field, other) in pairs {
            self.fields[field.0 as usize] = Some(other);
        }
    }
}

/// Gives a signature of either model in the numbering of the second.
type Shared<'a> = &'a dyn Fn(SigId) -> Option<SigId>;

/// Pairs, in their order, the items of each key that both lists have equally often.
pub fn pairs_by<K: PartialEq, T: Copy>(left: Vec<(K, T)>, right: Vec<(K, T)>) -> Vec<(T, T)> {
    let with = |list: &[(K, T)], key: &K| list.iter().filter(|it| it.0 == *key).map(|it| it.1).collect_vec();
    let pair = |(index, (key, item)): (usize, &(K, T))| {
        let others = with(&right, key);
        (others.len() == with(&left, key).len()).then(|| (*item, others[with(&left[..index], key).len()]))
    };
    left.iter().enumerate().filter_map(pair).collect()
}
