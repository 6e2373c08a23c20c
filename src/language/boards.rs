//! Resolves the rules of a board.

use itertools::Itertools;

use super::resolve::{Resolved, Resolver};
use super::surface::{BoardRule, Expr, Item, Mention, Word};
use crate::logic::{Board, Diagnostic, Domain, Formula, Name, Relation, Span, Start, Term, fresh_name};

pub(super) const MODEL: &str = "a board looks like `board B(n) { start i for i in 1..n  replace x, y by x + y }`";

fn no_bounds(span: Span) -> Diagnostic {
    Diagnostic::new("the `for` of a `start` begins with an integer index and its two bounds")
        .label(span, "not of the form `i in 1..n`")
        .help("write it like `start i^2 for i in 1..n, i is odd`")
}

impl<'a> Resolver<'a> {
    pub fn board(
        &mut self,
        name: Word<'a>,
        parameters: &[Expr<'a>],
        rules: &[BoardRule<'a>],
        statement: usize,
    ) -> Resolved<Board> {
        let parameters = parameters.iter().map(|parameter| match parameter.as_word() {
            Some(word) => self.introduce(word),
            None => Err(Diagnostic::new("the parameters of a board are variables")
                .label(parameter.span, "not a variable")
                .help("fix a value when asking, as in `compute B(100)`")),
        });
        let parameters: Vec<Name> = parameters.try_collect()?;
        let (mut starts, mut replacement) = (Vec::new(), None);
        for rule in rules {
            match rule {
                BoardRule::Start { values, range } => starts.extend(self.starts(values, range, &parameters)?),
                BoardRule::Replace { keyword, .. } if replacement.is_some() => {
                    return Err(Diagnostic::new("a board has only one `replace`")
                        .label(*keyword, "a second one")
                        .help("for cases, write `replace x, y by if(x = y, 0, 1)`"));
                }
                BoardRule::Replace { keyword, names, merge } => {
                    let &[x, y] = &names[..] else {
                        return Err(Diagnostic::new("a move replaces exactly two numbers")
                            .label(names.last().map_or(*keyword, |last| keyword.to(last.span)), "not two")
                            .help("write it like `replace x, y by x + y`"));
                    };
                    replacement = Some(([self.introduce(x)?, self.introduce(y)?], self.term(merge)?));
                }
            }
            self.bound.truncate(parameters.len());
            if let Some((stray, span)) = self.mentions.variables.first_key_value() {
                return Err(Diagnostic::new(format!("`{stray}` is not a parameter of `{}`", name.text))
                    .label(*span, "has no value")
                    .help(format!("add it to the parameters, or define it with `let {stray} = ...`")));
            }
        }
        let lacks = |rule: &str| {
            Diagnostic::new(format!("this board has no `{rule}`")).label(name.span, "a rule is missing").help(MODEL)
        };
        if starts.is_empty() {
            return Err(lacks("start"));
        }
        let (pair, merge) = replacement.ok_or_else(|| lacks("replace"))?;
        Ok(Board { statement, parameters, starts, pair, merge })
    }

    fn starts(&mut self, values: &[Expr<'a>], items: &[Item<'a>], parameters: &[Name]) -> Resolved<Vec<Start>> {
        if let Some(dots) = values.iter().find(|value| self.text(value.span).starts_with(['.', '…'])) {
            return Err(Diagnostic::new("a `start` cannot leave numbers out")
                .label(dots.span, "no number")
                .help("give them by a formula, as in `start i for i in 1..n`"));
        }
        let each = match items {
            [] => {
                let index = fresh_name("i", &parameters.iter().cloned().collect());
                Start { value: 0.into(), index, low: 1.into(), high: 1.into(), condition: Formula::Truth(true) }
            }
            _ => self.indices(items)?,
        };
        Ok(self.terms(values)?.into_iter().map(|value| Start { value, ..each.clone() }).collect())
    }

    /// The `for` of a `start`, with the index itself for its value.
    fn indices(&mut self, items: &[Item<'a>]) -> Resolved<Start> {
        let conditions = items.iter().filter_map(|item| if let Item::Condition(x) = item { Some(x) } else { None });
        let conditions = conditions.collect_vec();
        let span = conditions.first().map_or(items[0].span(), |first| first.span);
        let word = conditions.first().and_then(|first| first.bounded()).ok_or_else(|| no_bounds(span))?;
        let is_stray = |item: &&Item| match item {
            Item::Variable(own, mention) => {
                own.text != word.text || matches!(mention, Mention::Declared(Domain::Real | Domain::Natural))
            }
            _ => false,
        };
        if let Some(stray) = items.iter().find(is_stray) {
            return Err(no_bounds(stray.span()));
        }
        let index = self.introduce(word)?;
        let conditions: Vec<_> = conditions.into_iter().map(|condition| self.formula(condition)).try_collect()?;
        let (conditions, value) = (Formula::all(conditions).conjuncts(), Term::from(&index));
        let (low, high, rest) = match &conditions[..] {
            [Formula::In { value: own, low, high }, rest @ ..] if *own == value => (low, high, rest),
            [Formula::Compare(low, Relation::Le, a), Formula::Compare(b, Relation::Le, high), rest @ ..]
                if *a == value && *b == value =>
            {
                (low, high, rest)
            }
            _ => return Err(no_bounds(span)),
        };
        if low.mentions(&index) || high.mentions(&index) {
            return Err(no_bounds(span));
        }
        Ok(Start { value, index, low: low.clone(), high: high.clone(), condition: Formula::all(rest.iter().cloned()) })
    }
}
