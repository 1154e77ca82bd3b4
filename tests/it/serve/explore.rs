//! Going on from an instance: to other traces, by a chosen event, to another size, and to a test.

use std::collections::BTreeSet;

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::{Server, command, endless};
use crate::common::{check, each};

/// Stands at one kept instance.
#[derive(Clone)]
struct Walker<'a> {
    server: &'a Server,
    id: Value,
    instance: Value,
    /// All that the route said of it.
    found: Value,
}

impl<'a> Walker<'a> {
    #[track_caller]
    fn at(server: &'a Server, model: &str, index: usize) -> Walker<'a> {
        let ran = server.ok("run", command(model, index));
        assert_eq!(ran["result"]["verdict"], "sat", "{ran}");
        Walker {
            server,
            id: ran["id"].clone(),
            instance: ran["result"]["instance"].clone(),
            found: ran["result"].clone(),
        }
    }

    /// `None` if there is none.
    #[track_caller]
    fn wish(&self, wish: &Value) -> Option<Walker<'a>> {
        let reply = self.server.ok("explore", json!({ "result": self.id, "instance": 0, "wish": wish }));
        assert_eq!(reply["obstacle"], Value::Null);
        let found = reply["found"].clone();
        let instance = found["look"]["instance"].clone();
        found.is_object().then(|| Walker { server: self.server, id: reply["id"].clone(), instance, found })
    }

    /// This instance, and each that the same wish leads on to.
    fn all(&self, wish: Value) -> Vec<Walker<'a>> {
        std::iter::successors(Some(self.clone()), |walker| walker.wish(&wish)).take(100).collect()
    }

    fn events(&self, position: usize) -> Vec<Value> {
        let reply = self.server.ok("events", json!({ "result": self.id, "instance": 0, "position": position }));
        assert_eq!(reply["obstacle"], Value::Null);
        reply["events"].as_array().unwrap().clone()
    }

    /// A line for each event: its text, its standing, and the text of the lines in its way.
    fn standings(&self, position: usize) -> Vec<String> {
        let line = |it: &Value| {
            let words = [it["event"]["text"].as_str().unwrap(), it["standing"].as_str().unwrap()];
            words.into_iter().chain(each(&it["lines"], "text")).join(" | ")
        };
        self.events(position).iter().map(line).collect()
    }

    #[track_caller]
    fn take(&self, position: usize, text: &str) -> Walker<'a> {
        let events = self.events(position);
        let number = &events.iter().find(|it| it["event"]["text"] == text).expect("the event is listed")["number"];
        let next =
            self.wish(&json!({ "kind": "event", "position": position, "number": number })).expect("it can happen");
        assert_eq!(next.told()[position], text);
        next
    }

    /// The first event of each step.
    fn told(&self) -> Vec<&str> {
        let steps = self.instance["transitions"].as_array().unwrap();
        steps.iter().map(|step| step["events"][0]["text"].as_str().unwrap()).collect()
    }

    fn value(&self, position: usize, expression: &str) -> String {
        let asked = json!({ "result": self.id, "instance": 0, "state": position, "expression": expression });
        self.server.ok("evaluate", asked)["value"].as_str().expect("it has a value").trim().to_owned()
    }

    fn test(&self, taken: &[&str]) -> String {
        let asked = json!({ "result": self.id, "instance": 0, "taken": taken });
        self.server.ok("example", asked)["text"].as_str().unwrap().to_owned()
    }
}

fn kind(name: &str) -> Value {
    json!({ "kind": name })
}

fn fork(position: usize) -> Value {
    json!({ "kind": "fork", "position": position })
}

fn values(walkers: &[Walker], position: usize, expression: &str) -> Vec<String> {
    walkers.iter().map(|walker| walker.value(position, expression)).sorted().collect()
}

#[test]
fn configurations_and_first_states_are_as_many_as_the_known_counts() {
    let server = Server::start(&[], &[]);
    // There are 7 functions from three unnamed points to themselves, and 10 relations on two.
    let model = "sig Town { road: one Town }\nvar sig Lit in Town {}\nrun {} for exactly 3 Town, 2 steps";
    assert_eq!(Walker::at(&server, model, 0).all(kind("configuration")).len(), 7);
    let model = "sig Town { var road: set Town }\nrun {} for exactly 2 Town, 2 steps";
    let start = Walker::at(&server, model, 0);
    assert_eq!(start.all(kind("first-state")).len(), 10);
    assert_eq!(start.all(kind("configuration")).len(), 1);

    // There are 6 necklaces of four beads in two colours. No swap of two beads keeps the ring.
    let model = "sig Bead { right: one Bead }\nvar sig Red in Bead {}\nfact { all b: Bead | Bead in b.^right }\n\
                 run {} for exactly 4 Bead, 2 steps";
    let necklaces = Walker::at(&server, model, 0).all(kind("first-state"));
    assert_eq!(values(&necklaces, 0, "#Red"), ["0", "1", "2", "2", "3", "4"]);
    assert!(values(&necklaces, 0, "right").iter().all_equal());

    // All 720 ways to pair them off are one first state.
    let model = "sig Key { var fits: one Door }\nsig Door {}\nrun { fits in Key one -> one Door } for exactly 6 Key, exactly 6 Door, 1 steps";
    assert_eq!(Walker::at(&server, model, 0).all(kind("first-state")).len(), 1);
}

#[test]
fn new_traces_and_forks_are_those_that_a_listing_of_all_lassos_gives() {
    const LOOK: usize = 8;
    let server = Server::start(&[], &[]);
    let model =
        "one sig Tap {}\nvar sig Open in Tap {}\ncheck { eventually (some Open and after some Open) } for 3 steps";
    let mut expected = BTreeSet::new();
    for length in 1..=3 {
        for (bits, loop_to) in (0..1 << length).cartesian_product(0..length) {
            let state = |at: usize| if at < length { at } else { loop_to + (at - loop_to) % (length - loop_to) };
            let word: String = (0..LOOK).map(|at| if bits >> state(at) & 1 == 1 { '1' } else { '0' }).collect();
            if !word.contains("11") {
                expected.insert(word);
            }
        }
    }
    let word = |walker: &Walker| (0..LOOK).map(|at| walker.value(at, "#Open")).join("");
    let start = Walker::at(&server, model, 0);
    let traces = start.all(kind("trace"));
    assert_eq!(traces.iter().map(word).sorted().collect_vec(), expected.iter().cloned().collect_vec());
    assert!(traces.iter().all(|trace| trace.found["why"][0]["holds"] == false));

    // Position 3 lies on a later lap of any trace.
    let shown = word(&start);
    for position in 0..4 {
        let alike = expected.iter().filter(|other| other[..=position] == shown[..=position]);
        let openings: BTreeSet<&str> = alike.map(|other| &other[..position + 2]).collect();
        let forks =
            start.all(fork(position)).iter().map(|it| word(it)[..position + 2].to_owned()).sorted().collect_vec();
        assert_eq!(forks, openings.into_iter().collect_vec(), "at {position}");
    }
}

/// One lift in each of the four ways to write time. It starts at floor 0, and goes up one or two, or down to 0.
const LIFTS: [(&str, &str); 4] = [
    (
        "one sig Lift { var at: Int }
         pred up[n: Int] { Lift.at < 2\n Lift.at' = Lift.at.plus[n] }
         pred down { Lift.at > 0\n Lift.at' = 0 }
         fact { Lift.at = 0 and always ((some n: 1 + 2 | up[n]) or down) }\nrun {}",
        "Lift.at''",
    ),
    (
        "open util/ordering[State]\nsig State { at: Int }
         pred up[s, t: State, n: Int] { s.at < 2\n t.at = s.at.plus[n] }
         pred down[s, t: State] { s.at > 0\n t.at = 0 }
         fact { first.at = 0 and all s: State - last | (some n: 1 + 2 | up[s, s.next, n]) or down[s, s.next] }\nrun {} for 4",
        "first.next.next.at",
    ),
    (
        "open util/ordering[Time]\nsig Time {}\none sig Lift { at: Int one -> Time }
         pred up[s, t: Time, n: Int] { Lift.at.s < 2\n Lift.at.t = Lift.at.s.plus[n] }
         pred down[s, t: Time] { Lift.at.s > 0\n Lift.at.t = 0 }
         fact { Lift.at.first = 0 and all s: Time - last | (some n: 1 + 2 | up[s, s.next, n]) or down[s, s.next] }\nrun {} for 4",
        "Lift.at.(first.next.next)",
    ),
    (
        "open util/ordering[State]\nsig State { at: Int }\nabstract sig Ride { pre, post: State }
         sig up extends Ride { n: 1 + 2 } { pre.at < 2\n post.at = pre.at.plus[n] }
         sig down extends Ride {} { pre.at > 0\n post.at = 0 }
         fact { first.at = 0 and all s: State - last | some r: Ride | r.pre = s and r.post = s.next }\nrun {} for 4 but 3 Ride",
        "first.next.next.at",
    ),
];

#[test]
fn events_and_forks_work_alike_in_all_four_ways_of_writing_time() {
    let server = Server::start(&[], &[]);
    for (model, third_floor) in LIFTS {
        let start = Walker::at(&server, model, 0);
        let short = |walker: &Walker, position| {
            let lines = walker.standings(position).into_iter();
            lines
                .map(|line| line.replace("Lift.at.s", "at").replace("Lift.", "").replace("pre.", "").replace("s.", ""))
                .collect_vec()
        };
        assert_eq!(short(&start, 0), ["up[1] | enabled", "up[2] | enabled", "down | guard | at > 0"], "{model}");
        let high = start.take(0, "up[2]");
        assert_eq!(short(&high, 1), ["up[1] | guard | at < 2", "up[2] | guard | at < 2", "down | enabled"]);
        assert!(high.wish(&fork(1)).is_none());
        let forks = start.take(0, "up[1]").all(fork(1));
        assert_eq!(values(&forks, 0, &format!("0.plus[{third_floor}]")), ["0", "2", "3"]);
        assert!(forks.iter().all(|fork| fork.told()[0] == "up[1]"));
        assert!(start.wish(&kind("first-state")).is_none() && start.wish(&kind("configuration")).is_none());
        assert!(start.wish(&kind("trace")).is_some());
    }
    let start = Walker::at(&server, LIFTS[1].0, 0);
    assert!(start.events(3).is_empty() && start.wish(&fork(3)).is_none());
}

#[test]
fn a_state_in_the_middle_column_is_kept_for_each_owner() {
    let model = "open util/ordering[Day]\nsig Day {}\nenum Dish { Soup, Pie }\nsig Cook { makes: Day -> one Dish }
                 run { all c: Cook | c.makes[first] = Soup and c.makes[first.next] in Dish } for 2 Day, exactly 2 Cook";
    let server = Server::start(&[], &[]);
    let forks = Walker::at(&server, model, 0).all(fork(0));
    assert_eq!(values(&forks, 0, "#makes.Pie"), ["0", "1", "2"]);
}

const OVEN: &str = "enum Flag { Hot, Open, Burnt, Sold, Locked }
sig Tray {}
one sig Oven { var flags: set Flag, var holds: lone Tray }
pred turnOn[f: Flag] { flags' = flags + Oven->f and holds' = holds }
pred heat { Hot not in Oven.flags and turnOn[Hot] }
pred unlatch { Open not in Oven.flags and Hot in Flag and turnOn[Open] }
pred burn { some Tray and Hot in Oven.flags and turnOn[Burnt] }
pred sell { turnOn[Sold] }
pred lock { turnOn[Locked] }
pred load[t: Tray] { flags' = flags and Oven.holds' = Oven.holds + t }
pred unload[t: Tray] { flags' = flags and Oven.holds' = Oven.holds - t }
pred wait { flags' = flags and holds' = holds }
fact { no flags and no holds }
fact { always (heat or unlatch or burn or sell or lock or wait or (some t: Tray | load[t]) or some t: Oven.holds | unload[t]) }
fact { always lone Oven.flags & (Hot + Open) }
fact { always eventually Locked not in Oven.flags }
fact { always Burnt in Flag }
check { eventually Sold in Oven.flags } for exactly 2 Tray, 4 steps
";

#[test]
fn each_obstacle_is_told_from_the_others_with_just_its_own_lines() {
    let server = Server::start(&[], &[]);
    let start = Walker::at(&server, OVEN, 0);
    let first = start.standings(0);
    assert_eq!(first[2], "burn | guard | Hot in Oven.flags");
    assert_eq!(first[8], "unload[…] | no-argument | t: Oven.holds");

    let loaded = start.take(0, "heat").take(1, "load[Tray$1]");
    let step = OVEN.lines().nth(13).unwrap().trim_start_matches("fact { ").trim_end_matches(" }");
    let expected = [
        "heat | guard | Hot not in Oven.flags",
        "unlatch | forbidden | always lone Oven.flags & (Hot + Open)",
        "burn | enabled",
        "sell | leaves-goal",
        &format!("lock | dead-end | {step} | always eventually Locked not in Oven.flags"),
        "wait | enabled",
        "load[Tray$0] | impossible | Oven.holds' = Oven.holds + t",
        "load[Tray$1] | enabled",
        "unload[Tray$1] | enabled",
    ];
    assert_eq!(loaded.standings(2), expected);

    // A step away from the goal may be taken, and a fork before it comes back.
    let sold = loaded.take(2, "sell");
    assert_eq!((&sold.found["answers_command"], &sold.found["why"]), (&json!(false), &json!([])));
    assert_eq!(sold.told()[..3], ["heat", "load[Tray$1]", "sell"]);
    assert_eq!(sold.take(2, "burn").found["answers_command"], true);
    assert_eq!(sold.wish(&kind("trace")).unwrap().found["answers_command"], true);

    // A walk goes on past the command's steps, and its test makes room for that.
    let long = sold.take(3, "burn").take(4, "unload[Tray$1]");
    assert_eq!(long.value(5, "#Oven.flags"), "3");
    let test = long.test(&["check1_trace"]);
    assert!(test.contains("run check1_trace2 {"), "{test}");
    check(&format!("{OVEN}{test}"), &["--command", "check1_trace2"]).assert(0, &[]);
}

#[test]
fn guards_look_back_over_laps_and_fail_together_and_a_premise_may_be_the_step() {
    let model = "sig Seat {}\nvar sig Taken in Seat {}
pred sit[s: Seat] { historically s not in Taken\n Taken' = Taken + s }
pred swap { some s: Seat { s in Taken\n some Seat\n s not in Taken\n Taken' = Seat - s } }
pred clear { Taken' = none }
pred life { no Taken and always ((some s: Seat | sit[s]) or swap or clear) }
check { life implies always no Taken } for exactly 1 Seat, 3 steps";
    let server = Server::start(&[], &[]);
    let walked = Walker::at(&server, model, 0).take(0, "sit[Seat$0]").take(1, "clear");
    let expected =
        ["sit[Seat$0] | guard | historically s not in Taken", "swap | guard | s in Taken", "clear | enabled"];
    assert_eq!(walked.standings(7), expected);
    assert_eq!(walked.standings(1)[1], "swap | guard | s not in Taken");

    let two = Walker::at(&server, &model.replace("exactly 1", "exactly 2"), 0).take(0, "sit[Seat$1]");
    assert_eq!(two.standings(1)[2], "swap | guard | s in Taken | s not in Taken");
}

#[test]
fn atoms_and_strings_that_are_kept_keep_their_names() {
    let model = r#"var sig Note {}
one sig Desk { var says: String }
pred write { one Note' - Note and Note in Note' and Desk.says' = "more" }
pred rest { Note' = Note and says' = says }
fact { one Note and always (write or rest) }
run { Desk.says = "one" } for 3"#;
    let server = Server::start(&[], &[]);
    let walked = Walker::at(&server, model, 0).take(0, "write").take(1, "write");
    let states = walked.instance["states"].as_array().unwrap();
    assert_eq!(states[0]["sigs"]["Note"], json!(["Note$0"]));
    assert_eq!([walked.value(1, "Note = Note$0 + Note$1"), walked.value(0, r#"Desk.says = "one""#)], ["true", "true"]);
    assert_eq!(walked.standings(2)[0], "write | impossible | one Note' - Note");
}

#[test]
fn richer_shows_every_event_and_smaller_goes_down_step_by_step() {
    let model = "sig Book {}\nvar sig Lent, Late in Book {}
pred lend[b: Book] { b not in Lent and Lent' = Lent + b and Late' = Late }
pred remind[b: Book] { b in Lent and Late' = Late + b and Lent' = Lent }
pred giveBack[b: Book] { b in Late and Late' = Late - b and Lent' = Lent - b }
pred never { some Late - Lent and no Late' and no Lent' }
pred idle { Lent' = Lent and Late' = Late }
fact { no Lent + Late and always (idle or never or some b: Book | lend[b] or remind[b] or giveBack[b]) }\nrun {}";
    let server = Server::start(&[], &[]);
    let rich = Walker::at(&server, model, 0).wish(&kind("richer")).unwrap();
    let names: BTreeSet<&str> = rich.told().iter().filter_map(|text| text.split('[').next()).collect();
    assert!(names.is_superset(&["lend", "remind", "giveBack"].into()), "{names:?}");
    let smallest = rich.all(kind("smaller")).pop().unwrap();
    assert_eq!((smallest.value(0, "#Book"), smallest.told()), ("0".to_owned(), vec!["idle"]));

    let start = Walker::at(&server, "sig Dot { line: set Dot }\nrun {} for 3", 0);
    let richest = start.all(kind("richer")).pop().unwrap();
    assert_eq!(richest.value(0, "line = Dot->Dot and #Dot = 3"), "true");
    let sizes = richest.all(kind("smaller")).iter().map(|it| it.value(0, "#Dot")).collect_vec();
    assert_eq!(sizes, ["3", "2", "1", "0"]);
}

#[test]
fn a_search_that_runs_out_of_time_is_not_said_to_have_found_none() {
    let pigeons = endless().split("run").next().unwrap().to_owned();
    let model = format!(
        "{pigeons}var lone sig Dusk in Loft {{}}\nfact {{ no Dusk }}\n\
         run {{ no nest or all p: Pigeon | some Loft.nest[p] and no Loft.nest[p] & Loft.nest[Pigeon - p] }} for 1 steps"
    );
    let server = Server::start(&[], &["--timeout", "2"]);
    let start = Walker::at(&server, &model, 0);
    let reply = server.ok("explore", json!({ "result": start.id, "instance": 0, "wish": kind("configuration") }));
    assert_eq!((&reply["found"], &reply["obstacle"]["code"]), (&Value::Null, &json!("timeout")));
    let far = server.ok("explore", json!({ "result": start.id, "instance": 0, "wish": fork(usize::MAX) }));
    assert_eq!(far["obstacle"]["code"], "limit");
}

#[test]
fn each_counterexample_has_its_reason_and_a_warning_its_trace() {
    let server = Server::start(&[], &[]);
    let model = "lone sig A, B {}\ncheck { no A and no B }";
    let ran = server.ok("run", json!({ "path": "m.als", "text": model, "command": 0, "count": 4 }));
    let result = &ran["result"];
    let reasons = std::iter::once(&result["why"]).chain(result["further_why"].as_array().unwrap());
    let culprits: Vec<&str> = reasons.map(|steps| each(steps, "text").pop().unwrap()).collect();
    let has_a = |instance: &Value| instance["states"][0]["sigs"]["A"] != json!([]);
    let instances = result["instances"].as_array().unwrap();
    assert_eq!(culprits, instances.iter().map(|it| if has_a(it) { "no A" } else { "no B" }).collect_vec());

    let model = "one sig Jar { var n: Int }\npred fill { Jar.n < 2 and Jar.n' = Jar.n.plus[1] }\n\
                 fact { Jar.n = 0 and always fill }\ncheck { always Jar.n < 1 }";
    let ran = server.ok("run", command(model, 0));
    let exhibit = &ran["result"]["exhibits"][0];
    assert_eq!(ran["result"]["diagnostics"][exhibit["warning"].as_u64().unwrap() as usize]["code"], "deadlock");
    assert_eq!(exhibit["last"], 2);
    let asked = json!({ "result": ran["id"], "instance": exhibit["number"], "state": 2, "expression": "Jar.n = 2" });
    assert_eq!(server.ok("evaluate", asked)["value"].as_str().unwrap().trim(), "true");
}

#[test]
fn a_missing_frame_a_first_state_and_an_excluded_start_are_shown_until_their_state() {
    let server = Server::start(&[], &[]);
    let shown = |model: &str, code: &str| {
        let result = server.ok("run", command(model, 0))["result"].take();
        let is_of_code = |it: &&Value| result["diagnostics"][it["warning"].as_u64().unwrap() as usize]["code"] == code;
        result["exhibits"].as_array().unwrap().iter().find(is_of_code).cloned().expect(code)
    };
    let door = "one sig Door {}\nvar sig Ajar, Oiled in Door {}\npred push { Ajar' = Door }\n\
                pred oil { Oiled' = Door and Ajar' = Ajar }\nfact { no Ajar + Oiled and always (push or oil) }\n";
    let frame = shown(&format!("{door}run {{}}"), "missing-frame");
    let instance = &frame["look"]["instance"];
    assert_eq!((&frame["last"], &instance["transitions"][0]["events"][0]["text"]), (&json!(1), &json!("push")));
    assert_eq!(instance["states"][1]["sigs"]["Oiled"], json!(["Door$0"]));
    assert_eq!(shown(&format!("{door}check {{ no Ajar }}"), "first-state-only")["last"], 1);

    let hops = "open util/ordering[Hop]\nsig Hop { left: 1 + 2 + 3 }\n\
                pred shrinks { all h: Hop - last | h.next.left < h.left }\ncheck { shrinks implies last.left < 3 } for 2";
    let start = shown(hops, "excluded-start");
    assert_eq!((&start["last"], &start["look"]["projected"]), (&json!(0), &json!(["Hop"])));
    assert_eq!(start["look"]["instance"]["states"][0]["fields"]["Hop.left"][0], json!(["Hop$0", 1]));
}
