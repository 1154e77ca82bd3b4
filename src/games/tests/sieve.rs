//! The sieve against the search, and its kernels, threads and block sizes against each other.

use itertools::Itertools;

use super::{chomp, positions, resources};
use crate::budget::{Budget, Cancel, Stop};
use crate::games::sieve::{BLOCK_TAILS, Blocks, Choice, by_tiles};
use crate::games::table::Table;
use crate::games::{BoxCensus, Resources, Staircase, TileCensus};

fn listed(blocks: &Blocks) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    blocks.for_each_losing(|rows| all.push(rows.to_vec()));
    all.sort();
    all
}

#[test]
fn blocks_of_any_size_agree_with_search() {
    let mut search = chomp();
    let long_leg = [vec![30, 3], vec![2; 8], vec![1; 20]].concat();
    for shape in [vec![1], vec![9; 8], vec![40; 3], vec![3; 30], vec![12, 11, 9, 9, 6, 4, 4, 2, 1], long_leg] {
        let all = positions(&shape, 1000);
        for (kernel, block_tails) in Choice::available().into_iter().cartesian_product([64, 3000, BLOCK_TAILS]) {
            let blocks = Blocks::sieve(&shape, block_tails, kernel, &resources()).unwrap();
            for rows in &all {
                assert_eq!(
                    blocks.is_losing(rows),
                    search.loses(rows),
                    "{rows:?} in {shape:?}, {kernel:?}, {block_tails}"
                );
            }
        }
    }
}

#[test]
fn the_census_by_tiles_agrees_with_search() {
    let mut search = chomp();
    for tiles in [1, 2, 3, 4, 5, 12, 36] {
        let all = positions(&vec![tiles; tiles], tiles);
        let losing = all.iter().filter(|rows| search.loses(rows)).cloned().sorted().collect_vec();
        let count =
            |set: &[Vec<usize>], size| set.iter().filter(|rows| rows.iter().sum::<usize>() == size).count() as u64;
        let census = TileCensus::take(tiles, true, &resources()).unwrap();
        assert_eq!(census.list.unwrap().iter().map(|board| board.rows().to_vec()).sorted().collect_vec(), losing);
        for size in census.sizes {
            assert_eq!((size.positions, size.losing), (count(&all, size.tiles), count(&losing, size.tiles)));
        }
    }
}

#[test]
fn kernels_and_threads_agree_beyond_the_search() {
    let run = |kernel, threads| {
        let resources = Resources { threads, ..resources() };
        let blocks = Blocks::sieve(&[13; 11], 1 << 15, kernel, &resources).unwrap();
        (listed(&blocks), by_tiles(66, true, kernel, &resources).unwrap().list.into_iter().sorted().collect_vec())
    };
    let (in_box, by_size) = run(Choice::Portable, 1);
    for kernel in Choice::available() {
        assert!(run(kernel, 3) == (in_box.clone(), by_size.clone()), "{kernel:?}");
    }
    // The two families rank and widen differently, and must agree where they overlap.
    let small = in_box.iter().filter(|rows| rows.iter().sum::<usize>() <= 66);
    assert!(small.eq(by_size.iter().filter(|rows| rows.len() <= 11 && rows[0] <= 13)));
}

#[test]
fn long_rows_are_sieved() {
    let two_rows = listed(&Blocks::sieve(&[1500; 2], BLOCK_TAILS, Choice::best(true), &resources()).unwrap());
    assert_eq!(two_rows.len(), 1500);
    assert!(two_rows[1..].iter().all(|rows| rows[0] == rows[1] + 1));
}

#[test]
fn a_table_answers_for_mirror_images_and_folded_boards() {
    let mut search = chomp();
    for shape in [vec![7; 7], vec![3; 9], vec![7, 6, 5, 4, 3, 2, 1], vec![6, 6, 3, 2, 2, 2], vec![6, 5, 5, 1, 1, 1]] {
        let table = Table::sieve(&Staircase::from_rows(shape.clone()), &resources()).unwrap();
        for rows in positions(&shape, 1000) {
            let (loses, position) = (search.loses(&rows), Staircase::from_rows(rows));
            assert!(table.covers(&position));
            assert_eq!([table.is_losing(&position), table.is_losing(&position.mirror())], [loses; 2], "{position}");
        }
        assert!(!table.covers(&Staircase::rectangle(8, 8)));
    }
}

#[test]
fn the_census_of_a_box_agrees_with_search() {
    let mut search = chomp();
    for sides in [[1, 1], [1, 4], [2, 2], [6, 6], [4, 8], [7, 3]] {
        let census = BoxCensus::take(sides, true, &resources()).unwrap();
        let mut losing = Vec::new();
        for inner in &census.rectangles {
            let full = vec![inner.columns; inner.rows];
            let all = positions(&full, 1000);
            losing = all.iter().filter(|rows| search.loses(rows)).cloned().sorted().collect();
            let openings = super::bites(&full).into_iter().filter(|(_, left)| search.loses(left)).map(|(tile, _)| tile);
            assert_eq!((inner.positions, inner.losing), (all.len() as u64 + 1, losing.len() as u64), "{inner:?}");
            assert_eq!(inner.openings, openings.collect_vec(), "{inner:?}");
        }
        assert_eq!(census.list.unwrap().iter().map(|board| board.rows().to_vec()).sorted().collect_vec(), losing);
    }
}

#[test]
fn an_interrupt_in_mid_run_stops_every_thread() {
    for by_size in [false, true] {
        let cancel = Cancel::default();
        let progress = |share: f64| {
            if share > 0.2 {
                cancel.cancel();
            }
        };
        let resources =
            Resources { budget: Budget::new(None, cancel.clone()), threads: 4, progress: &progress, ..resources() };
        let stop = match by_size {
            true => by_tiles(60, false, Choice::best(true), &resources).err(),
            false => Blocks::sieve(&[11; 11], 1000, Choice::best(true), &resources).err(),
        };
        assert_eq!(stop, Some(Stop::Cancelled));
    }
}
