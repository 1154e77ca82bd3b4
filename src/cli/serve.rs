//! `temper serve`: the workbench in the browser.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::common::{self, Format, Status};
use super::options::ModelOptions;
use crate::api::Service;
use crate::source::printable;
use crate::web::{Folder, Loopback, Server, has_full_editor};

const DEFAULT_PORT: u16 = 8367;
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
pub const PLAIN_EDITOR: &str =
    "The page edits in a plain text area. For the full editor, install temper again with Node and a network.\n";

#[derive(Args)]
#[command(mut_arg("timeout", |arg| arg.help("Give up on a command after this long [default: 60]")))]
pub struct Arguments {
    /// The folder whose models the page may read and write
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The port on 127.0.0.1, or 0 for any [default: 8367, or any if that is taken]
    #[arg(long, short)]
    port: Option<u16>,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: &Arguments) -> Status {
    let service = arguments.options.service().or_timeout(DEFAULT_TIMEOUT);
    let interrupt = service.request.cancel.clone();
    let server = match start(arguments, service) {
        Ok(server) => server,
        Err(message) => return common::fail(message),
    };
    let url = server.url();
    common::print(match arguments.options.format {
        Format::Json => format!("{}\n", json!({ "url": url, "folder": server.root().to_string_lossy() })),
        Format::Text => {
            let root = printable(server.root());
            let note = if has_full_editor() { "" } else { PLAIN_EDITOR };
            format!("Serving the models in {root}\nOpen {url} in a browser. Ctrl-C stops.\n{note}")
        }
    });
    while !interrupt.is_cancelled() {
        std::thread::sleep(Duration::from_millis(100));
    }
    server.stop();
    Status::AsHoped
}

fn start(arguments: &Arguments, service: Service) -> Result<Server, String> {
    let folder = open(&arguments.folder)?;
    let loopback = listen(arguments.port)?;
    Server::start(loopback, folder, service).map_err(|error| format!("cannot start a thread: {error}"))
}

fn open(path: &Path) -> Result<Folder, String> {
    Folder::open(path).map_err(|error| format!("cannot serve {}: {}", printable(path), why_unopened(&error)))
}

pub fn why_unopened(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such folder".to_owned(),
        ErrorKind::NotADirectory => "it is a file; give the folder that holds it".to_owned(),
        _ => error.to_string(),
    }
}

fn listen(port: Option<u16>) -> Result<Loopback, String> {
    match port {
        Some(port) => Loopback::bind(port).map_err(|error| format!("cannot listen on port {port}: {error}")),
        None => listen(Some(DEFAULT_PORT)).or_else(|_| listen(Some(0))),
    }
}
