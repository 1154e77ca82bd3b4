//! `temper solve`: the outcome and the winning moves of one position.

use clap::ValueEnum;

use super::{Limits, no_answer, read_board};
use crate::api::Halt;
use crate::cli::common::{Format, Status, fail, print};
use crate::cli::signals::interrupt;
use crate::games::{Bar, Divisors, parse_bar, parse_number, solve_bar, solve_chomp, solve_divisors};
use crate::report::games::solution::Answer;

const EXAMPLES: &str = "\
Examples:
  temper solve chomp 8x10
  temper solve chomp 7,3,3,1,1 --grundy
  temper solve chomp 3x3x3
  temper solve divisors 720
  temper solve halving 4x6";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    game: Name,
    /// Sides (8x10, 3x3x3), the rows of a Chomp board (7,3,3,1,1), a file that draws one in `#`, or a number
    #[arg(required = true, allow_negative_numbers = true)]
    position: Vec<String>,
    /// Also give the Grundy value; in Chomp this takes far longer than the outcome
    #[arg(long)]
    grundy: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    limits: Limits,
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
    match answer(args) {
        Err(message) => return fail(message),
        Ok(Err(halt)) => return no_answer(&halt, args.format == Format::Json),
        Ok(Ok(answer)) if args.format == Format::Json => print(format_args!("{}\n", answer.json())),
        Ok(Ok(answer)) => print(answer.text()),
    }
    Status::AsHoped
}

/// The outer error is a mistake in the position.
fn answer(args: &Args) -> Result<Result<Answer, Halt>, String> {
    let (text, grundy) = (args.position.join(" "), args.grundy);
    let activity = format!("solving {text}");
    let of_bar = |bar| parse_bar(&text).map(|sides| Ok(Answer::bar(bar, sides, &solve_bar(bar, sides, grundy))));
    match args.game {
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
