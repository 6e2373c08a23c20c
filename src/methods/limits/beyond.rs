//! Calculations that hold from some index on, and the passage from a sequence to one that equals it there.

use itertools::Itertools;

use super::monomial::Monomial;
use super::{Found, Need, Study, Told, stuck};
use crate::kernel::Axiom;
use crate::logic::{Formula, Name, Relation, Term, fresh_name};
use crate::solver::shifts::pointwise;
use crate::solver::tail::{FAR, Late, PLAINLY};
use crate::solver::working::{Block, Derivation, Inline, prose};
use crate::solver::{Effort, Lemma, Search};

/// A formula that holds at each index from a given one on, if the known formulas do. These are cheaper to combine
/// than what is `Late`, which hides its starting point.
#[derive(Clone)]
pub(super) struct Beyond {
    pub formula: Formula,
    from: i64,
    known: Vec<Late>,
    /// None is needed for what is itself known.
    lemma: Option<Lemma>,
}

impl From<Late> for Beyond {
    fn from(late: Late) -> Self {
        Self { formula: late.formula.clone(), from: 1, known: vec![late], lemma: None }
    }
}

impl Beyond {
    /// The sides of the comparison that it ends with.
    pub fn sides(&self) -> Search<(Term, Term)> {
        match self.formula.conjuncts().pop() {
            Some(Formula::Compare(left, _, right)) => Ok((left, right)),
            _ => Err(stuck()),
        }
    }
}

/// The point from which all hold, and all that they suppose.
fn together(all: &[Beyond]) -> (i64, Vec<Late>) {
    let known = all.iter().flat_map(|part| &part.known).unique_by(|late| &late.formula);
    (all.iter().map(|part| part.from).max().unwrap_or(1), known.cloned().collect())
}

impl Study<'_, '_> {
    /// The term at the next index.
    pub fn next(&mut self, term: &Term) -> Term {
        self.prover.collect_brackets(&term.replace(&self.tail.index, self.tail.n() + 1))
    }

    /// By a little algebra from an early point, or else as `late` shows it.
    pub fn evident(&mut self, formula: &Formula) -> Search<Beyond> {
        let parts = formula.conjuncts();
        if parts.len() > 1 {
            let parts: Vec<_> = parts.iter().map(|part| self.evident(part)).try_collect()?;
            return self.follow(formula, &parts, &[]);
        }
        if !formula.free_variables().contains(&self.tail.index) {
            let lemma = Some(self.knows(formula).ok_or_else(stuck)?);
            return Ok(Beyond { formula: formula.clone(), from: 1, known: Vec::new(), lemma });
        }
        let meant = self.prover.context.theory.domain(formula)?.and(formula.clone());
        let fails = |&n: &i64| self.prover.truth(&meant.replace(&self.tail.index, n)) == Some(false);
        let from = (1..=5).rfind(fails).map_or(1, |last| if last == 5 { FAR } else { last + 1 });
        let mut found = self.at_once(formula, from, Vec::new());
        if found.is_err() && matches!(formula, Formula::Compare(_, Relation::Eq, _)) {
            found = self.conditions(formula).and_then(|known| self.at_once(formula, FAR, known));
        }
        found.or_else(|_| self.late(formula).map(Beyond::from))
    }

    fn at_once(&mut self, formula: &Formula, from: i64, known: Vec<Late>) -> Search<Beyond> {
        let given = self.tail.beyond(from, &known);
        let lemma = self.prover.with(PLAINLY, |prover| match formula {
            Formula::Compare(_, Relation::Eq, _) => pointwise::prove(prover, &given, formula),
            _ => prover.prove(&given.implies(formula.clone()), &[]),
        })?;
        Ok(Beyond { formula: formula.clone(), from, known, lemma: Some(lemma) })
    }

    /// By logic and linear arithmetic.
    pub fn follow(&mut self, formula: &Formula, premises: &[Beyond], lemmas: &[Lemma]) -> Search<Beyond> {
        let (from, known) = together(premises);
        let lemmas = premises.iter().flat_map(|premise| &premise.lemma).chain(lemmas).cloned().collect_vec();
        let claim = self.tail.beyond(from, &known).implies(formula.clone());
        let lemma = self.prover.with(Effort::OPAQUE.within(100, 4_000_000), |prover| prover.prove(&claim, &lemmas))?;
        Ok(Beyond { formula: formula.clone(), from, known, lemma: Some(lemma) })
    }

    /// The conclusion of a law. Those of its hypotheses that are not among the premises must be evident.
    pub fn apply(&mut self, law: Lemma, premises: &[Beyond]) -> Search<Beyond> {
        let Formula::Implies(hypothesis, conclusion) = law.formula.clone() else {
            return self.follow(&law.formula.clone(), &[], &[law]);
        };
        let mut premises = premises.to_vec();
        for part in hypothesis.conjuncts() {
            if !premises.iter().any(|premise| premise.formula.conjuncts().contains(&part)) {
                premises.push(self.evident(&part)?);
            }
        }
        self.follow(&conclusion, &premises, &[law])
    }

    /// That a term is unchanged if the left side of each equation is replaced by the right. `shape` makes the term
    /// from what stands in their places.
    pub fn congruent(&mut self, equations: &[Beyond], shape: impl Fn(&[Term]) -> Term) -> Search<Beyond> {
        let (mut places, rights): (Vec<_>, Vec<_>) =
            equations.iter().map(Beyond::sides).process_results(|x| x.unzip())?;
        let (whole, mut lemmas) = (shape(&places), Vec::new());
        let variable: Name = fresh_name("t", &(&whole + shape(&rights)).free_variables());
        for (place, right) in rights.into_iter().enumerate() {
            let left = std::mem::replace(&mut places[place], (&variable).into());
            let (formula, variable) = (whole.equals(shape(&places)), variable.clone());
            lemmas.push(self.prover.axiom(Axiom::Congruence { formula, variable, left, right: right.clone() })?);
            places[place] = right;
        }
        self.follow(&whole.equals(shape(&places)), equations, &lemmas)
    }

    /// The same for each place in `term` where a left side stands.
    pub fn rewritten(&mut self, term: &Term, equations: &[Beyond]) -> Search<Beyond> {
        fn put(term: &Term, old: &[Term], new: &[Term]) -> Term {
            let place = old.iter().position(|old| old == term);
            place.map_or_else(|| term.map_children(&mut |child| put(child, old, new)), |place| new[place].clone())
        }
        let old: Vec<_> = equations.iter().map(|equation| equation.sides().map(|(left, _)| left)).try_collect()?;
        self.congruent(equations, |new| put(term, &old, new))
    }

    pub fn eventually(&mut self, shown: &Beyond) -> Search<Late> {
        match &shown.lemma {
            Some(lemma) => self.tail.late(self.prover, &shown.formula, &shown.from.into(), &shown.known, lemma),
            None => Ok(shown.known[0].clone()),
        }
    }

    /// The end of `term` is that of `other`, which equals it by the equation.
    pub fn carried(&mut self, term: &Term, other: &Term, found: Found, equal: &Beyond) -> Search<Found> {
        let equal = self.follow(&term.equals(other), std::slice::from_ref(equal), &[])?;
        let equal = self.eventually(&equal)?;
        self.same(term, other, found, &equal)
    }

    /// Finds the end of a term that is equal to `term` from some point on, as algebra shows.
    pub fn by_way_of(&mut self, term: &Term, other: &Term, need: Need, lead: &str) -> Search<Found> {
        self.end_of(other, need)?;
        let equal = self.evident(&term.equals(other))?;
        self.by_equation(&equal, need, lead)
    }

    /// Finds the end of the left side as that of the right.
    pub fn by_equation(&mut self, equal: &Beyond, need: Need, lead: &str) -> Search<Found> {
        let (term, other) = equal.sides()?;
        let found = self.end_of(&other, need)?;
        let found = self.carried(&term, &other, found, equal)?;
        self.tell(&term, found, |study| {
            let before = study.shown(lead, equal)?;
            study.continuing(before, &other, need)
        })
    }

    /// Goes on with the working for `other`, whose last sentence will speak of the sequence that it stands for.
    pub fn continuing(&mut self, mut before: Derivation, other: &Term, need: Need) -> Search<Told> {
        if self.is_constant(other) {
            return Ok(Told { reason: prose![if before.is_empty() { "Cancelling, " } else { "So " }], before });
        }
        before.extend(self.told(other, need)?.working);
        if let Some(Block::Paragraph(last)) = before.last_mut()
            && let [.., Inline::Line(_), _] = &last.0[..]
        {
            let mut reason = last.clone();
            reason.0.truncate(last.0.len() - 2);
            before.pop();
            return Ok(Told { before, reason });
        }
        Ok(Told { before, reason: prose!["So "] })
    }

    /// Whether nothing that varies is left once like factors are cancelled.
    pub fn is_constant(&self, term: &Term) -> bool {
        Monomial::of(self, term).cancelled().factors.is_empty()
    }

    /// Shows that two terms are equal from some point on, after some leading words.
    pub fn identity(&mut self, lead: &str, left: &Term, right: &Term) -> Search<Derivation> {
        let equal = self.evident(&left.equals(right))?;
        self.shown(lead, &equal)
    }

    /// The same for what has been proved.
    pub fn shown(&mut self, lead: &str, shown: &Beyond) -> Search<Derivation> {
        let domain = self.prover.context.theory.domain(&shown.formula)?;
        let duties = domain.conjuncts().into_iter().unique();
        let mut parts = duties.filter_map(|duty| self.evident(&duty).ok()).collect_vec();
        parts.push(shown.clone());
        let (from, known) = together(&parts);
        let lemmas = parts.into_iter().filter_map(|part| part.lemma).collect_vec();
        let line = self.prover.line(&self.tail.beyond(from, &known), &shown.formula, &lemmas)?;
        let range = match known.is_empty() && from < FAR {
            true => prose![self.tail.n().at_least(from)],
            false => prose!["large ", self.tail.n()],
        };
        Ok(vec![Block::Paragraph(prose![lead, ": for ", range, ","]), Block::Line(line)])
    }

    /// The outermost parts of a term that vary and pass the test, but for those inside a sum over another index.
    pub fn parts(&self, term: &Term, test: &dyn Fn(&Term) -> bool) -> Vec<Term> {
        let mut found = Vec::new();
        match term {
            _ if !self.varies(term) => {}
            _ if test(term) => found.push(term.clone()),
            Term::Series(_) | Term::Analytic(_) | Term::If(_) => {}
            _ => term.for_children(&mut |child| found.extend(self.parts(child, test))),
        }
        found.into_iter().unique().collect()
    }
}
