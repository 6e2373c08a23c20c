//! The logarithm of a positive number, written in the logarithms of its simplest factors.

use itertools::Itertools;

use crate::algebra::{Factor, Number, Poly, Var};
use crate::kernel::{Atom, Prop, Sign};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::tableau::powers::factorise;
use crate::solver::tableau::products::Relaxation;
use crate::solver::tableau::{Flow, Tableau};
use crate::solver::{Effort, Lemma, Search, unless_stuck};

/// A longer polynomial is not factored.
pub(super) const MAX_TERMS: usize = 16;
const BY_THE_LAWS: Effort = Effort::OPAQUE.within(40, 4_000_000);

/// Instances of the laws, and what they need of the branch. Only their conclusion goes on it.
#[derive(Default)]
pub(super) struct Grounds {
    conditions: Vec<Formula>,
    lemmas: Vec<Lemma>,
}

impl Grounds {
    fn need(&mut self, condition: Formula) {
        if !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
    }

    fn cite(&mut self, lemma: Lemma) {
        if self.lemmas.iter().all(|other| other.prop != lemma.prop) {
            self.lemmas.push(lemma);
        }
    }

    fn include(&mut self, other: Self) {
        other.conditions.into_iter().for_each(|condition| self.need(condition));
        other.lemmas.into_iter().for_each(|lemma| self.cite(lemma));
    }
}

impl Tableau<'_, '_> {
    pub(super) fn use_law(&mut self, grounds: &mut Grounds, name: &'static str, values: &[&Term]) -> Search<()> {
        self.prover.exp_law(name, values).map(|lemma| grounds.cite(lemma))
    }

    /// That the conditions imply `formula`.
    pub(super) fn on_grounds(&mut self, grounds: &Grounds, formula: Formula) -> Search<Option<Lemma>> {
        let whole = Formula::all(grounds.conditions.iter().cloned()).implies(formula);
        let lemma =
            self.prover.remembered(&whole, |prover| prover.with(BY_THE_LAWS, |x| x.prove(&whole, &grounds.lemmas)));
        unless_stuck(lemma)
    }

    /// Like `derive`, and with the equations of the branch put in if need be.
    pub(super) fn settle(&mut self, prop: Prop) -> Flow<bool> {
        if self.derive(prop)? || self.is_decided(prop) {
            return Ok(self.is_known(prop));
        }
        self.suppose(!prop, |this| {
            this.absorb()?;
            let reduced = this.eliminate()?;
            Relaxation::solve(this, &reduced.comparisons).map(drop)
        })
    }

    pub(super) fn is_positive(&mut self, poly: &Poly) -> Flow<bool> {
        Ok(self.derive_sign(poly, Sign::Positive)?.is_some())
    }

    /// Lets the grounds cancel the denominators of `poly`.
    pub(super) fn divisors(&mut self, poly: &Poly, grounds: &mut Grounds) -> Search<()> {
        for var in poly.variables() {
            if let Atom::Inverse(divisor) = self.prover.atom(var).clone() {
                let x = self.prover.term(&divisor);
                if !grounds.conditions.contains(&x.above(0))
                    && divisor.variables().iter().all(|&x| !self.is_exponential(x))
                {
                    grounds.need(x.differs_from(0));
                }
                grounds.cite(self.prover.fact("inverse", [("x", x)])?);
                self.divisors(&divisor, grounds)?;
            }
        }
        Ok(())
    }

    fn is_exponential(&self, var: Var) -> bool {
        matches!(self.prover.atom(var), Atom::Call(Builtin::Exp, _))
    }

    /// The same number with each logarithm expanded, and in lowest terms.
    pub(super) fn expand(&mut self, poly: &Poly, grounds: &mut Grounds) -> Flow<Poly> {
        let mut result = poly.clone();
        for var in poly.variables().into_iter().rev() {
            let value = match self.prover.atom(var).clone() {
                Atom::Call(Builtin::Ln, x) => self.logarithm_of(&x[0], grounds)?,
                Atom::Call(Builtin::Log, x) => self.natural(&x[0], &x[1], grounds)?,
                Atom::Inverse(x) => match self.expand(&x, grounds)? {
                    divisor if divisor == x || divisor.is_zero() => None,
                    divisor => Some(self.prover.poly(&(Term::from(1) / self.prover.term(&divisor)))?),
                },
                _ => None,
            };
            if let Some(value) = value.filter(|value| *value != var.into()) {
                if matches!(self.prover.atom(var), Atom::Inverse(_)) {
                    self.divisors(&(&value + Poly::from(var)), grounds)?;
                }
                result = result.substitute(var, &value);
            }
        }
        self.cancelled(result, grounds)
    }

    fn cancelled(&mut self, poly: Poly, grounds: &mut Grounds) -> Flow<Poly> {
        let divides = |var: &Var| matches!(self.prover.atom(*var), Atom::Inverse(x) if x.variables().iter().any(|&y| poly.degree_in(y) > 0));
        if !poly.variables().iter().any(divides) || poly.terms().len() > MAX_TERMS {
            return Ok(poly);
        }
        let Some(lowest) = unless_stuck(self.prover.tidy(&self.prover.term(&poly)))? else { return Ok(poly) };
        let lowest = self.prover.poly(&lowest)?;
        if lowest.terms().len() > poly.terms().len() || lowest.degree() >= poly.degree() {
            return Ok(poly);
        }
        self.divisors(&poly, grounds)?;
        self.divisors(&lowest, grounds)?;
        Ok(lowest)
    }

    /// log(b, x) as a quotient of natural logarithms.
    fn natural(&mut self, base: &Poly, x: &Poly, grounds: &mut Grounds) -> Flow<Option<Poly>> {
        let mut own = Grounds::default();
        let (Some(below), Some(above)) = (self.logarithm_of(base, &mut own)?, self.logarithm_of(x, &mut own)?) else {
            return Ok(None);
        };
        if below.is_zero() || self.derive_sign(&(base - Poly::one()), Sign::NonZero)?.is_none() {
            return Ok(None);
        }
        let [b, x, above, below] = [base, x, &above, &below].map(|poly| self.prover.term(poly));
        own.need(b.differs_from(1));
        self.use_law(&mut own, "log-by-ln", &[&b, &x])?;
        let value = self.prover.poly(&(above / &below))?;
        let inverses = self.prover.poly(&(Term::from(1) / b.ln() + Term::from(1) / below))?;
        for var in inverses.variables() {
            if let Atom::Inverse(divisor) = self.prover.atom(var) {
                own.cite(self.prover.fact("inverse", [("x", self.prover.term(divisor))])?);
            }
        }
        grounds.include(own);
        Ok(Some(value))
    }

    /// The logarithm, if the branch shows that there is one. The grounds then show that too.
    pub(super) fn logarithm_of(&mut self, poly: &Poly, grounds: &mut Grounds) -> Flow<Option<Poly>> {
        self.prover.normaliser.budget.spend(200)?;
        let (mut own, whole) = (Grounds::default(), self.prover.term(poly));
        if let Some((mut product, mut sum, factors)) =
            self.factored(poly, &mut own)?.map(|x| (Term::from(1), Poly::zero(), x))
        {
            for (base, logarithm, exponent) in factors {
                let (base, count) = (self.prover.term(&base), Term::from(exponent));
                let power = base.pow(&count);
                if exponent != 1 {
                    self.use_law(&mut own, "ln-of-power", &[&base, &count])?;
                }
                if !product.is_one() {
                    self.use_law(&mut own, "ln-of-product", &[&product, &power])?;
                }
                (product, sum) = (product * power, sum + logarithm.scale(&exponent.into()));
            }
            let written = self.prover.poly(&product)?;
            let mut is_equal = written == *poly;
            if !is_equal {
                self.divisors(poly, &mut own)?;
                self.divisors(&written, &mut own)?;
                if let Some(lemma) = self.on_grounds(&own, whole.equals(&product))? {
                    own.cite(lemma);
                    self.use_law(&mut own, "ln-of-equals", &[&whole, &product])?;
                    is_equal = true;
                }
            }
            if is_equal {
                grounds.include(own);
                return Ok(Some(sum));
            }
        }
        self.unexpanded(poly, grounds)
    }

    fn unexpanded(&mut self, poly: &Poly, grounds: &mut Grounds) -> Flow<Option<Poly>> {
        if !self.is_positive(poly)? {
            return Ok(None);
        }
        let term = self.prover.term(poly);
        if poly.degree() > 0 {
            grounds.need(term.above(0));
        }
        Ok(Some(self.prover.poly(&term.ln())?))
    }

    /// Positive factors of a positive number, each with its logarithm and its exponent.
    fn factored(&mut self, poly: &Poly, grounds: &mut Grounds) -> Flow<Option<Vec<(Poly, Poly, i64)>>> {
        if poly.is_zero() || poly.terms().len() > MAX_TERMS {
            return Ok(None);
        }
        let expanded = self.expand(poly, grounds)?;
        let Some(quotient) = unless_stuck(self.prover.quotient(&expanded))? else { return Ok(None) };
        let (above, below) = (quotient.numerator.factor(), quotient.denominator.factor());
        let (mut constant, mut factors, mut unsigned) = (above.constant / below.constant, Vec::new(), Vec::new());
        let parts = above.factors.into_iter().map(|x| (x, 1)).chain(below.factors.into_iter().map(|x| (x, -1)));
        for (Factor { base, exponent }, side) in parts {
            let count = side * i64::from(exponent);
            if let Some(logarithm) = self.of_factor(&base, grounds)? {
                factors.push((base, logarithm, count));
            } else if let Some(logarithm) = self.unexpanded(&-&base, grounds)? {
                constant = constant * Number::from(-1).pow(exponent);
                factors.push((-base, logarithm, count));
            } else {
                unsigned.push((base, count));
            }
        }
        if !unsigned.is_empty() {
            // They stay together, and are positive if the whole is.
            let count = if let [(_, count @ (1 | -1))] = unsigned[..] { count } else { 1 };
            let rest = unsigned.iter().map(|(base, own)| self.prover.term(base).pow(own * count));
            let rest = self.prover.poly(&Term::mul_all(rest))?.scale(&(constant.sign() as i64).into());
            let positive = self.comparison(rest.clone(), Sign::Positive);
            if rest == *poly || !(self.derive(positive)? || (self.is_positive(poly)? && self.settle(positive)?)) {
                return Ok(None);
            }
            let Some(logarithm) = self.unexpanded(&rest, grounds)? else { return Ok(None) };
            factors.push((rest, logarithm, count));
            constant = constant.abs();
        }
        if constant.sign().is_le() {
            return Ok(None);
        }
        let numbers = match constant.as_rational() {
            Some(rational) => factorise(rational).into_iter().map(|(p, count)| (Number::from(p), count)).collect_vec(),
            None => vec![(constant, 1)],
        };
        for (number, count) in numbers {
            let (square, term) = (&number * &number, Term::from(&number));
            let logarithm = if number.as_rational().is_none() && square.as_rational().is_some() {
                self.use_law(grounds, "ln-of-power", &[&term, &2.into()])?;
                self.logarithm_of(&square.into(), grounds)?.unwrap_or_default().scale(&Number::from(2).inverse())
            } else {
                self.prover.poly(&term.ln())?
            };
            factors.push((number.into(), logarithm, count));
        }
        Ok(Some(factors))
    }

    /// A power or a root gives up its exponent.
    fn of_factor(&mut self, factor: &Poly, grounds: &mut Grounds) -> Flow<Option<Poly>> {
        let atom = factor.variables().into_iter().find(|&var| *factor == var.into()).map(|var| self.prover.atom(var));
        let (law, base, exponent, values) = match atom.cloned() {
            Some(Atom::Call(Builtin::Exp, x)) => {
                self.use_law(grounds, "ln-of-exp", &[&self.prover.term(&x[0])])?;
                return self.expand(&x[0], grounds).map(Some);
            }
            Some(Atom::Power { base, exponent }) => {
                ("ln-of-power", base.clone(), exponent.clone(), vec![base, exponent])
            }
            Some(Atom::Call(Builtin::Sqrt, x)) => ("ln-of-sqrt", x[0].clone(), Number::from(2).inverse().into(), x),
            Some(Atom::Call(Builtin::Root, x)) => {
                let order = self.prover.term(&x[0]);
                if x[0].degree() > 0 {
                    [order.integer(), order.at_least(1)].into_iter().for_each(|condition| grounds.need(condition));
                }
                ("ln-of-root", x[1].clone(), self.prover.poly(&(Term::from(1) / order))?, x)
            }
            _ => return self.unexpanded(factor, grounds),
        };
        let Some(logarithm) = self.logarithm_of(&base, grounds)? else { return self.unexpanded(factor, grounds) };
        let values = values.iter().map(|value| self.prover.term(value)).collect_vec();
        self.use_law(grounds, law, &values.iter().collect_vec())?;
        let product = self.expand(&exponent, grounds)? * logarithm;
        self.cancelled(product, grounds).map(Some)
    }
}
