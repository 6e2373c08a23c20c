//! a(n) = p(n) a(n - 1) + q(n): dividing by the product of the p's leaves a sum.

use super::Found;
use super::sequence::Sequence;
use crate::kernel::Goal;
use crate::logic::{Domain, Fold, Formula, Range, Series, Term, Variable};
use crate::solver::working::{Block, Derivation, Section, prose};
use crate::solver::{Prover, Search};

pub(super) fn solve(prover: &mut Prover, sequence: &Sequence, given: &Formula) -> Search<Found> {
    let (n, start, term) = (&sequence.n, i64::from(sequence.start), &sequence.call.term);
    let k = prover.unused(&["k", "i", "j"]);
    let mut names = given.and(sequence.body.equals(term)).free_variables();
    names.remove(n);
    let mut variables = Vec::from_iter(names.into_iter().map(|name| Variable { name, domain: Domain::Real }));
    variables.push(Variable { name: n.clone(), domain: Domain::Natural });
    let range = Range { variables, conditions: given.and(Term::from(n).at_least(start)).conjuncts() };
    // The closed form of a series from the start, with the proof that the derivation needs to display it.
    let close = |prover: &mut Prover, fold: Fold, body: Term| -> Search<(Term, Derivation)> {
        let series = Term::from(Series { fold, body, index: k.clone(), low: (start + 1).into(), high: n.into() });
        let closed = prover.context.simplify(&series, &range)?;
        let goal = Goal { claim: series.equals(&closed), range: range.clone() };
        let shown = prover.working(|prover| {
            let (lemma, _) = prover.subgoal(&goal)?;
            Ok(vec![prover.display(&range.formula(), &goal.claim, &[lemma])])
        });
        Ok((closed, shown))
    };
    let [ratio, added] = [&sequence.coefficients[0], &sequence.forcing].map(|poly| prover.term(poly));
    let ratio = prover.tidy(&ratio.replace(n, Term::from(&k) - 1))?;
    let added = prover.tidy(&added.replace(n, Term::from(&k) - 1))?;
    let mut steps = Vec::new();
    let product = if ratio.is_one() {
        ratio
    } else {
        let (product, shown) = close(prover, Fold::Product, ratio)?;
        steps.push(Section { title: prose!["Multiply the coefficients."], body: shown });
        product
    };
    let (first, _) = sequence.value(prover, given, sequence.start)?;
    let mut total = prover.term(&first);
    if !added.is_zero() {
        let change = prover.tidy(&(added / product.replace(n, &k)))?;
        let title = match product.is_one() {
            true => prose!["Each step adds a known term, so add these up."],
            false => {
                prose!["Divide the recurrence by this product. Each step adds a known term to ", term / &product, "."]
            }
        };
        let (sum, shown) = close(prover, Fold::Sum, change)?;
        steps.push(Section { title, body: shown });
        total = total + sum;
    }
    let formula = prover.tidy(&(product * total))?;
    let lemma = sequence.verify(prover, given, &formula)?;
    let title = prose!["Start from ", sequence.at(sequence.start).equals(prover.term(&first)), "."];
    steps.push(Section {
        title,
        body: vec![prover.display(&range.formula(), &term.equals(&formula), std::slice::from_ref(&lemma))],
    });
    Ok(Found { formula, lemma, derivation: vec![Block::Steps(steps)] })
}
