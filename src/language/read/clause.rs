//! Reads comparisons, properties and the connectives between them.

use std::mem::take;

use pest::iterators::Pair;

use super::{NESTING_LIMIT, Reader, Rule, child, children, meaning, next, required};
use crate::language::mistakes::too_deep;
use crate::language::surface::{Chain, Connective, Expr, Joint, Shape, Word};
use crate::logic::{Builtin, Diagnostic, Relation, Span};

/// Takes the `mod m` off the end of `a ≡ b mod m`.
fn split_modulus<'a>(side: &mut Expr<'a>) -> Option<Expr<'a>> {
    match &mut side.shape {
        Shape::Sum(summands) => split_modulus(&mut summands.last_mut()?.value),
        Shape::Product(operands) => {
            let mut modulus = operands.split_off(operands.iter().rposition(|operand| operand.joint == Joint::Mod)?);
            modulus[0].joint = Joint::Times;
            Some(Expr { span: modulus[0].span.to(side.span), shape: Shape::Product(modulus) })
        }
        _ => None,
    }
}

/// Conditions with their connectives, and each `not` that waits for the next one.
#[derive(Default)]
struct Run<'a> {
    parts: Vec<Expr<'a>>,
    connectives: Vec<Connective>,
    negations: Vec<Span>,
}

impl<'a> Run<'a> {
    fn push(&mut self, part: Expr<'a>) {
        let negations = take(&mut self.negations);
        self.parts.push(match negations.first() {
            Some(first) => Expr { span: first.to(part.span), shape: Shape::Not(negations.len(), part.into()) },
            None => part,
        });
    }

    fn finish(self) -> Expr<'a> {
        let Self { mut parts, connectives, .. } = self;
        if connectives.is_empty() {
            return parts.remove(0);
        }
        Expr { span: parts[0].span.to(parts[connectives.len()].span), shape: Shape::Logic(parts, connectives) }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn expression(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let (mut run, mut outer, mut witnesses) = (Run::default(), Vec::new(), None);
        let mut parts = pair.into_inner();
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::stacker => {
                    let (top, bottom) = (run.parts.remove(0), self.sum(next(&mut parts)));
                    let span = top.span.to(bottom.span);
                    run.parts.push(match meaning(&part) {
                        Some(_) => Expr { span, shape: Shape::Notation(Builtin::Binomial, vec![top, bottom]) },
                        None => Expr { span, shape: Shape::Fraction([top, bottom].into()) },
                    });
                }
                Rule::witnesses => witnesses = Some(part),
                Rule::clause => self.clause(part, &mut run, &mut outer),
                _ => run.connectives.push(match meaning(&part) {
                    Some(Rule::conjunction) => Connective::And,
                    Some(Rule::disjunction) => Connective::Or,
                    Some(Rule::implies) => Connective::Implies,
                    _ => Connective::Iff,
                }),
            }
        }
        let mut body = run.finish();
        if let Some(witnesses) = witnesses {
            body = self.quantified(witnesses, body);
        }
        while let Some((mut before, binder)) = outer.pop() {
            before.push(self.quantified(binder, body));
            self.series -= 1;
            body = before.finish();
        }
        body
    }

    /// A binder sets the run aside in `outer`, and starts another for its body.
    fn clause(&mut self, pair: Pair<'a, Rule>, run: &mut Run<'a>, outer: &mut Vec<(Run<'a>, Pair<'a, Rule>)>) {
        let mut parts = pair.into_inner();
        while let Some(part) = parts.next() {
            let span = self.span(&part);
            match part.as_rule() {
                Rule::NOT => run.negations.push(span),
                Rule::binder if self.series == NESTING_LIMIT => self.reject(|_| too_deep(span)),
                Rule::binder => {
                    self.series += 1;
                    outer.push((take(run), part));
                }
                _ => run.push(self.predicated(part, parts.next())),
            }
        }
    }

    pub(super) fn predicated(&mut self, sum: Pair<'a, Rule>, predicate: Option<Pair<'a, Rule>>) -> Expr<'a> {
        let subject = self.sum(sum);
        match predicate {
            Some(predicate) => self.predicate(subject, predicate),
            None => subject,
        }
    }

    pub(super) fn predicate(&mut self, subject: Expr<'a>, pair: Pair<'a, Rule>) -> Expr<'a> {
        let mut sides: Vec<_> = children(&pair, Rule::sum).map(|side| self.sum(side)).collect();
        let mut span = subject.span.to(sides.last().map_or(subject.span, |side| side.span));
        let shape = match (pair.as_rule(), sides.len()) {
            (Rule::divides, _) => Shape::Divides([subject, sides.remove(0)].into()),
            (Rule::within, 2) => Shape::In([subject, sides.remove(0), sides.remove(0)].into()),
            (Rule::within, _) => {
                let set = required(&pair, Rule::set);
                let adjective = Word { text: "integer", span: self.span(&set) };
                if set.into_inner().any(|part| part.as_rule() != Rule::integer_set) {
                    self.reject(|_| {
                        Diagnostic::new("this set can only be the range of a variable")
                            .label(adjective.span, "not after `for` and a variable")
                            .help("write it like `for x in ℝ`; a claim may say `x is integer and x >= 0`")
                    });
                }
                span = span.to(adjective.span);
                Shape::Is(subject.into(), adjective)
            }
            (Rule::fate, _) => {
                span = span.to(self.span(&pair));
                Shape::Is(subject.into(), Word { text: super::token::name(pair.as_str()), span: self.span(&pair) })
            }
            (Rule::property, 1) => Shape::Divides([sides.remove(0), subject].into()),
            (Rule::property, _) => {
                let adjective = self.word(required(&pair, Rule::adjective));
                span = span.to(adjective.span);
                Shape::Is(subject.into(), adjective)
            }
            _ => {
                sides.insert(0, subject);
                let chain = self.chain(sides, &pair);
                span = span.to(child(&pair, Rule::modulus).map_or(span, |modulus| self.span(&modulus)));
                Shape::Chain(chain.into())
            }
        };
        let is_negated =
            pair.into_inner().any(|part| matches!(part.as_rule(), Rule::NOT | Rule::NOT_DIVIDES | Rule::NOT_IN));
        Expr { span, shape: if is_negated { Shape::Not(1, Expr { span, shape }.into()) } else { shape } }
    }

    fn chain(&mut self, mut sides: Vec<Expr<'a>>, pair: &Pair<'a, Rule>) -> Chain<'a> {
        let relations = children(pair, Rule::relation).map(|sign| (relation(&sign), self.span(&sign))).collect();
        let mut modulus = child(pair, Rule::modulus).map(|modulus| {
            let value = modulus.into_inner().nth(1).expect("a modulus follows its word");
            if value.as_rule() == Rule::sum { self.sum(value) } else { self.atom(value) }
        });
        let is_congruence = |sign: &Pair<Rule>| matches!(meaning(sign), Some(Rule::congruent | Rule::incongruent));
        if let Some(sign) = children(pair, Rule::relation).find(is_congruence).map(|sign| self.span(&sign)) {
            modulus = modulus.or_else(|| split_modulus(sides.last_mut()?));
            if modulus.is_none() {
                self.reject(|_| {
                    Diagnostic::new("this congruence has no modulus")
                        .label(sign, "congruent modulo what?")
                        .help("end it with `(mod m)`, or write an equation with `=`")
                });
            }
        }
        Chain { sides, relations, modulus }
    }
}

fn relation(sign: &Pair<Rule>) -> Relation {
    match meaning(sign) {
        Some(Rule::at_most) => Relation::Le,
        Some(Rule::at_least) => Relation::Ge,
        Some(Rule::less) => Relation::Lt,
        Some(Rule::greater) => Relation::Gt,
        Some(Rule::unequal | Rule::incongruent) => Relation::Ne,
        _ => Relation::Eq,
    }
}
