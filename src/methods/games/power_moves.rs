//! What the winning move may be where the losing condition has powers, or a move multiplies or divides.

use itertools::Itertools;

use super::table::Table;
use crate::kernel::Rules;
use crate::logic::{Builtin, Formula, Substitution, Term};
use crate::solver::powers::exponent_of;

/// A choice with no more values than this is tried at each.
const FEW_VALUES: usize = 40;

/// Whether a choice is a factor or a divisor of a coordinate, so that only a numeral for it keeps a move linear.
pub(super) fn scales(rules: &Rules) -> bool {
    rules.game.moves.iter().any(|family| {
        let is_chosen = |x: &Term| family.choices.variables.iter().any(|choice| x.mentions(&choice.name));
        let is_pile = |x: &Term| rules.game.coordinates.iter().any(|name| x.mentions(name));
        let is_scaled = |term: &Term| match term {
            Term::Mul(factors) => factors.iter().any(is_chosen) && factors.iter().any(is_pile),
            Term::Div(x, divisor) => is_pile(x) && is_chosen(divisor),
            _ => false,
        };
        rules.game.coordinates.len() == 1 && family.target.iter().any(|x| x.contains(is_scaled))
    })
}

/// Values for a choice: the parts of each number whose valuation the condition takes, and the numerals that scale.
pub(super) fn choices(rules: &Rules, table: &Table, losing: &Formula, family: usize) -> Vec<Term> {
    let mut found = Vec::new();
    losing.walk(&mut |term| {
        if let (Term::Call(Builtin::Valuation, _), Some((prime, x))) = (term, exponent_of(term)) {
            let highest = prime.pow(term.clone());
            found.extend([x / &highest, x / prime, prime.pow(term - 1), highest]);
        }
    });
    if scales(rules) {
        let options = table.rows.iter().flat_map(|row| &row.options).filter(|option| option.family == family);
        let values = options.flat_map(|option| option.choices.iter().copied()).unique().collect_vec();
        found.extend(values.iter().filter(|_| values.len() <= FEW_VALUES).map(|&value| Term::from(value)));
    }
    found
}

/// Each comparison with a power in the condition, at `target`, but with a power next to the present position.
pub(super) fn landings(losing: &Formula, target: &Substitution) -> Formula {
    let mut found = Vec::new();
    for literal in losing.literals() {
        let Formula::Compare(left, relation, right) = literal else { continue };
        right.walk(&mut |term| {
            if let Term::Pow(_, exponent) = term
                && let Some((base, x)) = exponent_of(exponent)
            {
                let below = Term::call(Builtin::Floor, [Term::call(Builtin::Log, [base.clone(), x.clone()])]);
                let powers = [0, -1, 1].map(|step| right.swap(term, &base.pow(&below + step)));
                found.extend(powers.map(|power| left.substitute(target).compare(*relation, power)));
            }
        });
    }
    Formula::all(found)
}
