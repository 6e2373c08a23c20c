//! Polynomials in one variable as integers over one denominator: at high degree, fractions
//! would spend all their time on gcds.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::{Monomial, Poly, Rational, Var};

#[derive(Clone, Debug)]
pub(crate) struct Dense {
    /// By ascending power; never empty.
    pub numerators: Vec<BigInt>,
    pub denominator: BigInt,
}

impl Dense {
    /// `None` if the polynomial has another variable or an irrational coefficient.
    pub fn from_poly(poly: &Poly, var: Var) -> Option<Self> {
        let mut common = Rational::ONE;
        for (monomial, c) in poly.terms() {
            let c = c.as_rational().filter(|_| monomial.degree() == monomial.degree_in(var))?;
            common = common.gcd(&Rational::from(c.denominator()).inverse());
        }
        let denominator = common.denominator();
        let mut numerators = vec![BigInt::zero(); poly.degree() as usize + 1];
        for (monomial, c) in poly.terms() {
            let c = c.rational_part();
            numerators[monomial.degree() as usize] = c.numerator() * (&denominator / c.denominator());
        }
        Some(Self { numerators, denominator })
    }

    pub fn to_poly(&self, var: Var) -> Poly {
        let terms = (0..).zip(&self.numerators).filter(|(_, n)| !n.is_zero());
        terms
            .map(|(k, n)| (Monomial::power(var, k), Rational::new(n.clone(), self.denominator.clone()).into()))
            .collect()
    }

    /// This polynomial in n as one in n(n + 1)/2, if it is one, by repeated division by n^2 + n.
    pub fn in_triangular(self) -> Option<Self> {
        let Self { numerators: mut rest, denominator } = self;
        let mut numerators = Vec::new();
        while !rest.is_empty() {
            for k in (2..rest.len()).rev() {
                let (lower, upper) = rest.split_at_mut(k);
                lower[k - 1] -= &upper[0];
            }
            let mut remainder = rest.drain(..rest.len().min(2));
            numerators.push(remainder.next()? << numerators.len());
            if remainder.any(|linear| !linear.is_zero()) {
                return None;
            }
        }
        Some(Self { numerators, denominator })
    }

    /// This polynomial at `inner`, by Horner's rule in place. A shift costs only additions.
    pub fn compose(&self, inner: &Self) -> Self {
        // A power of the variable in `inner` only moves the coefficients up.
        let lift = inner.numerators.iter().position(|c| !c.is_zero()).unwrap_or(0);
        let factors = &inner.numerators[lift..];
        let (mut sum, mut scale) = (Vec::<BigInt>::new(), BigInt::one());
        let minus_one = BigInt::from(-1);
        for c in self.numerators.iter().rev() {
            if sum.is_empty() {
                sum.push(c.clone());
                continue;
            }
            scale *= &inner.denominator;
            sum.resize(sum.len() + factors.len() - 1, BigInt::zero());
            for k in (0..sum.len()).rev() {
                let (lower, rest) = sum.split_at_mut(k);
                let entry = &mut rest[0];
                match &factors[0] {
                    factor if factor.is_one() => {}
                    factor if *factor == minus_one => *entry = -std::mem::take(entry),
                    factor => *entry *= factor,
                }
                for (factor, earlier) in factors[1..].iter().zip(lower.iter().rev()) {
                    if factor.is_one() {
                        *entry += earlier;
                    } else if *factor == minus_one {
                        *entry -= earlier;
                    } else if !factor.is_zero() {
                        *entry += earlier * factor;
                    }
                }
            }
            sum.splice(0..0, std::iter::repeat_n(BigInt::zero(), lift));
            sum[0] += c * &scale;
        }
        Self { numerators: sum, denominator: &self.denominator * scale }
    }
}
