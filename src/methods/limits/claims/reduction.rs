//! Takes the limits out of terms and formulas.

use std::cmp::Reverse;

use itertools::Itertools;

use super::super::{End, Need, Study};
use crate::algebra::Ordered;
use crate::kernel::Goal;
use crate::logic::{Analytic, Fate, Fated, Formula, Name, Operator, Relation, Term, fresh_name};
use crate::solver::tail::Tail;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search, refute};

/// The limits that have been found under some hypotheses.
pub(super) struct Reduction<'p, 't> {
    pub prover: &'p mut Prover<'t>,
    pub given: Formula,
    pub lemmas: Vec<Lemma>,
    pub derivation: Derivation,
    /// The first limit that was wanted as a number, or whose terms were wanted, and that is undefined.
    pub valueless: Option<Term>,
    known: Vec<(Term, End)>,
}

/// The limits, and the finite sums and products with one inside, that lie in no other.
fn outermost(term: &Term, found: &mut Vec<Term>) {
    match term {
        Term::Series(series) if series.body.contains(Term::is_limit) => found.push(term.clone()),
        _ if term.is_limit() => found.push(term.clone()),
        _ => term.for_children(&mut |child| outermost(child, found)),
    }
}

impl<'p, 't> Reduction<'p, 't> {
    pub fn new(prover: &'p mut Prover<'t>, given: Formula) -> Self {
        Self { prover, given, lemmas: Vec::new(), derivation: Vec::new(), valueless: None, known: Vec::new() }
    }

    pub fn end(self) -> (Vec<Lemma>, Derivation) {
        (self.lemmas, self.derivation)
    }

    /// A parameter of the sequence to which the hypotheses give a number.
    fn fixed(&self, sequence: &Analytic) -> Option<(Name, Term)> {
        self.given.conjuncts().into_iter().find_map(|condition| match condition {
            Formula::Compare(Term::Variable(x), Relation::Eq, value)
                if value.free_variables().is_empty() && Term::from(sequence.clone()).mentions(&x) =>
            {
                Some((x, value))
            }
            _ => None,
        })
    }

    pub fn study(&mut self, sequence: &Analytic, need: Need) -> Search<End> {
        let (key, (tail, term)) = (sequence.with(Operator::Limit), Tail::of(&self.given, sequence));
        if let Some((_, end)) = self.known.iter().find(|(other, end)| *other == key && need.is_met_by(end)) {
            return Ok(end.clone());
        }
        let end = if let Some((x, value)) = self.fixed(sequence) {
            let end = self.study(&tail.sequence(term.replace(&x, &value)), need)?;
            let known = end.formula(&tail, &term).and(tail.sequence(&term).has_terms());
            self.lemmas.push(self.prover.congruence(&known, &x, &value)?);
            end
        } else if self.prover.context.theory.has_limit(&term.integer()) {
            self.nested(tail, &term, need)?
        } else {
            let mut study = Study::new(self.prover, tail);
            let found = study.told(&term, need)?;
            self.lemmas.extend([found.lemma, study.has_terms(&term)?]);
            self.derivation.extend(found.working);
            found.end
        };
        let end = match end {
            End::Value(value) => End::Value(self.respelt(&key, &value, "That is, ")),
            end => end,
        };
        self.known.push((key, end.clone()));
        Ok(end)
    }

    /// The value of a limit, or as much as can be said of why it has none. It is `None` if a term is undefined.
    pub fn outcome(&mut self, sequence: &Analytic) -> Search<Option<End>> {
        let reason = match self.study(sequence, Need::Value) {
            Err(_) if self.has_gap(sequence).is_some() => return Ok(None),
            Err(reason @ GaveUp::Stuck(_)) => reason,
            found => return found.map(Some),
        };
        match self.study(sequence, Need::Convergence) {
            Ok(End::Fate(Fate::Converges)) => {
                Err(GaveUp::Stuck(format!("{}, but its value was not found", sequence.has(Fate::Converges))))
            }
            found => found.map(Some).or(Err(reason)),
        }
    }

    /// Shows that a series has an undefined term, if one is found.
    fn has_gap(&mut self, sequence: &Analytic) -> Option<()> {
        let series = sequence.series().filter(|_| Term::from(sequence.clone()).free_variables().is_empty())?;
        let Some(Formula::Quantified(all)) = sequence.has_terms().conjuncts().pop() else { return None };
        let (context, name) = (self.prover.context.silent(), fresh_name(&series.index, &self.given.free_variables()));
        let (k, summand) = (Term::from(&name), series.at(&name));
        let defined = Goal::under(&k.integer().and(k.at_least(&series.low)), &summand.equals(&summand));
        let found = refute::briefly(context, &defined).ok().and_then(|x| x.answer.point()?.get(&name).cloned());
        // Evaluation passes over a logarithm.
        let first = Vec::from_iter((0..3).filter_map(|step: i64| self.prover.value(&(&series.low + step))));
        let (at, lemma) = found.into_iter().chain(first).find_map(|at| {
            let witness = self.prover.witness(&all, &at).ok()?;
            Some((at, self.prover.briefly(&!sequence.has_terms(), &[witness]).ok()??))
        })?;
        self.lemmas.push(lemma);
        self.derivation.push(Block::Paragraph(prose!["The term ", summand, " is undefined at ", k.equals(at), "."]));
        self.valueless.get_or_insert(sequence.with(Operator::Limit));
        Some(())
    }

    /// Each limit in the formula with its value, unless one has none. One that lies inside another comes after it.
    fn values(&mut self, formula: &Formula) -> Search<Option<Vec<(Term, Term)>>> {
        let (mut parts, mut values) = (Vec::new(), Vec::new());
        formula.for_terms(&mut |term| outermost(term, &mut parts));
        for part in parts.into_iter().unique() {
            let value = match &part {
                _ if !part.free_variables().is_subset(&formula.free_variables()) => {
                    return Err(GaveUp::Stuck(format!("{part} depends on the variable of a quantifier")));
                }
                Term::Series(series) => self.termwise(series)?,
                Term::Analytic(sequence) if sequence.operator == Operator::Limit => match self.outcome(sequence)? {
                    Some(End::Value(value)) => value,
                    _ => {
                        self.valueless.get_or_insert(part);
                        return Ok(None);
                    }
                },
                _ => return Err(GaveUp::stuck("convergence is not decided inside a term or a quantifier")),
            };
            values.push((part, value));
        }
        Ok(Some(values.into_iter().ordered_by(|(part, _)| Reverse(part.to_string().len())).collect()))
    }

    /// The term with each limit replaced by its value.
    pub fn value(&mut self, term: &Term) -> Search<Term> {
        let mut value = self.prover.inline(term);
        let values = self.values(&value.integer())?;
        let lacking = || GaveUp::Stuck(format!("{} has no finite value", self.valueless.as_ref().unwrap_or(term)));
        for (limit, own) in values.ok_or_else(lacking)? {
            if value != limit {
                self.lemmas.push(self.prover.rewrite(&limit, &own, |x| term.equals(value.swap(&limit, x)))?);
            }
            value = value.swap(&limit, &own);
        }
        if term.is_limit() {
            return Ok(value);
        }
        let tidy = self.tidied(&value);
        let line = self.prover.line(&self.given, &term.equals(&tidy), &self.lemmas);
        self.derivation.extend(line.map(|line| Block::Paragraph(prose!["So ", line, "."])));
        Ok(tidy)
    }

    /// The formula without its limits. A part that needs the value of one that has none counts as false.
    pub fn formula(&mut self, formula: &Formula) -> Search<Formula> {
        use Formula::Truth;
        Ok(match formula {
            _ if !self.prover.context.theory.has_limit(formula) => formula.clone(),
            _ if let Some(fated) = formula.as_fated() => Truth(self.is_true(fated)?),
            Formula::Not(inner) => !self.formula(inner)?,
            Formula::And(parts) | Formula::Or(parts) => {
                let (decisive, mut reduced) = (matches!(formula, Formula::Or(_)), Vec::new());
                for part in parts.iter() {
                    match self.formula(part)? {
                        Truth(truth) if truth == decisive => return Ok(Truth(truth)),
                        Truth(_) => {}
                        part => reduced.push(part),
                    }
                }
                if decisive { Formula::any(reduced) } else { Formula::all(reduced) }
            }
            Formula::Implies(premise, conclusion) => match self.formula(premise)? {
                Truth(false) => Truth(true),
                premise => match self.formula(conclusion)? {
                    Truth(false) => !premise,
                    conclusion => premise.implies(conclusion),
                },
            },
            Formula::Iff(left, right) => match (self.formula(left)?, self.formula(right)?) {
                (Truth(true), other) | (other, Truth(true)) => other,
                (Truth(false), other) | (other, Truth(false)) => !other,
                (left, right) => left.iff(right),
            },
            _ => self.literal(formula)?,
        })
    }

    fn literal(&mut self, literal: &Formula) -> Search<Formula> {
        let mut literal = literal.map_terms(&mut |term| self.prover.inline(term));
        let Some(values) = self.values(&literal)? else { return Ok(Formula::Truth(false)) };
        for (limit, value) in values {
            let with = |x: &Term| literal.map_terms(&mut |term| term.swap(&limit, x));
            self.lemmas.push(self.prover.rewrite(&limit, &value, with)?);
            literal = with(&value);
        }
        Ok(literal)
    }

    fn is_true(&mut self, Fated { sequence, fate, is_denied }: Fated) -> Search<bool> {
        let exact = (fate != Fate::Converges).then(|| self.study(sequence, Need::Value).ok()).flatten();
        let actual = match exact.map_or_else(|| self.study(sequence, Need::Convergence), Ok) {
            Ok(End::Value(_)) => Fate::Converges,
            Ok(End::Fate(actual)) => actual,
            Ok(End::Diverges) if fate == Fate::Converges => return Ok(is_denied),
            Ok(End::Diverges) => {
                return Err(GaveUp::Stuck(format!("{}, but it was not found how", !sequence.has(Fate::Converges))));
            }
            Err(reason) => return self.has_gap(sequence).map(|()| false).ok_or(reason),
        };
        Ok((actual == fate) != is_denied)
    }
}
