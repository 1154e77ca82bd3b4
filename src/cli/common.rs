//! What all subcommands share: exit statuses, output and progress.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::api::{self, Rejected};
use crate::report::{self, Style, json};
use crate::source::{Diagnostic, Sources};

/// How a run ended. Of several results, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsHoped,
    NoAnswer,
    NotAsHoped,
    Error,
}

impl Status {
    fn code(self) -> u8 {
        match self {
            Status::AsHoped => 0,
            Status::NotAsHoped => 1,
            Status::Error => 2,
            Status::NoAnswer => 3,
        }
    }

    /// Ends the process from any thread, once no file is half written.
    pub fn exit(self) -> ! {
        api::files::close();
        std::process::exit(self.code().into())
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status.code())
    }
}

/// The value of `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Colour only on a terminal, and not when `NO_COLOR` or a dumb terminal asks for none.
pub fn style_of(stream: &impl RawStream) -> Style {
    if AutoStream::choice(stream) == ColorChoice::Never { Style::Plain } else { Style::Colour }
}

/// All output passes through here, so that no text of the user's can drive a terminal.
fn write(mut stream: impl RawStream + AsLockedWrite, text: impl Display) -> io::Result<()> {
    let style = style_of(&stream);
    let text = report::inert(&text.to_string(), style);
    if style == Style::Plain {
        stream.write_all(text.as_bytes())?;
        return stream.flush();
    }
    let mut coloured = AutoStream::always(stream);
    coloured.write_all(text.as_bytes())?;
    coloured.flush()
}

/// Writes to standard error.
pub fn complain(text: impl Display) {
    // With standard error closed there is nowhere left to report to.
    let _ = write(io::stderr(), text);
}

/// Writes diagnostics to standard error.
pub fn complain_of(sources: &Sources, diagnostics: &[Diagnostic]) {
    complain(report::diagnostics(sources, diagnostics, style_of(&io::stderr())));
}

/// Reports on standard error why a request has no result.
pub fn reject(rejected: &Rejected) -> Status {
    complain_of(&rejected.sources, &rejected.diagnostics);
    Status::Error
}

/// Like [`reject`], but as JSON it is what `check` prints for a file with errors.
pub fn reject_in(format: Format, path: &std::path::Path, rejected: &Rejected) -> Status {
    if format == Format::Text {
        return reject(rejected);
    }
    let diagnostics = json::diagnostics(&rejected.sources, &rejected.diagnostics, None);
    print(json::line(&json::File { file: path.display().to_string(), diagnostics, commands: Vec::new() }));
    Status::Error
}

/// Reports bad usage on standard error.
pub fn fail(message: impl Display) -> Status {
    complain(format_args!("error: {message}\n"));
    Status::Error
}

/// Writes to standard output. A reader that has left, such as `head`, is no error, and the exit
/// status still tells the results; any other failure ends the process.
pub fn print(text: impl Display) {
    if let Err(error) = write(io::stdout(), text)
        && error.kind() != ErrorKind::BrokenPipe
    {
        fail(format_args!("cannot write the output: {error}")).exit();
    }
}

/// Writes a file whole, or says why it cannot.
pub fn save(path: &std::path::Path, text: &str) -> Status {
    api::files::replace(path, text).map_or_else(fail, |()| Status::AsHoped)
}

/// Parses the value of `--memory`, and gives it in bytes.
pub fn gigabytes(text: &str) -> Result<u64, String> {
    match text.parse::<f64>() {
        Ok(value) if value > 0.0 => Ok((value * 1e9).round().max(1.0) as u64),
        _ => Err("expected a positive number, such as 16 or 0.5".to_owned()),
    }
}

/// Parses the value of `--timeout`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let positive = text.parse::<f64>().ok().filter(|value| *value > 0.0);
    positive
        .and_then(|value| Duration::try_from_secs_f64(value).ok())
        .ok_or_else(|| "expected a positive number of seconds, such as 30 or 0.5".to_owned())
}

/// A line on standard error that shows what is running and for how long. It appears only on a
/// terminal and only once the work has lasted a second, and it is wiped when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(activity: impl Into<String>) -> Progress {
        if !io::stderr().is_terminal() {
            return Progress(ProgressBar::hidden());
        }
        let activity = report::inert(&activity.into(), Style::Plain);
        let describe = move |state: &ProgressState, line: &mut dyn std::fmt::Write| {
            let seconds = state.elapsed().as_secs();
            if seconds > 0 {
                let percent = if state.pos() > 0 { format!(": {}%", state.pos()) } else { String::new() };
                // The line is a string, which takes any text.
                let _ = write!(line, "{activity}{percent} ({seconds} s)");
            }
        };
        let style = ProgressStyle::with_template("{line}").expect("the template is one key");
        let bar = ProgressBar::new_spinner().with_style(style.with_key("line", describe));
        bar.enable_steady_tick(Duration::from_millis(200));
        Progress(bar)
    }

    /// Shows the share of the work that is done, from 0 to 1.
    pub fn set_share(&self, share: f64) {
        let percent = (100.0 * share) as u64;
        if percent > self.0.position() {
            self.0.set_position(percent);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
