//! Sums and products that are written with dots, such as `1 + 2 + ... + n`.

mod endless;
mod fit;
mod linear;
mod pattern;
mod samples;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use self::fit::{Fit, Miss, REACH, Run};
use self::pattern::part_count;
use self::samples::Samples;
use super::mistakes::{ambiguous, excerpt};
use super::resolve::{Resolved, Resolver};
use super::surface::{Expr, Joint, Shape, Summand};
use super::{Builtin, DOTS, Diagnostic, Elision, Fold, Name, Names, Problem, Span, Term, fresh_name};
use crate::kernel::Theory;

/// The most numbers, names and operations in a term that stands near an ellipsis.
const SIZE_LIMIT: usize = 60;
/// The most written terms in a sum or product with an ellipsis.
const LENGTH_LIMIT: usize = 200;

/// A term or factor as it is written, or an ellipsis.
#[derive(Clone)]
pub(super) struct Member {
    /// `None` for an ellipsis.
    pub term: Option<Term>,
    pub span: Span,
}

impl Expr<'_> {
    /// Whether this is an ellipsis, or a sum or product with one among its members.
    pub fn has_ellipsis(&self) -> bool {
        let is_ellipsis = |expr: &Expr| matches!(expr.shape, Shape::Ellipsis);
        match &self.shape {
            Shape::Sum(summands) => summands.iter().any(|summand| is_ellipsis(&summand.value)),
            Shape::Product(operands) => operands.iter().any(|operand| is_ellipsis(&operand.value)),
            _ => is_ellipsis(self),
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn elided(&mut self, expr: &Expr<'a>) -> Resolved<Term> {
        match &expr.shape {
            Shape::Sum(summands) => self.elided_sum(summands),
            Shape::Product(operands) => {
                let factors = self.members(operands, expr.span)?;
                self.check_signs(&factors, expr.span)?;
                self.elided_product(factors, expr.span)
            }
            _ => Err(open_ended(expr.span)),
        }
    }

    fn elided_sum(&mut self, summands: &[Summand<'a>]) -> Resolved<Term> {
        let mut members = Vec::new();
        for Summand { subtracted, value } in summands {
            let term = if matches!(value.shape, Shape::Ellipsis) { None } else { Some(self.term(value)?) };
            let term = term.map(|term| if *subtracted { Term::Neg(term.into()) } else { term });
            members.push(Member { term, span: value.span });
        }
        let is_subtracted = |member: &Member| matches!(member.term, Some(Term::Neg(_)));
        if let Some(dots) = summands.iter().find(|summand| summand.subtracted)
            && !members.iter().any(is_subtracted)
        {
            return Err(Diagnostic::new("the dots are subtracted, but every written term is added")
                .label(dots.value.span, "follows a minus sign")
                .help("show the signs in the written terms, as in `1 - 2 + 3 - ... + (2n - 1)`"));
        }
        let literal = self.filled(Fold::Sum, &members);
        let is_minus = |span: Span| summands.iter().any(|x| x.subtracted && x.value.span == span);
        self.note(&literal, Term::Add(as_written(&members, is_minus)));
        // People leave the brackets off the last term, as in `1 + 3 + ... + 2n - 1`.
        let Some(joined) = with_last_term_joined(&members) else { return literal };
        let whole = members[0].span.to(members[members.len() - 1].span);
        let together = self.filled(Fold::Sum, &joined);
        self.note(&together, Term::Add(as_written(&joined, is_minus)));
        match (literal, together) {
            (Ok(apart), Ok(together)) => Err(two_ways(self.source, whole, [together, apart])),
            (Err(_), Ok(together)) => Ok(together),
            (literal, Err(_)) => literal,
        }
    }

    /// The end of `1 + 2 + 3 ... n` must not pass for a product, though `1 + n(n + 1)...(2n)` may.
    fn check_signs(&self, factors: &[(Joint, Member)], span: Span) -> Resolved<()> {
        let follows = |place: Span, signs: &[char]| self.source[..place.start].trim_end().ends_with(signs);
        let Some(place) = factors.iter().position(|(_, factor)| factor.term.is_none()) else { return Ok(()) };
        let ((joint, dots), next) = (&factors[place], factors.get(place + 1));
        let is_bare =
            (place == 0 || *joint == Joint::Nothing) && next.is_none_or(|(joint, _)| *joint == Joint::Nothing);
        if !is_bare || !follows(span, &['+', '-', '−']) || (next.is_some() && follows(dots.span, &[')'])) {
            return Ok(());
        }
        Err(Diagnostic::new("these dots need a sign on each side")
            .label(dots.span, "part of a sum, or of a product?")
            .help("write `+ ... +` in a sum, or `*...*` in a product"))
    }

    fn elided_product(&mut self, factors: Vec<(Joint, Member)>, span: Span) -> Resolved<Term> {
        let (mut members, mut factors) = (Vec::<Member>::new(), factors.into_iter().peekable());
        // After the dots, a slash belongs to one factor only if those before them are fractions too.
        let (mut has_dots, mut has_fractions) = (false, false);
        let belongs = |joint, has_dots: bool, has_fractions: bool| match joint {
            Joint::Over => !has_dots || has_fractions,
            _ => joint != Joint::Mod,
        };
        while let Some((joint, factor)) = factors.next_if(|(joint, _)| belongs(*joint, has_dots, has_fractions)) {
            let is_name = self.text(factor.span).starts_with(|c: char| c.is_alphabetic());
            match (joint, members.last_mut(), &factor.term) {
                (Joint::Over, Some(Member { term: Some(last), span }), Some(divisor)) => {
                    (*last, *span) = (Term::Div(last.clone().into(), divisor.clone().into()), span.to(factor.span));
                }
                (Joint::Over, ..) => return Err(open_ended(factor.span)),
                // The `2n` of `2*4*...*2n` is one factor.
                (Joint::Nothing, Some(Member { term: Some(last @ Term::Number(_)), span }), Some(next))
                    if has_dots || is_name =>
                {
                    (*last, *span) = (Term::Mul([last.clone(), next.clone()].into()), span.to(factor.span));
                }
                _ => {
                    has_dots |= factor.term.is_none();
                    members.push(factor);
                }
            }
            if !has_dots {
                has_fractions = joint == Joint::Over;
            }
        }
        let rest = factors.map(|(joint, factor)| Ok((joint, factor.term.ok_or_else(|| open_ended(factor.span))?)));
        let rest = rest.collect::<Resolved<Vec<_>>>()?;
        let run = self.chained(rest.len(), span, |this| this.filled(Fold::Product, &members));
        self.note(&run, Term::Mul(as_written(&members, |_| false)));
        Ok(rest.into_iter().fold(run?, |product, (joint, term)| match joint {
            Joint::Over => product / term,
            Joint::Mod => Term::call(Builtin::Mod, [product, term]),
            _ => product * term,
        }))
    }

    fn note(&mut self, meaning: &Resolved<Term>, written: Term) {
        self.mentions.elisions.extend(meaning.clone().map(|meaning| Elision { meaning, written }));
    }

    /// The sum or product of the members, with a series for each ellipsis and the terms around it.
    fn filled(&mut self, fold: Fold, members: &[Member]) -> Resolved<Term> {
        if let [written @ .., Member { term: None, span }] = members {
            return self.endless(fold, written, *span);
        }
        let (mut done, mut rest) = (Vec::new(), members);
        let written = |members: &[Member]| members.iter().filter_map(|member| member.term.clone()).collect_vec();
        let is_dots = |member: &Member| member.term.is_none();
        while let Some(before) = rest.iter().position(is_dots) {
            let end = rest.iter().positions(is_dots).nth(1).unwrap_or(rest.len());
            let (terms, dots) = (written(&rest[..end]), rest[before].span);
            if before == 0 || before == terms.len() {
                return Err(open_ended(dots));
            }
            check_size(members.len(), &terms[before.saturating_sub(REACH)..terms.len().min(before + REACH)], dots)?;
            let problem = Problem::default();
            let (index, continues, is_current) = (&self.index_for(&terms), end < rest.len(), self.is_current());
            let run = Run { fold, index, terms: &terms, before, continues, is_current };
            let (fit, whole) =
                (run.fit(&mut Samples::new(&Theory::new(&problem), &terms)), rest[0].span.to(rest[end - 1].span));
            let reading = match fit {
                Fit::One(reading) => reading,
                Fit::Two(readings) => return Err(two_ways(self.source, whole, readings)),
                Fit::None(miss) => return Err(self.misfit(&rest[..end], before, miss).upgradable()),
            };
            done.extend_from_slice(&terms[..reading.covers.start]);
            done.push(reading.series);
            rest = &rest[reading.covers.end + 1..];
        }
        done.extend(written(rest));
        Ok(match fold {
            _ if done.len() == 1 => done.remove(0),
            Fold::Sum => Term::Add(done.into()),
            Fold::Product => Term::Mul(done.into()),
        })
    }

    /// A letter that has no other meaning here.
    fn index_for(&self, terms: &[Term]) -> Name {
        let mut taken: Names = self.alone.iter().chain(&self.bound).map(|&name| name.into()).collect();
        for term in terms {
            term.walk(&mut |part| {
                if let Term::Series(series) = part {
                    taken.insert(series.index.clone());
                }
            });
        }
        let is_free = |name: &Name| {
            !taken.contains(name) && self.scope.kind(name).is_none() && !self.scope.functions.contains_key(&**name)
        };
        ["i", "j", "k"].map(Name::from).into_iter().find(is_free).unwrap_or_else(|| fresh_name("i1", &taken))
    }

    fn misfit(&self, members: &[Member], before: usize, miss: Option<Miss>) -> Diagnostic {
        let span = |place: usize| members[place + usize::from(place >= before)].span;
        let text = |place| excerpt(self.text(span(place)));
        match miss {
            Some(Miss::Skips(place)) => {
                Diagnostic::new(format!("the steps of this run need not land on `{}`", text(place)))
                    .label(span(place), "not a whole number of steps away")
                    .help("end it with a term that the steps reach, as in `1 + 3 + ... + 99` or `... + (2n - 1)`")
            }
            Some(Miss::Strays(place, expected)) => {
                Diagnostic::new(format!("`{}` does not fit the pattern of the other terms", text(place)))
                    .label(span(place), format!("the pattern gives `{}` here", excerpt(&expected.to_string())))
                    .help("correct it; or, if it stands outside the run, put the run in brackets")
                    .help("numerals alone must move in equal steps or ratios, or be powers of such numbers")
            }
            None => Diagnostic::new(format!("no pattern leads from `{}` to `{}`", text(before - 1), text(before)))
                .label(members[before].span, "cannot be filled in")
                .help("every written term must fit the last one, or vary from the others in equal steps")
                .help(WRITE_IT_OUT),
        }
    }
}

const WRITE_IT_OUT: &str = "you can always write `sum(TERM, i = 1..n)` or `prod(TERM, i = 1..n)`";

/// `is_minus` says whether the dots at a place are subtracted.
fn as_written(members: &[Member], is_minus: impl Fn(Span) -> bool) -> std::sync::Arc<[Term]> {
    let dots = |span| if is_minus(span) { Term::Neg(Term::variable(DOTS).into()) } else { Term::variable(DOTS) };
    members.iter().map(|member| member.term.clone().unwrap_or_else(|| dots(member.span))).collect()
}

/// The members with `2n - 1` as one, if that is what follows the only ellipsis.
fn with_last_term_joined(members: &[Member]) -> Option<Vec<Member>> {
    let dots = members.iter().positions(|member| member.term.is_none()).exactly_one().ok()?;
    let [last, next, rest @ ..] = &members[dots + 1..] else { return None };
    let (term, numeral) = (last.term.as_ref()?, next.term.as_ref()?);
    let is_numeral = |term: &Term| matches!(if let Term::Neg(size) = term { size } else { term }, Term::Number(_));
    if is_numeral(term) || !is_numeral(numeral) || matches!(term, Term::Add(_) | Term::Neg(_) | Term::Div(..)) {
        return None;
    }
    let joined = Member { term: Some(term + numeral), span: last.span.to(next.span) };
    Some([&members[..=dots], &[joined], rest].concat())
}

fn check_size(length: usize, nearby: &[Term], dots: Span) -> Resolved<()> {
    if length <= LENGTH_LIMIT && nearby.iter().all(|term| part_count(term) <= SIZE_LIMIT) {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "a run with dots is past the limit of {LENGTH_LIMIT} terms, or {SIZE_LIMIT} parts in a term"
    ))
    .label(dots, "too much is written around these")
    .help(WRITE_IT_OUT))
}

fn open_ended(dots: Span) -> Diagnostic {
    Diagnostic::new("the dots need a term before them and a term after them")
        .label(dots, "not between two terms")
        .help("write `1 + 2 + ... + n` or `1*3*...*(2n - 1)`; a sum with no end needs three terms, as in `1 + 1/2 + 1/4 + ...`")
}

fn two_ways(source: &str, span: Span, readings: [Term; 2]) -> Diagnostic {
    ambiguous(source, span, readings.map(|reading| reading.to_string())).help("or write one more term").upgradable()
}
