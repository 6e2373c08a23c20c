//! Proofs of the bounds in an enclosure. Each step supplies the few products and facts that leave it linear.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Enclosure, Source, bits_for, comparisons, decimal, exp_of, margin};
use crate::algebra::{Interval, Monomial, Number, Poly, Var};
use crate::kernel::{Atom, Axiom};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search, letter};

const MAX_TAYLOR_TERMS: i64 = 3000;

pub(super) struct Proofs<'a, 't> {
    pub prover: &'a mut Prover<'t>,
    pub enclosure: &'a Enclosure,
    known: FxHashMap<Poly, Lemma>,
}

pub(super) fn within(term: &Term, bounds: &Interval) -> Formula {
    Term::from(&bounds.low).at_most(term).and(term.at_most(&bounds.high))
}

fn too_large() -> GaveUp {
    GaveUp::stuck("a power is too large or too small to bound")
}

impl<'a, 't> Proofs<'a, 't> {
    pub fn new(prover: &'a mut Prover<'t>, enclosure: &'a Enclosure) -> Self {
        Self { prover, enclosure, known: FxHashMap::default() }
    }

    /// That a polynomial lies within its bounds.
    pub fn of(&mut self, poly: &Poly) -> Search<Lemma> {
        if let Some(lemma) = self.known.get(poly) {
            return Ok(lemma.clone());
        }
        let lemmas = match poly.terms() {
            [(monomial, c)] if c.is_one() && monomial.degree() > 0 => match *monomial.powers() {
                [(var, 1)] => self.of_atom(var)?,
                [(var, k)] => self.of_product(&Monomial::power(var, k / 2), &Monomial::power(var, k - k / 2))?,
                _ => {
                    let (var, k) = monomial.powers()[0];
                    self.of_product(&Monomial::power(var, k), &monomial.without(var))?
                }
            },
            terms => {
                let monomials = terms.iter().filter(|(monomial, _)| monomial.degree() > 0);
                monomials.map(|(monomial, _)| self.of(&Poly::term(monomial.clone(), Number::one()))).try_collect()?
            }
        };
        let claim = within(&self.prover.term(poly), &self.enclosure.bounds(poly));
        let lemma = self.prover.by_logic(&claim, &lemmas)?;
        self.known.insert(poly.clone(), lemma.clone());
        Ok(lemma)
    }

    pub fn of_term(&mut self, term: &Term) -> Search<Lemma> {
        let poly = self.prover.poly(term)?;
        self.of(&poly)
    }

    fn sign_of_product(&mut self, x: &Term, y: &Term) -> Search<Lemma> {
        self.prover.law([x, y], |[x, y]| x.at_least(0).and(y.at_least(0)).implies((x * y).at_least(0)))
    }

    /// How far a polynomial lies from each of its bounds.
    fn gaps(&self, poly: &Poly) -> [Term; 2] {
        let (term, Interval { low, high }) = (self.prover.term(poly), self.enclosure.bounds(poly));
        [&term - &low, Term::from(&high) - term]
    }

    fn of_product(&mut self, a: &Monomial, b: &Monomial) -> Search<Vec<Lemma>> {
        let [a, b] = [a, b].map(|monomial| Poly::term(monomial.clone(), Number::one()));
        let mut lemmas = vec![self.of(&a)?, self.of(&b)?];
        for (x, y) in self.gaps(&a).iter().cartesian_product(&self.gaps(&b)) {
            lemmas.push(self.sign_of_product(x, y)?);
        }
        Ok(lemmas)
    }

    fn of_atom(&mut self, var: Var) -> Search<Vec<Lemma>> {
        let (atom, term, enclosure) = (self.prover.atom(var).clone(), self.prover.atom_term(var), self.enclosure);
        let (bounds, inner) = (enclosure.of(var), atom.arguments());
        let arguments = inner.iter().map(|x| self.prover.term(x)).collect_vec();
        let mut lemmas = match &enclosure.entries[&var].source {
            Source::Evaluation => return Ok(vec![self.prover.axiom(Axiom::Evaluate(within(&term, bounds)))?]),
            Source::Estimate(estimate) => return Ok(vec![estimate.lemma.clone(), self.of_term(&estimate.centre)?]),
            Source::Definition(meaning) => vec![self.of_term(meaning)?],
            Source::Function => Vec::new(),
        };
        if matches!(atom, Atom::Series { .. } | Atom::Apply(..) | Atom::If { .. }) {
            lemmas.push(self.prover.axiom(Axiom::Unfold(term))?);
            return Ok(lemmas);
        }
        for x in &inner {
            lemmas.push(self.of(x)?);
        }
        let [low, high] = [&bounds.low, &bounds.high].map(decimal);
        let error = margin(enclosure.places) / Number::from(4);
        match (&atom, &arguments[..]) {
            (Atom::Inverse(denominator), [x]) => {
                let is_positive = enclosure.bounds(denominator).low.sign().is_gt();
                let signs = |[x]: [Term; 1]| {
                    let inverse = Term::from(1) / &x;
                    x.above(0).implies(inverse.above(0)).and(x.below(0).implies(inverse.below(0)))
                };
                lemmas.push(self.prover.with(Effort::TRANSPARENT, |prover| prover.law([x], signs))?);
                lemmas.push(self.prover.fact("inverse", [("x", x.clone())])?);
                for gap in self.gaps(denominator) {
                    lemmas.push(self.sign_of_product(&gap, &if is_positive { term.clone() } else { -term.clone() })?);
                }
            }
            (Atom::Call(Builtin::Sqrt, _), [x]) => {
                lemmas.push(self.prover.fact("sqrt", [("x", x.clone())])?);
                lemmas.extend(self.of_root(&term, &2.into(), bounds)?);
            }
            (Atom::Call(Builtin::Root, _), [n, x]) => {
                lemmas.push(self.prover.fact("root", [("n", n.clone()), ("x", x.clone())])?);
                lemmas.extend(self.of_root(&term, n, bounds)?);
            }
            (Atom::Call(Builtin::Pi, _), _) => {
                let bits = bits_for(&4.into(), &error);
                let fact = self.prover.fact("pi", [("n", (bits as i64 - 14).into())])?;
                lemmas.push(self.by_sums(&fact, bounds)?);
            }
            (Atom::Call(Builtin::Exp, _), [x]) => {
                let Interval { low, high } = enclosure.short(&enclosure.bounds(inner[0]));
                lemmas.extend([self.taylor(&low, &error)?, self.taylor(&high, &error)?]);
                lemmas.extend([self.exp_increases(&(&low).into(), x)?, self.exp_increases(x, &(&high).into())?]);
            }
            (Atom::Call(Builtin::Ln, _), [x]) if let Source::Definition(y) = &enclosure.entries[&var].source => {
                lemmas.push(self.prover.fact("ln", [("x", x.clone())])?);
                lemmas.push(self.prover.fact("exp", [("x", y.clone())])?);
                lemmas.extend([self.exp_increases(&term, y)?, self.exp_increases(y, &term)?]);
            }
            (Atom::Call(Builtin::Ln, _), [x]) => {
                let error = error * enclosure.bounds(inner[0]).low;
                lemmas.push(self.prover.fact("ln", [("x", x.clone())])?);
                lemmas.extend([self.taylor(&bounds.low, &error)?, self.taylor(&bounds.high, &error)?]);
                lemmas.extend([self.exp_increases(&low, &term)?, self.exp_increases(&term, &high)?]);
            }
            (Atom::Call(Builtin::Log, _), [b, x]) => {
                lemmas.push(self.prover.fact("log", [("b", b.clone()), ("x", x.clone())])?);
                let divided =
                    |[q, a, b]: [Term; 3]| b.differs_from(0).and((&q * &b).equals(&a)).implies(q.equals(a / b));
                lemmas.push(
                    self.prover.with(Effort::TRANSPARENT, |prover| prover.law([&term, &x.ln(), &b.ln()], divided))?,
                );
                lemmas.push(self.of_term(&b.ln())?);
            }
            (Atom::Power { .. }, [x, y]) => {
                lemmas.push(self.prover.fact("real-power", [("x", x.clone()), ("y", y.clone())])?);
            }
            _ => {}
        }
        Ok(lemmas)
    }

    /// A root compares with each bound as their powers do.
    fn of_root(&mut self, root: &Term, order: &Term, bounds: &Interval) -> Search<Vec<Lemma>> {
        let [low, high] = [&bounds.low, &bounds.high].map(decimal);
        let mut pairs = vec![[root.clone(), low.clone()], [high.clone(), root.clone()]];
        if bounds.low.sign().is_lt() {
            pairs.extend([[-low, -root.clone()], [-root.clone(), -high]]);
        }
        let grows =
            |[x, y]: [Term; 2]| self.prover.fact("power-grows-with-base", [("n", order.clone()), ("x", x), ("y", y)]);
        pairs.into_iter().map(grows).collect()
    }

    /// That x <= y exactly when exp(x) <= exp(y).
    fn exp_increases(&mut self, x: &Term, y: &Term) -> Search<Lemma> {
        let [s, t] = [0, 1].map(|place| Term::from(&letter(place)));
        let law = s.at_most(&t).iff(s.exp().at_most(t.exp()));
        self.prover.law_from(&law, &[x, y], |prover| {
            let mut lemmas = Vec::new();
            for (a, b) in [(&s, &t), (&t, &s)] {
                let (step, rise) = (b - a, (b - a).exp() - 1);
                let signs = |[x, y]: [Term; 2]| x.above(0).and(y.above(0)).implies((x * y).above(0));
                let is_equal = step.equals(0).implies(a.exp().equals(b.exp()));
                let zero = |[x, y]: [Term; 2]| y.equals(0).implies((x * y).equals(0));
                let facts = [
                    prover.fact("exp", [("x", a.clone())])?,
                    prover.fact("exp", [("x", step.clone())])?,
                    prover.fact("exp-of-sum", [("x", a.clone()), ("y", step)])?,
                    prover.law([&a.exp(), &rise], signs)?,
                    prover.law([&a.exp(), &rise], zero)?,
                ];
                lemmas.push(prover.by_logic(&is_equal.and(a.below(b).implies(a.exp().below(b.exp()))), &facts)?);
            }
            prover.by_logic(&law, &lemmas)
        })
    }

    /// Bounds for exp at a rational number, which are about `error` from it.
    fn taylor(&mut self, x: &Number, error: &Number) -> Search<Lemma> {
        let bounds = exp_of(&x.clone().into(), error).ok_or_else(too_large)?.widened(error);
        let (size, mut term, mut count) = (Interval::from(x.abs()).rounded(32), Interval::from(Number::from(8)), 0);
        while term.high > *error || &size.high + &size.high > count.into() {
            count += 1;
            term = (term * &size * Interval::from(Number::from(count).inverse())).rounded(32);
            (count < MAX_TAYLOR_TERMS).then_some(()).ok_or_else(too_large)?;
        }
        let fact = self.prover.fact("exp-remainder", [("n", count.into()), ("x", x.into())])?;
        self.by_sums(&fact, &bounds)
    }

    /// `fact` puts a number between two sums, which evaluation puts within the bounds.
    fn by_sums(&mut self, fact: &Lemma, bounds: &Interval) -> Search<Lemma> {
        let [.., (number, _, below), (_, _, above)] = &comparisons(&fact.formula)[..] else { return Err(too_large()) };
        let sums = Term::from(&bounds.low).at_most(below).and(above.at_most(&bounds.high));
        let lemmas = [fact.clone(), self.prover.axiom(Axiom::Evaluate(sums))?];
        self.prover.by_logic(&within(number, bounds), &lemmas)
    }
}
