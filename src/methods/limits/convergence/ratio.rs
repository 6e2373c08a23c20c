//! The ratio and root tests, which compare a series with a geometric one.

use super::super::monomial::{Factor, Monomial};
use super::super::{End, Found, Need, Study, Told, stuck};
use super::bounds::{away_from_zero, infer, near};
use super::{Sum, abs, for_large, verdict};
use crate::logic::{Builtin, Formula, Term};
use crate::methods::limits::ratio::Ratio;
use crate::solver::Search;
use crate::solver::tail::Late;
use crate::solver::working::{Prose, prose};

/// Where the size of a sequence stays in the end.
struct Size {
    /// A bound below 1, if there is one. Otherwise the size is at least 1.
    bound: Option<Term>,
    late: Late,
    /// How the limit compares with 1, if it is finite.
    reason: Option<Formula>,
}

impl Size {
    fn of(study: &mut Study, term: &Term) -> Search<Self> {
        let found = study.end_of(term, Need::Value)?;
        let End::Value(x) = &found.end else {
            let (unit, late) = away_from_zero(study, term, &found)?;
            let late = infer(study, &[late], [term], |[y]| [(&unit * &y).at_least(1), abs(&y).at_least(1)])?;
            return Ok(Self { bound: None, late, reason: None });
        };
        let is_positive = study.knows(&x.at_least(0));
        let (size, one) = (if is_positive.is_some() { x.clone() } else { abs(x) }, Term::from(1));
        let same = study.tail.plainly(study.prover, &abs(x).equals(&size), &[], is_positive.as_slice())?;
        if study.knows(&size.below(1)).is_some() {
            let known = [near(study, term, &found, &((&one - &size) / 2))?, same];
            let late = infer(study, &known, [term, x, &size], |[y, x, s]| {
                [abs(&x).equals(&s).and(abs(&(&y - x)).below((&one - &s) / 2)), abs(&y).at_most((s + 1) / 2)]
            })?;
            return Ok(Self { bound: Some((&size + 1) / 2), late, reason: Some(size.below(1)) });
        }
        if !study.varies(term) {
            study.knows(&size.at_least(1)).ok_or_else(stuck)?;
            return Ok(Self { bound: None, late: study.late(&abs(term).at_least(1))?, reason: Some(size.at_least(1)) });
        }
        let known = [near(study, term, &found, &(&size - 1))?, same];
        let late = infer(study, &known, [term, x, &size], |[y, x, s]| {
            [abs(&x).equals(&s).and(abs(&(&y - x)).below(s - 1)), abs(&y).at_least(1)]
        })?;
        Ok(Self { bound: None, late, reason: Some(size.above(1)) })
    }

    /// The words that open the conclusion of a test.
    fn so(&self, study: &mut Study, test: &str) -> Search<Prose> {
        let Some(reason) = &self.reason else { return Ok(prose!["So ", test, " "]) };
        let lemma = study.knows(reason);
        Ok(prose!["As ", study.prover.line(&study.tail.given, reason, lemma.as_slice())?, ", ", test, " "])
    }
}

pub(super) fn by_ratio(study: &mut Study, sum: &Sum) -> Search<Found> {
    use Builtin::{Binomial, Exp, Factorial, Falling, Fib, Lucas, Rising};
    let is_fast = |term: &Term| match term {
        Term::Pow(base, exponent) => study.varies(exponent) && base.as_rational().is_none_or(|x| !x.abs().is_one()),
        Term::Call(Factorial | Binomial | Rising | Falling | Fib | Lucas | Exp, _) | Term::Series(_) => {
            study.varies(term)
        }
        _ => false,
    };
    if !sum.term.contains(is_fast) {
        return Err(stuck());
    }
    let (later, Ratio { value: ratio, step }) = (study.next(&sum.term), study.ratio(&sum.term)?);
    let step = study.eventually(&step)?;
    let size = Size::of(study, &ratio)?;
    let (mut known, mut lemmas) = (vec![step.clone(), size.late.clone()], Vec::new());
    let late = match &size.bound {
        Some(x) => {
            lemmas.push(study.knows(&x.below(1)).ok_or_else(stuck)?);
            infer(study, &known, [&sum.term, &later, &ratio, x], |[a, b, r, x]| {
                [b.equals(&r * &a).and(abs(&r).at_most(&x)), abs(&b).at_most(x * abs(&a))]
            })?
        }
        None => {
            known.push(study.late(&sum.term.differs_from(0))?);
            infer(study, &known, [&sum.term, &later, &ratio], |[a, b, r]| {
                let given = a.differs_from(0).and(b.equals(&r * &a)).and(abs(&r).at_least(1));
                [given, a.differs_from(0).and(abs(&a).at_most(abs(&b)))]
            })?
        }
    };
    lemmas.push(late.lemma);
    lemmas.extend(sum.law(study, "ratio-test", &[("x", size.bound.as_ref().unwrap_or(&0.into()))])?);
    sum.conclude(study, verdict(size.bound.is_some()), &lemmas, |study| {
        if !study.varies(&ratio) {
            let before = vec![for_large(study, "The series is geometric: ", &step)?];
            return Ok(Told { before, reason: size.so(study, "the geometric series")? });
        }
        let mut before = vec![for_large(study, "Take the ratio of consecutive terms: ", &step)?];
        before.extend(study.each(std::slice::from_ref(&ratio))?);
        Ok(Told { before, reason: size.so(study, "the ratio test shows that")? })
    })
}

pub(super) fn by_root(study: &mut Study, sum: &Sum) -> Search<Found> {
    let (whole, n) = (Monomial::of(study, &sum.term), study.tail.n());
    if !whole.factors.iter().any(|x| matches!(&x.base, Term::Pow(base, _) if study.varies(base))) {
        return Err(stuck());
    }
    let (mut root, index) = (Monomial::one(), study.prover.variable(&study.tail.index));
    for Factor { base, exponent } in &whole.factors {
        let Term::Pow(base, power) = base else { return Err(stuck()) };
        let coefficients = study.prover.poly(power)?.coefficients_in(index);
        let (_, others) = coefficients.split_first().filter(|(first, _)| first.is_zero()).ok_or_else(stuck)?;
        let power = study.prover.term(&crate::algebra::Poly::from_coefficients(index, others));
        root = root.times(Monomial::of(study, &base.pow(power)).pow(*exponent));
    }
    let (root, c) = (root.term(), &whole.coefficient);
    let (size, positive, power) = (Size::of(study, &root)?, study.late(&root.above(0))?, root.pow(&n));
    let equal = study.late(&sum.term.equals(c * &power))?;
    let (known, one) = ([positive.clone(), size.late.clone()], Term::from(1));
    let grows = |study: &mut Study, x: &Term, y: &Term| {
        let law = study.prover.fact("power-grows-with-base", [("n", n.clone()), ("x", x.clone()), ("y", y.clone())])?;
        let sign = study.prover.fact("abs", [("x", root.clone())])?;
        study.by_logic(&x.pow(&n).at_most(y.pow(&n)), &known, &[law, sign])
    };
    let other = sum.with(study, &size.bound.as_ref().map_or_else(|| &one / &n, |x| x.pow(&n)))?;
    let (small, large, x, late) = match &size.bound {
        Some(x) => {
            let sign = study.tail.plainly(study.prover, &power.above(0), &[positive], &[])?;
            let known = [equal.clone(), sign, grows(study, &root, x)?];
            let late = infer(study, &known, [&sum.term, c, &power, &other.term], |[a, c, p, b]| {
                [a.equals(&c * &p).and(p.above(0)).and(p.at_most(&b)), abs(&a).at_most(abs(&c) * b)]
            })?;
            (sum, &other, abs(c), late)
        }
        None => {
            let known = [equal.clone(), study.late(&c.differs_from(0))?, grows(study, &one, &root)?];
            let late = infer(study, &known, [&sum.term, c, &power, &n], |[a, c, p, n]| {
                let given = a.equals(&c * &p).and(c.differs_from(0)).and(p.at_least(1)).and(n.at_least(1));
                [given, abs(&(&one / n)).at_most(a / c)]
            })?;
            (&other, sum, &one / c, late)
        }
    };
    let mut lemmas = small.law(study, "comparison", &[("b", &large.term), ("m", &large.series.low), ("x", &x)])?;
    lemmas.extend([large.start(study)?, late.lemma, study.end_of(&other.partial(study), Need::Convergence)?.lemma]);
    sum.conclude(study, verdict(size.bound.is_some()), &lemmas, |study| {
        let mut before = vec![for_large(study, "The terms are powers of a positive base: ", &known[0])?];
        if sum.term != power {
            before.push(for_large(study, "Indeed, ", &equal)?);
        }
        before.extend(study.each(std::slice::from_ref(&root))?);
        Ok(Told { before, reason: size.so(study, "the root test shows that")? })
    })
}
