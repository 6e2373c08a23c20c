//! The moves that a proof names. Each is a link: it is legal, and from a winning position it reaches a losing one.

use itertools::Itertools;

use super::{Checked, Checker, Scope, Setback};
use crate::kernel::{Budget, Move, Point, Rules};
use crate::logic::{Diagnostic, Formula, Name, Place, Substitution, Term};
use crate::solver::Prover;
use crate::solver::working::{Block, Prose, prose};

/// How many ways to make the choices of one family are tried.
const MOST_CHOICES: usize = 2000;

impl<'t> Checker<'t> {
    pub(super) fn move_to(&mut self, scope: &mut Scope, place: Place, written: &[Term]) -> Checked<Block> {
        let rules = self.rules(place)?;
        let target = written.iter().map(|x| x.substitute(&scope.names)).collect_vec();
        let prover = &mut self.prover;
        let solved = (0..rules.moves.len())
            .map(|family| solve(prover, rules, family, &target).or_else(|| search(prover, rules, family, &target)));
        let mut moves = solved.flatten().collect_vec();
        // Otherwise the move lands there only by the conditions of the case, if at all.
        let is_exact = moves.iter().any(|chosen| lands(prover, rules, chosen, &target));
        if target.len() != rules.game.coordinates.len() || (!is_exact && moves.len() < rules.moves.len()) {
            let help = "give a value for each coordinate, or name the choice itself, as in `take k = 2`";
            return Err(no_such_move(place, help));
        }
        moves.retain(|chosen| !is_exact || lands(prover, rules, chosen, &target));
        self.judge(scope, place, moves, if is_exact { &[] } else { &target })?;

        Ok(Block::Paragraph(prose!["Move to (", Prose::joined(written, ", "), ")."]))
    }

    pub(super) fn take(&mut self, scope: &mut Scope, place: Place, written: &[(Name, Term)]) -> Checked<Block> {
        let values: Substitution = written.iter().map(|(name, x)| (name.clone(), x.substitute(&scope.names))).collect();
        let moves = self.rules(place)?.game.moves.iter().enumerate().filter_map(|(family, rule)| {
            let choices = rule.choices.variables.iter().map(|choice| values.get(&choice.name).cloned());
            Some(Move { family, choices: choices.collect::<Option<_>>()? }).filter(|x| x.choices.len() == written.len())
        });
        let moves = moves.collect_vec();
        if moves.is_empty() {
            return Err(no_such_move(
                place,
                "give one value to each letter that a `move` rule of the game leaves open",
            ));
        }
        self.judge(scope, place, moves, &[])?;
        for (name, value) in written {
            if !scope.names.contains_key(name) {
                scope.name(place, name, value)?;
            }
        }
        let equations = written.iter().map(|(name, value)| Term::from(name).equals(value));
        Ok(Block::Paragraph(prose!["Take ", Prose::list(equations, "and"), "."]))
    }

    fn rules(&self, place: Place) -> Checked<&'t Rules<'t>> {
        let rules = self.play.as_ref().map(|play| play.rules);
        rules.ok_or_else(|| no_such_move(place, "the claim is not about a game; to name a term, use `let`"))
    }

    /// One of `moves` must serve, and land on `target` unless that is empty.
    fn judge(&mut self, scope: &mut Scope, place: Place, moves: Vec<Move>, target: &[Term]) -> Checked<()> {
        let play = self.play.as_mut().expect("a move is made in a game");
        let (here, mut legal, mut good) = (play.rules.coordinates(), Vec::new(), Vec::new());
        for step in moves.iter().filter_map(|chosen| play.rules.play(&here, chosen)) {
            let possible = step.legal.and(Formula::all(step.target.iter().zip(target).map(|(a, b)| a.equals(b))));
            good.push(possible.and(play.losing_at(&step.target)));
            legal.push(possible);
        }
        let wins = (!play.strategy.losing.clone()).implies(Formula::any(good));
        let fresh = moves.into_iter().filter(|chosen| !play.strategy.moves.contains(chosen)).collect_vec();
        play.strategy.moves.extend(fresh);
        let before = self.objections.len();
        for (link, flaw) in [(Formula::any(legal), "is not legal"), (wins, "does not reach a losing position")] {
            self.link(scope, place, link, true)?;
            let Some(objection) = self.objections.get_mut(before) else { continue };
            let Some(point) = &objection.counterexample else {
                objection.complaint = "this move could not be justified".to_owned();
                break;
            };
            let values = Prose::list(point.iter().map(|(name, value)| Term::from(name).equals(value)), "and");
            objection.explanation = vec![Block::Paragraph(prose!["At ", values, format!(", it {flaw}.")])];
            objection.complaint = "this move fails".to_owned();
            break;
        }
        Ok(())
    }
}

fn no_such_move(place: Place, help: &str) -> Setback {
    Setback::Misfit(Diagnostic::new("no rule gives this move").label(place.span, "not a known move").help(help))
}

/// The only choices with which a family could reach `target`, where each is linear in some coordinate.
fn solve(prover: &mut Prover, rules: &Rules, family: usize, target: &[Term]) -> Option<Move> {
    let (rule, mut values) = (&rules.game.moves[family], Substitution::new());
    for choice in &rule.choices.variables {
        let k = &choice.name;
        let value = rule.target.iter().zip(target).find_map(|(general, wanted)| {
            let general = general.substitute(&values);
            let is_alone = rule.choices.variables.iter().all(|x| general.mentions(&x.name) == (x.name == *k));
            let rest = general.replace(k, 0);
            let slope = general.replace(k, 1) - &rest;
            let is_linear = is_alone && prover.poly(&(&general - &rest - &slope * k)).ok()?.is_zero();
            is_linear.then(|| prover.tidy(&((wanted - rest) / slope)).ok())?
        })?;
        values.insert(k.clone(), value);
    }
    Some(Move { family, choices: rule.choices.variables.iter().map(|choice| values[&choice.name].clone()).collect() })
}

/// Whether the move reaches `target` by algebra alone.
fn lands(prover: &mut Prover, rules: &Rules, chosen: &Move, target: &[Term]) -> bool {
    let reached = rules.play(&rules.coordinates(), chosen).map(|step| step.target).unwrap_or_default();
    reached.iter().zip(target).all(|(a, b)| prover.tidy(&(a - b)).is_ok_and(|gap| gap.is_zero()))
}

/// Choices that reach `target`, among small numbers and the parts of the target: `n - 1` is `n - 2^k` at k = 0.
fn search(prover: &mut Prover, rules: &Rules, family: usize, target: &[Term]) -> Option<Move> {
    let range = &rules.game.moves[family].choices;
    let mut values = (0..if range.variables.len() == 1 { 64 } else { 12 }).map(Term::from).collect_vec();
    target.iter().for_each(|x| x.walk(&mut |part| values.extend((!values.contains(part)).then(|| part.clone()))));
    let mut evaluator = prover.context.evaluator(Budget::KERNEL);
    let tuples = itertools::repeat_n(values, range.variables.len()).multi_cartesian_product().take(MOST_CHOICES);
    tuples.map(|choices| Move { family, choices }).find(|chosen| {
        let with = range.variables.iter().map(|x| x.name.clone()).zip(chosen.choices.iter().cloned()).collect();
        let conditions = range.formula().substitute(&with).conjuncts();
        conditions.iter().all(|condition| evaluator.holds(condition, &Point::new()) != Ok(false))
            && lands(prover, rules, chosen, target)
    })
}
