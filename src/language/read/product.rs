//! Reads sums and runs of operands, in letters of any size.

use std::mem::take;

use pest::iterators::Pair;

use super::{NESTING_LIMIT, Reader, Rule, meaning, token};
use crate::language::mistakes::{ambiguous, too_deep};
use crate::language::surface::{Expr, Joint, Operand, Shape, Summand, Word};
use crate::logic::is_variable;
use crate::logic::{Builtin, Span};

/// A run of operands, and the signs that wait for the next one.
#[derive(Default)]
struct Run<'a> {
    operands: Vec<Operand<'a>>,
    joint: Option<Joint>,
    minus_signs: usize,
    start: Option<Span>,
}

impl<'a> Run<'a> {
    fn push(&mut self, value: Expr<'a>) {
        let unwritten = if self.operands.is_empty() { Joint::Times } else { Joint::Nothing };
        let (joint, span) =
            (self.joint.take().unwrap_or(unwritten), self.start.take().unwrap_or(value.span).to(value.span));
        self.operands.push(Operand { joint, minus_signs: take(&mut self.minus_signs), value, factorials: 0, span });
    }
}

impl<'a> Reader<'a> {
    pub(super) fn sum(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let (mut summands, mut subtracted) = (Vec::new(), false);
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::plus | Rule::high_plus | Rule::low_plus => subtracted = false,
                Rule::minus | Rule::high_minus | Rule::low_minus => subtracted = true,
                _ => summands.push(Summand { subtracted, value: self.product(part) }),
            }
        }
        let mut summands = with_dots_apart(summands);
        match &summands[..] {
            [first, .., last] => Expr { span: first.value.span.to(last.value.span), shape: Shape::Sum(summands) },
            _ => summands.remove(0).value,
        }
    }

    fn product(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let (mut run, mut outer) = (Run::default(), Vec::new());
        let mut parts = pair.into_inner().peekable();
        while let Some(part) = parts.next() {
            let span = self.span(&part);
            match (part.as_rule(), run.operands.last_mut()) {
                (Rule::operator, _) => {
                    run.joint = Some(match meaning(&part) {
                        Some(Rule::times) => Joint::Times,
                        Some(Rule::over) => Joint::Over,
                        Some(Rule::power) => Joint::Power,
                        _ => Joint::Mod,
                    });
                }
                (Rule::minus | Rule::high_minus | Rule::low_minus, _) => {
                    (run.minus_signs, run.start) = (run.minus_signs + 1, run.start.or(Some(span)));
                }
                (Rule::bang, Some(last)) => (last.factorials, last.span) = (last.factorials + 1, last.span.to(span)),
                (Rule::superscript, _) => {
                    run.joint = Some(Joint::Power);
                    run.push(self.atom(part));
                }
                (Rule::series, _) if self.series == NESTING_LIMIT => self.reject(|_| too_deep(span)),
                (Rule::series, _) => {
                    self.series += 1;
                    outer.push((take(&mut run), part));
                }
                (Rule::name, _) => {
                    let subscript = parts.next_if(|next| next.as_rule() == Rule::subscript);
                    let is_raised = parts.peek().is_some_and(|next| {
                        next.as_rule() == Rule::superscript
                            && next.clone().into_inner().flatten().any(|part| part.as_rule() == Rule::high_letter)
                    });
                    self.name(&mut run, self.word(part), subscript, is_raised);
                }
                _ => run.push(self.atom(part)),
            }
        }
        while let Some((mut before, sign)) = outer.pop() {
            let term = self.finish(run);
            before.push(self.large_sign(sign, term));
            self.series -= 1;
            run = before;
        }
        self.finish(run)
    }

    /// Splits off the factors that are written as part of a name: the 2 of `n2^{n-1}`, or the n of `nF_n`.
    fn name(&mut self, run: &mut Run<'a>, mut word: Word<'a>, subscript: Option<Pair<'a, Rule>>, is_raised: bool) {
        let is_digit = |c: char| c.is_ascii_digit();
        let splits_at_digits = self.is_latex || (is_raised && subscript.is_none());
        while word.span.text(self.source).starts_with(word.text) {
            let length = match word.text.find(is_digit).filter(|_| splits_at_digits) {
                Some(0) => word.text.find(|c| !is_digit(c)).unwrap_or(0),
                Some(letters) => letters,
                None => usize::from(subscript.is_some() && word.text.len() == 2 && !is_variable(word.text)),
            };
            if length == 0 {
                break;
            }
            let ((first, rest), middle) = (word.text.split_at(length), word.span.start + length);
            run.push(piece(Word { text: first, span: Span { end: middle, ..word.span } }));
            word = Word { text: rest, span: Span { start: middle, ..word.span } };
        }
        run.push(match subscript {
            Some(subscript) => {
                let (subscripts, end) = self.subscript(subscript);
                Expr { span: word.span.to(end), shape: Shape::Indexed(word, subscripts) }
            }
            None => piece(word),
        });
    }

    fn finish(&mut self, Run { operands, .. }: Run<'a>) -> Expr<'a> {
        for (place, operand) in operands.iter().enumerate() {
            let is_called =
                operand.factorials == 0 && operands.get(place + 1).and_then(Operand::as_arguments).is_some();
            self.alone.extend(operand.value.as_word().filter(|_| !is_called).map(|word| word.text));
            if let Some((span, readings)) = self.second_reading(&operands, place) {
                self.reject(|source| ambiguous(source, span, readings));
            }
        }
        joined(operands)
    }

    /// The place and both readings, if the way that this operand is set leaves its reach in doubt.
    fn second_reading(&self, operands: &[Operand], place: usize) -> Option<(Span, [String; 2])> {
        let (this, next, last) = (&operands[place], operands.get(place + 1), &operands[place.saturating_sub(1)]);
        let text = |span: Span| span.text(self.source);
        let (own, base) = (text(this.value.span), text(last.span));
        let touching = next.filter(|next| next.joint == Joint::Nothing && next.span.start == this.span.end);
        let letter = touching.and_then(|next| next.value.as_word());
        let is_raised = |place: usize| operands.get(place).is_some_and(|operand| operand.joint == Joint::Power);
        let has_caret = this.joint == Joint::Power && last.span.end < this.span.start;
        let is_bare = !own.ends_with([')', '}', ']', '）']);
        let (whole, readings) = match (&this.value.shape, next, letter) {
            (Shape::Number(_), ..) if self.is_latex && has_caret && is_bare && own.len() > 1 && own.is_ascii() => {
                (last.span.to(this.span), [format!("{base}^{{{own}}}"), format!("{base}^{}*{}", &own[..1], &own[1..])])
            }
            (Shape::Number(_), _, Some(Word { text: n, span })) if self.is_latex && has_caret => {
                let is_count = |name: &str| ["i", "j", "k", "m", "n"].contains(&name);
                (is_count(n) && !is_count(base)).then_some(())?;
                (last.span.to(span), [format!("{base}^{{{own}{n}}}"), format!("{base}^{own}*{n}")])
            }
            (Shape::Group(_), ..) if this.joint == Joint::Power && this.factorials > 0 && !own.starts_with('(') => (
                last.span.to(this.span),
                [format!("({})!", text(last.span.to(this.value.span))), format!("{base}^({own}!)")],
            ),
            (Shape::Group(_), Some(next), _) if this.joint == Joint::Power && is_raised(place + 1) => {
                text(last.span.to(this.span)).strip_prefix(base).filter(|rest| rest.trim() == own)?;
                let power = text(next.span);
                (last.span.to(next.span), [format!("({base}{own})^{power}"), format!("{base}^({own}^{power})")])
            }
            (Shape::Number(_), Some(next), _) if next.joint == Joint::Nothing && this.joint != Joint::Power => {
                let Shape::Fraction(parts) = &next.value.shape else { return None };
                parts.iter().all(is_numeral).then_some(())?;
                let fraction = text(next.value.span);
                (this.span.to(next.span), [format!("{own} + {fraction}"), format!("{own}*{fraction}")])
            }
            (Shape::Indexed(name, _), _, Some(letter)) if is_bare && own.contains('_') && !is_raised(place + 2) => {
                let ((_, index), name, n) = (own.split_once('_')?, name.text, letter.text);
                (this.span.to(letter.span), [format!("{name}_{{{index}{n}}}"), format!("{own}*{n}")])
            }
            (Shape::Indexed(name, _), Some(next), _) if is_raised(place + 1) && name.text == "H" => {
                let order = text(next.span).strip_prefix("{(").or(text(next.span).strip_prefix('⁽'))?;
                let order = order.strip_suffix(")}").or(order.strip_suffix('⁾'))?;
                (this.span.to(next.span), [format!("{own}^{order}"), format!("sum(1/i^{order}, i = 1..n)")])
            }
            (Shape::Notation(Builtin::Sqrt | Builtin::Root, parts), ..) if is_bare => {
                let reaches = |next: &&Operand| next.joint == Joint::Power || letter.is_some();
                let end = if this.factorials > 0 { this.span } else { next.filter(reaches)?.span };
                let (root, rest) = (text(parts.last()?.span), text(Span { start: this.value.span.end, end: end.end }));
                let sign = if parts.len() == 1 { "sqrt" } else { own.trim_end_matches(root) };
                (this.span.to(end), [format!("{sign}({root}{rest})"), format!("{sign}({root}){rest}")])
            }
            _ => return None,
        };
        Some((whole, readings))
    }
}

fn joined(mut operands: Vec<Operand>) -> Expr {
    match &operands[..] {
        [only] if only.minus_signs + only.factorials == 0 => operands.remove(0).value,
        _ => Expr { span: operands[0].span.to(operands[operands.len() - 1].span), shape: Shape::Product(operands) },
    }
}

/// No product starts or ends with dots, so those of `1 + 2 ... + n` and `1 + 2 + ... n` are a term of the sum.
fn with_dots_apart(summands: Vec<Summand>) -> Vec<Summand> {
    let is_dots = |x: &Operand| matches!(x.value.shape, Shape::Ellipsis) && x.minus_signs + x.factorials == 0;
    // Among signs that vary, the term after the dots must show its own.
    let (count, all_are_added) = (summands.len(), summands.iter().all(|summand| !summand.subtracted));
    let mut apart = Vec::with_capacity(count);
    for (place, Summand { subtracted, value: Expr { span, shape } }) in summands.into_iter().enumerate() {
        let parts = match shape {
            Shape::Product(mut operands)
                if (1..count - 1).contains(&place)
                    && matches!(&operands[..], [_, .., last] if is_dots(last) && last.joint == Joint::Nothing) =>
            {
                let dots = operands.remove(operands.len() - 1).value;
                [joined(operands), dots]
            }
            Shape::Product(mut operands)
                if place > 0
                    && all_are_added
                    && matches!(&operands[..], [first, next, ..] if is_dots(first) && next.joint == Joint::Nothing) =>
            {
                let dots = operands.remove(0).value;
                operands[0].joint = Joint::Times;
                [dots, joined(operands)]
            }
            shape => {
                apart.push(Summand { subtracted, value: Expr { span, shape } });
                continue;
            }
        };
        apart.extend(
            [subtracted, false].into_iter().zip(parts).map(|(subtracted, value)| Summand { subtracted, value }),
        );
    }
    apart
}

fn is_numeral(expr: &Expr) -> bool {
    match &expr.shape {
        Shape::Group(contents) => contents.iter().all(is_numeral),
        shape => matches!(shape, Shape::Number(_)),
    }
}

/// Letters or digits.
fn piece(word: Word) -> Expr {
    if !word.text.bytes().all(|c| c.is_ascii_digit()) {
        return word.into();
    }
    Expr { span: word.span, shape: Shape::Number(token::numeral(word.text)) }
}
