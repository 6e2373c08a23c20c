//! What a theorem says.

use itertools::Itertools;

use super::print::{Level, Printer};
use super::quantifiers::guard;
use super::shape::implies;
use super::tidy::Tidier;
use crate::kernel::{Limit, Theory};
use crate::logic::{Formula, Name, Range};

/// A conjunction of this length gets a line for each part.
const LONG_LINE: usize = 100;

/// For all real values of the variables, the hypotheses give the conclusion.
#[derive(Clone)]
pub(super) struct Statement {
    pub variables: Vec<Name>,
    pub hypotheses: Vec<Formula>,
    pub conclusion: Formula,
}

/// The hypotheses of a range: its domains and conditions, and then that the conditions are defined.
pub(super) struct Premises<'t> {
    variables: Vec<Name>,
    pub hypotheses: Vec<Formula>,
    tidier: Tidier<'t>,
    theory: &'t Theory<'t>,
}

impl<'t> Premises<'t> {
    pub fn new(theory: &'t Theory<'t>, range: &Range) -> Result<Self, Limit> {
        let variables = range.variables.iter().map(|variable| variable.name.clone()).collect();
        let mut premises = Self { variables, hypotheses: Vec::new(), tidier: Tidier::new(theory), theory };
        premises.assume(&range.formula())?;
        premises.assume(&theory.guarded(&range.formula())?)?;
        Ok(premises)
    }

    pub fn assume(&mut self, formula: &Formula) -> Result<(), Limit> {
        self.hypotheses.extend(self.tidier.assume(&guard(self.theory, formula)?)?);
        Ok(())
    }

    /// The part of a side condition that the hypotheses do not say already.
    pub fn tidy(&mut self, formula: &Formula) -> Result<Formula, Limit> {
        self.tidier.tidy(formula)
    }

    /// Any further variable of the conclusion is the index of a series or of a recurrence.
    pub fn give(&self, conclusion: Formula) -> Result<Statement, Limit> {
        let conclusion = guard(self.theory, &conclusion)?;
        let variables = self.variables.iter().cloned().chain(conclusion.free_variables()).unique().collect();
        Ok(Statement { variables, hypotheses: self.hypotheses.clone(), conclusion })
    }
}

impl Statement {
    pub fn matrix(&self) -> Formula {
        self.hypotheses.iter().rev().fold(self.conclusion.clone(), |rest, hypothesis| implies(hypothesis.clone(), rest))
    }

    /// `gap` goes before the conclusion.
    pub fn open(&self, printer: &mut Printer, gap: &str) -> String {
        let hypotheses = self.hypotheses.iter().map(|part| printer.formula(part, Level::Disjunction)).join(" → ");
        let mut conclusion =
            printer.formula(&self.conclusion, if hypotheses.is_empty() { Level::Loose } else { Level::Implication });
        if let (Formula::And(parts), LONG_LINE..) = (&self.conclusion, conclusion.len()) {
            conclusion = parts.iter().map(|part| printer.formula(part, Level::Comparison)).join(&format!(" ∧{gap}"));
        }
        if hypotheses.is_empty() { conclusion } else { format!("{hypotheses} →{gap}{conclusion}") }
    }

    pub fn quantified(&self, printer: &mut Printer, gap: &str) -> String {
        let (bound, open) = (printer.variables(&self.variables, " "), self.open(printer, gap));
        if bound.is_empty() { open } else { format!("∀ {bound} : ℝ, {open}") }
    }
}
