//! Where a polynomial in one variable vanishes or changes sign.

use itertools::Itertools;

use crate::algebra::{Number, Poly, Rational, Var};

/// Roots are located to within 2 to the minus this.
const PRECISION: u32 = 40;

fn value(poly: &Poly, x: Var, at: &Number) -> Number {
    poly.coefficients_in(x).iter().rev().fold(Number::zero(), |value, c| value * at + c.constant_term())
}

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
            _ => sign_changes(&factor.base, x),
        }
    });
    roots.sorted().collect()
}

/// Between two turning points there is at most one, which bisection finds.
fn sign_changes(poly: &Poly, x: Var) -> Vec<Number> {
    if poly.degree() == 0 {
        return Vec::new();
    }
    let lead = poly.leading_coefficient();
    let reach = poly.terms().iter().fold(Number::one(), |sum, (_, c)| sum + Number::from((c / &lead).abs().floor()));
    let ends = [vec![-&reach], sign_changes(&poly.derivative(x), x), vec![reach]].concat();
    let (sign, two) = (|at: &Number| value(poly, x, at).sign(), Number::from(2));
    let width = two.pow(PRECISION).inverse();
    let crossings = ends.into_iter().tuple_windows().filter(|(low, high)| sign(low) != sign(high));
    let bisect = |(mut low, mut high): (Number, Number)| {
        let start = sign(&low);
        while &high - &low > width {
            let middle = (&low + &high) / &two;
            if sign(&middle) == start { low = middle } else { high = middle }
        }
        low
    };
    crossings.map(bisect).collect()
}

/// The fraction of least denominator strictly between two numbers, the lesser first.
pub(super) fn simplest_between(low: &Number, high: &Number) -> Number {
    let whole = Number::from(low.floor());
    let next = &whole + Number::one();
    if next < *high {
        next
    } else if whole == *low {
        let denominator = (high - low).inverse().floor() + Rational::ONE;
        whole + Number::from(denominator.inverse())
    } else {
        &whole + simplest_between(&(high - &whole).inverse(), &(low - &whole).inverse()).inverse()
    }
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
    let [f, g] = [f, g].map(|poly| Some(value(poly, x, &root).as_rational()?.numerator()));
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
