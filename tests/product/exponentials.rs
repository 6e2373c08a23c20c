//! Exponentials, logarithms, real powers and derivatives.

use gnomon::Verdict;

use crate::run;

fn text_of_proved(source: &str) -> String {
    let report = run(source);
    let text = report.to_text("claim.gnomon");
    assert!(report.verdict() == Verdict::Proved && !text.contains("left out"), "{text}");
    text
}

#[test]
fn a_claim_is_proved_and_its_neighbour_is_not() {
    for (claim, part, slip) in [
        ("x^a*x^b = x^(a + b) for real x, a, b, x > 0", "a + b", "a*b"),
        ("a^log(b, c) = c^log(b, a) for real a, b, c, a > 0, b > 1, c > 0", "log(b, a)", "log(b, 2a)"),
        ("x = 0 or x = 1 for real x, 4^x - 3*2^x + 2 = 0", "x = 1", "x = 2"),
        ("ln(n + 1) < harmonic(n) for n >= 1", "n >= 1", "n >= 0"),
        ("n^(n + 1) > (n + 1)^n for n >= 3", "n >= 3", "n >= 2"),
        ("(1 + x)^r >= 1 + r*x for real x, r, x > -1, r >= 1", "r >= 1", "r >= 0"),
        ("exp(x) >= 1 + x + x^2/2 for real x, x >= 0", "x >= 0", "x >= -1"),
        ("ln(1 + x) >= x - x^2/2 for real x, x >= 0", "x^2/2", "x^2/3"),
        ("derivative(x^x, x) = x^x*(ln(x) + 1) for real x, x > 0", "+ 1", "+ 2"),
    ] {
        text_of_proved(&format!("prove {claim}"));
        let neighbour = format!("prove {}", claim.replace(part, slip));
        assert!(matches!(run(&neighbour).verdict(), Verdict::Refuted | Verdict::Unknown), "{neighbour}");
    }
}

#[test]
fn answers_are_written_as_a_person_would() {
    for (source, answer) in [
        ("compute ln(1/2) + exp(2ln(3))", "= 9 - ln(2) "),
        ("compute sqrt(8) + pi + pi - sqrt(2)", "= 2 pi + sqrt(2) "),
        ("compute ln(2)", "= ln(2) "),
        ("compute ln(12) - ln(2)", "= ln(6) "),
        ("derive sum(ln(1 + 1/k), k = 1..n)", "= ln(n + 1) "),
        ("let f(x) = a*x^3 + b\nderive derivative(f(x), x) for real a, b, x", "= 3a*x^2 "),
        ("derive derivative(derivative(x^n, x), x) for real x, n >= 2", "= n(n - 1)x^(n - 2) "),
        ("find x: 2^x = 3 for real x", "exactly when x = ln(3)/ln(2) "),
        ("find x: log(2, x) + log(2, x - 2) = 3 for real x", "exactly when x = 4 "),
        ("find x: ln(x) < 1 for real x", "exactly when 0 < x < e "),
    ] {
        let text = text_of_proved(source);
        assert!(text.contains(answer), "{text}");
    }
}
