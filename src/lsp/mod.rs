//! The language server: takes an editor's messages in the Language Server Protocol, calls `api`, and writes the answers.
//!
//! One thread reads messages, one answers them in order, and each command that is run has its own. No answer rests on
//! an earlier text: before each, every open file is checked again if anything that it was read from has changed.

mod checks;
mod client;
mod diagnostics;
mod documents;
mod hover;
mod lenses;
mod queries;
mod runs;
mod scratch;
mod server;
mod text;
mod wire;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use self::server::Server;
use self::wire::Incoming;
use crate::api::Service;

/// How often an idle server reports progress, and looks whether it was interrupted.
const TICK: Duration = Duration::from_millis(250);

/// How a session ended.
pub enum Ending {
    /// The editor asked for it, or the user did with a signal.
    Orderly,
    /// The editor left without `shutdown`.
    Abrupt,
    /// The stream of messages cannot be followed, for this reason.
    Broken(String),
}

enum Event {
    Read(io::Result<Incoming>),
    Finished(runs::Finished),
}

/// Answers an editor until it leaves.
pub fn serve(service: Service, input: impl Read + Send + 'static, output: impl Write + 'static) -> Ending {
    let (sender, events) = mpsc::channel();
    let interrupt = service.request.cancel.clone();
    let mut server = Server::new(service, Box::new(output), sender.clone());
    let read_all = move || {
        let mut input = BufReader::new(input);
        loop {
            let read = wire::read(&mut input);
            let is_last = matches!(read, Ok(Incoming::End) | Err(_));
            if sender.send(Event::Read(read)).is_err() || is_last {
                return;
            }
        }
    };
    if let Err(error) = std::thread::Builder::new().spawn(read_all) {
        return Ending::Broken(format!("cannot start a thread: {error}"));
    }
    let ending = loop {
        if interrupt.is_cancelled() {
            break Ending::Orderly;
        }
        server.report_progress();
        let first = match events.recv_timeout(TICK) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break Ending::Abrupt,
        };
        // Of several changes that wait, only the last is checked.
        if let Some(ending) = std::iter::once(first).chain(events.try_iter()).find_map(|event| server.take(event)) {
            break ending;
        }
        server.refresh();
    };
    server.stop_runs();
    ending
}
