//! `temper completions`: prints the script with which a shell completes subcommands and flags.

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use super::Cli;
use super::common::{self, Format, Status};
use crate::report::json;

#[derive(Args)]
pub struct Arguments {
    /// The shell that is to read the script
    shell: Shell,
    /// Print the script, or a JSON object that holds it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "temper", &mut script);
    let script = String::from_utf8_lossy(&script);
    match arguments.format {
        Format::Text => common::print(script),
        Format::Json => common::print(json::line(&json!({ "shell": arguments.shell.to_string(), "script": script }))),
    }
    Status::AsHoped
}
