//! Side conditions: that a term is an integer, is not 0, is a prime or is a square.

use itertools::Itertools;

use super::hypotheses::{Hypotheses, Known, SIDE_CONDITION};
use super::is_prime;
use crate::kernel::{Axiom, Prop};
use crate::logic::{Builtin, Formula, Property, Relation, Term};
use crate::solver::matching::atoms;
use crate::solver::{Lemma, Multiple};

const MAX_DEPTH: usize = 24;
/// A prime that a number too large to write down is unlikely to be a multiple of.
const UNLIKELY_DIVISOR: i64 = 1_000_003;

impl Hypotheses<'_, '_> {
    /// Shows a formula with no case split, and no valuation taken apart.
    pub fn holds(&mut self, formula: &Formula) -> Option<Lemma> {
        if let Formula::And(parts) = formula {
            let lemmas = parts.iter().map(|part| self.holds(part)).collect::<Option<Vec<_>>>()?;
            return self.join(formula, &lemmas);
        }
        let prop = self.prop(formula)?;
        if let Some(lemma) = self.state.decided.get(&prop) {
            return lemma.clone();
        }
        if prop == Prop::FALSE || self.depth > MAX_DEPTH || matches!(self.state.decided.get(&!prop), Some(Some(_))) {
            return None;
        }
        self.state.decided.insert(prop, None);
        self.depth += 1;
        let lemma = if prop == Prop::TRUE { self.join(formula, &[]) } else { self.decide(formula) };
        self.depth -= 1;
        self.state.decided.insert(prop, lemma.clone());
        lemma
    }

    fn decide(&mut self, formula: &Formula) -> Option<Lemma> {
        if let Some(truth) = self.truth(formula) {
            return truth.then(|| self.prover.axiom(Axiom::Evaluate(formula.clone())).ok())?;
        }
        let by_shape = match formula {
            Formula::Or(parts) => {
                parts.iter().find_map(|part| self.holds(part)).and_then(|lemma| self.join(formula, &[lemma]))
            }
            Formula::Is(x, Property::Integer) => self.integer(x),
            Formula::Is(x, property @ (Property::Prime | Property::Square)) => return self.property(x, *property),
            Formula::Compare(x, Relation::Ne, zero) if zero.is_zero() => self.non_zero(x),
            Formula::Compare(..) => Multiple::of(formula).and_then(|multiple| {
                let lemmas = [self.holds(&multiple.formula())?, self.prover.remainder(formula).ok()??];
                self.join(formula, &lemmas)
            }),
            // These two spellings are not denied by logic alone.
            Formula::Not(inner) if matches!(**inner, Formula::Compare(..) | Formula::Is(_, Property::Integer)) => None,
            Formula::Not(inner) if let Some(x) = Multiple::proper(inner) => self.non_multiple(&x.divisor, &x.dividend),
            _ if let Some(Multiple { divisor: m, dividend: x }) = Multiple::proper(formula) => {
                let lemma = self.multiple(&m, &x);
                let lemma = lemma.or_else(|| self.through_equations(&x, |x| Formula::Divides(m.clone(), x.clone())));
                // The general prover is of use only for a divisor that is a number.
                if m.as_rational().is_none() {
                    return lemma;
                }
                lemma
            }
            _ => None,
        };
        by_shape.or_else(|| self.arithmetic(formula)).or_else(|| match formula {
            Formula::Is(x, Property::Odd) => self.odd_divisor(x),
            Formula::Not(inner) => {
                let x = Multiple::proper(inner).filter(|x| x.divisor.as_rational().is_some())?;
                self.divisor_of_non_multiple(&x.divisor, &x.dividend)
            }
            _ => None,
        })
    }

    /// By the general prover, from the hypotheses that bring no atom of their own.
    pub fn arithmetic(&mut self, formula: &Formula) -> Option<Lemma> {
        let own = atoms(formula);
        let is_curved = |formula: &Formula| {
            formula.contains(|term| matches!(term, Term::Pow(base, _) if matches!(**base, Term::Add(_))))
        };
        let is_plain = |known: &&Known| {
            let has_quotient = |x: &&Formula| Multiple::proper(x).is_some_and(|x| x.divisor.as_rational().is_none());
            atoms(&known.formula).iter().all(|atom| own.contains(atom))
                && !known.formula.literals().iter().any(has_quotient)
                && (!is_curved(&known.formula) || is_curved(formula))
        };
        let (given, mut lemmas): (Vec<_>, Vec<_>) =
            self.state.assumed.iter().filter(is_plain).map(|k| (k.formula.clone(), k.lemma.clone())).unzip();
        let (given, mut hints) = (Formula::all(given), Vec::new());
        if formula.contains(|term| matches!(term, Term::Series(_) | Term::Apply(_))) {
            self.prover.study(&given, formula).ok()?;
        }
        if formula.literals().into_iter().any(|literal| Multiple::proper(literal).is_some()) {
            for p in self.primes().iter().filter(|p| !(*p).free_variables().is_disjoint(&formula.free_variables())) {
                hints.push(self.fact("prime-divisor", [("p", p), ("d", &2.into())])?);
            }
        }
        lemmas.push(self.search(SIDE_CONDITION, &given.implies(formula.clone()), &hints)?);
        self.join(formula, &lemmas)
    }

    /// The terms that the hypotheses call prime.
    pub fn primes(&self) -> Vec<Term> {
        let named = self.state.assumed.iter().filter_map(|known| match &known.formula {
            Formula::Is(p, Property::Prime) => Some(p.clone()),
            _ => None,
        });
        named.collect()
    }

    /// What the hypotheses make `x` equal.
    pub fn equals(&mut self, x: &Term) -> Vec<Term> {
        let sides = self.state.assumed.iter().filter_map(|known| match &known.formula {
            Formula::Compare(a, Relation::Eq, b) => Some([(a.clone(), b.clone()), (b.clone(), a.clone())]),
            _ => None,
        });
        sides.flatten().collect_vec().into_iter().filter(|(a, _)| self.same(a, x)).map(|(_, b)| b).collect()
    }

    /// What holds of `other` holds of `x`, if they are equal.
    pub fn transfer(&mut self, x: &Term, other: &Term, formula: impl Fn(&Term) -> Formula) -> Option<Lemma> {
        let lemmas = [
            self.holds(&formula(other))?,
            self.holds(&x.equals(other))?,
            self.prover.rewrite(x, other, &formula).ok()?,
        ];
        self.join(&formula(x), &lemmas)
    }

    pub fn through_equations(&mut self, x: &Term, formula: impl Fn(&Term) -> Formula) -> Option<Lemma> {
        self.equals(x).iter().find_map(|other| self.transfer(x, other, &formula))
    }

    fn integer(&mut self, x: &Term) -> Option<Lemma> {
        let fact = match x {
            Term::Pow(base, n) => self.fact("power-of-integer", [("x", base), ("n", n)])?,
            Term::Add(_) | Term::Mul(_) | Term::Neg(_) => self.prover.axiom(Axiom::Integer(x.clone())).ok()?,
            Term::Div(a, b) if b.as_rational().is_none() => {
                let lemma = self.holds(&Formula::Divides((**b).clone(), (**a).clone()))?;
                return self.join(&x.integer(), &[lemma]);
            }
            Term::Call(Builtin::Valuation, x) => self.fact("valuation", [("p", &x[0]), ("x", &x[1])])?,
            Term::Call(Builtin::Gcd, x) => self.fact("gcd", [("a", &x[0]), ("b", &x[1])])?,
            _ => return None,
        };
        self.apply(fact, &x.integer())
    }

    fn non_zero(&mut self, x: &Term) -> Option<Lemma> {
        let claim = x.differs_from(0);
        let fact = match x {
            Term::Pow(base, n) => self.fact("power-of-non-zero", [("x", base), ("n", n)]),
            Term::Mul(factors) => {
                let with = [("x", &factors[0]), ("y", &Term::mul_all(factors[1..].iter().cloned()))];
                self.generic("[x != 0 and y != 0] implies x*y != 0", |_| Some(Vec::new()), with)
            }
            _ => None,
        };
        fact.and_then(|fact| self.apply(fact, &claim))
            .or_else(|| self.as_non_multiple(x))
            .or_else(|| self.as_difference_of_powers(x))
            .or_else(|| self.through_equations(x, |x| x.differs_from(0)))
    }

    /// Everything divides 0.
    fn as_non_multiple(&mut self, x: &Term) -> Option<Lemma> {
        let denied = self.denied_multiples().into_iter().find(|y| self.same(x, &y.dividend)).map(|y| y.divisor);
        let m = denied.or_else(|| x.free_variables().is_empty().then(|| UNLIKELY_DIVISOR.into()))?;
        self.count_as_non_zero(&m, x)
    }

    /// That x is not 0, if m does not divide it.
    pub fn count_as_non_zero(&mut self, m: &Term, x: &Term) -> Option<Lemma> {
        let divides = |x: &Term| Formula::Divides(m.clone(), x.clone());
        let lemmas =
            [self.holds(&!divides(x))?, self.holds(&m.integer())?, self.prover.rewrite(x, &0.into(), divides).ok()?];
        self.remember(&x.differs_from(0), &lemmas)
    }

    fn property(&mut self, x: &Term, property: Property) -> Option<Lemma> {
        let claim = Formula::Is(x.clone(), property);
        let fact = match x {
            Term::Call(Builtin::Primefactor, n) if claim == is_prime(x) => self.fact("primefactor", [("n", &n[0])]),
            _ if property == Property::Square => {
                self.root(x).and_then(|root| self.fact("square-of-integer", [("x", &root)]))
            }
            _ => None,
        };
        let lemma = fact.and_then(|fact| self.apply(fact, &claim));
        lemma.or_else(|| self.through_equations(x, |x| Formula::Is(x.clone(), property)))
    }

    /// A polynomial whose square is `x`.
    pub fn root(&mut self, x: &Term) -> Option<Term> {
        let factored = self.poly(x).filter(|poly| super::is_short(poly) && !poly.is_zero())?.factor();
        let scale = factored.constant.to_integer().filter(|c| *c >= 0.into())?.sqrt();
        let halves =
            factored.factors.iter().map(|factor| self.prover.term(&factor.base).pow(i64::from(factor.exponent / 2)));
        let root = Term::mul_all([scale.into()].into_iter().chain(halves));
        self.same(&root.pow(2), x).then_some(root)
    }
}
