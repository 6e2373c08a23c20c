//! The positions where the condition fails: which move to make, and why it lands on a losing one.

use itertools::Itertools;

use super::notation::{denied, is_root};
use super::sentences;
use super::study::{Scene, Study};
use crate::derivation::{Block, Prose, prose};
use crate::kernel::Move;
use crate::syntax::{Formula, Property, Relation, Term};

/// Past these sizes, a plainer account reads better.
const MOST_RULES: usize = 8;
const MOST_LITERALS: usize = 5;

/// "If `guard`, make this move, which lands in this part of the condition."
struct Rule {
    guard: Vec<Formula>,
    chosen: Move,
    part: Formula,
    /// Where the earlier rules do not apply, and where this one does.
    before: Scene,
    scene: Scene,
}

impl Study<'_, '_> {
    pub fn winning_section(&mut self, everywhere: &Scene, scene: &Scene, losing: &[Vec<Formula>]) -> Block {
        let mut scene = self.assuming(scene, &!self.losing.clone());
        let mut opening = self.outside(&scene, losing);
        if self.rules.game.misere {
            opening.push(prose!["If there is no move, the player to move has won."]);
            scene = self.assuming(&scene, &self.can_move());
        }
        let mut body = Vec::new();
        match self.rules_for(&scene) {
            Some(rules) => {
                opening.extend(self.name_division(&scene, &rules.iter().map(|rule| &rule.chosen).collect_vec()));
                for (place, rule) in rules.iter().enumerate() {
                    body.push(self.rule_in_words(everywhere, rule, &rules[..place]));
                }
                self.division = None;
            }
            None => body.extend(self.witnesses_in_words()),
        }
        let opening = (!opening.is_empty()).then(|| sentences(opening));
        let body = opening.into_iter().chain(body).map(Block::Paragraph).collect();
        Block::section(prose!["Every other position: winning."], body)
    }

    /// What is left when the losing cases are taken away, if that is short.
    fn outside(&mut self, scene: &Scene, losing: &[Vec<Formula>]) -> Vec<Prose> {
        if losing.is_empty() || losing.iter().flatten().count() > MOST_LITERALS {
            return Vec::new();
        }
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
        if !self.shows(scene, &Formula::all(clauses.clone())) {
            return Vec::new();
        }
        let clauses = clauses.iter().map(|clause| prose![self.formula(clause)]).collect_vec();
        let joint = if losing.iter().any(|case| case.len() > 1) { ", and " } else { " and " };
        let clauses = Prose::concat(Itertools::intersperse(clauses.into_iter(), prose![joint]));
        [prose!["Here ", clauses, "."]].into_iter().chain(remarks.into_iter().next()).collect()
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

    /// Rules that cover the scene, in the order in which to try them.
    fn rules_for(&mut self, scene: &Scene) -> Option<Vec<Rule>> {
        let (mut rest, mut rules, mut unused) = (scene.clone(), Vec::new(), self.witnesses());
        while !unused.is_empty() && rules.len() < MOST_RULES {
            let wins = |chosen: &Move| {
                let step = self.play(&self.here, chosen);
                let wins = step.legal.and(self.losing.substitute(&self.rules.at(&step.target)));
                self.assuming(&rest, &wins).samples.len()
            };
            let counts = unused.iter().map(wins).collect_vec();
            // One move for everything is best; otherwise the search's order puts the plainest first.
            let best = counts.iter().position(|&count| count == rest.samples.len());
            let most = counts.iter().max().copied().filter(|&most| most > 0)?;
            let chosen = unused.remove(best.or_else(|| counts.iter().position(|&count| 3 * count >= most))?);
            let step = self.play(&self.here, &chosen);
            for part in self.losing.disjuncts() {
                let lands = part.substitute(&self.rules.at(&step.target));
                let goal = step.legal.and(lands);
                let reached = self.assuming(&rest, &goal);
                if reached.samples.is_empty() {
                    continue;
                }
                let conditions =
                    goal.conjuncts().into_iter().filter(|c| !matches!(c, Formula::Is(_, Property::Integer)));
                let mut guard = self.seem_enough(&rest, &conditions.collect_vec());
                let mut scene = self.assuming(&rest, &Formula::all(guard.clone()));
                if !self.shows(&scene, &goal) {
                    (guard, scene) = (goal.conjuncts(), reached);
                    guard.iter().all(|c| !matches!(c, Formula::Is(_, Property::Integer))).then_some(())?;
                }
                let before = rest.clone();
                rest = self.assuming(&rest, &denied(&Formula::all(guard.clone())));
                let is_last = guard.is_empty();
                rules.push(Rule { guard, chosen: chosen.clone(), part, before, scene });
                if is_last {
                    return Some(rules);
                }
            }
        }
        None
    }

    fn rule_in_words(&mut self, everywhere: &Scene, rule: &Rule, earlier: &[Rule]) -> Prose {
        let Rule { guard, chosen, part, before, scene } = rule;
        let (mut known, mut remark) = (guard.clone(), None);
        let lead = match (self.conditions(guard), earlier.last()) {
            (Some(guard), None) => prose!["If ", guard, ", "],
            (Some(guard), Some(_)) => prose!["Otherwise, if ", guard, ", "],
            (None, None) => Prose::default(),
            (None, Some(Rule { guard: last, .. })) => match &last[..] {
                [only]
                    if let left = self.sharpened(before, &denied(only))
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
        facts.retain(|fact| !guard.contains(&fact.substitute(&there)));
        if !self.shows(scene, &Formula::all(facts.clone()).substitute(&there)) {
            facts.clear();
        }
        let facts = facts.iter().map(|fact| fact.substitute(&as_written)).collect_vec();
        let limits = self.rules.game.moves[chosen.family].choices.conditions.iter().flat_map(Formula::conjuncts);
        let limits = limits.map(|limit| limit.substitute(&self.pinned)).collect_vec();
        let varies = chosen.choices.iter().any(|choice| !choice.free_variables().is_empty());
        let legal = self.conditions(&limits).filter(|_| varies && guard.is_empty());
        let reasons = if is_long { self.conditions(&facts) } else { self.with_working(scene, &facts, &known) };
        let closing = match (legal, reasons) {
            (Some(legal), Some(reasons)) => {
                prose![". Then ", legal, ", so the move is legal; and ", reasons, ", so that position is losing."]
            }
            (Some(legal), None) => prose![". Then ", legal, ", so the move is legal, and that position is losing."],
            (None, Some(reasons)) => prose![". There ", reasons, ", so that position is losing."],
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
