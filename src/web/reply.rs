//! How a route ends: with a value, or with a refusal that says why.

use std::fmt::Display;

use crate::api::Halt;
use crate::report::json;

/// Each has its number in HTTP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    Conflict = 409,
    TooLarge = 413,
    Failed = 500,
    Unavailable = 503,
}

impl Status {
    pub fn because(self, cause: impl Display) -> Refusal {
        Refusal { status: self, cause: cause.to_string() }
    }

    pub fn malformed(cause: impl Display) -> Refusal {
        Status::BadRequest.because(format_args!("the request is malformed: {cause}"))
    }

    pub fn no_such_page() -> Refusal {
        Status::NotFound.because("there is no such page")
    }
}

/// Why a request was not carried out. The page shows the cause to the user.
#[derive(Debug)]
pub struct Refusal {
    pub status: Status,
    pub cause: String,
}

impl Refusal {
    /// The body of the reply.
    pub fn json(&self) -> String {
        json::line(&serde_json::json!({ "error": self.cause }))
    }
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Refusal {
        match halt {
            Halt::Stopped(stop) => Status::Unavailable.because(stop),
            Halt::Failed(bug) => Status::Failed.because(bug),
        }
    }
}

/// What a route gives.
pub type Reply<T> = Result<T, Refusal>;
