//! The least value of a sum of distances |a x + b|, which is taken at their weighted median.

use itertools::Itertools;

use super::{Inequality, Shown, stuck};
use crate::algebra::{Number, Poly};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Fold, Formula, Relation, Term};
use crate::solver::working::{Block, Link, Prose, prose};
use crate::solver::{Prover, Search};

const MAX_TERMS: i64 = 2000;

/// Bounds each |t| below by a multiple of t, chosen so that x cancels.
pub(super) fn prove(prover: &mut Prover, claim: &Inequality) -> Search<Shown> {
    let claim = if claim.left_is_greater() { claim.clone() } else { claim.reversed() };
    let Term::Series(series) = &claim.left else { return Err(stuck()) };
    let (Term::Call(Builtin::Abs, inside), Fold::Sum) = (&series.body, series.fold) else { return Err(stuck()) };
    let [low, high] =
        [&series.low, &series.high].map(|bound| bound.as_rational()?.to_i64().filter(|x| x.abs() < 1 << 32));
    let (low, high) = low.zip(high).filter(|(low, high)| (0..MAX_TERMS).contains(&(high - low))).ok_or_else(stuck)?;
    let x = claim.left.free_variables().into_iter().exactly_one().map_err(|_| stuck())?;
    let lines: Vec<_> = (low..=high).map(|k| prover.poly(&inside[0].replace(&series.index, k))).try_collect()?;
    let var = prover.variable(&x);
    if lines.iter().any(|line| line.degree() > 1 || line.variables().iter().any(|&other| other != var)) {
        return Err(stuck());
    }
    let weights = weights(&lines);

    let [p, q, r] = ["p", "q", "r"].map(Term::variable);
    let (before, after) = (Term::variable("s"), Term::variable("t"));
    let mut rules = Vec::new();
    for weight in weights.iter().sorted().dedup() {
        let step = after.equals(&before + Term::call(Builtin::Abs, [p.clone()])).and(before.at_least(&q));
        let rule = step.and(r.equals(&q + Term::from(weight) * &p)).implies(after.at_least(&r));
        rules.push((weight, prover.prove(&rule, &[])?));
    }
    let mut total = Poly::zero();
    let mut lemma = prover.prove(&series.over(low, low - 1).at_least(0), &[])?;
    for (k, (line, weight)) in (low..).zip(lines.iter().zip(&weights)) {
        let (sum, old) = (series.over(low, k), prover.term(&total));
        total = total + line.scale(weight);
        let new = prover.term(&total);
        let values = [prover.term(line), old, new.clone(), series.over(low, k - 1), sum.clone()];
        let with = ["p", "q", "r", "s", "t"].into_iter().map(Into::into).zip(values).collect();
        let (_, rule) = rules.iter().find(|(own, _)| *own == weight).ok_or_else(stuck)?;
        let parts = [prover.instance(rule, &with)?, prover.axiom(Axiom::Unfold(sum.clone()))?, lemma];
        lemma = prover.prove(&sum.at_least(new), &parts)?;
    }
    let least = prover.term(&total);
    let enough = claim.between(&least, &claim.right).formula();
    let enough = prover.attempt(&Formula::Truth(true), &enough, &[])?.ok_or_else(stuck)?;
    let rule = prover.law([&claim.left, &least, &claim.right], |[p, q, r]| {
        p.at_least(&q).and(q.compare(claim.relation, &r)).implies(p.compare(claim.relation, r))
    })?;
    let lemmas = [lemma, enough, rule];
    let lemma = prover.prove(&claim.formula(), &lemmas)?;

    let (index, runs) = (Term::from(&series.index), (low..).zip(&weights).chunk_by(|(_, weight)| *weight));
    let choices = runs.into_iter().map(|(weight, run)| {
        let range = match run.map(|(k, _)| k).collect_vec()[..] {
            [from, .., to] => Formula::In { value: index.clone(), low: from.into(), high: to.into() },
            ref only => index.equals(only[0]),
        };
        prose![Term::from(weight), " for ", range]
    });
    prover.reserve(&claim.gap());
    let (c, choices) = (Term::from(&prover.unused(&["c", "w"])), Prose::list(choices, "and"));
    let (bound, small) = (series.body.at_least(&c * &inside[0]), Term::call(Builtin::Abs, [c.clone()]).at_most(1));
    let lead = prose!["If ", small, " then ", bound, ". Take ", c, " to be ", choices, "."];
    let mut links =
        vec![Link { relation: Relation::Ge, term: least, reason: prose!["as ", Term::from(&x), " cancels"] }];
    links.push(Link { relation: claim.relation, term: claim.right, reason: prose![] });
    let chain = prover.calculation(&Formula::Truth(true), claim.left, links, &lemmas[..2]);
    Ok(Shown { lemma, working: vec![Block::Paragraph(lead), chain] })
}

/// The sign of each line at the weighted median of their zeros. The line that vanishes there makes up the balance.
fn weights(lines: &[Poly]) -> Vec<Number> {
    let sign = |line: &Poly| Number::from(line.leading_coefficient().sign() as i64);
    let mut weights = lines.iter().map(sign).collect_vec();
    let sloped = lines.iter().enumerate().filter(|(_, line)| line.degree() == 1);
    let mut excess = sloped.clone().fold(Number::zero(), |sum, (_, line)| sum + line.leading_coefficient().abs());
    // Coming from the right, each zero that is passed turns its line round.
    for (place, line) in sloped.sorted_by_cached_key(|(_, line)| line.constant_term() / line.leading_coefficient()) {
        let slope = line.leading_coefficient().abs();
        let turn = (&excess / &slope).min(2.into());
        excess = excess - &turn * slope;
        weights[place] = sign(line) * (Number::one() - turn);
    }
    weights
}
