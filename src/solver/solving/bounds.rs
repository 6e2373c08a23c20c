//! The moves that bound an integer, and try its values.

use itertools::Itertools;

use crate::solver::samples::{Sampler, Trial};
use crate::solver::working::Block;

use super::congruences::Congruence;
use super::{Desk, Move};
use crate::kernel::{Axiom, Goal, Point};
use crate::logic::{Builtin, Domain, Formula, Name, Property, Quantifier, Relation, Term, Variable};
use crate::solver::argument::Argument;
use crate::solver::matching::atoms;
use crate::solver::working::{Derivation, Prose, prose};
use crate::solver::{Effort, Lemma, Multiple, Phase, Prover, Search, refute, unless_stuck};

/// How many integers may be tried for one unknown, and how many of them may be left as cases.
pub(super) const MAX_SPAN: i64 = 300_000;
const MAX_CASES: usize = 130;
/// So few cases read better than an argument by inequalities.
const FEW: usize = 3;
/// So few trials are shown in a table.
const MAX_ROWS: i64 = 10;
/// A bound is sought up to this size, and up to `MAX_SPAN` among polynomials.
const MAX_BOUND: i64 = 1000;
const EVALUATION_STEPS: u64 = 20_000_000;
/// What it costs to set up the proof of a bound, which is otherwise not charged.
const ATTEMPT_STEPS: u64 = 30_000;
const BOUND: Effort = Effort::TRANSPARENT.within(6, 600_000);

/// The values that are left to an unknown between its bounds.
struct Sifted {
    x: Name,
    ends: [i64; 2],
    /// The facts about it alone, and the denial of the claim if that was used.
    own: Formula,
    denial: Formula,
    values: Vec<Term>,
    lemmas: Vec<Lemma>,
}

impl Prover<'_> {
    /// The integers from `low` to `high` at which `condition` holds of `k`, if they are few,
    /// and the lemma that `term` is one of them if it is such an integer.
    pub fn sift(
        &mut self,
        term: &Term,
        k: &Name,
        [low, high]: [i64; 2],
        condition: &Formula,
    ) -> Search<Option<(Vec<Term>, Lemma)>> {
        let (mut evaluator, mut values) = (self.context.evaluator(EVALUATION_STEPS), Vec::new());
        for value in low..=high {
            match evaluator.holds(condition, &Point::from([(k.clone(), value.into())])) {
                Ok(false) => {}
                Ok(true) if values.len() < MAX_CASES => values.push(Term::from(value)),
                _ => return Ok(None),
            }
        }
        let (letter, variable) = (Term::from(k), Variable { name: k.clone(), domain: Domain::Integer });
        let within = Formula::In { value: letter.clone(), low: low.into(), high: high.into() }.and(condition.clone());
        let other =
            Quantifier::Exists.bind(variable, within.and(Formula::all(values.iter().map(|x| letter.differs_from(x)))));
        let Formula::Quantified(bound) = &other else { return Ok(None) };
        let lemmas = [self.witness(bound, term)?, self.axiom(Axiom::Evaluate(!other.clone()))?];
        let given = self.context.theory.guarded(&within.replace(k, term))?;
        let lemma = self.by_logic(&given.implies(Formula::any(values.iter().map(|x| term.equals(x)))), &lemmas)?;
        Ok(Some((values, lemma)))
    }

    /// An integer leaves one of the remainders.
    pub fn some_remainder(&mut self, n: &Term, modulus: i64) -> Search<Lemma> {
        let [x, q] = ["x", "q"].map(Term::variable);
        let class = |x: &Term, r: i64| Formula::Congruent { left: x.clone(), right: r.into(), modulus: modulus.into() };
        let (rest, quotient) = (&x - &q * modulus, Term::call(Builtin::Floor, [&x / modulus]));
        let (_, values) =
            self.sift(&rest, &"k".into(), [0, modulus - 1], &Formula::Truth(true))?.ok_or_else(super::stuck)?;
        let mut lemmas = vec![values];
        for r in 0..modulus {
            lemmas.push(self.prove(&q.integer().and(rest.equals(r)).implies(class(&x, r)), &[])?);
        }
        let given = q.integer().and(Formula::In { value: rest, low: 0.into(), high: (modulus - 1).into() });
        let any = Formula::any((0..modulus).map(|r| class(&x, r)));
        let general = self.by_logic(&given.implies(any.clone()), &lemmas)?;
        let divided = self.prove(&x.integer().implies(given.replace(&"q".into(), &quotient)), &[])?;
        let lemmas = [self.at(&general, &"q".into(), quotient)?, divided];
        let general = self.by_logic(&x.integer().implies(any), &lemmas)?;
        self.at(&general, &"x".into(), n)
    }
}

/// Whether a fact only gives the kind of a variable, or compares it with a number.
pub(super) fn is_plain(fact: &Formula) -> bool {
    let is_bound =
        |(side, _, bound): &(Term, _, Term)| matches!(side, Term::Variable(_)) && bound.as_rational().is_some();
    matches!(fact, Formula::Is(Term::Variable(_), Property::Integer)) || fact.comparisons().iter().any(is_bound)
}

impl Desk<'_, '_, '_> {
    /// The facts that can bound something. Remainders are left to trial.
    fn comparisons(&self) -> Formula {
        Formula::all(
            self.case.facts.iter().map(|fact| fact.now.clone()).filter(|fact| Multiple::proper(fact).is_none()),
        )
    }

    /// Says why a bound holds, unless it takes just one step from one fact.
    fn justify(&mut self, bound: &Formula) {
        let given = self.comparisons();
        if given.conjuncts().contains(bound) {
            return;
        }
        // The other unknowns only make the argument longer, where it can do without them.
        let own = Formula::all(given.conjuncts().into_iter().filter(|x| x.free_variables() == bound.free_variables()));
        let mut argue =
            |given| self.prover.aside(|prover| prover.with(BOUND, |prover| prover.argue(given, bound, &[])));
        let argued = [&own, &given].into_iter().unique().find_map(|given| argue(given).ok());
        if let Some(Argument { working, used, .. }) = argued
            && (working.len() > 1 || used.iter().filter(|fact| !matches!(fact, Formula::Is(..))).count() > 1)
        {
            for place in 0..self.case.facts.len() {
                if used.contains(&self.case.facts[place].now) && !matches!(self.case.facts[place].now, Formula::Is(..))
                {
                    drop(self.name(place));
                }
            }
            self.working.extend(working);
        }
    }

    /// The least number that `term` is seen not to exceed where `given` holds, unless that seems to hold nowhere.
    fn bound(&mut self, term: &Term, given: &Formula) -> Search<Option<(i64, Lemma)>> {
        let mut attempt = |bound: i64| {
            self.prover.normaliser.budget.spend(ATTEMPT_STEPS)?;
            unless_stuck(self.prover.with(BOUND, |prover| prover.prove(&given.implies(term.at_most(bound)), &[])))
        };
        let mut first = attempt(MAX_BOUND)?.map(|lemma| (MAX_BOUND, lemma));
        if first.is_none() && atoms(given).is_empty() {
            first = attempt(MAX_SPAN)?.map(|lemma| (MAX_SPAN, lemma));
        }
        let Some(mut best) = first else { return Ok(None) };
        let (mut low, floor) = (-best.0, -best.0);
        while low < best.0 {
            // Most bounds are small.
            let middle =
                [0, 8, -1, -9].into_iter().find(|x| (low..best.0).contains(x)).unwrap_or((low + best.0).div_euclid(2));
            match attempt(middle)? {
                Some(lemma) => best = (middle, lemma),
                None => low = middle + 1,
            }
        }
        Ok((best.0 > floor).then_some(best))
    }

    /// A bound from a fact that seems to fail for all large values, and does by some rule of the solver.
    fn growth(&mut self, x: &Name, facts: &[Formula]) -> Search<Option<(i64, Lemma)>> {
        const POINTS: usize = 900;
        let (letter, context) = (Term::from(x), self.prover.context);
        for fact in facts.iter().filter(|fact| fact.mentions(x) && !is_plain(fact)) {
            let names = fact.free_variables();
            let kinds = Formula::all(
                facts.iter().filter(|part| is_plain(part) && part.free_variables().is_subset(&names)).cloned(),
            );
            let range = Goal::under(&kinds, fact).range;
            let mut sampler = Sampler::new(context.theory, &range, EVALUATION_STEPS / 20);
            let tried = sampler
                .sweep(fact, POINTS)
                .filter_map(|(point, trial)| Some((point[x].to_i64()?, trial)))
                .collect_vec();
            let last =
                tried.iter().filter(|(_, trial)| *trial == Trial::Holds).map(|(value, _)| *value).max().unwrap_or(-1);
            let given = kinds.and(letter.at_least(last + 1));
            // That one side outgrows the other is the better reason why they differ.
            let mut orders = fact
                .comparisons()
                .into_iter()
                .filter(|(_, relation, _)| *relation == Relation::Eq)
                .map(|(a, _, b)| a.above(b));
            let claim =
                orders.find(|order| refute::survives(context, &Goal::under(&given, order))).unwrap_or(!fact.clone());
            if tried.iter().any(|(value, _)| *value > 2 * last + 4)
                && let Ok((lemma, working)) = self.prover.solve(&given, &claim, Phase::Induct)
            {
                self.working
                    .push(Block::section(prose!["First, ", &claim, " for ", letter.at_least(last + 1), "."], working));
                let bounded = kinds.and(fact.clone()).implies(letter.at_most(last));
                return Ok(Some((last, self.prover.by_logic(&bounded, &[lemma])?)));
            }
        }
        Ok(None)
    }

    pub(super) fn few_values(&mut self) -> Search<Option<Move>> {
        self.values_of_one(FEW, false)?.map_or_else(|| self.values_of_one(FEW, true), |found| Ok(Some(found)))
    }

    pub(super) fn many_values(&mut self) -> Search<Option<Move>> {
        self.values_of_one(MAX_CASES, true)
    }

    /// Bounds an integer, and keeps the values at which its own conditions hold, if at most `most` are left.
    fn values_of_one(&mut self, most: usize, is_sharp: bool) -> Search<Option<Move>> {
        let facts = self.case.facts.iter().map(|fact| fact.now.clone()).collect_vec();
        let wholes = facts.iter().filter_map(|fact| match fact {
            Formula::Is(Term::Variable(name), Property::Integer) => Some(name.clone()),
            _ => None,
        });
        let (claim, mut best) = (self.with_values(&self.case.claim.clone())?, None::<Sifted>);
        for x in wholes.unique().collect_vec() {
            let (letter, is_own) = (Term::from(&x), |part: &Formula| part.free_variables().iter().eq([&x]));
            let own = Formula::all(facts.iter().filter(|fact| is_own(fact)).cloned());
            // Values at which the claim is true need no case.
            let denial = if most > FEW && is_own(&claim) && !claim.has_quantifier() {
                !claim.clone()
            } else {
                Formula::Truth(true)
            };
            let stated = Formula::all(facts.iter().filter(|fact| is_plain(fact) && is_own(fact)).cloned());
            let mut ends = Vec::new();
            for side in [letter.clone(), -letter.clone()] {
                // A bound that is stated needs no argument, so it is sharpened only to leave few cases.
                let mut sources = [
                    stated.and(denial.clone()),
                    stated.clone(),
                    self.comparisons(),
                    self.comparisons().and(denial.clone()),
                ];
                sources.rotate_left(if is_sharp && side == letter && denial == Formula::Truth(true) { 2 } else { 0 });
                let mut bound = sources.iter().unique().find_map(|given| self.bound(&side, given).ok()?);
                if bound.is_none() && most > FEW && side == letter {
                    bound = self.growth(&x, &facts)?;
                }
                let Some(bound) = bound else { break };
                ends.push(bound);
            }
            let [(high, above), (low, below)] = &ends[..] else { continue };
            let Some((values, lemma)) = self.prover.sift(&letter, &x, [-low, *high], &own.and(denial.clone()))? else {
                continue;
            };
            if values.len() <= most && best.as_ref().is_none_or(|best| values.len() < best.values.len()) {
                let lemmas = vec![above.clone(), below.clone(), lemma];
                best = Some(Sifted { x, ends: [-low, *high], own, denial, values, lemmas });
            }
        }
        let Some(sifted) = best else { return Ok(None) };
        let Sifted { x, ends: [low, high], values, .. } = &sifted;
        if self.prover.context.wants_working() {
            [Term::from(x).at_least(*low), Term::from(x).at_most(*high)].iter().for_each(|bound| self.justify(bound));
        }
        for (place, fact) in facts.iter().enumerate() {
            let is_kind = |fact: &Formula| {
                matches!(fact, Formula::Is(Term::Variable(_), Property::Integer))
                    || fact.comparisons().iter().any(|(_, _, x)| x.is_zero())
            };
            if fact.free_variables().iter().eq([x]) && !is_kind(&self.case.facts[place].seen) {
                self.name(place)?;
            }
        }
        self.lemmas.extend(sifted.lemmas.iter().cloned());
        self.working.extend(self.prover.working(|prover| Ok(sifted.working(prover))));
        Ok(Some(match &values[..] {
            [] => Move::Closed,
            _ => Move::Cases(values.iter().map(|value| Term::from(x).equals(value)).collect()),
        }))
    }
}

impl Sifted {
    fn working(&self, prover: &mut Prover) -> Derivation {
        let (x, [low, high], values) = (&Term::from(&self.x), self.ends, &self.values);
        let range = if low == high { x.equals(low) } else { Term::from(low).at_most(x).and(x.at_most(high)) };
        let is_bound = |part: &Formula| {
            part.literals().iter().any(|x| matches!(x, Formula::Is(_, Property::Integer)))
                || part.comparisons().iter().any(|(side, relation, _)| side == x && *relation != Relation::Ne)
        };
        let tests = self.own.conjuncts().into_iter().filter(|part| !is_bound(part)).collect_vec();
        let is_denied = self.denial != Formula::Truth(true);
        let opening = if is_denied { "The claim could fail only where " } else { "The conditions give " };
        if low > high {
            let words = tests.iter().find_map(|test| self.overshoot(prover, test)).unwrap_or_else(|| {
                let stated = self.own.conjuncts().into_iter().filter(|part| !matches!(part, Formula::Is(..)));
                match is_denied && prover.holds(&self.own, &!self.denial.clone()) {
                    true => {
                        prose!["The claim holds at each integer ", x, Prose::list(stated, "and").after(" with "), "."]
                    }
                    false if is_denied => prose!["So the claim fails at no integer ", x, "."],
                    false => prose!["So no integer ", x, " meets the conditions."],
                }
            });
            return vec![Block::Paragraph(words)];
        }
        let lead = prose![opening, range, "."];
        if values.len() as i64 > high - low {
            return vec![Block::Paragraph(lead)];
        }
        let left = prose![x, " = ", Prose::joined(values, ", "), "."];
        let solved = tests.iter().filter(|_| !is_denied).find_map(|test| {
            let words = Congruence::of(prover, test).ok()??.words(prover, &x.integer().and(test.clone()), test).ok()?;
            Some((words, Prose::list(tests.iter().filter(|other| *other != test), "and")))
        });
        if let Some((words, others)) = solved {
            let left = if values.is_empty() { prose!["no value."] } else { left };
            let others = if others.0.is_empty() { prose![" That"] } else { prose![" With ", others, ", that"] };
            return vec![Block::Paragraph(prose![words, " ", lead, others, " leaves ", left])];
        }
        let listed = if tests.is_empty() { prose!["the conditions"] } else { Prose::list(&tests, "and") };
        let words = match values.len() {
            0 if is_denied => prose![lead, " Trying each of these integers shows that it does not."],
            0 => prose![lead, " None of these integers meets ", listed, "."],
            _ => prose![lead, " Trying each of these integers in ", listed, " leaves ", left],
        };
        [Block::Paragraph(words)].into_iter().chain(self.trials(prover, &tests)).collect()
    }

    /// Why a comparison with a number fails from one end of an empty range on.
    fn overshoot(&self, prover: &mut Prover, test: &Formula) -> Option<Prose> {
        let (x, [low, high]) = (Term::from(&self.x), self.ends);
        let (side, relation, _) = test.comparisons().into_iter().find(|(.., bound)| bound.as_rational().is_some())?;
        let beyond = if matches!(relation, Relation::Gt | Relation::Ge) { Relation::Le } else { Relation::Ge };
        let ends = [(x.at_least(low), low), (x.at_most(high), high)];
        ends.into_iter().find_map(|(case, end)| {
            let (given, other) = (x.integer().and(case.clone()), self.denial.and(x.integer()).implies(case.clone()));
            prover.briefly(&other, &[]).ok()??;
            let excess = side.compare(beyond, prover.value(&side.replace(&self.x, end))?);
            prover.briefly(&excess.implies(!test.clone()), &[]).ok()??;
            let lemma = prover.with(BOUND, |prover| prover.prove(&given.implies(excess.clone()), &[])).ok()?;
            let line = prover.line(&given, &excess, &[lemma]).ok()?;
            Some(prose!["Otherwise ", case, ", so ", line, ", which contradicts ", test, "."])
        })
    }

    /// The sides of the tests at each value, if these are few.
    fn trials(&self, prover: &mut Prover, tests: &[Formula]) -> Option<Block> {
        let (x, [low, high], mut sides) = (Term::from(&self.x), self.ends, Vec::new());
        for test in tests {
            match test {
                Formula::Compare(a, _, b) | Formula::Divides(a, b) => sides.extend([a, b]),
                _ => return None,
            }
        }
        let sides = [&x].into_iter().chain(sides).filter(|side| side.mentions(&self.x)).unique().collect_vec();
        ((2..MAX_ROWS).contains(&(high - low)) && (2..=4).contains(&sides.len())).then_some(())?;
        let row = |at: i64| sides.iter().map(|side| Some(prose![prover.value(&side.replace(&self.x, at))?])).collect();
        let rows = (low..=high).map(row).collect::<Option<_>>()?;
        Some(Block::Table { header: sides.into_iter().map(Prose::from).collect(), rows })
    }
}
