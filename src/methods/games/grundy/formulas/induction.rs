//! Induction over the positions of a game: a claim may be supposed of every part that a move leaves.

use itertools::Itertools;

use super::Scope;
use crate::kernel::{Law, Transition};
use crate::logic::{Domain, Formula, Name, Position, Quantifier, Term, Variable};
use crate::solver::{Lemma, Prover, Search};

pub(super) struct Hypothesis {
    /// What the step supposes.
    pub given: Formula,
    /// For each family: that `given` and a legal move imply the claim of each part.
    pub parts: Vec<Lemma>,
}

fn exists(variables: &[Variable], body: &Formula) -> Formula {
    let body = if variables.is_empty() { body.clone() } else { body.map_terms(&mut Term::unchecked) };
    variables.iter().rfold(body, |body, variable| Quantifier::Exists.bind(variable.clone(), body))
}

/// That `formula`, a run of `exists` over these variables, implies `conclusion`, as its body does by the lemmas.
fn eliminate(
    prover: &mut Prover,
    formula: &Formula,
    variables: &[Variable],
    conclusion: &Formula,
    lemmas: &[Lemma],
) -> Search<Lemma> {
    let (Formula::Quantified(bound), [first, others @ ..]) = (formula, variables) else {
        return prover.by_logic(&formula.implies(conclusion.clone()), lemmas);
    };
    let inner = eliminate(prover, &bound.at(&first.name), others, conclusion, lemmas)?;
    prover.obtain(bound, &first.name, conclusion, &inner)
}

impl Scope<'_> {
    /// Proves `claim` throughout the region. The move that a law promises is no term, so the induction is on a bound
    /// below which no measure belongs to a counterexample.
    pub fn induct(
        &self,
        prover: &mut Prover,
        claim: &Formula,
        step: impl FnOnce(&mut Prover, &Hypothesis) -> Search<Lemma>,
    ) -> Search<Lemma> {
        let (measure, name) = (&self.laws.measures[self.game], self.fresh("N"));
        let bound = Term::from(&name);
        let whole = |name: &Name| Variable { name: name.clone(), domain: Domain::Integer };
        let variables = self.rules.game.coordinates.iter().map(whole).collect_vec();
        let early = Formula::all([self.inside.clone(), measure.natural(), measure.below(&bound)]);
        let fails = exists(&variables, &early.and(!claim.clone()));
        let within = self.inside.and(measure.at_most(&bound));
        let mut hypothesis = Hypothesis { given: within.and(!fails.clone()), parts: Vec::new() };
        for (Transition { legal, target }, stays) in self.rules.moves.iter().zip(&self.stays) {
            let (mut lemmas, mut claims) = (Vec::new(), Vec::new());
            for part in self.parts(target) {
                let there = self.rules.at(&part.coordinates);
                let lower = within.and(legal.clone()).implies(early.substitute(&there));
                lemmas.push(prover.by_logic(&lower, &[self.laws.descent.clone(), stays.clone()])?);
                if let Formula::Quantified(fails) = &fails {
                    lemmas.extend(prover.witnesses(fails, &part.coordinates)?);
                }
                claims.push(claim.substitute(&there));
            }
            let supposed = hypothesis.given.and(legal.clone()).implies(Formula::all(claims));
            hypothesis.parts.push(prover.by_logic(&supposed, &lemmas)?);
        }
        let (stepped, previous) = (step(prover, &hypothesis)?, &bound - 1);
        let gap = prover.law([measure, &bound], |[m, n]| {
            Formula::all([m.natural(), n.integer(), m.below(&n)]).implies(m.at_most(&n - 1).and((&n - 1).natural()))
        })?;
        let lemmas = [prover.at(&stepped, &name, &previous)?, gap];
        let sooner = bound.integer().implies(previous.natural().and(fails.replace(&name, &previous)));
        let sooner = eliminate(prover, &fails, &variables, &sooner, &lemmas)?;
        let lower = [[(name.clone(), previous)].into()];
        let none = prover.descend(&bound.integer().implies(!fails), &bound, &lower, &[sooner])?;
        let is_whole = prover.prove(&self.inside.implies(measure.integer()), &[])?;
        let lemmas = [prover.at(&none, &name, measure)?, prover.at(&stepped, &name, measure)?, is_whole];
        prover.by_logic(&self.inside.implies(claim.clone()), &lemmas)
    }

    /// That the Grundy value is not above a natural `value`, where `given` holds. For each family, `missed` says that no
    /// legal move then has that value.
    pub fn at_most(&self, prover: &mut Prover, given: &Formula, value: &Term, missed: &[Lemma]) -> Search<Lemma> {
        let name = self.fresh("v");
        let reach = self.laws.cite(prover, Law::Reach { game: self.game.clone(), value: name.clone() })?;
        let mut lemmas = vec![prover.at(&reach, &name, value)?];
        for ((family, Transition { legal, target }), missed) in
            self.rules.game.moves.iter().zip(&self.rules.moves).zip(missed)
        {
            let reaches = legal.and(Position::value(&self.parts(target)).equals(&name));
            let choices = &family.choices.variables;
            let option = exists(choices, &reaches).replace(&name, value);
            lemmas.push(eliminate(prover, &option, choices, &!given.clone(), std::slice::from_ref(missed))?);
        }
        prover.by_logic(&given.and(value.natural()).implies(self.own().at_most(value)), &lemmas)
    }
}
