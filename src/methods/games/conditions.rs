//! Reading the conditions on a position.

use itertools::Itertools;

use crate::kernel::Rules;
use crate::logic::{Builtin, Formula, Property, Relation, Term};
use crate::solver::tidy::minus_last;

pub(super) fn is_root(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Phi | Builtin::Sqrt, _))
}

/// An inequality, from its smaller side to its greater.
pub(super) fn ascending(formula: &Formula) -> Option<(&Term, Relation, &Term)> {
    match formula {
        Formula::Compare(low, relation @ (Relation::Lt | Relation::Le), high) => Some((low, *relation, high)),
        Formula::Compare(high, relation @ (Relation::Gt | Relation::Ge), low) => Some((low, relation.reversed(), high)),
        _ => None,
    }
}

/// Each term whose remainder the formula speaks of, with the modulus.
pub(super) fn remainders(formula: &Formula) -> Vec<(Term, Term)> {
    let mut found = Vec::new();
    for literal in formula.literals() {
        match literal {
            Formula::Congruent { left, modulus, .. } => found.push((left.clone(), modulus.clone())),
            Formula::Divides(modulus, multiple) => found.push((multiple.clone(), modulus.clone())),
            Formula::Is(term, Property::Odd | Property::Even) => found.push((term.clone(), 2.into())),
            _ => {}
        }
    }
    formula.walk(&mut |term| {
        if let Term::Call(Builtin::Mod, parts) = term {
            found.push((parts[0].clone(), parts[1].clone()));
        }
    });
    found.into_iter().unique().collect()
}

/// The gap, each way round, between the sides of each comparison in the rules, with the choices at 0.
pub(super) fn slacks(rules: &Rules) -> Vec<Term> {
    let game = rules.game;
    let guards = game.moves.iter().map(|family| {
        let zeros = family.choices.variables.iter().map(|choice| (choice.name.clone(), 0.into())).collect();
        family.choices.explicit().substitute(&zeros)
    });
    let all = game.positions.iter().cloned().chain([game.over.clone()]).chain(guards).collect_vec();
    let pairs = all.iter().flat_map(Formula::literals).flat_map(|literal| match literal {
        Formula::Compare(left, _, right) => vec![(left, right)],
        Formula::In { value, low, high } => vec![(value, low), (high, value)],
        _ => Vec::new(),
    });
    let gaps = pairs.flat_map(|(a, b)| [a - b, b - a]).filter(|gap| !gap.free_variables().is_empty());
    gaps.map(minus_last).unique().collect()
}
