//! The subcommands for the exact game solvers, and what they share: limits, progress and reading a board.

pub mod census;
pub mod play;
pub mod plot;
pub mod solve;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::json;

use super::common::{Progress, Status, complain, print, seconds};
use crate::budget::{Budget, Cancel, Stop};
use crate::games::{Board, Job, is_numeric, parse_board, parse_drawing};

/// The most of a file that is read as a drawing.
const DRAWING_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// Give up on a computation after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Refuse a job that needs more gigabytes than this [default: the free memory]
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
    /// Runs `work` within the limits, showing `activity` and its progress if it takes long.
    fn run<T>(&self, activity: &str, cancel: Cancel, work: impl FnOnce(&Job) -> Result<T, Stop>) -> Result<T, Stop> {
        let line = Progress::start(activity);
        let shown = AtomicU32::new(0);
        let progress = |share: f64| {
            let percent = (100.0 * share) as u32;
            if shown.fetch_max(percent, Ordering::Relaxed) < percent {
                line.set(format!("{activity}: {percent}%"));
            }
        };
        let job = Job::new(Budget::new(self.timeout, cancel));
        work(&Job {
            memory: self.memory.unwrap_or(job.memory),
            threads: self.threads.map_or(job.threads, usize::from),
            vectors: !self.portable,
            progress: &progress,
            ..job
        })
    }
}

fn gigabytes(text: &str) -> Result<u64, String> {
    let positive = text.parse::<f64>().ok().filter(|value| *value > 0.0);
    positive.map(|value| (value * 1e9) as u64).ok_or_else(|| "expected a positive number, such as 16 or 0.5".to_owned())
}

/// Reports that a limit was reached: on standard error, and as an object if JSON was asked for.
fn no_answer(stop: &Stop, as_json: bool) -> Status {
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
    let mut drawing = String::new();
    let read = File::open(path).and_then(|file| file.take(DRAWING_BYTES + 1).read_to_string(&mut drawing));
    match read {
        Err(error) => Err(format!("`{text}` is not a board such as 8x10 or 7,3,3,1,1, nor a file to read: {error}")),
        Ok(bytes) if bytes as u64 > DRAWING_BYTES => Err(format!("{text}: the file is too large to be a board")),
        Ok(_) => parse_drawing(&drawing).map(Board::Flat).map_err(|cause| format!("{text}: {cause}")),
    }
}
