//! Formulas and chains as the rows of an alignment, broken to a width in digits.
//!
//! A formula breaks before a sign, outside brackets if it can, and never inside an exponent or a binomial coefficient.
//! A fraction too wide to stack gets a slash. Reasons have a column if there is room, and otherwise follow their links.

use super::math::Math;
use super::runs::{Run, runs};
use crate::logic::Term;
use crate::solver::working::Link;

/// The width of `\qquad`.
const GAP: usize = 4;

/// A formula that starts at the alignment mark, with its later lines indented.
pub(crate) fn broken(math: &Math, width: usize) -> Vec<String> {
    let lines = if math.width() <= width { vec![math.to_string()] } else { math.lines(width.saturating_sub(GAP)) };
    let row = |(place, line): (usize, &String)| format!("&{}{}", if place == 0 { "" } else { r"\qquad " }, line.trim());
    lines.iter().enumerate().map(row).collect()
}

/// Relations line up after the first term, or beneath it where it is long.
/// Reasons have a column if there is room, and otherwise follow their links.
pub(crate) fn chain(first: &Term, links: &[Link], width: usize) -> Vec<String> {
    let first = Math::from(first);
    let steps: Vec<Math> = links.iter().map(|x| Math::from_iter([x.relation.into(), (&x.term).into()])).collect();
    let reasons: Vec<Vec<Run>> = links.iter().map(|link| runs(&link.reason)).collect();
    let whole = |reason: &[Run]| reason.iter().map(Run::in_math).collect::<Math>();
    let widest_step = steps.iter().map(Math::width).max().unwrap_or(0);
    let widest_reason = reasons.iter().map(|reason| whole(reason).width()).max().unwrap_or(0);
    let stands_alone = links.is_empty() || (first.width() + widest_step > width && first.width() > width / 4);
    let room = if stands_alone { width } else { width - first.width() };
    let widest_step = if stands_alone { widest_step.max(first.width()) } else { widest_step };
    let has_column = widest_step + GAP + widest_reason <= room;
    let mut rows = if stands_alone { broken(&first, width) } else { Vec::new() };
    for (step, reason) in steps.iter().zip(&reasons) {
        let (mut lines, set) = (broken(step, room), whole(reason));
        if !reason.is_empty() {
            if has_column || step.width() + GAP + set.width() <= room {
                lines[0] += &format!(" {} {set}", if has_column { r"&&\qquad" } else { r"\qquad" });
            } else {
                let room = room.saturating_sub(GAP);
                let set = if set.width() <= room { set } else { reason.iter().map(Run::word_by_word).collect() };
                lines.extend(set.lines(room).iter().map(|line| format!(r"&\qquad {line}")));
            }
        }
        rows.extend(lines);
    }
    if !stands_alone {
        rows[0].insert_str(0, &format!("{first} "));
    }
    rows
}
