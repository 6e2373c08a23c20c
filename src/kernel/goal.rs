//! The goal that an answer to a statement commits to.

use super::{Answer, Limit, MAX_BITS, Reason, Rejection, Theory};
use crate::logic::{
    Builtin, Content, Definition, Domain, Fate, Formula, Name, Names, Operator, Outcome, Position, Range, Series, Term,
    Variable, is_variable,
};

/// The claim is defined and true at every point of the range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub claim: Formula,
    pub range: Range,
}

impl Goal {
    fn closed(claim: Formula) -> Self {
        Self { claim, range: Range::default() }
    }

    pub(super) fn variables(&self) -> Names {
        self.range.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    /// Whether the range speaks of every variable, and of each once.
    pub(super) fn is_closed(&self) -> bool {
        let variables = self.variables();
        variables.len() == self.range.variables.len()
            && self.claim.and(self.range.formula()).free_variables().is_subset(&variables)
    }
}

/// What a deduction must show.
pub(crate) struct Duties {
    /// That the quantifiers in the range mean what they say. The hypothesis is of no use until this is known.
    pub exact: Formula,
    pub hypothesis: Formula,
    pub defined: Formula,
    pub claim: Formula,
}

impl Duties {
    pub fn formula(&self) -> Formula {
        let duty = self.hypothesis.implies(self.defined.and(self.claim.clone()));
        if self.exact == Formula::Truth(true) { duty } else { self.exact.and(duty) }
    }
}

impl Theory<'_> {
    pub fn duties(&self, goal: &Goal) -> Result<Duties, Limit> {
        let hypothesis = self.guarded(&goal.range.formula())?;
        let (mut sure, mut exact) = (Vec::new(), Formula::Truth(true));
        for condition in goal.range.formula().conjuncts() {
            let is_doubtful = |x: &&Formula| matches!(x, Formula::Quantified(_)) && self.uses_recurrence(x);
            let doubtful = Formula::all(condition.all_literals().into_iter().filter(is_doubtful).cloned());
            for literal in doubtful.conjuncts() {
                exact = exact.and(self.obligations(&literal, &goal.variables())?);
            }
            sure.extend((doubtful == Formula::Truth(true)).then_some(condition));
        }
        if exact != Formula::Truth(true) {
            exact = self.guarded(&Formula::all(sure))?.implies(exact);
        }
        let defined = self.obligations(&goal.claim, &goal.variables())?;
        Ok(Duties { exact, hypothesis, defined, claim: goal.claim.clone() })
    }

    pub(super) fn content(&self, statement: usize) -> Result<&Content, Reason> {
        let content = self.problem.statements.get(statement).and_then(|statement| statement.content.as_ref().ok());
        self.restated.get(&statement).or(content).filter(|_| self.fault(statement).is_none()).ok_or(Reason::NoStatement)
    }

    /// Whether a statement above this one gives the name a meaning.
    fn is_defined(&self, name: &str, statement: usize) -> bool {
        let function = self.problem.definitions.get(name).map(|definition| definition.clauses[0].statement);
        let place = function.or(self.problem.games.get(name).map(|game| game.statement));
        let place = place.or(self.problem.boards.get(name).map(|board| board.statement));
        place.is_some_and(|place| place < statement) || self.problem.sequences.contains_key(name)
    }

    /// Whether each name in a part of an answer means what a reader of the statement, whose variables are `own`,
    /// takes it to mean. Parameters are not printed, so each must be passed under its own name.
    pub(super) fn reads_as_printed(&self, statement: usize, own: &Names, shown: &Formula, declared: &Names) -> bool {
        let is_spare = |name: &Name| {
            is_variable(name) && !["phi", "pi", "e"].contains(&&**name) && !self.is_defined(name, statement)
        };
        let is_free = |name: &str| own.contains(name) || declared.contains(name);
        let captures = |name: &Name, x: &Term| matches!(x, Term::Apply(call) if call.parameters.contains(&name.into()));
        let is_misread = |term: &Term| match term {
            Term::Call(Builtin::Factorial | Builtin::Mod | Builtin::Bounded, _) => false,
            Term::Call(Builtin::Unchecked, _) => true,
            Term::Call(function, _) => is_free(function.name()) || self.is_defined(function.name(), statement),
            Term::Apply(call) => {
                let passes = |own: &Definition| own.parameters.iter().map(Term::from).eq(call.parameters.clone());
                let is_played = call.parameters.is_empty() && !self.problem.sequences.contains_key(&call.name);
                is_free(&call.name)
                    || !self.is_defined(&call.name, statement)
                    || !self.problem.definitions.get(&call.name).map_or(is_played, passes)
            }
            Term::Series(series) => !is_spare(&series.index) || series.body.contains(|x| captures(&series.index, x)),
            Term::Analytic(x) => !is_spare(&x.index) || x.body.contains(|inner| captures(&x.index, inner)),
            _ => false,
        };
        declared.difference(own).all(is_spare)
            && !shown.contains(is_misread)
            && shown.all_literals().into_iter().all(|literal| match literal {
                Formula::Quantified(bound) => {
                    is_spare(&bound.variable.name) && !bound.body.contains(|x| captures(&bound.variable.name, x))
                }
                _ => true,
            })
            && shown.positions().iter().all(|x| !is_free(&x.game) && self.is_defined(&x.game, statement))
    }

    /// For `Answer::Fails`, this is the goal that fails.
    pub fn goal(&self, statement: usize, answer: &Answer) -> Result<Goal, Rejection> {
        let goal = match (self.content(statement)?, answer) {
            (Content::Prove { claim, range, .. }, Answer::Holds | Answer::Fails { .. }) => {
                Goal { claim: claim.clone(), range: range.clone() }
            }
            (Content::Derive { term, range, .. }, Answer::Fails { .. }) => {
                Goal { claim: term.equals(term), range: range.clone() }
            }
            (Content::Compute(term), Answer::Fails { .. }) => Goal::closed(term.equals(term)),
            (Content::Derive { term, range, .. }, Answer::Equals(form)) if is_formula_for(term, form) => {
                Goal { claim: term.equals(form), range: range.clone() }
            }
            (Content::Compute(term), Answer::Equals(value)) if is_closed_form(value) => {
                Goal::closed(term.equals(value))
            }
            (Content::Compute(Term::Analytic(sequence)), &Answer::Diverges(fate))
                if sequence.operator == Operator::Limit && fate != Fate::Converges =>
            {
                Goal::closed(sequence.has(fate))
            }
            (Content::Find { claim, range }, Answer::Solutions(solutions)) => {
                let is_fit = |values: &Vec<Term>| {
                    values.len() == range.variables.len()
                        && values.iter().all(|value| is_closed_form(value) && value.free_variables().is_empty())
                };
                if !solutions.iter().all(is_fit) {
                    return Err(Reason::WrongAnswer.into());
                }
                let ascending = solutions.windows(2).map(|pair| precedes(&pair[0], &pair[1]));
                let solves = self.guarded(&range.formula().and(claim.clone()))?;
                let variables =
                    range.variables.iter().map(|x| Variable { domain: Domain::Real, ..x.clone() }).collect();
                let claim =
                    solves.iff(Formula::any(solutions.iter().map(|x| range.is_at(x)))).and(Formula::all(ascending));
                Goal { claim, range: Range { variables, conditions: Vec::new() } }
            }
            (Content::Find { claim, range }, Answer::Where(condition)) if is_plain(condition) => {
                let solves = self.guarded(&Formula::all(range.conditions.iter().cloned()).and(claim.clone()))?;
                Goal { claim: solves.iff(condition.clone()), range: Range { conditions: Vec::new(), ..range.clone() } }
            }
            (Content::Solve(parts), _) => self.game_goal(parts, answer).ok_or(Reason::WrongAnswer)?,
            _ => return Err(Reason::WrongAnswer.into()),
        };
        self.condition(&goal.range.formula())?;
        let mut own = goal.variables();
        let shown = match (answer, self.content(statement)?) {
            (Answer::Equals(form), _) => form.integer(),
            (Answer::Fails { at, .. }, _) => Formula::all(at.values().map(Term::integer)),
            (Answer::Solutions(all), _) => Formula::all(all.iter().flatten().map(Term::integer)),
            (Answer::Where(condition), _) => condition.clone(),
            (Answer::LosingWhen(condition), Content::Solve(parts)) => {
                // It is also given in the game's own coordinates.
                own.extend(self.problem.games[&parts[0].game].coordinates.iter().cloned());
                condition.clone()
            }
            _ => Formula::Truth(true),
        };
        // The sizes of powers and products are only estimated beforehand.
        if shown.contains(|term| matches!(term, Term::Number(x) if x.bits() >= MAX_BITS)) {
            return Err(Limit::Digits.into());
        }
        let is_sound = goal.is_closed() && self.reads_as_printed(statement, &own, &shown, &own);
        if is_sound { Ok(goal) } else { Err(Reason::WrongAnswer.into()) }
    }

    fn game_goal(&self, parts: &[Position], answer: &Answer) -> Option<Goal> {
        let rules: Vec<_> = parts.iter().map(|part| self.games.get(&part.game)).collect::<Option<_>>()?;
        match answer {
            Answer::LosingWhen(condition) if condition.positions().is_empty() => {
                let names = parts.iter().flat_map(|part| &part.coordinates).flat_map(Term::free_variables);
                let variables =
                    itertools::Itertools::unique(names).map(|name| Variable { name, domain: Domain::Natural });
                let conditions = rules.iter().zip(parts).map(|(rules, part)| rules.is_position(&part.coordinates));
                let range = Range { variables: variables.collect(), conditions: conditions.collect() };
                Some(Goal { claim: Outcome::verdict(parts, condition.clone()), range })
            }
            Answer::Position { outcome, best_move: None, .. } => Some(Goal::closed(outcome.of(parts))),
            &Answer::Position { outcome: Outcome::Winning, best_move: Some(ref best), part } => {
                let (rules, Position { game, coordinates }) = (rules.get(part)?, &parts[part]);
                let step = rules.play(coordinates, best)?;
                let left = [&parts[..part], &rules.game.parts(game, &step.target), &parts[part + 1..]].concat();
                Some(Goal::closed(Formula::all([Outcome::Winning.of(parts), step.legal, Outcome::Losing.of(&left)])))
            }
            _ => None,
        }
    }
}

/// In the order of a dictionary.
pub(super) fn precedes(first: &[Term], second: &[Term]) -> Formula {
    let pairs = first.iter().zip(second).rev();
    pairs.fold(Formula::Truth(false), |later, (a, b)| a.below(b).or(a.equals(b).and(later)))
}

fn is_plain(condition: &Formula) -> bool {
    let is_open = |literal: &&Formula| {
        matches!(literal, Formula::Quantified(_) | Formula::Outcome { .. } | Formula::SumOutcome(..))
    };
    !condition.all_literals().iter().any(is_open) && !condition.contains(|part| !is_closed_form(part))
}

/// A closed form, or for a series of varying length, a term whose own series do not vary with it.
pub(crate) fn is_formula_for(term: &Term, form: &Term) -> bool {
    let length = |series: &Series| series.low.integer().and(series.high.integer()).free_variables();
    let own = if let Term::Series(series) = term { length(series) } else { Names::new() };
    !form.contains(|part| match part {
        Term::Series(series) => own.is_empty() || !own.is_disjoint(&length(series)),
        _ => is_open(part),
    })
}

/// No sum, product, limit, derivative, power sum or function of the user's.
pub(crate) fn is_closed_form(term: &Term) -> bool {
    !term.contains(is_open)
}

fn is_open(part: &Term) -> bool {
    matches!(part, Term::Series(_) | Term::Analytic(_) | Term::Apply(_) | Term::Call(Builtin::Faulhaber, _))
}
