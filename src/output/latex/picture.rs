//! Drawings in LaTeX's own `picture` environment, which needs no package and has no colour.

use itertools::Itertools;

use super::document::line;
use super::runs::{has_cases, width_of};
use super::text::roman;
use crate::engine::picture::Picture;
use crate::output::drawing::{Anchor, BAND_WIDTH, Caption, Drawing, Pen, Point, Shape, WIDTH, rounded, shortened};

/// A pixel, in points.
const UNIT: f64 = 0.65;
/// TeX sets a slanted line as dots, and holds each in memory. They are this many pixels apart.
const DOT_SPACING: f64 = 0.6;
/// A line has no more dots than this, however long it is.
const MOST_DOTS: f64 = 3000.0;
/// The same for the dots that shade a band.
const SHADING: f64 = 3.0;
/// In digits.
const WIDEST_MEANING: usize = 52;

pub(super) fn picture(picture: &Picture) -> String {
    let Drawing { shapes, height } = Drawing::of(picture);
    let shapes = shapes.iter().flat_map(shape).join("\n");
    format!(
        "\\pagebreak[0]\\begin{{center}}\\footnotesize\\setlength{{\\unitlength}}{{{UNIT}pt}}\n\
         \\begin{{picture}}({WIDTH},{height})(0,-{height})\n{shapes}\n\\end{{picture}}\n\\end{{center}}"
    )
}

/// LaTeX measures upwards.
fn pair([x, y]: Point) -> String {
    format!("({},{})", rounded(x), rounded(0.0 - y))
}

fn put(at: Point, code: &str) -> String {
    format!(r"\put{}{{{code}}}", pair(at))
}

fn thickness(points: f64) -> String {
    format!(r"\linethickness{{{points:.2}pt}}")
}

fn shape(shape: &Shape) -> Vec<String> {
    match shape {
        Shape::Dots { places, size, .. } => places.iter().map(|&at| put(at, &format!(r"\circle*{{{size}}}"))).collect(),
        Shape::Line { places, pen } => [vec![thickness(0.4 * pen.width)], strokes(places, pen)].concat(),
        Shape::Band { x, top, bottom } => {
            let count = ((bottom - top) / SHADING).ceil();
            let column = |side: f64| {
                let start = pair([x + side * BAND_WIDTH / 3.0, *top]);
                format!(r"\multiput{start}(0,-{SHADING}){{{count}}}{{\rule{{0.4pt}}{{0.4pt}}}}")
            };
            [-1.0, 0.0, 1.0].map(column).into()
        }
        Shape::Tile { centre: [x, y], size: [width, height], is_marked, text } => {
            let (frame, font) = if *is_marked { (2.2, r"\bfseries ") } else { (0.2, "") };
            let tile = format!(r"\framebox({},{}){{{font}{}}}", width - 4.0, height - 4.0, roman(text));
            vec![thickness(frame), put([x + 2.0 - width / 2.0, y - 2.0 + height / 2.0], &tile)]
        }
        Shape::Label { at, anchor, caption } => {
            let side = match anchor {
                Anchor::Start => 'l',
                Anchor::Middle => 'c',
                Anchor::End => 'r',
            };
            let text = match caption {
                Caption::Numeral(numeral) => roman(&numeral.replace('-', "−")),
                Caption::Variable(name) => line(&name.into(), usize::MAX),
                Caption::Meaning(long) if width_of(long) > WIDEST_MEANING || has_cases(long) => roman(&shortened(long)),
                Caption::Meaning(meaning) => line(meaning, usize::MAX),
            };
            vec![put(*at, &format!(r"\makebox[0pt][{side}]{{{text}}}"))]
        }
    }
}

/// The dashes of a line, whose pattern runs on round its corners.
fn strokes(places: &[Point], pen: &Pen) -> Vec<String> {
    let length = |(from, to): (&Point, &Point)| (to[0] - from[0]).hypot(to[1] - from[1]);
    let spacing = DOT_SPACING.max(places.iter().tuple_windows().map(length).sum::<f64>() / MOST_DOTS);
    let mut pattern = pen.dashes.iter().copied().cycle();
    let mut next_length = || pattern.next().unwrap_or(f64::INFINITY);
    let (mut code, mut is_down, mut left) = (Vec::new(), true, next_length());
    for (from, to) in places.iter().tuple_windows() {
        let (whole, mut done) = (length((from, to)), 0.0);
        let at = |distance: f64| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * distance / whole);
        while done < whole {
            let step = left.min(whole - done);
            code.extend(is_down.then(|| stroke(at(done), at(done + step), (step / spacing).ceil())));
            (done, left) = (if step < left { whole } else { done + step }, left - step);
            if left <= 0.0 {
                (is_down, left) = (!is_down, next_length());
            }
        }
    }
    code
}

fn stroke(from: Point, to: Point, dots: f64) -> String {
    let [across, down] = [0, 1].map(|axis| rounded((to[axis] - from[axis]).abs()));
    let corner = [from[0].min(to[0]), from[1].max(to[1])];
    if down == 0.0 {
        put(corner, &format!(r"\line(1,0){{{across}}}"))
    } else if across == 0.0 {
        put(corner, &format!(r"\line(0,1){{{down}}}"))
    } else {
        let middle = [0, 1].map(|axis| from[axis].midpoint(to[axis]));
        format!(r"\qbezier[{dots}]{}{}{}", pair(from), pair(middle), pair(to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dashes_run_on_round_a_corner() {
        let pen = Pen { colour: "", dashes: &[7.0, 4.0], width: 1.0 };
        assert_eq!(
            strokes(&[[0.0, 0.0], [15.0, 0.0], [15.0, 6.0]], &pen),
            [r"\put(0,0){\line(1,0){7}}", r"\put(11,0){\line(1,0){4}}", r"\put(15,-3){\line(0,1){3}}"]
        );
    }
}
