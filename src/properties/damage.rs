//! The evaluator rejects an instance that has been damaged, and says where.

use pretty_assertions::assert_eq;

use super::model_of;
use crate::answer::{Request, answer};
use crate::budget::Budget;
use crate::eval::{Rejection, recheck};
use crate::instance::{Atom, Instance, Object, Relation};
use crate::model::{Model, SigId};

const STATIC: &str = "
    abstract sig Node { weight: one Int, key: disj one Key, disj left, right: lone Leaf }
    one sig Root extends Node {}
    sig Leaf extends Node {} { no left + right }
    sig Key {}
    sig Marked in Leaf {}
    fact { Root.weight = 3 }
    run { some Root.left and no Marked } for 2 Node, exactly 2 Key";

const TEMPORAL: &str = "
    sig Fixed {}
    var sig Here {}
    var sig Inner extends Here {}
    var sig There {}
    check { not (one Here and no Inner + There and after always (one Here and no Inner + There)) }
    for 1 but exactly 2 steps";

struct Subject<'a> {
    model: &'a Model,
    instance: Instance,
}

impl Subject<'_> {
    fn sig(&mut self, state: usize, name: &str) -> &mut Relation {
        let index = self.model.sigs.iter().position(|sig| sig.name == name).expect("the model has the signature");
        &mut self.instance.states[state].sigs[index]
    }

    fn field(&mut self, name: &str) -> &mut Relation {
        let index = self.model.fields.iter().position(|field| field.name == name).expect("the model has the field");
        &mut self.instance.states[0].fields[index]
    }

    fn atom(&mut self, sig: &str) -> Atom {
        self.sig(0, sig).first().expect("the signature has an atom")[0]
    }

    fn new_atom(&mut self) -> Atom {
        self.instance.objects.push(Object { name: "new".into(), sig: SigId::UNIV, string: None });
        Atom::Object(self.instance.objects.len() as u32 - 1)
    }

    fn put(&mut self, state: usize, sigs: &[&str], atom: Atom) {
        for sig in sigs {
            self.sig(state, sig).insert([atom][..].into());
        }
    }

    fn set(&mut self, field: &str, owner: &str, value: Option<Atom>) {
        let owner = self.atom(owner);
        self.field(field).retain(|tuple| tuple[0] != owner);
        self.field(field).extend(value.map(|value| [owner, value][..].into()));
    }

    fn point(&mut self, field: &str, owner: &str, target: &str) {
        let target = self.atom(target);
        self.set(field, owner, Some(target));
    }
}

/// The start of the source text that is blamed, and the reason.
fn rejection(text: &str, damage: impl FnOnce(&mut Subject)) -> String {
    let model = model_of(text);
    let outcome = answer(&model, &model.commands[0], &Request::default());
    let mut subject = Subject { model: &model, instance: outcome.instances[0].clone() };
    damage(&mut subject);
    let scopes = outcome.scopes.expect("the command has scopes");
    match recheck(&model, &model.commands[0].goal(), &scopes, &subject.instance, false, &Budget::default()) {
        Ok(()) => "accepted".into(),
        Err(Rejection::Violated { span, what }) => format!("{}: {what}", model.sources.excerpt(span)),
        Err(other) => format!("{other:?}"),
    }
}

#[track_caller]
fn assert_rejected(text: &str, reason: &str, damage: impl FnOnce(&mut Subject)) {
    let found = rejection(text, damage);
    assert!(found.contains(reason), "expected `{reason}` in `{found}`");
}

#[test]
fn undamaged_instances_pass() {
    assert_eq!([STATIC, TEMPORAL].map(|text| rejection(text, |_| {})), ["accepted"; 2]);
}

#[test]
fn damaged_signatures() {
    let moved = |sigs: &'static [&'static str], from: &'static str| {
        move |it: &mut Subject| {
            let atom = if from.is_empty() { it.new_atom() } else { it.atom(from) };
            it.put(0, sigs, atom);
        }
    };
    assert_rejected(STATIC, "sig Node: it is abstract", moved(&["Node"], ""));
    assert_rejected(STATIC, "Leaf extends Node: it holds an atom that does not belong", moved(&["Leaf"], "Key"));
    assert_rejected(STATIC, "Marked in Leaf: it holds an atom that does not belong", moved(&["Marked"], "Root"));
    assert_rejected(STATIC, "two signatures share an atom", moved(&["Leaf"], "Root"));
    assert_rejected(STATIC, "Root extends Node: it has the wrong number", moved(&["Node", "Root"], ""));
    let keys = "sig Key {} run {} for exactly 2 Key";
    assert_rejected(keys, "the size of `Key` is outside its scope", moved(&["Key"], ""));
    assert_rejected(keys, "the size of `Key` is outside its scope", |it| drop(it.sig(0, "Key").pop_last()));
}

#[test]
fn damaged_fields() {
    assert_rejected(STATIC, "weight: one Int: a field breaks", |it| it.set("weight", "Leaf", None));
    assert_rejected(STATIC, "weight: one Int: a field breaks", |it| it.set("weight", "Key", Some(Atom::Int(0))));
    assert_rejected(STATIC, "an unknown atom", |it| it.set("weight", "Leaf", Some(Atom::Int(8))));
    assert_rejected(STATIC, "lone Leaf: a field breaks", |it| it.point("right", "Root", "Root"));
    assert_rejected(STATIC, "share a tuple", |it| it.point("right", "Root", "Leaf"));
    assert_rejected(STATIC, "key: disj one Key", |it| {
        ["Root", "Leaf"].iter().for_each(|node| it.point("key", node, "Key"))
    });
}

#[test]
fn false_facts_and_goals() {
    assert_rejected(STATIC, "no left + right: a signature's fact", |it| it.point("left", "Leaf", "Leaf"));
    assert_rejected(STATIC, "Root.weight = 3: a fact", |it| it.set("weight", "Root", Some(Atom::Int(2))));
    assert_rejected(STATIC, "some Root.left: the goal", |it| it.set("left", "Root", None));
    assert_rejected(TEMPORAL, "the assertion holds", |it| it.sig(1, "Here").clear());
}

#[test]
fn damaged_traces() {
    assert_rejected(TEMPORAL, "outside the scope", |it| it.instance.loop_to = Some(2));
    assert_rejected(TEMPORAL, "outside the scope", |it| drop(it.instance.states.pop()));
    assert_rejected(TEMPORAL, "Fixed: it changes", |it| {
        let atom = it.new_atom();
        it.put(1, &["Fixed"], atom);
    });
    assert_rejected(TEMPORAL, "Inner extends Here: an atom moves", |it| {
        let atom = it.atom("Here");
        it.put(1, &["Inner"], atom);
    });
    assert_rejected(TEMPORAL, "an atom moves between it and another", |it| {
        let atom = it.atom("Here");
        it.sig(1, "Here").clear();
        it.put(1, &["There"], atom);
    });
}
