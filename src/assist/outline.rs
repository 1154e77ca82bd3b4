//! Takes the syntax tree of a file and gives what it declares outside its formulas.

use crate::source::{FileId, Sources, Span};
use crate::syntax::ast::{self, Name, ParagraphKind, Target};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, strum::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Variable,
    Parameter,
    Field,
    Signature,
    Enum,
    /// A value of an enum.
    Value,
    Function,
    Predicate,
    Macro,
    Assertion,
    Fact,
    Command,
    Module,
    Keyword,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub kind: Kind,
    pub name: String,
    /// False for a fact, assertion or command with no name. `name` is then what it starts with.
    pub is_named: bool,
    pub name_span: Span,
    /// The declaration without its body.
    pub head: Span,
    pub whole: Span,
}

impl Symbol {
    /// Whether it belongs to the paragraph that is listed before it.
    pub fn is_member(&self) -> bool {
        matches!(self.kind, Kind::Field | Kind::Value)
    }
}

pub fn add_symbols(symbols: &mut Vec<Symbol>, file: FileId, module: &ast::Module, sources: &Sources) {
    let mut outline = Outline { symbols, sources };
    // The file itself is declared by the empty name at its start.
    let own = Name { text: sources.file(file).name.as_str().into(), span: Span::start_of(file) };
    let header = module.header.as_ref().map_or(own.span, |header| header.span);
    outline.add(Kind::Module, &own, header, header);
    for param in module.header.iter().flat_map(|header| &header.params) {
        outline.add(Kind::Signature, &param.name, header, param.name.span);
    }
    for open in module.opens.iter().filter(|open| !open.is_implied()) {
        if let Some(alias) = &open.alias {
            outline.add(Kind::Module, alias, open.span, open.span);
        }
    }
    for paragraph in &module.paragraphs {
        outline.paragraph(&paragraph.kind, paragraph.span);
    }
}

struct Outline<'a> {
    symbols: &'a mut Vec<Symbol>,
    sources: &'a Sources,
}

impl Outline<'_> {
    fn add(&mut self, kind: Kind, name: &Name, head: Span, whole: Span) {
        self.symbols.push(Symbol {
            kind,
            name: name.text.to_string(),
            is_named: true,
            name_span: name.span,
            head,
            whole,
        });
    }

    fn add_titled(&mut self, kind: Kind, name: Option<&Name>, head: Span, whole: Span) {
        match name {
            Some(name) => self.add(kind, name, head, whole),
            None => {
                let name = self.sources.excerpt(head);
                self.symbols.push(Symbol { kind, name, is_named: false, name_span: head, head, whole });
            }
        }
    }

    fn paragraph(&mut self, paragraph: &ParagraphKind, whole: Span) {
        let before = |body: &ast::Expr| Span { end: body.span.start, ..whole };
        match paragraph {
            ParagraphKind::Sig(sig) => {
                for name in &sig.names {
                    self.add(Kind::Signature, name, sig.fact.as_ref().map_or(whole, before), whole);
                }
                self.decls(Kind::Field, &sig.fields);
            }
            ParagraphKind::Enum(all) => {
                self.add(Kind::Enum, &all.name, whole, whole);
                for value in &all.values {
                    self.add(Kind::Value, value, whole, value.span);
                }
            }
            ParagraphKind::Func(func) => {
                let kind = if func.result.is_some() { Kind::Function } else { Kind::Predicate };
                self.add(kind, &func.name, before(&func.body), whole);
                self.decls(Kind::Parameter, &func.params);
            }
            ParagraphKind::Macro(definition) => {
                self.add(Kind::Macro, &definition.name, whole, whole);
                for param in &definition.params {
                    self.add(Kind::Parameter, param, param.span, param.span);
                }
            }
            ParagraphKind::Fact(claim) => self.add_titled(Kind::Fact, claim.name.as_ref(), claim.head, whole),
            ParagraphKind::Assertion(claim) => self.add_titled(Kind::Assertion, claim.name.as_ref(), claim.head, whole),
            ParagraphKind::Commands(chain) => {
                // A chain runs as one command, under the name of its last link.
                let Some(last) = chain.last() else { return };
                let head = match &last.target {
                    Target::Named(name) => Span { end: name.span.end, ..last.span },
                    Target::Block(block) => Span { end: block.span.start, ..last.span },
                };
                self.add_titled(Kind::Command, last.label.as_ref(), head, whole);
            }
        }
    }

    fn decls(&mut self, kind: Kind, decls: &[ast::Decl]) {
        // The receiver of `pred S.p` is a declaration that is all bound, with no name written.
        for decl in decls.iter().filter(|decl| decl.span != decl.bound.span) {
            for name in &decl.names {
                self.add(kind, name, decl.span, decl.span);
            }
        }
    }
}
