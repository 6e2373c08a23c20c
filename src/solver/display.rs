//! Lines of working that are proved before they are displayed.

use std::sync::Arc;

use super::working::{Block, Citation, Derivation, Link, Prose, prose};
use super::{GaveUp, Lemma, Prover, Search};
use crate::logic::{Formula, Term};

/// What the proof of one line may spend. It is not charged to the search, whose verdict must not depend on working.
const LINE_STEPS: u64 = 20_000_000;

/// A formula that is defined and true wherever its hypotheses hold. Only `Prover::line` makes one.
#[derive(Clone, Debug)]
pub(crate) struct Line(Arc<Proved>);

#[derive(Debug)]
struct Proved {
    shown: Formula,
    /// That the hypotheses imply its definedness and its meaning, with the working's own names spelt out.
    /// There is none in a run that shows no working.
    theorem: Option<Formula>,
}

impl Line {
    pub fn formula(&self) -> &Formula {
        &self.0.shown
    }

    pub fn theorem(&self) -> Option<&Formula> {
        self.0.theorem.as_ref()
    }
}

impl Prover<'_> {
    /// Proves that `formula` is defined and true wherever `given` holds, and keeps the proof in the certificate,
    /// so it must come before `finish`. Where no working is wanted it proves nothing, and cannot fail.
    pub fn line(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Line> {
        let theorem = match self.context.wants_working() {
            true => Some(self.aside(|prover| prover.warrant(given, formula, lemmas))?),
            false => None,
        };
        Ok(Line(Arc::new(Proved { shown: formula.clone(), theorem })))
    }

    fn warrant(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Formula> {
        let [given, meaning] = [given, formula].map(|formula| formula.map_terms(&mut |term| self.spell_out(term)));
        let theory = self.context.theory;
        let (given, defined) = (theory.guarded(&given)?, theory.obligations(&meaning, &given.free_variables())?);
        let mut lemma = self.prove(&given.implies(meaning.clone()), lemmas)?;
        if defined != Formula::Truth(true) {
            let parts = [self.definedness(&given, &given.implies(defined.clone()), lemmas)?, lemma];
            lemma = self.prove(&given.implies(defined.and(meaning)), &parts)?;
        }
        self.show(&lemma);
        Ok(lemma.formula)
    }

    /// Runs a search that only the working needs, on steps of its own.
    pub fn aside<T>(&mut self, search: impl FnOnce(&mut Self) -> Search<T>) -> Search<T> {
        let (context, steps) = (self.context, std::mem::replace(&mut self.normaliser.budget.steps, LINE_STEPS));
        let outcome = context.uncharged(LINE_STEPS, || search(self));
        self.normaliser.budget.steps = steps;
        match outcome {
            Err(GaveUp::Budget) if !context.has_stopped() => Err(GaveUp::stuck("a line of working took too long")),
            outcome => outcome,
        }
    }

    /// A chain whose every link is a `line`, without the links that change nothing.
    pub fn chain_under(
        &mut self,
        given: &Formula,
        first: Term,
        mut links: Vec<Link>,
        lemmas: &[Lemma],
    ) -> Search<Block> {
        links.dedup_by(|later, earlier| later.term == earlier.term);
        let mut previous = &first;
        for link in &links {
            self.line(given, &Formula::Compare(previous.clone(), link.relation, link.term.clone()), lemmas)?;
            previous = &link.term;
        }
        Ok(Block::Chain { first, links })
    }

    /// The name of the statement at `place`.
    pub fn citation(&self, place: usize) -> Prose {
        Citation::of(&self.context.theory.problem.statements[place]).into()
    }

    /// Proves that `formula` holds wherever `given` does, and keeps the proof in the certificate.
    pub fn establish(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let formula = formula.map_terms(&mut |term| self.spell_out(term));
        let lemma = self.prove(&given.implies(formula), lemmas)?;
        self.show(&lemma);
        Ok(lemma)
    }

    /// Like `establish`, for what may well be false.
    pub fn attempt(&mut self, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Option<Lemma>> {
        self.check_time()?;
        Ok(self.prove(&given.implies(formula.clone()), lemmas).ok())
    }

    /// `left = right`, which must hold for all values of the variables.
    pub fn identity(&mut self, left: &Term, right: impl Into<Term>) -> Search<Formula> {
        let formula = left.equals(right);
        self.establish(&Formula::Truth(true), &formula, &[])?;
        Ok(formula)
    }

    /// A chain of identities, without the links that change nothing.
    pub fn chain(&mut self, first: Term, mut links: Vec<Link>) -> Search<Block> {
        links.dedup_by(|later, earlier| later.term == earlier.term);
        let mut previous = &first;
        for link in &links {
            if self.spell_out(previous) != link.term {
                self.identity(previous, &link.term)?;
            }
            previous = &link.term;
        }
        Ok(Block::Chain { first, links })
    }

    /// Rows of like working. A long run is cut to its ends; a very long one is not even written.
    pub fn rows(&mut self, count: usize, mut row: impl FnMut(&mut Self, usize) -> Search<Block>) -> Search<Derivation> {
        const HEAD: usize = 5;
        let mut write =
            |places: std::ops::Range<usize>| places.map(|place| row(self, place)).collect::<Search<Vec<_>>>();
        if count <= 2 * HEAD {
            return write(0..count);
        }
        let mut rows = write(0..HEAD)?;
        if count <= 40 {
            rows.push(Block::Routine(write(HEAD..count - 1)?));
        }
        rows.push(Block::Paragraph(prose!["Going on in this way, the last is:"]));
        rows.extend(write(count - 1..count)?);
        Ok(rows)
    }
}
