//! Closed forms against the terms added up, and identities that fail only where a loose proof would not look.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::{Verdict, run};
use crate::kernel::{Answer, Budget, Entry, Evaluator, Goal, Point, Theory};
use crate::language::parse;
use crate::logic::{Content, Term};
use crate::solver::{Context, Search};

const TIMEOUT: Duration = Duration::from_secs(600);

/// What creative telescoping alone makes of a statement.
fn search(source: &str) -> Search<Entry> {
    let problem = parse(source);
    let theory = Theory::new(&problem);
    let context = Context::alone(&theory, 0);
    let solution = match problem.statements[0].content.as_ref().unwrap() {
        Content::Prove { claim, range, .. } => {
            super::prove(context, &Goal { claim: claim.clone(), range: range.clone() })
        }
        Content::Derive { term, range, .. } => super::derive(context, term, range),
        _ => panic!("not a claim: {source}"),
    }?;
    Ok(Entry { statement: 0, answer: solution.answer, proof: solution.proof })
}

fn is_accepted(source: &str, entry: &Entry) -> bool {
    Theory::new(&parse(source)).verify(entry).is_ok()
}

fn fails_beside(sound: &str, unsound: &str) {
    let entry = search(sound).unwrap();
    assert!(is_accepted(sound, &entry));
    assert!(!is_accepted(unsound, &entry));
    assert!(search(unsound).ok().is_none_or(|entry| !is_accepted(unsound, &entry)));
    let problem = parse(unsound);
    assert_eq!(run(unsound, &problem, TIMEOUT).next().unwrap().conclusion.verdict(), Verdict::Refuted);
}

#[test]
fn an_identity_that_fails_only_at_zero_is_refuted() {
    for claim in ["sum((-1)^k*binomial(n, k), k = 0..n) = 0", "sum(binomial(2n, 2k), k = 0..n) = 4^n/2"] {
        fails_beside(&format!("prove {claim} for n >= 1"), &format!("prove {claim}"));
    }
}

#[test]
fn an_identity_that_fails_only_at_a_pole_of_the_mate_is_refuted() {
    let claim = "prove sum((-1)^k*k*binomial(n, k), k = 0..n) = 0";
    fails_beside(&format!("{claim} for n >= 2"), claim);
}

#[test]
fn an_identity_that_fails_only_through_a_boundary_term_is_refuted() {
    let sum = "prove sum(binomial(n, k)^2, k = 1..n) = binomial(2n, n)";
    fails_beside(&format!("{sum} - 1"), sum);
    let sum = "prove sum(binomial(n, k)/(k + 1), k = 0..n)";
    fails_beside(&format!("{sum} = (2^(n + 1) - 1)/(n + 1)"), &format!("{sum} = 2^n/(n + 1)"));
}

#[test]
fn closed_forms_agree_with_the_terms_added_up() {
    for sum in [
        "sum(k*binomial(n, k)^2, k = 0..n)",
        "sum((-1)^k*binomial(n, k)/(2k + 1), k = 0..n)",
        "sum(binomial(n + k, k)/2^k, k = 0..n)",
        "sum(binomial(n, 2k), k = 0..n)",
        "sum(binomial(n + k, 2k), k = 0..n)",
        "sum(binomial(n, k)^2*harmonic(k), k = 0..n)",
        "sum(2^(n - 2k)*n!/(k!^2*(n - 2k)!), k = 0..floor(n/2))",
    ] {
        agrees_with_its_terms(sum);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rows_with_a_fibonacci_factor_or_a_fractional_pole_are_summed(slope in 1..4, offset in 0..5, below in 2..6) {
        agrees_with_its_terms(&format!("sum(binomial(n, k)*fib({slope}k + {offset}), k = 0..n)"));
        agrees_with_its_terms(&format!("sum((-1)^k*binomial(n, k)/({below}k + {slope}), k = 0..n)"));
    }
}

fn agrees_with_its_terms(sum: &str) {
    let source = format!("derive {sum}");
    let (entry, problem) = (search(&source).unwrap(), parse(&source));
    assert!(is_accepted(&source, &entry), "{sum}");
    let (Answer::Equals(formula), Ok(Content::Derive { term, .. })) = (&entry.answer, &problem.statements[0].content)
    else {
        panic!("no formula for {sum}");
    };
    let theory = Theory::new(&problem);
    let mut evaluator = Evaluator::new(&theory, Budget::new(u64::MAX));
    for n in 0..10 {
        let mut value = |term: &Term| evaluator.value(&term.replace(&"n".into(), n), &Point::new()).unwrap();
        assert_eq!(value(term), value(formula), "{sum} at {n}");
    }
}

#[test]
fn a_recurrence_with_no_closed_form_is_reported() {
    let reason = search("derive sum(binomial(n, k)^3, k = 0..n)").unwrap_err().to_string();
    assert!(reason.contains("this is proved") && reason.contains("(n + 2)^2*S(n + 2)"), "{reason}");
}

#[test]
fn a_claimed_recurrence_is_proved_only_with_its_own_boundary_terms() {
    let at = |n: &str, low: u32| format!("sum(binomial({n}, k)^3, k = {low}..{n})");
    let claim = |low| {
        let [last, middle, first] = ["n + 2", "n + 1", "n"].map(|n| at(n, low));
        format!("prove {last} = ((7n^2 + 21n + 16)*{middle} + 8(n + 1)^2*{first})/(n + 2)^2")
    };
    fails_beside(&claim(0), &claim(1));
}

#[test]
fn a_fibonacci_factor_keeps_its_offset() {
    let sum = "prove sum(binomial(n, k)*fib(k + m), k = 0..n)";
    fails_beside(&format!("{sum} = fib(2n + m)"), &format!("{sum} = fib(2n) + fib(m)"));
}

#[test]
fn a_claimed_recurrence_may_have_a_leading_coefficient_that_vanishes() {
    let [last, middle, first] =
        ["n + 2", "n + 1", "n"].map(|n| format!("sum(binomial({n}, k)*binomial({n} - k, k + m), k = 0..{n})"));
    let claim = |c| format!("prove (n - m + 2)(n + m + 2)*{last} = (n + 2)((2n + 3)*{middle} + {c}(n + 1)*{first})");
    fails_beside(&claim(3), &claim(2));
}
