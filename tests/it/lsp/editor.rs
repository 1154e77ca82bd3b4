//! A small editor that speaks the protocol to the program.
//!
//! Its files may hold marks, which are taken out and remembered as places: `‸` for a cursor, and `❶` and `①` to `❿`
//! and `⑩` for a declaration and its uses.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::common::{Folder, program};

/// It keeps a test from hanging, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(120);

/// A file's name, a line and a column in UTF-16 units.
pub type Place = (String, u64, u64);

pub struct Editor {
    pub folder: Folder,
    pub server: Child,
    messages: Receiver<Value>,
    /// What the server has said of its own accord, and nobody has waited for.
    pub heard: VecDeque<Value>,
    pub texts: BTreeMap<String, String>,
    pub marks: Vec<(char, Place)>,
    sent: i32,
}

fn is_mark(c: char) -> bool {
    matches!(c, '‸' | '①'..='⑩' | '❶'..='❿')
}

impl Editor {
    /// Starts a server in a folder with these files, and tells it nothing.
    pub fn bare(files: &[(&str, &str)]) -> Editor {
        let mut marks = Vec::new();
        for (name, text) in files {
            for (line, number) in text.lines().zip(0..) {
                for (at, mark) in line.char_indices().filter(|&(_, c)| is_mark(c)) {
                    let column = line[..at].replace(is_mark, "").encode_utf16().count();
                    marks.push((mark, (name.to_string(), number, column as u64)));
                }
            }
        }
        let texts: BTreeMap<_, _> =
            files.iter().map(|(name, text)| (name.to_string(), text.replace(is_mark, ""))).collect();
        let folder = Folder::with(&Vec::from_iter(texts.iter().map(|(name, text)| (&**name, &**text))));
        let mut server = program(&folder.path(""), &["lsp"]).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(message) = read(&mut output) {
                sender.send(message).ok();
            }
        });
        Editor { folder, server, messages, heard: VecDeque::new(), texts, marks, sent: 0 }
    }

    /// The first file is opened.
    pub fn with(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::bare(files);
        let capabilities = json!({
            "textDocument": { "hover": { "contentFormat": ["markdown"] } },
            "window": { "workDoneProgress": true, "showDocument": { "support": true } },
            "workspace": { "codeLens": { "refreshSupport": true } },
        });
        editor.ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.notify("initialized", json!({}));
        editor.open(files[0].0);
        editor
    }

    pub fn on(text: &str) -> Editor {
        Editor::with(&[("m.als", text)])
    }

    pub fn uri(&self, name: &str) -> String {
        ls_types::Uri::from_file_path(self.folder.path(name)).unwrap().as_str().to_owned()
    }

    pub fn name_of(&self, uri: &str) -> String {
        self.texts.keys().find(|name| self.uri(name) == uri).cloned().unwrap_or_else(|| uri.to_owned())
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(lsp_server::Notification::new(method.to_owned(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Sends a request, and gives its `id`.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.sent += 1;
        let message = Message::from(lsp_server::Request::new(self.sent.into(), method.to_owned(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        self.sent
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.heard.iter().position(&is_wanted) {
                return self.heard.remove(index).unwrap();
            }
            let message = self.messages.recv_timeout(PATIENCE);
            self.heard.push_back(message.unwrap_or_else(|error| panic!("{error}, after {:#?}", self.heard)));
        }
    }

    pub fn response(&mut self, id: i32) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].clone()
    }

    /// The message of the error that a request gets.
    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> String {
        let id = self.send(method, params);
        let response = self.response(id);
        response["error"]["message"].as_str().unwrap_or_else(|| panic!("not refused: {response}")).to_owned()
    }

    pub fn open(&mut self, name: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "alloy", "version": 1, "text": self.texts[name] });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Changes the text in the editor, and not on the disk.
    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    pub fn at(&self, (name, line, character): &Place) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": line, "character": character } })
    }

    pub fn places(&self, mark: char) -> Vec<Place> {
        self.marks.iter().filter(|(other, _)| *other == mark).map(|(_, place)| place.clone()).collect()
    }

    pub fn cursor(&self) -> Value {
        self.at(&self.places('‸')[0])
    }

    pub fn place(&self, uri: &str, range: &Value) -> Place {
        (self.name_of(uri), range["start"]["line"].as_u64().unwrap(), range["start"]["character"].as_u64().unwrap())
    }

    /// What the editor shows for a file once the server has taken all that was sent.
    pub fn diagnostics(&mut self, name: &str) -> Value {
        self.refusal("temper/noSuchMethod", Value::Null);
        let is_for_it = |message: &&Value| {
            message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == self.uri(name)
        };
        self.heard.iter().rfind(is_for_it).expect("diagnostics were published")["params"]["diagnostics"].clone()
    }

    /// The text of a file after some edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut units: Vec<u16> = self.texts[name].encode_utf16().collect();
        let offset = |position: &Value| {
            let lines = self.texts[name].split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }
}

/// Reads a message by hand, since `lsp_server` takes no null `id`.
fn read(output: &mut impl std::io::BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let mut body = vec![0; "\r\n".len() + header.strip_prefix("Content-Length: ")?.trim().parse::<usize>().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Drop for Editor {
    fn drop(&mut self) {
        // The end of its input ends the server, which then removes its temporary files.
        drop(self.server.stdin.take());
        self.server.wait().ok();
    }
}
