//! The text of one command's result, and the summary of many.

use itertools::Itertools;

use super::blame::{blame_text, near_miss_text};
use super::core::core_text;
use super::names::{is_constant, shown_sigs};
use super::style::{Ink, Style, hanging, indent};
use super::sweep::sweep_text;
use super::{Checked, counted, diagnostics, inert, instance_text, title};
use crate::answer::Outcome;
use crate::model::{CommandKind, Model, ScopeSpec, SigId};
use crate::problem::{Scopes, Size, Steps};
use crate::solve::canonical::MAX_RENAMED_OBJECTS;
use crate::solve::{Method, Verdict};
use crate::source::Span;

/// The verdict, its scopes and its diagnostics; with `details`, also the instances and the core.
pub fn command_text(checked: Checked, details: bool, style: Style) -> String {
    let Checked { model, outcome, .. } = checked;
    let mut facts = String::new();
    if let Some(scopes) = &outcome.scopes {
        facts +=
            &hanging("scope: ", &scope_words(model, &checked.command().scopes, scopes, checked.no_overflow).join(", "));
    }
    facts += if checked.command().span.range().is_empty() { "the model has no command of its own\n" } else { "" };
    facts += if outcome.certified { "the solver's proof was checked\n" } else { "" };
    facts += method_line(outcome);
    facts += &renamings_line(outcome).unwrap_or_default();
    facts += &statistics(checked).unwrap_or_default();
    for path in checked.exports {
        facts += &format!("wrote {}\n", inert(path, Style::Plain));
    }
    let (told, news): (Vec<_>, Vec<_>) = outcome.diagnostics.iter().cloned().partition(|it| checked.told.contains(it));
    match told.len() {
        0 => {}
        1 => facts += &(style.paint(Ink::Doubtful, "a warning above applies here too") + "\n"),
        count => facts += &(style.paint(Ink::Doubtful, &format!("{count} warnings above apply here too")) + "\n"),
    }

    let mut paragraphs = vec![diagnostics(&model.sources, &news, style)];
    let is_only_counted = checked.counted_up_to.is_some() && outcome.verdict == Verdict::Sat;
    if details && !is_only_counted {
        let mut shown = 0;
        for (instance, number) in checked.instances().zip(1..) {
            shown = number;
            let text = instance_text(model, instance, &instance.skolems(model), style);
            let heading = style.paint(Ink::Strong, &format!("{} {number}", noun(checked)));
            paragraphs.push(if checked.repeated { format!("{heading}\n{}", indent(&text)) } else { text });
            paragraphs.extend(
                (number == 1 && !outcome.blame.is_empty()).then(|| blame_text(model, instance, &outcome.blame, style)),
            );
        }
        paragraphs.push(diagnostics(&model.sources, checked.cut_short(shown).as_slice(), style));
        paragraphs.extend(outcome.core.iter().map(|core| core_text(&model.sources, core, style)));
        paragraphs.extend(outcome.core.iter().filter_map(|core| near_miss_text(model, core, style)));
    }
    paragraphs.extend((!outcome.sweep.is_empty()).then(|| sweep_text(&outcome.sweep, noun(checked), style)));
    let body = paragraphs.iter().filter(|text| !text.is_empty()).map(|text| format!("\n{}\n", text.trim_end()));
    format!("{}\n{}\n", headline(checked, style), indent(&(facts + &body.collect::<String>())))
}

/// What opens the results of one file among several.
pub fn file_heading(name: &str, style: Style) -> String {
    format!("{}\n\n", style.paint(Ink::Strong, &format!("── {name} ──")))
}

fn noun(checked: Checked) -> &'static str {
    if checked.command().kind == CommandKind::Run { "instance" } else { "counterexample" }
}

/// The first line of [`command_text`], which depends on nothing but the verdict.
pub fn headline(checked: Checked, style: Style) -> String {
    let (mark, ink) = match checked.as_hoped() {
        // A tick beside a counterexample would read as if the claim held.
        Some(true) if is_expected_failure(checked) => ("•", Ink::Strong),
        Some(true) => ("✓", Ink::Good),
        None if checked.outcome.verdict != Verdict::Error => ("?", Ink::Doubtful),
        _ => ("✗", Ink::Bad),
    };
    format!("{} {}: {}", style.paint(ink, mark), style.paint(Ink::Strong, &title(checked.command())), answer(checked))
}

/// The verdict in words.
pub fn answer(checked: Checked) -> String {
    let (noun, outcome) = (noun(checked), checked.outcome);
    let answer = match outcome.verdict {
        Verdict::Sat if checked.repeated || checked.counted_up_to.is_some() => count_words(checked),
        Verdict::Sat => format!("{noun} found within this scope"),
        Verdict::Unsat => format!("no {noun} within this scope"),
        Verdict::Unknown => "unknown, no answer was reached".to_owned(),
        Verdict::Error => "error, the command cannot run".to_owned(),
    };
    let expectation = match (checked.command().expect, checked.as_hoped()) {
        (Some(true), Some(true)) if is_expected_failure(checked) => ", which is what `expect 1` asks for",
        (Some(false), Some(true)) if is_expected_failure(checked) => ", which is what `expect 0` asks for",
        (Some(_), Some(true)) => ", as expected",
        (Some(true), Some(false)) => ", but `expect 1` asks for one",
        (Some(false), Some(false)) => ", but `expect 0` asks for none",
        (None, _) | (_, None) => "",
    };
    answer + expectation
}

/// Whether the command's `expect` asks for a `check` to fail, or for a `run` to have no instance.
fn is_expected_failure(checked: Checked) -> bool {
    let command = checked.command();
    command.expect == Some(command.kind == CommandKind::Check)
}

/// How many instances were found, and what that says of how many there are.
fn count_words(checked: Checked) -> String {
    let outcome = checked.outcome;
    let found = counted(outcome.count.instances, noun(checked));
    match (outcome.exhausted, outcome.count.are_distinct()) {
        (true, true) => {
            format!("{found} found within this scope, and any other is one of these with its atoms renamed")
        }
        (true, false) => format!("at most {found} within this scope, if those that only rename atoms count as one"),
        (false, true) if checked.counted_up_to.is_some() => format!("at least {found} within this scope"),
        (false, _) => format!("{found} found within this scope"),
    }
}

fn renamings_line(outcome: &Outcome) -> Option<String> {
    if outcome.count.are_distinct() {
        return None;
    }
    Some(format!("with more than {MAX_RENAMED_OBJECTS} atoms, an instance may be counted again under other names\n"))
}

/// What showed that there is no trace. A static command has only the search, so it gets no line.
fn method_line(outcome: &Outcome) -> &'static str {
    let is_temporal = outcome.scopes.as_ref().is_some_and(|scopes| scopes.steps.is_some());
    match outcome.method {
        Some(Method::Search) if is_temporal => "shown by searching every trace within this scope\n",
        Some(Method::Induction) => "shown by induction, which covers traces of every length\n",
        Some(Method::Search) | None => "",
    }
}

/// The scopes that tell something: those of singletons, and those that a child merely inherits, do not.
pub fn scope_words(model: &Model, written: &ScopeSpec, scopes: &Scopes, no_overflow: bool) -> Vec<String> {
    let tells = |sig: SigId, size: Size| {
        let inherited = model[sig].parent().and_then(|parent| scopes.of(parent)).map(|parent| parent.atoms);
        let is_stated = written.sigs.iter().any(|scope| scope.sig == sig);
        is_stated || (!is_constant(model, sig) && (size.exact || inherited != Some(size.atoms)))
    };
    let sized = shown_sigs(model).chain([SigId::STRING]).filter_map(|sig| Some((sig, scopes.of(sig)?)));
    let mut words = sized
        .filter(|&(sig, size)| tells(sig, size))
        .map(|(sig, size)| {
            format!("{}{} {}", if size.exact { "exactly " } else { "" }, size.atoms, model.short_label(sig))
        })
        .collect_vec();
    words.push(match (1i64 << scopes.bitwidth) / 2 {
        0 => "0 Int".to_owned(),
        half => format!("{} Int ({} to {})", scopes.bitwidth, -half, half - 1),
    });
    if written.seq.is_some_and(|(_, span)| !span.range().is_empty()) || has_sequences(model) {
        words.push(format!("{} seq", scopes.max_seq));
    }
    words.extend(scopes.steps.map(|steps| match steps {
        Steps { min, max: Some(max) } if min == max => format!("exactly {max} steps"),
        Steps { min, max: Some(max) } => format!("{min}..{max} steps"),
        Steps { min, max: None } => format!("{min}.. steps"),
    }));
    words.extend(no_overflow.then(|| "no overflow".to_owned()));
    words
}

fn has_sequences(model: &Model) -> bool {
    let is_written = |span: Span| !span.range().is_empty() && !model.sources.in_library(span);
    let types = model.vars.iter().filter(|var| is_written(var.span)).map(|var| &var.ty);
    let mut products = types.chain(model.fields.iter().map(|field| &field.ty)).flat_map(|ty| ty.products());
    products.any(|product| product.contains(&SigId::SEQ_INT))
}

fn statistics(checked: Checked) -> Option<String> {
    let (times, stats) = (checked.times?, checked.outcome.stats);
    let phases = [("parsing", times.parsing), ("encoding", stats.encoding), ("solving", stats.solving)];
    let phases = phases.iter().map(|(name, time)| format!("{name} {:.1} ms", time.as_secs_f64() * 1e3)).join(", ");
    let sizes = [counted(stats.gates, "gate"), counted(stats.variables, "variable"), counted(stats.clauses, "clause")];
    let solver = if stats.solver.is_empty() { String::new() } else { format!(" ({})", stats.solver) };
    let total = (times.parsing + times.total).as_secs_f64() * 1e3;
    Some(format!("time: {phases}, in all {total:.1} ms\nsize: {}{solver}\n", sizes.join(", ")))
}

/// How the commands of a run ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub as_hoped: usize,
    pub not_as_hoped: usize,
    pub unknown: usize,
    pub errors: usize,
    pub rejected_files: usize,
    pub warnings: usize,
}

impl Tally {
    /// The closing line.
    pub fn text(&self, style: Style) -> String {
        let kinds = [
            (self.as_hoped, "as hoped", Ink::Good),
            (self.not_as_hoped, "not as hoped", Ink::Bad),
            (self.unknown, "unknown", Ink::Doubtful),
            (self.errors, "with an error", Ink::Bad),
        ];
        let commands: usize = kinds.iter().map(|kind| kind.0).sum();
        let present = kinds.iter().filter(|kind| kind.0 > 0);
        let parts = present.map(|(count, words, ink)| style.paint(*ink, &format!("{count} {words}"))).join(", ");
        let rejected = style.paint(Ink::Bad, &format!("{} rejected", counted(self.rejected_files, "file")));
        let commands = (commands > 0).then(|| format!("{}: {parts}", counted(commands, "command")));
        let warnings = (self.warnings > 0).then(|| style.paint(Ink::Doubtful, &counted(self.warnings, "warning")));
        commands.into_iter().chain((self.rejected_files > 0).then_some(rejected)).chain(warnings).join("; ") + "\n"
    }
}
