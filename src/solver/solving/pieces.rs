//! The moves on what is defined by cases: absolute values, `min`, `max`, `if`, and alternatives.

use super::{Desk, Move};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::Search;
use crate::solver::working::prose;

/// A term that is `then` under its condition, and `otherwise` if not.
struct Piece {
    term: Term,
    condition: Formula,
    then: Term,
    otherwise: Term,
}

pub(super) fn is_piece(term: &Term) -> bool {
    matches!(term, Term::If(_) | Term::Call(Builtin::Abs | Builtin::Min | Builtin::Max, _))
        && !term.free_variables().is_empty()
}

impl Desk<'_, '_, '_> {
    /// The innermost piece of a formula, outside its sums.
    fn piece(&mut self, formula: &Formula) -> Search<Option<Piece>> {
        fn innermost(term: &Term) -> Option<&Term> {
            let mut found = None;
            if !matches!(term, Term::Series(_) | Term::If(_)) {
                term.for_children(&mut |child| found = found.or_else(|| innermost(child)));
            }
            found.or(is_piece(term).then_some(term))
        }
        let mut found = None;
        formula.for_terms(&mut |term| found = found.or_else(|| innermost(term)));
        let (condition, then, otherwise) = match found {
            Some(Term::If(choice)) => (choice.condition.clone(), choice.then.clone(), choice.otherwise.clone()),
            Some(Term::Call(Builtin::Abs, x)) => {
                let (poly, opposite) = (self.prover.poly(&x[0])?, self.prover.expanded(&-x[0].clone())?);
                (self.prover.arranged(&poly, crate::logic::Relation::Ge), x[0].clone(), opposite)
            }
            Some(Term::Call(Builtin::Max, x)) => (x[0].at_least(&x[1]), x[0].clone(), x[1].clone()),
            Some(Term::Call(_, x)) => (x[0].at_most(&x[1]), x[0].clone(), x[1].clone()),
            _ => return Ok(None),
        };
        Ok(found.map(|term| Piece { term: term.clone(), condition, then, otherwise }))
    }

    /// Puts in the branch that applies, or splits on the condition.
    fn resolve(&mut self, Piece { term, condition, then, otherwise }: Piece) -> Search<Option<Move>> {
        let denial = !condition.clone();
        let mut branches = vec![(condition.clone(), then), (denial.clone(), otherwise.clone())];
        // At the boundary the two branches of a built-in function agree.
        if let (Term::Call(..), Formula::Compare(left, relation, right)) = (&term, &condition) {
            branches.push((left.compare(relation.reversed(), right), otherwise));
        }
        for (reason, value) in branches {
            let equation = term.equals(&value);
            if !self.sees(&reason)? {
                continue;
            }
            if !self.derive(&[&reason], &equation, &[])? {
                return Ok(None);
            }
            let line = self.line(&equation)?;
            let is_case = self.case.heading.as_ref() == Some(&reason);
            self.say(if is_case { prose!["Then ", line, "."] } else { prose!["As ", reason, ", we have ", line, "."] });
            self.case.claim = self.rewritten(&self.case.claim.clone(), &term, &value)?;
            return self.replace(&term, &value).map(|()| Some(Move::Made));
        }
        Ok(Some(Move::Cases(vec![condition, denial])))
    }

    pub(super) fn resolve_piece(&mut self) -> Search<Option<Move>> {
        for fact in self.case.facts.clone() {
            if let Some(piece) = self.piece(&fact.now)? {
                return self.resolve(piece);
            }
        }
        Ok(None)
    }

    pub(super) fn resolve_claim(&mut self) -> Search<Option<Move>> {
        if self.piece(&self.case.claim.clone())?.is_none() {
            return Ok(None);
        }
        self.case.claim = self.with_values(&self.case.claim.clone())?;
        self.piece(&self.case.claim.clone())?.map_or(Ok(Some(Move::Made)), |piece| self.resolve(piece))
    }

    /// A hypothesis with `or`, where that gives equations to work on.
    pub(super) fn alternatives(&mut self) -> Search<Option<Move>> {
        let is_equation = |x: &&Formula| matches!(x, Formula::Compare(_, crate::logic::Relation::Eq, _));
        let is_choice = |x: &Formula| matches!(x, Formula::Or(_)) && x.literals().iter().any(is_equation);
        let place = self.case.facts.iter().position(|fact| is_choice(&fact.now));
        Ok(place.map(|place| Move::Cases(self.case.facts.remove(place).now.disjuncts())))
    }
}
