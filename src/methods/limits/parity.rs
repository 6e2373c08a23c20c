//! A sequence whose sign or formula alternates is taken at its even and its odd indices apart.

use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Fate, Term};
use crate::solver::Search;
use crate::solver::working::{Block, prose};

impl Study<'_, '_> {
    /// With the sign taken out of each power of a negative number whose exponent has a fixed parity.
    pub fn unsigned(&mut self, term: &Term) -> Term {
        let term = term.map_children(&mut |child| self.unsigned(child));
        let Term::Pow(base, exponent) = &term else { return term };
        let Some(size) = base.as_rational().filter(|base| base.sign().is_lt()).map(|base| Term::from(base.abs()))
        else {
            return term;
        };
        let parity = |n: i64| self.prover.value(&Term::from(-1).pow(exponent.replace(&self.tail.index, n)));
        match [4, 5, 6, 7].map(parity) {
            [Some(sign), rest @ ..] if rest.iter().all(|other| other.as_ref() == Some(&sign)) => {
                let exponent = self.prover.collect_brackets(exponent);
                crate::solver::tidy::times(sign, if size.is_one() { size } else { size.pow(exponent) })
            }
            _ => term,
        }
    }
}

pub(super) fn by_parity(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let (mut halves, mut lemmas) =
        (Vec::new(), vec![study.law("fate", &[("a", term)])?, study.law("interleaving", &[("a", term)])?]);
    for remainder in [0, 1] {
        let index = Term::from(2) * study.tail.n() + remainder;
        let (written, whole) = (term.replace(&study.tail.index, &index), index.integer());
        let half = study.unsigned(&written);
        if half == written {
            return Err(stuck());
        }
        let (found, equal) = (study.end_of(&half, Need::Value)?, study.late(&written.equals(&half))?);
        let found = study.same(&written, &half, found, &equal)?;
        lemmas.extend([found.lemma, study.late(&whole)?.lemma, study.end_of(&index, Need::Value)?.lemma]);
        lemmas.push(study.law("subsequence", &[("a", term), ("b", &index)])?);
        halves.push((half, found.end));
    }
    let agree = match (&halves[0].1, &halves[1].1) {
        (End::Value(x), End::Value(y)) => {
            let equal = study.knows(&x.equals(y));
            lemmas.push(equal.clone().or_else(|| study.knows(&x.differs_from(y))).ok_or_else(stuck)?);
            equal.is_some()
        }
        (first, second) => first == second,
    };
    let found = study.found(term, if agree { halves[0].1.clone() } else { End::Fate(Fate::Oscillates) }, &lemmas)?;
    study.tell(term, found, |study| {
        let mut before = Vec::new();
        for (title, (half, _)) in ["At the even indices.", "At the odd indices."].into_iter().zip(&halves) {
            before.push(Block::section(prose![title], study.told(half, Need::Value)?.working));
        }
        Ok(Told { before, reason: prose![if agree { "These agree, so " } else { "These differ, so " }] })
    })
}
