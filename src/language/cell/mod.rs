//! A student's answer. It is read alone, among the names that its question can see, so it cannot change the question.

mod dates;
pub(crate) mod spelling;

use itertools::Itertools;

pub(crate) use dates::{is_date, is_day_count};

use super::argument::Cursor;
use super::doubts::{check_supported, check_tilde};
pub(crate) use super::mistakes::excerpt;
use super::parameters::Parameters;
use super::read::read;
use super::resolve::{Resolved, Resolver};
use super::scope::Scope;
use super::surface::{Expr, Form, Surface};
use super::{Diagnostic, Formula, Problem, Range, Reading, Term, WrittenProof};

/// What stands before a proof when it is read. The places in the proof count from the start of this.
pub(crate) const PROOF_LEAD: &str = "prove 0 = 0 ";

/// The statement at `place`, with the variables that an answer to it may use.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'p> {
    pub problem: &'p Problem,
    pub place: usize,
    pub range: &'p Range,
    /// Whether the cell had its mathematics between dollar signs.
    pub is_latex: bool,
}

fn not_alone() -> Diagnostic {
    Diagnostic::new("a cell holds one answer and nothing more")
}

impl Reader<'_> {
    pub fn term(self, text: &str) -> Resolved<Term> {
        let term = self.expression(text, |resolver, expr| resolver.term(expr))?;
        Ok(Parameters::known(self.problem).term(&term))
    }

    pub fn formula(self, text: &str) -> Resolved<Formula> {
        let formula = self.expression(text, |resolver, expr| {
            resolver.is_in_claim = true;
            resolver.formula(expr)
        })?;
        Ok(Parameters::known(self.problem).formula(&formula))
    }

    /// `source` is `PROOF_LEAD` and a block.
    pub fn proof(self, source: &str) -> Resolved<WrittenProof> {
        let mut proof = self.resolve(source, |resolver, surface| {
            (resolver.sees_parameters, resolver.is_in_claim) = (true, true);
            let argument = surface.proof.as_ref().filter(|argument| argument.heading.start == PROOF_LEAD.len());
            resolver.proof(argument.ok_or_else(not_alone)?, Cursor { offset: 0, line: 1 })
        })?;
        proof.complete(&Parameters::known(self.problem), self.range).map(|()| proof)
    }

    fn expression<T>(
        self,
        text: &str,
        resolve: impl for<'a> FnOnce(&mut Resolver<'a>, &Expr<'a>) -> Resolved<T>,
    ) -> Resolved<T> {
        if text.contains('#') {
            return Err(Diagnostic::new("`#` has no meaning in an answer"));
        }
        if self.range.domain("x").is_none() && spelling::has_cross(text) {
            return Err(Diagnostic::new("`x` may be a letter or a times sign; write `*` to multiply"));
        }
        let text = spelling::with_powers_apart(text, self.range);
        let source = if self.is_latex { format!("compute ${text}$") } else { format!("compute {text}") };
        self.resolve(&source, |resolver, surface| match &surface.form {
            Form::Compute(expr) => resolve(resolver, expr),
            _ => Err(not_alone()),
        })
    }

    fn resolve<T>(
        self,
        source: &str,
        resolve: impl for<'a> FnOnce(&mut Resolver<'a>, &'a Surface<'a>) -> Resolved<T>,
    ) -> Resolved<T> {
        let chunk = read(source, &[], Reading::Current).into_iter().flatten().exactly_one().map_err(|_| not_alone())?;
        let scope = Scope::above(self.problem, self.place);
        // The reasons in a proof may have any words.
        if !source.starts_with(PROOF_LEAD) {
            check_supported(source, chunk.span, &scope)?;
        }
        let mut surface = chunk.surface?;
        check_tilde(source, chunk.span, surface.is_latex)?;
        let variables = self.range.variables.iter().map(|variable| &*variable.name);
        surface.alone.extend(variables.clone());
        let mut resolver = Resolver::new(source, &scope, &surface);
        resolver.bound.extend(variables);
        resolve(&mut resolver, &surface)
    }
}
