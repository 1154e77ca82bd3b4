//! Cuts the input into messages.
//!
//! The reader of `lsp_server` is not used, since it reserves whatever length a header claims, and does not tell a
//! message that makes no sense, after which the next can be read, from a lost place in the stream.

use std::io::{self, BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::Value;

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_HEADER_BYTES: u64 = 4096;

pub enum Incoming {
    Message(Message),
    /// `id` is null if it has none that can be read.
    Malformed {
        id: Value,
        code: ErrorCode,
        cause: String,
    },
    End,
}

pub fn read(input: &mut impl BufRead) -> io::Result<Incoming> {
    let Some(length) = read_length(input)? else { return Ok(Incoming::End) };
    let mut rest = input.take(length);
    let malformed = |id, code, cause| Ok(Incoming::Malformed { id, code, cause });
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut rest, &mut io::sink())?;
        let cause = format!("the message is larger than the limit of {} MiB", MAX_MESSAGE_BYTES >> 20);
        return malformed(Value::Null, ErrorCode::InvalidRequest, cause);
    }
    let mut body = Vec::new();
    if (rest.read_to_end(&mut body)? as u64) < length {
        return Err(io::Error::other("the input ends in the middle of a message"));
    }
    let value: Value = match serde_json::from_slice(&body) {
        Ok(value) => value,
        Err(error) => {
            return malformed(Value::Null, ErrorCode::ParseError, format!("the message is not JSON: {error}"));
        }
    };
    let id = value.get("id").cloned().unwrap_or_default();
    let is_object = value.is_object();
    match serde_json::from_value(value).ok().filter(|_| is_object) {
        Some(Message::Notification(_)) if !id.is_null() => {
            malformed(id, ErrorCode::InvalidRequest, "an `id` is a string or an integer of 32 bits".to_owned())
        }
        Some(message) => Ok(Incoming::Message(message)),
        None => {
            malformed(id, ErrorCode::InvalidRequest, "a message is an object with a `method` or a `result`".to_owned())
        }
    }
}

/// Reads the headers of a message. `None` at the end of the input.
fn read_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let unexpected = || io::Error::other("expected `Content-Length: N`; `temper lsp` is for an editor to start");
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        if line.trim().is_empty() && length.is_some() {
            return Ok(length);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = Some(value.trim().parse().map_err(|_| unexpected())?);
            }
            Some((name, _)) if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') => {}
            None if line.trim().is_empty() => {}
            _ => return Err(unexpected()),
        }
    }
}
