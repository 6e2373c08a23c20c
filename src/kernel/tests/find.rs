//! The answers to a `find`, by evaluation and by deduction.

use super::*;
use crate::logic::Problem;
use crate::solver::{Context, Prover};

/// Whether the general prover, which knows these simple claims, gives a deduction that the kernel accepts.
fn deduces(find: &str, answer: Value) -> bool {
    let problem = Problem::from_exact(&format!("find {find};")).unwrap();
    let (theory, answer) = (Theory::new(&problem), serde_json::from_value(answer).unwrap());
    let Ok(goal) = theory.goal(0, &answer) else { return false };
    let proof = Prover::new(Context::alone(&theory, 0)).finish(&goal, &[]);
    proof.is_ok_and(|proof| theory.verify(&Entry { statement: 0, answer, proof }).is_ok())
}

fn listed(solutions: &[&str]) -> Value {
    json!({ "solutions": solutions.iter().map(|values| values.split(',').collect_vec()).collect_vec() })
}

#[test]
fn a_list_has_each_solution_once_and_in_order() {
    let find = "n = 1 or n = 3 or n = 12 or n = -2 or n = 1/2 for natural n with (n <= 9)";
    for (solutions, is_right) in [
        (&["1", "3"][..], true),
        (&["1"], false),
        (&[], false),
        (&["1", "2", "3"], false),
        (&["1", "3", "12"], false),
        (&["-2", "1", "3"], false),
        (&["1/2", "1", "3"], false),
        (&["3", "1"], false),
        (&["1", "1", "3"], false),
        (&["1", "n"], false),
        (&["1,1", "3"], false),
    ] {
        assert_eq!(deduces(find, listed(solutions)), is_right, "{solutions:?}");
        let evaluates = accepts_exactly(&format!("find {find};"), listed(solutions), json!("evaluation"));
        assert_eq!(evaluates, is_right, "{solutions:?}");
    }
}

#[test]
fn pairs_are_in_the_order_of_a_dictionary() {
    let find = "[x = 1 and [y = 5 or y = sqrt(2)]] or [x = 2 and y = 0] for real x, real y";
    assert!(deduces(find, listed(&["1,sqrt(2)", "1,5", "2,0"])));
    assert!(!deduces(find, listed(&["1,5", "1,sqrt(2)", "2,0"])));
    assert!(!deduces(find, listed(&["2,0", "1,sqrt(2)", "1,5"])));
}

#[test]
fn what_is_undefined_is_no_solution() {
    assert!(deduces("[x = 0 or x = 1] and 0*(1/x) = 0 for real x", listed(&["1"])));
    assert!(!deduces("[x = 0 or x = 1] and 0*(1/x) = 0 for real x", listed(&["0", "1"])));
    assert!(deduces("x = 0 for real x", listed(&["0/1"])));
    assert!(!deduces("x = 0 for real x", listed(&["1/0"])));
}

#[test]
fn a_condition_holds_at_the_solutions_and_nowhere_else() {
    for (condition, is_right) in [
        ("n >= 4 and n != 7", true),
        ("n > 3 and n != 7", true),
        ("n >= 3 and n != 7", false),
        ("n > 4 and n != 7", false),
        ("n >= 4", false),
        ("n >= 4 and n != 7 and 0*(1/(n - 9)) = 0", false),
        ("n >= 4 and n != 7 and m = m", false),
        ("n >= 4 and n != 7 and sum(i, i = 1..n) = sum(i, i = 1..n)", false),
        ("n >= 4 and n != 7 and [exists[real x: x = n] or true]", false),
    ] {
        let find = "2*n > 7 for natural n with (n != 7)";
        assert_eq!(deduces(find, json!({ "where": condition })), is_right, "{condition}");
    }
    assert!(!accepts_exactly(
        "find n > 3 for natural n with (n <= 9);",
        json!({ "where": "n > 3" }),
        json!("evaluation")
    ));
}
