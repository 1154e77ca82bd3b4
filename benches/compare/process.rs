//! Runs one program, and reads its time, its memory and its verdict.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use temper::Verdict;

#[derive(Clone, Copy)]
pub struct Measurement {
    /// `None` if the program gave neither `sat` nor `unsat`.
    pub verdict: Option<Verdict>,
    pub time: Duration,
    /// The time that the program reports for the command alone, without its own start.
    pub inner_time: Option<Duration>,
    pub peak_bytes: u64,
}

/// A verdict, and the time that was reported with it.
pub type Answer = Option<(Verdict, Option<Duration>)>;

pub fn verdict(word: &str) -> Option<Verdict> {
    match word.to_lowercase().as_str() {
        "sat" | "satisfiable" => Some(Verdict::Sat),
        "unsat" | "unsatisfiable" => Some(Verdict::Unsat),
        _ => None,
    }
}

pub fn own_answer(output: &str) -> Answer {
    let report: serde_json::Value = serde_json::from_str(output).ok()?;
    Some((verdict(report["commands"][0]["verdict"].as_str()?)?, None))
}

/// The first word that is a verdict, outside the comments of a SAT solver. A number right after it is milliseconds.
pub fn peer_answer(output: &str) -> Answer {
    let mut words = output.lines().filter(|line| !line.starts_with("c ")).flat_map(str::split_whitespace);
    let found = words.find_map(verdict)?;
    Some((found, words.next().and_then(|word| word.parse().ok()).map(Duration::from_millis)))
}

pub fn measure(words: &[String], limit: Duration, read: fn(&str) -> Answer) -> Result<Measurement> {
    let (program, arguments) = words.split_first().context("a command line is empty")?;
    let mut log = tempfile::tempfile()?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start `{program}`"))?;
    let (id, (ended, ending)) = (child.id(), channel::<()>());
    let (time, peak_bytes) = std::thread::scope(|scope| {
        scope.spawn(move || (ending.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)).then(|| child.kill()));
        let peak_bytes = wait(id);
        let time = start.elapsed();
        drop(ended);
        (time, peak_bytes)
    });
    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    let (verdict, inner_time) = read(&String::from_utf8_lossy(&output)).unzip();
    Ok(Measurement { verdict, time, inner_time: inner_time.flatten(), peak_bytes: peak_bytes? })
}

/// Waits for a child, and gives the most memory that it held.
#[cfg(unix)]
fn wait(id: u32) -> Result<u64> {
    // SAFETY: `rusage` is plain numbers, so zeroes are a value of it, and `wait4` writes only to it.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id as libc::pid_t, std::ptr::null_mut(), 0, &mut usage), usage)
    };
    ensure!(waited > 0, std::io::Error::last_os_error());
    Ok(usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 })
}

#[cfg(not(unix))]
fn wait(_: u32) -> Result<u64> {
    anyhow::bail!("the benchmark measures memory on Unix only")
}
