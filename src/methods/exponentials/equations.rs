//! A guess at the answer to a `find` whose one real unknown is in exponents or logarithms. Nothing here is proved.

use itertools::Itertools;

use super::{is_analytic, neat, stuck};
use crate::algebra::{Number, Ordered, Poly, Rational, Var};
use crate::kernel::{Answer, Atom, Goal, Point};
use crate::logic::{Builtin, Domain, Formula, Name, Relation, Term};
use crate::solver::samples::estimate::Estimator;
use crate::solver::{Context, Prover, Search};

const BITS: u64 = 160;
const ESTIMATING: u64 = 20_000_000;
const MAX_DEPTH: u32 = 6;
const MAX_MULTIPLE: i64 = 8;

struct Roots<'t> {
    prover: Prover<'t>,
    x: Name,
    /// Where the condition is defined.
    given: Formula,
}

impl Roots<'_> {
    fn unknowns(&self, poly: &Poly) -> Vec<Var> {
        poly.variables().into_iter().filter(|&var| self.prover.atom_term(var).mentions(&self.x)).collect()
    }

    fn logarithm(&mut self, term: &Term) -> Search<Term> {
        self.prover.with_logarithms_expanded(&self.given, &term.ln()).map(|poly| self.prover.term(&poly))
    }

    /// Values among which are all the zeros of the term.
    fn of(&mut self, term: &Term, depth: u32) -> Search<Vec<Term>> {
        let poly = self.prover.with_logarithms_expanded(&self.given, term)?;
        let mut roots = Vec::new();
        for factor in self.prover.quotient(&poly)?.numerator.factor().factors {
            roots.extend(match self.unknowns(&factor.base)[..] {
                [] => Vec::new(),
                _ if depth == MAX_DEPTH => return Err(stuck()),
                [var] => self.in_one(&factor.base, var, depth)?,
                _ => self.in_several(&factor.base).and_then(|simpler| self.of(&simpler, depth + 1))?,
            });
        }
        Ok(roots)
    }

    /// Solves for the atom, and then undoes it.
    fn in_one(&mut self, poly: &Poly, var: Var, depth: u32) -> Search<Vec<Term>> {
        let values = match &poly.coefficients_in(var).iter().map(|c| self.prover.term(c)).collect_vec()[..] {
            [b, a] => vec![-(b / a)],
            [c, b, a] => {
                let root = Term::call(Builtin::Sqrt, [self.prover.expanded(&(b.pow(2) - Term::from(4) * a * c))?]);
                vec![(-b.clone() - &root) / (a * 2), (root - b) / (a * 2)]
            }
            [c, middle @ .., a] if middle.iter().all(Term::is_zero) => {
                let root = Term::call(Builtin::Root, [(middle.len() as i64 + 1).into(), -(c / a)]);
                vec![-root.clone(), root]
            }
            _ => return Err(stuck()),
        };
        let (atom, mut roots) = (self.prover.atom_term(var), Vec::new());
        for value in values.into_iter().filter(|value| seems(self.prover.context, &value.equals(value))).collect_vec() {
            let rest = match self.prover.atom(var) {
                Atom::Variable(_) => {
                    roots.push(value);
                    continue;
                }
                Atom::Call(Builtin::Ln, x) => self.prover.term(&x[0]) - self.simple(&value.exp())?,
                Atom::Call(Builtin::Sqrt, x) => self.prover.term(&x[0]) - value.pow(2),
                _ if !seems(self.prover.context, &value.above(0)) => continue,
                _ => self.logarithm(&atom)? - self.simple(&value)?.ln(),
            };
            roots.extend(self.of(&rest, depth + 1)?);
        }
        Ok(roots)
    }

    /// A term with the same zeros and fewer atoms, by removing logarithms, taking them, or naming a power.
    fn in_several(&mut self, poly: &Poly) -> Search<Term> {
        let (unknowns, whole) = (self.unknowns(poly), self.prover.term(poly));
        if unknowns.iter().all(|&var| matches!(self.prover.atom(var), Atom::Call(Builtin::Ln, _))) {
            let (mut product, mut rest) = (Term::from(1), poly.clone());
            let slopes = unknowns.iter().map(|&var| poly.derivative(var)).collect_vec();
            let unit = slopes[0].scale(&Number::from(slopes[0].content()).inverse());
            for (&var, slope) in unknowns.iter().zip(&slopes) {
                let count = slope.divide(&unit).and_then(|count| count.to_i64()).filter(|k| k.abs() <= MAX_MULTIPLE);
                product =
                    product * self.prover.term(self.prover.atom(var).arguments()[0]).pow(count.ok_or_else(stuck)?);
                rest = rest - slope * Poly::from(var);
            }
            let value = self.prover.tidy(&(-self.prover.term(&rest) / self.prover.term(&unit)))?;
            return Ok(product - self.simple(&value.exp())?);
        }
        if let [a, b] = poly.terms() {
            let [a, b] = [a, b].map(|(monomial, c)| self.prover.term(&Poly::term(monomial.clone(), c.abs())));
            return Ok(self.logarithm(&a)? - self.logarithm(&b)?);
        }
        // Each atom is to be a constant times a whole power of one exponential, or of that times another atom.
        let mut logarithms = Vec::new();
        for &var in &unknowns {
            let logarithm = self.logarithm(&self.prover.atom_term(var))?;
            let logarithm = self.prover.poly(&logarithm)?;
            let is_fixed = |term: &(_, _)| self.unknowns(&Poly::from(vec![term.clone()])).is_empty();
            let fixed: Poly = logarithm.terms().iter().filter(|term| is_fixed(term)).cloned().collect();
            logarithms.push((logarithm - &fixed, fixed));
        }
        let shift =
            if poly.terms().iter().all(|(m, _)| m.degree() == 1) { logarithms[0].0.clone() } else { Poly::zero() };
        let rates = logarithms.iter().map(|(varying, _)| varying - &shift).collect_vec();
        let first = rates.iter().find(|rate| !rate.is_zero()).unwrap_or(&shift);
        let ratios = rates.iter().map(|rate| rate.divide(first)?.as_constant()?.as_rational().cloned());
        let ratios = ratios.collect::<Option<Vec<_>>>().filter(|_| !first.is_zero()).ok_or_else(stuck)?;
        let step = ratios.iter().fold(1.into(), |step: Rational, ratio| step.gcd(ratio));
        let (power, mut result) = (self.prover.term(&first.scale(&step.clone().into())).exp(), whole);
        for ((&var, ratio), (_, fixed)) in unknowns.iter().zip(&ratios).zip(&logarithms) {
            let count = (ratio / &step).to_i64().filter(|k| k.abs() <= MAX_MULTIPLE).ok_or_else(stuck)?;
            let value = self.simple(&self.prover.term(fixed).exp())? * power.pow(count);
            result = result.swap(&self.prover.atom_term(var), &value);
        }
        Ok(result)
    }

    fn simple(&mut self, term: &Term) -> Search<Term> {
        let simple = self.prover.simplified(&Formula::Truth(true), term)?.0;
        neat(&mut self.prover, &simple)
    }
}

/// Numbers that cannot be told apart count as equal.
fn seems(context: Context, formula: &Formula) -> bool {
    Estimator::new(&mut context.evaluator(ESTIMATING), BITS).holds(formula, &Point::new()) == Ok(true)
}

/// The condition can change only at a zero of one of its comparisons, or at the edge of where it is defined.
pub(crate) fn guess(context: Context, question: &Goal) -> Search<Answer> {
    let [unknown] = &question.range.variables[..] else { return Err(stuck()) };
    if unknown.domain != Domain::Real || !is_analytic(question) {
        return Err(stuck());
    }
    let (prover, x) = (Prover::new(context), Term::from(&unknown.name));
    let condition = question.range.formula().and(question.claim.clone()).map_terms(&mut |term| prover.inline(term));
    let given = context.theory.guarded(&question.range.formula())?;
    let mut sides = Vec::new();
    question.claim.for_terms(&mut |term| sides.push(prover.inline(term)));
    let sum = Term::add_all(sides);
    let given = given.and(context.theory.guarded(&sum.equals(&sum))?);
    let whole = context.theory.guarded(&condition)?;
    let (mut roots, mut points) = (Roots { prover, x: unknown.name.clone(), given }, Vec::new());
    for literal in whole.literals() {
        if let Formula::Compare(left, _, right) = literal {
            for root in roots.of(&(left - right), 0)? {
                let root = roots.simple(&root)?;
                if !points.iter().any(|point| seems(context, &root.equals(point))) {
                    points.push(root);
                }
            }
        }
    }
    let rank = |point: &&Term| points.iter().filter(|other| seems(context, &other.below(*point))).count();
    let points = points.iter().ordered_by(rank).collect_vec();
    let holds_at = |value: Term| seems(context, &condition.replace(&unknown.name, value));
    // Cell 2k + 1 is point k, and the even cells lie between.
    let (below, above) =
        (|cell: usize| points.get(cell.checked_sub(1)? / 2).copied(), |cell: usize| points.get(cell / 2).copied());
    let cells = (0..=2 * points.len()).map(|cell| match (below(cell), above(cell)) {
        (Some(point), _) if cell % 2 == 1 => holds_at(point.clone()),
        (Some(low), Some(high)) => holds_at((low + high) / 2),
        (Some(low), None) => holds_at(low + 1),
        (None, high) => holds_at(high.map_or(0.into(), |high| high - 1)),
    });
    let cells = cells.collect_vec();
    if !cells.iter().step_by(2).any(|&holds| holds) {
        let found = cells.iter().positions(|&holds| holds).map(|cell| vec![points[cell / 2].clone()]);
        return Ok(Answer::Solutions(found.collect()));
    }
    let mut parts = Vec::new();
    for (_, run) in (0..cells.len()).chunk_by(|&cell| cells[cell]).into_iter().filter(|(holds, _)| *holds) {
        let Some((first, last)) = run.minmax().into_option() else { continue };
        let relation = |cell: usize| if cell % 2 == 1 { Relation::Le } else { Relation::Lt };
        parts.push(match (below(first), above(last)) {
            (Some(point), _) if first == last && first % 2 == 1 => x.equals(point),
            (Some(low), None) => x.compare(relation(first).reversed(), low),
            (low, high) => Formula::all(
                low.map(|low| low.compare(relation(first), &x))
                    .into_iter()
                    .chain(high.map(|high| x.compare(relation(last), high))),
            ),
        });
    }
    Ok(Answer::Where(Formula::any(parts)))
}
