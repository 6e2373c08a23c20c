//! The theorems of `library/`, and the proofs that cite them.

use std::fs;
use std::time::Duration;

use gnomon::{Options, Report, Verdict};
use serde_json::Value;

fn proved(source: &str) -> Report {
    let mut options = Options::default();
    options.timeout = Duration::from_secs(600);
    let report = gnomon::run(source, &options);
    assert_eq!(report.verdict(), Verdict::Proved, "{}", report.to_text("-"));
    report
}

#[test]
fn each_theorem_has_a_written_proof_and_a_certificate_of_the_same_statement() {
    let paths = fs::read_dir("library").unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "gnomon")) {
        let [source, saved] = [&path, &path.with_extension("json")].map(|path| fs::read_to_string(path).unwrap());
        let is_whole = |text: &str| text.matches("prove ").count() == 1 && text.contains("\nproof");
        assert!(source.split("\n\n").all(is_whole), "{path:?} needs one statement and its proof in each paragraph");
        assert!(gnomon::check(&saved).unwrap().is_complete(), "{path:?}");
        let [fresh, saved] = [proved(&source).certificate(), saved].map(|x| serde_json::from_str::<Value>(&x).unwrap());
        assert_eq!(fresh["source"], saved["source"], "{path:?} has changed since its certificate was saved");
    }
}

#[test]
fn a_proof_that_cites_a_theorem_names_it_and_is_checked_without_the_library() {
    for (sum, name) in [
        ("binomial(n, k) 2^k", "the binomial theorem"),
        ("binomial(n + 1, k - 1) 2^k", "the binomial theorem"),
        ("binomial(n, 2k) 4^k", "the binomial theorem"),
        ("binomial(n, 2k + 1) 4^k", "the binomial theorem"),
        ("binomial(n - k, k) 2^k", "the recurrence of the diagonals"),
    ] {
        let report = proved(&format!("derive sum({sum}, k = 0..n)"));
        let text = report.to_text("-").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(name), "{text}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete(), "{sum}");
    }
}

#[test]
fn the_theorem_itself_gets_its_written_proof() {
    let text = proved("prove (1 + t)^m = sum(binomial(m, j) t^j, j = 0..m)").to_text("-");
    assert!(text.contains("Proof by induction on m.") && text.contains("by Pascal's rule"), "{text}");
}

#[test]
fn a_theorem_of_number_theory_is_found_by_its_shape() {
    for (claim, name) in [
        ("fib(n) | fib(2n)", "the divisibility of Fibonacci numbers"),
        ("exists integer u, v: v*n + m*u = 1 for gcd(m, n) = 1", "Bézout's identity"),
        ("exists q: q is prime and q > 2n", "Euclid's theorem on the primes"),
        ("n | 2^totient(n) - 1 for gcd(2, n) = 1, n >= 1", "Euler's theorem"),
        ("totient(3^k) = 2*3^(k - 1) for k >= 1", "the totient of a prime power"),
    ] {
        let report = proved(&format!("prove {claim}"));
        let text = report.to_text("-").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(name), "{text}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete(), "{claim}");
    }
}

#[test]
fn a_theorem_is_not_cited_without_its_conditions() {
    for claim in [
        "totient(m*n) = totient(m)*totient(n) for m >= 1, n >= 1",
        "n | (n - 1)! + 1 for n >= 2",
        "a | c for natural a, b, c, a | b*c",
    ] {
        assert_eq!(gnomon::run(&format!("prove {claim}"), &Options::default()).verdict(), Verdict::Refuted, "{claim}");
    }
}

#[test]
fn primes_squares_and_descent_each_have_their_argument() {
    for (claim, words, false_neighbour) in [
        ("n^4 + 4 is not prime for n >= 2", "(n^2 - 2n + 2)", "n^4 + 4 is not prime for n >= 1"),
        ("n is not prime for natural d, d | n, 1 < d < n", "divisor", "n is not prime for natural d, d | n, 1 < d"),
        ("n^2 + n + 1 is not square for n >= 1", "consecutive squares", "n^2 + n + 1 is not square"),
        ("4n + 3 is not square", "modulo 4", "4n + 1 is not square"),
        ("z = 0 for integer x, y, z, x^2 + y^2 = 3z^2", "descent", "z = 0 for integer x, y, z, x^2 + y^2 = 2z^2"),
    ] {
        let text = proved(&format!("prove {claim}")).to_text("-");
        assert!(text.contains(words), "{text}");
        let verdict = gnomon::run(&format!("prove {false_neighbour}"), &Options::default()).verdict();
        assert_eq!(verdict, Verdict::Refuted, "{false_neighbour}");
    }
}

#[test]
fn sums_of_powers_are_settled_for_every_exponent() {
    for (claim, words, false_neighbour) in [
        (
            "q | sum(j^m, j = 1..q - 1) for q is prime, not q - 1 | m",
            "power sums modulo a prime",
            "q | sum(j^m, j = 1..q - 1) for q is prime",
        ),
        ("2m + 1 | sum(t^(2r + 1), t = 1..2m)", "Pair t with", "2m + 2 | sum(t^(2r + 1), t = 1..2m + 1)"),
        ("2n + 1 | 2 sum(i^k, i = 1..2n) for k is odd", "Pair i with", "2n + 1 | 2 sum(i^k, i = 1..2n) for k >= 1"),
        (
            "n(n + 1) | 2 sum(i^k, i = 1..n) for k is odd, n >= 1",
            "coprime",
            "n(n + 1) | sum(i^k, i = 1..n) for k is odd, n >= 1",
        ),
        (
            "sum(stirling1(k, j) sum(i^j, i = 1..n), j = 0..k) = sum(rising(i, k), i = 1..n)",
            "Exchange the order",
            "sum(stirling2(k, j) sum(i^j, i = 1..n), j = 0..k) = sum(rising(i, k), i = 1..n)",
        ),
    ] {
        let text = proved(&format!("prove {claim}")).to_text("-").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(words), "{text}");
        let verdict = gnomon::run(&format!("prove {false_neighbour}"), &Options::default()).verdict();
        assert_eq!(verdict, Verdict::Refuted, "{false_neighbour}");
    }
}

#[test]
fn a_limit_may_need_the_third_term_of_the_binomial_theorem() {
    let limit = "limit(n^2*((n + 2)^k - n^k - 2k*n^k/n)/n^k, n -> inf)";
    let text = proved(&format!("prove {limit} = 2k(k - 1) for natural k")).to_text("-");
    assert!(text.contains("three terms"), "{text}");
    let verdict = gnomon::run(&format!("prove {limit} = k(k - 1) for natural k"), &Options::default()).verdict();
    assert_ne!(verdict, Verdict::Proved);
}

#[test]
fn find_takes_its_candidates_from_the_statement_before() {
    let lemma = "prove n = 1 or n = 5 or n = 1009 for n | 1009";
    let text = proved(&format!("{lemma}\nfind n: n | 1009")).to_text("-");
    assert!(text.contains("exactly when n = 1, 1009"), "{text}");
    let text = proved("prove n = 1 or n = 7 for n | 7\nfind n: n | 14").to_text("-");
    assert!(text.contains("exactly when n = 1, 2, 7, 14"), "{text}");
}

#[test]
fn a_written_proof_obtains_and_takes_witnesses() {
    let verdict = |steps: &str| {
        let source = format!("prove exists k: n^2 = 4k for n is even proof {{ {steps} }}");
        gnomon::run(&source, &Options::default()).verdict()
    };
    assert_eq!(verdict("obtain j: n = 2j; take k = j^2; have n^2 = 4k"), Verdict::Proved);
    assert_eq!(verdict("obtain j: n = 4j; take k = 4j^2"), Verdict::Flawed);
    assert_eq!(verdict("obtain j: n = 2j; take k = j"), Verdict::Unknown);
    assert_eq!(verdict("obtain j: n = 2j; take m = j^2"), Verdict::Error);
    assert_eq!(verdict("obtain n: n = 2"), Verdict::Error);
}

#[test]
fn valuations_of_factorials_and_products_come_from_the_library() {
    for (claim, name) in [
        ("valuation(p, n!) = sum(floor(n/p^j), j = 1..n) for p is prime", "This is Legendre's formula"),
        ("valuation(p, m!) = sum(floor(m/p^i), i = 1..3) for p is prime, m < p^4", "Legendre's formula"),
        ("n! | prod(a^i - 1, i = 1..n-1) for n >= 1, a >= 1, gcd(a, n!) = 1", "Legendre's bound"),
        ("n! | 3^n prod(3^k - 1, k = 1..n)", "Fermat's little theorem"),
    ] {
        let report = proved(&format!("prove {claim}"));
        let text = report.to_text("-").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(name) && !text.contains("implies"), "{text}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete(), "{claim}");
    }
    for claim in [
        "valuation(2, m!) = sum(floor(m/2^i), i = 1..3) for m <= 16",
        "n! | prod(a^i - 1, i = 1..n-1) for n >= 1, a >= 1",
    ] {
        assert_eq!(gnomon::run(&format!("prove {claim}"), &Options::default()).verdict(), Verdict::Refuted, "{claim}");
    }
}

#[test]
fn a_link_may_use_an_assumption_about_a_sum() {
    let source = |value: &str| {
        format!(
            "real sequence x\nassume sum(x(i), i = 1..n) = n^2 for n >= 1\nprove x(n + 1) = {value} for n >= 1\n\
             proof {{ have x(n + 1) = sum(x(i), i = 1..n + 1) - sum(x(i), i = 1..n) = {value} }}"
        )
    };
    proved(&source("2n + 1"));
    assert_ne!(gnomon::run(&source("2n"), &Options::default()).verdict(), Verdict::Proved);
}

#[test]
fn the_theorems_on_power_sums_hold_for_every_exponent_and_in_other_words() {
    for claim in [
        "sum(j^p, j = 1..m) = faulhaber(p, m)",
        "faulhaber(k - 1, n) = sum(i^(k-1), i = 1..n) for k >= 1",
        "sum(i^k, i = 0..n) = faulhaber(k, n) for k >= 1",
        "k sum(i^(k-1), i = 0..n-1) = sum(binomial(k, r) bernoulli(r) n^(k-r), r = 0..k-1) for k >= 1",
        "bernoulli(2n + 3) = 0",
        "faulhaber(2m, -1/2) = 0 for m >= 1",
        "faulhaber(2m + 1, -1 - t) = faulhaber(2m + 1, t) for real t",
    ] {
        assert!(gnomon::check(&proved(&format!("prove {claim}")).certificate()).unwrap().is_complete(), "{claim}");
    }
    for claim in ["bernoulli(2m + 1) = 0", "faulhaber(k, -1) = 0", "faulhaber(k, n) = sum(i^k, i = 0..n)"] {
        assert_eq!(gnomon::run(&format!("prove {claim}"), &Options::default()).verdict(), Verdict::Refuted, "{claim}");
    }
}

#[test]
fn a_sum_of_powers_with_a_letter_for_its_exponent_gets_bernoullis_formula() {
    for sum in ["sum(i^k, i = 1..n)", "sum(k^p, k = 0..j-1)"] {
        let report = proved(&format!("derive {sum}"));
        assert!(report.to_text("-").contains("This is Bernoulli's formula."), "{sum}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete(), "{sum}");
    }
}

#[test]
fn a_numerator_divides_the_top_of_any_equal_fraction() {
    proved("prove numerator(x) | a for real x, integer a, b, b >= 1, x = a/b");
    let verdict = gnomon::run("prove a | numerator(a/b) for integer a, b, b >= 1", &Options::default()).verdict();
    assert_eq!(verdict, Verdict::Refuted);
}

#[test]
fn a_claim_that_fits_only_the_condition_of_a_theorem_does_not_cite_it() {
    let text = crate::run("let c = 2  prove c | n^2 + n").to_text("a");
    assert!(text.contains("proved") && !text.contains("sum("), "{text}");
}
