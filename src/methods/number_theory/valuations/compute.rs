//! The valuation of a number that is too large to write down.

use super::hypotheses::Hypotheses;
use super::{conclude, stuck, valuations_in};
use crate::algebra::Number;
use crate::kernel::Answer;
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::{Context, Prover, Search, Solution};

pub(crate) fn compute(context: Context, term: &Term) -> Search<Solution> {
    if valuations_in(&term.integer()).is_empty() || term.contains(|part| matches!(part, Term::Series(_))) {
        return Err(stuck());
    }
    let mut prover = Prover::new(context);
    let written_out = prover.inline(term);
    let mut search = || {
        let mut hypotheses = Hypotheses::new(&mut prover, &Formula::Truth(true))?;
        hypotheses.constant(term).is_none().then_some(())?;
        let value = Term::from(&hypotheses.value(&written_out)?);
        let answer = Answer::Equals(value);
        let (proof, derivation) = conclude(hypotheses, &context.theory.goal(context.statement, &answer).ok()?)?;

        Some(Solution { answer, proof, derivation })
    };
    search().ok_or_else(stuck)
}

impl Hypotheses<'_, '_> {
    /// The value that the relations give to a term. The caller must prove it.
    fn value(&mut self, term: &Term) -> Option<Number> {
        if let Some(value) = self.constant(term) {
            return Some(value);
        }
        let Term::Call(Builtin::Valuation, arguments) = term else {
            let inner =
                term.map_children(&mut |child| self.value(child).map_or_else(|| child.clone(), |x| (&x).into()));
            return self.constant(&inner);
        };
        self.expand(&arguments[0], &arguments[1]);
        let equal = self.state.relations.iter().find_map(|known| match &known.formula {
            Formula::Compare(left, Relation::Eq, right) if left == term => Some(right.clone()),
            Formula::And(parts) if let Formula::Compare(left, Relation::Ge, least) = &parts[0] => {
                (left == term).then(|| least.clone())
            }
            _ => None,
        });
        equal.filter(|equal| !equal.contains(|part| part == term)).and_then(|equal| self.value(&equal))
    }
}
