//! Limits, series and derivatives.

use super::*;
use crate::engine::{self, DEFAULT_TIMEOUT};
use crate::logic::{NU, THRESHOLD};

fn law(name: &str, with: Value) -> Value {
    json!({ "fact": { "name": name, "with": with } })
}

/// The kernel's verdicts on some answers to a statement, each with the proof that the search finds for its own.
fn with_the_true_proof<const N: usize>(source: &str, answers: [Value; N]) -> [Result<(), Reason>; N] {
    crate::on_large_stack(|| {
        let problem = parse(source);
        let finding = engine::run(source, &problem, 60 * DEFAULT_TIMEOUT).last().unwrap();
        let entry = finding.settlement().unwrap().entry();
        answers.map(|answer| {
            let entry = Entry { answer: serde_json::from_value(answer).unwrap(), ..entry.clone() };
            Theory::new(&problem).verify(&entry).map(drop).map_err(|rejection| rejection.reason)
        })
    })
}

/// The verdict on an answer whose proof is that both sides have one normal form.
fn by_normal_form(source: &str, answer: Value) -> Result<(), Reason> {
    let proof = json!({ "deduction": { "formulas": ["true"], "steps": [{ "logic": { "one_of": [1], "from": [] } }] } });
    let entry = serde_json::from_value(json!({ "statement": 0, "answer": answer, "proof": proof })).unwrap();
    Theory::new(&parse(source)).verify(&entry).map(drop).map_err(|rejection| rejection.reason)
}

#[test]
fn a_limit_that_is_slightly_off_is_rejected() {
    let answers = [json!({ "equals": "2" }), json!({ "equals": "2 + 1/10^30" }), json!({ "diverges": "infinity" })];
    assert_eq!(
        with_the_true_proof("compute limit((2n + 1)/(n + 3), n -> inf)", answers),
        [Ok(()), Err(Reason::NotTheGoal), Err(Reason::NotTheGoal)]
    );
    let tends = |x: &str, value: &str| {
        axiom_yields("", law("growth", json!({ "p": "0", "q": "0", "x": x })), &format!("tends[({x})^ν, {value}]"))
    };
    assert_eq!([tends("1/2", "0"), tends("1/2", "1/10^30"), tends("1", "0")], [true, false, false]);
}

#[test]
fn what_diverges_has_no_value() {
    let fates = ["infinity", "minus_infinity", "converges"].map(|fate| json!({ "diverges": fate }));
    let source = "compute limit(n^2, n -> inf)";
    assert_eq!(with_the_true_proof(source, fates), [Ok(()), Err(Reason::NotTheGoal), Err(Reason::WrongAnswer)]);
    let values = ["0", "limit(n^2, n)"].map(|value| json!({ "equals": value }));
    assert_eq!(with_the_true_proof(source, values), [Err(Reason::NotTheGoal), Err(Reason::WrongAnswer)]);
    let is_zero = |end: &str| by_normal_form(&format!("compute 0*sum(k, k = 1..{end})"), json!({ "equals": "0" }));
    assert_eq!(["9", "inf"].map(is_zero), [Ok(()), Err(Reason::NotTheGoal)]);
    assert!(fault_in("", &[], json!([{ "axiom": { "evaluate": "limit(sum(2^k, k = 0..n), n) = -1" } }])).is_some());
}

#[test]
fn divergent_series_do_not_cancel() {
    let cancels =
        |end: &str| by_normal_form(&format!("prove sum(k, k = 1..{end}) - sum(k, k = 1..{end}) = 0"), json!("holds"));
    assert_eq!(["9", "inf"].map(cancels), [Ok(()), Err(Reason::NotTheGoal)]);
    let (a, b) = ("sum(1/k, k = 1..ν)", "-sum(1/(k + 1), k = 1..ν)");
    let adds = |given: String| {
        let sum = law("limit-of-sum", json!({ "a": a, "b": b }));
        axiom_yields("", sum, &format!("[{given}] implies limit({a} + ({b}), ν) = x + y"))
    };
    assert!(adds(format!("tends[{a}, x] and tends[{b}, y]")));
    assert!(!adds(format!("limit({a}, ν) = x and limit({b}, ν) = y")));
}

#[test]
fn a_ratio_or_an_exponent_of_one_shows_no_convergence() {
    let by_ratio = |x: &str| {
        let claim =
            format!("eventually[abs(exp(ν + 1)) <= ({x})*abs(exp(ν))] implies fate(sum(exp(k), k = 1..n), n) = 0");
        axiom_yields("", law("ratio-test", json!({ "a": "exp(ν)", "l": "1", "x": x })), &claim)
    };
    assert_eq!(["999/1000", "1"].map(by_ratio), [true, false]);
    let by_exponent = |p: &str| {
        let claim = format!("fate(sum(1/k^({p}), k = 1..n), n) = 0");
        axiom_yields("", law("p-series", json!({ "l": "1", "p": p })), &claim)
    };
    assert_eq!(["1001/1000", "1"].map(by_exponent), [true, false]);
}

#[test]
fn a_fact_captures_no_index() {
    let constant = |claim| axiom_yields("", law("limit-of-constant", json!({ "x": "ν" })), claim);
    assert_eq!(["fate(ν, n) = 0", "fate(ν, ν) = 0"].map(constant), [true, false]);
    let fault = |with: Value| fault_in("", &[], json!([{ "axiom": law("squeeze", with) }]));
    assert_eq!(fault(json!({ "a": "ν", "b": "0", "x": "limit(ν, ν)" })), None);
    for with in [
        json!({ "a": "ν", "b": "0", "x": "ν" }),
        json!({ "a": "ν", "b": "ν_0" }),
        json!({ "a": "ν", "b": "0", "ν": "1" }),
        json!({ "a": "ν", "b": "0", "ν_0": "1" }),
        json!({ "a": "ν" }),
    ] {
        assert_eq!(fault(with.clone()), Some(Reason::WrongShape), "{with}");
    }
    assert!(yields("", &["limit(n + k, n) = limit(m + k, m)"], vec![]));
    assert!(!yields("", &["limit(n + k, n) = limit(n + k, k)"], vec![]));
}

/// `Fact::at` counts on all this.
#[test]
fn a_fact_about_sequences_binds_only_its_index_and_its_threshold() {
    for (name, formula) in FACTS.iter().map(|fact| (fact.name, fact.formula())) {
        let (sequences, free) = (applied(formula), formula.free_variables());
        let is_faulty = |term: &Term| match term {
            Term::Series(series) => &*series.index != NU,
            Term::Analytic(sequence) => &*sequence.index != NU,
            Term::Apply(call) => call.arguments.len() != 1 || !call.parameters.is_empty() || free.contains(&call.name),
            Term::If(choice) => choice.condition.has_quantifier(),
            _ => false,
        };
        let binds_another = |literal: &Formula| matches!(literal, Formula::Quantified(bound) if ![NU, THRESHOLD].contains(&&*bound.variable.name));
        let is_sound = !formula.contains(is_faulty)
            && !formula.all_literals().into_iter().any(binds_another)
            && !free.contains(NU)
            && !free.contains(THRESHOLD);
        assert!(sequences.is_empty() || is_sound, "{name}");
    }
}

#[test]
fn an_example_must_have_the_limit_that_is_assumed() {
    for assumption in ["assume limit(a(n), n -> inf) = 0", "let L = limit(a(n), n -> inf)\nassume L = 0"] {
        let problem = parse(&format!("real sequence a\n{assumption}\nprove a(0) <= 0"));
        let demands = Theory::new(&problem).demands(problem.statements.len() - 1).unwrap();
        let broken = demands[1].range.formula();
        assert!(broken.literals().iter().any(|literal| literal.as_fated().is_some()), "{broken}");
    }
}

#[test]
fn derivatives_follow_their_rules() {
    let fault = |formula: &str| fault_in("", &[], json!([{ "axiom": { "evaluate": formula } }]));
    for (term, at, value) in [
        ("x^3 - x^0", "0", "0"),
        ("(x*x + 1)/(x - 1)", "3", "1/2"),
        ("sqrt(2*x) + root(3, x)", "8", "1/3"),
        ("x^x + exp(2*x - 2) + ln(x^3)", "1", "6"),
        ("sum(x^k, k = 0..3) + prod(x + x1, x1 = 0..2)", "0", "3"),
        ("faulhaber(0, x) + faulhaber(1, x) + faulhaber(2, 2*x)", "1", "89/6"),
        ("derivative(y^3 + y, y = 2*x)", "1", "24"),
    ] {
        let is = |miss: &str| fault(&format!("derivative({term}, x = {at}) = {value} + {miss}"));
        assert_eq!([is("0"), is("1/1000")], [None, Some(Reason::EvaluatesToFalse)], "{term}");
    }
    for term in ["abs(x), x = 0", "floor(x), x = 0", "sqrt(x), x = 0", "ln(x), x = -1", "5, x = 1/0"] {
        assert!(fault(&format!("derivative({term}) = derivative({term})")).is_some(), "{term}");
    }
}

#[test]
fn a_gap_in_the_rules_of_differentiation_decides_nothing() {
    // The derivative of root(3, x^3) is 1 everywhere, and at 0 the rules make it 0/0.
    for source in [
        "prove x != 0 for real x, derivative(TERM, x) = 1",
        "prove not exists real x: x = 0 and derivative(TERM, x) = 1",
        "let f(x) = 1 for real x, derivative(TERM, x) = 1\nprove f(0) = 1",
        "let a(0) = 0\nlet a(n + 1) = a(n) + derivative(TERM, x)\nprove x != 0 for real x, a(1) = 1",
    ] {
        let has_meaning = |term| {
            let problem = parse(&source.replace("TERM", term));
            let theory = Theory::new(&problem);
            let goal = theory.goal(problem.statements.len() - 1, &Answer::Holds);
            goal.is_ok_and(|goal| {
                let duty = theory.duties(&goal).unwrap().formula();
                Normaliser::new(&theory, Budget::new(Budget::KERNEL)).prop(&duty).is_ok()
            })
        };
        assert_eq!(["x^3/3 + ln(x)", "root(3, x^3)"].map(has_meaning), [true, false], "{source}");
    }
}

#[test]
fn a_derivative_is_paid_for() {
    let doubling = (1..60).map(|k| format!("let f{k}(x) = f{0}(x) + f{0}(x + 1)", k - 1)).join("\n");
    let problem = parse(&format!("let f0(x) = x^2\n{doubling}"));
    for term in ["@f59(x)".to_owned(), ["x"; 5000].join("*")] {
        let formula = read_formula(&format!("derivative({term}, x = 1) = 0")).unwrap();
        let prop = crate::on_large_stack(|| {
            Normaliser::new(&Theory::new(&problem), Budget::new(Budget::KERNEL)).prop(&formula)
        });
        assert_eq!(prop, Err(Limit::Work));
    }
}
