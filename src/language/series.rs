//! Sums and products, in this language's spelling and in those of other algebra systems.

use super::mistakes::ambiguous;
use super::resolve::{Resolved, Resolver};
use super::surface::{Expr, Shape, Summand, Word};
use super::{Diagnostic, Fold, Relation, Series, Span, Term, fresh_name};

pub(super) struct Bounds<'e, 'a> {
    pub index: Word<'a>,
    /// Wolfram's `{k, n}` starts at 1 without saying so.
    pub low: Option<&'e Expr<'a>>,
    pub high: &'e Expr<'a>,
}

impl<'e, 'a> Bounds<'e, 'a> {
    /// Maxima's `k, 1, n`.
    fn listed(parts: &'e [Expr<'a>]) -> Option<Self> {
        let [index, low, high] = parts else { return None };
        Some(Self { index: index.as_word()?, low: Some(low), high })
    }

    /// `k = 1..n`, `k in 1..n`, SymPy's `(k, 1, n)` or Wolfram's `{k, 1, n}`.
    fn of(expr: &'e Expr<'a>, is_wolfram: bool) -> Option<Self> {
        match &expr.shape {
            Shape::Dots(ends) => {
                let Shape::Chain(start) = &ends[0].shape else { return None };
                let ([(Relation::Eq, _)], None) = (&start.relations[..], &start.modulus) else { return None };
                Some(Self { index: start.sides[0].as_word()?, low: Some(&start.sides[1]), high: &ends[1] })
            }
            Shape::In(parts) => Self::listed(&parts[..]),
            Shape::Group(parts) => match &parts[..] {
                [index, high] if is_wolfram => Some(Self { index: index.as_word()?, low: None, high }),
                _ => Self::listed(parts),
            },
            _ => None,
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn series(&mut self, fold: Fold, word: Word, arguments: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let (body, rest) = (&arguments[0], &arguments[1..]);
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
                self.chained(bounds.len(), span, |this| this.folded(fold, body, &bounds))
            }
            _ => Err(Diagnostic::new(format!("`{}` takes a term, and then an index with its bounds", word.text))
                .label(span, "not in that form")
                .help(format!("write it like `{}(i^2, i = 1..n)`", word.text))),
        }
    }

    /// The term of a large sign ends at `+` or `-`, so its index after that is almost surely a slip.
    pub fn check_stray_index(&self, summands: &[Summand], terms: &[Term]) -> Resolved<()> {
        let mut latest: Option<(Word, &[Expr; 3], Span)> = None;
        for (Summand { value, .. }, term) in summands.iter().zip(terms) {
            if let Some((index, parts, sign)) = latest
                && !self.bound.contains(&index.text)
                && term.mentions(index.text)
            {
                let (body, whole) = (parts[0].span, sign.to(value.span));
                let head = self.text(Span { end: body.start, ..sign });
                let (first, rest) = (self.text(body), self.text(Span { start: body.end, ..whole }));
                let readings = [format!("{head}({first}{rest})"), format!("({head}{first}){rest}")];
                return Err(ambiguous(self.source, whole, readings));
            }
            let last = match &value.shape {
                Shape::Product(operands) => &operands[operands.len() - 1].value,
                _ => value,
            };
            if let Shape::Series(_, index, parts) = &last.shape {
                latest = Some((*index, parts, last.span));
            }
        }
        Ok(())
    }

    /// The outermost index comes first.
    pub fn folded(&mut self, fold: Fold, body: &Expr<'a>, bounds: &[Bounds<'_, 'a>]) -> Resolved<Term> {
        let [Bounds { index, low, high }, inner @ ..] = bounds else { return self.term(body) };
        let mut name = self.binder(*index)?;
        self.bound.push(index.text);
        let mut body = self.folded(fold, body, inner)?;
        self.bound.pop();
        // The working may write out a definition that uses the constant which the index hides.
        if self.is_current() && self.scope.kind(&name).is_some() && self.scope.is_used_by(&name, &body) {
            let taken = self.scope.written.iter().copied().chain(self.alone.iter().copied()).map(Into::into).collect();
            let fresh = fresh_name(&name, &taken);
            (body, name) = (body.replace(&name, &fresh), fresh);
        }
        let (low, high) = (low.map_or(Ok(1.into()), |low| self.term(low))?, self.term(high)?);
        Ok(Series { fold, body, index: name, low, high }.into())
    }
}
