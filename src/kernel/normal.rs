//! The normal form of a term: a polynomial in atoms. Equal normal forms mean equal values.
//!
//! Inside proofs every term has a value: 1/0 is 0, and the rest of what is undefined has some
//! value of which nothing is known. Goals state definedness separately.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::budget::least_products;
use super::{Budget, Limit, MAX_DEGREE, MAX_DEPTH, Node, Prop, Theory, bernoulli_numbers, builtin, divide, power};
use crate::algebra::{Monomial, Number, Poly, Rational, Var, power_sum};
use crate::logic::{Builtin, Fold, Formula, Name, Operator, Term};

/// Calls and powers of constants are worked out if that takes no more steps than this.
const FOLDING_STEPS: u64 = 60_000;
/// A sum of more terms than this is worth remembering.
const SHORT_SUM: usize = 6;
/// From this many pairs of terms, a product waits on memory, and each pair costs `SLOW_PAIR` more steps.
const MANY_PAIRS: u64 = 10_000;
const SLOW_PAIR: u64 = 30;

/// Whatever is not a ring operation, with its arguments in normal form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Atom {
    Variable(Name),
    /// The index of the enclosing series of this depth.
    Index(usize),
    Inverse(Poly),
    Power {
        base: Poly,
        exponent: Poly,
    },
    Call(Builtin, Vec<Poly>),
    /// The arguments are followed by the parameters.
    Apply(Name, Vec<Poly>),
    Series {
        fold: Fold,
        depth: usize,
        body: Poly,
        low: Poly,
        high: Poly,
    },
    If {
        condition: Prop,
        then: Poly,
        otherwise: Poly,
    },
    /// A limit or a fate.
    Analytic {
        operator: Operator,
        depth: usize,
        body: Poly,
    },
}

/// Numbers distinct values in order of arrival.
pub(crate) struct Interner<T> {
    pub values: Vec<T>,
    places: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + std::hash::Hash> Interner<T> {
    fn new() -> Self {
        Self { values: Vec::new(), places: FxHashMap::default() }
    }

    pub(super) fn intern(&mut self, value: T) -> u32 {
        *self.places.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }

    pub fn find(&self, value: &T) -> Option<u32> {
        self.places.get(value).copied()
    }
}

/// The atoms and propositions met in one proof.
pub(crate) struct Normaliser<'t> {
    pub theory: &'t Theory<'t>,
    pub budget: Budget,
    pub atoms: Interner<Atom>,
    pub nodes: Interner<Node>,
    /// The term that first gave each series, `if` or limit.
    pub origins: FxHashMap<Var, Term>,
    /// The formula that first gave each `Node::Exists`.
    pub quantified: FxHashMap<Prop, Formula>,
    /// The indices of the series and quantifiers around the current term, outermost first.
    pub indices: Vec<Name>,
    depth: usize,
    /// Those terms already done that are slow to do again, and the comparisons.
    terms: FxHashMap<Term, Poly>,
    pub(super) literals: FxHashMap<Formula, Prop>,
    /// As far as a power sum has needed them.
    bernoulli: Vec<Rational>,
}

/// `coefficient * base^exponent`
struct ScaledPower<'a> {
    coefficient: Rational,
    base: &'a Term,
    exponent: u32,
}

impl<'a> ScaledPower<'a> {
    fn of(term: &'a Term) -> Option<Self> {
        let scaled = |x, factor: Rational| Self::of(x).map(|x| Self { coefficient: x.coefficient * factor, ..x });
        match term {
            Term::Variable(_) => Some(Self { coefficient: Rational::ONE, base: term, exponent: 1 }),
            Term::Pow(base, exponent) if !matches!(**base, Term::Number(_)) => {
                let exponent = exponent.as_rational()?.to_i64()?.try_into().ok().filter(|&k| k <= MAX_DEGREE)?;
                Some(Self { coefficient: Rational::ONE, base, exponent })
            }
            Term::Neg(x) => scaled(x, (-1).into()),
            Term::Div(x, divisor) => scaled(x, divisor.as_rational().filter(|d| !d.is_zero())?.inverse()),
            Term::Mul(factors) if factors.len() == 2 => scaled(&factors[1], factors[0].as_rational()?),
            _ => None,
        }
    }
}

fn is_long(term: &Term) -> bool {
    match term {
        Term::Add(terms) => terms.len() > SHORT_SUM,
        Term::Mul(factors) => factors.iter().any(is_long),
        Term::Div(numerator, _) => is_long(numerator),
        _ => false,
    }
}

/// The size of the largest term.
fn words(poly: &Poly) -> u64 {
    let size = |(monomial, c): &(Monomial, Number)| {
        c.bits() / 64 + (c.surds().len().pow(2) + monomial.powers().len() / 8) as u64
    };
    poly.terms().iter().map(size).max().unwrap_or(0)
}

impl<'t> Normaliser<'t> {
    pub fn new(theory: &'t Theory<'t>, budget: Budget) -> Self {
        let mut nodes = Interner::new();
        nodes.intern(Node::And(Vec::new()));
        let (origins, quantified, terms, literals, bernoulli) = Default::default();
        let budget = budget.metered(&theory.meter);
        Self {
            theory,
            budget,
            atoms: Interner::new(),
            nodes,
            origins,
            quantified,
            indices: Vec::new(),
            depth: 0,
            terms,
            literals,
            bernoulli,
        }
    }

    pub fn var(&mut self, atom: Atom) -> Var {
        Var(self.atoms.intern(atom))
    }

    pub fn atom(&self, var: Var) -> &Atom {
        &self.atoms.values[var.0 as usize]
    }

    /// Expanding definitions can nest far deeper than anything written.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        self.depth += 1;
        let result = if self.depth > MAX_DEPTH { Err(Limit::Work) } else { inner(self) };
        self.depth -= 1;
        result
    }

    pub fn poly(&mut self, term: &Term) -> Result<Poly, Limit> {
        let is_kept = self.indices.is_empty()
            && (is_long(term) || matches!(term, Term::Series(_) | Term::Call(..) | Term::Analytic(_)));
        let known = is_kept.then(|| self.terms.get(term).cloned()).flatten();
        let is_new = is_kept && known.is_none();
        let poly = known.map_or_else(|| self.nested(|this| this.expand(term)), Ok)?;
        if is_new {
            self.terms.insert(term.clone(), poly.clone());
        }
        // The caller will copy, add or hash it.
        if poly.terms().len() > 64 {
            self.budget.spend(poly.terms().len() as u64 * (4 + words(&poly) / 16))?;
        }
        Ok(poly)
    }

    fn expand(&mut self, term: &Term) -> Result<Poly, Limit> {
        self.budget.spend(4)?;
        let atom = match term {
            Term::Number(x) => return Ok(x.clone().into()),
            Term::Variable(name) => return Ok(self.variable(name).into()),
            Term::Add(terms) => return self.add(terms),
            Term::Neg(x) => return Ok(-self.poly(x)?),
            Term::Mul(factors) => return self.product(factors, Self::poly),
            Term::Div(a, b) => return self.poly(a).and_then(|a| self.inverse(b).and_then(|b| self.multiply(&a, &b))),
            Term::Pow(base, exponent) => return self.poly(exponent).and_then(|exponent| self.power(base, exponent)),
            Term::Call(function, arguments) => return self.call(*function, arguments),
            Term::Apply(call) => match self.theory.plain_body(call) {
                Some(body) => return self.budget.weigh(&body.integer()).and_then(|()| self.poly(&body)),
                None => {
                    let all = call.arguments.iter().chain(&call.parameters);
                    Atom::Apply(call.name.clone(), all.map(|x| self.poly(x)).try_collect()?)
                }
            },
            Term::Series(series) => {
                let (low, high, depth) = (self.poly(&series.low)?, self.poly(&series.high)?, self.indices.len());
                self.indices.push(series.index.clone());
                let body = self.poly(&series.body);
                self.indices.pop();
                Atom::Series { fold: series.fold, depth, body: body?, low, high }
            }
            Term::Analytic(analytic) => {
                if let Operator::Derivative(at) = &analytic.operator {
                    let rate = self.theory.rate(analytic, at)?.term;
                    return self.budget.weigh(&rate.integer()).and_then(|()| self.poly(&rate));
                }
                self.indices.push(analytic.index.clone());
                let body = self.poly(&analytic.body);
                self.indices.pop();
                Atom::Analytic { operator: analytic.operator.clone(), depth: self.indices.len(), body: body? }
            }
            Term::If(choice) => match self.prop(&choice.condition)? {
                Prop::TRUE => return self.poly(&choice.then),
                Prop::FALSE => return self.poly(&choice.otherwise),
                condition => {
                    Atom::If { condition, then: self.poly(&choice.then)?, otherwise: self.poly(&choice.otherwise)? }
                }
            },
        };
        let var = self.var(atom);
        if matches!(term, Term::Series(_) | Term::If(_) | Term::Analytic(_)) {
            self.origins.entry(var).or_insert_with(|| term.clone());
        }
        Ok(var.into())
    }

    fn variable(&mut self, name: &Name) -> Var {
        let depth = self.indices.iter().rposition(|index| index == name);
        self.var(depth.map_or_else(|| Atom::Variable(name.clone()), Atom::Index))
    }

    /// The powers of one base are multiplied out together, so P(n + 1) is a Taylor shift.
    fn add(&mut self, terms: &[Term]) -> Result<Poly, Limit> {
        let long = terms.len() > SHORT_SUM;
        let (mut parts, mut powers, mut base) = (Vec::with_capacity(terms.len()), Vec::new(), None);
        for term in terms.iter() {
            match (term, ScaledPower::of(term)) {
                (Term::Number(x), _) => parts.push((Monomial::default(), x.clone().into())),
                (_, Some(ScaledPower { coefficient, base: Term::Variable(name), exponent })) => {
                    self.budget.spend(8 + (coefficient.bits() / 64).pow(2) / 16)?;
                    parts.push((Monomial::power(self.variable(name), exponent), coefficient.into()));
                }
                (_, Some(power)) if long && *base.get_or_insert(power.base) == power.base => {
                    powers.push((Monomial::power(Var(0), power.exponent), power.coefficient.into()));
                }
                _ => parts.extend_from_slice(self.poly(term)?.terms()),
            }
        }
        if let Some(base) = base {
            let base = self.poly(base)?;
            parts.extend_from_slice(self.compose(&powers.into(), &base)?.terms());
        }
        let sum = Poly::from(parts);
        self.budget.spend((terms.len() + sum.terms().len()) as u64)?;
        Ok(sum)
    }

    /// `outer`, a rational polynomial in `Var(0)`, at `inner`.
    fn compose(&mut self, outer: &Poly, inner: &Poly) -> Result<Poly, Limit> {
        let degree = u64::from(outer.degree()) * u64::from(inner.degree());
        if degree > MAX_DEGREE.into() {
            return Err(Limit::Degree);
        }
        if inner.variables().len() == 1 && inner.terms().iter().all(|(_, c)| c.as_rational().is_some()) {
            let bits = inner.terms().iter().map(|(_, c)| c.bits()).sum::<u64>().saturating_mul(outer.degree().into());
            let operations = degree * u64::from(outer.degree()) * u64::from(inner.degree() + 1) / 4;
            self.budget.spend(operations.saturating_mul(1 + (words(outer) + bits / 64) * (1 + words(inner)) / 64))?;
            return Ok(outer.substitute(Var(0), inner));
        }
        outer.coefficients_in(Var(0)).iter().rev().try_fold(Poly::zero(), |sum, c| Ok(self.multiply(&sum, inner)? + c))
    }

    pub fn multiply(&mut self, a: &Poly, b: &Poly) -> Result<Poly, Limit> {
        if a.degree() + b.degree() > MAX_DEGREE {
            return Err(Limit::Degree);
        }
        let (x, y) = (words(a), words(b));
        let pairs = (a.terms().len() * b.terms().len()) as u64;
        self.budget
            .spend(pairs.saturating_mul(6 + x + y + x * y / 16 + if pairs < MANY_PAIRS { 0 } else { SLOW_PAIR }))?;
        Ok(a * b)
    }

    fn product(&mut self, factors: &[Term], read: fn(&mut Self, &Term) -> Result<Poly, Limit>) -> Result<Poly, Limit> {
        let Some((first, rest)) = factors.split_first() else { return Ok(Poly::one()) };
        rest.iter().try_fold(read(self, first)?, |product, x| read(self, x).and_then(|x| self.multiply(&product, &x)))
    }

    fn raise(&mut self, base: &Poly, exponent: u32) -> Result<Poly, Limit> {
        match base.terms() {
            _ if u64::from(base.degree()) * u64::from(exponent) > MAX_DEGREE.into() => Err(Limit::Degree),
            [(_, c)] if c.as_rational().is_some() => {
                self.budget.build((c.bits() - 1).saturating_mul(exponent.into()))?;
                Ok(base.pow(exponent))
            }
            // The binomial theorem gives each coefficient from the one before.
            [(x, a), (y, b)] if exponent > 8 && a.as_rational().and(b.as_rational()).is_some() => {
                let power =
                    |monomial: &Monomial, k| Poly::term(monomial.clone(), Number::one()).pow(k).terms()[0].0.clone();
                let (mut coefficient, mut terms) =
                    (self.raise(&a.clone().into(), exponent)?.constant_term(), Vec::new());
                for k in 0..=exponent {
                    let ratio = b * Number::from(i64::from(exponent - k)) / (a * Number::from(i64::from(k + 1)));
                    self.budget.operate(&coefficient, &ratio, true)?;
                    self.budget.spend(coefficient.bits() / 8)?;
                    terms.push((power(x, exponent - k).times(&power(y, k)), coefficient.clone()));
                    coefficient = coefficient * ratio;
                }
                Ok(terms.into_iter().collect())
            }
            _ if exponent > 8 && least_products(base, exponent) > self.budget.steps / SLOW_PAIR => Err(Limit::Work),
            _ if exponent > 8 => self.compose(&Poly::term(Monomial::power(Var(0), exponent), Number::one()), base),
            _ => (0..exponent).try_fold(Poly::one(), |power, _| self.multiply(&power, base)),
        }
    }

    /// The value of a small calculation on constants. Its cost does not depend on what went
    /// before, so a term has one normal form throughout a proof.
    fn fold<E>(&mut self, calculate: impl FnOnce(&mut Budget) -> Result<Number, E>) -> Result<Option<Poly>, Limit> {
        let mut budget = Budget::new(FOLDING_STEPS);
        let value = calculate(&mut budget).ok();
        self.budget.spend(FOLDING_STEPS - budget.steps)?;
        Ok(value.map(Poly::from))
    }

    fn power(&mut self, base_term: &Term, exponent: Poly) -> Result<Poly, Limit> {
        let base = self.poly(base_term)?;
        let folded = match (base.as_constant(), exponent.as_constant()) {
            (Some(base), _) if base.is_one() => Some(Poly::one()),
            (Some(base), Some(exponent)) => self.fold(|budget| power(&base, &exponent, budget))?,
            (None, Some(exponent)) if exponent.is_integer() => {
                let size = exponent.abs().to_i64().and_then(|k| u32::try_from(k).ok()).ok_or(Limit::Degree)?;
                let base = if exponent.sign().is_lt() { self.inverse(base_term)? } else { base.clone() };
                Some(self.raise(&base, size)?)
            }
            _ => None,
        };
        Ok(folded.unwrap_or_else(|| self.var(Atom::Power { base, exponent }).into()))
    }

    /// 1/(ab) = (1/a)(1/b) holds at zero too, and keeps a denominator's factors apart.
    fn inverse(&mut self, term: &Term) -> Result<Poly, Limit> {
        let poly = match term {
            Term::Number(x) if x.bits() < 64 && !x.is_zero() => return Ok(x.inverse().into()),
            Term::Mul(factors) => return self.product(factors, Self::inverse),
            Term::Neg(x) => return Ok(-self.inverse(x)?),
            Term::Div(a, b) => return self.poly(&(&**b / &**a)),
            Term::Pow(base, exponent) => match self.poly(exponent)? {
                exponent if exponent.to_i64().is_some() && self.poly(base)?.as_constant().is_none() => {
                    return self.power(base, -exponent);
                }
                exponent => self.power(base, exponent)?,
            },
            _ => self.poly(term)?,
        };
        if poly.is_zero() {
            return Ok(poly);
        }
        let scale = divide(&Number::one(), &poly.leading_coefficient(), &mut self.budget).map_err(|_| Limit::Work)?;
        if let [(monomial, _)] = poly.terms() {
            return monomial.powers().iter().try_fold(scale.into(), |product, &(var, exponent)| {
                let inverse = match self.atom(var) {
                    Atom::Inverse(denominator) => denominator.clone(),
                    _ => self.var(Atom::Inverse(var.into())).into(),
                };
                self.raise(&inverse, exponent).and_then(|power| self.multiply(&product, &power))
            });
        }
        let scale = &scale / Number::from(poly.scale(&scale).content());
        Ok(Poly::from(self.var(Atom::Inverse(poly.scale(&scale)))).scale(&scale))
    }

    fn call(&mut self, function: Builtin, arguments: &[Term]) -> Result<Poly, Limit> {
        let values: Vec<_> = arguments.iter().map(|x| self.poly(x)).try_collect()?;
        self.apply_builtin(function, values, arguments)
    }

    fn apply_builtin(&mut self, function: Builtin, values: Vec<Poly>, terms: &[Term]) -> Result<Poly, Limit> {
        if let Some(constants) = values.iter().map(Poly::as_constant).collect::<Option<Vec<_>>>()
            && let Some(value) = self.fold(|budget| builtin(function, &constants, budget))?
        {
            return Ok(value);
        }
        let count = |poly: &Poly| poly.to_i64().and_then(|k| u32::try_from(k).ok()).filter(|&k| k <= MAX_DEGREE);
        match (function, &values[..]) {
            (Builtin::Bounded | Builtin::Unchecked, [x, ..]) => return Ok(x.clone()),
            (Builtin::E, []) => return self.apply_builtin(Builtin::Exp, vec![Poly::one()], &[]),
            (Builtin::Ceil, [x]) => return Ok(-self.apply_builtin(Builtin::Floor, vec![-x], &[])?),
            (Builtin::Mod, [a, b]) => {
                let quotient = self.inverse(&terms[1]).and_then(|inverse| self.multiply(a, &inverse))?;
                let floor = self.apply_builtin(Builtin::Floor, vec![quotient], &[])?;
                return Ok(a - self.multiply(b, &floor)?);
            }
            (Builtin::Binomial, [_, k]) if k.to_i64().is_some_and(|k| k < 0) => return Ok(Poly::zero()),
            (Builtin::Rising | Builtin::Falling | Builtin::Binomial, [x, k]) => {
                if let Some(k) = count(k) {
                    let step = if function == Builtin::Rising { 1 } else { -1 };
                    let factor = |product, j: u32| self.multiply(&product, &(x + Poly::from(step * i64::from(j))));
                    let product = (0..k).try_fold(Poly::one(), factor)?;
                    let divisor = crate::algebra::factorial(if function == Builtin::Binomial { k } else { 0 });
                    return Ok(product.scale(&Number::from(divisor).inverse()));
                }
            }
            (Builtin::Faulhaber, [k, x]) => {
                if let Some(k) = count(k) {
                    if self.bernoulli.len() <= k as usize {
                        self.bernoulli = bernoulli_numbers(k, &mut self.budget)?;
                    }
                    self.budget.spend(u64::from(k) * (4 + u64::from(k) / 64))?;
                    return match x.variables()[..] {
                        [var] if *x == var.into() => Ok(power_sum(k, &self.bernoulli, var)),
                        _ => self.compose(&power_sum(k, &self.bernoulli, Var(0)), x),
                    };
                }
            }
            _ => {}
        }
        Ok(self.var(Atom::Call(function, values)).into())
    }
}
