//! Sums and products over the divisors of a power of a prime, which are its lower powers.

use super::eliminate::Elimination;
use crate::kernel::{Axiom, Goal};
use crate::logic::{Builtin, Filtered, Formula, Name, Property, Series, Term, fresh_name};
use crate::solver::series::apart;
use crate::solver::working::{Block, prose};
use crate::solver::{Lemma, Prover, Search};

impl Elimination {
    /// The closed form, if the series is over the divisors of p^k.
    pub(super) fn over_divisors(&mut self, prover: &mut Prover, written: &Series) -> Search<Option<Term>> {
        let series = apart(&self.given, written);
        let bounded = Series { high: series.high.unbounded().bounded_below(1), ..series.clone() };
        let Filtered { term, multiple: Some(multiple), condition } = bounded.filtered() else { return Ok(None) };
        let (p, k) = match multiple {
            Term::Pow(p, k) => ((**p).clone(), (**k).clone()),
            p => (p.clone(), 1.into()),
        };
        let is_prime_power = Formula::Is(p.clone(), Property::Prime).and(k.natural());
        let evaluated = Some(Formula::Is(p.clone(), Property::Prime)).filter(|prime| prover.truth(prime) == Some(true));
        let evaluated = Vec::from_iter(evaluated.map(|prime| prover.axiom(Axiom::Evaluate(prime))).transpose()?);
        let Some(applies) = prover.attempt(&self.given, &is_prime_power, &evaluated)? else { return Ok(None) };
        prover.reserve(&series.clone().into());
        let term =
            condition.map_or(term.clone(), |condition| Term::conditional(condition, term.clone(), series.fold.unit()));
        let j = prover.unused(&["j", "i", "t"]);
        let (body, low, high) = (term.replace(&series.index, p.pow(&j)), 0.into(), k.clone());
        let by_exponent = Series { fold: series.fold, body, index: j, low, high };
        let same = reindex(prover, &is_prime_power, &series, &by_exponent, &p)?;
        let (sum, by_exponent) = (Term::from(written.clone()), Term::from(by_exponent));
        let same = prover.establish(&self.given, &sum.equals(&by_exponent), &[applies, same])?;
        let reason =
            prose!["As ", &p, " is prime, the divisors of ", multiple, " are its powers from 1 to ", multiple, ". So"];
        let equation = Term::from(bounded.clone()).equals(&by_exponent);
        let shown = prover.display(&self.given, &equation, std::slice::from_ref(&same));
        self.derivation.extend([Block::Paragraph(reason), shown]);
        let closed = self.rewrite(prover, &by_exponent)?;
        let lemma = prover.establish(&self.given, &sum.equals(&closed), &[&self.lemmas[..], &[same]].concat())?;
        self.lemmas.push(lemma);
        Ok(Some(closed))
    }
}

/// That no divisor of p^k lies between p^j and p^(j + 1), and that the second is one if j < k. These are in letters.
fn neighbouring_divisors(prover: &mut Prover) -> Search<[Lemma; 2]> {
    let [p, k, j, d] = ["p", "k", "j", "d"].map(Term::variable);
    let given = Formula::all([Formula::Is(p.clone(), Property::Prime), k.natural(), j.natural()]);
    let (divides, v) = (Formula::Divides(d.clone(), p.pow(&k)), Term::call(Builtin::Valuation, [p.clone(), d.clone()]));
    let gap = prover.once("the gap between divisors", |prover| {
        let divisor = Formula::all([Formula::Is(p.clone(), Property::Prime), k.natural(), d.natural(), d.at_least(1)]);
        let is_power = prover.subgoal(&Goal::under(&divisor.and(divides.clone()), &d.equals(p.pow(&v))))?.0;
        let lemmas = [
            is_power,
            prover.fact("prime", [("p", p.clone())])?,
            prover.fact("valuation", [("p", p.clone()), ("x", d.clone())])?,
            prover.fact("power-of-positive", [("x", p.clone()), ("n", j.clone())])?,
            prover.fact("power-grows-with-exponent", [("x", p.clone()), ("a", v.clone()), ("b", j.clone())])?,
            prover.fact("power-grows-with-exponent", [("x", p.clone()), ("a", &j + 1), ("b", v.clone())])?,
        ];
        let between = Formula::all([given.clone(), d.integer(), d.above(p.pow(&j)), d.below(p.pow(&j + 1))]);
        prover.establish(&between, &!divides.clone(), &lemmas)
    })?;
    let next = prover.once("a lower power divides", |prover| {
        let lemmas = [
            prover.fact("prime", [("p", p.clone())])?,
            prover.fact("power-of-integer", [("x", p.clone()), ("n", k.clone())])?,
            prover.fact("power-of-positive", [("x", p.clone()), ("n", k.clone())])?,
            prover.fact("valuation-of-prime", [("p", p.clone()), ("q", p.clone())])?,
            prover.fact("valuation-of-power", [("p", p.clone()), ("x", p.clone()), ("n", k.clone())])?,
            prover.fact("valuation-divides", [("p", p.clone()), ("x", p.pow(&k)), ("k", &j + 1)])?,
        ];
        prover.establish(&given.and(j.below(&k)), &Formula::Divides(p.pow(&j + 1), p.pow(&k)), &lemmas)
    })?;
    Ok([gap, next])
}

/// That the two series are equal, by induction on the exponent, and within its step on the divisor.
fn reindex(prover: &mut Prover, given: &Formula, series: &Series, by_exponent: &Series, p: &Term) -> Search<Lemma> {
    let (k, d) = (&by_exponent.high, &series.index);
    let mut taken = given.and(Term::from(series.clone()).equals(by_exponent.clone())).free_variables();
    taken.insert(d.clone());
    let name = fresh_name(&by_exponent.index, &taken);
    let j = Term::from(&name);
    let values = [("p", p.clone()), ("k", k.clone()), ("j", j.clone()), ("d", d.into())];
    let with = values.into_iter().map(|(letter, value)| (Name::from(letter), value)).collect();
    let [gap, next] = neighbouring_divisors(prover)?;
    let (gap, next) = (prover.instance(&gap, &with)?, prover.instance(&next, &with)?);
    let (up_to, low, high) = (|end: &Term| series.over(1, end), p.pow(&j), p.pow(&j + 1));

    let inside = given.and(j.natural());
    let bounds = Formula::all([low.integer(), high.integer(), low.at_least(1), low.below(&high)]);
    let bounds = prover.establish(&inside, &bounds, &[])?;
    let context = Formula::all([inside.clone(), low.integer(), low.at_least(1), Term::from(d).below(&high)]);
    let last_term = prover.axiom(Axiom::Unfold(up_to(&d.into())))?;
    let level = prover.induct(&context, d, &low, &up_to(&d.into()).equals(up_to(&low)), &[gap, last_term])?;
    let lemmas = [prover.at(&level, d, &high - 1)?, prover.axiom(Axiom::Unfold(up_to(&high)))?, bounds, next];
    let rise = up_to(&high).equals(series.fold.join(up_to(&low), by_exponent.at(&j + 1)));
    let rise = prover.establish(&inside.and(j.below(k)), &rise, &lemmas)?;

    let claim = up_to(&low).equals(by_exponent.over(0, &j));
    let mut lemmas = vec![prover.at(&rise, &name, &j - 1)?];
    for sum in [by_exponent.over(0, &j), by_exponent.over(0, -1), up_to(&1.into()), up_to(&0.into())] {
        lemmas.push(prover.axiom(Axiom::Unfold(sum))?);
    }
    let partial = prover.induct(&given.and(j.at_most(k)), &name, &0.into(), &claim, &lemmas)?;
    prover.at(&partial, &name, k)
}
