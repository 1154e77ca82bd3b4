//! Where a picture puts things: apart, in the same place in each state and on each run, and within its caps.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use super::{Svg, drawn, has_class, number, themed};
use crate::common::Folder;

/// A model whose one instance is this graph. Its edges come from two functions, so nothing needs solving.
fn graph(count: usize, edges: &[[usize; 2]]) -> String {
    let function = |(name, parity): (&str, usize)| {
        let pairs = edges.iter().skip(parity).step_by(2).map(|[from, to]| format!(" + N{from}->N{to}")).join("");
        format!("fun {name}: N -> N {{ none->none{pairs} }}\n")
    };
    let nodes = (0..count).map(|node| format!("N{node}")).join(", ");
    let functions = [("even", 0), ("odd", 1)].map(function).concat();
    format!("sig N {{}} one sig {nodes} extends N {{}}\n{functions}run {{}} for {count}\n")
}

fn random_edges(seed: u64, count: usize, edges: usize) -> Vec<[usize; 2]> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..edges).map(|_| [random.usize(..count), random.usize(..count)]).collect()
}

#[track_caller]
fn assert_apart(svg: &Svg) {
    let rect = |node: roxmltree::Node| ["x", "y", "width", "height"].map(|name| number(node, name));
    let rects = [svg.each("shape", rect), svg.each("plate", rect)].concat();
    let [paper] = svg.each("paper", rect)[..] else { panic!("there is one paper") };
    let extent =
        |rect: [Option<f64>; 4], axis: usize| [rect[axis].unwrap(), rect[axis].unwrap() + rect[axis + 2].unwrap()];
    for &rect in &rects {
        let is_within =
            |axis| extent(paper, axis)[0] <= extent(rect, axis)[0] && extent(rect, axis)[1] <= extent(paper, axis)[1];
        assert!(is_within(0) && is_within(1), "{rect:?} is off the paper");
    }
    for [a, b] in rects.into_iter().array_combinations() {
        let overlaps = |axis| extent(a, axis)[0] < extent(b, axis)[1] && extent(b, axis)[0] < extent(a, axis)[1];
        assert!(!(overlaps(0) && overlaps(1)), "{a:?} and {b:?} overlap");
    }
}

#[test]
fn no_box_or_label_covers_another_in_random_graphs() {
    for seed in 0..12 {
        println!("seed {seed}");
        let count = 5 + seed as usize;
        let svg = drawn(&graph(count, &random_edges(seed, count, count * 3 / 2)));
        assert_eq!(svg.atoms().len(), count);
        assert_apart(&svg);
    }
}

#[test]
fn the_same_instance_gives_the_same_bytes_whatever_was_drawn_before() {
    let model = graph(12, &random_edges(1, 12, 26));
    let again = "run {} for 12\n".repeat(3);
    let folder = Folder::with(&[("m.als", &format!("{model}{again}"))]);
    folder.temper(&["check", "m.als", "--svg", "out/"]).assert(0, &[]);
    let body = |text: &str| text.split_once('\n').unwrap().1.to_owned();
    let alone = body(&drawn(&model).text);
    let files = crate::common::tree(&folder.path("out"));
    assert_eq!(files.values().map(|text| body(text)).collect_vec(), vec![alone; 4]);
}

#[test]
fn chains_fans_and_loose_atoms_make_no_thin_strip() {
    let chain = (1..40).map(|node| [node - 1, node]).collect_vec();
    let fan = (1..40).map(|node| [node, 0]).collect_vec();
    let pairs = (0..20).map(|pair| [2 * pair, 2 * pair + 1]).collect_vec();
    for edges in [chain, fan, pairs, Vec::new()] {
        let svg = drawn(&graph(40, &edges));
        let [width, height] = svg.size();
        assert!((0.7..3.0).contains(&(width / height)), "{width} by {height} for {edges:?}");
        assert_eq!(svg.arrows().len(), edges.len());
        assert_apart(&svg);
    }
}

#[test]
fn a_dozen_arrows_into_one_atom_each_have_their_own_tip() {
    let svg = drawn(&graph(13, &(1..13).map(|node| [node, 0]).collect_vec()));
    for [[_, a], [_, b]] in svg.arrow_ends().into_iter().array_combinations() {
        assert!((a[0] - b[0]).hypot(a[1] - b[1]) > 6.0, "{a:?} and {b:?}");
    }
}

#[test]
fn a_huge_graph_is_cut_and_says_so() {
    let svg = drawn("sig A {} run {} for exactly 230 A");
    assert_eq!(svg.atoms().len(), 200);
    assert_eq!(svg.notes(), ["Left out, as there are too many to draw: 30 atoms."]);

    let dense = "sig A {} fun all_pairs: A -> A { A -> A } run {} for exactly 34 A";
    assert!(drawn(dense).arrows().is_empty(), "so many arrows are text unless they are asked for");
    let svg = themed(dense, r#"{ "relations": { "$all_pairs": { "show": "arrow" } } }"#);
    assert_eq!(svg.arrows().len(), 500);
    assert!(svg.notes().concat().ends_with("95 arrows."), "{:?}", svg.notes());
}

#[test]
fn atoms_keep_their_places_from_state_to_state() {
    let svg = drawn(
        "sig Peer { var calls: set Peer, var load: one Int } var sig Ticket {}
        run { no calls and no Ticket; #calls = 4 and one Ticket and #Peer.load = 2; #calls = 1 and #Ticket = 2 }
        for exactly 4 Peer, 2 Ticket",
    );
    let places = svg.panels().iter().flat_map(Svg::atoms).map(|atom| (atom.name, atom.centre)).into_group_map();
    assert_eq!(places.len(), 6);
    assert!(places["Peer$0"].len() >= 3 && places.values().all(|centres| centres.iter().all_equal()), "{places:?}");
}

#[test]
fn a_dragged_atom_takes_its_arrows_along_and_moves_nothing_else() {
    let model = graph(4, &[[0, 1], [1, 2], [2, 3]]);
    let before = drawn(&model);
    let after = themed(&model, r#"{ "positions": { "N3$0": [-300, -200] } }"#);
    assert_eq!(before.atoms()[..3], after.atoms()[..3]);
    assert_eq!(after.atoms()[3].centre, [-300.0, -200.0]);
    assert!(after.arrow_ends().iter().any(|[_, tip]| (tip[0] + 300.0).hypot(tip[1] + 200.0) < 45.0));
    assert_apart(&after);
    assert_eq!(after.each("arrow", |group| group.children().filter(|it| has_class(it, "head")).count()), [1; 3]);
}
