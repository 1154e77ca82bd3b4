//! The command line: parses arguments, calls the library, prints, and picks the exit status.

mod common;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::budget::STACK_BYTES;
use common::Status;

/// A model checker and game verifier for Alloy models.
#[derive(Parser)]
#[command(name = "temper", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

/// Runs the `temper` program on the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(cli.command));
    let status = match worker {
        Ok(worker) => worker.join().unwrap_or(Status::Error),
        Err(error) => common::fail(format_args!("cannot start a thread: {error}")),
    };
    status.into()
}

fn run(command: Command) -> Status {
    match command {}
}
