//! Writes the sums, products and recurrences of a claim at n + d in terms of those at smaller values.

use itertools::Itertools;

use super::Scheme;
use crate::logic::{Application, Builtin, Fold, Series, Term};
use crate::solver::working::{Prose, bracketed, prose};
use crate::solver::{Prover, Search};

/// A step that adds more terms than this to a sum is not written out.
const MAX_STRIDE: i64 = 4;
/// How far back a recurrence may look.
const MAX_ORDER: i64 = 8;

/// A term at n + d, rewritten by definitions.
pub(crate) struct Unfolded {
    pub term: Term,
    pub reason: Prose,
}

/// How many earlier values the recurrences in the claim look back over.
pub(crate) fn order(prover: &mut Prover, scheme: &Scheme) -> Search<i64> {
    let mut calls = Vec::new();
    scheme.claim.walk(&mut |term| match term {
        Term::Apply(call) if term.mentions(&scheme.n) => calls.push(call.clone()),
        _ => {}
    });
    let mut order = 1;
    for call in calls.iter().unique_by(|call| &call.name) {
        let Some(function) = prover.context.theory.function(&call.name) else { continue };
        order = order.max(prover.order(function)?.filter(|&order| order <= MAX_ORDER).unwrap_or(1));
    }
    Ok(order)
}

/// `side` at n + `reach`, with each sum, product and recurrence taken one step back. `None` if there is none.
pub(crate) fn unfold(prover: &mut Prover, scheme: &Scheme, side: &Term) -> Option<Unfolded> {
    let mut reasons = Vec::new();
    let term = Unfolding { prover, scheme, reasons: &mut reasons }.term(side);
    let reasons = reasons.into_iter().unique().collect_vec();
    (!reasons.is_empty()).then(|| Unfolded { term, reason: prose![reasons.join(" and ")] })
}

struct Unfolding<'a, 't> {
    prover: &'a mut Prover<'t>,
    scheme: &'a Scheme,
    reasons: &'a mut Vec<&'static str>,
}

impl Unfolding<'_, '_> {
    fn shifted(&mut self, term: &Term) -> Term {
        self.scheme.shifted(self.prover, term, self.scheme.reach)
    }

    fn term(&mut self, term: &Term) -> Term {
        let is_open = |part: &Term| matches!(part, Term::Series(_) | Term::Apply(_)) && part.mentions(&self.scheme.n);
        let is_fibonacci = matches!(term, Term::Call(Builtin::Fib | Builtin::Lucas, _)) && self.scheme.order == 2;
        let shifted = self.shifted(term);
        match (term, &shifted) {
            (Term::Series(series), _) if is_open(term) => self.series(series).unwrap_or(shifted),
            (_, Term::Apply(call)) if is_open(term) => self.call(call).unwrap_or(shifted),
            _ if is_fibonacci && term.mentions(&self.scheme.n) => {
                self.reasons.push("by the recurrence");
                self.prover.lowered(&shifted, &[2]).unwrap_or(shifted)
            }
            _ if term.contains(is_open) => term.map_children(&mut |child| self.term(child)),
            _ => shifted,
        }
    }

    fn stride(&mut self, bound: &Term) -> Option<i64> {
        let growth = self.shifted(bound) - bound;
        self.prover.poly(&growth).ok()?.to_i64().filter(|stride| (0..=MAX_STRIDE).contains(stride))
    }

    fn series(&mut self, series: &Series) -> Option<Term> {
        let (gained, lost) = (self.stride(&series.high)?, self.stride(&series.low)?);
        if series.over(0, 0).mentions(&self.scheme.n) || (lost > 0 && series.fold == Fold::Product) {
            return None;
        }
        let mut at = |index: Term| {
            let index = self.prover.collect_brackets(&index);
            self.prover.collect_brackets(&series.at(index))
        };
        let mut parts = vec![Term::from(series.clone())];
        parts.extend((1..=gained).map(|k| at(&series.high + k)));
        parts.extend((0..lost).map(|k| -at(&series.low + k)));
        self.reasons.push(match (series.fold, gained, lost) {
            (_, _, 1..) => "adding the new terms and removing the old",
            (Fold::Sum, 1, _) => "taking off the last term",
            (Fold::Sum, ..) => "taking off the last terms",
            (Fold::Product, 1, _) => "taking off the last factor",
            (Fold::Product, ..) => "taking off the last factors",
        });
        Some(if series.fold == Fold::Sum { bracketed(parts) } else { Term::mul_all(parts) })
    }

    /// The body of the clause that applies throughout the step.
    fn call(&mut self, call: &Application) -> Option<Term> {
        let body = self.prover.clause_within(&self.scheme.scope(), call)?;
        self.reasons.push("by the recurrence");
        let body = self.prover.write_out(&body);
        Some(self.prover.collect_brackets(&body))
    }
}
