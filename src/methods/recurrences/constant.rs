//! The working for constant coefficients: the characteristic equation, a particular solution, and the constants.

use itertools::Itertools;

use super::sequence::Sequence;
use super::{Found, periodic};
use crate::algebra::{Poly, Quotient};
use crate::kernel::Atom;
use crate::logic::{Formula, Name, Term};
use crate::solver::linear::equation::{Linear, Part, Solved, characteristic};
use crate::solver::linear::exponential;
use crate::solver::linear::exponential::{coefficient_term, mode_term, write};
use crate::solver::linear::roots::{Root, Unsolved, X};
use crate::solver::tidy::times;
use crate::solver::working::{Block, Derivation, Line, Prose, Section, prose};
use crate::solver::{GaveUp, Prover, Search};

/// The recurrence as the solver takes it, if its coefficients are constant and its forcing is exponential.
pub(super) fn read(prover: &mut Prover, sequence: &Sequence, given: &Formula) -> Search<Option<Linear>> {
    let Sequence { n, coefficients, start, .. } = sequence;
    let is_constant = coefficients.iter().all(|c| !prover.term(c).mentions(n));
    let forcing = exponential::read(prover, &sequence.forcing, n, *start).filter(|_| is_constant);
    let Some(forcing) = forcing else { return Ok(None) };
    let initial = sequence.initial(prover, given)?;
    Ok(Some(Linear { coefficients: coefficients.clone(), forcing, start: *start, initial }))
}

pub(super) fn solve(prover: &mut Prover, sequence: &Sequence, linear: &Linear, given: &Formula) -> Search<Found> {
    let solved = match linear.solve() {
        Ok(solved) => solved,
        Err(fault) => {
            let repeating = if fault == Unsolved::ZeroRoot { None } else { periodic::solve(prover, sequence, given)? };
            return repeating.ok_or_else(|| unsolved(prover, linear, fault));
        }
    };
    let parts = [&solved.homogeneous[..], &solved.particular].concat();
    let factors = parts.iter().flat_map(|part| part.coefficient.denominator.factor().factors);
    let factors = factors.map(|factor| factor.base).unique().collect_vec();
    for factor in factors {
        if prover.attempt(given, &prover.term(&factor).differs_from(0), &[])?.is_none() {
            return by_cases(prover, sequence, linear, given, &factor);
        }
    }
    let formula = write(prover, &parts, &sequence.n, linear.start)?;
    let lemma = sequence.verify(prover, given, &formula)?;
    let derivation = prover.working(|prover| {
        let (scheme, term) = (sequence.scheme(given, &formula), &sequence.call.term);
        let result = prover.line(&scheme.hypothesis, &scheme.claim, std::slice::from_ref(&lemma))?;
        working(prover, given, term, &sequence.n, linear, &solved, result)
    });
    Ok(Found { formula, lemma, derivation })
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
    GaveUp::Stuck(format!("the characteristic equation {} {fault}", equation(prover, linear).0))
}

/// The characteristic equation, and its unknown.
fn equation(prover: &Prover, linear: &Linear) -> (Formula, Term) {
    let x = Term::from(&prover.unused(&["x", "t", "z", "w"]));
    let coefficients = characteristic(&linear.coefficients).coefficients_in(X);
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
fn constants(prover: &Prover, letters: &str, count: usize) -> Vec<Term> {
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
    let (start, (equation, x)) = (linear.start, equation(prover, linear));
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
