//! The induction of Guy and Smith. Of two heaps a period apart, that of greater value would have a move to the value
//! of the other; and shifted, that move is one from the other to its own value.

use itertools::Itertools;

use super::heap::{Direction, Heap, Shift, Twin};
use super::{Cycle, Laws};
use crate::kernel::{Axiom, Law};
use crate::logic::{Domain, Formula, Name, Quantified, Quantifier, Term, Variable, fresh_name};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search, letter};

/// A claim about each heap from `start` up to some end. The induction needs it as a `forall`, since the parts at which
/// it is used are known only to exist.
pub(super) struct Stretch {
    index: Name,
    start: i64,
    claim: Formula,
}

impl Stretch {
    pub fn new(heap: &Heap, start: i64, claim: &Formula) -> Self {
        let index = fresh_name("m", &heap.names());
        Self { claim: claim.replace(heap.name, &index), index, start }
    }

    pub fn repeating(heap: &Heap, cycle: Cycle) -> Self {
        Self::new(heap, cycle.start, &heap.repeats(&heap.size(), cycle))
    }

    fn bound(&self, end: &Term) -> Quantified {
        let index = Term::from(&self.index);
        let body = index.at_least(self.start).and(index.below(end)).implies(self.claim.clone());
        let variable = Variable { name: self.index.clone(), domain: Domain::Natural };
        Quantified { quantifier: Quantifier::Forall, variable, body, is_guarded: false }
    }

    pub fn below(&self, end: &Term) -> Formula {
        Formula::Quantified(self.bound(end).into())
    }

    /// That the stretch up to `end` gives the claim at one heap, if that is within it.
    pub fn at(&self, prover: &mut Prover, end: &Term, heap: &Term) -> Search<Lemma> {
        prover.witness(&self.bound(end), heap)
    }
}

/// That the values repeat at every heap from the cycle's start, given that they do up to the threshold.
pub(super) fn for_ever(prover: &mut Prover, laws: &Laws, heap: &Heap, cycle: Cycle, table: &Lemma) -> Search<Lemma> {
    let (n, threshold, stretch) = (heap.size(), heap.threshold(cycle), Stretch::repeating(heap, cycle));
    let (so_far, repeats) = (stretch.below(&n), heap.repeats(&n, cycle));
    let natural = laws.cite(prover, Law::Natural(heap.game.clone()))?;
    let step = Step { laws, heap, cycle, given: heap.sized(threshold).and(so_far.clone()), stretch, natural };
    let mut lemmas = Direction::BOTH.into_iter().map(|way| step.no_greater(prover, way)).collect::<Search<Vec<_>>>()?;
    let Step { given, stretch, .. } = &step;
    prover.with(Effort::OPAQUE, |prover| {
        lemmas = vec![prover.prove(&given.implies(repeats.clone()), &lemmas)?];
        let (index, longer) = (&stretch.index, stretch.bound(&(&n + 1)));
        lemmas.extend([stretch.at(prover, &n, &index.into())?, prover.congruence(&stretch.claim, index, &n)?]);
        let breaks = prover.context.theory.witness(&longer, &index.into())?;
        let unbroken = prover.prove(&breaks.implies(!given.clone()), &lemmas)?;
        let extends = prover.obtain(&longer, index, &!given.clone(), &unbroken)?;
        let lemmas = [
            prover.at(&extends, heap.name, &n - 1)?,
            prover.congruence(&so_far, heap.name, &threshold.into())?,
            table.clone(),
        ];
        let claim = heap.sized(threshold).implies(so_far.clone());
        let always = prover.descend(&claim, &n, &[heap.rules.at(&[&n - 1])], &lemmas)?;
        let end = &n + threshold;
        let lemmas = [prover.at(&always, heap.name, &end)?, stretch.at(prover, &end, &n)?];
        prover.prove(&heap.sized(cycle.start).implies(repeats.clone()), &lemmas)
    })
}

struct Step<'a> {
    laws: &'a Laws,
    heap: &'a Heap<'a>,
    cycle: Cycle,
    stretch: Stretch,
    /// That the heap is past the threshold, and the values repeat below it.
    given: Formula,
    natural: Lemma,
}

impl Step<'_> {
    /// That the heap at which the shift starts has no greater value than that at which it ends.
    fn no_greater(&self, prover: &mut Prover, direction: Direction) -> Search<Lemma> {
        let Self { heap, given, .. } = self;
        let ([from, to], value) = (direction.ends(&heap.size(), self.cycle), fresh_name("v", &heap.names()));
        let reach = self.laws.cite(prover, Law::Reach { game: heap.game.clone(), value: value.clone() })?;
        let reach = prover.instance(&reach, &[(heap.name.clone(), from.clone()), (value, heap.value(&to))].into())?;
        let Formula::Implies(_, options) = &reach.formula else { return Err(GaveUp::stuck("the game has no move")) };
        let mut lemmas = vec![prover.at(&self.natural, heap.name, &to)?, reach.clone()];
        for (family, option) in options.disjuncts().iter().enumerate() {
            let avoid = self.laws.cite(prover, Law::Avoid { game: heap.game.clone(), family })?;
            let shifts = heap.shifts(prover, self.cycle, direction, family)?;
            let cases: Vec<_> = shifts.iter().map(|shift| self.misses(prover, shift, &avoid, &to)).try_collect()?;
            lemmas.push(prover.with(Effort::OPAQUE, |prover| self.rule_out(prover, option, &cases))?);
        }
        let claim = given.implies(heap.value(&from).at_most(heap.value(&to)));
        prover.with(Effort::OPAQUE, |prover| prover.prove(&claim, &lemmas))
    }

    /// That the option, a move whose choices are said to exist, goes against what is given.
    fn rule_out(&self, prover: &mut Prover, option: &Formula, cases: &[Lemma]) -> Search<Lemma> {
        let denial = !self.given.clone();
        let Formula::Quantified(bound) = option else { return prover.prove(&option.implies(denial), cases) };
        let inner = self.rule_out(prover, &bound.body, cases)?;
        prover.obtain(bound, &bound.variable.name, &denial, &inner)
    }

    /// That the move has not the value of the heap `to`, since its twin there has the same value.
    fn misses(&self, prover: &mut Prover, shift: &Shift, avoid: &Lemma, to: &Term) -> Search<Lemma> {
        let (heap, own) = (self.heap, self.heap.value(to));
        let [values, shifted] = [&shift.parts, &shift.shifted].map(|x| x.iter().map(|x| heap.value(x)).collect_vec());
        let mut lemmas = vec![shift.lemma.clone(), self.stretch.at(prover, &heap.size(), &shift.lesser)?];
        if values.len() > 1
            && let Some(place) = (0..values.len()).find(|&place| values[place] != shifted[place])
        {
            let (variable, mut open) = (fresh_name("v", &heap.names()), values.clone());
            open[place] = (&variable).into();
            let (left, right) = (values[place].clone(), shifted[place].clone());
            let formula = Term::xor_all(open).equals(&own);
            lemmas.push(prover.axiom(Axiom::Congruence { formula, variable, left, right })?);
        }
        for Twin { at, order } in &shift.twins {
            lemmas.push(prover.instance(avoid, at)?);
            if !order.is_sorted() {
                lemmas.push(reordered(prover, &shifted, order)?);
                for part in &shift.shifted {
                    lemmas.push(prover.at(&self.natural, heap.name, part)?);
                }
            }
        }
        let claim = self.given.and(shift.case.clone()).implies(Term::xor_all(values).differs_from(own));
        prover.with(Effort::OPAQUE, |prover| prover.prove(&claim, &lemmas))
    }
}

/// That natural numbers have the same xor in this order.
fn reordered(prover: &mut Prover, values: &[Term], order: &[usize]) -> Search<Lemma> {
    let letters = (0..values.len()).map(|place| Term::from(&letter(place))).collect_vec();
    let same = Term::xor_all(order.iter().map(|&place| letters[place].clone())).equals(Term::xor_all(letters.clone()));
    let law = Formula::all(letters.iter().map(Term::natural)).implies(same);
    prover.with(Effort::TRANSPARENT, |prover| prover.law_in_letters(&law, &values.iter().collect_vec()))
}
