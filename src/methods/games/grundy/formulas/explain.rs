//! The proof of a formula for Grundy values, as a textbook gives it.

use itertools::Itertools;

use super::Scope;
use super::inverse::collected;
use super::obligations::settle;
use super::proof::{Change, Summand};
use super::sample::{Row, Sample};
use super::witness::Case;
use crate::kernel::{Evaluator, Point, Rules, Transition};
use crate::logic::{Builtin, Formula, Name, Position, Property, Relation, Term};
use crate::solver::powers::has_exponents;
use crate::solver::working::{Block, Derivation, Line, Prose, Section, prose};
use crate::solver::{Lemma, Prover, Search, unless_stuck};

/// How many values are shown in one row, and in each direction of a square.
const ROW: usize = 13;
const SQUARE: usize = 6;
/// The moves from so many positions suggest how a move's value compares with the position's.
const OBSERVED: usize = 40;
/// The most cases that are listed for one family.
const CASES: usize = 64;

/// "If ..., take k = ..., which leaves ...", and those parts.
pub(super) fn choice(
    prover: &mut Prover,
    rules: &Rules,
    game: &Name,
    case: &Case,
    place: usize,
) -> Search<(Prose, Vec<Term>)> {
    let target: Vec<_> = case.target.iter().map(|x| collected(prover, x)).try_collect()?;
    let parts = Position::sum(&rules.game.parts(game, &target));
    let names = rules.game.moves[case.chosen.family].choices.variables.iter().map(|x| Term::from(&x.name));
    let taken = Prose::list(names.zip(&case.chosen.choices).map(|(name, value)| name.equals(value)), "and");
    let condition = case.condition.map_terms(&mut |x| collected(prover, x).unwrap_or_else(|_| x.clone()));
    let opening = match condition {
        Formula::Truth(_) if place == 0 => prose!["Move"],
        Formula::Truth(_) => prose!["Otherwise move"],
        _ => prose![
            if place == 0 { "If " } else { "Otherwise, if " },
            Prose::list(condition.conjuncts(), "and"),
            ", move"
        ],
    };
    Ok((prose![opening, " to ", parts, taken.after(", by taking ")], target))
}

/// The first values, if one or two coordinates vary.
fn table(scope: &Scope, sample: &Sample) -> Option<Block> {
    let (names, first) = (scope.rules.coordinates(), sample.rows.first()?);
    let cell = |value: i64| prose![Term::from(value)];
    match sample.free()[..] {
        [x] => {
            let row = |title: Term, entry: &dyn Fn(&Row) -> i64| {
                [prose![title]].into_iter().chain(sample.rows.iter().take(ROW).map(|row| cell(entry(row)))).collect()
            };
            let header = row(names[x].clone(), &|row| row.position[x]);
            Some(Block::Table { header, rows: vec![row(scope.own(), &|row| row.value)] })
        }
        [x, y] => {
            let values = |place: usize| (first.position[place]..).take(SQUARE);
            let header = [prose![]].into_iter().chain(values(x).map(|a| prose![names[x].equals(a)])).collect();
            let row = |b| {
                let cells = values(x).map(|a| {
                    let mut position = first.position.clone();
                    (position[x], position[y]) = (a, b);
                    sample.value(&position).map(cell).unwrap_or_default()
                });
                [prose![names[y].equals(b)]].into_iter().chain(cells).collect()
            };
            Some(Block::Table { header, rows: values(y).map(row).collect() })
        }
        _ => None,
    }
}

/// One branch of a formula by cases.
#[derive(Clone)]
struct Piece {
    /// Its own test. The last has one only if that is short.
    label: Option<Formula>,
    condition: Formula,
    value: Term,
}

fn pieces(mut term: &Term) -> Vec<Piece> {
    let (mut found, mut rest) = (Vec::new(), Formula::Truth(true));
    while let Term::If(choice) = term {
        let label = choice.condition.clone();
        found.push(Piece {
            condition: rest.and(label.clone()),
            label: Some(label.clone()),
            value: choice.then.clone(),
        });
        (rest, term) = (rest.and(!label), &choice.otherwise);
    }
    let label = found.last().and_then(|piece| match &piece.label {
        Some(Formula::Is(x, Property::Even)) => Some(Formula::Is(x.clone(), Property::Odd)),
        Some(Formula::Is(x, Property::Odd)) => Some(Formula::Is(x.clone(), Property::Even)),
        label => label.clone().filter(|label| found.len() == 1 && label.literals().len() == 1).map(|label| !label),
    });
    found.push(Piece { label, condition: rest, value: term.clone() });
    found
}

/// That a move's value differs from the position's, in the most telling way that the points bear out.
fn contrast(
    prover: &mut Prover,
    evaluator: &mut Evaluator,
    given: &Formula,
    [after, before]: [&Term; 2],
    points: &[&Point],
    lemmas: &[Lemma],
) -> Search<Line> {
    let remainders = [2, 4, 8].map(|modulus| {
        let [after, before] = [after, before].map(|x| Term::call(Builtin::Mod, [x.clone(), modulus.into()]));
        after.differs_from(before)
    });
    let telling = [Relation::Lt, Relation::Gt].map(|relation| after.compare(relation, before)).into_iter();
    let mut borne_out = |claim: &Formula| points.iter().all(|point| evaluator.holds(claim, point).unwrap_or(false));
    // Exponents are so small in a sample that their remainders differ by chance.
    let remainders = remainders.into_iter().filter(|claim| !has_exponents(claim));
    let likely = telling.chain(remainders).find(|claim| !points.is_empty() && borne_out(claim));
    if let Some(claim) = likely
        && let Some((lemma, _)) = unless_stuck(settle(prover, given, &claim, lemmas))?
    {
        return prover.line(given, &claim, &[lemmas, &[lemma]].concat());
    }
    let claim = after.differs_from(before);
    let (lemma, _) = settle(prover, given, &claim, lemmas)?;
    prover.line(given, &claim, &[lemmas, &[lemma]].concat())
}

/// Why the moves of one family change `term`.
fn change(
    prover: &mut Prover,
    evaluator: &mut Evaluator,
    scope: &Scope,
    sample: &Sample,
    term: &Term,
    change: &Change,
) -> Search<Derivation> {
    let Transition { legal, target } = &scope.rules.moves[change.family];
    let (moving, parts, mut points) = (scope.inside.and(legal.clone()), scope.parts(target), Vec::new());
    for row in sample.rows.iter().take(OBSERVED) {
        let made = evaluator.moves(scope.game, &row.numbers())?.into_iter();
        points.extend(made.filter(|made| made.family == change.family).map(|made| made.point));
    }
    let conditions = Prose::list(&scope.rules.game.moves[change.family].choices.conditions, "and");
    let title = prose!["For a move to ", Position::sum(&parts), conditions.after(", where ")];
    let (values, lemmas) =
        (scope.values(term, target), [&change.hints[..], std::slice::from_ref(&change.lemma)].concat());
    let branches = [term].into_iter().chain(&values).map(pieces).collect_vec();
    let count: usize = branches.iter().map(Vec::len).product();
    if count == 1 || count > CASES {
        let after = collected(prover, &Term::xor_all(values))?;
        let mut reason = prose![];
        let line = match (term, &after) {
            (Term::Call(Builtin::Mod, old), Term::Call(Builtin::Mod, new)) if old[1] == new[1] => {
                let apart = !Formula::Divides(old[1].clone(), collected(prover, &(&old[0] - &new[0]))?);
                reason = prover.line(&moving, &apart, &[]).map(|line| prose![", because ", line]).unwrap_or_default();
                prover.line(&moving, &after.differs_from(term), &lemmas)?
            }
            _ if !change.working.is_empty() => prover.line(&moving, &after.differs_from(term), &lemmas)?,
            _ => contrast(prover, evaluator, &moving, [&after, term], &points.iter().collect_vec(), &change.hints)?,
        };
        return Ok([vec![Block::Paragraph(prose![title, ", ", line, reason, "."])], change.working.clone()].concat());
    }
    let mut rows = Vec::new();
    for case in branches.iter().multi_cartesian_product() {
        let condition = Formula::all(case.iter().map(|piece| piece.condition.clone()));
        let seen = points.iter().filter(|point| evaluator.holds(&condition, point).unwrap_or(false)).collect_vec();
        if seen.is_empty() && prover.holds(&moving, &!condition.clone()) {
            continue;
        }
        let after = collected(prover, &Term::xor_all(case[1..].iter().map(|piece| piece.value.clone())))?;
        let line = contrast(prover, evaluator, &moving.and(condition), [&after, &case[0].value], &seen, &[])?;
        let labels = case.iter().map(|piece| match &piece.label {
            Some(label) if label.free_variables().is_empty() => prose![],
            label => label.as_ref().map_or(prose!["otherwise"], Prose::from),
        });
        rows.push(labels.chain([prose![line]]).collect());
    }
    let places = [Position::new(scope.game, &scope.rules.coordinates())].into_iter().chain(parts);
    let header = places.map(|place| prose!["case of ", place.term()]).chain([prose!["new and old value"]]).collect();
    Ok(vec![Block::Paragraph(prose![title, ", these cases of the formula can occur:"]), Block::Table { header, rows }])
}

pub(super) fn values(
    prover: &mut Prover,
    evaluator: &mut Evaluator,
    scope: &Scope,
    sample: &Sample,
    formula: &Term,
    value: &Name,
    summands: &[Summand],
) -> Search<Derivation> {
    let (mut blocks, value) = (Vec::new(), Term::from(value));
    if let Some(table) = table(scope, sample) {
        blocks.extend([Block::Paragraph(prose!["The least positions have these Grundy values:"]), table]);
    }
    let mut named = formula.clone();
    if formula.contains(|part| matches!(part, Term::If(_))) && summands.len() == 1 {
        named = prover.define(&prover.unused(&["g", "h"]), scope.rules.game.coordinates.clone(), formula.clone());
        blocks.extend([Block::Paragraph(prose!["Define"]), Block::Aim(named.equals(formula))]);
    }
    let splits = if scope.rules.game.splits() { ", and a move has the xor of the values of its parts" } else { "" };
    blocks.push(Block::Paragraph(prose![
        "We show that ",
        scope.own().equals(&named),
        Prose::list(scope.region.conjuncts(), "and").after(" where "),
        ", by induction on ",
        &scope.laws.measures[scope.game],
        ", which every move lowers. So the formula holds for whatever a move leaves",
        splits,
        ". The Grundy value is the least natural number that is the value of no move, so two things are enough."
    ]));
    let (mut kept, mut reached) = (Vec::new(), Vec::new());
    if summands.len() > 1 {
        let terms = Prose::list(summands.iter().map(|summand| &summand.term), "and");
        kept.push(Block::Paragraph(prose!["Each move changes exactly one of ", terms, ", and so changes their xor."]));
        reached.push(Block::Paragraph(prose![
            "At the highest binary digit in which a smaller number differs from the xor, one of the terms has a 1. \
             Changing that term in all the digits that differ lowers it, and makes the xor that number. So it is enough \
             to lower each term to any smaller ",
            &value,
            "."
        ]));
    }
    for Summand { term, changes, cases, .. } in summands {
        for own in changes {
            kept.extend(change(prover, evaluator, scope, sample, term, own)?);
        }
        for (place, case) in cases.iter().enumerate() {
            let (sentence, target) = choice(prover, scope.rules, scope.game, case, place)?;
            let shown = if summands.len() > 1 { term } else { &named };
            let after = Term::xor_all(scope.values(shown, &target));
            let line = (after != value).then(|| prover.line(&case.given, &after.equals(&value), &case.lemmas));
            let lead =
                if summands.len() > 1 && place == 0 { prose!["Let ", value.below(term), ". "] } else { prose![] };
            let ending = line.transpose()?.map(|line| prose![" Then ", line, "."]).unwrap_or_default();
            reached.push(Block::Paragraph(prose![lead, sentence, ".", ending]));
        }
    }
    blocks.push(Block::Steps(vec![
        Section { title: prose!["No move has the value ", &named, "."], body: kept },
        Section {
            title: prose!["Every natural number ", value.below(&named), " is the value of a move."],
            body: reached,
        },
    ]));
    Ok(blocks)
}
