//! Far or narrow places where a claim may fail, read off the statement itself.

use itertools::Itertools;

use super::roots::{common_roots, convergents, real_roots};
use crate::algebra::{Monomial, Number, Poly, Var, simplest_between};
use crate::kernel::{Goal, Point, Signed};
use crate::logic::{Builtin, Domain, Formula, Name, Property, Relation, Substitution, Term};
use crate::solver::tableau::simplex::Simplex;
use crate::solver::{Context, Prover};

const STEPS: u64 = 200_000;
/// The most constants, and the most polynomials, that are looked at.
const FEATURES: usize = 12;
/// Roots are sought up to this degree, and for coefficients of this many bits.
const DEGREE: u32 = 20;
const BITS: u64 = 256;
const CONVERGENTS: usize = 120;

pub(super) struct Landmarks<'a> {
    prover: Prover<'a>,
    goal: &'a Goal,
    /// The claim and the conditions, with plain definitions written out.
    statement: Formula,
}

impl<'a> Landmarks<'a> {
    pub fn new(context: Context<'a>, goal: &'a Goal) -> Self {
        let mut prover = Prover::new(context);
        prover.normaliser.budget.steps = STEPS;
        let statement = goal.claim.and(goal.range.formula()).map_terms(&mut |term| prover.inline(term));
        Self { prover, goal, statement }
    }

    /// Points to try, the smallest first. Each moves one coordinate of a simple point or of the simplex's model.
    pub fn points(mut self, mut bases: Vec<Point>) -> Vec<Point> {
        let (goal, model) = (self.goal, self.model());
        let mut points = self.pell_pairs();
        points.extend(model.clone());
        bases.extend(model);
        let constants = self.constants();
        for (base, variable) in bases.iter().cartesian_product(&goal.range.variables) {
            let others = base.iter().filter(|(name, _)| **name != variable.name);
            let others: Substitution = others.map(|(name, value)| (name.clone(), value.into())).collect();
            let line = self.statement.substitute(&others);
            let roots = self.roots(&line, &variable.name);
            let mut values = Vec::new();
            for mark in roots.iter().chain(&constants) {
                values.extend((-1..=1).map(|step| Number::from(mark.floor()) + Number::from(step)));
            }
            if variable.domain == Domain::Real {
                values.extend(roots.iter().tuple_windows().map(|(low, high)| simplest_between(low, high)));
                values.extend(roots.into_iter().chain(constants.iter().cloned()));
            } else {
                values.extend(self.arithmetic(&line, &variable.name));
            }
            let moved = |value| base.clone().into_iter().chain([(variable.name.clone(), value)]).collect();
            points.extend(values.into_iter().map(moved));
        }
        let size =
            |point: &Point| point.values().map(|x| (x.surds().len(), x.bits(), x.abs())).sorted().rev().collect_vec();
        points.into_iter().unique().sorted_by_cached_key(size).collect()
    }

    /// The values of the largest parts that have no variable, with either sign.
    fn constants(&mut self) -> Vec<Number> {
        fn collect<'t>(term: &'t Term, closed: &mut Vec<&'t Term>) {
            if term.free_variables().is_empty() {
                closed.push(term)
            } else {
                term.for_children(&mut |x| collect(x, closed))
            }
        }
        let mut closed = Vec::new();
        self.statement.for_terms(&mut |term| collect(term, &mut closed));
        let values = closed.into_iter().unique().filter_map(|term| self.prover.poly(term).ok()?.as_constant());
        values.filter(|x| x.bits() <= BITS).take(FEATURES).flat_map(|x| [-&x, x]).collect()
    }

    /// The numerator of a term, if it is a polynomial of modest size in this variable alone.
    fn polynomial(&mut self, term: &Term, x: Var) -> Option<Poly> {
        let poly = self.prover.poly(term).ok().filter(|poly| poly.degree() <= DEGREE)?;
        let poly = self.prover.quotient(&poly).ok()?.numerator;
        let is_modest = poly.terms().iter().all(|(_, c)| c.as_rational().is_some() && c.bits() <= BITS);
        (poly.variables() == [x] && poly.degree() <= DEGREE && is_modest).then_some(poly)
    }

    /// Where two sides meet, a divisor vanishes, or an argument changes sign; ascending.
    fn roots(&mut self, line: &Formula, name: &Name) -> Vec<Number> {
        let mut terms = Vec::new();
        for literal in line.literals() {
            if let Formula::Compare(left, _, right) = literal {
                terms.push(left - right);
            }
        }
        line.walk(&mut |term| match term {
            Term::Div(_, divisor) => terms.push((**divisor).clone()),
            Term::Call(Builtin::Min | Builtin::Max | Builtin::Binomial, pair) => terms.push(&pair[0] - &pair[1]),
            Term::Call(_, arguments) => terms.extend(arguments.iter().cloned()),
            _ => {}
        });
        let x = self.prover.variable(name);
        let polys = terms.iter().unique().filter_map(|term| self.polynomial(term, x)).take(FEATURES);
        polys.flat_map(|poly| real_roots(&poly, x)).sorted().dedup().collect()
    }

    /// Where two polynomials share a factor, and where `D n^2 + c` may be a square.
    fn arithmetic(&mut self, line: &Formula, name: &Name) -> Vec<Number> {
        let (x, mut pairs, mut values) = (self.prover.variable(name), Vec::new(), Vec::new());
        line.walk(&mut |term| {
            if let Term::Call(Builtin::Gcd, pair) = term {
                pairs.push(pair);
            }
        });
        for pair in pairs.into_iter().take(FEATURES) {
            if let [Some(f), Some(g)] = [0, 1].map(|side| self.polynomial(&pair[side], x)) {
                values.extend(common_roots(&f, &g, x).unwrap_or_default());
            }
        }
        for literal in line.literals() {
            if let Formula::Is(term, Property::Square) = literal
                && let Some(poly) = self.polynomial(term, x).filter(|poly| poly.degree() == 2)
            {
                values.extend(near_root(&poly.leading_coefficient()).map(|[_, denominator]| denominator));
            }
        }
        values
    }

    /// Where `a x^2 - b y^2` is small.
    fn pell_pairs(&mut self) -> Vec<Point> {
        let [x, y] = &self.goal.range.variables[..] else { return Vec::new() };
        let squares = [x, y].map(|variable| Monomial::power(self.prover.variable(&variable.name), 2));
        let mut points = Vec::new();
        for literal in self.statement.literals().into_iter().take(FEATURES) {
            if let Formula::Compare(left, Relation::Eq | Relation::Ne, right) = literal
                && let Ok(poly) = self.prover.poly(&(left - right))
                && poly.degree() == 2
                && !poly.constant_term().is_zero()
                && let [Some((_, a)), Some((_, b))] =
                    squares.each_ref().map(|m| poly.terms().iter().find(|t| t.0 == *m))
            {
                points.extend(near_root(&-(b / a)).map(|[p, q]| [(x.name.clone(), p), (y.name.clone(), q)].into()));
            }
        }
        points
    }

    /// A point at which the linear conditions hold and the claim's linear part does not.
    fn model(&mut self) -> Option<Point> {
        let variables = &self.goal.range.variables;
        let denial = match &self.goal.claim {
            Formula::Implies(premise, conclusion) => premise.and(!(**conclusion).clone()),
            claim => Formula::all(claim.disjuncts().into_iter().map(|part| !part)),
        };
        let naturals =
            variables.iter().filter(|v| v.domain == Domain::Natural).map(|v| Term::from(&v.name).at_least(0));
        let conditions = Formula::all(naturals).and(self.goal.range.formula()).and(denial).conjuncts();
        let is_whole = variables.iter().all(|variable| variable.domain != Domain::Real);
        let mut simplex = Simplex::default();
        let comparisons = conditions.into_iter().flat_map(|condition| condition.comparisons());
        for (label, (left, relation, right)) in comparisons.enumerate() {
            let difference = self.prover.poly(&(left - right)).ok()?;
            let is_integral = is_whole && difference.terms().iter().all(|(_, c)| c.is_integer());
            let constraint = match relation {
                Relation::Ne => continue,
                _ if difference.as_constant().is_some() => continue,
                Relation::Gt if is_integral => Signed::comparison(&(difference - Poly::one()), Relation::Ge),
                _ => Signed::comparison(&difference, relation),
            };
            simplex.assert(&constraint, label).ok()?;
        }
        let None = simplex.solve(&mut self.prover.normaliser.budget).ok()? else { return None };
        let model = simplex.model();
        let point = variables.iter().map(|variable| {
            let value = model.value(&self.prover.variable(&variable.name).into());
            (variable.name.clone(), if variable.domain == Domain::Real { value } else { value.floor().into() })
        });
        Some(point.collect())
    }
}

/// The best fractions for a square root, among which lie the solutions of Pell's equation.
fn near_root(square: &Number) -> impl Iterator<Item = [Number; 2]> + use<> {
    let root = square.as_rational().filter(|x| x.sign().is_gt() && x.bits() < 40).and_then(Number::sqrt);
    root.into_iter().flat_map(convergents).take(CONVERGENTS)
}
