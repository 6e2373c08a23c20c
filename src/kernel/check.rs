//! Checks an entry of a certificate. This is the only place where a `Theorem` is made.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    Answer, Axiom, Budget, Entry, Evaluator, Failure, Goal, Limit, Literal, Normaliser, Point, Proof, Prop, Rules,
    Signed, Step, Summand, Theory, fact, induction_step,
};
use crate::algebra::Poly;
use crate::logic::{Content, Formula, Range, Substitution, Term};

/// An answer to a statement that the kernel has accepted.
#[derive(Clone, Debug)]
pub(crate) struct Theorem {
    statement: usize,
    answer: Answer,
    lemma: Option<Formula>,
    facts: Facts,
    length: usize,
    /// The places of the assumptions that it rests on.
    pub(super) assumptions: BTreeSet<usize>,
}

type Facts = BTreeSet<&'static str>;

impl Theorem {
    pub fn statement(&self) -> usize {
        self.statement
    }

    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// The steps in its proof.
    pub fn length(&self) -> usize {
        self.length
    }

    /// What later proofs may cite.
    pub fn lemma(&self) -> Option<&Formula> {
        self.lemma.as_ref()
    }

    /// The library facts that it rests on, other than definitions.
    pub fn facts(&self) -> &BTreeSet<&'static str> {
        &self.facts
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{reason}", .step.map(|step| format!("step {step}: ")).unwrap_or_default())]
pub(crate) struct Rejection {
    pub step: Option<usize>,
    pub reason: Reason,
}

impl Rejection {
    pub fn is_limit(&self) -> bool {
        matches!(self.reason, Reason::Evaluation(Failure::Limit(_)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Reason {
    #[error("the source has no such statement, or it has an error")]
    NoStatement,
    #[error("the answer is not of the kind that the statement asks for")]
    WrongAnswer,
    #[error("it cites a step or formula that does not come before it")]
    Dangling,
    #[error("its conclusion does not follow from the cited steps by logic")]
    DoesNotFollow,
    #[error("the combination is not absurd")]
    NotAbsurd,
    #[error("the cited step is not the premise that the rule needs")]
    WrongPremise,
    #[error("the rule does not apply to what it is given")]
    WrongShape,
    #[error("the library has no fact of that name")]
    NoSuchFact,
    #[error("it cites a statement that has not been proved before this one")]
    NotProvedEarlier,
    #[error("it cites an assumption that the statement does not rest on")]
    NotAssumed,
    #[error("it lacks a sound example of each sequence, with a proof of each assumption")]
    NoExample,
    #[error("the last step does not state the goal")]
    NotTheGoal,
    #[error("the claim evaluates to false")]
    EvaluatesToFalse,
    #[error("the point is not a counterexample")]
    NoCounterexample,
    #[error(transparent)]
    Evaluation(#[from] Failure),
}

impl From<Limit> for Reason {
    fn from(limit: Limit) -> Self {
        Self::Evaluation(limit.into())
    }
}

impl<T: Into<Reason>> From<T> for Rejection {
    fn from(reason: T) -> Self {
        Self { step: None, reason: reason.into() }
    }
}

fn require(condition: bool, reason: Reason) -> Result<(), Reason> {
    if condition { Ok(()) } else { Err(reason) }
}

impl Theory<'_> {
    /// On success, later statements may cite the theorem.
    pub fn check(&mut self, entry: &Entry) -> Result<Theorem, Rejection> {
        let theorem = self.verify(entry)?;
        self.recall(theorem.clone());
        Ok(theorem)
    }

    pub fn verify(&self, Entry { statement, answer, proof }: &Entry) -> Result<Theorem, Rejection> {
        let goal = self.goal(*statement, answer)?;
        let (mut facts, mut lemma, mut answer) = (Facts::new(), None, answer.clone());
        match (&mut answer, self.content(*statement)?) {
            (Answer::Fails { at, suggestions }, _) => {
                facts = self.refute(*statement, &goal, at, proof)?;
                let own = goal.variables();
                for suggestion in suggestions {
                    let goal = Goal { claim: suggestion.claim.clone(), range: suggestion.range.clone() };
                    let shown = goal.claim.and(goal.range.formula());
                    let is_clear = self.reads_as_printed(*statement, &own, &shown, &goal.variables());
                    require(goal.is_closed() && is_clear && !shown.hides_a_domain(), Reason::WrongAnswer)?;
                    self.condition(&goal.range.formula())?;
                    self.establish(*statement, &goal, &suggestion.proof)?;
                }
            }
            (Answer::Solutions(listed), Content::Find { claim, range }) if matches!(proof, Proof::Evaluation) => {
                self.find(claim, range, listed)?;
            }
            _ => {
                facts = self.establish(*statement, &goal, proof)?;
                let duties = self.duties(&goal)?;
                // Evaluation skips a point where a recurrence in a condition is undefined, and `hypothesis` does not.
                let exact = matches!(proof, Proof::Deduction { .. }) || !self.uses_recurrence(&duties.hypothesis);
                lemma = exact.then(|| duties.hypothesis.implies(duties.claim));
            }
        }
        let length = if let Proof::Deduction { steps, .. } = proof { steps.len() } else { 0 };
        Ok(Theorem {
            statement: *statement,
            answer,
            lemma,
            facts,
            length,
            assumptions: self.setting(*statement).assumptions,
        })
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self, Budget::new(Budget::KERNEL))
    }

    pub fn establish(&self, statement: usize, goal: &Goal, proof: &Proof) -> Result<Facts, Rejection> {
        let Proof::Deduction { formulas, steps } = proof else {
            require(matches!(proof, Proof::Evaluation), Reason::WrongShape)?;
            let all =
                self.evaluator().enumerate(&goal.range, &Point::new(), &mut |e, point| e.truth(&goal.claim, point))?;
            require(all, Reason::EvaluatesToFalse)?;
            return Ok(Facts::new());
        };
        let normaliser = Normaliser::new(self, Budget::new(Budget::KERNEL));
        let mut deduction =
            Deduction { normaliser, statement, formulas: Vec::new(), proved: Vec::new(), facts: Facts::new() };
        for formula in formulas {
            deduction.list(formula)?;
        }
        for (place, step) in steps.iter().enumerate() {
            let line = deduction.step(step).map_err(|reason| Rejection { step: Some(place), reason })?;
            deduction.proved.push(line);
        }
        let (mut duties, last) = (self.duties(goal)?, deduction.proved.last().map(|last| last.prop));
        if last != Some(deduction.normaliser.prop(&duties.formula())?) {
            duties.defined = self.whole_obligations(&goal.claim, &goal.variables())?;
        }
        if last != Some(deduction.normaliser.prop(&duties.formula())?) {
            return Err(Rejection { step: steps.len().checked_sub(1), reason: Reason::NotTheGoal });
        }
        Ok(deduction.facts)
    }

    /// What a deduction must prove for the goal to fail at a point.
    pub fn negation(&self, goal: &Goal, at: &Substitution) -> Result<Goal, Limit> {
        let mut claim = goal.claim.substitute(at);
        // Evaluation cannot tell that these have no value, so a deduction may.
        if claim.contains(|term| term.is_limit() || term.is_transcendental()) {
            claim = self.guarded(&claim)?;
        }
        Ok(Goal { claim: goal.range.formula().substitute(at).and(!claim), range: Range::default() })
    }

    pub(super) fn refute(
        &self,
        statement: usize,
        goal: &Goal,
        at: &Substitution,
        proof: &Proof,
    ) -> Result<Facts, Rejection> {
        if !self.setting(statement).sequences.is_empty() {
            let Proof::Example(example) = proof else { return Err(Reason::NoExample.into()) };
            return self.refute_by_example(statement, goal, at, example);
        }
        require(
            at.keys().eq(goal.range.variables.iter().map(|variable| &variable.name).sorted()),
            Reason::WrongAnswer,
        )?;
        let (mut evaluator, mut point) = (self.evaluator(), Point::new());
        for (name, value) in at {
            point.insert(name.clone(), evaluator.value(value, &Point::new())?);
        }
        let (plays, others): (&[_], &[_]) = match proof {
            Proof::Evaluation => (&[], &[]),
            Proof::Plays { plays, others } => (plays, others),
            _ => return self.establish(statement, &self.negation(goal, at)?, proof),
        };
        plays.iter().try_for_each(|play| evaluator.replay(play))?;
        if !others.is_empty() {
            let (Content::Derive { term, .. } | Content::Compute(term)) = self.content(statement)? else {
                return Err(Reason::WrongShape.into());
            };
            let mut other = self.evaluator();
            others.iter().try_for_each(|play| other.replay(play))?;
            let is_inside = evaluator.admits(&goal.range, &point)? && other.admits(&goal.range, &point)?;
            require(
                is_inside && evaluator.value(term, &point)? != other.value(term, &point)?,
                Reason::NoCounterexample,
            )?;
            return Ok(Facts::new());
        }
        require(
            evaluator.admits(&goal.range, &point)? && !evaluator.holds(&goal.claim, &point)?,
            Reason::NoCounterexample,
        )?;
        Ok(Facts::new())
    }

    fn find(&self, claim: &Formula, range: &Range, listed: &[Vec<Term>]) -> Result<(), Reason> {
        let found = self.evaluator().solutions(claim, range)?;
        let listed =
            listed.iter().map(|solution| solution.iter().filter_map(Term::as_rational).map(Into::into).collect_vec());
        require(found.into_iter().eq(listed), Reason::EvaluatesToFalse)
    }
}

/// A formula with its normal form.
#[derive(Clone)]
struct Line {
    formula: Formula,
    prop: Prop,
}

struct Listed {
    line: Line,
    /// For a comparison, its left side minus its right.
    difference: Option<Poly>,
}

struct Deduction<'t> {
    normaliser: Normaliser<'t>,
    statement: usize,
    formulas: Vec<Listed>,
    proved: Vec<Line>,
    facts: Facts,
}

impl Deduction<'_> {
    fn line(&mut self, formula: Formula) -> Result<Line, Reason> {
        self.normaliser.budget.weigh(&formula)?;
        Ok(Line { prop: self.normaliser.prop(&formula)?, formula })
    }

    fn list(&mut self, formula: &Formula) -> Result<(), Reason> {
        let listed = if let Formula::Compare(left, relation, right) = formula {
            let difference = self.normaliser.poly(left)? - self.normaliser.poly(right)?;
            let prop = self.normaliser.compare(difference.clone(), *relation);
            Listed { line: Line { formula: formula.clone(), prop }, difference: Some(difference) }
        } else {
            Listed { line: self.line(formula.clone())?, difference: None }
        };
        self.formulas.push(listed);
        Ok(())
    }

    fn listed(&self, Literal(number): Literal) -> Result<&Listed, Reason> {
        self.formulas.get((number.unsigned_abs() as usize).wrapping_sub(1)).ok_or(Reason::Dangling)
    }

    fn literal(&self, literal: Literal) -> Result<Line, Reason> {
        let line = self.listed(literal)?.line.clone();
        Ok(if literal.0 > 0 { line } else { Line { formula: !line.formula, prop: !line.prop } })
    }

    fn clause(&mut self, literals: impl Iterator<Item = Literal>) -> Result<Line, Reason> {
        let lines: Vec<_> = literals.map(|literal| self.literal(literal)).try_collect()?;
        let prop = self.normaliser.any(lines.iter().map(|line| line.prop));
        Ok(Line { formula: Formula::Or(lines.into_iter().map(|line| line.formula).collect()), prop })
    }

    fn earlier(&self, place: usize) -> Result<&Line, Reason> {
        self.proved.get(place).ok_or(Reason::Dangling)
    }

    fn premise(&mut self, place: usize, needed: Option<Formula>) -> Result<(), Reason> {
        let needed = self.normaliser.prop(&needed.ok_or(Reason::WrongShape)?)?;
        require(self.earlier(place)?.prop == needed, Reason::WrongPremise)
    }

    fn factors(&mut self, Summand { times, of }: &Summand) -> Result<Vec<Signed>, Reason> {
        let mut factors = vec![Signed::multiplier(self.normaliser.poly(times)?)];
        for &literal in of {
            let (Formula::Compare(_, relation, _), Some(difference)) =
                (self.literal(literal)?.formula, &self.listed(literal)?.difference)
            else {
                return Err(Reason::WrongShape);
            };
            factors.push(Signed::comparison(difference, relation));
        }
        Ok(factors)
    }

    fn step(&mut self, step: &Step) -> Result<Line, Reason> {
        let theory = self.normaliser.theory;
        match step {
            Step::Logic { one_of, from } => {
                let clause = self.clause(one_of.iter().copied())?;
                let premises = from.iter().map(|&place| Ok(self.earlier(place)?.prop));
                let assumed = premises.chain([Ok(!clause.prop)]).collect::<Result<_, Reason>>()?;
                require(self.normaliser.contradictory(assumed)?, Reason::DoesNotFollow)?;
                Ok(clause)
            }
            Step::Combine(summands) => {
                let products: Vec<_> = summands.iter().map(|summand| self.factors(summand)).try_collect()?;
                require(self.normaliser.combine(&products)?.is_absurd(), Reason::NotAbsurd)?;
                self.clause(
                    summands.iter().flat_map(|summand| &summand.of).map(|literal| -literal.0).unique().map(Literal),
                )
            }
            Step::Instance { of, with } => {
                let formula = self.earlier(*of)?.formula.clone();
                self.normaliser.budget.weigh(&formula)?;
                self.line(formula.substitute(with))
            }
            Step::Induction { claim, measure, instances, from } => {
                let copied = claim.and(measure.integer());
                instances.iter().try_for_each(|_| self.normaliser.budget.weigh(&copied))?;
                self.premise(*from, Some(induction_step(claim, measure, instances)))?;
                self.line(claim.clone())
            }
            Step::Obtain { formula, name, conclusion, from } => {
                let Formula::Quantified(bound) = formula else { return Err(Reason::WrongShape) };
                let whole = bound.witnessed().implies(conclusion.clone());
                self.normaliser.budget.weigh(&whole)?;
                require(!whole.mentions(name) && !formula.mentions(name), Reason::WrongShape)?;
                self.premise(*from, Some(theory.witness(bound, &name.into())?.implies(conclusion.clone())))?;
                self.line(whole)
            }
            Step::Strategy { strategy, from } => {
                let rules = theory.rules(&strategy.game).ok_or(Reason::WrongShape)?;
                strategy.moves.iter().try_for_each(|_| self.normaliser.budget.weigh(&strategy.losing))?;
                self.premise(*from, rules.obligations(strategy).map(|duties| duties.formula()))?;
                let verdict = Rules::verdict(&strategy.game, &rules.coordinates(), strategy.losing.clone());
                self.line(rules.position.and(strategy.region.clone()).implies(verdict))
            }
            Step::Play { game, position, bound, from } => {
                let rules = theory.rules(game).ok_or(Reason::WrongShape)?;
                self.premise(*from, rules.bounded_by(bound))?;
                let mut evaluator = Evaluator::new(theory, self.normaliser.budget.clone());
                let loses = rules.loses(position, bound, &mut evaluator, &mut |_, _| {})?;
                self.normaliser.budget = evaluator.budget;
                self.line(Rules::verdict(game, position, Formula::Truth(loses)))
            }
            Step::Grundy { law, measures, from } => {
                self.premise(*from, theory.descent(measures))?;
                self.line(theory.law(law, measures).ok_or(Reason::WrongShape)?)
            }
            Step::Tabulate { formula, choices, from } => {
                self.premise(*from, theory.confinement(choices))?;
                let mut evaluator = Evaluator::new(theory, self.normaliser.budget.clone());
                evaluator.choices = choices.clone().into();
                require(evaluator.truth(formula, &Point::new())?, Reason::EvaluatesToFalse)?;
                self.normaliser.budget = evaluator.budget;
                self.line(formula.clone())
            }
            Step::Invariant { invariant, from } => {
                invariant.weights.iter().try_for_each(|_| self.normaliser.budget.weigh(&invariant.relation))?;
                let duties = theory.bookkeeping(invariant)?;
                self.premise(*from, Some(duties.premise()))?;
                self.line(duties.conclusion)
            }
            Step::Axiom(axiom) => {
                let formula = theory.axiom(axiom, self.statement, &mut self.normaliser.budget)?;
                match axiom {
                    Axiom::Fact { name, .. } => self
                        .facts
                        .extend(fact(name).filter(|f| f.standing != super::Standing::Definition).map(|f| f.name)),
                    Axiom::Earlier(earlier) => self.facts.extend(theory.theorems[earlier].facts()),
                    _ => {}
                }
                self.line(formula)
            }
        }
    }
}
