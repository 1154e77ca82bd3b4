//! Listens on loopback, turns away all but its own page, and gives each request a thread.
//!
//! Work stops when its connection closes, so cancelling in the page and closing the tab are the same.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use super::folder::Folder;
use super::http::{self, Request, Response, STYLE_NONCE};
use super::models::Models;
use super::reply::{Reply, Status};
use super::{assets, routes};
use crate::api::{self, Halt, Service};
use crate::budget::Cancel;

/// Further connections wait for one of these to end.
const MAX_CONNECTIONS: usize = 32;
/// How long a client may be silent in the middle of a request, or not take its response.
const PATIENCE: Duration = Duration::from_secs(5);
/// The names of this machine that no other site can take.
const OWN_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// A port that only this machine can reach.
pub struct Loopback {
    listeners: Vec<TcpListener>,
    port: u16,
}

impl Loopback {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> io::Result<Loopback> {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = first.local_addr()?.port();
        let mut listeners = vec![first];
        // A machine may have no IPv6, and the address that is announced works without it.
        if let Ok(second) = TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            listeners.push(second);
        }
        Ok(Loopback { listeners, port })
    }
}

/// It serves until the process ends.
pub struct Server(Arc<Site>);

struct Site {
    port: u16,
    /// How many threads accept connections.
    listeners: usize,
    models: Models,
}

impl Server {
    pub fn start(Loopback { listeners, port }: Loopback, folder: Folder, service: Service) -> io::Result<Server> {
        let site = Arc::new(Site { port, listeners: listeners.len(), models: Models::new(folder, service) });
        for listener in listeners {
            let site = site.clone();
            thread::Builder::new().spawn(move || site.listen(&listener))?;
        }
        Ok(Server(site))
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.0.port)
    }

    pub fn root(&self) -> &Path {
        self.0.models.folder.root()
    }

    /// Stops the solves that are under way, so that none leaves a solver or a file behind.
    pub fn stop(self) {
        self.0.models.stop();
    }
}

impl Site {
    /// A connection's thread has a small stack. The service finds a deep one for the work that needs it.
    fn listen(self: Arc<Site>, listener: &TcpListener) {
        loop {
            // The server, each listener and each connection hold the site.
            let connections = Arc::strong_count(&self).saturating_sub(1 + self.listeners);
            let start = |(stream, _)| {
                let site = self.clone();
                thread::Builder::new().spawn(move || site.attend(&stream))
            };
            // A lack of threads or file descriptors passes when other connections end.
            if connections >= MAX_CONNECTIONS || listener.accept().and_then(start).is_err() {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }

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
            let answered = api::catch(|| self.answer(&request?, &cancel));
            let reply = answered.unwrap_or_else(|bug| Err(Halt::Failed(bug).into()));
            cancel.cancel();
            reply.unwrap_or_else(Response::from).write(stream)
        })
    }

    fn answer(&self, request: &Request, cancel: &Cancel) -> Reply<Response> {
        admit(request)?;
        match (request.method.as_str(), request.path.strip_prefix("/api/")) {
            ("GET", None) => page_file(&request.path).ok_or_else(Status::no_such_page),
            ("POST", Some(route)) => routes::call(&self.models, route, &request.body, cancel).map(Response::json),
            _ => Err(Status::no_such_page()),
        }
    }
}

fn page_file(path: &str) -> Option<Response> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let text = assets::text(name)?;
    let (media_type, body) = match name.rsplit_once('.')?.1 {
        "html" => ("text/html", text.replace("STYLE_NONCE", &STYLE_NONCE)),
        "css" => ("text/css", text),
        "svg" => ("image/svg+xml", text),
        _ => ("text/javascript", text),
    };
    Some(Response { status: Status::Ok, media_type, body })
}

/// Another site can reach loopback under a name of its own, which `Host` gives away, or send
/// requests from its page, which `Origin` does. A form cannot send JSON's media type.
fn admit(request: &Request) -> Reply<()> {
    let Some(host) = request.headers("host").exactly_one().ok().filter(|host| is_own(host)) else {
        return Err(Status::Forbidden.because(format_args!("this server answers only as {}", OWN_NAMES.join(" or "))));
    };
    // The port counts here, so a page from another server of this machine is refused.
    if request.headers("origin").any(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err(Status::Forbidden.because("this server answers only its own page"));
    }
    let is_json = |value: &str| value.split(';').next() == Some("application/json");
    if request.method == "POST" && !request.headers("content-type").any(is_json) {
        return Err(Status::Forbidden.because("a request must be sent as application/json"));
    }
    Ok(())
}

/// Any port will do, since `ssh -L` and containers forward one port to another.
fn is_own(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    OWN_NAMES.iter().any(|own| name.eq_ignore_ascii_case(own))
}
