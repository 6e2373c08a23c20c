//! Traversal, free variables, and substitution that never captures.

use std::sync::Arc;

use super::{Analytic, Application, ByName, Formula, Name, Names, Operator, Relation, Series, Term};

/// Replacements for variables, made all at once.
pub(crate) type Substitution = ByName<Term>;

/// `hint` if it is free, otherwise its letters with the first number that makes it so.
pub(crate) fn fresh_name(hint: &str, taken: &Names) -> Name {
    let stem = hint.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut name = Name::from(hint);
    let mut number = 0;
    while taken.contains(&name) {
        number += 1;
        name = format!("{stem}{number}").into();
    }
    name
}

/// A bound name that captures nothing, and the substitution for a body whose free variables are `taken`.
fn beneath(bound: &Name, mut taken: Names, substitution: &Substitution) -> (Name, Substitution) {
    taken.remove(bound);
    let mut inner = substitution.clone();
    inner.retain(|name, _| taken.contains(name));
    inner.values().for_each(|value| value.collect_free(&mut taken));
    let fresh = fresh_name(bound, &taken);
    inner.insert(bound.clone(), (&fresh).into());
    (fresh, inner)
}

fn map_list(terms: &Arc<[Term]>, f: &mut dyn FnMut(&Term) -> Term) -> Arc<[Term]> {
    for (place, term) in terms.iter().enumerate() {
        let image = f(term);
        if !image.is_copy_of(term) {
            return terms[..place].iter().cloned().chain([image]).chain(terms[place + 1..].iter().map(f)).collect();
        }
    }
    terms.clone()
}

impl Operator {
    fn map(&self, f: &mut dyn FnMut(&Term) -> Term) -> Self {
        if let Self::Derivative(at) = self { Self::Derivative(f(at)) } else { self.clone() }
    }
}

impl Term {
    /// The same value, as a term that is defined everywhere.
    pub fn unchecked(&self) -> Term {
        use super::Builtin::{Abs, Ceil, E, Exp, Floor, Max, Min, Phi, Pi, Sqrt, Unchecked};
        let is_partial = |term: &Term| match term {
            Self::Number(_) | Self::Variable(_) | Self::Add(_) | Self::Mul(_) | Self::Neg(_) => false,
            Self::Div(_, divisor) => divisor.as_rational().is_none_or(|divisor| divisor.is_zero()),
            Self::Pow(_, exponent) => !matches!(&**exponent, Self::Number(k) if k.is_integer()),
            Self::Call(Sqrt, x) => !matches!(x[0], Self::Number(_)),
            Self::Call(function, _) => ![Abs, Ceil, E, Exp, Floor, Max, Min, Phi, Pi].contains(function),
            _ => true,
        };
        let is_total = matches!(self, Self::Call(Unchecked, _)) || !self.contains(is_partial);
        if is_total { self.clone() } else { Self::call(Unchecked, [self.clone()]) }
    }

    /// Calls `f` on each direct subterm, the body of a series included.
    pub fn for_children<'a>(&'a self, f: &mut dyn FnMut(&'a Term)) {
        match self {
            Self::Number(_) | Self::Variable(_) => {}
            Self::Add(terms) | Self::Mul(terms) | Self::Call(_, terms) => terms.iter().for_each(f),
            Self::Neg(x) => f(x),
            Self::Div(a, b) | Self::Pow(a, b) => [&**a, &**b].into_iter().for_each(f),
            Self::Apply(call) => call.arguments.iter().chain(&call.parameters).for_each(f),
            Self::Series(series) => [&series.body, &series.low, &series.high].into_iter().for_each(f),
            Self::If(choice) => {
                choice.condition.for_terms(f);
                f(&choice.then);
                f(&choice.otherwise);
            }
            Self::Analytic(analytic) => {
                f(&analytic.body);
                if let Operator::Derivative(at) = &analytic.operator {
                    f(at);
                }
            }
        }
    }

    /// Whether the two are equal with no look inside their parts.
    fn is_copy_of(&self, other: &Term) -> bool {
        match (self, other) {
            (Self::Number(_) | Self::Variable(_), _) => self == other,
            (Self::Add(a), Self::Add(b)) | (Self::Mul(a), Self::Mul(b)) => Arc::ptr_eq(a, b),
            (Self::Neg(a), Self::Neg(b)) => Arc::ptr_eq(a, b),
            (Self::Div(a, b), Self::Div(c, d)) | (Self::Pow(a, b), Self::Pow(c, d)) => {
                Arc::ptr_eq(a, c) && Arc::ptr_eq(b, d)
            }
            _ => false,
        }
    }

    /// Rebuilds the term from the images of its direct subterms, with no care for binding. Arithmetic that does not
    /// change is shared.
    pub fn map_children(&self, f: &mut dyn FnMut(&Term) -> Term) -> Term {
        let mut boxed = |child: &Arc<Term>| match f(child) {
            image if image.is_copy_of(child) => child.clone(),
            image => image.into(),
        };
        match self {
            Self::Number(_) | Self::Variable(_) => self.clone(),
            Self::Add(terms) => Self::Add(map_list(terms, f)),
            Self::Mul(terms) => Self::Mul(map_list(terms, f)),
            Self::Call(function, terms) => Self::Call(*function, map_list(terms, f)),
            Self::Neg(x) => Self::Neg(boxed(x)),
            Self::Div(a, b) => Self::Div(boxed(a), boxed(b)),
            Self::Pow(a, b) => Self::Pow(boxed(a), boxed(b)),
            Self::Apply(call) => Self::Apply(Arc::new(Application {
                name: call.name.clone(),
                arguments: call.arguments.iter().map(&mut *f).collect(),
                parameters: call.parameters.iter().map(f).collect(),
            })),
            Self::Series(series) => {
                let Series { fold, body, index, low, high } = &**series;
                Series { fold: *fold, body: f(body), index: index.clone(), low: f(low), high: f(high) }.into()
            }
            Self::If(choice) => Self::conditional(choice.condition.map_terms(f), f(&choice.then), f(&choice.otherwise)),
            Self::Analytic(analytic) => {
                Analytic { body: f(&analytic.body), operator: analytic.operator.map(f), index: analytic.index.clone() }
                    .into()
            }
        }
    }

    /// Calls `f` on the term and on everything inside it, outermost first.
    pub fn walk<'a>(&'a self, f: &mut dyn FnMut(&'a Term)) {
        f(self);
        self.for_children(&mut |child| child.walk(f));
    }

    pub fn contains(&self, test: impl Fn(&Term) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |term| found |= test(term));
        found
    }

    pub fn free_variables(&self) -> Names {
        let mut names = Names::new();
        self.collect_free(&mut names);
        names
    }

    pub fn mentions(&self, name: &str) -> bool {
        let mut found = matches!(self, Self::Variable(own) if **own == *name);
        match self {
            Self::Series(series) if *series.index == *name => {
                found = series.low.mentions(name) || series.high.mentions(name)
            }
            Self::Analytic(_) => found = self.free_variables().contains(name),
            Self::If(choice) if choice.condition.has_quantifier() => found = self.free_variables().contains(name),
            _ => self.for_children(&mut |child| found = found || child.mentions(name)),
        }
        found
    }

    fn collect_free(&self, names: &mut Names) {
        match self {
            Self::Variable(name) if !names.contains(name) => drop(names.insert(name.clone())),
            Self::Series(series) => {
                names.extend(series.body.free_variables().into_iter().filter(|name| *name != series.index));
                series.low.collect_free(names);
                series.high.collect_free(names);
            }
            Self::If(choice) => {
                choice.condition.collect_free(names);
                choice.then.collect_free(names);
                choice.otherwise.collect_free(names);
            }
            Self::Analytic(analytic) => {
                names.extend(analytic.body.free_variables().into_iter().filter(|name| *name != analytic.index));
                if let Operator::Derivative(at) = &analytic.operator {
                    at.collect_free(names);
                }
            }
            _ => self.for_children(&mut |child| child.collect_free(names)),
        }
    }

    pub fn substitute(&self, substitution: &Substitution) -> Term {
        match self {
            Self::Number(_) => self.clone(),
            Self::Variable(name) => substitution.get(name).unwrap_or(self).clone(),
            Self::Series(series) => {
                let (index, inner) = beneath(&series.index, series.body.free_variables(), substitution);
                let (low, high) = (series.low.substitute(substitution), series.high.substitute(substitution));
                Series { fold: series.fold, body: series.body.substitute(&inner), index, low, high }.into()
            }
            Self::If(choice) => {
                let [then, otherwise] = [&choice.then, &choice.otherwise].map(|x| x.substitute(substitution));
                Self::conditional(choice.condition.substitute(substitution), then, otherwise)
            }
            Self::Analytic(analytic) => {
                let (index, inner) = beneath(&analytic.index, analytic.body.free_variables(), substitution);
                let operator = analytic.operator.map(&mut |at| at.substitute(substitution));
                Analytic { operator, body: analytic.body.substitute(&inner), index }.into()
            }
            _ => self.map_children(&mut |child| child.substitute(substitution)),
        }
    }

    /// Puts `new` wherever `old` is written, with no care for binding.
    pub fn swap(&self, old: &Term, new: &Term) -> Term {
        if self == old { new.clone() } else { self.map_children(&mut |child| child.swap(old, new)) }
    }

    pub fn replace(&self, name: &Name, value: impl Into<Term>) -> Term {
        self.substitute(&[(name.clone(), value.into())].into())
    }
}

impl Formula {
    /// Calls `f` on each outermost term.
    pub fn for_terms<'a>(&'a self, f: &mut dyn FnMut(&'a Term)) {
        match self {
            Self::Truth(_) => {}
            Self::Compare(a, _, b) | Self::Divides(a, b) => [a, b].into_iter().for_each(f),
            Self::Congruent { left: a, right: b, modulus: c } | Self::In { value: a, low: b, high: c } => {
                [a, b, c].into_iter().for_each(f);
            }
            Self::Is(x, _) => f(x),
            Self::Outcome { position, .. } => position.iter().for_each(f),
            Self::SumOutcome(parts, _) => parts.iter().flat_map(|part| &part.coordinates).for_each(f),
            Self::Not(inner) => inner.for_terms(f),
            Self::Quantified(bound) => bound.body.for_terms(f),
            Self::And(parts) | Self::Or(parts) => parts.iter().for_each(|part| part.for_terms(f)),
            Self::Implies(a, b) | Self::Iff(a, b) => [a, b].into_iter().for_each(|part| part.for_terms(f)),
        }
    }

    /// Rebuilds the formula from the images of its outermost terms, with no care for binding.
    pub fn map_terms(&self, f: &mut dyn FnMut(&Term) -> Term) -> Formula {
        match self {
            Self::Truth(_) => self.clone(),
            Self::Compare(a, relation, b) => Self::Compare(f(a), *relation, f(b)),
            Self::Divides(a, b) => Self::Divides(f(a), f(b)),
            Self::Congruent { left, right, modulus } => {
                Self::Congruent { left: f(left), right: f(right), modulus: f(modulus) }
            }
            Self::In { value, low, high } => Self::In { value: f(value), low: f(low), high: f(high) },
            Self::Is(x, property) => Self::Is(f(x), *property),
            Self::Outcome { game, position, outcome } => {
                Self::Outcome { game: game.clone(), position: position.iter().map(f).collect(), outcome: *outcome }
            }
            Self::SumOutcome(parts, outcome) => {
                Self::SumOutcome(parts.iter().map(|x| x.map(&mut *f)).collect(), *outcome)
            }
            Self::Not(inner) => Self::Not(inner.map_terms(f).into()),
            Self::Quantified(bound) => bound.over(bound.body.map_terms(f)),
            Self::And(parts) => Self::And(parts.iter().map(|part| part.map_terms(f)).collect()),
            Self::Or(parts) => Self::Or(parts.iter().map(|part| part.map_terms(f)).collect()),
            Self::Implies(a, b) => Self::Implies(a.map_terms(f).into(), b.map_terms(f).into()),
            Self::Iff(a, b) => Self::Iff(a.map_terms(f).into(), b.map_terms(f).into()),
        }
    }

    /// Calls `f` on every term inside the formula, outermost first.
    pub fn walk<'a>(&'a self, f: &mut dyn FnMut(&'a Term)) {
        self.for_terms(&mut |term| term.walk(f));
    }

    pub fn contains(&self, test: impl Fn(&Term) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |term| found |= test(term));
        found
    }

    pub fn free_variables(&self) -> Names {
        let mut names = Names::new();
        self.collect_free(&mut names);
        names
    }

    fn collect_free(&self, names: &mut Names) {
        self.for_literals(&mut |literal| match literal {
            Self::Quantified(bound) => {
                names.extend(bound.body.free_variables().into_iter().filter(|name| *name != bound.variable.name));
            }
            _ => literal.for_terms(&mut |term| term.collect_free(names)),
        });
    }

    /// Whether its connectives join a quantified formula.
    pub fn has_quantifier(&self) -> bool {
        let mut found = false;
        self.for_literals(&mut |literal| found |= matches!(literal, Self::Quantified(_)));
        found
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.free_variables().contains(name)
    }

    pub fn substitute(&self, substitution: &Substitution) -> Formula {
        self.map_literals(&mut |literal| match literal {
            Self::Quantified(bound) => {
                // A quantifier asks whether its body is defined, and that must not depend on how a value is written.
                let values = substitution.iter().map(|(name, value)| (name.clone(), value.unchecked())).collect();
                let (name, inner) = beneath(&bound.variable.name, bound.body.free_variables(), &values);
                let (variable, body) = (super::Variable { name, ..bound.variable }, bound.body.substitute(&inner));
                Self::Quantified(super::Quantified { variable, body, ..**bound }.into())
            }
            _ => literal.map_terms(&mut |term| term.substitute(substitution)),
        })
    }

    pub fn replace(&self, name: &Name, value: impl Into<Term>) -> Formula {
        self.substitute(&[(name.clone(), value.into())].into())
    }
}

impl Formula {
    /// The formulas that its connectives join.
    pub fn literals(&self) -> Vec<&Formula> {
        let mut literals = Vec::new();
        self.for_literals(&mut |literal| literals.push(literal));
        literals
    }

    fn for_literals<'a>(&'a self, f: &mut dyn FnMut(&'a Formula)) {
        match self {
            Self::Not(inner) => inner.for_literals(f),
            Self::And(parts) | Self::Or(parts) => parts.iter().for_each(|part| part.for_literals(f)),
            Self::Implies(a, b) | Self::Iff(a, b) => [a, b].into_iter().for_each(|part| part.for_literals(f)),
            _ => f(self),
        }
    }

    /// Its literals, with those in the bodies of its quantifiers and in the conditions of its terms.
    pub fn all_literals(&self) -> Vec<&Formula> {
        let mut literals = self.literals();
        self.walk(&mut |term| {
            if let Term::If(choice) = term {
                literals.extend(choice.condition.literals());
            }
        });
        let mut place = 0;
        while let Some(&literal) = literals.get(place) {
            literals.extend(if let Self::Quantified(bound) = literal { bound.body.literals() } else { Vec::new() });
            place += 1;
        }
        literals
    }

    pub fn premise(&self) -> Option<Formula> {
        if let Self::Implies(premise, _) = self { Some((**premise).clone()) } else { None }
    }

    /// What a condition says about each of its sides.
    pub fn comparisons(&self) -> Vec<(Term, Relation, Term)> {
        match self.clone() {
            Self::Compare(a, relation, b) => vec![(a.clone(), relation, b.clone()), (b, relation.reversed(), a)],
            Self::In { value, low, high } => vec![(value.clone(), Relation::Ge, low), (value, Relation::Le, high)],
            _ => Vec::new(),
        }
    }

    /// Rebuilds the formula from the images of those that its connectives join.
    pub fn map_literals(&self, f: &mut dyn FnMut(&Formula) -> Formula) -> Formula {
        match self {
            Self::Not(inner) => Self::Not(inner.map_literals(f).into()),
            Self::And(parts) => Self::And(parts.iter().map(|part| part.map_literals(f)).collect()),
            Self::Or(parts) => Self::Or(parts.iter().map(|part| part.map_literals(f)).collect()),
            Self::Implies(a, b) => Self::Implies(a.map_literals(f).into(), b.map_literals(f).into()),
            Self::Iff(a, b) => Self::Iff(a.map_literals(f).into(), b.map_literals(f).into()),
            _ => f(self),
        }
    }
}
