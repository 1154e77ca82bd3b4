//! An instance in Alloy's instance XML, which Alloy's visualizer opens.

use itertools::Itertools;

use super::inert::is_obeyed;
use super::{Checked, title};
use crate::instance::{Atom, Instance, Relation, State, Tuple};
use crate::model::{FieldId, Model, Multiplicity, SigId, SigKind, Type};
use crate::source::SourceFile;

/// `locate` gives the path of a source from its name. Alloy's evaluator finds one only under its canonical path.
pub fn xml(checked: Checked, instance: &Instance, locate: impl Fn(&str) -> String) -> String {
    let location = |file: &SourceFile| escaped(&locate(&file.name));
    let model = checked.model;
    let (min_trace, max_trace) = match checked.outcome.scopes.as_ref().and_then(|scopes| scopes.steps) {
        Some(steps) => (i64::from(steps.min), steps.max.map_or(i32::MAX.into(), i64::from)),
        None => (-1, -1),
    };
    let length = instance.states.len();
    let loop_start = instance.loop_to.unwrap_or(0);
    // Alloy 6.2.0 needs `looplength`, and Sterling `backloop`.
    let head = format!(
        r#"<instance bitwidth="{}" maxseq="{}" mintrace="{min_trace}" maxtrace="{max_trace}" command="{}" filename="{}" tracelength="{length}" looplength="{}" backloop="{loop_start}">"#,
        instance.bitwidth,
        instance.max_seq,
        escaped(&title(checked.command())),
        location(model.sources.file(Default::default())),
        length - loop_start,
    );
    let mut writer = Writer { model, instance, text: String::new(), mentioned: Vec::new() };
    writer.text += concat!("<alloy builddate=\"temper ", env!("CARGO_PKG_VERSION"), "\">\n");
    for state in &instance.states {
        writer.text += &format!("\n{head}\n");
        writer.state(state);
        writer.text += "\n</instance>\n";
    }
    for file in model.sources.files().filter(|file| !file.library) {
        writer.text += &format!("\n<source filename=\"{}\" content=\"{}\"/>\n", location(file), escaped(&file.text));
    }
    writer.text + "\n</alloy>\n"
}

/// The value of an attribute. The control characters that XML cannot hold become spaces.
fn escaped(text: &str) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let allowed = text.replace(is_forbidden, " ");
    let mut value = String::new();
    for character in html_escape::encode_double_quoted_attribute(&allowed).chars() {
        // A reader turns a tab or a line end into a space, unless it is written as a reference.
        if character.is_control() || is_obeyed(character) {
            value += &format!("&#x{:04x};", u32::from(character));
        } else {
            value.push(character);
        }
    }
    value
}

fn flags(flags: &[(&str, bool)]) -> String {
    flags.iter().filter(|(_, set)| *set).map(|(name, _)| format!(" {name}=\"yes\"")).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Sig(SigId),
    Field(FieldId),
    Skolem(usize),
}

struct Writer<'a> {
    model: &'a Model,
    instance: &'a Instance,
    text: String,
    /// An item's ID is its position here.
    mentioned: Vec<Item>,
}

impl Writer<'_> {
    fn id(&mut self, item: Item) -> usize {
        self.mentioned.iter().position(|known| *known == item).unwrap_or_else(|| {
            self.mentioned.push(item);
            self.mentioned.len() - 1
        })
    }

    fn state(&mut self, state: &State) {
        let model = self.model;
        self.sig(SigId::UNIV, state);
        for sig in model.sig_ids().filter(|&sig| matches!(model[sig].kind, SigKind::Subset(_) | SigKind::Union(_))) {
            self.sig(sig, state);
        }
        for (index, skolem) in self.instance.skolems(model).iter().enumerate() {
            let id = self.id(Item::Skolem(index));
            self.text += &format!("\n<skolem label=\"{}\" ID=\"{id}\">\n", escaped(&skolem.name));
            self.tuples(&skolem.value, &skolem.ty);
            self.text += "</skolem>\n";
        }
    }

    /// Writes the signature behind its extensions and before its fields.
    fn sig(&mut self, id: SigId, state: &State) {
        let sig = &self.model[id];
        for &child in &sig.children {
            self.sig(child, state);
        }
        let number = self.id(Item::Sig(id));
        let parent = sig.parent().map(|parent| format!(" parentID=\"{}\"", self.id(Item::Sig(parent))));
        let flags = flags(&[
            ("builtin", id.is_builtin()),
            ("abstract", sig.is_abstract && !id.is_builtin()),
            ("one", sig.multiplicity == Multiplicity::One),
            ("lone", sig.multiplicity == Multiplicity::Lone),
            ("some", sig.multiplicity == Multiplicity::Some),
            ("private", sig.is_private),
            ("meta", sig.is_meta),
            ("exact", matches!(sig.kind, SigKind::Union(_))),
            ("enum", sig.is_enum),
            ("var", sig.is_var),
        ]);
        let label = escaped(&sig.label);
        let parent = parent.unwrap_or_default();
        self.text += &format!("\n<sig label=\"{label}\" ID=\"{number}\"{parent}{flags}>\n");
        let is_own = |atom: &&Tuple| sig.children.iter().all(|&child| !state.sig(child).contains(*atom));
        for own in state.sig(id).iter().filter(is_own) {
            self.text += &format!("   {}\n", self.atom(own[0]));
        }
        if let SigKind::Subset(parents) | SigKind::Union(parents) = &sig.kind {
            let types = self.types(parents);
            self.text += &format!("   {types}\n");
        }
        self.text += "</sig>\n";
        for &field in &sig.fields {
            self.field(field, state);
        }
    }

    fn field(&mut self, id: FieldId, state: &State) {
        let field = &self.model[id];
        let number = self.id(Item::Field(id));
        let owner = self.id(Item::Sig(field.owner));
        let flags =
            flags(&[("private", field.is_private), ("meta", self.model[field.owner].is_meta), ("var", field.is_var)]);
        self.text +=
            &format!("\n<field label=\"{}\" ID=\"{number}\" parentID=\"{owner}\"{flags}>\n", escaped(&field.name));
        self.tuples(state.field(id), &field.ty);
        self.text += "</field>\n";
    }

    fn tuples(&mut self, relation: &Relation, ty: &Type) {
        for tuple in relation {
            self.text += &format!("   <tuple> {} </tuple>\n", tuple.iter().map(|&atom| self.atom(atom)).join(" "));
        }
        // A reader learns the arity from the types, so there is always one.
        let anything = [vec![SigId::UNIV; ty.arity()].into()];
        for product in if ty.products().is_empty() { &anything } else { ty.products() } {
            let types = self.types(product);
            self.text += &format!("   <types> {types} </types>\n");
        }
    }

    fn atom(&self, atom: Atom) -> String {
        let string = match atom {
            Atom::Object(index) => self.instance.objects[index as usize].string.as_ref(),
            Atom::Int(_) => None,
        };
        // To Alloy a string's atom is its very text between quotes, with no backslashes added.
        let label = string.map_or_else(|| self.instance.name(atom), |text| format!("\"{text}\"").into());
        format!("<atom label=\"{}\"/>", escaped(&label))
    }

    fn types(&mut self, sigs: &[SigId]) -> String {
        sigs.iter().map(|&sig| format!("<type ID=\"{}\"/>", self.id(Item::Sig(sig)))).join(" ")
    }
}
