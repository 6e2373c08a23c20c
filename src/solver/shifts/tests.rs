//! Shifted terms against their values.

use super::Reader;
use crate::kernel::{Budget, Evaluator, Point, Theory};
use crate::language::{parse, testing::term};
use crate::logic::Term;
use crate::solver::{Context, Prover};

fn with_prover(test: impl FnOnce(&mut Prover)) {
    let problem = parse("");
    let theory = Theory::new(&problem);
    test(&mut Prover::new(Context::alone(&theory, 0)));
}

fn agree(prover: &Prover, left: &Term, right: &Term) -> bool {
    let point = Point::from_iter([("n".into(), 19.into()), ("k".into(), 7.into())]);
    Evaluator::new(prover.context.theory, Budget::new(1_000_000)).truth(&left.equals(right), &point) == Ok(true)
}

#[test]
fn a_lowered_term_keeps_its_value_in_either_direction() {
    with_prover(|prover| {
        let unary = ["factorial(n)", "harmonic(n)", "fib(n)", "lucas(n)", "k^n"].map(|x| (x, 1));
        for (text, arity) in
            unary.into_iter().chain(["binomial(n, k)", "rising(n, k)", "falling(n, k)"].map(|x| (x, 2)))
        {
            for by in [[3, 1], [2, -2], [-3, 2], [-2, -3]] {
                let (term, by) = (term(text), &by[..arity]);
                let lowered = prover.lowered(&term, by).unwrap();
                assert!(lowered != term && agree(prover, &term, &lowered), "{term} by {by:?}: {lowered}");
            }
        }
    });
}

#[test]
fn the_reader_cancels_members_of_one_family_and_no_others() {
    with_prover(|prover| {
        for zero in [
            "binomial(n + 1, k) - binomial(n, k) - binomial(n, k - 1)",
            "harmonic(n + 1) - harmonic(n - 1) - 1/n - 1/(n + 1)",
            "lucas(n) - fib(n + 2) + fib(n - 2)",
            "5*fib(n) - lucas(n + 2) + lucas(n - 2)",
        ] {
            assert!(Reader::default().read(prover, &term(zero)).unwrap().is_zero(), "{zero}");
        }
        let mut reader = Reader::default();
        reader.read(prover, &term("factorial(n) + factorial(n + 2) + factorial(2*n)")).unwrap();
        assert_eq!(reader.representatives.len(), 2);
    });
}
