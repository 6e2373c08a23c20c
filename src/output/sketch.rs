//! Pictures as grids of characters, for a terminal.

use itertools::Itertools;

use crate::engine::picture::{Approach, Cell, Crossing, Lattice, Picture, Scale, Strip, Values};
use crate::logic::Outcome;

/// The lowest rows of a lattice show its pattern.
const LATTICE_ROWS: usize = 13;
const GRAPH_ROWS: usize = 9;
/// About how many columns a graph takes.
const GRAPH_WIDTH: usize = 50;
const KEY: &str = "# losing   . winning";

pub(super) fn lines(picture: &Picture) -> Vec<String> {
    match picture {
        Picture::Lattice(picture) => lattice(picture),
        Picture::Strip(picture) => strip(picture),
        Picture::Values(picture) => values(picture),
        Picture::Crossing(picture) => crossing(picture),
        Picture::Approach(picture) => approach(picture),
    }
}

fn marks(cells: &[Cell]) -> String {
    let mark = |cell: &Cell| match cell {
        Some(Outcome::Losing) => '#',
        Some(Outcome::Winning) => '.',
        None => ' ',
    };
    cells.iter().map(mark).join(" ")
}

/// Numbers every fifth of the cells that `marks` sets.
fn ruler(cells: usize, name: &str) -> String {
    format!("{}   {name}", (0..cells).step_by(5).map(|x| format!("{x:<10}")).join("").trim_end())
}

fn strip(Strip { variable, cells }: &Strip) -> Vec<String> {
    vec![marks(cells), ruler(cells.len(), variable), KEY.to_owned()]
}

/// A strip that is folded into rows, with the first period in brackets.
fn values(picture: &Values) -> Vec<String> {
    let Values { variable, cells, period } = picture;
    let width = cells.iter().flatten().map(|value| value.to_string().len()).max().unwrap_or(1);
    let cell = |(heap, value): (usize, &Option<i64>)| {
        let open = if period.as_ref().is_some_and(|period| period.start == heap) { '[' } else { ' ' };
        let close = if period.as_ref().is_some_and(|period| period.end == heap + 1) { ']' } else { ' ' };
        format!("{open}{:>width$}{close}", value.iter().join(""))
    };
    let (shown, columns) = (cells.iter().enumerate().map(cell).collect_vec(), picture.columns());
    let row = |(row, cells): (usize, &[String])| format!("{variable} = {:<3} {}", row * columns, cells.concat());
    let key = picture.repetition().map(|period| format!("[ ] {period}"));
    shown.chunks(columns).enumerate().map(row).map(|line| line.trim_end().to_owned()).chain(key).collect()
}

fn lattice(Lattice { across, up, rows, .. }: &Lattice) -> Vec<String> {
    let mut lines = vec![format!("{up:>2}  {KEY}")];
    let shown = rows.iter().enumerate().take(LATTICE_ROWS).rev();
    lines.extend(shown.map(|(y, cells)| format!("{y:2}  {}", marks(cells))));
    lines.push(format!("    {}", ruler(rows.len(), across)));
    lines
}

/// A plot in characters, above its axis.
struct Graph {
    across: Scale,
    up: Scale,
    grid: Vec<Vec<char>>,
    axis: Vec<char>,
}

impl Graph {
    /// For so many evenly spaced samples.
    fn new(across: Scale, up: Scale, samples: usize) -> Self {
        let width = GRAPH_WIDTH / samples * (samples - 1);
        Self { across, up, grid: vec![vec![' '; width + 1]; GRAPH_ROWS], axis: vec!['-'; width + 1] }
    }

    fn column(&self, x: f64) -> usize {
        (self.across.fraction(x) * (self.axis.len() - 1) as f64).round() as usize
    }

    fn row(&self, y: f64) -> usize {
        ((1.0 - self.up.fraction(y)) * (GRAPH_ROWS - 1) as f64).round() as usize
    }

    fn lines(&self, variable: &str, key: String) -> Vec<String> {
        let mut heights = vec![String::new(); GRAPH_ROWS];
        self.up.marks().into_iter().for_each(|(y, numeral)| heights[self.row(y)] = numeral);
        let margin = heights.iter().map(String::len).max().unwrap_or(0);
        let mut numerals = String::new();
        for (x, numeral) in self.across.marks() {
            if numerals.len() <= self.column(x) {
                numerals = format!("{numerals:0$}{numeral} ", self.column(x));
            }
        }
        let rows = heights.iter().zip(&self.grid);
        let mut lines =
            rows.map(|(height, row)| format!("{height:>margin$} | {}", String::from_iter(row))).collect_vec();
        lines.push(format!("{:margin$} +-{}", "", String::from_iter(&self.axis)));
        lines.push(format!("{:margin$}   {numerals}  {variable}", ""));
        lines.push(key);
        lines
    }
}

fn crossing(Crossing { variable, sides: [left, right], samples, across, up }: &Crossing) -> Vec<String> {
    let mut graph = Graph::new(*across, *up, samples.len());
    for sample in samples.iter().flatten() {
        let (x, [of_left, of_right]) = (graph.column(sample.at), sample.sides.map(|y| graph.row(y)));
        graph.grid[of_left][x] = 'L';
        graph.grid[of_right][x] = if of_left == of_right { '*' } else { 'R' };
        graph.axis[x] = if sample.holds { '-' } else { 'x' };
    }
    graph.lines(variable, format!("L: {left}   R: {right}   *: both   x: the claim fails"))
}

fn approach(Approach { index, term, points, limit, across, up }: &Approach) -> Vec<String> {
    let (mut graph, mut key) = (Graph::new(*across, *up, points.len()), format!("*: {term}"));
    if let Some((limit, height)) = limit {
        let row = graph.row(*height);
        graph.grid[row].fill('-');
        key += &format!("   -: the limit, {limit}");
    }
    for &[x, y] in points {
        let (row, column) = (graph.row(y), graph.column(x));
        graph.grid[row][column] = '*';
    }
    graph.lines(index, key)
}
