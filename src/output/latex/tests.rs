use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Math;
use super::terms::name;
use crate::language::testing::{formula, term};
use crate::language::tests::{DEFINITIONS, terms};
use crate::logic::{Builtin, Series, Term};

const TERMS: &[&str] = &[
    "n(n + 1)(2n + 1)/6",
    "-x^2 + (-x)^2 - (a - b) - (-c) + 0.25",
    "2*3^n*(1/2)*x",
    "(1/2)^(n/2) + (x^2)^3 + x^y^z",
    "alpha*x + Gamma1^2 + omicron + Alpha + phi^n",
    "(n + 1)!*n!*k + (n!)^2",
    "binomial(2n, n)^2 + rising(x + 1, k)^2 + falling(x, 3)",
    "fib(n + 1)^2 + lucas(n) + harmonic(2n) + bernoulli(12) + faulhaber(k, x)",
    "floor(n/2) + ceil(x) + abs(abs(x) - 1) + sqrt(5)^n",
    "min(a, b) + gcd(a, max(b, 1)) + xor(a, b) + ((a + b) mod 7)",
    "(7 mod (2*3)) + (x mod (a/b)) + xor(2a, 2b)",
    "numerator(x) + valuation(5, n!) + digitsum(10, n)",
    "2 sum(sum(i*j + 1, j = 1..i), i = 1..n) + sum(i, i = 1..n)*x + prod(i, i = 1..n)^2",
    "if(x = 1, n, if(x = 0, 1, (x^n - 1)/(x - 1)))",
    "let c = 2 let f(x) = x let total(x, y) = x let my_sum(x) = x\nc*(n + 1) + f(n) + total(1, 2) + my_sum(n)",
    "root(3, x)^2 + (x + 1)^(2/3) + lcm(a, b) + totient(n) + mobius(n)",
    "sum(k, k = 1..n, k is odd) + prod(d, d | n) + 2 count(k = 1..n, 3 | k) + count(d | n, d < 5 or d is odd)",
];

const FORMULAS: &[&str] = &[
    "1 <= k < n and k != 2",
    "3 | n or not 2 | n + 1",
    "a = b (mod m) implies a != b + 1 (mod m)",
    "(n in 1..10 or n is prime) and n is not square iff not (x > 0 and x is integer)",
    "(a = 1 implies b = 1) implies a = (b mod 2)",
    "game Nim(a, b) { move (a - 1, b) }\nNim(m, n) is losing",
    "(exists a, b: n = 3a + 5b) iff not exists k in 1..n: forall real x, integer m: x^2 > k*m",
];

#[test]
fn every_construction_is_set_as_in_a_textbook() {
    let terms = TERMS.iter().map(|text| (text, Math::from(&term(text))));
    let formulas = FORMULAS.iter().map(|text| (text, Math::from(&formula(text))));
    insta::assert_snapshot!(terms.chain(formulas).map(|(text, math)| format!("{text}\n    {math}")).join("\n"));
}

#[test]
fn a_name_is_never_a_command() {
    assert_eq!(name("input", "mathit").to_string(), r"\mathit{input}");
    assert_eq!(name(r"\input{x}%", "mathit").to_string(), r"\text{\textbackslash{}input\{x\}\%}");
    assert_eq!(name("a_b_c", "mathit").to_string(), r"\text{a\_b\_c}");
}

#[test]
fn a_long_numerator_is_broken_before_its_signs() {
    let long = term(&format!("n({})/7", (2..20).map(|k| format!("{k}n^{k}")).join(" + ")));
    let lines = Math::from(&long).lines(40);
    assert!(lines[0].starts_with(r"\frac{1}{7}n(2n^{2} + 3n^{3}"), "{lines:?}");
    assert!(lines.len() > 2 && lines[1..].iter().all(|line| line.starts_with("+ ")), "{lines:?}");
    assert_eq!(lines.join(" "), Math::from(&long).to_string());
}

/// The term without the notation that is written but not read, such as cases, rising powers and `e_1`.
fn readable(term: &Term) -> Term {
    use Builtin::{Bernoulli, Digitsum, Falling, Faulhaber, Gcd, Mobius, Rising, Totient, Valuation, Xor};
    match term.map_children(&mut readable) {
        Term::Call(Rising | Falling | Faulhaber | Valuation | Digitsum | Xor, arguments) => Term::Call(Gcd, arguments),
        Term::Call(Builtin::Stirling1 | Builtin::Stirling2 | Builtin::Log, arguments) => Term::Call(Gcd, arguments),
        Term::Call(Bernoulli | Totient | Mobius, index) => Term::Call(Builtin::Fib, index),
        Term::Variable(name) if &*name == "e1" => Term::variable("y"),
        Term::Series(series) if &*series.index == "e1" => Series { index: "y".into(), ..(*series).clone() }.into(),
        Term::If(choice) => choice.then.clone(),
        // A fraction as an exponent is read as a root.
        Term::Pow(base, exponent) if exponent.as_rational().is_some_and(|x| !x.is_integer()) => (*base).clone(),
        Term::Call(Builtin::Bounded, x) if x[1].is_one() => x[0].clone(),
        other => other,
    }
}

/// A long quotient is set as a product with a reciprocal, so products are compared by their factors.
fn factors(term: &Term) -> Vec<Term> {
    let sorted = |term: &Term| Term::mul_all(factors(term).into_iter().sorted_by_key(|x| format!("{x:?}")));
    match term {
        Term::Mul(parts) => parts.iter().flat_map(factors).collect(),
        Term::Div(top, bottom) => [factors(top), vec![Term::Div(Term::from(1).into(), sorted(bottom).into())]].concat(),
        _ => vec![term.map_children(&mut |child| sorted(child))],
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_set_reads_back_as_the_same_term(original in terms().prop_map(|term| readable(&term))) {
        let code = Math::from(&original).to_string();
        let read = term(&format!("{DEFINITIONS}${code}$ for real n, x, y, i, alpha"));
        let [original, read] = [original, read].map(|term| factors(&Term::Neg(term.into())));
        prop_assert_eq!(read, original, "{}", code);
    }
}
