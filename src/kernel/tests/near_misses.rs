//! Problems and certificates at the edges of the semantics, which the kernel must not accept.

use super::*;

fn trivial() -> Value {
    json!({ "deduction": { "formulas": ["true"], "steps": [{ "logic": { "one_of": [1], "from": [] } }] } })
}

fn is_admitted(source: &str) -> bool {
    let problem = parse(source);
    let theory = Theory::new(&problem);
    problem.statements.iter().enumerate().all(|(place, s)| s.content.is_ok() && theory.fault(place).is_none())
}

#[test]
fn a_fractional_power_does_not_empty_a_range() {
    let source = "prove 1 = 2 for 8^(1/3) = 2";
    assert_eq!(verdict(source, json!("holds"), trivial()).map_err(|r| r.reason), Err(Reason::NotTheGoal));
    assert_eq!(verdict("prove 1 = 2 for 0^(-1) = 2", json!("holds"), trivial()), Ok(()));
}

#[test]
fn a_definition_cannot_speak_of_a_game() {
    let rules = "game G(n) {\n move (n - 1)\n}";
    assert!(is_admitted(&format!("{rules}\nlet f(n) = if(n is odd, 1, 0)")));
    assert!(!is_admitted(&format!("{rules}\nlet f(n) = if(G(n) is losing, 1, 0)")));
}

#[test]
fn a_condition_on_a_game_does_not_make_a_function_undefined() {
    let source = "game G(n) {\n move (n - 1)\n}\nlet f(n) = 1 for G(n) is losing\nprove f(0) = 1";
    assert!(verdict(source, json!({ "fails": { "at": {}, "suggestions": [] } }), json!("evaluation")).is_err());
}

#[test]
fn a_clause_with_an_undefined_condition_is_passed_over() {
    let source = "let f(x) = 1 for real x, denominator(x) = 1, x > 5\nlet f(x) = 0 for real x, x <= 5\n\
                  prove f(sqrt(2)) = 0";
    assert!(verdict(source, json!({ "fails": { "at": {}, "suggestions": [] } }), json!("evaluation")).is_err());
    assert_eq!(verdict(source, json!("holds"), json!("evaluation")), Ok(()));
}

#[test]
fn exhaustive_play_drops_no_move_that_a_strategy_must_answer() {
    let loses = |over: &str| {
        let source = format!("game G(n) {{\n over when {over}\n move (n - 1)\n}}");
        let play = json!({ "play": { "game": "G", "position": ["1"], "bound": "0", "from": 0 } });
        let steps = vec![json!({ "logic": { "one_of": [1], "from": [] } }), play];
        yields(&source, &["true", "@@G(1) is losing"], steps)
    };
    assert!(loses("n = 1"));
    assert!(!loses("numerator(sqrt(2)) = 1 and 1 = 2"));
}

#[test]
fn an_answer_cannot_hide_the_value_of_a_parameter() {
    let suggests = |claim: &str| {
        let range = json!({ "variables": [{ "name": "r", "domain": "natural" }], "conditions": ["r <= 3"] });
        let suggestion = json!({ "claim": claim, "range": range, "proof": "evaluation" });
        let answer = json!({ "fails": { "at": {}, "suggestions": [suggestion] } });
        verdict("let f(n) = n + r\nprove 0 = 1", answer, json!("evaluation")).is_ok()
    };
    assert!(suggests("@f(1; r) = 1 + r"));
    assert!(!suggests("@f(1; 0) = 1"));
    assert!(!suggests("sum(@f(1; r), r = 0..0) = 1"));
}

/// Whether the kernel lets `claim`, for a variable that is 0, correct the false statement that ends `source`.
fn may_suggest(source: &str, at: Value, claim: &str, variable: &str) -> bool {
    let variables = json!([{ "name": variable, "domain": "natural" }]);
    let range = json!({ "variables": variables, "conditions": [format!("{variable} <= 0")] });
    let suggestions = json!([{ "claim": claim, "range": range, "proof": "evaluation" }]);
    let outcome = verdict(source, json!({ "fails": { "at": at, "suggestions": suggestions } }), json!("evaluation"));
    outcome.map_err(|rejection| assert_eq!(rejection.reason, Reason::WrongAnswer)).is_ok()
}

#[test]
fn the_variables_of_a_suggestion_look_like_nothing_else() {
    let source = "let c = 5\nlet f(n) = n\ngame G(n) { move n - 1 }\nprove c = 0";
    for name in ["x", "c", "f", "G", "phi", "pi", "fib", "xy", "\u{441}"] {
        assert_eq!(may_suggest(source, json!({}), &format!("{name} = 0"), name), name == "x", "{name}");
        let bound = format!("sum({name}, {name} = 0..0) = 0");
        assert_eq!(may_suggest(source, json!({}), &bound, "y"), name == "x", "{name}");
    }
}

#[test]
fn a_suggestion_uses_no_name_that_the_statement_hides() {
    let hidden = "let c = 5\nprove c = 5 for integer c";
    assert!(may_suggest(hidden, json!({ "c": "0" }), "c = 0", "c"));
    assert!(!may_suggest(hidden, json!({ "c": "0" }), "@c() = 5", "y"));
    assert!(may_suggest("prove fib(3) = 0", json!({}), "fib(1) = 1", "y"));
    assert!(!may_suggest("let fib(n) = 0\nprove fib(1) = 1", json!({}), "fib(1) = 1", "y"));
}

#[test]
fn a_value_cannot_pass_a_built_in_for_a_definition() {
    let is_value = |source, value| verdict(source, json!({ "equals": value }), json!("evaluation")).is_ok();
    assert!(is_value("let c = 2\ncompute (1 + sqrt(5))/2", "phi()"));
    assert!(!is_value("let phi = 2\ncompute (1 + sqrt(5))/2", "phi()"));
}

#[test]
fn growth_in_a_branch_that_is_never_taken_is_paid_for() {
    let wide = format!("if(true, x, {})", ["x"; 1000].join(" + "));
    let deep = format!("if({}x > 0{}, 1, 0)", "not[".repeat(40), "]".repeat(40));
    for (value, count) in [(wide, 9), (deep, 60)] {
        let mut steps = vec![json!({ "logic": { "one_of": [1], "from": [] } })];
        steps.extend((0..count).map(|of| json!({ "instance": { "of": of, "with": { "x": value } } })));
        let fault = on_a_large_stack(move || fault_in("", &["x > 0 or true"], steps.into()));
        assert_eq!(fault, Some(Limit::Work.into()));
    }
}

#[test]
fn a_hopeless_power_is_not_begun() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut normaliser = Normaliser::new(&theory, Budget::new(Budget::KERNEL));
    assert_eq!(normaliser.prop(&read_formula("(a + b + c + n)^300 = 0").unwrap()), Err(Limit::Work));
    assert!(normaliser.budget.steps > Budget::KERNEL - 1000);
}

#[test]
fn a_hundredth_of_the_steps_gives_three_thousand_terms_of_a_recurrence() {
    let problem = parse("let a(0) = 0\nlet a(1) = 1\nlet a(2) = 1\nlet a(n) = (a(n-1)^2 + n*a(n-2) + a(n-3)) mod 1009");
    let theory = Theory::new(&problem);
    let mut evaluator = Evaluator::new(&theory, Budget::new(Budget::KERNEL / 100));
    assert_eq!(evaluator.truth(&read_formula("@a(3000) < 1009").unwrap(), &Point::new()), Ok(true));
}

#[test]
fn the_kernel_keeps_the_deadline() {
    let problem = parse("prove sum(i, i = 1..100000) > 0");
    let mut theory = Theory::new(&problem);
    let entry = Entry { statement: 0, answer: Answer::Holds, proof: Proof::Evaluation };
    assert!(theory.verify(&entry).is_ok());
    theory.meter = Some(std::rc::Rc::new(|_| Err(Limit::Time)));
    assert_eq!(theory.verify(&entry).unwrap_err().reason, Limit::Time.into());
}

#[test]
fn definitions_cannot_nest_without_limit() {
    let clauses = (1..20).map(|k| format!("let f{k}(x) = f{0}(f{0}(x))", k - 1)).join("\n");
    let source = format!("let f0(x) = abs(x)\n{clauses}");
    let fault = on_a_large_stack(move || fault_in(&source, &["@f19(x) >= 0"], json!([])));
    assert_eq!(fault, Some(Limit::Work.into()));
    let clauses = (1..100).map(|k| format!("let f{k}(x) = {}f{}(x){}", "abs(".repeat(30), k - 1, ")".repeat(30)));
    let source = format!("let f0(x) = x\n{}\nprove f99(n) >= 0", clauses.format("\n"));
    assert!(on_a_large_stack(move || verdict(&source, json!("holds"), trivial())).unwrap_err().is_limit());
}

fn on_a_large_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    std::thread::Builder::new().stack_size(1 << 26).spawn(work).unwrap().join().unwrap()
}

#[test]
fn the_definitions_of_bernoulli_and_faulhaber_give_only_what_they_say() {
    let recurrence =
        |formula| axiom_yields("", json!({ "fact": { "name": "bernoulli", "with": { "n": "m" } } }), formula);
    assert!(recurrence("[m is integer and m >= 1] implies sum(binomial(m + 1, i)*bernoulli(i), i = 0..m) = 0"));
    assert!(!recurrence("[m is integer and m >= 0] implies sum(binomial(m + 1, i)*bernoulli(i), i = 0..m) = 0"));
    assert!(!recurrence("[m is integer and m >= 1] implies sum(binomial(m + 1, i)*bernoulli(i), i = 1..m) = 0"));
    assert!(!recurrence("[m is integer and m >= 1] implies sum(binomial(m, i)*bernoulli(i), i = 0..m) = 0"));
    let polynomial = |given: &str, sign: &str, base: &str| {
        let sum = format!("sum((({sign}^i*binomial(k + 1, i)*bernoulli(i))/(k + 1))*{base}^(k + 1 - i), i = 0..k)");
        let fact = json!({ "fact": { "name": "faulhaber", "with": { "k": "k", "x": "j" } } });
        axiom_yields("", fact, &format!("{given} implies faulhaber(k, j) = {sum}"))
    };
    assert!(polynomial("[k is integer and k >= 0]", "(-1)", "j"));
    assert!(!polynomial("k is integer", "(-1)", "j"));
    assert!(!polynomial("[k is integer and k >= 0]", "1", "j"));
    // The fact's own index is j, and must not capture the argument.
    assert!(!polynomial("[k is integer and k >= 0]", "(-1)", "i"));
}

#[test]
fn a_sum_in_an_answer_does_not_vary_with_the_sum_that_was_asked_for() {
    let is_formula = |term, form| is_formula_for(&testing::term(term), &testing::term(form));
    assert!(is_formula("sum(i^k, i = 1..n)", "sum(n^j, j = 0..k)"));
    assert!(!is_formula("sum(i^k, i = 1..n)", "sum(j^k, j = 1..n)"));
    assert!(!is_formula("sum(i^k, i = 1..n)", "sum(sum(i^j, i = 1..n), j = k..k)"));
    assert!(!is_formula("sum(i^k, i = 1..n)", "sum(faulhaber(j, n), j = k..k)"));
    assert!(!is_formula("sum(i^k, i = 1..5)", "sum(i^k, i = 1..5)"));
    assert!(!is_formula("2^k", "sum(binomial(k, j), j = 0..k)"));
}
