//! The lines of the working of random problems, against direct evaluation.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{Finding, resume};
use crate::algebra::Number;
use crate::kernel::{Budget, Point, Theory};
use crate::language::parse;
use crate::logic::{Formula, Problem};
use crate::solver::working::{Block, Derivation, Inline, confine};
use crate::solver::{Context, Prover};

/// Problems of each kind, all true, from three small numbers.
fn problems([a, b, c]: [i64; 3]) -> Vec<String> {
    let (m, r) = (a + b + 1, a + 1);
    vec![
        format!("derive sum({a}i^{b} - {c}i, i = {c}..n)"),
        format!("derive sum((k + {b})*{r}^k, k = 1..n)"),
        format!("derive sum({c}/((k + {a})(k + {r})), k = 1..n)"),
        format!("derive prod(1 + {a}/k, k = 1..n)"),
        format!("derive sum((k + {a})*binomial(n, k), k = 0..n)"),
        format!("let u(0) = {c} let u(n + 1) = {r}u(n) + {b} derive u(n)"),
        format!("let u(0) = 0 let u(n + 1) = u(n) + {}n + {b} prove u(n) = {a}n(n - 1) + {b}n", 2 * a),
        format!("prove {m} | {}^n - {c}^n", m + c),
        format!("prove {m} | {a}x + {b}y for {m} | x, {m} | y"),
        format!("prove {r}^n >= 1 + {a}n"),
        format!("prove sum(1/k^2, k = 1..n) <= {r} - 1/n for n >= 1"),
        format!("prove x = {a} for real x, y, x + {b}y = {}, x - y = {}", a + b * c, a - c),
        format!("prove m^2 != {}n^2 for n >= 1", [2, 3, 5][a as usize - 1]),
    ]
}

fn last_finding(source: &str, problem: &Problem, wants_working: bool) -> Finding {
    resume(source, Theory::new(problem), 0, wants_working, |_| Box::new(|| false)).last().unwrap()
}

fn is_withheld(derivation: &mut Derivation) -> bool {
    let mut found = false;
    for block in derivation {
        block.for_inlines(&mut |inline| {
            found |= matches!(inline, Inline::Text(x) if x.contains("could not be checked"))
        });
    }
    found
}

/// Evaluates each line at the small points that meet its hypotheses. Returns how many lines had such a point.
fn evaluate(source: &str, theory: &Theory, derivation: &mut Derivation) -> usize {
    let mut lines = Vec::new();
    derivation.iter_mut().for_each(|block| block.walk(&mut |block| lines.extend(block.lines())));
    let mut evaluator = Context::alone(theory, 0).evaluator(Budget::KERNEL);
    let mut count = 0;
    for line in lines {
        let theorem = line.theorem().unwrap();
        let (given, meaning) = match theorem {
            Formula::Implies(given, meaning) => (&**given, &**meaning),
            _ => (&Formula::Truth(true), theorem),
        };
        let (names, shown) = (theorem.free_variables(), line.formula());
        let values = names.iter().map(|name| [2, 3, 1, 0, 6, -1, 4].map(|x| (name.clone(), Number::from(x))));
        let mut is_met = false;
        for point in values.multi_cartesian_product().take(150).map(Point::from_iter) {
            if evaluator.truth(given, &point) == Ok(true) {
                is_met = true;
                assert_eq!(evaluator.truth(meaning, &point), Ok(true), "{source}: {shown} at {point:?}");
                // It has no value as printed if it uses a name of the working's own.
                let is_readable = shown.free_variables().is_subset(&names);
                assert!(!is_readable || evaluator.truth(shown, &point) != Ok(false), "{source}: {shown} at {point:?}");
            }
        }
        count += usize::from(is_met);
    }
    count
}

#[test]
fn every_line_is_defined_and_true_and_no_answer_depends_on_it() {
    let (mut runner, mut evaluated) = (TestRunner::deterministic(), 0);
    for _ in 0..3 {
        for source in problems([1..=3i64, 1..=3, 1..=4].new_tree(&mut runner).unwrap().current()) {
            let problem = parse(&source);
            let [worked, quiet] = [true, false].map(|wanted| last_finding(&source, &problem, wanted));
            let [worked, quiet] = [&worked, &quiet].map(|finding| finding.settlement().expect(&source));
            let [first, second] = [worked, quiet].map(|settled| format!("{:?}", settled.entry().answer));
            assert_eq!(first, second, "{source}");
            assert!(quiet.derivation.is_empty(), "{source}");
            let mut derivation = worked.derivation.clone();
            assert!(!is_withheld(&mut derivation), "{source}");
            evaluated += evaluate(&source, &Theory::new(&problem), &mut derivation);
        }
    }
    assert!(evaluated >= 100, "only {evaluated} lines were evaluated");
}

#[test]
fn a_line_must_be_true_defined_and_part_of_the_proof() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut prover = Prover::new(Context::alone(&theory, 0));
    let [x, anywhere] = ["x > 0", "0 = 0"].map(|text| crate::logic::read_formula(text).unwrap());
    let [inverse, trivial, false_one] =
        ["1/x = 1/x", "x + x = 2*x", "x > 1"].map(|text| crate::logic::read_formula(text).unwrap());
    assert!(prover.line(&anywhere, &inverse, &[]).is_err());
    assert!(prover.line(&x, &false_one, &[]).is_err());

    let mut kept = vec![Block::Line(prover.line(&x, &inverse, &[]).unwrap())];
    let last = prover.prove(&anywhere, &[]).unwrap();
    let proof = prover.write_up(&last);
    let mut late = vec![Block::Line(prover.line(&x, &trivial, &[]).unwrap())];
    confine(&mut kept, &proof);
    confine(&mut late, &proof);
    assert!(!is_withheld(&mut kept) && is_withheld(&mut late));
}
