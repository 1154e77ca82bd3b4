//! `temper serve`: the workbench in the browser.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::common::{self, Format, Status};
use super::options::ModelOptions;
use crate::web::{Folder, Loopback, Server, Settings};

const DEFAULT_PORT: u16 = 8367;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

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
    let mut request = arguments.options.request();
    request.timeout.get_or_insert(DEFAULT_TIMEOUT);
    let interrupt = request.cancel.clone();
    let settings = Settings { dialect: arguments.options.dialect(), request };
    let started = open(&arguments.folder).and_then(|folder| {
        let root = folder.root().display().to_string();
        let server = Server::new(listen(arguments.port)?, folder, settings);
        let (url, thread) = (server.url(), std::thread::Builder::new().spawn(|| server.run()));
        thread.map(|_| (root, url)).map_err(|error| format!("cannot start a thread: {error}"))
    });
    match (started, arguments.options.format) {
        (Err(message), _) => return common::fail(message),
        (Ok((root, url)), Format::Json) => common::print(format_args!("{}\n", json!({ "url": url, "folder": root }))),
        (Ok((root, url)), Format::Text) => {
            common::print(format_args!("Serving the models in {root}\nOpen {url} in a browser. Ctrl-C stops.\n"));
        }
    }
    while !interrupt.is_cancelled() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Status::AsHoped
}

fn open(path: &Path) -> Result<Folder, String> {
    Folder::open(path).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::NotFound => "there is no such folder".to_owned(),
            ErrorKind::NotADirectory => "it is a file; give the folder that holds it".to_owned(),
            _ => error.to_string(),
        };
        format!("cannot serve {}: {cause}", path.display())
    })
}

fn listen(port: Option<u16>) -> Result<Loopback, String> {
    match port {
        Some(port) => Loopback::bind(port).map_err(|error| format!("cannot listen on port {port}: {error}")),
        None => listen(Some(DEFAULT_PORT)).or_else(|_| listen(Some(0))),
    }
}
