//! The route `draw`, and the pictures that `--html` holds in its place.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::{Server, command};
use crate::common::{Folder, each};
use crate::pictures::Svg;

const TIDE: &str = "enum Level { Low, Mid, High } one sig Sea { var level: one Level }
    fun wet: set Sea { level.High }
    run { Sea.level = Low; Sea.level = Mid; Sea.level = High; Sea.level = Low } for 3 steps";

fn boxes(picture: &Value) -> Vec<String> {
    Svg::new(picture["svg"].as_str().unwrap().to_owned()).boxes()
}

#[test]
fn any_state_is_drawn_against_any_other() {
    let server = Server::start(&[], &[]);
    let ran = server.ok("run", command(TIDE, 0));
    assert_eq!(ran["result"]["functions"], json!([{ "$wet": [[], [], [["Sea$0"]]] }]));
    let ask = |at: usize, before: Option<usize>| {
        let before = before.map(|state| json!({ "state": state }));
        json!({ "result": ran["id"], "instance": 0, "at": { "state": at }, "before": before })
    };
    let first = server.ok("draw", ask(0, None));
    let round = server.ok("draw", ask(0, Some(2)));
    assert_eq!(boxes(&first), ["Sea | level: Low"]);
    assert_eq!(boxes(&round), ["Sea | ~wet~ | level: ~High~ _Low_"]);
    assert_eq!([&first["width"], &first["height"]], [&round["width"], &round["height"]]);
    assert_eq!(each(&first["relations"], "key"), ["Sea.level", "$wet"]);
    assert_eq!(server.call("draw", ask(3, None)), (400, json!({ "error": "the instance has no such state or atom" })));
}

#[test]
fn the_default_projection_is_told_and_a_theme_replaces_it() {
    let model = "open util/ordering[Time] sig Time {} sig Cart { pulls: Cart -> Time }
        run { no pulls.first and some pulls.last } for exactly 1 Cart, 2 Time";
    let server = Server::start(&[], &[]);
    let ran = server.ok("run", command(model, 0));
    assert_eq!(ran["result"]["projected"], json!([["Time"]]));
    let draw = |theme: Value| {
        let at = json!({ "state": 0, "projection": { "Time": "Time$1" } });
        server.ok("draw", json!({ "result": ran["id"], "instance": 0, "at": at, "theme": theme }))
    };
    let projected = draw(json!({}));
    assert_eq!(each(&projected["axes"][0]["atoms"], "atom"), ["Time$0", "Time$1"]);
    assert_eq!(Svg::new(projected["svg"].as_str().unwrap().to_owned()).arrows(), ["Cart$0 -pulls-> Cart$0"]);
    assert_eq!(draw(json!({ "project": [] }))["axes"], json!([]));
}

#[test]
fn html_holds_each_state_against_those_that_lead_to_it() {
    let folder = Folder::with(&[("m.als", TIDE)]);
    folder.temper(&["check", "m.als", "--html", "m.html"]).assert(0, &[]);
    let html = folder.read("m.html");
    let (_, rest) = html.split_once(r#"id="models">"#).unwrap();
    let models: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    let frames = models[0]["results"][0]["pictures"][0]["frames"].as_array().unwrap();
    let pairs: Vec<Value> =
        frames.iter().map(|frame| json!([frame["at"]["state"], frame["before"]["state"]])).collect();
    assert_eq!(json!(pairs), json!([[0, 2], [1, null], [1, 0], [2, null], [2, 1]]));
    assert_eq!(boxes(&frames[2]), ["Sea | level: ~Low~ _Mid_"]);
}
