//! Sums and products, in this language's spelling and in those of other algebra systems.

use super::mistakes::ambiguous;
use super::resolve::{Resolved, Resolver};
use super::surface::{Expr, Shape, Summand, Word};
use super::{Diagnostic, Fold, Formula, Name, Relation, Series, Span, Term, fresh_name};
use crate::logic::{Analytic, Fate};

pub(super) struct Bounds<'e, 'a> {
    pub index: Word<'a>,
    /// Wolfram's `{k, n}` starts at 1 without saying so.
    pub low: Option<&'e Expr<'a>>,
    /// Or the whole of `d | n`.
    pub high: &'e Expr<'a>,
}

impl<'e, 'a> Bounds<'e, 'a> {
    /// Maxima's `k, 1, n`.
    fn listed(parts: &'e [Expr<'a>]) -> Option<Self> {
        let [index, low, high] = parts else { return None };
        Some(Self { index: index.as_word()?, low: Some(low), high })
    }

    /// `k = 1..n`, `k in 1..n`, `d | n`, SymPy's `(k, 1, n)` or Wolfram's `{k, 1, n}`.
    pub fn of(expr: &'e Expr<'a>, is_wolfram: bool) -> Option<Self> {
        match &expr.shape {
            Shape::Dots(ends) => {
                let Shape::Chain(start) = &ends[0].shape else { return None };
                let ([(Relation::Eq, _)], None) = (&start.relations[..], &start.modulus) else { return None };
                Some(Self { index: start.sides[0].as_word()?, low: Some(&start.sides[1]), high: &ends[1] })
            }
            Shape::Divides(sides) => Some(Self { index: sides[0].as_word()?, low: None, high: expr }),
            Shape::In(parts) => Self::listed(&parts[..]),
            Shape::Group(parts) => match &parts[..] {
                [index, high] if is_wolfram => Some(Self { index: index.as_word()?, low: None, high }),
                _ => Self::listed(parts),
            },
            _ => None,
        }
    }
}

/// One index with its bounds, and the conditions after them.
fn filtered<'e, 'a>(arguments: &'e [Expr<'a>]) -> Option<(Bounds<'e, 'a>, Vec<&'e Expr<'a>>)> {
    let mut parts = arguments.first()?.conjuncts().iter().chain(&arguments[1..]);
    let bounds = Bounds::of(parts.next().filter(|first| !matches!(first.shape, Shape::Group(_)))?, false)?;
    // The bounds of a second index are no condition.
    let is_filter = |part: &Expr| match &part.shape {
        Shape::In(parts) => parts[0].as_word().is_none_or(|word| word.text == bounds.index.text),
        shape => !matches!(shape, Shape::Dots(_)),
    };
    parts.clone().all(is_filter).then(|| (bounds, parts.collect()))
}

impl<'a> Resolver<'a> {
    pub fn count(&mut self, arguments: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let Some((bounds, filters)) = filtered(arguments) else {
            return Err(Diagnostic::new("`count` takes an index with its bounds, and then a condition")
                .label(span, "not in that form")
                .help("write it like `count(k = 1..n, k is odd)` or `count(d | n)`"));
        };
        self.folded(Fold::Sum, None, &[bounds], &filters)
    }

    pub fn series(&mut self, fold: Fold, word: Word, arguments: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let (body, rest) = (&arguments[0], &arguments[1..]);
        if let Some((bounds, filters)) = filtered(rest) {
            return self.folded(fold, Some(body), &[bounds], &filters);
        }
        let is_wolfram = rest.iter().all(|bounds| self.text(bounds.span).ends_with('}'));
        let is_sympy = !is_wolfram && rest.iter().all(|bounds| matches!(bounds.shape, Shape::Group(_)));
        let bounds = match Bounds::listed(rest) {
            Some(bounds) => Some(vec![bounds]),
            None => rest.iter().map(|bounds| Bounds::of(bounds, is_wolfram)).collect(),
        };
        match bounds {
            Some(mut bounds) if bounds.len() == 1 || (bounds.len() > 1 && (is_wolfram || is_sympy)) => {
                // Wolfram lists the outermost index first, and SymPy the innermost.
                if is_sympy {
                    bounds.reverse();
                }
                self.chained(bounds.len(), span, |this| this.folded(fold, Some(body), &bounds, &[]))
            }
            _ => Err(Diagnostic::new(format!("`{}` takes a term, and then an index with its bounds", word.text))
                .label(span, "not in that form")
                .help(format!("write it like `{}(i^2, i = 1..n)`", word.text))),
        }
    }

    /// The term of a large sign ends at `+` or `-`, so its index after that is almost surely a slip.
    pub fn check_stray_index(&self, summands: &[Summand], terms: &[Term]) -> Resolved<()> {
        let mut latest: Option<(Word, Span, Span)> = None;
        for (Summand { value, .. }, term) in summands.iter().zip(terms) {
            if let Some((index, body, sign)) = latest
                && !self.bound.contains(&index.text)
                && term.mentions(index.text)
            {
                let whole = sign.to(value.span);
                let head = self.text(Span { end: body.start, ..sign });
                let (first, rest) = (self.text(body), self.text(Span { start: body.end, ..whole }));
                let readings = [format!("{head}({first}{rest})"), format!("({head}{first}){rest}")];
                return Err(ambiguous(self.source, whole, readings));
            }
            let last = match &value.shape {
                Shape::Product(operands) => &operands[operands.len() - 1].value,
                _ => value,
            };
            match &last.shape {
                Shape::Series(_, index, parts) => latest = Some((*index, parts[0].span, last.span)),
                Shape::Limit(parts) if let Shape::Approach(index, _) = parts[1].shape => {
                    latest = Some((index, parts[0].span, last.span));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The outermost index comes first, and the filters are on it. A count has no body.
    pub fn folded(
        &mut self,
        fold: Fold,
        body: Option<&Expr<'a>>,
        bounds: &[Bounds<'_, 'a>],
        filters: &[&Expr<'a>],
    ) -> Resolved<Term> {
        let [Bounds { index, low, high }, inner @ ..] = bounds else {
            return body.map_or(Ok(1.into()), |body| self.term(body));
        };
        let mut name = self.binder(*index)?;
        self.bound.push(index.text);
        let mut body = self.folded(fold, body, inner, &[])?;
        let mut conditions = filters.iter().map(|filter| self.filter(&name, filter)).collect::<Resolved<Vec<_>>>()?;
        self.bound.pop();
        let low = low.map_or(Ok(1.into()), |low| self.term(low))?;
        let is_endless = self.infinity(high) == Some(Fate::Infinity);
        let high = match &high.shape {
            _ if is_endless => low.clone(),
            Shape::Divides(sides) if sides[0].as_word().is_some_and(|word| word.text == index.text) => {
                let multiple = self.term(&sides[1])?;
                if multiple.mentions(&name) {
                    return Err(Diagnostic::new(format!("`{name}` is both the divisor and a part of the number"))
                        .label(high.span, format!("`{name}` is on both sides"))
                        .help("pick another letter for the divisor"));
                }
                conditions.insert(0, Formula::Divides((&name).into(), multiple.clone()));
                multiple.bounded_below(1)
            }
            _ => self.term(high)?,
        };
        if !conditions.is_empty() {
            let condition = if conditions.len() == 1 { conditions.remove(0) } else { Formula::all(conditions) };
            body = Term::conditional(condition, body, fold.unit());
        }
        if let Some(fresh) = self.apart_from_constant(&name, &body) {
            (body, name) = (body.replace(&name, &fresh), fresh);
        }
        let series = Series { fold, body, index: name, low, high };
        Ok(if is_endless { Analytic::infinite(&series).into() } else { series.into() })
    }

    fn filter(&mut self, index: &str, filter: &Expr<'a>) -> Resolved<Formula> {
        let condition = self.inner_condition(filter)?;
        if condition.mentions(index) {
            return Ok(condition);
        }
        Err(Diagnostic::new(format!("this condition says nothing of the index `{index}`"))
            .label(filter.span, format!("no `{index}` here"))
            .help("a second index needs a sum of its own, and a condition on other variables goes after `for`"))
    }

    /// A new name for a bound variable, if the working may write out a definition that uses the constant which it hides.
    pub fn apart_from_constant(&self, name: &Name, body: &Term) -> Option<Name> {
        let is_needed = self.is_current() && self.scope.kind(name).is_some() && self.scope.is_used_by(name, body);
        let taken = self.scope.written.iter().copied().chain(self.alone.iter().copied());
        is_needed.then(|| fresh_name(name, &taken.map(Into::into).collect()))
    }
}
