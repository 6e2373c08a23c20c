//! Orders, least prime factors, and the arguments of olympiad number theory that rest on valuations.

use std::time::Duration;

use gnomon::{Options, Report, Verdict};

fn run(source: &str) -> Report {
    let mut options = Options::default();
    options.timeout = Duration::from_secs(600);
    gnomon::run(source, &options)
}

fn working(source: &str) -> String {
    let report = run(source);
    assert_eq!(report.verdict(), Verdict::Proved, "{}", report.to_text("-"));
    assert!(gnomon::check(&report.certificate()).unwrap().is_complete(), "{source}");
    report.to_text("-").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_argument_settles_its_class_and_no_false_neighbour() {
    for (claim, words, false_neighbour) in [
        (
            "a | b for a >= 1, b >= 1, forall k: a^k | b^(k+5)",
            "Take k greater than",
            "a | b for a >= 1, b >= 1, forall k in 0..1: a^k | b^(k+5)",
        ),
        ("4n + 2 != a^(b+2) for natural a, b", "just once", "4n + 4 != a^(b+2) for natural a, b"),
        (
            "primefactor(n) | 4 for n >= 2, primefactor(n) | 5^n - 1",
            "least prime factor",
            "primefactor(n) | 4 for n >= 2, primefactor(n) | 5^n + 1",
        ),
        ("p | 3^(2n) - 1 for p is prime, p | 3^n + 1", "squaring", "p | 3^(3n) - 1 for p is prime, p | 3^n + 1"),
    ] {
        let text = working(&format!("prove {claim}"));
        assert!(text.contains(words), "{text}");
        assert_eq!(run(&format!("prove {false_neighbour}")).verdict(), Verdict::Refuted, "{false_neighbour}");
    }
}

#[test]
fn a_find_uses_an_earlier_bound_only_where_its_conditions_hold() {
    let bound = "prove m <= 12 for m >= 1, m | 12\n";
    assert!(working(&format!("{bound}find n: n | 12 for n >= 5")).contains("line 1 gives"));
    let text = working(&format!("{bound}find n: n | 26 for n >= 5"));
    assert!(text.contains("13") && !text.contains("line 1 gives"), "{text}");
}
