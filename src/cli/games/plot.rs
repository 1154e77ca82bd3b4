//! `temper plot`: a map of winning and losing positions, or the census curve, as SVG. `file` does that for a game in a file.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;

use super::census::tile_count;
use super::file::{self, Subject, subject};
use super::{Limits, no_answer};
use crate::api::files;
use crate::budget::Stop;
use crate::cli::common::{Status, fail, print};
use crate::cli::game_options::GameOptions;
use crate::cli::signals::interrupt;
use crate::games::{Bar, Game, Map, Resources, TileCensus};
use crate::report::games::census::Report;
use crate::report::games::plot;

const DEFAULT_SIZE: u16 = 64;
const DEFAULT_TILES: usize = 90;
const EXAMPLES: &str = "\
Examples:
  temper plot halving --size 128 --output halving.svg
  temper plot census --tiles 100 > census.svg
  temper plot wythoff.als --size 30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// halving, break, chomp (with two rows), census, or the file of a game as `temper verify` reads it
    #[arg(value_parser = subject::<Name>)]
    subject: Subject<Name>,
    /// The longest side or row on a map [default: 64; for a file, as in `temper solve`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=2048))]
    pub(super) size: Option<u16>,
    /// The most tiles on the census curve [default: 90]
    #[arg(long, value_name = "N", value_parser = tile_count)]
    pub(super) tiles: Option<usize>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// In a file, the integers along which the map runs, down and across [default: the first two]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(super) fields: Vec<String>,
    /// In a file, map only the positions that meet PRED[p]
    #[arg(long, value_name = "PRED")]
    pub(super) from: Option<String>,
    /// The form of the output [default: svg, but text for a game in a file on a terminal]
    #[arg(long, value_enum)]
    pub(super) format: Option<Format>,
    #[command(flatten)]
    pub(super) rules: GameOptions,
    #[command(flatten)]
    pub(super) limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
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
pub(super) enum Format {
    /// The picture
    Svg,
    /// For a game in a file, the map in characters; otherwise the picture
    Text,
    /// The numbers behind it
    Json,
}

pub fn run(args: &Args) -> Status {
    let name = match &args.subject {
        Subject::File(path) => return file::plot::run(path, args).unwrap_or_else(|status| status),
        _ if args.from.is_some() || !args.fields.is_empty() || args.rules.are_given() => {
            return fail("--from, --fields, --draw-if, --win-if, --scope and --unroll are for a game in a file");
        }
        Subject::Named(name) => *name,
    };
    let game = match name {
        Name::Halving => Some(Game::Bar(Bar::Halving)),
        Name::Break => Some(Game::Bar(Bar::Break)),
        Name::Chomp => Some(Game::Chomp),
        Name::Census => None,
    };
    let drawn = match game {
        Some(_) if args.tiles.is_some() => return fail("--tiles is for the census curve; a map takes --size"),
        None if args.size.is_some() => return fail("--size is for maps; the census curve takes --tiles"),
        Some(game) => args.limits.run("mapping", interrupt(), |resources| map(game, args, resources)),
        None => args.limits.run("counting", interrupt(), |resources| curve(args, resources)),
    };
    match (drawn, &args.output) {
        (Err(halt), _) => no_answer(&halt, args.format == Some(Format::Json)),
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
        None | Some(Format::Svg | Format::Text) => plot::map(&map),
        Some(Format::Json) => {
            format!("{}\n", json!({"game": game.to_string(), "size": map.size, "losing": map.losing}))
        }
    })
}

fn curve(args: &Args, resources: &Resources) -> Result<String, Stop> {
    let census = TileCensus::take(args.tiles.unwrap_or(DEFAULT_TILES), false, resources)?;
    Ok(match args.format {
        None | Some(Format::Svg | Format::Text) => plot::curve(&census),
        Some(Format::Json) => Report::by_tiles(&census).json(),
    })
}
