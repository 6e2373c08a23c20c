use super::*;
use crate::kernel::{Entry, Theory};
use crate::language::{parse, testing::term};

/// Whether `search` finds a proof of the last statement. The kernel must accept what it finds.
fn settles(source: &str, search: impl Fn(&mut Prover, &Goal) -> Search<Proof>) -> bool {
    let problem = parse(source);
    let (theory, statement) = (Theory::new(&problem), problem.statements.len() - 1);
    let goal = theory.goal(statement, &Answer::Holds).unwrap();
    let context = Context::alone(&theory, statement);
    let Ok(proof) = search(&mut Prover::new(context), &goal) else { return false };
    let saved = serde_json::to_string(&Entry { statement, answer: Answer::Holds, proof }).unwrap();
    if let Err(rejection) = theory.verify(&serde_json::from_str(&saved).unwrap()) {
        panic!("{source}: {rejection}\n{saved}");
    }
    true
}

fn is_proved(claim: &str) -> bool {
    settles(&format!("prove {claim}"), |prover, goal| prover.finish(goal, &[]))
}

#[test]
fn algebra_and_arithmetic_need_no_hints() {
    let claims = [
        "(a + b)^2 = a^2 + 2a*b + b^2",
        "n + 3 < n + 7",
        "n is even or n is odd",
        "2x + 4y != 7 for integer x, y",
        "n^3 + 3 > n^2 + 3n + 1 for n >= 3",
        "1/(n(n + 1)) = 1/n - 1/(n + 1) for n >= 1",
        "1/(n + 1) < 1/n for n >= 1",
        "1/((2n - 1)(2n + 1)) = (1/(2n - 1) - 1/(2n + 1))/2",
        "(1/x^2 - 1/x)/(x - 1) = -1/x^2 for real x, x != 0, x != 1",
        "(2b - 5) mod 10 = 5 for b mod 10 = 5",
        "a^2 mod 3 = 0 or a^2 mod 3 = 1 for integer a",
        "n(n + 1) is even",
        "6 | n^3 - n",
        "(a^2 + b^2) mod 8 = 1 for integer a, a is odd, 4 | b",
        "abs(x + y) <= abs(x) + abs(y) for real x, y",
        "min(x, y) + max(x, y) = x + y for real x, y",
        "m != phi*n for n >= 1",
        "m mod n < n for n >= 1",
        "floor(m/n) >= 1 for m >= n, n >= 1",
        "m - k*n < m for k >= 1, n >= 1",
        "not (s + 1 | t - k) for s + 1 | t, 1 <= k <= s",
        "sum(i^2, i = 1..n + 1) = sum(i^2, i = 1..n) + (n + 1)^2",
        "sum(i^2, i = 0..n) = sum(i^2, i = 1..n)",
        "sum(c + k, k = 1..98) = 137 implies sum(c + 2k, k = 1..49) = 93 for real c",
        "sum(i, i = n + 1..m) = 0 for m <= n",
        "x = 0 or y = 0 for real x, y, x*y = 0",
    ];
    let missed: Vec<_> = claims.into_iter().filter(|claim| !is_proved(claim)).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn definitions_and_the_laws_of_exponents_are_applied() {
    let claims = [
        "2^(n + 3) = 8*2^n",
        "6^n*2 = 2^(n + 1)*3^n",
        "4^(n - k)*4^k = 2^(2n)",
        "(1/2)^(n + 1)*2^n = 1/2",
        "(-1)^(2n + 1) = -1",
        "(-2)^n*(-1)^n = 2^n",
        "(-1)^n = 1 for n is even",
        "x^(n + 1) = x*x^n for real x",
        "x^n = x*x^(n - 1) for real x, n >= 1",
        "x^k*x^(n - k) = x^n for real x, k <= n",
        "(x*y)^(n + 1) = x^(n + 1)*y*y^n for real x, y",
        "x^(n(n + 1)/2) = x^(n(n - 1)/2)*x^n for real x",
        "2^(2^(n + 1)) = (2^(2^n))^2",
        "phi^n*(1 - phi)^n = (-1)^n",
        "phi^(n + 2) = phi^(n + 1) + phi^n",
        "2^n <= 3^n",
        "2^n >= 16 for n >= 4",
        "9 | 4^(n + 1) + 15(n + 1) - 1 for 9 | 4^n + 15n - 1",
        "2^(n + 1) > (n + 1)^2 for n >= 5, 2^n > n^2",
        "2^(n + 1) >= (n + 1)^3 for n >= 10, 2^n >= n^3",
        "(1 + x)^(n + 1) >= 1 + (n + 1)x for real x, x >= -1, (1 + x)^n >= 1 + n*x",
        "2^(n + 1) < (n + 1)! for n >= 4, 2^n < n!",
        "(n + 2)! - (n + 1)! = (n + 1)^2*n!",
        "1/n! - 1/(n + 1)! = n/(n + 1)!",
        "harmonic(n + 2) = harmonic(n) + (2n + 3)/((n + 1)(n + 2))",
        "fib(n + 4) = 3 fib(n + 2) - fib(n)",
        "lucas(n + 1) + lucas(n - 1) = 5 fib(n)",
        "rising(n, k + 1) - rising(n - 1, k + 1) = (k + 1)*rising(n, k)",
        "binomial(n, k) = binomial(n - 1, k) + binomial(n - 1, k - 1) for n >= 1",
        "k*binomial(n, k) = n*binomial(n - 1, k - 1) for n >= 1",
        "binomial(n, k) = binomial(n, n - k) for k <= n",
        "binomial(n, 2)*binomial(n - 2, k - 2) = binomial(n, k)*binomial(k, 2) for 2 <= k <= n",
        "binomial(n, m)*binomial(m, k) = binomial(n, k)*binomial(n - k, m - k) for k <= m <= n",
        "(n + 1)*binomial(2n + 2, n + 1) = 2(2n + 1)*binomial(2n, n)",
        "binomial(2n + 2, n + 1)/4^(n + 1) = binomial(2n, n)/4^n*(2n + 1)/(2n + 2)",
    ];
    let missed: Vec<_> = claims.into_iter().filter(|claim| !is_proved(claim)).collect();
    assert!(missed.is_empty(), "{missed:#?}");
    let recurrence = "let a(0) = 1\nlet a(1) = c\nlet a(n + 2) = a(n + 1) + 2a(n)\nprove ";
    for claim in ["a(n + 3) = 3a(n + 1) + 2a(n)", "a(3) = 3c + 2"] {
        assert!(settles(&format!("{recurrence}{claim}"), |prover, goal| prover.finish(goal, &[])), "{claim}");
    }
}

#[test]
fn false_and_undefined_claims_are_not_proved() {
    for claim in [
        "x >= 1 for real x, x > 0",
        "n/n = 1",
        "1/(n - 7) = 1/(n - 7)",
        "m != phi*n",
        "4 | n^3 - n",
        "a*x = a*y implies x = y for real a, x, y",
        "sum(1/i, i = 0..n) = sum(1/i, i = 0..n)",
    ] {
        assert!(!is_proved(claim), "{claim}");
    }
}

#[test]
fn telescoping_needs_a_true_antidifference() {
    let telescopes = |source: &str, antidifference: &str| {
        settles(source, |prover, goal| {
            let Formula::Compare(Term::Series(series), ..) = &goal.claim else { panic!() };
            let lemma = prover.telescope(&goal.range.formula(), series, &term(antidifference), &[])?;
            prover.finish(goal, &[lemma])
        })
    };
    assert!(telescopes("prove sum(i, i = 1..n) = n(n + 1)/2", "i(i + 1)/2"));
    assert!(telescopes("prove sum(2i - 1, i = n + 1..n^2 + n) = (n^2 + n)^2 - n^2", "i^2"));
    assert!(telescopes("prove sum(1/(i(i + 1)), i = 1..n) = n/(n + 1)", "-1/(i + 1)"));
    assert!(telescopes("prove prod(1 + 1/i, i = 1..n) = n + 1", "i + 1"));
    assert!(!telescopes("prove sum(i, i = 1..n) = n(n + 1)/2", "i^2/2"));
}

#[test]
fn an_effort_ends_with_its_search() {
    let source = "prove abs(x) >= 0 for real x";
    assert!(!settles(source, |prover, goal| prover.with(Effort::TRANSPARENT.within(300, 1), |p| p.finish(goal, &[]))));
    assert!(settles(source, |prover, goal| {
        let starved = prover.with(Effort::OPAQUE.within(0, 1), |prover| prover.finish(goal, &[]));
        assert!(matches!(starved, Err(GaveUp::Stuck(_))));
        assert_eq!((prover.cases, prover.opaque), (USUAL_CASES, false));
        prover.finish(goal, &[])
    }));
}

#[test]
fn the_least_value_is_read_from_any_linear_bound() {
    let bounds = [
        ("n > 2, n >= 1", "3"),
        ("n != 0", "1"),
        ("7 <= n + 2", "5"),
        ("n in 4..9", "4"),
        ("n >= m", "m"),
        ("n + m >= 1", "0"),
    ];
    for (conditions, least) in bounds {
        assert!(settles(&format!("prove n >= 0 for {conditions}"), |prover, goal| {
            assert_eq!(prover.least_value(&goal.range.formula(), &"n".into())?, Some(term(least)), "{conditions}");
            prover.finish(goal, &[])
        }));
    }
}

#[test]
fn only_a_possible_remainder_is_read_as_a_multiple() {
    let read = |claim: &str| {
        let goal = Theory::new(&parse(&format!("prove {claim}"))).goal(0, &Answer::Holds).unwrap();
        Multiple::of(&goal.claim).map(|multiple| multiple.formula().to_string())
    };
    assert_eq!(read("x mod 5 = 2").as_deref(), Some("5 | x - 2"));
    assert_eq!(read("x/m is integer").as_deref(), Some("m | x"));
    assert_eq!(read("x mod 5 = 5"), None);
    assert_eq!(read("x mod m = 0"), None);
}

#[test]
fn every_law_of_exponentials_follows_from_the_facts() {
    for name in exp_laws::names() {
        let derive = |prover: &mut Prover, goal: &Goal| {
            let law = prover.exp_law(name, &[])?;
            prover.show(&law);
            prover.finish(goal, &[])
        };
        assert!(settles("prove 0 = 0", derive), "{name}");
    }
}
