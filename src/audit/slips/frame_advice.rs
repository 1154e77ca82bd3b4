//! Words a `missing-frame` warning, and writes the line that would mend it.

use itertools::Itertools;

use super::footprint::{Access, Footprint};
use super::system::title;
use crate::model::machine::{Event, Origin, Part, Role, Time, When};
use crate::model::{Expr, ExprKind, Model, Quantifier};
use crate::source::{Code, Diagnostic, Span};

/// `shown` is the hint that shows the part change.
pub fn warning(time: &Time, event: &Event, part: Part, footprint: &Footprint, shown: String) -> Diagnostic {
    let name = time.name(part);
    let says = |what: String| {
        Diagnostic::warning(Code::MissingFrame, format!("{} {what}", title(event))).at(event.definition).hint(&shown)
    };
    let spelling = Spelling::of(time, event, part);
    let (warning, line) = match (footprint, sole_row(time, event, part)) {
        (Footprint::Where(_), Some((line, access))) => {
            let row = format!("`{}`", time.model.sources.excerpt(access.narrowed[0].1.span));
            let warning = says(format!("says what becomes of `{name}` for {row}, but nothing about the rest of it"));
            (warning.label(line, format!("this is about {row} only")), spelling.other_rows(&access))
        }
        (Footprint::Where(_), None) => (says(format!("does not always say what becomes of all of `{name}`")), None),
        _ => (says(format!("says nothing about `{name}`, which may then change at will")), spelling.whole()),
    };
    let Some(line) = line else {
        return warning.hint("say in each case what happens to it, also where it stays as it is");
    };
    let warning = warning.hint(format!("to keep it as it is, add `{line}`"));
    match last_line(time.model, event) {
        Some(last) => warning.repair(Span { start: last.end, ..last }, separator(time.model, last) + &line),
        None => warning,
    }
}

/// The one line that speaks of the part, if it is an equation or a membership about one row.
fn sole_row(time: &Time, event: &Event, part: Part) -> Option<(Span, Access)> {
    let lines = event.conjuncts.iter().map(|line| line.formula.bare());
    let line = lines.filter(|line| time.reads(line).contains(&(part, When::NEXT))).exactly_one().ok()?;
    let (ExprKind::Equal(target, _) | ExprKind::Size(Quantifier::No, target)) = &line.kind else { return None };
    let access = Access::of(time, target, time.outermost())?;
    (access.part == part && access.narrowed.len() == 1).then_some((line.span, access))
}

/// Writes a part in the present state and in the next, in an event's own names for them.
struct Spelling<'a> {
    time: &'a Time<'a>,
    part: Part,
    /// The next state's value, and then the present one's.
    values: Option<[String; 2]>,
}

impl<'a> Spelling<'a> {
    fn of(time: &'a Time<'a>, event: &Event, part: Part) -> Spelling<'a> {
        let name = time.name(part);
        let nodes = time.model.nodes(own_lines(time.model, event));
        let state = |when: When| {
            let node = nodes.iter().find(|node| time.position(node) == Some(when))?;
            Some(time.model.sources.text(node.span))
        };
        let is_last = |column: usize| column + 1 == time.relation(part).ty.arity();
        let values = match (time.state_column(part), state(When::NEXT).zip(state(When::NOW))) {
            (None, _) => Some([format!("{name}'"), name.to_owned()]),
            (Some(0), Some((next, now))) => Some([next, now].map(|state| format!("{state}.{name}"))),
            (Some(column), Some((next, now))) if is_last(column) => {
                Some([next, now].map(|state| format!("{name}.{}", bracketed(state))))
            }
            _ => None,
        };
        Spelling { time, part, values }
    }

    fn whole(&self) -> Option<String> {
        self.values.as_ref().map(|[next, now]| format!("{next} = {now}"))
    }

    /// The frame of the rows that the access leaves out, if it narrows the first column.
    fn other_rows(&self, access: &Access) -> Option<String> {
        let model = self.time.model;
        let (column, row) = &access.narrowed[0];
        let first = usize::from(access.owner.is_some()) + usize::from(self.time.state_column(self.part) == Some(0));
        let sig = self
            .time
            .relation(self.part)
            .ty
            .products()
            .iter()
            .map(|product| product[*column])
            .all_equal_value()
            .ok()?;
        let owner =
            access.owner.as_ref().map(|owner| format!("{}.", model.sources.text(owner.span))).unwrap_or_default();
        let [next, now] = self.values.clone()?.map(|value| format!("other.{}", bracketed(&format!("{owner}{value}"))));
        let others = format!("{} - {}", model[sig].name, model.sources.text(row.span));
        (*column == first).then(|| format!("all other: {others} | {next} = {now}"))
    }
}

fn bracketed(text: &str) -> String {
    if text.contains(['.', '[']) { format!("({text})") } else { text.to_owned() }
}

/// The lines that are written in the event's own predicate or signature.
fn own_lines<'e>(model: &Model, event: &'e Event) -> impl Iterator<Item = &'e Expr> + use<'e> {
    let body = own_block(model, event).map_or(event.span, |block| block.span);
    let lines = event.conjuncts.iter().filter(|line| line.role != Role::Tie).map(|line| &line.formula);
    lines.filter(move |line| body.contains(line.span))
}

fn own_block<'m>(model: &'m Model, event: &Event) -> Option<&'m Expr> {
    match event.origin {
        Origin::Pred(func) => Some(&model[func].body),
        Origin::Sig(sig) => model[sig].fact.as_ref(),
        Origin::Macro | Origin::Inline => None,
    }
}

/// The end of the text in the event's block, after which another line can go.
fn last_line(model: &Model, event: &Event) -> Option<Span> {
    let block = own_block(model, event)?;
    let last = *block.children().last().filter(|last| block.span.contains(last.span))?;
    let rest = model.sources.text(Span { start: last.span.end, ..block.span });
    let closing = rest.len() - rest.trim_start_matches(')').len();
    Some(Span { end: last.span.end + closing as u32, ..last.span })
}

/// A line break with the indentation of this line, unless the line opens a block.
fn separator(model: &Model, line: Span) -> String {
    let before = model.sources.text(Span { start: 0, end: line.start, ..line });
    let margin = before.rsplit('\n').next().unwrap_or_default();
    if margin.trim().is_empty() { format!("\n{margin}") } else { " ".to_owned() }
}
