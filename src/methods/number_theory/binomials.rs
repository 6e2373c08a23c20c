//! Divisors of a binomial coefficient, from k C(n, k) = n C(n - 1, k - 1).

use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Multiple, Phase, Prover, Search, Solution, refute};

/// A divisor of n that is coprime to k divides C(n, k).
pub(crate) fn divisor(context: Context, goal: &Goal) -> Search<Solution> {
    let stuck = || GaveUp::stuck("this is no divisor of the top of a binomial");
    let Multiple { divisor: d, dividend: whole } = Multiple::proper(&goal.claim).ok_or_else(stuck)?;
    let Term::Call(Builtin::Binomial, parts) = &whole else { return Err(stuck()) };
    let (n, k) = (&parts[0], &parts[1]);
    let hypotheses = |d: &Term, n: &Term, k: &Term| {
        [Formula::Divides(d.clone(), n.clone()), Term::call(Builtin::Gcd, [k.clone(), d.clone()]).equals(1)]
    };
    let [divides, coprime] = hypotheses(&d, n, k);
    if !refute::survives(context, &goal.with_claim(divides.and(coprime.clone()))) {
        return Err(stuck());
    }
    let (given, mut prover) = (context.theory.duties(goal)?.hypothesis, Prover::new(context));
    let lower = prover.collect_brackets(&Term::call(Builtin::Binomial, [n - 1, k - 1]));
    let (identity, mut lemmas) = ((k * &whole).equals(n * &lower), Vec::new());
    for claim in [&divides, &coprime, &identity] {
        lemmas.push(prover.solve(&given, claim, Phase::Induct)?.0);
    }
    let (names, values) = (["d", "n", "k", "b", "c"], [&d, n, k, &whole, &lower]);
    let letters @ [x, top, bottom, b, c] = &names.map(Term::variable);
    let known = letters.iter().map(Term::integer).chain([x.at_least(1)]).chain(hypotheses(x, top, bottom));
    let known = Formula::all(known).and((bottom * b).equals(top * c));
    let (law, _) = prover.solve(&known, &Formula::Divides(x.clone(), b.clone()), Phase::Decide)?;
    lemmas.push(prover.instance(&law, &names.iter().map(|&x| x.into()).zip(values.map(Term::clone)).collect())?);
    lemmas.push(prover.prove(&given.implies(Formula::all(values.map(Term::integer)).and(d.at_least(1))), &[])?);
    lemmas.push(prover.prove(&given.implies(goal.claim.clone()), &lemmas)?);
    let derivation = prover.working(|prover| {
        let [divides, coprime, claim] = [&divides, &coprime, &goal.claim].map(|x| prover.line(&given, x, &lemmas));
        let right = prose!["As ", divides?, ", the right side is a multiple of ", &d, ", and so is the left. "];
        Ok(vec![
            Block::Paragraph(prose!["Taking one factor out of the binomial gives"]),
            prover.display(&given, &identity, &lemmas),
            Block::Paragraph(prose![right, "But ", coprime?, ", so ", claim?, "."]),
        ])
    });
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}
