//! Grundy values, sums and boards. The games are so plain that a sound premise is true by logic.

use super::*;
use crate::logic::Problem;

/// `Twin` may leave two heaps, `Reset` has no natural measure, and `Last` is in misère play.
const RULES: &str = "\
game Take(n) positions () over when false move (n - k) for natural k with (k >= 1, k <= 3);
game Step(n) positions () over when false move (n - 1) move (n - 2);
game Twin(n) positions () over when false move (n - 1) move (n - 2, n - 3);
game Loop(n) positions () over when false move (1 - n);
game Last(n) misere positions () over when false move (n - 1);
game Reset(a, b) positions () over when false move (a - 1, k) for natural k move (a, b - 1);
board B(n) replace (x, y) by x + y - 1 start (i, i = 1..n, true);
board D(n) replace (x, y) by x/(y - 2) start (i, i = 1..n, true);
";

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

/// What the kernel wants of the step that this one cites.
fn premise(theory: &Theory, step: &Value) -> Option<Formula> {
    match read(step) {
        Step::Grundy { measures, .. } => theory.descent(&measures),
        Step::Tabulate { choices, .. } => theory.confinement(&choices),
        Step::Invariant { invariant, .. } => theory.bookkeeping(&invariant).ok().map(|duties| duties.premise()),
        _ => None,
    }
}

/// Why `claim` does not follow from the step, whose premise is proved part by part: by logic, and that the
/// equations of `SUMMED` add up.
fn fault(rule: &str, mut fields: Value, claim: &str) -> Option<Reason> {
    const SUMMED: [&str; 3] = ["x - 1 = u", "y - 1 = v", "x + y - 2 != u + v"];
    let problem = Problem::from_exact(&format!("{RULES}prove 0 = 1;")).unwrap();
    let theory = Theory::new(&problem);
    fields["from"] = json!(0);
    let needed = premise(&theory, &json!({ rule: fields })).unwrap_or(Formula::Truth(true));
    let mut formulas = SUMMED.map(|text| json!(text)).to_vec();
    let summands = [("-1", 1), ("-1", 2), ("1", 3)].map(|(times, of)| json!({ "times": times, "of": [of] }));
    let mut steps = vec![json!({ "combine": summands })];
    let mut follows = |steps: &mut Vec<Value>, formula: Value, from: Vec<usize>| {
        formulas.push(formula);
        steps.push(json!({ "logic": { "one_of": [formulas.len()], "from": from } }));
    };
    needed.conjuncts().iter().for_each(|part| follows(&mut steps, json!(part), vec![0]));
    let last = steps.len();
    follows(&mut steps, json!(needed), (0..last).collect());
    fields["from"] = json!(last);
    steps.push(json!({ rule: fields }));
    follows(&mut steps, json!(claim), vec![last + 1]);
    let proof = json!({ "deduction": { "formulas": formulas, "steps": steps } });
    let entry = json!({ "statement": problem.statements.len() - 1, "answer": "holds", "proof": proof });
    Some(theory.verify(&read(&entry)).unwrap_err().reason).filter(|reason| *reason != Reason::NotTheGoal)
}

#[test]
fn each_law_says_only_what_is_true_of_grundy_values() {
    let law = |law: &Value, claim: &str| {
        let fields = json!({ "law": law, "measures": { "Step": "n", "Twin": "n" } });
        fault("grundy", fields, &format!("[n is integer and n >= 0] implies [{claim}]"))
    };
    let lands = "n - 2 is integer and n - 2 >= 0 and n - 3 is integer and n - 3 >= 0";
    let (natural, avoid) = (json!({ "natural": "Twin" }), json!({ "avoid": { "game": "Twin", "family": 1 } }));
    let reach = json!({ "reach": { "game": "Step", "value": "v" } });
    let sum = json!({ "sum": [{ "game": "Step", "coordinates": ["n"] }, { "game": "Twin", "coordinates": ["4"] }] });
    let (split, one) = ("xor(grundy(@Twin(n - 2)), grundy(@Twin(n - 3)))", "grundy(@Twin(n - 2))");
    let avoids = |value| format!("[{lands}] implies {value} != grundy(@Twin(n))");
    let reaches = |relation| {
        let options = "grundy(@Step(n - 1)) = v or grundy(@Step(n - 2)) = v";
        format!("[v is integer and v >= 0 and v {relation} grundy(@Step(n))] implies [{options}]")
    };
    let zero = |outcome| format!("@@Step(n) + @@Twin(4) is {outcome} iff xor(grundy(@Step(n)), grundy(@Twin(4))) = 0");
    for (cited, right, wrong) in [
        (natural, "grundy(@Twin(n)) >= 0".to_owned(), "grundy(@Twin(n - 1)) >= 0".to_owned()),
        (avoid, avoids(split), avoids(one)),
        (reach, reaches("<"), reaches("<=")),
        (sum, zero("losing"), zero("winning")),
    ] {
        assert_eq!([law(&cited, &right), law(&cited, &wrong)], [None, Some(Reason::DoesNotFollow)], "{right}");
    }
}

#[test]
fn a_law_needs_a_measure_for_each_of_its_games() {
    let law = |law: Value, measures: Value| fault("grundy", json!({ "law": law, "measures": measures }), "true");
    assert_eq!(law(json!({ "natural": "Twin" }), json!({ "Twin": "n" })), None);
    for (game, measure) in [("Twin", "-n"), ("Twin", "n - 1"), ("Twin", "7"), ("Loop", "n"), ("Reset", "a + b")] {
        let fault = law(json!({ "natural": game }), json!({ game: measure }));
        assert_eq!(fault, Some(Reason::DoesNotFollow), "{game}: {measure}");
    }
    let both = json!([{ "game": "Step", "coordinates": ["1"] }, { "game": "Loop", "coordinates": ["1"] }]);
    for (cited, measures) in [
        (json!({ "natural": "Loop" }), json!({ "Step": "n" })),
        (json!({ "natural": "Last" }), json!({ "Last": "n" })),
        (json!({ "natural": "Step" }), json!({ "Step": "n + c" })),
        (json!({ "avoid": { "game": "Step", "family": 2 } }), json!({ "Step": "n" })),
        (json!({ "sum": both }), json!({ "Step": "n" })),
        (json!({ "sum": [] }), json!({})),
    ] {
        assert_eq!(law(cited.clone(), measures), Some(Reason::WrongShape), "{cited}");
    }
}

#[test]
fn a_move_that_reaches_a_value_is_as_legal_as_any() {
    let inner = "exists[real j: 1/j = 0]";
    let source = format!("game G(n) positions () over when {inner} move (k) for natural k with (k < n);");
    let problem = Problem::from_exact(&source).unwrap();
    let theory = Theory::new(&problem);
    let reaching = |value: &str| theory.rules("G").unwrap().reaching(&"G".into(), &value.into());
    assert!(reaching("v").unwrap()[0].all_literals().contains(&&read_formula(inner).unwrap()));
    assert_eq!(reaching("k"), None);
}

#[test]
fn a_table_has_the_true_values_and_every_move() {
    let table = |high: &str, formula: &str| {
        let choices = json!({ "Take": [[{ "low": "1", "high": high }]], "Twin": [[], []], "Loop": [[]] });
        fault("tabulate", json!({ "formula": formula, "choices": choices }), formula)
    };
    let period = |p| format!("forall[natural n: n <= 20 implies grundy(@Take(n + {p})) = grundy(@Take(n))]");
    for (right, wrong) in [
        (&*period(4), &*period(5)),
        ("grundy(@Take(7)) = 3", "grundy(@Take(7)) = 1"),
        ("grundy(@Twin(3)) = 2", "grundy(@Twin(3)) = 1"),
        ("@@Take(6) + @@Twin(3) is losing", "@@Take(5) + @@Twin(3) is losing"),
    ] {
        assert_eq!([table("3", right), table("3", wrong)], [None, Some(Reason::EvaluatesToFalse)], "{right}");
    }
    assert_eq!(table("2", "grundy(@Take(3)) = 0"), Some(Reason::DoesNotFollow));
    assert_eq!(table("3 + 0*grundy(@Take(n))", "grundy(@Take(3)) = 3"), Some(Reason::WrongShape));
    for unsettled in ["grundy(@Loop(1)) >= 0", "grundy(@Step(1)) = 1", "grundy(@Take(-1)) = 0", "@@Last(1) is winning"]
    {
        assert!(matches!(table("3", unsettled), Some(Reason::Evaluation(_))), "{unsettled}");
    }
}

#[test]
fn a_strategy_and_exhaustive_play_are_for_games_that_do_not_split() {
    let play = |game: &str| fault("play", json!({ "game": game, "position": ["3"], "bound": "0" }), "true");
    assert_eq!([play("Step"), play("Twin")], [None, Some(Reason::WrongShape)]);
    let strategy = |game: &str| {
        let plan = json!({ "game": game, "region": "false", "losing": "true", "measure": "n", "moves": [], "spare_moves": [] });
        fault("strategy", json!({ "strategy": plan }), "true")
    };
    assert_eq!([strategy("Step"), strategy("Twin")], [None, Some(Reason::WrongShape)]);
}

#[test]
fn a_tie_counts_only_where_the_measures_before_it_stay() {
    let problem = Problem::from_exact(RULES).unwrap();
    let theory = Theory::new(&problem);
    let falls = |measure: &str, ties: &[&str]| {
        let mut plan = json!({ "game": "Reset", "region": "true", "losing": "true", "moves": [], "spare_moves": [] });
        (plan["measure"], plan["ties"]) = (json!(measure), json!(ties));
        let duties = theory.rules("Reset").unwrap().obligations(&read(&plan)).unwrap();
        duties.measure.iter().all(|duty| yields("", &[json!(duty).as_str().unwrap()], vec![]))
    };
    assert!(falls("a", &["b"]));
    assert!(!falls("a", &[]) && !falls("b", &["a"]) && !falls("a", &["b - 1"]));
}

#[test]
fn an_invariant_must_hold_at_the_start_and_be_kept() {
    let with = |changes: Value, last: &str| {
        let mut invariant = json!({
            "board": "B", "region": "n is integer and n >= 1", "relation": "x - 1 = u", "letters": ["u", "v"],
            "fold": "sum", "weights": ["i - 1"], "members": ["1"],
        });
        invariant.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        fault("invariant", json!({ "invariant": invariant }), &format!("[n is integer and n >= 1] implies {last}"))
    };
    assert_eq!(with(json!({}), "@B(n) = 1 + sum(i - 1, i = 1..n)"), None);
    assert_eq!(with(json!({}), "@B(n) = sum(i - 1, i = 1..n)"), Some(Reason::DoesNotFollow));
    for wrong in [
        json!({ "relation": "x = u", "weights": ["i"] }),
        json!({ "weights": ["i"] }),
        json!({ "fold": "product" }),
        json!({ "region": "n is integer and n >= 0" }),
        json!({ "region": "n >= 1" }),
        json!({ "board": "D", "relation": "true" }),
    ] {
        assert_eq!(with(wrong.clone(), "true"), Some(Reason::DoesNotFollow), "{wrong}");
    }
    for misnamed in [
        json!({ "letters": ["u", "u"] }),
        json!({ "letters": ["u", "n"] }),
        json!({ "relation": "x - 1 = u and y > 0" }),
        json!({ "region": "x > 0" }),
        json!({ "weights": ["u"] }),
        json!({ "weights": [] }),
    ] {
        assert_eq!(with(misnamed.clone(), "true"), Some(Reason::WrongShape), "{misnamed}");
    }
}

#[test]
fn a_refutation_needs_whole_and_legal_plays() {
    let play = |board: &str, moves: &[[&str; 2]]| json!([{ "board": board, "arguments": ["3"], "moves": moves }]);
    let refutes = |statement: &str, plays: &Value, others: &Value| {
        let fails = json!({ "fails": { "at": {}, "suggestions": [] } });
        accepts_exactly(
            &format!("{RULES}{statement};"),
            fails,
            json!({ "plays": { "plays": plays, "others": others } }),
        )
    };
    let (none, legal) = (json!([]), play("B", &[["1", "3"], ["2", "3"]]));
    assert!(refutes("prove @B(3) = 5", &legal, &none));
    assert!(!refutes("prove @B(3) = 4", &legal, &none) && !refutes("prove @B(4) = 5", &legal, &none));
    for illegal in [&[["1", "3"]][..], &[["3", "3"], ["5", "2"]], &[["1", "3"], ["1", "2"]], &[["1", "4"], ["4", "2"]]]
    {
        assert!(!refutes("prove @B(3) = 9", &play("B", illegal), &none), "{illegal:?}");
    }
    assert!(!refutes("compute @B(3)", &legal, &play("B", &[["1", "2"], ["2", "3"]])));

    let (first, second) = (play("D", &[["2", "3"], ["2", "1"]]), play("D", &[["2", "1"], ["3", "-2"]]));
    assert!(refutes("compute @D(3)", &first, &second) && !refutes("compute @D(3)", &first, &none));
    assert!(refutes("compute @D(3)", &play("D", &[["1", "2"]]), &none));
    assert!(!refutes("prove @D(3) < 0", &first, &second));
}

#[test]
fn an_example_keeps_the_boards_of_its_assumptions() {
    let problem =
        Problem::from_exact(&format!("{RULES}real parameter c; assume @c() = @B(2); prove @c() = 2;")).unwrap();
    let terms = [("c".into(), 0.into())].into();
    let example = Theory::new(&problem).exemplified(problem.statements.len() - 1, &terms).unwrap();
    assert!(example.boards.contains_key("B"));
}
