//! Takes the text of a rubric file, and gives its scheme or its first error.
//!
//! Each known wrong answer is checked against the reference, and must differ from it and from the others.

use super::table::{self, Failure, Table};
use super::{Credit, Mistake, Part, Scheme};
use crate::answer::Request;
use crate::compare::Finding;
use crate::compare::grade::meaning::{Answer, difference};
use crate::compare::grade::{Exercise, Rubric, Subject};
use crate::model::{Func, FuncId, Model, ParsedExpr, Type, parse_expr};
use crate::source::{Code, Diagnostic, FileId, Span, closest};

const MAX_WEIGHT: f64 = 1e6;

struct Reader<'a> {
    rubric: &'a Rubric,
    request: &'a Request,
}

impl Scheme {
    /// An error points into the text, as the first file of its sources.
    pub fn read(text: &str, rubric: &Rubric, request: &Request) -> Result<Scheme, Failure> {
        let entries = table::parse(text)?;
        let root = Table::root(&entries);
        if root.keys().next().is_none() {
            let error = Diagnostic::error(Code::BadRubric, "the rubric is empty").at(root.span);
            return Err(error.hint("check that it was saved, or leave out --rubric").into());
        }
        root.allow_only(&["credit", "pred"])?;
        let credit = read_credit(&root, Credit::default())?;
        let mut parts: Vec<Part> = rubric.exercises.iter().map(|_| Part::plain(credit)).collect();
        let Some(preds) = root.table("pred")? else { return Ok(Scheme { parts }) };

        let reader = Reader { rubric, request };
        for (name, span) in preds.keys() {
            if let Some(index) = reader.exercise(&preds, name, span)?
                && let Some(pred) = preds.table(name)?
            {
                parts[index] = reader.part(&pred, &rubric.exercises[index], credit)?;
            }
        }
        if parts.iter().all(|part| part.worth == 0.0) {
            let error = Diagnostic::error(Code::BadRubric, "every `weight` is 0, so nothing can be earned");
            return Err(error.at(preds.span).into());
        }
        Ok(Scheme { parts })
    }
}

fn read_credit(owner: &Table, default: Credit) -> Result<Credit, Failure> {
    let Some(credit) = owner.table("credit")? else { return Ok(default) };
    credit.allow_only(&["too-strict", "too-loose", "both"])?;
    Ok(Credit {
        too_strict: credit.number("too-strict", 0.0..=1.0)?.unwrap_or(default.too_strict),
        too_loose: credit.number("too-loose", 0.0..=1.0)?.unwrap_or(default.too_loose),
        both: credit.number("both", 0.0..=1.0)?.unwrap_or(default.both),
    })
}

impl Reader<'_> {
    /// `None` for a function of the reference that `--pred` has left out, so that one rubric serves every choice.
    fn exercise(&self, preds: &Table, name: &str, span: Span) -> Result<Option<usize>, Failure> {
        let Rubric { model, exercises, .. } = self.rubric;
        if let Some(index) = exercises.iter().position(|exercise| exercise.name == name) {
            return Ok(Some(index));
        }
        let error = preds.error(name, "names nothing that is graded").at(span);
        let is_named = |func: FuncId| model[func].span.file == FileId(0) && model[func].name == name;
        if let Some(renamed) = exercises.iter().find(|exercise| is_named(exercise.reference)) {
            return Err(error.hint(format!("use the name that it has in the submissions, `{}`", renamed.name)).into());
        }
        let is_in_reference = model.func_ids().any(is_named);
        let hint = match closest(name, self.rubric.names()) {
            _ if is_in_reference && self.leaves_some_out() => return Ok(None),
            _ if is_in_reference => "a function or a private predicate is graded only if `--pred` names it".to_owned(),
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("these are graded: {}", self.rubric.names().join(", ")),
        };
        Err(error.hint(hint).into())
    }

    /// Whether a public predicate of the reference is not graded.
    fn leaves_some_out(&self) -> bool {
        let Rubric { model, exercises, .. } = self.rubric;
        let is_public = |func: &Func| func.span.file == FileId(0) && func.result.is_none() && !func.is_private;
        let is_graded = |func| exercises.iter().any(|exercise| exercise.reference == func);
        model.func_ids().any(|func| is_public(&model[func]) && !is_graded(func))
    }

    fn part(&self, pred: &Table, exercise: &Exercise, credit: Credit) -> Result<Part, Failure> {
        // Tests earn the share of the faulty models that they catch.
        let is_tests = matches!(exercise.subject, Subject::Tests(_));
        pred.allow_only(if is_tests { &["weight"] } else { &["weight", "credit", "wrong"] })?;
        let mut part = Part::plain(read_credit(pred, credit)?);
        if let Some(weight) = pred.number("weight", 0.0..=MAX_WEIGHT)? {
            part.worth = weight;
        }
        let tables = pred.tables("wrong")?;
        for wrong in &tables {
            let mistake = self.mistake(wrong, exercise)?;
            for (earlier, table) in part.mistakes.iter().zip(&tables) {
                if let Finding::Nothing = difference([earlier.answer(), mistake.answer()], exercise, self.request) {
                    let error = wrong.error("answer", "means the same as an earlier one").at(wrong.span);
                    return Err(error.label(table.span, "the earlier one is here").hint("keep one of them").into());
                }
            }
            part.mistakes.push(mistake);
        }
        Ok(part)
    }

    fn mistake(&self, wrong: &Table, exercise: &Exercise) -> Result<Mistake, Failure> {
        wrong.allow_only(&["answer", "hint", "credit"])?;
        let hint = wrong.text("hint")?.map(|(hint, _)| hint.trim().to_owned());
        let credit = wrong.number("credit", 0.0..=1.0)?;
        let Some((text, span)) = wrong.text("answer")? else {
            let error = wrong.error("answer", "is missing").at(wrong.span);
            return Err(error.hint("give the body of the wrong answer, as in answer = \"no edges\"").into());
        };
        let complain = |complaint: &str| wrong.error("answer", complaint).at(span);
        if text.trim().is_empty() {
            return Err(complain("is empty").hint("for an empty body, write answer = \"{}\"").into());
        }
        let because = |cause: Diagnostic| Diagnostic {
            hints: cause.hints,
            ..complain(&format!("cannot be compared with the reference: {}", cause.message))
        };
        let (model, func) = self.define(text, exercise).map_err(|cause| because(*cause))?;
        let reference = Answer { model: &self.rubric.model, func: exercise.reference };
        match difference([Answer { model: &model, func }, reference], exercise, self.request) {
            Finding::Found(probe) => Ok(Mistake { model, func, probe: *probe, hint, credit }),
            Finding::Nothing => {
                Err(complain("is not wrong: within the scopes, it means what the reference does").into())
            }
            Finding::Unknown(mut causes) => {
                let cause = causes.pop().unwrap_or_else(|| Diagnostic::warning(Code::Limit, "no answer was reached"));
                Err(because(cause).into())
            }
        }
    }

    /// The reference with one more function, which has the exercise's parameters and this body.
    fn define(&self, body: &str, exercise: &Exercise) -> Result<(Model, FuncId), Failure> {
        let reference = &self.rubric.model;
        let wanted = &reference[exercise.reference];
        let params: Vec<(String, Type)> =
            wanted.param_vars().map(|var| (reference[var].name.clone(), reference[var].ty.clone())).collect();
        let ParsedExpr { mut model, vars, diagnostics, expr } = parse_expr(reference, body, &params);
        let Some(mut body) = expr else {
            return Err(diagnostics
                .into_iter()
                .find(Diagnostic::is_error)
                .expect("no expression means an error")
                .into());
        };
        if wanted.result.is_some() && body.ty != Type::Formula {
            body = body.as_set();
        }
        let is_alike = match &wanted.result {
            None => body.ty == Type::Formula,
            Some(_) => body.ty != Type::Formula && body.ty.arity() == wanted.body.as_set().ty.arity(),
        };
        if !is_alike {
            let sort = if wanted.result.is_some() { model.type_text(&wanted.body.ty) } else { "true or false".into() };
            return Err(Diagnostic::error(Code::ResultMismatch, format!("its value must be {sort}")).into());
        }
        for (own, given) in vars.into_iter().zip(wanted.param_vars()) {
            body = body.given(own, model.var_expr(given, body.span));
        }
        let func = FuncId(model.funcs.len() as u32);
        model.funcs.push(Func { span: body.span, body, ..wanted.clone() });
        Ok((model, func))
    }
}
