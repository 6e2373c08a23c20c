//! Zeilberger's algorithm: multiples of F(n, k), ..., F(n + d, k) that add up to G(k + 1) - G(k).
//! Nothing here is proved.

use itertools::Itertools;

use crate::algebra::{Number, Ordered, Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Name, Term};
use crate::methods::sums::clean_up;
use crate::methods::sums::hypergeometric::{Part, collect, gosper, shift};
use crate::solver::shifts::Reader;
use crate::solver::tidy::fraction;
use crate::solver::{GaveUp, Prover, Search};

/// The largest degree in k of a ratio of neighbouring terms.
const MAX_DEGREE: u32 = 15;
/// The same where the recurrence is known, and only its mate is sought.
const MAX_KNOWN_DEGREE: u32 = 24;
/// How many products of Fibonacci or harmonic numbers a mate may have.
const MAX_BASIS: usize = 4;
/// How many times the arguments in a mate may be moved.
const MAX_MOVES: usize = 36;

/// A term that is hypergeometric in both n and k, but for a factor of Fibonacci or harmonic numbers.
pub(super) struct Summand {
    term: Term,
    reader: Reader,
    /// The term without that factor.
    value: Quotient,
    ratio: Quotient,
    k: Var,
}

/// Whether the atom is a Fibonacci or harmonic number, whose neighbours are combinations and not multiples.
pub(super) fn is_weight(atom: &Atom) -> bool {
    matches!(atom, Atom::Call(Builtin::Fib | Builtin::Lucas | Builtin::Harmonic, _))
}

fn is_hypergeometric(atom: &Atom) -> bool {
    !matches!(atom, Atom::Variable(_)) && !is_weight(atom)
}

fn not_hypergeometric(term: &Term) -> GaveUp {
    GaveUp::Stuck(format!("{term} is not a hypergeometric term of low degree"))
}

impl Summand {
    pub fn read(prover: &mut Prover, term: Term, index: &Name) -> Search<Self> {
        let (mut reader, k) = (Reader::default(), prover.variable(index));
        let mut value = reader.read(prover, &term)?;
        if value.numerator.variables().into_iter().any(|var| is_weight(prover.atom(var))) {
            let parts = Part::split(&value, |var| is_hypergeometric(prover.atom(var)));
            value = parts.iter().exactly_one().map_err(|_| not_hypergeometric(&term))?.product(|_| true);
        }
        let is_small = |ratio: &Quotient| ratio.numerator.degree().max(ratio.denominator.degree()) <= MAX_DEGREE;
        let ratio = reader.ratio(prover, &value, index)?.filter(is_small).ok_or_else(|| not_hypergeometric(&term))?;
        Ok(Self { term, reader, value, ratio, k })
    }

    /// F(n + i, k)/F(n, k) for each i up to the order.
    fn shifts(&mut self, prover: &mut Prover, n: &Name, order: usize, degree: u32) -> Search<Vec<Quotient>> {
        let shift = |i| {
            let ratio = self.reader.read(prover, &self.term.replace(n, Term::from(n) + i))?.over(&self.value);
            let is_small = |ratio: &Quotient| ratio.denominator.degree_in(self.k) <= degree;
            let is_plain = |var| matches!(prover.atom(var), Atom::Variable(_));
            let is_linear = |ratio: &Quotient| {
                ratio.denominator.variables().into_iter().all(is_plain)
                    && !ratio.variables().into_iter().any(|var| is_hypergeometric(prover.atom(var)))
            };
            let ratio = ratio.filter(|ratio| is_small(ratio) && is_linear(ratio));
            ratio.ok_or_else(|| not_hypergeometric(&self.term))
        };
        (0..=order as i64).map(shift).collect()
    }

    /// The products of Fibonacci or harmonic numbers in the `shifts`, and those that they lead to, at k and at k + 1.
    fn basis(&mut self, prover: &mut Prover, shifts: &[Quotient]) -> Search<Vec<[Quotient; 2]>> {
        let products = |prover: &Prover, value: &Quotient| {
            let weights = value.variables().into_iter().filter(|&var| is_weight(prover.atom(var))).collect_vec();
            collect(&value.numerator, &weights).into_keys().map(|x| Quotient::from(Poly::term(x, Number::one())))
        };
        let Atom::Variable(index) = prover.atom(self.k).clone() else { return Err(not_hypergeometric(&self.term)) };
        let mut pending = shifts.iter().flat_map(|shift| products(prover, shift)).collect_vec();
        let (mut basis, mut steps) = (Vec::<[Quotient; 2]>::new(), Vec::new());
        while let Some(product) = pending.pop() {
            if basis.iter().all(|[known, _]| *known != product) {
                let next = self.reader.next(prover, &product, &index)?;
                pending.extend(products(prover, &next));
                // The step 1/(k + 1) of a harmonic number may cancel against that of a multiple of 1/k.
                let step = [shift(&next.denominator, self.k, -1), next.denominator.clone()];
                steps.extend((next.denominator.degree_in(self.k) > 0).then_some(step));
                basis.push([product, next]);
            }
            if basis.len() > MAX_BASIS {
                return Err(not_hypergeometric(&self.term));
            }
        }
        let reciprocal = |denominator| Quotient { numerator: Poly::one(), denominator };
        basis.extend(steps.into_iter().map(|step| step.map(reciprocal)));
        Ok(basis)
    }

    /// The coefficients of a recurrence of this order, which are polynomials, and its mate.
    pub fn recurrence(&mut self, prover: &mut Prover, n: &Name, order: usize) -> Search<Option<(Vec<Poly>, Quotient)>> {
        let shifts = self.shifts(prover, n, order, MAX_DEGREE)?;
        let basis = self.basis(prover, &shifts)?;
        let Ok(found) = gosper::telescope_over(&self.ratio, &shifts[order], &shifts[..order], self.k, &basis) else {
            return Ok(None);
        };
        let lcm = gosper::common_denominator(found.multiples.iter());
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
        let shifts = self.shifts(prover, n, coefficients.len() - 1, MAX_KNOWN_DEGREE)?;
        let parts = shifts.iter().zip(coefficients).map(|(shift, c)| shift * Quotient::from(c.clone()));
        let total = parts.fold(Quotient::from(Poly::zero()), |total, part| total + part);
        let basis = self.basis(prover, &shifts)?;
        Ok(gosper::telescope_over(&self.ratio, &total, &[], self.k, &basis)
            .ok()
            .map(|found| found.certificate * &self.value))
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
        let mut mate = match &Part::split(value, |var| is_hypergeometric(prover.atom(var)))[..] {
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
        let (mut coefficient, mut above) = (self.coefficient.clone(), side(1));
        let weights = coefficient.variables().into_iter().filter(|&var| is_weight(prover.atom(var))).collect_vec();
        let groups = collect(&coefficient.numerator, &weights).into_iter().rev().collect_vec();
        if let [(_, first), _, ..] = &groups[..] {
            coefficient.numerator = groups.iter().fold(first.clone(), |common, (_, c)| common.gcd(c));
            let multiples = groups.iter().map(|(_, c)| c.divide(&coefficient.numerator).unwrap_or_default());
            let products = groups.iter().map(|(x, _)| prover.term(&Poly::term(x.clone(), Number::one())));
            above = prover.combination(multiples.collect_vec().iter().zip(products)) * above;
        }
        clean_up::positive_first(&fraction(prover.factored_quotient(&coefficient), above, side(-1)))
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
