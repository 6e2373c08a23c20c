//! Games with number theory in the moves, with measures that are no plain sum, and with small exceptions.

use gnomon::Verdict;

use crate::{last_finding, run};

#[track_caller]
fn assert_solved(rules: &str, parts: &[&str]) {
    let report = run(&format!("game G{rules} solve G"));
    let text = report.to_text("game.gnomon").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
}

#[test]
fn the_remainders_of_the_amount_come_first() {
    assert_solved("(n) { move n - 3^k }", &["exactly when n is even", "3^k is odd"]);
    assert_solved("(n) { move n - p^k for p is prime }", &["exactly when 6 | n", "p^k mod 6 != 0"]);
    assert_solved("(n) { move n - k for k >= 1, gcd(k, n) = 1 }", &["exactly when n is even", "k is odd"]);
}

#[test]
fn taking_a_power_agrees_with_exhaustive_play() {
    for base in 2..=5_usize {
        let mut loses: Vec<bool> = Vec::new();
        for n in 0..=30 {
            let mut powers = (0..).map(|k| base.pow(k)).take_while(|&power| power <= n);
            let is_lost = powers.all(|power| !loses[n - power]);
            loses.push(is_lost);
        }
        let outcome = |n: usize| format!("G({n}) is {}", if loses[n] { "losing" } else { "winning" });
        let claim = (24..=30).map(outcome).collect::<Vec<_>>().join(" and ");
        let finding = last_finding(&format!("game G(n) {{ move n - {base}^k }} prove {claim}"));
        assert_eq!(finding.verdict(), Verdict::Proved, "{base}");
    }
}

#[test]
fn a_false_neighbour_is_refuted() {
    let finding = last_finding("game G(n) { move n - p for p is prime } prove G(n) is losing iff 4 | n");
    assert_eq!(finding.verdict(), Verdict::Refuted);
}

#[test]
fn a_measure_may_be_a_slack_or_a_tuple() {
    assert_solved("(p, m, n) { over when p >= m*n move (p + k, m, n) for 1 <= k <= 2 }", &["max(m*n - p, 0)"]);
    assert_solved("(x, y) { move (x - 1, y + k) move (x, y - 1) }", &["(x, y) in dictionary order"]);
}

#[test]
fn a_condition_does_not_number_the_positions() {
    assert_solved("(x, y) { move (x - 1, k) move (x, y - k) for 1 <= k <= 2 }", &["x is even", "3 | y"]);
    assert_solved(
        "(n, t) { positions t <= 1 move (n - 1, 1 - t) move (n - 2, t) move (n - 3, 0) for t = 1 }",
        &["t = 0 and"],
    );
}

#[test]
fn small_exceptions_are_proved_apart() {
    let moves = "move (x - k, y) for k >= 1 move (x, y - k) for k >= 1 move (x - k, y - k) for k >= 1";
    assert_solved(&format!("(x, y) {{ {moves} misere }}"), &["exactly when x + y = 1 or (x = 2 and y = 2) or"]);
}

#[test]
fn a_written_move_must_be_a_power() {
    let verdict = |second: u32| {
        let cases = format!("case n mod 3 = 1 {{ move n - 1 }}\ncase n mod 3 = 2 {{ move n - {second} }}");
        let claim = "game G(n) { move n - 2^k }\nprove G(n) is losing iff 3 | n";
        last_finding(&format!("{claim}\nproof by strong induction on n {{\n{cases}\n}}")).verdict()
    };
    assert_eq!(verdict(2), Verdict::Proved);
    assert_ne!(verdict(4), Verdict::Proved);
    assert_ne!(verdict(5), Verdict::Proved);
}
