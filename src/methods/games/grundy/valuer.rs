//! What is known of Grundy values: by a proved closed form where there is one, and else by a table.

use std::cell::{RefCell, RefMut};

use itertools::Itertools;

use super::laws::Laws;
use super::tables::Tables;
use super::{Valued, ending, formulas, periods};
use crate::algebra::Number;
use crate::kernel::{Axiom, Budget, Evaluator, Failure, Goal, Limit, Point, Theorem};
use crate::logic::{Formula, Name, Outcome, Position, Relation, Substitution, Term};
use crate::methods::games::counterexample::{Gap, Judge};
use crate::methods::games::oracle::{Oracle, numerals};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search};

/// What a table may spend while a closed form might still be quicker.
pub(super) const GLANCE: u64 = 2_000_000;
/// What it may spend otherwise. The kernel works it out again, beside the rest of the proof.
pub(super) const THOROUGH: u64 = Budget::KERNEL / 4 * 3;
/// A table that reaches a coordinate past this gets only a glance, since it would fill the memory.
const LARGEST_TABULATED: i64 = 100_000;

/// From some heap on, adding `length` to the game's coordinate keeps the value.
pub(super) struct Period {
    pub game: Name,
    pub length: i64,
    pub repeats: Lemma,
    pub working: Derivation,
}

pub(super) struct Valuer<'t> {
    pub oracle: Oracle<'t>,
    pub laws: Search<Laws>,
    pub tables: Search<Tables>,
    /// The first that covers a position is used for it.
    pub known: Vec<Valued>,
    pub periods: Vec<Period>,
    /// Why a game has no closed form.
    pub obstacles: Vec<(Name, String)>,
    /// What each use of the table may spend.
    pub allowance: u64,
    evaluator: RefCell<Evaluator<'t>>,
}

impl<'t> Valuer<'t> {
    /// For the games of these positions. It is an error if one of them is seen not to end.
    pub fn new(context: Context<'t>, positions: &[Position]) -> Search<Self> {
        let games = positions.iter().map(|position| position.game.clone()).unique().collect_vec();
        if games.iter().any(|game| context.theory.normal_rules(game).is_none()) {
            return Err(GaveUp::stuck("Grundy values are for normal play"));
        }
        let mut oracle = Oracle::new(context);
        let laws = oracle.sparingly(|prover| Laws::find(prover, &games));
        if laws.is_err() {
            positions.iter().try_for_each(|position| ending::check(&mut oracle, position))?;
        }
        let laws = laws.map_err(|_| GaveUp::stuck("no measure was found that every move lowers"));
        let tables = oracle.sparingly(|prover| Tables::find(prover, &games));
        let tables = tables.map_err(|_| GaveUp::stuck("no bound on the choices in a move could be proved"));
        let evaluator = tables.as_ref().map_or_else(|_| oracle.evaluator(), |tables| tables.evaluator(context)).into();
        Ok(Self {
            oracle,
            laws,
            tables,
            known: Vec::new(),
            periods: Vec::new(),
            obstacles: Vec::new(),
            allowance: GLANCE,
            evaluator,
        })
    }

    pub fn prover(&mut self) -> &mut Prover<'t> {
        &mut self.oracle.prover
    }

    /// The evaluator that keeps the tables, for a question about these positions.
    pub fn table(&self, positions: &[Position], point: &Point) -> RefMut<'_, Evaluator<'t>> {
        let mut evaluator = self.evaluator.borrow_mut();
        evaluator.budget.steps = self.allowance;
        let mut coordinates = positions.iter().flat_map(|position| &position.coordinates);
        if coordinates.any(|x| evaluator.value(x, point).is_ok_and(|x| x > LARGEST_TABULATED.into())) {
            evaluator.budget.steps = GLANCE;
        }
        evaluator
    }

    /// The closed form that holds at a position wherever `given` does.
    pub fn covering(&mut self, given: &Formula, position: &Position) -> Option<usize> {
        let rules = self.oracle.rules(&position.game);
        let (at, given) = (rules.at(&position.coordinates), given.and(rules.is_position(&position.coordinates)));
        self.known.iter().position(|valued| {
            let (region, prover) = (valued.region.substitute(&at), &mut self.oracle.prover);
            valued.game == position.game && prover.truth(&region).unwrap_or_else(|| prover.holds(&given, &region))
        })
    }

    /// Looks for closed forms at these positions, first among the statements above.
    /// A small table is quicker than a theorem, so a position that it reaches needs none.
    pub fn study(&mut self, given: &Formula, positions: &[Position]) {
        let is_hard = |position: &&Position| {
            let value = self.term(&position.grundy(), &Point::new());
            matches!(value, Err(Failure::Limit(_) | Failure::Unsupported(_)))
        };
        let positions = positions.iter().filter(is_hard).collect_vec();
        for game in positions.iter().map(|position| &position.game).unique() {
            if !self.known.iter().any(|valued| valued.game == *game) {
                let (theory, statement) = (self.context().theory, self.context().statement);
                let earlier = theory.theorems().filter(|theorem| theory.may_cite(theorem, statement));
                let recalled = earlier.filter_map(|theorem| self.recall(game, theorem)).collect_vec();
                self.known.extend(recalled);
            }
        }
        for position in positions {
            let Position { game, coordinates } = position;
            if self.covering(given, position).is_some() || self.obstacles.iter().any(|(failed, _)| failed == game) {
                continue;
            }
            let pinned = self.oracle.pinned(game, &[coordinates]);
            let general = vec![None; pinned.len()];
            match self.search(game, &[pinned, general].into_iter().dedup().collect_vec()) {
                Ok(valued) => self.known.push(valued),
                Err(reason) => self.obstacles.push((game.clone(), reason.to_string())),
            }
        }
    }

    fn search(&mut self, game: &Name, pinnings: &[Vec<Option<i64>>]) -> Search<Valued> {
        let (laws, tables) = (self.laws.clone()?, self.tables.clone()?);
        let mut reasons = Vec::new();
        match self.oracle.sparingly(|prover| periods::find(prover, &laws, &tables, game)) {
            Ok(periods::Periodic { valued, length, repeats, working }) => {
                self.periods.push(Period { game: game.clone(), length, repeats, working });
                return Ok(valued);
            }
            Err(reason) => reasons.extend((self.oracle.rules(game).game.coordinates.len() == 1).then_some(reason)),
        }
        for fixed in pinnings {
            match self.oracle.sparingly(|prover| formulas::find(prover, &laws, &tables, game, fixed)) {
                Ok(valued) => return Ok(valued),
                Err(reason) => reasons.push(reason),
            }
        }
        Err(GaveUp::Stuck(reasons.iter().dedup().join("; ")))
    }

    /// A claim `grundy(G(...)) = formula`, read in the game's own coordinates.
    fn read(&self, goal: &Goal) -> Option<Claimed> {
        let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return None };
        let (call, formula) =
            [(left, right), (right, left)].into_iter().find_map(|(a, b)| Some((a.as_grundy()?, b)))?;
        let (mut renaming, mut pins) = (Substitution::new(), Vec::new());
        for (term, own) in call.arguments.iter().zip(&self.oracle.rules(&call.name).game.coordinates) {
            match term {
                Term::Variable(name) => renaming.insert(name.clone(), own.into()).is_none().then_some(())?,
                _ => pins.push(term.free_variables().is_empty().then(|| (own.clone(), term.clone()))?),
            }
        }
        let conditions = Formula::all(goal.range.conditions.clone());
        let is_plain = conditions.and(formula.integer()).positions().is_empty()
            && goal.range.variables.iter().all(|variable| renaming.contains_key(&variable.name));
        let pinned = Formula::all(pins.iter().map(|(name, value)| Term::from(name).equals(value)));
        is_plain.then(|| Claimed {
            game: call.name.clone(),
            region: pinned.and(conditions.substitute(&renaming)),
            formula: formula.substitute(&renaming),
            renaming,
            pins,
        })
    }

    fn recall(&mut self, game: &Name, theorem: &Theorem) -> Option<Valued> {
        theorem.lemma().filter(|lemma| lemma.positions().iter().any(|position| position.game == *game))?;
        let goal = self.context().theory.goal(theorem.statement(), theorem.answer()).ok()?;
        let Claimed { region, formula, renaming, pins, .. } = self.read(&goal).filter(|x| x.game == *game)?;
        let (rules, prover) = (self.oracle.rules(game), self.prover());
        let earlier = prover.axiom(Axiom::Earlier(theorem.statement())).ok()?;
        let equation = Position::new(game, &rules.coordinates()).grundy().equals(&formula);
        let (mut lemmas, mut there) = (vec![prover.instance(&earlier, &renaming).ok()?], equation.clone());
        for (name, value) in &pins {
            lemmas.push(prover.congruence(&there, name, value).ok()?);
            there = there.replace(name, value);
        }
        let claim = rules.position.and(region.clone()).implies(equation);
        let lemma = prover.with(Effort::OPAQUE, |prover| prover.prove(&claim, &lemmas)).ok()?;
        let cited = prover.citation(theorem.statement());
        let working = vec![Block::Paragraph(prose![format!("The values of {game} are known from "), cited, "."])];
        Some(Valued { game: game.clone(), region, formula, lemma, working })
    }

    /// Tries the user's own formula by induction.
    pub fn adopt(&mut self, goal: &Goal) -> Option<()> {
        let Claimed { game, region, formula, .. } = self.read(goal)?;
        let (laws, tables) = (self.laws.as_ref().ok()?, self.tables.as_ref().ok()?);
        let certify = |prover: &mut Prover| formulas::certify(prover, laws, tables, &game, &region, &formula);
        self.known.insert(0, self.oracle.sparingly(certify).ok()?);
        Some(())
    }

    pub fn reasons(&self) -> Vec<String> {
        let each = |(game, reason): &(Name, String)| format!("the values of {game} are not known in general: {reason}");
        self.obstacles.iter().map(each).collect()
    }

    /// The position with numerals for its coordinates.
    pub fn at(&self, position: &Position, point: &Point) -> Result<Position, Failure> {
        let values = position.coordinates.iter().map(|x| self.term(x, point));
        Ok(Position::new(&position.game, &numerals(&values.collect::<Result<Vec<_>, _>>()?)))
    }

    /// The closed form that holds at a point, with the value there.
    pub fn by_formula(&self, Position { game, coordinates }: &Position, point: &Point) -> Option<(usize, Number)> {
        self.known.iter().any(|valued| valued.game == *game).then_some(())?;
        let (rules, mut evaluator) = (self.oracle.rules(game), self.oracle.evaluator());
        let values = coordinates.iter().map(|x| self.term(x, point).ok()).collect::<Option<Vec<_>>>()?;
        let here: Point = rules.game.coordinates.iter().cloned().zip(values).collect();
        evaluator.holds(&rules.position, &here).ok()?.then_some(())?;
        let mut holds = |valued: &Valued| valued.game == *game && evaluator.holds(&valued.region, &here) == Ok(true);
        let place = self.known.iter().position(&mut holds)?;
        Some((place, evaluator.value(&self.known[place].formula, &here).ok()?))
    }

    /// The term with a numeral for each value that a closed form gives.
    fn looked_up(&self, term: &Term, point: &Point) -> Term {
        match term.as_grundy().and_then(|x| self.by_formula(&Position::new(&x.name, &x.arguments), point)) {
            Some((_, value)) => (&value).into(),
            None => term.map_children(&mut |child| self.looked_up(child, point)),
        }
    }

    pub fn term(&self, term: &Term, point: &Point) -> Result<Number, Failure> {
        let term = self.looked_up(term, point);
        self.table(&term.integer().positions(), point).value(&term, point)
    }

    pub fn truth(&self, formula: &Formula, point: &Point) -> Result<bool, Failure> {
        let formula = by_values(formula).map_terms(&mut |term| self.looked_up(term, point));
        self.table(&formula.positions(), point).truth(&formula, point)
    }

    /// The value of a sum of positions that have no variable.
    pub fn value(&self, parts: &[Position]) -> Search<Number> {
        self.term(&Position::value(parts), &Point::new()).map_err(|failure| self.gave_up(failure))
    }

    /// Makes sure of the values at the positions that have no variable.
    pub fn prepare(&mut self, positions: &[Position]) -> Search<()> {
        let is_closed = |position: &&Position| position.term().free_variables().is_empty();
        let closed = positions.iter().filter(is_closed).cloned().collect_vec();
        self.study(&Formula::Truth(true), &closed);
        self.allowance = THOROUGH;
        for position in closed {
            if self.term(&position.grundy(), &Point::new()) == Err(Limit::Work.into()) {
                let fault = format!("{position} is past the limit of a table of Grundy values");
                return Err(GaveUp::Invalid([fault].into_iter().chain(self.reasons()).join(", and ")));
            }
        }
        Ok(())
    }

    pub fn gave_up(&self, failure: Failure) -> GaveUp {
        match (failure, &self.tables) {
            (Failure::Unsupported(_), Err(reason)) => reason.clone(),
            (failure, _) => failure.into(),
        }
    }
}

struct Claimed {
    game: Name,
    region: Formula,
    formula: Term,
    /// From the claim's variables to the coordinates.
    renaming: Substitution,
    /// The coordinates at which the claim has numbers.
    pins: Vec<(Name, Term)>,
}

/// That a sum has value 0, as a person would put it.
pub(super) fn balanced(parts: &[Position]) -> Formula {
    match parts {
        [first, second] => first.grundy().equals(second.grundy()),
        _ => Position::value(parts).equals(0),
    }
}

/// The formula with each outcome told by Grundy values.
pub(super) fn by_values(formula: &Formula) -> Formula {
    formula.map_literals(&mut |literal| match literal.as_outcome() {
        Some((parts, Outcome::Losing)) => balanced(&parts),
        Some((parts, Outcome::Winning)) => !balanced(&parts),
        None => literal.clone(),
    })
}

impl<'t> Judge<'t> for Valuer<'t> {
    fn context(&self) -> Context<'t> {
        self.oracle.context()
    }

    fn is_solved(&self) -> bool {
        !self.known.is_empty() && self.obstacles.is_empty()
    }

    fn thresholds(&self, goal: &Goal) -> Formula {
        let each = goal.claim.and(goal.range.formula()).positions().into_iter();
        Formula::all(each.map(|x| self.oracle.rules(&x.game).is_position(&x.coordinates)))
    }

    fn decide(&self, literal: &Formula, point: &Point) -> Result<bool, Gap> {
        self.truth(literal, point).map_err(|failure| {
            let is_stray =
                |x: &Position| self.truth(&self.oracle.rules(&x.game).is_position(&x.coordinates), point) == Ok(false);
            match literal.positions().into_iter().find(is_stray).map(|stray| self.at(&stray, point)) {
                Some(Ok(stray)) if !matches!(failure, Failure::Limit(_)) => Gap::NoPosition(stray.to_string()),
                _ => failure.into(),
            }
        })
    }
}
