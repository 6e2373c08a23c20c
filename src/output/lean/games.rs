//! The rules `strategy` and `play`, and the legality of a winning move.

use itertools::Itertools;

use super::script::{Expr, Local, apply};
use super::shape::{all, any, implies, not, opposite};
use super::steps::{Line, Replay};
use super::table::number;
use super::{Exported, Obstacle};
use crate::algebra::Number;
use crate::kernel::{Bounds, Budget, Evaluator, Move, Rules, Strategy, Transition};
use crate::logic::{Formula, Name, Outcome, Term};

/// The positions and choices that Lean's kernel can try in about a minute.
const MAX_TRIALS: u64 = 40_000;

pub(super) fn choices(rules: &Rules, family: usize) -> Vec<Name> {
    rules.game.moves[family].choices.variables.iter().map(|choice| choice.name.clone()).collect()
}

impl Replay<'_> {
    /// As `Rules::play`, with the tidied rules that Lean has.
    pub fn played(&self, game: &Name, rules: &Rules, position: &[Term], chosen: &Move) -> Transition {
        let Transition { legal, target } = &self.glossary().games[game].moves[chosen.family];
        let mut values = rules.at(position);
        values.extend(choices(rules, chosen.family).into_iter().zip(chosen.choices.iter().cloned()));
        Transition { legal: legal.substitute(&values), target: target.iter().map(|x| x.substitute(&values)).collect() }
    }

    fn meanings(&mut self, terms: &[Term]) -> Exported<Vec<Expr>> {
        terms.iter().map(|term| self.reflector.meaning(term)).collect()
    }

    pub fn families(&mut self, game: &Name, rules: &Rules) -> Exported<Vec<Expr>> {
        let glossary = self.glossary();
        let family = |(place, Transition { legal, target }): (usize, &Transition)| {
            let choices = self.reflector.table.variables(&choices(rules, place));
            Ok(apply!("Family.mk", choices, self.meanings(target)?, self.reflector.holds(legal)?))
        };
        glossary.games[game].moves.iter().enumerate().map(family).collect()
    }

    pub fn rules(&mut self, rules: &Rules, families: &[Expr]) -> Expr {
        apply!(
            "Rules.mk",
            rules.game.misere,
            self.reflector.table.variables(&rules.game.coordinates),
            families.to_vec()
        )
    }

    /// A proof for every point, as a function of the coordinates and a family's choices.
    pub fn for_each_move(&mut self, rules: &Rules, family: usize, valid: Expr) -> Expr {
        let choices = self.reflector.table.variables(&choices(rules, family));
        let point = apply!("assign", self.position(rules), choices, Local::Choices);
        Local::Arguments.to(Local::Choices.to(valid.applied_to([point])))
    }

    fn position(&mut self, rules: &Rules) -> Expr {
        apply!("assign", apply!("origin"), self.reflector.table.variables(&rules.game.coordinates), Local::Arguments)
    }

    fn picks(&mut self, moves: &[Move]) -> Exported<Vec<Expr>> {
        moves.iter().map(|chosen| Ok(apply!("Pick.mk", chosen.family, self.meanings(&chosen.choices)?))).collect()
    }

    pub fn strategy(&mut self, rules: &Rules, strategy: &Strategy, obligations: &Line) -> Exported<Line> {
        let Strategy { game, region, losing, measure, ties, moves, spare_moves } = strategy;
        let measures = [measure].into_iter().chain(ties).cloned().collect_vec();
        let (here, inside) = (rules.coordinates(), rules.position.and(region.clone()));
        let (spare, stuck) =
            if rules.game.misere { (spare_moves, losing.clone()) } else { (moves, not(losing.clone())) };
        let families = self.families(game, rules)?;
        let plan = apply!("Plan.mk", self.rules(rules, &families), self.reflector.holds(&inside)?);
        let plan = plan.applied_to([self.reflector.holds(losing)?, self.meanings(&measures)?.into()]);
        let plan = plan.applied_to([self.picks(moves)?.into(), self.picks(spare)?.into()]);
        let wins = moves.iter().map(|chosen| self.played(game, rules, &here, chosen));
        let wins = any(wins.map(|step| all([step.legal, losing.substitute(&rules.at(&step.target))])));
        let mut duties = Vec::new();
        for (place, Transition { legal, target }) in self.glossary().games[game].moves.iter().enumerate() {
            let there = rules.at(target);
            let lower = measures.iter().map(|measure| measure.substitute(&there)).collect_vec();
            let precedes = (lower.iter().zip(&measures))
                .rfold(Formula::Truth(false), |later, (a, b)| any([a.below(b), all([a.equals(b), later])]));
            let safe = implies(losing.clone(), not(losing.substitute(&there)));
            let reach = implies(not(losing.clone()), wins.clone());
            let met = all([inside.substitute(&there), all(lower.iter().map(Term::natural)), precedes, safe, reach]);
            let met = self.valid(&implies(inside.clone(), implies(legal.clone(), met)), obligations)?;
            duties.push(apply!("duty", &plan, &families[place], self.for_each_move(rules, place, met)));
        }
        let options = any(spare.iter().map(|chosen| self.played(game, rules, &here, chosen).legal));
        let has_move = self.valid(&implies(inside.clone(), implies(stuck, options)), obligations)?;
        let has_move = Local::Arguments.to(has_move.applied_to([self.position(rules)]));
        let is = |outcome| Formula::Outcome { game: game.clone(), position: here.clone().into(), outcome };
        let verdict = all([is(Outcome::Losing).iff(losing.clone()), is(Outcome::Winning).iff(not(losing.clone()))]);
        let proof = apply!("strategy", plan, duties, has_move, self.reflector.values(&here)?);
        self.at_each_point(implies(inside, verdict), proof)
    }

    /// The rules as a program. `bounds` has those of each family's choices, and `confined` proves them.
    pub fn runnable(&mut self, game: &Name, rules: &Rules, bounds: &[Vec<Bounds>], confined: &Line) -> Exported<Expr> {
        let frame = [self.reflector.table.variables(&rules.game.coordinates).into(), self.test(&rules.position)?];
        let mut families = Vec::new();
        for (place, Transition { legal, target }) in self.glossary().games[game].moves.iter().enumerate() {
            let (mut ranges, mut within) = (Vec::new(), Formula::Truth(true));
            for (choice, Bounds { low, high }) in choices(rules, place).iter().zip(&bounds[place]).rev() {
                let slot = self.reflector.table.variable(choice);
                ranges.insert(0, apply!("Choice.mk", slot).applied_to(self.calculations([low, high])?));
                within = all([Formula::In { value: choice.into(), low: low.clone(), high: high.clone() }, within]);
            }
            let within = self.valid(&implies(rules.position.clone(), implies(legal.clone(), within)), confined)?;
            let family = [ranges.into(), self.calculations(target)?.into(), self.test(legal)?];
            let playable = apply!("playable").applied_to(frame.clone()).applied_to(family);
            families.push(playable.applied_to([self.for_each_move(rules, place, within)]));
        }
        Ok(apply!("Runnable.mk", rules.game.misere).applied_to(frame).applied_to([families.into()]))
    }

    pub fn play(&mut self, game: &Name, start: &[Term], bound: &Term, bounded: &Line) -> Exported<Line> {
        let rules = self.theory.rules(game).ok_or(Obstacle::Unmatched)?;
        let each = Bounds { low: opposite(bound), high: bound.clone() };
        let bounds = rules.game.moves.iter().map(|family| vec![each.clone(); family.choices.variables.len()]);
        let runnable = self.runnable(game, rules, &bounds.collect_vec(), bounded)?;
        let mut evaluator = Evaluator::new(self.theory, Budget::new(Budget::KERNEL));
        let mut settled = Vec::new();
        let loses = rules
            .loses(start, bound, &mut evaluator, &mut |position, loses| settled.push((position.to_vec(), loses)))?;
        let (mut outcomes, mut trials) = (apply!("noOutcomes", &runnable), 0u64);
        for (position, loses) in settled {
            let point = rules.game.coordinates.iter().cloned().zip(position.iter().cloned()).collect();
            let size = evaluator.value(bound, &point)?.max(Number::zero()).floor().to_i64().ok_or(Obstacle::TooLong)?;
            let width = size.unsigned_abs().saturating_mul(2).saturating_add(1);
            let tried =
                rules.game.moves.iter().map(|family| width.saturating_pow(family.choices.variables.len() as u32));
            trials = tried.fold(trials, u64::saturating_add);
            outcomes = apply!("settle", &runnable, outcomes, position.iter().map(number).collect_vec(), loses);
        }
        if trials > MAX_TRIALS {
            return Err(Obstacle::TooLong);
        }
        self.calculator.played.insert(game.clone(), [runnable, outcomes]);
        let verdict = Rules::verdict(game, start, Formula::Truth(loses));
        let proof = apply!("evaluation", apply!("Check.test", self.test(&verdict)?));
        self.given(verdict, proof)
    }

    /// That the game allows this move from a position with no variable.
    pub fn legal_move(&mut self, game: &Name, position: &[Term], chosen: &Move, premise: &Line) -> Exported<Expr> {
        let rules = self.theory.rules(game).ok_or(Obstacle::Unmatched)?;
        let legal = self.played(game, rules, position, chosen).legal;
        let legal = self.valid(&legal, premise)?.applied_to([Local::Point.into()]);
        let families = self.families(game, rules)?;
        let lemma = apply!("legal_move", self.rules(rules, &families), chosen.family, &families[chosen.family]);
        let [position, choices] = [self.reflector.values(position)?, self.reflector.values(&chosen.choices)?];
        Ok(Local::Point.to(lemma.applied_to([position.into(), choices.into(), legal])))
    }
}
