//! Changes the commands of a loaded model for one run: other scopes, or commands that its file does not have.

use itertools::Itertools;

use crate::model::{
    Command, CommandKind, Expr, Loaded, Model, Paragraph, ParsedExpr, Quantifier, ScopeSpec, Target, Type, parse_expr,
    parse_scopes,
};
use crate::source::{Code, Diagnostic, FileId, Sources, Span};

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// What follows `for` in a command. It replaces all the scopes of every command.
    pub scope: Option<String>,
    /// Formulas, each of which becomes a command after those of the file.
    pub formulas: Vec<(CommandKind, String)>,
}

/// Errors, with the sources that they point into.
type Failure = (Sources, Vec<Diagnostic>);

impl Overrides {
    pub(super) fn apply(&self, mut loaded: Loaded) -> Loaded {
        let Some(model) = loaded.model.take() else { return loaded };
        match self.change(model, &mut loaded.diagnostics) {
            Ok(model) => {
                loaded.sources = model.sources.clone();
                loaded.model = Some(model);
            }
            Err((sources, errors)) => {
                loaded.sources = sources;
                loaded.diagnostics.extend(errors);
            }
        }
        loaded
    }

    fn change(&self, mut model: Model, warnings: &mut Vec<Diagnostic>) -> Result<Model, Failure> {
        for (kind, text) in &self.formulas {
            model = with_command(model, *kind, text, warnings)?;
        }
        if let Some(text) = &self.scope {
            let spec = parse_scopes(&mut model, "--scope", text).map_err(|errors| (model.sources.clone(), errors))?;
            model.commands = model.commands.iter().map(|command| rescoped(&model, command, &spec)).collect();
        }
        Ok(model)
    }
}

/// A static command keeps no `steps`, so that one `--scope` serves commands of both kinds.
fn rescoped(model: &Model, command: &Command, spec: &ScopeSpec) -> Command {
    let steps = spec.steps.filter(|_| model.is_temporal(&command.formula));
    let previous = command.previous.as_ref().map(|previous| Box::new(rescoped(model, previous, spec)));
    Command { scopes: ScopeSpec { steps, ..spec.clone() }, previous, ..command.clone() }
}

/// The model with a last command, on the formula or on the paragraph that `text` names.
fn with_command(model: Model, kind: CommandKind, text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Model, Failure> {
    let (mut model, target, formula, span) = match named(&model, kind, text.trim()) {
        Some((target, formula, span)) => (model, target, formula, span),
        None => {
            let (model, formula) = parse_formula(&model, text, warnings)?;
            let span = formula.span;
            (model, Target::Block, formula, span)
        }
    };
    let label = match (&target, kind) {
        (Target::Block, CommandKind::Run) => format!("run${}", model.commands.len() + 1),
        (Target::Block, CommandKind::Check) => format!("check${}", model.commands.len() + 1),
        _ => text.trim().to_owned(),
    };
    let scopes = ScopeSpec::default();
    model.commands.push(Command { kind, label, span, target, formula, scopes, expect: None, previous: None });
    Ok(model)
}

/// What `run NAME` or `check NAME` means for a paragraph of the main file. Neither an assertion nor a predicate with
/// parameters can stand alone in a formula.
fn named(model: &Model, kind: CommandKind, name: &str) -> Option<(Target, Expr, Span)> {
    if kind == CommandKind::Check {
        let is_it = |it: &Paragraph| it.name.as_deref() == Some(name) && it.span.file == FileId(0);
        let index = model.assertions.iter().position(is_it)?;
        let assertion = &model.assertions[index];
        return Some((Target::Assertion(index), assertion.body.clone(), assertion.span));
    }
    let namesakes = model.func_ids().filter(|&id| model[id].name == name && model[id].span.file == FileId(0));
    let id = namesakes.exactly_one().ok().filter(|&id| model[id].result.is_none())?;
    let func = &model[id];
    let formula = model.call_expr(id, func.param_vars()).quantified(Quantifier::Some, &func.params, func.span);
    Some((Target::Func(id), formula, func.span))
}

fn parse_formula(model: &Model, text: &str, warnings: &mut Vec<Diagnostic>) -> Result<(Model, Expr), Failure> {
    let ParsedExpr { model, diagnostics, expr, .. } = parse_expr(model, text, &[]);
    let Some(formula) = expr else { return Err((model.sources, diagnostics)) };
    if formula.ty != Type::Formula {
        let error = Diagnostic::error(Code::NotAFormula, "a command needs a formula, which is true or false")
            .at(formula.span)
            .hint("say something about this value, as with `some` or `=`; `temper eval` shows a value");
        return Err((model.sources, vec![error]));
    }
    warnings.extend(diagnostics);
    Ok((model, formula))
}
