//! Pictures as grids of characters, for a terminal.

use itertools::Itertools;

use crate::engine::picture::{Cell, Crossing, Lattice, Picture, Strip};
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
        Picture::Crossing(picture) => crossing(picture),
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

fn lattice(Lattice { across, up, rows, .. }: &Lattice) -> Vec<String> {
    let mut lines = vec![format!("{up:>2}  {KEY}")];
    let shown = rows.iter().enumerate().take(LATTICE_ROWS).rev();
    lines.extend(shown.map(|(y, cells)| format!("{y:2}  {}", marks(cells))));
    lines.push(format!("    {}", ruler(rows.len(), across)));
    lines
}

fn crossing(Crossing { variable, sides: [left, right], samples, across, up }: &Crossing) -> Vec<String> {
    let width = GRAPH_WIDTH / samples.len() * (samples.len() - 1);
    let column = |x| (across.fraction(x) * width as f64).round() as usize;
    let row = |y| ((1.0 - up.fraction(y)) * (GRAPH_ROWS - 1) as f64).round() as usize;
    let (mut grid, mut axis) = (vec![vec![' '; width + 1]; GRAPH_ROWS], vec!['-'; width + 1]);
    for sample in samples.iter().flatten() {
        let (x, [of_left, of_right]) = (column(sample.at), sample.sides.map(row));
        grid[of_left][x] = 'L';
        grid[of_right][x] = if of_left == of_right { '*' } else { 'R' };
        axis[x] = if sample.holds { '-' } else { 'x' };
    }
    let mut heights = vec![String::new(); GRAPH_ROWS];
    up.marks().into_iter().for_each(|(y, numeral)| heights[row(y)] = numeral);
    let margin = heights.iter().map(String::len).max().unwrap_or(0);
    let mut numerals = String::new();
    for (x, numeral) in across.marks() {
        if numerals.len() <= column(x) {
            numerals = format!("{numerals:0$}{numeral} ", column(x));
        }
    }
    let rows = heights.iter().zip(grid).map(|(height, row)| format!("{height:>margin$} | {}", String::from_iter(row)));
    let mut lines = rows.collect_vec();
    lines.push(format!("{:margin$} +-{}", "", String::from_iter(axis)));
    lines.push(format!("{:margin$}   {numerals}  {variable}", ""));
    lines.push(format!("L: {left}   R: {right}   *: both   x: the claim fails"));
    lines
}
