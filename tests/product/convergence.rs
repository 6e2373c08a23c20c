//! Series get the test that a student would use, and recurrences their limits.

use gnomon::Verdict;

use crate::run;

/// Each is proved, and says the phrase.
fn are_proved(sources: &[(&str, &str)]) {
    for (source, phrase) in sources {
        let report = run(source);
        let text = report.to_text("claim.gnomon").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(report.verdict() == Verdict::Proved && text.contains(phrase) && !text.contains("left out"), "{text}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
    }
}

#[test]
fn each_test_is_named() {
    are_proved(&[
        ("prove sum(1/k^(4/3), k = 1..inf) converges", "p-series"),
        ("prove sum(((2k + 3)/(3k + 2))^k, k = 1..inf) converges", "root test"),
        ("prove sum(x^k/k!, k = 0..inf) converges for real x", "ratio test"),
        ("prove sum(1/(k*ln(k)), k = 2..inf) diverges", "condensation test"),
        ("prove sum(k/(2k + 1), k = 1..inf) diverges", "do not tend to 0"),
        ("prove sum((-1)^k/k^2, k = 1..inf) converges", "absolute"),
        ("prove sum((-1)^k/sqrt(k), k = 1..inf) converges", "alternating series test"),
        ("prove sum(c/k^2, k = m..inf) converges for real c, m >= 1", "limit comparison test"),
        ("compute sum((-1)^k*k/(k + 1), k = 1..inf)", "oscillates"),
        ("prove prod(1 + 1/k^2, k = 1..inf) converges", "take logarithms"),
    ]);
}

#[test]
fn a_recurrence_finds_its_own_fixed_point() {
    are_proved(&[
        ("let x(1) = 3  let x(n + 1) = 1/(4 - x(n))  compute limit(x(n), n -> inf)", "inf) = 2 - sqrt(3)"),
        ("let x(0) = 1  let x(n + 1) = sqrt(2x(n))  compute limit(x(n), n -> inf)", "inf) = 2"),
        ("let x(1) = 1  let x(n + 1) = x(n) + 1/x(n)  compute limit(x(n), n -> inf)", "inf) = inf"),
        ("let x(1) = 1  let x(n + 1) = x(n)/2 + 3  compute limit(x(n), n -> inf)", "Solve the recurrence"),
    ]);
}

#[test]
fn the_edge_of_a_test_is_not_passed() {
    for source in [
        "prove sum(1/k^s, k = 1..inf) converges for real s, s >= 1",
        "prove sum(x^k/k, k = 1..inf) converges for real x, abs(x) <= 1",
        "prove sum((-1)^k/(sqrt(k) + (-1)^k), k = 2..inf) converges",
        "let x(1) = 3  let x(n + 1) = 1/(4 - x(n))  prove limit(x(n), n -> inf) = 2 + sqrt(3)",
    ] {
        assert_ne!(run(source).verdict(), Verdict::Proved, "{source}");
    }
}
