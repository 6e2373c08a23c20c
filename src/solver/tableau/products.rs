//! Nonlinear comparisons as a linear program: monomials are unknowns, and products of the
//! comparisons are added as the solution is found to break them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplex::{Absurdity, Model, Simplex};
use super::{Flow, Stop, Tableau};
use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::{Prop, Sign, Signed};
use crate::solver::record::Multiple;
use crate::solver::squares::complete_squares;

const MAX_MONOMIALS: usize = 400;
const MAX_PRODUCTS: usize = 1500;
/// How many broken products are added before the program is solved again.
const BATCH: usize = 12;

/// A consequence of the branch, and how to obtain it.
#[derive(Clone)]
pub(in crate::solver) struct Constraint {
    pub signed: Signed,
    multiple: Multiple,
}

/// A solved program.
pub(in crate::solver) struct Relaxation {
    /// The comparisons given, without those that a parallel one makes redundant.
    pub given: Vec<Constraint>,
    /// The monomials of the comparisons, with their divisors.
    pub monomials: FxHashSet<Monomial>,
    pub model: Model,
}

fn add_divisors(monomial: &Monomial, all: &mut FxHashSet<Monomial>) {
    if all.len() <= MAX_MONOMIALS && all.insert(monomial.clone()) {
        for &(var, _) in monomial.powers() {
            monomial.over(&Monomial::power(var, 1)).inspect(|divisor| add_divisors(divisor, all));
        }
    }
}

impl Constraint {
    fn times(&self, other: &Self) -> Self {
        let signed =
            Signed { poly: &self.signed.poly * &other.signed.poly, sign: self.signed.sign.times(other.signed.sign) };
        Self {
            signed,
            multiple: Multiple { times: Poly::one(), of: [&self.multiple.of[..], &other.multiple.of].concat() },
        }
    }
}

impl Relaxation {
    /// Closes the branch if the comparisons and their products are absurd.
    pub fn solve(tableau: &mut Tableau, comparisons: &[Prop]) -> Flow<Option<Self>> {
        let mut relaxation =
            Self { given: strongest(tableau, comparisons), monomials: FxHashSet::default(), model: Model::default() };
        for (monomial, _) in relaxation.given.iter().flat_map(|constraint| constraint.signed.poly.terms()) {
            add_divisors(monomial, &mut relaxation.monomials);
        }
        if relaxation.monomials.len() > MAX_MONOMIALS {
            return Ok(None);
        }
        let mut program = Program::default();
        let squares = relaxation.refuting_squares(tableau)?;
        let mut waiting = None;
        let mut batch = [relaxation.given.clone(), squares].concat();
        while !batch.is_empty() {
            program.add(tableau, batch)?;
            relaxation.model = program.simplex.model();
            if waiting.is_none() {
                waiting = Some(relaxation.products(tableau)?);
            }
            let mut taken = 0;
            let broken = waiting.iter_mut().flat_map(|waiting: &mut Vec<Constraint>| {
                let broken = waiting.extract_if(.., |product| {
                    let take = taken < BATCH && !relaxation.holds(&product.signed);
                    taken += usize::from(take);
                    take
                });
                broken.collect_vec()
            });
            batch = broken.collect();
            tableau.prover.normaliser.budget.spend(waiting.as_ref().map_or(0, |waiting| 10 * waiting.len() as u64))?;
        }
        Ok(Some(relaxation))
    }

    /// The squares that contradict a comparison, if completing the square finds any.
    fn refuting_squares(&self, tableau: &mut Tableau) -> Flow<Vec<Constraint>> {
        let sum = self.given.iter().filter(|c| c.signed.poly.degree() > 1).find_map(|Constraint { signed, .. }| {
            complete_squares(&-&signed.poly).filter(|sum| signed.sign == Sign::Positive || !sum.constant.is_zero())
        });
        let squares = sum.iter().flat_map(|sum| &sum.squares);
        let squares: Vec<_> = squares.map(|square| tableau.square(&square.root)).try_collect()?;
        Ok(strongest(tableau, &squares))
    }

    pub fn holds(&self, constraint: &Signed) -> bool {
        self.model.satisfies(constraint)
    }

    /// Whether the product of the two has no new monomial.
    pub fn allows(&self, a: &Poly, b: &Poly) -> bool {
        a.terms().iter().rev().all(|(x, _)| b.terms().iter().rev().all(|(y, _)| self.monomials.contains(&x.times(y))))
    }

    /// The products, squares and multiples of equations that bring no new monomial, by number of factors.
    fn products(&self, tableau: &mut Tableau) -> Flow<Vec<Constraint>> {
        let (equations, mut factors): (Vec<_>, Vec<_>) =
            self.given.iter().cloned().partition(|c| c.signed.sign == Sign::Zero);
        let mut products = Vec::new();
        let monomials = self.monomials.iter().filter(|monomial| monomial.degree() > 0).sorted().collect_vec();
        for monomial in monomials.iter().map(|&monomial| Poly::term(monomial.clone(), Number::one())) {
            for Constraint { signed, multiple } in equations.iter().filter(|c| self.allows(&c.signed.poly, &monomial)) {
                let signed = Signed { poly: &signed.poly * &monomial, sign: Sign::Zero };
                products.push(Constraint {
                    signed,
                    multiple: Multiple { times: monomial.clone(), of: multiple.of.clone() },
                });
            }
            let has_sign =
                |c: &Constraint| c.signed.poly.degree() == 1 && c.signed.poly.variables() == monomial.variables();
            if monomial.degree() == 1
                && self.allows(&monomial, &monomial)
                && !factors.iter().any(|c| has_sign(c) && c.signed.poly.constant_term().sign().is_le())
            {
                let square = tableau.square(&monomial)?;
                factors.extend(strongest(tableau, &[square]));
                products.extend(factors.last().cloned());
            }
        }
        // Each entry remembers its last factor, so that every product is made once.
        let mut level = factors.iter().cloned().enumerate().collect_vec();
        while !level.is_empty() {
            tableau.prover.normaliser.budget.spend((8 * level.len() * factors.len()) as u64)?;
            let pairs =
                level.iter().flat_map(|(last, product)| (*last..factors.len()).map(move |next| (next, product)));
            let allowed =
                pairs.filter(|(next, product)| self.allows(&product.signed.poly, &factors[*next].signed.poly));
            let room = MAX_PRODUCTS.saturating_sub(products.len());
            level = allowed.take(room).map(|(next, product)| (next, product.times(&factors[next]))).collect();
            tableau
                .prover
                .normaliser
                .budget
                .spend(level.iter().map(|(_, c)| 12 * c.signed.poly.terms().len() as u64).sum())?;
            products.extend(level.iter().map(|(_, product)| product.clone()));
        }
        Ok(products)
    }
}

/// The equations and inequalities among `comparisons`, keeping the tightest of each direction.
fn strongest(tableau: &Tableau, comparisons: &[Prop]) -> Vec<Constraint> {
    let mut kept: Vec<Constraint> = Vec::new();
    let mut directions = FxHashMap::default();
    for &prop in comparisons {
        let Some(signed) = tableau.signed(prop).filter(|signed| signed.sign != Sign::NonZero) else { continue };
        let scaled = signed.poly.scale(&signed.poly.leading_coefficient().abs().inverse());
        let slack = (scaled.constant_term(), signed.sign == Sign::NonNegative);
        let direction = scaled - Poly::from(slack.0.clone());
        let is_equation = signed.sign == Sign::Zero;
        let constraint = Constraint { signed, multiple: Multiple { times: Poly::one(), of: vec![prop] } };
        match directions.get_mut(&direction) {
            _ if is_equation => kept.push(constraint),
            Some((place, least)) if slack < *least => (kept[*place], *least) = (constraint, slack),
            Some(_) => {}
            None => {
                directions.insert(direction, (kept.len(), slack));
                kept.push(constraint);
            }
        }
    }
    kept
}

#[derive(Default)]
struct Program {
    simplex: Simplex,
    /// By label.
    multiples: Vec<Multiple>,
}

impl Program {
    fn add(&mut self, tableau: &mut Tableau, constraints: Vec<Constraint>) -> Flow {
        for Constraint { signed, multiple } in constraints {
            tableau.prover.normaliser.budget.spend(20 * signed.poly.terms().len() as u64)?;
            self.multiples.push(multiple);
            self.simplex
                .assert(&signed, self.multiples.len() - 1)
                .map_err(|absurdity| self.close(tableau, absurdity))?;
        }
        match self.simplex.solve(&mut tableau.prover.normaliser.budget)? {
            Some(absurdity) => Err(self.close(tableau, absurdity)),
            None => Ok(()),
        }
    }

    fn close(&self, tableau: &mut Tableau, absurdity: Absurdity) -> Stop {
        let multiples = absurdity.into_iter().map(|weight| {
            let Multiple { times, of } = &self.multiples[weight.label];
            Multiple { times: times.scale(&weight.factor), of: of.clone() }
        });
        Stop::Closed(tableau.combine(multiples.collect()))
    }
}

impl Tableau<'_, '_> {
    /// Adds that the square of `poly` is not negative.
    pub fn square(&mut self, poly: &Poly) -> Flow<Prop> {
        let lemma = self.prover.fact("square-is-not-negative", [("x", self.prover.term(poly))])?;
        self.premise(&lemma).map(|()| lemma.prop)
    }
}
