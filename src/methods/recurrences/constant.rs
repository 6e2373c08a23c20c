//! The working for constant coefficients: the characteristic equation, a particular solution, and the constants.

use itertools::Itertools;

use super::sequence::Sequence;
use super::{Found, periodic, radicals};
use crate::algebra::{Poly, Quotient};
use crate::kernel::Atom;
use crate::logic::{Formula, Name, Term};
use crate::solver::linear::equation::{Linear, Part, Solved, characteristic};
use crate::solver::linear::exponential;
use crate::solver::linear::exponential::{coefficient_term, mode_term, write};
use crate::solver::linear::roots::{Root, Unsolved, X};
use crate::solver::tidy::times;
use crate::solver::working::{Block, Derivation, Line, Prose, Section, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search};

/// The recurrence as the solver takes it, if its coefficients are constant and its forcing is exponential.
pub(super) fn read(prover: &mut Prover, sequence: &Sequence, given: &Formula) -> Search<Option<Linear>> {
    let Sequence { n, coefficients, start, .. } = sequence;
    let is_constant = coefficients.iter().all(|c| !prover.term(c).mentions(n));
    let forcing = exponential::read(prover, &sequence.forcing, n, *start).filter(|_| is_constant);
    let Some(forcing) = forcing else { return Ok(None) };
    let initial = sequence.initial(prover, given)?;
    Ok(Some(Linear { coefficients: coefficients.clone(), forcing, start: *start, initial }))
}

/// A formula for the part of a solution whose roots are not plain numbers.
pub(super) struct Remainder {
    pub formula: Term,
    /// It holds where none of these vanishes.
    pub divisors: Vec<Poly>,
    pub kind: Kind,
}

pub(super) enum Kind {
    Periodic(periodic::Classes),
    Radicals(radicals::Pair),
}

pub(super) fn solve(prover: &mut Prover, sequence: &Sequence, linear: &Linear, given: &Formula) -> Search<Found> {
    let (n, start) = (&sequence.n, linear.start);
    let (solved, remainder) = match linear.solve() {
        Ok(solved) => (solved, None),
        Err(fault) => {
            let solved = linear.solve_in_part().map_err(|fault| unsolved(prover, linear, fault))?;
            let remainder = match periodic::solve(prover, &solved.rest, n, start)? {
                None => radicals::solve(prover, given, &solved.rest, n, start)?,
                found => found,
            };
            (solved, Some(remainder.ok_or_else(|| unsolved(prover, linear, fault))?))
        }
    };
    let parts = [&solved.homogeneous[..], &solved.particular].concat();
    let divisors = parts.iter().map(|part| &part.coefficient).chain(&solved.rest.initial).map(|x| &x.denominator);
    let divisors = divisors.chain(remainder.iter().flat_map(|remainder| &remainder.divisors));
    for factor in divisors.flat_map(|x| x.factor().factors).map(|factor| factor.base).unique().collect_vec() {
        if prover.attempt(given, &prover.term(&factor).differs_from(0), &[])?.is_none() {
            return by_cases(prover, sequence, linear, given, &factor);
        }
    }
    let plain = write(prover, &parts, n, start)?;
    let (formula, lemma) = match &remainder {
        Some(remainder) => verify(prover, sequence, given, &plain, remainder)?,
        None => (plain.clone(), sequence.verify(prover, given, &plain)?),
    };
    let derivation = prover.working(|prover| {
        let (scheme, term) = (sequence.scheme(given, &formula), &sequence.call.term);
        let result = prover.line(&scheme.hypothesis, &scheme.claim, std::slice::from_ref(&lemma))?;
        match &remainder {
            Some(remainder) => Ok(working_in_part(prover, sequence, linear, &solved, &plain, remainder, result)),
            None => working(prover, given, term, n, linear, &solved, result),
        }
    });
    Ok(Found { formula, lemma, derivation })
}

/// The plain part obeys the recurrence, and the remainder obeys it without its forcing.
fn verify(
    prover: &mut Prover,
    sequence: &Sequence,
    given: &Formula,
    plain: &Term,
    rest: &Remainder,
) -> Search<(Term, Lemma)> {
    let formula = plain + &rest.formula;
    let (scope, forcing) = (sequence.scheme(given, &formula).scope(), prover.term(&sequence.forcing));
    let first = sequence.obeyed_by(plain, &forcing, prover);
    let second = sequence.obeyed_by(&rest.formula, &0.into(), prover);
    let [Formula::Compare(a, _, b), Formula::Compare(c, _, d)] = [&first, &second] else { return Err(GaveUp::Budget) };
    let lemmas = [
        prover.prove(&scope.implies(first.clone()), &[])?,
        match &rest.kind {
            Kind::Periodic(classes) => classes.prove(prover, given, &scope, &sequence.n, &second)?,
            Kind::Radicals(pair) => pair.obeys(prover, given, &scope, sequence, &second)?,
        },
        prover.law([a, b, c, d], |[a, b, c, d]| a.equals(&b).and(c.equals(&d)).implies((a + c).equals(b + d)))?,
    ];
    Ok((formula.clone(), sequence.follow(prover, given, &formula, &lemmas)?))
}

fn working_in_part(
    prover: &mut Prover,
    sequence: &Sequence,
    linear: &Linear,
    solved: &Solved,
    plain: &Term,
    remainder: &Remainder,
    result: Line,
) -> Derivation {
    let (n, start, (whole, x)) = (&sequence.n, i64::from(linear.start), equation(prover, &linear.coefficients));
    let mut body = vec![Block::Aim(whole)];
    if !solved.roots.is_empty() {
        let roots = Prose::list(solved.roots.iter().map(|root| prover.term(&root.value)), "and");
        let others = equation(prover, &solved.rest.coefficients).0;
        body.push(Block::Paragraph(prose!["Its roots are ", roots, ", and those of ", others, "."]));
    }
    let mut steps = vec![Section { title: prose!["Write the characteristic equation."], body }];
    let mut rest = sequence.call.term.clone();
    if !plain.is_zero() {
        let named = Term::apply(&prover.unused(&["h", "g", "u", "v"]), n);
        let values = (start..).zip(&solved.rest.initial);
        let values = values.map(|(index, value)| named.replace(n, index).equals(coefficient_term(prover, value)));
        let sources = match (solved.particular.is_empty(), solved.roots.is_empty()) {
            (true, _) => "Split off the powers of the roots that are known, fitted to the first values.",
            (_, true) => "Split off a particular solution, shaped like the added term.",
            _ => "Split off a particular solution and the powers of the roots that are known.",
        };
        let body = vec![
            Block::Aim(rest.equals(plain + &named)),
            Block::Paragraph(prose![
                "Here ",
                &named,
                " has the other roots, and starts from ",
                Prose::list(values, "and"),
                "."
            ]),
        ];
        steps.push(Section { title: prose![sources], body });
        rest = named;
    }
    steps.push(match &remainder.kind {
        Kind::Periodic(classes) => classes.working(prover, &rest, n, &x),
        Kind::Radicals(pair) => pair.working(prover, &rest),
    });
    vec![Block::Steps(steps), result.into()]
}

/// Where a denominator vanishes, two roots meet and the solution takes another form.
fn by_cases(prover: &mut Prover, sequence: &Sequence, linear: &Linear, given: &Formula, zero: &Poly) -> Search<Found> {
    let advice = || GaveUp::Stuck(format!("the formula needs the condition {}", prover.term(zero).differs_from(0)));
    let solve_for = |var| matches!(prover.atom(var), Atom::Variable(_)).then_some(var).zip(zero.root_in(var));
    let (var, value) = zero.variables().into_iter().find_map(solve_for).ok_or_else(advice)?;
    let (condition, advice) = (prover.atom_term(var).equals(prover.term(&value)), advice());
    let there = |polys: &[Poly]| polys.iter().map(|poly| poly.substitute(var, &value)).collect_vec();
    let Atom::Variable(name) = prover.atom(var).clone() else { return Err(advice) };
    let forcing = prover.term(&sequence.forcing).replace(&name, prover.term(&value));
    let forcing = prover.poly(&forcing)?;
    let special = Linear {
        coefficients: there(&linear.coefficients),
        forcing: exponential::read(prover, &forcing, &sequence.n, linear.start).ok_or(advice.clone())?,
        start: linear.start,
        initial: there(&linear.initial),
    };
    let special = solve(prover, sequence, &special, &given.and(condition.clone())).map_err(|_| advice)?;
    let usual = solve(prover, sequence, linear, &given.and(!condition.clone()))?;
    let formula = Term::conditional(condition.clone(), special.formula, usual.formula);
    let statement = sequence.scheme(given, &formula).statement();
    let lemma = prover.prove(&statement, &[special.lemma, usual.lemma])?;
    let derivation = vec![
        Block::section(prose!["Case ", !condition.clone(), "."], usual.derivation),
        Block::section(prose!["Case ", condition, "."], special.derivation),
    ];
    Ok(Found { formula, lemma, derivation })
}

pub(super) fn unsolved(prover: &Prover, linear: &Linear, fault: Unsolved) -> GaveUp {
    GaveUp::Stuck(format!("the characteristic equation {} {fault}", equation(prover, &linear.coefficients).0))
}

/// The characteristic equation, and its unknown.
pub(super) fn equation(prover: &Prover, coefficients: &[Poly]) -> (Formula, Term) {
    let x = Term::from(&prover.unused(&["x", "t", "z", "w"]));
    let coefficients = characteristic(coefficients).coefficients_in(X);
    let powers = (0..coefficients.len() as i64).map(|k| if k == 0 { 1.into() } else { x.pow(k) }).collect_vec();
    (prover.combination(coefficients.iter().zip(powers).rev()).equals(0), x)
}

fn describe(prover: &Prover, roots: &[Root]) -> Prose {
    let each = roots.iter().map(|Root { value, multiplicity }| match multiplicity {
        1 => prose![prover.term(value)],
        2 => prose![prover.term(value), " (twice)"],
        _ => prose![prover.term(value), format!(" ({multiplicity} times)")],
    });
    prose![if roots.len() == 1 { "Its root is " } else { "Its roots are " }, Prose::list(each, "and"), "."]
}

/// Letters for unknown constants that mean nothing else.
pub(super) fn constants(prover: &Prover, letters: &str, count: usize) -> Vec<Term> {
    let free = letters.chars().map(String::from).filter(|letter| *prover.unused(&[letter]) == **letter).collect_vec();
    let numbered = |place: usize| Term::from(&prover.unused(&[&format!("{}{}", &letters[..1], place + 1)]));
    (0..count).map(|place| if count <= free.len() { Term::variable(&free[place]) } else { numbered(place) }).collect()
}

pub(super) fn working(
    prover: &mut Prover,
    given: &Formula,
    term: &Term,
    n: &Name,
    linear: &Linear,
    solved: &Solved,
    result: Line,
) -> Search<Derivation> {
    let (start, (equation, x)) = (linear.start, equation(prover, &linear.coefficients));
    if let Formula::Compare(polynomial, ..) = &equation {
        let factor = |root: &Root| (&x - prover.term(&root.value)).pow(i64::from(root.multiplicity));
        let factored = polynomial.equals(Term::mul_all(solved.roots.iter().map(factor)));
        prover.line(given, &factored, &[])?;
    }
    let combination = |prover: &Prover, letters: &[Term], parts: &[Part<Quotient>]| {
        let each = letters.iter().zip(parts);
        Term::add_all(each.map(|(letter, part)| mode_term(prover, letter.clone(), &part.mode, n, start)))
    };
    let values = |prover: &Prover, letters: &[Term], parts: &[Part<Quotient>]| {
        let each = letters.iter().zip(parts);
        Prose::list(each.map(|(letter, part)| letter.equals(coefficient_term(prover, &part.coefficient))), "and")
    };
    let body = vec![Block::Aim(equation), Block::Paragraph(describe(prover, &solved.roots))];
    let mut steps = vec![Section { title: prose!["Solve the characteristic equation."], body }];

    let particular = write(prover, &solved.particular, n, start)?;
    if !solved.particular.is_empty() {
        let parts = solved.particular.iter().rev().cloned().collect_vec();
        let letters = constants(prover, "PQRUVW", parts.len());
        let resonant = solved.roots.iter().filter(|root| parts.iter().any(|part| part.mode.base == root.value));
        let mut body = Vec::new();
        for Root { value, multiplicity } in resonant {
            let (root, factor) = (prover.term(value), Term::from(n).pow(i64::from(*multiplicity)));
            let part = if root.is_one() { prose!["the polynomial"] } else { prose!["the term in ", root.pow(n)] };
            body.push(Block::Paragraph(prose!["As ", root, " is a root, ", part, " takes a factor ", factor, "."]));
        }
        let (trial, found) = (combination(prover, &letters, &parts), values(prover, &letters, &parts));
        body.push(Block::Paragraph(prose![
            "Try ",
            trial,
            " in the recurrence, and compare coefficients: ",
            found,
            "."
        ]));
        steps.push(Section { title: prose!["Find a particular solution, shaped like the added term."], body });
    }

    let letters = constants(prover, "ABCDEG", solved.homogeneous.len());
    let general = term.equals(combination(prover, &letters, &solved.homogeneous) + &particular);
    steps.push(Section { title: prose!["Write the general solution."], body: vec![Block::Aim(general)] });

    let mut body = Vec::new();
    for (index, value) in (start..).zip(&linear.initial) {
        let weights = solved.homogeneous.iter().map(|part| part.mode.at(index, start)).collect_vec();
        let weighted = weights.iter().zip(&letters).filter(|(weight, _)| !weight.is_zero());
        let left = Term::add_all(weighted.map(|(weight, letter)| times(prover.term(weight), letter.clone())));
        let left = left + prover.tidy(&particular.replace(n, i64::from(index)))?;
        let at = Term::from(n).equals(i64::from(index));
        body.push(Block::Paragraph(prose!["At ", at, ": ", left.equals(prover.term(value)), "."]));
    }
    body.push(Block::Paragraph(prose!["So ", values(prover, &letters, &solved.homogeneous), "."]));
    body.push(result.into());
    let title = if letters.len() == 1 {
        "Fit the constant to the first value."
    } else {
        "Fit the constants to the first values."
    };
    steps.push(Section { title: prose![title], body });
    Ok(vec![Block::Steps(steps)])
}
