//! What holds from some point on, where limits show it.

use itertools::Itertools;

use super::logarithms::Depth;
use super::monomial::Monomial;
use super::{End, Found, Need, Study, stuck};
use crate::logic::{Builtin, Fate, Formula, Relation, Term};
use crate::solver::tail::Late;
use crate::solver::{Lemma, Phase, Search, letter};

/// That a term is positive from some point on, or that its negative is.
#[derive(Clone)]
pub(super) struct Signed {
    term: Term,
    pub is_positive: bool,
    pub late: Late,
}

fn having_sign(term: &Term, is_positive: bool) -> Formula {
    if is_positive { term.above(0) } else { (-term.clone()).above(0) }
}

impl Study<'_, '_> {
    /// From the known formulas and the lemmas, which may speak of the index.
    pub fn by_logic(&mut self, formula: &Formula, known: &[Late], lemmas: &[Lemma]) -> Search<Late> {
        let lemma = self.prover.by_logic(&self.tail.beyond(1, known).implies(formula.clone()), lemmas)?;
        self.tail.late(self.prover, formula, &1.into(), known, &lemma)
    }

    /// That multiplying and dividing by the same number other than 0 changes nothing.
    pub fn unit_law(&mut self, term: &Term, by: &Term) -> Search<Lemma> {
        self.prover.law([term, by], |[x, y]| y.differs_from(0).implies(x.equals(&x * &y / &y)))
    }

    /// That a formula holds from some point on: by algebra, by the signs of its divisors and of the difference of its
    /// sides, or else by the other rules.
    pub fn late(&mut self, formula: &Formula) -> Search<Late> {
        if let Ok(late) = self.tail.plainly(self.prover, formula, &[], &[]) {
            return Ok(late);
        }
        if let Formula::Compare(left, relation, right) = formula
            && *relation != Relation::Eq
            && let Ok(sign) = self.sign(&(left - right))
        {
            return self.by_logic(formula, &[sign.late], &[]);
        }
        let known = self.conditions(formula)?;
        if !known.is_empty()
            && let Ok(late) = self.tail.plainly(self.prover, formula, &known, &[])
        {
            return Ok(late);
        }
        let (from, lemma) = self.tail.threshold(self.prover, formula, &known, Phase::Decide)?;
        self.tail.late(self.prover, formula, &from, &known, &lemma)
    }

    /// The signs that the formula needs to be defined, as far as they are found.
    pub fn conditions(&mut self, formula: &Formula) -> Search<Vec<Late>> {
        let duties = self.prover.context.theory.domain(formula)?.conjuncts().into_iter().unique();
        let differences = duties.filter_map(|duty| match duty {
            Formula::Compare(left, Relation::Ne | Relation::Gt | Relation::Ge, right) => Some(left - right),
            _ => None,
        });
        let mut varying = differences.filter(|term| self.varies(term)).collect_vec();
        formula.for_terms(&mut |term| {
            for power in self.parts(term, &|x| matches!(x, Term::Pow(_, exponent) if exponent.as_rational().is_none()))
            {
                varying.extend(
                    if let Term::Pow(base, _) = power { Some((*base).clone()) } else { None }
                        .filter(|x| self.varies(x)),
                );
            }
        });
        Ok(varying.iter().filter_map(|term| Some(self.sign(term).ok()?.late)).collect())
    }

    /// That the sequence has its terms, as a limit needs.
    pub fn has_terms(&mut self, term: &Term) -> Search<Lemma> {
        let defined = self.prover.context.theory.exactly(&term.equals(term))?;
        let is_plain =
            self.tail.sequence(term).series().is_some() || self.tail.plainly(self.prover, &defined, &[], &[]).is_ok();
        let known = if is_plain { Vec::new() } else { self.conditions(&term.equals(term))? };
        self.tail.has_terms(self.prover, term, &known)
    }

    /// The sign that a term has from some point on.
    pub fn sign(&mut self, term: &Term) -> Search<Signed> {
        let far = self.prover.value(&term.replace(&self.tail.index, 101));
        let is_positive = far.is_none_or(|far| self.prover.truth(&far.above(0)) == Some(true));
        if let Ok(late) = self.tail.plainly(self.prover, &having_sign(term, is_positive), &[], &[]) {
            return Ok(Signed { term: term.clone(), is_positive, late });
        }
        let whole = Monomial::of(self, term);
        let parts = match (&whole.factors[..], term) {
            ([only], _) if only.exponent == 1 && whole.coefficient.is_one() => {
                let found = self.end_of(term, Need::Value);
                if let Ok(sign) = found.and_then(|found| self.sign_at_end(term, &found)) {
                    return Ok(sign);
                }
                if let Term::Pow(..) = term {
                    let known = self.logarithm(term, Depth::Factors)?;
                    let positive = self.follow(&term.above(0), &[known], &[])?;
                    return Ok(Signed { term: term.clone(), is_positive: true, late: self.eventually(&positive)? });
                }
                let Ok(sum) = self.dominated(term) else { return self.sign_by_equivalent(term) };
                let signs = [
                    self.sign(&sum.dominant.term())?,
                    self.sign_at_end(&sum.quotient.term.clone(), &sum.quotient.found())?,
                ];
                let is_positive = signs[0].is_positive == signs[1].is_positive;
                let known = [self.sign_of_product(&signs, &[1, 1], is_positive)?, signs[0].late.clone()];
                let law = self.unit_law(term, &signs[0].term)?;
                let late = self.by_logic(&having_sign(term, is_positive), &known, &[law])?;
                return Ok(Signed { term: term.clone(), is_positive, late });
            }
            ([], _) => return self.end_of(term, Need::Value).and_then(|found| self.sign_at_end(term, &found)),
            _ => [(&whole.coefficient, 1)].into_iter().chain(whole.factors.iter().map(|x| (&x.base, x.exponent))),
        };
        let (signs, exponents): (Vec<_>, Vec<_>) = parts.map(|(base, exponent)| (self.sign(base), exponent)).unzip();
        let signs: Vec<_> = signs.into_iter().try_collect()?;
        let minuses = signs.iter().zip(&exponents).filter(|(sign, exponent)| !sign.is_positive && *exponent % 2 != 0);
        let is_positive = minuses.count() % 2 == 0;
        Ok(Signed { term: term.clone(), is_positive, late: self.sign_of_product(&signs, &exponents, is_positive)? })
    }

    /// For a logarithm or a difference that tends to 0.
    fn sign_by_equivalent(&mut self, term: &Term) -> Search<Signed> {
        let other = self.equivalent_of_logarithm(term).or_else(|_| self.equivalent_of_difference(term))?;
        let signs = [self.sign(&other.simpler)?, self.sign_at_end(&other.unit.term.clone(), &other.unit.found())?];
        let is_positive = signs[0].is_positive;
        let premises = [self.sign_of_product(&signs, &[1, 1], is_positive)?.into(), other.equal];
        let sign = self.follow(&having_sign(term, is_positive), &premises, &[])?;
        Ok(Signed { term: term.clone(), is_positive, late: self.eventually(&sign)? })
    }

    pub fn sign_of_product(&mut self, signs: &[Signed], exponents: &[i64], is_positive: bool) -> Search<Late> {
        let product = |bases: &[Term]| Term::mul_all(bases.iter().zip(exponents).map(|(base, &k)| base.pow(k)));
        let letters = (0..signs.len()).map(|place| Term::from(&letter(place))).collect_vec();
        let given = Formula::all(signs.iter().zip(&letters).map(|(sign, x)| having_sign(x, sign.is_positive)));
        let terms = signs.iter().map(|sign| sign.term.clone()).collect_vec();
        let law = given.implies(having_sign(&product(&letters), is_positive));
        let law = self.prover.law_in_letters(&law, &terms.iter().collect_vec())?;
        let known = signs.iter().map(|sign| sign.late.clone()).collect_vec();
        self.by_logic(&having_sign(&product(&terms), is_positive), &known, &[law])
    }

    /// A sequence takes the sign of its limit.
    pub fn sign_at_end(&mut self, term: &Term, found: &Found) -> Search<Signed> {
        let (is_positive, late) = match &found.end {
            End::Value(x) => {
                let mut signs = [true, false].into_iter();
                let (is_positive, sign) =
                    signs.find_map(|own| Some((own, self.knows(&having_sign(x, own))?))).ok_or_else(stuck)?;
                let y = if is_positive { x.clone() } else { -x.clone() };
                let near = self.near(term, x, &y, &[found.lemma.clone(), sign])?;
                (is_positive, self.by_logic(&having_sign(term, is_positive), &[near], &[])?)
            }
            End::Fate(fate @ (Fate::Infinity | Fate::MinusInfinity)) => {
                let is_positive = *fate == Fate::Infinity;
                let (formula, size) =
                    (having_sign(term, is_positive), if is_positive { term.clone() } else { -term.clone() });
                let lemmas = [
                    found.lemma.clone(),
                    self.law("fate", &[("a", term)])?,
                    self.law("infinite-limit", &[("a", &size)])?,
                ];
                (
                    is_positive,
                    Late { lemma: self.tail.deduce(self.prover, self.tail.eventually(&formula), &lemmas)?, formula },
                )
            }
            _ => return Err(stuck()),
        };
        Ok(Signed { term: term.clone(), is_positive, late })
    }

    /// That `term` comes within `room` of `value`. The lemmas say that it tends to it, and that there is room.
    pub fn near(&mut self, term: &Term, value: &Term, room: &Term, lemmas: &[Lemma]) -> Search<Late> {
        let formula = Term::call(Builtin::Abs, [term - value]).below(room);
        let lemmas = [lemmas, &[self.law("limit", &[("a", term), ("x", value), ("y", room)])?]].concat();
        Ok(Late { lemma: self.tail.deduce(self.prover, self.tail.eventually(&formula), &lemmas)?, formula })
    }
}
