//! Proofs about `xor`. Natural numbers form a vector space under it, so a nest of xors equals the xor, in a fixed
//! order, of the leaves that occur an odd number of times.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Deduction, Effort, Lemma, Prover, Search, letter};
use crate::logic::{Builtin, Formula, Term};

/// A law is proved from the lemmas given to it, however little effort its user may spend.
const FROM_LEMMAS: Effort = Effort::OPAQUE.within(100, u64::MAX);

/// A set of places, one to a bit.
pub(super) type Set = u128;

pub(super) fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..(Set::BITS - set.leading_zeros()) as usize).filter(move |place| set >> place & 1 == 1)
}

fn xor(a: &Term, b: &Term) -> Term {
    Term::call(Builtin::Xor, [a.clone(), b.clone()])
}

fn naturals<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Formula {
    Formula::all(terms.into_iter().map(Term::natural))
}

fn letters<const N: usize>() -> [Term; N] {
    std::array::from_fn(|place| (&letter(place)).into())
}

impl Term {
    /// The terms of which it is the xor, however they are nested.
    pub(crate) fn xor_parts(&self) -> Vec<Term> {
        match self {
            Self::Call(Builtin::Xor, parts) => parts.iter().flat_map(Self::xor_parts).collect(),
            _ => vec![self.clone()],
        }
    }

    /// What the pile at `place` must become for the xor of all to be `value`.
    pub(crate) fn xor_of_rest(value: &Term, piles: &[Term], place: usize) -> Term {
        let rest = piles[..place].iter().chain(&piles[place + 1..]);
        Self::xor_all((!value.is_zero()).then_some(value).into_iter().chain(rest).cloned())
    }
}

/// A natural number: a leaf, or the xor of two earlier ones.
pub(super) struct Nimber {
    pub term: Term,
    pub parts: Option<[usize; 2]>,
    /// The leaves that occur in it an odd number of times.
    pub leaves: Set,
}

impl Prover<'_> {
    /// A law at these values, from the lemmas that `needs` gives for letters. Each instance is written once.
    fn xor_law<const N: usize>(
        &mut self,
        values: [&Term; N],
        law: impl Fn([&Term; N]) -> Formula,
        needs: impl FnOnce(&mut Self, [&Term; N]) -> Search<Vec<Lemma>>,
    ) -> Search<Lemma> {
        let instance = law(values);
        if let Some(lemma) = self.laws.get(&instance) {
            return Ok(lemma.clone());
        }
        let letters = letters::<N>();
        let general = law(letters.each_ref());
        let lemma = self.law_from(&general, &values, |prover| {
            let lemmas = needs(prover, letters.each_ref())?;
            prover.with(FROM_LEMMAS, |prover| prover.prove(&general, &lemmas))
        })?;
        self.laws.insert(instance, lemma.clone());
        Ok(lemma)
    }

    fn xor_fact(&mut self, a: &Term, b: &Term) -> Search<Lemma> {
        self.fact("xor", [("a", a.clone()), ("b", b.clone())])
    }

    /// That the xor of natural numbers is natural, and at most their sum.
    pub(super) fn xor_bounds(&mut self, a: &Term, b: &Term) -> Search<Lemma> {
        let (fact, both) = (self.xor_fact(a, b)?, xor(a, b));
        self.conjoin(&naturals([a, b]).implies(both.natural().and(both.at_most(a + b))), &[fact])
    }

    /// Parts the last binary digit of an xor from the others.
    pub fn xor_last_digit(&mut self, a: &Term, b: &Term) -> Search<Lemma> {
        let half = |x: &Term| Term::call(Builtin::Floor, [x / 2]);
        let digit = |x: &Term| Term::call(Builtin::Mod, [x.clone(), 2.into()]);
        let law = |[a, b]: [&Term; 2]| {
            naturals([a, b]).implies(xor(a, b).equals(Term::from(2) * xor(&half(a), &half(b)) + digit(&(a + b))))
        };
        self.xor_law([a, b], law, |prover, [a, b]| {
            Ok(vec![prover.fact("xor-step", [("a", half(a)), ("b", half(b)), ("r", digit(a)), ("s", digit(b))])?])
        })
    }

    /// If p = a, q = b and xor(a, b) = s, then xor(p, q) = s.
    pub(super) fn xor_of_equals(&mut self, values: [&Term; 5]) -> Search<Lemma> {
        let law = |[p, q, a, b, s]: [&Term; 5]| {
            Formula::all([p.equals(a), q.equals(b), xor(a, b).equals(s)]).implies(xor(p, q).equals(s))
        };
        self.xor_law(values, law, |prover, [p, q, a, b, s]| {
            let first = prover.congruence(&xor(p, q).equals(s), &letter(0), a)?;
            Ok(vec![first, prover.congruence(&xor(a, q).equals(s), &letter(1), b)?])
        })
    }

    /// xor(xor(a, x), xor(b, y)) = xor(xor(a, b), xor(x, y)), with a name for each xor so that instances chain.
    fn xor_regrouped(&mut self, values: [&Term; 9]) -> Search<Lemma> {
        let law = |[a, x, b, y, p, q, r, z, s]: [&Term; 9]| {
            let sums = [[a, x, p], [b, y, q], [a, b, r], [x, y, z], [r, z, s]].map(|[u, v, w]| xor(u, v).equals(w));
            naturals([a, x, b, y, q, z]).and(Formula::all(sums)).implies(xor(p, q).equals(s))
        };
        self.xor_law(values, law, |prover, [a, x, b, y, p, q, r, z, _]| {
            let mut lemmas = vec![prover.fact("xor-commutes", [("a", x.clone()), ("b", b.clone())])?];
            for [a, b, c] in [[a, x, q], [x, b, y], [b, x, y], [a, b, z]] {
                lemmas.push(prover.fact("xor-associates", [("a", a.clone()), ("b", b.clone()), ("c", c.clone())])?);
            }
            for [p, q, a, b] in [
                [p, q, &xor(a, x), q],
                [x, q, x, &xor(b, y)],
                [&xor(x, b), y, &xor(b, x), y],
                [b, &xor(x, y), b, z],
                [a, &xor(x, q), a, &xor(b, z)],
                [&xor(a, b), z, r, z],
            ] {
                lemmas.push(prover.xor_of_equals([p, q, a, b, &xor(a, b)])?);
            }
            Ok(lemmas)
        })
    }

    /// For natural numbers: if `value` is below the xor of the piles, some pile is above its `Term::xor_of_rest`.
    pub fn xor_lowers(&mut self, value: &Term, piles: &[Term]) -> Search<Lemma> {
        let heaps = (0..piles.len()).map(|place| Term::from(&letter(place))).collect_vec();
        let mut aim = if value.is_zero() { value.clone() } else { (&letter(piles.len())).into() };
        let lowered = (0..heaps.len()).map(|place| Term::xor_of_rest(&aim, &heaps, place).below(&heaps[place]));
        let given = naturals(heaps.iter().chain((!value.is_zero()).then_some(&aim)));
        let law = given.and(aim.below(Term::xor_all(heaps.clone()))).implies(Formula::any(lowered));
        self.law_from(&law, &piles.iter().chain([value]).collect_vec(), |prover| {
            let mut lemmas = Vec::new();
            for last in (1..heaps.len()).rev() {
                let (a, b) = (Term::xor_all(heaps[..last].to_vec()), heaps[last].clone());
                let next = xor(&aim, &b);
                lemmas.push(prover.fact("xor-lowers", [("a", a), ("b", b), ("v", aim)])?);
                aim = next;
            }
            prover.with(Effort::TRANSPARENT.within(100, u64::MAX), |prover| prover.prove(&law, &lemmas))
        })
    }

    /// That the `equations` imply the `wanted` one, where each leaf occurs an even number of times in them all.
    pub(super) fn xor_cancels(
        &mut self,
        nimbers: &[Nimber],
        equations: &[[usize; 2]],
        wanted: [usize; 2],
    ) -> Search<Lemma> {
        let equation = |&[u, v]: &[usize; 2]| nimbers[u].term.equals(&nimbers[v].term);
        let mut sums = Sums { prover: self, nimbers, steps: Deduction::default(), merged: Default::default(), met: 0 };
        let [from, to] = wanted.map(|place| &nimbers[place]);
        let mut leaves = from.leaves;
        wanted.iter().chain(equations.iter().flatten()).try_for_each(|&place| sums.sort(place))?;
        for [left, right] in equations.iter().map(|sides| sides.map(|place| &nimbers[place])) {
            let gap = left.leaves ^ right.leaves;
            let [l, r, zero, old, new] = [left.leaves, right.leaves, gap, leaves, leaves ^ gap].map(|x| sums.sorted(x));
            sums.merge(left.leaves, right.leaves)?;
            sums.merge(leaves, gap)?;
            sums.link([&left.term, &right.term, &l])?;
            sums.link([&right.term, &l, &r])?;
            sums.link([&xor(&l, &r), &0.into(), &zero])?;
            sums.link([&xor(&old, &zero), &old, &new])?;
            sums.link([&old, &from.term, &new])?;
            leaves ^= gap;
        }
        sums.link([&sums.sorted(leaves), &from.term, &to.term])?;
        let given = members(sums.met).map(|place| &nimbers[place]).filter(|nimber| nimber.parts.is_none());
        let given = naturals(given.map(|nimber| &nimber.term)).and(Formula::all(equations.iter().map(equation)));
        sums.steps.conclude(self, given.implies(equation(&wanted)))
    }
}

/// Gathers the instances of laws from which equations between xors follow by logic alone.
struct Sums<'a, 't> {
    prover: &'a mut Prover<'t>,
    nimbers: &'a [Nimber],
    steps: Deduction,
    merged: FxHashSet<[Set; 2]>,
    /// The nimbers that have been sorted.
    met: Set,
}

impl Sums<'_, '_> {
    fn sorted(&self, leaves: Set) -> Term {
        Term::xor_all(members(leaves).map(|place| self.nimbers[place].term.clone()))
    }

    /// Two things that equal the first are equal.
    fn link(&mut self, terms: [&Term; 3]) -> Search<()> {
        if terms.iter().all_unique() {
            let law = |[a, b, c]: [&Term; 3]| a.equals(b).and(a.equals(c)).implies(b.equals(c));
            self.steps.cite(&self.prover.xor_law(terms, law, |_, _| Ok(Vec::new()))?);
        }
        Ok(())
    }

    /// Shows that a nimber equals its sorted form.
    fn sort(&mut self, place: usize) -> Search<()> {
        let (nimbers, is_new) = (self.nimbers, self.met >> place & 1 == 0);
        self.met |= 1 << place;
        let Some(parts) = nimbers[place].parts.filter(|_| is_new) else { return Ok(()) };
        parts.into_iter().try_for_each(|part| self.sort(part))?;
        let [p, q] = parts.map(|part| &nimbers[part]);
        self.merge(p.leaves, q.leaves)?;
        let [a, b, sum] = [p.leaves, q.leaves, p.leaves ^ q.leaves].map(|leaves| self.sorted(leaves));
        if (&p.term, &q.term) != (&a, &b) {
            self.steps.cite(&self.prover.xor_of_equals([&p.term, &q.term, &a, &b, &sum])?);
        }
        Ok(())
    }

    /// Shows that the xor of two sorted forms is a third, and that all three are natural.
    fn merge(&mut self, left: Set, right: Set) -> Search<()> {
        if !self.merged.insert([left, right]) {
            return Ok(());
        }
        let (p, q) = (self.sorted(left), self.sorted(right));
        self.steps.cite(&self.prover.xor_fact(&p, &q)?);
        for leaves in [left, right].into_iter().filter(|leaves| leaves.count_ones() > 1) {
            let last = 1 << leaves.ilog2();
            self.merge(leaves ^ last, last)?;
        }
        if left == 0 || right == 0 || left == right || (right.is_power_of_two() && right > left) {
            return Ok(());
        }
        let last = 1 << (left | right).ilog2();
        let (a, x, b, y) = (left & !last, left & last, right & !last, right & last);
        [[a, x], [b, y], [a, b], [x, y], [a ^ b, x ^ y]].into_iter().try_for_each(|[u, v]| self.merge(u, v))?;
        let values = [a, x, b, y, left, right, a ^ b, x ^ y, left ^ right].map(|leaves| self.sorted(leaves));
        self.steps.cite(&self.prover.xor_regrouped(values.each_ref())?);
        Ok(())
    }
}
