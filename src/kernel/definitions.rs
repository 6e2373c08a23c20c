//! The user's definitions as functions. A recurrence is admitted only if it descends, so
//! unfolding can never prove a falsehood.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Atom, Budget, Evaluator, Limit, Normaliser, Point, Theory};
use crate::algebra::{Number, Poly};
use crate::logic::{
    Application, Builtin, Clause, Definition, Diagnostic, Formula, Name, Names, Operator, Pattern, Series,
    Substitution, Term, fresh_name,
};

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// The names that the cases give to the arguments, followed by the parameters.
    pub formals: Vec<Name>,
    /// In order of precedence.
    pub cases: Vec<Case>,
    /// The functions that call this one and are called by it; empty unless it is recursive.
    pub cycle: Vec<Name>,
    /// The argument on which a recurrence descends.
    pub index: Option<usize>,
    /// The place of the first case for each list of numerals that is a clause's whole left side.
    listed: FxHashMap<Vec<Number>, usize>,
}

impl Function {
    /// The cases, without the leading ones whose numerals are not these arguments.
    pub(super) fn cases_for(&self, arguments: &[Number]) -> &[Case] {
        let general = || self.cases.partition_point(|case| case.clause.variable_count() == 0);
        let first = self.listed.get(&arguments[..self.cases[0].clause.patterns.len()]);
        &self.cases[first.copied().unwrap_or_else(general)..]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub clause: Clause,
    /// The clause fits the arguments.
    pub matches: Formula,
    pub body: Term,
    /// That each case does not match. Those before `place` have precedence.
    misses: Arc<[Formula]>,
    pub(super) place: usize,
}

impl Case {
    /// It fits, and no clause of higher precedence does. For all cases together, the size is quadratic.
    pub fn applies(&self) -> Formula {
        Formula::all([&self.matches].into_iter().chain(&self.misses[..self.place]).cloned())
    }
}

/// The user's functions that a clause names.
pub(super) fn callees(clause: &Clause) -> Names {
    applied(&Formula::all(clause.guard.conditions.iter().cloned().chain([clause.body.integer()])))
}

pub(crate) fn applied(formula: &Formula) -> Names {
    let mut names = Names::new();
    formula.walk(&mut |term| {
        if let Term::Apply(call) = term {
            names.insert(call.name.clone());
        }
    });
    names
}

impl Clause {
    pub fn variable_count(&self) -> usize {
        self.patterns.iter().filter(|pattern| matches!(pattern, Pattern::Variable { .. })).count()
    }
}

impl Theory<'_> {
    /// The function that is called, and the values of its formals.
    pub fn instantiate(&self, call: &Application) -> Option<(&Function, Substitution)> {
        let function = self.functions.get(&call.name)?;
        let values = call.arguments.iter().chain(&call.parameters).cloned();
        let fits = call.arguments.len() == function.cases[0].clause.patterns.len()
            && call.arguments.len() + call.parameters.len() == function.formals.len();
        fits.then(|| (function, function.formals.iter().cloned().zip(values).collect()))
    }

    /// The value of a call to a function that is one formula for all arguments.
    pub fn plain_body(&self, call: &Application) -> Option<Term> {
        let (function, values) = self.instantiate(call)?;
        let plain = function.cycle.is_empty() && function.cases[0].matches == Formula::Truth(true);
        plain.then(|| function.cases[0].body.substitute(&values))
    }

    /// Whether the formula names a recurrence, directly or through other definitions.
    pub fn uses_recurrence(&self, formula: &Formula) -> bool {
        applied(formula).iter().any(|name| self.recursive.contains(name))
    }

    /// Admits functions that call each other, once everything else that they call is admitted.
    pub(super) fn define(&mut self, group: &[Name], recursive: bool) -> Result<(), Diagnostic> {
        let problem = self.problem;
        let first = &problem.definitions[&group[0]].clauses[0];
        let fault = |clause: &Clause, message: String| {
            Diagnostic::new(message).label(problem.span(clause.statement), "in this clause")
        };
        for clause in group.iter().flat_map(|name| &problem.definitions[name].clauses) {
            let guard = clause.guard.formula();
            // Games are built on functions, so no position is known yet.
            if !guard.and(clause.body.integer()).positions().is_empty() {
                return Err(fault(clause, "a `let` cannot use the outcome of a game".into()));
            }
            // A bound variable could pass for the index, and no formula says where a recurrence is undefined.
            let body = clause.body.integer();
            let quantified = body.all_literals().into_iter().filter(|x| matches!(x, Formula::Quantified(_)));
            let guard = guard.and(Formula::all(quantified.cloned()));
            if self.uses_recurrence(&guard) || applied(&guard).iter().any(|name| group.contains(name)) {
                return Err(fault(clause, "the conditions of a `let` cannot use a recurrence".into()));
            }
        }
        let arity = group.iter().map(|name| problem.definitions[name].clauses[0].patterns.len()).min().unwrap_or(0);
        let indices = if recursive { (0..arity).map(Some).collect() } else { vec![None] };
        let mut culprit = first.clone();
        for index in indices {
            let build =
                |name: &Name| self.compile(&problem.definitions[name], if recursive { group } else { &[] }, index);
            let functions: Vec<_> =
                group.iter().map(build).try_collect().map_err(|limit| fault(first, limit.to_string()))?;
            let ascending = functions.iter().enumerate().find_map(|(place, function)| {
                function.cases.iter().find(|case| recursive && !self.descends(function, case, &group[..place]))
            });
            match ascending {
                Some(case) => culprit = case.clause.clone(),
                None => {
                    self.functions.extend(group.iter().cloned().zip(functions));
                    return Ok(());
                }
            }
        }
        let help = "each call on the right needs a smaller argument than the left has, as in `a(n) = 2a(n-1)`";
        Err(fault(&culprit, format!("the recurrence `{}` does not descend", group[0])).help(help))
    }

    fn compile(&self, definition: &Definition, cycle: &[Name], index: Option<usize>) -> Result<Function, Limit> {
        let general = definition.clauses.iter().max_by_key(|clause| clause.variable_count());
        let mut taken: Names = definition.parameters.iter().cloned().collect();
        let mut formals = Vec::new();
        for pattern in general.iter().flat_map(|clause| &clause.patterns) {
            formals.push(fresh_name(if let Pattern::Variable { name, .. } = pattern { name } else { "n" }, &taken));
            taken.extend(formals.last().cloned());
        }
        let numeral = |clause: &Clause, place: usize| match clause.patterns[place] {
            Pattern::Numeral(value) => Some(i64::from(value)),
            Pattern::Variable { .. } => None,
        };
        // A recurrence starts at its first base case.
        let bases = definition.clauses.iter().filter(|clause| !cycle.iter().any(|name| callees(clause).contains(name)));
        let start = index.and_then(|index| bases.map(|clause| numeral(clause, index).unwrap_or(0)).min());
        let (mut cases, mut listed) = (Vec::new(), FxHashMap::default());
        for clause in definition.clauses.iter().sorted_by_key(|clause| clause.variable_count()) {
            let (mut values, mut fits) = (Substitution::new(), Vec::new());
            for (place, (pattern, formal)) in clause.patterns.iter().zip(&formals).enumerate() {
                let formal = Term::from(formal);
                match pattern {
                    Pattern::Numeral(value) => fits.push(formal.equals(i64::from(*value))),
                    Pattern::Variable { name, offset } => {
                        let offset = i64::from(*offset);
                        let counted = index.is_some() && definition.clauses.iter().any(|c| numeral(c, place).is_some());
                        let declared = clause.guard.variables.iter().any(|variable| variable.name == *name);
                        if offset > 0 || index == Some(place) || (counted && !declared) {
                            let least =
                                start.filter(|_| index == Some(place)).map_or(offset, |start| start.max(offset));
                            fits.extend([formal.integer(), formal.at_least(least)]);
                        }
                        values.insert(name.clone(), formal - offset);
                    }
                }
            }
            let matches = Formula::all(fits).and(self.condition(&clause.guard.formula())?.substitute(&values));
            if let Some(numerals) = (0..formals.len()).map(|place| numeral(clause, place).map(Number::from)).collect() {
                listed.entry(numerals).or_insert(cases.len());
            }
            let (body, place) = (clause.body.substitute(&values), cases.len());
            // Where a condition uses a recurrence, its clauses are not looked into.
            if !cycle.is_empty() && self.exactly(&body.integer()) == Err(Limit::Gaps) {
                return Err(Limit::Gaps);
            }
            cases.push(Case { clause: clause.clone(), matches, body, misses: Arc::default(), place });
        }
        let misses: Arc<[Formula]> = cases.iter().map(|case| !case.matches.clone()).collect();
        cases.iter_mut().for_each(|case| case.misses = misses.clone());
        formals.extend(definition.parameters.iter().cloned());
        Ok(Function { formals, cases, cycle: cycle.to_vec(), index, listed })
    }

    /// Whether each call within the cycle has a smaller index, or the same and goes to an `earlier` function.
    fn descends(&self, function: &Function, case: &Case, earlier: &[Name]) -> bool {
        let Some(place) = function.index else { return false };
        if !function.cycle.iter().any(|name| callees(&case.clause).contains(name)) {
            return true;
        }
        let index = &function.formals[place];
        let mut evaluator = Evaluator::new(self, Budget::new(1_000_000));
        let conditions = case.applies().conjuncts();
        let excluded = |&n: &i64| {
            let point = Point::from([(index.clone(), n.into())]);
            conditions.iter().any(|condition| evaluator.truth(condition, &point) == Ok(false))
        };
        let start = (0..64).take_while(excluded).count() as i64;
        let mut descent = Descent {
            normaliser: Normaliser::new(self, Budget::new(1_000_000)),
            taken: function.formals.iter().cloned().collect(),
            enclosing: Vec::new(),
        };
        descent.all_calls(&case.body, &mut |descent, call| {
            !function.cycle.contains(&call.name)
                || descent.is_positive(
                    &(Term::from(index) - &call.arguments[place]),
                    index,
                    start,
                    earlier.contains(&call.name),
                ) == Some(true)
        })
    }
}

struct Descent<'t> {
    normaliser: Normaliser<'t>,
    taken: Names,
    /// The series around the current term, outermost first, each with an index of its own.
    enclosing: Vec<Series>,
}

impl Descent<'_> {
    fn all_calls(&mut self, term: &Term, test: &mut dyn FnMut(&mut Self, &Application) -> bool) -> bool {
        if let Term::Series(series) = term {
            let bounds = self.all_calls(&series.low, test) && self.all_calls(&series.high, test);
            let index = fresh_name(&series.index, &self.taken);
            self.taken.insert(index.clone());
            self.enclosing.push(Series { index: index.clone(), ..(**series).clone() });
            let body = self.all_calls(&series.at(&index), test);
            self.enclosing.pop();
            return bounds && body;
        }
        if let Term::Analytic(analytic) = term {
            // Its index has no bounds, and must not pass for another.
            let index = fresh_name(&analytic.index, &self.taken);
            self.taken.insert(index.clone());
            let at = if let Operator::Derivative(at) = &analytic.operator { at.clone() } else { 0.into() };
            return self.all_calls(&(analytic.at(&index) + at), test);
        }
        let mut all = if let Term::Apply(call) = term { test(self, call) } else { true };
        term.for_children(&mut |child| all = all && self.all_calls(child, test));
        all
    }

    /// Bounds `gap` below by a linear function of `index`, and tests that from `start` on.
    fn is_positive(&mut self, gap: &Term, index: &Name, start: i64, mut zero_suffices: bool) -> Option<bool> {
        let mut gap = self.normaliser.poly(gap).ok()?;
        let index = self.normaliser.var(Atom::Variable(index.clone()));
        while let Some(var) = gap.variables().into_iter().rfind(|&var| var != index) {
            let rises = gap.coefficients_in(var)[1].as_constant().filter(|_| gap.degree() == 1)?.sign().is_gt();
            let bound = match self.normaliser.atom(var).clone() {
                Atom::Call(Builtin::Floor, arguments) => {
                    zero_suffices |= rises;
                    &arguments[0] - Poly::from(i64::from(rises))
                }
                Atom::Variable(name) => {
                    let series = self.enclosing.iter().find(|series| series.index == name)?;
                    self.normaliser.poly(&if rises { series.low.clone() } else { series.high.clone() }).ok()?
                }
                _ => return None,
            };
            gap = gap.substitute(var, &bound);
        }
        let least = gap.substitute(index, &start.into()).constant_term().sign();
        let slope = gap.coefficients_in(index).get(1).is_none_or(|slope| slope.constant_term().sign().is_ge());
        Some(gap.degree() <= 1 && slope && (least.is_gt() || (least.is_eq() && zero_suffices)))
    }
}
