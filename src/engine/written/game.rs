//! A written proof of who wins. The claim gives the losing positions of a strategy, the heading its measure, and
//! the cases its moves.

use itertools::Itertools;

use super::checker::MANY_CASES;
use super::scope::{Branch, Fact};
use super::{Checked, Checker, Objection, Scope, Setback};
use crate::kernel::{Goal, Move, Rules, Strategy};
use crate::logic::{
    Diagnostic, Domain, Formula, Outcome, Place, Plan, Range, Substitution, Term, Variable, WrittenProof,
};
use crate::methods::games::amounts;
use crate::methods::games::strategy::verdict;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Effort, GaveUp, Lemma, Search};

/// The strategy as far as the proof has named it.
pub(super) struct Play<'t> {
    pub rules: &'t Rules<'t>,
    pub strategy: Strategy,
}

impl Play<'_> {
    pub fn losing_at(&self, position: &[Term]) -> Formula {
        self.strategy.losing.substitute(&self.rules.at(position))
    }

    /// Reads each outcome as the claim has it, which is the induction hypothesis.
    pub fn without_outcomes(&self, formula: &Formula) -> Formula {
        formula.map_literals(&mut |literal| match literal {
            Formula::Outcome { game, position, outcome } if *game == self.strategy.game => {
                let (losing, region) =
                    (self.losing_at(position), self.strategy.region.substitute(&self.rules.at(position)));
                let side = if *outcome == Outcome::Losing { losing } else { !losing };
                Formula::all([self.rules.is_position(position), region, side])
            }
            _ => literal.clone(),
        })
    }
}

fn misfit(place: Place, message: &str, help: &str) -> Setback {
    Setback::Misfit(Diagnostic::new(message).label(place.span, "in this proof").help(help))
}

impl<'t> Checker<'t> {
    pub(super) fn game(&mut self, goal: &Goal, proof: &WrittenProof) -> Checked<(Lemma, Derivation)> {
        if let Some(place) = super::induction::frame(proof) {
            let message = "a proof about a game has no `base` or `step`";
            return Err(misfit(place, message, "write the end of the game as a `case`"));
        }
        self.supplied.extend(proof.steps.is_empty().then_some(super::Supplied::Step));
        let (position, scope) = self.open_game(goal, proof)?;
        let (mut branch, mut working) = self.block(scope, proof.heading, &proof.steps)?;
        let Play { rules, mut strategy } = self.play.take().expect("the game has been opened");
        self.add_mirror_images(rules, &mut strategy, &mut branch)?;
        // The plainest moves are tried wherever the proof names none.
        let families = rules.game.moves.iter().enumerate();
        let plain =
            families.map(|(family, rule)| Move { family, choices: vec![1.into(); rule.choices.variables.len()] });
        strategy.moves.extend(plain.filter(|chosen| !strategy.moves.contains(chosen)).collect_vec());
        if rules.game.misere {
            strategy.spare_moves = strategy.moves.clone();
        }

        for family in 0..rules.moves.len() {
            for amount in amounts::from_rules(&mut self.prover, &strategy.game, &strategy.losing, family)? {
                self.prover.show(&amount.lemma);
                branch.scope.facts.push(Fact {
                    formula: amount.lemma.formula.clone(),
                    lemma: amount.lemma,
                    is_result: true,
                });
                working.push(amount.working);
            }
        }

        let duties = rules.obligations(&strategy).ok_or(GaveUp::Stuck("the strategy is ill-formed".to_owned()))?;
        let kinds = [
            (duties.measure.clone(), "that every move lowers the measure"),
            (duties.safe.clone(), "that no move joins two losing positions"),
            (duties.reach.iter().chain(&duties.spare).cloned().collect(), "that there is a move to a losing position"),
        ];
        let mut lemmas = Vec::new();
        for (formulas, title) in kinds {
            for duty in formulas {
                lemmas.push(self.discharge(&branch, &duty, title)?);
            }
        }
        let (prover, measure) = (&mut self.prover, strategy.measure.clone());
        let verdict = verdict(prover, rules, strategy, &duties.formula(), &lemmas)?;
        let closing = prose![
            "So every move from a position said to be losing reaches a winning one, and from any other position ",
            "some move reaches a losing one. What the cases leave out is symmetric to them, or routine."
        ];
        let title = prose!["Proof by strong induction on ", measure.substitute(&rules.at(&position)), "."];
        let derivation = vec![Block::section(title, [working, vec![Block::Paragraph(closing)]].concat())];
        Ok((prover.instance(&verdict, &rules.at(&position))?, derivation))
    }

    /// Reads the strategy off the claim. Returns the claim's position, and the scope in the game's own coordinates.
    fn open_game(&mut self, goal: &Goal, proof: &WrittenProof) -> Checked<(Vec<Term>, Scope)> {
        let unfit = || {
            let help =
                "state it like `prove G(m, n) is losing iff m = n`, with a variable or a number for each coordinate";
            misfit(proof.heading, "a written proof about a game must say exactly which positions are losing", help)
        };
        let theory = self.context().theory;
        let (mention, claimed) = crate::methods::games::claimed_condition(&goal.claim).ok_or_else(unfit)?;
        let rules = theory.rules(&mention.game).ok_or_else(unfit)?;
        let (mut names, mut region) = (Substitution::new(), Vec::new());
        for (term, own) in mention.position.iter().zip(rules.coordinates()) {
            match term {
                Term::Variable(name) if !names.contains_key(name) => drop(names.insert(name.clone(), own)),
                _ if term.free_variables().is_empty() => region.push(own.equals(term)),
                _ => return Err(unfit()),
            }
        }
        if names.len() != goal.range.variables.len() || !goal.range.formula().positions().is_empty() {
            return Err(unfit());
        }
        // A condition that play can leave is taken to hold until the game is over.
        let mut playing = Vec::new();
        for condition in goal.range.conditions.iter().flat_map(Formula::conjuncts) {
            let condition = condition.substitute(&names);
            let is_kept = |target: &[Term]| condition.substitute(&rules.at(target)) == condition;
            if rules.moves.iter().all(|step| is_kept(&step.target)) { &mut region } else { &mut playing }
                .push(condition);
        }
        let (region, playing, claimed) = (Formula::all(region), Formula::all(playing), claimed.substitute(&names));
        let losing = if rules.game.misere { playing.and(claimed) } else { (!playing.clone()).or(claimed) };
        let measure = match &proof.plan {
            Plan::Direct => Term::add_all(rules.coordinates()),
            Plan::Induction(n) => Term::from(n).substitute(&names),
            Plan::Strong(measure) => measure.substitute(&names),
        };
        let variables =
            rules.game.coordinates.iter().map(|name| Variable { name: name.clone(), domain: Domain::Natural });
        let range = Range { variables: variables.collect(), conditions: Vec::new() };
        let mut scope = Scope::new(range, Formula::Truth(true), names);
        scope.suppose(Formula::all([rules.position.clone(), region.clone(), playing]));
        let (game, moves, spare_moves) = (mention.game, Vec::new(), Vec::new());
        self.play = Some(Play {
            rules,
            strategy: Strategy { game, region, losing, measure, ties: Vec::new(), moves, spare_moves },
        });
        Ok((mention.position, scope))
    }

    /// Proves one of the strategy's obligations: case by case within the claim's range, and by routine outside it.
    fn discharge(&mut self, branch: &Branch, duty: &Formula, title: &str) -> Checked<Lemma> {
        self.check_sound()?;
        let inside = self.conclude(branch, &[], duty, title)?;
        // The obligation itself is too long to be of use to a reader.
        self.objections.iter_mut().for_each(|objection| objection.explanation.clear());
        self.check_sound()?;
        let (effort, prover) = (Effort::cases(MANY_CASES), &mut self.prover);
        let outside =
            prover.with(effort, |prover| prover.prove(&(!branch.scope.given.clone()).implies(duty.clone()), &[]));
        if outside.is_err() {
            let complaint = format!("{title} could not be shown outside the range");
            let advice = prose!["The claim must cover every position that play can reach before the game is over."];
            self.objections.push(Objection::gap(branch.place, &complaint, advice));
        }
        Ok(prover.with(effort, |prover| prover.prove(duty, &[inside, outside?]))?)
    }

    /// Where the rules treat two coordinates alike, a case also settles its mirror image.
    fn add_mirror_images(&mut self, rules: &Rules, strategy: &mut Strategy, root: &mut Branch) -> Search<()> {
        let (here, written) = (rules.coordinates(), root.cases.len());
        for (i, j) in (0..here.len()).tuple_combinations() {
            let swapped = |position: &[Term]| {
                let mut position = position.to_vec();
                position.swap(i, j);
                position
            };
            let swap = rules.at(&swapped(&here));
            let image = |family: usize| {
                let target = swapped(&rules.moves[family].target).iter().map(|x| x.substitute(&swap)).collect_vec();
                rules.moves.iter().position(|other| other.target == target)
            };
            let Some(images) = (0..rules.moves.len()).map(image).collect::<Option<Vec<_>>>() else { continue };
            let given = &root.scope.given;
            let Ok(alike) = self.prover.prove(&given.implies(given.substitute(&swap)), &[]) else { continue };
            for Move { family, choices } in strategy.moves.clone() {
                let mirrored =
                    Move { family: images[family], choices: choices.iter().map(|x| x.substitute(&swap)).collect() };
                if rules.play(&here, &mirrored).is_some() && !strategy.moves.contains(&mirrored) {
                    strategy.moves.push(mirrored);
                }
            }
            for place in 0..written {
                let case = self.mirrored(&root.cases[place], &root.scope, &swap, &alike)?;
                root.cases.push(case);
            }
        }
        Ok(())
    }

    /// `alike` says that the hypotheses of the whole proof imply their own mirror image.
    fn mirrored(&mut self, case: &Branch, outer: &Scope, swap: &Substitution, alike: &Lemma) -> Search<Branch> {
        let (condition, mut scope) = (case.condition.substitute(swap), Scope { facts: Vec::new(), ..outer.clone() });
        scope.suppose(condition.clone());
        for fact in &case.scope.facts {
            let (image, formula) = (self.prover.instance(&fact.lemma, swap)?, fact.formula.substitute(swap));
            let Ok(lemma) = self.prover.prove(&scope.given.implies(formula.clone()), &[image, alike.clone()]) else {
                continue;
            };
            scope.facts.push(Fact { formula, lemma, is_result: fact.is_result });
        }
        let cases = case.cases.iter().map(|inner| self.mirrored(inner, &scope, swap, alike)).try_collect()?;
        Ok(Branch { place: case.place, condition, scope, cases })
    }
}
