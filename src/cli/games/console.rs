//! What the games in the terminal share: who plays, and reading and answering one command a line.

use std::io::{BufRead, IsTerminal, Read};

use serde_json::{Value, json};

use crate::cli::common::{Format, print};

/// The most of a line that is read as one command.
const MAX_LINE_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    Human,
    Computer,
    Numbered(u8),
}

impl Seat {
    /// The seat's name in JSON.
    pub fn key(self) -> String {
        match self {
            Seat::Human => "human".to_owned(),
            Seat::Computer => "computer".to_owned(),
            Seat::Numbered(number) => format!("player {number}"),
        }
    }

    /// The start of a sentence in which the seat does something: `You bite` or `Player 1 bites`.
    pub fn does(self, verb: &str) -> String {
        match self {
            Seat::Human => format!("You {verb}"),
            Seat::Computer => format!("The computer {verb}s"),
            Seat::Numbered(number) => format!("Player {number} {verb}s"),
        }
    }
}

/// What a command asks for.
pub enum Request {
    Quit,
    Hint,
    Undo,
    Help,
    Nothing,
    /// Each game reads its moves in its own way.
    Move,
}

impl Request {
    pub fn of(command: &str) -> Request {
        match command {
            "quit" | "q" | "exit" => Request::Quit,
            "hint" | "h" => Request::Hint,
            "undo" | "u" => Request::Undo,
            "help" | "?" => Request::Help,
            "" => Request::Nothing,
            _ => Request::Move,
        }
    }
}

/// Takes back the last move of a person, and the computer's reply to it. Gives what to tell them, and the event.
pub fn undo<T>(history: &mut Vec<T>, two_players: bool) -> Result<(&'static str, Value), &'static str> {
    let moves = if two_players { 1 } else { 2 };
    if history.len() <= moves {
        return Err("There is no move to undo.");
    }
    history.truncate(history.len() - moves);
    Ok(("The move is taken back.", json!({"event": "undo"})))
}

pub fn say(format: Format, text: &str, event: &Value) {
    match format {
        Format::Text => print(format_args!("{text}\n")),
        Format::Json => print(format_args!("{event}\n")),
    }
}

/// The next line of input. Its end counts as `quit`.
pub fn read_command(format: Format, seat: Seat) -> String {
    let prompts = format == Format::Text;
    match seat {
        Seat::Numbered(number) if prompts => print(format_args!("Player {number}> ")),
        _ if prompts => print("Your move> "),
        _ => {}
    }
    let mut line = Vec::new();
    let ended = std::io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).unwrap_or(0) == 0;
    let command = if ended { "quit".to_owned() } else { String::from_utf8_lossy(&line).trim().to_lowercase() };
    if prompts && (ended || !std::io::stdin().is_terminal()) {
        print(format_args!("{}\n", command.escape_debug()));
    }
    command
}
