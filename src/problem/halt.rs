//! Why a command ended without a verdict.

use crate::budget::Stop;
use crate::source::{Code, Diagnostic, Span};

#[derive(Clone, Debug)]
pub enum Halt {
    /// A limit was reached, while working on the expression if there is one.
    Stopped(Stop, Option<Span>),
    /// The command cannot run.
    Invalid(Box<Diagnostic>),
}

impl Halt {
    /// Two parts of temper disagree.
    pub fn bug(message: impl Into<String>) -> Halt {
        let hint = "this is a bug in temper, not in the model; please report it with the model";
        Diagnostic::error(Code::InternalError, message.into()).hint(hint).into()
    }

    pub fn limit(what: String) -> Halt {
        Halt::Stopped(Stop::Limit(what), None)
    }

    /// Blames the expression, unless a smaller one is blamed already.
    pub fn at(self, span: Span) -> Halt {
        match self {
            Halt::Stopped(stop, None) => Halt::Stopped(stop, Some(span)),
            placed => placed,
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop, None)
    }
}

impl From<Diagnostic> for Halt {
    fn from(diagnostic: Diagnostic) -> Halt {
        Halt::Invalid(Box::new(diagnostic))
    }
}
