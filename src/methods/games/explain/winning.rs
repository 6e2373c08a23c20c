//! The positions where the condition fails: which move to make, and why it lands on a losing one.

use itertools::Itertools;

use super::notation::{denied, divisions};
use super::recipe::Rule;
use super::scenes::{Explainer, Scene};
use super::sentences;
use crate::kernel::Move;
use crate::logic::{Formula, Relation, Term};
use crate::methods::games::conditions::is_root;
use crate::solver::working::{Block, Prose, prose};

/// Past this size, a plainer account reads better.
const MOST_LITERALS: usize = 5;
/// In characters.
const LONGEST_GUARD: usize = 36;

#[derive(Default)]
struct Outside {
    words: Vec<Prose>,
    /// One of these holds at each winning position.
    sides: Vec<Formula>,
}

impl Explainer<'_, '_> {
    pub fn winning_section(&mut self, everywhere: &Scene, scene: &Scene, losing: &[Vec<Formula>]) -> Option<Block> {
        let mut scene = self.assuming(scene, &!self.losing.clone());
        if self.shows(&scene, &Formula::Truth(false)) {
            return None;
        }
        let Outside { mut words, sides } = self.outside(everywhere, &scene, losing).unwrap_or_default();
        if self.rules.game.misere {
            words.push(prose!["If there is no move, the player to move has won."]);
            scene = self.assuming(&scene, &self.can_move());
        }
        let mut body = Vec::from_iter((!words.is_empty()).then(|| Block::Paragraph(sentences(words))));
        let rules = self.rules_for(&scene);
        // Moves that divide by different piles read better apart, each with its own quotient.
        let divides_twice =
            rules.as_ref().is_none_or(|rules| divisions(rules.iter().map(|rule| &rule.chosen)).len() > 1);
        let apart = sides.iter().map(|side| {
            let scene = self.assuming(&scene, side);
            Some((side, self.rules_for(&scene)?, scene))
        });
        match ((divides_twice && sides.len() > 1).then(|| apart.collect::<Option<Vec<_>>>()).flatten(), rules) {
            (Some(apart), _) => body.extend(apart.into_iter().map(|(side, rules, scene)| {
                let title = prose!["Suppose that ", self.formula(side), "."];
                Block::section(title, self.rules_in_words(everywhere, &scene, &rules))
            })),
            (None, Some(rules)) => body.extend(self.rules_in_words(everywhere, &scene, &rules)),
            (None, None) => body.extend(self.witnesses_in_words().into_iter().map(Block::Paragraph)),
        }
        Some(Block::section(
            prose![if losing.is_empty() { "Every position is winning." } else { "Every other position: winning." }],
            body,
        ))
    }

    fn rules_in_words(&mut self, everywhere: &Scene, scene: &Scene, rules: &[Rule]) -> Vec<Block> {
        let mut lines = Vec::from_iter(self.name_division(scene, rules.iter().map(|rule| &rule.chosen)));
        let mut tried = None;
        for (place, rule) in rules.iter().enumerate() {
            self.shows(&rule.scene, &rule.goal);
            if !self.is_unwieldy(&rule.guard) {
                lines.push(self.rule_in_words(everywhere, rule, &rules[..place]));
            } else if tried.replace(&rule.chosen) != Some(&rule.chosen) {
                let target = self.play(&self.here, &self.any_move(rule.chosen.family)).target;
                let action = self.move_in_words(&rule.chosen, &target, place == 0);
                let lead = if place == 0 { "" } else { "Otherwise " };
                lines.push(prose![lead, action, ", if that move is legal and the condition holds there."]);
            }
        }
        self.division = None;
        lines.into_iter().map(Block::Paragraph).collect()
    }

    /// Whether it is easier to try a move than to read its guard.
    fn is_unwieldy(&mut self, guard: &[Formula]) -> bool {
        self.formula(&Formula::all(guard.iter().cloned())).to_string().len() > LONGEST_GUARD
    }

    /// What is left when the losing cases are taken away, if that is short.
    fn outside(&mut self, everywhere: &Scene, scene: &Scene, losing: &[Vec<Formula>]) -> Option<Outside> {
        (!losing.is_empty() && losing.iter().flatten().count() <= MOST_LITERALS).then_some(())?;
        let (mut clauses, mut remarks) = (Vec::new(), Vec::new());
        for case in losing {
            let mut ways = Vec::new();
            for condition in case {
                let way = self.sharpened(scene, &denied(condition));
                remarks.extend(self.irrationality(&denied(condition), &way));
                ways.push(way);
            }
            clauses.push(Formula::any(ways));
        }
        self.shows(scene, &Formula::all(clauses.clone())).then_some(())?;
        let clauses = self.simplified(everywhere, clauses);
        let sides = clauses.last()?.disjuncts();
        let clauses = clauses.iter().map(|clause| prose![self.formula(clause)]).collect_vec();
        let joint = if losing.iter().any(|case| case.len() > 1) { ", and " } else { " and " };
        let clauses = Prose::joined(clauses, joint);
        Some(Outside { words: [prose!["Here ", clauses, "."]].into_iter().chain(remarks.pop()).collect(), sides })
    }

    /// The remark that is due when a weak inequality with an irrational side has become strict.
    fn irrationality(&mut self, weak: &Formula, strict: &Formula) -> Option<Prose> {
        let (
            Formula::Compare(left, Relation::Le | Relation::Ge, right),
            Formula::Compare(_, Relation::Lt | Relation::Gt, _),
        ) = (weak, strict)
        else {
            return None;
        };
        let (threshold, _) = self.thresholds().into_iter().find(|(threshold, _)| weak.contains(|x| x == threshold))?;
        Some(prose!["(", self.formula(&left.equals(right)), " is impossible, as ", threshold, " is irrational.)"])
    }

    fn rule_in_words(&mut self, everywhere: &Scene, rule: &Rule, earlier: &[Rule]) -> Prose {
        let Rule { guard, chosen, part, before, scene, .. } = rule;
        let (mut known, mut remark) = (guard.clone(), None);
        let lead = match (self.conditions(guard), earlier.last()) {
            (Some(guard), None) => prose!["If ", guard, ", "],
            (Some(guard), Some(_)) => prose!["Otherwise, if ", guard, ", "],
            (None, None) => Prose::default(),
            (None, Some(Rule { guard: last, .. })) => match &last[..] {
                [only]
                    if !self.is_unwieldy(last)
                        && let left = self.sharpened(before, &denied(only))
                        && self.shows(before, &left) =>
                {
                    remark = self.irrationality(&denied(only), &left);
                    known.push(left.clone());
                    prose!["Otherwise ", self.formula(&left), ": "]
                }
                _ => prose!["Otherwise "],
            },
        };
        let target = self.play(&self.here, chosen).target;
        // A long choice is not repeated in the position that it leads to.
        let is_long = target.iter().any(|x| self.term(x).contains(|part| matches!(part, Term::Call(..))));
        let written =
            if is_long { self.play(&self.here, &self.any_move(chosen.family)).target } else { target.clone() };
        let action = self.move_in_words(chosen, &written, lead.0.is_empty());
        let (there, as_written) = (self.rules.at(&target), self.rules.at(&written));
        let mut facts = Vec::new();
        for condition in part.conjuncts() {
            let sharp = match (&condition, self.sharpened(scene, &condition.substitute(&there))) {
                (Formula::Compare(left, Relation::Ne, right), Formula::Compare(_, relation, _)) => {
                    left.compare(relation, right)
                }
                _ => condition,
            };
            facts.push(sharp);
        }
        let mut facts = self.simplified(everywhere, facts);
        let said = known.iter().map(|fact| self.formula(fact)).collect_vec();
        let needed = facts.len();
        facts.retain(|fact| !said.contains(&self.formula(&fact.substitute(&there))));
        let there_too = if facts.len() < needed { ". There also " } else { ". There " };
        if !self.shows(scene, &Formula::all(facts.clone()).substitute(&there)) {
            facts.clear();
        }
        let facts = facts.iter().map(|fact| fact.substitute(&as_written)).collect_vec();
        let limits = self.limits(chosen.family);
        let varies = chosen.choices.iter().any(|choice| !choice.free_variables().is_empty());
        let legal = self.conditions(&limits).filter(|_| varies && guard.is_empty());
        let reasons = if is_long { self.conditions(&facts) } else { self.with_working(scene, &facts, &known) };
        let closing = match (legal, reasons) {
            (Some(legal), Some(reasons)) => {
                prose![". Then ", legal, ", so the move is legal; and ", reasons, ", so that position is losing."]
            }
            (Some(legal), None) => prose![". Then ", legal, ", so the move is legal, and that position is losing."],
            (None, Some(reasons)) => prose![there_too, reasons, ", so that position is losing."],
            (None, None) => prose![", which is losing."],
        };
        let remark = remark.filter(|_| known.iter().any(|fact| fact.contains(is_root)));
        sentences([prose![lead, action, closing]].into_iter().chain(remark))
    }

    fn move_in_words(&mut self, chosen: &Move, target: &[Term], opens: bool) -> Prose {
        let place = self.position(target);
        match chosen.choices.is_empty() {
            true => prose![if opens { "Move to " } else { "move to " }, place],
            false => prose![if opens { "Take " } else { "take " }, self.choices_in_words(chosen), ", to ", place],
        }
    }

    /// The strategy as the kernel checked it.
    fn witnesses_in_words(&mut self) -> Vec<Prose> {
        let mut lines =
            vec![prose!["At least one of these moves is legal and reaches a position that meets the condition."]];
        for chosen in self.witnesses() {
            let target = self.play(&self.here, &self.any_move(chosen.family)).target;
            lines.push(prose![self.move_in_words(&chosen, &target, true), "."]);
        }
        lines
    }
}
