//! Lines of working that are proved before they are displayed.

use super::working::{Block, Derivation, Link, prose};
use super::{Lemma, Prover, Search};
use crate::logic::{Formula, Term};

impl Prover<'_> {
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
