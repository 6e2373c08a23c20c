//! The ways in which a case ends.

use itertools::Itertools;

use super::{Desk, Move, Outcome, Value};
use crate::algebra::{Ordered, Poly, linear};
use crate::kernel::{Axiom, Prop};
use crate::logic::{Formula, Relation, Term};
use crate::solver::argument::{Argument, sum_of};
use crate::solver::working::{Link, Prose, link, prose};
use crate::solver::{Effort, Phase};
use crate::solver::{Prover, Search, unless_stuck};

const ARGUMENT: Effort = Effort::TRANSPARENT.within(100, 4_000_000);
const MAX_PRINTED_TERMS: usize = 200;

impl Desk<'_, '_, '_> {
    /// Drops the facts that have become plainly true, and closes the case if one is false.
    pub(super) fn contradiction(&mut self) -> Search<Option<Move>> {
        // That a value is not whole, or not positive, is the plainest fault.
        let order = self.case.facts.iter().rev().cloned().ordered_by(|fact| !super::bounds::is_plain(&fact.seen));
        for fact in order.collect_vec() {
            match self.truth(&fact.now) {
                Some(true) => self.case.facts.retain(|other| other.now != fact.now),
                Some(false) => {
                    self.lemmas.extend(self.prover.axiom(Axiom::Evaluate(!fact.now.clone())));
                    let values = self.unseen_values(&fact.seen)?;
                    self.say(match fact.seen.free_variables().is_empty() {
                        true => prose!["That is false."],
                        false => prose![values, "This contradicts the condition ", &fact.seen, "."],
                    });
                    self.outcome = Outcome::Absurd(fact.seen);
                    return Ok(Some(Move::Closed));
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// In a search for solutions, notes the values once every unknown has a number.
    pub(super) fn record(&mut self) -> Search<Option<Move>> {
        let value = |name: &crate::logic::Name| {
            self.case.values.iter().find(|x| x.name == *name && x.term.free_variables().is_empty())
        };
        let values = self.task.unknowns.iter().map(|name| Some(value(name)?.term.clone())).collect::<Option<Vec<_>>>();
        let values = values.filter(|values| !values.is_empty());
        Ok(values.map(|values| self.task.found.push(values)).map(|()| Move::Closed))
    }

    /// "Then x = 1 and y = 2. ", for the values in a formula that have changed since they were shown.
    fn unseen_values(&mut self, formula: &Formula) -> Search<Prose> {
        let unseen = self.case.values.iter_mut().filter(|value| !value.is_seen && formula.mentions(&value.name));
        let equations = unseen.update(|value| value.is_seen = true).map(|x| Term::from(&x.name).equals(&x.term));
        let lines: Vec<_> = equations.collect_vec().iter().map(|equation| self.line(equation)).try_collect()?;
        Ok(if lines.is_empty() { prose![] } else { prose!["Then ", Prose::list(lines, "and"), ". "] })
    }

    pub(super) fn with_values(&mut self, formula: &Formula) -> Search<Formula> {
        let values = self.case.values.clone();
        values
            .iter()
            .try_fold(formula.clone(), |formula, Value { name, term, .. }| self.rewritten(&formula, &name.into(), term))
    }

    /// Whether a formula is true, or is an identity between fractions.
    fn is_plain(&mut self, formula: &Formula) -> Search<bool> {
        Ok(match formula {
            Formula::And(parts) => parts.iter().all(|part| self.is_plain(part) == Ok(true)),
            Formula::Or(parts) => parts.iter().any(|part| self.is_plain(part) == Ok(true)),
            _ if let Some(truth) = self.truth(formula) => truth,
            Formula::Compare(left, Relation::Eq, right) => {
                let poly = self.prover.poly(&(left - right))?;
                self.prover.quotient(&poly).is_ok_and(|quotient| quotient.is_zero())
            }
            _ => false,
        })
    }

    /// The values that have been found make the claim true.
    pub(super) fn confirm(&mut self) -> Search<Option<Move>> {
        let values = self.case.values.iter().map(|value| (value.name.clone(), value.term.clone())).collect();
        let claim = self.case.claim.clone();
        if self.case.facts.iter().any(|fact| fact.seen == claim) {
            if self.task.moves == 0 {
                self.say(prose!["Here ", claim, " holds by assumption."]);
            }
            return Ok(Some(Move::Closed));
        }
        if !self.is_plain(&claim.substitute(&values))? {
            return Ok(None);
        }
        let there = self.with_values(&claim)?;
        let evaluated = self.prover.axiom(Axiom::Evaluate(there.clone())).into_iter().collect_vec();
        if !self.derive(&[], &there, &evaluated)? {
            return Ok(None);
        }
        let own =
            self.case.values.iter().filter(|value| claim.mentions(&value.name)).sorted_by_key(|value| &value.name);
        self.outcome = Outcome::Values(own.map(|value| Term::from(&value.name).equals(&value.term)).collect());
        let opening = self.unseen_values(&claim)?;
        self.working.extend((!opening.0.is_empty()).then_some(crate::solver::working::Block::Paragraph(opening)));
        if there == *self.task.claim && !there.free_variables().is_empty() && self.working.is_empty() {
            let is_fraction = |x: &Term| matches!(x, Term::Div(..) | Term::Neg(_)) && x.as_rational().is_none();
            let is_identity = self.truth(&there) == Some(true) || !there.contains(is_fraction);
            match there {
                Formula::Not(_) => {}
                _ if is_identity => self.say(prose!["Multiply out."]),
                _ => self.say(prose!["Put each side over one denominator."]),
            }
        }
        self.check([self.task.claim, &claim, &there])?;
        Ok(Some(Move::Closed))
    }

    /// Works out each side of a claim: as it was set, with its pieces resolved, and with the values in it.
    fn check(&mut self, stages: [&Formula; 3]) -> Search<()> {
        match stages {
            [Formula::And(a), Formula::And(b), Formula::And(c)] | [Formula::Or(a), Formula::Or(b), Formula::Or(c)] => {
                let parts = itertools::izip!(&**a, &**b, &**c).filter(|(.., c)| self.is_plain(c) == Ok(true));
                let count = if matches!(stages[0], Formula::Or(_)) { 1 } else { a.len() };
                parts.take(count).collect_vec().into_iter().try_for_each(|(a, b, c)| self.check([a, b, c]))
            }
            [Formula::Compare(Term::Variable(_), Relation::Eq, a), _, Formula::Compare(b, ..)] if a == b => Ok(()),
            [Formula::Compare(a, relation, z), Formula::Compare(b, _, y), Formula::Compare(c, _, x)] => {
                if a.as_rational().and(z.as_rational()).is_some() {
                    self.say(prose!["That is true."]);
                    return Ok(());
                }
                let (left, right) = (self.simplified(c)?, self.simplified(x)?);
                if left == right && matches!(&left, Term::Add(terms) if terms.len() > MAX_PRINTED_TERMS) {
                    self.say(prose!["Both sides give the same polynomial, which is too long to print."]);
                    return Ok(());
                }
                let relation = if left == right { Relation::Eq } else { *relation };
                let last = |own: &Term, resolved: &Term, valued: &Term| {
                    if own.is_zero() || valued != resolved { valued.clone() } else { resolved.clone() }
                };
                let mut links = vec![link(last(a, b, c)), link(left), Link { relation, term: right, reason: prose![] }];
                links.extend([last(z, y, x), z.clone()].map(link));
                // A term that comes again needs only its last place.
                let terms = links.iter().map(|link| link.term.clone()).collect_vec();
                let mut places = 1..;
                links.retain(|link| {
                    let later = &terms[places.next().unwrap_or(0)..];
                    link.relation != Relation::Eq || (link.term != *a && !later.contains(&link.term))
                });
                let lemmas = self.lemmas.clone();
                let chain = unless_stuck(self.prover.chain_under(&self.case.known, a.clone(), links, &lemmas))?;
                self.working.extend(chain.filter(|_| a != z));
                Ok(())
            }
            [claim, _, there] => {
                let mut value = |term: &Term| self.prover.value(term).unwrap_or_else(|| term.clone());
                let values = there.map_terms(&mut value);
                self.say(prose!["In numbers, ", claim, " says that ", values, ", which is true."]);
                Ok(())
            }
        }
    }

    /// The claim is a sum of numerical multiples of the equations.
    pub(super) fn combine(&mut self) -> Search<Option<Move>> {
        let (equations, claim) = (self.equations()?, self.case.claim.clone());
        let (Formula::Compare(left, Relation::Eq, right), true) = (&claim, self.case.values.is_empty()) else {
            return Ok(None);
        };
        let polys = equations.iter().map(|x| x.poly.clone()).chain([self.prover.poly(&(left - right))?]).collect_vec();
        let monomials = polys.iter().flat_map(Poly::terms).map(|(monomial, _)| monomial).unique();
        let entry = |poly: &Poly, monomial| poly.terms().iter().find(|(own, _)| own == monomial).map(|x| x.1.clone());
        let rows =
            monomials.map(|x| polys.iter().map(|poly| entry(poly, x).map_or(Poly::zero(), Into::into)).collect());
        let Some(weights) = linear::solve(rows.collect()) else { return Ok(None) };
        let parts = weights.into_iter().zip(&equations).filter(|(weight, _)| !weight.is_zero());
        let parts = parts.sorted_by_key(|(_, equation)| equation.place).map(|(weight, equation)| {
            let times = weight.numerator.scale(&weight.denominator.leading_coefficient().inverse());
            (times, equation.place)
        });
        let parts = parts.collect_vec();
        let formulas = parts.iter().map(|(times, place)| (times.clone(), self.case.facts[*place].now.clone()));
        let formulas = formulas.collect_vec();
        let is_solved = |x: &Formula| matches!(x, Formula::Compare(Term::Variable(_), ..));
        if parts.is_empty()
            || formulas.iter().any(|(_, formula)| is_solved(formula))
            || !self.derive(&formulas.iter().map(|(_, formula)| formula).collect_vec(), &claim, &[])?
        {
            return Ok(None);
        }
        parts.iter().try_for_each(|(_, place)| self.name(*place).map(drop))?;
        let (words, total) = match &formulas[..] {
            [(_, only)] => (
                prose!["Collect the terms of ", only],
                polys[..]
                    .iter()
                    .find(|x| x.primitive() == polys[polys.len() - 1].primitive())
                    .cloned()
                    .unwrap_or_default(),
            ),
            _ => sum_of(self.prover, &formulas)?,
        };
        let is_same = self.prover.normaliser.prop(self.task.claim)? == self.prover.normaliser.prop(&claim)?;
        let claim = if is_same { self.task.claim.clone() } else { claim };
        let (sum, end) = (self.prover.collected(&total, Relation::Eq), self.line(&claim)?);
        let middle = match sum.to_string() == claim.to_string() || formulas.iter().any(|(_, given)| *given == sum) {
            true => prose![],
            false => prose![self.prover.line(&self.case.known, &sum, &[])?, ", so "],
        };
        if let ([(_, only)], Formula::Compare(left, _, right)) = (&formulas[..], &claim)
            && left.contains(|x| matches!(x, Term::Apply(_)))
            && let value = self.simplified(left)?
            && !value.contains(|x| matches!(x, Term::Apply(_)))
        {
            let (meaning, found) = (self.line(&left.equals(&value))?, self.line(&value.equals(right))?);
            self.say(prose!["By definition, ", meaning, ". From ", only, " we get ", found, ", so ", end, "."]);
            return Ok(Some(Move::Closed));
        }
        self.say(match &formulas[..] {
            [(_, only)] if middle.0.is_empty() => prose!["From ", only, " we get ", end, "."],
            _ => prose![words, ". This gives ", middle, end, "."],
        });
        Ok(Some(Move::Closed))
    }

    pub(super) fn argue_briefly(&mut self) -> Search<Option<Move>> {
        self.hand_over(|prover, facts, claim| prover.with(Effort::cases(2), |prover| prover.argue(facts, claim, &[])))
    }

    pub(super) fn argue(&mut self) -> Search<Option<Move>> {
        self.hand_over(|prover, facts, claim| prover.with(ARGUMENT, |prover| prover.argue(facts, claim, &[])))
    }

    pub(super) fn appeal(&mut self) -> Search<Option<Move>> {
        self.hand_over(|prover, facts, claim| {
            let (lemma, working) = prover.solve(facts, claim, Phase::Induct)?;
            Ok(Argument { lemma, working, used: facts.conjuncts() })
        })
    }

    /// Alternatives, without the comparisons of numbers that the values have settled.
    fn still_open(&mut self, claim: Formula) -> Formula {
        let Formula::Or(alternatives) = &claim else { return claim };
        let mut is = |part: &Formula, truth: Prop| self.prover.normaliser.prop(part).is_ok_and(|prop| prop == truth);
        Formula::any(alternatives.iter().map(Formula::conjuncts).filter_map(|parts| {
            let is_possible = !parts.iter().any(|part| is(part, Prop::FALSE));
            is_possible.then(|| Formula::all(parts.into_iter().filter(|part| !is(part, Prop::TRUE))))
        }))
    }

    /// Leaves the facts as they now stand to another prover, unless they stand as they were set.
    fn hand_over(&mut self, other: fn(&mut Prover, &Formula, &Formula) -> Search<Argument>) -> Search<Option<Move>> {
        if self.task.moves == 0 && self.task.unknowns.is_empty() {
            return Ok(None);
        }
        let claim = self.case.claim.clone();
        let there = self.with_values(&claim)?.map_terms(&mut |term| self.prover.collect_brackets(term));
        let there = self.still_open(there);
        let facts = Formula::all(self.case.facts.iter().map(|fact| fact.now.clone()));
        let Argument { lemma, working, used } = other(self.prover, &facts, &there)?;
        self.lemmas.push(lemma);
        for place in 0..self.case.facts.len() {
            if used.contains(&self.case.facts[place].now) && !matches!(self.case.facts[place].now, Formula::Is(..)) {
                self.name(place)?;
            }
        }
        if there != *self.task.claim && there != Formula::Truth(false) {
            let values = self.unseen_values(&claim)?;
            self.say(prose![values, "It remains to show that ", there, "."]);
        }
        self.working.extend(working);
        Ok(Some(Move::Closed))
    }
}
