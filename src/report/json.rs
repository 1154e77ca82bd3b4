//! The JSON form of results. These types are the wire format: a field may be added, but none may go or change.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Checked;
use super::names::{field_path, shown_fields, shown_sigs, sig_name};
use super::order::orders;
use super::value::shown_tuples;
use super::{blame, events, sweep};
use crate::eval;
use crate::explain::Role;
use crate::instance;
use crate::model::{CommandKind, Model, SigId};
use crate::problem;
use crate::solve::{Method, Verdict};
use crate::source::{self, Severity, Sources, Span};

#[derive(Clone, Debug, Serialize)]
pub struct File {
    pub file: String,
    pub diagnostics: Vec<Diagnostic>,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CommandReport"))]
pub struct Command {
    pub index: usize,
    pub kind: CommandKind,
    pub label: String,
    pub verdict: Verdict,
    pub line: usize,
    pub expect: Option<u8>,
    pub as_hoped: Option<bool>,
    pub scopes: Option<Scopes>,
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub instance: Option<Instance>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub repeat: Option<Repeat>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub count: Option<Count>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub core: Option<Core>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    #[serde(rename = "why")]
    pub blame: Vec<blame::Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub sweep: Vec<sweep::Swept>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(skip))]
    pub decided_by: Option<Method>,
    pub certified: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub exports: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub stats: Option<Stats>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Repeat {
    pub instances: Vec<Instance>,
    pub exhausted: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Count {
    pub count: usize,
    /// Whether it is sure that none is a renaming of another.
    pub distinct: bool,
    /// Left to [`Repeat`] where the instances are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exhausted: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Core {
    pub core: Vec<Member>,
    pub given: Vec<Member>,
    pub core_minimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub near_miss: Option<blame::NearMiss>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Member {
    #[serde(flatten)]
    pub place: Place,
    pub role: Role,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub negated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub remark: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub doubtful: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub event: Option<String>,
}

/// A stretch of a model's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Place {
    /// The path as it was given, or `util/NAME` for a built-in module.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted in characters, from 1.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just past its last character.
    pub end_column: usize,
    /// The source text.
    pub text: String,
}

/// An error, a warning or a note about a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name, such as `unknown-name`.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// Where it lies, unless it concerns a whole file.
    #[serde(flatten, serialize_with = "place_or_nulls")]
    #[cfg_attr(test, ts(skip))]
    pub place: Option<Place>,
    /// Likely fixes.
    pub hints: Vec<String>,
    labels: Vec<Label>,
    /// The edits that would likely mend it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    repair: Vec<Edit>,
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    counts: BTreeMap<&'static str, u64>,
}

/// `line` and `column` are always there.
fn place_or_nulls<S: serde::Serializer>(place: &Option<Place>, serializer: S) -> Result<S::Ok, S::Error> {
    match place {
        Some(place) => place.serialize(serializer),
        None => serializer.collect_map([("line", ()), ("column", ())]),
    }
}

/// Puts the replacement where the text of the place stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    #[serde(flatten)]
    pub place: Place,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Label {
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scopes {
    sigs: BTreeMap<String, Size>,
    bitwidth: u32,
    seq: u32,
    steps: Option<Steps>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScopeSize"))]
struct Size {
    atoms: u32,
    exact: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Steps {
    min: u32,
    max: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stats {
    parsing_seconds: f64,
    encoding_seconds: f64,
    solving_seconds: f64,
    total_seconds: f64,
    gates: usize,
    variables: usize,
    clauses: usize,
    solver: Option<&'static str>,
}

/// One atom of an instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Atom {
    /// An integer.
    Int(i64),
    /// Any other atom, by its name: `Board$0`, or a string in its quotes.
    Named(String),
}

pub type Tuples = Vec<Vec<Atom>>;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Instance {
    pub states: Vec<State>,
    pub loop_to: Option<usize>,
    pub orders: BTreeMap<String, Vec<Atom>>,
    pub skolems: BTreeMap<String, Tuples>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub transitions: Vec<events::Transition>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct State {
    pub sigs: BTreeMap<String, Vec<Atom>>,
    pub fields: BTreeMap<String, Tuples>,
}

/// What `temper eval` gives.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluations {
    pub file: String,
    pub diagnostics: Vec<Diagnostic>,
    pub results: Vec<Evaluation>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    expression: String,
    state: usize,
    value: Option<Value>,
    /// Whether `value` holds only the first tuples of a relation.
    truncated: bool,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Value {
    Formula(bool),
    Int(i64),
    Relation(Tuples),
}

pub fn evaluation(instance: &instance::Instance, expression: &str, state: usize, reply: &eval::Reply) -> Evaluation {
    let (value, truncated) = match &reply.value {
        None => (None, false),
        Some(eval::Value::Formula(truth)) => (Some(Value::Formula(*truth)), false),
        Some(eval::Value::Int(number)) => (Some(Value::Int(*number)), false),
        Some(eval::Value::Relation(rel)) => {
            let (shown, is_whole) = shown_tuples(rel);
            (Some(Value::Relation(tuples(instance, &shown))), !is_whole)
        }
    };
    let diagnostics = diagnostics(&reply.sources, &reply.diagnostics, None);
    Evaluation { expression: expression.to_owned(), state, value, truncated, diagnostics }
}

/// A value as one line of JSON.
pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the wire format has only strings as keys") + "\n"
}

pub fn place(sources: &Sources, span: Span) -> Place {
    let file = sources.file(span.file);
    let (start, end) = (file.position(span.start), file.position(span.end));
    Place {
        file: file.name.clone(),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
        text: sources.text(span).to_owned(),
    }
}

/// `fallback` is the place of those that have none.
pub fn diagnostics(sources: &Sources, all: &[source::Diagnostic], fallback: Option<Span>) -> Vec<Diagnostic> {
    let label = |(span, message): &(Span, String)| Label { message: message.clone(), place: place(sources, *span) };
    let edit = |(span, text): &(Span, String)| Edit { place: place(sources, *span), replacement: text.clone() };
    let convert = |diagnostic: &source::Diagnostic| Diagnostic {
        severity: diagnostic.severity,
        code: diagnostic.code.name(),
        message: diagnostic.message.clone(),
        place: diagnostic.span.or(fallback).map(|span| place(sources, span)),
        hints: diagnostic.hints.clone(),
        labels: diagnostic.labels.iter().map(label).collect(),
        repair: diagnostic.repair.as_deref().map(edit).into_iter().collect(),
        counts: diagnostic.counts.iter().copied().collect(),
    };
    all.iter().map(convert).collect()
}

fn count(checked: Checked) -> Option<Count> {
    let outcome = checked.outcome;
    let is_only_counted = checked.counted_up_to.is_some();
    if !is_only_counted && !checked.repeated {
        return None;
    }
    let is_complete = outcome.exhausted || outcome.verdict == Verdict::Unsat;
    Some(Count {
        count: outcome.count.instances,
        distinct: outcome.count.are_distinct(),
        exhausted: is_only_counted.then_some(is_complete),
    })
}

pub fn command(checked: Checked) -> Command {
    let Checked { model, outcome, .. } = checked;
    let command = checked.command();
    let instances: Vec<Instance> = checked.instances().map(|found| instance(model, found)).collect();
    let cut_short = checked.cut_short(instances.len());
    let exhausted = outcome.exhausted && cut_short.is_none();
    let remarks = [&outcome.diagnostics, cut_short.as_slice()].concat();
    Command {
        index: checked.index,
        kind: command.kind,
        label: command.label.clone(),
        verdict: outcome.verdict,
        line: model.sources.position(command.span).line,
        expect: command.expect.map(u8::from),
        as_hoped: checked.as_hoped(),
        scopes: outcome.scopes.as_ref().map(|used| scopes(model, used)),
        diagnostics: diagnostics(&model.sources, &remarks, Some(command.span)),
        instance: instances.first().cloned(),
        repeat: checked.repeated.then_some(Repeat { instances, exhausted }),
        count: count(checked),
        core: outcome.core.as_ref().map(|found| core(model, found)),
        blame: outcome.instances.first().map(|first| blame::steps(model, first, &outcome.blame)).unwrap_or_default(),
        sweep: outcome.sweep.iter().map(|row| sweep::swept(model, row)).collect(),
        decided_by: outcome.method,
        certified: outcome.certified,
        exports: checked.exports.to_vec(),
        stats: checked.times.map(|times| Stats {
            parsing_seconds: times.parsing.as_secs_f64(),
            encoding_seconds: outcome.stats.encoding.as_secs_f64(),
            solving_seconds: outcome.stats.solving.as_secs_f64(),
            total_seconds: (times.parsing + times.total).as_secs_f64(),
            gates: outcome.stats.gates,
            variables: outcome.stats.variables,
            clauses: outcome.stats.clauses,
            solver: Some(outcome.stats.solver).filter(|name| !name.is_empty()),
        }),
    }
}

fn core(model: &Model, core: &crate::explain::Core) -> Core {
    let sources = &model.sources;
    let member = |span, role| Member {
        place: place(sources, span),
        role,
        negated: false,
        remark: None,
        doubtful: false,
        event: None,
    };
    let constraint = |it: &crate::explain::Member| Member {
        negated: it.negated,
        event: core.event_line(it).map(|line| line.event.clone()),
        ..member(it.span, it.role)
    };
    let given = |it: &crate::explain::Given| Member {
        remark: it.remark(),
        doubtful: it.is_doubtful,
        ..member(it.span, it.role)
    };
    Core {
        core: core.members.iter().map(constraint).collect(),
        given: core.given.iter().map(given).collect(),
        core_minimal: core.minimal,
        near_miss: core.near_miss.as_ref().map(|found| blame::near_miss(model, found)),
    }
}

pub fn scopes(model: &Model, scopes: &problem::Scopes) -> Scopes {
    let size = |sig| scopes.of(sig).map(|problem::Size { atoms, exact }| Size { atoms, exact });
    let sigs = shown_sigs(model).chain([SigId::STRING]);
    Scopes {
        sigs: sigs.filter_map(|sig| Some((sig_name(model, sig).to_owned(), size(sig)?))).collect(),
        bitwidth: scopes.bitwidth,
        seq: scopes.max_seq,
        steps: scopes.steps.map(|problem::Steps { min, max }| Steps { min, max }),
    }
}

fn atom(instance: &instance::Instance, atom: instance::Atom) -> Atom {
    match atom {
        instance::Atom::Int(value) => Atom::Int(value),
        instance::Atom::Object(_) => Atom::Named(instance.name(atom).into_owned()),
    }
}

pub fn tuples<'t>(instance: &instance::Instance, tuples: impl IntoIterator<Item = &'t instance::Tuple>) -> Tuples {
    tuples.into_iter().map(|tuple| tuple.iter().map(|&it| atom(instance, it)).collect()).collect()
}

pub fn instance(model: &Model, found: &instance::Instance) -> Instance {
    let name = |sig| sig_name(model, sig).to_owned();
    let state = |state: &instance::State| State {
        sigs: shown_sigs(model).map(|sig| (name(sig), tuples(found, state.sig(sig)).concat())).collect(),
        fields: shown_fields(model).map(|id| (field_path(model, id), tuples(found, state.field(id)))).collect(),
    };
    let atoms = |atoms: Vec<instance::Atom>| atoms.into_iter().map(|it| atom(found, it)).collect();
    Instance {
        states: found.states.iter().map(state).collect(),
        loop_to: found.loop_to,
        orders: orders(model, found).into_iter().map(|order| (name(order.sig), atoms(order.atoms))).collect(),
        skolems: found.skolems(model).into_iter().map(|it| (it.name, tuples(found, &it.value))).collect(),
        transitions: events::transitions(model, found),
    }
}
