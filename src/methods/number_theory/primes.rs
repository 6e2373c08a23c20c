//! What `is prime` means: a number with a proper divisor is not prime, and one that is not prime is a product.

use itertools::Itertools;

use super::factors::{halves, with_least_bases};
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Domain, Formula, Property, Range, Substitution, Term, Variable, fresh_name};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Multiple, Prover, Search, Solution, refute};

/// What one candidate for a divisor may cost.
const STEPS: u64 = 10_000_000;

/// A claim of so few characters needs no working, if a little algebra shows it.
const PLAIN_LENGTH: usize = 12;

fn stuck() -> GaveUp {
    GaveUp::stuck("no proper divisor was found")
}

fn is_prime(x: &Term) -> Formula {
    Formula::Is(x.clone(), Property::Prime)
}

/// The x of `x is not prime`.
fn denied(formula: &Formula) -> Option<Term> {
    if let Formula::Is(x, Property::Prime) = !formula.clone() { Some(x) } else { None }
}

pub(crate) fn proper_divisor(context: Context, goal: &Goal) -> Search<Solution> {
    let (x, mut prover) = (denied(&goal.claim).ok_or_else(stuck)?, Prover::new(context));
    let given = context.theory.duties(goal)?.hypothesis;
    let pairs = halves(&prover.poly(&with_least_bases(&prover.inline(&x)))?)
        .into_iter()
        .map(|pair| pair.map(|half| prover.term(&half)));
    let as_product = pairs
        .collect_vec()
        .into_iter()
        .find_map(|pair| context.lend(STEPS, |_| by_factors(&mut prover, goal, &x, &pair)).ok());
    let (lemmas, derivation) = as_product
        .or_else(|| {
            let mut divisors = candidates(&given, &x).into_iter();
            divisors.find_map(|d| context.lend(STEPS, |_| by_divisor(&mut prover, goal, &x, &d)).ok())
        })
        .ok_or_else(stuck)?;
    let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// The divisors that the conditions name, small primes, the letters of x, and b^m ± 1 beside a power of b^m.
fn candidates(given: &Formula, x: &Term) -> Vec<Term> {
    let mut roots = Vec::new();
    for atom in atoms(&x.integer()) {
        let Term::Pow(base, exponent) = atom else { continue };
        roots.extend(exponent.free_variables().iter().map(|m| base.pow(m)));
        roots.push((*base).clone());
    }
    let named = Multiple::among(given).into_iter().map(|multiple| multiple.divisor);
    let letters = x.free_variables().into_iter().map(Term::Variable);
    let neighbours = roots.into_iter().flat_map(|root| [&root - 1, root + 1]);
    named.chain([2, 3, 5, 7, 11, 13].map(Term::from)).chain(letters).chain(neighbours).unique().collect()
}

/// The claims as subgoals, if samples allow them all. Those that a reader sees at once need no working.
pub(super) fn show_all(prover: &mut Prover, goal: &Goal, claims: &[Formula]) -> Search<(Vec<Lemma>, Derivation)> {
    if !refute::survives(prover.context, &goal.with_claim(Formula::all(claims.to_vec()))) {
        return Err(stuck());
    }
    let (given, mut lemmas, mut working) = (prover.context.theory.duties(goal)?.hypothesis, Vec::new(), Vec::new());
    for claim in claims {
        let is_new_multiple = Multiple::proper(claim).is_some() && !given.conjuncts().contains(claim);
        let is_plain = matches!(claim, Formula::Is(..)) || claim.to_string().len() <= PLAIN_LENGTH;
        if let Some(lemma) =
            (is_plain && !is_new_multiple).then(|| prover.sparingly(&given, claim)).transpose()?.flatten()
        {
            lemmas.push(lemma);
            continue;
        }
        let (lemma, why) = prover.solve(&given, claim, crate::solver::Phase::Induct)?;
        lemmas.push(lemma);
        working.push(Block::section(prose!["To show that ", claim, ":"], why));
    }
    Ok((lemmas, working))
}

fn by_factors(prover: &mut Prover, goal: &Goal, x: &Term, [d, e]: &[Term; 2]) -> Search<(Vec<Lemma>, Derivation)> {
    let (mut lemmas, bounds) = show_all(prover, goal, &[d.integer(), e.integer(), d.above(1), e.above(1)])?;
    let (given, product) = (prover.context.theory.duties(goal)?.hypothesis, d * e);
    lemmas.extend([
        prover.prove(&given.implies(x.equals(&product)), &[])?,
        prover.rewrite(x, &product, is_prime)?,
        prover.law([d, e], |[d, e]| {
            let rest =
                Formula::all([d.at_least(2), d.differs_from(0), d.differs_from(&d * &e), e.equals(&d * &e / &d)]);
            Formula::all([d.integer(), e.integer(), d.above(1), e.above(1)]).implies(rest)
        })?,
        prover.rewrite(e, &(&product / d), Term::integer)?,
        prover.fact("prime-divisor", [("p", product.clone()), ("d", d.clone())])?,
    ]);
    let opening = [Block::Paragraph(prose!["It factors:"]), prover.display(&given, &x.equals(product), &[])];
    let closing = Block::Paragraph(prose!["Both factors are integers above 1, so ", &goal.claim, "."]);
    Ok((lemmas, [opening.to_vec(), bounds, vec![closing]].concat()))
}

fn by_divisor(prover: &mut Prover, goal: &Goal, x: &Term, d: &Term) -> Search<(Vec<Lemma>, Derivation)> {
    let claims = [Formula::Divides(d.clone(), x.clone()), d.above(1), d.below(x)];
    let (mut lemmas, mut working) = show_all(prover, goal, &claims)?;
    lemmas.extend([
        prover.law([d, x], |[d, x]| {
            Formula::all([d.integer(), d.above(1), d.below(&x)]).implies(d.at_least(2).and(d.differs_from(x)))
        })?,
        prover.fact("prime-divisor", [("p", x.clone()), ("d", d.clone())])?,
    ]);
    let closing = prose![
        "A prime has no divisor between 1 and itself, but ",
        x,
        " has the divisor ",
        d,
        ". So ",
        &goal.claim,
        "."
    ];
    working.push(Block::Paragraph(closing));
    Ok((lemmas, working))
}

/// Writes a variable as a product, where the conditions say that it is not prime or the claim says that it is.
pub(crate) fn as_a_product(context: Context, goal: &Goal) -> Search<Solution> {
    let mut conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).collect_vec();
    let is_letter = |x: &Term| matches!(x, Term::Variable(n) if goal.range.domain(n) != Some(Domain::Real));
    let (n, claim) = match conditions.iter().position(|x| denied(x).is_some_and(|x| is_letter(&x))) {
        Some(place) => (denied(&conditions.remove(place)), goal.claim.clone()),
        None => (denied(&!goal.claim.clone()).filter(is_letter), !conditions.pop().ok_or_else(stuck)?),
    };
    let Some(n @ Term::Variable(name)) = &n else { return Err(stuck()) };
    let taken = goal.range.variables.iter().map(|variable| variable.name.clone()).collect();
    let letters = ["a", "b"].map(|hint| fresh_name(hint, &taken));
    let [a, b] = letters.each_ref().map(Term::from);
    let mut variables = goal.range.variables.iter().filter(|variable| variable.name != *name).cloned().collect_vec();
    variables.extend(letters.clone().map(|name| Variable { name, domain: Domain::Natural }));
    let written = conditions.iter().map(|condition| condition.replace(name, &a * &b));
    let range = Range { variables, conditions: [a.at_least(2), b.at_least(2)].into_iter().chain(written).collect() };
    let inner = Goal { claim: claim.replace(name, &a * &b), range };

    let (mut prover, duties) = (Prover::new(context), context.theory.duties(goal)?);
    let statement = duties.hypothesis.implies(goal.claim.clone());
    let small =
        Goal { claim: claim.clone(), range: Range { conditions, ..goal.range.clone() } }.supposing(&n.at_most(1));
    let (large, rest) = context.lend(2 * STEPS, |_| prover.subgoal(&inner))?;
    let (small, mut derivation) = match prover.briefly(&duties.hypothesis.implies(n.at_least(2)), &[])? {
        Some(lemma) => (lemma, Vec::new()),
        None => {
            let (lemma, why) = context.lend(STEPS, |_| prover.subgoal(&small))?;
            (lemma, vec![Block::section(prose!["Case ", n.at_most(1), "."], why)])
        }
    };
    let d = Term::call(Builtin::Primefactor, [n.clone()]);
    let (e, core) = (n / &d, Formula::all(inner.range.conditions[2..].to_vec()).implies(inner.claim.clone()));
    let values: Substitution = letters.into_iter().zip([d.clone(), e.clone()]).collect();
    let split = prover.law([n, &d, &e], |[n, d, e]| {
        let given = Formula::all([n.at_least(2), d.at_least(2), e.integer(), e.equals(&n / &d), d.differs_from(&n)]);
        given.implies(Formula::all([n.equals(&d * &e), d.at_least(0), e.at_least(0), e.at_least(2)]))
    })?;
    let lemmas = [
        prover.instance(&large, &values)?,
        prover.fact("primefactor", [("n", n.clone())])?,
        prover.fact("prime", [("p", d.clone())])?,
        prover.rewrite(&d, n, is_prime)?,
        prover.rewrite(n, &(&d * &e), |x| {
            core.substitute(&values.keys().cloned().zip([x.clone(), 1.into()]).collect())
        })?,
        prover.law([n], |[n]| n.integer().implies(n.at_most(1).or(n.at_least(2))))?,
        split,
        small,
    ];
    let lemma = prover.prove(&statement, &lemmas)?;
    let sizes = a.at_least(2).and(b.at_least(2));
    let opening = prose!["If ", n.at_least(2), " and ", !is_prime(n), ", then ", n.equals(a * b), " with ", sizes, "."];
    derivation.push(Block::Paragraph(prose![opening, " We show that then ", &inner.claim, "."]));
    derivation.extend(rest);
    if claim != goal.claim {
        derivation.push(Block::Paragraph(prose!["That is against the hypothesis, so ", &goal.claim, "."]));
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}
