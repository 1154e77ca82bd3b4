//! The elements of the SVG. All that decides their look is an attribute, so that the file stands alone. Their classes
//! are for the page, which recolours them in its dark theme.

use itertools::Itertools;
use svg::Node as _;
use svg::node::element::{Element, Group, Path, Rectangle, TSpan, Text, Title};

use super::frame::Change;
use super::geometry::{Point, Rect, point};
use super::palette::{ADDED, FAINT, INK, PAPER, REMOVED, SKOLEM};
use super::text::{Block, Face, Line, Run, visible};

/// Of an arrow that is no field.
pub const DASHES: &str = "7 4";
const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// To a tenth, which nobody sees beyond.
pub fn number(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

fn pair(at: &Point) -> String {
    format!("{} {}", number(at.x), number(at.y))
}

/// `description` is what a screen reader says.
pub fn document(content: Group, bounds: Rect, description: &str) -> String {
    let size = bounds.size();
    let mut root = Element::new("svg");
    root.assign("xmlns", "http://www.w3.org/2000/svg");
    root.assign("class", "drawing");
    root.assign("role", "img");
    root.assign("aria-label", visible(description));
    root.assign("viewBox", format!("{} {}", pair(&bounds.low), pair(&size)));
    root.assign("width", number(size.x));
    root.assign("height", number(size.y));
    root.assign("font-family", FONTS);
    root.append(rectangle(bounds).set("class", "paper").set("fill", PAPER));
    root.append(content);
    root.to_string() + "\n"
}

pub fn tooltip(text: &str) -> Title {
    Title::new(visible(text))
}

pub fn rectangle(rect: Rect) -> Rectangle {
    let corner = Rectangle::new().set("x", number(rect.low.x)).set("y", number(rect.low.y));
    corner.set("width", number(rect.size().x)).set("height", number(rect.size().y))
}

pub fn polygon(corners: &[Point]) -> Path {
    Path::new().set("d", format!("M{}Z", corners.iter().map(pair).join("L")))
}

pub fn strokes(lines: impl IntoIterator<Item = [Point; 2]>) -> Path {
    let steps = lines.into_iter().map(|[from, to]| format!("M{}L{}", pair(&from), pair(&to)));
    Path::new().set("d", steps.collect::<String>()).set("fill", "none")
}

/// Of a start, and two control points and an end for each cubic curve.
pub fn curve(points: &[Point]) -> Path {
    Path::new()
        .set("d", format!("M{}C{}", pair(&points[0]), points[1..].iter().map(pair).join(" ")))
        .set("fill", "none")
}

/// Centred lines. `ink` is the colour of tags and labels.
pub fn centred(group: &mut Group, block: &Block, centre: Point, ink: &str) {
    write(group, block, centre - point(0.0, block.size().y / 2.0), "middle", ink);
}

/// Lines that start at the left.
pub fn flush(group: &mut Group, block: &Block, top_left: Point, ink: &str) {
    write(group, block, top_left, "start", ink);
}

fn write(group: &mut Group, block: &Block, start: Point, anchor: &str, ink: &str) {
    let mut top = start.y;
    for Line { runs, size } in &block.lines {
        // Not every program knows `dominant-baseline`, so the baseline is worked out.
        let baseline = top + size.y * 0.77;
        let mut text = Text::new("").set("x", number(start.x)).set("y", number(baseline)).set("text-anchor", anchor);
        // Each span is written on a line of its own, and that line end is set as the space between two runs.
        for run in runs {
            text.append(span(run, ink));
        }
        group.append(text);
        top += size.y;
    }
}

fn span(run: &Run, ink: &str) -> TSpan {
    let (class, colour) = match (run.change, run.face) {
        (Change::Added, _) => ("new", ADDED),
        (Change::Removed, _) => ("gone", REMOVED),
        (_, Face::Name | Face::Value | Face::Large) => ("plain", INK),
        (_, Face::Key) => ("quiet", FAINT),
        (_, Face::Skolem) => ("skolem", SKOLEM),
        (_, Face::Tag | Face::Label) => ("toned", ink),
    };
    let mut span = TSpan::new(&run.text).set("class", class).set("fill", colour).set("font-size", run.face.font_size());
    if run.is_bold() {
        span.assign("font-weight", "bold");
    }
    if run.face == Face::Tag {
        span.assign("font-style", "italic");
    }
    match run.change {
        Change::Same => span,
        Change::Added => span.set("text-decoration", "underline"),
        Change::Removed => span.set("text-decoration", "line-through"),
    }
}
