//! Listens on loopback, turns away all but its own page, and gives each request a thread.
//!
//! Work stops when its connection closes, so cancelling in the page and closing the tab are the same.

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::assets;
use super::folder::Folder;
use super::games::Games;
use super::http::{self, Refusal, Reply, Request, Response, Status};
use super::models::{Models, Settings};
use crate::budget::{Cancel, STACK_BYTES};

/// Further connections wait for one of these to end.
const MAX_CONNECTIONS: usize = 32;
/// How long a client may be silent in the middle of a request, or not take its response.
const PATIENCE: Duration = Duration::from_secs(5);

/// A port that only this machine can reach.
pub struct Loopback {
    listener: TcpListener,
    port: u16,
}

impl Loopback {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> io::Result<Loopback> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Loopback { port: listener.local_addr()?.port(), listener })
    }
}

pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    port: u16,
    models: Models,
    games: Games,
}

impl Server {
    pub fn new(Loopback { listener, port }: Loopback, folder: Folder, settings: Settings) -> Server {
        let games = Games::new(settings.request.timeout);
        Server { listener, site: Arc::new(Site { port, models: Models::new(folder, settings), games }) }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.site.port)
    }

    /// Serves until the process ends.
    pub fn run(self) -> ! {
        loop {
            let has_room = Arc::strong_count(&self.site) <= MAX_CONNECTIONS;
            let start = |(stream, _)| {
                let site = self.site.clone();
                thread::Builder::new().stack_size(STACK_BYTES).spawn(move || site.attend(&stream))
            };
            // A lack of threads or file descriptors passes when other connections end.
            if !has_room || self.listener.accept().and_then(start).is_err() {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }
}

impl Site {
    fn attend(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let request = Request::read(stream)?;
        let cancel = Cancel::default();
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, || {
                http::wait_for_hangup(stream, &cancel);
                cancel.cancel();
            })?;
            let bug = |_| Err(Status::Failed.because("temper failed; this is a bug, please report it with the model"));
            let answer = AssertUnwindSafe(|| self.answer(&request?, &cancel));
            let response = catch_unwind(answer).unwrap_or_else(bug).unwrap_or_else(|refusal| Err(refusal).into());
            cancel.cancel();
            response.write(stream)
        })
    }

    fn answer(&self, request: &Request, cancel: &Cancel) -> Result<Response, Refusal> {
        self.admit(request)?;
        let found = match (request.method.as_str(), request.path.strip_prefix("/api/")) {
            ("GET", None) => assets::response(&request.path),
            ("POST", Some(route)) => self.call(route, request, cancel).map(Response::from),
            _ => None,
        };
        found.ok_or_else(|| Status::NotFound.because("there is no such page"))
    }

    /// Another site can reach loopback under a name of its own, which `Host` gives away, or send
    /// requests from its page, which `Origin` does. A form cannot send JSON's media type.
    fn admit(&self, request: &Request) -> Result<(), Refusal> {
        let is_own = |host: &&str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse() == Ok(self.port)
        };
        let Some(host) = request.headers("host").exactly_one().ok().filter(is_own) else {
            return Err(Status::Forbidden.because(format_args!("this server answers only as 127.0.0.1:{}", self.port)));
        };
        if request.headers("origin").any(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err(Status::Forbidden.because("this server answers only its own page"));
        }
        let is_json = |value: &str| value.split(';').next() == Some("application/json");
        if request.method == "POST" && !request.headers("content-type").any(is_json) {
            return Err(Status::Forbidden.because("a request must be sent as application/json"));
        }
        Ok(())
    }

    fn call(&self, route: &str, request: &Request, cancel: &Cancel) -> Option<Reply> {
        fn with<T: DeserializeOwned>(request: &Request, work: impl FnOnce(T) -> Reply) -> Reply {
            let malformed = |error| Status::BadRequest.because(format_args!("the request is malformed: {error}"));
            work(serde_json::from_slice(&request.body).map_err(malformed)?)
        }
        let Site { models, games, .. } = self;
        Some(match route {
            "list" => Ok(models.list()),
            "read" => with(request, |asked| models.read(asked)),
            "save" => with(request, |asked| models.save(asked)),
            "parse" => with(request, |asked| models.parse(asked)),
            "changed" => with(request, |asked| Ok(models.changed(&asked))),
            "run" => with(request, |asked| models.run(asked, cancel)),
            "evaluate" => with(request, |asked| models.evaluate(asked, cancel)),
            "verify" => with(request, |asked| models.verify(asked, cancel)),
            "starts" => with(request, |asked| models.starts(asked, cancel)),
            "turn" => with(request, |asked| models.turn(asked, cancel)),
            "position" => with(request, |asked| games.position(asked)),
            "reply" => with(request, |asked| games.reply(asked, cancel)),
            "hint" => with(request, |asked| games.hint(asked, cancel)),
            _ => return None,
        })
    }
}
