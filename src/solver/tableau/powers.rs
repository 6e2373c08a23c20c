//! The laws of exponents, applied until related powers are polynomials in the same few atoms.

use itertools::Itertools;

use super::instantiate::{MAX_GENERATION, Sighting};
use super::{Flow, Tableau};
use crate::algebra::{Monomial, Number, Poly, Rational, Var};
use crate::kernel::{Atom, Sign};
use crate::logic::Term;

/// x^(kn) is written as (x^n)^k up to this k.
const MAX_MULTIPLE: i64 = 64;

#[derive(Clone)]
struct Power {
    base: Poly,
    exponent: Poly,
    generation: u32,
}

/// The primes below 1000 in `x`, and what is left, each with its exponent.
pub(super) fn factorise(x: &Rational) -> Vec<(Rational, i64)> {
    let mut factors = Vec::new();
    for (part, sign) in [(x.abs().numerator(), 1), (x.denominator(), -1)] {
        let mut rest = Rational::from(part);
        for p in (2..1000).map(Rational::from) {
            let mut count = 0;
            while !rest.is_one() && (&rest / &p).is_integer() {
                (rest, count) = (&rest / &p, count + sign);
            }
            factors.extend((count != 0).then_some((p, count)));
            if rest.is_one() {
                break;
            }
        }
        factors.extend((!rest.is_one()).then_some((rest, sign)));
    }
    factors
}

/// Whether some product of powers of the non-zero `bases` is ±1.
fn are_dependent(bases: &[Rational]) -> bool {
    let mut primes = Vec::new();
    let mut pivots: Vec<Poly> = Vec::new();
    for base in bases {
        let mut logarithm = Poly::zero();
        for (prime, count) in factorise(base) {
            let place = primes.iter().position(|known| *known == prime).unwrap_or(primes.len());
            primes.extend((place == primes.len()).then_some(prime));
            logarithm = logarithm + Poly::from(Var(place as u32)).scale(&count.into());
        }
        while let Some(pivot) = pivots.iter().find(|pivot| pivot.variables().last() == logarithm.variables().last()) {
            logarithm = &logarithm - pivot.scale(&(logarithm.leading_coefficient() / pivot.leading_coefficient()));
        }
        if logarithm.is_zero() {
            return true;
        }
        pivots.push(logarithm);
    }
    false
}

impl Tableau<'_, '_> {
    fn power_fact(&mut self, name: &str, base: &Poly, exponent: &Poly, generation: u32) -> Flow {
        self.add_fact(name, [("x", self.prover.term(base)), ("n", self.prover.term(exponent))], generation)
    }

    fn exponent_fact(&mut self, name: &str, base: &Poly, [a, b]: [&Poly; 2], generation: u32) -> Flow {
        self.add_fact(
            name,
            [("x", self.prover.term(base)), ("a", self.prover.term(a)), ("b", self.prover.term(b))],
            generation,
        )
    }

    fn bases_fact(&mut self, name: &str, [x, y]: [&Poly; 2], exponent: &Poly, generation: u32) -> Flow {
        self.add_fact(
            name,
            [("x", self.prover.term(x)), ("y", self.prover.term(y)), ("n", self.prover.term(exponent))],
            generation,
        )
    }

    /// What is known of one power, and how it comes apart. Its parts are smaller, so they keep its generation.
    pub(in crate::solver) fn power(&mut self, base: &Poly, exponent: &Poly, generation: u32) -> Flow {
        let constant = base.as_constant();
        let non_zero = self.derive_sign(base, Sign::NonZero)?.is_some();
        if base.terms().iter().all(|(_, c)| c.is_integer()) {
            self.power_fact("power-of-integer", base, exponent, generation)?;
        }
        let signs: &[&str] = match constant.as_ref().map(Number::sign) {
            Some(sign) if sign.is_gt() => &["power-of-positive", "power-bounds"],
            Some(sign) if sign.is_lt() => &["power-of-non-zero"],
            _ if non_zero => &["power-of-positive", "power-bounds", "power-of-non-zero"],
            _ => &["power-of-positive", "power-bounds", "power-of-non-zero", "power-of-zero"],
        };
        signs.iter().try_for_each(|name| self.power_fact(name, base, exponent, generation))?;
        if exponent.degree() == 0 {
            return Ok(());
        }
        let may_part = non_zero || exponent.terms().iter().all(|(_, c)| c.sign().is_gt());
        match exponent.terms() {
            [(monomial, c)] if c.is_one() => {
                self.split_base(base, &Poly::term(monomial.clone(), c.clone()), generation)
            }
            [(monomial, c)] if may_part && c.to_i64().is_some_and(|c| c.abs() <= MAX_MULTIPLE) => {
                let (unit, c) = (Poly::term(monomial.clone(), Number::one()), Poly::from(c.clone()));
                // 5^(2n) is best as 25^n, which is linear in one atom.
                let order = if constant.is_some() { [&c, &unit] } else { [&unit, &c] };
                self.exponent_fact("exponent-product", base, order, generation)
            }
            [_] => Ok(()),
            terms => match terms.iter().find(|(_, c)| c.is_integer()).filter(|_| may_part) {
                Some((monomial, c)) => {
                    let part = Poly::term(monomial.clone(), c.clone());
                    self.exponent_fact("exponent-sum", base, [&(exponent - &part), &part], generation)
                }
                None => Ok(()),
            },
        }
    }

    /// (xy)^n = x^n y^n, where the base has variables and factors.
    fn split_base(&mut self, base: &Poly, exponent: &Poly, generation: u32) -> Flow {
        if *base == Poly::from(-1) {
            return self.exponent_fact("exponent-product", base, [exponent, &2.into()], MAX_GENERATION + 1).and_then(
                |()| self.exponent_fact("exponent-product", base, [&2.into(), exponent], MAX_GENERATION + 1),
            );
        }
        if base.degree() == 0 || base.terms().len() > 12 {
            return Ok(());
        }
        let factored = base.factor();
        let first = match &factored.factors[..] {
            _ if !factored.constant.is_one() => factored.constant.into(),
            [only] if only.exponent == 1 => {
                let inverse =
                    base.variables().into_iter().find(|&var| *base == var.into()).map(|var| self.prover.atom(var));
                let Some(Atom::Inverse(denominator)) = inverse.cloned() else { return Ok(()) };
                return self.power_fact("power-of-inverse", &denominator, exponent, generation);
            }
            factors => factors[0].base.clone(),
        };
        let Some(rest) = base.divide(&first) else { return Ok(()) };
        self.bases_fact("power-of-product", [&first, &rest], exponent, generation)
    }

    /// Relations between the powers on the branch.
    pub(in crate::solver) fn relate_powers(&mut self, sightings: &[Sighting]) -> Flow {
        let powers = sightings.iter().filter_map(|&Sighting { var, generation }| match self.prover.atom(var).clone() {
            Atom::Power { base, exponent } if exponent.degree() > 0 => Some(Power { base, exponent, generation }),
            _ => None,
        });
        let powers = powers.collect_vec();
        for power in &powers {
            let is_plain = matches!(power.exponent.terms(), [(_, c)] if c.is_one());
            if power.base.degree() == 0 && is_plain {
                let alike = powers.iter().filter(|other| other.exponent == power.exponent);
                self.relate_bases(power, &alike.filter_map(|other| other.base.as_constant()).collect_vec())?;
            } else if power.base.degree() > 0 || power.exponent.terms().iter().any(|(_, c)| !c.is_integer()) {
                // x^a and x^b, for an exponent that could not be taken apart.
                let gaps = powers
                    .iter()
                    .filter(|other| other.base == power.base)
                    .map(|other| &power.exponent - &other.exponent);
                let gaps = gaps.filter(|gap| !gap.is_zero() && gap.terms().iter().all(|(_, c)| c.is_integer()));
                let gaps = gaps.filter(|gap| {
                    gap.terms().iter().all(|(_, c)| c.sign().is_gt()) || powers.iter().any(|p| p.exponent == *gap)
                });
                if let Some(gap) = gaps.min_by_key(|gap| (gap.degree(), gap.terms().len(), gap.constant_term())) {
                    self.exponent_fact(
                        "exponent-sum",
                        &power.base,
                        [&(&power.exponent - &gap), &gap],
                        power.generation + 1,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Powers of 2, 3 and 6 are split into primes; those of 8/5 and 17/10 are unrelated, and stay whole.
    fn relate_bases(&mut self, power: &Power, bases: &[Number]) -> Flow {
        let (base, exponent, generation) = (power.base.constant_term(), &power.exponent, power.generation);
        let minus_one = Number::from(-1);
        let Some(rational) = base.as_rational() else {
            for other in bases.iter().filter(|other| other.as_rational().is_none()) {
                let (product, quotient) = (&base * other, &base / other);
                let is_known = |x: &Number| x.as_rational().is_some() || bases.contains(x) || bases.contains(&-x);
                if is_known(&product) && *other <= base {
                    self.bases_fact(
                        "power-of-product",
                        [&power.base, &other.clone().into()],
                        exponent,
                        generation + 1,
                    )?;
                } else if quotient.as_rational().is_some() && *other < base {
                    self.bases_fact(
                        "power-of-product",
                        [&quotient.into(), &other.clone().into()],
                        exponent,
                        generation + 1,
                    )?;
                }
            }
            return Ok(());
        };
        if rational.is_zero() || rational.abs().is_one() {
            return Ok(());
        }
        let sizes = bases.iter().filter_map(Number::as_rational).filter(|x| !x.is_zero() && !x.abs().is_one());
        let dependent = are_dependent(&sizes.map(Rational::abs).collect_vec());
        let first: Rational = match &factorise(rational)[..] {
            _ if rational.sign().is_lt() && (dependent || bases.contains(&minus_one)) => (-1).into(),
            _ if !dependent => return Ok(()),
            [(_, 1)] => return Ok(()),
            [(prime, -1)] => return self.power_fact("power-of-inverse", &prime.clone().into(), exponent, generation),
            factors => {
                if factors[0].1 > 0 {
                    factors[0].0.clone()
                } else {
                    factors[0].0.inverse()
                }
            }
        };
        self.bases_fact("power-of-product", [&first.clone().into(), &(rational / first).into()], exponent, generation)
    }

    /// Order and parity of powers. They bring many cases, so they wait until nothing else helps.
    pub(in crate::solver) fn compare_powers(&mut self) -> Flow {
        let powers = self.sightings.iter().filter_map(|sighting| match self.prover.atom(sighting.var).clone() {
            Atom::Power { base, exponent } => Some([base, exponent]),
            _ => None,
        });
        let powers = powers.take(10).collect_vec();
        for [base, exponent] in &powers {
            let is_plain = matches!(exponent.terms(), [(_, c)] if c.is_one());
            if base.to_i64() == Some(-1) && is_plain {
                self.add_fact("power-of-minus-one", [("n", self.prover.term(exponent))], 1)?;
            } else if base.as_constant().is_some_and(|base| base.sign().is_lt()) && is_plain {
                self.bases_fact("power-of-product", [&(-1).into(), &-base], exponent, 1)?;
            }
            for [other, other_exponent] in &powers {
                if other_exponent == exponent
                    && other != base
                    && self.derive_sign(&(other - base), Sign::NonNegative)?.is_some()
                {
                    self.bases_fact("power-grows-with-base", [base, other], exponent, 1)?;
                }
                let gap = other_exponent - exponent;
                if other == base && gap.degree() > 0 && self.derive_sign(&gap, Sign::NonNegative)?.is_some() {
                    self.exponent_fact("power-grows-with-exponent", base, [exponent, other_exponent], 1)?;
                }
            }
            // x^n is at least x^k for the least k that n can be.
            let least = exponent.variables().into_iter().find(|&var| *exponent == var.into());
            if let Some(least) =
                least.and_then(|var| self.linear.least(&Monomial::power(var, 1))).and_then(Number::to_i64)
                && (1..=if base.degree() == 0 { 1000 } else { 4 }).contains(&least)
            {
                let with = [("x", self.prover.term(base)), ("a", Term::from(least)), ("b", self.prover.term(exponent))];
                self.add_fact("power-grows-with-exponent", with, 1)?;
            }
        }
        Ok(())
    }
}
