//! What a formula says at one prime: each divisibility and equation becomes a comparison of valuations.

use super::hypotheses::{Hypotheses, Known, parts};
use super::multiples::divides;
use super::{is_prime, valuation, valuations_in};
use crate::algebra::Ordered;
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Property, Relation, Substitution, Term};
use crate::solver::matching::atoms;
use crate::solver::working::prose;
use crate::solver::{Multiple, library};

/// How many earlier statements are tried, from the latest back.
const MAX_RECALLED: usize = 12;

/// Extends `with` so that `pattern` becomes `term`, letter for letter.
fn unify(pattern: &Term, term: &Term, with: &mut Substitution) -> bool {
    let children = |term: &Term| {
        let mut children = Vec::new();
        term.for_children(&mut |child| children.push(child.clone()));
        children
    };
    let (left, right) = (children(pattern), children(term));
    let is_alike = match (pattern, term) {
        (Term::Variable(name), _) => return with.entry(name.clone()).or_insert_with(|| term.clone()) == term,
        (Term::Number(a), Term::Number(b)) => a == b,
        (Term::Call(f, _), Term::Call(g, _)) => f == g,
        _ => std::mem::discriminant(pattern) == std::mem::discriminant(term),
    };
    is_alike && left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| unify(a, b, with))
}

impl Hypotheses<'_, '_> {
    /// Takes apart the valuations in a formula that has been found, and ties its conditions to them.
    pub fn read(&mut self, p: &Term, formula: &Formula) {
        if !self.state.read.insert((p.clone(), formula.clone())) {
            return;
        }
        for atom in atoms(formula) {
            match &atom {
                Term::Call(Builtin::Valuation, x) => drop(self.expand(&x[0], &x[1])),
                Term::Call(Builtin::Digitsum, x) => drop(self.digits(&x[0], &x[1])),
                _ => {}
            }
        }
        let mut divisors = Vec::new();
        formula.walk(&mut |term| match term {
            Term::Div(_, divisor) => divisors.push((**divisor).clone()),
            Term::Call(Builtin::Mod, x) => divisors.push(x[1].clone()),
            _ => {}
        });
        for divisor in divisors.iter().filter(|divisor| !divisor.free_variables().is_empty()) {
            if let Some(lemma) = self.fact("inverse", [("x", divisor)]) {
                self.state.relations.push(Known { formula: lemma.formula.clone(), lemma });
            }
        }
        for Multiple { divisor: d, dividend: x } in formula.literals().into_iter().filter_map(Multiple::proper) {
            if self.state.tied.insert([p, &d, &x].map(Term::clone)) {
                self.read_divisibility(p, &d, &x);
            }
        }
    }

    /// The k for which `d` is p^k.
    fn exponent(&mut self, p: &Term, d: &Term) -> Option<Term> {
        match d {
            _ if self.same(p, d) => Some(1.into()),
            Term::Pow(base, k) if self.same(p, base) => Some((**k).clone()),
            _ => {
                let (p, factors) = (self.small(p)?, super::prime_factors(self.small(d)?));
                factors.iter().all(|q| *q == p).then(|| (factors.len() as i64).into())
            }
        }
    }

    fn read_divisibility(&mut self, p: &Term, d: &Term, x: &Term) -> Option<()> {
        if let Some(k) = self.exponent(p, d) {
            return self.bridge(p, &k, x);
        }
        if self.constant(&valuation(p, d)).is_some_and(|v| v.is_zero()) {
            return None;
        }
        let hints = |this: &mut Self| {
            let [p, d, x] = ["p", "d", "x"].map(Term::variable);
            let quotient = &x / &d;
            let given = Formula::all([is_prime(&p), x.differs_from(0), divides(&d, &x)]);
            let product = &d * &quotient;
            let mut lemmas = vec![
                this.fact("valuation-of-quotient", [("p", &p), ("x", &x), ("y", &d)])?,
                this.fact("valuation", [("p", &p), ("x", &quotient)])?,
                this.prover.axiom(Axiom::Integer(product.clone())).ok()?,
                this.prover.rewrite(&product, &x, Term::integer).ok()?,
            ];
            for step in [product.equals(&x), quotient.differs_from(0)] {
                lemmas.push(this.prover.prove(&d.differs_from(0).and(x.differs_from(0)).implies(step), &[]).ok()?);
            }
            let claim = given.implies(valuation(&p, &d).at_most(valuation(&p, &x)));
            Some(vec![this.search(super::hypotheses::LINEAR, &claim, &lemmas)?])
        };
        let text = "[p is prime and x != 0 and d | x] implies valuation(p, d) <= valuation(p, x)";
        let fact = self.generic(text, hints, [("p", p), ("d", d), ("x", x)])?;
        let reason = self.holds(&divides(d, x)).map(|_| prose!["Since ", divides(d, x)]);
        self.whole_rule(p, fact, reason.or(Some(prose!["For a divisor"]))).map(drop)
    }

    /// Reads a hypothesis or the claim, with its equations and squares.
    pub fn read_statement(&mut self, p: &Term, formula: &Formula) {
        self.read(p, formula);
        for literal in formula.literals() {
            self.read_literal(p, literal);
        }
        // At another prime q, nothing new is said if q is p.
        for (q, x) in valuations_in(formula).into_iter().filter(|(q, _)| q != p) {
            if let Ok(equal) = self.prover.rewrite(p, &q, |t| valuation(t, &x).equals(valuation(&q, &x))) {
                self.rule(p, &[equal], &valuation(p, &x).equals(valuation(&q, &x)), None);
            }
        }
    }

    fn read_literal(&mut self, p: &Term, literal: &Formula) -> Option<bool> {
        match literal {
            Formula::Compare(a, Relation::Eq | Relation::Ne, b) => {
                let is_count =
                    |x: &Term| x.is_zero() || (!matches!(x, Term::Pow(..)) && !valuations_in(&x.integer()).is_empty());
                (!is_count(a) && !is_count(b) && a != p && b != p).then_some(())?;
                self.holds(&a.integer().and(b.integer()))?;
                // That a product is not 0 is plain, and a sum that equals it then has a valuation.
                if let (Term::Add(_), product @ Term::Mul(_)) | (product @ Term::Mul(_), Term::Add(_)) = (a, b)
                    && let Some(lemma) = self.holds(&product.differs_from(0))
                {
                    self.state.relations.push(Known { formula: product.differs_from(0), lemma });
                }
                let equal = self.equal_valuations(p, a, b)?;
                let reason = prose!["Comparing the two sides"];
                self.rule(p, &[equal], &valuation(p, a).equals(valuation(p, b)), Some(reason))
            }
            Formula::Is(x, Property::Square) => {
                let root = Term::call(Builtin::Sqrt, [x.clone()]);
                let facts = [
                    self.fact("square", [("x", x)])?,
                    self.fact("sqrt", [("x", x)])?,
                    self.equal_valuations(p, &root.pow(2), x)?,
                    self.fact("valuation-of-power", [("p", p), ("x", &root), ("n", &2.into())])?,
                    self.fact("valuation", [("p", p), ("x", &root)])?,
                    self.holds(&is_prime(p))?,
                ];
                let half = valuation(p, &root);
                let even = half.integer().and(valuation(p, x).equals(Term::from(2) * &half));
                let formula = literal.and(x.differs_from(0)).implies(even);
                let lemma = self.linear(&formula, &facts)?;
                self.note(&lemma, prose!["If ", x, " is a square other than 0, then ", valuation(p, x), " is even."]);
                self.state.relations.push(Known { formula, lemma });
                self.expand(p, x).map(|()| true)
            }
            _ => None,
        }
    }

    /// Applies the earlier statements, and the library's bounds, that speak of the valuations at hand.
    pub fn recall(&mut self, p: &Term) {
        let context = self.prover.context;
        let earlier = context.theory.theorems().rev().filter(|theorem| theorem.statement() < context.statement);
        for theorem in earlier.take(MAX_RECALLED) {
            let Some(formula) = theorem.lemma() else { continue };
            for with in self.at_hand(&parts(formula).1) {
                if let Ok(lemma) = self.prover.axiom(Axiom::Earlier(theorem.statement()))
                    && let Ok(instance) = self.prover.instance(&lemma, &with)
                {
                    self.whole_rule(p, instance, Some(prose!["By ", self.prover.citation(theorem.statement())]));
                }
            }
        }
        // An equation would only trade one valuation for other unknowns.
        let is_bound = |claim: &Formula| matches!(claim, Formula::Compare(_, Relation::Le | Relation::Ge, _));
        for theorem in library::on_offer(context).filter(|theorem| is_bound(&theorem.goal.claim)) {
            for with in self.at_hand(&theorem.goal.claim) {
                if let Ok(instance) = self.prover.cite(theorem, &with) {
                    self.whole_rule(p, instance, Some(prose!["By ", theorem.title()]));
                }
            }
        }
    }

    /// The values of its letters at which a claim speaks of a valuation that has been taken apart.
    fn at_hand(&self, claim: &Formula) -> Vec<Substitution> {
        let patterns = valuations_in(claim).into_iter().map(|(p, x)| valuation(&p, &x));
        // A valuation of a mere variable would match everything.
        let Some(pattern) = patterns.ordered_by(|pattern| pattern.to_string().len()).last() else { return Vec::new() };
        let (letters, mut found) = (pattern.free_variables(), Vec::new());
        for term in &self.state.expanded {
            let mut with = Substitution::new();
            if unify(&pattern, term, &mut with) {
                found.push(with.into_iter().filter(|(name, _)| letters.contains(name)).collect());
            }
        }
        found
    }
}
