//! The command line: parses arguments, calls the service, prints, and picks the exit status.

mod audit;
mod check;
mod common;
mod completions;
mod diff;
mod eval;
mod fmt;
mod game_options;
mod games;
mod grade;
mod init;
mod lsp;
mod mutate;
mod options;
mod proof_options;
mod serve;
mod signals;
mod site;
mod synthesize;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::api;
use common::Status;

/// `cargo install` shows the warnings of a build only for a local folder, so this is a second place that tells.
const LONG_VERSION: &str = if cfg!(cadical) {
    env!("CARGO_PKG_VERSION")
} else {
    concat!(
        env!("CARGO_PKG_VERSION"),
        "\nThis build solves with varisat. It lacks CaDiCaL, which is faster on hard problems."
    )
};

/// A model checker and game verifier for Alloy models.
#[derive(Parser)]
#[command(name = "temper", version, long_version = LONG_VERSION)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the commands of Alloy models, and show instances, counterexamples and unsat cores
    Check(check::Arguments),
    /// Look for mistakes at length, and show what a model forces and allows beyond its declarations
    Audit(audit::Arguments),
    /// Show what an edit changed in the meaning of a model
    Diff(diff::Arguments),
    /// Make slips in a model, show those that its commands do not notice, and offer tests that do
    Mutate(mutate::Arguments),
    /// Evaluate expressions on an instance
    Eval(eval::Arguments),
    /// Decide whether a strategy wins a game, or which positions lose, by search or by proof
    Verify(Box<verify::Arguments>),
    /// Find the rule for the losing positions of a game, and try to prove it
    Synthesize(synthesize::Arguments),
    /// Grade submissions by comparing the meaning of their predicates with a reference's
    Grade(grade::Arguments),
    /// Edit and run models in the browser, look at their instances, and play the games
    Serve(serve::Arguments),
    /// Turn a folder of models or lessons into a site that runs in the browser, with no server
    Site(site::Arguments),
    /// Indent and space models, keeping their line breaks and comments
    Fmt(fmt::Arguments),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(lsp::Arguments),
    /// Copy the lessons on specification bugs into a folder
    Init(init::Arguments),
    /// Solve a position of Chomp or a related game: the outcome and every winning move
    Solve(games::solve::Args),
    /// Count the losing positions of Chomp, by number of tiles or within a box
    Census(games::census::Args),
    /// Draw a map of winning and losing positions, or the census curve, as SVG
    Plot(games::plot::Args),
    /// Play a game in the terminal, against the computer or another person
    Play(games::play::Args),
    /// Print the script with which a shell completes subcommands and flags
    Completions(completions::Arguments),
}

/// Runs the `temper` program on the process's arguments.
pub fn main() -> ExitCode {
    let status = match Cli::parse().command {
        // A server takes a deep stack only for as long as it solves.
        command @ Command::Serve(_) => api::catch(|| run(command)),
        // Reports walk a model too, and all calls of the service can then share this thread.
        command => api::guarded(|| run(command)),
    };
    api::files::close();
    status.unwrap_or_else(common::fail).into()
}

fn run(command: Command) -> Status {
    match command {
        Command::Check(arguments) => check::run(arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Mutate(arguments) => mutate::run(&arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Synthesize(arguments) => synthesize::run(&arguments),
        Command::Grade(arguments) => grade::run(arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Site(arguments) => site::run(&arguments),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Lsp(arguments) => lsp::run(&arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Solve(args) => games::solve::run(&args),
        Command::Census(args) => games::census::run(&args),
        Command::Plot(args) => games::plot::run(&args),
        Command::Play(args) => games::play::run(&args),
        Command::Completions(arguments) => completions::run(&arguments),
    }
}
