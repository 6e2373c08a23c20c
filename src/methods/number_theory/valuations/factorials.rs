//! Legendre's formula, binomial coefficients and sums of digits.

use super::expand::factorial;
use super::hypotheses::Hypotheses;
use super::valuation;
use crate::algebra::Poly;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::Lemma;
use crate::solver::working::prose;

fn digitsum(b: &Term, n: &Term) -> Term {
    Term::call(Builtin::Digitsum, [b.clone(), n.clone()])
}

impl Hypotheses<'_, '_> {
    pub fn legendre(&mut self, p: &Term, n: &Term) -> Option<bool> {
        let (whole, shorter) = (factorial(n), factorial(&(n - 1)));
        let fact = self.fact("legendre", [("p", p), ("n", n)])?;
        let less = self.prover.expanded(&(p - 1)).ok()?;
        let equation = valuation(p, &whole).equals((n - digitsum(p, n)) / less);
        let outright = self.rule(p, &[fact], &equation, Some(prose!["By Legendre's formula"]));
        for other in self.state.expanded.clone() {
            if self.same(&other, &valuation(p, &shorter)) {
                self.factorial_step(p, n);
            } else if self.same(&other, &valuation(p, &factorial(&(n + 1)))) {
                self.factorial_step(p, &(n + 1));
            }
        }
        outright
    }

    fn factorial_step(&mut self, p: &Term, n: &Term) -> Option<bool> {
        let before = self.prover.expanded(&(n - 1)).ok()?;
        let (whole, product) = (factorial(n), n * factorial(&before));
        let facts = [self.fact("factorial-step", [("n", n)])?, self.equal_valuations(p, &whole, &product)?];
        self.rule(p, &facts, &valuation(p, &whole).equals(valuation(p, &product)), None)
    }

    pub fn binomial(&mut self, p: &Term, n: &Term, k: &Term) -> Option<bool> {
        let rest = if n.free_variables().is_empty() { n - k } else { self.prover.expanded(&(n - k)).ok()? };
        let factors = [Term::call(Builtin::Binomial, [n.clone(), k.clone()]), factorial(k), factorial(&rest)];
        let mut facts = vec![
            self.fact("binomial-factorial", [("x", n), ("k", k)])?,
            self.equal_valuations(p, &Term::mul_all(factors.clone()), &factorial(n))?,
        ];
        facts.extend(self.product_facts(p, &factors)?);
        let [whole, first, second] = factors.map(|factor| valuation(p, &factor));
        let equation = whole.equals(valuation(p, &factorial(n)) - first - second);
        self.rule(p, &facts, &equation, Some(prose!["As the binomial coefficient is a quotient of factorials"]))
    }

    /// The bounds on a sum of digits, and its last digit if that is plain.
    pub fn digits(&mut self, b: &Term, n: &Term) -> Option<bool> {
        let sum = digitsum(b, n);
        if self.state.expanded.contains(&sum) || self.constant(&sum).is_some() {
            return None;
        }
        self.state.expanded.push(sum.clone());
        let fact = self.fact("digitsum", [("b", b), ("n", n)])?;
        self.whole_rule(b, fact, None);
        let (poly, base) = (self.poly(n).filter(|poly| !poly.is_zero())?, self.poly(b)?);
        if let Term::Pow(x, k) = n
            && self.same(x, b)
        {
            let fact = self.digits_of_power(b, k)?;
            return self.whole_rule(b, fact, Some(prose!["In base ", b, " the power is a 1 followed by zeros"]));
        }
        let whole = super::multiples::quotient(&poly, &base);
        let (q, r) = [Poly::zero(), whole.clone(), whole - Poly::one()].iter().find_map(|q| {
            let (q, r) = (self.prover.term(q), self.prover.term(&(&poly - q * &base)));
            self.holds(&Formula::all([r.below(b), r.at_least(0), q.at_least(0)])).map(|_| (q, r))
        })?;
        let fact = self.fact("digitsum-step", [("b", b), ("q", &q), ("r", &r)])?;
        let reason = (!n.is_one()).then(|| prose!["As the last digit of ", n, " in base ", b, " is ", &r]);
        self.rule(b, &[fact], &sum.equals(digitsum(b, &q) + r), reason)
    }

    fn digits_of_power(&mut self, b: &Term, k: &Term) -> Option<Lemma> {
        let hints = |this: &mut Self| {
            let ([b, k], [zero, one]) = (["b", "k"].map(Term::variable), [0, 1].map(Term::from));
            let (power, lower) = (b.pow(&k), b.pow(&k - 1));
            let lemmas = [
                this.fact("digitsum-step", [("b", &b), ("q", &lower), ("r", &zero)])?,
                this.fact("digitsum-step", [("b", &b), ("q", &zero), ("r", &one)])?,
                this.prover.rewrite(&power, &(&b * &lower), |x| digitsum(&b, x).equals(1)).ok()?,
            ];
            let (context, claim) = (b.integer().and(b.at_least(2)), digitsum(&b, &power).equals(1));
            Some(vec![this.prover.induct(&context, &"k".into(), &zero, &claim, &lemmas).ok()?])
        };
        let text = "[b is integer and b >= 2 and k is integer and k >= 0] implies digitsum(b, b^k) = 1";
        self.generic(text, hints, [("b", b), ("k", k)])
    }
}
