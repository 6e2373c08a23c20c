//! `exists` and `forall`: their normal form, their two rules, and their evaluation.

use super::*;
use crate::logic::{Problem, Substitution};

fn witness(formula: &str, value: &str) -> Value {
    json!({ "witness": { "formula": formula, "value": value } })
}

fn tautology(place: usize) -> Value {
    json!({ "logic": { "one_of": [place], "from": [] } })
}

fn truth(source: &str, formula: &str) -> Result<bool, Failure> {
    let problem = parse(source);
    let theory = Theory::new(&problem);
    Evaluator::new(&theory, Budget::new(1_000_000)).truth(&read_formula(formula).unwrap(), &Point::new())
}

#[test]
fn normal_forms_identify_only_the_same_quantifier() {
    let is_same = |a: &str, b: &str| yields("", &[&format!("{a} implies {b}")], vec![]);
    assert!(is_same("exists[natural k: n = 2*k]", "exists[natural j: j + j = n]"));
    assert!(is_same("forall[real x: x > y]", "not[exists[real x: x <= y]]"));
    for (a, b) in [
        ("exists[natural k: n = 2*k]", "exists[integer k: n = 2*k]"),
        ("exists[natural k: n = 2*k]", "forall[natural k: n = 2*k]"),
        ("exists[natural k: n = 2*k]", "exists[natural n: n = 2*n]"),
        ("exists[natural k: k = 1]", "exists[natural j: k = 1]"),
        ("forall[real x: exists[real y: y > x]]", "forall[real x: exists[real y: x > y]]"),
        ("exists[natural k: sum(i, i = 1..k) = 3]", "exists[natural k: sum(k, i = 1..k) = 3]"),
        // Neither body is defined at 0, which counts against the first alone.
        ("forall[real x: 1/x > y]", "not[exists[real x: 1/x <= y]]"),
        ("exists[real x: x = -1]", "exists[real x: bounded(x, 0) = -1]"),
    ] {
        assert!(!is_same(a, b), "{a} and {b}");
    }
}

#[test]
fn substitution_beneath_a_quantifier_never_captures() {
    let general = "exists[real y: y > x]";
    let instance = |formula: &str| {
        let steps = vec![
            json!({ "axiom": witness(general, "x + 1") }),
            json!({ "instance": { "of": 0, "with": { "x": "y" } } }),
        ];
        yields("", &[formula], steps)
    };
    assert!(instance("exists[real z: z > y]"));
    assert!(!instance("exists[real y: y > y]"));
    assert!(axiom_yields(
        "",
        witness("exists[real x: forall[real y: x > y]]", "y"),
        "forall[real z: y > z] implies exists[real x: forall[real y: x > y]]"
    ));
    assert!(!axiom_yields(
        "",
        witness("forall[real x: exists[real y: y > x]]", "y"),
        "forall[real x: exists[real y: y > x]] implies exists[real y: y > y]"
    ));
    let hidden = read_formula("if(exists[real y: y > x], y, 0) = 0").unwrap();
    let with: Substitution = [("x".into(), testing::term("y")), ("y".into(), 7.into())].into();
    assert_eq!(hidden.substitute(&with).free_variables(), ["y".into()].into());
}

#[test]
fn a_witness_is_of_its_kind_and_gives_the_body_a_value() {
    let shows = |formula: &str, value: &str| axiom_yields("", witness(formula, value), formula);
    assert!(shows("exists[natural k: k^2 = 4]", "2"));
    assert!(!shows("exists[natural k: k^2 = 4]", "3"));
    assert!(shows("exists[integer k: k + 2 = 0]", "-2"));
    assert!(!shows("exists[natural k: k + 2 = 0]", "-2"));
    assert!(shows("exists[real k: 2*k = 1]", "1/2"));
    assert!(!shows("exists[integer k: 2*k = 1]", "1/2"));
    for undefined in ["1/x = 0", "not[1/x = 1]", "bounded(x, 1) = 0", "0*factorial(x - 1) = 0", "0*(x - 1)^(1/2) = 0"] {
        assert!(!shows(&format!("exists[real x: {undefined}]"), "0"), "{undefined}");
    }
    assert_eq!(fault_in("", &[], json!([{ "axiom": witness("x > 0", "1") }])), Some(Reason::WrongShape));
}

#[test]
fn a_forall_gives_its_body_only_within_its_kind() {
    let gives = |formula: &str, value: &str, body: &str| {
        axiom_yields("", witness(formula, value), &format!("{formula} implies {body}"))
    };
    assert!(gives("forall[natural k: k > x]", "3", "3 > x"));
    assert!(!gives("forall[natural k: k > x]", "-3", "-3 > x"));
    assert!(!gives("forall[natural k: k > x]", "y", "y > x"));
    assert!(gives("forall[real y: 1/y = 1/y]", "0", "false"));
}

/// A deduction has 1/0 = 0, so a term without a value must not make a body undefined once it is put there.
#[test]
fn how_a_value_is_written_changes_no_quantifier() {
    let (general, undefined) = ("exists[real y: y = x]", "exists[real y: y = 1/0]");
    let steps =
        vec![json!({ "axiom": witness(general, "x") }), json!({ "instance": { "of": 0, "with": { "x": "1/0" } } })];
    assert!(yields("", &["exists[real y: y = 0]"], steps.clone()));
    assert!(!yields("", &[undefined], steps));
    let congruence = json!({ "congruence": { "formula": general, "variable": "x", "left": "0", "right": "1/0" } });
    assert!(!axiom_yields("", congruence, &format!("exists[real y: y = 0] implies {undefined}")));
    assert!(!axiom_yields("", witness("forall[real x: x = x]", "1/0"), "not[forall[real x: x = x]]"));
    let nested = "exists[real x: not[exists[real y: y = x]]]";
    assert!(!axiom_yields("", witness(nested, "1/0"), &format!("{undefined} or {nested}")));
    assert!(matches!(truth("", "exists[natural k: k <= 1 and k = unchecked(1/0)]"), Err(Failure::Unsupported(_))));
}

#[test]
fn the_name_of_a_witness_is_fresh() {
    let obtain = |formula: &str, name: &str, premise: &str, conclusion: &str| {
        let step = json!({ "obtain": { "formula": formula, "name": name, "conclusion": conclusion, "from": 0 } });
        fault_in("", &[premise], json!([tautology(1), step]))
    };
    let both = "exists[real x: x > 0 and y > 0]";
    assert_eq!(obtain(both, "w", "[w > 0 and y > 0] implies y > 0", "y > 0"), None);
    assert_eq!(obtain(both, "w", "[w > 0 and y > 0] implies w > 0", "w > 0"), Some(Reason::WrongShape));
    assert_eq!(obtain("exists[real x: x > y]", "y", "y > y implies false", "false"), Some(Reason::WrongShape));
    assert_eq!(obtain(both, "w", "[w > 0 and y > 1] implies y > 1", "y > 1"), Some(Reason::WrongPremise));
    assert_eq!(obtain("x > 0", "w", "true", "true"), Some(Reason::WrongShape));
    let natural = "[w is integer and w >= 0 and w < 0] implies false";
    assert_eq!(obtain("forall[natural k: k >= 0]", "w", natural, "false"), None);
    assert_eq!(obtain("forall[integer k: k >= 0]", "w", natural, "false"), Some(Reason::WrongPremise));
    assert_eq!(obtain("forall[real x: 1/x = 1/x]", "w", "true", "false"), Some(Reason::WrongPremise));
}

#[test]
fn obtain_concludes_only_from_a_witness() {
    let formula = "exists[real x: x > 0 and y > 0]";
    let step = json!({ "obtain": { "formula": formula, "name": "w", "conclusion": "y > 0", "from": 0 } });
    let follows = |last: &str| yields("", &["[w > 0 and y > 0] implies y > 0", last], vec![tautology(1), step.clone()]);
    assert!(follows(&format!("{formula} implies y > 0")));
    assert!(!follows("y > 0"));
}

#[test]
fn evaluation_tries_every_value_between_bounds_that_have_values() {
    for (formula, value) in [
        ("exists[natural k: k <= 3 and k^2 = 9]", true),
        ("exists[natural k: k < 3 and k^2 = 9]", false),
        ("exists[integer k: k in -3..2 and k^2 = 9]", true),
        ("forall[natural k: k < 3 implies k^2 < 9]", true),
        ("forall[natural k: k <= 3 implies k^2 < 9]", false),
        ("exists[natural k: k <= 3 and 1/k = 0]", false),
        ("forall[natural k: k <= 3 implies 1/k >= 0]", false),
        ("exists[natural k: k <= 3 and not[1/k > 0]]", false),
        ("forall[natural k: k <= 2 implies exists[natural k: k <= 9 and k = 7]]", true),
        ("sum(if(exists[natural k: k <= 5 and k = 4], k, 0), k = 1..2) = 3", true),
    ] {
        assert_eq!(truth("", formula), Ok(value), "{formula}");
    }
    for unbounded in [
        "exists[natural k: k^2 = 2]",
        "exists[integer k: k <= 3 and k = -k - 20]",
        "exists[real x: x >= 0 and x <= 1 and 2*x = 1]",
        "exists[natural k: k <= 3 or k = 9]",
        "forall[natural k: k <= 3 and k >= 0]",
        "forall[natural k: [1/(k - 9) < 1 and k <= 3] implies true]",
        "forall[natural k: [k >= 1/0 and k <= -1] implies true]",
    ] {
        assert!(matches!(truth("", unbounded), Err(Failure::Unsupported(_))), "{unbounded}");
    }
}

/// Its term at 2 divides by zero, which the conditions of `a(2)` do not show.
const BROKEN: &str = "let a(0) = 2\nlet a(n + 1) = 1/(a(n) - 1)";

#[test]
fn evaluation_calls_a_body_undefined_only_where_a_deduction_does() {
    assert_eq!(truth(BROKEN, "exists[integer k: k in -1..1 and @a(k) = 1]"), Ok(true));
    assert!(matches!(truth(BROKEN, "exists[natural k: k = 2 and @a(k) = @a(k)]"), Err(Failure::Unsupported(_))));
}

#[test]
fn a_recurrence_beneath_a_quantifier_must_be_shown_total() {
    let some = "exists[natural k: k = 2 and @a(k) = @a(k)]";
    let is_proved = |step: &str, statement: &str| {
        let source = format!("let @a(0) = 2; let @a(n + 1) = {step}; prove {statement};");
        let problem = Problem::from_exact(&source).unwrap();
        let theory = Theory::new(&problem);
        let goal = theory.goal(2, &Answer::Holds).unwrap();
        let mut prover = crate::solver::Prover::new(crate::solver::Context::alone(&theory, 2));
        let Formula::Quantified(bound) = read_formula(some).unwrap() else { unreachable!() };
        let lemma = prover.witness(&bound, &2.into()).unwrap();
        prover.finish(&goal, &[lemma]).is_ok_and(|proof| theory.establish(2, &goal, &proof).is_ok())
    };
    for statement in [some.to_owned(), format!("0 = 1 with (not[{some}])")] {
        assert!(is_proved("@a(n) - 1", &statement), "{statement}");
        assert!(!is_proved("1/(@a(n) - 1)", &statement), "{statement}");
    }
}

#[test]
fn no_definition_game_or_assumption_has_a_recurrence_beneath_a_quantifier() {
    for (statement, is_admitted) in [
        ("let f(n) = if(exists k in 0..n: k^2 = n, 1, 0)", true),
        ("let f(n) = if(exists k in 0..n: a(k) = n, 1, 0)", false),
        ("let f(0) = 0\nlet f(n + 1) = if(exists n in 0..9: f(n) = 0, 1, 0)", false),
        ("game G(n) { move n - k for k >= 1, (exists j in 1..k: j^2 = k) }", true),
        ("game G(n) { move n - k for k >= 1, (exists j in 1..k: a(j) = k) }", false),
        ("real sequence b\nassume exists k: b(k) = 1", true),
        ("real sequence b\nassume exists k: b(k) = a(k)", false),
    ] {
        let problem = parse(&format!("{BROKEN}\n{statement}"));
        let theory = Theory::new(&problem);
        assert!(problem.statements.iter().all(|statement| statement.content.is_ok()), "{statement}");
        assert_eq!(
            (0..problem.statements.len()).all(|place| theory.fault(place).is_none()),
            is_admitted,
            "{statement}"
        );
    }
}

#[test]
fn a_source_or_a_suggestion_has_no_domain_that_is_not_printed() {
    let opens = |claim: &str| Problem::from_exact(&format!("prove {claim};")).is_ok();
    let suggests = |claim: &str| {
        let range = json!({ "variables": [], "conditions": [] });
        let suggestions = json!([{ "claim": claim, "range": range, "proof": "evaluation" }]);
        let answer = json!({ "fails": { "at": {}, "suggestions": suggestions } });
        accepts_exactly("prove 0 = 1;", answer, json!("evaluation"))
    };
    for (claim, is_clear) in [
        ("root(3, bounded(8, 0)) = 2", true),
        ("sum(if(d | 6, d, 0), d = 1..bounded(6, 1)) = 12", true),
        ("unchecked(1) = 1", false),
        ("not[exists[natural k: k <= 1 and bounded(k, 2) = 1]]", false),
        ("root(3, bounded(8, 1)) = 2", false),
    ] {
        assert_eq!([opens(claim), suggests(claim)], [is_clear; 2], "{claim}");
    }
}
