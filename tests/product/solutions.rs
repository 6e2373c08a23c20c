//! `exists`, `forall` and `find`, against a search through small numbers that shares no code with gnomon.

use gnomon::Verdict;
use itertools::{Itertools, iproduct};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::last_finding;

fn draws(count: usize) -> Vec<[i64; 3]> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| [1..6i64, 1..6i64, 1..30i64].new_tree(&mut runner).unwrap().current()).collect()
}

#[track_caller]
fn finds(source: &str, expected: &str) {
    let finding = last_finding(source);
    assert_eq!(finding.result().as_deref(), Some(expected), "{source}: {:?}", finding.message());
}

#[test]
fn a_hyperbola_has_the_points_that_a_search_finds() {
    for [a, b, c] in draws(5) {
        let points = iproduct!(0..100, 0..100).filter(|(x, y)| x * y == a * x + b * y + c);
        let listed = points.map(|(x, y)| format!("({x}, {y})")).join(", ");
        finds(&format!("find x, y: x*y = {a}x + {b}y + {c} for natural x, y"), &listed);
    }
}

#[test]
fn a_linear_divisor_has_the_values_that_a_search_finds() {
    for [a, b, c] in draws(5) {
        let values = (0..1000).filter(|n| (b * n * n + c) % (n + a) == 0).collect_vec();
        finds(&format!("find n: n + {a} | {b}n^2 + {c}"), &values.iter().join(", "));
        finds(&format!("find greatest n: n + {a} | {b}n^2 + {c}"), &values.last().unwrap().to_string());
    }
}

#[test]
fn stamps_pay_every_sum_past_the_frobenius_number_and_not_that() {
    for (a, b) in [(2, 5), (3, 7), (4, 5)] {
        let claim = |from: i64| last_finding(&format!("prove exists a, b: n = {a}a + {b}b for n >= {from}"));
        let frobenius = a * b - a - b;
        assert_eq!(claim(frobenius + 1).verdict(), Verdict::Proved);
        assert_eq!(claim(frobenius).counterexample().unwrap()["n"], frobenius.to_string());
    }
}

#[test]
fn a_point_where_the_body_is_undefined_is_no_witness() {
    assert_eq!(last_finding("prove exists real x: 1/x = 0").verdict(), Verdict::Refuted);
    assert_eq!(last_finding("prove forall real x: x/x = 1").verdict(), Verdict::Refuted);
    finds("find x: (x^2 - 1)/(x - 1) = 2x for real x", "");
}

#[test]
fn infinitely_many_solutions_are_a_condition() {
    finds("find n: 2^n > n^2", "n = 0 or n = 1 or n >= 5");
    finds("find n: n = 2 (mod 3) and n = 3 (mod 5) and n = 2 (mod 7)", "n mod 105 = 23");
}

#[test]
fn a_guess_that_is_not_proved_is_no_answer() {
    let finding = last_finding("find n: n! + 1 is square");
    assert_eq!((finding.verdict(), finding.result()), (Verdict::Unknown, None));
    assert!(finding.message().unwrap().contains("there may be other solutions"));
}
