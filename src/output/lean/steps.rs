//! The steps of a deduction, one translation for each rule.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::block::Lemma;
use super::calculation::Calculator;
use super::claim::relation;
use super::givens::Givens;
use super::glossary::Glossary;
use super::logic::refutation;
use super::normal::Reflector;
use super::quantifiers::{guard, guard_term};
use super::script::{Expr, Local, apply};
use super::shape::{all, any, implies};
use super::{Exported, Obstacle};
use crate::algebra::Poly;
use crate::kernel::{Literal, Prop, Rules, Step, Summand, Theory};
use crate::logic::{Formula, Substitution, Term};

/// A formula, with the `Step` that proves it for all values of its variables.
#[derive(Clone)]
pub(super) struct Line {
    pub formula: Formula,
    pub prop: Prop,
    pub step: Expr,
}

/// One proof, as it is translated.
pub(super) struct Replay<'t> {
    pub theory: &'t Theory<'t>,
    pub statement: usize,
    pub givens: &'t Givens,
    /// The earlier statements that have been exported, by place.
    pub lemmas: &'t BTreeMap<usize, Lemma>,
    pub reflector: Reflector<'t>,
    pub calculator: Calculator<'t>,
}

/// A step as the kernel states it, and as the prelude's lemma does. They have one normal form.
struct Done {
    stated: Formula,
    line: Line,
}

fn literal(formulas: &[Formula], Literal(number): Literal) -> Formula {
    let formula = formulas[number.unsigned_abs() as usize - 1].clone();
    if number > 0 { formula } else { !formula }
}

impl<'t> Replay<'t> {
    pub fn glossary(&self) -> &'t Glossary {
        self.reflector.table.glossary
    }

    /// `proof` shows the formula at the point `ρ`, in exactly this shape.
    pub fn at_each_point(&mut self, formula: Formula, proof: Expr) -> Exported<Line> {
        self.given(formula, Local::Point.to(proof))
    }

    pub fn given(&mut self, formula: Formula, proof: Expr) -> Exported<Line> {
        let claim = self.reflector.formula(&formula)?;
        Ok(Line { formula, prop: claim.prop, step: apply!("given", claim.expr, proof) })
    }

    /// The formula in exactly this shape, by propositional logic.
    pub fn logic(&mut self, formula: &Formula, premises: &[&Line]) -> Exported<Line> {
        if let Some(&same) = premises.iter().find(|line| line.formula == *formula) {
            return Ok(same.clone());
        }
        let claim = self.reflector.formula(formula)?;
        let assumed = [!claim.prop].into_iter().chain(premises.iter().map(|line| line.prop)).collect_vec();
        let refutation = refutation(&mut self.reflector.table, &assumed).ok_or(Obstacle::Unmatched)?;
        let steps = premises.iter().map(|line| &line.step).collect_vec();
        Ok(Line { formula: formula.clone(), prop: claim.prop, step: apply!("logic", claim.expr, steps, refutation) })
    }

    /// A proof, by logic, of the formula at every point.
    pub fn valid(&mut self, formula: &Formula, premise: &Line) -> Exported<Expr> {
        Ok(apply!("valid", self.logic(formula, &[premise])?.step))
    }

    /// The last line of a deduction that the kernel has accepted.
    pub fn deduction(&mut self, formulas: &[Formula], steps: &[Step]) -> Exported<Line> {
        let mut proved = Vec::new();
        for step in steps {
            let Done { stated, mut line } = self.step(step, formulas, &proved)?;
            if self.reflector.table.normaliser.prop(&stated)? != line.prop {
                line = self.logic(&stated, &[&line])?;
            }
            proved.push(Done { stated, line });
        }
        proved.pop().map(|last| last.line).ok_or(Obstacle::Unmatched)
    }

    fn step(&mut self, step: &Step, formulas: &[Formula], proved: &[Done]) -> Exported<Done> {
        let (line, stated) = match step {
            Step::Grundy { law, measures, from } => {
                let stated = self.theory.law(law, measures).ok_or(Obstacle::Unmatched)?;
                (self.law(law, measures, &proved[*from].line)?, Some(stated))
            }
            Step::Tabulate { formula, choices, from } => (self.tabulated(formula, choices, &proved[*from].line)?, None),
            Step::Invariant { invariant, from } => {
                let stated = self.theory.bookkeeping(invariant)?.conclusion;
                (self.invariant(invariant, &proved[*from].line)?, Some(stated))
            }
            Step::Obtain { formula, name, conclusion, from } => {
                (self.obtain(formula, name, conclusion, &proved[*from].line)?, None)
            }
            Step::Logic { one_of, from } => {
                let clause = any(one_of.iter().map(|&number| literal(formulas, number)));
                (self.logic(&clause, &from.iter().map(|&place| &proved[place].line).collect_vec())?, None)
            }
            Step::Combine(summands) => (self.combine(summands, formulas)?, None),
            Step::Instance { of, with } => {
                let general = self.logic(&proved[*of].stated, &[&proved[*of].line])?;
                (self.instance(&general, with)?, Some(proved[*of].stated.substitute(with)))
            }
            Step::Induction { claim, measure, instances, from } => {
                let (guarded, measure) = (guard(self.theory, claim)?, guard_term(self.theory, measure)?);
                (self.induction(&guarded, &measure, instances, &proved[*from].line)?, Some(claim.clone()))
            }
            Step::Strategy { strategy, from } => {
                let rules = self.theory.rules(&strategy.game).ok_or(Obstacle::Unmatched)?;
                let verdict = Rules::verdict(&strategy.game, &rules.coordinates(), strategy.losing.clone());
                let stated = rules.position.and(strategy.region.clone()).implies(verdict);
                (self.strategy(rules, strategy, &proved[*from].line)?, Some(stated))
            }
            Step::Play { game, position, bound, from } => {
                (self.play(game, position, bound, &proved[*from].line)?, None)
            }
            Step::Axiom(axiom) => {
                let stated = self.theory.axiom(axiom, self.statement, &mut self.reflector.table.normaliser.budget)?;
                let is_plain = self.reflector.table.normaliser.prop(&stated)? == Prop::TRUE;
                (if is_plain { self.logic(&stated, &[])? } else { self.axiom(axiom)? }, Some(stated))
            }
        };
        Ok(Done { stated: stated.unwrap_or_else(|| line.formula.clone()), line })
    }

    pub fn instance(&mut self, general: &Line, with: &Substitution) -> Exported<Line> {
        let proof = apply!("valid", &general.step, self.reflector.moved(with)?);
        self.at_each_point(guard(self.theory, &general.formula)?.substitute(with), proof)
    }

    fn combine(&mut self, summands: &[Summand], formulas: &[Formula]) -> Exported<Line> {
        let mut products = Vec::new();
        for Summand { times, of } in summands {
            let mut poly: Poly = self.reflector.table.normaliser.poly(times)?;
            let mut product = apply!("multiplier", self.reflector.table.poly(&poly));
            for cited in of.iter().map(|&number| literal(formulas, number)) {
                let Formula::Compare(left, compared, right) = &cited else { return Err(Obstacle::Unmatched) };
                let (sides, difference) = self.reflector.sides(left, right)?;
                self.reflector.spend(2 * poly.terms().len() * difference.terms().len())?;
                poly = poly * difference;
                let prop = self.reflector.formula(&cited)?.prop;
                product =
                    apply!("Signed.times", product, sides, relation(*compared), self.reflector.table.literal(prop));
            }
            products.push(product);
        }
        let total = products.into_iter().reduce(|a, b| apply!("Signed.plus", a, b)).ok_or(Obstacle::Unmatched)?;
        let denied = summands.iter().flat_map(|summand| &summand.of).map(|number| -number.0).unique();
        let denied = denied.map(|number| literal(formulas, Literal(number))).collect_vec();
        let cited: Vec<_> =
            denied.iter().map(|part| self.reflector.formula(part).map(|part| !part.prop)).try_collect()?;
        let (formula, cited) = (any(denied), self.reflector.table.literals(cited));
        let claim = self.reflector.formula(&formula)?;
        Ok(Line { formula, prop: claim.prop, step: apply!("combine", claim.expr, cited, total) })
    }

    fn induction(
        &mut self,
        claim: &Formula,
        measure: &Term,
        instances: &[Substitution],
        from: &Line,
    ) -> Exported<Line> {
        let hypotheses = instances.iter().map(|instance| {
            let smaller = measure.substitute(instance);
            implies(all([smaller.natural(), smaller.below(measure)]), claim.substitute(instance))
        });
        let step = self.valid(&implies(all(hypotheses), claim.clone()), from)?;
        let mut moves = Vec::new();
        for instance in instances {
            moves.push(Local::Point.to(self.reflector.moved(instance)?));
        }
        let proof = apply!("induction", self.reflector.holds(claim)?, self.reflector.meaning(measure)?, moves, step);
        self.given(claim.clone(), proof)
    }
}
