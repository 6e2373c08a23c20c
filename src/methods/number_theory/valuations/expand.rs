//! Takes a valuation apart, by the shape of its argument.

use itertools::Itertools;

use super::hypotheses::{Hypotheses, Known, parts};
use super::multiples::divides;
use super::{is_prime, is_short, prime_factors, valuation, valuations_in};
use crate::kernel::{Axiom, Prop};
use crate::logic::{Builtin, Fold, Formula, Property, Series, Term};
use crate::solver::Lemma;
use crate::solver::working::{Block, Derivation, Prose, prose};

/// How many valuations one argument may take apart.
const MAX_EXPANDED: usize = 48;
/// The greatest valuation that is looked for by remainders.
const MAX_BY_REMAINDERS: i64 = 64;
/// The same for a term with variables, whose remainders take a proof.
const MAX_BY_PERIODS: i64 = 3;

pub(super) fn factorial(n: &Term) -> Term {
    Term::call(Builtin::Factorial, [n.clone()])
}

impl Hypotheses<'_, '_> {
    /// Keeps a relation, and goes on to what it speaks of.
    pub fn record(&mut self, p: &Term, formula: Formula, lemma: Lemma, working: Derivation) {
        if self.state.relations.iter().all(|known| known.formula != formula) {
            self.notes.extend((!working.is_empty()).then(|| (lemma.clone(), working)));
            self.note_values(&formula, &lemma);
            self.state.relations.push(Known { formula: formula.clone(), lemma });
        }
        self.read(p, &formula);
    }

    /// The values that the normal form works out silently.
    fn note_values(&mut self, formula: &Formula, lemma: &Lemma) {
        if !self.notes.last().is_some_and(|(noted, _)| noted.formula == lemma.formula) {
            return;
        }
        let is_count = |atom: &Term| matches!(atom, Term::Call(Builtin::Valuation | Builtin::Digitsum, _));
        let atoms = crate::solver::matching::atoms(formula).into_iter().filter(is_count);
        let values = atoms.filter_map(|atom| Some(atom.equals(&self.constant(&atom)?))).collect_vec();
        if !values.is_empty() {
            self.note(lemma, prose!["Here ", Prose::list(values, "and"), "."]);
        }
    }

    /// Records what some facts give, under those of their hypotheses that cannot be shown. A fact may
    /// supply the hypotheses of later ones. Returns whether no condition is left.
    pub fn rule(&mut self, p: &Term, facts: &[Lemma], conclusion: &Formula, reason: Option<Prose>) -> Option<bool> {
        let (mut lemmas, mut open, mut supplied) = (facts.to_vec(), Vec::new(), Vec::new());
        for fact in facts {
            let (hypotheses, result) = parts(&fact.formula);
            for hypothesis in hypotheses {
                match self.prop(&hypothesis)? {
                    Prop::FALSE => return None,
                    prop if supplied.contains(&prop) => {}
                    _ if let Some(lemma) = self.holds(&hypothesis) => lemmas.push(lemma),
                    _ if matches!(hypothesis, Formula::Is(_, Property::Integer | Property::Prime)) => return None,
                    prop => {
                        supplied.push(prop);
                        open.push(hypothesis);
                    }
                }
            }
            supplied.extend(result.conjuncts().iter().filter_map(|part| self.prop(part)));
        }
        let formula = Formula::all(open.iter().cloned()).implies(conclusion.clone());
        let is_supplied =
            conclusion.conjuncts().iter().all(|part| self.prop(part).is_some_and(|x| supplied.contains(&x)));
        let lemma = if is_supplied { self.join(&formula, &lemmas) } else { self.linear(&formula, &lemmas) }?;
        let conditions = match open.is_empty() {
            true => prose![","],
            false => prose![", if ", Prose::list(open.iter(), "and"), ","],
        };
        let working =
            reason.map(|reason| vec![Block::Paragraph(prose![reason, conditions]), Block::Aim(conclusion.clone())]);
        self.record(p, formula, lemma, working.unwrap_or_default());
        Some(open.is_empty())
    }

    /// Records all that a fact concludes.
    pub fn whole_rule(&mut self, p: &Term, fact: Lemma, reason: Option<Prose>) -> Option<bool> {
        let conclusion = parts(&fact.formula).1;
        self.rule(p, &[fact], &conclusion, reason)
    }

    /// x = y implies that they have one valuation.
    pub fn equal_valuations(&mut self, p: &Term, x: &Term, y: &Term) -> Option<Lemma> {
        self.prover.rewrite(x, y, |t| valuation(p, x).equals(valuation(p, t))).ok()
    }

    pub fn expand(&mut self, p: &Term, x: &Term) -> Option<()> {
        let v = valuation(p, x);
        if self.state.expanded.contains(&v) || self.state.expanded.len() > MAX_EXPANDED || self.constant(&v).is_some() {
            return None;
        }
        self.state.expanded.push(v.clone());
        let is_whole = !matches!(x, Term::Mul(_) | Term::Pow(..) | Term::Div(..) | Term::Neg(_));
        let is_settled = is_whole && (self.lift(p, x) == Some(true) || self.prime_to(p, x).is_some());
        if !is_settled {
            self.take_apart(p, x);
        }
        let fact = self.fact("valuation", [("p", p), ("x", x)])?;
        self.whole_rule(p, fact, None)?;
        if is_whole && !is_settled && !x.is_one() && self.holds(&divides(p, x)).is_some() {
            self.bridge(p, &1.into(), x);
        }
        Some(())
    }

    /// The valuation of what p does not divide is 0.
    fn prime_to(&mut self, p: &Term, x: &Term) -> Option<()> {
        if matches!(x, Term::Call(..) | Term::Series(_)) || self.constant(x).is_some() {
            return None;
        }
        let outside = self.holds(&!divides(p, x))?;
        self.count_as_non_zero(p, x)?;
        let facts = [
            self.fact("valuation", [("p", p), ("x", x)])?,
            self.fact("valuation-divides", [("p", p), ("x", x), ("k", &1.into())])?,
        ];
        let mut lemmas = vec![outside];
        for fact in facts {
            lemmas.push(self.apply(fact.clone(), &parts(&fact.formula).1)?);
        }
        let equation = valuation(p, x).equals(0);
        let lemma = self.linear(&equation, &lemmas)?;
        let working = prose!["Since ", p, " does not divide ", x, ", ", &equation, "."];
        self.record(p, equation, lemma, vec![Block::Paragraph(working)]);
        Some(())
    }

    /// Ties p^k | x to the valuation of x.
    pub fn bridge(&mut self, p: &Term, k: &Term, x: &Term) -> Option<()> {
        let (divisible, bound) = (divides(&p.pow(k), x), valuation(p, x).at_least(k));
        let fact = self.fact("valuation-divides", [("p", p), ("x", x), ("k", k)])?;
        if let Some(lemma) = self.holds(&divisible)
            && let Some(equivalent) = self.apply(fact.clone(), &parts(&fact.formula).1)
        {
            let lemma = self.join(&bound, &[lemma, equivalent])?;
            let working = prose!["Since ", divisible, ", ", &bound, "."];
            self.record(p, bound, lemma, vec![Block::Paragraph(working)]);
            return Some(());
        }
        let equivalence = divisible.iff(k.at_most(valuation(p, x)));
        if self.rule(p, &[fact], &equivalence, Some(prose!["By the definition of a valuation"])) == Some(false) {
            let lemmas =
                [self.prover.rewrite(x, &0.into(), |x| divides(&p.pow(k), x)).ok()?, self.holds(&p.pow(k).integer())?];
            let formula = x.equals(0).implies(divisible);
            let lemma = self.join(&formula, &lemmas)?;
            self.state.relations.push(Known { formula, lemma });
        }
        Some(())
    }

    fn take_apart(&mut self, p: &Term, x: &Term) -> Option<bool> {
        let v = |x: &Term| valuation(p, x);
        if self.same(p, x) || self.holds(&is_prime(x)).is_some() {
            let fact = self.fact("valuation-of-prime", [("p", p), ("q", x)])?;
            return self.whole_rule(p, fact, None);
        }
        match x {
            Term::Number(_) if x.is_one() => self.product(p, x, &[x.clone(), x.clone()], false),
            Term::Number(_) => {
                let factors = prime_factors(self.small(x)?).into_iter().map(Term::from).collect_vec();
                self.product(p, x, &factors, false)
            }
            Term::Neg(y) if y.is_one() => self.product(p, &1.into(), &[x.clone(), x.clone()], false),
            Term::Neg(y) => self.product(p, x, &[(-1).into(), (**y).clone()], false),
            Term::Mul(factors) => self.product(p, x, factors, true),
            Term::Div(a, b) => {
                let fact = self.fact("valuation-of-quotient", [("p", p), ("x", a), ("y", b)])?;
                self.whole_rule(p, fact, Some(prose!["For the quotient"]))
            }
            Term::Pow(base, n) => self.power(p, base, n),
            Term::Add(terms) => self.sum(p, x, terms),
            Term::Call(Builtin::Factorial, n) => self.legendre(p, &n[0]),
            Term::Call(Builtin::Binomial, arguments) => self.binomial(p, &arguments[0], &arguments[1]),
            Term::Call(Builtin::Gcd, arguments) => {
                let (a, b) = (&arguments[0], &arguments[1]);
                let fact = self.fact("valuation-of-gcd", [("p", p), ("x", a), ("y", b)])?;
                if self.whole_rule(p, fact, Some(prose!["For the greatest common divisor"])) == Some(false) {
                    let common = self.fact("gcd-is-greatest", [("d", p), ("a", a), ("b", b)])?;
                    self.whole_rule(p, common, None);
                    let divisor = self.fact("gcd", [("a", a), ("b", b)])?;
                    self.whole_rule(p, divisor, None);
                }
                Some(true)
            }
            Term::Call(Builtin::Abs, y) => [y[0].clone(), -y[0].clone()].iter().try_fold(false, |_, y| {
                let equal = self.equal_valuations(p, x, y)?;
                self.rule(p, &[equal], &v(x).equals(v(y)), None)
            }),
            Term::Series(series) if series.fold == Fold::Product => self.last_factor(p, series),
            _ => None,
        }
    }

    /// The facts that give the valuation of a product from those of its factors.
    pub fn product_facts(&mut self, p: &Term, factors: &[Term]) -> Option<Vec<Lemma>> {
        let rest = |place: usize| Term::mul_all(factors[place..].iter().cloned());
        let fact = |k: usize| self.fact("valuation-of-product", [("p", p), ("x", &factors[k - 1]), ("y", &rest(k))]);
        (1..factors.len()).map(fact).collect()
    }

    fn product(&mut self, p: &Term, x: &Term, factors: &[Term], is_shown: bool) -> Option<bool> {
        let facts = self.product_facts(p, factors)?;
        let equation = valuation(p, x).equals(Term::add_all(factors.iter().map(|factor| valuation(p, factor))));
        self.rule(p, &facts, &equation, is_shown.then(|| prose!["Factor by factor"]))
    }

    fn power(&mut self, p: &Term, x: &Term, n: &Term) -> Option<bool> {
        let fact = self.fact("valuation-of-power", [("p", p), ("x", x), ("n", n)])?;
        let outright = self.whole_rule(p, fact, Some(prose!["For the power"]))?;
        for name in ["power-of-zero", "power-of-non-zero"].into_iter().filter(|_| !outright) {
            let fact = self.fact(name, [("x", x), ("n", n)])?;
            self.whole_rule(p, fact, None);
        }
        Some(outright)
    }

    fn sum(&mut self, p: &Term, x: &Term, terms: &[Term]) -> Option<bool> {
        if self.small(p).is_some() && self.by_remainders(p, x).is_some() {
            return Some(true);
        }
        let poly = self.poly(x).filter(|poly| is_short(poly) && !poly.is_zero())?;
        let factored = self.prover.factored(&poly);
        if matches!(factored, Term::Mul(_) | Term::Pow(..)) || poly.terms().len() < terms.len() {
            self.expand(p, &factored);
        }
        let (first, rest) = (&terms[0], Term::add_all(terms[1..].iter().cloned()));
        let fact = self.fact("valuation-of-sum", [("p", p), ("x", first), ("y", &rest)])?;
        self.whole_rule(p, fact, Some(prose!["For the sum"]))
    }

    /// Finds a valuation that is a number, by working modulo p, p^2, p^3 and so on.
    fn by_remainders(&mut self, p: &Term, x: &Term) -> Option<()> {
        let most = if x.free_variables().is_empty() { MAX_BY_REMAINDERS } else { MAX_BY_PERIODS };
        let k = (1..=most).take_while(|k| self.holds(&divides(&p.pow(*k), x)).is_some()).last()?;
        let (inside, outside) = (divides(&p.pow(k), x), !divides(&p.pow(k + 1), x));
        let mut lemmas = vec![self.holds(&inside)?, self.holds(&outside)?];
        self.count_as_non_zero(&p.pow(k + 1), x)?;
        let mut facts = vec![self.fact("valuation", [("p", p), ("x", x)])?];
        for k in [k, k + 1] {
            facts.push(self.fact("valuation-divides", [("p", p), ("x", x), ("k", &k.into())])?);
        }
        for fact in facts {
            lemmas.push(self.apply(fact.clone(), &parts(&fact.formula).1)?);
        }
        let equation = valuation(p, x).equals(k);
        let lemma = self.linear(&equation, &lemmas)?;
        let working = prose!["Remainders show that ", p.pow(k), " divides ", x, " and ", p.pow(k + 1), " does not."];
        self.record(p, equation, lemma, vec![Block::Paragraph(working)]);
        Some(())
    }

    /// Parts a product from its last factor, if the shorter product is spoken of too.
    fn last_factor(&mut self, p: &Term, series: &Series) -> Option<bool> {
        let whole = Term::from(series.clone());
        let (shorter, last) = (series.over(&series.low, &series.high - 1), series.at(&series.high));
        let spoken_of = self.state.assumed.iter().flat_map(|known| valuations_in(&known.formula)).collect_vec();
        let unfolded = self.prover.axiom(Axiom::Unfold(whole.clone())).ok()?;
        let is_empty = self.holds(&series.high.below(&series.low));
        let (factors, bound) = match is_empty {
            Some(lemma) => (vec![1.into()], lemma),
            None if spoken_of.iter().any(|(_, x)| self.same(x, &shorter)) => {
                (vec![shorter, last], self.holds(&series.high.at_least(&series.low))?)
            }
            None => return None,
        };
        let product = Term::mul_all(factors);
        let lemmas = [self.apply(unfolded.clone(), &parts(&unfolded.formula).1)?, bound];
        let lemmas = [self.join(&whole.equals(&product), &lemmas)?, self.equal_valuations(p, &whole, &product)?];
        let equation = valuation(p, &whole).equals(valuation(p, &product));
        let lemma = self.join(&equation, &lemmas)?;
        self.record(p, equation, lemma, Vec::new());
        Some(true)
    }
}
