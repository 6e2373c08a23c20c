//! The user's own proof of a `prove` statement.

use super::parameters::Parameters;
use super::resolve::Resolved;
use super::{Diagnostic, Formula, Name, Names, Range, Span, Term};

/// A stretch of the source, and the line that a message about it names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub span: Span,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct WrittenProof {
    /// From the word `proof` up to the first brace.
    pub heading: Place,
    pub plan: Plan,
    pub steps: Vec<ProofStep>,
}

#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Direct,
    /// The claim is assumed at this variable, and shown at the next value.
    Induction(Name),
    /// The claim is assumed wherever this measure is smaller.
    Strong(Term),
}

#[derive(Clone, Debug)]
pub(crate) enum ProofStep {
    /// The links of a chain, each starting where the last ended; or a single formula.
    Have(Vec<(Place, Formula)>),
    Case(Place, Formula, Vec<ProofStep>),
    /// At most one, in the outermost block of an induction.
    Base(Place, Vec<ProofStep>),
    /// A name for the rest of the block, where it is written as a variable.
    Let(Place, Name, Term),
    /// A move in a game, by where it lands.
    Move(Place, Vec<Term>),
    /// A move in a game, by the values of its choices.
    Take(Place, Vec<(Name, Term)>),
}

impl WrittenProof {
    /// Passes parameters to the applications, and rejects any variable that the claim does not have.
    pub(super) fn complete(&mut self, parameters: &Parameters, range: &Range) -> Resolved<()> {
        let names = range.variables.iter().map(|variable| variable.name.clone()).collect();
        match &mut self.plan {
            Plan::Direct => {}
            Plan::Induction(name) => check_known(self.heading, [name.clone()].into(), &names)?,
            Plan::Strong(measure) => {
                *measure = parameters.term(measure);
                check_known(self.heading, measure.free_variables(), &names)?;
            }
        }
        complete(&mut self.steps, parameters, names)
    }
}

fn complete(steps: &mut [ProofStep], parameters: &Parameters, mut names: Names) -> Resolved<()> {
    let formula = |place: Place, formula: &mut Formula, names: &Names| {
        *formula = parameters.formula(formula);
        check_known(place, formula.free_variables(), names)
    };
    let term = |place: Place, term: &mut Term, names: &Names| {
        *term = parameters.term(term);
        check_known(place, term.free_variables(), names)
    };
    for step in steps {
        match step {
            ProofStep::Have(links) => links.iter_mut().try_for_each(|(place, link)| formula(*place, link, &names))?,
            ProofStep::Case(place, condition, inner) => {
                formula(*place, condition, &names)?;
                complete(inner, parameters, names.clone())?;
            }
            ProofStep::Base(_, inner) => complete(inner, parameters, names.clone())?,
            ProofStep::Let(place, name, value) => {
                term(*place, value, &names)?;
                if !names.insert(name.clone()) {
                    return Err(Diagnostic::new(format!("`{name}` already has a meaning in this proof"))
                        .label(place.span, "named again")
                        .help("pick another letter; to suppose that a variable has some value, use `case`"));
                }
            }
            ProofStep::Move(place, target) => target.iter_mut().try_for_each(|x| term(*place, x, &names))?,
            ProofStep::Take(place, choices) => choices.iter_mut().try_for_each(|(_, x)| term(*place, x, &names))?,
        }
    }
    Ok(())
}

fn check_known(place: Place, used: Names, known: &Names) -> Resolved<()> {
    let Some(stray) = used.difference(known).next() else { return Ok(()) };
    Err(Diagnostic::new(format!("`{stray}` is not a variable of the claim"))
        .label(place.span, format!("`{stray}` has no value"))
        .help(format!("keep to the claim's own letters, or first say what it stands for: `let {stray} = ...`")))
}
