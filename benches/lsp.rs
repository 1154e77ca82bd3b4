//! Times `temper lsp` on a model of 1,000 lines, from sending a change to reading the answer to a request after it.
//!
//! The one argument, if there is one, is another build of the program. `docs/performance.md` has the figures.

use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const TARGET: Duration = Duration::from_millis(50);
const ROUNDS: usize = 41;
const LINES: usize = 1000;

/// Twenty lines. Every copy has the same names for its fields, so each use of one is overloaded fifty times.
const PART: &str = "\
-- Depot number N, with a café.
sig DepotN { var stock: set CrateN, route: lone DepotN, limit: Int }
sig CrateN { weight: Int, under: lone CrateN }

fun loadN[d: DepotN]: Int { sum c: d.stock | c.weight }
pred shipN[from, to: DepotN, c: CrateN] {
  c in from.stock and to in from.^route
  no under.c & from.stock
  from.stock' = from.stock - c
  to.stock' = to.stock + c
  all d: DepotN - from - to | d.stock' = d.stock
}
fact {
  all c: CrateN | c not in c.^under and c.weight > 0
  always (some a, b: DepotN, c: CrateN | shipN[a, b, c])
}
assert FitsN {
  always all d: DepotN | loadN[d] <= d.limit
}
check FitsN for 3 but 5 steps
";

struct Editor {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn ask(&mut self, method: &str, params: &Value) -> Result<()> {
        Message::from(Request::new(1.into(), method.to_owned(), params)).write(&mut self.input)?;
        loop {
            if let Message::Response(response) = Message::read(&mut self.output)?.context("the server ended")? {
                return match response.response_result {
                    Ok(result) if !result.is_null() && result != json!([]) => Ok(()),
                    other => bail!("{method} gave {other:?}"),
                };
            }
        }
    }
}

fn main() -> Result<ExitCode> {
    let other = std::env::args().skip(1).find(|argument| argument != "--bench");
    let program = other.as_deref().unwrap_or(env!("CARGO_BIN_EXE_temper"));
    let mut server = Command::new(program).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let input = server.stdin.take().context("no input")?;
    let mut editor = Editor { input, output: BufReader::new(server.stdout.take().context("no output")?) };

    let folder = tempfile::tempdir()?;
    let uri = ls_types::Uri::from_file_path(folder.path().join("depots.als")).context("no URI")?;
    let model: String =
        (0..LINES / PART.lines().count()).map(|number| PART.replace('N', &number.to_string())).collect();
    editor.ask("initialize", &json!({ "capabilities": {} }))?;
    let document = json!({ "uri": uri, "languageId": "alloy", "version": 0, "text": model });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;

    // It has what any of the requests needs. The position is just after the dot of a last line, which is being typed.
    let start = "fact { all d: Depot7 | some d.";
    let params = json!({
        "textDocument": { "uri": uri },
        "position": { "line": LINES, "character": start.len() },
        "context": { "includeDeclaration": true, "triggerKind": 1 },
        "newName": "goods",
        "options": { "tabSize": 2, "insertSpaces": true },
    });
    println!("| Change, diagnostics, and then | Median | Slowest |\n|---|---:|---:|");
    let mut is_met = true;
    for (method, rest) in [
        ("hover", "stock }"),
        ("definition", "stock and"),
        ("completion", ""),
        ("references", "stock }"),
        ("rename", "stock }"),
        ("documentSymbol", "stock }"),
        ("codeLens", "stock }"),
        ("formatting", "stock}"),
    ] {
        let mut times = Vec::new();
        for round in 0..ROUNDS {
            let changes = json!([{ "text": format!("{model}{start}{rest}\n-- {round}\n") }]);
            let began = Instant::now();
            let document = json!({ "uri": uri, "version": round });
            editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }))?;
            editor.ask(&format!("textDocument/{method}"), &params)?;
            times.push(began.elapsed());
        }
        times.sort();
        println!("| `{method}` | {:.1?} | {:.1?} |", times[ROUNDS / 2], times[ROUNDS - 1]);
        is_met &= times[ROUNDS / 2] <= TARGET;
    }
    drop(editor);
    server.wait()?;
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
