//! Zeilberger's algorithm: multiples of F(n, k), ..., F(n + d, k) that add up to G(k + 1) - G(k).
//! Nothing here is proved.

use itertools::Itertools;

use crate::algebra::{Number, Ordered, Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Name, Term};
use crate::methods::sums::clean_up;
use crate::methods::sums::hypergeometric::{Part, gosper};
use crate::solver::shifts::Reader;
use crate::solver::tidy::fraction;
use crate::solver::{GaveUp, Prover, Search};

/// The largest degree in k of a ratio of neighbouring terms.
const MAX_DEGREE: u32 = 12;
/// How many times the arguments in a mate may be moved.
const MAX_MOVES: usize = 24;

/// A term that is hypergeometric in both n and k.
pub(super) struct Summand {
    term: Term,
    reader: Reader,
    value: Quotient,
    ratio: Quotient,
    k: Var,
}

fn not_hypergeometric(term: &Term) -> GaveUp {
    GaveUp::Stuck(format!("{term} is not a hypergeometric term of low degree"))
}

impl Summand {
    pub fn read(prover: &mut Prover, term: Term, index: &Name) -> Search<Self> {
        let (mut reader, k) = (Reader::default(), prover.variable(index));
        let value = reader.read(prover, &term)?;
        let is_small = |ratio: &Quotient| ratio.numerator.degree().max(ratio.denominator.degree()) <= MAX_DEGREE;
        let ratio = reader.ratio(prover, &value, index)?.filter(is_small).ok_or_else(|| not_hypergeometric(&term))?;
        Ok(Self { term, reader, value, ratio, k })
    }

    /// F(n + i, k)/F(n, k) for each i up to the order.
    fn shifts(&mut self, prover: &mut Prover, n: &Name, order: usize) -> Search<Vec<Quotient>> {
        let shift = |i| {
            let ratio = self.reader.read(prover, &self.term.replace(n, Term::from(n) + i))?.over(&self.value);
            let is_small = |ratio: &Quotient| ratio.denominator.degree_in(self.k) <= MAX_DEGREE;
            let is_plain = |var| matches!(prover.atom(var), Atom::Variable(_));
            let ratio = ratio.filter(|ratio| is_small(ratio) && ratio.variables().into_iter().all(is_plain));
            ratio.ok_or_else(|| not_hypergeometric(&self.term))
        };
        (0..=order as i64).map(shift).collect()
    }

    /// The coefficients of a recurrence of this order, which are polynomials, and its mate.
    pub fn recurrence(&mut self, prover: &mut Prover, n: &Name, order: usize) -> Search<Option<(Vec<Poly>, Quotient)>> {
        let shifts = self.shifts(prover, n, order)?;
        let Ok(found) = gosper::telescope(&self.ratio, &shifts[order], &shifts[..order], self.k) else {
            return Ok(None);
        };
        let lcm = found.multiples.iter().fold(Poly::one(), |lcm, c| {
            let missing = c.denominator.divide(&lcm.gcd(&c.denominator)).unwrap_or_default();
            lcm * missing
        });
        let cleared = found.multiples.iter().map(|c| -(&c.numerator * lcm.divide(&c.denominator).unwrap_or_default()));
        let coefficients = cleared.chain([lcm.clone()]).collect_vec();
        let content = coefficients.iter().fold(lcm.content(), |content, c| content.gcd(&c.content()));
        let mut unit = Number::from(content.inverse());
        if lcm.coefficients_in(prover.variable(n)).last().is_some_and(|c| c.leading_coefficient().sign().is_lt()) {
            unit = -unit;
        }
        let mate = found.certificate * Quotient::from(lcm.scale(&unit)) * &self.value;
        Ok(Some((coefficients.iter().map(|c| c.scale(&unit)).collect(), mate)))
    }

    /// The mate for a recurrence that was found elsewhere.
    pub fn mate(&mut self, prover: &mut Prover, n: &Name, coefficients: &[Poly]) -> Search<Option<Quotient>> {
        let shifts = self.shifts(prover, n, coefficients.len() - 1)?;
        let parts = shifts.iter().zip(coefficients).map(|(shift, c)| shift * Quotient::from(c.clone()));
        let total = parts.fold(Quotient::from(Poly::zero()), |total, part| total + part);
        Ok(gosper::telescope(&self.ratio, &total, &[], self.k).ok().map(|found| found.certificate * &self.value))
    }
}

/// A rational function times atoms, each of which is listed once for each time that it is a factor or a divisor.
#[derive(Clone)]
pub(super) struct Mate {
    pub coefficient: Quotient,
    atoms: Vec<(Var, i64)>,
}

/// Finds the factors of denominators that may vanish where `reach` holds.
pub(super) struct Poles {
    reach: Formula,
    known: Vec<(Poly, bool)>,
}

impl Poles {
    pub fn within(reach: Formula) -> Self {
        Self { reach, known: Vec::new() }
    }

    /// With repetitions.
    pub fn of(&mut self, prover: &mut Prover, value: &Quotient) -> Vec<Poly> {
        let mut poles = Vec::new();
        for factor in value.denominator.factor().factors {
            if !self.known.iter().any(|(base, _)| *base == factor.base) {
                let is_safe = prover.term(&factor.base).differs_from(0);
                self.known.push((factor.base.clone(), prover.holds(&self.reach, &is_safe)));
            }
            if self.known.contains(&(factor.base.clone(), false)) {
                poles.extend(vec![factor.base; factor.exponent as usize]);
            }
        }
        poles
    }
}

impl Mate {
    /// Moves the arguments of the atoms so that they take up the poles, as binomial(n, k - 1) takes up
    /// that of k*binomial(n, k)/(n - k + 1).
    pub fn new(prover: &mut Prover, value: &Quotient, k: Var, poles: &mut Poles) -> Search<Self> {
        let mut mate = match &Part::split(value, |var| !matches!(prover.atom(var), Atom::Variable(_)))[..] {
            [Part { coefficient, kernel }] => {
                let each =
                    kernel.iter().flat_map(|&(var, times)| vec![(var, times.signum()); times.unsigned_abs() as usize]);
                Self { coefficient: coefficient.clone(), atoms: each.collect() }
            }
            _ => Self { coefficient: value.clone(), atoms: Vec::new() },
        };
        let mut cost = |prover: &mut Prover, c: &Quotient| {
            let poles = poles.of(prover, c);
            let moving = poles.iter().filter(|pole| pole.degree_in(k) > 0).count();
            (moving, poles.len(), c.denominator.degree_in(k), c.numerator.degree() + c.denominator.degree())
        };
        let mut least = cost(prover, &mate.coefficient);
        for _ in 0..MAX_MOVES {
            let mut best = None;
            for (place, &(var, sign)) in mate.atoms.iter().enumerate().unique_by(|(_, atom)| **atom) {
                for &by in moves(prover.atom(var), sign) {
                    let Some((multiple, neighbour)) = prover.neighbour(var, sign, by)? else { continue };
                    let coefficient = multiple * &mate.coefficient;
                    let price = cost(prover, &coefficient);
                    if price < least {
                        (least, best) = (price, Some((place, neighbour, coefficient)));
                    }
                }
            }
            let Some((place, neighbour, coefficient)) = best else { break };
            (mate.atoms[place].0, mate.coefficient) = (neighbour, coefficient);
        }
        Ok(mate)
    }

    pub fn term(&self, prover: &Prover) -> Term {
        let side = |sign: i64| {
            let atoms = self.atoms.iter().filter(|atom| atom.1 == sign).map(|atom| atom.0);
            let atoms = atoms.ordered_by(|&var| (!matches!(prover.atom(var), Atom::Power { .. }), var));
            Term::mul_all(atoms.dedup_with_count().map(|(times, var)| prover.atom_term(var).pow(times as i64)))
        };
        clean_up::positive_first(&fraction(prover.factored_quotient(&self.coefficient), side(1), side(-1)))
    }
}

/// No top is lowered, since the ratios of binomials fail where a top passes from 0 to -1.
fn moves(atom: &Atom, sign: i64) -> &'static [[i64; 2]] {
    match atom {
        Atom::Call(Builtin::Binomial, _) if sign > 0 => &[[0, -1], [0, 1], [1, 0], [1, 1]],
        Atom::Call(Builtin::Binomial, _) => &[[1, 0], [1, 1]],
        Atom::Call(Builtin::Factorial, _) => &[[1, 0]],
        _ => &[],
    }
}
