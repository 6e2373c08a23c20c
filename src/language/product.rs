//! Gives a run of operands its structure: calls, then powers, then products and quotients.

use std::iter::repeat;

use super::doubts::Place;
use super::ellipsis::Member;
use super::looks_like_exponent;
use super::mistakes::ambiguous;
use super::resolve::{Resolved, Resolver, letters};
use super::surface::{Expr, Joint, Operand, Shape, Word};
use super::{Builtin, Diagnostic, Span, Term};
use crate::algebra::Rational;

/// An operand, once `f(n)` has become one and `xy` two.
#[derive(Clone, Copy)]
struct Factor<'e, 'a> {
    joint: Joint,
    minus_signs: usize,
    core: Core<'e, 'a>,
    factorials: usize,
    span: Span,
}

#[derive(Clone, Copy)]
enum Core<'e, 'a> {
    Plain(&'e Expr<'a>),
    Letter(Word<'a>),
    Call(Word<'a>, &'e [Expr<'a>], Span),
}

/// A base and its exponents.
type Tower<'t, 'e, 'a> = &'t [Factor<'e, 'a>];

impl Factor<'_, '_> {
    fn is_numeral(&self) -> bool {
        matches!(self.core, Core::Plain(Expr { shape: Shape::Number(_), .. }))
    }
}

fn span_of(tower: Tower) -> Span {
    tower[0].span.to(tower[tower.len() - 1].span)
}

fn negated(term: Term, times: usize) -> Term {
    (0..times).fold(term, |term, _| Term::Neg(term.into()))
}

/// Empties `factors` into their product.
fn gather(factors: &mut Vec<Term>) -> Term {
    if factors.len() == 1 { factors.remove(0) } else { Term::Mul(factors.drain(..).collect()) }
}

impl<'a> Resolver<'a> {
    pub fn product(&mut self, operands: &[Operand<'a>], span: Span) -> Resolved<Term> {
        let mut factors = self.factors(operands);
        // A leading sign covers the whole product, but `-7 mod 3` is the remainder of -7.
        let mut leading_signs = std::mem::take(&mut factors[0].minus_signs);
        let divisions = factors.iter().filter(|factor| matches!(factor.joint, Joint::Over | Joint::Mod)).count();
        self.chained(leading_signs + divisions, span, |this| {
            let (mut product, mut previous) = (Vec::new(), None);
            for tower in factors.chunk_by(|_, next| next.joint == Joint::Power) {
                if let (Joint::Nothing, Some(previous)) = (tower[0].joint, previous) {
                    this.check_implicit_product(span, previous, product.last(), tower)?;
                }
                let term = this.tower(tower)?;
                let term = match tower[0].joint {
                    Joint::Over => Term::Div(gather(&mut product).into(), term.into()),
                    Joint::Mod => {
                        let dividend = negated(gather(&mut product), std::mem::take(&mut leading_signs));
                        Term::call(Builtin::Mod, [dividend, term])
                    }
                    _ => term,
                };
                product.push(term);
                previous = Some(tower);
            }
            Ok(negated(gather(&mut product), leading_signs))
        })
    }

    fn factors<'e>(&self, operands: &'e [Operand<'a>]) -> Vec<Factor<'e, 'a>> {
        let mut factors = Vec::new();
        let mut operands = operands.iter().peekable();
        while let Some(&Operand { joint, minus_signs, ref value, factorials, span }) = operands.next() {
            let factor = Factor { joint, minus_signs, core: Core::Plain(value), factorials, span };
            let Some(word) = value.as_word() else {
                factors.push(factor);
                continue;
            };
            if let Some(&brackets) = operands.peek().filter(|_| factorials == 0)
                && let Some(arguments) = brackets.as_arguments()
                && self.is_called(word.text, arguments.len())
            {
                let core = Core::Call(word, arguments, word.span.to(brackets.value.span));
                factors.push(Factor { core, factorials: brackets.factorials, span: span.to(brackets.span), ..factor });
                operands.next();
            } else if self.is_run_of_letters(word.text) {
                factors.extend(letters(word).map(|letter| {
                    let (is_first, is_last) = (letter.span.start == word.span.start, letter.span.end == word.span.end);
                    Factor {
                        joint: if is_first { joint } else { Joint::Nothing },
                        minus_signs: if is_first { minus_signs } else { 0 },
                        core: Core::Letter(letter),
                        factorials: if is_last { factorials } else { 0 },
                        span: if is_first { span } else { letter.span }.to(if is_last { span } else { letter.span }),
                    }
                }));
            } else {
                factors.push(factor);
            }
        }
        factors
    }

    fn tower(&mut self, tower: Tower<'_, '_, 'a>) -> Resolved<Term> {
        let height = tower.len() - 1 + tower.iter().map(|factor| factor.minus_signs).sum::<usize>();
        let mut terms = self.chained(height, span_of(tower), |this| {
            let places =
                [if tower.len() > 1 { Place::Base } else { Place::Factor }].into_iter().chain(repeat(Place::Exponent));
            let factors = tower.iter().zip(places);
            factors
                .map(|(factor, place)| Ok((this.factor(factor, place)?, factor.minus_signs)))
                .collect::<Resolved<Vec<_>>>()
        })?;
        let (top, signs) = terms.remove(tower.len() - 1);
        Ok(terms.into_iter().rfold(negated(top, signs), |exponent, (base, signs)| {
            let fraction = exponent.as_rational().filter(|x| !x.is_integer());
            let power = match fraction.filter(|x| self.is_current() || *x == Rational::from(2).inverse()) {
                Some(fraction) => base.to_fraction(&fraction),
                None => Term::Pow(base.into(), exponent.into()),
            };
            negated(power, signs)
        }))
    }

    /// The factor without its minus signs, which apply after its exponent.
    fn factor(&mut self, factor: &Factor<'_, 'a>, place: Place) -> Resolved<Term> {
        let term = match factor.core {
            Core::Plain(expr) => self.operand(expr, place)?,
            Core::Letter(word) => self.name(word)?,
            Core::Call(word, arguments, span) => self.call(word, arguments, span)?,
        };
        match factor.factorials {
            0 => Ok(term),
            1 => Ok(Term::call(Builtin::Factorial, [term])),
            _ => Err(self.double_factorial(factor.span)),
        }
    }

    fn double_factorial(&self, span: Span) -> Diagnostic {
        let n = self.text(span).trim_end_matches(|c: char| c == '!' || c.is_whitespace());
        ambiguous(self.source, span, [format!("({n}!)!"), format!("prod({n} - 2j, j = 0..ceil({n}/2) - 1)")])
    }

    /// Rejects the products without a sign that people read in two ways. `value` is that of `left`.
    fn check_implicit_product(&self, whole: Span, left: Tower, value: Option<&Term>, right: Tower) -> Resolved<()> {
        let (last, next) = (left[left.len() - 1], span_of(right));
        let touches = last.span.end == next.start;
        let up_to = |start: Span, end: Span| self.text(Span { start: start.start, end: end.start });
        let following = self.text(next);
        // A power of a numeral may follow a factor, as in `(n - 1)2^n`, but not another numeral.
        if right[0].is_numeral() && (right.len() == 1 || (last.is_numeral() && left.len() == 1)) {
            return Err(Diagnostic::new("an operator is missing before this number")
                .label(right[0].span, "follows another factor")
                .help("write `*` for a product or `^` for a power, and no spaces inside a number"));
        }
        if matches!(left[0].joint, Joint::Over | Joint::Mod) {
            let (before, divisor) = (up_to(whole, left[0].span), self.text(span_of(left)));
            let readings = [format!("({before}{divisor})*{following}"), format!("{before}({divisor}*{following})")];
            return Err(ambiguous(self.source, whole.to(next), readings));
        }
        // Euler's function and the Fibonacci polynomials must not pass for products.
        if let ([Factor { core: Core::Plain(head), .. }], Core::Plain(Expr { shape: Shape::Group(inner), .. })) =
            (left, right[0].core)
            && touches
            && matches!(&inner[..], [only] if only.as_word().is_some())
            && following.starts_with('(')
            && (matches!(head.shape, Shape::Indexed(..))
                || (matches!(head.shape, Shape::Name("phi")) && self.text(head.span) != "phi"))
        {
            let head = self.text(head.span);
            let fault = Diagnostic::new(format!("`{head}` is a number, not a function"))
                .label(last.span.to(next), "looks like a call")
                .help(format!("for a product, write `{head}*{following}`"));
            let is_phi = matches!(value, Some(Term::Call(Builtin::Phi, _)));
            return Err(if is_phi { fault.help(format!("Euler's function is `totient{following}`")) } else { fault });
        }
        let has_constant_base =
            || matches!(value, Some(Term::Pow(base, _)) if !base.contains(|term| matches!(term, Term::Variable(_))));
        let splits_a_word = matches!((last.core, right[0].core), (Core::Letter(_), Core::Letter(_)))
            && right.len() + right[0].factorials == 1;
        if left.len() > 1 && touches && (splits_a_word || (last.is_numeral() && has_constant_base())) {
            let (base, exponent) = (up_to(left[0].span, last.span), self.text(last.span));
            let readings = [format!("{base}({exponent}*{following})"), format!("{base}{exponent}*{following}")];
            return Err(ambiguous(self.source, left[0].span.to(next), readings));
        }
        if touches && last.is_numeral() && self.is_current() {
            self.check_power_of_ten(last.span)?;
        }
        if touches && last.is_numeral() && looks_like_exponent(following) {
            let (numeral, name) = (self.text(last.span), self.text(right[0].span));
            let readings = [format!("{numeral}*10^{}", &name[1..]), format!("{numeral}*{name}")];
            return Err(ambiguous(self.source, last.span.to(right[0].span), readings));
        }
        Ok(())
    }
}

impl<'a> Resolver<'a> {
    /// The factors of a product with an ellipsis, each with what joins it to the one before.
    pub fn members(&mut self, operands: &[Operand<'a>], span: Span) -> Resolved<Vec<(Joint, Member)>> {
        let factors = self.factors(operands);
        let (mut members, mut previous) = (Vec::<(Joint, Member)>::new(), None);
        for tower in factors.chunk_by(|_, next| next.joint == Joint::Power) {
            let is_dots = matches!(
                tower,
                [Factor { core: Core::Plain(Expr { shape: Shape::Ellipsis, .. }), minus_signs: 0, factorials: 0, .. }]
            );
            if let (Joint::Nothing, Some(previous), Some((_, last)), false) =
                (tower[0].joint, previous, members.last(), is_dots)
            {
                self.check_implicit_product(span, previous, last.term.as_ref(), tower)?;
            }
            let term = if is_dots { None } else { Some(self.tower(tower)?) };
            members.push((tower[0].joint, Member { term, span: span_of(tower) }));
            previous = (!is_dots).then_some(tower);
        }
        Ok(members)
    }
}
