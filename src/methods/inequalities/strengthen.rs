//! Claims that are too weak to carry their own induction, and the stronger ones that do.
//!
//! A sum or product with a constant bound gets a margin about the size of its tail. A recurrence gets bounds on its
//! terms: 0, the first term, or an integer up to 10.

use itertools::Itertools;

use super::signs::Signs;
use super::{Inequality, Shown, growing_parts, step, stuck};
use crate::logic::{Fold, Formula, Term};
use crate::solver::induction::Scheme;
use crate::solver::matching::atoms;
use crate::solver::samples::Samples;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Prover, Search};

/// How many stronger claims that seem to work are tried in earnest.
const MAX_TRIED: usize = 2;
const MAX_LIMIT: i64 = 10;

/// A recurrence's step may need to know where its terms lie, so bounds are proved along with the claim.
pub(super) fn recurrence(prover: &mut Prover, scheme: &Scheme, samples: &Samples) -> Search<Shown> {
    let calls =
        atoms(&scheme.claim).into_iter().filter(|atom| matches!(atom, Term::Apply(_)) && atom.mentions(&scheme.n));
    let term = calls.min_by_key(|call| call.contains(|part| matches!(part, Term::Add(_)))).ok_or_else(stuck)?;
    let start = prover.value(&term.replace(&scheme.n, &scheme.first));
    // The limit, which the step tends to need, is often a small integer.
    let tightest = |bounds: Vec<Formula>| bounds.into_iter().find(|bound| samples.allow(bound));
    let lower = [
        tightest(vec![term.above(0)]),
        tightest(start.iter().map(|start| term.at_least(start)).collect()),
        tightest((1..=MAX_LIMIT).rev().map(|limit| term.above(limit)).collect()),
    ];
    let upper = [
        tightest(start.iter().map(|start| term.at_most(start)).collect()),
        tightest((1..=MAX_LIMIT).map(|limit| term.below(limit)).collect()),
    ];
    let [lower, upper] = [&lower[..], &upper].map(|bounds| bounds.iter().flatten().cloned().collect_vec());
    let both = lower.iter().cartesian_product(&upper).map(|(lower, upper)| lower.and(upper.clone())).collect_vec();
    for bounds in [lower, upper, both].concat() {
        let stronger = Scheme { claim: bounds.and(scheme.claim.clone()), ..scheme.clone() };
        if let Ok(Shown { lemma, working }) = step::induct(prover, &stronger, 1) {
            let lead = prose!["The step needs to know that ", bounds, ", so make that part of the claim."];
            return Ok(Shown { lemma, working: [vec![Block::Paragraph(lead)], working].concat() });
        }
    }
    Err(stuck())
}

/// A sum or product under a constant bound keeps a margin from it, which is about the size of its tail.
pub(super) fn series(prover: &mut Prover, scheme: &Scheme, samples: &Samples) -> Search<Shown> {
    let [claim] = &Inequality::all_in(&scheme.claim).ok_or_else(stuck)?[..] else { return Err(stuck()) };
    let claim = if matches!(claim.left, Term::Series(_)) { claim.clone() } else { claim.reversed() };
    let (Term::Series(series), bound, n) = (&claim.left, &claim.right, scheme.variable()) else { return Err(stuck()) };
    if bound.mentions(&scheme.n) || series.over(&series.low, 0).mentions(&scheme.n) {
        return Err(stuck());
    }
    let last = prover.collect_brackets(&series.at(&series.high));
    let added = series.at(scheme.shifted(prover, &series.high, 1));
    let size = match series.fold {
        Fold::Sum => last,
        Fold::Product if claim.left_is_greater() => bound * (Term::from(1) - last),
        Fold::Product => bound * (last - 1),
    };
    // The tail is a multiple of the last term if the terms fall geometrically, and otherwise of n times it.
    let size = if growing_parts(&size).is_empty() { size * &n } else { size };
    let mut candidates = Vec::new();
    for (above, below) in [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (4, 1)] {
        let margin = prover.tidy(&(&size * above / below))?;
        let tighter = if claim.left_is_greater() { bound + &margin } else { bound - &margin };
        let stronger = claim.between(&claim.left, &tighter).with_strictness(false);
        let step =
            stronger.between(&series.fold.join(tighter.clone(), added.clone()), &scheme.shifted(prover, &tighter, 1));
        let works = Formula::all([margin.above(0), stronger.formula(), step.formula()]);
        candidates.extend(samples.delay(&works).map(|delay| (delay, stronger)));
    }
    let mut best = candidates.into_iter().sorted_by_key(|(delay, _)| *delay).take(MAX_TRIED);
    let proved = best.find_map(|(delay, stronger)| {
        // The margin may be undefined at first, which the samples pass over.
        let is_defined =
            |delay: &i64| prover.value(&stronger.right.replace(&scheme.n, &scheme.first + *delay)).is_some();
        let delay = (delay..delay + 2).find(is_defined).unwrap_or(delay);
        by_way_of(prover, &Scheme { delay, ..scheme.clone() }, &claim, &stronger, samples).ok()
    });
    proved.ok_or_else(stuck)
}

/// Proves `stronger` from the scheme's delay on, and checks the claim itself before that.
fn by_way_of(
    prover: &mut Prover,
    scheme: &Scheme,
    claim: &Inequality,
    stronger: &Inequality,
    samples: &Samples,
) -> Search<Shown> {
    let (n, statement) = (scheme.variable(), scheme.statement());
    let first = prover.tidy(&(&scheme.first + scheme.delay))?;
    let (late, hypothesis) = (n.at_least(&first), scheme.hypothesis.and(n.at_least(&first)));
    let inner = Scheme { claim: stronger.formula(), first, hypothesis: hypothesis.clone(), delay: 0, ..scheme.clone() };
    let Shown { lemma, working } = step::induct(prover, &inner, 1)?;
    let samples = samples.starting_at(scheme.delay);
    let mut signs = Signs::new(prover, hypothesis, &samples, Some(scheme), 1);
    let margin = signs.compare(&claim.between(&stronger.right, &claim.right), "")?.lemma;
    let mut lemmas = vec![signs.deduce(&scheme.claim, &[lemma, margin])?];
    let early = scheme.bases(prover)?.into_iter().dropping_back(1).collect_vec();
    for value in &early {
        let parts = [
            prover.prove(&statement.replace(&scheme.n, value), &[])?,
            prover.congruence(&statement, &scheme.n, value)?,
        ];
        lemmas.push(prover.conjoin(&n.equals(value).implies(statement.clone()), &parts)?);
    }
    let lead = prose!["The claim is too weak to carry an induction. Prove more: for ", late, ","];
    let mut opening = vec![Block::Paragraph(lead), Block::Aim(stronger.formula())];
    if !early.is_empty() {
        let values = Prose::list(early.iter().map(|value| n.equals(value)), "and");
        opening.push(Block::Paragraph(prose!["At ", values, " the claim itself is checked directly."]));
    }
    Ok(Shown { lemma: prover.prove(&statement, &lemmas)?, working: [opening, working].concat() })
}
