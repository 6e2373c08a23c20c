//! The cases in which the condition holds: which moves there are, and why each leaves it.

use itertools::Itertools;

use super::notation::{chained, denied, remainders};
use super::scenes::{Explainer, Scene};
use super::sentences;
use crate::kernel::Move;
use crate::logic::{Builtin, Formula, Term};
use crate::methods::games::amounts::{Restriction, restrictions};
use crate::solver::working::{Block, Prose, prose};

/// With more reasons than this, a plain statement reads better.
const MOST_REASONS: usize = 4;

impl Explainer<'_, '_> {
    /// The parts of the condition that the scene needs, each as a short list of conditions.
    pub fn losing_cases(&mut self, scene: &Scene) -> Vec<Vec<Formula>> {
        let mut parts = self.losing.disjuncts();
        for place in (0..parts.len()).rev() {
            let part = parts.remove(place);
            let within = self.assuming(scene, &part);
            if !self.follows(&within, &Formula::any(parts.clone())) {
                parts.insert(place, part);
            }
        }
        let cases = parts.iter().map(|part| self.sharpest(scene, part)).collect_vec();
        let same = Formula::any(cases.iter().cloned().map(Formula::all)).iff(self.losing.clone());
        if Formula::any(cases.iter().cloned().map(Formula::all)) == self.losing || self.shows(scene, &same) {
            cases
        } else {
            self.losing.disjuncts().iter().map(Formula::conjuncts).collect()
        }
    }

    /// The conditions of `part`, sharpened and pruned.
    fn sharpest(&mut self, scene: &Scene, part: &Formula) -> Vec<Formula> {
        let within = self.assuming(scene, part);
        let sharp = part.conjuncts().iter().map(|condition| self.sharpened(&within, condition)).collect_vec();
        let fewer = self.simplified(scene, sharp.iter().rev().cloned().collect());
        if fewer.is_empty() { sharp } else { fewer.into_iter().rev().collect() }
    }

    pub fn losing_section(&mut self, scene: &Scene, case: &[Formula]) -> Block {
        let shown = chained(case.iter().map(|condition| self.formula(condition)));
        let title = match shown.is_empty() {
            true => prose!["Every position is losing."],
            false => prose!["Case ", Formula::all(shown), ": losing."],
        };
        let scene = self.assuming(scene, &Formula::all(case.iter().cloned()));
        let mut families = Vec::new();
        for family in 0..self.rules.moves.len() {
            let moving = self.moving(&scene, family);
            if !self.shows(&moving, &Formula::Truth(false)) {
                families.push((family, moving));
            }
        }
        let is_alone = families.len() == 1;
        let mut body = families
            .iter()
            .map(|(family, moving)| self.leaves([&scene, moving], *family, case, is_alone))
            .collect_vec();
        match families.len() {
            0 => body.push(prose!["There is no move."]),
            1 => {}
            _ => body.push(prose!["There are no other moves, and each of these leads to a winning position."]),
        }
        body.extend(self.rules.game.misere.then(|| self.spare_move(&scene)));
        Block::section(title, body.into_iter().map(Block::Paragraph).collect())
    }

    /// The remainders that the amounts of the moves can have, each with its proof.
    pub fn amounts(&mut self) -> Vec<Block> {
        let (solved, mut blocks) = (self.solved, Vec::new());
        for family in 0..self.rules.moves.len() {
            let found = restrictions(self.prover, self.rules, &solved.table, &solved.strategy.losing, family);
            for Restriction { fact, lemma, working } in found.unwrap_or_default() {
                self.prover.show(&lemma);
                blocks.push(working);
                self.remainders.push((family, fact));
            }
        }
        blocks
    }

    fn spare_move(&mut self, scene: &Scene) -> Prose {
        for Move { family, choices } in self.solved.strategy.spare_moves.clone() {
            let choices = choices.iter().map(|choice| choice.substitute(&self.pinned)).collect();
            let step = self.play(&self.here, &Move { family, choices });
            if self.shows(scene, &step.legal) {
                return prose!["Play is not over, as the move to ", self.position(&step.target), " is legal."];
            }
        }
        prose!["Play is not over, as some move is always legal here."]
    }

    /// Why the moves of one family lead to winning positions.
    fn leaves(&mut self, [before, scene]: [&Scene; 2], family: usize, case: &[Formula], is_alone: bool) -> Prose {
        let open = self.any_move(family);
        let forced = open.choices.iter().map(|choice| self.seems_constant(scene, choice)).collect::<Option<Vec<_>>>();
        let forced = forced.filter(|values| {
            values.is_empty()
                || self.shows(scene, &Formula::all(open.choices.iter().zip(values).map(|(k, x)| k.equals(x))))
        });
        let chosen = Move { family, choices: forced.clone().unwrap_or(open.choices) };
        let target = self.play(&self.here, &chosen).target;
        let place = self.position(&target);
        let reasons = self.why_winning(scene, family, &target, case).unwrap_or_else(|| prose!["the condition fails"]);
        let choices = self.choices_in_words(&chosen);
        let limits = self.conditions(&self.limits(family)).unwrap_or_default().after(" with ");
        let opening = match (forced, is_alone) {
            (Some(values), false) if !values.is_empty() => {
                return prose!["One move has ", choices, ", to ", place, ", where ", reasons, "."];
            }
            (_, false) => return prose!["A move may go to ", place, limits, ", where ", reasons, "."],
            (Some(values), true) if values.is_empty() => prose!["The only move is to ", place, "."],
            (Some(_), true) => {
                let why = self.too_large(before, &chosen).unwrap_or_default();
                prose!["The only move has ", choices, ", to ", place, why, "."]
            }
            (None, true) => prose!["Every move goes to ", place, limits, "."],
        };
        sentences([opening, prose!["There ", reasons, ", so that position is winning."]])
    }

    /// Why the one choice of a move cannot be larger.
    fn too_large(&mut self, scene: &Scene, chosen: &Move) -> Option<Prose> {
        let [value] = &chosen.choices[..] else { return None };
        let next = Move { family: chosen.family, choices: vec![self.term(&(value + 1))] };
        let mut negative = self.play(&self.here, &next).target.into_iter().map(|x| x.below(0));
        let negative = negative.find(|x| self.shows(scene, x))?;
        Some(prose![", as already ", self.choices_in_words(&next), " would leave ", self.formula(&negative)])
    }

    /// How `target` fails the condition: by algebra, by what a divisor cannot be, or by an earlier statement.
    fn why_winning(&mut self, scene: &Scene, family: usize, target: &[Term], case: &[Formula]) -> Option<Prose> {
        let known = self.remainders.iter().filter(|(of, _)| *of == family).map(|(_, fact)| fact.clone()).collect_vec();
        let narrower = self.assuming(scene, &Formula::all(known.clone()));
        if let Some(failures) = (!known.is_empty()).then(|| self.failures(&narrower, target)).flatten() {
            return Some(prose![self.conditions(&failures)?, ", as ", Formula::all(known)]);
        }
        if let Some(failures) = self.failures(scene, target) {
            return self.with_working(scene, &failures, case);
        }
        let moduli = remainders(&self.losing).into_iter().map(|(_, modulus)| modulus).chain([2.into()]).unique();
        for (limit, m) in self.limits(family).into_iter().cartesian_product(moduli.collect_vec()) {
            let Formula::Divides(d, x) = limit else { continue };
            let narrower = self.assuming(scene, &!Formula::Divides(m.clone(), d));
            if self.shows(scene, &!Formula::Divides(m.clone(), x.clone()))
                && let Some(words) = self.failures(&narrower, target).and_then(|failures| self.conditions(&failures))
            {
                return Some(match m == 2.into() {
                    true => prose![words, ", as an odd number has only odd divisors"],
                    false => prose![words, ", as ", m, " divides neither ", x, " nor any divisor of it"],
                });
            }
        }
        let failures =
            self.losing.disjuncts().iter().map(|part| denied(part).substitute(&self.rules.at(target))).collect_vec();
        Some(prose![self.conditions(&failures)?, " by ", self.recalled(scene, &Formula::all(failures))?])
    }

    /// The facts in words, with the working of any that follows from `known` by substitution.
    pub fn with_working(&mut self, scene: &Scene, facts: &[Formula], known: &[Formula]) -> Option<Prose> {
        let (mut plain, mut worked) = (Vec::new(), Vec::new());
        for fact in facts {
            match self.by_substitution(scene, fact, known) {
                Some(working) => worked.push(working),
                None => plain.push(fact.clone()),
            }
        }
        let mut parts = self.conditions(&plain);
        if let Some(plain) = parts.as_mut().filter(|_| !worked.is_empty()) {
            *plain = Prose::list([plain.clone()].into_iter().chain(worked), "and");
            return parts;
        }
        parts.or_else(|| (!worked.is_empty()).then(|| Prose::list(worked, "and")))
    }

    /// Facts about `target` that rule out every part of the condition.
    fn failures(&mut self, scene: &Scene, target: &[Term]) -> Option<Vec<Formula>> {
        let there = self.rules.at(target);
        let parts = self.losing.disjuncts();
        let (mut failures, mut obvious) = (Vec::new(), Vec::new());
        for part in &parts {
            let whole = (part.conjuncts().len() == 2).then(|| denied(part));
            let mut candidates = part.conjuncts().into_iter().map(|condition| denied(&condition)).chain(whole);
            let failure = candidates.find(|failure| self.follows(scene, &failure.substitute(&there)))?;
            let moved = self.formula(&failure.substitute(&there)) != self.formula(&failure);
            let remainder = remainders(&failure).into_iter().exactly_one().ok().filter(|_| parts.len() > 1);
            let remainder = remainder.map(|(x, modulus)| Term::call(Builtin::Mod, [x, modulus]).substitute(&there));
            let exact = remainder.and_then(|x| Some(x.equals(self.seems_constant(scene, &x)?)));
            let exact = exact.filter(|exact| self.follows(scene, exact));
            let failure = exact.unwrap_or_else(|| self.sharpened(scene, &failure.substitute(&there)));
            if moved { failures.push(failure) } else { obvious.push(failure) }
        }
        let failures = if failures.is_empty() { obvious } else { failures }.into_iter().unique().collect_vec();
        (failures.len() <= MOST_REASONS && failures.iter().all(|failure| self.shows(scene, failure)))
            .then_some(failures)
    }
}
