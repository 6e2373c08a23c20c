//! The arbitrary sequences and the assumptions that a theorem takes as arguments.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Exported;
use super::glossary::Glossary;
use super::print::Printer;
use super::statement::{Premises, Statement};
use crate::kernel::{INDEX, Setting, Theory, applied};
use crate::logic::{Arbitrary, Content, Domain, Name, Names, Term};

#[derive(Clone, Default)]
pub(super) struct Givens {
    pub sequences: BTreeMap<Name, String>,
    /// For each sequence of integers, the name of the hypothesis that says so.
    pub integers: BTreeMap<Name, String>,
    kinds: BTreeMap<Name, Arbitrary>,
    /// For each board, the name of its plays.
    pub plays: BTreeMap<Name, String>,
    /// By place.
    pub assumptions: BTreeMap<usize, Hypothesis>,
}

#[derive(Clone)]
pub(super) struct Hypothesis {
    pub name: String,
    pub statement: Statement,
}

impl Givens {
    /// All those of a problem.
    pub fn new(theory: &Theory, glossary: &mut Glossary) -> Self {
        let whole = theory.problem.sequences.iter().filter(|(_, kind)| kind.domain != Domain::Real);
        let integers = whole.map(|(name, _)| (name.clone(), glossary.identifiers.declare(&format!("{name}_integer"))));
        let (integers, kinds) = (integers.collect(), theory.problem.sequences.clone());
        let mut givens = Self { integers, kinds, sequences: glossary.sequences.clone(), ..Self::default() };
        givens.plays = glossary.boards.iter().map(|(name, board)| (name.clone(), board.play.clone())).collect();
        for (place, written) in theory.problem.statements.iter().enumerate() {
            // A statement that rests on one that is missing here is left out.
            if let Ok(Some(statement)) = assumption(theory, place) {
                let name = glossary.identifiers.declare(&format!("assumption{}", written.line));
                givens.assumptions.insert(place, Hypothesis { name, statement });
            }
        }
        givens
    }

    /// Those that one statement rests on.
    pub fn of(&self, theory: &Theory, statement: usize) -> Option<Self> {
        let (Setting { sequences, assumptions }, mut own) = (theory.setting(statement), self.clone());
        let contents =
            assumptions.iter().chain([&statement]).flat_map(|&place| &theory.problem.statements[place].content);
        let named: Names = contents.flat_map(|content| applied(&content.formula())).collect();
        own.plays.retain(|name, _| named.contains(name));
        own.sequences.retain(|name, _| sequences.contains(name));
        own.integers.retain(|name, _| sequences.contains(name));
        own.assumptions.retain(|place, _| assumptions.contains(place));
        (own.assumptions.len() == assumptions.len()).then_some(own)
    }

    pub fn hypotheses(&self) -> Vec<Hypothesis> {
        let integers = self.integers.iter().map(|(sequence, name)| {
            let kind = self.kinds[sequence];
            let variables = Vec::from_iter(kind.is_indexed.then(|| Name::from(INDEX)));
            let hypotheses = variables.iter().map(|index| Term::from(index).natural()).collect();
            let conclusion = kind.domain.contains(&kind.term(sequence, Term::variable(INDEX)));
            let statement = Statement { variables, hypotheses, conclusion };
            Hypothesis { name: name.clone(), statement }
        });
        integers.chain(self.assumptions.values().cloned()).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.sequences
            .values()
            .chain(self.plays.values())
            .cloned()
            .chain(self.hypotheses().into_iter().map(|hypothesis| hypothesis.name))
            .collect()
    }

    /// Each comes after a space or a line break.
    pub fn binders(&self, printer: &mut Printer) -> String {
        let sequences = self.sequences.keys().map(|name| printer.glossary.binder(name)).join("");
        let plays = self.plays.keys().map(|name| printer.play_binder(name)).join("");
        let binder =
            |Hypothesis { name, statement }| format!("\n    ({name} : {})", statement.quantified(printer, " "));
        sequences + &plays + &self.hypotheses().into_iter().map(binder).join("")
    }
}

/// An `assume` holds only where it is defined.
fn assumption(theory: &Theory, place: usize) -> Exported<Option<Statement>> {
    let (Ok(Content::Assume { claim, range }), None) = (&theory.problem.statements[place].content, theory.fault(place))
    else {
        return Ok(None);
    };
    let mut premises = Premises::new(theory, range)?;
    premises.assume(&theory.surely(&range.formula())?)?;
    premises.assume(&theory.domain(claim)?)?;
    Ok(Some(premises.give(claim.clone())?))
}
