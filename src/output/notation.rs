//! The user's own notation: subscripts, sums with dots, and the mathematics in comments.

use itertools::Either;

use super::printable;
use crate::language::{Quoted, quoted};
use crate::logic::{Elision, Name, Names, Problem, Renaming, SUBSCRIPT, Term, written_name};
use crate::solver::working::{Block, Inline, Prose, prose};

/// With a subscript these would pass for the numbers of Fibonacci, Lucas or Bernoulli, or the harmonic numbers.
const TAKEN: [&str; 4] = ["F", "L", "B", "H"];

/// Only for printing: the terms that it makes mean nothing to the kernel.
pub(super) struct Notation(Renaming);

impl Notation {
    pub fn new(subscripted: &Names) -> Self {
        let marked = |name: &Name| {
            let written = written_name(name);
            let is_free = written.chars().all(char::is_alphabetic) && !TAKEN.contains(&written);
            is_free.then(|| (name.clone(), format!("{written}{SUBSCRIPT}").into()))
        };
        Self(subscripted.iter().filter_map(marked).collect())
    }

    pub fn prose(&self, mut prose: Prose) -> Prose {
        prose.0.iter_mut().for_each(|inline| map(inline, &|term| term.renamed(&self.0)));
        prose
    }

    pub fn working(&self, blocks: &mut [Block]) {
        for block in blocks.iter_mut().filter(|_| !self.0.is_empty()) {
            block.for_inlines(&mut |inline| map(inline, &|term| term.renamed(&self.0)));
            block.walk(&mut |block| match block {
                Block::Line(line) => *block = Block::Aim(line.formula().renamed(&self.0)),
                Block::Aim(formula) => *formula = formula.renamed(&self.0),
                Block::Chain { first, links } => {
                    *first = first.renamed(&self.0);
                    links.rename(&self.0);
                }
                _ => {}
            });
        }
    }
}

fn map(inline: &mut Inline, change: &dyn Fn(&Term) -> Term) {
    match inline {
        Inline::Term(term) => *term = change(term),
        Inline::Formula(formula) => *formula = formula.map_terms(&mut |term| change(term)),
        Inline::Line(line) => *inline = Inline::Formula(line.formula().map_terms(&mut |term| change(term))),
        _ => {}
    }
}

/// The prose with dots wherever the statement had them.
pub(super) fn with_dots(mut prose: Prose, elisions: &[Elision]) -> Prose {
    for Elision { meaning, written } in elisions.iter().rev() {
        prose.0.iter_mut().for_each(|inline| map(inline, &|term| term.swap(meaning, written)));
    }
    prose
}

/// A paragraph of comments. As in Pandoc, the dollar signs of a formula touch it, and no digit follows the second.
pub(super) fn comment(text: &str, problem: &Problem) -> Prose {
    let (mut parts, mut words, mut rest) = (Vec::new(), String::new(), text);
    while let Some(start) = rest.find('$') {
        let sign = if rest[start..].starts_with("$$") { "$$" } else { "$" };
        words += &rest[..start];
        rest = &rest[start + sign.len()..];
        let formula = rest.split_once(sign).filter(|(inside, after)| {
            (sign == "$$" || inside.trim() == *inside)
                && !words.ends_with('\\')
                && !after.starts_with(|c: char| c.is_ascii_digit())
        });
        match formula.and_then(|(inside, after)| Some((mathematics(inside.trim(), problem)?, after))) {
            Some((mathematics, after)) => {
                parts.extend([prose![&*printable(&std::mem::take(&mut words))], mathematics]);
                rest = after;
            }
            None => words += sign,
        }
    }
    prose![Prose::concat(parts), &*printable(&(words + rest))]
}

/// A formula, a term, a list of them, or such a list in a set of numbers.
fn mathematics(text: &str, problem: &Problem) -> Option<Prose> {
    let one = |text: &str| {
        let Quoted { value, elisions, subscripted } = quoted(text.trim(), problem)?;
        let value = match value {
            Either::Left(formula) => prose![formula],
            Either::Right(term) => prose![term],
        };
        Some(Notation::new(&subscripted).prose(with_dots(value, &elisions)))
    };
    let list = |text: &str| {
        one(text).or_else(|| Some(Prose::joined(text.split(',').map(one).collect::<Option<Vec<_>>>()?, ", ")))
    };
    let membership = || {
        let (members, set) = text.split_once(r"\in")?;
        let letter = set.trim().strip_prefix(r"\mathbb")?.trim_matches([' ', '{', '}']);
        let (_, sign) =
            ["N", "Z", "Q", "R", "C"].into_iter().zip(["ℕ", "ℤ", "ℚ", "ℝ", "ℂ"]).find(|set| set.0 == letter)?;
        Some(prose![list(members)?, "\u{a0}∈\u{a0}", sign])
    };
    membership().or_else(|| list(text))
}
