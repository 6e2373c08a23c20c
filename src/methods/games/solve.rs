//! `solve`: the losing positions of a game, or who wins from one position and how.

use itertools::Itertools;

use super::oracle::{Oracle, named, numerals};
use super::specialise::losing_at;
use super::{explain, grundy};
use crate::algebra::Number;
use crate::kernel::{Answer, Failure, Move, Point};
use crate::logic::{Formula, Name, Outcome, Position, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

/// How many moves from a losing position are listed with their answers.
const LISTED_MOVES: usize = 12;

/// Each coordinate of `position` is a variable or a closed term.
pub(crate) fn solve(context: Context, parts: &[Position]) -> Search<Solution> {
    if grundy::applies(context, &Outcome::Losing.of(parts)) {
        return grundy::solve(context, parts);
    }
    let Position { game, coordinates: position } = &parts[0];
    let mut oracle = Oracle::new(context);
    require_position(&oracle, game, position)?;
    oracle.study(game, &[position])?;
    let is_general = position.iter().any(|term| matches!(term, Term::Variable(_)));
    let found = if is_general { losing_positions } else { one_position }(&mut oracle, game, position);
    if matches!(found, Err(GaveUp::Stuck(_) | GaveUp::Budget)) {
        grundy::ending::check(&mut oracle, &parts[0])?;
    }
    found.map_err(|reason| match (reason, oracle.obstacle(game)) {
        (reason @ (GaveUp::Stuck(_) | GaveUp::Budget), Some(obstacle)) if !is_general => {
            GaveUp::Stuck(format!("{obstacle}; nor does exhaustive play settle it: {reason}"))
        }
        (reason, _) => reason,
    })
}

/// Refuses fixed coordinates that break a rule of the game.
pub(super) fn require_position(oracle: &Oracle, game: &Name, position: &[Term]) -> Search<()> {
    let rules = oracle.rules(game);
    let refuse = |why: String| Err(GaveUp::Invalid(format!("{} is not a position: {why}", named(game, position))));
    for (name, term) in rules.game.coordinates.iter().zip(position) {
        match oracle.evaluator().value(term, &Point::new()) {
            Err(failure @ Failure::Undefined(_)) => return refuse(format!("{name} is undefined: {failure}")),
            Err(Failure::Limit(limit)) => return Err(GaveUp::Limit(limit)),
            Ok(value) if !value.is_integer() || value.sign().is_lt() => {
                return refuse(format!("{name} must be a natural number"));
            }
            _ => {}
        }
    }
    let is_broken = |rule: &Formula| {
        matches!(oracle.evaluator().holds(&rule.substitute(&rules.at(position)), &Point::new()), Ok(false))
    };
    let broken = rules.game.positions.iter().flat_map(Formula::conjuncts).find(is_broken);
    broken.map_or(Ok(()), |rule| refuse(format!("the rules need {rule}")))
}

fn losing_positions(oracle: &mut Oracle, game: &Name, position: &[Term]) -> Search<Solution> {
    let Some((losing, verdict)) = losing_at(oracle, game, position).zip(oracle.verdict_at(game, position)?) else {
        return Err(GaveUp::Stuck(oracle.obstacle(game).unwrap_or_default()));
    };
    let solved = &oracle.solved[game];
    let mut derivation = explain::strategy(&mut oracle.prover, solved);
    if losing != solved.strategy.losing {
        let values = oracle.rules(game).coordinates().into_iter().zip(position);
        let changed = values.filter(|(name, value)| name != *value).map(|(name, value)| prose![name, " by ", value]);
        derivation.push(Block::Paragraph(prose!["Now replace ", Prose::list(changed, "and"), "."]));
    }
    let Context { theory, statement, .. } = oracle.context();
    let answer = Answer::LosingWhen(losing);
    let proof = oracle.prover.finish(&theory.goal(statement, &answer)?, &[verdict])?;
    Ok(Solution { answer, proof, derivation })
}

fn one_position(oracle: &mut Oracle, game: &Name, position: &[Term]) -> Search<Solution> {
    let values = oracle.values(position, &Point::new())?;
    let (outcome, best_move) = if oracle.loses(game, &values)? {
        (Outcome::Losing, None)
    } else {
        (Outcome::Winning, oracle.winning_move(game, &values)?)
    };
    let context = oracle.context();
    let derivation = if oracle.strategy_at(game, &values).is_some() {
        let solved = &oracle.solved[game];
        let opening = explain::opening(context, solved, &numerals(&values), best_move.as_ref());
        [opening, explain::strategy(&mut oracle.prover, solved)].concat()
    } else {
        played_out(oracle, game, &values, best_move.as_ref())?
    };
    let answer = Answer::Position { outcome, best_move, part: 0 };
    let proof = oracle.finish_closed(&context.theory.goal(context.statement, &answer)?)?;
    Ok(Solution { answer, proof, derivation })
}

fn played_out(oracle: &Oracle, game: &Name, position: &[Number], best: Option<&Move>) -> Search<Derivation> {
    let method = "No strategy for all positions was proved, so this one was settled by exhaustive play.";
    let mut derivation = vec![Block::Paragraph(prose![method])];
    let options = oracle.play_out(game, position)?.options;
    let targets = options.into_iter().map(|option| option.target.into_iter().map_into().collect_vec());
    let targets: Vec<Vec<Number>> = targets.dedup().collect();
    let shown = |position: &[Number]| prose![named(game, &numerals(position))];
    let remark = match best.and_then(|best| oracle.target(game, position, best)) {
        Some(target) => prose!["Move to ", shown(&target), ", where the opponent loses."],
        None if targets.is_empty() => prose!["There is no move."],
        None if targets.len() > LISTED_MOVES => prose!["Every move leads to a position where the opponent wins."],
        None => prose!["The opponent has a winning answer to every move."],
    };
    derivation.push(Block::Paragraph(remark));
    if best.is_none() && (1..=LISTED_MOVES).contains(&targets.len()) {
        let mut rows = Vec::new();
        for target in &targets {
            let answer = oracle.winning_move(game, target)?.and_then(|answer| oracle.target(game, target, &answer));
            rows.push(vec![shown(target), answer.map_or_else(|| prose!["none is needed"], |answer| shown(&answer))]);
        }
        derivation.push(Block::Table { header: vec![prose!["move"], prose!["answer"]], rows });
    }
    Ok(derivation)
}
