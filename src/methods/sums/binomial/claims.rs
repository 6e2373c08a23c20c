//! A claimed value of a sum of binomials, through the sum's closed form.

use itertools::Itertools;

use super::closing::close;
use super::{choose, is_binomial, with};
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::library::binomial_theorem;
use crate::solver::shifts::pointwise;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Prover, Search, Solution};

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, given, mut sums) = (Prover::new(context), goal.range.formula(), Vec::new());
    let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
    claim.walk(&mut |part| sums.extend(if let Term::Series(series) = part { Some(series.clone()) } else { None }));
    let has_binomial = claim.contains(|part| is_binomial(part) || matches!(part, Term::Call(Builtin::Factorial, _)));
    if sums.is_empty() || !has_binomial || !matches!(claim, Formula::Compare(_, Relation::Eq, _)) {
        return Err(GaveUp::stuck("the claim is not an equation about sums of binomials"));
    }
    let (mut rest, mut lemmas, mut derivation) = (claim.clone(), Vec::new(), Vec::new());
    for series in sums.into_iter().unique() {
        let closed = close(&mut prover, &given, &series)?;
        rest = rest.map_terms(&mut |term| term.swap(&Term::Series(series.clone()), &closed.value));
        lemmas.push(closed.lemma);
        derivation.extend(closed.working);
    }
    lemmas.push(pointwise::prove(&mut prover, &given, &rest)?);
    if matches!(&rest, Formula::Compare(left, _, right) if left.to_string() != right.to_string()) {
        derivation.extend([
            Block::Paragraph(prose!["So the claim comes to this, which holds:"]),
            prover.display(&given, &rest, &lemmas[lemmas.len() - 1..]),
        ]);
    }
    let derivation = the_theorem_itself(&mut prover, &claim)?.unwrap_or(derivation);
    let lemma = prover.with(Effort::OPAQUE, |prover| prover.prove(&given.implies(claim), &lemmas))?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// To cite the binomial theorem for letters x and y would beg the question, so the library's proof is written out.
fn the_theorem_itself(prover: &mut Prover, claim: &Formula) -> Search<Option<Derivation>> {
    let (Formula::Compare(Term::Series(series), _, Term::Pow(base, n))
    | Formula::Compare(Term::Pow(base, n), _, Term::Series(series))) = claim
    else {
        return Ok(None);
    };
    let (Term::Add(parts), Term::Variable(_), k) = (&**base, &**n, Term::from(&series.index)) else {
        return Ok(None);
    };
    let is_letter = |x: &Term| (matches!(x, Term::Variable(_)) && x != &**n) || x.is_one();
    if parts.len() != 2 || !parts.iter().all(is_letter) || !series.low.is_zero() || series.high != **n {
        return Ok(None);
    }
    let raised = |x: &Term, exponent: Term| if x.is_one() { x.clone() } else { x.pow(exponent) };
    for (x, y) in [(&parts[0], &parts[1]), (&parts[1], &parts[0])] {
        let term = choose(&**n, &k) * raised(x, &**n - &k) * raised(y, k.clone());
        if prover.poly(&(term - &series.body))?.is_zero() {
            let letters = with([("n", (**n).clone()), ("x", x.clone()), ("y", y.clone())]);
            return Ok(Some(prover.working(|prover| binomial_theorem().working(prover, &letters))));
        }
    }
    Ok(None)
}
