//! Turns a `table` statement into one `derive` for each row, so that the kernel needs no rule for tables.

use std::sync::Arc;

use itertools::Itertools;

use super::resolve::{Mentions, Resolved};
use super::scope::{Kind, Scope, Use};
use super::{
    Builtin, Content, Diagnostic, Domain, Formula, Method, Name, Property, Range, Reading, Row, Span, Substitution,
    Table, Term, Variable,
};

const ROW_LIMIT: usize = 1000;
/// The most values, and parts of conditions, that are looked at to find the rows.
const STEP_LIMIT: u32 = 1_000_000;
/// How many constants may stand between a bound and its value.
const DEPTH_LIMIT: u32 = 200;

/// A `table` statement as it was written.
pub(super) struct Family {
    pub term: Term,
    /// It lists only the declared variables.
    pub range: Range,
    /// Every variable, with its kind. Empty if none was inferred.
    pub inferred: Vec<Variable>,
    pub method: Option<Method>,
}

/// A variable that takes a value in each row, from a condition `name in low..high`.
struct Axis {
    name: Name,
    low: Term,
    high: Term,
    is_natural: bool,
}

impl Family {
    /// The rows, in ascending order of the row variables as they were written.
    pub fn rows(&self, scope: &Scope, mentions: &Mentions, span: Span) -> Resolved<Arc<Table>> {
        let (mut axes, mut others) = (Vec::<Axis>::new(), Vec::new());
        let is_axis = |axes: &[Axis], name: &Name| axes.iter().any(|axis| axis.name == *name);
        for condition in self.range.conditions.iter().flat_map(Formula::conjuncts) {
            match condition {
                Formula::In { value: Term::Variable(name), low, high }
                    if !is_axis(&axes, &name) && (&low + &high).free_variables().iter().all(|v| is_axis(&axes, v)) =>
                {
                    let unstated = if scope.reading == Reading::Current { Domain::Integer } else { Domain::Natural };
                    let is_natural = self.range.domain(&name).unwrap_or(unstated) == Domain::Natural;
                    axes.push(Axis { name, low, high, is_natural });
                }
                _ => others.push(condition),
            }
        }
        if axes.is_empty() {
            return Err(Diagnostic::new("a table needs a variable with a first and a last value")
                .label(span, "no variable numbers its rows")
                .help("give one as in `for k in 1..10`, or use `derive` for a single formula"));
        }
        let variables = axes.iter().map(|axis| axis.name.clone()).collect_vec();
        check_arguments(scope, mentions, &variables)?;
        let chooses = |condition: &Formula| condition.free_variables().iter().all(|name| variables.contains(name));
        let (filters, conditions): (Vec<_>, _) = others.into_iter().partition(chooses);
        let mut grid = Grid { scope, span, filter: Formula::all(filters), points: Vec::new(), steps: 0, depth: 0 };
        grid.fill(&axes, &mut Vec::new())?;
        if grid.points.is_empty() {
            return Err(Diagnostic::new("this table has no rows")
                .label(span, "no value meets the conditions")
                .help("a range runs upwards"));
        }
        Ok(Arc::new(Table {
            term: self.term.clone(),
            range: self.range.clone(),
            conditions,
            variables,
            points: grid.points,
        }))
    }

    /// The statement that a row stands for.
    pub fn derivation(&self, row: &Row) -> Content {
        let values: Substitution = row.point().map(|(name, value)| (name.clone(), value.into())).collect();
        let known = if self.inferred.is_empty() { &self.range.variables } else { &self.inferred };
        let variables = known.iter().filter(|v| !values.contains_key(&v.name)).cloned().collect();
        let conditions = row.table.conditions.iter().map(|condition| condition.substitute(&values)).collect();
        Content::Derive {
            term: self.term.substitute(&values),
            range: Range { variables, conditions },
            method: self.method,
        }
    }
}

/// A parameter of a definition is not written, so a row could not show the value that it takes.
fn check_arguments(scope: &Scope, mentions: &Mentions, variables: &[Name]) -> Resolved<()> {
    for Use { name, entry, usage } in scope.reached(&mentions.definitions) {
        if let Some(hidden) = entry.parameters.iter().find(|parameter| variables.contains(parameter)) {
            return Err(Diagnostic::new(format!("the rows of a table cannot set the variable `{hidden}` of `{name}`"))
                .label(usage, format!("`{hidden}` is not among its arguments"))
                .help(format!("make `{hidden}` an argument of `{name}`")));
        }
    }
    Ok(())
}

/// The values given so far.
type Point = Vec<(Name, i64)>;

/// Finds the rows. It knows only small whole numbers: the kernel's evaluator needs a finished problem.
struct Grid<'s> {
    scope: &'s Scope<'s>,
    span: Span,
    filter: Formula,
    points: Vec<Vec<i64>>,
    steps: u32,
    depth: u32,
}

impl Grid<'_> {
    fn fill(&mut self, axes: &[Axis], point: &mut Point) -> Resolved<()> {
        let Some((axis, inner)) = axes.split_first() else {
            if self.truth(&self.filter.clone(), point).ok_or_else(|| self.unworkable(&self.filter))? {
                self.points.push(point.iter().map(|(_, value)| *value).collect());
            }
            return if self.points.len() > ROW_LIMIT { Err(self.too_long()) } else { Ok(()) };
        };
        if point.len() >= DEPTH_LIMIT as usize {
            return Err(super::mistakes::too_deep(self.span));
        }
        let mut bound = |term| self.value(term, point).ok_or_else(|| self.unworkable(term));
        let (low, high) = (bound(&axis.low)?, bound(&axis.high)?);
        for value in if axis.is_natural { low.max(0) } else { low }..=high {
            point.push((axis.name.clone(), value));
            self.fill(inner, point)?;
            point.pop();
        }
        Ok(())
    }

    fn too_long(&self) -> Diagnostic {
        Diagnostic::new(format!("this table is past the limit of {ROW_LIMIT} rows"))
            .label(self.span, "too many rows")
            .help("narrow the range; `gnomon table` prints long tables of power sums and Bernoulli numbers")
    }

    fn unworkable(&self, part: &impl ToString) -> Diagnostic {
        if self.steps > STEP_LIMIT {
            return Diagnostic::new(format!("finding the rows is past the limit of {STEP_LIMIT} steps"))
                .label(self.span, "too many values to try")
                .help("narrow the range");
        }
        Diagnostic::new(format!("`{}` cannot choose the rows of a table", super::mistakes::excerpt(&part.to_string())))
            .label(self.span, "its rows cannot be listed")
            .help("use whole numbers of up to 18 digits, constants, `+ - * ^ mod`, `min`, `max` and `gcd`")
    }

    fn spend(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps <= STEP_LIMIT).then_some(())
    }

    fn value(&mut self, term: &Term, point: &Point) -> Option<i64> {
        self.spend()?;
        let mut value = |term: &Term| self.value(term, point);
        match term {
            Term::Number(x) => x.to_i64(),
            Term::Variable(name) => point.iter().find(|(own, _)| own == name).map(|(_, value)| *value),
            Term::Add(terms) => terms.iter().try_fold(0i64, |sum, term| sum.checked_add(value(term)?)),
            Term::Mul(terms) => terms.iter().try_fold(1i64, |product, term| product.checked_mul(value(term)?)),
            Term::Neg(inner) => value(inner)?.checked_neg(),
            Term::Pow(base, exponent) => value(base)?.checked_pow(value(exponent)?.try_into().ok()?),
            Term::Call(function, arguments) => {
                match (function, &arguments.iter().map(value).collect::<Option<Vec<_>>>()?[..]) {
                    (Builtin::Mod, &[a, b @ 1..=i64::MAX]) => Some(a.rem_euclid(b)),
                    (Builtin::Min, &[a, b]) => Some(a.min(b)),
                    (Builtin::Max, &[a, b]) => Some(a.max(b)),
                    (Builtin::Gcd, &[a, b]) => num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
                    _ => None,
                }
            }
            Term::Apply(call) if self.depth < DEPTH_LIMIT => {
                let entry = self.scope.entries.get(&call.name).filter(|entry| entry.kind == Kind::Constant)?;
                let clause = entry.clauses.first().filter(|clause| clause.guard.conditions.is_empty())?;
                self.depth += 1;
                let value = self.value(&clause.body, &Point::new());
                self.depth -= 1;
                value
            }
            _ => None,
        }
    }

    fn truth(&mut self, formula: &Formula, point: &Point) -> Option<bool> {
        self.spend()?;
        let divides = |a: i64, b: i64| b.unsigned_abs().is_multiple_of(a.unsigned_abs());
        let mut value = |term: &Term| self.value(term, point);
        Some(match formula {
            Formula::Truth(truth) => *truth,
            Formula::Quantified(_) => return None,
            Formula::Compare(left, relation, right) => relation.holds(value(left)?.cmp(&value(right)?)),
            Formula::Divides(divisor, multiple) => divides(value(divisor)?, value(multiple)?),
            Formula::Congruent { left, right, modulus } => {
                divides(value(modulus).filter(|m| *m >= 1)?, value(left)?.checked_sub(value(right)?)?)
            }
            Formula::In { value: member, low, high } => (value(low)?..=value(high)?).contains(&value(member)?),
            Formula::Is(term, property) => {
                let n = value(term)?;
                match property {
                    Property::Integer => true,
                    Property::Odd | Property::Even => divides(2, n) == (*property == Property::Even),
                    Property::Square => n.checked_isqrt().is_some_and(|root| root * root == n),
                    Property::Prime => {
                        n >= 2 && self.all(2..=n.isqrt(), |grid, d| grid.spend().map(|()| n % d != 0))?
                    }
                }
            }
            Formula::Not(inner) => !self.truth(inner, point)?,
            Formula::And(parts) => self.all(parts.iter(), |grid, part| grid.truth(part, point))?,
            Formula::Or(parts) => !self.all(parts.iter(), |grid, part| Some(!grid.truth(part, point)?))?,
            Formula::Implies(premise, conclusion) => !self.truth(premise, point)? || self.truth(conclusion, point)?,
            Formula::Iff(left, right) => self.truth(left, point)? == self.truth(right, point)?,
            Formula::Outcome { .. } | Formula::SumOutcome(..) => return None,
        })
    }

    /// Stops at the first item that fails or has no answer.
    fn all<T>(&mut self, items: impl Iterator<Item = T>, test: impl Fn(&mut Self, T) -> Option<bool>) -> Option<bool> {
        items.map(|item| test(self, item)).find(|outcome| *outcome != Some(true)).unwrap_or(Some(true))
    }
}
