//! Limits, and what is said of them.

use super::{Analytic, Builtin, Domain, Formula, Name, Operator, Quantifier, Relation, Series, Term, Variable};
use super::{Names, fresh_name};

/// The name for the point from which something holds. No problem can use it.
pub(crate) const THRESHOLD: &str = "ν_0";

/// What becomes of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    Converges = 0,
    Infinity = 1,
    MinusInfinity = -1,
    /// None of the others.
    Oscillates = 2,
}

impl Fate {
    pub const ALL: [Self; 4] = [Self::Converges, Self::Infinity, Self::MinusInfinity, Self::Oscillates];
}

impl From<Analytic> for Term {
    fn from(analytic: Analytic) -> Self {
        Self::Analytic(analytic.into())
    }
}

impl Analytic {
    pub fn limit(body: impl Into<Term>, index: &Name) -> Self {
        Self { operator: Operator::Limit, body: body.into(), index: index.clone() }
    }

    /// The series with no end. Its own upper bound is not used.
    pub fn infinite(series: &Series) -> Self {
        let taken = &(&series.body + &series.low).free_variables() | &Names::from([series.index.clone()]);
        let index = ["n", "m", "N"].into_iter().find(|&name| !taken.contains(name));
        let index = index.map_or_else(|| fresh_name("n", &taken), Name::from);
        Self::limit(series.over(&series.low, &index), &index)
    }

    /// The series of which the body gives the partial sums or products, and nothing else depends on the index.
    pub fn series(&self) -> Option<&Series> {
        let Term::Series(series) = &self.body else { return None };
        let is_partial = series.high == (&self.index).into() && !series.over(&series.low, 0).mentions(&self.index);
        (is_partial && !matches!(self.operator, Operator::Derivative(_))).then_some(series)
    }

    pub fn at(&self, value: impl Into<Term>) -> Term {
        self.body.replace(&self.index, value)
    }

    pub fn with(&self, operator: Operator) -> Term {
        Self { operator, ..self.clone() }.into()
    }

    pub fn has(&self, fate: Fate) -> Formula {
        self.with(Operator::Fate).equals(fate as i64)
    }

    pub fn tends_to(&self, value: impl Into<Term>) -> Formula {
        self.has(Fate::Converges).and(self.with(Operator::Limit).equals(value))
    }

    /// That the sequence has its terms: all those of a series, and otherwise all from some point on.
    pub fn has_terms(&self) -> Formula {
        let Some(Series { body, index, low, .. }) = self.series() else {
            return self.body.equals(&self.body).eventually(&self.index);
        };
        let name = fresh_name(index, &(self.body.free_variables()));
        let (term, variable) = (body.replace(index, &name), Variable { name: name.clone(), domain: Domain::Integer });
        low.integer()
            .and(Quantifier::Forall.bind(variable, Term::from(&name).at_least(low).implies(term.equals(&term))))
    }
}

/// A formula that says that a sequence has a fate, or that it has not.
pub(crate) struct Fated<'a> {
    pub sequence: &'a Analytic,
    pub fate: Fate,
    pub is_denied: bool,
}

impl Formula {
    /// That the formula is defined and true at every natural `index` from some point on.
    pub fn eventually(&self, index: &Name) -> Formula {
        let natural = |name: &Name| Variable { name: name.clone(), domain: Domain::Natural };
        let from = fresh_name(THRESHOLD, &(&self.free_variables() | &Names::from([index.clone()])));
        let late = Formula::Implies(Term::from(index).at_least(&from).into(), self.clone().into());
        Quantifier::Exists.bind(natural(&from), Quantifier::Forall.bind(natural(index), late))
    }

    pub fn as_fated(&self) -> Option<Fated<'_>> {
        let Self::Compare(Term::Analytic(sequence), relation @ (Relation::Eq | Relation::Ne), number) = self else {
            return None;
        };
        let fate = Fate::ALL.into_iter().find(|&fate| *number == (fate as i64).into())?;
        (sequence.operator == Operator::Fate).then_some(Fated { sequence, fate, is_denied: *relation == Relation::Ne })
    }
}

impl Term {
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Analytic(analytic) if matches!(analytic.operator, Operator::Limit | Operator::Fate))
    }

    /// Whether it is a constant or a function of which exact arithmetic can seldom hold the value.
    pub fn is_transcendental(&self) -> bool {
        matches!(self, Self::Call(Builtin::E | Builtin::Pi | Builtin::Exp | Builtin::Ln, _))
    }

    pub fn exp(&self) -> Self {
        Self::call(Builtin::Exp, [self.clone()])
    }

    pub fn ln(&self) -> Self {
        Self::call(Builtin::Ln, [self.clone()])
    }
}
