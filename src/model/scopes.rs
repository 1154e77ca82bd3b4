//! The scopes of a command as they are written. `problem` derives from them the size of each signature.

use itertools::Itertools;

use super::{Model, SigId};
use crate::source::Span;

/// The overall scope of a command that states none.
pub const DEFAULT_SCOPE: u32 = 3;
pub const MAX_BITWIDTH: u32 = 32;

/// The scopes of a command as written; nothing is derived or checked against another scope yet.
#[derive(Clone, Debug, Default)]
pub struct ScopeSpec {
    pub overall: Option<(u32, Span)>,
    /// Scopes of signatures, `String` among them.
    pub sigs: Vec<SigScope>,
    pub bitwidth: Option<(u32, Span)>,
    pub seq: Option<(u32, Span)>,
    pub steps: Option<StepsScope>,
}

#[derive(Clone, Debug)]
pub struct SigScope {
    pub sig: SigId,
    pub exact: bool,
    pub size: u32,
    /// For `a..b:step`, the last size and the step. An open end is `u32::MAX`.
    pub growth: Option<(u32, u32)>,
    pub span: Span,
}

/// How many states a trace may have.
#[derive(Clone, Copy, Debug)]
pub struct StepsScope {
    pub min: u32,
    /// `None` for `1.. steps`.
    pub max: Option<u32>,
    pub span: Span,
}

impl ScopeSpec {
    /// Whether the command has no `for`.
    pub fn is_empty(&self) -> bool {
        let ScopeSpec { overall, sigs, bitwidth, seq, steps } = self;
        overall.is_none() && sigs.is_empty() && bitwidth.is_none() && seq.is_none() && steps.is_none()
    }

    /// The scope of the top-level signatures that have none of their own. There is a default only for a
    /// command that gives no signature a scope.
    pub fn overall_size(&self) -> Option<u32> {
        match self.overall {
            Some((size, _)) => Some(size),
            None => self.sigs.is_empty().then_some(DEFAULT_SCOPE),
        }
    }

    /// The same scopes with that default written out, at `span`.
    pub fn spelled_out(&self, span: Span) -> ScopeSpec {
        ScopeSpec { overall: self.overall.or(self.overall_size().map(|size| (size, span))), ..self.clone() }
    }

    /// The same scopes with each one that grows at its last size.
    pub fn at_full_size(&self) -> ScopeSpec {
        let mut spec = self.clone();
        for scope in &mut spec.sigs {
            if let Some((last, _)) = scope.growth.take()
                && last < u32::MAX
            {
                scope.size = last;
            }
        }
        spec
    }

    /// As a command would state them, such as `for 4 but exactly 2 Key`.
    pub fn text(&self, model: &Model) -> String {
        let parts = self.parts(model).into_iter().join(", ");
        match self.overall_size() {
            Some(size) if parts.is_empty() => format!("for {size}"),
            Some(size) => format!("for {size} but {parts}"),
            None => format!("for {parts}"),
        }
    }

    /// Like [`ScopeSpec::text`], but it leaves a default unsaid where the command does.
    pub fn written_text(&self, model: &Model) -> String {
        let parts = self.parts(model);
        if self.overall.is_none() && !parts.is_empty() { format!("for {}", parts.join(", ")) } else { self.text(model) }
    }

    /// All but the overall scope.
    fn parts(&self, model: &Model) -> Vec<String> {
        let mut parts = Vec::new();
        for scope in &self.sigs {
            parts.push(format!(
                "{}{} {}",
                if scope.exact { "exactly " } else { "" },
                scope.size,
                model.short_label(scope.sig)
            ));
        }
        parts.extend(self.bitwidth.map(|(bits, _)| format!("{bits} Int")));
        parts.extend(self.seq.map(|(length, _)| format!("{length} seq")));
        parts.extend(self.steps.map(|steps| match (steps.min, steps.max) {
            (1, Some(max)) => format!("{max} steps"),
            (min, Some(max)) => format!("{min}..{max} steps"),
            (min, None) => format!("{min}.. steps"),
        }));
        parts
    }
}
