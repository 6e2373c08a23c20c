//! The restated theorem: its claim, its range in words, and what it rests on.

use itertools::Itertools;

use crate::algebra::{Order, Rational};
use crate::engine::{Assertion, Finding, Settlement};
use crate::logic::{Content, Domain, Fold, Formula, Name, Range, Relation, Row, Term, Variable, chains};
use crate::solver::working::{Inline, Prose, prose};

pub(crate) struct Headline {
    pub label: Option<Name>,
    pub claim: Prose,
    /// Empty if there is no variable.
    pub range: Prose,
    /// The sequences and assumptions.
    pub given: Option<Prose>,
}

impl Headline {
    pub(super) fn of(finding: &Finding) -> Self {
        let (claim, range) = match finding.assertion() {
            Assertion::Claim(claim, range) => (prose![claim], Some(range)),
            Assertion::ClosedForm { term, form, range } => {
                (prose![written_out(term).unwrap_or_else(|| term.into()), " = ", form], Some(range))
            }
            Assertion::Value { term, value } => (prose![term, " = ", value], None),
            Assertion::Term(term, range) => (prose![term], range),
            Assertion::Sentence(sentence, range) => (sentence, Some(range)),
            Assertion::Words(words) => (prose![Inline::Code(words)], None),
        };
        let label = if let Some(Content::Prove { label, .. }) = &finding.content { label.clone() } else { None };
        let given = finding.given.iter().map(|given| prose![Inline::Code(given.clone())]);
        let given = Prose::concat(Itertools::intersperse(given, prose!["; "]));
        let given = (!given.0.is_empty()).then(|| prose![given, "."]);
        Self { label, claim, range: range.map(range_in_words).unwrap_or_default(), given }
    }

    /// The heading of the `table` statement that `finding` is a row of.
    pub(super) fn of_table(Row { table, .. }: &Row, finding: &Finding) -> Self {
        let variables = match &finding.content {
            Some(Content::Derive { range, .. }) => range.variables.clone(),
            _ => Vec::new(),
        };
        let range = range_in_words(&Range { variables, conditions: table.conditions.clone() });
        Self { label: None, claim: prose![&table.term], range, given: None }
    }
}

/// A sentence for the earlier statements that the proof cites, and one for the library facts.
/// `place` names the statement on a line.
pub(super) fn sources(finding: &Finding) -> Vec<Prose> {
    let Some(Settlement { lemmas, facts, .. }) = finding.settlement() else { return Vec::new() };

    let kinds = [("Earlier statements", lemmas.iter().format(", ").to_string()), ("Library facts", facts.join(", "))];
    let used = kinds.into_iter().filter(|(_, used)| !used.is_empty());
    used.map(|(kind, used)| prose![format!("{kind} used: {used}.")]).collect()
}

/// "for all integers n >= 1 and real x with x != n".
pub(super) fn range_in_words(range: &Range) -> Prose {
    let mut conditions: Vec<_> = range.conditions.iter().flat_map(Formula::conjuncts).collect();
    let mut variables: Vec<_> = range.variables.iter().collect();
    variables.order_by(|variable| variable.domain as u8);
    let (mut unbounded, mut is_first) = (None, true);
    let describe = |variable: &Variable| {
        let name = Term::from(&variable.name);
        // The second half of `0 < x < 1` stays with the first.
        let is_linked = |at: usize| at > 0 && chains(&conditions[at - 1..=at]).len() == 1;
        let bound = (0..conditions.len()).find(|&at| bounds(&conditions[at], variable) && !is_linked(at));
        let bound = bound.map(|at| conditions.remove(at));
        let previous = std::mem::replace(&mut unbounded, bound.is_none().then_some(variable.domain));
        match variable.domain {
            Domain::Integer | Domain::Real if bound.is_none() && previous == unbounded => prose![name],
            Domain::Natural => {
                prose![
                    if std::mem::take(&mut is_first) { "integers " } else { "" },
                    bound.unwrap_or_else(|| name.at_least(0))
                ]
            }
            Domain::Integer => prose!["integers ", bound.map_or_else(|| prose![name], Prose::from)],
            Domain::Real => prose!["real ", bound.map_or_else(|| prose![name], Prose::from)],
        }
    };
    let variables = Prose::list(variables.into_iter().map(describe), "and");
    match (range.variables.is_empty(), conditions.is_empty()) {
        (true, true) => Prose::default(),
        (true, false) => prose!["if ", Formula::all(conditions)],
        (false, true) => prose!["for all ", variables],
        (false, false) => {
            let conditions = Formula::all(conditions);
            let joint = if conditions.to_string().contains(" is ") { " where " } else { " with " };
            prose!["for all ", variables, joint, conditions]
        }
    }
}

/// Whether the condition can stand for the variable. For a natural one it must imply `>= 0`.
fn bounds(condition: &Formula, variable: &Variable) -> bool {
    let (subject, bound, is_lower) = match condition {
        Formula::Compare(left, relation, right) => (left, right, matches!(relation, Relation::Ge | Relation::Gt)),
        Formula::In { value, low, .. } => (value, low, true),
        _ => return false,
    };
    let suits = |bound: Rational| variable.domain != Domain::Natural || (is_lower && bound.sign().is_ge());
    *subject == Term::from(&variable.name) && bound.as_rational().is_some_and(suits)
}

/// `1^4 + 2^4 + ... + n^4`, where the first terms show the pattern as well as `sum` does.
fn written_out(term: &Term) -> Option<Prose> {
    let Term::Series(series) = term else { return None };
    let simple = series.fold == Fold::Sum && series.low.is_one() && matches!(series.high, Term::Variable(_));
    if !simple || !series.body.mentions(&series.index) || matches!(series.body, Term::Add(_) | Term::Neg(_)) {
        return None;
    }
    let [first, second] = [1, 2].map(|i| with_numerals(&series.body, &series.index, &i.into()));
    Some(prose![first?, " + ", second?, " + ... + ", series.at(&series.high)])
}

/// A product of powers of linear factors, with the positive value of each factor in its place.
fn with_numerals(term: &Term, index: &Name, at: &Rational) -> Option<Term> {
    if let Some(value) = linear_value(term, index, at) {
        return (value.sign().is_gt() && value.is_integer()).then(|| value.into());
    }
    match term {
        Term::Pow(base, exponent) if matches!(**exponent, Term::Number(_)) => {
            Some(Term::Pow(with_numerals(base, index, at)?.into(), exponent.clone()))
        }
        Term::Mul(factors) => factors.iter().map(|f| with_numerals(f, index, at)).collect::<Option<_>>().map(Term::Mul),
        _ => None,
    }
}

fn linear_value(term: &Term, index: &Name, at: &Rational) -> Option<Rational> {
    let value = |term: &Term| linear_value(term, index, at);
    match term {
        Term::Variable(name) if name == index => Some(at.clone()),
        Term::Neg(inner) => Some(-value(inner)?),
        Term::Add(terms) => terms.iter().try_fold(Rational::ZERO, |sum, term| Some(sum + value(term)?)),
        Term::Mul(factors) if factors.len() == 2 => Some(factors[0].as_rational()? * value(&factors[1])?),
        _ => term.as_rational(),
    }
}
