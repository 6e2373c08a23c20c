//! Inputs past a limit are refused by name, and large ones below the limits are answered.

use gnomon::Verdict;

use crate::{last_finding, run};

fn assert_refused(source: &str, limit: &str) {
    let report = run(source);
    let json = report.to_json("large");
    assert_eq!(report.verdict(), Verdict::Error, "{source:.60}");
    assert!(json.contains(limit), "{source:.60} should name {limit}");
}

#[test]
fn huge_numbers() {
    for term in
        ["9^9^9", "(10^12)!", "fib(10^12)", "harmonic(10^12)", "bernoulli(10^12)", "rising(2, 10^12)", "2^33219281"]
    {
        assert_refused(&format!("compute {term}"), "limit of 10^7 digits");
    }
}

#[test]
fn huge_expansions() {
    assert_refused("prove (x + y)^20001 >= 0 for natural x, y", "limit of degree 20,000");
    assert_refused("derive sum(i^2501, i = 1..n)", "limit of degree 2500");
    assert_refused("derive sum(i^1001, i = 1..n) by recurrence", "limit of degree 1000");
    assert_refused("derive sum(i^201, i = 1..n) by rising", "limit of degree 200");
    assert_ne!(last_finding("derive sum((a + b + c + d + i)^5000, i = 1..n)").verdict(), Verdict::Proved);
}

#[test]
fn deep_nesting() {
    assert_refused(&format!("compute {}1{}", "(".repeat(1000), ")".repeat(1000)), "limit of 200 levels");
    for link in ["-", "1^", "1/"] {
        assert_refused(&format!("compute {}1", link.repeat(1000)), "limit of 200 levels");
    }
    for link in ["not ", "1 = 1 implies "] {
        assert_refused(&format!("prove {}1 = 1", link.repeat(1000)), "limit of 200 levels");
    }
}

#[test]
fn chains_within_chains() {
    let nested = |depth| format!("compute {}1{}", "if(0 < ".repeat(depth), " < 2, 1, 0)".repeat(depth));
    assert_eq!(last_finding(&nested(4)).result().unwrap(), "1");
    assert_refused(&nested(40), "limit of 10,000 parts");
}

#[test]
fn a_deeply_nested_certificate_is_unreadable() {
    let proof = "[".repeat(200_000) + &"]".repeat(200_000);
    let certificate = format!(r#"{{"format": 1, "source": "prove 1 = 1", "proofs": [{proof}]}}"#);
    assert!(gnomon::check(&certificate).is_err());
}

#[test]
fn a_certificate_cannot_ask_for_a_huge_power() {
    let certificate = run("prove 9^2 > 0").certificate().replace("9^2", "9^(9^9)");
    assert_eq!(gnomon::check(&certificate).unwrap().rejections().count(), 1);
}

#[test]
fn thousands_of_clauses() {
    let clauses: String = (0..8000).map(|n| format!("let f({n}) = {}\n", n * n)).collect();
    let report = run(&format!("{clauses}let f(n) = f(n - 1) + 1\ncompute f(7000)\ncompute f(8001)"));
    let results: Vec<_> = report.findings().map(|finding| finding.result().unwrap()).collect();
    assert_eq!(results, ["49000000", "63984003"]);
}

#[test]
fn a_slip_is_placed_among_thousands_of_names() {
    let names: String = (0..3000).map(|n| format!("let total{n}x = {n}\n")).collect();
    assert!(run(&format!("{names}compute total1234y")).to_text("long").contains("did you mean `total1234x`?"));
}

#[test]
fn a_long_chain_of_definitions() {
    let chain = |length| {
        let links: String = (1..=length).map(|k| format!("let f{k}(n) = f{}(n) + 1\n", k - 1)).collect();
        format!("let f0(n) = n\n{links}compute f{length}(0)")
    };
    assert_eq!(last_finding(&chain(200)).result().unwrap(), "200");
    assert_refused(&chain(201), "limit of 200 definitions");
}

#[test]
fn many_digits_of_a_root() {
    let digits = last_finding("compute floor(sqrt(2)*10^100000)").result().unwrap();
    assert!(digits.len() == 100_001 && digits.starts_with("141421356237"));
}
