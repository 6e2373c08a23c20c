//! `solve` for a sum of games, or for a game whose moves split a position.

use itertools::Itertools;

use super::account::left;
use super::formulas::solve_by_symmetry;
use super::rewrite::replaced;
use super::valuer::Valuer;
use crate::kernel::{Answer, Point};
use crate::logic::{Formula, Outcome, Position, Range, Term};
use crate::methods::games::counterexample::Judge;
use crate::methods::games::guess;
use crate::methods::games::solve::require_position;
use crate::methods::games::specialise::{position_range, simplified};
use crate::methods::games::table::{Row, Table};
use crate::solver::samples::Grid;
use crate::solver::{Context, Search, Solution};

/// How many points a shorter condition must fit.
const POINTS: usize = 1500;

pub(crate) fn solve(context: Context, parts: &[Position]) -> Search<Solution> {
    if let Ok(solution) = solve_by_symmetry(context, parts) {
        return Ok(solution);
    }
    let mut valuer = Valuer::new(context, parts)?;
    parts.iter().try_for_each(|part| require_position(&valuer.oracle, &part.game, &part.coordinates))?;
    let mut range = Range::default();
    for Position { game, coordinates } in parts {
        let own = position_range(valuer.oracle.rules(game).game, coordinates);
        range.variables.extend(own.variables);
        range.conditions.extend(own.conditions);
    }
    match range.variables.is_empty() {
        true => one_position(&mut valuer, parts),
        false => condition(&mut valuer, parts, &range, &Outcome::Losing.of(parts), Answer::LosingWhen),
    }
}

pub(super) fn one_position(valuer: &mut Valuer, parts: &[Position]) -> Search<Solution> {
    valuer.prepare(parts)?;
    let parts: Vec<_> = parts.iter().map(|part| valuer.at(part, &Point::new())).try_collect()?;
    let outcome = if valuer.value(&parts)?.is_zero() { Outcome::Losing } else { Outcome::Winning };
    let best = valuer.winning_move(&parts)?;
    let after = best.iter().flat_map(|(place, played)| left(&parts, *place, played));
    let sources = valuer.sources(&parts.iter().cloned().chain(after).collect_vec());
    let derivation = [sources, valuer.fate(&parts, best.as_ref())?].concat();
    let (part, best_move) = best.map_or((0, None), |(place, played)| (place, Some(played.chosen)));
    let (answer, Context { theory, statement, .. }) = (Answer::Position { outcome, best_move, part }, valuer.context());
    let proof = valuer.finish_closed(&theory.goal(statement, &answer)?)?;
    Ok(Solution { answer, proof, derivation })
}

/// Answers with a condition that has no game in it, and holds on the range exactly where `formula` does.
pub(super) fn condition(
    valuer: &mut Valuer,
    positions: &[Position],
    range: &Range,
    formula: &Formula,
    answer: fn(Formula) -> Answer,
) -> Search<Solution> {
    let (given, Context { theory, statement, .. }) = (range.formula(), valuer.context());
    valuer.study(&given, positions);
    valuer.prepare(positions)?;
    let (equations, _) = valuer.closed_forms(&given, formula)?;
    let literal = simplified(&replaced(formula, &equations), &mut valuer.oracle.evaluator());
    if !literal.positions().is_empty() {
        return Err(valuer.unknown());
    }
    let attempt = |valuer: &mut Valuer, condition: Formula| {
        let (claim, answer) = (formula.iff(condition.clone()), answer(condition));
        let (proof, derivation) = valuer.by_closed_forms(&theory.goal(statement, &answer)?, &claim)?;
        Ok(Solution { answer, proof, derivation })
    };
    let tidy = shorter(valuer, positions, range, &literal).and_then(|tidy| attempt(valuer, tidy).ok());
    tidy.map_or_else(|| attempt(valuer, literal), Ok)
}

/// A guess at a plainer form of a condition whose variables are all coordinates of one position.
fn shorter(valuer: &Valuer, positions: &[Position], range: &Range, condition: &Formula) -> Option<Formula> {
    let open = positions.iter().filter(|position| !position.term().free_variables().is_empty()).unique();
    let (Position { game, coordinates }, mut evaluator) = (open.exactly_one().ok()?, valuer.oracle.evaluator());
    let mut small = |term: &Term, point: &Point| evaluator.value(term, point).ok()?.to_i64();
    let fixed = coordinates.iter().map(|x| small(x, &Point::new())).collect_vec();
    let free = coordinates.iter().zip(&fixed).filter(|(_, value)| value.is_none());
    free.clone().all(|(x, _)| matches!(x, Term::Variable(_))).then_some(())?;
    let (mut rows, mut judge, rules) = (Vec::new(), valuer.oracle.evaluator(), valuer.oracle.rules(game));
    for point in Grid::new(range, &mut judge).first(POINTS) {
        if judge.admits(range, &point).ok()? {
            let position = coordinates.iter().map(|x| small(x, &point)).collect::<Option<_>>()?;
            rows.push(Row { position, losing: judge.holds(condition, &point).ok()?, options: Vec::new() });
        }
    }
    let guess = guess::conditions(valuer.context(), &Table::of_outcomes(game, fixed, rows)).into_iter().next()?;
    let guess = guess.substitute(&rules.at(coordinates));
    let has_cases = condition.contains(|term| matches!(term, Term::If(_)));
    (has_cases || guess.literals().len() <= 2 * condition.literals().len()).then_some(guess)
}
