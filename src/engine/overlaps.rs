//! Two clauses of a definition must not both apply, unless they agree.

use itertools::Itertools;

use super::Task;
use super::meaning::point_text;
use crate::kernel::{Case, Function, Goal};
use crate::logic::{Diagnostic, Domain, Formula, Name, Pattern, Range, Term, Variable, is_whole_letter};
use crate::solver::refute;

impl Task<'_, '_> {
    /// What is wrong between this clause of `name` and one above it. A clause with more numerals simply wins.
    pub(super) fn overlap(&self, name: &Name) -> Option<Diagnostic> {
        let function = self.theory.function(name)?;
        let own = function.cases.iter().find(|case| case.clause.statement == self.statement)?;
        let may_meet = |other: &&Case| {
            let mut patterns = own.clause.patterns.iter().zip(&other.clause.patterns);
            other.clause.statement < self.statement
                && !patterns.any(|pair| matches!(pair, (Pattern::Numeral(a), Pattern::Numeral(b)) if a != b))
                && other.clause.variable_count() == own.clause.variable_count()
        };
        function.cases.iter().filter(may_meet).find_map(|other| self.clash(name, function, own, other))
    }

    fn clash(&self, name: &Name, function: &Function, own: &Case, other: &Case) -> Option<Diagnostic> {
        let variable = |name: &Name| {
            let declared = own.clause.guard.domain(name).or(other.clause.guard.domain(name));
            let is_whole = is_whole_letter(name) && declared != Some(Domain::Real);
            Variable { name: name.clone(), domain: if is_whole { Domain::Integer } else { Domain::Real } }
        };
        let variables = function.formals.iter().map(variable).collect();
        let range = Range { variables, conditions: own.matches.and(other.matches.clone()).conjuncts() };
        let apart = Goal { claim: Formula::Truth(false), range };
        let agree = Goal { claim: own.body.equals(&other.body), ..apart.clone() };
        let mut found = refute::at_a_glance(self.context(), &agree);
        if found.is_err() {
            if own.body == other.body || self.proves(&apart) || self.proves(&agree) {
                return None;
            }
            found = refute::briefly(self.context(), &agree).or_else(|_| refute::thoroughly(self.context(), &agree));
        }
        let message = match found.ok().and_then(|found| found.answer.point().cloned()) {
            Some(mut at) => {
                let formals = &function.formals[..own.clause.patterns.len()];
                let arguments = formals.iter().filter_map(|formal| at.remove(formal)).collect::<Vec<Term>>();
                let place = if at.is_empty() { String::new() } else { format!(" where {}", point_text(&at)) };
                format!("two clauses both define `{name}({})`{place}", arguments.iter().join(", "))
            }
            None => {
                format!("two clauses of `{name}` may overlap: no proof was found that they do not, or that they agree")
            }
        };
        let span = self.theory.problem.statements[other.clause.statement].span;
        let fault = self.diagnostic(message, "this clause applies").label(span, "and so does this one");
        Some(fault.help("remove one, or separate them with `for` conditions"))
    }
}
