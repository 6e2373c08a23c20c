//! A proved formula or table alone, for a document of the user's own.

use std::io;

use itertools::Itertools;

use super::headline::Headline;
use super::latex::Math;
use super::latex::equations::{self, Equation, sentence, side};
use super::markdown;
use super::text::Detail;
use crate::engine::{Assertion, Finding};
use crate::logic::{Content, Domain};
use crate::solver::working::{Block, Inline, Prose, prose};

/// Whether the formula holds for all natural numbers, which goes without saying.
fn has_plain_range(finding: &Finding) -> bool {
    let Some(Content::Derive { range, .. }) = &finding.content else { return true };
    range.conditions.is_empty() && range.variables.iter().all(|variable| variable.domain == Domain::Natural)
}

fn equation(finding: &Finding) -> Equation {
    let Headline { claim, range, .. } = Headline::of(finding);
    let range = if has_plain_range(finding) { Math::default() } else { sentence(&range) };
    match finding.assertion() {
        Assertion::ClosedForm { term, form: value, .. } | Assertion::Value { term, value } => {
            Equation { left: term.into(), right: Math::from_iter([Math::sign("="), side(value)]), range }
        }
        _ => Equation { left: sentence(&claim), right: Math::default(), range },
    }
}

/// `rows` are the findings of one statement, all proved.
pub(crate) fn latex(rows: &[&Finding]) -> io::Result<String> {
    let mut equations = rows.iter().map(|finding| equation(finding)).collect_vec();
    // A range that all rows share is said once.
    if equations.iter().map(|equation| equation.range.to_string()).all_equal() {
        equations.iter_mut().rev().skip(1).for_each(|equation| equation.range = Math::default());
    }
    equations::displays(&equations)
}

/// The same in Markdown, where a table has a column for each row variable.
pub(crate) fn markdown(rows: &[&Finding]) -> String {
    let Some(first) = &rows[0].row else {
        let equation = equation(rows[0]);
        let line = equation.on_one_line().map(|line| vec![format!("&{line}")]);
        return markdown::display(&line.unwrap_or_else(|| equations::rows(&[equation]).concat())) + "\n";
    };
    let Headline { claim, range, .. } = Headline::of_table(first, rows[0]);
    let title = if rows.iter().all(|row| has_plain_range(row)) { claim } else { prose![claim, " ", range] };
    let header = first.table.variables.iter().map(|name| prose![Inline::Term(name.into())]).chain([title]).collect();
    let row = |(finding, point): (&&Finding, &Vec<_>)| -> Vec<Prose> {
        let form = match finding.assertion() {
            Assertion::ClosedForm { form, .. } => prose![form],
            _ => Headline::of(finding).claim,
        };
        point.iter().map(|value| prose![Inline::Term(Into::into(*value))]).chain([form]).collect()
    };
    let rows = rows.iter().zip(&first.table.points).map(row).collect();
    markdown::block(&Block::Table { header, rows }, Detail::Normal).concat() + "\n"
}
