//! Bouton's theorem, in normal and in misère play, as laws about the sizes of heaps. Each is proved for letters.

use itertools::Itertools;

use crate::logic::{Builtin, Formula, Term};
use crate::solver::{Effort, Lemma, Prover, Search, letter};

const EFFORT: Effort = Effort::TRANSPARENT.within(4000, u64::MAX);

/// Nim on these heaps.
#[derive(Clone)]
pub(in crate::methods::games) struct Bouton {
    pub heaps: Vec<Term>,
    pub misere: bool,
}

/// Where `guard` holds, the heap at `place` is lowered to `size`, and the xor of all becomes `sum`.
pub(in crate::methods::games) struct Case {
    pub place: usize,
    pub guard: Formula,
    pub size: Term,
    pub sum: i64,
}

pub(in crate::methods::games) fn greatest(heaps: &[Term]) -> Term {
    heaps.iter().cloned().reduce(|a, b| Term::call(Builtin::Max, [a, b])).unwrap_or_else(|| 0.into())
}

impl Bouton {
    pub fn sum(&self) -> Term {
        Term::xor_all(self.heaps.iter().cloned())
    }

    pub fn losing(&self) -> Formula {
        if !self.misere {
            return self.sum().equals(0);
        }
        let most = greatest(&self.heaps);
        most.at_least(2).and(self.sum().equals(0)).or(most.at_most(1).and(self.sum().equals(1)))
    }

    pub fn natural(&self) -> Formula {
        Formula::all(self.heaps.iter().map(Term::natural))
    }

    pub fn empty(&self) -> Formula {
        Formula::all(self.heaps.iter().map(|heap| heap.equals(0)))
    }

    pub fn with(&self, place: usize, size: &Term) -> Self {
        let mut changed = self.clone();
        changed.heaps[place] = size.clone();
        changed
    }

    fn others(&self, place: usize) -> Vec<Term> {
        [&self.heaps[..place], &self.heaps[place + 1..]].concat()
    }

    /// The winning moves in one heap.
    pub fn cases(&self, place: usize) -> Vec<Case> {
        let case = |sum: i64, proviso: Formula| {
            let size = Term::xor_of_rest(&sum.into(), &self.heaps, place);
            Case { place, guard: proviso.and(size.below(&self.heaps[place])), size, sum }
        };
        let most = greatest(&self.others(place));
        match self.misere {
            true => vec![case(0, most.at_least(2)), case(1, most.at_most(1))],
            false => vec![case(0, Formula::Truth(true))],
        }
    }

    /// Some case applies, or in misère play every heap is empty.
    pub fn has_reply(&self) -> Formula {
        let guards = (0..self.heaps.len()).flat_map(|place| self.cases(place)).map(|case| case.guard);
        Formula::any(guards.chain(self.misere.then(|| self.empty())))
    }

    /// A law for natural heaps, in which the next letter stands for `size`.
    fn law(
        &self,
        prover: &mut Prover,
        size: Option<&Term>,
        claim: impl FnOnce(&Self) -> Formula,
        needs: impl FnOnce(&mut Prover, &Self) -> Search<Vec<Lemma>>,
    ) -> Search<Lemma> {
        let general = Self { heaps: (0..self.heaps.len()).map(|place| (&letter(place)).into()).collect(), ..*self };
        let law = general.natural().implies(claim(&general));
        prover.law_from(&law, &self.heaps.iter().chain(size).collect_vec(), |prover| {
            let lemmas = needs(prover, &general)?;
            prover.with(EFFORT, |prover| prover.prove(&law, &lemmas))
        })
    }

    /// In misère play: which heaps are small, and that the xor of small ones is small.
    fn smallness(&self, prover: &mut Prover, heaps: &[Term]) -> Search<Vec<Lemma>> {
        if !self.misere || heaps.len() < 2 {
            return Ok(Vec::new());
        }
        let (last, earlier) = (heaps.len() - 1, &heaps[..heaps.len() - 1]);
        let small = |[a, b]: [Term; 2]| {
            let both = Formula::all([a.natural(), b.natural(), a.at_most(1), b.at_most(1)]);
            both.implies(Term::xor_all([a, b]).at_most(1))
        };
        let least =
            |[a, b]: [Term; 2]| greatest(&[a.clone(), b.clone()]).at_most(1).iff(a.at_most(1).and(b.at_most(1)));
        let mut lemmas = self.smallness(prover, earlier)?;
        lemmas.push(prover.law([&Term::xor_all(earlier.to_vec()), &heaps[last]], small)?);
        lemmas.push(prover.law([&greatest(earlier), &heaps[last]], least)?);
        Ok(lemmas)
    }

    /// That the condition cannot hold both before and after one heap is changed to `size`.
    pub fn leaves(&self, prover: &mut Prover, place: usize, size: &Term) -> Search<Lemma> {
        let new = Term::from(&letter(self.heaps.len()));
        let claim = |game: &Self| {
            let given = Formula::all([new.natural(), new.differs_from(&game.heaps[place]), game.losing()]);
            given.implies(!game.with(place, &new).losing())
        };
        self.law(prover, Some(size), claim, |prover, game| {
            let lists = [game.others(place), game.heaps.clone(), game.with(place, &new).heaps];
            lists.iter().map(|heaps| game.smallness(prover, heaps)).flatten_ok().collect()
        })
    }

    /// That the size which a case asks for is natural, and meets the condition.
    pub fn lands(&self, prover: &mut Prover, case: &Case) -> Search<Lemma> {
        let own = |game: &Self| game.cases(case.place).swap_remove(case.sum as usize);
        let claim = |game: &Self| {
            let Case { place, guard, size, .. } = own(game);
            guard.implies(size.natural().and(game.with(place, &size).losing()))
        };
        self.law(prover, None, claim, |prover, game| {
            let size = own(game).size;
            let lists = [game.others(case.place), size.xor_parts(), game.with(case.place, &size).heaps];
            lists.iter().map(|heaps| game.smallness(prover, heaps)).flatten_ok().collect()
        })
    }

    /// That where the condition fails, `has_reply` holds.
    pub fn cover(&self, prover: &mut Prover) -> Search<Lemma> {
        let claim = |game: &Self| (!game.losing()).implies(game.has_reply());
        self.law(prover, None, claim, |prover, game| {
            let mut lemmas = vec![prover.xor_lowers(&0.into(), &game.heaps)?];
            for (place, heap) in game.heaps.iter().enumerate().filter(|_| game.misere) {
                let (small, cases) = (greatest(&game.heaps).at_most(1), game.cases(place));
                let lowered = Term::xor_of_rest(&0.into(), &game.heaps, place).below(heap);
                let due = (!small.clone()).and(lowered).or(Formula::all([
                    small,
                    game.sum().differs_from(1),
                    heap.at_least(1),
                ]));
                let lists = [game.others(place), cases[1].size.xor_parts(), game.heaps.clone()];
                let known: Vec<_> =
                    lists.iter().map(|heaps| game.smallness(prover, heaps)).flatten_ok().try_collect()?;
                let step = game.natural().implies(due.implies(Formula::any(cases.into_iter().map(|case| case.guard))));
                lemmas.push(prover.with(EFFORT, |prover| prover.prove(&step, &known))?);
            }
            Ok(lemmas)
        })
    }
}
