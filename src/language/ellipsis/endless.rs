//! Runs with no last term, such as `1 + 1/2 + 1/4 + ...`.

use itertools::Itertools;

use super::samples::{Samples, symbols};
use super::{Member, open_ended};
use crate::algebra::Rational;
use crate::kernel::Theory;
use crate::language::resolve::{Resolved, Resolver};
use crate::logic::{Analytic, Diagnostic, Fold, Name, Problem, Series, Span, Term};

/// How many terms it takes to show a pattern.
const FEWEST: usize = 3;

impl Resolver<'_> {
    /// It goes on from the finite run that the members make, which must end with the last of them.
    pub(super) fn endless(&mut self, fold: Fold, members: &[Member], dots: Span) -> Resolved<Term> {
        let [first, .., Member { term: Some(last), span }] = members else { return Err(open_ended(dots)) };
        let (terms, problem) = (members.iter().filter_map(|x| x.term.clone()).collect_vec(), Problem::default());
        let (theory, mut finite, has_dots) = (Theory::new(&problem), members.to_vec(), terms.len() < members.len());
        let mut samples = Samples::new(&theory, &terms);
        if !has_dots {
            // `n(n - 1)(n - 2)...` is seldom meant to go on for ever.
            if terms.len() < FEWEST || (fold == Fold::Product && !last.free_variables().is_empty()) {
                return Err(open_ended(dots));
            }
            if let Some(series) = geometric(&mut samples, fold, &terms, self.index_for(&terms)) {
                return Ok(Analytic::infinite(&series).into());
            }
            finite.insert(terms.len() - 1, Member { term: None, span: dots });
        }
        let unclear = || {
            Diagnostic::new("it is not clear how this run goes on")
                .label(dots, "no one pattern leads past the written terms")
                .help("give a general term, as in `1 + 1/4 + ... + 1/n^2 + ...`, or write `sum(TERM, i = 1..inf)`")
        };
        let mut parts = match self.filled(fold, &finite).map_err(|fault| if has_dots { fault } else { unclear() })? {
            Term::Add(parts) | Term::Mul(parts) => parts.to_vec(),
            run => vec![run],
        };
        let Some(Term::Series(series)) = parts.pop() else { return Err(unclear()) };
        let (covered, counters) = (terms.len() - parts.len(), series.high.free_variables());
        let count = &series.high - &series.low + 1;
        let is_gapless = has_dots || (covered >= FEWEST && samples.agree(&count, &(covered as i64).into()));
        parts.push(Analytic::infinite(&series).into());
        let is_counted = parts.iter().any(|part| !part.free_variables().is_disjoint(&counters));
        if !is_gapless || is_counted || !samples.agree(&series.at(&series.high), last) {
            return Err(unclear());
        }
        // The letter of a general term is no variable of the statement.
        let is_inside = |place: &Span| (first.span.start..span.end).contains(&place.start);
        self.mentions.variables.retain(|name, place| !(counters.contains(name) && is_inside(place)));
        Ok(match fold {
            _ if parts.len() == 1 => parts.remove(0),
            Fold::Sum => Term::Add(parts.into()),
            Fold::Product => Term::Mul(parts.into()),
        })
    }
}

/// The series of rational numbers with one ratio, if the terms are that. Its upper bound is not used.
fn geometric(samples: &mut Samples, fold: Fold, terms: &[Term], index: Name) -> Option<Series> {
    let value = |term: &Term| {
        let value = symbols(term).is_empty().then(|| samples.value(term, 0))??;
        value.as_rational().filter(|value| !value.is_zero()).cloned()
    };
    let values: Vec<Rational> = terms.iter().map(value).collect::<Option<_>>()?;
    let ratio = values.iter().tuple_windows().map(|(a, b)| b / a).all_equal_value().ok()?;
    let earlier = &values[0] / &ratio;
    let (low, first) =
        if earlier.is_integer() && !values[0].is_integer() { (1, earlier) } else { (0, values[0].clone()) };
    let (power, first) = (|base: Rational| Term::from(base).pow(Term::from(&index)), Term::from(first));
    let body = match ratio.inverse() {
        _ if ratio.is_one() => first,
        divisor if divisor.is_integer() && divisor.sign().is_gt() => first / power(divisor),
        _ => first * power(ratio),
    };
    Some(Series { fold, body, index, low: Term::from(low), high: Term::from(low) })
}
