//! The rules of play, and the strength of the four levels.

use itertools::Itertools;

use super::{Search, resources};
use crate::games::{Bar, Game, Level, Player, Position, Staircase};

const GAMES: [Game; 3] = [Game::Chomp, Game::Bar(Bar::Halving), Game::Bar(Bar::Break)];
const LEVELS: [Level; 4] = [Level::Easy, Level::Medium, Level::Hard, Level::VeryHard];

fn rectangle(game: Game, rows: usize, columns: usize) -> Position {
    Position::new(game, Staircase::rectangle(rows, columns)).unwrap()
}

/// Plays a game to its end, and tells whether the first of the levels, which starts, wins.
fn first_wins(player: &mut Player, start: &Position, levels: [Level; 2], seed: u64) -> bool {
    let (mut position, resources) = (start.clone(), resources());
    let mut turn = 0;
    while let Some(reply) = player.reply(&position, levels[turn], seed, &resources).unwrap() {
        (position, turn) = (position.apply(reply).unwrap(), 1 - turn);
    }
    assert!(position.is_over());
    turn == 1
}

#[test]
fn each_level_beats_the_one_below_in_most_games() {
    for (game, pair) in GAMES.into_iter().cartesian_product(LEVELS.windows(2)) {
        let (start, mut player) = (rectangle(game, 9, 12), Player::default());
        let (weaker, stronger) = (pair[0], pair[1]);
        let as_first = (0..100).filter(|&seed| first_wins(&mut player, &start, [stronger, weaker], seed)).count();
        let as_second = (0..100).filter(|&seed| !first_wins(&mut player, &start, [weaker, stronger], seed)).count();
        println!("{game}: {stronger:?} beats {weaker:?} in {} of 200 games", as_first + as_second);
        assert!(as_first + as_second >= 120);
    }
}

#[test]
fn very_hard_wins_when_it_can_and_otherwise_takes_least() {
    for game in GAMES {
        let at = |board: &Staircase| Position::new(game, board.clone()).unwrap();
        let children = |board: &Staircase| {
            let position = at(board);
            position
                .legal_moves()
                .into_iter()
                .map(|chosen| position.apply(chosen).unwrap().board().clone())
                .collect_vec()
        };
        let (mut search, mut player, resources) = (Search::new(children), Player::default(), resources());
        search.grundy(&Staircase::rectangle(5, 7));
        for board in search.known.keys().filter(|board| board.tiles() > 1).cloned().sorted().rev() {
            let reply = player.reply(&at(&board), Level::VeryHard, 7, &resources).unwrap().unwrap();
            let left = at(&board).apply(reply).unwrap().board().clone();
            if search.loses(&board) {
                assert_eq!(Some(left.tiles()), children(&board).iter().map(Staircase::tiles).max(), "{game} {board}");
            } else {
                assert!(search.loses(&left), "{game} {board}");
            }
        }
    }
}

#[test]
fn a_reply_depends_on_the_seed_and_not_on_earlier_questions() {
    let (start, resources) = (rectangle(Game::Chomp, 8, 10), resources());
    let mut used = Player::default();
    used.winning_moves(&rectangle(Game::Chomp, 11, 9), &resources).unwrap();
    for level in LEVELS {
        let fresh = (0..8).map(|seed| Player::default().reply(&start, level, seed, &resources).unwrap()).collect_vec();
        assert_eq!(fresh, (0..8).map(|seed| used.reply(&start, level, seed, &resources).unwrap()).collect_vec());
        assert!(!fresh.iter().all_equal(), "{level:?}");
    }
}

#[test]
fn an_illegal_move_is_explained() {
    let cases = [
        (GAMES[0], [1, 1], "poison"),
        (GAMES[0], [5, 1], "no tile in row 5, column 1"),
        (GAMES[0], [0, 2], "no tile"),
        (GAMES[1], [4, 2], "larger piece"),
        (GAMES[1], [3, 5], "exactly one side"),
        (GAMES[2], [4, 6], "exactly one side"),
        (GAMES[2], [4, 7], "does not fit"),
        (GAMES[2], [0, 6], "at least one row"),
    ];
    for (game, chosen, cause) in cases {
        let message = rectangle(game, 4, 6).apply(chosen).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(rectangle(GAMES[1], 4, 6).legal_moves(), [[2, 6], [3, 6], [4, 3], [4, 4], [4, 5]]);
}
