//! Each rule is given a right use and near misses, written as a certificate would hold them.

mod assumed;
mod find;
mod games;
mod limits;
mod modular;
mod near_misses;
mod quantifiers;
mod random;
mod sequences;

use itertools::Itertools;
use serde_json::{Value, json};

use super::*;
use crate::algebra::Number;
use crate::language::{Reading, parse, parse_as, testing};
use crate::logic::{Builtin, Formula, Term, read_formula};

fn verdict(source: &str, answer: Value, proof: Value) -> Result<(), Rejection> {
    // The kernel must not count on the parser's refusals, which a format-1 certificate is not held to.
    let problem = parse_as(source, Reading::FirstRelease);
    let entry = json!({ "statement": problem.statements.len() - 1, "answer": answer, "proof": proof });
    Theory::new(&problem).verify(&serde_json::from_value(entry).unwrap()).map(drop)
}

/// Whether the kernel accepts the answer to the last statement of a source in the exact notation.
fn accepts_exactly(source: &str, answer: Value, proof: Value) -> bool {
    let problem = crate::logic::Problem::from_exact(source).unwrap();
    let entry = json!({ "statement": problem.statements.len() - 1, "answer": answer, "proof": proof });
    Theory::new(&problem).verify(&serde_json::from_value(entry).unwrap()).is_ok()
}

/// Why the steps are rejected, or `None` if all are valid. They need not reach the goal.
fn fault_in(source: &str, formulas: &[&str], steps: Value) -> Option<Reason> {
    let proof = json!({ "deduction": { "formulas": formulas, "steps": steps } });
    let source = format!("{source}\nprove 0 = 1");
    Some(verdict(&source, json!("holds"), proof).unwrap_err().reason).filter(|reason| *reason != Reason::NotTheGoal)
}

/// Whether the last of `formulas` follows from the steps by logic.
fn yields(source: &str, formulas: &[&str], mut steps: Vec<Value>) -> bool {
    steps.push(json!({ "logic": { "one_of": [formulas.len()], "from": (0..steps.len()).collect_vec() } }));
    fault_in(source, formulas, steps.into()).is_none()
}

fn axiom_yields(source: &str, axiom: Value, formula: &str) -> bool {
    yields(source, &[formula], vec![json!({ "axiom": axiom })])
}

#[test]
fn logic_proves_tautologies_and_nothing_else() {
    assert!(yields("", &["[x > 0 and [x > 0 implies y = 1]] implies y = 1"], vec![]));
    assert!(yields("", &["x >= y or x < y"], vec![]));
    assert!(!yields("", &["x > y or x < y"], vec![]));
    assert!(!yields("", &["[y = 1 and [x > 0 implies y = 1]] implies x > 0"], vec![]));
    assert!(!yields("", &["[x > 0 or y > 0] implies x > 0"], vec![]));
}

#[test]
fn a_step_cannot_cite_itself_or_a_missing_formula() {
    assert_eq!(fault_in("", &["x > 0"], json!([{ "logic": { "one_of": [1], "from": [0] } }])), Some(Reason::Dangling));
    for literal in [0, 2, i32::MIN] {
        assert_eq!(
            fault_in("", &["x > 0"], json!([{ "logic": { "one_of": [literal], "from": [] } }])),
            Some(Reason::Dangling)
        );
    }
}

#[test]
fn normal_forms_identify_only_equal_terms() {
    for equal in [
        "fib(n + 1 + 1) = fib(2 + n)",
        "sum(i, i = 1..n) = sum(j, j = 1..n)",
        "1/(x*y) = (1/x)*(1/y)",
        "phi()^2 = phi() + 1",
    ] {
        assert!(yields("", &[equal], vec![]), "{equal}");
    }
    for different in [
        "x/x = 1",
        "sum(i, i = 1..n) = sum(i, j = 1..n)",
        "sum(sum(i, j = 1..i), i = 1..n) = sum(sum(j, j = 1..i), i = 1..n)",
        "sum(i, i = 1..n) = prod(i, i = 1..n)",
        "sqrt(x^2) = x",
        "0^n = 0",
        "floor(x + 1/2) = floor(x) + 1/2",
    ] {
        assert!(!yields("", &[different], vec![]), "{different}");
    }
}

#[test]
fn the_fast_path_for_long_sums_agrees_with_multiplying_out() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut normaliser = Normaliser::new(&theory, Budget::new(Budget::KERNEL));
    for base in ["n + 1", "n - 1", "n(n + 1)/2", "2 - 3n/5", "a + b", "phi*n", "7"] {
        let base = testing::term(base);
        let scale = |k: i64| Term::from(k * k - 20) / (k + 1);
        let fast = Term::add_all((0..14).map(|k| scale(k) * base.pow(k)));
        let plain = Term::add_all((0..14).map(|k| scale(k) * Term::mul_all((0..k).map(|_| &base + 0))));
        assert_eq!(normaliser.poly(&fast), normaliser.poly(&plain), "{base}");
    }
}

#[test]
fn a_combination_must_have_an_absurd_sign() {
    let absurd = |formulas: &[&str], summands: &[(&str, &[i32])]| {
        let summands = summands.iter().map(|(times, of)| json!({ "times": times, "of": of })).collect_vec();
        fault_in("", formulas, json!([{ "combine": summands }])).is_none()
    };
    assert!(absurd(&["x > 0", "x <= 0"], &[("1", &[1]), ("1", &[2])]));
    assert!(!absurd(&["x >= 0", "x <= 0"], &[("1", &[1]), ("1", &[2])]));
    assert!(!absurd(&["x > 0", "x > 0"], &[("1", &[1]), ("-1", &[2])]));
    assert!(!absurd(&["x > 0"], &[("0", &[1])]));
    assert!(absurd(&["x > 0", "y > 0", "x*y <= 0"], &[("1", &[1, 2]), ("1", &[3])]));
    assert!(!absurd(&["x > 0", "y >= 0", "x*y <= 0"], &[("1", &[1, 2]), ("1", &[3])]));
    assert!(absurd(&["x = 1", "x*y != y"], &[("-y", &[1]), ("1", &[2])]));
    assert!(!absurd(&["x > 1", "x*y < y"], &[("y", &[1]), ("1", &[2])]));
    assert!(!absurd(&["x != 0", "x != 0"], &[("1", &[1]), ("-1", &[2])]));
    assert!(!absurd(&["x != 0", "x*y = 0"], &[("y", &[1]), ("-1", &[2])]));
    assert!(absurd(&["x > phi()", "x < 8/5"], &[("1", &[1]), ("1", &[2])]));
    assert!(!absurd(&["x > phi()", "x < 13/8"], &[("1", &[1]), ("1", &[2])]));
    assert!(!absurd(&["x is integer"], &[("1", &[1])]));
}

#[test]
fn only_ring_expressions_in_integers_have_a_gap() {
    let gap = |term: &str, given: &str| {
        axiom_yields("", json!({ "integer": term }), &format!("{given} implies [{term} <= 0 or {term} >= 1]"))
    };
    assert!(gap("2*n^2 - 3", "n is integer"));
    assert!(!gap("2*n - m", "n is integer"));
    for term in ["n/2", "0.5*n", "2^n", "n^(-1)", "sqrt(2)*n"] {
        assert!(!gap(term, "n is integer"), "{term}");
    }
}

#[test]
fn evaluation_accepts_only_what_is_closed_defined_and_true() {
    let fault = |formula: &str| fault_in("", &[], json!([{ "axiom": { "evaluate": formula } }]));
    assert_eq!(fault("7 | 3^(10^30) - 4"), None);
    assert_eq!(fault("7 | 3^(10^30) - 3"), Some(Reason::EvaluatesToFalse));
    assert_eq!(fault("1/0 = 1/0"), Some(Reason::Evaluation(Undefined::DivisionByZero.into())));
    assert_eq!(fault("9^(9^9) > 0"), Some(Limit::Digits.into()));
    assert!(fault("n = n").is_some());
}

#[test]
fn a_sum_unfolds_only_within_its_range() {
    let unfolds = |formula| axiom_yields("", json!({ "unfold": "sum(i, i = 1..n)" }), formula);
    assert!(unfolds("[n is integer and n >= 1] implies sum(i, i = 1..n) = sum(i, i = 1..n - 1) + n"));
    assert!(unfolds("[n is integer and n < 1] implies sum(i, i = 1..n) = 0"));
    assert!(!unfolds("n is integer implies sum(i, i = 1..n) = sum(i, i = 1..n - 1) + n"));
    assert!(!unfolds("n >= 1 implies sum(i, i = 1..n) = sum(i, i = 1..n - 1) + n"));
    let splits = |given: &str| {
        let formula = format!("[{given}] implies sum(i, i = 1..n) = sum(i, i = 1..m) + sum(i, i = m + 1..n)");
        axiom_yields("", json!({ "split": { "series": "sum(i, i = 1..n)", "after": "m" } }), &formula)
    };
    assert!(splits("n is integer and m in 0..n"));
    assert!(!splits("n is integer and m is integer and m >= 0"));
}

#[test]
fn a_recurrence_unfolds_only_where_its_clause_applies() {
    let source = "let a(0) = 1\nlet a(n) = 2a(n - 1)";
    let unfolds = |formula| axiom_yields(source, json!({ "unfold": "@a(m)" }), formula);
    assert!(unfolds("[m is integer and m >= 0 and m != 0] implies @a(m) = 2*@a(m - 1)"));
    assert!(!unfolds("[m is integer and m >= 0] implies @a(m) = 2*@a(m - 1)"));
    assert_eq!(fault_in(source, &[], json!([{ "axiom": { "unfold": "@a(m, m)" } }])), Some(Reason::WrongShape));
}

#[test]
fn instances_and_congruence_never_capture() {
    let reflexive = json!({ "logic": { "one_of": [1], "from": [] } });
    let unfold = json!({ "axiom": { "unfold": "sum(x, i = 1..1)" } });
    let instance = json!({ "instance": { "of": 1, "with": { "x": "i" } } });
    let steps = vec![reflexive, unfold, instance];
    assert!(yields("", &["true", "sum(i, j = 1..1) = sum(i, j = 1..0) + i"], steps.clone()));
    assert!(!yields("", &["true", "sum(i, i = 1..1) = sum(i, i = 1..0) + i"], steps));
    let congruence = json!({ "congruence": { "formula": "fib(t) > 0", "variable": "t", "left": "m", "right": "n" } });
    assert!(axiom_yields("", congruence.clone(), "[m = n and fib(m) > 0] implies fib(n) > 0"));
    assert!(!axiom_yields("", congruence, "fib(m) > 0 implies fib(n) > 0"));
}

#[test]
fn an_induction_hypothesis_needs_a_smaller_natural_measure() {
    let induct = |premise: &str, measure: &str| {
        let step = json!({ "induction": { "claim": "fib(n) = 7", "measure": measure, "instances": [{}], "from": 0 } });
        fault_in("", &[premise], json!([{ "logic": { "one_of": [1], "from": [] } }, step]))
    };
    assert_eq!(induct("fib(n) = 7 implies fib(n) = 7", "n"), Some(Reason::WrongPremise));
    let hypothesis = induction_hypothesis(
        &testing::formula("x > 0"),
        &testing::term("x"),
        &[("x".into(), testing::term("x/2"))].into(),
    );
    assert_eq!(hypothesis.to_string(), "x/2 is an integer and x/2 >= 0 and x/2 < x implies x/2 > 0");
}

#[test]
fn only_earlier_theorems_can_be_cited() {
    let cite = |statement: usize| fault_in("prove 1 = 2", &[], json!([{ "axiom": { "earlier": statement } }]));
    assert_eq!([cite(0), cite(1)], [Some(Reason::NotProvedEarlier), Some(Reason::NotProvedEarlier)]);
    assert_eq!(
        fault_in("", &[], json!([{ "axiom": { "fact": { "name": "anything", "with": {} } } }])),
        Some(Reason::NoSuchFact)
    );
}

#[test]
fn the_goal_includes_definedness() {
    let proof = |goal: &str| json!({ "deduction": { "formulas": [goal], "steps": [{ "logic": { "one_of": [1], "from": [] } }] } });
    assert_eq!(verdict("prove n/7 = n/7", json!("holds"), proof("true")), Ok(()));
    for source in [
        "prove 1/n = 1/n",
        "prove (n - 1)! = (n - 1)!",
        "prove sum(1/i, i = 0..n) = sum(1/i, i = 0..n)",
        "let a(0) = 1\nlet a(n) = a(n - 1)/(n - 50)\nprove a(n) = a(n)",
    ] {
        assert_eq!(verdict(source, json!("holds"), proof("true")).unwrap_err().reason, Reason::NotTheGoal, "{source}");
    }
}

#[test]
fn a_counterexample_must_lie_in_the_range_and_fail() {
    let fails_at = |n: &str| {
        verdict(
            "prove 2^n > n^2 for n >= 3",
            json!({ "fails": { "at": { "n": n }, "suggestions": [] } }),
            json!("evaluation"),
        )
        .is_ok()
    };
    assert_eq!(["4", "2", "5", "7/2", "m"].map(fails_at), [true, false, false, false, false]);
}

#[test]
fn answers_are_held_to_the_statement() {
    let accepts = |source: &str, answer: Value| verdict(source, answer, json!("evaluation")).is_ok();
    assert!(accepts("compute sum(i, i = 1..4)", json!({ "equals": "10" })));
    assert!(!accepts("compute sum(i, i = 1..4)", json!({ "equals": "11" })));
    assert!(!accepts("compute sum(i, i = 1..4)", json!({ "equals": "sum(i, i = 1..4)" })));
    assert!(accepts("prove n^2 < 101 for n <= 10", json!("holds")));
    assert!(!accepts("prove n^2 < 100 for n <= 10", json!("holds")));
    assert!(!accepts("prove x^2 >= x for real x, 0 <= x <= 1", json!("holds")));
    let find = "find n: n | 6 for n in 2..10";
    assert!(accepts(find, json!({ "solutions": [["2"], ["3"], ["6"]] })));
    assert!(!accepts(find, json!({ "solutions": [["2"], ["3"]] })));
}

#[test]
fn faulty_recurrences_are_not_admitted() {
    let report = [
        "let a(n) = a(n) + 1",
        "let a(0) = 1\nlet a(n) = a(n + 1) for n >= 1",
        "let a(0) = 1\nlet a(n) = sum(a(i), i = 0..n) for n >= 1",
        "let a(n) = b(n)\nlet b(n) = a(n) + 1",
        "let a(n) = 2a(n - 1) + 1",
        "let a(0) = 1\nlet a(n) = a(n - 1) + a(n - 2) for n >= 1",
        "let a(0) = 1\nlet a(n) = 2n\nlet a(n) = 3n",
        "let a(n) = 1 for n <= 100\nlet a(n) = 2 for n >= 100",
        "let a(0) = 1\nlet a(n) = a(n - 1) for n >= 1, a(n - 1) > 0",
        "let a(0) = 1\nlet a(n + 1) = sum(a(i)*a(n - i), i = 0..n)",
        "let a(1) = 0\nlet a(n) = a(floor(n/2)) + a(ceil(n/2)) + n for n >= 2",
        "let a(0) = 1\nlet b(0) = 1\nlet a(n + 1) = a(n) + b(n)\nlet b(n + 1) = a(n + 1) + a(n)",
    ]
    .map(|source| {
        let problem = parse(source);
        let theory = Theory::new(&problem);
        let fault = (0..problem.statements.len()).find_map(|statement| theory.fault(statement));
        format!(
            "{source}\n=> {}\n",
            fault.map_or("admitted".to_owned(), |fault| format!("{}; {}", fault.message, fault.help.join("; ")))
        )
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn every_fact_is_defined_and_true_at_many_points() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut evaluator = Evaluator::new(&theory, Budget::new(u64::MAX));
    let pool = ["0", "1", "2", "3", "4", "5", "7", "9", "12", "-1", "-2", "-3", "1/2", "-7/3"];
    let pool = pool.map(|value| evaluator.value(&testing::term(value), &Point::new()).unwrap());
    let written = include_str!("facts.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    assert_eq!(FACTS.iter().map(|fact| fact.name).unique().count(), written.count());
    // No limit can be evaluated, nor π, nor the logarithm of a base. Lean proves those facts, as it does the rest.
    let is_exact = |fact: &&Fact| {
        fact.name != "log" && !fact.formula().contains(|x| x.is_limit() || matches!(x, Term::Call(Builtin::Pi, _)))
    };
    for fact in FACTS.iter().filter(is_exact) {
        let names = fact.formula().free_variables();
        let is_often_inexact =
            fact.name == "root" || fact.name == "log-order" || fact.formula().contains(Term::is_transcendental);
        // Five variables would take half a million points, so they get every other value.
        let pool = pool.iter().step_by(if names.len() > 4 { 2 } else { 1 }).cloned().collect_vec();
        let mut applied = 0;
        for values in itertools::repeat_n(&pool, names.len()).multi_cartesian_product() {
            let point: Point = names.iter().cloned().zip(values.into_iter().cloned()).collect();
            match evaluator.truth(fact.formula(), &point) {
                // Most roots and logarithms cannot be held exactly.
                Err(Failure::Unsupported(_)) if is_often_inexact => continue,
                truth => assert_eq!(truth, Ok(true), "{} at {point:?}", fact.name),
            }
            applied += usize::from(
                !matches!(fact.formula(), Formula::Implies(given, _) if evaluator.truth(given, &point) == Ok(false)),
            );
        }
        assert!(applied > 0, "{} was never put to the test", fact.name);
    }
}

#[test]
fn definedness_and_residues_agree_with_evaluation() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut evaluator = Evaluator::new(&theory, Budget::new(u64::MAX));
    let pool = ["0", "1", "2", "3", "6", "-1", "-4", "5/2"].map(testing::term);
    // The argument of `grundy` is a position, and not a number.
    for &function in Builtin::ALL.iter().filter(|&&function| function != Builtin::Grundy) {
        for arguments in itertools::repeat_n(&pool, function.arity()).multi_cartesian_product() {
            let call = Term::call(function, arguments.into_iter().cloned());
            let value = evaluator.value(&call, &Point::new());
            let (domain, is_defined) =
                (theory.domain(&call.integer()).unwrap(), !matches!(value, Err(Failure::Undefined(_))));
            assert_eq!(evaluator.truth(&domain, &Point::new()), Ok(is_defined), "{call}");
            if let Some(value) = value.ok().and_then(|value| value.to_integer()) {
                let residue = evaluator.value(&Term::call(Builtin::Mod, [call.clone(), 7.into()]), &Point::new());
                assert_eq!(residue, Ok(Number::from(num_integer::Integer::mod_floor(&value, &7.into()))), "{call}");
            }
        }
    }
}

#[test]
fn logarithms_and_roots_are_rounded_exactly() {
    let fault = |formula: &str| fault_in("", &[], json!([{ "axiom": { "evaluate": formula } }]));
    for (term, value) in [
        ("log(8, 4)", "2/3"),
        ("log(1/2, 8)", "-3"),
        ("log(9/4, 8/27)", "-3/2"),
        ("log(2, sqrt(2))", "1/2"),
        ("log(7, 1)", "0"),
        ("floor(log(2, 2^100 - 1))", "99"),
        ("floor(log(2, 2^100))", "100"),
        ("ceil(log(2, 2^100))", "100"),
        ("ceil(log(2, 2^100 + 1))", "101"),
        ("floor(log(10, 1/999))", "-3"),
        ("floor(-log(10, 1001))", "-4"),
        ("ceil(log(1/3, 10))", "-2"),
        ("floor(log(phi(), 11))", "4"),
        ("floor(root(3, 10^30 - 1))", "10^10 - 1"),
        ("ceil(root(3, 10^30))", "10^10"),
        ("ceil(root(3, 8 + 1/1000))", "3"),
        ("floor(root(3, -9))", "-3"),
        ("ceil(root(5, -1/2))", "0"),
    ] {
        assert_eq!(fault(&format!("{term} = {value}")), None, "{term}");
        assert!([-1, 1].iter().all(|miss| fault(&format!("{term} = {value} + ({miss})")).is_some()), "{term}");
    }
    for undefined in ["log(1, 1)", "log(0, 2)", "log(-2, 4)", "log(2, 0)", "floor(log(2, -1))", "ceil(root(4, -3))"] {
        let fault = fault(&format!("{undefined} = {undefined}"));
        assert!(matches!(fault, Some(Reason::Evaluation(Failure::Undefined(_)))), "{undefined}");
    }
    for inexact in ["log(2, 3)", "log(4, 2^100 + 1)", "floor(2*log(2, 3))"] {
        let fault = fault(&format!("{inexact} = 3/2"));
        assert!(matches!(fault, Some(Reason::Evaluation(Failure::Unsupported(_)))), "{inexact}");
    }
}

#[test]
fn roots_and_arithmetic_functions_have_their_values() {
    let fault = |formula: &str| fault_in("", &[], json!([{ "axiom": { "evaluate": formula } }]));
    for holds in [
        "root(3, -27/8) = -3/2 and root(4, 64) = 2*sqrt(2) and root(1, phi()) = phi() and root(10^9 + 1, -1) = -1",
        "lcm(-4, 6) = 12 and lcm(0, 5) = 0",
        "totient(1) = 1 and totient(360) = 96 and mobius(1) = 1 and mobius(30) = -1 and mobius(12) = 0",
        "bounded(3, 3) = 3",
    ] {
        assert_eq!(fault(holds), None, "{holds}");
    }
    for undefined in ["root(2, -1)", "root(0, 1)", "root(3/2, 1)", "lcm(1/2, 1)", "totient(0)", "bounded(2, 3)"] {
        let fault = fault(&format!("{undefined} = {undefined}"));
        assert!(matches!(fault, Some(Reason::Evaluation(Failure::Undefined(_)))), "{undefined}");
    }
    assert!(matches!(fault("root(3, 2) = 1"), Some(Reason::Evaluation(Failure::Unsupported(_)))));
}

#[test]
fn the_notation_reads_back_what_it_writes() {
    for text in [
        "-a*b^2 + (-c)^(d/2) - (e - f) != 1/(2*g)",
        "not[x is prime] and [@f(n; r) | 3 or a = b (mod 4)]",
        "forall[real x: exists[integer k: k > x]] and root(3, bounded(x, 0)) = 1",
        "if(n in 1..k, sum(i, i = 1..n), 0) > 0",
    ] {
        assert_eq!(serde_json::to_value(read_formula(text).unwrap()).unwrap(), text);
    }
    assert!(read_formula(&format!("{}1{} = 1", "(".repeat(5000), ")".repeat(5000))).unwrap_err().contains("nesting"));
}

#[test]
fn the_certificate_in_the_manual_is_accepted() {
    let manual = include_str!("../../docs/trust.md");
    let example = manual.split("```json").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let certificate: Certificate = serde_json::from_str(example).unwrap();
    assert_eq!(Theory::new(&parse(&certificate.source)).verify(&certificate.proofs[0]).map(drop), Ok(()));
}
