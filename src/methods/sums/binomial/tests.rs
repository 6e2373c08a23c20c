//! Closed forms against adding the terms up, and identities against their near misses.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::{Conclusion, DEFAULT_TIMEOUT, run};
use crate::kernel::{Answer, Budget, Evaluator, Goal, Point, Theory};
use crate::language::parse;
use crate::logic::Content;
use crate::solver::Context;

/// With the constants `A` and `B`.
const SUMS: [&str; 10] = [
    "k^2*binomial(n, k)*binomial(n + A, 30 - k), k = 0..30",
    "(k + B)*binomial(n, k)*binomial(n + A, k), k = 0..n",
    "binomial(n + B, k + A)*binomial(n + 2, n - k), k = -A..n",
    "(-1)^(k + B)*binomial(2n + A, k)^2, k = 0..2n + A",
    "(k + A)*binomial(n, k)*B^k, k = 0..n",
    "binomial(n, k)/(k + 1), k = A..n",
    "(-1)^k*(k + B)*binomial(n, k), k = A..n",
    "binomial(n + B, 2k + A), k = 0..n + 2",
    "(k + A)*binomial(n + k, k), k = 0..n + B",
    "binomial(n + A - k, k), k = 0..n + A",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1, rng_seed: RngSeed::Fixed(8), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn closed_forms_agree_with_the_terms(a in 0..3i64, b in 1..4i64) {
        for sum in SUMS {
            let source = format!("derive sum({})", sum.replace('A', &a.to_string()).replace('B', &b.to_string()));
            let problem = parse(&source);
            let Conclusion::Settled(settled) = run(&source, &problem, DEFAULT_TIMEOUT).last().unwrap().conclusion else {
                panic!("not settled: {source}")
            };
            let (Answer::Equals(form), Ok(Content::Derive { term, .. })) = (&settled.entry().answer, &problem.statements[0].content) else {
                panic!("no closed form: {source}")
            };
            let theory = Theory::new(&problem);
            let mut evaluator = Evaluator::new(&theory, Budget::new(10_000_000));
            for n in 0..8i64 {
                let at_n = term.equals(form).replace(&"n".into(), n);
                prop_assert_eq!(evaluator.truth(&at_n, &Point::new()), Ok(true), "{}", at_n);
            }
        }
    }
}

fn is_proved_pointwise(source: &str) -> bool {
    let problem = parse(source);
    let Ok(Content::Prove { claim, range, .. }) = &problem.statements[0].content else { panic!("{source}") };
    let (theory, goal) = (Theory::new(&problem), Goal { claim: claim.clone(), range: range.clone() });
    super::prove_identity(Context::alone(&theory, 0), &goal).is_ok()
}

#[test]
fn an_identity_that_fails_only_at_the_edge_is_not_proved() {
    for (claim, range) in [
        ("binomial(n - 1, k) = binomial(n - 1, n - 1 - k)", "n >= 1"),
        ("binomial(2n, n) = 2binomial(2n - 1, n)", "n >= 1"),
        ("binomial(n, k) = n/k*binomial(n - 1, k - 1)", "k >= 1"),
    ] {
        assert!(is_proved_pointwise(&format!("prove {claim} for {range}")), "{claim}");
        assert!(!is_proved_pointwise(&format!("prove {claim}")), "{claim}");
    }
}

#[test]
fn a_convolution_needs_all_its_terms() {
    let is_proved = |range: &str| {
        let problem = parse(&format!("prove sum(binomial(n, k)*binomial(m, k), k = {range}) = binomial(m + n, n)"));
        let Ok(Content::Prove { claim, range, .. }) = &problem.statements[0].content else { panic!("{range}") };
        let (theory, goal) = (Theory::new(&problem), Goal { claim: claim.clone(), range: range.clone() });
        super::prove_sum(Context::alone(&theory, 0), &goal).is_ok()
    };
    assert_eq!(["0..n", "0..m", "0..m + n", "1..n", "0..n - 1"].map(is_proved), [true, true, true, false, false]);
}
