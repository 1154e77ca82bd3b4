//! `temper serve` as a client sees it, and `temper check --html`. The page itself is tested in `tests/browser`.

mod draw;
mod explore;

mod lessons;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Child;
use std::time::Duration;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, each, program};

/// A server that never answers fails its test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(300);
const SMALL: &str = "sig A { f: set A }\nrun { some f } for 2\n";

/// Thirty pigeons in twenty-nine holes, each with a name of its own, which no solver refutes.
fn endless() -> String {
    let names = |prefix: &str, count: usize| (0..count).map(|at| format!("{prefix}{at}")).collect::<Vec<_>>().join(",");
    let (pigeons, holes) = (names("P", 30), names("H", 29));
    format!(
        "enum Pigeon {{ {pigeons} }}\nenum Hole {{ {holes} }}\none sig Loft {{ nest: Pigeon -> Hole }}\n\
         run {{ all p: Pigeon | some Loft.nest[p] and no Loft.nest[p] & Loft.nest[Pigeon - p] }}\nrun {{}}\n"
    )
}

/// A server for `served/` in a temporary folder.
struct Server {
    folder: Folder,
    child: Child,
    port: u16,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).expect("the server can be stopped");
    }
}

impl Server {
    fn start(files: &[(&str, &str)], flags: &[&str]) -> Server {
        let folder = Folder::with(&[&[("served/m.als", SMALL)], files].concat());
        let arguments = [&["serve", "served", "--port", "0", "--format", "json"], flags].concat();
        let child = program(&folder.path(""), &arguments).spawn().unwrap();
        Server::announced_by(child, folder)
    }

    fn announced_by(mut child: Child, folder: Folder) -> Server {
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let announced: Value = serde_json::from_str(&line).unwrap();
        let port = announced["url"].as_str().unwrap().strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Server { port: port.parse().unwrap(), folder, child }
    }

    fn send(&self, message: &str) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(message.replace("PORT", &self.port.to_string()).as_bytes()).unwrap();
        stream
    }

    /// The status and the whole response. `PORT` in the message stands for the server's.
    fn exchange(&self, message: &str) -> (u16, String) {
        let mut response = String::new();
        self.send(message).read_to_string(&mut response).unwrap();
        (response["HTTP/1.1 ".len()..][..3].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.exchange(&format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:PORT\r\n\r\n"))
    }

    fn call(&self, route: &str, body: Value) -> (u16, Value) {
        let (status, response) = self.exchange(&post(route, &body));
        (status, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    #[track_caller]
    fn ok(&self, route: &str, body: Value) -> Value {
        let (status, value) = self.call(route, body);
        assert_eq!(status, 200, "{value}");
        value
    }

    fn save(&self, path: &str, text: &str, base: &Value) -> u16 {
        self.call("save", json!({ "path": path, "text": text, "base": base })).0
    }

    fn version(&self, path: &str) -> Value {
        self.ok("read", json!({ "path": path }))["version"].take()
    }

    /// The codes of the diagnostics of a text, as `m.als`.
    fn problems(&self, text: &str) -> String {
        each(&self.ok("parse", json!({ "path": "m.als", "text": text }))["diagnostics"], "code").join(" ")
    }
}

fn post(route: &str, body: &Value) -> String {
    let (body, headers) = (body.to_string(), "Host: 127.0.0.1:PORT\r\nContent-Type: application/json");
    format!("POST /api/{route} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn command(text: &str, index: usize) -> Value {
    json!({ "path": "m.als", "text": text, "command": index, "count": 1 })
}

#[test]
fn every_file_of_the_page_is_embedded_and_nothing_else_is_served() {
    let server = Server::start(&[], &[]);
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page");
    let has_bundle = !include_str!(concat!(env!("OUT_DIR"), "/codemirror.js")).is_empty();
    for entry in walkdir::WalkDir::new(page).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let name = entry.path().strip_prefix(page).unwrap().to_str().unwrap().replace('\\', "/");
        let is_served = match name.as_str() {
            "types.d.ts" | "shorthands.d.ts" => false,
            "editor/codemirror.js" => has_bundle,
            _ => true,
        };
        assert_eq!(server.get(&format!("/{name}")).0 == 200, is_served, "{name}");
    }
    assert!(server.get("/?file=m.als").1.contains("Content-Security-Policy: default-src 'none'; script-src 'self';"));
    for path in ["/m.als", "/../served/m.als", "/api/list"] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
}

#[test]
fn the_bundle_starts_with_the_licences_of_its_packages() {
    let (status, response) = Server::start(&[], &[]).get("/editor/codemirror.js");
    // A build without Node has none.
    if status == 404 && option_env!("TEMPER_REQUIRE_EDITOR").is_none() {
        return;
    }
    let licences = response.split_once("/*!").unwrap().1.split_once("*/").unwrap().0;
    for package in ["@codemirror/view ", "@lezer/highlight ", "style-mod "] {
        let licence = licences.split("-----").find(|it| it.trim_start().starts_with(package)).expect(package);
        assert!(licence.contains("Copyright"), "{licence}");
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start(&[], &[]);
    let status = |headers: &str| server.exchange(&format!("POST /api/list HTTP/1.1\r\n{headers}\r\n\r\n")).0;
    let as_json = |headers: &str| status(&format!("Content-Type: application/json\r\n{headers}"));
    assert_eq!(as_json("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:PORT"), 200);
    assert_eq!(as_json("Host: localhost:PORT\r\nOrigin: http://localhost:PORT"), 200);
    for forwarded in ["localhost:9000", "127.0.0.1", "[::1]:PORT", "[::1]"] {
        assert_eq!(as_json(&format!("Host: {forwarded}\r\nOrigin: http://{forwarded}")), 200, "{forwarded}");
    }
    for headers in [
        "Accept: */*",
        "Host: other.invalid:PORT",
        "Host: 127.0.0.1.other.invalid:PORT",
        "Host: localhost:9000@other.invalid",
        "Host: [::2]:PORT",
        "Host: localhost:9000\r\nOrigin: http://localhost:9001",
        "Host: 127.0.0.1:PORT\r\nHost: other.invalid",
        "Host: 127.0.0.1:PORT\r\nOrigin: http://other.invalid",
        "Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1",
        "Host: 127.0.0.1:PORT\r\nOrigin: null",
    ] {
        assert_eq!(as_json(headers), 403, "{headers}");
    }
    assert_eq!(status("Host: 127.0.0.1:PORT\r\nContent-Type: text/plain"), 403);
}

#[test]
fn bad_requests_get_a_cause_and_the_server_lives_on() {
    let server = Server::start(&[], &[]);
    assert_eq!(server.exchange("hello there\r\n\r\n").0, 400);
    assert_eq!(server.exchange("POST /api/save HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n").0, 413);
    assert_eq!(server.exchange(&format!("GET /{} HTTP/1.1\r\n\r\n", "a".repeat(70_000))).0, 413);
    for (route, body, cause) in [
        ("run", json!({ "path": "m.als" }), "missing field"),
        ("run", command(SMALL, 7), "no such command"),
        ("run", command("sig A { f: B }", 0), "the model has an error"),
        ("evaluate", json!({ "result": 1, "instance": 0, "state": 0, "expression": "A" }), "run the command again"),
        ("position", json!({ "game": "go", "rows": [3] }), "unknown variant"),
    ] {
        let (status, value) = server.call(route, body);
        assert!(status >= 400 && value["error"].as_str().unwrap().contains(cause), "{value}");
    }
    for rows in [json!([]), json!([1, 2]), json!([u64::MAX]), json!([100_000, 100_000])] {
        assert_eq!(server.call("position", json!({ "game": "chomp", "rows": rows })).0, 400, "{rows}");
    }
    assert_eq!(server.ok("run", command(SMALL, 0))["result"]["verdict"], "sat");
}

#[test]
fn only_models_inside_the_folder_are_listed_read_or_written() {
    let others = ["outside.als", "served/notes.txt", "served/README.md", "served/.hidden/h.als"];
    let models = [("served/sub/lib.als", "sig Lib {}"), ("served/lesson.md", "```alloy\nsig A {}\n```\n")];
    let server = Server::start(&[&others.map(|name| (name, "sig Kept {}"))[..], &models].concat(), &[]);
    assert_eq!(server.ok("list", json!({}))["files"], json!(["lesson.md", "m.als", "sub/lib.als"]));
    let absolute = server.folder.path("outside.als").display().to_string();
    for path in ["../outside.als", "sub/../../outside.als", &absolute, "notes.txt", "README.md", ".hidden/h.als"] {
        assert_eq!(server.call("read", json!({ "path": path })).0, 403, "{path}");
        assert_eq!(server.save(path, "sig New {}", &json!(null)), 403, "{path}");
        assert_eq!(server.save(path, "sig New {}", &json!("0")), 403, "{path}");
    }
    for route in ["parse", "hover", "definition", "complete", "format"] {
        let asked = json!({ "path": "../outside.als", "text": "", "offset": 0 });
        assert_eq!(server.call(route, asked).0, 403, "{route}");
    }
    assert_eq!(others.map(|name| server.folder.read(name)), ["sig Kept {}"; 4]);

    assert_eq!(server.problems("open sub/lib\nopen util/ordering[Lib]"), "");
    // A module's own name can place the root of its `open`s above the folder.
    let climbing = "module served/m\nopen outside\nrun { some Kept }";
    std::fs::write(server.folder.path("served/m.als"), climbing).unwrap();
    server.folder.temper(&["check", "served/m.als"]).assert(0, &["instance found"]);
    assert_eq!(server.problems(climbing), "unknown-module");
    let mut asked = json!({ "path": "m.als", "text": climbing, "offset": climbing.find("Kept") });
    assert_eq!(server.ok("definition", asked.clone()), json!(null));
    asked["drafts"] = json!({ "../outside.als": "sig Kept {}" });
    assert_eq!(each(&server.ok("parse", asked)["diagnostics"], "code"), ["unknown-module"]);
}

#[test]
fn themes_are_read_but_not_listed_and_only_temper_s_own_is_written() {
    let alloy = r#"<alloy><view><node visible="no"><type name="A"/></node></view></alloy>"#;
    let server = Server::start(&[("served/m.thm", alloy), ("served/m.theme.json", "{")], &[]);
    assert_eq!(server.ok("list", json!({}))["files"], json!(["m.als"]));
    let themes = server.ok("themes", json!({ "path": "m.als" }));
    assert_eq!(themes["alloy"]["theme"]["sigs"], json!({ "A": { "hidden": true } }));
    assert_eq!(server.save("m.thm", "<alloy/>", &themes["alloy"]["version"]), 403);
    // A file that was not understood comes with no version to save over.
    assert_eq!(server.save("m.theme.json", "{}", &themes["own"]["version"]), 409);
    assert_eq!(server.save("other.theme.json", "{}", &json!(null)), 200);
    for path in ["new.thm", "m.json", "../m.theme.json"] {
        assert_eq!(server.save(path, "{}", &json!(null)), 403, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn links_lead_only_to_models_inside_the_folder() {
    let server = Server::start(&[("outside.als", "sig Kept {}"), ("served/notes.txt", "sig Kept {}")], &[]);
    let links = [("../outside.als", "out.als"), ("..", "up"), ("notes.txt", "notes.als"), ("m.als", "same.als")];
    for (target, name) in [&links[..], &[("../new.als", "dangling.als")]].concat() {
        std::os::unix::fs::symlink(target, server.folder.path("served").join(name)).unwrap();
    }
    assert_eq!(server.ok("list", json!({}))["files"], json!(["m.als", "same.als"]));
    for module in ["out", "up/outside", "notes"] {
        assert_eq!(server.call("read", json!({ "path": format!("{module}.als") })).0, 403, "{module}");
        assert_eq!(server.problems(&format!("open {module}")), "unknown-module");
    }
    for path in ["out.als", "up/new.als", "up/made/new.als", "dangling.als", "notes.als"] {
        assert_ne!(server.save(path, "sig New {}", &json!(null)), 200, "{path}");
    }
    assert!(!server.folder.path("new.als").exists());
    assert!(!server.folder.path("made").exists());
    assert_eq!(server.folder.read("outside.als"), "sig Kept {}");

    assert_eq!(server.save("same.als", "sig New {}", &server.version("same.als")), 200);
    assert_eq!(server.folder.read("served/m.als"), "sig New {}");
    assert!(server.folder.path("served/same.als").is_symlink());
}

#[test]
fn a_new_file_gets_its_folders_and_a_refused_one_leaves_none() {
    let server = Server::start(&[], &[]);
    assert_eq!(server.save("hw/one/lab.als", SMALL, &json!(null)), 200);
    assert_eq!(server.folder.read("served/hw/one/lab.als"), SMALL);
    for path in ["other/notes.txt", "other/.hidden/m.als", "other/prose.md"] {
        assert_eq!(server.save(path, SMALL, &json!(null)), 403, "{path}");
    }
    assert!(!server.folder.path("served/other").exists());
}

#[test]
fn the_draft_of_a_module_is_read_in_place_of_its_file() {
    let server = Server::start(&[("served/lib.als", "sig Key {}")], &[]);
    let mut asked = command("open lib\nrun { some Key }", 0);
    assert_eq!(server.ok("parse", asked.clone())["sources"], json!({ "lib.als": "sig Key {}" }));
    assert_eq!(server.ok("run", asked.clone())["result"]["verdict"], "sat");
    asked["drafts"] = json!({ "lib.als": "sig Key {} fact { no Key }" });
    assert_eq!(server.ok("parse", asked.clone())["sources"], asked["drafts"]);
    assert_eq!(server.ok("run", asked)["result"]["verdict"], "unsat");
}

#[test]
fn the_language_service_counts_offsets_as_the_page_does() {
    let server = Server::start(&[("served/lib.als", "// Opens a door.\nsig Key { fits: Key }")], &[]);
    let text = "open lib\n// 🔑🔑🔑 ééé\nrun { some Key.fits }";
    let units_before = |word| text[..text.find(word).unwrap()].encode_utf16().count();
    let ask = |route, offset: usize| server.ok(route, json!({ "path": "m.als", "text": text, "offset": offset }));
    assert_eq!(ask("hover", units_before("Key"))["meanings"][0]["comment"], "Opens a door.");
    let place = ask("definition", units_before("fits"))["place"].take();
    assert_eq!((&place["file"], &place["line"], &place["text"]), (&json!("lib.als"), &json!(2), &json!("fits")));
    assert!(each(&ask("complete", units_before("fits"))["items"], "label").concat().contains("fits"));
    for inside_or_past in [units_before("🔑") + 1, 1 << 40] {
        assert_eq!(ask("hover", inside_or_past), json!(null));
    }
}

#[test]
fn a_save_never_overwrites_a_change_on_disk() {
    let server = Server::start(&[], &[]);
    let (first, on_disk) = (server.version("m.als"), || server.folder.read("served/m.als"));
    assert_eq!(server.save("m.als", "sig Mine {}", &first), 200);
    assert_eq!(on_disk(), "sig Mine {}");

    let second = server.version("m.als");
    std::fs::write(server.folder.path("served/m.als"), "sig Them {}").unwrap();
    for base in [first, second, json!(null)] {
        assert_eq!(server.save("m.als", "sig Late {}", &base), 409);
    }
    assert_eq!(on_disk(), "sig Them {}");
    assert_eq!(std::fs::read_dir(server.folder.path("served")).unwrap().count(), 1, "a draft was left behind");
}

#[test]
fn a_save_keeps_line_ends_and_respects_a_read_only_file() {
    let server = Server::start(&[("served/dos.als", "sig A {}\r\nsig B {}\r\n")], &[]);
    assert_eq!(server.ok("read", json!({ "path": "dos.als" }))["text"], "sig A {}\nsig B {}\n");
    assert_eq!(server.save("dos.als", "sig A {}\nsig C {}\n", &server.version("dos.als")), 200);
    assert_eq!(server.folder.read("served/dos.als"), "sig A {}\r\nsig C {}\r\n");

    let path = server.folder.path("served/m.als");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    assert_eq!(server.save("m.als", "sig New {}", &server.version("m.als")), 403);
    assert_eq!(server.folder.read("served/m.als"), SMALL);
}

#[test]
fn a_run_gives_what_check_gives_and_its_near_miss_can_be_asked_about() {
    let text = "sig A {}\nfact { lone A }\nrun { #A = 2 }\n";
    let server = Server::start(&[("m.als", text)], &[]);
    let run = server.ok("run", command(text, 0));
    let checked = server.folder.temper(&["check", "m.als", "--format", "json"]).json();
    for field in ["verdict", "core", "given", "near_miss", "diagnostics"] {
        assert_eq!(run["result"][field], checked["commands"][0][field], "{field}");
    }
    let asked = json!({ "result": run["id"], "instance": 0, "state": 0, "expression": "lone A" });
    assert_eq!(server.ok("evaluate", asked)["value"].as_str().unwrap().trim(), "true");
}

#[test]
fn a_claim_gives_what_verify_gives_and_a_turn_needs_a_real_position() {
    let text = include_str!("../../specs/games/break-chomp.als");
    let server = Server::start(&[("m.als", text)], &[]);
    let mut asked = json!({ "path": "m.als", "text": text, "strategy": "cutToOneRow", "up_to": 4 });
    let shown = server.ok("verify", asked.clone());
    let flags = ["verify", "m.als", "--strategy", "cutToOneRow", "--up-to", "4", "--format", "json"];
    for (field, value) in server.folder.temper(&flags).json().as_object().unwrap() {
        assert_eq!(&shown[field], value, "{field}");
    }
    for key in [json!([]), json!([0, 3]), json!([i64::MIN, i64::MAX])] {
        asked["key"] = key;
        assert_eq!(server.call("turn", asked.clone()).0, 400, "{asked}");
    }
}

#[test]
fn the_routes_about_games_agree_with_the_command_line() {
    let text = "
        enum Jar { Left, Right }
        sig Position { beans: Jar -> one Int }
        pred valid[p: Position] { all j: Jar | p.beans[j] >= 0 }
        pred move[p, q: Position] { some j: Jar | q.beans[j] < p.beans[j] and q.beans[Jar - j] = p.beans[Jar - j] }
        pred one3[p: Position] { p.beans = Left -> 1 + Right -> 3 }
        pred emptyLeft[p, q: Position] {
          q.beans[Right] = p.beans[Right]
          q.beans[Left] = 0
        }";
    let server = Server::start(&[("m.als", text)], &[]);
    let ask = |route: &str, mut body: Value| {
        body["path"] = json!("m.als");
        body["text"] = json!(text);
        server.call(route, body)
    };
    let temper = |words: &[&str]| server.folder.temper(&[words, &["--format", "json"]].concat()).json();

    let (_, openings) = ask("openings", json!({ "from": "one3" }));
    let start = &openings["starts"][0]["position"];
    let (_, solved) = ask("solve", json!({ "position": start, "level": "very-hard", "seed": 1 }));
    let expected = temper(&["solve", "m.als", "1,3"]);
    assert_eq!(solved["outcome"], expected["outcome"]);
    assert_eq!(each(&solved["best_moves"], "change"), each(&expected["best_moves"], "change"));
    assert_eq!(solved["choice"]["change"], "beans[Right] = 1");

    let verdict = temper(&["verify", "m.als", "--strategy", "emptyLeft", "--from", "one3"]);
    let mut play = Vec::from_iter(verdict["play"].as_array().unwrap().iter().map(|step| step["position"].clone()));
    let last = play.pop();
    let (_, turn) = ask("turn", json!({ "strategy": "emptyLeft", "position": last, "before": play }));
    assert_eq!(turn["advice"], verdict["advice"]);
    assert_eq!(turn["advice"]["code"], "ruled-out");

    for beans in [json!(3), json!([["Left", 1]]), json!([["Left", -1], ["Right", 1]]), json!([["Left", i64::MIN], []])]
    {
        assert_eq!(ask("turn", json!({ "position": { "beans": beans } })).0, 400, "{beans}");
    }
    assert_eq!(ask("turn", json!({ "position": {} })).0, 400);

    let (_, rule) = ask("synthesize", json!({}));
    let expected = temper(&["synthesize", "m.als"]);
    assert_eq!(rule["verdict"], "proved");
    assert_eq!(rule["found"]["text"], expected["text"]);
    assert_eq!(rule["found"]["words"], expected["words"]);
    let (_, small) = ask("map", json!({ "held": [] }));
    assert_eq!(each(&small["map"]["cells"][1], "outcome")[..3], ["winning", "losing", "winning"]);
}

#[test]
fn a_solve_that_runs_away_is_stopped_by_its_limit() {
    let server = Server::start(&[], &["--timeout", "0.3"]);
    let result = server.ok("run", command(&endless(), 0))["result"].take();
    assert_eq!(result["verdict"], "unknown");
    assert!(each(&result["diagnostics"], "message").concat().contains("time limit of 0.3 s"), "{result}");
    assert_eq!(server.problems(SMALL), "");
}

/// More are abandoned than may run at once, so the last request is answered only if they stop.
#[test]
fn hanging_up_stops_a_solve() {
    let server = Server::start(&[], &["--timeout", "100000"]);
    let abandoned = [(); 4].map(|()| server.send(&post("run", &command(&endless(), 0))));
    assert_eq!(server.problems(&endless()), "");
    drop(abandoned);
    assert_eq!(server.ok("run", command(SMALL, 0))["result"]["verdict"], "sat");
}

#[cfg(target_os = "linux")]
#[test]
fn many_clients_are_served_in_a_small_address_space() {
    let folder = Folder::with(&[]);
    let mut shell = std::process::Command::new("sh");
    let script = r#"ulimit -v 6000000; exec "$0" serve --port 0 --format json"#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_temper")]).current_dir(folder.path(""));
    let server = Server::announced_by(shell.stdout(std::process::Stdio::piped()).spawn().unwrap(), folder);
    let _idle = [(); 12].map(|()| server.send(""));
    std::thread::scope(|scope| {
        for _ in 0..30 {
            scope.spawn(|| {
                assert_eq!(server.problems(SMALL), "");
                assert_eq!(server.ok("run", command(SMALL, 0))["result"]["verdict"], "sat");
            });
        }
    });
}

#[test]
fn the_server_says_which_order_is_time_and_which_atoms_are_nodes() {
    let text = "open util/ordering[Step] as rungs open util/ordering[Day] as days
        sig Step {} sig Day { at: Step } enum Mood { Calm } one sig Ladder { mood: Mood }
        fact { all d: Day - days/last | d.next.at = d.at.next }
        run {}";
    let schema = Server::start(&[], &[]).ok("run", command(text, 0))["result"]["schema"].take();
    assert_eq!(schema["time"], "Day");
    let values = schema["sigs"].as_array().unwrap().iter().filter(|sig| sig["node"] == false);
    assert_eq!(each(&values.cloned().collect(), "name"), ["Mood", "Calm"]);
}

#[test]
fn a_folder_or_a_port_that_cannot_be_had_is_named() {
    let server = Server::start(&[], &[]);
    server.folder.temper(&["serve", "missing"]).assert(2, &["cannot serve missing: there is no such folder"]);
    server.folder.temper(&["serve", "served/m.als"]).assert(2, &["it is a file"]);
    server.folder.temper(&["serve", "--port", &server.port.to_string()]).assert(2, &["cannot listen on port"]);
}

#[test]
fn html_holds_the_results_and_no_markup_from_the_model() {
    let text = "// </script><b>bold</b>\nsig A {}\nrun { some A and no A }\n";
    let folder = Folder::with(&[("m.als", text), ("broken.als", "sig {")]);
    folder.temper(&["check", "m.als", "broken.als", "--html", "out.html"]).assert(2, &["no instance"]);
    let page = folder.read("out.html");
    assert!(!page.contains("<b>"));
    let data = page.split_once(r#"id="models">"#).unwrap().1.split_once("</script>").unwrap().0;
    let models: Value = serde_json::from_str(data).unwrap();
    assert_eq!(models[0]["sources"]["m.als"], text);
    assert_eq!(each(&models[0]["results"][0]["core"], "text"), ["some A", "no A"]);
    assert_eq!(models[1]["diagnostics"][0]["severity"], "error");

    folder.temper(&["check", "m.als", "--html", "m.als"]).assert(2, &["would be overwritten"]);
    folder.temper(&["check", "m.als", "--html", "."]).assert(2, &["is a folder"]);
    assert_eq!(folder.read("m.als"), text);
}
