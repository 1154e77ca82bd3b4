//! `temper eval`: the values of expressions on one instance, given as arguments or typed at a prompt.

use std::io::{BufRead, IsTerminal, Split, StdinLock};
use std::path::{Path, PathBuf};

use clap::Args;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::common::{self, Format, Progress, Status};
use super::options::{ModelOptions, style_of};
use super::select::select;
use crate::analysis::{self, Cores, Request, Verdict};
use crate::budget::Budget;
use crate::eval::Query;
use crate::instance::{Instance, Skolem, read_xml};
use crate::model::{Loaded, Model};
use crate::report::{self, json};
use crate::source::{Code, Diagnostic, Severity, Sources};

const HELP: &str = "\
Type an expression or a formula. Atoms such as A$0 and skolems such as $show_x are names in it.
  :show      print the instance
  :state N   evaluate in state N from now on; past the last state the trace goes round its loop
  :help      print this text
  :quit      leave, as Ctrl-D does
";

#[derive(Args)]
pub struct Arguments {
    /// An Alloy model
    file: PathBuf,
    /// Expressions or formulas; with none, they are read from standard input, one a line
    #[arg(value_name = "EXPRESSION", allow_negative_numbers = true)]
    expressions: Vec<String>,
    /// Use the instance of the first command with this name, glob or index [default: 0]
    #[arg(long, short, value_name = "NAME|GLOB|INDEX")]
    command: Option<String>,
    /// Use the instance in this file of Alloy's instance XML
    #[arg(long, visible_alias = "xml", value_name = "FILE", conflicts_with = "command")]
    instance: Option<PathBuf>,
    /// Evaluate in this state of the trace
    #[arg(long, value_name = "N", default_value_t = 0)]
    state: u32,
    #[command(flatten)]
    options: ModelOptions,
}

/// Why there is no instance to evaluate on.
struct Refusal(Status, Vec<Diagnostic>);

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Refusal {
        Refusal(Status::Error, vec![error])
    }
}

pub fn run(arguments: Arguments) -> Status {
    let request = Request { cores: Cores::Never, audits: false, ..arguments.options.request() };
    let Loaded { sources, diagnostics, model } = arguments.options.load(&arguments.file);
    let result = model.ok_or(Refusal(Status::Error, diagnostics)).and_then(|model| {
        let (instance, skolems) = match &arguments.instance {
            Some(path) => read(&model, path)?,
            None => solve(&model, arguments.command.as_slice(), &request)?,
        };
        let mut session =
            Session { arguments: &arguments, request, model, instance, skolems, state: 0, results: Vec::new() };
        session.go_to(arguments.state)?;
        Ok(session.converse())
    });
    let (status, diagnostics, results) = match result {
        Ok((status, results)) => (status, Vec::new(), results),
        Err(Refusal(status, diagnostics)) => (status, diagnostics, Vec::new()),
    };
    match arguments.options.format {
        Format::Text => complain(&sources, &diagnostics),
        Format::Json => {
            let (file, diagnostics) =
                (arguments.file.display().to_string(), json::diagnostics(&sources, &diagnostics, None));
            common::print(json::line(&json::Evaluations { file, diagnostics, results }));
        }
    }
    status
}

fn complain(sources: &Sources, diagnostics: &[Diagnostic]) {
    common::complain(report::diagnostics(sources, diagnostics, style_of(&std::io::stderr())));
}

fn read(model: &Model, path: &Path) -> Result<(Instance, Vec<Skolem>), Diagnostic> {
    let refuse = |why: String| Diagnostic::error(Code::BadInstance, format!("cannot use {}: {why}", path.display()));
    read_xml(model, &std::fs::read_to_string(path).map_err(|error| refuse(error.to_string()))?).map_err(refuse)
}

fn solve(model: &Model, selectors: &[String], request: &Request) -> Result<(Instance, Vec<Skolem>), Refusal> {
    let command = &model.commands[select(model, selectors)?[0]];
    let _progress = Progress::start(report::title(command));
    let outcome = analysis::analyse(model, command, request);
    match (outcome.instances.into_iter().next(), outcome.verdict) {
        (Some(instance), _) => Ok((instance.clone(), instance.skolems(model))),
        (None, Verdict::Error) => Err(Refusal(Status::Error, outcome.diagnostics)),
        (None, Verdict::Unknown) => Err(Refusal(Status::NoAnswer, outcome.diagnostics)),
        (None, _) => {
            let message = format!("`{}` finds nothing to evaluate on within its scope", report::title(command));
            let error =
                Diagnostic::error(Code::NoInstance, message).at(command.span).hint("choose another with --command");
            Err(Refusal(Status::NotAsHoped, vec![error]))
        }
    }
}

enum Input {
    /// With line editing and history. The prompt goes to the terminal, wherever standard output goes.
    Typed(Box<DefaultEditor>),
    Piped(Split<StdinLock<'static>>),
}

impl Input {
    fn open() -> Input {
        let config = Config::builder().behavior(Behavior::PreferTerm).auto_add_history(true).build();
        match std::io::stdin().is_terminal().then(|| DefaultEditor::with_config(config)) {
            Some(Ok(editor)) => Input::Typed(Box::new(editor)),
            _ => Input::Piped(std::io::stdin().lock().split(b'\n')),
        }
    }

    /// `None` at the end of the input. Ctrl-C drops what has been typed.
    fn line(&mut self, prompt: &str) -> Result<Option<String>, ReadlineError> {
        match self {
            Input::Typed(editor) => match editor.readline(prompt) {
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
                line => line.map(Some),
            },
            Input::Piped(lines) => Ok(lines.next().transpose()?.map(|line| String::from_utf8_lossy(&line).into())),
        }
    }
}

struct Session<'a> {
    arguments: &'a Arguments,
    request: Request,
    model: Model,
    instance: Instance,
    skolems: Vec<Skolem>,
    state: usize,
    /// Kept for JSON only.
    results: Vec<json::Evaluation>,
}

impl Session<'_> {
    fn go_to(&mut self, state: u32) -> Result<(), Diagnostic> {
        if state > 0 && self.instance.loop_to.is_none() {
            return Err(Diagnostic::error(
                Code::NoSuchState,
                format!("the instance is static, so it has no state {state}"),
            ));
        }
        self.state = state as usize;
        Ok(())
    }

    /// Someone who types at a terminal sees each mistake at once, so those leave the status alone.
    fn converse(mut self) -> (Status, Vec<json::Evaluation>) {
        let given = &self.arguments.expressions;
        if !given.is_empty() {
            return (given.iter().map(|text| self.evaluate(text)).fold(Status::AsHoped, Status::max), self.results);
        }
        let (mut input, mut status) = (Input::open(), Status::AsHoped);
        let is_typed = matches!(input, Input::Typed(_));
        if is_typed {
            common::complain(HELP);
        }
        loop {
            if self.request.cancel.is_cancelled() {
                return (status.max(Status::NoAnswer), self.results);
            }
            let prompt = if self.instance.loop_to.is_some() { format!("state {}> ", self.state) } else { "> ".into() };
            let result = match common::while_idle(|| input.line(&prompt)) {
                Ok(line) => line.and_then(|line| self.obey(line.trim())),
                Err(error) => return (common::fail(format_args!("cannot read the input: {error}")), self.results),
            };
            let Some(result) = result else { return (status, self.results) };
            status = if is_typed { status } else { status.max(result) };
        }
    }

    /// `None` to leave.
    fn obey(&mut self, line: &str) -> Option<Status> {
        let Some(order) = line.strip_prefix(':') else {
            return Some(if line.is_empty() { Status::AsHoped } else { self.evaluate(line) });
        };
        // Standard output holds nothing but JSON when that is asked for.
        let tell = if self.arguments.options.format == Format::Text { common::print } else { common::complain };
        match order.split_whitespace().collect::<Vec<_>>()[..] {
            ["quit" | "q"] => return None,
            ["help"] => tell(HELP.to_owned()),
            ["show"] => {
                tell(report::instance_text(&self.model, &self.instance, &self.skolems, style_of(&std::io::stdout())))
            }
            ["state", number] => match number.parse().map(|state| self.go_to(state)) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => return Some(common::fail(error.message)),
                Err(_) => return Some(common::fail(format_args!("`{number}` is not the number of a state"))),
            },
            _ => return Some(common::fail(format_args!("`{line}` is not one of :show, :state N, :help and :quit"))),
        }
        Some(Status::AsHoped)
    }

    fn evaluate(&mut self, text: &str) -> Status {
        let budget = Budget::new(self.request.timeout, self.request.cancel.clone());
        let query = Query {
            instance: &self.instance,
            skolems: &self.skolems,
            state: self.state,
            no_overflow: self.request.no_overflow,
        };
        let reply = query.ask(&self.model, text, &budget);
        match self.arguments.options.format {
            Format::Json => self.results.push(json::evaluation(&self.instance, text, self.state, &reply)),
            Format::Text => {
                complain(&reply.sources, &reply.diagnostics);
                let names = report::Names { model: &self.model, instance: &self.instance };
                reply.value.iter().for_each(|value| common::print(report::value_text(names, value)));
            }
        }
        match reply.value {
            Some(_) => Status::AsHoped,
            None if reply.diagnostics.iter().any(|it| it.severity == Severity::Error) => Status::Error,
            None => Status::NoAnswer,
        }
    }
}
