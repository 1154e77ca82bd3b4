//! `temper eval`: the values of expressions on one instance, given as arguments or typed at a prompt.

use std::io::{BufRead, IsTerminal, Split, StdinLock};
use std::path::PathBuf;

use clap::Args;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::common::{self, Format, Progress, Status, style_of};
use super::options::ModelOptions;
use super::signals;
use crate::api::{Lack, Service, Subject};
use crate::model::Model;
use crate::report::{self, json};
use crate::solve::Verdict;
use crate::source::{Diagnostic, Disk, Sources};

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
    /// Let a recursive predicate or function call itself N levels deep; deeper calls give false, 0 or nothing
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: Arguments) -> Status {
    let service = arguments.options.service().with(|request| request.unroll = arguments.unroll);
    let model = match service.model(&arguments.file, &Disk) {
        Ok(model) => model,
        Err(rejected) => {
            arguments.report(&rejected.sources, &rejected.diagnostics, Vec::new());
            return Status::Error;
        }
    };
    let subject = match arguments.subject(&service, &model) {
        Ok(subject) => subject,
        Err(Lack { verdict, diagnostics }) => {
            arguments.report(&model.sources, &diagnostics, Vec::new());
            return match verdict {
                Verdict::Error => Status::Error,
                Verdict::Unknown => Status::NoAnswer,
                Verdict::Sat | Verdict::Unsat => Status::NotAsHoped,
            };
        }
    };
    let format = arguments.options.format;
    let state = arguments.state as usize;
    let mut session = Session { format, service, model, subject, state, results: Vec::new() };
    let status = match &arguments.expressions[..] {
        [] => session.converse(),
        given => given.iter().map(|text| session.evaluate(text)).fold(Status::AsHoped, Status::max),
    };
    arguments.report(&session.model.sources, &[], session.results);
    status
}

impl Arguments {
    fn subject(&self, service: &Service, model: &Model) -> Result<Subject, Lack> {
        let _progress = Progress::start("finding the instance");
        let subject = match &self.instance {
            Some(path) => service.read_instance(model, path)?,
            None => service.find_instance(model, self.command.as_slice())?,
        };
        subject.require_state(self.state as usize)?;
        Ok(subject)
    }

    /// In text the results have been printed as they came.
    fn report(&self, sources: &Sources, diagnostics: &[Diagnostic], results: Vec<json::Evaluation>) {
        match self.options.format {
            Format::Text => common::complain_of(sources, diagnostics),
            Format::Json => {
                let file = self.file.display().to_string();
                let diagnostics = json::diagnostics(sources, diagnostics, None);
                common::print(json::line(&json::Evaluations { file, diagnostics, results }));
            }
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

struct Session {
    format: Format,
    service: Service,
    model: Model,
    subject: Subject,
    state: usize,
    /// Kept for JSON only.
    results: Vec<json::Evaluation>,
}

impl Session {
    /// Someone who types at a terminal sees each mistake at once, so those leave the status alone.
    fn converse(&mut self) -> Status {
        let mut input = Input::open();
        let is_typed = matches!(input, Input::Typed(_));
        if is_typed {
            common::complain(HELP);
        }
        let mut status = Status::AsHoped;
        while !self.service.request.cancel.is_cancelled() {
            let is_trace = self.subject.instance.loop_to.is_some();
            let prompt = if is_trace { format!("state {}> ", self.state) } else { "> ".into() };
            let line = match signals::while_idle(|| input.line(&prompt)) {
                Ok(Some(line)) => line,
                Ok(None) => return status,
                Err(error) => return common::fail(format_args!("cannot read the input: {error}")),
            };
            let Some(result) = self.obey(line.trim()) else { return status };
            if !is_typed {
                status = status.max(result);
            }
        }
        status.max(Status::NoAnswer)
    }

    /// `None` to leave.
    fn obey(&mut self, line: &str) -> Option<Status> {
        let Some(order) = line.strip_prefix(':') else {
            return Some(if line.is_empty() { Status::AsHoped } else { self.evaluate(line) });
        };
        // Standard output holds nothing but JSON when that is asked for.
        let tell = if self.format == Format::Text { common::print } else { common::complain };
        match order.split_whitespace().collect::<Vec<_>>()[..] {
            ["quit" | "q"] => return None,
            ["help"] => tell(HELP.to_owned()),
            ["show"] => {
                let Subject { instance, skolems } = &self.subject;
                tell(report::instance_text(&self.model, instance, skolems, style_of(&std::io::stdout())));
            }
            ["state", number] => return Some(self.go_to(number)),
            _ => return Some(common::fail(format_args!("`{line}` is not one of :show, :state N, :help and :quit"))),
        }
        Some(Status::AsHoped)
    }

    fn go_to(&mut self, number: &str) -> Status {
        let Ok(state) = number.parse::<u32>() else {
            return common::fail(format_args!("`{number}` is not the number of a state"));
        };
        if let Err(error) = self.subject.require_state(state as usize) {
            return common::fail(error.message);
        }
        self.state = state as usize;
        Status::AsHoped
    }

    fn evaluate(&mut self, text: &str) -> Status {
        let Session { format, service, model, subject, state, results } = self;
        let instance = &subject.instance;
        service.evaluate(model, subject, *state, text, |reply| {
            match format {
                Format::Json => results.push(json::evaluation(instance, text, *state, &reply)),
                Format::Text => {
                    common::complain_of(&reply.sources, &reply.diagnostics);
                    if let Some(value) = &reply.value {
                        common::print(report::value_text(report::Names { model, instance }, value));
                    }
                }
            }
            match reply.value {
                Some(_) => Status::AsHoped,
                None if reply.diagnostics.iter().any(Diagnostic::is_error) => Status::Error,
                None => Status::NoAnswer,
            }
        })
    }
}
