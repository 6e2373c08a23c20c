//! What is known of who wins: by a proved strategy where there is one, and else by exhaustive play.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::strategy::{self, Solved, Unsolved};
use super::table::{self, Row, Table};
use crate::algebra::Number;
use crate::kernel::{Answer, Axiom, Budget, Evaluator, Failure, Goal, Move, Point, Proof, Rules, Step};
use crate::logic::{Content, Formula, Name, Substitution, Term};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search};

/// A parameter up to this size is pinned to its value, which gives the simplest answer.
const LARGEST_PINNED: i64 = 1000;

pub(super) struct Oracle<'t> {
    pub prover: Prover<'t>,
    pub solved: BTreeMap<Name, Solved>,
    pub unsolved: BTreeMap<Name, Unsolved>,
    /// For exhaustive play: a bound on the choices, with its proof.
    bounds: BTreeMap<Name, (Term, Lemma)>,
}

impl<'t> Oracle<'t> {
    pub fn new(context: Context<'t>) -> Self {
        let (solved, unsolved, bounds) = Default::default();
        Self { prover: Prover::new(context), solved, unsolved, bounds }
    }

    pub fn context(&self) -> Context<'t> {
        self.prover.context
    }

    pub fn rules(&self, game: &Name) -> &'t Rules<'t> {
        self.context().theory.rules(game).expect("a statement about a faulty game is itself faulty")
    }

    pub fn evaluator(&self) -> Evaluator<'t> {
        self.context().evaluator(Budget::KERNEL)
    }

    pub fn values(&self, terms: &[Term], point: &Point) -> Result<Vec<Number>, Failure> {
        let mut evaluator = self.evaluator();
        terms.iter().map(|term| evaluator.value(term, point)).collect()
    }

    /// Whether a formula in the game's coordinates holds at a position.
    pub fn holds_at(&self, formula: &Formula, game: &Name, position: &[Number]) -> Search<bool> {
        let point = self.rules(game).game.coordinates.iter().cloned().zip(position.iter().cloned()).collect();
        self.evaluator().holds(formula, &point).map_err(GaveUp::from)
    }

    /// The parameters that have the same small value in all these positions.
    pub fn pinned(&self, game: &Name, positions: &[&[Term]]) -> Vec<Option<i64>> {
        let small = |term: &Term| {
            let value = self.evaluator().value(term, &Point::new()).ok()?.to_i64();
            value.filter(|value| (0..=LARGEST_PINNED).contains(value))
        };
        let common = |place: usize| positions.iter().map(|position| small(&position[place])).all_equal_value().ok()?;
        let parameters = table::parameters(self.rules(game)).into_iter().enumerate();
        parameters.map(|(place, is_parameter)| common(place).filter(|_| is_parameter)).collect()
    }

    /// Looks for a strategy that covers these positions. It is an error only if the game is faulty.
    pub fn study(&mut self, game: &Name, positions: &[&[Term]]) -> Search<()> {
        let pinned = self.pinned(game, positions);
        let general = vec![None; pinned.len()];
        for fixed in [pinned, general].into_iter().dedup() {
            match self.sparingly(|prover| strategy::solve(prover, game, &fixed)) {
                Ok(mut solved) => {
                    solved.verdict = self.recalled(game, &solved.verdict.formula).unwrap_or(solved.verdict);
                    self.unsolved.remove(game);
                    self.solved.insert(game.clone(), solved);
                    break;
                }
                // A cycle at other values of the parameters is no fault of the game that was asked about.
                Err(_) if self.unsolved.contains_key(game) => {}
                Err(Unsolved { reason: fault @ GaveUp::Invalid(_), .. }) => return Err(fault),
                Err(unsolved) => drop(self.unsolved.insert(game.clone(), unsolved)),
            }
        }
        Ok(())
    }

    /// A strategy's verdict from an earlier `solve`, so that a certificate proves the strategy only once.
    fn recalled(&mut self, game: &Name, verdict: &Formula) -> Option<Lemma> {
        let Context { theory, statement, .. } = self.context();
        let (place, position) = theory.theorems().find_map(|theorem| {
            let Ok(Content::Solve(parts)) = &theory.problem.statements[theorem.statement()].content else {
                return None;
            };
            let is_general = matches!(theorem.answer(), Answer::LosingWhen(_)) && theory.may_cite(theorem, statement);
            (is_general && parts.len() == 1 && parts[0].game == *game).then(|| (theorem.statement(), &parts[0]))
        })?;
        let own_names = self.own_names(game, &position.coordinates);
        self.sparingly(|prover| {
            let earlier = prover.axiom(Axiom::Earlier(place)).ok()?;
            let instance = prover.instance(&earlier, &own_names).ok()?;
            prover.with(Effort::OPAQUE, |prover| prover.prove(verdict, &[instance])).ok()
        })
    }

    /// Puts the game's own coordinates for the variables of a position.
    fn own_names(&self, game: &Name, position: &[Term]) -> Substitution {
        let pairs = position.iter().zip(self.rules(game).coordinates());
        pairs
            .filter_map(|(term, own)| if let Term::Variable(name) = term { Some((name.clone(), own)) } else { None })
            .collect()
    }

    /// Tries the user's own losing condition, in the variables of `position`, as a strategy.
    pub fn adopt(&mut self, game: &Name, position: &[Term], losing: &Formula) -> Option<()> {
        let losing = losing.substitute(&self.own_names(game, position));
        let table = Table::new(self.context(), game, &self.pinned(game, &[position])).ok()?;
        let fits = |row: &Row| {
            self.holds_at(&losing, game, &row.position.iter().copied().map_into().collect_vec()) == Ok(row.losing)
        };
        table.rows.iter().all(fits).then_some(())?;
        let (strategy, verdict) = self.sparingly(|prover| strategy::certify(prover, &table, &losing)).ok()?;
        self.solved.insert(game.clone(), Solved { strategy, verdict, table, nim: None });
        self.unsolved.remove(game).map(drop)
    }

    /// Runs a search so that steps are left for what is tried after it.
    pub fn sparingly<T>(&mut self, search: impl FnOnce(&mut Prover<'t>) -> T) -> T {
        let (context, budget, cases) = (self.context(), self.prover.normaliser.budget.clone(), self.prover.cases);
        let found = context.lend(budget.steps, |_| search(&mut self.prover));
        (self.prover.normaliser.budget, self.prover.cases) = (budget, cases);
        found
    }

    /// Why there is no strategy, with the guess if there was one.
    pub fn obstacle(&self, game: &Name) -> Option<String> {
        Some(match self.unsolved.get(game)? {
            Unsolved { guess: None, reason } => format!("no strategy was found for {game}: {reason}"),
            Unsolved { guess: Some(guess), reason } => {
                format!("small positions suggest that {game} is losing iff {guess}, but this is only a guess: {reason}")
            }
        })
    }

    /// The strategy whose region holds the position.
    pub fn strategy_at(&self, game: &Name, position: &[Number]) -> Option<&Solved> {
        self.solved.get(game).filter(|solved| self.holds_at(&solved.strategy.region, game, position) == Ok(true))
    }

    pub fn play_out(&self, game: &Name, position: &[Number]) -> Search<Row> {
        let too_large = || GaveUp::Stuck("the position is too large to play out".to_owned());
        let small: Option<Vec<_>> = position.iter().map(Number::to_i64).collect();
        table::play_out(self.context(), game, &small.ok_or_else(too_large)?)
    }

    pub fn loses(&self, game: &Name, position: &[Number]) -> Search<bool> {
        match self.strategy_at(game, position) {
            Some(solved) => self.holds_at(&solved.strategy.losing, game, position),
            None => Ok(self.play_out(game, position)?.losing),
        }
    }

    /// A move to a losing position, if there is one.
    pub fn winning_move(&self, game: &Name, position: &[Number]) -> Search<Option<Move>> {
        if let Some(solved) = self.strategy_at(game, position) {
            return Ok(solved.winning_move(self.context(), &numerals(position)));
        }
        let best = self.play_out(game, position)?.options.into_iter().find(|option| option.to_losing);
        Ok(best.map(|best| Move { family: best.family, choices: best.choices.into_iter().map_into().collect() }))
    }

    /// Where a move leads.
    pub fn target(&self, game: &Name, position: &[Number], chosen: &Move) -> Option<Vec<Number>> {
        self.values(&self.rules(game).play(&numerals(position), chosen)?.target, &Point::new()).ok()
    }

    /// What the strategy says of a position, which may have variables.
    pub fn verdict_at(&mut self, game: &Name, position: &[Term]) -> Search<Option<Lemma>> {
        let at = self.rules(game).at(position);
        self.solved.get(game).map(|solved| self.prover.instance(&solved.verdict, &at)).transpose()
    }

    /// Proves a goal that has no variable.
    pub fn finish_closed(&mut self, goal: &Goal) -> Search<Proof> {
        let lemmas = self.closed_lemmas(&self.context().theory.duties(goal)?.formula())?;
        self.prover.finish(goal, &lemmas)
    }

    /// Lemmas that decide each closed part of a formula.
    pub fn closed_lemmas(&mut self, formula: &Formula) -> Search<Vec<Lemma>> {
        let mut lemmas = self.evaluations(formula)?;
        for crate::logic::Position { game, coordinates: position } in formula.positions().iter().unique() {
            let Ok(values) = self.values(position, &Point::new()) else { continue };
            if self.holds_at(&self.rules(game).position, game, &values)? {
                lemmas.push(self.settle(game, position, &values)?);
            }
        }
        Ok(lemmas)
    }

    fn evaluations(&mut self, formula: &Formula) -> Search<Vec<Lemma>> {
        let mut lemmas = Vec::new();
        for literal in formula.literals().into_iter().unique() {
            if let Ok(truth) = self.evaluator().truth(literal, &Point::new()) {
                let fact = if truth { literal.clone() } else { !literal.clone() };
                lemmas.push(self.prover.axiom(Axiom::Evaluate(fact))?);
            }
        }
        Ok(lemmas)
    }

    /// Proves the outcome at one position.
    fn settle(&mut self, game: &Name, position: &[Term], values: &[Number]) -> Search<Lemma> {
        let verdict = Rules::verdict(game, position, Formula::Truth(self.loses(game, values)?));
        if self.strategy_at(game, values).is_some()
            && let Some(instance) = self.verdict_at(game, position)?
        {
            let mut lemmas = self.evaluations(&instance.formula)?;
            lemmas.push(instance);
            return self.prover.prove(&verdict, &lemmas);
        }
        let (bound, bounded) = self.bound(game)?;
        let (game, position) = (game.clone(), position.to_vec());
        self.prover.step(verdict, &bounded, move |from| Step::Play {
            game: game.clone(),
            position: position.clone(),
            bound: bound.clone(),
            from,
        })
    }

    /// A term in the coordinates that no legal choice exceeds.
    fn bound(&mut self, game: &Name) -> Search<(Term, Lemma)> {
        if let Some(known) = self.bounds.get(game) {
            return Ok(known.clone());
        }
        let rules = self.rules(game);
        let mut numerals = vec![2.into()];
        for transition in &rules.moves {
            transition.legal.walk(&mut |term| numerals.extend(term.as_rational()));
        }
        let largest = Term::from(numerals.into_iter().max().unwrap_or_else(|| 2.into()));
        let total = Term::add_all(rules.coordinates());
        let found = [total.clone(), &total + &largest, &largest * (&total + 1)].into_iter().find_map(|bound| {
            let bounded = self.prover.prove(&rules.bounded_by(&bound)?, &[]).ok()?;
            Some((bound, bounded))
        });
        let unbounded = || GaveUp::Stuck("no bound on the choices in a move could be proved".to_owned());
        Ok(self.bounds.entry(game.clone()).insert_entry(found.ok_or_else(unbounded)?).get().clone())
    }
}

pub(super) fn numerals(values: &[Number]) -> Vec<Term> {
    values.iter().map_into().collect()
}

/// `Euclid(25, 7)`
pub(super) fn named(game: &Name, position: &[Term]) -> String {
    format!("{game}({})", position.iter().join(", "))
}
