//! `precedence`: text that parses otherwise than its layout or its likely intent.
//!
//! `readings` proposes another way to bracket a node. It is reported only if that changes the meaning of its paragraph.

mod layout;
mod lines;
mod readings;
mod sets;

use self::layout::{Layout, ROUND};
use self::readings::{Reading, Readings};
use super::paragraphs::{RootKind, Site, roots};
use super::probe::Probe;
use crate::source::{Code, Diagnostic};

pub fn audit(probe: &Probe) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = Vec::new();
    for root in roots(probe.model) {
        root.for_each_site(probe.model, &mut |site| {
            let is_new =
                |reading: &Reading| !found.iter().any(|it| it.span.is_some_and(|span| span.contains(reading.whole)));
            let readings = Readings::of(probe, site).into_iter();
            let confirmed = readings.filter(is_new).find(|reading| matters(probe, site, reading));
            found.extend(confirmed.map(|reading| warning(probe, &reading)));
        });
    }
    found
}

fn matters(probe: &Probe, site: &Site, reading: &Reading) -> bool {
    // Under the facts both readings of a claim may well be true, yet only one of them checks what was meant.
    let background =
        if site.root.kind == RootKind::Claim { probe.model.without_facts() } else { site.background(probe) };
    site.is_changed_by(probe, &background, &reading.other)
}

fn warning(probe: &Probe, reading: &Reading) -> Diagnostic {
    let layout = Layout { sources: &probe.model.sources };
    let whole = layout.balanced(reading.whole);
    let parsed = layout.abridged(whole, &reading.parsed, ROUND);
    let intended = layout.abridged(whole, &reading.intended, reading.brackets);
    Diagnostic::warning(Code::Precedence, format!("{}, so this means `{parsed}`", reading.rule))
        .at(whole)
        .hint(format!("if you mean `{intended}`, which says something else, add those brackets"))
        .hint("if it is right as it is, brackets will show that, and end this warning")
        .repair(whole, layout.bracketed(whole, &reading.intended, reading.brackets))
}
