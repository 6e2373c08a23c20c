//! At the powers of the base, and at other indices E(k) with E(k + 1) = b E(k) + r, the recurrence has first order.

use itertools::Itertools;

use super::blocks::Proved;
use super::unfolding::{Equation, step, values};
use super::{Dividing, MAX_DELAY, apart_from, guess, least, number};
use crate::kernel::Goal;
use crate::logic::{Formula, Name, Term};
use crate::methods::recurrences::Found;
use crate::solver::induction::Scheme;
use crate::solver::linear::{equation::Part, exponential};
use crate::solver::working::{Block, prose};
use crate::solver::{GaveUp, Prover, Search, unless_stuck};

/// The recurrence from E(k) to E(k + 1), which holds from k = `first` + `delay` on.
struct Ladder {
    k: Name,
    first: i64,
    delay: i64,
    equation: Equation,
}

impl Ladder {
    fn new(prover: &mut Prover, own: &Dividing, hypothesis: &Formula) -> Search<Self> {
        let (index, stuck) = (own.call.index(), || GaveUp::stuck("the index is not like a power of the base"));
        let k = index.free_variables().into_iter().exactly_one().map_err(|_| stuck())?;
        let (first, variable) = (least(prover, hypothesis, &k)?, Term::from(&k));
        let next = prover.collect_brackets(&index.replace(&k, &variable + 1));
        let gap = &next - Term::from(own.base) * index;
        let gaps = (first..first + 3).map(|value| number(prover, &gap.replace(&k, value)));
        let r = gaps.dedup().exactly_one().ok().flatten().ok_or_else(stuck)?;
        let q = prover.unused(&["q", "p"]);
        let (quotient, fixed) = (Term::from(&q), apart_from(hypothesis, &k));
        let multiple = prover.expanded(&(Term::from(own.base) * &quotient + r))?;
        for delay in 0..=MAX_DELAY {
            let lowest = prover.value(&index.replace(&k, first + delay)).ok_or_else(stuck)?;
            let large = Formula::all([fixed.clone(), quotient.integer(), quotient.at_least(lowest)]);
            let Some(law) = unless_stuck(Equation::unfold(prover, &large, &own.at(&multiple), &q))? else { continue };
            if law.calls(prover, own).iter().any(|call| *call.index() != quotient) {
                break;
            }
            let scope = Formula::all([fixed, variable.integer(), variable.at_least(first + delay)]);
            let (there, scaled) = (prover.at(&law.lemma, &q, index)?, multiple.replace(&q, index));
            let mut equation = Equation::new(prover, &scope, own.at(&scaled), law.right.replace(&q, index), &[there])?;
            equation.move_to(prover, own, &scaled, &next)?;
            equation.take_logarithms(prover)?;
            return Ok(Self { k, first, delay, equation });
        }
        Err(stuck())
    }

    fn induct(&self, prover: &mut Prover, hypothesis: &Formula, claim: &Formula) -> Search<Proved> {
        let scheme = Scheme::simple(hypothesis.clone(), &self.k, self.first.into(), claim.clone());
        let (scheme, mut known) = (scheme.of_order(1, self.delay), Vec::new());
        for base in scheme.bases(prover)? {
            known.extend(values(prover, &claim.replace(&self.k, base))?);
        }
        let (wanted, equations) = (scheme.claim_at(prover, 1), std::slice::from_ref(&self.equation));
        let (lemma, working) = step(prover, &scheme.scope(), &[scheme.assumed()], &wanted, equations, &[])?;
        scheme.conclude(prover, &lemma, working, &known)
    }
}

pub(super) fn prove(prover: &mut Prover, calls: &[Dividing], hypothesis: &Formula, claim: &Formula) -> Search<Proved> {
    let [own] = calls else { return Err(GaveUp::stuck("the claim has several terms of the recurrence")) };
    Ladder::new(prover, own, hypothesis)?.induct(prover, hypothesis, claim)
}

/// With t(k + 1) = a t(k) + f(k), each step adds a known term to t(k)/a^k.
pub(super) fn derive(prover: &mut Prover, own: &Dividing, hypothesis: &Formula) -> Search<Found> {
    let ladder = Ladder::new(prover, own, hypothesis)?;
    let Ladder { k, equation, .. } = &ladder;
    let (term, start, variable) = (&own.call.term, ladder.first + ladder.delay, Term::from(k));
    let stuck = || GaveUp::stuck("the recurrence is not linear with a constant coefficient");
    let unknown = prover.poly(term)?.variables().pop().ok_or_else(stuck)?;
    let [added, ratio] = prover.poly(&equation.right)?.coefficients_in(unknown).try_into().map_err(|_| stuck())?;
    let [added, ratio] = [added, ratio].map(|poly| prover.term(&poly));
    if ratio.mentions(k) {
        return Err(stuck());
    }
    let mut table = guess::Table::default();
    let mut value = |prover: &mut Prover, level: i64| {
        let index = number(prover, &own.call.index().replace(k, level));
        let value = index.and_then(|index| table.value(prover, own, index));
        value.map(|value| prover.term(&value)).ok_or_else(|| GaveUp::stuck("a first value is missing"))
    };
    let (j, origin) = (prover.unused(&["j", "i", "t"]), value(prover, start)?);
    let scaled = |term: Term, level: Term| if ratio.is_one() { term } else { term / ratio.pow(level) };
    let change = prover.collect_brackets(&scaled(added.replace(k, Term::from(&j) - 1), (&j).into()));
    let change =
        prover.tidy(&change).ok().filter(|plain| plain.to_string().len() < change.to_string().len()).unwrap_or(change);
    let series = Term::sum(change, &j, start + 1, &variable);
    let range = Goal::under(&equation.scope, &term.integer()).range;
    let total = if added.is_zero() { 0.into() } else { prover.context.simplify(&series, &range)? };
    let whole = scaled(origin, start.into()) + &total;
    let whole = if ratio.is_one() { whole } else { ratio.pow(&variable) * whole };
    let mut formula = collected(prover, &whole, k)?;
    for level in (ladder.first..start).rev() {
        let early = value(prover, level)?;
        if !prover.poly(&(formula.replace(k, level) - &early)).is_ok_and(|gap| gap.is_zero()) {
            formula = Term::conditional(variable.equals(level), early, formula);
        }
    }
    let (lemma, induction) = ladder.induct(prover, hypothesis, &term.equals(&formula))?;
    let mut derivation = prover.working(|prover| {
        let recurrence = equation.left.equals(&equation.right);
        let mut working = vec![
            Block::Paragraph(prose!["At these indices the recurrence has first order in ", &variable, ":"]),
            prover.display(&equation.scope, &recurrence, std::slice::from_ref(&equation.lemma)),
        ];
        if !added.is_zero() {
            let (sum, _) = prover.subgoal(&Goal { claim: series.equals(&total), range })?;
            let each = scaled(term.clone(), variable.clone());
            working.push(Block::Paragraph(prose!["Each step adds a known term to ", each, ", so add these up."]));
            working.push(prover.display(&equation.scope, &series.equals(&total), &[sum]));
        }
        Ok(working)
    });
    derivation.push(Block::Paragraph(prose!["With the first value, this leads to the claim"]));
    derivation.push(Block::Aim(term.equals(&formula)));
    derivation.extend(induction);
    Ok(Found { formula, lemma, derivation })
}

/// With like powers of `k` collected, where it is made of polynomials and powers.
pub(super) fn collected(prover: &mut Prover, term: &Term, k: &Name) -> Search<Term> {
    let poly = prover.poly(term)?;
    let written = exponential::read(prover, &poly, k, 0).and_then(|parts| {
        let parts = parts
            .into_iter()
            .map(|part| Some(Part { mode: part.mode, coefficient: prover.quotient(&part.coefficient).ok()? }));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        exponential::write(prover, &parts, k, 0).ok()
    });
    written.map_or_else(|| prover.tidy(term), Ok)
}

/// The term whose index is the base to this `exponent`, as 4^k is 2^(2k).
pub(super) fn derive_at(prover: &mut Prover, own: &Dividing, hypothesis: &Formula, exponent: &Term) -> Search<Found> {
    let (k, base, index) = (prover.unused(&["m", "t", "s"]), Term::from(own.base), own.call.index());
    let (variable, exponent) = (Term::from(&k), prover.expanded(exponent)?);
    let fixed = index.free_variables().iter().fold(hypothesis.clone(), |rest, name| apart_from(&rest, name));
    let general = Dividing { call: own.call.at(base.pow(&variable)), base: own.base };
    let Found { formula, lemma, mut derivation } = derive(prover, &general, &fixed.and(variable.natural()))?;
    let (power, there) = (base.pow(&exponent), prover.at(&lemma, &k, &exponent)?);
    let mut equation = Equation::new(prover, hypothesis, own.at(&power), formula.replace(&k, &exponent), &[there])?;
    equation.move_to(prover, own, &power, index)?;
    let formula = prover.collect_brackets(&equation.right);
    let (claim, lemma) = (own.call.term.equals(&formula), equation.lemma);
    derivation.push(Block::Paragraph(prose!["Now put ", variable.equals(exponent), "."]));
    derivation.push(prover.display(hypothesis, &claim, std::slice::from_ref(&lemma)));
    Ok(Found { formula, lemma, derivation })
}
