//! Decimal bounds: comparisons, counterexamples and digits.

use gnomon::Verdict;

use crate::{last_finding, run};

fn verdict(claim: &str) -> Verdict {
    let report = run(&format!("prove {claim}"));
    let text = report.to_text("claim.gnomon");
    assert!(!text.contains("left out") && !text.contains("rejected"), "{text}");
    report.verdict()
}

#[test]
fn close_numbers_are_told_apart() {
    for (lesser, greater) in [
        ("pi^e", "e^pi"),
        ("2.718281828459045", "e"),
        ("ln(2)", "0.693147180559946"),
        ("pi", "355/113"),
        ("exp(pi) - pi", "20"),
        ("log(2, 3)", "log(3, 6)"),
        ("2^sqrt(2)", "2.6652"),
        ("exp(-10)", "1/22026"),
        ("(1 + 1/10^6)^(10^6)", "e"),
        ("sum(1/fib(k), k = 1..inf)", "3.36"),
    ] {
        assert_eq!(verdict(&format!("{lesser} < {greater}")), Verdict::Proved, "{lesser}");
        assert_eq!(verdict(&format!("{lesser} >= {greater}")), Verdict::Refuted, "{lesser}");
    }
}

#[test]
fn numbers_that_agree_to_many_places_are_not_called_equal() {
    assert_eq!(verdict("e + pi/10^200 = e"), Verdict::Refuted);
    assert_ne!(verdict("exp(1 + 1/10^200) = e"), Verdict::Proved);
}

#[test]
fn a_counterexample_needs_no_exact_value() {
    let report = run("prove ln(n) < 3 for n >= 1");
    assert!(report.verdict() == Verdict::Refuted && report.to_text("claim.gnomon").contains("n = 21"));
    assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
}

#[test]
fn the_certificate_of_digits_checks() {
    assert!(gnomon::check(&run("compute e to 5 digits").certificate()).unwrap().is_complete());
}

#[test]
fn digits_are_rounded_and_keep_their_zeros() {
    for (term, digits) in [
        ("pi to 30 digits", "3.141592653589793238462643383280"),
        ("-ln(2) to 5 digits", "-0.69315"),
        ("exp(-10) to 6 digits", "0.000045"),
        ("1/8 to 2 digits", "0.13"),
        ("e to 0 digits", "3"),
        ("sum(1/(k^2 + 1), k = 0..inf) to 10 digits", "2.0766740475"),
        ("sum((-1)^k/(2k + 1)^2, k = 0..inf) to 10 digits", "0.9159655942"),
        ("sum(1/(2^k - 1), k = 1..inf) to 10 digits", "1.6066951524"),
        ("floor(10^2*1.5 + 1/2)/10^2", "3/2"),
    ] {
        assert_eq!(last_finding(&format!("compute {term}")).result().as_deref(), Some(digits), "{term}");
    }
}

#[test]
fn there_are_no_digits_for_what_has_no_value() {
    for term in ["sum(1/k, k = 1..inf) to 3 digits", "ln(1 - e) to 3 digits", "pi to 1001 digits", "pi to -1 digits"] {
        assert_eq!(last_finding(&format!("compute {term}")).result(), None, "{term}");
    }
}
