//! The working of a claim with no variable.

use std::cmp::Ordering;

use super::super::atoms::{Radical, radicals};
use super::super::axis::Axis;
use super::super::simplify::{Rewrite, Simplifier};
use super::line;
use super::powers::{power_name, remove_roots};
use crate::algebra::{Interval, Number, Poly};
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::enclosure::{Enclosure, PLACES, decimal, unit};
use crate::solver::working::{Block, Derivation, Line, prose};
use crate::solver::{Prover, Search, unless_stuck};

fn fact(prover: &mut Prover, formula: &Formula) -> Search<Line> {
    line(prover, None, &Formula::Truth(true), formula)
}

/// How the sides of each comparison stand, whether or not that is what it says.
pub(in super::super) fn numbers(prover: &mut Prover, claim: &Formula) -> Search<Derivation> {
    let mut working = Vec::new();
    for literal in claim.literals() {
        let Formula::Compare(left, _, right) = literal else { continue };
        let difference = prover.poly(&(left - right))?;
        let relation = match Axis::new(None).survey(prover, &|cell| cell.sign(&difference))?[0] {
            Some(Ordering::Less) => Relation::Lt,
            Some(Ordering::Equal) => Relation::Eq,
            Some(Ordering::Greater) => Relation::Gt,
            None => continue,
        };
        let is_simple = matches!(&radicals(prover, &difference)[..], [only] if only.order <= 3 && difference.degree_in(only.var) == 1);
        let steps = match relation {
            Relation::Eq => None,
            _ if is_simple && difference.variables().len() == 1 && !prover.has_fraction(&difference) => None,
            _ => by_bounds(prover, if relation == Relation::Lt { [left, right] } else { [right, left] })?,
        };
        let steps = steps.map_or_else(|| exactly(prover, &(left - right)), Ok)?;
        let lead = if steps.is_empty() { "Working it out gives " } else { "So " };
        working.extend(steps);
        working.push(Block::Paragraph(prose![lead, fact(prover, &left.compare(relation, right))?, "."]));
    }
    Ok(working)
}

pub(in super::super) fn value(prover: &mut Prover, term: &Term, value: &Term) -> Search<Derivation> {
    let poly = prover.poly(value)?;
    let mut working = if prover.poly(term)? == poly { Vec::new() } else { numbers(prover, &term.equals(value))? };
    if let Some(bounds) = Interval::around(prover, &poly, 30).filter(|_| poly.degree() > 0) {
        let Interval { low, high } = bounds.root(1, 6);
        let between = decimal(&low).at_most(value).and(value.at_most(decimal(&high)));
        working.push(Block::Paragraph(prose!["In decimals, ", fact(prover, &between)?, "."]));
    }
    Ok(working)
}

/// The roots that have simpler forms, and then powers of what is left.
fn exactly(prover: &mut Prover, difference: &Term) -> Search<Derivation> {
    let (mut simplifier, mut working) = (Simplifier::default(), Vec::new());
    let mut rest = simplifier.value(prover, difference)?;
    for var in rest.variables() {
        if let Term::Call(Builtin::Floor, x) = prover.atom_term(var) {
            let whole = Axis::new(None).survey(prover, &|cell| cell.unfolded(&var.into()))?.remove(0);
            let [k, next] = [&whole, &(&whole + Poly::one())].map(|end| prover.term(end));
            working.extend(numbers(prover, &k.at_most(&x[0]).and(x[0].below(next)))?);
            rest = rest.substitute(var, &whole);
        }
    }
    for Rewrite { root, order, radicand, value } in simplifier.rewrites {
        let power = fact(prover, &value.pow(i64::from(order)).equals(radicand))?;
        let sign = match order % 2 {
            0 => prose![" and ", fact(prover, &value.at_least(0))?],
            _ => prose![],
        };
        working.push(Block::Paragraph(prose!["Since ", power, sign, ", ", fact(prover, &root.equals(value))?, "."]));
    }
    working.extend(remove_roots(prover, None, &Formula::Truth(true), &rest)?.0);
    Ok(working)
}

/// Decimals for each root, to as few places as keep the lesser side below the greater.
fn by_bounds(prover: &mut Prover, sides: [&Term; 2]) -> Search<Option<Derivation>> {
    let [lesser, greater] = [prover.poly(sides[0])?, prover.poly(sides[1])?];
    let both = [&lesser, &greater].into_iter().flat_map(Poly::variables).map(|var| Poly::from(var).pow(2)).sum();
    for places in (1..12).chain(PLACES.into_iter().filter(|&places| places >= 12)) {
        let Some(enclosure) = Enclosure::new(prover, &both, places) else { continue };
        let (below, above) = (enclosure.bounds(&lesser).high, enclosure.bounds(&greater).low);
        let middle = (Number::from((&below / unit(places)).floor()) + Number::one()) * unit(places);
        if middle >= above {
            continue;
        }
        let mut working = Vec::new();
        for Radical { var, order, .. } in radicals(prover, &both) {
            let (root, Interval { low, high }) = (prover.atom_term(var), enclosure.of(var));
            let within = |relation| decimal(low).compare(relation, &root).and(root.below(decimal(high)));
            let strictly = unless_stuck(fact(prover, &within(Relation::Lt)))?;
            let bounds = strictly.map_or_else(|| fact(prover, &within(Relation::Le)), Ok)?;
            working.push(Block::Paragraph(prose![format!("By their {}s, ", power_name(order)), bounds, "."]));
        }
        if [&lesser, &greater].iter().all(|side| side.as_constant().is_none_or(|x| x.as_rational().is_none())) {
            let apart = sides[0].below(decimal(&middle)).and(decimal(&middle).below(sides[1]));
            working.push(Block::Paragraph(prose!["These bounds give ", fact(prover, &apart)?, "."]));
        }
        return Ok(Some(working));
    }
    Ok(None)
}
