//! Which instances are drawn as grids, and what stands in their cells.

use pretty_assertions::assert_eq;

use super::{Svg, drawn, lines, number, themed};

/// As in `0,2: X`, for each cell that holds something.
fn cells(svg: &Svg) -> Vec<String> {
    svg.each("cell", |cell| {
        let [row, column] = ["data-row", "data-column"].map(|name| number(cell, name).unwrap());
        format!("{row},{column}: {}", lines(cell).join(" "))
    })
}

#[test]
fn a_relation_from_rows_and_columns_is_a_grid() {
    let integers = "enum Stone { B, W } one sig Go { at: Int -> Int -> lone Stone } run { Go.at = 0->2->B + 1->0->W }";
    assert_eq!(cells(&drawn(integers)), ["0,2: B", "1,0: W"]);
    assert!(drawn(integers).atoms().is_empty());
    let off = themed(integers, r#"{ "relations": { "Go.at/grid": { "show": "arrow" } } }"#);
    assert!(cells(&off).is_empty() && off.boxes().concat().contains("at: 0 → 2 → B"));

    let enums = "enum Row { Top, Low } enum Col { Left, Right } one sig Lamps { lit: Row -> Col }
        run { Lamps.lit = Low->Right }";
    assert_eq!(cells(&drawn(enums)), ["1,1: ●"]);

    let ordered = "open util/ordering[U] as u open util/ordering[V] as v sig U {} sig V {} enum Ink { K }
        one sig Cloth { dye: U -> V -> lone Ink } run { Cloth.dye = u/last->v/first->K } for 3";
    assert_eq!(cells(&drawn(ordered)), ["2,0: K"]);
}

#[test]
fn ordered_digits_are_not_taken_for_time() {
    let model = "open util/ordering[Digit] sig Digit, Row, Col {} one sig Square { has: Row -> Col -> one Digit }
        run { all r: Row | some d: r.(Square.has)[Col] | d.next in r.(Square.has)[Col] } for exactly 2 Row, exactly 2 Col, 2 Digit";
    let svg = drawn(model);
    assert!(svg.panels().is_empty());
    assert_eq!(cells(&svg).len(), 4);
}

#[test]
fn each_state_and_each_owner_has_a_grid() {
    let states = "open util/ordering[State] enum Mark { X, O } sig State { put: Int -> Int -> lone Mark }
        run { first.put = 0->0->X and last.put = 0->0->X + 1->1->O } for 2";
    let panels = drawn(states).panels();
    assert_eq!([cells(&panels[0]), cells(&panels[1])], [vec!["0,0: X"], vec!["0,0: X", "1,1: O"]]);
    assert_eq!(panels[1].each("changed", |_| ()).len(), 1);
    assert_eq!(themed(states, r#"{ "project": [] }"#).each("board", |_| ()).len(), 2);
}

#[test]
fn atoms_with_two_coordinates_are_cells_or_pieces() {
    let full = "sig Plot { a, b: one Int } sig Sown in Plot {}
        run { Plot.a = 0 + 1 and Plot.b = 0 + 1 + 2 and all disj p, q: Plot | p.a != q.a or p.b != q.b
              Sown = a.1 & b.2 } for exactly 6 Plot";
    assert_eq!(cells(&drawn(full)), ["1,2: ●"]);

    let pieces = "abstract sig Rook { x, y: one Int } one sig Al, Bo extends Rook {}
        run { Al.x = 3 and Al.y = 0 and Bo.x = 1 and Bo.y = 2 }";
    assert_eq!(cells(&drawn(pieces)), ["0,3: Al", "2,1: Bo"]);
}

#[test]
fn cells_are_found_by_their_neighbours_or_their_names() {
    let lattice = "abstract sig Tile { east, south: lone Tile } one sig P, Q, R, S extends Tile {} sig Wet in Tile {}
        run { east = P->Q + R->S and south = P->R + Q->S and Wet = R }";
    assert_eq!(cells(&drawn(lattice)), ["1,0: ●"]);
    assert!(cells(&drawn(&lattice.replace("Q->S", "Q->R"))).is_empty());

    let named = "enum Spot { A1, B1, C1, A2, B2, C2, A3, B3, C3 } enum Mark { X, O }
        one sig Game { has: Spot -> lone Mark } run { Game.has = C1->X + A2->O }";
    assert_eq!(cells(&drawn(named)), ["0,2: X", "1,0: O"]);
}

#[test]
fn sets_of_cells_are_named_and_pieces_stand_on_theirs() {
    let spots = "enum Spot { A1, B1, C1, A2, B2, C2, A3, B3, C3 }";
    let sets = "sig Game { xs, os: set Spot } run { Game.xs = A1 + B2 and Game.os = C3 } for exactly 1 Game";
    assert_eq!(cells(&drawn(&format!("{spots} {sets}"))), ["0,0: xs", "1,1: xs", "2,2: os"]);
    let piece = "one sig Mole { under: one Spot } run { Mole.under = B3 }";
    assert_eq!(cells(&drawn(&format!("{spots} {piece}"))), ["2,1: Mole"]);
}

#[test]
fn what_only_resembles_a_board_is_no_grid() {
    let models = [
        "sig Person { age, height: one Int } run { #Person.age = 2 and #Person.height = 2 } for exactly 3 Person",
        "sig Bar { rows, cols: one Int } run { Bar.rows = 2 and Bar.cols = 3 } for exactly 1 Bar",
        "one sig Memory { word: Int -> lone Int } run { Memory.word = 0->1 + 1->2 + 2->0 }",
        "one sig Sum { is: Int -> Int -> lone Int } run { Sum.is = 0->0->0 + 0->1->1 + 1->0->1 + 1->1->2 }",
        "enum Q { Q0, Q1 } enum In { I0, I1 } one sig Dfa { delta: Q -> In -> one Q } run {}",
        "enum Town { A, B, C } one sig Map { km: Town -> Town -> lone Int } run { Map.km = A->B->3 + B->C->4 }",
        "enum Role { Admin, Guest } enum Room { Lab, Hall } enum Right { In, Out }
         one sig Rules { may: Role -> Room -> one Right } run {}",
        "open util/ordering[Time] open util/ordering[Key] sig Time {} sig Key {} one sig Ring { has: Key -> Time }
         run { #has = 3 } for 2",
        "enum Suit { Cups, Coins } enum Face { Ace, Jack, King } sig Card { suit: one Suit, face: one Face }
         run { all disj a, b: Card | a.suit != b.suit or a.face != b.face } for exactly 6 Card",
    ];
    for model in models {
        assert!(drawn(model).each("board", |_| ()).is_empty(), "{model}");
    }
}
