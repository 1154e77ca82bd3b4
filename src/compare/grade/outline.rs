//! Takes the text of a submitted file, and gives the names that it defines and the modules that it opens.
//!
//! It only parses, so it works on a file with errors. That is enough to tell a helper module from an answer, and
//! to say what a student wrote in place of a predicate that is missing.

use std::sync::Arc;

use crate::model::Dialect;
use crate::source::{Code, Diagnostic, FileId, SourceFile, Span, closest};
use crate::syntax::{self, ast::ParagraphKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Func,
    Macro,
    Fact,
    Assertion,
    Command,
}

struct Defined {
    name: Arc<str>,
    kind: Kind,
    span: Span,
}

#[derive(Default)]
pub struct Outline {
    defined: Vec<Defined>,
    /// The paths after `open`, as they are written.
    pub opens: Vec<Arc<str>>,
    pub has_commands: bool,
}

impl Outline {
    pub fn of(id: FileId, file: &SourceFile, dialect: Dialect) -> Outline {
        let module = syntax::parse(id, file, dialect).module;
        let mut defined = Vec::new();
        for paragraph in &module.paragraphs {
            let (kind, name) = match &paragraph.kind {
                ParagraphKind::Func(func) => (Kind::Func, Some(&func.name)),
                ParagraphKind::Macro(it) => (Kind::Macro, Some(&it.name)),
                ParagraphKind::Fact(fact) => (Kind::Fact, fact.name.as_ref()),
                ParagraphKind::Assertion(claim) => (Kind::Assertion, claim.name.as_ref()),
                ParagraphKind::Commands(chain) => (Kind::Command, chain.last().and_then(|it| it.label.as_ref())),
                ParagraphKind::Sig(_) | ParagraphKind::Enum(_) => continue,
            };
            defined.extend(name.map(|name| Defined { name: name.text.clone(), kind, span: name.span }));
        }
        let has_commands = module.paragraphs.iter().any(|it| matches!(it.kind, ParagraphKind::Commands(_)));
        Outline { defined, has_commands, opens: module.opens.iter().map(|open| open.path.text.clone()).collect() }
    }

    /// The label of a command does not count, since a file of tests names its commands after what they try.
    pub fn defines(&self, name: &str) -> bool {
        self.defined.iter().any(|it| *it.name == *name && it.kind != Kind::Command)
    }

    /// The error for a function that the file lacks, with what may have been meant for it. The `graded` names are
    /// never suggested: `inv1` is near to `inv2`, but answers another exercise.
    pub fn missing(&self, name: &str, graded: &[&str]) -> Diagnostic {
        let error = Diagnostic::error(Code::Missing, format!("`{name}` is not defined"));
        if let Some(other) = self.defined.iter().find(|it| *it.name == *name) {
            let what = match other.kind {
                Kind::Func => "a predicate or a function",
                Kind::Macro => "a macro",
                Kind::Fact => "a fact",
                Kind::Assertion => "an assertion",
                Kind::Command => "a command",
            };
            let message = format!("`{name}` is not defined as the exercise asks: here it is {what}");
            return Diagnostic { message, ..error }.at(other.span);
        }
        let is_spare = |it: &&Defined| it.kind == Kind::Func && !graded.contains(&&*it.name);
        let spare: Vec<&Defined> = self.defined.iter().filter(is_spare).collect();
        let near = closest(name, spare.iter().map(|it| &*it.name));
        match spare.iter().find(|it| Some(&*it.name) == near) {
            Some(near) => error.at(near.span).hint(format!("did you mean `{name}` where you wrote `{}`?", near.name)),
            None => error,
        }
    }
}
