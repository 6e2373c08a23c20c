//! Where a polynomial in one variable vanishes or changes sign.

use itertools::Itertools;

use crate::algebra::{Number, Poly, RealRoot, Univariate, Var};
use crate::kernel::Budget;

/// Roots are located to within 2 to the minus this.
const PRECISION: u32 = 40;
/// What telling apart the roots of one factor may take.
const STEPS: u64 = 5_000_000;

/// The real roots, ascending: exact for factors of degree 1 and 2, and otherwise close.
pub(super) fn real_roots(poly: &Poly, x: Var) -> Vec<Number> {
    let roots = poly.factor().factors.into_iter().flat_map(|factor| {
        match &factor.base.coefficients_in(x).iter().map(Poly::constant_term).collect_vec()[..] {
            [b, a] => vec![-(b / a)],
            [c, b, a]
                if let Some(discriminant) = (b * b - a * c * Number::from(4)).as_rational()
                    && discriminant.sign().is_ge()
                    && discriminant.bits() < 40
                    && let Some(root) = Number::sqrt(discriminant) =>
            {
                [-&root, root].map(|root| (root - b) / (a + a)).into()
            }
            _ => approximate_roots(&factor.base),
        }
    });
    roots.sorted().collect()
}

fn approximate_roots(squarefree: &Poly) -> Vec<Number> {
    let mut budget = Budget::new(STEPS);
    let roots = Univariate::from(squarefree).real_roots(|steps| budget.spend(steps)).unwrap_or_default();
    let approximate = |mut root: RealRoot| {
        root.narrow(PRECISION);
        root.low
    };
    roots.into_iter().map(approximate).collect()
}

/// The numerators and denominators of the convergents of a continued fraction.
pub(super) fn convergents(x: Number) -> impl Iterator<Item = [Number; 2]> {
    let rests = std::iter::successors(Some(x), |x| {
        let fraction = x - Number::from(x.floor());
        (!fraction.is_zero()).then(|| fraction.inverse())
    });
    let start = ([Number::zero(), Number::one()], [Number::one(), Number::zero()]);
    rests.scan(start, |(older, old), rest| {
        let quotient = Number::from(rest.floor());
        let new = [0, 1].map(|part| &quotient * &old[part] + &older[part]);
        *older = std::mem::replace(old, new.clone());
        Some(new)
    })
}

/// Integers at which two polynomials have a common factor. Euclid's algorithm leaves a linear remainder,
/// and its root is a common root modulo each divisor of the resultant.
pub(super) fn common_roots(f: &Poly, g: &Poly, x: Var) -> Option<Vec<Number>> {
    const TRIAL_DIVISORS: u32 = 2000;
    let (mut a, mut b) = (f.clone(), g.clone());
    while b.degree() > 1 {
        while !a.is_zero() && a.degree() >= b.degree() {
            let shift = Poly::from(x).pow(a.degree() - b.degree());
            a = &a - (&b * shift).scale(&(a.leading_coefficient() / b.leading_coefficient()));
        }
        (a, b) = (b, if a.is_zero() { a } else { a.primitive() });
    }
    let root = (b.degree() == 1).then(|| -(b.constant_term() / b.leading_coefficient()))?;
    let [f, g] = [f, g].map(|poly| Some(Univariate::from(poly).at(&root).as_rational()?.numerator()));
    let (mut rest, root) = (crate::algebra::gcd(&f?, &g?), root.as_rational()?);
    let mut moduli = Vec::new();
    for divisor in 2..TRIAL_DIVISORS {
        while rest > 1.into() && &rest % divisor == 0.into() {
            rest /= divisor;
            moduli.push(divisor.into());
        }
    }
    let residues = moduli.into_iter().chain([rest]).filter(|m| *m > 1.into()).filter_map(|m| {
        let residue = num_integer::Integer::mod_floor(&(root.numerator() * root.denominator().modinv(&m)?), &m);
        Some([&residue + m, residue].map(Number::from))
    });
    Some(residues.flatten().collect())
}
