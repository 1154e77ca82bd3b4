//! As much HTTP as one local page needs: a connection carries one request, whose size is known and bounded.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::LazyLock;

use super::reply::{Refusal, Status};
use crate::budget::Cancel;
use crate::source::MAX_FILE_BYTES;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_HEADERS: usize = 64;
/// A model of the largest size, with room for JSON's escapes.
const MAX_BODY_BYTES: usize = 4 * MAX_FILE_BYTES;

/// CodeMirror writes a style sheet of its own into the page, which the browser accepts only with this secret.
pub static STYLE_NONCE: LazyLock<String> = LazyLock::new(|| format!("{:016x}", RandomState::new().hash_one(())));

/// The page runs its own scripts and no others, talks to this server alone, and cannot be framed.
/// Style attributes are allowed because Chromium itself makes them when one types over coloured text.
fn safety_headers() -> String {
    let nonce = &*STYLE_NONCE;
    format!(
        "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; \
         style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\n\
         X-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-store\r\n"
    )
}

impl Status {
    fn line(self) -> &'static str {
        match self {
            Status::Ok => "200 OK",
            Status::BadRequest => "400 Bad Request",
            Status::Forbidden => "403 Forbidden",
            Status::NotFound => "404 Not Found",
            Status::Conflict => "409 Conflict",
            Status::TooLarge => "413 Content Too Large",
            Status::Failed => "500 Internal Server Error",
            Status::Unavailable => "503 Service Unavailable",
        }
    }
}

pub struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    /// Fails in the outer result if the connection broke or stayed silent, and so needs no answer.
    pub fn read(stream: &TcpStream) -> io::Result<Result<Request, Refusal>> {
        let mut reader = BufReader::new(stream);
        let mut head = Vec::new();
        while !(head.ends_with(b"\n\r\n") || head.ends_with(b"\n\n")) {
            let room = MAX_HEAD_BYTES - head.len() as u64;
            if room == 0 {
                return Ok(Err(Status::TooLarge.because("the request's headers are too long")));
            }
            if reader.by_ref().take(room).read_until(b'\n', &mut head)? == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        let mut request = Request::parse(&head);
        if let Ok(request) = &mut request {
            reader.read_exact(&mut request.body)?;
        }
        Ok(request)
    }

    /// The body is zeros of the stated length.
    fn parse(head: &[u8]) -> Result<Request, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(head).map_err(|error| Status::BadRequest.because(format_args!("this is not HTTP: {error}")))?;
        let pair = |it: &httparse::Header| (it.name.to_ascii_lowercase(), String::from_utf8_lossy(it.value).into());
        let mut request = Request {
            method: parsed.method.unwrap_or_default().to_owned(),
            path: parsed.path.and_then(|path| path.split('?').next()).unwrap_or_default().to_owned(),
            headers: parsed.headers.iter().map(pair).collect(),
            body: Vec::new(),
        };
        let length = request.headers("content-length").next().map_or(Ok(0), str::parse);
        match length {
            Ok(length @ ..=MAX_BODY_BYTES) => request.body = vec![0; length],
            Ok(_) => return Err(Status::TooLarge.because("the request is too large")),
            Err(_) => return Err(Status::BadRequest.because("the request's length is not a number")),
        }
        Ok(request)
    }

    /// The values of a header, whose name is given in lower case.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

pub struct Response {
    pub status: Status,
    pub media_type: &'static str,
    pub body: String,
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Response {
        Response { status: refusal.status, ..Response::json(refusal.json()) }
    }
}

impl Response {
    pub fn json(body: String) -> Response {
        Response { status: Status::Ok, media_type: "application/json", body }
    }

    pub fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Response { status, media_type, body } = self;
        let status = status.line();
        let safety = safety_headers();
        let message = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\
             Connection: close\r\n{safety}\r\n{body}",
            body.len()
        );
        stream.write_all(message.as_bytes())?;
        stream.shutdown(std::net::Shutdown::Write)
    }
}

/// Returns once the client has hung up, or is silent after `done` was thrown. It discards what still
/// arrives, since closing over unread bytes would destroy a refusal on its way.
pub fn wait_for_hangup(mut stream: &TcpStream, done: &Cancel) {
    while let Err(error) = io::copy(&mut stream, &mut io::sink()) {
        if done.is_cancelled() || !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
            return;
        }
    }
}
