//! A proved strategy as a person would write it down: the evidence, then a few named cases.
//!
//! The kernel's proof is a tree of many small cases, which nobody would read. So the argument is
//! found afresh here, and each claim that it displays is proved and joins the certificate.

mod beatty;
mod evidence;
mod losing;
mod nim;
mod notation;
mod opening;
mod recipe;
mod residues;
pub(super) mod scenes;
mod symmetry;
mod winning;

pub(crate) use notation::position_in_words;
pub(crate) use opening::{opening, why};

use super::strategy::Solved;
use crate::kernel::{Answer, Rules, Strategy};
use crate::logic::{Content, Formula};
use crate::solver::Prover;
use crate::solver::working::{Block, Derivation, Prose, prose};
use scenes::{Explainer, Scene};

/// Why the strategy's condition holds exactly at the losing positions, and how to win.
pub(crate) fn strategy(prover: &mut Prover, solved: &Solved) -> Derivation {
    prover.working(|prover| Ok(explain(prover, solved)))
}

fn explain(prover: &mut Prover, solved: &Solved) -> Derivation {
    let Some(rules) = prover.context.theory.rules(&solved.strategy.game) else { return Vec::new() };
    let theory = prover.context.theory;
    let earlier = theory.theorems().find(|theorem| {
        let is_same_game =
            |content: &Content| matches!(content, Content::Solve(parts) if parts[0].game == solved.strategy.game);
        matches!(theorem.answer(), Answer::LosingWhen(losing) if *losing == solved.strategy.losing)
            && theory.problem.statements[theorem.statement()].content.as_ref().is_ok_and(is_same_game)
    });
    if let Some(theorem) = earlier {
        let cited = prover.citation(theorem.statement());
        return vec![Block::Paragraph(prose!["The losing positions were found, with a proof, for ", cited, "."])];
    }
    let mut explainer = Explainer::new(prover, rules, solved);
    let everywhere = explainer.everywhere();
    if let Some(nim) = &solved.nim {
        let mut blocks = explainer.bouton(&everywhere, nim).unwrap_or_else(|_| vec![Block::withheld()]);
        blocks.push(Block::Routine(obligations(rules, &solved.strategy)));
        return blocks;
    }
    let mut plan = vec![explainer.induction(&everywhere)];
    let (mut alike, amounts) = (Vec::new(), explainer.amounts());
    let cases = explainer.by_remainders(&everywhere).unwrap_or_else(|| {
        alike = explainer.symmetric_piles(&everywhere);
        let (scene, symmetry) = explainer.one_side(&everywhere, &alike);
        plan.extend(symmetry);
        let losing = explainer.losing_cases(&scene);
        let mut cases: Vec<_> = losing.iter().map(|case| explainer.losing_section(&scene, case)).collect();
        cases.extend(explainer.winning_section(&everywhere, &scene, &losing));
        cases
    });
    let mut blocks = vec![Block::Paragraph(explainer.evidence(&everywhere, &alike)), Block::Paragraph(sentences(plan))];
    blocks.extend(explainer.beatty().map(Block::Paragraph));
    blocks.extend(explainer.prover.power_laws_behind(&solved.verdict));
    blocks.extend(amounts.into_iter().chain(cases));
    blocks.push(Block::Paragraph(explainer.advice(&everywhere)));
    let mut blocks = explainer.with_thresholds_named(blocks);
    blocks.push(Block::Routine(obligations(rules, &solved.strategy)));
    blocks
}

fn sentences(parts: impl IntoIterator<Item = Prose>) -> Prose {
    Prose::joined(parts, " ")
}

impl Explainer<'_, '_> {
    fn induction(&mut self, everywhere: &Scene) -> Prose {
        let measure = self.solved.strategy.measure.substitute(&self.pinned);
        let misere = match self.rules.game.misere {
            true => " In misère play a losing position must also have a move, and a position with none is winning.",
            false => "",
        };
        // Where play is over, it may be negative.
        let ties = self.solved.strategy.ties.iter().map(|tie| tie.substitute(&self.pinned)).collect::<Vec<_>>();
        let lowered = match self.follows(everywhere, &measure.at_least(0)) {
            _ if !ties.is_empty() => {
                let parts: Vec<_> = [measure].into_iter().chain(ties).map(|part| self.term(&part)).collect();
                let meaning = " in dictionary order: it lowers one of these natural numbers, and keeps those before it. \
                               That cannot go on for ever";
                prose![Prose::tuple(parts), meaning]
            }
            true => prose!["the natural number ", self.term(&measure)],
            false => prose![self.term(&measure), " and leaves it a natural number"],
        };
        prose![
            "Every move lowers ",
            lowered,
            ", so play ends. By induction on it, two things are enough: no move joins two positions that meet the \
             condition, and from any other position some move reaches one.",
            misere
        ]
    }
}

/// What the kernel asks of the strategy, as it asks it.
fn obligations(rules: &Rules, strategy: &Strategy) -> Derivation {
    let Some(duties) = rules.obligations(strategy) else { return Vec::new() };
    let parts: [(&str, Vec<Formula>); 4] = [
        ("The kernel checks that every move lowers the measure:", duties.measure),
        ("It checks that no move joins two losing positions:", duties.safe),
        ("It checks that the strategy's moves cover every other position:", duties.reach),
        ("It checks that every losing position has a move:", duties.spare.into_iter().collect()),
    ];
    let parts = parts.into_iter().filter(|(_, formulas)| !formulas.is_empty());
    parts
        .map(|(title, formulas)| Block::section(prose![title], formulas.into_iter().map(Block::Aim).collect()))
        .collect()
}
