//! Divisors of a sum, by pairing each term with its reflection.

use itertools::Itertools;

use crate::kernel::{Answer, Axiom, Goal};
use crate::logic::{Fold, Formula, Series, Term, fresh_name};
use crate::solver::matching::atoms;
use crate::solver::series::{apart, reversed, within};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Multiple, Phase, Prover, Search, Solution, refute};

fn stuck() -> GaveUp {
    GaveUp::stuck("pairing the terms does not show this divisor")
}

/// Twice a sum from a to b may have the divisors a + b and a + b - 1, which are coprime.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let Multiple { divisor, dividend } = Multiple::proper(&goal.claim).ok_or_else(stuck)?;
    let Ok(Term::Series(written)) = atoms(&dividend.integer()).into_iter().exactly_one() else { return Err(stuck()) };
    // A sum with a closed form is better shown by that.
    let is_open_power =
        |x: &Term| matches!(x, Term::Pow(base, k) if base.mentions(&written.index) && k.as_rational().is_none());
    if written.fold != Fold::Sum || !written.body.contains(is_open_power) {
        return Err(stuck());
    }
    let (given, mut prover) = (context.theory.duties(goal)?.hypothesis, Prover::new(context));
    let series = apart(&given.and(goal.claim.clone()), &written);
    let has_sum = divisor.contains(|x| matches!(x, Term::Series(_)));
    let closed = if has_sum { context.simplify(&divisor, &goal.range)? } else { divisor.clone() };
    let (whole, width) = (Term::from(series.clone()), &series.low + &series.high);
    let divides = |sum: &Term, gap: i64| Formula::Divides(&width - gap, Term::from(2) * sum);
    let each = |sum: &Term, gaps: &[i64]| Formula::all(gaps.iter().map(|&gap| divides(sum, gap)));
    // The claim must follow from those divisors whatever integer the sum is.
    let name = fresh_name("s", &given.and(goal.claim.clone()).free_variables());
    let any = Term::from(&name);
    let claim = Formula::Divides(closed.clone(), dividend.swap(&Term::Series(written.clone()), &any));
    let follows = |gaps: &'static [i64]| {
        refute::survives(context, &goal.with_claim(each(&whole, gaps))).then_some(())?;
        let known = Formula::all([given.clone(), any.integer(), each(&any, gaps)]);
        Some((gaps, prover.solve(&known, &claim, Phase::Decide).ok()?.0))
    };
    let (gaps, general) = [&[0][..], &[1], &[0, 1]].into_iter().find_map(follows).ok_or_else(stuck)?;
    let (mut lemmas, mut working) = (Vec::new(), Vec::new());
    for &gap in gaps {
        let (lemma, why) = paired(&mut prover, &given, &series, gap == 1)?;
        lemmas.push(lemma);
        working.extend(why);
    }
    if gaps.len() > 1 {
        working.push(Block::Paragraph(prose!["These two divisors are coprime, so their product is a divisor too."]));
    }
    lemmas.push(prover.at(&general, &name, &whole)?);
    lemmas.push(prover.prove(&given.implies(width.integer()), &[])?);
    lemmas.push(prover.solve(&given, &whole.integer(), Phase::Induct)?.0);
    if has_sum {
        let (equal, why) = prover.solve(&given, &divisor.equals(&closed), Phase::Induct)?;
        let line = prover.line(&given, &divisor.equals(&closed), std::slice::from_ref(&equal))?;
        working.extend([Block::Paragraph(prose!["In closed form, ", line, "."]), Block::Routine(why)]);
        lemmas.extend([equal, prover.rewrite(&divisor, &closed, |x| Formula::Divides(x.clone(), dividend.clone()))?]);
    }
    let lemmas = [prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?];
    working.push(Block::Paragraph(prose!["So ", prover.line(&given, &goal.claim, &lemmas)?, "."]));
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation: working })
}

/// That the sum of two paired indices divides twice the series. Its last term may be left unpaired.
fn paired(prover: &mut Prover, given: &Formula, whole: &Series, spares_last: bool) -> Search<(Lemma, Derivation)> {
    let high = prover.collect_brackets(&(&whole.high - i64::from(spares_last)));
    let series = Series { high, ..whole.clone() };
    let (divisor, index) = (prover.expanded(&(&series.low + &series.high))?, Term::from(&series.index));
    let multiple = |x: &Term| Formula::Divides(divisor.clone(), x.clone());
    let doubled = |x: Term| multiple(&(Term::from(2) * x));
    let (inside, partner) = (within(given, &series, 0), &divisor - &index);
    let pair = multiple(&(&series.body + series.at(&partner)));
    let (each, why) = prover.solve(&inside, &pair, Phase::Induct)?;
    let mut working = vec![
        Block::Paragraph(prose![
            "Pair ",
            &index,
            " with ",
            &partner,
            ", for ",
            &index,
            " from ",
            &series.low,
            " to ",
            &series.high,
            ":"
        ]),
        prover.display(&inside, &pair, std::slice::from_ref(&each)),
        Block::Routine(why),
    ];
    let parts = [(1.into(), series.clone()), (1.into(), reversed(&series))];
    let [forwards, backwards] = parts.clone().map(|(_, series)| Term::from(series));
    let lemmas = [
        prover.linear(given, &parts, &multiple, &[each])?,
        prover.reverse(given, &series)?,
        prover.rewrite(&forwards, &backwards, |x| multiple(&(&forwards + x)))?,
    ];
    let mut lemma = prover.by_logic(&given.implies(doubled(forwards.clone())), &lemmas)?;
    let (total, mut lead) = (Term::from(whole.clone()), prose!["Add these up:"]);
    if spares_last {
        let last = whole.at(&whole.high);
        let law = |[d, s, t, all]: [Term; 4]| {
            let divides = |x: &Term| Formula::Divides(d.clone(), Term::from(2) * x);
            [Formula::all([divides(&s), divides(&t), all.equals(&s + &t).or(all.equals(0))]), divides(&all)]
        };
        let lemmas = [
            lemma,
            prover.solve(given, &doubled(last.clone()), Phase::Decide)?.0,
            prover.axiom(Axiom::Unfold(total.clone()))?,
            prover.prove(&given.implies(whole.low.integer().and(whole.high.integer())), &[])?,
            prover.solved_law([&divisor, &forwards, &last, &total], law)?,
        ];
        lemma = prover.by_logic(&given.implies(doubled(total.clone())), &lemmas)?;
        lead = prose!["Add these up. The last term gives a multiple of ", &divisor, " by itself, so"];
    }
    working.extend([Block::Paragraph(lead), prover.display(given, &doubled(total), std::slice::from_ref(&lemma))]);
    Ok((lemma, working))
}
