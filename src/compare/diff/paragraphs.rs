//! Pairs the predicates, functions, assertions and commands of two versions of a model by name.

use std::fmt;

use itertools::Itertools;

use crate::compare::When;
use crate::compare::counterparts::pairs_by;
use crate::model::{Command, CommandKind, Expr, FuncId, Model, Target};
use crate::source::Span;
use crate::syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Keyword {
    Pred,
    Fun,
    Assert,
    Run,
    Check,
}

/// Displays as in `pred winner`.
#[derive(Clone, Debug)]
pub struct Title {
    pub keyword: Keyword,
    pub name: String,
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.keyword, self.name)
    }
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Func(FuncId),
    Formula(&'a Expr),
}

/// A paragraph that constrains nothing by itself.
#[derive(Clone, Copy)]
pub struct Paragraph<'a> {
    model: &'a Model,
    keyword: Keyword,
    name: &'a str,
    pub source: Source<'a>,
    /// Its head.
    pub span: Span,
}

impl<'a> Paragraph<'a> {
    pub fn title(&self) -> Title {
        Title { keyword: self.keyword, name: self.name.to_owned() }
    }

    /// Its text after its name, without layout and comments.
    pub fn words(&self) -> Vec<&'a str> {
        let span = match self.source {
            Source::Func(id) => Span { start: self.span.end, ..self.span.to(self.model[id].body.span) },
            Source::Formula(body) => body.span,
        };
        syntax::words(self.model.sources.text(span))
    }

    /// An assertion or a command is always read from the first state. `chosen` settles it for the others.
    pub fn when(&self, chosen: Option<When>) -> When {
        match self.source {
            Source::Func(id) => chosen.unwrap_or_else(|| When::suiting(self.model, id)),
            Source::Formula(_) => When::FirstState,
        }
    }

    /// The same for two paragraphs that can be compared.
    fn key(&self) -> (Keyword, &'a str, Vec<usize>) {
        let mut arities = Vec::new();
        if let Source::Func(id) = self.source {
            arities.extend(self.model[id].param_vars().map(|var| self.model[var].ty.arity()));
            // A number is compared as the set that holds it.
            arities.push(self.model[id].body.ty.arity().max(1));
        }
        (self.keyword, written_name(self.name), arities)
    }
}

/// A label without the number that a command with no name gets, as in `run$2`.
pub fn written_name(label: &str) -> &str {
    label.split_once('$').map_or(label, |(name, _)| name)
}

/// Whether it says more than the name of a paragraph, which is compared anyway.
fn has_own_formula(model: &Model, command: &Command) -> bool {
    match command.target {
        Target::Block => !command.span.range().is_empty(),
        Target::Func(id) => model[id].name != command.label,
        Target::Assertion(index) => model.assertions[index].name.as_ref() != Some(&command.label),
    }
}

fn paragraphs(model: &Model) -> Vec<Paragraph<'_>> {
    let mut all = Vec::new();
    let mut add = |keyword, name, source, span| all.push(Paragraph { model, keyword, name, source, span });
    for id in model.func_ids() {
        let keyword = if model[id].result.is_some() { Keyword::Fun } else { Keyword::Pred };
        add(keyword, &model[id].name, Source::Func(id), model[id].span);
    }
    for assertion in &model.assertions {
        if let Some(name) = &assertion.name {
            add(Keyword::Assert, name, Source::Formula(&assertion.body), assertion.span);
        }
    }
    for command in model.commands.iter().filter(|command| has_own_formula(model, command)) {
        let keyword = if command.kind == CommandKind::Run { Keyword::Run } else { Keyword::Check };
        add(keyword, &command.label, Source::Formula(&command.formula), command.span);
    }
    all.retain(|paragraph| !model.sources.in_library(paragraph.span));
    all.sort_by_key(|paragraph| paragraph.span);
    all
}

/// Those with the same name and arities, and the titles of the others in each model. Commands without
/// a name are paired in their order, if both models have equally many.
pub fn paired(models: [&Model; 2]) -> (Vec<[Paragraph<'_>; 2]>, [Vec<String>; 2]) {
    let all = models.map(paragraphs);
    let keyed = |side: usize| all[side].iter().map(Paragraph::key).zip(0..).collect_vec();
    let pairs: Vec<[usize; 2]> = pairs_by(keyed(0), keyed(1)).into_iter().map(Into::into).collect();
    let alone = [0, 1].map(|side| {
        let is_alone = |index: &usize| pairs.iter().all(|pair| pair[side] != *index);
        (0..all[side].len()).filter(is_alone).map(|index| all[side][index].title().to_string()).collect()
    });
    (pairs.iter().map(|pair| [0, 1].map(|side| all[side][pair[side]])).collect(), alone)
}
