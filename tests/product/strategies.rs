//! How strategies are explained, in shapes that the example problems do not show.

use crate::run;

fn explanation(rules: &str) -> String {
    let report = run(&format!("game {rules} solve G"));
    assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
    report.to_text("game.gnomon")
}

#[test]
fn unlike_piles_get_a_threshold_and_a_quotient_each() {
    let rules = "G(m, n) { positions m >= 1, n >= 1  move (m - k*n, n) for k >= 1  move (m, n - 2k*m) for k >= 1 }";
    insta::assert_snapshot!(explanation(rules));
}

#[test]
fn a_symmetric_condition_is_not_enough_for_symmetry() {
    let text = explanation("G(x, y) { move (x - 1, y)  move (x, y - 3)  move (x, y - 1) }");
    assert!(text.contains("x + y is even") && !text.contains("symmetr"), "{text}");
}

#[test]
fn an_irregular_start_comes_before_the_table_of_remainders() {
    insta::assert_snapshot!(explanation("G(n) { move n - 2  move n - 4  move n - 7 }"));
}

#[test]
fn misere_cases_say_that_play_goes_on() {
    insta::assert_snapshot!(explanation("G(x, y) { move (x - k, y) for k >= 1  move (x, y - k) for k >= 1  misere }"));
}
