//! The subcommands for the exact game solvers, and what they share: limits, progress and reading a board.

pub mod census;
mod console;
mod file;
pub mod play;
pub mod plot;
pub mod solve;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::common::{Progress, Status, complain, fail, gigabytes, print, seconds};
use crate::api::{GameLimits, Halt, Service};
use crate::budget::{Cancel, Stop, cap_memory};
use crate::games::{Board, Resources, is_numeric, parse_board, parse_drawing};
use crate::source::{decode, printable};

/// The most of a file that is read as a drawing.
const MAX_DRAWING_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// Give up on a computation after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Refuse or stop a job that needs more gigabytes than this [default: the free memory]
    #[arg(long, value_name = "GB", value_parser = gigabytes)]
    memory: Option<u64>,
    /// Sieve on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Sieve without vector instructions; the answers are the same
    #[arg(long)]
    portable: bool,
}

impl Limits {
    fn cap_memory(&self) {
        if let Some(bytes) = self.memory {
            cap_memory(bytes);
        }
    }

    /// The service for a game in a file.
    fn service(&self, cancel: Cancel) -> Service {
        self.cap_memory();
        Service::default().stopped_by(&cancel).with(|request| request.timeout = self.timeout)
    }

    /// Runs `work` within the limits, showing `activity` and its progress if it takes long.
    fn run<T>(
        &self,
        activity: &str,
        cancel: Cancel,
        work: impl FnOnce(&Resources) -> Result<T, Stop>,
    ) -> Result<T, Halt> {
        self.cap_memory();
        let limits = GameLimits {
            timeout: self.timeout,
            memory: self.memory,
            max_memory: None,
            threads: self.threads.map(usize::from),
            is_portable: self.portable,
        };
        let progress = Progress::start(activity);
        limits.run(&cancel, &|share| progress.set_share(share), work)
    }
}

/// Reports that a limit was reached: on standard error, and as an object if JSON was asked for.
fn no_answer(halt: &Halt, as_json: bool) -> Status {
    let stop = match halt {
        Halt::Stopped(stop) => stop,
        Halt::Failed(bug) => return fail(bug),
    };
    complain(format_args!("no answer: {stop}\n"));
    if as_json {
        print(format_args!("{}\n", json!({"outcome": "unknown", "reason": stop.to_string()})));
    }
    Status::NoAnswer
}

/// Reads a Chomp board from its sides, its rows, or the file that draws it.
fn read_board(text: &str) -> Result<Board, String> {
    let path = Path::new(text);
    let written = parse_board(text);
    let meant_as_numbers = is_numeric(text) || text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    if written.is_ok() || meant_as_numbers && !path.exists() {
        return written;
    }
    let name = printable(path);
    let mut drawing = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_DRAWING_BYTES + 1).read_to_end(&mut drawing));
    match read {
        Err(error) => Err(format!("`{name}` is not a board such as 8x10 or 7,3,3,1,1, nor a file to read: {error}")),
        Ok(bytes) if bytes as u64 > MAX_DRAWING_BYTES => Err(format!("{name}: the file is too large to be a board")),
        Ok(_) => parse_drawing(&decode(&drawing)).map(Board::Flat).map_err(|cause| format!("{name}: {cause}")),
    }
}
