//! What is known at one place in a proof.

use super::reach::Said;
use super::{Checked, Setback};
use crate::kernel::{Goal, Theory};
use crate::logic::{Diagnostic, Formula, Name, Place, Range, Substitution, Term};
use crate::solver::{Lemma, Search};

/// Names may be built from names, and so double in size with each line.
const MAX_PARTS: usize = 10_000;

#[derive(Clone)]
pub(super) struct Scope {
    /// The points that meet the hypotheses, among which a counterexample is sought.
    pub range: Range,
    /// The hypotheses and the conditions of the cases, with their definedness.
    pub given: Formula,
    /// What the names in the text stand for.
    pub names: Substitution,
    pub facts: Vec<Fact>,
    /// The same as the author wrote them.
    pub said: Vec<Said>,
    /// What the block must show. A game has several things.
    pub target: Option<Formula>,
    /// Whether the hypotheses are meant to be contradictory.
    pub is_absurd: bool,
    /// Whether this is inside a case.
    pub is_narrowed: bool,
    /// The variables of the claim's `exists` that have no witness yet, and the witnesses of the others.
    pub sought: Vec<Name>,
    pub witnesses: Substitution,
}

/// An earlier link, or the two ends of a chain.
#[derive(Clone)]
pub(super) struct Fact {
    pub formula: Formula,
    /// That it follows from what is given and the checker's assumptions.
    pub lemma: Lemma,
    /// The links inside a chain are seldom needed again, and crowd a search.
    pub is_result: bool,
}

/// A block that has been checked, as it stands at its end.
pub(super) struct Branch {
    pub place: Place,
    /// What it supposes beyond the block around it.
    pub condition: Formula,
    pub scope: Scope,
    pub cases: Vec<Branch>,
}

impl Scope {
    pub fn of(theory: &Theory, goal: &Goal) -> Search<Self> {
        let given = theory.guarded(&goal.range.formula())?;
        Ok(Self::new(goal.range.clone(), given, Substitution::new()))
    }

    pub fn new(range: Range, given: Formula, names: Substitution) -> Self {
        let (facts, said, target, is_absurd, is_narrowed, sought, witnesses) = Default::default();
        Self { range, given, names, facts, said, target, is_absurd, is_narrowed, sought, witnesses }
    }

    /// What is given, and what the earlier `have`s came to.
    pub fn known(&self) -> Formula {
        self.given.and(Formula::all(self.facts.iter().filter(|fact| fact.is_result).map(|fact| fact.formula.clone())))
    }

    pub fn suppose(&mut self, condition: Formula) {
        self.given = self.given.and(condition.clone());
        self.range.conditions.push(condition);
    }

    /// Supposes the premises of an implication, and returns what is left to show.
    pub fn aim_at(&mut self, claim: &Formula) -> Formula {
        let Formula::Implies(premise, conclusion) = claim else { return claim.clone() };
        self.suppose((**premise).clone());
        self.aim_at(conclusion)
    }

    pub fn name(&mut self, place: Place, name: &Name, value: &Term) -> Checked<()> {
        let (value, mut parts) = (value.substitute(&self.names), 0);
        value.walk(&mut |_| parts += 1);
        if parts > MAX_PARTS {
            let fault = Diagnostic::new(format!("`{name}` is past the limit of 10,000 parts"));
            return Err(Setback::Misfit(fault.label(place.span, "too large when written out")));
        }
        self.names.insert(name.clone(), value);
        Ok(())
    }
}
