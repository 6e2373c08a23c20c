//! The conditions under which a term or formula is defined.

use itertools::Itertools;

use super::{Limit, MAX_DEPTH, Theory};
use crate::logic::{
    Application, Board, Builtin, Fate, Formula, Name, Names, Operator, Position, Property, Range, Substitution, Term,
    Variable, fresh_name,
};

/// How many terms may be visited. Definitions that use each other twice double at each level.
const MAX_VISITS: u32 = 2_000_000;

impl Variable {
    /// That the variable lies in its domain.
    pub fn formula(&self) -> Formula {
        self.domain.contains(&Term::from(&self.name))
    }
}

impl Range {
    /// The domains and the conditions, without their definedness.
    pub fn formula(&self) -> Formula {
        Formula::all(self.variables.iter().map(Variable::formula).chain(self.conditions.iter().cloned()))
    }
}

impl Theory<'_> {
    /// A formula that, if true for all values of its extra variables, makes `formula` defined.
    /// The extra variables stand for the indices of sums and recurrences, and avoid `taken`.
    pub fn obligations(&self, formula: &Formula, taken: &Names) -> Result<Formula, Limit> {
        let taken = taken.union(&formula.free_variables()).cloned().collect();
        Definedness { taken: Some(taken), ..Definedness::new(self, Exponents::Real) }.formula(formula)
    }

    /// The stronger `obligations` of format 1, in which every exponent is an integer.
    pub(super) fn whole_obligations(&self, formula: &Formula, taken: &Names) -> Result<Formula, Limit> {
        let taken = taken.union(&formula.free_variables()).cloned().collect();
        Definedness { taken: Some(taken), ..Definedness::new(self, Exponents::Whole) }.formula(formula)
    }

    /// `formula` with its definedness, and no extra variable. This is exact unless a recurrence
    /// divides by zero or the like: that is not seen, and the result is then weaker.
    pub fn guarded(&self, formula: &Formula) -> Result<Formula, Limit> {
        Ok(Definedness::new(self, Exponents::Any).formula(formula)?.and(formula.clone()))
    }

    /// Like `guarded`, but false wherever a fractional power leaves it in doubt.
    pub fn surely(&self, formula: &Formula) -> Result<Formula, Limit> {
        Ok(self.domain(formula)?.and(formula.clone()))
    }

    /// Like `guarded`, and exact for powers too, since a quantifier may stand under a negation.
    pub fn exactly(&self, formula: &Formula) -> Result<Formula, Limit> {
        Ok(Definedness::new(self, Exponents::Real).formula(formula)?.and(formula.clone()))
    }

    /// `guarded` for a condition of the user's. In a gap of a derivative, 1/0 = 0 would decide whether that is met.
    pub(super) fn condition(&self, formula: &Formula) -> Result<Formula, Limit> {
        self.exactly(formula).and_then(|_| self.guarded(formula))
    }

    /// The definedness alone of `surely`.
    pub fn domain(&self, formula: &Formula) -> Result<Formula, Limit> {
        Definedness::new(self, Exponents::Whole).formula(formula)
    }
}

/// Which exponents count as giving a power a value.
#[derive(Clone, Copy)]
enum Exponents {
    Whole,
    /// Any for a base that is not negative.
    Real,
    Any,
}

struct Definedness<'t> {
    theory: &'t Theory<'t>,
    /// The names in use, where extra variables are allowed.
    taken: Option<Names>,
    /// Recurrences that are being shown total, by induction on their descent.
    inside: Vec<Name>,
    exponents: Exponents,
    visits: u32,
    depth: usize,
}

impl<'t> Definedness<'t> {
    fn new(theory: &'t Theory<'t>, exponents: Exponents) -> Self {
        Self { theory, taken: None, inside: Vec::new(), exponents, visits: 0, depth: 0 }
    }

    fn terms<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) -> Result<Formula, Limit> {
        let parts =
            terms.into_iter().map(|term| self.term(term)).filter_ok(|part| !matches!(part, Formula::Truth(true)));
        Ok(Formula::all(parts.collect::<Result<Vec<_>, _>>()?))
    }

    /// Runs `inner` with fresh names for `names`.
    fn with_fresh(
        &mut self,
        names: &[Name],
        inner: impl FnOnce(&mut Self, Substitution) -> Result<Formula, Limit>,
    ) -> Result<Formula, Limit> {
        let (outer, mut fresh) = (self.taken.clone(), Substitution::new());
        for name in names {
            let taken = self.taken.get_or_insert_default();
            let new = fresh_name(name, taken);
            fresh.insert(name.clone(), (&new).into());
            taken.insert(new);
        }
        let result = inner(self, fresh);
        self.taken = outer;
        result
    }

    fn visit(&mut self, inner: impl FnOnce(&mut Self) -> Result<Formula, Limit>) -> Result<Formula, Limit> {
        (self.visits, self.depth) = (self.visits + 1, self.depth + 1);
        let result = if self.visits > MAX_VISITS || self.depth > MAX_DEPTH { Err(Limit::Work) } else { inner(self) };
        self.depth -= 1;
        result
    }

    fn term(&mut self, term: &Term) -> Result<Formula, Limit> {
        self.visit(|this| this.of_term(term))
    }

    fn formula(&mut self, formula: &Formula) -> Result<Formula, Limit> {
        self.visit(|this| this.of_formula(formula))
    }

    fn of_term(&mut self, term: &Term) -> Result<Formula, Limit> {
        Ok(match term {
            Term::Number(_) | Term::Variable(_) => Formula::Truth(true),
            Term::Add(terms) | Term::Mul(terms) => self.terms(terms.iter())?,
            Term::Neg(x) => self.term(x)?,
            Term::Div(a, b) if b.as_rational().is_some_and(|b| !b.is_zero()) => self.term(a)?,
            Term::Div(a, b) => self.terms([&**a, b])?.and(non_zero(b)),
            Term::Pow(a, b) if matches!(&**b, Term::Number(k) if k.is_integer()) => self.term(a)?,
            Term::Pow(a, b) => {
                // A fractional power may have a value, so it excuses no point from a range.
                let whole = match self.exponents {
                    Exponents::Whole => b.integer(),
                    Exponents::Real => b.integer().or(a.at_least(0)),
                    Exponents::Any => Formula::Truth(true),
                };
                Formula::all([self.terms([&**a, b])?, whole, b.at_least(0).or(non_zero(a))])
            }
            Term::Call(Builtin::Unchecked, _) => Formula::Truth(true),
            Term::Call(..) if let Some(call) = term.as_grundy() => {
                self.position(&Position::new(&call.name, &call.arguments))?
            }
            Term::Call(function, arguments) => self.terms(arguments.iter())?.and(domain(*function, arguments)),
            Term::Apply(call) => self.terms(call.arguments.iter().chain(&call.parameters))?.and(self.call(call)?),
            Term::Series(series) => {
                let (low, high) = (&series.low, &series.high);
                let bounds = Formula::all([self.terms([low, high])?, low.integer(), high.integer()]);
                bounds.and(if self.taken.is_some() {
                    self.with_fresh(std::slice::from_ref(&series.index), |this, fresh| {
                        let value = fresh[&series.index].clone();
                        let body = this.term(&series.at(&value))?;
                        Ok(Formula::In { value, low: low.clone(), high: high.clone() }.implies(body))
                    })?
                } else {
                    let gap = Term::conditional(self.term(&series.body)?, 0.into(), 1.into());
                    Term::sum(gap, &series.index, low, high).equals(0)
                })
            }
            Term::If(choice) => Formula::all([
                self.formula(&choice.condition)?,
                choice.condition.implies(self.term(&choice.then)?),
                (!choice.condition.clone()).implies(self.term(&choice.otherwise)?),
            ]),
            Term::Analytic(analytic) => match &analytic.operator {
                Operator::Derivative(at) => {
                    let rate = self.theory.rate(analytic, at)?;
                    match self.exponents {
                        Exponents::Any => self.terms([at, &analytic.at(at)])?,
                        Exponents::Real if self.taken.is_none() && rate.has_gaps => return Err(Limit::Gaps),
                        _ => self.terms([at, &analytic.at(at), &rate.term])?,
                    }
                }
                Operator::Fate => self.formula(&analytic.has_terms())?.and(analytic.has_terms()),
                Operator::Limit => self.term(&analytic.with(Operator::Fate))?.and(analytic.has(Fate::Converges)),
            },
        })
    }

    fn position(&mut self, position: &Position) -> Result<Formula, Limit> {
        Ok(self.terms(&position.coordinates)?.and(self.theory.is_normal_position(position)))
    }

    fn call(&mut self, call: &Application) -> Result<Formula, Limit> {
        if self.theory.board(&call.name).is_some() {
            let is_flag = !call.parameters.is_empty();
            return Ok(if is_flag { Formula::Truth(true) } else { Board::is_played(&call.name, &call.arguments) });
        }
        if self.theory.problem.arbitrary(call).is_some() {
            return Ok(Formula::all(call.arguments.iter().map(Term::natural)));
        }
        let Some((function, values)) = self.theory.instantiate(call) else { return Ok(Formula::Truth(false)) };
        let domain = Formula::any(function.cases.iter().map(|case| case.matches.substitute(&values)));
        if function.cycle.is_empty() {
            return Ok(domain.and(self.cases(&call.name, &values)?));
        }
        if self.taken.is_none() || self.inside.contains(&call.name) {
            return Ok(domain);
        }
        // A recurrence is total if each clause is defined, given that the calls it makes are.
        let depth = self.inside.len();
        self.inside.extend(function.cycle.iter().cloned());
        let mut parts = vec![domain];
        for name in &function.cycle {
            let member = &self.theory.functions[name];
            let arguments = &member.formals[..member.formals.len() - call.parameters.len()];
            parts.push(self.with_fresh(arguments, |this, mut fresh| {
                fresh.extend(member.formals[arguments.len()..].iter().cloned().zip(call.parameters.iter().cloned()));
                this.cases(name, &fresh)
            })?);
        }
        self.inside.truncate(depth);
        Ok(Formula::all(parts))
    }

    /// That each recurrence in the formula is defined wherever it seems to be.
    fn total(&mut self, formula: &Formula) -> Result<Formula, Limit> {
        let (theory, mut calls, mut parts) = (self.theory, Vec::new(), Vec::new());
        formula.walk(&mut |term| match term {
            Term::Apply(call) if theory.recursive.contains(&call.name) => calls.push(call.clone()),
            _ => {}
        });
        for call in calls.iter().unique_by(|call| (&call.name, &call.parameters)) {
            let Some((function, _)) = theory.instantiate(call) else { return Ok(Formula::Truth(false)) };
            let formals = &function.formals[..call.arguments.len()];
            parts.push(self.with_fresh(formals, |this, fresh| {
                let arguments = formals.iter().map(|name| fresh[name].clone()).collect();
                let general = Application { arguments, ..(**call).clone() };
                Ok(Definedness::new(theory, Exponents::Real).call(&general)?.implies(this.call(&general)?))
            })?);
        }
        Ok(Formula::all(parts))
    }

    /// Whichever clause applies is defined.
    fn cases(&mut self, name: &Name, values: &Substitution) -> Result<Formula, Limit> {
        let mut parts = Vec::new();
        for case in &self.theory.functions[name].cases {
            let defined = self.term(&case.body.substitute(values))?;
            if defined != Formula::Truth(true) {
                self.visits += case.place as u32;
                parts.push(case.applies().substitute(values).implies(defined));
            }
        }
        Ok(Formula::all(parts))
    }

    /// Each part need be defined only if those before it leave the answer open.
    fn in_order(&mut self, parts: &[Formula], go_on: fn(Formula) -> Formula) -> Result<Formula, Limit> {
        let mut conditions = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let defined = self.formula(part)?;
            if defined != Formula::Truth(true) {
                conditions.push(Formula::all(parts[..place].iter().cloned().map(go_on)).implies(defined));
            }
        }
        Ok(Formula::all(conditions))
    }

    fn of_formula(&mut self, formula: &Formula) -> Result<Formula, Limit> {
        match formula {
            Formula::Not(inner) => self.formula(inner),
            Formula::And(parts) => self.in_order(parts, |part| part),
            Formula::Or(parts) => self.in_order(parts, |part| !part),
            Formula::Implies(a, b) => Ok(self.formula(a)?.and(a.implies(self.formula(b)?))),
            Formula::Iff(a, b) => Ok(self.formula(a)?.and(self.formula(b)?)),
            // It always has a value, but `exactly` tells that only of recurrences that are total.
            Formula::Quantified(bound) if self.taken.is_some() => self.total(&bound.body),
            Formula::Quantified(_) => Ok(Formula::Truth(true)),
            Formula::SumOutcome(parts, _) => {
                parts.iter().map(|part| self.position(part)).collect::<Result<Vec<_>, _>>().map(Formula::all)
            }
            Formula::Outcome { game, position, .. } => {
                let rules = self.theory.games.get(game).filter(|rules| rules.game.coordinates.len() == position.len());
                Ok(self
                    .terms(position.iter())?
                    .and(rules.map_or(Formula::Truth(false), |rules| rules.is_position(position))))
            }
            _ => {
                let mut terms = Vec::new();
                formula.for_terms(&mut |term| terms.push(term));
                self.terms(terms)
            }
        }
    }
}

/// Factor by factor, which is the same and easier to prove.
fn non_zero(term: &Term) -> Formula {
    match term {
        Term::Mul(factors) => Formula::all(factors.iter().map(non_zero)),
        Term::Pow(base, exponent) if matches!(&**exponent, Term::Number(k) if !k.is_zero()) => non_zero(base),
        _ => term.differs_from(0),
    }
}

/// Where a built-in function is defined.
fn domain(function: Builtin, x: &[Term]) -> Formula {
    // Only a rational number has a whole multiple that is an integer.
    let rational = |x: &Term| {
        let denominator = Term::call(Builtin::Denominator, [x.clone()]);
        x.integer().or(Formula::all([denominator.integer(), denominator.at_least(1), (x * denominator).integer()]))
    };
    match function {
        Builtin::Phi
        | Builtin::E
        | Builtin::Pi
        | Builtin::Exp
        | Builtin::Floor
        | Builtin::Ceil
        | Builtin::Abs
        | Builtin::Min
        | Builtin::Max
        | Builtin::Unchecked => Formula::Truth(true),
        Builtin::Grundy => Formula::Truth(false),
        Builtin::Sqrt => x[0].at_least(0),
        Builtin::Ln => x[0].above(0),
        Builtin::Factorial | Builtin::Harmonic | Builtin::Bernoulli | Builtin::Faulhaber => x[0].natural(),
        Builtin::Mod => Formula::all([x[0].integer(), x[1].integer(), x[1].at_least(1)]),
        Builtin::Binomial => x[1].integer(),
        Builtin::Rising | Builtin::Falling => x[1].natural(),
        Builtin::Fib | Builtin::Lucas => x[0].integer(),
        Builtin::Root => Formula::all([
            x[0].integer(),
            x[0].at_least(1),
            x[1].at_least(0).or(Formula::Is(x[0].clone(), Property::Odd)),
        ]),
        Builtin::Totient | Builtin::Mobius => x[0].integer().and(x[0].at_least(1)),
        Builtin::Log => Formula::all([x[0].above(0), x[0].differs_from(1), x[1].above(0)]),
        Builtin::Bounded => x[0].at_least(&x[1]),
        Builtin::Gcd | Builtin::Lcm => x[0].integer().and(x[1].integer()),
        Builtin::Stirling1 | Builtin::Stirling2 => x[0].natural().and(x[1].integer()),
        Builtin::Xor => x[0].natural().and(x[1].natural()),
        Builtin::Numerator | Builtin::Denominator => rational(&x[0]),
        Builtin::Valuation => {
            Formula::all([Formula::Is(x[0].clone(), Property::Prime), non_zero(&x[1]), rational(&x[1])])
        }
        Builtin::Primefactor => x[0].integer().and(x[0].at_least(2)),
        Builtin::Digitsum => Formula::all([x[0].integer(), x[0].at_least(2), x[1].natural()]),
    }
}
