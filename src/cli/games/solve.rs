//! `temper solve`: the outcome and the winning moves of one position, in a built-in game or in one from a file.

use clap::ValueEnum;

use super::file::{self, Subject, subject};
use super::{Limits, no_answer, read_board};
use crate::api::Halt;
use crate::cli::common::{Format, Status, fail, print};
use crate::cli::game_options::GameOptions;
use crate::cli::signals::interrupt;
use crate::games::{Bar, Divisors, parse_bar, parse_number, solve_bar, solve_chomp, solve_divisors};
use crate::report::games::solution::Answer;

const EXAMPLES: &str = "\
Examples:
  temper solve chomp 8x10
  temper solve chomp 7,3,3,1,1 --grundy
  temper solve chomp 3x3x3
  temper solve divisors 720
  temper solve halving 4x6
  temper solve tic-tac-toe.als --from empty --draw-if full
  temper solve nim.als 3,4,5
  temper solve nim.als --up-to 5";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// chomp, halving, break, divisors, or the file of a game as `temper verify` reads it
    #[arg(value_parser = subject::<Name>)]
    game: Subject<Name>,
    /// Sides (8x10, 3x3x3), the rows of a Chomp board (7,3,3,1,1), a file that draws one in `#`, or a number.
    /// For a game in a file, its integers; with neither these nor --from, its losing positions are listed
    #[arg(allow_negative_numbers = true)]
    pub(super) position: Vec<String>,
    /// In a file, solve the one position that meets PRED[p]
    #[arg(long, value_name = "PRED")]
    pub(super) from: Option<String>,
    /// In a file, list the positions whose integers lie within N of zero, and that meet any --from
    #[arg(long, value_name = "N", conflicts_with = "position")]
    pub(super) up_to: Option<u32>,
    /// Also give the Grundy value; in Chomp this takes far longer than the outcome
    #[arg(long)]
    pub(super) grundy: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) rules: GameOptions,
    #[command(flatten)]
    pub(super) limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// Bite a tile and all below it and to its right; whoever must eat 1,1 loses
    Chomp,
    /// Break a bar along a line and eat the smaller piece; whoever is left with 1x1 loses
    Halving,
    /// Break any number of rows or of columns off a bar; whoever is left with the soap loses
    Break,
    /// Pick a divisor of a number and take all of its divisors; whoever must take the number loses
    Divisors,
}

pub fn run(args: &Args) -> Status {
    let name = match &args.game {
        Subject::File(path) => return file::solve::run(path, args).unwrap_or_else(|status| status),
        _ if args.from.is_some() || args.up_to.is_some() || args.rules.are_given() => {
            return fail("--from, --up-to, --draw-if, --win-if, --scope and --unroll are for a game in a file");
        }
        _ if args.position.is_empty() => return fail("a <POSITION> is required, such as 8x10"),
        Subject::Named(name) => *name,
    };
    match answer(name, args) {
        Err(message) => return fail(message),
        Ok(Err(halt)) => return no_answer(&halt, args.format == Format::Json),
        Ok(Ok(answer)) if args.format == Format::Json => print(format_args!("{}\n", answer.json())),
        Ok(Ok(answer)) => print(answer.text()),
    }
    Status::AsHoped
}

/// The outer error is a mistake in the position.
fn answer(name: Name, args: &Args) -> Result<Result<Answer, Halt>, String> {
    let (text, grundy) = (args.position.join(" "), args.grundy);
    let activity = format!("solving {text}");
    let of_bar = |bar| parse_bar(&text).map(|sides| Ok(Answer::bar(bar, sides, &solve_bar(bar, sides, grundy))));
    match name {
        Name::Halving => of_bar(Bar::Halving),
        Name::Break => of_bar(Bar::Break),
        Name::Chomp => {
            let board = read_board(&text)?;
            let solution = args.limits.run(&activity, interrupt(), |resources| solve_chomp(&board, grundy, resources));
            Ok(solution.map(|solution| Answer::chomp(&board, &solution)))
        }
        Name::Divisors => {
            let divisors = Divisors::of(parse_number(&text)?)?;
            let solution =
                args.limits.run(&activity, interrupt(), |resources| solve_divisors(&divisors, grundy, resources));
            Ok(solution.map(|solution| Answer::divisors(&divisors, &solution)))
        }
    }
}
