//! Lenses, and the commands that they run.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::editor::Editor;
use crate::common::each;

/// It has no instance, and no solver finds that out before it is stopped.
const ENDLESS: &str = "one sig N { x, y, z: Int } run { N.x.mul[N.y].mul[N.z] != N.z.mul[N.x].mul[N.y] } for 24 Int";

/// The command of each lens.
fn lenses(editor: &mut Editor) -> Value {
    let lenses = editor.ask("textDocument/codeLens", editor.document("m.als"));
    lenses.as_array().unwrap().iter().map(|lens| lens["command"].clone()).collect()
}

fn click(editor: &mut Editor, index: usize) -> i32 {
    let command = lenses(editor)[index].clone();
    editor.send("workspace/executeCommand", command)
}

fn progress(editor: &mut Editor, kind: &str) -> Value {
    editor.wait_for(|message| message["params"]["value"]["kind"] == kind)["params"].clone()
}

#[test]
fn a_lens_runs_its_command_and_then_shows_the_instance() {
    let mut editor =
        Editor::on("sig Kite { tail: Int }\ncheck { no Kite & Kite - Kite }\nfly: run { Kite.tail = 5 } for 1");
    assert_eq!(each(&lenses(&mut editor), "title"), ["Run", "Run"]);
    let run = click(&mut editor, 1);
    assert_eq!(editor.response(run)["result"]["verdict"], "sat");
    assert_eq!(progress(&mut editor, "begin")["value"]["title"], "run fly");
    assert_eq!(progress(&mut editor, "end")["value"]["message"], "instance found within this scope");
    assert_eq!(each(&lenses(&mut editor), "title"), ["Run", "Run again", "Show: instance found within this scope"]);
    click(&mut editor, 2);
    let shown = editor.wait_for(|message| message["method"] == "window/showDocument");
    let uri: ls_types::Uri = serde_json::from_value(shown["params"]["uri"].clone()).unwrap();
    let file = uri.to_file_path().unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.contains("Kite$0") && text.contains('5'), "{text}");
    drop(editor);
    assert!(!file.exists());
}

#[test]
fn a_model_with_no_command_can_be_run() {
    let mut editor = Editor::on("sig Kite {} sig Tail {} fact { some Kite - Kite }");
    assert_eq!(each(&lenses(&mut editor), "title"), ["Run"]);
    let run = click(&mut editor, 0);
    assert_eq!(editor.response(run)["result"]["verdict"], "unsat");
}

#[test]
fn cores_and_audits_stand_on_their_lines_until_the_text_changes() {
    let text = "sig Cup {}\nfact { some Cup }\nfact { lone Cup }\nrun { no Cup }\ncheck { no Cup implies one Cup }";
    let mut editor = Editor::on(text);
    let lines_of = |editor: &mut Editor, code: &str| {
        let all = editor.diagnostics("m.als");
        let marks = all.as_array().unwrap().iter().filter(|mark| mark["code"] == code);
        let mut lines: Vec<u64> = marks.map(|mark| mark["range"]["start"]["line"].as_u64().unwrap()).collect();
        lines.sort_unstable();
        lines
    };
    for index in [1, 0] {
        let run = click(&mut editor, index);
        assert_eq!(editor.response(run)["result"]["verdict"], "unsat");
    }
    assert_eq!(lines_of(&mut editor, "vacuous-premise"), [4]);
    let core = lines_of(&mut editor, "unsat-core");
    assert!(core.contains(&1) && core.contains(&3) && !core.contains(&2), "{core:?}");

    let show = lenses(&mut editor)[1].clone();
    editor.change("m.als", &format!("\n{text}"));
    assert_eq!(editor.diagnostics("m.als"), json!([]));
    assert_eq!(each(&lenses(&mut editor), "title"), ["Run", "Run"]);
    assert!(editor.refusal("workspace/executeCommand", show).contains("since the text changed"));
}

#[test]
fn the_server_answers_during_a_run_which_can_be_stopped_in_four_ways() {
    let mut editor = Editor::on(ENDLESS);
    for way in 0..4 {
        let run = click(&mut editor, 0);
        let token = progress(&mut editor, "begin")["token"].clone();
        assert_eq!(each(&lenses(&mut editor), "title"), ["Stop"]);
        match way {
            0 => drop(click(&mut editor, 0)),
            1 => editor.notify("window/workDoneProgress/cancel", json!({ "token": token })),
            2 => editor.notify("$/cancelRequest", json!({ "id": run })),
            _ => editor.change("m.als", "run {}"),
        }
        let response = editor.response(run);
        assert_eq!(response["result"], Value::Null);
        assert_eq!(response["error"]["code"], if way == 2 { json!(-32800) } else { Value::Null });
        assert!(progress(&mut editor, "end")["value"]["message"].as_str().unwrap().starts_with("stopped"));
        assert_eq!(each(&lenses(&mut editor), "title"), ["Run"]);
    }
}

#[test]
fn a_command_is_a_code_action_too_and_needs_a_sound_model() {
    let mut editor = Editor::on("fact { oops }\nrun { ‸ }");
    let mut params = editor.cursor();
    params["range"] = json!({ "start": params["position"], "end": params["position"] });
    params["context"] = json!({ "diagnostics": [] });
    let actions = editor.ask("textDocument/codeAction", params);
    assert_eq!(actions, lenses(&mut editor));
    assert!(editor.refusal("workspace/executeCommand", actions[0].clone()).contains("has errors"));
}
