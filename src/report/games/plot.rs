//! Draws the map of a game, and the census curve, as self-contained SVG.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::games::{Bar, Game, Map, TileCensus};
use crate::strategy::{self, Worth};

const LOSING: &str = "#14407a";
const WINNING: &str = "#dbe9f8";
const DRAWN: &str = "#e0a030";
const UNKNOWN: &str = "#999999";
const GUIDE: &str = "#c2500f";
/// The top left corner of the plotting area, and its width, in pixels.
const LEFT: f64 = 72.0;
const TOP: f64 = 76.0;
const WIDTH: f64 = 576.0;
/// The limit that the census ratio has been conjectured to have.
const CONJECTURE: f64 = 0.283;

/// A picture with two axes. Its methods take the values on the axes, not pixels.
struct Chart {
    x: RangeInclusive<f64>,
    y: RangeInclusive<f64>,
    height: f64,
    body: String,
}

impl Chart {
    fn point(&self, x: f64, y: f64) -> (f64, f64) {
        let share = |value: f64, range: &RangeInclusive<f64>| (value - range.start()) / (range.end() - range.start());
        (LEFT + WIDTH * share(x, &self.x), TOP + self.height * (1.0 - share(y, &self.y)))
    }

    /// Adds a path through each of several lists of points.
    fn path(&mut self, style: &str, parts: impl IntoIterator<Item = Vec<(f64, f64)>>) {
        let point = |(x, y)| {
            let (x, y) = self.point(x, y);
            format!("{x:.2} {y:.2}")
        };
        let data = parts.into_iter().map(|part| format!("M{}", part.into_iter().map(point).format(" "))).join("");
        self.body += &format!("<path {style} d=\"{data}\"/>\n");
    }

    fn text(&mut self, (x, y): (f64, f64), style: &str, text: &str) {
        let text = html_escape::encode_text(text);
        self.body += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{text}</text>\n");
    }

    /// Adds the frame, the numbers on the axes, and their names.
    fn axes(&mut self, x_name: &str, y_name: &str, least_y_step: f64) {
        let (bottom, height) = (TOP + self.height, self.height);
        for (value, label) in ticks(&self.x, 1.0) {
            let (x, _) = self.point(value, 0.0);
            self.body += &format!("<path stroke=\"#555\" d=\"M{x:.2} {bottom}v5\"/>\n");
            self.text((x, bottom + 19.0), r#"text-anchor="middle""#, &label);
        }
        for (value, label) in ticks(&self.y, least_y_step) {
            let (_, y) = self.point(0.0, value);
            self.body += &format!("<path stroke=\"#555\" d=\"M{LEFT} {y:.2}h-5\"/>\n");
            self.text((LEFT - 8.0, y + 4.0), r#"text-anchor="end""#, &label);
        }
        self.body += &format!("<path fill=\"none\" stroke=\"#555\" d=\"M{LEFT} {TOP}h{WIDTH}v{height}H{LEFT}z\"/>\n");
        self.text((LEFT + WIDTH / 2.0, bottom + 42.0), r#"text-anchor="middle""#, x_name);
        self.text((-TOP - height / 2.0, 20.0), r#"text-anchor="middle" transform="rotate(-90)""#, y_name);
    }

    fn finish(mut self, title: &str, caption: &str) -> String {
        self.text((LEFT, 26.0), r#"font-size="17" font-weight="bold""#, title);
        self.text((LEFT, 46.0), r##"fill="#555""##, caption);
        let (width, height) = (LEFT + WIDTH + 48.0, TOP + self.height + 56.0);
        let title = html_escape::encode_text(title);
        let body = self.body;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\" role=\"img\">\n\
             <title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
        )
    }
}

/// Round values within a range, at least `least_step` apart, with their labels.
fn ticks(range: &RangeInclusive<f64>, least_step: f64) -> Vec<(f64, String)> {
    let wanted = ((range.end() - range.start()) / 9.0).max(least_step);
    let power = wanted.log10().floor();
    let steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * 10f64.powf(power));
    let step = steps.into_iter().find(|&step| step >= wanted).unwrap_or(10f64.powf(power + 1.0));
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let multiples = (range.start() / step).ceil() as i64..=(range.end() / step).floor() as i64;
    multiples.map(|multiple| multiple as f64 * step).map(|value| (value, format!("{value:.decimals$}"))).collect()
}

/// The map of a game: one square for each position, dark if it is losing.
pub fn map(map: &Map) -> String {
    let end = map.size as f64 + 0.5;
    let bottom = if map.game == Game::Chomp { -0.5 } else { 0.5 };
    let mut chart = Chart { x: 0.5..=end, y: bottom..=end, height: WIDTH, body: String::new() };
    // In Chomp the second row is never the longer one.
    let column = |x: usize| {
        let (top, x) = (if map.game == Game::Chomp { x as f64 + 0.5 } else { end }, x as f64);
        [(x - 0.5, top), (x + 0.5, top)]
    };
    let outline = (1..=map.size).flat_map(column).chain([(end, bottom), (0.5, bottom)]).collect();
    chart.path(&format!(r#"class="winning" fill="{WINNING}""#), [outline]);
    let squares = map.losing.iter().map(|&[x, y]| square(x as f64, y as f64));
    chart.path(&format!(r#"class="losing" fill="{LOSING}""#), squares);
    let (title, rule, [x_name, y_name]) = match map.game {
        Game::Chomp => ("Chomp with two rows", "the first row is one longer", ["first row", "second row"]),
        Game::Bar(Bar::Break) => ("The break game", "the squares", ["columns", "rows"]),
        Game::Bar(Bar::Halving) => {
            rays(&mut chart, end);
            ("The halving game", "rows + 1 = 2ᵏ (columns + 1), rays of slope 2ᵏ", ["columns", "rows"])
        }
    };
    chart.axes(x_name, y_name, 1.0);
    chart.finish(title, &format!("Light positions win. Dark ones lose: {rule}."))
}

fn square(x: f64, y: f64) -> Vec<(f64, f64)> {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(dx, dy)| (x + dx, y + dy)).to_vec()
}

/// The map of a game in a file. A game of one integer is a strip.
pub fn file_map(map: &strategy::Map, title: &str, rule: &str) -> String {
    let span = |values: &RangeInclusive<i64>| *values.start() as f64 - 0.5..=*values.end() as f64 + 0.5;
    let (y, height) = map.rows.as_ref().map_or((-0.5..=0.5, 40.0), |rows| (span(&rows.values), WIDTH));
    let mut chart = Chart { x: span(&map.columns.values), y, height, body: String::new() };
    let kinds = [
        (Some(Worth::Winning), "winning", WINNING, "Light positions win."),
        (Some(Worth::Losing), "losing", LOSING, "Dark ones lose."),
        (Some(Worth::Drawn), "drawn", DRAWN, "Yellow ones are draws."),
        (None, "unknown", UNKNOWN, "Grey is unknown, or other fields decide."),
    ];
    let mut legend = Vec::new();
    for (worth, class, colour, meaning) in kinds {
        let squares = map.points(worth).map(|(row, column)| square(column as f64, row.unwrap_or(0) as f64));
        let squares = squares.collect_vec();
        if !squares.is_empty() {
            chart.path(&format!(r#"class="{class}" fill="{colour}""#), squares);
            legend.push(meaning);
        }
    }
    chart.axes(&map.columns.name, map.rows.as_ref().map_or("", |rows| &rows.name), 1.0);
    chart.text((LEFT, 64.0), r##"fill="#555""##, &rule.lines().join("; "));
    chart.finish(title, &legend.join(" "))
}

/// The lines through (-1, -1) with slopes 2^k, each labelled where it leaves the map.
fn rays(chart: &mut Chart, end: f64) {
    let style = format!(r#"class="ray" fill="none" stroke="{GUIDE}" stroke-width="0.7""#);
    for slope in (0..).map(|power| f64::from(1 << power)).take_while(|slope| 2.0 * slope - 1.0 < end) {
        let (start, exit) = ((0.5, 1.5 * slope - 1.0), ((end + 1.0) / slope - 1.0, end));
        chart.path(&style, [vec![start, exit]]);
        if slope > 1.0 {
            chart.path(&style, [vec![(start.1, start.0), (exit.1, exit.0)]]);
        }
        if slope <= 16.0 {
            let ((x, _), (_, y)) = (chart.point(exit.0, end), chart.point(end, exit.0));
            chart.text((x, TOP - 6.0), &format!(r#"fill="{GUIDE}" text-anchor="middle""#), &slope.to_string());
            if slope > 1.0 {
                chart.text((LEFT + WIDTH + 6.0, y + 4.0), &format!(r#"fill="{GUIDE}""#), &format!("1/{slope}"));
            }
        }
    }
}

/// The census ratio by number of tiles. A long census leaves out its first quarter, which swings widely.
pub fn curve(census: &TileCensus) -> String {
    let most = census.sizes.len();
    let shown = &census.sizes[if most < 40 { 0 } else { most / 4 }..];
    let points = shown.iter().map(|size| (size.tiles as f64, size.ratio())).collect_vec();
    let widen = |(low, high): (f64, f64), &(_, ratio): &(f64, f64)| (low.min(ratio), high.max(ratio));
    let (low, high) = points.iter().fold((CONJECTURE, CONJECTURE), widen);
    let (margin, first, last) = ((high - low) / 12.0, points[0].0 - 1.0, most as f64 + 1.0);
    let mut chart = Chart { x: first..=last, y: low - margin..=high + margin, height: 340.0, body: String::new() };
    chart.path(&format!(r#"stroke="{GUIDE}" stroke-dasharray="6 4""#), [vec![(first, CONJECTURE), (last, CONJECTURE)]]);
    let (_, y) = chart.point(last, CONJECTURE);
    chart.text((LEFT + WIDTH + 5.0, y + 4.0), &format!(r#"fill="{GUIDE}""#), &CONJECTURE.to_string());
    let final_ratio = points[points.len() - 1].1;
    chart.path(&format!(r#"class="ratio" fill="none" stroke="{LOSING}" stroke-width="1.8""#), [points]);
    chart.axes("tiles", "losing × ln(positions) / positions", 0.0);
    let caption = format!("The ratio is {final_ratio:.4} at {most} tiles. The dashed line is its conjectured limit.");
    chart.finish("Losing positions of Chomp", &caption)
}
