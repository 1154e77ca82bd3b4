//! The options that complete the rules of a game in a file.

use clap::Args;

use crate::api::{Rejected, Service};
use crate::model::Model;
use crate::strategy::{EndRule, Setup};

#[derive(Args)]
#[command(next_help_heading = "Rules of a game in a file")]
pub struct GameOptions {
    /// A position with no move is a draw if it meets PRED[p] [default: a comment `temper: draw-if PRED`]
    #[arg(long, value_name = "PRED")]
    draw_if: Option<String>,
    /// A position with no move is a win for the player to move if it meets PRED[p]; this goes before --draw-if
    #[arg(long, value_name = "PRED")]
    win_if: Option<String>,
    /// The sizes of the signatures that are not enums, such as "4 but 2 Colour" [default: as in the first command]
    #[arg(long, value_name = "SCOPES")]
    scope: Option<String>,
    /// Let a recursive predicate or function call itself N levels deep; it is an error if some position needs more
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
}

impl GameOptions {
    pub fn are_given(&self) -> bool {
        self.draw_if.is_some() || self.win_if.is_some() || self.scope.is_some() || self.unroll.is_some()
    }

    /// The service that is to load the file.
    pub fn unrolling(&self, service: &Service) -> Service {
        service.with(|request| request.unroll = self.unroll)
    }

    pub fn setup(&self, service: &Service, model: &mut Model) -> Result<Setup, Rejected> {
        let ending = EndRule { win_if: self.win_if.clone(), draw_if: self.draw_if.clone() };
        let scope = self.scope.as_deref().map(|text| service.scopes(model, text)).transpose()?;
        Ok(Setup { ending, scope })
    }
}
