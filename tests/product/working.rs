//! Each line of the working is true as it is printed.

use crate::command_line::Desk;

/// What the program prints for a text whose statements are all proved, on one line.
fn working(source: &str) -> String {
    let ran = Desk::new().run(&["eval", source, "--timeout", "600"]);
    assert_eq!(ran.status, 0, "{}{}", ran.out, ran.err);
    ran.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn says(source: &str, phrase: &str) {
    let text = working(source);
    assert!(text.contains(phrase), "{text}");
}

#[test]
fn a_shortened_formula_keeps_its_factors() {
    let text = working("derive sum(i^16*harmonic(i), i = 1..n)");
    let headline = text.split("proved").next().unwrap();
    assert!(headline.contains(" + ... ") && headline.contains(") harmonic(n)/510 - n("), "{headline}");
}

#[test]
fn a_new_letter_is_none_of_the_users() {
    let cases = [
        ("derive sum(i^12, i = 1..k)", "By Bernoulli's formula, with p = 12,"),
        ("derive sum(i^12 + i, i = 1..k)", "Write P_p(k) for 1^p + 2^p + ... + k^p."),
        ("derive sum(i^8, i = 1..j)", "binomial(k + 1, l)*B_l*j^(k + 1 - l), l = 0..k)"),
        ("derive sum(i^2, i = 1..m) by bernoulli", "j = 0..s) = 0 for s >= 1"),
        ("derive sum(k^2, k = 1..n) by recurrence", "Sum (k + 1)^(p + 1) - k^(p + 1) in two ways"),
        ("derive sum(P*i^2, i = 1..k) by integration", "Q_p' is p Q_(p-1) plus a constant"),
        ("derive sum(B*i^8, i = 1..n)", "b_0 = 1"),
        ("derive sum(c1*i^3, i = 1..n) by differences", "S(n) = a_4*n^4"),
        ("derive sum(i^3, i = 1..n) for n <= N", "in M = n(n + 1)/2"),
        (
            "integer sequence x assume x(n) >= 1 prove sum(binomial(x(n), 2), n = 1..j) <= binomial(sum(x(n), n = 1..j), 2)",
            "Lemma: sum(x(n1), n1 = 1..n) >= 0.",
        ),
        ("let S(n) = n derive sum(i^3, i = 1..n)", "Let T(n) be the polynomial"),
        (
            "let q = 5 game E(m, n) { over when m = 0 or n = 0 move (m - k*n, n) for k >= 1 move (m, n - k*m) for k >= 1 } solve E",
            "Write m = q1*n + r",
        ),
    ];
    cases.into_iter().for_each(|(source, phrase)| says(source, phrase));
}

#[test]
fn no_estimate_divides_by_zero() {
    for step in ["x(n) + 1/x(n)", "2x(n) + 3/x(n)^2", "(x(n) + 2/x(n))/2"] {
        let text = working(&format!("let x(0) = 1 let x(n+1) = {step} prove x(n) > 0"));
        assert!(!text.contains("/0"), "{text}");
    }
}

#[test]
fn a_reason_names_the_conditions_that_it_needs() {
    says("prove m*n <= 4 for m + n = 4", "From m + n = 4 we get");
    says("prove n^2 <= 5n for n <= 5", "for n <= 5 and n >= 0");
    says("prove n^2 >= 3n for n >= 3", "n(n - 3) >= 0 for n >= 3");
}

#[test]
fn a_base_case_outside_the_range_is_accounted_for() {
    says("prove 2^n > 3 for 2^n > n + 1", "Base. The range leaves out n = 0, so there is nothing to check.");
    says("prove 2^n > 3 for 2^n > n + 1", "Where the range has n + 1 but not n,");
}

#[test]
fn a_measure_comes_from_the_rules() {
    says("game G(n) { over when n >= 10 move n + 1 move n + 2 } solve G", "lowers 11 - n and leaves it a natural");
    says("game G(a, b) { over when a + b >= 6 move (a + 1, b) move (a, b + 1) } solve G", "lowers 6 - a - b and");
}

#[test]
fn a_finite_list_has_an_end() {
    says("game G(n) { move 0 for n >= 1 } solve G", "positions n = 0. Every");
    says("game G(n) { move 0 for n >= 10 } solve G", "n = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9. Every");
    says("game G(a, b) { move (0, 0) for a + b >= 1 } solve G", "(a, b) = (0, 0). Every");
    says("game G(n) { move n - 1 } solve G", "n = 0, 2, 4, 6, 8, 10, 12, 14, ... Every");
    says("game G(n) { over when n >= 10 move n + 1 move n + 2 } solve G(0)", "aim for 4, 7, 10.");
}

#[test]
fn the_general_prover_names_its_multipliers_squares_and_cases() {
    says("prove y = 3 for real x, y, 2x + y = 7, x + y = 5", "Subtract 2x + y = 7 from twice x + y = 5.");
    says("prove y >= 1 for real x, y, y = x^2 - 4x + 5", "(x - 2)^2 This is not negative.");
    says("prove abs(x) >= x for real x", "Case x < 0. Then abs(x) = -x.");
    says("prove floor(x) <= y for real x, y, x <= y", "floor(x) <= x");
}

#[test]
fn a_hypothesis_that_is_not_needed_is_not_mentioned() {
    let text = working("prove x > 1 for real x, y, z, z > 7, x > y, y > 1");
    let argument = text.split("proved").nth(1).unwrap();
    assert!(argument.contains("x > y") && !argument.contains('z'), "{argument}");
}

#[test]
fn an_induction_is_given_where_it_is_asked_for() {
    for claim in ["n^2 + 1 > n", "2 | n^2 + n", "(n + 1)^2 - n^2 = 2n + 1", "30 | n^5 - n", "abs(n - 3) <= n + 3"] {
        says(&format!("prove {claim} by induction"), "Proof by induction on n.");
    }
    says("prove 2 | m*n*(m + n) by induction on n", "Proof by induction on n.");
    assert!(!working("prove n^2 + 1 > n").contains("induction"));
}

#[test]
fn an_unknown_says_what_was_proved_and_where_it_stopped() {
    let finding = crate::last_finding("prove 2^n > n and digitsum(10, 2^n) <= 3n + 1");
    let message = finding.message().unwrap();
    assert!(
        message.starts_with("it is proved that 2^n > n, and that digitsum(10, 2^n) <= 3n + 1 at n = 0;"),
        "{message}"
    );
    assert!(message.contains("stopped at the step from n to n + 1") && message.contains("proof by induction on n"));
}

#[test]
fn the_working_gives_the_reason_that_a_person_would() {
    says("prove m^2 != 2n^2 for n >= 1", "which is odd. These cannot be equal.");
    says("prove m^3 != 4n^3 for n >= 1", "which leaves the remainder 2 on division by 3.");
    says("prove gcd(n + 7, 2n + 1) <= 13", "so it divides 2(n + 7) - (2n + 1) = 13.");
    says("game D(n) { move n - d for d >= 1, d < n, d | n } solve D", "an odd number has only odd divisors");
    says("derive sum(k*k!, k = 1..n)", "proved Since k*k! = (k + 1)! - k!, the sum telescopes");
}

#[test]
fn a_power_takes_in_a_sign_or_a_divisor() {
    says("derive sum((-1)^(k + 1)*k^2, k = 1..n)", "= (-1)^(n + 1)*n(n + 1)/2 for all");
    says("derive sum(binomial(n, 2k), k = 0..n) for n >= 1", "= 2^(n - 1) for all");
}

#[test]
fn numbers_come_with_their_working() {
    let by_parity =
        "let f(1) = 2 let f(n) = f(n - 1) + 1 for n > 1, n is even let f(n) = f(n - 2) + 2 for n > 1, n is odd";
    says(&format!("{by_parity} prove f(2017) = 2018"), "Case n + 2 is odd. f(n + 2) = f(n) + 2 by the recurrence");
    says("let t(1) = 2 let t(n + 1) = 1/(1 - t(n)) for n >= 1 compute t(101)", "period 3, and t(101) = t(2) = -1");
    says("compute sum(k^2, k = 1..4)", "= 1 + 4 + 9 + 16 = 30");
    says("compute sum(k, k = 1..100)", "= 100(100 + 1)/2 = 5050");
}

#[test]
fn a_given_remainder_is_written_with_its_quotient() {
    says("prove 5n mod 7 = 4 for n mod 7 = 5", "Write n = 7q + 5 for an integer q. Then 5n = 5(7q + 5)");
    says("prove n^2 mod 3 = if(n mod 3 = 0, 0, 1)", "value by cases 0 0 0 1 1 1 2 1 1");
    assert!(!working("prove binomial(n, k) is even for n is even, k is odd").contains("floor(n/2)"));
}

#[test]
fn a_contradiction_names_the_product_that_gives_it() {
    says(
        "prove x <= 2 or y >= 3 for real x, y, x*y - 3x - 2y + 6 >= 0",
        "(x - 2)(3 - y) > 0 as x > 2 and y < 3 This contradicts x*y - 3x - 2y + 6 >= 0.",
    );
}

#[test]
fn a_condition_that_is_called_a_term_keeps_its_brackets() {
    says("prove y >= 1 for real x, y, y >= x^2 - 4x + 5", "y - 1 = (x - 2)^2 + (");
}

#[test]
fn mathematics_in_a_title_needs_no_definitions() {
    let source = r#"title "On $2ab$, $a_{n+1} = f(a_n)$ and $5 or $6 中" compute 1"#;
    let ran = Desk::new().run(&["eval", source, "--format", "latex"]);
    assert!(ran.out.contains(r"On $2a b$, $a_{n + 1} = f(a_{n})$ and \symbol{36}5 or"), "{}", ran.out);
    assert!(ran.err.contains("fonts lack `中`"), "{}", ran.err);
}

#[test]
fn number_theory_is_worked_as_by_hand() {
    says("find greatest n: n^2 < 50", "Otherwise n >= 8, so n^2 >= 64");
    says("prove n = 57 for n < 398, 7n mod 398 = 1", "As 57*7 = 1 (mod 398)");
    says("prove x > y for real x, y, x - y > 0", "Rearranging x - y > 0 gives x > y.");
    says("prove exists k: n = 3k for 3 | n", "n/3 is an integer and n/3 >= 0, as 3 | n.");
}

#[test]
fn a_long_count_is_not_listed() {
    says("compute count(k = 1..100, not 2 | k and not 3 | k)", "100 - 50 - 33 + 16 = 33");
    says("compute count(k = 10..500, 4 | k or 6 | k)", "123 + 82 - 41 = 164");
    says("compute count(k = 1..1000, gcd(k, 12) = 1)", "83*4 + 1 = 333");
}

#[test]
fn a_remainder_of_a_sum_comes_from_those_of_its_terms() {
    says("compute sum(11^k, k = 1..4) mod 100", "11, 21, 31, 41. These add up to 104");
    says("compute sum(k!, k = 1..100) mod 15", "1, 2, 6, 9 and then 0, repeated 96 times");
}

#[test]
fn a_period_is_shown_once() {
    let text = working("prove (fib(a) + fib(b)) mod 3 = 0 for a = 1 (mod 8), b = 3 (mod 8)");
    assert_eq!(text.matches("repeat with period 8").count(), 1, "{text}");
    assert!(text.contains("fib(a) mod 3 0 1 1 2 0 2 2 1 0"), "{text}");
    says("prove 3 | n for 7 | 2^n - 1", "allow only n = 0 (mod 3)");
}

#[test]
fn a_definition_is_used_in_the_open() {
    says("derive sum(1/k, k = 1..n)", "By definition, harmonic(m) is 1 + 1/2 + ... + 1/m.");
    says("prove lucas(n) = phi^n + (1 - phi)^n", "Since phi^2 = phi + 1");
    says("let f(x) = 3x^2 - b*x + 1 prove b = 6 for real b, f(2) = 1", "f(2) = 12 - 2b + 1");
}

#[test]
fn no_step_is_only_asserted() {
    says("derive sum(k^2, k = 1..n)", "S(n - 1) = n^3/3 - n^2/2 + n/6");
    says("prove x = 0 or x = 2 for real x, 3x^2 = 6x", "Divided by 3, the equation");
    let source = "real sequence a assume a(i) <= 3 prove sum(a(k), k = 1..n) = 30 implies n >= 10";
    says(source, "3n >= sum(a(k), k = 1..n) by the lemma = 30");
}

/// Its induction is written with no search, and only the kernel multiplies it out.
#[test]
fn a_long_polynomial_sum_keeps_every_line() {
    for term in ["i^8", "(2i - 1)^9", "binomial(i, 12)", "sqrt(2)*i^9 + i", "i^20 + 0/i", "i^40"] {
        let text = working(&format!("derive sum({term}, i = 1..n)"));
        assert!(text.contains("S(0) = 0") && !text.contains("left out"), "{text}");
    }
}
