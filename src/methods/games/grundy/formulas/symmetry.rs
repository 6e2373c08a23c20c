//! The symmetry strategy: a move that leaves two equal parts wins, whatever their values are.

use itertools::Itertools;

use super::super::laws::Laws;
use super::super::tables::Tables;
use super::sample::Sample;
use super::witness::{self, Wish};
use super::{Scope, explain, pins, rules};
use crate::kernel::{Answer, Evaluator, Goal, Law, Move, Point};
use crate::logic::{Formula, Outcome, Position, Term, fresh_name};
use crate::solver::samples::{Sampler, Trial};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// The moves are tried on the points of the range that are among so many, found within so many steps.
const POINTS: usize = 200;
const SAMPLE_STEPS: u64 = 3_000_000;

/// By how much two parts differ in each coordinate. Nothing, unless there are just two.
pub(super) fn differences(parts: &[Position]) -> Vec<Term> {
    let [first, second] = parts else { return Vec::new() };
    first.coordinates.iter().zip(&second.coordinates).filter(|(a, b)| a != b).map(|(a, b)| a - b).collect()
}

fn stuck() -> GaveUp {
    GaveUp::stuck("no move leaves two equal parts")
}

/// A claim that a position is winning.
pub(crate) fn by_symmetry(context: Context, goal: &Goal) -> Search<Solution> {
    let Some((parts, Outcome::Winning)) = goal.claim.as_outcome() else { return Err(stuck()) };
    let ([position], mut prover) = (&parts[..], Prover::new(context)) else { return Err(stuck()) };
    let is_open = !goal.range.variables.is_empty() && goal.range.formula().positions().is_empty();
    if !is_open || !rules(&prover, &position.game)?.game.splits() {
        return Err(stuck());
    }
    let mut sampler = Sampler::new(context.theory, &goal.range, SAMPLE_STEPS);
    let points = sampler.sweep(&Formula::Truth(true), POINTS).filter(|(_, trial)| *trial == Trial::Holds);
    let points = points.map(|(point, _)| point).collect_vec();
    let laws = Laws::find(&mut prover, std::slice::from_ref(&position.game))?;
    let given = context.theory.duties(goal)?.hypothesis;
    let (wins, derivation) = mirror(&mut prover, &laws, position, &given, &points)?;
    let lemmas = [wins, laws.cite(&mut prover, Law::Sum(parts.clone()))?];
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}

/// `solve` for a game in which every position that has a move has one to two equal parts.
pub(crate) fn solve_by_symmetry(context: Context, parts: &[Position]) -> Search<Solution> {
    let ([Position { game, coordinates }], mut prover) = (parts, Prover::new(context)) else { return Err(stuck()) };
    let (rules, games) = (rules(&prover, game)?, std::slice::from_ref(game));
    if !rules.game.splits() || parts[0].term().free_variables().is_empty() {
        return Err(stuck());
    }
    let (laws, tables) = (Laws::find(&mut prover, games)?, Tables::find(&mut prover, games)?);
    let fixed = coordinates.iter().map(|x| x.as_rational()?.to_i64()).collect_vec();
    let scope = Scope::new(&mut prover, &laws, rules, game, pins(rules, &fixed))?;
    let (mut evaluator, here) = (tables.evaluator(context), Position::new(game, &rules.coordinates()));
    let sample = Sample::new(&mut evaluator, &scope, &fixed)?;
    let losing = threshold(&mut evaluator, &sample, &here.coordinates).ok_or_else(stuck)?;

    let (over, open) = (scope.inside.and(losing.clone()), scope.inside.and(!losing.clone()));
    let ends = rules.moves.iter().map(|step| prover.prove(&over.implies(!step.legal.clone()), &[]));
    let ends: Vec<_> = ends.try_collect()?;
    let points = sample.rows.iter().filter(|row| row.value > 0).map(|row| row.point.clone()).collect_vec();
    let (wins, mut derivation) = mirror(&mut prover, &laws, &here, &open, &points)?;
    let lemmas = [
        wins,
        scope.at_most(&mut prover, &over, &0.into(), &ends)?,
        laws.cite(&mut prover, Law::Natural(game.clone()))?,
    ];
    let is_zero = prover.prove(&scope.inside.implies(scope.own().equals(0).iff(losing.clone())), &lemmas)?;
    let there = rules.at(coordinates);
    let lemmas = [prover.instance(&is_zero, &there)?, laws.cite(&mut prover, Law::Sum(parts.to_vec()))?];
    derivation.insert(
        0,
        Block::Paragraph(prose!["Where ", &losing, " there is no move. Suppose that ", !losing.clone(), "."]),
    );
    let answer = Answer::LosingWhen(losing.substitute(&there));
    let proof = prover.finish(&context.theory.goal(context.statement, &answer)?, &lemmas)?;
    Ok(Solution { answer, proof, derivation })
}

/// A bound on one coordinate that holds just where the value is 0.
fn threshold(evaluator: &mut Evaluator, sample: &Sample, coordinates: &[Term]) -> Option<Formula> {
    let free = sample.free().into_iter().map(|place| &coordinates[place]).collect_vec();
    let last = sample.rows.iter().rfind(|row| row.value == 0)?;
    let fixed = sample.free().into_iter().flat_map(|place| {
        let (x, most) =
            (&coordinates[place], sample.rows.iter().filter(|row| row.value == 0).map(|row| row.position[place]).max());
        [x.equals(last.position[place]), x.at_most(most.unwrap_or(0))]
    });
    let relative = free.iter().permutations(2).flat_map(|pair| [pair[0].below(*pair[1]), pair[0].at_most(*pair[1])]);
    fixed
        .chain(relative)
        .find(|bound| sample.rows.iter().all(|row| evaluator.holds(bound, &row.point).ok() == Some(row.value == 0)))
}

/// That `given`, of which the points are a sample, makes this a position whose value is not 0.
fn mirror(
    prover: &mut Prover,
    laws: &Laws,
    position: &Position,
    given: &Formula,
    points: &[Point],
) -> Search<(Lemma, Derivation)> {
    let (game, rules) = (&position.game, rules(prover, &position.game)?);
    let mut wishes = Vec::new();
    for (family, written) in rules.game.moves.iter().enumerate() {
        let mut taken = given.free_variables();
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
    let cases = witness::cases(prover, given, &wishes, points, &[])?;
    let is_position = prover.prove(&given.implies(rules.is_position(&position.coordinates)), &[])?;
    let (natural, claim) = (laws.cite(prover, Law::Natural(game.clone()))?, position.grundy().differs_from(0));
    let mut by_case = Vec::new();
    for case in &cases {
        let (family, mut with) = (case.chosen.family, rules.at(&position.coordinates));
        let names = rules.game.moves[family].choices.variables.iter().map(|choice| choice.name.clone());
        with.extend(names.zip(case.chosen.choices.iter().cloned()));
        let avoid = laws.cite(prover, Law::Avoid { game: game.clone(), family })?;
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
    let differs = witness::exhaust(prover, given, &claim, &cases, by_case)?;
    let wins = prover
        .by_logic(&given.implies(rules.is_position(&position.coordinates).and(claim)), &[differs, is_position])?;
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
    Ok((wins, derivation))
}
