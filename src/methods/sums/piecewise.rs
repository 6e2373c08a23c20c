//! Terms that choose between formulas, and the indices at which the choice changes.

use itertools::Itertools;

use crate::algebra::{Number, Poly, Var};
use crate::logic::{Builtin, Conditional, Formula, Relation, Series, Term};
use crate::solver::{Lemma, Prover, Search};

/// How far from 0 a polynomial condition is searched for changes.
const FURTHEST: i64 = 1 << 60;
const MAX_DEGREE: u32 = 6;

pub(super) fn is_piecewise(term: &Term) -> bool {
    use Builtin::{Abs, Ceil, Floor, Max, Min, Mod};
    matches!(term, Term::If(_) | Term::Call(Abs | Min | Max | Floor | Ceil | Mod, _))
}

/// `term` as a choice between two terms, by its first `if` whose condition passes `test`.
pub(super) fn lift(term: &Term, test: impl Fn(&Formula) -> bool) -> Option<Conditional> {
    fn assume(term: &Term, condition: &Formula, holds: bool) -> Term {
        match term {
            Term::If(choice) if choice.condition == *condition => {
                assume(if holds { &choice.then } else { &choice.otherwise }, condition, holds)
            }
            _ => term.map_children(&mut |child| assume(child, condition, holds)),
        }
    }
    let mut found = None;
    term.walk(&mut |part| match part {
        Term::If(choice) if found.is_none() && test(&choice.condition) => found = Some(choice.condition.clone()),
        _ => {}
    });
    let condition = found?;
    Some(Conditional { then: assume(term, &condition, true), otherwise: assume(term, &condition, false), condition })
}

/// `abs`, `min` or `max` as `[x, y, then, otherwise]`: it is `then` if x <= y, and `otherwise` if x >= y.
fn extreme(term: &Term) -> Option<[Term; 4]> {
    let Term::Call(function, arguments) = term else { return None };
    match (function, &arguments[..]) {
        (Builtin::Abs, [x]) => Some([0.into(), x.clone(), x.clone(), -x.clone()]),
        (Builtin::Min, [x, y]) => Some([x, y, x, y].map(Term::clone)),
        (Builtin::Max, [x, y]) => Some([x, y, y, x].map(Term::clone)),
        _ => None,
    }
}

pub(super) fn is_decided(prover: &mut Prover, given: &Formula, condition: &Formula) -> bool {
    prover.holds(given, condition) || prover.holds(given, &!condition.clone())
}

/// `term` without the choices that `given` makes.
pub(super) fn settled(prover: &mut Prover, given: &Formula, term: &Term) -> Term {
    let term = term.map_children(&mut |child| settled(prover, given, child));
    if let Some([x, y, then, otherwise]) = extreme(&term) {
        if prover.holds(given, &x.at_most(&y)) {
            return then;
        }
        return if prover.holds(given, &x.at_least(y)) { prover.collect_brackets(&otherwise) } else { term };
    }
    let Term::If(choice) = &term else { return term };
    let all = choice.condition.conjuncts();
    let open = all.iter().filter(|part| !prover.holds(given, part)).cloned().collect_vec();
    match open.len() {
        0 => choice.then.clone(),
        _ if prover.holds(given, &!choice.condition.clone()) => choice.otherwise.clone(),
        count if count == all.len() => term,
        _ => Term::conditional(Formula::all(open), choice.then.clone(), choice.otherwise.clone()),
    }
}

/// That `term` equals what `simpler` makes of it. A choice inside a power or a function is replaced on its own.
pub(super) fn simplified(
    prover: &mut Prover,
    given: &Formula,
    [term, result]: [&Term; 2],
    simpler: impl Fn(&mut Prover, &Term) -> Term,
) -> Search<Lemma> {
    let (mut parts, mut lemmas, mut current) = (Vec::new(), Vec::new(), term.clone());
    term.walk(&mut |part| parts.extend(is_piecewise(part).then_some(part)));
    for part in parts {
        let value = simpler(prover, part);
        if value != *part && current.contains(|other| other == part) {
            let steps = [
                prover.establish(given, &part.equals(&value), &[])?,
                prover.rewrite(part, &value, |x| current.equals(current.swap(part, x)))?,
            ];
            let next = current.swap(part, &value);
            lemmas.push(prover.by_logic(&given.implies(current.equals(&next)), &steps)?);
            current = next;
        }
    }
    prover.establish(given, &term.equals(result), &lemmas)
}

/// Indices after which a comparison in the term may change its truth.
pub(super) fn cuts(prover: &mut Prover, inside: &Formula, series: &Series) -> Search<Vec<Term>> {
    let mut comparisons = Vec::new();
    series.body.walk(&mut |part| match part {
        Term::If(choice) => comparisons.extend(choice.condition.all_literals().iter().flat_map(|x| x.comparisons())),
        _ => comparisons.extend(extreme(part).map(|[x, y, ..]| (x, Relation::Eq, y))),
    });
    let (k, mut cuts) = (prover.variable(&series.index), Vec::new());
    for (left, relation, right) in comparisons {
        let gap = prover.poly(&(&left - &right))?;
        let others = gap.variables().into_iter().filter(|&var| var != k).collect_vec();
        if others.iter().any(|&var| prover.atom_term(var).mentions(&series.index))
            || (relation != Relation::Eq && is_decided(prover, inside, &left.compare(relation, right)))
        {
            continue;
        }
        if others.is_empty() && (2..=MAX_DEGREE).contains(&gap.degree_in(k)) {
            cuts.extend(sign_changes(&gap, k).into_iter().map(Term::from));
        } else if let Some(root) = gap.root_in(k) {
            let is_rising = gap.coefficients_in(k)[1].leading_coefficient().sign().is_gt();
            let relation = if is_rising { relation } else { relation.reversed() };
            let mut rounded = |function| {
                let exact = prover.over_denominator(&root);
                let rounded =
                    if prover.holds(inside, &exact.integer()) { exact } else { Term::call(function, [exact]) };
                rounded.free_variables().is_empty().then(|| prover.value(&rounded)).flatten().unwrap_or(rounded)
            };
            let (at, before) = (rounded(Builtin::Floor), rounded(Builtin::Ceil) - 1);
            cuts.extend((!matches!(relation, Relation::Lt | Relation::Ge)).then_some(at));
            cuts.extend((!matches!(relation, Relation::Le | Relation::Gt)).then(|| prover.collect_brackets(&before)));
        }
    }
    Ok(cuts)
}

/// The integers t at which a polynomial in `k` alone has another sign than at t + 1, by bisection where it is monotone.
fn sign_changes(poly: &Poly, k: Var) -> Vec<i64> {
    if poly.degree() == 0 {
        return Vec::new();
    }
    let sign = |at: i64| poly.substitute(k, &Poly::from(at)).constant_term().sign();
    let turns = sign_changes(&(poly.substitute(k, &(Poly::from(k) + Poly::one())) - poly), k);
    let mut changes = Vec::new();
    for (mut from, to) in [-FURTHEST].into_iter().chain(turns.iter().map(|t| t + 1)).chain([FURTHEST]).tuple_windows() {
        while sign(from) != sign(to) {
            let mut other = to;
            while other - from > 1 {
                let middle = from.midpoint(other);
                if sign(middle) == sign(from) { from = middle } else { other = middle }
            }
            changes.push(std::mem::replace(&mut from, other));
        }
    }
    changes
}

/// `excess >= 0` as a reader would put it: `n >= 4`, `n <= 11`, `b >= a - 1`.
pub(crate) fn non_negative(prover: &Prover, excess: &Poly) -> Formula {
    let constant = Poly::from(excess.constant_term());
    let varying = excess - &constant;
    let gains: Poly = varying.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned().collect();
    let losses = &gains - &varying;
    let unit = Number::from(varying.content());
    let limit = Poly::from((excess.constant_term() / &unit).floor());
    let reduced = |side: &Poly| side.scale(&unit.inverse());
    match varying.terms() {
        // A single product of variables is an integer, so its bound can be rounded.
        [_] if losses.is_zero() => prover.term(&reduced(&gains)).at_least(prover.term(&-limit)),
        [_] => prover.term(&reduced(&losses)).at_most(prover.term(&limit)),
        _ if gains.is_zero() => prover.term(&losses).at_most(prover.term(&constant)),
        _ => prover.term(&gains).at_least(prover.term(&losses) - Term::from(&excess.constant_term())),
    }
}
