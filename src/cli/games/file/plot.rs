//! `temper plot FILE`: the map of a game over two of its integers.

use std::io::IsTerminal;
use std::path::Path;

use super::GameFile;
use crate::api::files;
use crate::cli::common::{Progress, Status, complain, fail, print};
use crate::cli::games::plot::{Args, Format};
use crate::cli::signals::interrupt;
use crate::report::games::plot;
use crate::report::verify::position::rules_text;
use crate::report::verify::{map, table};
use crate::source::{Code, Diagnostic, printable};
use crate::strategy::Extent;

pub fn run(path: &Path, args: &Args) -> Result<Status, Status> {
    if args.tiles.is_some() {
        return Err(fail("--tiles is for the census curve; a map takes --size"));
    }
    if args.fields.len() > 2 || args.fields.first().is_some_and(|first| args.fields[1..].contains(first)) {
        return Err(fail("--fields takes one integer of a position, or two different ones"));
    }
    let is_for_terminal = args.output.is_none() && std::io::stdout().is_terminal();
    let format = args.format.unwrap_or(if is_for_terminal { Format::Text } else { Format::Svg });
    let service = args.limits.service(interrupt());
    let mut game = GameFile::open(&service, path, &args.rules, format == Format::Json)?;
    let extent = Extent { from: args.from.clone(), radius: args.size.map(u32::from), axes: args.fields.clone() };
    let progress = Progress::start("mapping");
    let study = service.tabulate(&game.model, &game.setup, &extent);
    drop(progress);
    let (found, rules) = game.accept(study)?;
    let Some(found_map) = &found.map else {
        let error = Diagnostic::error(Code::BadClaim, "a map needs one or two integers, with at most a million cells");
        return Err(game.refuse(error.hint("`temper solve` lists the losing positions of any game")));
    };
    let rule_lines = rules.as_ref().map(rules_text).unwrap_or_default();
    let text = match format {
        Format::Json => game.json(rules.as_ref(), map::json(found_map)),
        Format::Text => format!("{}\n\n{}\n{rule_lines}", table::summary(&found), map::text(found_map)),
        Format::Svg => plot::file_map(found_map, &printable(path), rule_lines.trim_end()),
    };
    if format != Format::Json {
        game.warn();
    }
    let status = match &args.output {
        Some(output) => files::write(output, &text).map_or_else(fail, |()| Status::AsHoped),
        None => {
            print(text);
            Status::AsHoped
        }
    };
    match &found.doubt {
        Some(doubt) if status == Status::AsHoped => {
            complain(format_args!("the map is not complete: {doubt}\n"));
            Ok(Status::NoAnswer)
        }
        _ => Ok(status),
    }
}
