//! The symmetry strategy: a move that leaves two equal parts wins, whatever their values are.

use itertools::Itertools;

use super::super::laws::Laws;
use super::witness::{self, Wish};
use super::{explain, rules};
use crate::kernel::{Answer, Goal, Law, Move};
use crate::logic::{Formula, Names, Outcome, Position, Term, fresh_name};
use crate::solver::samples::{Sampler, Trial};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

/// The moves are tried on the points of the range that are among so many, found within so many steps.
const POINTS: usize = 200;
const SAMPLE_STEPS: u64 = 3_000_000;

/// By how much two parts differ in each coordinate. Nothing, unless there are just two.
pub(super) fn differences(parts: &[Position]) -> Vec<Term> {
    let [first, second] = parts else { return Vec::new() };
    first.coordinates.iter().zip(&second.coordinates).filter(|(a, b)| a != b).map(|(a, b)| a - b).collect()
}

/// A claim that a position is winning.
pub(crate) fn by_symmetry(context: Context, goal: &Goal) -> Search<Solution> {
    let stuck = || GaveUp::stuck("no move leaves two equal parts");
    let Some((parts, Outcome::Winning)) = goal.claim.as_outcome() else { return Err(stuck()) };
    let ([position], mut prover) = (&parts[..], Prover::new(context)) else { return Err(stuck()) };
    let (game, rules) = (&position.game, rules(&prover, &position.game)?);
    let mut wishes = Vec::new();
    for (family, written) in rules.game.moves.iter().enumerate() {
        let mut taken: Names = goal.range.variables.iter().map(|variable| variable.name.clone()).collect();
        let mut choices = Vec::new();
        for choice in &written.choices.variables {
            choices.push(fresh_name(&choice.name, &taken));
            taken.extend(choices.last().cloned());
        }
        let chosen = Move { family, choices: choices.iter().map(Term::from).collect() };
        let step = rules.play(&position.coordinates, &chosen).ok_or_else(stuck)?;
        if let parts @ [_, _] = &rules.game.parts(game, &step.target)[..] {
            let gaps = differences(parts);
            let aim = Formula::all(gaps.iter().map(|gap| gap.equals(0)));
            wishes.push(Wish { family, choices, step, aim, gaps, hints: Vec::new() });
        }
    }
    if wishes.is_empty() || goal.range.variables.is_empty() || !goal.range.formula().positions().is_empty() {
        return Err(stuck());
    }
    let mut sampler = Sampler::new(context.theory, &goal.range, SAMPLE_STEPS);
    let points = sampler.sweep(&Formula::Truth(true), POINTS).filter(|(_, trial)| *trial == Trial::Holds);
    let points = points.map(|(point, _)| point).collect_vec();
    let given = context.theory.duties(goal)?.hypothesis;
    let cases = witness::cases(&mut prover, &given, &wishes, &points, &[])?;

    let laws = Laws::find(&mut prover, std::slice::from_ref(game))?;
    let is_position = prover.prove(&given.implies(rules.is_position(&position.coordinates)), &[])?;
    let (natural, claim) = (laws.cite(&mut prover, Law::Natural(game.clone()))?, position.grundy().differs_from(0));
    let mut by_case = Vec::new();
    for case in &cases {
        let (family, mut with) = (case.chosen.family, rules.at(&position.coordinates));
        let names = rules.game.moves[family].choices.variables.iter().map(|choice| choice.name.clone());
        with.extend(names.zip(case.chosen.choices.iter().cloned()));
        let avoid = laws.cite(&mut prover, Law::Avoid { game: game.clone(), family })?;
        let [mut first, second] =
            <[Position; 2]>::try_from(rules.game.parts(game, &case.target)).map_err(|_| stuck())?;
        let mut lemmas = vec![prover.instance(&avoid, &with)?, is_position.clone()];
        lemmas.extend(case.lemmas.clone());
        for (place, equal) in second.coordinates.iter().enumerate() {
            let is_own = |x: &Term| {
                let mut first = first.clone();
                first.coordinates[place] = x.clone();
                Position::value(&[first, second.clone()]).equals(position.grundy())
            };
            lemmas.push(prover.rewrite(&first.coordinates[place], equal, is_own)?);
            first.coordinates[place] = equal.clone();
        }
        lemmas.push(prover.instance(&natural, &rules.at(&second.coordinates))?);
        lemmas.push(prover.fact("xor", [("a", second.grundy()), ("b", second.grundy())])?);
        by_case.push(prover.by_logic(&case.given.implies(claim.clone()), &lemmas)?);
    }
    let differs = witness::exhaust(&mut prover, &given, &claim, &cases, by_case)?;
    let lemmas = [differs, laws.cite(&mut prover, Law::Sum(parts.clone()))?, is_position];
    let derivation = prover.working(|prover| {
        let mut blocks = vec![Block::Paragraph(prose!["The first player can leave two equal parts."])];
        for (place, case) in cases.iter().enumerate() {
            blocks.push(Block::Paragraph(prose![explain::choice(prover, rules, game, case, place)?.0, "."]));
        }
        blocks.push(Block::Paragraph(prose![
            "From then on the first player answers each move in one part with the same move in the other, and so is \
             never the one left without a move. Play ends, as each part that a move leaves has a smaller ",
            &laws.measures[game],
            "."
        ]));
        Ok(blocks)
    });
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}
