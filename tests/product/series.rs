//! Sums with no closed form, and claims taken value by value.

use gnomon::Verdict;

use crate::run;

/// Each claim is proved, in the way that its phrase shows.
fn are_proved(claims: &[(&str, &str)]) {
    for (claim, phrase) in claims {
        let report = run(&format!("prove {claim}"));
        let text = report.to_text("claim.gnomon");
        assert!(report.verdict() == Verdict::Proved && text.contains(phrase), "{text}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
    }
}

#[test]
fn sums_are_brought_to_one_range() {
    are_proved(&[
        ("sum(2i^k + 3/i, i = 1..n) = 2 sum(i^k, i = 1..n) + 3 sum(1/j, j = 1..n)", "cancel term by term"),
        ("sum((i + 1)^k, i = 0..n - 1) = sum(i^k, i = 1..n)", "Move the index"),
        ("sum((n - i)^k, i = 0..n) = sum(i^k, i = 0..n)", "reverse order"),
        ("sum(i^k, i = 1..2n) = sum(i^k, i = 1..n) + sum(i^k, i = n + 1..2n)", "Cut the range"),
        ("sum(sum(i^j, i = 1..n), j = 0..k) = sum(sum(i^j, j = 0..k), i = 1..n)", "Exchange the order"),
        ("sum(1/(n + i), i = 1..n) < 1 for n >= 1", "Count equal terms"),
        ("x + y | x^k + y^k for k is odd  prove n + 1 | 2 sum(i^k, i = 1..n) for k is odd", "Pair i with"),
    ]);
}

#[test]
fn a_sum_that_is_minus_its_reverse_is_zero() {
    let report = run("real sequence a  prove sum((2k - n)*a(k)*a(n - k), k = 0..n) = 0");
    let text = report.to_text("claim.gnomon");
    assert!(report.verdict() == Verdict::Proved && text.contains("Pair the first term with the last"), "{text}");
}

#[test]
fn products_are_compared_factor_by_factor() {
    are_proved(&[
        ("prod(i + n, i = 1..n) | prod(i^2 - n^2, i = 1..n)", "Multiplying these"),
        ("prod(i + n, i = 1..n) = prod(i, i = 1..n) (mod n)", "Multiplying these"),
        ("prod(i + 1, i = 1..n) <= prod(i + n, i = 1..n)", "Multiplying these"),
    ]);
}

#[test]
fn small_ranges_are_taken_value_by_value() {
    are_proved(&[
        ("p | sum((2i)^k, i = 1..p - 1) + p^k for p is prime, p in 3..7, k is odd", "Take the 3 values of p"),
        (
            "sum(binomial(k + 1, j) sum(i^j, i = 1..n), j = 1..k) = (n + 1)^(k + 1) - n - 1 for k in 1..2",
            "Write out the terms",
        ),
        ("j! | prod(n + i, i = 1..k) for k in 1..3, j in 0..k", "Take the 2 values of j"),
        ("n(n + 1)/2 | n^2(n + 1)^2(2n^2 + 2n - 1)/12 for integer n", "binomial(n, 4)"),
    ]);
}
