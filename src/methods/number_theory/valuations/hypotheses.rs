//! What is known under some hypotheses, and the small steps by which it grows.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::algebra::{Number, Poly};
use crate::kernel::{Point, Prop};
use crate::logic::{Formula, Term, read_formula};
use crate::solver::working::{Block, Derivation, Prose};
use crate::solver::{Effort, Lemma, Prover};

pub(super) const SIDE_CONDITION: Effort = Effort::TRANSPARENT.within(16, 150_000);
pub(super) const GENERAL: Effort = Effort::TRANSPARENT.within(100, 1_000_000);
pub(super) const LINEAR: Effort = Effort::OPAQUE.within(200, 3_000_000);
const EVALUATION_STEPS: u64 = 1_000_000;

/// A formula, with the lemma that the hypotheses imply it.
#[derive(Clone)]
pub(super) struct Known {
    pub formula: Formula,
    pub lemma: Lemma,
}

/// All that is forgotten when a case ends.
#[derive(Clone)]
pub(super) struct State {
    pub given: Formula,
    pub assumed: Vec<Known>,
    /// `None` for what has been tried in vain, or is being tried.
    pub decided: FxHashMap<Prop, Option<Lemma>>,
    /// What has been found about valuations.
    pub relations: Vec<Known>,
    /// The valuations that have been taken apart, in order.
    pub expanded: Vec<Term>,
    /// The formulas that have been read at a prime.
    pub read: FxHashSet<(Term, Formula)>,
    /// The primes, divisors and dividends whose valuations have been tied together.
    pub tied: FxHashSet<[Term; 3]>,
}

/// The hypotheses of a claim about primes, with all that has been shown under them.
pub(super) struct Hypotheses<'p, 't> {
    pub prover: &'p mut Prover<'t>,
    pub state: State,
    /// Working, to be shown if the proof uses its lemma.
    pub notes: Vec<(Lemma, Derivation)>,
    /// How deeply side conditions are nested.
    pub depth: usize,
}

/// The hypotheses and the conclusion of a fact.
pub(super) fn parts(formula: &Formula) -> (Vec<Formula>, Formula) {
    match formula {
        Formula::Implies(given, conclusion) => (given.conjuncts(), (**conclusion).clone()),
        _ => (Vec::new(), formula.clone()),
    }
}

impl<'p, 't> Hypotheses<'p, 't> {
    pub fn new(prover: &'p mut Prover<'t>, given: &Formula) -> Option<Self> {
        let (assumed, decided, relations, expanded, read, tied) = Default::default();
        let state = State { given: Formula::Truth(true), assumed, decided, relations, expanded, read, tied };
        let mut hypotheses = Self { prover, state, notes: Vec::new(), depth: 0 };
        hypotheses.assume(given)?;
        Some(hypotheses)
    }

    fn assume(&mut self, condition: &Formula) -> Option<()> {
        self.state.given = self.state.given.and(condition.clone());
        self.forget_failures();
        self.state.expanded.clear();
        self.state.read.clear();
        self.state.tied.clear();
        let lemma = self.join(condition, &[])?;
        self.learn(condition, &lemma)
    }

    pub fn forget_failures(&mut self) {
        self.state.decided.retain(|_, lemma| lemma.is_some());
    }

    /// Counts a proved formula among the hypotheses.
    pub fn learn(&mut self, formula: &Formula, lemma: &Lemma) -> Option<()> {
        for part in formula.conjuncts() {
            let formula = part.map_terms(&mut |term| self.prover.inline(term));
            let lemma = self.remember(&formula, std::slice::from_ref(lemma))?;
            if self.state.assumed.iter().all(|known| known.formula != formula) {
                self.state.assumed.push(Known { formula, lemma });
            }
        }
        Some(())
    }

    /// Runs `argue` with one more hypothesis, which the lemma that it returns will have too.
    pub fn suppose(&mut self, condition: &Formula, argue: impl FnOnce(&mut Self) -> Option<Lemma>) -> Option<Lemma> {
        let outer = self.state.clone();
        let lemma = self.assume(condition).and_then(|()| argue(self));
        self.state = outer;
        lemma
    }

    /// Puts `opening` before the working that `argue` writes.
    pub fn introduce(&mut self, opening: Prose, argue: impl FnOnce(&mut Self) -> Option<Lemma>) -> Option<Lemma> {
        let place = self.notes.len();
        let lemma = argue(self)?;
        self.notes.insert(place, (lemma.clone(), vec![Block::Paragraph(opening)]));
        Some(lemma)
    }

    pub fn note(&mut self, lemma: &Lemma, text: Prose) {
        self.notes.push((lemma.clone(), vec![Block::Paragraph(text)]));
    }

    pub fn prop(&mut self, formula: &Formula) -> Option<Prop> {
        self.prover.normaliser.prop(formula).ok()
    }

    pub fn poly(&mut self, term: &Term) -> Option<Poly> {
        self.prover.poly(term).ok()
    }

    pub fn same(&mut self, a: &Term, b: &Term) -> bool {
        a == b || self.poly(a).is_some_and(|a| Some(a) == self.poly(b))
    }

    pub fn constant(&mut self, term: &Term) -> Option<Number> {
        term.free_variables().is_empty().then(|| self.poly(term))??.as_constant()
    }

    pub fn small(&mut self, term: &Term) -> Option<i64> {
        self.constant(term)?.to_i64().filter(|x| x.unsigned_abs() < 1 << 31)
    }

    /// The truth of a formula with no variable, if it is quick to find.
    pub fn truth(&self, formula: &Formula) -> Option<bool> {
        let mut evaluator = self.prover.context.evaluator(EVALUATION_STEPS);
        formula.free_variables().is_empty().then(|| evaluator.truth(formula, &Point::new()).ok())?
    }

    pub fn fact<const N: usize>(&mut self, name: &str, with: [(&str, &Term); N]) -> Option<Lemma> {
        self.prover.fact(name, with.map(|(name, value)| (name, value.clone()))).ok()
    }

    /// What follows from the lemmas by logic alone. Only the kernel checks that it does.
    pub fn join(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Option<Lemma> {
        self.prover.conjoin(&self.state.given.implies(formula.clone()), lemmas).ok()
    }

    /// Like `join`, for what `holds` might not find by itself.
    pub fn remember(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Option<Lemma> {
        let (prop, lemma) = (self.prop(formula)?, self.join(formula, lemmas)?);
        self.state.decided.insert(prop, Some(lemma.clone()));
        Some(lemma)
    }

    pub fn search(&mut self, effort: Effort, formula: &Formula, lemmas: &[Lemma]) -> Option<Lemma> {
        self.prover.with(effort, |prover| prover.prove(formula, lemmas)).ok()
    }

    /// What follows from the lemmas when valuations and powers are taken for unknowns.
    pub fn linear(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Option<Lemma> {
        self.search(LINEAR, &self.state.given.implies(formula.clone()), lemmas)
    }

    /// An instance of a small truth, which is proved once from the lemmas that `hints` gives.
    pub fn generic<const N: usize>(
        &mut self,
        text: &'static str,
        hints: impl FnOnce(&mut Self) -> Option<Vec<Lemma>>,
        with: [(&str, &Term); N],
    ) -> Option<Lemma> {
        let general = match self.prover.proved_once(text) {
            Some(lemma) => lemma,
            None => {
                let hints = hints(self)?;
                let lemma = self.search(GENERAL, &read_formula(text).ok()?, &hints)?;
                self.prover.once(text, |_| Ok(lemma)).ok()?
            }
        };
        let with = with.into_iter().map(|(name, value)| (name.into(), value.clone())).collect();
        self.prover.instance(&general, &with).ok()
    }

    /// `formula`, which is part of what `fact` concludes, if the fact's hypotheses hold.
    pub fn apply(&mut self, fact: Lemma, formula: &Formula) -> Option<Lemma> {
        let mut lemmas = parts(&fact.formula).0.iter().map(|part| self.holds(part)).collect::<Option<Vec<_>>>()?;
        lemmas.push(fact);
        self.join(formula, &lemmas)
    }
}
