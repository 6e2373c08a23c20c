//! Pictures as lists of shapes, which SVG and LaTeX both render. Marks differ in shape as well as colour, for print.

use itertools::Itertools;

use crate::engine::picture::{Approach, Crossing, Lattice, Picture, Scale, Strip, Values};
use crate::logic::{Outcome, Term};
use crate::solver::working::{Prose, prose};

pub(super) const WIDTH: f64 = 400.0;
pub(super) const BAND_WIDTH: f64 = 10.0;
const TOP: f64 = 28.0;
const RIGHT: f64 = WIDTH - 36.0;
/// The space between the plot and its axes.
const INSET: f64 = 10.0;
const KEY_LEFT: f64 = 44.0;
const KEY_HEIGHT: f64 = 19.0;
const LONGEST_LABEL: usize = 52;
const STRIP_COLUMNS: usize = 10;

pub(super) const BLUE: &str = "#2f7fd6";
pub(super) const GREY: &str = "#8b949e";
pub(super) const RED: &str = "#e5484d";
const PENS: [Pen; 6] = [
    Pen::new("#d97706", &[]),
    Pen::new("#16a34a", &[7.0, 4.0]),
    Pen::new("#c04fd0", &[2.0, 4.0]),
    Pen::new(RED, &[10.0, 3.0, 2.0, 3.0]),
    Pen::new("#0d9ea8", &[14.0, 4.0]),
    Pen::new(GREY, &[4.0, 2.0]),
];
const AXIS: Pen = Pen { colour: GREY, dashes: &[], width: 1.0 };

/// In pixels, across and down from the top left corner.
pub(super) type Point = [f64; 2];

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: &'static str,
    /// The lengths of a dash, a gap, a dash and so on. A solid line has none.
    pub dashes: &'static [f64],
    pub width: f64,
}

impl Pen {
    const fn new(colour: &'static str, dashes: &'static [f64]) -> Self {
        Self { colour, dashes, width: 1.8 }
    }
}

/// Which part of a label's baseline is at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) enum Caption {
    Numeral(String),
    Variable(Term),
    /// What a mark of the legend means.
    Meaning(Prose),
}

pub(super) enum Shape {
    Dots {
        places: Vec<Point>,
        colour: &'static str,
        size: f64,
    },
    Line {
        places: Vec<Point>,
        pen: Pen,
    },
    /// A faint upright stripe.
    Band {
        x: f64,
        top: f64,
        bottom: f64,
    },
    Tile {
        centre: Point,
        size: [f64; 2],
        is_marked: bool,
        text: String,
    },
    Label {
        at: Point,
        anchor: Anchor,
        caption: Caption,
    },
}

/// Later shapes lie over earlier ones.
pub(super) struct Drawing {
    pub shapes: Vec<Shape>,
    pub height: f64,
}

impl Drawing {
    pub fn of(picture: &Picture) -> Self {
        match picture {
            Picture::Lattice(picture) => lattice(picture),
            Picture::Strip(picture) => strip(picture),
            Picture::Values(picture) => values(picture),
            Picture::Crossing(picture) => crossing(picture),
            Picture::Approach(picture) => approach(picture),
        }
    }

    /// Adds a line to the legend. `mark` draws about the point that it is given.
    fn key(&mut self, mark: impl Fn(Point) -> Shape, meaning: Prose) {
        let y = self.height + KEY_HEIGHT / 2.0;
        self.shapes
            .extend([mark([KEY_LEFT, y]), label([KEY_LEFT + 20.0, y + 4.0], Anchor::Start, Caption::Meaning(meaning))]);
        self.height += KEY_HEIGHT;
    }

    fn line_key(&mut self, pen: Pen, meaning: Prose) {
        self.key(|[x, y]| Shape::Line { places: vec![[x - 13.0, y], [x + 13.0, y]], pen }, meaning);
    }
}

/// A meaning in plain characters, cut to the width of the picture.
pub(super) fn shortened(meaning: &Prose) -> String {
    let text = super::text::paragraph(meaning).split_whitespace().join(" ");
    text.char_indices().nth(LONGEST_LABEL).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// To a tenth of a pixel.
pub(super) fn rounded(x: f64) -> f64 {
    (x * 10.0).round() / 10.0
}

fn label(at: Point, anchor: Anchor, caption: Caption) -> Shape {
    Shape::Label { at: at.map(rounded), anchor, caption }
}

/// The rectangle in which values are plotted.
struct Plot {
    across: Scale,
    up: Scale,
    left: f64,
    bottom: f64,
}

impl Plot {
    /// With room on the left for the numerals.
    fn graph(across: Scale, up: Scale) -> Self {
        let widest = up.marks().iter().map(|(_, numeral)| numeral.len()).max().unwrap_or(0);
        Self { across, up, left: 30.0 + 8.0 * widest as f64, bottom: 220.0 }
    }

    fn x(&self, value: f64) -> f64 {
        rounded(self.left + self.across.fraction(value) * (RIGHT - self.left))
    }

    fn y(&self, value: f64) -> f64 {
        rounded(self.bottom - self.up.fraction(value) * (self.bottom - TOP))
    }

    fn place(&self, [x, y]: [f64; 2]) -> Point {
        [self.x(x), self.y(y)]
    }

    fn axes(&self, across: Term, up: Option<Term>) -> Drawing {
        let (left, right, bottom) = (self.left - INSET, RIGHT + INSET, self.bottom + INSET);
        let line = |places: &[Point]| Shape::Line { places: places.to_vec(), pen: AXIS };
        let mut shapes = vec![line(&[[left, TOP - INSET], [left, bottom], [right, bottom]])];
        for (value, numeral) in self.across.marks() {
            let x = self.x(value);
            shapes.push(line(&[[x, bottom], [x, bottom + 4.0]]));
            shapes.push(label([x, bottom + 17.0], Anchor::Middle, Caption::Numeral(numeral)));
        }
        for (value, numeral) in self.up.marks() {
            let y = self.y(value);
            shapes.push(line(&[[left - 4.0, y], [left, y]]));
            shapes.push(label([left - 7.0, y + 4.0], Anchor::End, Caption::Numeral(numeral)));
        }
        shapes.push(label([right, bottom + 33.0], Anchor::End, Caption::Variable(across)));
        shapes.extend(up.map(|up| label([left - 4.0, 12.0], Anchor::Start, Caption::Variable(up))));
        Drawing { shapes, height: bottom + 36.0 }
    }
}

fn lattice(Lattice { across, up, rows, thresholds }: &Lattice) -> Drawing {
    let (scale, left) = (Scale::up_to(Lattice::SIDE), 44.0);
    let plot = Plot { across: scale, up: scale, left, bottom: TOP + RIGHT - left };
    let mut drawing = plot.axes(across.into(), Some(up.into()));
    for (outcome, colour, size) in [(Outcome::Losing, BLUE, 9.0), (Outcome::Winning, GREY, 2.5)] {
        let cells = rows.iter().enumerate().flat_map(|(y, row)| {
            row.iter().positions(move |cell| *cell == Some(outcome)).map(move |x| [x as f64, y as f64])
        });
        let dots = |places| Shape::Dots { places, colour, size };
        drawing.shapes.push(dots(cells.map(|cell| plot.place(cell)).collect()));
        drawing.key(|at| dots(vec![at]), prose![outcome.name(), " for the player to move"]);
    }
    for (threshold, pen) in thresholds.iter().zip(PENS) {
        drawing.shapes.push(Shape::Line { places: threshold.ends.map(|end| plot.place(end)).into(), pen });
        drawing.line_key(pen, prose![&threshold.equation]);
    }
    drawing
}

fn strip(Strip { variable, cells }: &Strip) -> Drawing {
    let tile = |outcome, centre, size, text| Shape::Tile { centre, size, is_marked: outcome == Outcome::Losing, text };
    let numbered = cells.iter().enumerate().filter_map(|(number, cell)| {
        let centre = [38 + 36 * (number % STRIP_COLUMNS), 16 + 30 * (number / STRIP_COLUMNS)].map(|x| x as f64);
        Some(tile((*cell)?, centre, [32.0, 26.0], number.to_string()))
    });
    let height = (8 + 30 * cells.len().div_ceil(STRIP_COLUMNS)) as f64;
    let mut drawing = Drawing { shapes: numbered.collect(), height };
    for outcome in [Outcome::Losing, Outcome::Winning] {
        let meaning = prose![outcome.name(), " values of ", Term::from(variable)];
        drawing.key(|at| tile(outcome, at, [16.0, 12.0], String::new()), meaning);
    }
    drawing
}

/// Each row begins with the number of its first heap.
fn values(picture: &Values) -> Drawing {
    let (Values { variable, cells, period }, columns) = (picture, picture.columns());
    let (pitch, mut shapes) = ((WIDTH - KEY_LEFT - 4.0) / columns as f64, Vec::new());
    shapes.push(label([KEY_LEFT - 8.0, 12.0], Anchor::End, Caption::Variable(variable.into())));
    for (heap, cell) in cells.iter().enumerate() {
        let (x, y) = (KEY_LEFT + pitch * ((heap % columns) as f64 + 0.5), (32 + 26 * (heap / columns)) as f64);
        if heap % columns == 0 {
            shapes.push(label([KEY_LEFT - 8.0, y + 4.0], Anchor::End, Caption::Numeral(heap.to_string())));
        }
        let (centre, size) = ([rounded(x), y], [rounded(pitch - 3.0), 22.0]);
        let is_marked = period.as_ref().is_some_and(|period| period.contains(&heap));
        shapes.extend(cell.map(|value| Shape::Tile { centre, size, is_marked, text: value.to_string() }));
    }
    let mut drawing = Drawing { shapes, height: (24 + 26 * cells.len().div_ceil(columns)) as f64 };
    let tile = |is_marked| move |centre| Shape::Tile { centre, size: [16.0, 12.0], is_marked, text: String::new() };
    drawing.key(tile(false), prose!["Grundy values"]);
    if let Some(period) = period {
        let start = Term::from(variable).equals(period.start as i64);
        drawing.key(tile(true), prose![format!("period {} from ", period.len()), start]);
    }
    drawing
}

fn crossing(Crossing { variable, sides, samples, across, up }: &Crossing) -> Drawing {
    let plot = Plot::graph(*across, *up);
    let mut drawing = plot.axes(variable.into(), None);
    for sample in samples.iter().flatten().filter(|sample| !sample.holds) {
        drawing.shapes.push(Shape::Band { x: plot.x(sample.at), top: TOP - INSET, bottom: plot.bottom + INSET });
    }
    let pens = [(Pen::new(BLUE, &[]), 7.0), (Pen { dashes: PENS[1].dashes, ..PENS[0] }, 4.5)];
    for (side, (pen, size)) in pens.into_iter().enumerate() {
        for run in samples.split(Option::is_none).filter(|run| !run.is_empty()) {
            let places = run.iter().flatten().map(|sample| plot.place([sample.at, sample.sides[side]])).collect_vec();
            drawing.shapes.push(Shape::Line { places: places.clone(), pen });
            drawing.shapes.push(Shape::Dots { places, colour: pen.colour, size });
        }
        drawing.line_key(pen, prose![&sides[side]]);
    }
    drawing.key(|[x, y]| Shape::Band { x, top: y - 7.0, bottom: y + 7.0 }, prose!["the claim fails"]);
    drawing
}

fn approach(Approach { index, term, points, limit, across, up }: &Approach) -> Drawing {
    let plot = Plot::graph(*across, *up);
    let mut drawing = plot.axes(index.into(), None);
    let (dots, pen) =
        (|places| Shape::Dots { places, colour: BLUE, size: 6.0 }, Pen { dashes: PENS[1].dashes, ..PENS[0] });
    drawing.key(|at| dots(vec![at]), prose![term]);
    if let Some((limit, height)) = limit {
        drawing.shapes.push(Shape::Line { places: [plot.left, RIGHT].map(|x| [x, plot.y(*height)]).into(), pen });
        drawing.line_key(pen, prose!["the limit, ", limit]);
    }
    drawing.shapes.push(dots(points.iter().map(|point| plot.place(*point)).collect()));
    drawing
}
