//! Proves a comparison or a divisibility between linear combinations of sums, term by term.

use itertools::Itertools;

use super::align::Plan;
use super::{apart, within};
use crate::algebra::Order;
use crate::kernel::{Answer, Goal};
use crate::logic::{Fold, Formula, Property, Relation, Series, Term};
use crate::solver::matching::atoms;
use crate::solver::samples::Samples;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Multiple, Phase, Prover, Search, Solution};

/// How many plans that examples do not rule out are put to the search, and how many cases each may take.
const MAX_ATTEMPTS: usize = 6;
const CASES: u32 = 40;

/// What is claimed of the difference between the two sides.
#[derive(Clone)]
enum Shape {
    Compare(Relation),
    MultipleOf(Term),
}

impl Shape {
    fn read(claim: &Formula) -> Option<(Self, Term)> {
        Some(match claim {
            Formula::Compare(_, Relation::Ne, _) => return None,
            Formula::Compare(left, relation, right) => (Self::Compare(*relation), left - right),

            Formula::Is(x, Property::Integer) => (Self::MultipleOf(1.into()), x.clone()),
            _ => Multiple::of(claim).map(|x| (Self::MultipleOf(x.divisor), x.dividend))?,
        })
    }

    /// An empty sum is 0, so the terms are compared weakly.
    fn weak(&self) -> Self {
        match self {
            Self::Compare(Relation::Gt) => Self::Compare(Relation::Ge),
            Self::Compare(Relation::Lt) => Self::Compare(Relation::Le),
            other => other.clone(),
        }
    }

    /// What is subtracted goes to the right of a comparison.
    fn of(&self, x: &Term) -> Formula {
        match self {
            Self::Compare(relation) => {
                let summands = if let Term::Add(summands) = x { summands.to_vec() } else { vec![x.clone()] };
                let (right, left): (Vec<_>, Vec<_>) = summands.into_iter().partition(|x| matches!(x, Term::Neg(_)));
                Term::add_all(left).compare(*relation, Term::add_all(right.into_iter().map(|x| -x)))
            }
            Self::MultipleOf(divisor) if divisor.is_one() => x.integer(),
            Self::MultipleOf(divisor) => Formula::Divides(divisor.clone(), x.clone()),
        }
    }
}

pub(super) fn stuck() -> GaveUp {
    GaveUp::Stuck("comparing the sums term by term does not settle it".to_owned())
}

/// A formula with the atoms of `claim` and of the terms of its series, for `Prover::recall`.
fn with_terms(claim: &Formula) -> Formula {
    let mut parts = vec![claim.clone()];
    claim.walk(&mut |term| {
        parts.extend(if let Term::Series(series) = term { Some(series.body.integer()) } else { None })
    });
    Formula::all(parts)
}

/// The tactic as a method, with earlier statements as pointwise lemmas.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (lemma, derivation) = term_by_term(&mut prover, &context.theory.duties(goal)?.hypothesis, &goal.claim, &[])?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

fn has_series(formula: &Formula) -> bool {
    atoms(formula).iter().any(|atom| matches!(atom, Term::Series(_)))
}

/// Proves that `given` implies `claim`. The terms are compared by algebra, `lemmas` and earlier statements.
pub(crate) fn term_by_term(
    prover: &mut Prover,
    given: &Formula,
    claim: &Formula,
    lemmas: &[Lemma],
) -> Search<(Lemma, Derivation)> {
    let claim = claim.map_terms(&mut |term| prover.write_out(term));
    let attempt = |prover: &mut Prover| compare(prover, given, &claim, lemmas);
    attempt(prover)
        .or_else(|stuck| if has_series(&claim) { prover.recalling(&with_terms(&claim), attempt) } else { Err(stuck) })
}

fn compare(prover: &mut Prover, given: &Formula, claim: &Formula, lemmas: &[Lemma]) -> Search<(Lemma, Derivation)> {
    if !has_series(claim) {
        return Err(stuck());
    }
    let effort = Effort::cases(prover.cases.min(CASES));
    prover.with(effort, |prover| {
        products(prover, given, claim, lemmas)
            .or_else(|_| super::products::equation(prover, given, claim, lemmas))
            .or_else(|_| sums(prover, given, claim, lemmas))
    })
}

/// The claim about one term, which may have sums of its own.
pub(super) fn pointwise(
    prover: &mut Prover,
    [given, claim]: [&Formula; 2],
    range: &Series,
    lemmas: &[Lemma],
) -> Search<(Lemma, Derivation)> {
    let inside = within(given, range, 0);
    let is_divisibility = matches!(claim, Formula::Divides(..) | Formula::Congruent { .. } | Formula::Is(..));
    let plain = is_divisibility.then(|| prover.solve(&inside, claim, Phase::Routine).ok()).flatten();
    let (lemma, working) =
        match if let Some((lemma, _)) = plain { Some(lemma) } else { prover.attempt(&inside, claim, lemmas)? } {
            Some(lemma) => (lemma, Vec::new()),
            None => compare(prover, &inside, claim, lemmas)?,
        };
    let (ends, cited) = (prose![&range.low, " to ", &range.high], prover.citations(&lemma).after(", by "));
    let opening = prose!["For each ", Term::from(&range.index), " from ", ends, cited, ","];
    let mut derivation = vec![Block::Paragraph(opening), prover.display(&inside, claim, std::slice::from_ref(&lemma))];
    derivation.extend((!working.is_empty()).then_some(Block::Routine(working)));
    Ok((lemma, derivation))
}

/// Two products over one range, factor by factor.
fn products(prover: &mut Prover, given: &Formula, claim: &Formula, lemmas: &[Lemma]) -> Search<(Lemma, Derivation)> {
    let mut sides = Vec::new();
    claim.for_terms(&mut |side| sides.push(side));
    let [Term::Series(a), Term::Series(b), ..] = &sides[..] else { return Err(stuck()) };
    if [a.fold, b.fold] != [Fold::Product; 2] || (&a.low, &a.high) != (&b.low, &b.high) {
        return Err(stuck());
    }
    let relation = |x: &[Term]| match claim {
        Formula::Compare(_, Relation::Le, _) => x[0].at_least(0).and(x[0].at_most(&x[1])),
        Formula::Compare(_, Relation::Ge, _) => x[0].at_least(&x[1]).and(x[1].at_least(0)),
        Formula::Divides(..) => Formula::Divides(x[0].clone(), x[1].clone()),
        Formula::Congruent { modulus, .. } => {
            let congruent = Formula::Congruent { left: x[0].clone(), right: x[1].clone(), modulus: modulus.clone() };
            Formula::all([x[0].integer(), x[1].integer(), congruent])
        }
        _ => x[0].equals(&x[1]),
    };
    let a = apart(&given.and(claim.clone()), a);
    let (each, mut derivation) = pointwise(prover, [given, &relation(&[a.body.clone(), b.at(&a.index)])], &a, lemmas)?;
    let lemma = prover.termwise(given, &[a, (**b).clone()], &relation, &[each])?;
    derivation.push(Block::Paragraph(prose!["Multiplying these gives the claim."]));
    Ok((prover.prove(&given.implies(claim.clone()), &[lemma])?, derivation))
}

fn sums(prover: &mut Prover, given: &Formula, claim: &Formula, lemmas: &[Lemma]) -> Search<(Lemma, Derivation)> {
    let (shape, total) = Shape::read(claim).ok_or_else(stuck)?;
    let names = given.and(claim.clone());
    let start = Plan::read(prover, &names, &total)?;
    if start.parts.is_empty() {
        return Err(stuck());
    }
    // A strict inequality may owe its strictness to the first term or the last.
    let is_strict = matches!(shape, Shape::Compare(Relation::Lt | Relation::Gt));
    // So may a bound on a sum over divisors owe its truth to 1 or to the number itself.
    let is_filtered = matches!(&start.parts[..], [(_, series)] if matches!(series.body, Term::If(_)));
    let is_bound = is_filtered && matches!(shape, Shape::Compare(Relation::Le | Relation::Ge));
    let spare = &[[0, 0], [0, 1], [1, 0], [1, 1]][..if is_bound {
        4
    } else if is_strict {
        3
    } else {
        1
    }];
    let mut plans = Vec::new();
    for opening in start.openings(prover, &names)? {
        for plan in opening.alignments(prover, spare)? {
            let term = plan.term(prover)?;
            plans.push((prover.poly(&term)?.is_zero(), term, plan));
        }
    }
    plans.order_by(|(cancels, _, plan)| (!cancels, plan.rewrites.len()));
    let samples = Samples::within(prover.context, given, claim);
    let plausible = plans.into_iter().filter(|(_, term, plan)| {
        let mut tests = vec![shape.of(&plan.rest)];
        if let Some((_, range)) = plan.parts.first() {
            let each = within(&Formula::Truth(true), range, 0).implies(shape.weak().of(term));
            tests.extend([&range.low, &(&range.low + 1), &range.high].map(|i| each.replace(&range.index, i)));
        }
        tests.iter().all(|test| samples.allow(test))
    });
    for (_, term, plan) in plausible.take(MAX_ATTEMPTS) {
        match plan.carry_out(prover, given, (&shape, &total), &term, lemmas) {
            Err(GaveUp::Stuck(_)) => {}
            outcome => return outcome,
        }
    }
    Err(stuck())
}

impl Plan {
    /// The term of the one sum that the parts make.
    fn term(&self, prover: &mut Prover) -> Search<Term> {
        let coefficients: Vec<_> = self.parts.iter().map(|(c, _)| prover.poly(c)).try_collect()?;
        let summands = coefficients.iter().zip(&self.parts).map(|(c, (_, series))| {
            let is_negative = c.terms().iter().all(|(_, c)| c.sign().is_lt());
            let size = prover.combination([(&if is_negative { -c } else { c.clone() }, series.body.clone())]);
            if is_negative { Term::Neg(size.into()) } else { size }
        });
        Ok(Term::add_all(summands))
    }

    fn carry_out(
        &self,
        prover: &mut Prover,
        given: &Formula,
        (shape, total): (&Shape, &Term),
        term: &Term,
        lemmas: &[Lemma],
    ) -> Search<(Lemma, Derivation)> {
        let (weak, mut steps, mut closing) = (shape.weak(), Vec::new(), Vec::new());
        let rest = prover.poly(&self.rest)?;
        let left_over = shape.of(&prover.term(&rest));
        steps.push(prover.prove(&given.implies(left_over.clone()), lemmas)?);
        if let Some((_, range)) = self.parts.first() {
            let (each, working) = pointwise(prover, [given, &weak.of(term)], range, lemmas)?;
            steps.push(prover.linear(given, &self.parts, &|x| weak.of(x), &[each])?);
            let sums = self.total() - &self.rest;
            steps.push(shape.closure(prover, &sums, &self.rest)?);
            closing = working;
        }
        let (mut total, claim, mut derivation) = (total.clone(), shape.of(total), Vec::new());
        let mut idea = "";
        for rewrite in &self.rewrites {
            let (from, equation) = (Term::from(rewrite.from.clone()), rewrite.prove(prover, given)?);
            let with = |x: &Term| &total + &rewrite.coefficient * (x - &from);
            steps.extend([prover.rewrite(&from, &rewrite.to, |x| shape.of(&with(x)))?, equation.clone()]);
            total = with(&rewrite.to);

            if std::mem::replace(&mut idea, rewrite.idea()) != idea {
                derivation.push(Block::Paragraph(prose![idea]));
            }
            derivation.push(prover.display(given, &rewrite.equation(), &[equation]));
        }
        let lemma = prover.prove(&given.implies(claim), &steps)?;
        let cancels = prover.poly(term)?.is_zero();
        derivation.extend(match cancels {
            true => vec![Block::Paragraph(prose!["The sums cancel term by term."])],
            false => [closing, vec![Block::Paragraph(prose!["Add these up."])]].concat(),
        });
        if rest.degree() > 0 {
            derivation.extend(prover.working(|prover| {
                let tidy = shape.of(&prover.tidy(&self.rest)?);
                let line =
                    prover.line(given, &tidy, &steps[..1]).or_else(|_| prover.line(given, &left_over, &steps[..1]))?;
                let cited = prover.citations(&steps[0]).after(", by ");
                Ok(vec![Block::Paragraph(prose!["What is left is true as well", cited, ":"]), line.into()])
            }));
        }
        Ok((lemma, derivation))
    }
}

impl Shape {
    /// The claim for `sums + rest` follows from that for `rest`, and its weak form for `sums`.
    fn closure(&self, prover: &mut Prover, sums: &Term, rest: &Term) -> Search<Lemma> {
        if let Self::MultipleOf(_) = self {
            let [sums, rest] = [sums, rest].map(std::slice::from_ref);
            return prover.closure(&[Fold::Sum], &|x| self.of(&x[0]), sums, rest);
        }
        prover.law([sums, rest], |[x, y]| self.weak().of(&x).and(self.of(&y)).implies(self.of(&(x + y))))
    }
}
