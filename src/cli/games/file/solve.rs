//! `temper solve FILE`: the outcome and the best moves of one position, or the losing positions among the small ones.

use std::path::Path;

use super::{GameFile, integers};
use crate::api::Service;
use crate::cli::common::{Format, Progress, Status, fail, print, style_of};
use crate::cli::games::solve::Args;
use crate::cli::signals::interrupt;
use crate::report::verify::position::rules_text;
use crate::report::verify::{solution, table};
use crate::strategy::{Extent, Rules, Start};

pub fn run(path: &Path, args: &Args) -> Result<Status, Status> {
    let integers = integers(&args.position).map_err(fail)?;
    let service = args.limits.service(interrupt());
    let game = GameFile::open(&service, path, &args.rules, args.format == Format::Json)?;
    let from = args.from.clone();
    if args.up_to.is_some() || (from.is_none() && integers.is_empty()) {
        tabulate(&service, game, &Extent { from, radius: args.up_to, axes: Vec::new() }, args.grundy)
    } else {
        solve(&service, game, &Start::Described { from, integers }, args.grundy)
    }
}

fn solve(service: &Service, mut game: GameFile, start: &Start, shows_grundy: bool) -> Result<Status, Status> {
    let progress = Progress::start("solving");
    let study = service.solve_position(&game.model, &game.setup, start, shows_grundy);
    drop(progress);
    let (solved, rules) = game.accept(study)?;
    if game.as_json {
        game.print_json(rules.as_ref(), solution::json(&solved));
    } else {
        print_text(&game, &solution::text(&solved, shows_grundy, style_of(&std::io::stdout())), rules.as_ref());
    }
    Ok(Status::AsHoped)
}

fn tabulate(service: &Service, mut game: GameFile, extent: &Extent, shows_grundy: bool) -> Result<Status, Status> {
    let progress = Progress::start("solving");
    let study = service.tabulate(&game.model, &game.setup, extent);
    drop(progress);
    let (found, rules) = game.accept(study)?;
    if game.as_json {
        game.print_json(rules.as_ref(), table::json(&found));
    } else {
        print_text(&game, &table::text(&found, shows_grundy), rules.as_ref());
    }
    Ok(if found.doubt.is_some() { Status::NoAnswer } else { Status::AsHoped })
}

fn print_text(game: &GameFile, text: &str, rules: Option<&Rules>) {
    game.warn();
    print(format_args!("{text}\n{}", rules.map(rules_text).unwrap_or_default()));
}
