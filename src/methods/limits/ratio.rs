//! Factorials and their kin, by the ratio of consecutive terms.

use itertools::Itertools;

use super::beyond::Beyond;
use super::monomial::{Factor, Monomial};
use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Fold, Term};
use crate::solver::Search;
use crate::solver::shifts::Reader;
use crate::solver::working::{Derivation, prose};

/// What takes a sequence from one term to the next.
pub(super) struct Ratio {
    /// Simplified.
    pub value: Term,
    /// That the next term is `value` times this one, which may be 0.
    pub step: Beyond,
}

/// Whether it is a product of more and more factors.
pub(super) fn is_factorial(term: &Term) -> bool {
    use Builtin::{Binomial, Factorial, Falling, Rising};
    match term {
        Term::Series(series) => series.fold == Fold::Product,
        _ => matches!(term, Term::Call(Factorial | Binomial | Rising | Falling, _)),
    }
}

impl Study<'_, '_> {
    /// Whether it is a rational function of the index.
    pub fn is_rational(&self, term: &Term) -> bool {
        let is_other = |part: &Term| match part {
            Term::Variable(_) | Term::Add(_) | Term::Neg(_) | Term::Mul(_) | Term::Div(..) => false,
            Term::Pow(_, exponent) => !exponent.as_rational().is_some_and(|k| k.is_integer()),
            _ => true,
        };
        self.parts(term, &is_other).is_empty()
    }

    pub fn ratio(&mut self, term: &Term) -> Search<Ratio> {
        let whole = Monomial::of(self, term);
        let (mut steps, mut all) = (Vec::new(), Monomial::one());
        for Factor { base, exponent } in &whole.factors {
            let Ratio { value, step } = self.ratio_of_factor(base)?;
            all = all.times(Monomial::of(self, &value).pow(*exponent));
            steps.push(step);
        }
        let stepped = self.congruent(&steps, |bases| whole.with_bases(bases).term())?;
        let (rational, others) = all.factors.into_iter().partition(|factor| self.is_rational(&factor.base));
        let (rational, others) =
            (Monomial { factors: rational, ..all }.term(), Monomial { factors: others, ..Monomial::one() });
        let simple = self.prover.tidy(&rational)?;
        let equal = self.evident(&rational.equals(&simple))?;
        let tidied = self.congruent(&[equal], |x| &x[0] * others.term() * term)?;
        let value = if others.factors.is_empty() { simple } else { Monomial::of(self, &simple).times(others).term() };
        let step = self.next(term).equals(&value * term);
        Ok(Ratio { step: self.follow(&step, &[stepped, tidied], &[])?, value })
    }

    fn ratio_of_factor(&mut self, factor: &Term) -> Search<Ratio> {
        let (next, index) = (self.next(factor), self.tail.index.clone());
        let step = |value: &Term| next.equals(value * factor);
        match factor {
            Term::Pow(base, exponent) if self.varies(exponent) => {
                if let Ok(ratio) = self.ratio_of_power(base, exponent) {
                    return Ok(Ratio { step: self.follow(&step(&ratio.value), &[ratio.step], &[])?, ..ratio });
                }
            }
            Term::Call(Builtin::Exp, x) => {
                let gap = self.next(&x[0]) - &x[0];
                let gap = self.prover.expanded(&gap)?;
                let law = self.prover.fact("exp-of-sum", [("x", gap.clone()), ("y", x[0].clone())])?;
                return Ok(Ratio { step: self.follow(&step(&gap.exp()), &[], &[law])?, value: gap.exp() });
            }
            Term::Series(series) if is_factorial(factor) => {
                let (value, step) = self.added(series)?;
                return Ok(Ratio { value, step });
            }
            _ if is_factorial(factor) => {
                let mut reader = Reader::default();
                let read = reader.read(self.prover, factor)?;
                let ratio = reader.ratio(self.prover, &read, &index)?.ok_or_else(stuck)?;
                let value = self.prover.factored_quotient(&ratio);
                return Ok(Ratio { step: self.evident(&step(&value))?, value });
            }
            _ => {}
        }
        let law = self.prover.law([&next, factor], |[x, y]| y.differs_from(0).implies(x.equals(&x / &y * &y)))?;
        Ok(Ratio { value: &next / factor, step: self.apply(law, &[])? })
    }

    /// With b for the next base and d for the rise of the exponent h, b^(h + d) = b^d (b/a)^h a^h.
    fn ratio_of_power(&mut self, base: &Term, exponent: &Term) -> Search<Ratio> {
        let (next, gap) = (self.next(base), self.next(exponent) - exponent);
        let gap = self.prover.expanded(&gap)?;
        let law =
            self.prover.fact("exponent-sum", [("x", next.clone()), ("a", exponent.clone()), ("b", gap.clone())])?;
        let split = self.apply(law, &[])?;
        if !self.varies(base) {
            return Ok(Ratio { value: base.pow(gap), step: split });
        }
        let growth = self.prover.tidy(&(&next / base))?;
        let product = self.evident(&next.equals(&growth * base))?;
        let power = self.congruent(&[product], |x| x[0].pow(exponent) * next.pow(&gap))?;
        let with = [("x", growth.clone()), ("y", base.clone()), ("n", exponent.clone())];
        let law = self.prover.fact("power-of-product", with)?;
        let parted = self.apply(law, &[])?;
        let parted = self.congruent(&[parted], |x| &x[0] * next.pow(&gap))?;
        let value = next.pow(&gap) * growth.pow(exponent);
        let step = next.pow(exponent + gap).equals(&value * base.pow(exponent));
        Ok(Ratio { step: self.follow(&step, &[split, power, parted], &[])?, value })
    }

    /// That the next term over this one is the ratio, if no term is 0.
    pub fn quotient(&mut self, term: &Term, ratio: &Ratio) -> Search<Beyond> {
        let next = self.next(term);
        let law = self.prover.law([&next, &ratio.value, term], |[y, r, x]| {
            y.equals(&r * &x).and(x.differs_from(0)).implies((y / x).equals(r))
        })?;
        self.apply(law, std::slice::from_ref(&ratio.step))
    }

    /// The ratio and its limit, as working.
    pub fn about_ratio(&mut self, term: &Term, ratio: &Ratio) -> Search<Derivation> {
        let equation = self.quotient(term, ratio).unwrap_or_else(|_| ratio.step.clone());
        Ok([self.shown("Compare consecutive terms", &equation)?, self.each(std::slice::from_ref(&ratio.value))?]
            .concat())
    }
}

/// A sequence tends to 0 if the ratio of its terms tends to a number between -1 and 1.
pub(super) fn by_ratio(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    if !Monomial::of(study, term).factors.iter().any(|factor| is_factorial(&factor.base)) {
        return Err(stuck());
    }
    let (ratio, abs) = (study.ratio(term)?, |x: &Term| Term::call(Builtin::Abs, [x.clone()]));
    let (limit, tends) = study.value_of(&ratio.value)?;
    let size = study.prover.expanded(&abs(&limit))?;
    let is_small = study.knows(&size.below(1)).ok_or_else(stuck)?;
    let (room, bound) = ((Term::from(1) - &size) / 2, (&size + 1) / 2);
    let near = study.near(&ratio.value, &limit, &room, &[tends, is_small.clone()])?;
    let small = study.follow(&abs(&ratio.value).at_most(&bound), &[near.into()], &[])?;
    let next = study.next(term);
    let law = study.prover.law([&next, &ratio.value, term, &bound], |[y, r, x, c]| {
        y.equals(&r * &x).and(abs(&r).at_most(&c)).implies(abs(&y).at_most(c * abs(&x)))
    })?;
    let shrinks = study.apply(law, &[ratio.step.clone(), small])?;
    let lemmas = [
        study.eventually(&shrinks)?.lemma,
        is_small,
        study.law("ratio-test", &[("a", term), ("l", &0.into()), ("x", &bound)])?,
        study.law("terms-vanish", &[("a", term), ("l", &0.into())])?,
    ];
    let found = study.found(term, End::Value(0.into()), &lemmas)?;
    study.tell(term, found, |study| {
        let reason = prose!["So in the end the terms shrink faster than a geometric sequence, and "];
        Ok(Told { before: study.about_ratio(term, &ratio)?, reason })
    })
}

/// Factorials, powers and the like whose arguments differ by a constant are written by one of them.
pub(super) fn by_shifts(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let is_member = |x: &Term| match x {
        Term::Pow(_, exponent) => study.varies(exponent),
        _ => matches!(x, Term::Call(f, _) if is_factorial(x) || *f == Builtin::Harmonic),
    };
    let members = study.parts(term, &is_member);
    let mut reader = Reader::default();
    let _: Vec<_> = members.iter().map(|member| reader.read(study.prover, member)).try_collect()?;
    if reader.representatives.len() >= members.len() {
        return Err(stuck());
    }
    let read = reader.read(study.prover, term)?;
    let other = study.prover.factored_quotient(&read);
    study.by_way_of(term, &other, need, "Simplify")
}

/// Binomials and rising powers are written in factorials, which may then cancel.
pub(super) fn by_factorials(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let factorial = |x: Term| Term::call(Builtin::Factorial, [x]);
    let mut equations = Vec::new();
    for part in study.parts(term, &|x| matches!(x, Term::Call(Builtin::Binomial | Builtin::Rising, _))) {
        let Term::Call(function, arguments) = &part else { continue };
        let (x, k) = (&arguments[0], &arguments[1]);
        let (fact, above, below) = match function {
            Builtin::Binomial => ("binomial-factorial", x.clone(), factorial(k.clone()) * factorial(x - k)),
            _ => ("rising-factorial", x + k - 1, factorial(x - 1)),
        };
        let [above, below] = [factorial(above), below].map(|side| study.prover.collect_brackets(&side));
        let law = study.prover.fact(fact, [("x", x.clone()), ("k", k.clone())])?;
        let premises = [study.apply(law, &[])?, study.evident(&below.differs_from(0))?];
        let law = study.prover.law([&part, &above, &below], |[x, a, b]| {
            (&x * &b).equals(&a).and(b.differs_from(0)).implies(x.equals(a / b))
        })?;
        equations.push(study.follow(&part.equals(above / below), &premises, &[law])?);
    }
    if equations.is_empty() {
        return Err(stuck());
    }
    let equal = study.rewritten(term, &equations)?;
    study.by_equation(&equal, need, "Write it in factorials")
}
