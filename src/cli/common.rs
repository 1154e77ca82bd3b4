//! What all subcommands share: exit statuses, output, Ctrl-C and progress.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::budget::Cancel;

/// How a run ended. Of several results, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsHoped,
    NoAnswer,
    NotAsHoped,
    Error,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::AsHoped => 0,
            Status::NotAsHoped => 1,
            Status::Error => 2,
            Status::NoAnswer => 3,
        })
    }
}

/// The value of `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Writes to standard error.
pub fn complain(text: impl Display) {
    // With standard error closed there is nowhere left to report to.
    let _ = write!(std::io::stderr(), "{text}");
}

/// Reports bad usage on standard error.
pub fn fail(message: impl Display) -> Status {
    complain(format_args!("error: {message}\n"));
    Status::Error
}

/// Writes to standard output. A reader that has left, such as `head`, is no error, and the exit
/// status still tells the results; any other failure ends the process.
pub fn print(text: impl Display) {
    let mut out = std::io::stdout().lock();
    if let Err(error) = write!(out, "{text}").and_then(|()| out.flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        fail(format_args!("cannot write the output: {error}"));
        std::process::exit(2);
    }
}

static IDLE: AtomicBool = AtomicBool::new(false);

/// Waits for the user. Meanwhile there is no work to stop, so Ctrl-C ends the process at once.
pub fn while_idle<T>(wait: impl FnOnce() -> T) -> T {
    IDLE.store(true, Ordering::Relaxed);
    let input = wait();
    IDLE.store(false, Ordering::Relaxed);
    input
}

/// The switch that Ctrl-C throws. A second Ctrl-C ends the process at once.
pub fn interrupt() -> Cancel {
    static SWITCH: OnceLock<Cancel> = OnceLock::new();
    let install = || {
        let switch = Cancel::default();
        let handle = switch.clone();
        // Without the handler Ctrl-C still ends the process, only without a report.
        let _ = ctrlc::set_handler(move || {
            if handle.is_cancelled() || IDLE.load(Ordering::Relaxed) {
                std::process::exit(3);
            }
            handle.cancel();
        });
        switch
    };
    SWITCH.get_or_init(install).clone()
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
pub struct Progress(Option<Ticker>);

struct Ticker {
    messages: std::sync::mpsc::Sender<String>,
    thread: std::thread::JoinHandle<()>,
}

impl Progress {
    pub fn start(message: impl Into<String>) -> Progress {
        if !std::io::stderr().is_terminal() {
            return Progress(None);
        }
        let (messages, inbox) = std::sync::mpsc::channel();
        let first = message.into();
        let thread = std::thread::Builder::new().spawn(move || tick(first, &inbox)).ok();
        Progress(thread.map(|thread| Ticker { messages, thread }))
    }

    pub fn set(&self, message: impl Into<String>) {
        if let Some(ticker) = &self.0 {
            let _ = ticker.messages.send(message.into());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ticker { messages, thread }) = self.0.take() {
            drop(messages);
            let _ = thread.join();
        }
    }
}

fn tick(mut message: String, inbox: &std::sync::mpsc::Receiver<String>) {
    const WIPE: &str = "\r\x1b[2K";
    const PERIOD: Duration = Duration::from_millis(200);
    let start = std::time::Instant::now();
    let mut due = Duration::from_secs(1);
    let mut drawn = false;
    loop {
        match inbox.recv_timeout(PERIOD) {
            Ok(next) => message = next,
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {}
            Err(std::sync::mpsc::RecvTimeoutError::Disconnected) => break,
        }
        let elapsed = start.elapsed();
        if elapsed >= due {
            let line: String = message.chars().take(68).collect();
            let _ = write!(std::io::stderr(), "{WIPE}{line} ({} s)", elapsed.as_secs());
            (due, drawn) = (elapsed + PERIOD, true);
        }
    }
    if drawn {
        let _ = write!(std::io::stderr(), "{WIPE}");
    }
}
