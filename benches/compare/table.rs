//! The printed results: a line for each command, and geometric means for each class.

use std::time::Duration;

use itertools::Itertools;
use temper::Verdict;

use super::Row;
use super::process::Measurement;

fn cells(cells: &[String]) -> String {
    cells.iter().map(|cell| format!(" {cell:>10}")).join("")
}

/// `beside_baseline` is empty where there is none.
fn columns(class: &str, name: &str, beside_peer: [String; 7], beside_baseline: &[String]) -> String {
    format!("{class:<9} {name:<44.44}{}{}", cells(&beside_peer), cells(beside_baseline)).trim_end().to_owned()
}

pub fn heading(has_baseline: bool) -> String {
    let names = ["verdict", "temper s", "peer s", "inside s", "ratio", "temper MB", "peer MB"];
    let baseline_names = ["baseline s", "speed-up", "its MB"].map(String::from);
    columns("class", "command", names.map(String::from), if has_baseline { &baseline_names } else { &[] })
}

fn seconds(time: Option<Duration>) -> String {
    time.map_or(String::new(), |time| format!("{:.3}", time.as_secs_f64()))
}

fn megabytes(bytes: Option<u64>) -> String {
    bytes.map_or(String::new(), |bytes| format!("{:.0}", bytes as f64 / 1e6))
}

/// A ratio with a side that gave no answer is only a bound, and is marked so.
fn ratio(own: &Measurement, other: &Measurement) -> String {
    match (own.verdict, other.verdict) {
        (Some(_), Some(_)) => format!("{:.1}", other.time.div_duration_f64(own.time)),
        (Some(_), None) => format!(">{:.1}", other.time.div_duration_f64(own.time)),
        (None, _) => String::new(),
    }
}

pub fn line(row: &Row) -> String {
    let Row { case, own, peer, baseline } = row;
    let verdict = match own.verdict {
        _ if row.is_disputed() => "DISAGREE",
        Some(Verdict::Sat) => "sat",
        Some(_) => "unsat",
        None => "no answer",
    };
    let peer_ratio = peer.map_or(String::new(), |peer| ratio(own, &peer));
    let beside_baseline = baseline.map_or(Vec::new(), |baseline| {
        let time = if baseline.verdict.is_some() { seconds(Some(baseline.time)) } else { "no answer".into() };
        vec![time, ratio(own, &baseline), megabytes(Some(baseline.peak_bytes))]
    });
    let [own_time, peer_time, inside] =
        [Some(own.time), peer.map(|peer| peer.time), peer.and_then(|peer| peer.inner_time)].map(seconds);
    let [own_memory, peer_memory] = [Some(*own), *peer].map(|side| megabytes(side.map(|side| side.peak_bytes)));
    let beside_peer = [verdict.into(), own_time, peer_time, inside, peer_ratio, own_memory, peer_memory];
    columns(case.class(), &case.name, beside_peer, &beside_baseline)
}

/// `None` if a value is missing, or there is none.
fn geometric_mean(times: impl ExactSizeIterator<Item = Option<Duration>>) -> Option<Duration> {
    let count = Some(times.len()).filter(|&count| count > 0)?;
    let logarithms: Option<f64> = times.map(|time| Some(time?.as_secs_f64().ln())).sum();
    Some(Duration::from_secs_f64((logarithms? / count as f64).exp()))
}

/// The means of temper and its baseline over all the rows, in which no answer counts as the whole time limit.
fn baseline_line(class: &str, rows: &[&Row], limit: Duration) -> Option<String> {
    let counted = |side: Measurement| if side.verdict.is_some() { side.time } else { limit };
    let own = geometric_mean(rows.iter().map(|row| Some(counted(row.own))))?;
    let baseline = geometric_mean(rows.iter().map(|row| row.baseline.map(counted)))?;
    let own_memory = megabytes(rows.iter().map(|row| row.own.peak_bytes).max());
    let baseline_memory = megabytes(rows.iter().filter_map(|row| Some(row.baseline?.peak_bytes)).max());
    let none = String::new;
    let beside_peer = [none(), seconds(Some(own)), none(), none(), none(), own_memory, none()];
    let beside_baseline = [seconds(Some(baseline)), format!("{:.2}", baseline.div_duration_f64(own)), baseline_memory];
    let name = format!("geometric mean of all, no answer as {} s", limit.as_secs());
    Some(columns(class, &name, beside_peer, &beside_baseline) + "\n")
}

/// The means beside a peer cover the commands that both sides answered. Memory is the most that any of them took.
pub fn summary(rows: &[Row], limit: Duration) -> String {
    let has_answer = |side: &Measurement| side.verdict.is_some();
    let class_line = |class: &str| {
        let all = rows.iter().filter(|row| row.case.class() == class).collect_vec();
        let rows = all.iter().filter(|row| has_answer(&row.own) && row.peer.iter().all(has_answer)).collect_vec();
        let own = geometric_mean(rows.iter().map(|row| Some(row.own.time)));
        let peer = geometric_mean(rows.iter().map(|row| Some(row.peer?.time)));
        let inside = geometric_mean(rows.iter().map(|row| row.peer?.inner_time));
        let ratio = own.zip(peer).map_or(String::new(), |(own, peer)| format!("{:.1}", peer.div_duration_f64(own)));
        let own_memory = megabytes(rows.iter().map(|row| row.own.peak_bytes).max());
        let peer_memory = megabytes(rows.iter().filter_map(|row| Some(row.peer?.peak_bytes)).max());
        let cells = [String::new(), seconds(own), seconds(peer), seconds(inside), ratio, own_memory, peer_memory];
        let name = format!("geometric mean, {} of {} answered", rows.len(), all.len());
        columns(class, &name, cells, &[]) + "\n" + &baseline_line(class, &all, limit).unwrap_or_default()
    };
    let classes: String = rows.iter().map(|row| row.case.class()).unique().map(class_line).collect();
    match rows.iter().filter(|row| row.is_disputed()).count() {
        0 => classes,
        disputed => format!("{classes}The verdicts disagree on {disputed} of them.\n"),
    }
}
