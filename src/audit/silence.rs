//! What silences warnings: `--allow`, and the comments `// temper: allow CODE, …` and `// temper: allow-file CODE, …`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::model::{Command, Model, Target};
use crate::source::{Code, Diagnostic, FileId, Span};
use crate::syntax::{self, Dialect};

const MARK: &str = "temper:";

struct Permit {
    file: FileId,
    /// The comment's own lines and, if it stands alone, those down to the next code.
    lines: RangeInclusive<usize>,
    place: Span,
    codes: Vec<Code>,
}

/// Drops the warnings and notes that a comment allows. The comment stands within what a warning points
/// at, or on or above the first line of that, of a paragraph around it, of the command or of its target.
pub fn silence(model: &Model, command: Option<&Command>, diagnostics: &mut Vec<Diagnostic>) {
    if diagnostics.is_empty() {
        return;
    }
    let permits = (0..model.sources.files().count() as u32).flat_map(|file| permits(model, FileId(file))).collect_vec();
    let of_command = command.into_iter().flat_map(|command| match command.target {
        Target::Block => vec![command.span],
        Target::Func(func) => vec![command.span, model[func].span],
        Target::Assertion(index) => vec![command.span, model.assertions[index].span],
    });
    let is_allowed = |diagnostic: &Diagnostic, permit: &Permit| {
        let around = paragraphs(model).filter(|&whole| diagnostic.span.is_some_and(|span| whole.contains(span)));
        let is_near =
            |span: Span| span.file == permit.file && permit.lines.contains(&model.sources.position(span).line);
        diagnostic.span.is_some_and(|span| span.contains(permit.place))
            || diagnostic.span.into_iter().chain(around).chain(of_command.clone()).any(is_near)
    };
    diagnostics.retain(|diagnostic| {
        let mut named = permits.iter().filter(|permit| permit.codes.contains(&diagnostic.code));
        !may_be_silenced(diagnostic) || !named.any(|permit| is_allowed(diagnostic, permit))
    });
}

/// Drops the warnings and notes that have one of these codes, wherever they point.
pub fn withhold(allowed: &[Code], diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|diagnostic| !may_be_silenced(diagnostic) || !allowed.contains(&diagnostic.code));
}

/// Whether the service would drop this warning. An audit asks that to skip work whose result no one would see.
pub fn is_silenced(model: &Model, command: &Command, allowed: &[Code], warning: &Diagnostic) -> bool {
    let mut sample = vec![warning.clone()];
    silence(model, Some(command), &mut sample);
    withhold(allowed, &mut sample);
    sample.is_empty()
}

fn may_be_silenced(diagnostic: &Diagnostic) -> bool {
    !diagnostic.is_error() && !diagnostic.is_about_limits()
}

fn paragraphs(model: &Model) -> impl Iterator<Item = Span> {
    let named = model.facts.iter().chain(&model.assertions).map(|paragraph| paragraph.span.to(paragraph.body.span));
    let sigs = model.sigs.iter().filter_map(|sig| Some(sig.span.to(sig.fact.as_ref()?.span)));
    let funcs = model.funcs.iter().map(|func| func.span.to(func.body.span));
    named.chain(sigs).chain(funcs).chain(model.commands.iter().map(|command| command.span))
}

fn permits(model: &Model, id: FileId) -> Vec<Permit> {
    let file = model.sources.file(id);
    if !file.text.contains(MARK) {
        return Vec::new();
    }
    let comments = syntax::parse(id, file, Dialect::Auto).comments;
    let line = |offset| file.position(offset).line;
    let is_blank = |start: u32, end: u32| file.text[start as usize..end as usize].trim().is_empty();
    let permit = |(index, &place): (usize, &Span)| {
        let (_, request) = model.sources.text(place).split_once(MARK)?;
        let mut words = request.lines().next()?.split([' ', '\t', ',', ':', '*']).filter(|word| !word.is_empty());
        let mut end = place.end;
        for later in &comments[index + 1..] {
            end = if is_blank(end, later.start) { later.end } else { break };
        }
        let next_code = file.text.len() - file.text[end as usize..].trim_start().len();
        let stands_alone = is_blank(file.line_starts()[line(place.start) - 1], place.start);
        let lines = match words.next()? {
            "allow-file" => 0..=usize::MAX,
            "allow" => line(place.start)..=line(if stands_alone { next_code as u32 } else { place.end }),
            _ => return None,
        };
        Some(Permit { file: id, lines, place, codes: words.filter_map(|word| word.parse().ok()).collect() })
    };
    comments.iter().enumerate().filter_map(permit).collect()
}
