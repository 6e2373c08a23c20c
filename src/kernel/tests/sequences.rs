//! Assumptions stay with their sequences, and an example must meet them all.

use super::*;

const ABSURD: &str = "real sequence x\nreal sequence y\nassume x(0) > 0\nassume x(0) < 0\n";

fn deduction(formulas: &[&str], steps: Value) -> Value {
    json!({ "deduction": { "formulas": formulas, "steps": steps } })
}

/// Why the last statement may not use the axiom.
fn refusal(source: &str, axiom: Value) -> Option<Reason> {
    let rejection = verdict(source, json!("holds"), deduction(&[], json!([{ "axiom": axiom }]))).err()?;
    Some(rejection.reason).filter(|reason| *reason != Reason::NotTheGoal)
}

#[test]
fn an_assumption_serves_only_later_statements_that_are_tied_to_it() {
    let cites = |rest: &str, place: usize| refusal(&format!("{ABSURD}{rest}"), json!({ "assumption": place }));
    assert_eq!(cites("prove x(1) = 2", 2), None);
    assert_eq!(cites("let f(n) = x(n)\nprove f(1) = 2", 2), None);
    assert_eq!(cites("assume y(1) = x(1)\nprove y(1) = 2", 2), None);
    assert_eq!(cites("prove 1 = 2", 2), Some(Reason::NotAssumed));
    assert_eq!(cites("prove y(1) = 2", 2), Some(Reason::NotAssumed));
    for place in [0, 4, 9] {
        assert_eq!(cites("prove x(1) = 2", place), Some(Reason::NotAssumed));
    }
    let problem = parse("real sequence x\nprove x(0) > 0\nassume x(0) > 0");
    let later = Theory::new(&problem).axiom(&Axiom::Assumption(2), 1, &mut Budget::new(1000));
    assert_eq!(later, Err(Reason::NotAssumed));
}

#[test]
fn an_earlier_statement_does_not_carry_its_assumptions_elsewhere() {
    let problem = parse("real sequence x\nassume x(0) > 0\nprove x(0) > 0\nprove 1 = 2\nprove x(1) = 2");
    let mut theory = Theory::new(&problem);
    let steps = json!([{ "axiom": { "assumption": 1 } }, { "logic": { "one_of": [1], "from": [0] } }]);
    let entry = json!({ "statement": 2, "answer": "holds", "proof": deduction(&["@x(0) > 0"], steps) });
    theory.check(&serde_json::from_value(entry).unwrap()).unwrap();
    let cites = |statement| theory.axiom(&Axiom::Earlier(2), statement, &mut Budget::new(1000)).is_ok();
    assert_eq!([cites(3), cites(4)], [false, true]);
}

#[test]
fn an_assumption_says_nothing_outside_its_range_or_where_it_is_undefined() {
    let gives = |assumption: &str, formula: &str| {
        let steps = json!([{ "axiom": { "assumption": 1 } }, { "logic": { "one_of": [1], "from": [0] } }]);
        let source = format!("real sequence x\nassume {assumption}\nprove x(0) = 7");
        verdict(&source, json!("holds"), deduction(&[formula], steps)).unwrap_err().reason == Reason::NotTheGoal
    };
    assert!(gives("x(i) > 0 for i >= 1", "[i is integer and i >= 0 and i >= 1] implies @x(i) > 0"));
    assert!(!gives("x(i) > 0 for i >= 1", "[i is integer and i >= 0] implies @x(i) > 0"));
    assert!(gives("1/x(0) > 0", "@x(0) != 0 implies 1/@x(0) > 0"));
    assert!(!gives("1/x(0) > 0", "1/@x(0) > 0"));
}

#[test]
fn only_an_integer_sequence_has_integer_terms() {
    let whole =
        |kind: &str| axiom_yields(&format!("{kind} sequence x"), json!({ "unfold": "@x(3)" }), "@x(3) is integer");
    assert!(whole("integer"));
    assert!(!whole("real"));
}

#[test]
fn a_refutation_needs_an_example_that_meets_every_demand() {
    let refutes = |source: &str, proof: Value| {
        verdict(source, json!({ "fails": { "at": {}, "suggestions": [] } }), proof).is_ok()
    };
    // That the terms are defined is offered as plain logic, which it is for a polynomial.
    let example = |terms: Value, more: &[&str]| {
        let problem = parse("let x(n) = n for n is integer and n >= 0\nprove x(n) = x(n)");
        let theory = Theory::new(&problem);
        let total = theory.duties(&theory.goal(1, &Answer::Holds).unwrap()).unwrap().formula();
        let steps = json!([{ "logic": { "one_of": [1], "from": [] } }]);
        let total = json!({ "deduction": { "formulas": [total], "steps": steps } });
        let proofs = [total].into_iter().chain(more.iter().map(|proof| json!(proof))).collect_vec();
        json!({ "example": { "terms": terms, "proofs": proofs } })
    };
    let source = "real sequence x\nassume x(0) > 0\nprove x(1) > 5";
    let fails = json!({ "fails": { "at": {}, "suggestions": [] } });
    assert_eq!(verdict(source, fails, example(json!({ "x": "n + 1" }), &["evaluation"])), Ok(()));
    assert!(!refutes(source, example(json!({ "x": "n + 1" }), &[])));
    for term in ["n", "n + 9", "k", "1/(5 - n)", "@x(n)", "@x()"] {
        assert!(!refutes(source, example(json!({ "x": term }), &["evaluation"])), "{term}");
    }
    assert!(!refutes(source, example(json!({ "y": "n + 1" }), &["evaluation"])));
    assert!(!refutes(&source.replace("real", "integer"), example(json!({ "x": "1/2" }), &["evaluation"])));
    // The claim is false whatever the terms are, but no sequence meets the assumptions.
    assert!(!refutes(&format!("{ABSURD}prove sum(x(i), i = 1..0) = 1"), json!("evaluation")));
}

#[test]
fn an_example_carries_only_the_definitions_that_the_statement_rests_on() {
    let problem = parse(
        "real sequences x, y\nlet c = 2\nlet f(n) = x(n) + c\nlet g(n) = n\nlet h(n) = n\n\
         assume y(0) > h(0)\nassume x(0) > g(0)\nprove f(1) > 5",
    );
    let example = Theory::new(&problem).exemplified(7, &[("x".into(), 1.into())].into()).unwrap();
    assert_eq!(example.definitions.keys().join(" "), "c f g x");
    assert!(example.statements.is_empty() && example.sequences.is_empty());
}

#[test]
fn an_assumption_says_nothing_where_a_fractional_power_is_in_doubt() {
    let problem = parse("real sequence x\nassume (-1)^(n/2)*x(n) > 0\nprove x(1) != 0");
    let assumed = Theory::new(&problem).axiom(&Axiom::Assumption(1), 2, &mut Budget::new(1000)).unwrap();
    assert!(assumed.to_string().contains("n/2 is an integer"), "{assumed}");
}

#[test]
fn an_unreadable_assumption_stops_every_later_claim_about_a_sequence() {
    let problem =
        parse("real sequence x\nlet f(n) = x(n)\nprove f(0) = f(0)\nassume f(n) > 0 +\nprove f(0) > 0\nprove 1 = 1");
    let theory = Theory::new(&problem);
    assert_eq!([2, 4, 5].map(|place| theory.fault(place).is_some()), [false, true, false]);
}

#[test]
fn an_example_has_no_place_without_a_sequence() {
    let example = json!({ "example": { "terms": { "x": "1/0" }, "proofs": [] } });
    let fails = json!({ "fails": { "at": {}, "suggestions": [] } });
    for (source, answer) in [("prove 1 = 1", json!("holds")), ("prove 1 = 2", fails)] {
        assert_eq!(verdict(source, answer, example.clone()).unwrap_err().reason, Reason::WrongShape);
    }
}
