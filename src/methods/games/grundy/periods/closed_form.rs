//! Periodic values as one term: the exceptions, and then a case for each value of the cycle.

use itertools::Itertools;

use super::heap::Heap;
use super::induction::Stretch;
use super::{Cycle, Values};
use crate::algebra::Ordered;
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Term, fresh_name};
use crate::solver::{Lemma, Prover, Search};

/// So many numbers in a row are written as a range.
const RUN: usize = 4;

pub(super) struct ClosedForm<'a> {
    heap: &'a Heap<'a>,
    cycle: Cycle,
    /// The value of each remainder.
    pattern: Vec<i64>,
    exceptions: Vec<Case>,
    pub term: Term,
}

struct Case {
    condition: Formula,
    value: i64,
}

impl<'a> ClosedForm<'a> {
    pub fn new(heap: &'a Heap<'a>, values: &Values, cycle: Cycle) -> Self {
        let Cycle { start, length } = cycle;
        let pattern = (0..length).map(|r| values.at(start + (r - start).rem_euclid(length))).collect_vec();
        let early = (values.first..start).map(|n| (n, values.at(n)));
        let exceptions = cases(&heap.size(), early.filter(|&(n, value)| value != pattern[(n % length) as usize]));
        let term = nest(&exceptions, by_remainder(&pattern, &remainder(&heap.size(), cycle)));
        Self { heap, cycle, pattern, exceptions, term }
    }

    fn claim(&self) -> Formula {
        self.heap.value(&self.heap.size()).equals(&self.term)
    }

    fn stretch(&self) -> Stretch {
        Stretch::new(self.heap, self.heap.first, &self.claim())
    }

    /// The first heap after the first period.
    fn end(&self) -> i64 {
        self.cycle.start + self.cycle.length
    }

    /// That the term is right to the end of the first period.
    pub fn opening(&self) -> Formula {
        self.stretch().below(&self.end().into())
    }

    /// That it is right at every position, by induction in steps of a period.
    pub fn prove(&self, prover: &mut Prover, opening: &Lemma, repeats: &Lemma) -> Search<Lemma> {
        let (heap, n) = (self.heap, self.heap.size());
        let earlier = &n - self.cycle.length;
        let regular = self.regular(prover)?;
        let (left, right) = (remainder(&earlier, self.cycle), remainder(&n, self.cycle));
        let (same, variable) = (prover.prove(&left.equals(&right), &[])?, fresh_name("r", &heap.names()));
        let formula = by_remainder(&self.pattern, &(&variable).into()).equals(by_remainder(&self.pattern, &right));
        let lemmas = [
            prover.axiom(Axiom::Congruence { formula, variable, left, right })?,
            same,
            prover.at(&regular, heap.name, &earlier)?,
            regular,
            prover.at(repeats, heap.name, &earlier)?,
        ];
        let claim = self.claim();
        let step = heap.sized(self.end()).and(claim.replace(heap.name, &earlier)).implies(claim.clone());
        let lemmas =
            [prover.prove(&step, &lemmas)?, self.stretch().at(prover, &self.end().into(), &n)?, opening.clone()];
        prover.descend(&heap.rules.position.implies(claim), &n, &[heap.rules.at(&[earlier])], &lemmas)
    }

    /// That no exception applies from the cycle's start on.
    fn regular(&self, prover: &mut Prover) -> Search<Lemma> {
        let (late, mut lemmas) = (self.heap.sized(self.cycle.start), Vec::new());
        let rest = by_remainder(&self.pattern, &remainder(&self.heap.size(), self.cycle));
        for (place, case) in self.exceptions.iter().enumerate() {
            lemmas.push(prover.prove(&late.implies(!case.condition.clone()), &[])?);
            lemmas.push(prover.axiom(Axiom::Unfold(nest(&self.exceptions[place..], rest.clone())))?);
        }
        prover.prove(&late.implies(self.term.equals(rest)), &lemmas)
    }
}

pub(super) fn remainder(heap: &Term, cycle: Cycle) -> Term {
    Term::call(Builtin::Mod, [heap.clone(), cycle.length.into()])
}

fn by_remainder(pattern: &[i64], remainder: &Term) -> Term {
    let run = pattern.iter().take_while(|&&value| value == 0).count() as i64;
    let numbered = || (0..).zip(pattern.iter().copied());
    if run > 0 && run < pattern.len() as i64 && numbered().all(|(r, value)| value == r / run) {
        return if run == 1 { remainder.clone() } else { Term::call(Builtin::Floor, [remainder / run]) };
    }
    let mut cases = cases(remainder, numbered());
    let last = cases.pop().map_or(0, |case| case.value);
    nest(&cases, last.into())
}

/// For each value, ascending, the condition that `subject` is one of the numbers that have it.
fn cases(subject: &Term, values: impl Iterator<Item = (i64, i64)>) -> Vec<Case> {
    let sorted = values.ordered_by(|&(number, value)| (value, number)).collect_vec();
    let run = |run: &[(i64, i64)]| match run {
        [(low, _), .., (high, _)] if run.len() >= RUN => subject.at_least(*low).and(subject.at_most(*high)),
        _ => Formula::any(run.iter().map(|&(number, _)| subject.equals(number))),
    };
    let case = |alike: &[(i64, i64)]| Case {
        condition: Formula::any(alike.chunk_by(|a, b| a.0 + 1 == b.0).map(run)),
        value: alike[0].1,
    };
    sorted.chunk_by(|a, b| a.1 == b.1).map(case).collect()
}

fn nest(cases: &[Case], otherwise: Term) -> Term {
    cases.iter().rfold(otherwise, |rest, case| Term::conditional(case.condition.clone(), case.value.into(), rest))
}
