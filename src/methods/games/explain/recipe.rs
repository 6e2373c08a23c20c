//! A short list of rules that tells a winning move at every position of a case.

use itertools::Itertools;

use super::notation::{denied, is_irrational, remainders};
use super::scenes::{Explainer, Scene};
use crate::algebra::{Order, Poly};
use crate::kernel::Move;
use crate::logic::{Builtin, Formula, Property, Relation, Term};

/// Nobody would follow more rules than this.
const MOST_RULES: usize = 8;

/// "If `guard`, make this move, which lands in this part of the condition."
pub(super) struct Rule {
    pub guard: Vec<Formula>,
    pub chosen: Move,
    pub part: Formula,
    /// That the move is legal and lands there.
    pub goal: Formula,
    /// Where the earlier rules do not apply, and where this one does.
    pub before: Scene,
    pub scene: Scene,
}

impl Explainer<'_, '_> {
    /// Rules that cover the scene, in the order in which to try them. The last has no guard.
    pub fn rules_for(&mut self, scene: &Scene) -> Option<Vec<Rule>> {
        let witnesses = self.witnesses();
        let rational = witnesses.iter().filter(|chosen| !chosen.choices.iter().any(is_irrational)).cloned();
        let plain = self.plain_moves().into_iter().chain(rational).collect_vec();
        let is_new = plain != witnesses;
        self.rules_from(scene, plain).or_else(|| is_new.then(|| self.rules_from(scene, witnesses))?)
    }

    /// What a person would try: a remainder that the condition speaks of, or as many steps as fit.
    fn plain_moves(&mut self) -> Vec<Move> {
        let mut moves = Vec::new();
        for family in 0..self.rules.moves.len() {
            let Ok(choice) = self.choices(family).into_iter().exactly_one() else { continue };
            let mut choices = Vec::new();
            let target = self.play(&self.here, &self.any_move(family)).target;
            for pile in self.piles.clone() {
                let step = target[pile].replace(&choice, 0) - target[pile].replace(&choice, 1);
                let Ok(step) = self.prover.poly(&step) else { continue };
                if step.as_constant().is_none() && step.terms().len() == 1 {
                    let quotient = Term::call(Builtin::Floor, [&self.here[pile] / self.prover.term(&step)]);
                    choices.extend((0..3).map(|fewer| &quotient - fewer));
                }
            }
            for literal in self.losing.clone().literals() {
                let (left, right) = match literal {
                    Formula::Congruent { left, right, .. } => (left, right),
                    Formula::Compare(Term::Call(Builtin::Mod, parts), Relation::Eq, right) => (&parts[0], right),
                    _ => continue,
                };
                for (_, modulus) in remainders(literal) {
                    choices.extend(
                        [left - right, right - left].map(|gap| Term::call(Builtin::Mod, [gap, modulus.clone()])),
                    );
                }
            }
            moves.extend(choices.into_iter().map(|choice| Move { family, choices: vec![choice] }));
        }
        moves
    }

    fn rules_from(&mut self, scene: &Scene, mut unused: Vec<Move>) -> Option<Vec<Rule>> {
        let (mut rest, mut rules) = (scene.clone(), Vec::new());
        while rules.len() < MOST_RULES {
            let wins = |chosen: &Move| {
                let step = self.play(&self.here, chosen);
                let wins = step.legal.and(self.losing.substitute(&self.rules.at(&step.target)));
                self.assuming(&rest, &wins).samples.len()
            };
            let counts = unused.iter().map(wins).collect_vec();
            // One move for everything is best; otherwise the plainest that does a fair share.
            let best = counts.iter().position(|&count| count == rest.samples.len());
            let most = counts.iter().max().copied().filter(|&most| most > 0)?;
            let place = best.or_else(|| counts.iter().position(|&count| 3 * count >= most))?;
            let chosen = unused[place].clone();
            unused = unused
                .into_iter()
                .zip(counts)
                .filter(|(other, count)| *count > 0 && *other != chosen)
                .map(|(other, _)| other)
                .collect();
            let there = self.rules.at(&self.play(&self.here, &chosen).target);
            let mut parts = self.losing.disjuncts();
            // A part that the move always reaches makes the others needless.
            parts.order_by(|part| {
                let lands = part.substitute(&there);
                !rest.samples.iter().all(|sample| self.is_true(&lands, sample))
            });
            for part in parts {
                let Some(rule) = self.rule(&rest, &chosen, part) else { continue };
                let guard = Formula::all(rule.guard.clone());
                rules.push(rule);
                if guard == Formula::Truth(true) {
                    return Some(rules);
                }
                rest = self.assuming(&rest, &denied(&guard));
            }
        }
        None
    }

    /// When a move lands in one part of the condition; `None` if it seems never to.
    fn rule(&mut self, before: &Scene, chosen: &Move, part: Formula) -> Option<Rule> {
        let step = self.play(&self.here, chosen);
        let goal = step.legal.and(part.substitute(&self.rules.at(&step.target)));
        before.samples.iter().any(|sample| self.is_true(&goal, sample)).then_some(())?;
        let conditions = goal.conjuncts().into_iter().filter(|c| !matches!(c, Formula::Is(_, Property::Integer)));
        let guard = self.seem_enough(before, &conditions.collect_vec());
        let guard = guard.iter().map(|condition| self.rearranged(condition)).collect_vec();
        let scene = self.assuming(before, &Formula::all(guard.clone()));
        self.follows(&scene, &goal).then(|| Rule {
            guard,
            chosen: chosen.clone(),
            part,
            goal,
            before: before.clone(),
            scene,
        })
    }

    /// `a > b` for `a - b >= 1`, and `n is even` for `n - 1 is odd`.
    fn rearranged(&mut self, condition: &Formula) -> Formula {
        if condition.contains(|part| matches!(part, Term::Call(..) | Term::Div(..) | Term::Apply(_) | Term::If(_))) {
            return condition.clone();
        }
        match condition {
            Formula::Is(term, parity @ (Property::Odd | Property::Even)) if let Ok(poly) = self.prover.poly(term) => {
                let Some(shift) = poly.constant_term().to_i64() else { return condition.clone() };
                let bare = Formula::Is(self.prover.term(&(poly - Poly::from(shift))), *parity);
                if shift % 2 == 0 { bare } else { denied(&bare) }
            }
            Formula::Compare(left, relation, right) if let Ok(poly) = self.prover.poly(&(left - right)) => {
                let is_pair = poly.variables().len() > 1;
                let (relation, poly) = match (relation, poly.constant_term().to_i64()) {
                    (Relation::Ge, Some(-1)) if is_pair => (Relation::Gt, poly + Poly::one()),
                    (Relation::Le, Some(1)) if is_pair => (Relation::Lt, poly - Poly::one()),
                    _ => (*relation, poly),
                };
                let above: Poly = poly.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned().collect();
                let (left, right) = (self.prover.term(&above), self.prover.term(&(above - poly)));
                if left.free_variables().is_empty() {
                    right.compare(relation.reversed(), left)
                } else {
                    left.compare(relation, right)
                }
            }
            _ => condition.clone(),
        }
    }
}
