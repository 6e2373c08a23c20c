//! The argument for a claim: modulo its divisor, at a prime that it names, or prime by prime.

use itertools::Itertools;

use super::hypotheses::{GENERAL, Hypotheses, parts};
use super::multiples::divides;
use super::{is_prime, prime_factors, valuation, valuations_in};
use crate::logic::{Builtin, Formula, Property, Relation, Term, fresh_name};
use crate::solver::matching::atoms;
use crate::solver::working::{Prose, prose};
use crate::solver::{Lemma, Multiple};

/// How many primes are tried for one claim.
const MAX_PRIMES: usize = 3;

impl Hypotheses<'_, '_> {
    pub fn settle(&mut self, claim: &Formula) -> Option<Lemma> {
        self.forget_failures();
        let lemmas = match claim {
            Formula::And(parts) => parts.iter().map(|part| self.settle(part)).collect::<Option<_>>()?,
            Formula::Implies(a, b) => {
                vec![self.introduce(prose!["Suppose that ", &**a, "."], |this| this.suppose(a, |this| this.settle(b)))?]
            }
            Formula::Iff(a, b) => {
                vec![self.settle(&a.implies((**b).clone()))?, self.settle(&b.implies((**a).clone()))?]
            }
            _ => return self.settle_literal(claim),
        };
        self.join(claim, &lemmas)
    }

    fn settle_literal(&mut self, claim: &Formula) -> Option<Lemma> {
        if valuations_in(claim).is_empty()
            && let Some(lemma) = self.holds(claim)
        {
            if Multiple::proper(claim).is_some() {
                self.note(&lemma, prose!["Adding multiples of the divisor gives ", claim, "."]);
            }
            return Some(lemma);
        }
        self.by_size(claim).or_else(|| self.at_named_primes(claim)).or_else(|| match claim {
            Formula::Compare(a, Relation::Eq, b) => self.mutual_divisors(a, b),
            _ => Multiple::proper(claim).and_then(|x| self.prime_by_prime(&x.divisor, &x.dividend)),
        })
    }

    /// From the bounds that divisibility sets: a divisor is small, and a prime has only itself.
    fn by_size(&mut self, claim: &Formula) -> Option<Lemma> {
        let is_comparison = |literal: &Formula| matches!(literal, Formula::Compare(..) | Formula::Truth(_));
        (claim.literals().into_iter().all(is_comparison) && valuations_in(claim).is_empty()).then_some(())?;
        let given = self.state.assumed.iter().map(|known| known.formula.clone()).collect_vec();
        let mut pairs = given.iter().filter_map(Multiple::proper).map(|x| (x.divisor, x.dividend)).collect_vec();
        let mut least = Vec::new();
        for atom in given.iter().chain([claim]).flat_map(atoms).unique() {
            if let Term::Call(function @ (Builtin::Gcd | Builtin::Primefactor), arguments) = &atom {
                pairs.extend(arguments.iter().map(|x| (atom.clone(), x.clone())));
                least.extend((*function == Builtin::Primefactor).then(|| arguments[0].clone()));
            }
        }
        let mut bounds = Vec::new();
        for (d, x) in &pairs {
            let mut facts = vec![self.divisor_bound(d, x)?];
            facts.extend(self.holds(&is_prime(x)).and_then(|_| self.fact("prime-divisor", [("p", x), ("d", d)])));
            for n in &least {
                facts.push(self.fact("primefactor-is-least", [("n", n), ("d", d)])?);
            }
            for fact in facts {
                // The divisibility must hold; a bound on a size may be left as a condition.
                let (hypotheses, conclusion) = parts(&fact.formula);
                let (open, needed): (Vec<_>, Vec<_>) = hypotheses.into_iter().partition(is_comparison);
                let Some(lemma) = self.holds(&Formula::all(needed)) else { continue };
                let bound = Formula::all(open).implies(conclusion);
                bounds.push((self.join(&bound, &[lemma, fact])?, bound));
            }
        }
        let sizes = self.state.assumed.iter().filter(|known| {
            known
                .formula
                .literals()
                .into_iter()
                .all(|x| Multiple::proper(x).is_none_or(|x| x.divisor.as_rational().is_some()))
        });
        let sizes = sizes.map(|known| (known.lemma.clone(), known.formula.clone()));
        let (mut lemmas, known): (Vec<_>, Vec<_>) = (!bounds.is_empty()).then(|| sizes.chain(bounds).unzip())?;
        lemmas.push(self.search(GENERAL, &Formula::all(known).implies(claim.clone()), &[])?);
        let lemma = self.join(claim, &lemmas)?;
        self.note(&lemma, prose!["A divisor of a positive number is at most that number, and a prime has no divisor between 1 and itself."]);
        Some(lemma)
    }

    /// The primes that the claim and the hypotheses point to.
    fn named_primes(&mut self, claim: &Formula) -> Vec<Term> {
        let mut primes = valuations_in(claim).into_iter().map(|(p, _)| p).collect_vec();
        if !primes.is_empty() {
            return primes.into_iter().take(1).collect();
        }
        let mut numerals = Vec::new();
        for literal in claim.literals() {
            match (Multiple::proper(literal).map(|x| x.divisor), literal) {
                (Some(Term::Pow(d, _)), _) => numerals.push((*d).clone()),
                (Some(d), _) => numerals.push(d),
                (_, Formula::Compare(_, Relation::Ne, _) | Formula::Is(_, Property::Square)) => {
                    literal.walk(&mut |term| numerals.extend(matches!(term, Term::Number(_)).then(|| term.clone())));
                }
                _ => {}
            }
        }
        for numeral in numerals {
            match self.small(&numeral) {
                Some(n) => primes.extend(prime_factors(n).into_iter().map(Term::from)),
                None => primes.extend(self.holds(&is_prime(&numeral)).map(|_| numeral)),
            }
        }
        primes.splice(..0, self.primes());
        primes.extend(self.state.assumed.iter().flat_map(|known| valuations_in(&known.formula)).map(|(p, _)| p));
        primes.into_iter().unique().take(MAX_PRIMES).collect()
    }

    fn at_named_primes(&mut self, claim: &Formula) -> Option<Lemma> {
        self.named_primes(claim).iter().find_map(|p| {
            let outer = self.state.clone();
            let lemma = self.at_prime(p, claim);
            self.state = if lemma.is_some() { self.state.clone() } else { outer };
            lemma
        })
    }

    /// Compares valuations: first those of the claim alone, then with those of the hypotheses.
    pub fn at_prime(&mut self, p: &Term, claim: &Formula) -> Option<Lemma> {
        self.read_statement(p, claim);
        if let Some(lemma) = self.by_relations(p, claim) {
            return Some(lemma);
        }
        let before = self.state.relations.len();
        for known in self.state.assumed.clone() {
            self.read_statement(p, &known.formula);
        }
        self.recall(p);
        (self.state.relations.len() > before).then(|| self.by_relations(p, claim))?
    }

    pub fn by_relations(&mut self, p: &Term, claim: &Formula) -> Option<Lemma> {
        let known = self.state.relations.iter().chain(&self.state.assumed);
        let mut lemmas = known.map(|known| known.lemma.clone()).collect_vec();
        lemmas.extend(self.holds(&is_prime(p)));
        self.linear(claim, &lemmas)
    }

    /// Natural numbers that divide each other are equal.
    fn mutual_divisors(&mut self, a: &Term, b: &Term) -> Option<Lemma> {
        let is_count = |x: &Term| matches!(x, Term::Call(Builtin::Valuation | Builtin::Digitsum, _)) || x.is_zero();
        (!is_count(a) && !is_count(b)).then_some(())?;
        let mut lemmas = vec![self.holds(&a.natural().and(b.natural()))?];
        let opening = prose!["Both sides are natural numbers, so it is enough that each divides the other."];
        self.introduce(opening, |this| {
            for (d, x) in [(a, b), (b, a)] {
                lemmas.push(if d.is_one() { this.holds(&divides(d, x)) } else { this.settle(&divides(d, x)) }?);
            }
            let hints = |this: &mut Self| {
                let [a, b] = ["a", "b"].map(Term::variable);
                Some(vec![this.divisor_bound(&a, &b)?, this.divisor_bound(&b, &a)?])
            };
            let text = "[a >= 0 and b >= 0 and a | b and b | a] implies a = b";
            lemmas.push(this.generic(text, hints, [("a", a), ("b", b)])?);
            this.join(&a.equals(b), &lemmas)
        })
    }

    fn prime_by_prime(&mut self, a: &Term, b: &Term) -> Option<Lemma> {
        let claim = divides(a, b);
        let whole = self.holds(&a.integer().and(b.integer()))?;
        for x in [b, a] {
            if self.holds(&x.differs_from(0)).is_none() {
                let zero = match x == b {
                    true => self.prover.rewrite(b, &0.into(), |b| divides(a, b)).ok()?,
                    false => self.suppose(&a.equals(0), |this| {
                        this.search(GENERAL, &this.state.given.implies(claim.clone()), &[])
                    })?,
                };
                let opening = prose!["The claim is plain if ", x.equals(0), ", so suppose not."];
                let rest =
                    self.introduce(opening, |this| this.suppose(&x.differs_from(0), |this| this.prime_by_prime(a, b)))?;
                return self.join(&claim, &[zero, rest, whole]);
            }
        }
        let mut taken = self.state.given.and(claim.clone()).free_variables();
        taken.extend(self.prover.context.theory.problem.definitions.keys().cloned());
        let name = fresh_name(if taken.contains("p") { "q" } else { "p" }, &taken);
        let p = Term::from(&name);
        let bound = valuation(&p, a).at_most(valuation(&p, b));
        let opening: Prose = prose!["It is enough to show that ", &bound, " for every prime ", &p, "."];
        let general = self.introduce(opening, |this| {
            this.suppose(&is_prime(&p), |this| this.in_the_limit(&p, a, &bound).or_else(|| this.at_prime(&p, &bound)))
        })?;
        let unshared = Term::call(Builtin::Abs, [a.clone()]) / Term::call(Builtin::Gcd, [a.clone(), b.clone()]);
        let witness = Term::call(Builtin::Primefactor, [unshared]);
        let lemmas = [
            self.prover.at(&general, &name, &witness).ok()?,
            self.fact("prime-by-prime", [("a", a), ("b", b), ("p", &witness)])?,
            self.holds(&a.differs_from(0))?,
            self.holds(&b.differs_from(0))?,
            whole,
        ];
        self.join(&claim, &lemmas)
    }

    /// The conditions for a claim to be defined, of which the hard one is that an argument is not 0.
    pub fn defined(&mut self, conditions: &Formula, claim: &Formula) -> Option<Lemma> {
        let mut quotients = Vec::new();
        for (p, x) in valuations_in(claim) {
            self.expand(&p, &x);
            if let Term::Div(a, b) = &x {
                quotients.extend(self.fact("denominator", [("x", a), ("y", b)]));
            }
        }
        for fact in quotients {
            let conclusion = parts(&fact.formula).1;
            self.apply(fact, &conclusion).and_then(|lemma| self.learn(&conclusion, &lemma));
        }
        self.forget_failures();
        let lemmas = conditions.conjuncts().into_iter().map(|part| match &part {
            Formula::Implies(a, b) => {
                let lemma = self.suppose(a, |this| this.defined(b, claim))?;
                self.join(&part, &[lemma])
            }
            _ => self.holds(&part).or_else(|| self.search(GENERAL, &self.state.given.implies(part.clone()), &[])),
        });
        let lemmas = lemmas.collect::<Option<Vec<_>>>()?;
        self.join(conditions, &lemmas)
    }
}
