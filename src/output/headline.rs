//! The restated theorem: its claim, its range in words, and what it rests on.

use itertools::Itertools;

use crate::algebra::{Order, Rational};
use crate::engine::{Assertion, Finding, Settlement};
use crate::logic::{Content, Domain, Fold, Formula, Name, Range, Relation, Row, Term, Variable, chains};
use crate::solver::working::{Inline, Prose, prose};

#[derive(Default)]
pub(crate) struct Headline {
    pub label: Option<Name>,
    pub claim: Prose,
    /// Empty if there is no variable.
    pub range: Prose,
    /// The sequences and assumptions, in the problem language.
    pub given: Option<Prose>,
}

impl Headline {
    pub(super) fn of(finding: &Finding) -> Self {
        let (claim, range) = match finding.assertion() {
            Assertion::Claim(claim, range) if claim.has_quantifier() => (stated(claim, range), None),
            Assertion::Extreme { extreme, condition, range, value } => {
                let (unknown, name) = (unknown_in_words(range, condition), extreme.name());
                match value {
                    Some(value) if condition.has_quantifier() || condition.to_string().contains(" is ") => {
                        (prose![value, format!(" is the {name} "), unknown], None)
                    }
                    Some(value) => (prose![format!("the {name} "), unknown, " is ", value], None),
                    None => (prose![format!("there is no {name} "), unknown], None),
                }
            }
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

/// The claim with its range. That comes first where there is a quantifier, as what exists may depend on it.
pub(super) fn stated(claim: &Formula, range: &Range) -> Prose {
    match range_in_words(range) {
        range if range.0.is_empty() => prose![claim],
        range if claim.has_quantifier() => prose![range, ", ", claim],
        range => prose![claim, " ", range],
    }
}

/// "integer n >= 0 such that n! > 10^n", for a range with one variable.
pub(super) fn unknown_in_words(range: &Range, condition: &Formula) -> Prose {
    let (variable, mut conditions) = described(range, ["integer ", "real "]);
    conditions.push(condition.clone());
    prose![variable, " such that ", Formula::all(conditions)]
}

/// "for all integers n >= 1 and real x with x != n".
pub(super) fn range_in_words(range: &Range) -> Prose {
    let (variables, conditions) = described(range, ["integers ", "real "]);
    match (range.variables.is_empty(), conditions.is_empty()) {
        (true, true) => Prose::default(),
        (true, false) => prose!["if ", Formula::all(conditions)],
        (false, true) => prose!["for all ", variables],
        (false, false) => {
            let whole = Formula::all(conditions.clone());
            let joint = if whole.to_string().contains(" is ") { " where " } else { " with " };
            // An alternative among them needs the brackets of one formula.
            let are_simple =
                conditions.iter().all(|condition| condition.literals().len() == 1 && !condition.has_quantifier());
            let listed = Vec::from_iter(chains(&conditions).into_iter().map(|chain| Formula::all(chain.to_vec())));
            prose![
                "for all ",
                variables,
                joint,
                if are_simple && listed.len() > 2 { Prose::list(listed, "and") } else { prose![whole] }
            ]
        }
    }
}

/// The variables with their kinds and first bounds, and the conditions that are left.
fn described(range: &Range, [whole, real]: [&'static str; 2]) -> (Prose, Vec<Formula>) {
    let mut conditions: Vec<_> = range.conditions.iter().flat_map(Formula::conjuncts).collect();
    let mut variables: Vec<_> = range.variables.iter().collect();
    variables.order_by(|variable| variable.domain as u8);
    for variable in &range.variables {
        let x = Term::from(&variable.name);
        let is_capped =
            conditions.iter().filter_map(rising).any(|(low, _, high)| *low == x && high.as_rational().is_some());
        if variable.domain == Domain::Natural && is_capped && !not_negative(&conditions).contains(&x) {
            conditions.retain(|condition| *condition != x.at_least(0));
            conditions.push(x.at_least(0));
        }
        join_bounds(&mut conditions, &x);
    }
    let signed = not_negative(&conditions);
    let mut previous = None;
    let describe = |variable: &Variable| {
        let name = Term::from(&variable.name);
        // The halves of `0 < x < 1` stay together.
        let are_linked = |at: usize| conditions.get(at..at + 2).is_some_and(|pair| chains(pair).len() == 1);
        let is_linked = |at: usize| at > 0 && are_linked(at - 1);
        let bound = (0..conditions.len()).find(|&at| bounds(&conditions[at], variable) && !is_linked(at));
        let unsaid = variable.domain == Domain::Natural && !signed.contains(&name);
        let bound = bound.map(|at| conditions.remove(at)).or(unsaid.then(|| name.at_least(0)));
        let noun = if variable.domain == Domain::Real { real } else { whole };
        // In "integers m and n >= 1" the bound would seem to hold of both.
        let kind = (noun, bound.is_some());
        let noun = if previous.replace(kind) == Some(kind) { "" } else { noun };
        prose![noun, bound.map_or_else(|| prose![name], Prose::from)]
    };
    let variables = Prose::list(variables.into_iter().map(describe), "and");
    (variables, conditions)
}

/// The lesser side, the relation and the greater side of an inequality.
fn rising(condition: &Formula) -> Option<(&Term, Relation, &Term)> {
    match condition {
        Formula::Compare(low, relation @ (Relation::Lt | Relation::Le), high) => Some((low, *relation, high)),
        Formula::Compare(high, Relation::Gt, low) => Some((low, Relation::Lt, high)),
        Formula::Compare(high, Relation::Ge, low) => Some((low, Relation::Le, high)),
        _ => None,
    }
}

/// Makes `-2 <= x <= 10` of a number below `x` and one above it, however they were written.
fn join_bounds(conditions: &mut Vec<Formula>, x: &Term) {
    let find = |is_lower: bool| {
        conditions.iter().enumerate().find_map(|(at, condition)| {
            let (low, relation, high) = rising(condition)?;
            let (own, bound) = if is_lower { (high, low) } else { (low, high) };
            (own == x && bound.as_rational().is_some()).then(|| (at, low.compare(relation, high.clone())))
        })
    };
    if let (Some((first, lower)), Some((second, upper))) = (find(true), find(false)) {
        conditions.remove(first.max(second));
        conditions.splice(first.min(second)..=first.min(second), [lower, upper]);
    }
}

/// The terms that the conditions show to be at least 0, as `1 <= k <= n` does of k and n.
fn not_negative(conditions: &[Formula]) -> Vec<Term> {
    let mut known = Vec::new();
    for (low, _, high) in conditions.iter().filter_map(rising) {
        if known.contains(low) || low.as_rational().is_some_and(|bound| bound.sign().is_ge()) {
            known.push(high.clone());
        }
    }
    known
}

/// Whether the condition can stand for the variable. For a natural one it must imply `>= 0`.
fn bounds(condition: &Formula, variable: &Variable) -> bool {
    let (subject, bound, is_lower) = match condition {
        Formula::Compare(_, Relation::Eq, _) => return false,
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
