//! `temper play`: a game in the terminal, against the computer or between two people.
//!
//! It reads one command a line, so a script can play too. The same seed and input give the same game.

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::{Value, json};

use super::console::{Request, Seat, read_command, say, undo};
use super::file::{self, Subject, subject};
use super::{Limits, no_answer, read_board};
use crate::api::Halt;
use crate::budget::{Cancel, Stop};
use crate::cli::common::{Format, Status, fail};
use crate::cli::game_options::GameOptions;
use crate::games::{Bar, Board, Game, Level, Move, Player, Position, Resources, Staircase, parse_bar, parse_move};
use crate::report::games::board;
use crate::report::games::solution::describe;

const DEFAULT_BOARD: &str = "5x8";
const EXAMPLES: &str = "\
Examples:
  temper play chomp 5x8
  temper play chomp 8x10 --level very-hard --first computer
  temper play halving 9x14 --two-players
  temper play tic-tac-toe.als --from empty";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// chomp, halving, break, or the file of a game as `temper verify` reads it
    #[arg(value_parser = subject::<Name>)]
    game: Subject<Name>,
    /// The sides (8x10), or for Chomp the rows (7,3,3,1,1) or a file that draws them in `#` [default: 5x8].
    /// For a game in a file, the integers of the start
    #[arg(allow_negative_numbers = true)]
    pub(super) position: Vec<String>,
    /// In a file, start at the one position that meets PRED[p]
    #[arg(long, value_name = "PRED")]
    pub(super) from: Option<String>,
    /// How well the computer plays [default: medium, but very-hard for a game in a file]
    #[arg(long, value_enum)]
    pub(super) level: Option<Strength>,
    /// Who moves first
    #[arg(long, value_enum, default_value = "human")]
    first: First,
    /// Two people take turns, and the computer only gives hints
    #[arg(long, conflicts_with_all = ["level", "first", "seed"])]
    pub(super) two_players: bool,
    /// Chooses among the computer's equally good moves; another seed gives another game
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// The form of the output; JSON has one object for each event
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) rules: GameOptions,
    #[command(flatten)]
    pub(super) limits: Limits,
}

impl Args {
    /// Who moves first, and who second.
    pub(super) fn seats(&self) -> [Seat; 2] {
        match self.first {
            _ if self.two_players => [Seat::Numbered(1), Seat::Numbered(2)],
            First::Human => [Seat::Human, Seat::Computer],
            First::Computer => [Seat::Computer, Seat::Human],
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Chomp,
    Halving,
    Break,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Strength {
    Easy,
    Medium,
    Hard,
    #[value(alias = "very hard", alias = "veryhard")]
    VeryHard,
}

impl From<Strength> for Level {
    fn from(strength: Strength) -> Level {
        match strength {
            Strength::Easy => Level::Easy,
            Strength::Medium => Level::Medium,
            Strength::Hard => Level::Hard,
            Strength::VeryHard => Level::VeryHard,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum First {
    #[value(alias = "me")]
    Human,
    Computer,
}

struct Match<'a> {
    args: &'a Args,
    level: Level,
    seats: [Seat; 2],
    /// Every position so far, the present one last.
    history: Vec<Position>,
    player: Player,
}

pub fn run(args: &Args) -> Status {
    let name = match &args.game {
        Subject::File(path) => return file::play::run(path, args).unwrap_or_else(|status| status),
        _ if args.from.is_some() || args.rules.are_given() => {
            return fail("--from, --draw-if, --win-if, --scope and --unroll are for a game in a file");
        }
        Subject::Named(name) => *name,
    };
    let start = match start(name, args) {
        Ok(start) => start,
        Err(message) => return fail(message),
    };
    let level = args.level.map_or(Level::Medium, Level::from);
    let seats = args.seats();
    let played = Match { args, level, seats, history: vec![start], player: Player::default() }.play();
    played.map_or_else(|halt| no_answer(&halt, args.format == Format::Json), |()| Status::AsHoped)
}

fn start(name: Name, args: &Args) -> Result<Position, String> {
    let text = if args.position.is_empty() { DEFAULT_BOARD.to_owned() } else { args.position.join(" ") };
    let bar = |bar| {
        // Cut to one more than is allowed, so that `Position::new` objects before anything large is built.
        let [rows, columns] = parse_bar(&text)?.map(|side| side.min(Position::LONGEST_SIDE as u64 + 1));
        Position::new(Game::Bar(bar), Staircase::new(&vec![columns; rows as usize])?)
    };
    match name {
        Name::Halving => bar(Bar::Halving),
        Name::Break => bar(Bar::Break),
        Name::Chomp => match read_board(&text)? {
            Board::Flat(board) => Position::new(Game::Chomp, board),
            Board::Solid(_) => Err("play needs a board of two dimensions; `temper solve` takes boxes".to_owned()),
        },
    }
}

impl Match<'_> {
    fn position(&self) -> &Position {
        self.history.last().expect("the start is never undone")
    }

    /// Who moves after this many further moves.
    fn seat(&self, ahead: usize) -> Seat {
        self.seats[(self.history.len() - 1 + ahead) % 2]
    }

    fn say(&self, text: &str, event: &Value) {
        say(self.args.format, text, event);
    }

    /// Reports an event that leaves a new position, and draws that position.
    fn show(&self, text: &str, mut event: Value) {
        event["board"] = json!(self.position().board());
        self.say(&format!("{text}\n\n{}", board::position(self.position(), &[])), &event);
    }

    fn refuse(&self, message: &str) {
        self.say(message, &json!({"event": "refused", "message": message}));
    }

    /// Ctrl-C is not caught here, so that it ends the game at once.
    fn think<T>(
        &mut self,
        work: impl FnOnce(&mut Player, &Position, &Resources) -> Result<T, Stop>,
    ) -> Result<T, Halt> {
        let position = self.position().clone();
        self.args
            .limits
            .run("solving the board", Cancel::default(), |resources| work(&mut self.player, &position, resources))
    }

    fn play(mut self) -> Result<(), Halt> {
        if self.level == Level::VeryHard {
            // Solving the board now makes every reply instant, and refuses one that is too large.
            self.think(Player::winning_moves)?;
        }
        let game = self.position().game();
        self.show(&help(game), json!({"event": "start", "game": game.to_string(), "first": self.seat(0).key()}));
        while !self.position().is_over() {
            if self.seat(0) == Seat::Computer {
                let (level, seed) = (self.level, self.args.seed);
                let reply = self.think(|player, position, resources| player.reply(position, level, seed, resources))?;
                self.make(reply.expect("a move while the game is not over"));
            } else if !self.obey(&read_command(self.args.format, self.seat(0))) {
                self.say("The game is left unfinished.", &json!({"event": "end", "winner": null}));
                return Ok(());
            }
        }
        let winner = self.seat(1);
        let text = format!("Only the last tile is left. {}.", winner.does("win"));
        self.say(&text, &json!({"event": "end", "winner": winner.key()}));
        Ok(())
    }

    /// Carries out a command, and tells whether to go on.
    fn obey(&mut self, command: &str) -> bool {
        match Request::of(command) {
            Request::Quit => return false,
            Request::Hint => self.hint(),
            Request::Undo => match undo(&mut self.history, self.args.two_players) {
                Ok((text, event)) => self.show(text, event),
                Err(why) => self.refuse(why),
            },
            Request::Help => {
                let text = help(self.position().game());
                self.say(&text, &json!({"event": "help", "message": text}));
            }
            Request::Nothing => {}
            Request::Move => match parse_move(command.trim_start_matches("bite").trim_start_matches("leave")) {
                Some(chosen) => self.make(chosen),
                None => self.refuse("That is not a move. Type two numbers, or hint, undo, help or quit."),
            },
        }
        true
    }

    fn make(&mut self, chosen: Move) {
        match self.position().apply(chosen) {
            Err(reason) => self.refuse(&format!("Illegal move: {reason}.")),
            Ok(next) => {
                let (seat, words) = (self.seat(0), describe(next.game(), chosen));
                let (verb, object) = words.split_once(' ').expect("a verb and its object");
                self.history.push(next);
                let event = json!({"event": "move", "player": seat.key(), "move": chosen});
                self.show(&format!("{} {object}.", seat.does(verb)), event);
            }
        }
    }

    fn hint(&mut self) {
        let moves = match self.think(Player::winning_moves) {
            Ok(moves) => moves,
            Err(halt) => return self.refuse(&format!("No hint: {halt}.")),
        };
        let position = self.position();
        let text = if moves.is_empty() {
            "No move wins against best play. Take little, and hope for a mistake.".to_owned()
        } else {
            let words = moves.iter().map(|&chosen| describe(position.game(), chosen)).join(" or ");
            format!("To win, {words}.\n\n{}", board::position(position, &moves))
        };
        self.say(&text, &json!({"event": "hint", "winning_moves": moves}));
    }
}

fn help(game: Game) -> String {
    let rules = match game {
        Game::Chomp => {
            "Bite a tile, and eat it with all tiles below it and to its right. Whoever is left with the poison X loses.\n\
             Type the row and the column of your bite, such as 2,3."
        }
        Game::Bar(Bar::Halving) => {
            "Break the bar along a line and eat the smaller piece, or a half. Whoever is left with one tile loses.\n\
             Type the rows and columns that you leave, such as 5x6."
        }
        Game::Bar(Bar::Break) => {
            "Break off and eat any number of rows, or of columns. Whoever is left with the soap X loses.\n\
             Type the rows and columns that you leave, such as 5x6."
        }
    };
    format!("{rules} Other commands: hint, undo, help, quit.")
}
