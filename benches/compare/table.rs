//! The printed results: a line for each command, and geometric means for each class.

use std::time::Duration;

use itertools::Itertools;
use temper::Verdict;

use super::Row;
use super::process::Measurement;

fn columns(class: &str, name: &str, cells: [String; 7]) -> String {
    let text = format!("{class:<9} {name:<44.44} {}", cells.iter().map(|cell| format!("{cell:>10}")).join(" "));
    text.trim_end().to_owned()
}

pub fn heading() -> String {
    let names = ["verdict", "temper s", "peer s", "inside s", "ratio", "temper MB", "peer MB"];
    columns("class", "command", names.map(String::from))
}

fn seconds(time: Option<Duration>) -> String {
    time.map_or(String::new(), |time| format!("{:.3}", time.as_secs_f64()))
}

fn megabytes(bytes: Option<u64>) -> String {
    bytes.map_or(String::new(), |bytes| format!("{:.0}", bytes as f64 / 1e6))
}

/// A ratio with a side that gave no answer is only a bound, and is marked so.
pub fn line(row: &Row) -> String {
    let Row { case, own, peer } = row;
    let verdict = match own.verdict {
        _ if row.is_disputed() => "DISAGREE",
        Some(Verdict::Sat) => "sat",
        Some(_) => "unsat",
        None => "no answer",
    };
    let ratio = peer.map_or(String::new(), |peer| match (own.verdict, peer.verdict) {
        (Some(_), Some(_)) => format!("{:.1}", peer.time.div_duration_f64(own.time)),
        (Some(_), None) => format!(">{:.1}", peer.time.div_duration_f64(own.time)),
        (None, _) => String::new(),
    });
    let [own_time, peer_time, inside] =
        [Some(own.time), peer.map(|peer| peer.time), peer.and_then(|peer| peer.inner_time)].map(seconds);
    let [own_memory, peer_memory] = [Some(*own), *peer].map(|side| megabytes(side.map(|side| side.peak_bytes)));
    columns(case.class(), &case.name, [verdict.into(), own_time, peer_time, inside, ratio, own_memory, peer_memory])
}

/// `None` if a value is missing, or there is none.
fn geometric_mean(times: impl ExactSizeIterator<Item = Option<Duration>>) -> Option<Duration> {
    let count = Some(times.len()).filter(|&count| count > 0)?;
    let logarithms: Option<f64> = times.map(|time| Some(time?.as_secs_f64().ln())).sum();
    Some(Duration::from_secs_f64((logarithms? / count as f64).exp()))
}

/// The means cover the commands that both sides answered. Memory is the most that any of them took.
pub fn summary(rows: &[Row]) -> String {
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
        columns(class, &format!("geometric mean, {} of {} answered", rows.len(), all.len()), cells) + "\n"
    };
    let classes: String = rows.iter().map(|row| row.case.class()).unique().map(class_line).collect();
    match rows.iter().filter(|row| row.is_disputed()).count() {
        0 => classes,
        disputed => format!("{classes}The verdicts disagree on {disputed} of them.\n"),
    }
}
