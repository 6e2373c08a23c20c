//! Polynomials written as a textbook writes them: factored, over one denominator.

use itertools::Itertools;

use super::{GaveUp, Prover, Search};
use crate::algebra::{Factor, Factored, Number, Ordered, Poly, Quotient};
use crate::kernel::Atom;
use crate::logic::Builtin;
use crate::logic::Term;

impl Prover<'_> {
    /// The factored form, such as `n(n + 1)(2n + 1)/6`.
    pub fn factored(&self, poly: &Poly) -> Term {
        let Factored { mut constant, factors } = poly.factor();
        let mut written = Vec::new();
        for Factor { mut base, exponent } in factors {
            let mut term = self.term(&base);
            if starts_with_minus(&term) {
                base = -base;
                term = self.term(&base);
                constant = constant * Number::from(-1).pow(exponent);
            }
            written.push((Factor { base, exponent }, term));
        }
        // A sign reads better inside a factor: (n + 1)(5 - n), not -(n + 1)(n - 5).
        let has_minus = |base: &Poly| base.terms().iter().any(|(_, c)| c.sign().is_lt());
        let mut turned = None;
        if constant.sign().is_lt()
            && let Some((factor, _)) = written.iter().find(|(f, _)| {
                f.exponent % 2 == 1 && (f.base.terms().len() == 2 || f.base.degree() == 1) && has_minus(&f.base)
            })
        {
            (turned, constant) = (Some(factor.base.clone()), -constant);
        }
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for (Factor { base, exponent }, term) in written.into_iter().ordered_by(|(factor, _)| self.place(&factor.base))
        {
            match term {
                Term::Div(one, divisor) if one.is_one() => below.push(divisor.pow(i64::from(exponent))),
                Term::Add(terms) if turned == Some(base) => {
                    let mut terms = terms.iter().map(|term| -term.clone()).collect_vec();
                    let first = terms.iter().position(|term| !starts_with_minus(term)).unwrap_or(0);
                    terms[..=first].rotate_right(1);
                    above.push(Term::add_all(terms).pow(i64::from(exponent)));
                }
                term => above.push(term.pow(i64::from(exponent))),
            }
        }
        let size = constant.abs();
        let denominator = Number::from(Poly::from(size.clone()).content().denominator());
        above.insert(0, Term::from(&(size * &denominator)));
        below.insert(0, Term::from(&denominator));
        match Term::mul_all(above) / Term::mul_all(below) {
            Term::Add(_) if constant.sign().is_lt() => self.term(poly),
            term if constant.sign().is_lt() => -term,
            term => term,
        }
    }

    /// A term that is equal wherever `term` is defined: collected, over one denominator, and factored.
    pub fn tidy(&mut self, term: &Term) -> Search<Term> {
        let poly = self.poly(term)?;
        let quotient = self.quotient(&poly)?;
        Ok(self.factored_quotient(&quotient))
    }

    /// The same function with its inverses cleared, in lowest terms.
    pub fn quotient(&mut self, poly: &Poly) -> Search<Quotient> {
        let (mut numerator, mut denominator) = (poly.clone(), Poly::one());
        // A later atom may have an earlier one inside it, but not the other way round.
        let last_inverse = |this: &Self, polys: [&Poly; 2]| {
            let atoms = polys.into_iter().flat_map(Poly::variables).sorted().rev();
            atoms
                .into_iter()
                .find_map(|var| if let Atom::Inverse(x) = this.atom(var) { Some((var, x.clone())) } else { None })
        };
        while let Some((var, divisor)) = last_inverse(self, [&numerator, &denominator]) {
            let degree = numerator.degree_in(var).max(denominator.degree_in(var)) as usize;
            for part in [&mut numerator, &mut denominator] {
                let coefficients = part.coefficients_in(var).into_iter().pad_using(degree + 1, |_| Poly::zero());
                *part = coefficients
                    .into_iter()
                    .try_fold(Poly::zero(), |sum, c| self.normaliser.multiply(&sum, &divisor).map(|sum| sum + c))?;
            }
        }
        Quotient::new(numerator, denominator).ok_or_else(|| GaveUp::Stuck("a denominator is always zero".to_owned()))
    }

    pub fn factored_quotient(&self, Quotient { numerator, denominator }: &Quotient) -> Term {
        fraction(self.factored(numerator), 1.into(), self.factored(denominator))
    }

    /// Collects each linear bracket, so that 2(n + 1) + 1 reads 2n + 3, and keeps the shape otherwise.
    pub fn collect_brackets(&mut self, term: &Term) -> Term {
        self.collect(term, false)
    }

    /// An argument, a bound or an exponent is `enclosed`: it counts as a bracket even if it is a product.
    fn collect(&mut self, term: &Term, enclosed: bool) -> Term {
        let is_opaque = |part: &Term| matches!(part, Term::Pow(..) | Term::Call(..) | Term::Apply(_) | Term::Series(_));
        if (matches!(term, Term::Add(_)) || (enclosed && matches!(term, Term::Mul(_))))
            && !term.contains(is_opaque)
            && let Ok(poly) = self.poly(term)
            && poly.degree() <= 1
        {
            return self.term(&poly);
        }
        match term.map_children(&mut |child| self.collect(child, is_opaque(term))) {
            // A bracket that has become a number joins the coefficient.
            ref product @ Term::Mul(ref factors) if product != term && !product.free_variables().is_empty() => {
                let (numbers, others): (Vec<_>, Vec<_>) =
                    factors.iter().cloned().partition(|x| matches!(x, Term::Number(_)));
                match self.expanded(&Term::mul_all(numbers.clone())) {
                    Ok(number) if numbers.len() > 1 || (number.is_one() && !numbers.is_empty()) => {
                        Term::mul_all([number].into_iter().chain(others))
                    }
                    _ => product.clone(),
                }
            }
            term => term,
        }
    }

    /// `c1 t1 + c2 t2 + ...`, with each sign and denominator where a reader expects it.
    pub fn combination<'a>(&self, parts: impl IntoIterator<Item = (&'a Poly, Term)>) -> Term {
        let parts = parts.into_iter().filter(|(coefficient, _)| !coefficient.is_zero());
        Term::add_all(parts.map(|(coefficient, term)| times(self.factored(coefficient), term)))
    }

    /// A product with its sign in a leading power of -1, and a numerical divisor in a power of that number:
    /// `(-1)^(n + 1) n/2` and `2^(n - 1)`. The caller must prove it equal.
    pub fn with_powers_absorbing(&mut self, term: &Term) -> Term {
        let (is_negative, size) = if let Term::Neg(size) = term { (true, &**size) } else { (false, term) };
        let (above, below) = if let Term::Div(a, b) = size { (&**a, (**b).clone()) } else { (size, 1.into()) };
        let mut factors = if let Term::Mul(factors) = above { factors.to_vec() } else { vec![above.clone()] };
        let power_of = |base: &Term| {
            factors.iter().enumerate().find_map(|(place, factor)| match factor {
                Term::Pow(own, exponent) if **own == *base && exponent.as_rational().is_none() => {
                    Some((place, (**exponent).clone()))
                }
                _ => None,
            })
        };
        if is_negative && let Some((place, exponent)) = power_of(&(-1).into()) {
            let shifted = [-1, 1].map(|by| self.collect_brackets(&(&exponent + by)));
            let exponent = shifted.into_iter().rev().min_by_key(|x| x.to_string().len()).unwrap_or(exponent);
            factors.remove(place);
            factors.insert(0, Term::from(-1).pow(exponent));
            Term::mul_all(factors) / below
        } else if matches!(below, Term::Number(_))
            && let Some((place, exponent)) = power_of(&below)
        {
            factors[place] = below.pow(self.collect_brackets(&(exponent - 1)));
            if is_negative { -Term::mul_all(factors) } else { Term::mul_all(factors) }
        } else {
            term.clone()
        }
    }

    /// Letters come first, then brackets from the simplest up, then other atoms.
    fn place(&self, base: &Poly) -> impl Ord + use<> {
        let atoms = base.variables().into_iter().map(|var| self.atom_term(var)).collect_vec();
        let letters = atoms.iter().flat_map(Term::free_variables).sorted().collect_vec();
        let opaque = atoms.iter().any(|atom| !matches!(atom, Term::Variable(_)));
        let size = (base.degree(), letters.len(), base.leading_coefficient().abs());
        let centre = base.constant_term();
        (opaque, base.terms().len() > 1, size, letters, centre.sign(), centre.abs())
    }
}

fn starts_with_minus(term: &Term) -> bool {
    match term {
        Term::Neg(_) => true,
        Term::Add(parts) | Term::Mul(parts) => starts_with_minus(&parts[0]),
        Term::Div(numerator, _) => starts_with_minus(numerator),
        _ => false,
    }
}

/// `coefficient * above / below` as one fraction, with its sign in front.
pub(crate) fn fraction(coefficient: Term, above: Term, below: Term) -> Term {
    match (coefficient, below) {
        (Term::Neg(size), below) => -fraction((*size).clone(), above, below),
        (coefficient, Term::Neg(size)) => -fraction(coefficient, above, (*size).clone()),
        (Term::Div(top, bottom), below) => &*top * above / (&*bottom * below),
        (coefficient, below) => coefficient * above / below,
    }
}

/// The product, with its sign in front and its denominator last.
pub(crate) fn times(coefficient: Term, term: Term) -> Term {
    match term {
        _ if term.is_zero() || coefficient.is_zero() => 0.into(),
        Term::Neg(size) => -times(coefficient, (*size).clone()),
        _ => fraction(coefficient, term, 1.into()),
    }
}

/// The sum, begun with its first term that has no minus sign.
pub(crate) fn sum_from_plus(mut terms: Vec<Term>) -> Term {
    if let Some(first) = terms.iter().position(|term| !matches!(term, Term::Neg(_))) {
        terms[..=first].rotate_right(1);
    }
    Term::add_all(terms)
}

/// A sum with all its minus signs last. Any other term stays as it is.
pub(crate) fn minus_last(term: Term) -> Term {
    let Term::Add(parts) = &term else { return term };
    let (minus, plus): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(|part| matches!(part, Term::Neg(_)));
    Term::add_all(plus.into_iter().chain(minus))
}

/// The same term without what a substitution leaves behind, such as `x^1`, `2*0` or `3/3`. Its brackets stay.
pub(crate) fn plain(term: &Term) -> Term {
    let is_number = |x: &Term| matches!(x, Term::Number(_));
    match term.map_children(&mut plain) {
        Term::Pow(base, exponent) if exponent.is_one() => (*base).clone(),
        Term::Pow(_, exponent) if exponent.is_zero() => 1.into(),
        Term::Pow(base, exponent) if (base.is_zero() || base.is_one()) && is_number(&exponent) => (*base).clone(),
        Term::Mul(factors) if factors.iter().any(Term::is_zero) => 0.into(),
        Term::Mul(factors) if factors.iter().any(Term::is_one) => Term::mul_all(factors.iter().cloned()),
        Term::Div(above, below) if below.is_one() => (*above).clone(),
        Term::Div(above, below) if is_number(&below) && !below.is_zero() && above == below => 1.into(),
        Term::Neg(size) if size.is_zero() => 0.into(),
        Term::Add(parts) if parts.iter().any(Term::is_zero) => {
            let parts = parts.iter().filter(|part| !part.is_zero()).cloned().collect_vec();
            if parts.len() > 1 { Term::Add(parts.into()) } else { Term::add_all(parts) }
        }
        Term::Call(Builtin::Binomial, x) if x[1].is_zero() => 1.into(),
        Term::Call(Builtin::Binomial, x) if x[1].is_one() => x[0].clone(),
        term => term,
    }
}
