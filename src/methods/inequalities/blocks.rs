//! A sum up to 2^n or n^2 gains a whole block of terms in one step. Where the terms fall or rise
//! steadily, the block is bounded by its length times its first or last term.

use super::plan::{Plan, hole};
use super::signs::Signs;
use super::{Inequality, stuck};
use crate::logic::{Builtin, Fold, Formula, Term};
use crate::solver::induction::Scheme;
use crate::solver::samples::Samples;
use crate::solver::working::prose;
use crate::solver::{Prover, Search};

pub(super) fn plan(prover: &mut Prover, scheme: &Scheme, claim: &Inequality) -> Search<Plan> {
    let (Term::Series(_) | Term::Call(Builtin::Harmonic, _)) = &claim.left else { return Err(stuck()) };
    prover.reserve(&claim.gap());
    let [a, b, m] = ["a", "b", "m"].map(|hint| crate::logic::fresh_name(hint, &scheme.statement().free_variables()));
    let (total, term, low, high) = match &claim.left {
        Term::Series(series) if series.fold == Fold::Sum => {
            (series.over(&series.low, &m), series.at(&m), series.low.clone(), series.high.clone())
        }
        Term::Call(harmonic, high) => {
            (Term::call(*harmonic, [Term::from(&m)]), Term::from(1) / &m, 1.into(), high[0].clone())
        }
        _ => return Err(stuck()),
    };
    let next = scheme.shifted(prover, &high, scheme.reach);
    let length = super::lower::lower(prover, &(&next - &high), &high);
    if total.mentions(&scheme.n) || prover.poly(&length)?.degree() == 0 {
        return Err(stuck());
    }
    let (length, weak) = (prover.tidy(&length)?, claim.with_strictness(false));
    let [from, to, top] = [&a, &b, &m].map(Term::from);
    let context = Formula::all([from.integer(), from.at_least(&low - 1), top.at_most(&to)]);
    let inside = Formula::all([context.clone(), top.integer(), top.above(&from)]);
    let samples = Samples::within(prover.context, &inside, &inside);
    for end in [to, &from + 1] {
        let extreme = term.replace(&m, end);
        let mut signs = Signs::new(prover, inside.clone(), &samples, None, 0);
        let Ok(termwise) = signs.compare(&weak.between(&term, &extreme), "") else { continue };
        let bound = weak.between(&total, &(total.replace(&m, &from) + (&top - &from) * &extreme));
        let general = prover.induct(&context, &m, &from, &bound.formula(), &[termwise.lemma])?;
        let with = [(a, high.clone()), (b, next.clone()), (m, next.clone())].into();
        let (block, extreme) = (prover.instance(&general, &with)?, extreme.substitute(&with));

        let scope = scheme.scope();
        let ends = Formula::all([high.integer(), next.integer(), high.at_least(&low - 1), next.at_least(&high)]);
        let ends = prover.establish(&scope, &ends, &[])?;
        let counted = prover.establish(&scope, &((&next - &high) * &extreme).equals(&length * &extreme), &[])?;
        let bound =
            weak.between(&scheme.shifted(prover, &claim.left, scheme.reach), &(&claim.left + &length * &extreme));
        let bound = prover.establish(&scope, &bound.formula(), &[block, ends, counted])?;
        let size = if claim.left_is_greater() { "at least " } else { "at most " };
        let reason = prose!["each of the ", &length, " new terms is ", size, &extreme];
        return Ok(Plan {
            claim: claim.clone(),
            shape: Term::from(&hole(0)) + length * extreme,
            reason,
            bound: Some(bound),
        });
    }
    Err(stuck())
}
