use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::testing::{formula, term};
use super::*;
use crate::algebra::Rational;

pub(crate) const DEFINITIONS: &str = "let c = 7\nlet f(n) = n\nlet tri(a, b) = a\ngame G(a, b) { move (a - 1, b) }\n";

fn apply(name: &str, arguments: Vec<Term>) -> Term {
    Term::Apply(Application { name: name.into(), arguments, parameters: Vec::new() }.into())
}

fn names() -> impl Strategy<Value = Name> + Clone {
    select(&["n", "x", "i", "e1", "alpha"][..]).prop_map(Name::from)
}

pub(crate) fn terms() -> BoxedStrategy<Term> {
    let leaves = prop_oneof![
        3 => (0..13i64).prop_map(Term::from),
        1 => (0..3000i64).prop_map(|n| Term::Number(Rational::new(n.into(), 1000.into()))),
        5 => names().prop_map(Term::Variable),
        1 => select(vec![apply("c", Vec::new()), Term::call(Builtin::Phi, [])]),
    ];
    let terms = leaves.prop_recursive(4, 24, 3, |inner| {
        let pair = (inner.clone(), inner.clone());
        let power = |(base, exponent): (Term, Term)| match exponent.as_rational() {
            Some(fraction) if !fraction.is_integer() => base.to_fraction(&fraction),
            _ => Term::Pow(base.into(), exponent.into()),
        };
        let call = |function: Builtin, (a, b)| match function {
            // Beside the index d, `e` would be a variable.
            Builtin::Bounded | Builtin::Unchecked | Builtin::E => a,
            _ => Term::call(function, [a, b].into_iter().take(function.arity())),
        };
        let filtered = |(fold, term, (a, b), is_over_divisors): (Fold, Term, (Term, Term), bool)| {
            let (index, d) = (Name::from("d"), Term::variable("d"));
            let (condition, high) = match is_over_divisors {
                true => (Formula::Divides(d.clone(), b.clone()).and(d.below(a)), b.bounded_below(1)),
                false => (d.below(a), b),
            };
            Series { fold, body: Term::conditional(condition, term, fold.unit()), index, low: 1.into(), high }.into()
        };
        let series = (select(&[Fold::Sum, Fold::Product][..]), inner.clone(), names(), pair.clone());
        prop_oneof![
            3 => vec(inner.clone(), 2..4).prop_map(|terms| Term::Add(terms.into())),
            5 => vec(inner.clone(), 2..4).prop_map(|factors| Term::Mul(factors.into())),
            2 => inner.clone().prop_map(|x| Term::Neg(x.into())),
            2 => pair.clone().prop_map(|(a, b)| Term::Div(a.into(), b.into())),
            3 => pair.clone().prop_map(power),
            2 => (select(&[Builtin::Mod, Builtin::Factorial][..]), pair.clone()).prop_map(move |(f, xs)| call(f, xs)),
            1 => (select(Builtin::ALL).prop_filter("takes numbers", |&f| f != Builtin::Grundy), pair.clone()).prop_map(move |(f, xs)| call(f, xs)),
            1 => vec(inner.clone(), 1..3).prop_map(|xs| apply(if xs.len() == 1 { "f" } else { "tri" }, xs)),
            1 => series.prop_map(|(fold, body, index, (low, high))| Series { fold, body, index, low, high }.into()),
            1 => (select(&[Fold::Sum, Fold::Product][..]), inner.clone(), pair.clone(), any::<bool>()).prop_map(filtered),
            1 => (pair.clone(), pair).prop_map(|((a, b), (c, d))| Term::conditional(a.equals(b), c, d)),
        ]
    });
    terms.boxed()
}

fn formulas() -> impl Strategy<Value = Formula> {
    let (term, relation) = (terms(), select(Relation::ALL.to_vec()));
    let (pair, triple) = ((term.clone(), term.clone()), (term.clone(), term.clone(), term.clone()));
    let leaves = prop_oneof![
        any::<bool>().prop_map(Formula::Truth),
        (pair.clone(), relation.clone()).prop_map(|((a, b), r)| a.compare(r, b)),
        (triple.clone(), relation.clone(), relation)
            .prop_map(|((a, b, c), r, s)| a.compare(r, &b).and(b.compare(s, c))),
        pair.clone().prop_map(|(a, b)| Formula::Divides(a, b)),
        triple.clone().prop_map(|(left, right, modulus)| Formula::Congruent { left, right, modulus }),
        triple.prop_map(|(value, low, high)| Formula::In { value, low, high }),
        (term, select(Property::ALL.to_vec())).prop_map(|(x, property)| Formula::Is(x, property)),
        pair.prop_map(|(a, b)| Formula::Outcome {
            game: "G".into(),
            position: [a, b].into(),
            outcome: Outcome::Losing
        }),
    ];
    let bind = |(quantifier, domain, is_between, body): (Quantifier, Domain, bool, Formula)| {
        let (name, k) = (Name::from("k"), Term::variable("k"));
        // Under a quantifier, a congruence between fractions is read as another formula.
        let body = body.map_literals(&mut |literal| match literal {
            Formula::Congruent { left, right, .. } => left.equals(right),
            _ => literal.clone(),
        });
        let (body, limit) = (body.or(k.above(0)), Formula::In { value: k, low: 1.into(), high: Term::variable("n") });
        let body = match (is_between, quantifier) {
            (false, _) => body,
            (true, Quantifier::Exists) => limit.and(body),
            (true, Quantifier::Forall) => limit.implies(body),
        };
        quantifier.bind(Variable { name, domain }, body)
    };
    leaves.prop_recursive(3, 8, 3, move |inner| {
        prop_oneof![
            (select(&Quantifier::ALL[..]), select(&Domain::ALL[..]), any::<bool>(), inner.clone()).prop_map(bind),
            inner.clone().prop_map(|p| Formula::Not(p.into())),
            vec(inner.clone(), 2..4).prop_map(|parts| Formula::And(parts.into())),
            vec(inner.clone(), 2..4).prop_map(|parts| Formula::Or(parts.into())),
            (inner.clone(), inner.clone()).prop_map(|(p, q)| p.and(q)),
            (inner.clone(), inner.clone()).prop_map(|(p, q)| Formula::Implies(p.into(), q.into())),
            (inner.clone(), inner).prop_map(|(p, q)| p.iff(q)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_term_parses_to_the_same_tree(original in terms()) {
        prop_assert_eq!(&term(&format!("{DEFINITIONS}{original}")), &original, "{}", original);
    }

    #[test]
    fn a_printed_formula_parses_to_the_same_tree(original in formulas()) {
        // A `forall` that opens a claim is read as its range.
        let original = Formula::Not(original.into());
        prop_assert_eq!(&formula(&format!("{DEFINITIONS}{original}")), &original, "{}", original);
    }

    #[test]
    fn substitution_never_captures(body in terms(), name in names(), value in terms()) {
        let mut expected = body.free_variables();
        if expected.remove(&name) {
            expected.extend(value.free_variables());
        }
        prop_assert_eq!(body.replace(&name, value).free_variables(), expected);
    }

    #[test]
    fn any_text_gets_labels_inside_the_source(words in vec(select(WORDS.split(' ').collect::<Vec<_>>()), 0..14)) {
        for source in [words.concat(), words.join(" "), format!("prove {}", words.concat())] {
            for error in parse(&source).statements.into_iter().filter_map(|statement| statement.content.err()) {
                prop_assert!(source.get(error.labels[0].span.start..error.labels[0].span.end).is_some());
            }
        }
    }
}

const WORDS: &str = "let prove derive game solve find f x y xy 2 0.5 ( ) ( ) { } , .. ^ - / ! = != | # \n for mod sum é : exists forall count";

/// Each statement as it was read, or its error's message.
fn reading(source: &str) -> Vec<String> {
    let problem = parse(source);
    let statements = problem.statements.iter().enumerate();
    statements
        .map(|(index, statement)| match &statement.content {
            Ok(_) => statement_text(&problem, index).unwrap_or_default(),
            Err(error) => error.message.clone(),
        })
        .collect()
}

#[test]
fn textbook_notation_is_printed_as_it_is_written() {
    let statements = [
        "derive n(n + 1)(2n + 1)(3n^2 + 3n - 1)/30 for natural n",
        "derive n^2(n + 1)^2/4 - a*d*n + 2 fib(n) + n! + (-1)^n + 3*2^n + a*(n + 1) + 0.025x for integer n, real a, real d, real x",
        "derive sum(i^2, i = 1..n) for natural n, n >= 1 by rising",
        "prove near: n < m < phi*n or (m = 0 and n is odd) for integer n, real m",
        "prove a = b (mod m) iff a mod m = b mod m for natural a, natural b, natural m",
        "find a, b: a^2 = 2b for natural a, natural b, a in 1..9, b in 1..9",
        "let u(n + 2) = u(n) + t for real t",
        "game Race(t, s) {\n  positions s >= 1\n  over when t = 9\n  move (t + k, s) for 1 <= k <= s\n  misere\n}",
        "solve Race(t, 10)",
        "prove exists natural a, b: n = 3a + 5b for natural n, n >= 8",
        "prove (forall k in 1..n: not exists integer x, real y: x*y = k) for natural n",
        "find least n: n! > 10^n for natural n",
        "derive count(k = 1..n, 3 | k) + sum(d, d | n, d is odd) + 2n^(2/3) for natural n",
    ];
    assert_eq!(reading(&statements.join("\n")), statements);
}

#[test]
fn shorthand_means_what_people_take_it_to_mean() {
    for (short, long) in [
        ("-x^2", "-(x^2)"),
        ("2^3^-n", "2^(3^(-n))"),
        ("-7 mod 3", "(-7) mod 3"),
        ("2^n(n+1)", "(2^n)*(n + 1)"),
        ("n(n+1)^2", "n*((n + 1)^2)"),
        ("1/fib(n)^2", "1/((fib(n))^2)"),
        ("x^2y", "(x^2)*y"),
        ("x + y + 2xy^2", "x + y + 2*x*(y^2)"),
        ("x^(1/2)", "sqrt(x)"),
        ("gcd(a, b, c)", "gcd(gcd(a, b), c)"),
    ] {
        assert_eq!(term(short), term(long), "{short}");
    }
    assert_eq!(formula("n is not prime"), formula("not (n is prime)"));
    assert_eq!(formula("true implies false implies true"), formula("true implies (false implies true)"));
    assert_eq!(reading("prove x < y for real x, y"), ["prove x < y for real x, real y"]);
    assert_eq!(reading("prove x > 0 for real x > 1"), ["prove x > 0 for real x, x > 1"]);
    assert_eq!(term("let fib(n) = n\nfib(2)"), apply("my_fib", vec![2.into()]));
}

#[test]
fn parameters_pass_through_definitions_and_are_never_hidden() {
    let source = "let f(x) = g(x)\nlet g(n) = n*x\nderive sum(f(x), x = 1..m)";
    assert_eq!(
        reading(source),
        ["let f(x1) = g(x1)", "let g(n) = n*x", "derive sum(f(x1), x1 = 1..m) for natural x, natural m"]
    );
    let problem = parse(source);
    assert_eq!(problem.definitions["f"].parameters, [Name::from("x")]);
    assert!(problem.definitions["f"].clauses[0].body.mentions("x"));
    let Ok(Content::Derive { range, .. }) = &problem.statements[2].content else { panic!("not read") };
    assert_eq!(range.variables.iter().map(|variable| &*variable.name).collect::<Vec<_>>(), ["x", "m"]);
}

#[test]
fn a_fault_spoils_only_what_depends_on_it() {
    let problem =
        parse("let g(n) = f(n)\nlet f(n) = (n\n# let\nlet h(n) = n # h\nderive g(n)\nderive h(n)\nlet h(0) = 1");
    let outcomes: Vec<_> = problem.statements.iter().map(|s| (s.line, s.content.is_ok())).collect();
    assert_eq!(outcomes, [(1, false), (2, false), (4, true), (5, false), (6, true), (7, false)]);
    assert_eq!(problem.definitions.keys().collect::<Vec<_>>(), [&Name::from("h")]);
    assert_eq!(problem.definitions["h"].clauses.len(), 1);
}

#[test]
fn nesting_is_limited_but_length_is_not() {
    let nests = [
        ("(", ")"),
        ("-", ""),
        ("2^", ""),
        ("1/", ""),
        ("fib(1)^", ""),
        ("abs(", ")"),
        ("1 + 2/(", ")"),
        ("if(1 < 2 or 1 < 2 and 1 < ", ", 1, 2)"),
        ("not ", ""),
        ("true implies ", ""),
        ("exists k: k < 1 or ", ""),
    ];
    for (before, after) in nests {
        let source = |depth| format!("prove {}1{} = 1", before.repeat(depth), after.repeat(depth));
        let nest = |depth| crate::on_large_stack(|| reading(&source(depth)).remove(0));
        assert!(nest(199).starts_with("prove"), "{before}: {}", nest(199));
        assert!(nest(201).contains("limit of 200") && nest(20_000).contains("limit of 200"), "{before}");
    }
    assert!(matches!(term(&vec!["2n"; 100_000].join(" - ")), Term::Add(terms) if terms.len() == 100_000));
    assert!(reading(&" ".repeat(10_000_001))[0].contains("limit of 10 MB"));
}

#[test]
fn diagnostics() {
    let mut report = String::new();
    for source in include_str!("snapshots/faulty.txt").lines().map(|line| line.replace(" // ", "\n")) {
        writeln!(report, "{source}").unwrap();
        let mut count = 0;
        for statement in parse(&source).statements {
            if let Err(diagnostic) = statement.content {
                count += 1;
                writeln!(report, "  error: {}", diagnostic.message).unwrap();
                for label in diagnostic.labels {
                    writeln!(report, "    [{}] {}", label.span.text(&source).escape_debug(), label.text).unwrap();
                }
                diagnostic.help.iter().for_each(|help| writeln!(report, "    help: {help}").unwrap());
            }
        }
        assert!(count > 0, "`{source}` was accepted");
        report.push('\n');
    }
    insta::assert_snapshot!(report);
}
