//! The start and the end of a session, and messages that make no sense.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::common::{Folder, each};

#[test]
fn a_session_starts_with_initialize_and_ends_with_shutdown() {
    let mut editor = Editor::bare(&[]);
    assert!(editor.refusal("textDocument/hover", json!({})).contains("`initialize` comes first"));
    let result = editor.ask("initialize", json!({ "rootUri": null, "capabilities": {} }));
    assert_eq!(result["capabilities"]["executeCommandProvider"]["commands"][0], "temper.run");
    editor.ask("shutdown", Value::Null);
    assert!(editor.refusal("textDocument/hover", json!({})).contains("shut down"));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::on("");
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_an_answer() {
    let mut editor = Editor::on("sig ‸A {}");
    let bodies: [(&[u8], i32); 5] = [
        (b"{", -32700),
        (b"\"\xff\"", -32700),
        (b"[]", -32600),
        (br#"{"method":3}"#, -32600),
        (br#"{"id":0.5,"method":"a"}"#, -32600),
    ];
    for (body, code) in bodies {
        editor.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
        assert_eq!(editor.wait_for(|message| message["error"].is_object())["error"]["code"], code);
    }
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    editor.wait_for(|message| message["method"] == "window/logMessage");
    assert!(editor.refusal("textDocument/hover", json!({ "position": "here" })).contains("bad parameters"));
    assert!(editor.refusal("textDocument/hover", editor.at(&("b.als".to_owned(), 0, 0))).contains("is not open"));
    let run = json!({ "command": "temper.run", "arguments": [editor.uri("m.als"), 7] });
    assert!(editor.refusal("workspace/executeCommand", run).contains("no longer has that command"));
    assert!(editor.ask("textDocument/hover", editor.at(&("m.als".to_owned(), 99, u32::MAX.into()))).is_null());
    assert!(editor.ask("textDocument/hover", editor.cursor()).is_object());
}

#[test]
fn input_that_is_not_the_protocol_ends_the_server_with_the_cause() {
    let folder = Folder::with(&[]);
    folder.temper_reading(&["lsp"], "sig A {}\n").assert(2, &["expected `Content-Length: N`"]);
    folder.temper_reading(&["lsp"], "Content-Length: 50\r\n\r\n{").assert(2, &["in the middle of a message"]);
    folder.temper_reading(&["lsp"], "Content-Length: 99999999999999\r\n\r\n{").assert(1, &["larger than the limit"]);
}

#[test]
fn a_document_that_is_no_file_is_checked_and_hides_no_file() {
    let mut editor = Editor::with(&[("m.als", "open b fact { some B }"), ("b.als", "sig B {}")]);
    for uri in ["untitled:Untitled-1".to_owned(), editor.uri("b.als").replace("file:", "git:")] {
        let document = json!({ "uri": uri, "languageId": "alloy", "version": 1, "text": "sig" });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let published = editor.wait_for(|message| message["params"]["uri"] == uri);
        assert_eq!(each(&published["params"]["diagnostics"], "code"), ["syntax"]);
    }
    assert_eq!(editor.diagnostics("m.als"), json!([]));
}
