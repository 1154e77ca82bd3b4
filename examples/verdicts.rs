//! Checks every command of a model, and prints its verdict and the lines of any unsat core.
//!
//!     cargo run --example verdicts -- specs/chomp-two-cannot-win.als

use std::process::ExitCode;
use std::time::Duration;

use temper::{Model, Options};

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| "specs/chomp.als".to_owned());
    let model = match Model::from_file(&path) {
        Ok(model) => model,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    let options = Options::default().timeout(Duration::from_secs(60));
    let mut status = ExitCode::SUCCESS;
    for command in model.commands() {
        let answer = command.check(&options);
        println!("{}: {:?}", command.label(), answer.verdict());
        for diagnostic in answer.diagnostics() {
            println!("    {}: {}", diagnostic.code, diagnostic.message);
        }
        for member in answer.core().iter().flat_map(|core| core.members()) {
            println!("    line {}: {}", member.line, member.text);
        }
        if !answer.is_as_hoped() {
            status = ExitCode::FAILURE;
        }
    }
    status
}
