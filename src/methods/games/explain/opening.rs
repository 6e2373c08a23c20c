//! One position, judged by a proved strategy.

use itertools::Itertools;

use super::evidence::abridged;
use super::nim::binary_table;
use super::notation::{chained, denied, is_irrational, position_in_words, remainders};
use super::scenes::{piles, pinned};
use super::sentences;
use crate::algebra::{Number, Ordered};
use crate::kernel::{Budget, Evaluator, Move, Point, Rules};
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::methods::games::strategy::Solved;
use crate::solver::Context;
use crate::solver::working::{Block, Derivation, Prose, prose};

/// How far along a pile the positions to aim for are sought.
const LONGEST_WALK: usize = 2000;
const MOST_REASONS: usize = 4;

fn values(evaluator: &mut Evaluator, terms: &[Term]) -> Vec<Term> {
    terms.iter().map(|x| evaluator.value(x, &Point::new()).map_or_else(|_| x.clone(), |x| Term::from(&x))).collect()
}

/// Who wins from `position` and why, the winning move, and for one pile the positions to aim for.
pub(crate) fn opening(context: Context, solved: &Solved, position: &[Term], best: Option<&Move>) -> Derivation {
    let Some(rules) = context.theory.rules(&solved.strategy.game) else { return Vec::new() };
    let mut evaluator = context.evaluator(Budget::KERNEL);
    let position = values(&mut evaluator, position);
    let losing = solved.strategy.losing.substitute(&pinned(rules, solved));
    let loses = evaluator.holds(&losing.substitute(&rules.at(&position)), &Point::new()) == Ok(true);
    let names = position_in_words(rules, &rules.coordinates());
    let place = |position: &[Term]| match piles(rules).len() {
        1 => prose![names.clone(), " = ", position_in_words(rules, position)],
        _ => position_in_words(rules, position),
    };
    let here = prose!["At ", place(&position), " ", why(context, solved, &position)];
    let (mut lines, mut visited) = (Vec::new(), vec![position.clone()]);
    match best.and_then(|best| Some((best, rules.play(&position, best)?))) {
        Some((best, step)) => {
            let target = values(&mut evaluator, &step.target);
            let names = rules.game.moves[best.family].choices.variables.iter().map(|choice| Term::from(&choice.name));
            let choices =
                names.zip(values(&mut evaluator, &best.choices)).map(|(name, x)| name.equals(x)).collect_vec();
            let action = match choices.is_empty() {
                true => prose!["Move to "],
                false => prose!["Take ", Prose::list(choices, "and"), ", to "],
            };
            visited.push(target.clone());
            lines.push(prose![here, ", so the position is winning."]);
            let action = prose![action, place(&target), ". There ", why(context, solved, &target), "."];
            lines.push(sentences([action].into_iter().chain(milestones(
                &mut evaluator,
                rules,
                &losing,
                &position,
                &target,
            ))));
        }
        None if loses => lines.push(prose![here, ", so the position is losing: any move lets the opponent win."]),
        None => lines.push(prose![here, ", so the position is winning."]),
    }
    let title = prose!["The player to move loses exactly when ", &losing, "."];
    let body = lines.into_iter().zip(visited).flat_map(|(line, position)| {
        let table = solved.nim.as_ref().and_then(|nim| binary_table(&mut evaluator, nim, &rules.at(&position)));
        [Block::Paragraph(line)].into_iter().chain(table)
    });
    vec![Block::section(title, body.collect())]
}

/// "the condition holds, as 11 < phi*7", or that it fails, at a position of numerals.
pub(crate) fn why(context: Context, solved: &Solved, position: &[Term]) -> Prose {
    let Some(rules) = context.theory.rules(&solved.strategy.game) else { return Prose::default() };
    let mut evaluator = context.evaluator(Budget::KERNEL);
    let (parts, here) = (solved.strategy.losing.disjuncts(), rules.at(position));
    let mut holds = |formula: &Formula| evaluator.holds(&formula.substitute(&here), &Point::new()) == Ok(true);
    let (verdict, reasons) = match parts.iter().find(|part| holds(part)) {
        Some(part) => ("the condition holds", part.conjuncts()),
        None => {
            let failures = parts.iter().filter_map(|part| part.conjuncts().into_iter().find(|x| !holds(x)));
            ("the condition fails", failures.map(|condition| denied(&condition)).collect())
        }
    };
    // `n = 0` says more than `0 = 0`, and it goes without saying if there is more to say.
    let is_plain = |reason: &Formula| match reason.substitute(&here) {
        Formula::Compare(Term::Number(_), relation, Term::Number(_)) => matches!(relation, Relation::Eq | Relation::Ne),
        _ => false,
    };
    let (plain, telling): (Vec<_>, Vec<_>) = reasons.into_iter().partition(is_plain);
    let reasons = if telling.is_empty() { plain } else { telling.iter().map(|x| x.substitute(&here)).collect() };
    let reasons = reasons.into_iter().map(|reason| match remainders(&reason).into_iter().exactly_one() {
        Ok((x, modulus)) if !matches!(reason, Formula::Is(..)) => {
            let remainder = Term::call(Builtin::Mod, values(&mut evaluator, &[x, modulus]));
            remainder.equals(&values(&mut evaluator, std::slice::from_ref(&remainder))[0])
        }
        _ => match reason.map_terms(&mut numeral_first) {
            Formula::Compare(left, Relation::Ge, right) if is_irrational(&(&left - &right)) => {
                let strict = left.above(&right);
                if evaluator.holds(&strict, &Point::new()) == Ok(true) { strict } else { left.at_least(right) }
            }
            other => other,
        },
    });
    match chained(reasons) {
        reasons if (1..=MOST_REASONS).contains(&reasons.len()) => prose![verdict, ", as ", Prose::list(reasons, "and")],
        _ => prose![verdict],
    }
}

/// `7 phi` for `phi*7`.
fn numeral_first(term: &Term) -> Term {
    match term.map_children(&mut numeral_first) {
        Term::Mul(factors) => Term::Mul(factors.iter().cloned().ordered_by(is_irrational).collect()),
        other => other,
    }
}

/// The losing positions further along the only pile.
fn milestones(evaluator: &mut Evaluator, rules: &Rules, losing: &Formula, from: &[Term], to: &[Term]) -> Option<Prose> {
    let pile = piles(rules).into_iter().exactly_one().ok()?;
    let step = Number::from(if to[pile].as_rational()? > from[pile].as_rational()? { 1 } else { -1 });
    let values = to.iter().map(|x| x.as_rational().map(Number::from)).collect::<Option<Vec<_>>>()?;
    let mut point: Point = rules.game.coordinates.iter().cloned().zip(values).collect();
    let (name, mut found) = (&rules.game.coordinates[pile], Vec::new());
    let mut last = 0;
    for walked in 0..LONGEST_WALK {
        let has_won = evaluator.holds(&rules.game.over.and(losing.clone()), &point) == Ok(true);
        let next = &point[name] + &step;
        point.insert(name.clone(), next.clone());
        if has_won || !evaluator.holds(&rules.position, &point).ok()? {
            last = 0;
            break;
        }
        if evaluator.holds(losing, &point).ok()? {
            found.push(prose![Term::from(&next)]);
            last = walked;
        }
    }
    let listed = match last > LONGEST_WALK / 2 && found.len() > MOST_REASONS {
        true => prose![Prose::joined(found[..MOST_REASONS].to_vec(), ", "), " and so on"],
        false => abridged(found.clone()),
    };
    (!found.is_empty()).then(|| prose!["After that, aim for ", listed, "."])
}
