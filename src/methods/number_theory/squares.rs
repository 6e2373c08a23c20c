//! What `is square` means: no square lies between two consecutive ones, and a square has a root that can be named.

use itertools::Itertools;

use super::divisibility;
use super::factors::with_least_bases;
use super::primes::show_all;
use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Domain, Formula, Property, Range, Term, Variable, fresh_name};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

const STEPS: u64 = 10_000_000;

fn stuck() -> GaveUp {
    GaveUp::stuck("no argument about squares applies")
}

fn squared(formula: &Formula) -> Option<Term> {
    if let Formula::Is(x, Property::Square) = formula { Some(x.clone()) } else { None }
}

fn root(x: &Term) -> Term {
    Term::call(Builtin::Sqrt, [x.clone()])
}

/// That a square is the square of its root, which is a natural number.
fn has_root(prover: &mut Prover, x: &Term) -> Search<Lemma> {
    prover.law([x], |[x]| {
        Formula::Is(x.clone(), Property::Square).implies(root(&x).natural().and(x.equals(root(&x).pow(2))))
    })
}

/// That 0 <= a <= b gives a^2 <= b^2.
fn grows(prover: &mut Prover, a: &Term, b: &Term) -> Search<Lemma> {
    prover.fact("power-grows-with-base", [("x", a.clone()), ("y", b.clone()), ("n", 2.into())])
}

/// The polynomial whose square agrees with `poly` in as many leading terms as it can.
fn polynomial_root(poly: &Poly) -> Option<Poly> {
    let leading = |poly: &Poly| poly.terms().iter().max_by_key(|(m, _)| (m.degree(), m.clone())).cloned();
    let (top, size) = leading(poly).filter(|_| poly.terms().len() <= 40)?;
    let halved = top.powers().iter().map(|&(var, k)| Poly::term(Monomial::power(var, k / 2), Number::one()));
    let first = halved.fold(Poly::from(Number::sqrt(size.as_rational()?)?), |product, power| product * power);
    let (half, unit) = leading(&first).filter(|(half, unit)| half.times(half) == top && unit.is_integer())?;
    let mut root = first;
    for _ in 0..poly.terms().len() + poly.degree() as usize {
        let Some((next, c)) = leading(&(poly - root.pow(2))).and_then(|(m, c)| Some((m.over(&half)?, c))) else {
            break;
        };
        root = root + Poly::term(next, c / (&unit * Number::from(2)));
    }
    Some(root)
}

/// Pairs c and r, for which c^2 x may lie between r^2 and (r + 1)^2.
fn neighbours(prover: &mut Prover, given: &Formula, x: &Term) -> Search<Vec<(Term, Poly)>> {
    let (mut bases, mut found) = (Vec::new(), Vec::new());
    given.walk(&mut |term| match term {
        Term::Pow(base, exponent) if **exponent == 2.into() => bases.push((**base).clone()),
        _ => {}
    });
    for base in bases {
        found.push((Term::from(1), prover.poly(&base)?));
    }
    if let Some(root) = polynomial_root(&prover.poly(&with_least_bases(&prover.inline(x)))?) {
        let varying = &root - Poly::from(root.constant_term());
        let scale = Number::from(if varying.is_zero() { 1.into() } else { varying.content().denominator() });
        let root = root.scale(&scale);
        let whole = &root - Poly::from(root.constant_term() - Number::from(root.constant_term().floor()));
        found.push(((&scale).into(), whole));
    }
    Ok(found.into_iter().flat_map(|(c, r)| [(c.clone(), r.clone()), (c, r - Poly::one())]).unique().collect())
}

pub(crate) fn between(context: Context, goal: &Goal) -> Search<Solution> {
    let (x, mut prover) = (squared(&!goal.claim.clone()).ok_or_else(stuck)?, Prover::new(context));
    let given = context.theory.duties(goal)?.hypothesis;
    for (c, r) in neighbours(&mut prover, &given, &x)? {
        let (next, r, scaled) = (prover.term(&(&r + Poly::one())), prover.term(&r), prover.expanded(&c.pow(2))? * &x);
        let claims = [r.integer(), r.pow(2).below(&scaled), scaled.below(next.pow(2))];
        let Ok((mut lemmas, bounds)) = context.lend(STEPS, |_| show_all(&mut prover, goal, &claims)) else { continue };
        let s = &c * root(&x);
        lemmas.extend([
            has_root(&mut prover, &x)?,
            prover.law([&root(&x), &x], |[s, x]| {
                let has_root = |s: Term, x: Term| s.natural().and(x.equals(s.pow(2)));
                has_root(s.clone(), x.clone()).implies(has_root(&c * s, c.pow(2) * x))
            })?,
            prover.law([&r, &r.pow(2), &scaled], |[r, square, x]| {
                Formula::all([r.integer(), square.below(&x), x.below(square + &r * 2 + 1)]).implies(r.at_least(0))
            })?,
            grows(&mut prover, &s, &r)?,
            grows(&mut prover, &next, &s)?,
            prover.law([&scaled, &s.pow(2), &r.pow(2), &next.pow(2)], |[x, square, low, high]| {
                let given = Formula::all([x.equals(&square), low.below(&x), x.below(&high)]);
                given.implies(low.below(&square).and(square.below(high)))
            })?,
            prover.law([&r, &s], |[r, s]| {
                let given = r.natural().and(s.integer());
                given.implies((&r + 1).at_least(0).and(s.at_most(&r).or(s.at_least(r + 1))))
            })?,
        ]);
        let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
        let mut derivation = prover.working(|prover| {
            let links = claims[1..].iter().map(|claim| Ok((prover.line(&given, claim, &lemmas)?, prose![])));
            let opening = Block::Paragraph(prose![&scaled, " lies strictly between two consecutive squares:"]);
            Ok([opening].into_iter().chain(Block::chain(links.collect::<Search<_>>()?)).collect())
        });
        let reason = if c.is_one() { prose!["So "] } else { prose!["So it is not a square, and therefore "] };
        derivation.extend([Block::Routine(bounds), Block::Paragraph(prose![reason, &goal.claim, "."])]);
        return Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation });
    }
    Err(stuck())
}

/// By the remainders that a square can leave.
pub(crate) fn by_remainders(context: Context, goal: &Goal) -> Search<Solution> {
    with_root(context, goal, |inner| context.lend(STEPS / 10, |context| divisibility::prove(context, inner)))
}

pub(crate) fn by_any_rule(context: Context, goal: &Goal) -> Search<Solution> {
    with_root(context, goal, |inner| context.lend(2 * STEPS, |context| context.prove(inner)))
}

/// Names the root of a square that the conditions give or the claim denies.
fn with_root(context: Context, goal: &Goal, prove: impl FnOnce(&Goal) -> Search<Solution>) -> Search<Solution> {
    let mut conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).collect_vec();
    let place = conditions.iter().position(|condition| squared(condition).is_some());
    let source = place.map_or_else(|| !goal.claim.clone(), |place| conditions.remove(place));
    let (x, mut variables) = (squared(&source).ok_or_else(stuck)?, goal.range.variables.clone());
    let name = fresh_name("k", &variables.iter().map(|variable| variable.name.clone()).collect());
    let (square, mut prover) = (Term::from(&name).pow(2), Prover::new(context));
    variables.push(Variable { name: name.clone(), domain: Domain::Natural });
    let mut inner = Goal { claim: goal.claim.clone(), range: Range { variables, conditions } };
    let mut lemmas = vec![has_root(&mut prover, &x)?];
    let mut opening = prose!["Write ", x.equals(&square), "."];
    match (&x, place) {
        (_, None) => {
            inner.claim = x.differs_from(&square);
            opening = prose!["We show that ", &inner.claim, " for every natural number ", Term::from(&name), "."];
        }
        (Term::Variable(n), _) => {
            let core = Formula::all(inner.range.conditions.clone()).implies(inner.claim.clone());
            lemmas.push(prover.rewrite(&x, &root(&x).pow(2), |value| core.replace(n, value))?);
            inner.claim = inner.claim.replace(n, &square);
            inner.range.conditions.iter_mut().for_each(|condition| *condition = condition.replace(n, &square));
            inner.range.variables.retain(|variable| variable.name != *n);
        }
        _ => inner.range.conditions.push(x.equals(&square)),
    }
    let Solution { proof, mut derivation, .. } = prove(&inner)?;
    let lemma = prover.import(&inner, proof)?;
    lemmas.push(prover.at(&lemma, &name, root(&x))?);
    derivation.insert(0, Block::Paragraph(opening));
    let lemma = prover.by_logic(&context.theory.duties(goal)?.hypothesis.implies(goal.claim.clone()), &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}
