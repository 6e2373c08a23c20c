//! A recurrence with no first values has a general solution, in which those values are named constants.

use itertools::Itertools;

use super::{Clause, Formula, Name, Names, Pattern, Range, Relation, Term, fresh_name, is_variable, written_name};

/// The most first values that are named.
const MAX_ORDER: i64 = 16;

/// The c of a term n + c.
fn offset(term: &Term, n: &Name) -> Option<i64> {
    match term {
        Term::Variable(name) if name == n => Some(0),
        Term::Add(parts) => {
            parts[1..].iter().try_fold(offset(&parts[0], n)?, |sum, x| sum.checked_add(x.as_rational()?.to_i64()?))
        }
        _ => None,
    }
}

/// The clauses `a(0) = a0`, `a(1) = a1` and so on, if the only clause of `name` looks a fixed way back.
/// The new letters are added to `taken`.
pub(super) fn named(name: &Name, clauses: &[Clause], taken: &mut Names) -> Option<Vec<Clause>> {
    let [clause] = clauses else { return None };
    let [Pattern::Variable { name: n, offset: ahead }] = &clause.patterns[..] else { return None };
    let least = match &clause.guard.conditions[..] {
        [] => 0,
        [Formula::Compare(Term::Variable(own), relation @ (Relation::Ge | Relation::Gt), bound)] if own == n => {
            i64::from(u16::try_from(bound.as_rational()?.to_i64()?).ok()?) + i64::from(*relation == Relation::Gt)
        }
        _ => return None,
    };
    let mut lags = Vec::new();
    clause.body.walk(&mut |part| match part {
        Term::Apply(call) if call.name == *name => {
            lags.push(call.arguments.first().and_then(|index| i64::from(*ahead).checked_sub(offset(index, n)?)));
        }
        _ => {}
    });
    let lags: Vec<_> =
        lags.into_iter().map(|lag| lag.filter(|lag| (1..=MAX_ORDER).contains(lag))).collect::<Option<_>>()?;
    let order = lags.into_iter().max()?;
    // A clause that claims the first values too, as `a(n) = 2a(n - 1)` does, leaves no index to name.
    let start = least + i64::from(*ahead) - order;
    let stem = Some(written_name(name)).filter(|stem| stem.len() == 1 && is_variable(stem)).unwrap_or("c");
    let indices: Vec<_> = (start..start + order).map(u32::try_from).try_collect().ok()?;
    let first = indices.into_iter().map(|index| {
        let letter = fresh_name(&format!("{stem}{index}"), taken);
        taken.insert(letter.clone());
        Clause {
            statement: clause.statement,
            patterns: vec![Pattern::Numeral(index)],
            guard: Range::default(),
            body: (&letter).into(),
        }
    });
    Some(first.collect())
}
