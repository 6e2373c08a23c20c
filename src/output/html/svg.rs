//! Pictures in SVG. The colours suit light and dark pages, and marks differ in shape too, for print.

use itertools::Itertools;
use maud::{Markup, html};

use crate::engine::picture::{Crossing, Lattice, Picture, Scale, Strip};
use crate::logic::Outcome;

const WIDTH: f64 = 400.0;
const TOP: f64 = 28.0;
const RIGHT: f64 = WIDTH - 36.0;
/// The space between the plot and its axes.
const INSET: f64 = 10.0;
const KEY_HEIGHT: f64 = 19.0;
const LONGEST_LABEL: usize = 52;
const STRIP_COLUMNS: usize = 10;

const BLUE: &str = "#2f7fd6";
const GREY: &str = "#8b949e";
const RED: &str = "#e5484d";
/// A colour and a pattern of dashes for each line.
const PENS: [(&str, &str); 6] = [
    ("#d97706", "none"),
    ("#16a34a", "7 4"),
    ("#c04fd0", "2 4"),
    (RED, "10 3 2 3"),
    ("#0d9ea8", "14 4"),
    (GREY, "4 2"),
];

/// An entry of the legend: a mark drawn about the origin, and its meaning.
struct Key(Markup, String);

struct Drawing {
    marks: Markup,
    height: f64,
    keys: Vec<Key>,
}

pub(super) fn picture(picture: &Picture) -> Markup {
    let Drawing { marks, height, keys } = match picture {
        Picture::Lattice(picture) => lattice(picture),
        Picture::Strip(picture) => strip(picture),
        Picture::Crossing(picture) => crossing(picture),
    };
    let key_at = |place: usize| height + KEY_HEIGHT * (place as f64 + 0.5);
    let bottom = key_at(keys.len()).round();
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (bottom) } width=(WIDTH) height=(bottom)
            role="img" fill="currentColor" font-family="sans-serif" font-size="12" {
            title { (picture.description()) }
            (marks)
            @for (place, Key(mark, label)) in keys.iter().enumerate() {
                g transform={ "translate(44 " (key_at(place)) ")" } { (mark) text x="20" y="4" { (shortened(label)) } }
            }
        }
    }
}

fn shortened(label: &str) -> String {
    label.char_indices().nth(LONGEST_LABEL).map_or_else(|| label.to_owned(), |(end, _)| format!("{}…", &label[..end]))
}

/// To a tenth of a pixel.
fn rounded(x: f64) -> f64 {
    (x * 10.0).round() / 10.0
}

/// Round dots, as strokes of no length.
fn dots(places: impl IntoIterator<Item = [f64; 2]>, colour: &str, size: f64) -> Markup {
    let path = places.into_iter().map(|[x, y]| format!("M{x} {y}h0")).join("");
    html! { path d=(path) stroke=(colour) stroke-width=(size) stroke-linecap="round" {} }
}

fn curve(places: impl IntoIterator<Item = [f64; 2]>, (colour, dashes): (&str, &str)) -> Markup {
    let points = places.into_iter().map(|[x, y]| format!("{x},{y}")).join(" ");
    html! { polyline points=(points) fill="none" stroke=(colour) stroke-width="1.8" stroke-dasharray=(dashes) {} }
}

fn line_key(pen: (&str, &str), label: &impl ToString) -> Key {
    Key(curve([[-13.0, 0.0], [13.0, 0.0]], pen), label.to_string())
}

/// The rectangle in which values are plotted.
struct Plot {
    across: Scale,
    up: Scale,
    left: f64,
    bottom: f64,
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        rounded(self.left + self.across.fraction(value) * (RIGHT - self.left))
    }

    fn y(&self, value: f64) -> f64 {
        rounded(self.bottom - self.up.fraction(value) * (self.bottom - TOP))
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x(x), self.y(y)]
    }

    fn axes(&self, across: &str, up: &str) -> Markup {
        let (left, bottom) = (self.left - INSET, self.bottom + INSET);
        let (columns, rows) = (self.across.marks(), self.up.marks());
        let ticks = columns.iter().map(|(x, _)| format!("M{} {bottom}v4", self.x(*x)));
        let ticks = ticks.chain(rows.iter().map(|(y, _)| format!("M{left} {}h-4", self.y(*y)))).join("");
        html! {
            path d={ "M" (left) " " (TOP - INSET) "V" (bottom) "H" (RIGHT + INSET) (ticks) } fill="none" stroke=(GREY) {}
            g text-anchor="middle" { @for (x, numeral) in &columns { text x=(self.x(*x)) y=(bottom + 17.0) { (numeral) } } }
            g text-anchor="end" { @for (y, numeral) in &rows { text x=(left - 7.0) y=(rounded(self.y(*y) + 4.0)) { (numeral) } } }
            g font-style="italic" font-size="14" {
                text x=(RIGHT + INSET) y=(bottom + 33.0) text-anchor="end" { (across) }
                text x=(left - 4.0) y="12" { (up) }
            }
        }
    }

    fn height(&self) -> f64 {
        self.bottom + INSET + 36.0
    }
}

fn lattice(Lattice { across, up, rows, thresholds }: &Lattice) -> Drawing {
    let (scale, left) = (Scale::up_to(Lattice::SIDE), 44.0);
    let plot = Plot { across: scale, up: scale, left, bottom: TOP + RIGHT - left };
    let (mut marks, mut keys) = (Vec::new(), Vec::new());
    for (outcome, colour, size) in [(Outcome::Losing, BLUE, 9.0), (Outcome::Winning, GREY, 2.5)] {
        let cells = rows.iter().enumerate().flat_map(|(y, row)| {
            row.iter().positions(move |cell| *cell == Some(outcome)).map(move |x| [x as f64, y as f64])
        });
        marks.push(dots(cells.map(|cell| plot.place(cell)), colour, size));
        keys.push(Key(dots([[0.0, 0.0]], colour, size), format!("{} for the player to move", outcome.name())));
    }
    for (threshold, pen) in thresholds.iter().zip(PENS) {
        marks.push(curve(threshold.ends.map(|end| plot.place(end)), pen));
        keys.push(line_key(pen, &threshold.equation));
    }
    Drawing { marks: html! { (plot.axes(across, up)) @for mark in marks { (mark) } }, height: plot.height(), keys }
}

fn strip(Strip { variable, cells }: &Strip) -> Drawing {
    let tile = |outcome, width: i32, height: i32| {
        let (fill, stroke) = if outcome == Outcome::Losing { (BLUE, BLUE) } else { ("none", GREY) };
        html! { rect x=(-width / 2) y=(-height / 2) width=(width) height=(height) rx="4" fill=(fill) stroke=(stroke) {} }
    };
    let marks = html! {
        @for (number, cell) in cells.iter().enumerate() {
            @if let Some(outcome) = *cell {
                g transform={ "translate(" (38 + 36 * (number % STRIP_COLUMNS)) " " (16 + 30 * (number / STRIP_COLUMNS)) ")" } {
                    (tile(outcome, 32, 26))
                    text y="4" text-anchor="middle" fill=[(outcome == Outcome::Losing).then_some("#fff")] { (number) }
                }
            }
        }
    };
    let key = |outcome: Outcome| Key(tile(outcome, 16, 12), format!("{} values of {variable}", outcome.name()));
    let height = (8 + 30 * cells.len().div_ceil(STRIP_COLUMNS)) as f64;
    Drawing { marks, height, keys: [Outcome::Losing, Outcome::Winning].map(key).into() }
}

fn crossing(Crossing { variable, sides, samples, across, up }: &Crossing) -> Drawing {
    let widest = up.marks().iter().map(|(_, numeral)| numeral.len()).max().unwrap_or(0);
    let plot = Plot { across: *across, up: *up, left: 30.0 + 8.0 * widest as f64, bottom: 220.0 };
    let pens = [(BLUE, "none"), (PENS[0].0, "7 4")];
    let band = |x: f64, top: f64, bottom: f64| {
        html! {
            path d={ "M" (x) " " (top) "V" (bottom) } stroke=(RED) stroke-width="10" stroke-opacity="0.22" {}
        }
    };
    let marks = html! {
        @for sample in samples.iter().flatten().filter(|sample| !sample.holds) {
            (band(plot.x(sample.at), TOP - INSET, plot.bottom + INSET))
        }
        (plot.axes(variable, ""))
        @for (side, pen) in pens.into_iter().enumerate() {
            @for run in samples.split(Option::is_none).filter(|run| !run.is_empty()) {
                @let places = run.iter().flatten().map(|sample| plot.place([sample.at, sample.sides[side]]));
                (curve(places.clone(), pen))
                (dots(places, pen.0, if side == 0 { 7.0 } else { 4.5 }))
            }
        }
    };
    let mut keys = pens.into_iter().zip(sides).map(|(pen, side)| line_key(pen, side)).collect_vec();
    keys.push(Key(band(0.0, -7.0, 7.0), "the claim fails".to_owned()));
    Drawing { marks, height: plot.height(), keys }
}
