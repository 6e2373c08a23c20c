//! A sum with a compound ratio, such as x/y + x, is closed for a single letter first.

use super::eliminate::Elimination;
use crate::logic::{Formula, Series, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Effort, Lemma, Prover, Search, unless_stuck};

impl Elimination {
    /// `None` unless the term has a power with a compound base.
    pub(super) fn with_named_ratio(
        &mut self,
        prover: &mut Prover,
        written: &Term,
        series: &Series,
    ) -> Search<Option<(Term, Lemma)>> {
        let mut bases = Vec::new();
        series.body.walk(&mut |part| match part {
            Term::Pow(base, exponent) if exponent.mentions(&series.index) && !base.mentions(&series.index) => {
                bases.push((**base).clone());
            }
            _ => {}
        });
        for base in bases {
            if matches!(base, Term::Variable(_)) || base.free_variables().is_empty() {
                continue;
            }
            self.given.for_terms(&mut |term| prover.reserve(term));
            prover.reserve(written);
            let name = prover.unused(&["r", "q", "z", "w"]);
            let (letter, mut known, mut lemmas) = (Term::from(&name), vec![self.given.clone()], Vec::new());
            let sum = written.swap(&base, &letter);
            if sum == *written {
                continue;
            }
            for value in [0, 1, -1] {
                if let Some(lemma) = prover.attempt(&self.given, &base.differs_from(value), &[])? {
                    known.push(letter.differs_from(value));
                    lemmas.push(lemma);
                }
            }
            let mut general = Self::new(Formula::all(known), self.detail);
            let Some(closed) = unless_stuck(general.rewrite(prover, &sum))? else { continue };
            let lemma = prover.establish(&general.given, &sum.equals(&closed), &general.lemmas)?;
            let closed = closed.replace(&name, &base);
            lemmas.push(prover.at(&lemma, &name, &base)?);
            let claim = self.given.implies(written.equals(&closed));
            let lemma = prover.with(Effort::OPAQUE, |prover| prover.prove(&claim, &lemmas))?;
            self.derivation.push(Block::Paragraph(prose!["Write ", &letter, " for ", &base, "."]));
            self.derivation.extend(general.derivation);
            self.derivation.push(Block::Paragraph(prose![
                "Putting ",
                &base,
                " back for ",
                &letter,
                " gives the answer."
            ]));
            return Ok(Some((closed, lemma)));
        }
        Ok(None)
    }
}
