//! Inequalities: by the sign of the difference, or by an induction whose step is a chain of estimates.
//!
//! The step writes one side at n + 1 in terms of that side at n, puts the hypothesis in, and compares the result with
//! the other side. If that last link holds only from some later n, up to 10 more values become base cases.

mod absolute;
mod bernoulli;
mod blocks;
mod factors;
mod lower;
mod plan;
mod reindex;
mod roots;
pub(crate) mod several;
mod signs;
mod step;
mod strengthen;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Formula, Property, Relation, Term};
use crate::solver::induction::Scheme;
use crate::solver::matching::atoms;
use crate::solver::samples::Samples;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution};
use signs::Signs;

/// The general prover is asked only for small steps, which need few cases.
const CASES: u32 = 40;

/// A lemma, and the working that shows it to a reader.
struct Shown {
    lemma: Lemma,
    working: Derivation,
}

/// Two terms compared by `<`, `<=`, `>` or `>=`.
#[derive(Clone)]
struct Inequality {
    left: Term,
    relation: Relation,
    right: Term,
}

impl Inequality {
    /// The links of a claim that is made of inequalities alone.
    fn all_in(claim: &Formula) -> Option<Vec<Self>> {
        let read = |part| match part {
            Formula::Compare(_, Relation::Eq | Relation::Ne, _) => None,
            Formula::Compare(left, relation, right) => Some(Self { left, relation, right }),
            _ => None,
        };
        claim.conjuncts().into_iter().map(read).collect()
    }

    fn formula(&self) -> Formula {
        self.left.compare(self.relation, &self.right)
    }

    fn between(&self, left: &Term, right: &Term) -> Self {
        Self { left: left.clone(), relation: self.relation, right: right.clone() }
    }

    fn reversed(&self) -> Self {
        Self { left: self.right.clone(), relation: self.relation.reversed(), right: self.left.clone() }
    }

    fn is_strict(&self) -> bool {
        matches!(self.relation, Relation::Lt | Relation::Gt)
    }

    fn left_is_greater(&self) -> bool {
        matches!(self.relation, Relation::Gt | Relation::Ge)
    }

    fn with_strictness(&self, strict: bool) -> Self {
        let greater = if strict { Relation::Gt } else { Relation::Ge };
        Self { relation: if self.left_is_greater() { greater } else { greater.reversed() }, ..self.clone() }
    }

    /// The greater side minus the smaller.
    fn gap(&self) -> Term {
        if self.left_is_greater() { &self.left - &self.right } else { &self.right - &self.left }
    }
}

fn stuck() -> GaveUp {
    GaveUp::Stuck("no estimate was found".to_owned())
}

fn is_root(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Sqrt, _))
}

/// The powers, factorials, sums and the like in a term: all that is not algebraic.
fn growing_parts(term: &Term) -> Vec<Term> {
    atoms(&term.integer()).into_iter().filter(|atom| !is_root(atom) && !atom.free_variables().is_empty()).collect()
}

/// An inequality by the signs of the factors and terms of its difference.
pub(crate) fn by_algebra(context: Context, goal: &Goal) -> Search<Solution> {
    settle(context, goal, |prover, parts, hypothesis, schemes| {
        let growing = parts.iter().flat_map(|part| growing_parts(&part.gap())).collect_vec();
        match parts {
            _ if growing.is_empty() => by_signs(prover, hypothesis, parts, schemes.first()),
            [only] => absolute::prove(prover, only),
            _ => Err(stuck()),
        }
    })
}

pub(crate) fn by_induction(context: Context, goal: &Goal) -> Search<Solution> {
    settle(context, goal, |prover, parts, hypothesis, schemes| {
        let growing = parts.iter().flat_map(|part| growing_parts(&part.gap())).collect_vec();
        if prover.context.demands_induction() {
            return schemes.iter().find_map(|scheme| induct(prover, scheme).ok()).ok_or_else(stuck);
        }
        let mut schemes = schemes.iter().filter(|scheme| growing.iter().any(|part| part.mentions(&scheme.n)));
        let proved = schemes.find_map(|scheme| {
            let has_moving_base = |part: &Term| matches!(part, Term::Pow(base, _) if base.mentions(&scheme.n));
            let direct = growing.iter().all(has_moving_base).then(|| by_signs(prover, hypothesis, parts, Some(scheme)));
            direct.and_then(Result::ok).or_else(|| induct(prover, scheme).ok())
        });
        proved.ok_or_else(stuck)
    })
}

type Method = fn(&mut Prover, &[Inequality], &Formula, &[Scheme]) -> Search<Shown>;

fn settle(context: Context, goal: &Goal, method: Method) -> Search<Solution> {
    Inequality::all_in(&goal.claim).ok_or_else(stuck)?;
    let mut prover = Prover::new(context);

    let parts = Inequality::all_in(&goal.claim.map_terms(&mut |term| prover.write_out(term))).ok_or_else(stuck)?;
    let (hypothesis, schemes) = (context.theory.duties(goal)?.hypothesis, Scheme::candidates(&mut prover, goal)?);
    let Shown { lemma, working } =
        prover.with(Effort::cases(CASES), |prover| method(prover, &parts, &hypothesis, &schemes))?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation: working })
}

fn induct(prover: &mut Prover, scheme: &Scheme) -> Search<Shown> {
    let conditions = scheme.hypothesis.conjuncts().into_iter();
    let (dropped, kept): (Vec<_>, Vec<_>) = conditions.partition(|part| part.mentions(&scheme.n) && leaves_gaps(part));
    let scheme = &Scheme { hypothesis: Formula::all(kept), ..scheme.clone() };
    let samples = Samples::along(prover.context, scheme);
    if !samples.allow(&scheme.claim) {
        return Err(stuck());
    }
    let mut shown = reindex::prove(prover, scheme)
        .or_else(|_| step::induct(prover, scheme, 0))
        .or_else(|_| strengthen::series(prover, scheme, &samples))
        .or_else(|_| strengthen::recurrence(prover, scheme, &samples))?;
    // That the conditions are defined is no condition of the user's.
    let dropped = dropped.into_iter().filter(|condition| !matches!(condition, Formula::Implies(..))).collect_vec();
    if !dropped.is_empty() {
        let remark = prose!["The claim holds even without the condition that ", Formula::all(dropped), "."];
        shown.working.insert(0, Block::Paragraph(remark));
    }
    // A recurrence that divides by its own terms is defined because of the bounds that were proved.
    if scheme.claim.contains(|part| matches!(part, Term::Apply(_))) {
        prover.allow(shown.lemma.clone(), [scheme.n.clone()].into());
    }
    Ok(shown)
}

/// A step from n to n + 1 needs every n, which a condition such as "n is odd" does not give.
fn leaves_gaps(condition: &Formula) -> bool {
    match condition {
        Formula::Compare(left, Relation::Eq, _) => left.contains(|part| matches!(part, Term::Call(Builtin::Mod, _))),
        Formula::Compare(..) | Formula::In { .. } | Formula::Is(_, Property::Integer) => false,
        _ => true,
    }
}

/// Algebraic inequalities need no induction. Linear ones are left to the general prover.
fn by_signs(prover: &mut Prover, given: &Formula, parts: &[Inequality], scheme: Option<&Scheme>) -> Search<Shown> {
    let is_curved =
        |term: &Term| matches!(term, Term::Pow(..) | Term::Div(..) | Term::Call(..)) && term.as_rational().is_none();
    let mut is_linear = true;
    for gap in parts.iter().map(Inequality::gap) {
        is_linear &= !gap.contains(is_curved) && prover.poly(&gap)?.degree() <= 1;
    }
    if is_linear {
        return Err(stuck());
    }
    let claim = Formula::all(parts.iter().map(Inequality::formula));
    let samples = Samples::within(prover.context, given, &claim);
    let mut signs = Signs::new(prover, given.clone(), &samples, scheme, 0);
    let (mut lemmas, mut working) = (Vec::new(), Vec::new());
    for part in parts {
        let is_sign = part.left.is_zero() || part.right.is_zero();
        let shown = signs.compare(part, if is_sign { "We have" } else { "Take the difference of the sides:" })?;
        lemmas.push(shown.lemma);
        working.extend(shown.working);
    }
    Ok(Shown { lemma: prover.prove(&given.implies(claim), &lemmas)?, working })
}
