//! The induction that a student writes for "d divides f(n)": f(n + 1) = c f(n) + d g(n).

use itertools::Itertools;

use super::remainders::{Division, leaf, mod_terms, modulo, rewrite};
use super::successor::{Successor, substitute, successors};
use super::{Argument, Multiple, has_integer_coefficients, stuck};
use crate::algebra::{Number, Poly};
use crate::derivation::{Block, Derivation, Link, Prose, prose};
use crate::induction::Scheme;
use crate::kernel::{Atom, Axiom, Goal};
use crate::prover::board::{Board, bracketed};
use crate::prover::{Lemma, Prover, Search};
use crate::syntax::{Formula, Relation, Term};

/// How many inductions may lie inside the first.
const MAX_NESTING: u32 = 2;
/// A range that skips more values than this is left to the table of remainders.
const MAX_STRIDE: i64 = 4;

pub(super) fn prove(board: &mut Board, goal: &Goal) -> Search<Argument> {
    if let Some(multiple) = Multiple::of(&goal.claim) {
        return of_multiple(board, goal, &multiple);
    }
    // x mod m = r
    let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return Err(stuck()) };
    let (x, modulus) = mod_terms(&goal.claim).pop().filter(|(x, m)| modulo(x, *m) == *left).ok_or_else(stuck)?;
    board.prover.poly(right)?.to_i64().filter(|remainder| (0..modulus).contains(remainder)).ok_or_else(stuck)?;
    let multiple = Multiple { divisor: modulus.into(), dividend: &x - right };
    let divides = Goal { claim: multiple.formula(), range: goal.range.clone() };
    let (lemma, mut derivation) = of_multiple(board, &divides, &multiple)?;
    let unique = Division::default().unique(&mut board.prover, modulus)?;
    let unique = board.prover.instance(&unique, &[("x".into(), x), ("r".into(), right.clone())].into())?;
    derivation.insert(0, Block::Paragraph(prose!["The claim is that ", divides.claim, "."]));
    let hypothesis = board.prover.context.theory.duties(goal)?.hypothesis;
    Ok((board.prover.conjoin(&hypothesis.implies(goal.claim.clone()), &[lemma, unique])?, derivation))
}

fn of_multiple(board: &mut Board, goal: &Goal, multiple: &Multiple) -> Search<Argument> {
    for simple in Scheme::candidates(board, goal)? {
        let n = simple.variable();
        if multiple.divisor.mentions(&simple.n) {
            continue;
        }
        for reach in 1..=MAX_STRIDE {
            let later = simple.hypothesis.replace(&simple.n, &n + reach).and(n.at_least(&simple.first));
            if board.attempt(&later, &simple.hypothesis, &[])?.is_none() {
                continue;
            }
            // A polynomial that needs many inductions is quicker by its remainders.
            let is_polynomial = crate::prover::matching::atoms(&goal.claim).is_empty();
            let nesting = if is_polynomial { 1 } else { MAX_NESTING };
            match induct(board, &Scheme { reach, ..simple.clone() }, multiple, nesting) {
                Ok(argument) => return Ok(argument),
                Err(_) => break,
            }
        }
    }
    Err(stuck())
}

/// The choices of c for which c f(n) cancels a term of f(n + 1), best first, each with what is left.
fn multipliers(now: &Poly, next: &Poly, advance: impl Fn(&Poly) -> Poly, divisor: &Poly) -> Vec<(Poly, Poly)> {
    let ratios = now.terms().iter().flat_map(|(monomial, c)| {
        let part = Poly::term(monomial.clone(), Number::one());
        let alike = next.terms().iter().find(|(other, _)| other == monomial).map(|(_, d)| Poly::from(d / c));
        advance(&part).divide(&part).into_iter().chain(alike)
    });
    let choices = ratios.filter(has_integer_coefficients).unique().map(|c| {
        let rest = next - &c * now;
        (c, rest)
    });
    let cost = |(c, rest): &(Poly, Poly)| {
        (quotient(rest, divisor).is_none(), rest.degree(), rest.terms().len(), c.leading_coefficient().abs())
    };
    choices.sorted_by_cached_key(cost).collect()
}

fn quotient(poly: &Poly, divisor: &Poly) -> Option<Poly> {
    poly.divide(divisor).filter(has_integer_coefficients)
}

fn induct(board: &mut Board, scheme: &Scheme, multiple: &Multiple, nesting: u32) -> Search<Argument> {
    let Multiple { divisor, dividend } = multiple;
    let (now, d, scope) = (board.prover.poly(dividend)?, board.prover.poly(divisor)?, scheme.scope());
    if d.is_zero() || d == Poly::one() || !has_integer_coefficients(&now) || quotient(&now, &d).is_some() {
        return Err(stuck());
    }
    let atoms = successors(board, &scope, &scheme.n, scheme.reach, &now.variables())?;
    let n = board.prover.variable(&scheme.n);
    let advance = |poly: &Poly| {
        substitute(poly, |var| match atoms.iter().find(|successor| successor.atom == var) {
            Some(successor) => Some(successor.next.clone()),
            None => (var == n).then(|| Poly::from(n) + Poly::from(scheme.reach)),
        })
    };
    let next = advance(&now);
    let (c, rest) = multipliers(&now, &next, advance, &d).into_iter().next().ok_or_else(stuck)?;

    let (mut lemmas, mut derivation) = (Vec::new(), Vec::new());
    let (outside, inside, reason) = if let Some(inside) = quotient(&rest, &d) {
        (divisor.clone(), inside, None)
    } else {
        let common = d.to_i64().map_or(Number::one(), |d| rest.content().gcd(&d.into()).into());
        let common = common * Number::from(rest.leading_coefficient().sign() as i64);
        let inside = rest.scale(&common.inverse());
        let inner = Multiple {
            divisor: board.prover.term(&d.scale(&common.abs().inverse())),
            dividend: board.prover.term(&inside),
        };
        // The bracket of a polynomial is simpler; that of a recurrence need not be.
        let is_sequence = |atom: &Successor| matches!(board.prover.atom(atom.atom), Atom::Apply(..) | Atom::Call(..));
        let nesting = nesting.checked_sub(1).filter(|_| !atoms.iter().any(is_sequence)).ok_or_else(stuck)?;
        let (lemma, working) = induct(board, &Scheme { claim: inner.formula(), ..scheme.clone() }, &inner, nesting)?;
        lemmas.push(lemma);
        if common.sign().is_lt() {
            lemmas.push(board.prover.axiom(Axiom::Integer(-(leaf(&inner.dividend / &inner.divisor, 1))))?);
        }
        derivation.push(Block::section(prose!["Lemma: ", inner.formula(), "."], working));
        (Term::from(&common), inside, Some(inner))
    };
    let (times, bracket) = (board.prover.term(&c), board.prover.term(&inside));
    let (whole, part) = if reason.is_some() { (0.into(), &outside * &bracket) } else { (bracket.clone(), 0.into()) };
    let integers = Formula::all([times.integer(), whole.integer(), divisor.integer()]);
    lemmas.push(match board.attempt(&scope, &integers, &[])? {
        Some(lemma) => lemma,
        None => {
            board.prover.study(&scope, &integers)?;
            board.prover.prove(&scope.implies(integers), &[])?
        }
    });

    let later = scheme.shifted(board, dividend, scheme.reach);
    let regrouped = [multiple_of(&times, dividend), multiple_of(&outside, &bracket)];
    let regrouped = regrouped.into_iter().filter(|term| !term.is_zero()).collect_vec();
    let regrouped = if regrouped.len() > 1 { bracketed(regrouped) } else { Term::add_all(regrouped) };
    let expanded = board.prover.term(&next);
    let equations = atoms.iter().map(|atom| atom.lemma.clone()).collect_vec();
    lemmas.push(board.establish(&scope, &later.equals(&regrouped), &equations)?);
    lemmas.push(rewrite(&mut board.prover, &later, &regrouped, |x| Formula::Divides(divisor.clone(), x.clone()))?);
    let rule = combination_rule(&mut board.prover, divisor)?;
    let instance = |prover: &mut Prover, values: [&Term; 4]| {
        let with = ["c", "x", "g", "y"].into_iter().zip(values).chain([("d", divisor)]);
        prover.instance(&rule, &with.map(|(name, value)| (name.into(), value.clone())).collect())
    };
    lemmas.push(instance(&mut board.prover, [&times, dividend, &whole, &part])?);
    let step = board.prover.prove(&scheme.given().implies(scheme.wanted()), &lemmas)?;

    let mut background = Vec::new();
    for base in scheme.bases(board)?.iter().filter(|_| d.degree() > 0) {
        let value = board.prover.poly(&dividend.replace(&scheme.n, base))?;
        let Some(factor) = quotient(&value, &d).map(|factor| board.prover.term(&factor)) else { continue };
        let zero = Term::from(0);
        background.push(instance(&mut board.prover, [&zero, &zero, &factor, &zero])?);
    }
    let mut links = vec![Link::equal(expanded, prose![]), Link::equal(regrouped, prose![])];
    links.retain(|link| link.term != later);
    links.dedup_by(|a, b| a.term == b.term);
    let mut working = definitions(board, &atoms);
    working.extend([Block::Chain { first: later, links }, Block::Paragraph(conclusion(multiple, &c, &rest, reason))]);
    let (lemma, proof) = scheme.conclude(board, &step, working, &background)?;
    derivation.extend(proof);
    Ok((lemma, derivation))
}

/// The recurrences that the step uses; the laws of powers go without saying.
fn definitions(board: &Board, atoms: &[Successor]) -> Derivation {
    let sequences = atoms.iter().take(1).filter(|atom| matches!(atom.later, Term::Apply(_) | Term::Call(..)));
    let equations = sequences.filter_map(|atom| atom.equation(&board.prover));
    equations.map(|equation| Block::Paragraph(prose!["By the recurrence, ", equation, ". So"])).collect()
}

fn multiple_of(factor: &Term, term: &Term) -> Term {
    match (factor, term) {
        _ if factor.is_zero() || term.is_zero() => 0.into(),
        (Term::Neg(size), _) => -multiple_of(size, term),
        (_, Term::Neg(size)) => -multiple_of(factor, size),
        _ => factor * term,
    }
}

fn conclusion(Multiple { divisor, dividend }: &Multiple, c: &Poly, rest: &Poly, lemma: Option<Multiple>) -> Prose {
    let assumed = prose!["By the induction hypothesis ", divisor, " divides ", dividend];
    match lemma {
        Some(lemma) => prose![
            assumed,
            ", and by the lemma ",
            lemma.divisor,
            " divides ",
            lemma.dividend,
            ". So ",
            divisor,
            " divides both parts, and their sum."
        ],
        None if c.is_zero() => prose!["This is a multiple of ", divisor, "."],
        None if rest.is_zero() => prose![assumed, ", so it divides this too."],
        None => prose![assumed, ". The other part is a multiple of ", divisor, ", so the whole is too."],
    }
}

/// If d divides x and y, it divides cx + dg + y. A number stands for d in the lemma itself.
fn combination_rule(prover: &mut Prover, divisor: &Term) -> Search<Lemma> {
    let [c, x, g, y] = ["c", "x", "g", "y"].map(Term::variable);
    let d = if divisor.free_variables().is_empty() { divisor.clone() } else { Term::variable("d") };
    let divides = |x: &Term| Formula::Divides(d.clone(), x.clone());
    let (total, unit) = (&c * &x + &d * &g + &y, &d / &d);
    let given = Formula::all([d.integer(), c.integer(), g.integer(), divides(&x), divides(&y)]);
    let lemmas = [
        prover.axiom(Axiom::Integer(&c * (&x / &d) + &g * &unit + &y / &d))?,
        rewrite(prover, &d, &0.into(), |d| (d / d).integer())?,
        rewrite(prover, &unit, &1.into(), Term::integer)?,
        prover.prove(&d.differs_from(0).implies(unit.equals(1)), &[])?,
        prover.prove(&Formula::all([&d, &x, &y].map(|z| z.equals(0))).implies(total.equals(0)), &[])?,
    ];
    let rule = given.implies(divides(&total));
    let cases = [d.equals(0), d.differs_from(0)].map(|case| prover.conjoin(&case.implies(rule.clone()), &lemmas));
    prover.conjoin(&rule, &cases.into_iter().collect::<Search<Vec<_>>>()?)
}
