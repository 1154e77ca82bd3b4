//! `solve`, `census` and `plot`, as a user meets them.

use serde_json::{Value, json};

use crate::common::{Folder, Run, temper};

fn run(line: &str) -> Run {
    temper(&line.split(' ').collect::<Vec<_>>())
}

fn json_of(line: &str) -> Value {
    let run = run(&format!("{line} --format json"));
    run.assert(0, &[]);
    run.json()
}

#[test]
fn every_game_is_solved_as_json() {
    let cases = [
        ("chomp 8x10", json!([[4, 9], [5, 6]])),
        ("chomp 10x8", json!([[6, 5], [9, 4]])),
        ("chomp 6x13 --portable --threads 1", json!([[4, 12], [5, 9]])),
        ("chomp 7,3,3,1,1", json!([])),
        ("chomp 1x1", json!([])),
        ("chomp 1000000x2", json!([[1_000_000, 2]])),
        ("chomp 3x3x5", json!([[2, 2, 4], [3, 3, 1]])),
        ("divisors 720", json!([36, 48])),
        ("divisors 1", json!([])),
        ("halving 4x6", json!([[4, 4]])),
        ("halving 499999999999999999x999999999999999999", json!([])),
        ("break 1000000000000000000x7", json!([[7, 7]])),
    ];
    for (position, moves) in cases {
        let answer = json_of(&format!("solve {position}"));
        assert_eq!(answer["outcome"], if moves == json!([]) { "losing" } else { "winning" }, "{position}");
        assert_eq!(answer["winning_moves"], moves, "{position}");
        assert_eq!(answer.get("grundy"), None);
    }
    assert_eq!(json_of("solve chomp 7,7,7,7 --grundy")["grundy"], 19);
}

#[test]
fn a_board_can_be_spelled_in_many_ways() {
    let expected = run("solve chomp 2x3");
    let folder = Folder::with(&[("2 rows.txt", "\n  ###\r\n  ### \r\n\r\n")]);
    for board in [&["2×3"][..], &["2X3"], &["2 x 3"], &["2", "x", "3"], &["3,3"], &["(3, 3)"], &["2 rows.txt"]] {
        assert_eq!(folder.temper(&[&["solve", "chomp"], board].concat()), expected, "{board:?}");
    }
}

#[test]
fn the_drawing_marks_the_winning_moves() {
    run("solve chomp 3,2,1").assert(0, &["3 winning moves", "  1 X # *\n  2 # *\n  3 *\n"]);
    run("solve chomp 2x2x2").assert(0, &["Layer 2\n    1 2\n  1 # #\n  2 # *\n"]);
    run("solve divisors 72").assert(0, &["pick 6", "  24  12   6*  3\n"]);
    run("solve break 2x4").assert(0, &["leave 2x2", "  1 X # * *\n  2 # # * *\n"]);
    run("solve halving 3x7").assert(0, &["is losing", "  1 # # # # # # #\n"]);
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::with(&[("gap", "###\n# #\n"), ("odd", "##\n#o\n"), ("rising", "#\n##\n"), ("empty", "\n")]);
    let cases = [
        ("solve chomp 0x3", "side cannot be 0"),
        ("solve chomp 3x3x0", "side cannot be 0"),
        ("solve chomp 3,0", "row 2 has 0 tiles"),
        ("solve chomp 3,4", "rows cannot rise: row 2"),
        ("solve chomp 8x", "a number is missing"),
        ("solve chomp 2.5x3", "`2.5` is not a positive whole number"),
        ("solve chomp 2x2000000", "too long"),
        ("solve chomp nowhere.txt", "nor a file to read"),
        ("solve chomp gap", "gap: line 2 has a gap"),
        ("solve chomp odd", "line 2 holds 'o'"),
        ("solve chomp rising", "rows cannot rise"),
        ("solve chomp empty", "drawing is empty"),
        ("solve halving 4x0", "side cannot be 0"),
        ("solve halving 3x3x3", "not a rectangle"),
        ("solve break 1000000000000000001x2", "up to 10^18"),
        ("solve divisors 0", "cannot be 0"),
        ("solve divisors -6", "not a positive whole number"),
        ("census", "--tiles"),
        ("census --tiles 0", "at least 1 tile"),
        ("census --box 0x4", "side cannot be 0"),
        ("census --box 2x2 --tiles 3", "cannot be used with"),
        ("plot halving --tiles 9", "takes --size"),
        ("plot break --output no/folder.svg", "cannot write"),
        ("play halving 1000000000000x2", "at most 99"),
        ("play chomp 2x2x2", "two dimensions"),
    ];
    for (line, cause) in cases {
        let run = folder.temper(&line.split(' ').collect::<Vec<_>>());
        run.assert(2, &[cause]);
        assert_eq!(run.stdout, "", "{line}");
    }
}

#[test]
fn a_job_too_large_for_memory_is_refused_with_its_need() {
    let jobs = [
        "solve chomp 30x30",
        "solve chomp 1000x1000",
        "solve chomp 25x25 --grundy",
        "solve chomp 6x6x6",
        "solve chomp 500x500x500",
        "solve divisors 720720",
        "solve chomp 17x17 --memory 0.001",
        "census --tiles 250",
        "census --tiles 1000000",
        "census --tiles 100 --list --memory 1",
        "census --box 40x40",
        "play chomp 40x40 --level very-hard",
    ];
    for line in jobs {
        run(line).assert(3, &["needs", "B of memory"]);
    }
}

#[test]
fn a_time_out_is_no_answer() {
    for line in ["solve chomp 19x19", "solve chomp 4x4x6", "census --tiles 115"] {
        let run = run(&format!("{line} --timeout 0.001 --format json"));
        run.assert(3, &["time limit"]);
        assert_eq!(run.json()["outcome"], "unknown");
    }
}

#[test]
fn the_census_by_tiles_matches_the_published_table() {
    let census = json_of("census --tiles 90");
    assert_eq!(census["rows"].as_array().unwrap().len(), 90);
    for (tiles, positions, losing) in [(1, 1, 1), (20, 627, 42), (50, 204_226, 4976), (90, 56_634_173, 897_964)] {
        let row = &census["rows"][tiles - 1];
        assert_eq!([&row["tiles"], &row["positions"], &row["losing"]], [tiles, positions, losing]);
    }
    run("census --tiles 20").assert(0, &["   20        627      42    6.6986  0.43145\n"]);
    run("census --tiles 3 --format csv")
        .assert(0, &["tiles,positions,losing,percent,ratio\n", "\n3,3,1,33.3333,0.36620\n"]);
}

#[test]
fn the_census_of_a_box_has_counts_and_openings() {
    let census = json_of("census --box 8 x 10");
    assert_eq!([&census["positions"], &census["losing"]], [43758, 1000]);
    assert_eq!(census["rectangles"][79]["openings"], json!([[4, 9], [5, 6]]));
    run("census --box 8x10").assert(0, &["(8+10)! / (8! 10!) = 43758"]);
    run("census --box 8x10 --format csv").assert(0, &["\n1,1,2,1,\n", "\n8,10,43758,1000,\"4,9 5,6\"\n"]);
}

#[test]
fn a_census_lists_its_losing_positions() {
    assert_eq!(
        json_of("census --tiles 5 --list")["losing_positions"],
        json!([[1], [2, 1], [3, 2], [3, 1, 1], [2, 2, 1]])
    );
    assert_eq!(run("census --box 3x2 --list --format csv").stdout, "tiles,position\n1,\"1\"\n3,\"2,1\"\n5,\"2,2,1\"\n");
    run("census --tiles 3 --list").assert(0, &["rows:\n1\n2,1\n"]);
}

/// The drawing instructions of each path of this class in an SVG picture.
fn paths(svg: &str, class: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let of_class = document.descendants().filter(|node| node.attribute("class") == Some(class));
    of_class.map(|node| node.attribute("d").unwrap().to_owned()).collect()
}

#[test]
fn a_map_has_one_square_for_each_losing_position() {
    assert_eq!(json_of("plot halving --size 3")["losing"], json!([[1, 1], [1, 3], [2, 2], [3, 1], [3, 3]]));
    assert_eq!(json_of("plot chomp --size 3")["losing"], json!([[1, 0], [2, 1], [3, 2]]));
    for (game, squares, rays) in [("halving", 16 + 2 * (7 + 3 + 1), 7), ("break", 16, 0), ("chomp", 16, 0)] {
        let svg = run(&format!("plot {game} --size 16")).stdout;
        assert_eq!(paths(&svg, "losing")[0].matches('M').count(), squares, "{game}");
        assert_eq!(paths(&svg, "ray").len(), rays, "{game}");
    }
}

#[test]
fn the_census_curve_is_written_to_a_file() {
    let folder = Folder::with(&[]);
    for tiles in [1, 2, 30] {
        folder.temper(&["plot", "census", "--tiles", &tiles.to_string(), "-o", "curve.svg"]).assert(0, &[]);
        let svg = folder.read("curve.svg");
        assert_eq!(paths(&svg, "ratio")[0].split(' ').count(), 2 * tiles);
        assert!(!svg.contains("NaN"));
    }
}
