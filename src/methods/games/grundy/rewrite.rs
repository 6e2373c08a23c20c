//! Proofs that put closed forms and numbers in place of Grundy values and outcomes.

use itertools::Itertools;

use super::valuer::{Valuer, by_values};
use crate::kernel::{Axiom, Goal, Law, Point, Proof};
use crate::logic::{Formula, Position, Term, fresh_name};
use crate::methods::games::counterexample::Judge;
use crate::solver::{Effort, Lemma, Search};

/// How many cases the step from a formula to its rewritten form may take.
pub(super) const CASES: u32 = 3000;

/// Each term `grundy(...)` with what is to stand for it.
pub(super) type Equations = Vec<(Term, Term)>;

pub(super) fn replaced(formula: &Formula, equations: &Equations) -> Formula {
    let swap = |formula: Formula, (old, new): &(Term, Term)| formula.map_terms(&mut |term| term.swap(old, new));
    equations.iter().fold(by_values(formula), swap)
}

impl Valuer<'_> {
    /// A law of one position in the game's coordinates, at another position.
    pub fn instance(&mut self, lemma: &Lemma, position: &Position) -> Search<Lemma> {
        let at = self.oracle.rules(&position.game).at(&position.coordinates);
        self.prover().instance(lemma, &at)
    }

    pub fn law(&mut self, law: Law) -> Search<Lemma> {
        self.laws.as_ref().map_err(Clone::clone)?.cite(&mut self.oracle.prover, law)
    }

    pub fn natural(&mut self, position: &Position) -> Search<Lemma> {
        let natural = self.law(Law::Natural(position.game.clone()))?;
        self.instance(&natural, position)
    }

    /// Lemmas by which the formula is equivalent to what `replaced` makes of it, given the equations.
    pub fn equivalence(&mut self, formula: &Formula, equations: &Equations) -> Search<Vec<Lemma>> {
        let (mut lemmas, variable) = (Vec::new(), fresh_name("value", &formula.free_variables()));
        for literal in formula.literals().into_iter().unique() {
            if let Some((parts, _)) = literal.as_outcome() {
                if let [first, second] = &parts[..] {
                    lemmas.push(self.prover().fact("xor", [("a", first.grundy()), ("b", second.grundy())])?);
                }
                lemmas.push(self.law(Law::Sum(parts))?);
            }
            let mut literal = by_values(literal);
            for (old, new) in equations {
                let formula = literal.map_terms(&mut |term| term.swap(old, &Term::from(&variable)));
                if formula != literal {
                    literal = formula.replace(&variable, new);
                    let (variable, left, right) = (variable.clone(), old.clone(), new.clone());
                    lemmas.push(self.prover().axiom(Axiom::Congruence { formula, variable, left, right })?);
                }
            }
        }
        Ok(lemmas)
    }

    /// Proves a formula from lemmas that say all that matters.
    pub fn follows(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        self.prover().with(Effort::cases(CASES), |prover| prover.opaque_first(|prover| prover.prove(formula, lemmas)))
    }

    fn tabulate(&mut self, formula: &Formula) -> Search<Lemma> {
        match formula.positions().is_empty() {
            true => self.prover().axiom(Axiom::Evaluate(formula.clone())),
            false => self.tables.as_ref().map_err(Clone::clone)?.state(&mut self.oracle.prover, formula),
        }
    }

    /// Proves a true formula that has no variable.
    pub fn closed(&mut self, formula: &Formula) -> Search<Lemma> {
        let (nowhere, mut equations, mut lemmas) = (Point::new(), Equations::new(), Vec::new());
        let positions = formula.positions().into_iter().unique().collect_vec();
        for position in &positions {
            let Some((place, value)) = self.by_formula(position, &nowhere) else { continue };
            let Position { game, coordinates } = position;
            let (rules, valued) = (self.oracle.rules(game), &self.known[place]);
            let (at, general) = (rules.at(coordinates), valued.lemma.clone());
            let there = rules.position.and(valued.region.clone()).and(valued.formula.equals(&value)).substitute(&at);
            let from = [self.instance(&general, position)?, self.tabulate(&there)?];
            let equation = position.grundy().equals(&value).and(rules.is_position(coordinates));
            lemmas.push(self.follows(&equation, &from)?);
            equations.push((position.grundy(), (&value).into()));
        }
        if equations.is_empty() {
            return self.tabulate(formula);
        }
        // The kernel works out a table once for each step, so all that is left of the literals goes into one.
        let mut facts = Vec::new();
        for literal in formula.literals().into_iter().unique() {
            let Ok(truth) = self.truth(literal, &nowhere) else { continue };
            let fact = replaced(literal, &equations);
            facts.push(if truth { fact } else { !fact });
            for part in literal.as_outcome().into_iter().flat_map(|(parts, _)| parts) {
                lemmas.push(self.natural(&part)?);
                facts.push(self.oracle.rules(&part.game).is_position(&part.coordinates));
            }
        }
        lemmas.push(self.tabulate(&Formula::all(facts))?);
        lemmas.extend(self.equivalence(formula, &equations)?);
        self.follows(formula, &lemmas)
    }

    /// All of a goal's duties that can be evaluated. That the terms of a sum are defined is said with a new variable.
    pub fn evaluable(&self, goal: &Goal) -> Search<Formula> {
        let duties = self.context().theory.duties(goal)?;
        let is_evaluable = duties.formula().free_variables().iter().all(|name| goal.range.domain(name).is_some());
        Ok(if is_evaluable { duties.formula() } else { duties.hypothesis.implies(duties.claim) })
    }

    /// Proves a goal from its evaluable duties.
    pub fn conclude(&mut self, goal: &Goal, lemma: Lemma) -> Search<Proof> {
        let duty = self.context().theory.duties(goal)?.formula();
        if duty != lemma.formula {
            return self.prover().finish(goal, &[lemma]);
        }
        let last = self.prover().conjoin(&duty, &[lemma])?;
        Ok(self.prover().write_up(&last))
    }

    /// Proves a true goal that has no variable.
    pub fn finish_closed(&mut self, goal: &Goal) -> Search<Proof> {
        let lemma = self.closed(&self.evaluable(goal)?)?;
        self.conclude(goal, lemma)
    }

    /// The closed forms of the values that a formula has outside its sums, with lemmas on them.
    pub fn closed_forms(&mut self, given: &Formula, formula: &Formula) -> Search<(Equations, Vec<Lemma>)> {
        let (mut equations, mut lemmas, variables) = (Equations::new(), Vec::new(), formula.free_variables());
        for position in formula.positions().into_iter().unique() {
            let (value, free) = (position.grundy(), position.term().free_variables());
            if !free.is_subset(&variables) {
                continue;
            }
            lemmas.push(self.natural(&position)?);
            if free.is_empty() {
                let Ok(number) = self.term(&value, &Point::new()) else { continue };
                lemmas.push(self.closed(&value.equals(&number))?);
                equations.push((value, (&number).into()));
            } else if let Some(place) = self.covering(given, &position) {
                let at = self.oracle.rules(&position.game).at(&position.coordinates);
                lemmas.push(self.oracle.prover.instance(&self.known[place].lemma, &at)?);
                equations.push((value, self.known[place].formula.substitute(&at)));
            }
        }
        Ok((equations, lemmas))
    }
}
