//! The facts that Lean does not prove, against their own partial sums and products.

use super::*;
use crate::logic::Builtin;

#[test]
fn each_assumed_limit_is_approached() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut evaluator = Evaluator::new(&theory, Budget::new(u64::MAX));
    let pi = testing::term("31415926535897932384626433832795028841971/10^40");
    let assumed = FACTS.iter().filter(|fact| fact.standing == Standing::Assumed).collect_vec();
    assert!(!assumed.is_empty());
    for (fact, j) in assumed.into_iter().cartesian_product(1..=5_i64) {
        let formula = fact.formula().replace(&"j".into(), j);
        let Some(Formula::Compare(Term::Analytic(sequence), _, limit)) = formula.literals().pop() else {
            panic!("{} states no limit", fact.name)
        };
        let limit = limit.swap(&Term::call(Builtin::Pi, []), &pi);
        let [near, nearer] =
            [50_i64, 100].map(|n| evaluator.value(&(sequence.at(n) - &limit), &Point::new()).unwrap().abs());
        // Twice the terms about halve the error, or better. They would hardly change that of a wrong value.
        assert!(nearer * Number::from(19) < near * Number::from(10), "{} at j = {j}", fact.name);
    }
}
