//! Why a polynomial with no root keeps its sign: squares, or positive terms on each of a few intervals.

use super::super::axis::Axis;
use super::super::cell::size;
use super::super::definite::{Span, Summand};
use super::signs::Account;
use crate::algebra::{Number, Poly, RealRoot, Univariate};
use crate::kernel::Limit;
use crate::logic::{Formula, Term};
use crate::solver::Search;
use crate::solver::squares::complete_squares;
use crate::solver::tidy::times;
use crate::solver::working::{Block, bracketed, prose};
use itertools::Itertools;
use std::cmp::Ordering;

/// The most pieces, and the highest degree, for which a polynomial is shown to be a sum of positive terms.
const MAX_PIECES: usize = 4;
const MAX_DEGREE: u32 = 12;

impl Account<'_, '_> {
    /// The least interval with rational ends that holds the scope.
    fn span(&mut self) -> Search<Span> {
        let mut axis = Axis::new(Some(self.x));
        let findings = axis.examine(self.prover, &self.scope)?;
        let cells = findings.iter().positions(|finding| finding.truth == Some(true)).minmax().into_option();
        let mut end = |place: usize| {
            let root = (place < axis.roots.len()).then(|| axis.exact(self.prover, place))??;
            root.as_rational().map(Number::from)
        };
        let low = cells.and_then(|(first, _)| end(first.checked_sub(1)? / 2));
        Ok(Span { high: cells.and_then(|(_, last)| end(last / 2)).filter(|high| Some(high) != low.as_ref()), low })
    }

    /// Shows why a factor keeps its sign throughout the scope, if it does.
    pub(super) fn definite(&mut self, factor: &Poly) -> Search<bool> {
        let (span, poly) = (self.span()?, Univariate::from(factor));
        let roots = poly.real_roots::<Limit>(|steps| self.prover.normaliser.budget.spend(steps))?;
        let is_beyond =
            |end: &Option<Number>, side, root: &RealRoot| end.as_ref().is_some_and(|end| root.compare(end) == side);
        if !roots.iter().all(|x| is_beyond(&span.low, Ordering::Less, x) || is_beyond(&span.high, Ordering::Greater, x))
        {
            return Ok(false);
        }
        let positive =
            size(factor, poly.at(span.low.as_ref().or(span.high.as_ref()).unwrap_or(&Number::zero())).sign());
        let (term, always) = (self.prover.term(&positive), Formula::Truth(true));
        let scope = if roots.is_empty() { always.clone() } else { self.scope.clone() };
        let conclusion = self.line(&scope, &term.above(0))?;
        self.shown.push(term.above(0));
        if let Some(sum) = complete_squares(&positive).filter(|_| roots.is_empty()) {
            let squares = sum.squares.iter().map(|x| times((&x.weight).into(), self.prover.term(&x.root).pow(2)));
            let form = Term::add_all(squares.chain([(&sum.constant).into()]).collect_vec());
            let why = if sum.constant.is_zero() { ", as these squares are never 0 together" } else { "" };
            let since = if form == term {
                prose!["Here "]
            } else {
                prose!["Since ", self.line(&always, &term.equals(form))?, ", we have "]
            };
            self.working.push(Block::Paragraph(prose![since, conclusion, why, "."]));
            return Ok(true);
        }
        let pieces = span.pieces(self.prover, &positive)?;
        let mut shown = Vec::new();
        for (piece, summands) in &pieces {
            let x = self.prover.atom_term(self.x);
            let [above, below] = piece.distances(self.x).map(|distance| self.prover.term(&distance));
            let power = |base: &Term, k: u32| if k == 0 { 1.into() } else { base.pow(i64::from(k)) };
            let product = |s: &Summand| times((&s.weight).into(), power(&above, s.above) * power(&below, s.below));
            let sum =
                if let [only] = &summands[..] { product(only) } else { bracketed(summands.iter().rev().map(product)) };
            let place = match (&piece.low, &piece.high) {
                (Some(low), None) => x.at_least(low),
                (low, high) => Formula::all(
                    low.iter().map(|low| Term::from(low).at_most(&x)).chain(high.iter().map(|high| x.at_most(high))),
                ),
            };
            let form = if sum == term { prose![&term] } else { prose![self.line(&always, &term.equals(sum))?] };
            shown.push(Block::Paragraph(prose!["For ", place, ", no term of ", form, " is negative."]));
        }
        if pieces.len() > MAX_PIECES || factor.degree() > MAX_DEGREE {
            let count = pieces.len();
            let summary = prose![
                format!("On each of {count} intervals, "),
                &term,
                " is a sum of products of the distances to the ends."
            ];
            shown = vec![Block::Paragraph(summary), Block::Routine(shown)];
        }
        self.working.extend(shown);
        self.working.push(Block::Paragraph(prose!["The terms are never all 0, so ", conclusion, "."]));
        Ok(true)
    }
}
