//! The induction that a student writes for "this sum, product or sequence equals that formula".

use super::unfold::Unfolded;
use super::unfold::{order, unfold};
use super::{Scheme, solution};
use crate::kernel::Goal;
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::working::Block;
use crate::solver::working::{Derivation, Link, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// A recurrence's general clause may start this much later than its order demands.
const MAX_DELAY: i64 = 2;

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let stuck = || GaveUp::Stuck("the induction step is not an identity".to_owned());
    if !matches!(goal.claim, Formula::Compare(_, Relation::Eq, _)) {
        return Err(stuck());
    }
    let mut prover = Prover::new(context);
    for simple in Scheme::candidates(&mut prover, goal)? {
        let Formula::Compare(left, _, right) = &simple.claim else { continue };
        let is_open = |side: &Term| {
            side.contains(|part| matches!(part, Term::Series(_) | Term::Apply(_)) && part.mentions(&simple.n))
        };
        let (open, formula) = match (is_open(left), is_open(right)) {
            (true, false) => (left, right),
            (false, true) => (right, left),
            // A sum of a sequence's terms is unfolded, and the sequence itself left to algebra.
            (true, true) if matches!(left, Term::Series(_)) && !has_series(right) => (left, right),
            (true, true) if matches!(right, Term::Series(_)) && !has_series(left) => (right, left),
            _ => continue,
        };
        let order = if has_series(open) { 1 } else { order(&mut prover, &simple)? };
        let has_call = simple.claim.contains(|part| matches!(part, Term::Apply(_)));
        for delay in 0..=if has_call { MAX_DELAY } else { 0 } {
            let scheme = simple.of_order(order, delay);
            if let Some((step, working)) = step(&mut prover, &scheme, open, formula)? {
                let (lemma, derivation) = scheme.conclude(&mut prover, &step, working, &[])?;
                return solution(&mut prover, goal, &lemma, derivation);
            }
        }
    }
    Err(stuck())
}

fn has_series(term: &Term) -> bool {
    term.contains(|part| matches!(part, Term::Series(_)))
}

fn step(prover: &mut Prover, scheme: &Scheme, open: &Term, formula: &Term) -> Search<Option<(Lemma, Derivation)>> {
    match unfold(prover, scheme, open) {
        Some(unfolded) => step_where(prover, scheme, [open, formula], unfolded, &Formula::Truth(true)),
        None => clause_by_clause(prover, scheme, open, formula),
    }
}

/// The step for a sequence whose clauses take turns, as for even and odd n.
fn clause_by_clause(
    prover: &mut Prover,
    scheme: &Scheme,
    open: &Term,
    formula: &Term,
) -> Search<Option<(Lemma, Derivation)>> {
    let Term::Apply(call) = scheme.shifted(prover, open, scheme.reach) else { return Ok(None) };
    let Some((function, values)) = prover.context.theory.instantiate(&call) else { return Ok(None) };
    let (scope, mut lemmas, mut sections) = (scheme.scope(), Vec::new(), Vec::new());
    for case in &function.cases {
        let applies = case.applies().substitute(&values);
        if prover.holds(&scope, &!applies.clone()) {
            continue;
        }
        let term = prover.write_out(&case.body.substitute(&values));
        let unfolded = Unfolded { term: prover.collect_brackets(&term), reason: prose!["by the recurrence"] };
        let guard = case.matches.substitute(&values).conjuncts().into_iter().filter(|x| !prover.holds(&scope, x));
        let guard = Formula::all(guard);
        let Some((lemma, working)) = step_where(prover, scheme, [open, formula], unfolded, &guard)? else {
            return Ok(None);
        };
        lemmas.push(lemma);
        sections.push(Block::section(prose!["Case ", guard, "."], working));
    }
    Ok(prover
        .attempt(&scheme.given(), &scheme.wanted(), &lemmas)?
        .filter(|_| sections.len() > 1)
        .map(|step| (step, sections)))
}

/// The hypothesis is put into `open` unfolded at the next value, and the result brought to the formula's shape.
fn step_where(
    prover: &mut Prover,
    scheme: &Scheme,
    [open, formula]: [&Term; 2],
    unfolded: Unfolded,
    case: &Formula,
) -> Search<Option<(Lemma, Derivation)>> {
    let mut assumed = unfolded.term.clone();
    for offset in 0..scheme.order {
        let (old, new) = (scheme.shifted(prover, open, offset), scheme.shifted(prover, formula, offset));
        assumed = swap(prover, &assumed, &old, &new)?;
    }
    if assumed == unfolded.term {
        return Ok(None);
    }
    let (first, target) = (scheme.shifted(prover, open, scheme.reach), scheme.shifted(prover, formula, scheme.reach));
    let (scope, given) = (scheme.scope().and(case.clone()), scheme.given().and(case.clone()));
    let Some(algebra) = prover.attempt(&scope, &assumed.equals(&target), &[])? else { return Ok(None) };
    // The search unfolds a call by itself only where it sees at once which clause applies.
    let clauses = if *case == Formula::Truth(true) { None } else { prover.step_down(&first)? };
    let Some(definition) = prover.attempt(&scope, &first.equals(&unfolded.term), clauses.as_slice())? else {
        return Ok(None);
    };
    let hypothesis = prover.establish(&given, &unfolded.term.equals(&assumed), &[])?;
    let lemmas = [definition, hypothesis, algebra];
    let step = prover.prove(&given.implies(scheme.wanted()), &lemmas)?;

    let chain = prover.working(|prover| {
        let mut links = vec![
            Link::equal(unfolded.term, unfolded.reason),
            Link::equal(assumed.clone(), prose!["by the induction hypothesis"]),
        ];
        links.extend(working(prover, &scope, &assumed, &target)?);
        let law = law(prover, &assumed, &target)?;
        links.push(Link::equal(target, prose![law, "the formula at ", scheme.variable() + scheme.reach]));
        Ok(vec![prover.calculation(&given, first, links, &lemmas)])
    });
    Ok(Some((step, chain)))
}

/// The words for a law that the equation of two terms needs beyond algebra, where its atoms tell which.
fn law(prover: &mut Prover, from: &Term, to: &Term) -> Search<&'static str> {
    let gap = prover.poly(&(from - to))?;
    let atoms = Vec::from_iter(gap.variables().into_iter().map(|var| prover.atom_term(var)));
    let count = |function| atoms.iter().filter(|atom| matches!(atom, Term::Call(own, _) if *own == function)).count();
    Ok(match [Builtin::Fib, Builtin::Lucas, Builtin::Binomial].map(count) {
        [(3..), 0, 0] => "by the Fibonacci recurrence, ",
        [0, (3..), 0] => "by the Lucas recurrence, ",
        [0, 0, 3] if gap.terms().len() == 3 && gap.degree() == 1 => "by Pascal's rule, ",
        _ => "",
    })
}

/// Puts `new` for each part of `term` that equals `old` once multiplied out.
fn swap(prover: &mut Prover, term: &Term, old: &Term, new: &Term) -> Search<Term> {
    Ok(prover.spellings(&term.integer(), old)?.iter().fold(term.clone(), |term, part| term.swap(part, new)))
}

/// The line that lets a reader check the algebra: the common factor taken out, or all collected.
fn working(prover: &mut Prover, scope: &Formula, from: &Term, to: &Term) -> Search<Option<Link>> {
    let is_rational = |term: &Term| crate::solver::matching::atoms(&term.integer()).is_empty();
    if !is_rational(from) || !is_rational(to) {
        return Ok(None);
    }
    let (from_poly, to_poly) = (prover.poly(from)?, prover.poly(to)?);
    let (sum, goal) = (prover.quotient(&from_poly)?, prover.quotient(&to_poly)?);
    let mut shared = goal.numerator.clone();
    if let Term::Add(parts) = from {
        for part in parts.iter() {
            let part = prover.poly(part)?;
            shared = shared.gcd(&prover.quotient(&part)?.numerator);
        }
    }
    let rest = sum.numerator.divide(&shared).filter(|rest| shared.degree() > 0 && rest.degree() > 1);
    let (line, reason) = match rest {
        Some(rest) => {
            let (whole, content) = (rest.primitive(), crate::algebra::Number::from(rest.content()));
            let outside = crate::algebra::Quotient { numerator: shared.scale(&content), denominator: sum.denominator };
            let line = match prover.factored_quotient(&outside) {
                Term::Div(top, bottom) => &*top * prover.term(&whole) / &*bottom,
                factor => factor * prover.term(&whole),
            };
            (line, "taking out the common factor")
        }
        None if sum.denominator.degree() == 0 => (prover.term(&from_poly), "multiplying out"),
        None => (prover.factored_quotient(&sum), "over one denominator"),
    };
    if line == *to || line == *from {
        return Ok(None);
    }
    let proved = prover.attempt(scope, &from.equals(&line), &[])?;
    Ok(proved.map(|_| Link::equal(line, prose![reason])))
}
