//! Prose as alternating words and formulas, ready to be set.

use super::math::{Math, math};
use crate::output::printable;
use crate::solver::working::{Inline, Prose};

/// Text and code are the user's too, and have still to be escaped.
pub(crate) enum Run {
    Text(String),
    Math(Math),
    Code(String),
}

impl Run {
    /// The run as part of a formula.
    pub fn in_math(&self) -> Math {
        match self {
            Self::Text(text) | Self::Code(text) => Math::words(text),
            Self::Math(math) => math.clone(),
        }
    }

    /// The same, where a line may break after each word.
    pub(super) fn word_by_word(&self) -> Math {
        match self {
            Self::Text(text) | Self::Code(text) => {
                text.split_inclusive(' ').map(|word| Math::words(word).breakable()).collect()
            }
            Self::Math(math) => math.clone().breakable(),
        }
    }
}

/// Terms that only signs separate, as in `1 + 2 + ... + n`, become one formula.
pub(crate) fn runs(prose: &Prose) -> Vec<Run> {
    let mut runs = Vec::new();
    for inline in &prose.0 {
        match (inline, runs.last_mut()) {
            (Inline::Text(text), _) if text.is_empty() => {}
            (Inline::Text(more), Some(Run::Text(text))) => text.push_str(&printable(more)),
            (Inline::Text(text), _) => runs.push(Run::Text(printable(text))),
            (Inline::Code(code), _) => runs.push(Run::Code(printable(code))),
            (Inline::Line(line), _) => push_math(&mut runs, line.formula().into()),
            (Inline::Cite(cited), Some(Run::Text(text))) => text.push_str(&printable(&cited.to_string())),
            (Inline::Cite(cited), _) => runs.push(Run::Text(printable(&cited.to_string()))),
            (Inline::Term(term), _) => push_math(&mut runs, term.into()),
            (Inline::Formula(formula), _) => push_math(&mut runs, formula.into()),
        }
    }
    runs
}

/// In digits.
pub(super) fn width_of(prose: &Prose) -> usize {
    runs(prose).iter().map(|run| run.in_math().width()).sum()
}

pub(super) fn is_tall(prose: &Prose) -> bool {
    runs(prose).iter().any(|run| run.in_math().is_tall())
}

pub(super) fn has_cases(prose: &Prose) -> bool {
    runs(prose).iter().any(|run| run.in_math().has_cases())
}

fn push_math(runs: &mut Vec<Run>, right: Math) {
    if let [.., Run::Math(left), Run::Text(between)] = &mut runs[..]
        && let Some(signs) = signs(between)
    {
        *left = math![std::mem::take(left), signs, right];
        runs.pop();
    } else if let Some(Run::Math(left)) = runs.last_mut() {
        *left = math![std::mem::take(left), right];
    } else {
        runs.push(Run::Math(right));
    }
}

fn signs(text: &str) -> Option<Math> {
    let sign = |word| match word {
        "+" | "-" | "=" => Some(Math::sign(word)),
        "..." => Some(Math::symbol("\\cdots", 3)),
        _ => None,
    };
    text.strip_prefix(' ')?.strip_suffix(' ')?.split(' ').map(sign).collect()
}
