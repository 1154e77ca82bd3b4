//! Closed forms, rules and the lattice solver against the search.

use itertools::Itertools;

use super::{Search, bites, chomp, positions, resources};
use crate::games::{Bar, Board, Divisors, Solution, Staircase, solve_bar, solve_chomp, solve_divisors};

fn bar_moves(game: Bar, [rows, columns]: [u64; 2]) -> Vec<[u64; 2]> {
    let allowed = |kept: u64, side: u64| game == Bar::Break || side - kept <= kept;
    let by_rows = (1..rows).filter(|&kept| allowed(kept, rows)).map(|kept| [kept, columns]);
    by_rows.chain((1..columns).filter(|&kept| allowed(kept, columns)).map(|kept| [rows, kept])).collect()
}

#[test]
fn the_closed_forms_of_the_bars_agree_with_search() {
    for game in [Bar::Halving, Bar::Break] {
        let mut search = Search::new(|&sides: &[u64; 2]| bar_moves(game, sides));
        for sides in (1..=70).cartesian_product(1..=70).map(<[u64; 2]>::from) {
            let winning_moves = bar_moves(game, sides).into_iter().filter(|left| search.loses(left)).collect();
            let expected = Solution { winning_moves, grundy: Some(search.grundy(&sides)) };
            assert_eq!(solve_bar(game, sides, true), expected, "{game:?} {sides:?}");
        }
    }
}

#[test]
fn a_winning_move_on_a_huge_bar_lands_on_a_ray() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let sides = [(); 2].map(|()| random.u64(1..=10u64.pow(18)));
        let moves = solve_bar(Bar::Halving, sides, false).winning_moves;
        assert!(!moves.is_empty(), "{sides:?}");
        for left in moves {
            let (low, high) = (left[0].min(left[1]) + 1, left[0].max(left[1]) + 1);
            assert!(high % low == 0 && (high / low).is_power_of_two(), "{sides:?}");
            assert!((0..2).all(|axis| 2 * left[axis] >= sides[axis]), "{sides:?}");
        }
    }
}

#[test]
fn every_small_staircase_is_solved_with_and_without_its_grundy_value() {
    let mut search = chomp();
    for rows in positions(&[15; 15], 15) {
        let winning = bites(&rows).into_iter().filter(|(_, left)| search.loses(left));
        let winning_moves = winning.map(|(tile, _)| tile.to_vec()).collect_vec();
        let board = Staircase::from_rows(rows.clone());
        let in_family = board.is_hook() || board.height() <= 2 || board.width() <= 2;
        assert_eq!(board.is_in_losing_family(), in_family && winning_moves.is_empty(), "{rows:?}");
        for grundy in [None, Some(search.grundy(&rows))] {
            let solution = solve_chomp(&Board::Flat(board.clone()), grundy.is_some(), &resources()).unwrap();
            assert_eq!(solution, Solution { winning_moves: winning_moves.clone(), grundy }, "{rows:?}");
        }
    }
}

/// Solves Chomp on any items: a move takes an item other than the first, and all that it `eats`.
fn solve_poset<T: Clone + Ord>(items: &[T], eats: impl Fn(&T, &T) -> bool) -> Solution<T> {
    let eaten = |bitten: &T| items.iter().positions(|item| eats(bitten, item)).map(|index| 1u64 << index).sum();
    let eaten: Vec<u64> = items.iter().map(eaten).collect();
    let moves = |&left: &u64| {
        (1..items.len()).filter(|index| left >> index & 1 == 1).map(|index| left & !eaten[index]).collect()
    };
    let (mut search, all) = (Search::new(moves), eaten[0]);
    let winning = (1..items.len()).filter(|&index| search.loses(&(all & !eaten[index])));
    Solution {
        winning_moves: winning.map(|index| items[index].clone()).sorted().collect(),
        grundy: Some(search.grundy(&all)),
    }
}

#[test]
fn boxes_agree_with_search() {
    let boxes: [&[usize]; 9] =
        [&[1, 1, 1], &[1, 4, 1], &[3, 1, 4], &[2, 2, 7], &[3, 5, 3], &[4, 3, 2], &[3, 3, 1, 3], &[2, 3, 2, 3], &[2; 5]];
    for sides in boxes {
        let cells = sides.iter().map(|&side| 1..=side).multi_cartesian_product().collect_vec();
        let expected = solve_poset(&cells, |bitten, cell| bitten.iter().zip(cell).all(|(low, high)| low <= high));
        let solve = |grundy| solve_chomp(&Board::Solid(sides.to_vec()), grundy, &resources()).unwrap();
        assert_eq!(solve(true), expected, "{sides:?}");
        assert_eq!(solve(false), Solution { grundy: None, ..expected }, "{sides:?}");
    }
}

#[test]
fn the_divisor_game_agrees_with_search_on_the_divisors_themselves() {
    for number in (1..=130).chain([360, 720, 1260, 2310]) {
        let divisors = (1..=number).rev().filter(|divisor| number % divisor == 0).collect_vec();
        let expected = solve_poset(&divisors, |picked: &u64, other| picked.is_multiple_of(*other));
        assert_eq!(solve_divisors(&Divisors::of(number).unwrap(), true, &resources()).unwrap(), expected, "{number}");
    }
    assert_eq!(Divisors::of(1_000_003 * 1_000_003 * 35).unwrap().factors, [(5, 1), (7, 1), (1_000_003, 2)]);
}
