//! Finds a game of Chomp that the second player wins, and draws its bars of chocolate.
//!
//!     cargo run --example draw_game

use std::error::Error;

use temper::{Atom, Model, Options, State};

const CHOMP: &str = include_str!("../specs/chomp.als");
const SMALL_GAME: &str = "
    smallGame: run {
      twoCanWin
      first.rows = 3 and first.cols = 4
      one UnplayableBoard
    } for 4 Board, 3 Move";

fn main() -> Result<(), Box<dyn Error>> {
    let model = Model::from_text("chomp.als", &format!("{CHOMP}{SMALL_GAME}"))?;
    let answer = model.command("smallGame").ok_or("the command is missing")?.check(&Options::default());
    let game = answer.instance().ok_or_else(|| answer.to_string())?;

    for board in game.order("Board").ok_or("the boards are not ordered")? {
        let field = |name| value(game.first_state(), board, name).ok_or("a board lacks a field");
        match (field("rows")?, field("cols")?) {
            (&Atom::Int(rows @ 1..), &Atom::Int(cols @ 1..)) => {
                println!("{} to move:", field("player")?);
                for row in 0..rows {
                    let squares: String = (0..cols).map(|col| if (row, col) == (0, 0) { 'S' } else { '#' }).collect();
                    println!("    {squares}");
                }
            }
            _ => println!("The soap is gone, and {} has won.", field("player")?),
        }
    }
    Ok(())
}

/// The atom that a field gives a board.
fn value<'a>(state: State<'a>, board: &Atom, field: &str) -> Option<&'a Atom> {
    state.tuples("Board", field)?.iter().find(|tuple| tuple[0] == *board).map(|tuple| &tuple[1])
}
