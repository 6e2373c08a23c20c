//! Congruences between fractions.

use super::{Builtin, Clause, Formula, Name, Names, Term};

/// The clauses of the user's function, if it has any.
type Clauses<'c, 'd> = &'c dyn Fn(&Name) -> Option<&'d [Clause]>;

/// `m | numerator(a - b)` for `a = b (mod m)`, if a side may be a fraction and neither shows a root.
pub(crate) fn by_numerator(congruence: &Formula, clauses: Clauses) -> Option<Formula> {
    let Formula::Congruent { left, right, modulus } = congruence else { return None };
    let difference = left - right;
    let (mut pending, mut seen, mut divides) = (vec![&difference], Names::new(), false);
    while let Some(term) = pending.pop() {
        match term {
            Term::Call(Builtin::Sqrt | Builtin::Root | Builtin::Log | Builtin::Phi, _) => return None,
            Term::Apply(call) if seen.insert(call.name.clone()) => {
                pending.extend(clauses(&call.name).into_iter().flatten().map(|clause| &clause.body));
            }
            Term::Call(Builtin::Abs | Builtin::Bounded | Builtin::Min | Builtin::Max, arguments) => {
                pending.extend(&**arguments)
            }
            Term::Call(Builtin::Binomial | Builtin::Rising | Builtin::Falling, arguments) => {
                pending.push(&arguments[0])
            }
            Term::Call(function, _) => divides |= matches!(function, Builtin::Harmonic | Builtin::Bernoulli),
            Term::Pow(base, exponent) => {
                divides |= matches!(**exponent, Term::Neg(_)) && **base != Term::from(-1);
                pending.push(base);
            }
            Term::Series(series) => pending.push(&series.body),
            _ => {
                divides |= matches!(term, Term::Div(..)) || matches!(term, Term::Number(x) if !x.is_integer());
                term.for_children(&mut |child| pending.push(child));
            }
        }
    }
    divides.then(|| Formula::Divides(modulus.clone(), Term::call(Builtin::Numerator, [difference.clone()])))
}
