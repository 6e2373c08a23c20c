//! The real line, cut into cells at the roots of some polynomials, and proof by going through the cells.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cell::{Cell, size};
use super::definite::{Span, keeps_sign};
use crate::algebra::{Number, Order, Poly, RealRoot, Univariate, Var, simplest_between};
use crate::kernel::{Limit, Prop};
use crate::logic::{Formula, Relation};
use crate::solver::{Deduction, GaveUp, Lemma, Prover, Search};

const MAX_DEGREE: u32 = 120;

pub(super) struct Root {
    /// The place of the factor that is 0 here.
    pub factor: usize,
    pub value: RealRoot,
}

/// Cell 2k + 1 is root k, and the even cells are the gaps around the roots.
pub(super) struct Axis {
    /// A claim about numbers has none, and then there is one cell.
    pub x: Option<Var>,
    /// Squarefree and coprime, with positive leading coefficients.
    pub factors: Vec<Poly>,
    pub roots: Vec<Root>,
    /// A rational in each gap.
    pub samples: Vec<Number>,
    factorised: FxHashMap<Poly, Option<Vec<usize>>>,
    missing: Vec<Poly>,
}

/// What was found of a proposition on one cell.
pub(super) struct Finding {
    pub truth: Option<bool>,
    steps: Deduction,
    used: Vec<usize>,
}

impl Axis {
    pub fn new(x: Option<Var>) -> Self {
        let (factors, roots, factorised, missing) = Default::default();
        Self { x, factors, roots, samples: vec![Number::zero()], factorised, missing }
    }

    /// The places of the factors of a polynomial, with repeats. If some are lacking, they are added before the next pass.
    pub fn factorise(&mut self, poly: &Poly) -> Option<Vec<usize>> {
        let found = self.factorised.entry(poly.clone()).or_insert_with(|| {
            let (mut rest, mut places) = (poly.clone(), Vec::new());
            for (place, factor) in self.factors.iter().enumerate() {
                while let Some(quotient) = rest.divide(factor) {
                    rest = quotient;
                    places.push(place);
                }
            }
            self.missing.extend((rest.degree() > 0).then(|| rest.clone()));
            (rest.degree() == 0).then_some(places)
        });
        found.clone()
    }

    pub fn sign(&self, factor: usize, cell: usize) -> Ordering {
        if cell % 2 == 1 && self.roots[cell / 2].factor == factor {
            return Ordering::Equal;
        }
        Univariate::from(&self.factors[factor]).at(&self.samples[cell / 2]).sign()
    }

    fn add(&mut self, mut squarefree: Poly) {
        for place in 0..self.factors.len() {
            let common = squarefree.gcd(&self.factors[place]);
            if common.degree() > 0
                && let (Some(new), Some(old)) = (squarefree.divide(&common), self.factors[place].divide(&common))
            {
                (squarefree, self.factors[place]) = (new, common);
                self.factors.extend((old.degree() > 0).then(|| old.primitive()));
            }
        }
        self.factors.extend((squarefree.degree() > 0).then(|| squarefree.primitive()));
    }

    fn refine(&mut self, prover: &mut Prover) -> Search<()> {
        let budget = &mut prover.normaliser.budget;
        for poly in std::mem::take(&mut self.missing) {
            if poly.degree() > MAX_DEGREE {
                return Err(GaveUp::Stuck(format!("its roots are not sought beyond degree {MAX_DEGREE}")));
            }
            let surds = poly.terms().iter().map(|(_, c)| c.surds().len() as u64).max().unwrap_or(0);
            let effort = 4 + self.factors.len() as u64 + surds * u64::from(poly.degree()).pow(2);
            budget.spend(Univariate::from(&poly).cost_at(&Number::one()) * effort)?;
            poly.factor().factors.into_iter().for_each(|factor| self.add(factor.base));
        }
        self.factorised.clear();
        self.roots.clear();
        for (factor, poly) in self.factors.iter().enumerate() {
            let roots = Univariate::from(poly).real_roots(|steps| budget.spend(steps))?;
            self.roots.extend(roots.into_iter().map(|value| Root { factor, value }));
        }
        self.separate(|steps| budget.spend(steps))?;
        let inner = self.roots.iter().tuple_windows().map(|(a, b)| simplest_between(&a.value.high, &b.value.low));
        let first = self.roots.first().map_or(Number::zero(), |root| root.value.low.floor().into());
        let last = self.roots.last().map(|root| -Number::from((-&root.value.high).floor()));
        self.samples = [first].into_iter().chain(inner).chain(last).collect();
        Ok(())
    }

    /// Puts the roots in order, with room between their bounds.
    fn separate(&mut self, mut spend: impl FnMut(u64) -> Result<(), Limit>) -> Result<(), Limit> {
        loop {
            self.roots.order_by(|root| root.value.low.clone());
            let overlaps = |&k: &usize| self.roots[k - 1].value.high >= self.roots[k].value.low;
            let crowded = (1..self.roots.len()).filter(overlaps).flat_map(|k| [k - 1, k]).dedup().collect_vec();
            if crowded.is_empty() {
                return Ok(());
            }
            for place in crowded {
                let Root { factor, value } = &mut self.roots[place];
                spend(Univariate::from(&self.factors[*factor]).cost_at(&value.low))?;
                value.halve();
            }
        }
    }

    /// Looks at each cell, cutting the line further until every sign that is asked for is the same throughout each.
    pub fn survey<T>(&mut self, prover: &mut Prover, look: &dyn Fn(&mut Cell) -> Search<T>) -> Search<Vec<T>> {
        loop {
            let cells = 0..=2 * self.roots.len();
            let found = cells.map(|place| look(&mut Cell::new(prover, self, place))).try_collect()?;
            if self.missing.is_empty() {
                return Ok(found);
            }
            self.refine(prover)?;
        }
    }

    pub fn examine(&mut self, prover: &mut Prover, formula: &Formula) -> Search<Vec<Finding>> {
        let prop = prover.normaliser.prop(formula)?;
        self.survey(prover, &|cell| {
            let truth = cell.truth(prop)?;
            Ok(Finding { truth, steps: std::mem::take(&mut cell.steps), used: std::mem::take(&mut cell.used) })
        })
    }

    /// That a factor has the sign which it has on a cell.
    fn literal(&self, prover: &mut Prover, factor: usize, cell: usize) -> Prop {
        let sign = self.sign(factor, cell);
        let relation = if sign.is_eq() { Relation::Eq } else { Relation::Gt };
        prover.normaliser.compare(size(&self.factors[factor], sign), relation)
    }

    /// Proves a formula that was found true on every cell. Between one sample and the next only one factor can be 0,
    /// so its three signs are the three cells there.
    pub fn conclude(&self, prover: &mut Prover, formula: &Formula, findings: Vec<Finding>) -> Search<Lemma> {
        if findings.iter().any(|finding| finding.truth != Some(true)) {
            return Err(GaveUp::stuck("the signs of its terms do not settle it"));
        }
        let (prop, mut cells, mut whole) = (prover.normaliser.prop(formula)?, Vec::new(), Deduction::default());
        for (cell, Finding { steps, used, .. }) in findings.into_iter().enumerate() {
            let denied = used.iter().unique().map(|&factor| !self.literal(prover, factor, cell)).collect_vec();
            let steps = if denied.is_empty() { steps } else { steps.clause(prover, [denied, vec![prop]].concat()) };
            cells.push((steps, used));
        }
        let count = self.roots.len().max(1);
        for piece in 0..count {
            let end = |place: usize| (1..count).contains(&place).then(|| self.samples[place].clone());
            let (span, mut steps) = (Span { low: end(piece), high: end(piece + 1) }, Deduction::default());
            let (near, own) = (&cells[2 * piece..cells.len().min(2 * piece + 3)], self.roots.get(piece));
            near.iter().for_each(|(clause, _)| steps.include(clause));
            let Some(x) = self.x else { return steps.conclude(prover, formula.clone()) };
            for &factor in near.iter().flat_map(|(_, used)| used).unique() {
                let poly = &self.factors[factor];
                match own {
                    Some(root) if root.factor == factor => {
                        steps.cite(&prover.fact("trichotomy", [("x", prover.term(poly))])?);
                    }
                    _ => steps.include(&keeps_sign(prover, &size(poly, self.sign(factor, 2 * piece)), x, &span)?),
                }
            }
            let clause = [span.outside(prover, x), vec![prop]].concat();
            whole.include(&if count == 1 { steps } else { steps.clause(prover, clause) });
        }
        whole.conclude(prover, formula.clone())
    }
}

/// Proves a formula for all real values of the variable.
pub(super) fn decide(prover: &mut Prover, x: Option<Var>, formula: &Formula) -> Search<Lemma> {
    let mut axis = Axis::new(x);
    let findings = axis.examine(prover, formula)?;
    axis.conclude(prover, formula, findings)
}
