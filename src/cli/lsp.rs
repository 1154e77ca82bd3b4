//! `temper lsp`: the language server, on standard input and output.

use clap::Args;

use super::common::{self, Status};
use super::options::ModelOptions;
use crate::lsp::{self, Ending};

#[derive(Args)]
#[command(mut_arg("format", |arg| arg.hide(true)))]
pub struct Arguments {
    /// Changes nothing; some editors pass it to every server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: &Arguments) -> Status {
    match lsp::serve(arguments.options.service(), std::io::stdin(), std::io::stdout()) {
        Ending::Orderly => Status::AsHoped,
        Ending::Abrupt => Status::NotAsHoped,
        Ending::Broken(cause) => common::fail(cause),
    }
}
