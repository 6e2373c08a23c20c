//! Identities between sequences. The difference of the two sides obeys a linear recurrence in one
//! variable, so it vanishes once its first few values do. Those are identities in the other variables.
//!
//! The recurrence is found by comparing coefficients, up to order 12, so its roots are not needed. A variable that
//! ranges over all integers takes one induction upwards and one downwards.

use itertools::Itertools;

use super::annihilator::{Annihilator, annihilator};
use super::definition::Call;
use super::explain;
use super::rewriting::Rewriting;
use crate::algebra::Order;
use crate::kernel::Goal;
use crate::logic::{Domain, Formula, Name, Range, Relation, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search, letter};

/// The step may start this many values late, where a recurrence does.
const MAX_DELAY: i64 = 3;
/// How many inductions one identity may take in all.
const MAX_INDUCTIONS: u32 = 120;

/// A lemma that the range implies the claim, and why.
pub(super) struct Proved {
    pub lemma: Lemma,
    pub derivation: Derivation,
    /// What both sides come to, where that is the whole proof.
    common: Option<Term>,
}

fn stuck() -> GaveUp {
    GaveUp::Stuck("the two sides obey no common recurrence that settles it".to_owned())
}

pub(super) fn prove(prover: &mut Prover, goal: &Goal) -> Search<Proved> {
    let mut proved = Identity { prover, inductions: 0 }.settle(goal)?;
    proved.derivation.splice(..0, prover.working(|prover| explain::golden_ratio(prover, &goal.claim)));
    Ok(proved)
}

struct Identity<'a, 't> {
    prover: &'a mut Prover<'t>,
    inductions: u32,
}

impl Identity<'_, '_> {
    fn settle(&mut self, goal: &Goal) -> Search<Proved> {
        let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return Err(stuck()) };
        if let Some(proved) = self.directly(goal, left, right)? {
            return Ok(proved);
        }
        let difference = left - right;
        let mut plans = Vec::new();
        for scheme in Scheme::candidates(self.prover, goal)? {
            plans.extend(annihilator(self.prover, &difference, &scheme.n).map(|found| (scheme, found)));
        }
        // A start that depends on another variable brings that variable's condition with it.
        plans.order_by(|(scheme, found)| (found.coefficients.len(), scheme.first.as_rational().is_none()));
        if plans.is_empty() {
            return self.both_ways(goal, &difference);
        }
        let mut proofs = plans.iter().map(|(scheme, found)| self.induct(goal, &difference, scheme, found));
        proofs.find(|proof| !matches!(proof, Err(GaveUp::Stuck(_)))).unwrap_or_else(|| Err(stuck()))
    }

    /// The case where the recurrences alone turn one side into the other.
    fn directly(&mut self, goal: &Goal, left: &Term, right: &Term) -> Search<Option<Proved>> {
        let given = self.prover.context.theory.duties(goal)?.hypothesis;
        let sides = [self.prover.poly(left)?, self.prover.poly(right)?];
        let mut rewriting = Rewriting::new(self.prover, &sides).ok_or_else(stuck)?;
        let [Some(a), Some(b)] = sides.each_ref().map(|side| rewriting.reduce(side)) else { return Err(stuck()) };
        let prover = &mut *self.prover;
        let is_open = |part: &Term| matches!(part, Term::Series(_)) || Call::of(prover, part).is_some();
        let gap = &a - &b;
        if prover.term(&gap).contains(is_open) {
            return Ok(None);
        }
        let Ok(equations) = rewriting.justify(prover, &given) else { return Ok(None) };
        let (a, b) = (prover.term(&a), prover.term(&b));
        let mut lemmas = vec![equations.conclude(prover, left, &a)?, equations.conclude(prover, right, &b)?];
        if !gap.is_zero() {
            let Some(rest) = self.prover.attempt(&given, &a.equals(&b), &[])? else { return Ok(None) };
            lemmas.push(rest);
        }
        let prover = &mut *self.prover;
        let lemma = if [left, right].into_iter().any(|side| *side == a) && gap.is_zero() {
            equations.conclude(prover, left, right)?
        } else {
            lemmas.push(prover.law([left, &a, right, &b], |[w, x, y, z]| {
                Formula::all([w.equals(&x), y.equals(&z), x.equals(z)]).implies(w.equals(y))
            })?);
            prover.conjoin(&given.implies(goal.claim.clone()), &lemmas)?
        };
        let reason = if sides[0] == sides[1] { "Both sides are " } else { "By the recurrence, both sides equal " };
        let derivation = vec![Block::Paragraph(prose![reason, &a, "."])];
        Ok(Some(Proved { lemma, derivation, common: Some(a) }))
    }

    /// A variable with no least value: upwards from 0, and again with its sign changed.
    fn both_ways(&mut self, goal: &Goal, difference: &Term) -> Search<Proved> {
        let is_free = |n: &Name| difference.mentions(n) && !goal.range.conditions.iter().any(|c| c.mentions(n));
        let mut integers = goal.range.variables.iter().filter(|v| v.domain == Domain::Integer && is_free(&v.name));
        let n = &integers.next().ok_or_else(stuck)?.name;
        let mut range = goal.range.clone();
        range.conditions.push(Term::from(n).at_least(0));
        let mirrored = goal.claim.replace(n, -Term::from(n)).map_terms(&mut |term| self.prover.collect_brackets(term));
        let up = self.settle(&Goal { claim: goal.claim.clone(), range: range.clone() })?;
        let down = self.settle(&Goal { claim: mirrored.clone(), range })?;
        let prover = &mut *self.prover;
        let turned = prover.at(&down.lemma, n, -Term::from(n))?;
        let given = prover.context.theory.duties(goal)?.hypothesis;
        let lemma = prover.prove(&given.implies(goal.claim.clone()), &[up.lemma, turned])?;
        let second =
            prose!["For the negative values, put ", -Term::from(n), " for ", Term::from(n), ": ", mirrored, "."];
        let derivation = vec![
            Block::section(prose!["First let ", Term::from(n).at_least(0), "."], up.derivation),
            Block::section(second, down.derivation),
        ];
        Ok(Proved { lemma, derivation, common: None })
    }

    fn induct(&mut self, goal: &Goal, difference: &Term, simple: &Scheme, found: &Annihilator) -> Search<Proved> {
        self.inductions += 1;
        if self.inductions > MAX_INDUCTIONS {
            return Err(GaveUp::Budget);
        }
        let order = found.coefficients.len() as i64;
        let mut schemes = (0..=MAX_DELAY).map(|delay| simple.of_order(order, delay));
        let (equations, scheme) = schemes
            .find_map(|scheme| Some((found.rewriting.justify(self.prover, &scheme.scope()).ok()?, scheme)))
            .ok_or_else(stuck)?;
        let (mut lemmas, mut bases) = (Vec::new(), Vec::new());
        for base in scheme.bases(self.prover)? {
            let (lemma, block) = self.base(goal, &scheme, &base)?;
            lemmas.push((base, lemma));
            bases.push(block);
        }

        let shifted = (0..=order).map(|offset| scheme.shifted(self.prover, difference, offset)).collect_vec();
        let last = order as usize;
        let earlier = found.combination(self.prover, &shifted);
        let prover = &mut *self.prover;
        let weights = found.coefficients.iter().map(|c| prover.term(c)).collect_vec();
        let recurrence = equations.conclude(prover, &shifted[last], &earlier)?;
        let vanishes =
            prover.law_in_letters(&combination_vanishes(last), &shifted.iter().chain(&weights).collect_vec())?;
        let reasons = [recurrence, vanishes];
        let step = prover.conjoin(&scheme.given().implies(scheme.wanted()), &reasons)?;
        let step = prover.at(&step, &scheme.n, scheme.variable() - order)?;
        let lemma = scheme.close(prover, &lemmas, step)?;

        let derivation = prover.working(|prover| {
            let step = explain::induction(prover, &scheme, found, &equations, difference, &reasons)?;
            scheme.write_up(prover, bases, step)
        });
        Ok(Proved { lemma, derivation, common: None })
    }

    /// The statement at one value of the variable.
    fn base(&mut self, goal: &Goal, scheme: &Scheme, base: &Term) -> Search<(Lemma, Block)> {
        let n = &scheme.n;
        if let Some((outside, remark)) = scheme.outside(self.prover, base)? {
            return Ok((outside, remark));
        }
        let variables = goal.range.variables.iter().filter(|variable| variable.name != *n).cloned().collect();
        let mut range = Range { variables, conditions: Vec::new() };
        let domains = range.formula().conjuncts();
        range.conditions = scheme.hypothesis.replace(n, base).conjuncts();
        range.conditions.retain(|condition| !domains.contains(condition));
        let claim = goal.claim.replace(n, base).map_terms(&mut |term| self.prover.collect_brackets(term));
        let there = Goal { claim: claim.clone(), range };
        let Proved { lemma, derivation, common } = self.settle(&there)?;
        let lemma = self.prover.conjoin(&scheme.statement().replace(n, base), &[lemma])?;
        let at = prose!["At ", scheme.variable().equals(base)];
        let block = match common {
            Some(common) => Block::Paragraph(prose![at, " both sides come to ", common, "."]),
            None => Block::section(prose![at, " the claim is ", claim, "."], derivation),
        };
        Ok((lemma, block))
    }
}

/// A combination of zeros is 0. The letters stand for `count` values, their combination, and its weights.
fn combination_vanishes(count: usize) -> Formula {
    let t = |place| Term::from(&letter(place));
    let total = Term::add_all((0..count).map(|place| t(count + 1 + place) * t(place)));
    Formula::all((0..count).map(|place| t(place).equals(0))).and(t(count).equals(total)).implies(t(count).equals(0))
}
