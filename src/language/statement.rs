//! Resolves each kind of statement.

use itertools::Itertools;

use super::is_variable;
use super::mistakes::not_among;
use super::resolve::{Resolved, Resolver, SPECIAL_FORMS};
use super::scope::Kind;
use super::surface::{Expr, Form, Item, Shape, Summand, Word};
use super::table::Family;
use super::{Clause, Content, Diagnostic, Domain, Formula, Game, Method, Name, Pattern, Range, Span, Term, Variable};
use crate::logic::{Board, Listing, Rounded};

/// A statement's meaning. Its ranges list only the declared variables so far.
pub(super) enum Meaning {
    Clause(Name, Clause),
    Game(Name, Game),
    Board(Name, Board),
    Question(Content),
    Table(Family),
}

fn small_numeral(expr: &Expr) -> Option<u32> {
    let Shape::Number(x) = &expr.shape else { return None };
    x.to_i64()?.try_into().ok()
}

impl<'a> Resolver<'a> {
    /// `statement` is the statement's place in the file.
    pub fn statement(&mut self, form: &Form<'a>, statement: usize) -> Resolved<Meaning> {
        self.sees_parameters = matches!(form, Form::Let { .. } | Form::Prove { .. } | Form::Assume { .. });
        self.is_in_claim = matches!(form, Form::Prove { .. } | Form::Find { .. });
        let content = match form {
            Form::Let { name, patterns, body, range } => {
                self.check_name(*name)?;
                self.scope.admit_clause(*name, patterns.len())?;
                self.defining = Some(name.text);
                if !patterns.is_empty()
                    && !self.source[name.span.end..].trim_start().starts_with(['(', '[', '（', '\\'])
                {
                    self.mentions.subscripted.insert(self.scope.own_name(name.text));
                }
                let patterns = patterns.iter().map(|pattern| self.pattern(pattern)).try_collect()?;
                let (body, guard) = self.term_over(body, range)?;
                return Ok(Meaning::Clause(
                    self.scope.own_name(name.text),
                    Clause { statement, patterns, guard, body },
                ));
            }
            Form::Game { name, coordinates, rules } => {
                self.check_name(*name)?;
                self.scope.admit_new(*name)?;
                return Ok(Meaning::Game(
                    self.scope.locals.current(name.text),
                    self.game(*name, coordinates, rules, statement)?,
                ));
            }
            Form::Board { name, parameters, rules } => {
                self.check_name(*name)?;
                self.scope.admit_new(*name)?;
                let board = self.board(*name, parameters, rules, statement)?;
                return Ok(Meaning::Board(self.scope.own_name(name.text), board));
            }
            Form::Derive { term, range, method } => {
                let (term, range) = self.term_over(term, range)?;
                Content::Derive { term, range, method: method.map(method_named).transpose()? }
            }
            Form::Table { term, range, method } => {
                let (term, range) = self.term_over(term, range)?;
                return Ok(Meaning::Table(Family {
                    term,
                    range,
                    inferred: Vec::new(),
                    method: method.map(method_named).transpose()?,
                }));
            }
            Form::Prove { label, claim, range } => {
                let (claim, range) = self.claim_over(claim, range)?;
                Content::Prove { label: label.map(Name::from), claim, range }
            }
            Form::Sequences { names, kind } => {
                for (place, name) in names.iter().enumerate() {
                    self.check_name(*name)?;
                    self.scope.admit_new(*name)?;
                    if names[..place].iter().any(|other| other.text == name.text) {
                        return Err(listed_twice(*name));
                    }
                }
                Content::Sequences(names.iter().map(|name| self.scope.own_name(name.text)).collect(), *kind)
            }
            Form::Assume { keyword, claim, range } => {
                let (claim, range) = self.claim_over(claim, range)?;
                if self.scope.sequence_among(&self.mentions).is_none() {
                    return Err(Diagnostic::new("`assume` is allowed only about a declared sequence")
                        .label(*keyword, "no sequence follows")
                        .help("put a condition on a variable after `for`, as in `prove n^2 >= 2n for n >= 2`"));
                }
                Content::Assume { claim, range }
            }
            Form::Compute(term) => Content::Compute(self.term(term)?),
            Form::Round { term, places } => {
                let most = Rounded::MAX_PLACES;
                let count = places.text.parse().ok().filter(|&count| count <= most).ok_or_else(|| {
                    Diagnostic::new(format!("the number of digits must be a whole number from 0 to {most}"))
                        .label(places.span, "asked for here")
                })?;
                Content::Compute(Rounded { term: self.term(term)?, places: count }.meaning())
            }
            Form::Fit { terms, from } => self.listing(terms, from.as_ref())?.content(),
            Form::Find { unknowns, claim, range } => self.search(unknowns, claim, range)?,
            Form::Solve(start) => self.solution(start)?,
        };
        Ok(Meaning::Question(content))
    }

    fn listing(&mut self, terms: &[Expr<'a>], from: Option<&(Word<'a>, Expr<'a>)>) -> Resolved<Listing> {
        const MAX_TERMS: usize = 64;
        if let Some(extra) = terms.get(MAX_TERMS) {
            return Err(
                Diagnostic::new(format!("`fit` takes at most {MAX_TERMS} terms")).label(extra.span, "one too many")
            );
        }
        let mut listing = Listing { n: "n".into(), start: 1, terms: Vec::new() };
        for written in terms {
            let term = self.term(written)?;
            if let Some(name) = term.free_variables().into_iter().next() {
                return Err(Diagnostic::new(format!("`fit` needs numbers, but this depends on `{name}`"))
                    .label(written.span, format!("`{name}` has no value")));
            }
            listing.terms.push(term);
        }
        let name = from.map_or(Word { text: "n", span: terms[0].span }, |(name, _)| *name);
        self.check_name(name)?;
        self.scope.admit_new(name)?;
        listing.n = name.text.into();
        if let Some((_, first)) = from {
            let start = self.term(first)?.as_rational().and_then(|x| x.to_i64()).filter(|x| x.unsigned_abs() <= 1000);
            listing.start = start.ok_or_else(|| {
                Diagnostic::new("the first index must be an integer from -1000 to 1000").label(first.span, "here")
            })?;
        }
        Ok(listing)
    }

    fn check_name(&self, name: Word) -> Resolved<()> {
        if !SPECIAL_FORMS.contains(&name.text) && !["true", "false"].contains(&name.text) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("`{}` is part of the language, and cannot be defined", name.text))
            .label(name.span, "reserved")
            .help("pick another name"))
    }

    fn term_over(&mut self, term: &Expr<'a>, items: &[Item<'a>]) -> Resolved<(Term, Range)> {
        let declared = self.declare(items)?;
        self.check_constants(items)?;
        let term = self.term(term)?;
        Ok((term, self.range(declared, items)?))
    }

    fn claim_over(&mut self, claim: &Expr<'a>, items: &[Item<'a>]) -> Resolved<(Formula, Range)> {
        let declared = self.declare(items)?;
        self.check_constants(items)?;
        let claim = self.formula(claim)?;
        let range = self.range(declared, items)?;
        self.check_reach_of_binders(&claim, &range)?;
        Ok((claim, range))
    }

    /// Brings one of a list of distinct variables into scope.
    pub fn introduce(&mut self, word: Word<'a>) -> Resolved<Name> {
        if self.bound.contains(&word.text) {
            return Err(listed_twice(word));
        }
        self.bound.push(word.text);
        self.binder(word)
    }

    fn pattern(&mut self, expr: &Expr<'a>) -> Resolved<Pattern> {
        if let Some(n) = small_numeral(expr) {
            return Ok(Pattern::Numeral(n));
        }
        let variable = match &expr.shape {
            Shape::Sum(summands) => match &summands[..] {
                [first, Summand { subtracted: false, value }] => first.value.as_word().zip(small_numeral(value)),
                _ => None,
            },
            _ => expr.as_word().zip(Some(0)),
        };
        let Some((word, offset)) = variable else {
            return Err(Diagnostic::new("a definition cannot have this as an argument")
                .label(expr.span, "not of the form `3`, `n` or `n + 2`")
                .help("use a variable or a natural number below 2^32, and put conditions after `for`")
                .help("in place of `f(2n) = f(n)`, write `f(n) = f(floor(n/2)) for n is even, n >= 2`"));
        };
        Ok(Pattern::Variable { name: self.introduce(word)?, offset })
    }

    fn search(&mut self, unknowns: &[Word<'a>], claim: &Expr<'a>, items: &[Item<'a>]) -> Resolved<Content> {
        let names: Vec<_> = unknowns.iter().map(|unknown| self.introduce(*unknown)).try_collect()?;
        let (claim, Range { variables: declared, conditions }) = self.claim_over(claim, items)?;
        if let Some(stray) = declared.iter().find(|variable| !names.contains(&variable.name)) {
            return Err(not_an_unknown(&stray.name, unknowns[0].span.to(unknowns[unknowns.len() - 1].span)));
        }
        let domain = |name: &Name| declared.iter().find(|v| v.name == *name).map_or(Domain::Natural, |v| v.domain);
        let variables = names.into_iter().map(|name| Variable { domain: domain(&name), name }).collect();
        Ok(Content::Find { claim, range: Range { variables, conditions } })
    }

    /// The constants that a `for` clause treats as variables, each with whether it has a number for a bound.
    pub fn bounded_constants(&self, items: &[Item<'a>]) -> Vec<(Word<'a>, bool)> {
        let is_constant = |word: &Word| {
            !self.bound.contains(&word.text)
                && self
                    .scope
                    .kind(word.text)
                    .map_or(word.text == "e", |kind| kind == Kind::Constant && is_variable(word.text))
        };
        let is_known = |side: &Expr| side.as_word().is_none_or(|word| self.bound.contains(&word.text));
        let bounded = |condition: &Expr<'a>| match &condition.shape {
            Shape::Chain(chain) if chain.sides.len() > 2 => Some((condition.bounded()?, true)),
            Shape::Chain(chain) if is_known(&chain.sides[1]) => {
                Some((condition.subject()?, chain.sides[1].is_numeral()))
            }
            Shape::Divides(sides) if is_known(&sides[1]) => Some((sides[0].as_word()?, false)),
            Shape::Is(subject, _) => Some((subject.as_word()?, true)),
            _ => Some((condition.subject().filter(|_| matches!(condition.shape, Shape::In(_)))?, true)),
        };
        let conditions =
            items.iter().filter_map(|item| if let Item::Condition(value) = item { Some(value) } else { None });
        let mut found = conditions.flat_map(Expr::conjuncts).filter_map(bounded).collect_vec();
        found.retain(|(word, _)| self.is_current() && is_constant(word));
        let closed = found.iter().filter(|(_, is_closed)| *is_closed).map(|(word, _)| word.text).collect_vec();
        found.retain(|(word, is_closed)| *is_closed || !closed.contains(&word.text));
        found
    }

    /// A constant has no use for a range, so `let n = 3` and then `for n in 1..100` may mean a new n.
    fn check_constants(&self, items: &[Item<'a>]) -> Resolved<()> {
        let mut bounded = self.bounded_constants(items).into_iter();
        let Some((Word { text, span }, _)) = bounded.find(|(word, is_closed)| *is_closed && word.text != "e") else {
            return Ok(());
        };
        Err(Diagnostic::new(format!("`{text}` may be the constant, or a new variable"))
            .label(span, "a constant with a range")
            .help(format!(
                "for a variable, write `for all {text}` or declare its kind; for the constant, leave this out"
            ))
            .upgradable())
    }
}

pub(super) fn listed_twice(word: Word) -> Diagnostic {
    Diagnostic::new(format!("`{}` is listed twice", word.text))
        .label(word.span, "listed again")
        .help("give each variable its own letter")
}

fn method_named(word: Word) -> Resolved<Method> {
    let method = Method::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(word.text));
    method.ok_or_else(|| not_among(word, "a method of summation", &Method::ALL.map(Method::name)))
}

pub(super) fn not_an_unknown(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is not among the unknowns"))
        .label(span, format!("`{name}` has no value"))
        .help(format!("list it before the colon, as in `find ..., {name}:`"))
}
