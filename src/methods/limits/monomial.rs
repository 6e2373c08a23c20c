//! A term as a product of powers, which may cancel or lose their roots.

use num_integer::Integer;

use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Fate, Formula, Term};
use crate::solver::tidy::fraction;
use crate::solver::working::prose;
use crate::solver::{Search, letter};

#[derive(Clone)]
pub(super) struct Factor {
    pub base: Term,
    /// Never 0.
    pub exponent: i64,
}

/// Only the factors depend on the index.
#[derive(Clone)]
pub(super) struct Monomial {
    pub coefficient: Term,
    pub factors: Vec<Factor>,
}

impl Monomial {
    pub fn one() -> Self {
        Self { coefficient: 1.into(), factors: Vec::new() }
    }

    pub fn of(study: &Study, term: &Term) -> Self {
        match term {
            _ if !study.varies(term) => Self { coefficient: term.clone(), ..Self::one() },
            Term::Neg(inner) => Self::of(study, &(-1).into()).times(Self::of(study, inner)),
            Term::Mul(parts) => parts.iter().fold(Self::one(), |all, part| all.times(Self::of(study, part))),
            Term::Div(a, b) => Self::of(study, a).times(Self::of(study, b).pow(-1)),
            Term::Pow(base, k) if let Some(k @ -1000..=1000) = k.as_rational().and_then(|k| k.to_i64()) => {
                if k == 0 {
                    Self::one()
                } else {
                    Self::of(study, base).pow(k)
                }
            }
            _ => Self { factors: vec![Factor { base: term.clone(), exponent: 1 }], ..Self::one() },
        }
    }

    pub fn times(self, other: Self) -> Self {
        let coefficient = self.coefficient * other.coefficient;
        Self {
            coefficient: coefficient.as_rational().map_or(coefficient, Term::from),
            factors: [self.factors, other.factors].concat(),
        }
    }

    pub fn pow(mut self, k: i64) -> Self {
        self.factors.iter_mut().for_each(|factor| factor.exponent *= k);
        self.coefficient = match self.coefficient {
            one if one.is_one() => one,
            c if k < 0 => Term::from(1) / c.pow(-k),
            c => c.pow(k),
        };
        self
    }

    /// Without its coefficient.
    pub fn unit(self) -> Self {
        Self { coefficient: 1.into(), ..self }
    }

    pub fn term(&self) -> Term {
        let side = |sign: i64| {
            let own = self.factors.iter().filter(|factor| factor.exponent.signum() == sign);
            Term::mul_all(own.map(|factor| factor.base.pow(factor.exponent.abs())))
        };
        fraction(self.coefficient.clone(), side(1), side(-1))
    }

    pub fn with_bases(&self, bases: &[Term]) -> Self {
        let factors = self.factors.iter().zip(bases).map(|(factor, base)| Factor { base: base.clone(), ..*factor });
        Self { factors: factors.collect(), coefficient: self.coefficient.clone() }
    }

    pub fn has_sum(&self) -> bool {
        self.factors.iter().any(|factor| matches!(factor.base, Term::Add(_)))
    }

    /// Whether it is a power of the index.
    pub fn is_plain(&self, study: &Study) -> bool {
        self.factors.iter().all(|factor| factor.base == study.tail.n())
    }

    /// With like factors joined. It is the same where none is 0.
    pub fn cancelled(&self) -> Self {
        let mut factors = Vec::<Factor>::new();
        for factor in &self.factors {
            match factors.iter_mut().find(|known| known.base == factor.base) {
                Some(known) => known.exponent += factor.exponent,
                None => factors.push(factor.clone()),
            }
        }
        factors.retain(|factor| factor.exponent != 0);
        Self { factors, coefficient: self.coefficient.clone() }
    }

    /// With a letter for each of the terms, in its bases.
    fn in_letters(&self, terms: &[Term]) -> Term {
        let spelt = |base: &Term| Some(Term::from(&letter(terms.iter().position(|term| term == base)?)));
        let base =
            |base: &Term| spelt(base).unwrap_or_else(|| base.map_children(&mut |x| spelt(x).unwrap_or(x.clone())));
        let factors = self.factors.iter().map(|factor| Factor { base: base(&factor.base), ..*factor });
        Self { factors: factors.collect(), ..Self::one() }.term()
    }
}

pub(super) fn by_cancelling(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    let (cancelled, other) = (whole.cancelled(), whole.cancelled().term());
    if cancelled.factors.len() == whole.factors.len() || study.prover.poly(&other)? == study.prover.poly(term)? {
        return Err(stuck());
    }
    let found = study.end_of(&other, need)?;
    let (mut known, mut lemmas, mut partial) = (Vec::new(), Vec::new(), other.clone());
    for (place, Factor { base, exponent }) in whole.factors.iter().enumerate() {
        let side = |sign: i64| -> i64 {
            whole.factors.iter().filter(|x| x.base == *base).map(|x| (sign * x.exponent).max(0)).sum()
        };
        let common = side(1).min(side(-1));
        if common > 0 && *exponent != 0 && whole.factors[..place].iter().all(|earlier| earlier.base != *base) {
            known.push(study.late(&base.differs_from(0))?);
            lemmas.push(study.unit_law(&partial, &base.pow(common))?);
            lemmas.push(study.prover.law([base], |[y]| y.differs_from(0).implies(y.pow(common).differs_from(0)))?);
            partial = partial * base.pow(common) / base.pow(common);
        }
    }
    let equal = study.by_logic(&term.equals(&other), &known, &lemmas)?;
    let found = study.same(term, &other, found, &equal)?;
    study.tell(term, found, |study| study.continuing(Vec::new(), &other, need))
}

/// The order of a root, and what it is the root of.
pub(super) fn as_root(term: &Term) -> Option<(i64, &Term)> {
    match term {
        Term::Call(Builtin::Sqrt, x) => Some((2, &x[0])),
        Term::Call(Builtin::Root, x) => Some((x[0].as_rational()?.to_i64().filter(|n| (1..=12).contains(n))?, &x[1])),
        _ => None,
    }
}

/// A product of roots is raised to a power that has none.
pub(super) fn by_powers(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    let order = whole.factors.iter().filter_map(|x| as_root(&x.base)).fold(1, |all, (order, _)| all.lcm(&order));
    if order == 1 || !whole.coefficient.is_one() {
        return Err(stuck());
    }
    let (mut raised, mut terms, mut known) = (whole.clone().pow(order), Vec::new(), Vec::new());
    for factor in &mut raised.factors {
        if let Some((own, inner)) = as_root(&factor.base.clone()) {
            *factor = Factor { base: inner.clone(), exponent: factor.exponent / own };
        }
        if !terms.contains(&factor.base) {
            terms.push(factor.base.clone());
            known.push(study.late(&factor.base.above(0))?);
        }
    }
    let (power, lettered) = (study.prover.inline(&raised.term()), whole.in_letters(&terms));
    let found = study.end_of(&power, Need::Value)?;
    let positive = Formula::all((0..terms.len()).map(|place| Term::from(&letter(place)).above(0)));
    let law = positive.implies(lettered.at_least(0).and(lettered.pow(order).equals(raised.in_letters(&terms))));
    let law = [study.prover.law_in_letters(&law, &terms.iter().collect::<Vec<_>>())?];
    let equal = study.by_logic(&term.pow(order).equals(&power), &known, &law)?;
    let found = study.same(&term.pow(order), &power, found, &equal)?;
    let mut lemmas = vec![study.by_logic(&term.at_least(0), &known, &law)?.lemma, found.lemma];
    let (end, x) = match found.end {
        End::Value(value) => {
            let root = match order {
                2 => Term::call(Builtin::Sqrt, [value.clone()]),
                _ => Term::call(Builtin::Root, [order.into(), value.clone()]),
            };
            let x = study.prover.value(&root).unwrap_or(root);
            lemmas.push(study.knows(&x.at_least(0).and(x.pow(order).equals(value))).ok_or_else(stuck)?);
            (End::Value(x.clone()), x)
        }
        End::Fate(Fate::Infinity) => (found.end, 0.into()),
        _ => return Err(stuck()),
    };
    lemmas.push(study.law("limit-of-root", &[("a", term), ("m", &order.into()), ("x", &x)])?);
    let found = study.found(term, end, &lemmas)?;
    study.tell(term, found, |study| Ok(Told { before: study.each(&[power])?, reason: prose!["Taking the root, "] }))
}
