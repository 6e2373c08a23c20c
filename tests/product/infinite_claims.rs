//! Claims that speak of limits: their connectives, refutations, corrections and headlines.

use gnomon::Verdict;

use crate::{last_finding, run};

#[test]
fn a_limit_may_stand_anywhere_in_a_claim() {
    for claim in [
        "1 < limit((2n + 1)/(n + 3), n -> inf) < 3",
        "abs(x) < 1 implies limit(x^n, n -> inf) = 0 for real x",
        "y = 2 for real y, y = limit(2 + 1/n, n -> inf)",
        "sum(limit(k + 1/n, n -> inf), k = 1..5) = 15",
    ] {
        assert_eq!(last_finding(&format!("prove {claim}")).verdict(), Verdict::Proved, "{claim}");
    }
}

#[test]
fn a_false_claim_is_corrected() {
    for (statement, correction) in [
        ("prove limit((2n + 1)/(n + 3), n -> inf) = 3", "prove limit((2n + 1)/(n + 3), n -> inf) = 2"),
        ("prove limit(n^2, n -> inf) = 3", "prove limit(n^2, n -> inf) = inf"),
        ("prove limit(1/n, n -> inf) diverges", "prove limit(1/n, n -> inf) = 0"),
        (
            "prove limit(x^n, n -> inf) = 0 for real x, -1 <= x < 1",
            "prove limit(x^n, n -> inf) = 0 for real x, abs(x) < 1",
        ),
        ("derive sum(x^k, k = 0..inf) for real x", "prove sum(x^k, k = 0..inf) = 1/(1 - x) for real x, abs(x) < 1"),
    ] {
        assert_eq!(last_finding(statement).suggestions(), [correction]);
    }
}

#[test]
fn what_has_no_value_is_refuted() {
    for term in
        ["limit(n + 1, n -> inf) - limit(n, n -> inf)", "1/limit(1/n, n -> inf)", "sum(1/(k - 3)^2, k = 1..inf)"]
    {
        assert_eq!(last_finding(&format!("compute {term}")).verdict(), Verdict::Refuted, "{term}");
    }
}

#[test]
fn a_divergent_limit_is_a_result() {
    for (term, result, headline) in
        [("n^2", "inf", ") = inf"), ("-n", "-inf", ") = -inf"), ("(-1)^n", "diverges", ") diverges")]
    {
        let source = format!("compute limit({term}, n -> inf)");
        assert_eq!(last_finding(&source).result().as_deref(), Some(result));
        assert!(run(&source).to_text("claim.gnomon").lines().next().unwrap().contains(headline), "{term}");
    }
}

#[test]
fn a_false_link_about_a_limit_is_a_flaw() {
    let finding = last_finding("prove limit(1/n, n -> inf) < 2 proof { have limit(1/n, n -> inf) = 1 }");
    assert_eq!(finding.verdict(), Verdict::Flawed);
    let finding = last_finding("prove limit(1/n, n -> inf) < 2 proof { have limit(1/n, n -> inf) = 0 }");
    assert_eq!(finding.verdict(), Verdict::Proved);
}
