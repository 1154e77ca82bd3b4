//! `temper plot`: a map of winning and losing positions, or the census curve, as SVG.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;

use super::census::tile_count;
use super::{Limits, no_answer};
use crate::api::files;
use crate::budget::Stop;
use crate::cli::common::{Status, fail, print};
use crate::cli::signals::interrupt;
use crate::games::{Bar, Game, Map, Resources, TileCensus};
use crate::report::games::census::Report;
use crate::report::games::plot;

const DEFAULT_SIZE: u16 = 64;
const DEFAULT_TILES: usize = 90;
const EXAMPLES: &str = "\
Examples:
  temper plot halving --size 128 --output halving.svg
  temper plot census --tiles 100 > census.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    subject: Subject,
    /// The longest side or row on a map [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=2048))]
    size: Option<u16>,
    /// The most tiles on the census curve [default: 90]
    #[arg(long, value_name = "N", value_parser = tile_count)]
    tiles: Option<usize>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "svg")]
    format: Format,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    /// The map of the halving game, with its rays
    Halving,
    /// The map of the break game
    Break,
    /// The map of Chomp with two rows
    #[value(alias = "two-row")]
    Chomp,
    /// losing × ln(positions) / positions, by number of tiles
    Census,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The picture
    #[value(alias = "text")]
    Svg,
    /// The numbers behind it
    Json,
}

pub fn run(args: &Args) -> Status {
    let game = match args.subject {
        Subject::Halving => Some(Game::Bar(Bar::Halving)),
        Subject::Break => Some(Game::Bar(Bar::Break)),
        Subject::Chomp => Some(Game::Chomp),
        Subject::Census => None,
    };
    let drawn = match game {
        Some(_) if args.tiles.is_some() => return fail("--tiles is for the census curve; a map takes --size"),
        None if args.size.is_some() => return fail("--size is for maps; the census curve takes --tiles"),
        Some(game) => args.limits.run("mapping", interrupt(), |resources| map(game, args, resources)),
        None => args.limits.run("counting", interrupt(), |resources| curve(args, resources)),
    };
    match (drawn, &args.output) {
        (Err(halt), _) => no_answer(&halt, args.format == Format::Json),
        (Ok(text), Some(path)) => files::write(path, &text).map_or_else(fail, |()| Status::AsHoped),
        (Ok(text), None) => {
            print(text);
            Status::AsHoped
        }
    }
}

fn map(game: Game, args: &Args, resources: &Resources) -> Result<String, Stop> {
    let map = Map::new(game, args.size.unwrap_or(DEFAULT_SIZE).into(), resources)?;
    Ok(match args.format {
        Format::Svg => plot::map(&map),
        Format::Json => format!("{}\n", json!({"game": game.to_string(), "size": map.size, "losing": map.losing})),
    })
}

fn curve(args: &Args, resources: &Resources) -> Result<String, Stop> {
    let census = TileCensus::take(args.tiles.unwrap_or(DEFAULT_TILES), false, resources)?;
    Ok(match args.format {
        Format::Svg => plot::curve(&census),
        Format::Json => Report::by_tiles(&census).json(),
    })
}
