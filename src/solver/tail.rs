//! What holds for all large values of an index, and the kernel's facts about limits.

use super::{Effort, GaveUp, Lemma, Phase, Prover, Search, refute};
use crate::kernel::{Axiom, Goal};
use crate::logic::{Analytic, Formula, NU, Name, Quantified, Term, fresh_name};

/// The points from which a claim about all large indices is tried.
const THRESHOLDS: [i64; 9] = [0, 1, 2, 3, 4, 8, 20, 100, 10_000];
/// Where no reader will see the point, a late one is no harder and needs no search.
pub(crate) const FAR: i64 = 100;
pub(crate) const PLAINLY: Effort = Effort::TRANSPARENT.within(12, 400_000);

/// A natural `index` that grows, under hypotheses that do not mention it.
#[derive(Clone)]
pub(crate) struct Tail {
    pub given: Formula,
    pub index: Name,
}

/// A formula that is true at all large indices.
#[derive(Clone)]
pub(crate) struct Late {
    pub formula: Formula,
    /// That `Tail::given` implies `Tail::eventually` of it.
    pub lemma: Lemma,
}

fn quantified(formula: &Formula) -> Search<Quantified> {
    match formula {
        Formula::Quantified(bound) => Ok((**bound).clone()),
        _ => Err(GaveUp::stuck("a quantifier was expected")),
    }
}

impl Tail {
    /// For a sequence, and its body in an index that the hypotheses leave alone.
    pub fn of(given: &Formula, sequence: &Analytic) -> (Self, Term) {
        let taken = given.and(Term::from(sequence.clone()).equals(0)).free_variables();
        let index = fresh_name(&sequence.index, &taken);
        (Self { given: given.clone(), index: index.clone() }, sequence.at(&index))
    }

    pub fn n(&self) -> Term {
        (&self.index).into()
    }

    /// The term one index later.
    pub fn next(&self, term: &Term) -> Term {
        term.replace(&self.index, self.n() + 1)
    }

    pub fn sequence(&self, term: impl Into<Term>) -> Analytic {
        Analytic::limit(term, &self.index)
    }

    /// As the facts have it, which do not ask whether its terms are defined.
    pub fn eventually(&self, formula: &Formula) -> Formula {
        formula.map_terms(&mut Term::unchecked).eventually(&self.index)
    }

    /// The hypotheses at an index of at least `from`, where the `known` formulas hold.
    pub fn beyond(&self, from: impl Into<Term>, known: &[Late]) -> Formula {
        let late = known.iter().map(|late| late.formula.clone());
        Formula::all([self.given.clone(), self.n().natural(), self.n().at_least(from)].into_iter().chain(late))
    }

    /// An instance of a fact about limits. Its sequences are given as terms in the index.
    pub fn law(&self, prover: &mut Prover, name: &str, with: &[(&str, &Term)]) -> Search<Lemma> {
        let with = with.iter().map(|&(name, value)| (name.into(), value.replace(&self.index, Term::variable(NU))));
        prover.axiom(Axiom::Fact { name: name.into(), with: with.collect() })
    }

    /// That the hypotheses imply `formula`, by little but logic.
    pub fn deduce(&self, prover: &mut Prover, formula: Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        prover.by_logic(&self.given.implies(formula), lemmas)
    }

    /// `lemma` says that the formula follows from `self.beyond(from, known)`. `from` is a natural number.
    pub fn late(
        &self,
        prover: &mut Prover,
        formula: &Formula,
        from: &Term,
        known: &[Late],
        lemma: &Lemma,
    ) -> Search<Late> {
        let lemma = self.conclude(prover, &self.eventually(formula), from, known, lemma)?;
        Ok(Late { formula: formula.clone(), lemma })
    }

    /// By a little algebra from the known formulas and the lemmas, which may speak of the index.
    pub fn plainly(&self, prover: &mut Prover, formula: &Formula, known: &[Late], lemmas: &[Lemma]) -> Search<Late> {
        let claim = self.beyond(FAR, known).implies(formula.clone());
        let lemma = prover.with(PLAINLY, |prover| prover.prove(&claim, lemmas))?;
        self.late(prover, formula, &FAR.into(), known, &lemma)
    }

    /// An early point from which the formula follows, by the rules up to the `last` phase, with its lemma.
    pub fn threshold(
        &self,
        prover: &mut Prover,
        formula: &Formula,
        known: &[Late],
        last: Phase,
    ) -> Search<(Term, Lemma)> {
        let context = prover.context.silent();
        let survives =
            |&from: &i64| refute::at_a_glance(context, &Goal::under(&self.beyond(from, known), formula)).is_err();
        let stuck = || GaveUp::Stuck(format!("{formula} was not shown for all large {}", self.index));
        let mut found = THRESHOLDS.into_iter().filter(survives).take(3).filter_map(|from| {
            let given = self.beyond(from, known);
            let lemma = prover.briefly(&given.implies(formula.clone()), &[]).ok()?;
            Some((from.into(), lemma.or_else(|| Some(prover.solve(&given, formula, last).ok()?.0))?))
        });
        found.next().ok_or_else(stuck)
    }

    /// That the hypotheses imply `sequence.has_terms()`, which a limit needs to be defined.
    pub fn has_terms(&self, prover: &mut Prover, term: &Term, known: &[Late]) -> Search<Lemma> {
        let (whole, theory) = (self.sequence(term).has_terms(), prover.context.theory);
        let Some(series) = self.sequence(term).series().cloned() else {
            let defined = theory.exactly(&term.equals(term))?;
            let claim = self.beyond(FAR, known).implies(defined.clone());
            let (from, lemma) = match prover.with(PLAINLY, |prover| prover.prove(&claim, &[])) {
                Ok(lemma) => (FAR.into(), lemma),
                Err(_) => self.threshold(prover, &defined, known, Phase::Induct)?,
            };
            return self.conclude(prover, &whole, &from, known, &lemma);
        };
        let all = quantified(whole.conjuncts().last().unwrap_or(&whole))?;
        let name = fresh_name(&series.index, &self.given.and(term.equals(0)).free_variables());
        let (k, summand) = (Term::from(&name), series.at(&name));
        let (given, defined) =
            (self.given.and(k.integer()).and(k.at_least(&series.low)), theory.exactly(&summand.equals(&summand))?);
        let lemma = match prover.briefly(&given.implies(defined.clone()), &[])? {
            Some(lemma) => lemma,
            None => prover.solve(&given, &defined, Phase::Induct)?.0,
        };
        let all = prover.generalise(&self.given, &all, &name, &[lemma])?;
        self.deduce(prover, whole, &[all])
    }

    /// What holds at all large indices, and does not speak of the index, holds.
    pub fn at_last(&self, prover: &mut Prover, late: &Late) -> Search<Lemma> {
        let (bound, claim) = (quantified(&self.eventually(&late.formula))?, self.given.implies(late.formula.clone()));
        let name = fresh_name("N", &claim.free_variables());
        let there = prover.witness(&quantified(&bound.at(&name))?, &(&name).into())?;
        let obtained = prover.obtain(&bound, &name, &claim, &there)?;
        prover.by_logic(&claim, &[obtained, late.lemma.clone()])
    }

    /// `whole` is `Formula::eventually` of something. It holds from the sum of all the thresholds on.
    pub fn conclude(
        &self,
        prover: &mut Prover,
        whole: &Formula,
        from: &Term,
        known: &[Late],
        lemma: &Lemma,
    ) -> Search<Lemma> {
        let (theory, whole) = (prover.context.theory, quantified(whole)?);
        let (mut taken, mut start) = (lemma.formula.and(self.beyond(from, known)).free_variables(), from.clone());
        let (mut layers, mut lemmas, mut given) = (Vec::new(), vec![lemma.clone()], self.given.clone());
        for late in known {
            let (bound, name) = (quantified(&self.eventually(&late.formula))?, fresh_name("N", &taken));
            taken.insert(name.clone());
            lemmas.push(prover.witness(&quantified(&bound.at(&name))?, &self.n())?);
            start = start + &name;
            let inner = given.and(theory.witness(&bound, &(&name).into())?);
            layers.push((bound, name, std::mem::replace(&mut given, inner)));
        }
        let all = prover.generalise(&given, &quantified(&whole.at(&start))?, &self.index, &lemmas)?;
        let lemmas = [prover.witness(&whole, &start)?, all];
        let mut lemma = prover.by_logic(&given.implies(whole.witnessed()), &lemmas)?;
        for ((bound, name, outer), late) in layers.iter().zip(known).rev() {
            let conclusion = outer.implies(whole.witnessed());
            let obtained = prover.obtain(bound, name, &conclusion, &lemma)?;
            lemma = prover.by_logic(&conclusion, &[obtained, late.lemma.clone()])?;
        }
        Ok(lemma)
    }
}

impl Prover<'_> {
    /// That `given` implies a `forall`. The lemmas give its body at `name`, which `given` does not mention.
    pub fn generalise(&mut self, given: &Formula, all: &Quantified, name: &Name, lemmas: &[Lemma]) -> Search<Lemma> {
        let (denial, exception) = (!given.clone(), self.context.theory.witness(all, &name.into())?);
        let premise = self.by_logic(&exception.implies(denial.clone()), lemmas)?;
        let obtained = self.obtain(all, name, &denial, &premise)?;
        self.by_logic(&given.implies(!all.witnessed()), &[obtained])
    }
}
