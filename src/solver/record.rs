//! Inferences as the search makes them, and the writing out of those that a proof needs.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Lemma, Prover, Search};
use crate::algebra::Poly;
use crate::kernel::{Axiom, Literal, Node, Proof, Prop, Step, Summand};
use crate::logic::Formula;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct LineId(pub usize);

/// `times` multiplied by the polynomials of some comparisons.
#[derive(Clone, Debug)]
pub(super) struct Multiple {
    pub times: Poly,
    pub of: Vec<Prop>,
}

/// Most are never used, so they stay in normal form until the proof is written.
pub(super) enum Inference {
    Logic {
        one_of: Vec<Prop>,
        from: Vec<LineId>,
    },
    /// A formula, as written, by logic from these lines.
    Conclude(Formula, Vec<LineId>),
    Combine(Vec<Multiple>),
    Integer(Poly),
    Axiom(Axiom),
    /// A whole proof, which stands for its last step.
    Import {
        formulas: Vec<Formula>,
        steps: Vec<Step>,
    },
    From(LineId, Formula, Box<dyn Fn(usize) -> Step>),
}

impl Inference {
    pub fn premises(&self) -> &[LineId] {
        match self {
            Self::Logic { from, .. } | Self::Conclude(_, from) => from,
            Self::From(premise, ..) => std::slice::from_ref(premise),
            Self::Combine(_) | Self::Integer(_) | Self::Axiom(_) | Self::Import { .. } => &[],
        }
    }
}

/// The step as it reads once so many formulas and steps are put before its proof.
pub(super) fn moved(mut step: Step, formulas: i32, steps: usize) -> Step {
    let shift = |literal: &mut Literal| literal.0 += literal.0.signum() * formulas;
    match &mut step {
        Step::Logic { one_of, from } => {
            one_of.iter_mut().for_each(shift);
            from.iter_mut().for_each(|place| *place += steps);
        }
        Step::Combine(summands) => summands.iter_mut().flat_map(|summand| &mut summand.of).for_each(shift),
        Step::Instance { of: from, .. }
        | Step::Induction { from, .. }
        | Step::Obtain { from, .. }
        | Step::Strategy { from, .. }
        | Step::Grundy { from, .. }
        | Step::Tabulate { from, .. }
        | Step::Invariant { from, .. }
        | Step::Play { from, .. } => *from += steps,
        Step::Axiom(_) => {}
    }
    step
}

struct Writer<'a, 't> {
    prover: &'a Prover<'t>,
    formulas: Vec<Formula>,
    literals: FxHashMap<Prop, i32>,
}

impl Writer<'_, '_> {
    fn list(&mut self, formula: Formula) -> i32 {
        self.formulas.push(formula);
        self.formulas.len() as i32
    }

    fn literal(&mut self, prop: Prop) -> Literal {
        if !self.literals.contains_key(&prop) {
            let positive = if prop.is_negated() { !prop } else { prop };
            let number = self.list(self.prover.formula(positive));
            self.literals.extend([(positive, number), (!positive, -number)]);
        }
        Literal(self.literals[&prop])
    }

    /// A conclusion has often just been listed, as what a case denies.
    fn conclusion(&mut self, formula: &Formula) -> Literal {
        let denial = !formula.clone();
        if let Some(back) = self.formulas.iter().rev().take(256).position(|listed| *listed == denial) {
            return Literal(-((self.formulas.len() - back) as i32));
        }
        let listed = self.formulas.iter().rev().take(64).position(|listed| listed == formula);
        Literal(listed.map(|back| (self.formulas.len() - back) as i32).unwrap_or_else(|| self.list(formula.clone())))
    }
}

impl Prover<'_> {
    /// A test of whether the proof of `last` uses a lemma.
    pub fn ancestry(&self, last: &Lemma) -> impl Fn(&Lemma) -> bool + use<> {
        let needed = self.needed(last.line, &[]);
        move |lemma| needed.get(lemma.line.0) == Some(&true)
    }

    /// What a line states. A clause is left unwritten.
    pub(super) fn lemma_at(&mut self, line: LineId) -> Search<Lemma> {
        let formula = match &self.lines[line.0] {
            Inference::Logic { one_of, .. } => Err(one_of.clone()),
            Inference::Combine(multiples) => Err(multiples.iter().flat_map(|x| &x.of).map(|&x| !x).unique().collect()),
            Inference::Conclude(formula, _) | Inference::From(_, formula, _) => Ok(formula.clone()),
            Inference::Integer(poly) => Ok(self.axiom(Axiom::Integer(self.term(poly)))?.formula),
            Inference::Axiom(axiom) => Ok(self.axioms[axiom].formula.clone()),
            Inference::Import { .. } => Ok(Formula::Truth(true)),
        };
        Ok(match formula {
            Ok(formula) => Lemma { prop: self.normaliser.prop(&formula)?, formula, line },
            Err(clause) => Lemma { prop: self.normaliser.any(clause), formula: Formula::Truth(true), line },
        })
    }

    fn needed(&self, last: LineId, others: &[LineId]) -> Vec<bool> {
        let end = others.iter().fold(last, |end, &line| end.max(line));
        let mut needed = vec![false; end.0 + 1];
        for line in others.iter().chain([&last]) {
            needed[line.0] = true;
        }
        for line in (0..=end.0).rev() {
            if needed[line] {
                self.lines[line].premises().iter().for_each(|premise| needed[premise.0] = true);
            }
        }
        needed
    }

    /// The steps behind `last` and behind the displayed lemmas.
    pub(super) fn write(&self, last: LineId) -> Proof {
        let needed = self.needed(last, &self.shown);
        let mut writer = Writer { prover: self, formulas: Vec::new(), literals: FxHashMap::default() };
        let (mut steps, mut places) = (Vec::new(), vec![0; needed.len()]);
        let mut integers = FxHashMap::default();
        for (line, inference) in self.lines.iter().enumerate().filter(|(line, _)| needed.get(*line) == Some(&true)) {
            places[line] = steps.len();
            let from = inference.premises().iter().map(|premise| places[premise.0]).collect::<Vec<_>>();
            let step = match inference {
                Inference::Import { formulas, steps: own } => {
                    let (first_formula, first_step) = (writer.formulas.len() as i32, steps.len());
                    steps.extend(own.iter().map(|step| moved(step.clone(), first_formula, first_step)));
                    writer.formulas.extend(formulas.iter().cloned());
                    places[line] = steps.len() - 1;
                    continue;
                }
                Inference::Logic { one_of, .. } => {
                    Step::Logic { one_of: one_of.iter().map(|&prop| writer.literal(prop)).collect(), from }
                }
                Inference::Conclude(formula, _) => Step::Logic { one_of: vec![writer.conclusion(formula)], from },
                Inference::Combine(multiples) => {
                    Step::Combine(Vec::from_iter(multiples.iter().map(|multiple| Summand {
                        times: self.term(&multiple.times),
                        of: multiple.of.iter().map(|&prop| writer.literal(prop)).collect(),
                    })))
                }
                Inference::Integer(poly) => {
                    places[line] = *integers.entry(poly).or_insert(steps.len());
                    if places[line] < steps.len() {
                        continue;
                    }
                    Step::Axiom(Axiom::Integer(self.term(poly)))
                }
                Inference::Axiom(axiom) => Step::Axiom(axiom.clone()),
                Inference::From(.., build) => build(from[0]),
            };
            steps.push(step);
        }
        // A proof ends with its goal, also where working was written after that.
        if let Inference::Conclude(goal, _) = &self.lines[last.0]
            && needed.len() > last.0 + 1
        {
            steps.push(Step::Logic { one_of: vec![writer.conclusion(goal)], from: vec![places[last.0]] });
        }
        Proof::Deduction { formulas: writer.formulas, steps }
    }

    /// A formula whose normal form is `prop`. A comparison has its polynomial on the left and 0 on the right.
    pub fn formula(&self, prop: Prop) -> Formula {
        use crate::logic::Property::{Integer, Prime, Square};
        let node = self.normaliser.node(prop);
        if let Node::And(_) = node {
            let written = self.written.get(&prop).cloned().or_else(|| self.written.get(&!prop).map(|x| !x.clone()));
            if let Some(formula) = written.filter(|_| prop.place() > 0) {
                return formula;
            }
        }
        let positive = match node {
            Node::And(parts) if parts.is_empty() => Formula::Truth(true),
            Node::And(parts) => Formula::And(parts.iter().map(|&part| self.formula(part)).collect()),
            Node::NonNegative(p) => self.term(p).at_least(0),
            Node::Zero(p) => self.term(p).equals(0),
            Node::Integer(p) => Formula::Is(self.term(p), Integer),
            Node::Prime(p) => Formula::Is(self.term(p), Prime),
            Node::Square(p) => Formula::Is(self.term(p), Square),
            Node::Exists(..) => self.normaliser.quantified[&if prop.is_negated() { !prop } else { prop }].clone(),
            Node::Outcome(parts, outcome) => {
                outcome.of(&Vec::from_iter(parts.iter().map(|(game, position)| crate::logic::Position {
                    game: game.clone(),
                    coordinates: position.iter().map(|x| self.term(x)).collect(),
                })))
            }
        };
        if prop.is_negated() { !positive } else { positive }
    }
}
