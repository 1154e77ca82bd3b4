//! `temper play FILE`: any game in the terminal. The moves are numbered, and a person picks one by its number.

use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{GameFile, integers};
use crate::api::Service;
use crate::budget::Cancel;
use crate::cli::common::{Format, Progress, Status, fail};
use crate::cli::games::console::{Request, Seat, read_command, say, undo};
use crate::cli::games::play::Args;
use crate::games::Level;
use crate::report::verify::position::{change_text, position_text, rules_text};
use crate::report::verify::solution::moves_text;
use crate::strategy::{Position, Solution, Start, Worth};

const HELP: &str = "Type the number of a move. Other commands: hint, undo, help, quit.";

struct Match<'a> {
    args: &'a Args,
    service: Service,
    game: GameFile,
    /// Every position so far, solved, the present one last.
    history: Vec<Solution>,
    rng: Rng,
}

pub fn run(path: &Path, args: &Args) -> Result<Status, Status> {
    let start = Start::Described { from: args.from.clone(), integers: integers(&args.position).map_err(fail)? };
    // Ctrl-C is not caught here, so that it ends the game at once.
    let service = args.limits.service(Cancel::default());
    let game = GameFile::open(&service, path, &args.rules, args.format == Format::Json)?;
    let mut played = Match { args, service, game, history: Vec::new(), rng: Rng::with_seed(args.seed) };
    let rule_lines = played.enter(&start)?;
    played.game.warn();
    played.show(&format!("{rule_lines}{HELP}"), json!({"event": "start", "first": played.seat(0).key()}));
    played.play()?;
    Ok(Status::AsHoped)
}

impl Match<'_> {
    fn present(&self) -> &Solution {
        self.history.last().expect("the start is never undone")
    }

    /// Who moves after this many further moves.
    fn seat(&self, ahead: usize) -> Seat {
        self.args.seats()[(self.history.len() - 1 + ahead) % 2]
    }

    /// Solves a position and makes it the present one. Returns the rules of the game as text.
    fn enter(&mut self, start: &Start) -> Result<String, Status> {
        let progress = Progress::start("solving the position");
        let mut study = self.service.solve_position(&self.game.model, &self.game.setup, start, false);
        drop(progress);
        if let Ok(study) = &mut study
            && !self.history.is_empty()
        {
            study.warnings.clear();
        }
        let (solution, rules) = self.game.accept(study)?;
        self.history.push(solution);
        Ok(rules.as_ref().map(rules_text).unwrap_or_default())
    }

    /// Reports an event that leaves a new position, and draws that position, with its moves if a person is to choose.
    fn show(&self, text: &str, mut event: Value) {
        let Solution { position, grid, .. } = self.present();
        let changes = self.present().menu().into_iter().map(|to| change_text(position, to)).collect_vec();
        let mut text = format!("{text}\n\n{}", position_text(position, grid.as_ref()));
        if self.seat(0) != Seat::Computer && !changes.is_empty() {
            text += "\n";
            text.extend((1..).zip(&changes).map(|(number, change)| format!("{number:3}. {change}\n")));
        }
        event["position"] = json!(position.fields);
        event["moves"] = json!(changes);
        say(self.args.format, &text, &event);
    }

    fn refuse(&self, message: &str) {
        say(self.args.format, message, &json!({"event": "refused", "message": message}));
    }

    fn play(&mut self) -> Result<(), Status> {
        while !self.present().moves.is_empty() {
            if self.seat(0) == Seat::Computer {
                let reply = self.reply();
                self.make(reply)?;
                continue;
            }
            let command = read_command(self.args.format, self.seat(0));
            match Request::of(&command) {
                Request::Quit => {
                    say(self.args.format, "The game is left unfinished.", &json!({"event": "end", "winner": null}));
                    return Ok(());
                }
                Request::Hint => self.hint(),
                Request::Undo => match undo(&mut self.history, self.args.two_players) {
                    Ok((text, event)) => self.show(text, event),
                    Err(why) => self.refuse(why),
                },
                Request::Help => say(self.args.format, HELP, &json!({"event": "help", "message": HELP})),
                Request::Nothing => {}
                Request::Move => self.choose(&command)?,
            }
        }
        let winner = match self.present().worth {
            Worth::Winning => Some(self.seat(0)),
            Worth::Drawn => None,
            Worth::Losing => Some(self.seat(1)),
        };
        let result = winner.map_or_else(|| "The game is a draw".to_owned(), |seat| seat.does("win"));
        let event = json!({"event": "end", "winner": winner.map(Seat::key), "drawn": winner.is_none()});
        say(self.args.format, &format!("There is no move left. {result}."), &event);
        Ok(())
    }

    /// One of the best moves or, at a lower level, now and then any move.
    fn reply(&mut self) -> Position {
        let level = self.args.level.map_or(Level::VeryHard, Level::from);
        let present = self.history.last().expect("the start is never undone");
        present.choose(level.share_of_best_moves(), &mut self.rng).expect("the game is not over").to.clone()
    }

    fn choose(&mut self, command: &str) -> Result<(), Status> {
        let menu = self.present().menu();
        let index = command.trim_end_matches('.').parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        match index.and_then(|index| menu.get(index)) {
            Some(&to) => return self.make(to.clone()),
            None => self.refuse(&format!("Type a number from 1 to {}, or hint, undo, help or quit.", menu.len())),
        }
        Ok(())
    }

    fn make(&mut self, to: Position) -> Result<(), Status> {
        let seat = self.seat(0);
        let change = change_text(&self.present().position, &to);
        self.enter(&Start::Key(to.key))?;
        let event = json!({"event": "move", "player": seat.key(), "move": change});
        self.show(&format!("{}: {change}.", seat.does("move")), event);
        Ok(())
    }

    fn hint(&self) {
        let is_best = |to: &&Position| self.present().best_moves().any(|rated| rated.to.key == to.key);
        let numbers =
            self.present().menu().into_iter().positions(|to| is_best(&to)).map(|index| index + 1).collect_vec();
        let event = json!({"event": "hint", "outcome": self.present().worth, "best_moves": numbers});
        say(self.args.format, &moves_text(self.present()), &event);
    }
}
