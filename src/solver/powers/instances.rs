//! Which instances of `laws.txt` bear on a formula.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Property, Term};
use crate::solver::{Lemma, Multiple, Prover, Search};

/// The laws relate these in pairs, so more would be too slow.
const MOST_TERMS: usize = 10;

pub(in crate::solver) struct Instance {
    pub law: &'static str,
    /// The value of the letter b, in a law that has it.
    pub base: Option<Term>,
    pub lemma: Lemma,
}

pub(super) struct Instances<'a, 't> {
    pub prover: &'a mut Prover<'t>,
    pub found: Vec<Instance>,
}

/// The base and the argument of `floor(log(b, x))`, `ceil(log(b, x))` or `valuation(b, x)`, for a numeral b.
pub(crate) fn exponent_of(term: &Term) -> Option<(&Term, &Term)> {
    let parts = match term {
        Term::Call(Builtin::Valuation, parts) => parts,
        Term::Call(Builtin::Floor | Builtin::Ceil, x) if let Term::Call(Builtin::Log, parts) = &x[0] => parts,
        _ => return None,
    };
    (is_base(&parts[0]) && !parts[1].free_variables().is_empty()).then_some((&parts[0], &parts[1]))
}

pub(super) fn is_base(term: &Term) -> bool {
    term.as_rational().and_then(|base| base.to_i64()).is_some_and(|base| base >= 2)
}

fn valuation(base: &Term, x: &Term) -> Term {
    Term::call(Builtin::Valuation, [base.clone(), x.clone()])
}

impl Instances<'_, '_> {
    fn add(&mut self, law: &'static str, values: &[&Term]) -> Search<()> {
        let lemma = self.prover.exp_law(law, values)?;
        if self.found.iter().all(|known| known.lemma.prop != lemma.prop) {
            let has_base = self.prover.proved_once(law).is_some_and(|general| general.formula.mentions("b"));
            self.found.push(Instance { law, base: has_base.then(|| values[0].clone()), lemma });
        }
        Ok(())
    }

    /// The first few terms that differ in their normal forms.
    fn distinct(&mut self, terms: Vec<Term>) -> Search<Vec<Term>> {
        let polys: Vec<_> = terms.iter().map(|term| self.prover.poly(term)).try_collect()?;
        Ok(terms.into_iter().zip(polys).unique_by(|x| x.1.clone()).map(|x| x.0).take(MOST_TERMS).collect())
    }

    pub fn gather(&mut self, formula: &Formula) -> Search<()> {
        let mut terms = Vec::new();
        formula.walk(&mut |term| terms.extend((!term.free_variables().is_empty()).then_some(term)));
        let terms = terms.into_iter().unique().collect_vec();
        let literals = formula.all_literals().into_iter().unique().collect_vec();
        let bases = terms.iter().filter_map(|&term| match term {
            Term::Pow(base, _) if is_base(base) => Some(&**base),
            _ => Some(exponent_of(term)?.0),
        });
        bases.unique().try_for_each(|base| self.in_base(base, &terms, &literals))?;
        self.quotients(&terms, &literals)
    }

    /// A quotient by a letter lies between those by the letter's bounds.
    fn quotients(&mut self, terms: &[&Term], literals: &[&Formula]) -> Search<()> {
        for (term, literal) in terms.iter().cartesian_product(literals) {
            let Term::Div(x, k) = term else { continue };
            if !matches!(**k, Term::Variable(_)) || literal.free_variables() != k.free_variables() {
                continue;
            }
            let mut bounds = Vec::new();
            literal.for_terms(&mut |side| bounds.extend(side.as_rational().and_then(|side| side.to_i64())));
            let is_strict = matches!(literal, Formula::Compare(_, relation, _) if !relation.holds(0.cmp(&0)));
            let steps: &[i64] = if is_strict { &[-1, 1] } else { &[0] };
            for bound in bounds.into_iter().cartesian_product(steps).map(|(bound, &step)| bound.saturating_add(step)) {
                if bound > 0 {
                    self.add("quotient-order", &[x, &bound.into(), k])?;
                    self.add("quotient-order", &[x, k, &bound.into()])?;
                }
            }
        }
        Ok(())
    }

    fn in_base(&mut self, b: &Term, terms: &[&Term], literals: &[&Formula]) -> Search<()> {
        let (mut exponents, mut numbers, mut freed) = (Vec::new(), Vec::new(), Vec::new());
        for &term in terms {
            match (term, exponent_of(term)) {
                (Term::Pow(base, exponent), _) if **base == *b => exponents.push((**exponent).clone()),
                (Term::Div(x, power), _) if **power == b.pow(valuation(b, x)) => freed.push((**x).clone()),
                (Term::Call(function, _), Some((base, x))) if base == b => {
                    match (function, x) {
                        (Builtin::Valuation, _) => numbers.push(x.clone()),
                        (Builtin::Ceil, _) => self.add("ceil-log", &[b, x])?,
                        (_, Term::Div(x, w)) if w.as_rational().is_none() => {
                            self.add("floor-log-quotient", &[b, w, x])?
                        }
                        _ => self.add("floor-log", &[b, x])?,
                    }
                    exponents.extend((*function != Builtin::Valuation).then(|| term.clone()));
                }
                _ => {}
            }
        }
        let (mut exponents, numbers) = (self.distinct(exponents)?, self.distinct(numbers)?);
        if !numbers.is_empty() && self.prover.truth(&Formula::Is(b.clone(), Property::Prime)) == Some(true) {
            let freed = self.distinct(freed)?;
            let related = [self.differences(b, &numbers)?, self.divisors(b, &numbers, literals)?];
            let cofactors = self.cofactors(b, &numbers, !freed.is_empty())?;
            let all = self.distinct([numbers.clone(), related.concat(), cofactors].concat())?;
            self.valuations(b, &numbers, &all, &exponents)?;
            self.prime_free(b, &freed)?;
            // Powers matter only where the formula has some.
            let powered = all.iter().filter(|_| !exponents.is_empty()).collect_vec();
            powered.iter().try_for_each(|x| self.add("highest-power", &[b, x]))?;
            exponents.extend(powered.into_iter().map(|x| valuation(b, x)));
        }
        let exponents = self.distinct(exponents)?;
        let is_power = |term: &Term| matches!(term, Term::Pow(base, _) if **base == *b);
        let is_divided = terms.iter().any(|term| matches!(term, Term::Div(x, _) if x.contains(is_power)));
        let has_remainder = literals.iter().any(|x| Multiple::proper(x).is_some_and(|x| x.dividend.contains(is_power)));
        self.powers(b, &exponents, is_divided || has_remainder)
    }

    fn powers(&mut self, b: &Term, exponents: &[Term], is_divided: bool) -> Search<()> {
        let zero = Term::from(0);
        for e in exponents {
            ["positive-power", "whole-power", "base-divides"].into_iter().try_for_each(|law| self.add(law, &[b, e]))?;
            // The sum of a geometric series divides a power by b - 1.
            if *b != 2.into() && is_divided {
                self.add("power-remainder", &[b, e])?;
            }
        }
        for (e, f) in exponents.iter().chain([&zero]).collect_vec().into_iter().tuple_combinations() {
            self.add("equal-powers", &[b, e, f])?;
            for law in ["power-gap", "next-power"] {
                self.add(law, &[b, e, f])?;
                self.add(law, &[b, f, e])?;
            }
        }
        Ok(())
    }

    /// The formula has the valuations of `numbers`, and the laws so far have those of `all`.
    fn valuations(&mut self, b: &Term, numbers: &[Term], all: &[Term], exponents: &[Term]) -> Search<()> {
        for x in all {
            self.add("natural-valuation", &[b, x])?;
            self.add("positive-valuation", &[b, x])?;
            for e in exponents.iter().filter(|e| **e != valuation(b, x)) {
                self.add("power-valuation", &[b, e, x])?;
            }
        }
        for (x, y) in numbers.iter().tuple_combinations() {
            self.add("equal-valuations", &[b, x, y])?;
            self.add("next-valuation", &[b, x, y])?;
            self.add("next-valuation", &[b, y, x])?;
        }
        Ok(())
    }

    /// Where two of the numbers differ by one term, the greater is a sum. Returns those terms.
    fn differences(&mut self, b: &Term, numbers: &[Term]) -> Search<Vec<Term>> {
        let mut found = Vec::new();
        for (sum, x) in numbers.iter().cartesian_product(numbers) {
            let gap = self.prover.poly(&(sum - x))?;
            if matches!(gap.terms(), [(_, c)] if c.sign().is_gt() && c.is_integer()) && gap != Poly::one() {
                let y = self.prover.term(&gap);
                self.add("sum-valuation", &[b, x, &y])?;
                self.add("sum-valuation", &[b, &y, x])?;
                if *b == 2.into() {
                    self.add("even-sum", &[x, &y])
                } else {
                    self.add("shared-valuation", &[b, x, &y])
                }?;
                found.push(y);
            }
        }
        Ok(found)
    }

    /// The laws for each `d | x`. Returns the divisors whose valuations they speak of.
    fn divisors(&mut self, b: &Term, numbers: &[Term], literals: &[&Formula]) -> Search<Vec<Term>> {
        let mut found = Vec::new();
        for literal in literals {
            let Formula::Divides(d, x) = literal else { continue };
            let divisor = self.prover.poly(d)?;
            if divisor.degree() == 0 {
                continue;
            }
            self.add("divisor-size", &[d, x])?;
            if let Some(w) = self.prover.poly(x)?.divide(&divisor) {
                self.add("factor-divides", &[d, &self.prover.term(&w), x])?;
            } else if let Term::Pow(base, e) = d
                && **base == *b
            {
                self.add("power-divides", &[b, e, x])?;
                found.push(x.clone());
            } else if matches!(d, Term::Variable(_)) {
                for y in numbers {
                    let Some(w) = self.prover.poly(&(y - x))?.divide(&divisor).and_then(|w| w.to_i64()) else {
                        continue;
                    };
                    if w != 0 {
                        self.add("divisor-shift", &[d, &w.into(), x])?;
                    }
                    self.add("divisor-valuation", &[b, d, y])?;
                    self.add("divisor-of-power", &[b, d, y])?;
                    found.push(d.clone());
                }
            }
        }
        Ok(found)
    }

    /// The laws for each number that is written as w times a power. Returns each w.
    fn cofactors(&mut self, b: &Term, numbers: &[Term], has_quotients: bool) -> Search<Vec<Term>> {
        let (base, mut found) = (self.prover.poly(b)?, Vec::new());
        for x in numbers {
            let poly = self.prover.poly(x)?;
            for var in poly.variables() {
                let Atom::Power { base: own, exponent } = self.prover.atom(var) else { continue };
                let Some(w) = poly.divide(&var.into()).filter(|w| *own == base && *w != Poly::one()) else { continue };
                let (e, w) = (self.prover.term(exponent), self.prover.term(&w));
                self.add("scaled-valuation", &[b, &e, &w, x])?;
                if has_quotients {
                    self.add("prime-free-scaled", &[b, &e, &w, x])?;
                }
                found.push(w);
            }
        }
        Ok(found)
    }

    /// The formula divides each of these by its highest power of b.
    fn prime_free(&mut self, b: &Term, numbers: &[Term]) -> Search<()> {
        for x in numbers {
            self.add("prime-free", &[b, x])?;
            self.add("prime-free-size", &[b, x])?;
            numbers.iter().filter(|y| *y != x).try_for_each(|y| self.add("prime-free-gap", &[b, x, y]))?;
        }
        numbers.iter().tuple_combinations().try_for_each(|(x, y)| self.add("equal-prime-free", &[b, x, y]))
    }
}
