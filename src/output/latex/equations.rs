//! Equations for a page of the user's own: of any length, within its width and within TeX's memory.

use std::io::{self, Write};

use itertools::Itertools;

use super::math::{Math, math};
use super::runs::{Run, runs};
use super::terms::{Tightness, operand};
use super::text::in_ascii;
use crate::logic::Term;
use crate::solver::working::Prose;

/// The most digits in one table, which then has some 3,000 pages.
pub(crate) const MOST_DIGITS: usize = 5_000_000;
/// TeX holds a display whole, so one of this many lines ends with its row, and one of twice as many at once.
const DISPLAY_LINES: usize = 200;
/// In digits, for a plain `article`. The widths of formulas are estimates, so this leaves some to spare.
const WIDTH: usize = 62;
/// The width of `\quad`.
const INDENT: usize = 2;
/// A longer left side has a line to itself.
const WIDEST_LEFT: usize = 24;
/// A longer denominator leaves a stacked fraction no room for its factors.
const WIDEST_DENOMINATOR: usize = 44;
/// A longer word, such as a rounded value, may be broken.
const LONGEST_WORD: usize = 20;

pub(crate) const OPENING: &str = "{\\allowdisplaybreaks\n\\begin{align*}\n";
pub(crate) const CLOSING: &str = "\\end{align*}}\n";

/// The lines between [`OPENING`] and [`CLOSING`], in as many displays as TeX needs.
#[derive(Default)]
pub(crate) struct Alignment {
    lines: usize,
}

impl Alignment {
    /// Ends a line that is not the last.
    pub fn end_line(&mut self, out: &mut impl Write, ends_row: bool) -> io::Result<()> {
        self.lines += 1;
        if self.lines < DISPLAY_LINES * if ends_row { 1 } else { 2 } {
            return out.write_all(b" \\\\\n");
        }
        self.lines = 0;
        out.write_all(b"\n\\end{align*}\n\\begin{align*}\n")
    }
}

/// A fraction along the line, where it can be broken.
pub(crate) fn slashed(top: Math, bottom: Math) -> Math {
    math![top, Math::plain("/").breakable(), bottom]
}

/// A right side, with a long denominator along the line.
pub(crate) fn side(term: &Term) -> Math {
    match term {
        Term::Div(top, bottom)
            if matches!(**bottom, Term::Number(_)) && Math::from(&**bottom).width() > WIDEST_DENOMINATOR =>
        {
            slashed(operand(top, Tightness::Product), (&**bottom).into())
        }
        _ => term.into(),
    }
}

/// Prose within a display, which can be broken if it is long.
pub(crate) fn sentence(prose: &Prose) -> Math {
    let runs = runs(prose);
    let whole: Math = runs.iter().map(Run::in_math).collect();
    let word = |word: &str| -> Math {
        let letters = word.chars().collect_vec();
        letters.chunks(LONGEST_WORD).map(|part| Math::words(&String::from_iter(part)).breakable()).collect()
    };
    let loose = |run: &Run| match run {
        Run::Text(text) | Run::Code(text) => text.split_inclusive(' ').map(word).collect(),
        Run::Math(_) => run.word_by_word(),
    };
    if whole.width() + INDENT <= WIDTH { whole } else { runs.iter().map(loose).collect() }
}

pub(crate) struct Equation {
    pub left: Math,
    /// From the relation on; empty if `left` says all.
    pub right: Math,
    /// Where it holds; often empty.
    pub range: Math,
}

impl Equation {
    fn whole(&self) -> Math {
        math![self.left.clone(), self.right.clone()]
    }

    /// The equation and its range, if they fit on a line.
    pub fn on_one_line(&self) -> Option<Math> {
        let gap = (self.range.width() > 0).then(|| Math::symbol(r" \qquad ", 2 * INDENT));
        Some(math![self.whole(), gap.unwrap_or_default(), self.range.clone()]).filter(|line| line.width() <= WIDTH)
    }
}

/// The lines of each equation. The relations line up if that leaves room for every right side.
pub(crate) fn rows(equations: &[Equation]) -> Vec<Vec<String>> {
    let widest = equations.iter().map(|equation| equation.left.width()).max().unwrap_or(0);
    let room = WIDTH.saturating_sub(widest + INDENT);
    let fits = |x: &Equation| x.right.width() > 0 && x.right.widest_piece().max(x.range.widest_piece()) <= room;
    let lines_up = widest <= WIDEST_LEFT && equations.iter().all(fits);
    let row = |equation: &Equation| {
        let (start, math, room) = match lines_up {
            true => (format!("{} &", equation.left), equation.right.clone(), room),
            false => ("&".to_owned(), equation.whole(), WIDTH - INDENT),
        };
        let lines = math.lines(room).into_iter().chain(equation.range.lines(room)).enumerate();
        lines.map(|(place, line)| if place == 0 { start.clone() } else { r"  &\quad ".to_owned() } + &line).collect()
    };
    equations.iter().map(row).collect()
}

/// The displays, or why no page can hold them.
pub(crate) fn displays(equations: &[Equation]) -> io::Result<String> {
    let parts = || equations.iter().flat_map(|x| [&x.left, &x.right, &x.range]);
    if parts().map(Math::width).sum::<usize>() > MOST_DIGITS {
        return Err(io::Error::other(format!("this is past the limit of {MOST_DIGITS} digits for LaTeX")));
    }
    if parts().any(|math| math.widest_piece() > WIDTH) {
        return Err(io::Error::other("a part of this formula is wider than a page of LaTeX, and cannot be broken"));
    }
    if let [only] = equations
        && let Some(line) = only.on_one_line()
    {
        return Ok(in_ascii(&format!("\\[ {line} \\]\n")));
    }
    let (mut out, mut alignment) = (Vec::new(), Alignment::default());
    for (place, line) in rows(equations).iter().flat_map(|row| row.iter().enumerate()) {
        if !out.is_empty() {
            alignment.end_line(&mut out, place == 0)?;
        }
        out.write_all(line.as_bytes())?;
    }
    Ok(in_ascii(&format!("{OPENING}{}\n{CLOSING}", String::from_utf8_lossy(&out))))
}
