//! An instance in Alloy's instance XML, which Alloy's visualizer opens.

use itertools::Itertools;

use super::{Checked, title};
use crate::instance::{Atom, Instance, Relation, State};
use crate::model::{FieldId, Model, Multiplicity, SigId, SigKind, Type};
use crate::source::SourceFile;

pub fn xml(checked: Checked, instance: &Instance) -> String {
    let model = checked.model;
    let (min_trace, max_trace) = match checked.outcome.scopes.as_ref().and_then(|scopes| scopes.steps) {
        Some(steps) => (i64::from(steps.min), steps.max.map_or(i32::MAX.into(), i64::from)),
        None => (-1, -1),
    };
    let head = format!(
        r#"<instance bitwidth="{}" maxseq="{}" mintrace="{min_trace}" maxtrace="{max_trace}" command="{}" filename="{}" tracelength="{}" backloop="{}">"#,
        instance.bitwidth,
        instance.max_seq,
        escaped(&title(checked.command())),
        location(model.sources.file(Default::default())),
        instance.states.len(),
        instance.loop_to.unwrap_or(0),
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

/// Alloy's evaluator finds a source in the XML only under its canonical path.
fn location(file: &SourceFile) -> String {
    escaped(&std::fs::canonicalize(&file.name).map_or(file.name.clone(), |path| path.display().to_string()))
}

/// Pure ASCII. The control characters that XML cannot hold become spaces.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' | '\r' => escaped += &format!("&#x{:04x};", character as u32),
            '\0'..=' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            '!'..='~' => escaped.push(character),
            _ => escaped += &format!("&#x{:04x};", character as u32),
        }
    }
    escaped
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
        sig.children.iter().for_each(|&child| self.sig(child, state));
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
        let (label, parent) = (escaped(&sig.label), parent.unwrap_or_default());
        self.text += &format!("\n<sig label=\"{label}\" ID=\"{number}\"{parent}{flags}>\n");
        for own in
            state.sig(id).iter().filter(|atom| sig.children.iter().all(|&child| !state.sig(child).contains(*atom)))
        {
            self.text += &format!("   {}\n", self.atom(own[0]));
        }
        if let SigKind::Subset(parents) | SigKind::Union(parents) = &sig.kind {
            let types = self.types(parents);
            self.text += &format!("   {types}\n");
        }
        self.text += "</sig>\n";
        sig.fields.iter().for_each(|&field| self.field(field, state));
    }

    fn field(&mut self, id: FieldId, state: &State) {
        let field = &self.model[id];
        let (number, owner) = (self.id(Item::Field(id)), self.id(Item::Sig(field.owner)));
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
        format!("<atom label=\"{}\"/>", escaped(&self.instance.name(atom)))
    }

    fn types(&mut self, sigs: &[SigId]) -> String {
        sigs.iter().map(|&sig| format!("<type ID=\"{}\"/>", self.id(Item::Sig(sig)))).join(" ")
    }
}
