//! `temper census`: counts the losing positions of Chomp.

use clap::{ArgGroup, ValueEnum};

use super::{Limits, no_answer};
use crate::cli::common::{Status, fail, print};
use crate::cli::signals::interrupt;
use crate::games::{BoxCensus, TileCensus, parse_bar, parse_number};
use crate::report::games::census::Report;

const EXAMPLES: &str = "\
Examples:
  temper census --tiles 90
  temper census --box 8x10 --format csv
  temper census --tiles 9 --list";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("range").required(true)))]
pub struct Args {
    /// Count the positions of each size from 1 to N tiles
    #[arg(long, value_name = "N", group = "range", value_parser = tile_count)]
    tiles: Option<usize>,
    /// Count the positions in a box, and give the winning openings of every rectangle inside
    #[arg(long = "box", value_name = "RxC", group = "range", num_args = 1..=3)]
    sides: Vec<String>,
    /// Also give the losing positions themselves; as CSV, give only them
    #[arg(long)]
    list: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

/// Parses the value of `--tiles`.
pub(super) fn tile_count(text: &str) -> Result<usize, String> {
    match parse_number(text)? {
        0 => Err("a position has at least 1 tile".to_owned()),
        tiles => Ok(usize::try_from(tiles).unwrap_or(usize::MAX)),
    }
}

pub fn run(args: &Args) -> Status {
    let show = |report: Report| match args.format {
        Format::Text => print(report.text()),
        Format::Json => print(report.json()),
        Format::Csv => print(report.csv()),
    };
    let shown = if let Some(tiles) = args.tiles {
        let census =
            args.limits.run("counting", interrupt(), |resources| TileCensus::take(tiles, args.list, resources));
        census.map(|census| show(Report::by_tiles(&census)))
    } else {
        let sides = match parse_bar(&args.sides.join(" ")) {
            Ok(sides) => sides,
            Err(message) => return fail(message),
        };
        let census = args.limits.run("counting", interrupt(), |resources| BoxCensus::take(sides, args.list, resources));
        census.map(|census| show(Report::by_box(&census)))
    };
    shown.map_or_else(|halt| no_answer(&halt, args.format == Format::Json), |()| Status::AsHoped)
}
