//! Limits, series with no end, and derivatives.

use super::resolve::{Resolved, Resolver};
use super::surface::{Chain, Expr, Shape, Word};
use crate::kernel::{Failure, Theory};
use crate::logic::{Analytic, Diagnostic, Fate, Formula, Name, Operator, Problem, Relation, Span, Term};

const INFINITY: [&str; 4] = ["inf", "oo", "infinity", "infty"];
/// A limit along the natural numbers may exist where the one that such a letter suggests does not.
const REAL_LETTERS: [&str; 3] = ["x", "y", "z"];

impl<'a> Resolver<'a> {
    /// The fate that `inf` or `-inf` stands for.
    pub fn infinity(&self, expr: &Expr) -> Option<Fate> {
        match &expr.shape {
            Shape::Name(name) if self.is_infinity(name) => Some(Fate::Infinity),
            Shape::Group(contents) if let [only] = &contents[..] => self.infinity(only),
            Shape::Product(operands) if let [only] = &operands[..] => {
                let is_negative = only.minus_signs == 1 && only.factorials == 0;
                (is_negative && self.infinity(&only.value) == Some(Fate::Infinity)).then_some(Fate::MinusInfinity)
            }
            _ => None,
        }
    }

    pub fn is_infinity(&self, name: &str) -> bool {
        INFINITY.iter().any(|word| word.eq_ignore_ascii_case(name)) && self.scope.kind(name).is_none()
    }

    /// The term with `index` bound in it.
    fn varying(&mut self, body: &Expr<'a>, index: Word<'a>) -> Resolved<Analytic> {
        let name = self.binder(index)?;
        self.bound.push(index.text);
        let body = self.term(body);
        self.bound.pop();
        let body = body?;
        let fresh = self.apart_from_constant(&name, &body).unwrap_or(name.clone());
        Ok(Analytic::limit(body.replace(&name, &fresh), &fresh))
    }

    pub fn limit(&mut self, arguments: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let parts = match arguments {
            [body, Expr { shape: Shape::Approach(index, end), .. }] => Some((body, *index, &**end)),
            [body, Expr { shape: Shape::Chain(chain), .. }] if matches!(chain.relations[..], [(Relation::Eq, _)]) => {
                chain.sides[0].as_word().map(|index| (body, index, &chain.sides[1]))
            }
            [body, index, end] => index.as_word().map(|index| (body, index, end)),
            _ => None,
        };
        let Some((body, index, end)) = parts else {
            return Err(Diagnostic::new("`limit` takes a term, and then a natural number that grows without end")
                .label(span, "not in that form")
                .help("write it like `limit(1/n, n -> inf)`"));
        };
        let refusal = match self.infinity(end) {
            None => Diagnostic::new("a limit at a finite point is not supported").label(end.span, "not `inf`"),
            Some(Fate::Infinity) if !REAL_LETTERS.contains(&index.text) => {
                return Ok(self.varying(body, index)?.into());
            }
            Some(Fate::Infinity) => Diagnostic::new("the limit of a function of a real variable is not supported")
                .label(index.span, "this letter suggests a real number"),
            Some(_) => Diagnostic::new("a limit at `-inf` is not supported").label(end.span, "not `inf`"),
        };
        Err(refusal.help("gnomon takes limits of sequences, as a natural number grows: `limit(1/n, n -> inf)`"))
    }

    pub fn derivative(&mut self, arguments: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let Some((body, variable)) = (match arguments {
            [body, variable] => variable.as_word().map(|word| (body, word)),
            _ => None,
        }) else {
            return Err(Diagnostic::new("`derivative` takes a term and a variable")
                .label(span, "not in that form")
                .help("write it like `derivative(x^2, x)`"));
        };
        let function = self.varying(body, variable)?;
        if let Some(part) = without_rule(&function.body, &function.index) {
            return Err(Diagnostic::new(format!("no rule of differentiation applies to `{part}`"))
                .label(body.span, format!("it changes with `{}` here", variable.text))
                .help("`derivative` takes arithmetic, powers, roots, `exp`, `ln`, `log`, `faulhaber`, and sums and products with fixed bounds"));
        }
        Ok(function.with(Operator::Derivative(self.name(variable)?)))
    }

    /// That `subject`, which must be a limit, has the fate.
    pub fn fated(&mut self, subject: &Expr<'a>, fate: Fate) -> Resolved<Formula> {
        match self.term(subject)? {
            Term::Analytic(sequence) if sequence.operator == Operator::Limit => Ok(sequence.has(fate)),
            _ => Err(Diagnostic::new("only a limit, or a sum or product with no end, can converge or be infinite")
                .label(subject.span, "none of those")
                .help("write it like `sum(1/k^2, k = 1..inf) converges` or `limit(n^2, n -> inf) = inf`")),
        }
    }

    /// `LIMIT = inf`, either way round, or its denial, if the chain is that.
    pub fn infinite_limit(&mut self, chain: &Chain<'a>) -> Option<Resolved<Formula>> {
        let ([left, right], [(relation @ (Relation::Eq | Relation::Ne), _)], None) =
            (&chain.sides[..], &chain.relations[..], &chain.modulus)
        else {
            return None;
        };
        let (limit, fate) =
            self.infinity(right).map(|fate| (left, fate)).or_else(|| Some((right, self.infinity(left)?)))?;
        Some(self.fated(limit, fate).map(|fated| if *relation == Relation::Eq { fated } else { !fated }))
    }
}

/// The innermost part of a term that has no rule. What a `let` hides is found once it is known.
fn without_rule(term: &Term, x: &Name) -> Option<Term> {
    let (problem, mut found) = (Problem::default(), None);
    let theory = Theory::new(&problem);
    term.walk(&mut |part| {
        if !part.contains(|inner| matches!(inner, Term::Apply(_)))
            && matches!(theory.derivative(part, x), Err(Failure::Unsupported(_)))
        {
            found = Some(part.clone());
        }
    });
    found
}

pub(super) fn stray_infinity(span: Span) -> Diagnostic {
    Diagnostic::new("infinity is not a number").label(span, "cannot stand here").help(
        "it may be the upper bound of a sum or product, the end of `limit(t, n -> inf)`, or follow one of those in `= inf`",
    ).help("for a finite limit, say `converges`")
}
