//! A nest of `if(...)` as one list of cases.

use itertools::Itertools;

use crate::logic::{Formula, Relation, Term};

pub(super) struct Case<'a> {
    pub value: &'a Term,
    /// "if ", "else if " or "otherwise".
    pub words: &'static str,
    pub condition: Option<Formula>,
}

/// A term that is not piecewise has one case.
pub(super) fn cases(term: &Term) -> Vec<Case<'_>> {
    let branches = branches(term);
    let case = |(place, &(value, ref conditions)): (usize, &(_, Vec<&Formula>))| {
        let excludes = |(_, earlier): &(_, Vec<&Formula>)| {
            earlier.iter().cartesian_product(conditions).any(|(one, other)| are_exclusive(one, other))
        };
        // A plain "if" would be false where an earlier case applies too.
        let words = match conditions[..] {
            [] => "otherwise",
            _ if branches[..place].iter().all(excludes) => "if ",
            _ => "else if ",
        };
        let parts = conditions.iter().flat_map(|condition| condition.conjuncts()).collect_vec();
        Case { value, words, condition: (!conditions.is_empty()).then(|| Formula::all(parts)) }
    };
    branches.iter().enumerate().map(case).collect()
}

/// The value is that of the first branch whose conditions all hold.
fn branches(term: &Term) -> Vec<(&Term, Vec<&Formula>)> {
    let Term::If(choice) = term else { return vec![(term, Vec::new())] };
    let mut all = branches(&choice.then);
    all.iter_mut().for_each(|(_, conditions)| conditions.insert(0, &choice.condition));
    all.extend(branches(&choice.otherwise));
    all
}

/// Whether they plainly cannot both hold, as with `n mod 3 = 0` and `n mod 3 = 1`.
fn are_exclusive(one: &Formula, other: &Formula) -> bool {
    use Relation::{Eq, Gt, Lt};
    match (one, other) {
        (Formula::Compare(a, r, x), Formula::Compare(b, s, y)) if a == b && x == y => {
            r != s && [r, s].iter().all(|relation| matches!(relation, Eq | Lt | Gt))
        }
        (Formula::Compare(a, Eq, x), Formula::Compare(b, Eq, y)) if a == b => {
            x.as_rational().zip(y.as_rational()).is_some_and(|(x, y)| x != y)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::testing::term;

    fn listed(text: &str) -> String {
        let case = |Case { value, words, condition }| format!("{value} {words}{}", condition.iter().join(""));
        cases(&term(text)).into_iter().map(case).join("; ")
    }

    #[test]
    fn cases_that_may_overlap_say_else() {
        assert_eq!(listed("if(n = 0, 5, if(n = 1, 6, 7))"), "5 if n = 0; 6 if n = 1; 7 otherwise");
        assert_eq!(listed("if(n < 3, 5, if(n < 9, 6, 7))"), "5 if n < 3; 6 else if n < 9; 7 otherwise");
        assert_eq!(listed("if(n = 0, 5, if(n = m, 6, 7))"), "5 if n = 0; 6 else if n = m; 7 otherwise");
        assert_eq!(listed("if(n = 0, if(m = 1, 5, 6), 7)"), "5 if n = 0 and m = 1; 6 else if n = 0; 7 otherwise");
    }
}
