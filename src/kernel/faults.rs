//! A missing base case in a definition that descends. Soundness
//! does not rest on finding it, so it is enough to try the arguments near the clauses' numerals.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Budget, Evaluator, Failure, Point, Theory, Undefined};
use crate::logic::{Application, Diagnostic, Name, Term};

impl Theory<'_> {
    pub(super) fn try_out(&self, name: &Name) -> Result<(), Diagnostic> {
        let function = &self.functions[name];
        if function.cycle.is_empty() {
            return Ok(());
        }
        let arity = function.cases[0].clause.patterns.len();
        let mut samples = BTreeSet::from_iter(0..if arity == 1 { 8 } else { 4 });
        for case in &function.cases {
            case.matches.walk(&mut |term| {
                let near = term.as_rational().and_then(|x| x.floor().to_i64()).filter(|x| (0..1 << 40).contains(x));
                samples.extend(near.into_iter().flat_map(|x| x..=x + 1));
            });
        }
        let mut evaluator = Evaluator::new(self, Budget::new(200_000));
        for values in itertools::repeat_n(&samples, arity).multi_cartesian_product().take(400) {
            let all = values.iter().map(|&&x| x).chain(std::iter::repeat(2));
            let point: Point = function.formals.iter().cloned().zip(all.map(Into::into)).collect();
            let mut fitting = function.cases.iter().filter(|case| evaluator.truth(&case.matches, &point) == Ok(true));
            let Some(first) = fitting.next() else { continue };
            let span = |statement: usize| self.problem.span(statement);
            let shown = if arity == 0 { name.to_string() } else { format!("{name}({})", values.iter().format(", ")) };
            let (arguments, parameters) = function.formals.split_at(arity);
            let terms = |names: &[Name]| names.iter().map(Term::from).collect();
            let call = Application { name: name.clone(), arguments: terms(arguments), parameters: terms(parameters) };
            if let Err(Failure::Undefined(Undefined::OutsideDefinition(missing))) =
                evaluator.value(&Term::Apply(call.into()), &point)
                && function.cycle.contains(&missing)
            {
                let is_divided = |part: &Term| matches!(part, Term::Apply(call) if call.arguments.iter().any(|x| matches!(x, Term::Div(..))));
                let help = match first.body.contains(is_divided) {
                    true => "round an argument that may be a fraction, as in `floor(n/2)` or `ceil(n/2)`".to_owned(),
                    false => {
                        format!("add a base case such as `let {shown} = 1`, or start this clause later with `for`")
                    }
                };
                return Err(Diagnostic::new(format!("the recurrence `{name}` does not reach a base case"))
                    .label(span(first.clause.statement), format!("`{shown}` needs a value that no clause gives"))
                    .help(help));
            }
        }
        Ok(())
    }
}
