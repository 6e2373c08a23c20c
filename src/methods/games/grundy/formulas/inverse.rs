//! Solves "this term has that value" for the choices of a move. A solution is only a candidate.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::logic::{Builtin, Formula, Name, Relation, Substitution, Term};
use crate::solver::tidy::minus_last;
use crate::solver::{Prover, Search};

/// How many of the numbers with one quotient are tried, besides the greatest.
const REMAINDERS: i64 = 6;

/// The term as a polynomial in letters, and what each letter stands for. The normal form would spell out a remainder.
fn in_letters(prover: &mut Prover, term: &Term) -> Search<(Poly, Substitution)> {
    fn hide(term: &Term, hidden: &mut Substitution) -> Term {
        match term {
            Term::Number(_) | Term::Variable(_) => term.clone(),
            Term::Add(_) | Term::Mul(_) | Term::Neg(_) => term.map_children(&mut |child| hide(child, hidden)),
            Term::Div(above, below) if below.as_rational().is_some() => hide(above, hidden) / &**below,
            _ => {
                let known = hidden.iter().find(|(_, meaning)| *meaning == term).map(|(name, _)| name.clone());
                let name = known.unwrap_or_else(|| format!("#{}", hidden.len()).into());
                hidden.insert(name.clone(), term.clone());
                Term::Variable(name)
            }
        }
    }
    let mut hidden = Substitution::new();
    Ok((prover.poly(&hide(term, &mut hidden))?, hidden))
}

fn written(prover: &Prover, poly: &Poly, hidden: &Substitution) -> Term {
    let term = match prover.over_denominator(poly) {
        Term::Div(above, below) => minus_last((*above).clone()) / &*below,
        term => minus_last(term),
    };
    term.substitute(hidden)
}

/// With like terms collected, within functions too.
pub(super) fn collected(prover: &mut Prover, term: &Term) -> Search<Term> {
    let (poly, mut hidden) = in_letters(prover, term)?;
    for meaning in hidden.values_mut() {
        *meaning = meaning.map_children(&mut |child| collected(prover, child).unwrap_or_else(|_| child.clone()));
    }
    Ok(written(prover, &poly, &hidden))
}

/// The value of `name` at which a polynomial of degree one in it is 0.
fn root(prover: &mut Prover, poly: &Poly, hidden: &Substitution, name: &Name) -> Option<Term> {
    let [rest, slope] = <[Poly; 2]>::try_from(poly.coefficients_in(prover.variable(name))).ok()?;
    Some(written(prover, &rest.scale(&-slope.as_constant()?.inverse()), hidden))
}

/// The choices at which all the gaps are 0, if each gap settles one.
pub(super) fn solve(prover: &mut Prover, gaps: &[&Term], choices: &[Name]) -> Search<Option<Vec<Term>>> {
    let mut values = choices.iter().map(Term::from).collect_vec();
    for gap in gaps {
        let known: Substitution = choices.iter().cloned().zip(values.iter().cloned()).collect();
        let (poly, hidden) = in_letters(prover, &gap.substitute(&known))?;
        let solved = choices
            .iter()
            .find_map(|name| Some((name, root(prover, &poly, &hidden, name).filter(|value| !value.mentions(name))?)));
        let Some((name, value)) = solved else { return Ok(None) };
        values = values.iter().map(|term| collected(prover, &term.replace(name, &value))).try_collect()?;
    }
    Ok(Some(values))
}

/// Polynomials in the choices, each of which is 0 at one way for `term` to equal `goal`.
pub(super) fn gaps(prover: &mut Prover, term: &Term, goal: &Term, choices: &[Name]) -> Search<Vec<Term>> {
    let varies = |term: &Term| choices.iter().any(|choice| term.mentions(choice));
    let unmoved = |term: &Term| term.substitute(&choices.iter().map(|name| (name.clone(), 0.into())).collect());
    let (poly, hidden) = in_letters(prover, &(term - goal))?;
    let mut found = Vec::new();
    if !hidden.values().any(varies) {
        found.extend(Some(term - goal).filter(varies));
    }
    for (name, atom) in hidden.iter().filter(|(_, atom)| varies(atom)) {
        let Some(goal) = root(prover, &poly, &hidden, name).filter(|goal| !varies(goal)) else { continue };
        for (inner, goal) in preimages(atom, &goal, unmoved) {
            found.extend(gaps(prover, &inner, &goal, choices)?);
        }
    }
    Ok(found)
}

/// Parts of `atom`, each with a value that may make it equal `goal`. A move is likely to leave a part near its
/// `unmoved` value.
fn preimages(atom: &Term, goal: &Term, unmoved: impl Fn(&Term) -> Term) -> Vec<(Term, Term)> {
    let each = |inner: &Term, values: &[Term]| values.iter().map(|value| (inner.clone(), value.clone())).collect();
    match atom {
        Term::If(choice) => {
            let equations = choice.condition.literals().into_iter().filter_map(|literal| match literal {
                Formula::Compare(left, Relation::Eq, right) => Some((left.clone(), right.clone())),
                _ => None,
            });
            [&choice.then, &choice.otherwise].map(|x| (x.clone(), goal.clone())).into_iter().chain(equations).collect()
        }
        Term::Call(function, arguments) => match (function, &arguments[..]) {
            (Builtin::Mod, [x, modulus]) => {
                let near = unmoved(x) - Term::call(Builtin::Mod, [unmoved(x), modulus.clone()]) + goal;
                each(x, &[near.clone(), &near - modulus, &near + modulus])
            }
            (Builtin::Floor, [Term::Div(x, divisor)]) => {
                let (least, count) = (goal * &**divisor, divisor.as_rational().and_then(|x| x.to_i64()).unwrap_or(1));
                let rests = (0..count.min(REMAINDERS)).map(Term::from).chain([&**divisor - 1]);
                each(x, &rests.map(|rest| &least + rest).collect_vec())
            }
            (Builtin::Floor, [Term::Call(Builtin::Log, x)]) => each(&x[1], &[x[0].pow(goal), x[0].pow(goal + 1) - 1]),
            (Builtin::Valuation, [prime, x]) => each(x, &[unmoved(x) - prime.pow(goal), prime.pow(goal)]),
            (Builtin::Xor, [a, b]) => {
                [(a, b), (b, a)].map(|(x, other)| (x.clone(), Term::xor_all([goal.clone(), other.clone()]))).into()
            }
            _ => arguments.iter().map(|x| (x.clone(), goal.clone())).collect(),
        },
        // What is left once a prime is divided out: the greatest number with that left.
        Term::Div(x, power) if let Term::Pow(prime, _) = &**power => {
            let logarithm = Term::call(Builtin::Log, [(**prime).clone(), unmoved(x) / goal]);
            each(x, &[goal * prime.pow(Term::call(Builtin::Floor, [logarithm]))])
        }
        _ => Vec::new(),
    }
}
