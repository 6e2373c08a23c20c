//! Terms and formulas as a textbook writes them. The text parses back to the same tree.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use num_bigint::BigInt;

use super::{
    Analytic, Binding, Builtin, DOTS, Fate, Fated, Filtered, Fold, Formula, Names, Operator, Property, Relation,
    SUBSCRIPT, Series, Term, written_name,
};
use crate::algebra::Rational;

impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut printer = Printer { out, functions: Names::new() };
        self.walk(&mut |term| printer.note(term));
        printer.term(self, Tightness::Remainder)
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut printer = Printer { out, functions: Names::new() };
        self.walk(&mut |term| printer.note(term));
        printer.formula(self)
    }
}

/// How firmly a written term holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tightness {
    /// `mod` binds like `*`, but few readers know it, so it is bracketed inside any other operation.
    Remainder,
    Sum,
    Quotient,
    Product,
    Power,
    Atom,
}

fn tightness(term: &Term) -> Tightness {
    match term.unbounded() {
        root @ Term::Call(Builtin::Root, _) if root.as_fractional_power().is_some() => Tightness::Power,
        Term::Call(Builtin::Mod, _) => Tightness::Remainder,
        Term::Add(_) | Term::Neg(_) => Tightness::Sum,
        Term::Div(..) => Tightness::Quotient,
        Term::Mul(_) => Tightness::Product,
        Term::Pow(..) | Term::Call(Builtin::Factorial, _) => Tightness::Power,
        _ => Tightness::Atom,
    }
}

/// The atom with which a factor's text starts, or `None` for a bracket.
fn opening(factor: &Term) -> Option<&Term> {
    let factor = factor.unbounded();
    let first = match factor {
        _ if let Some((base, _)) = factor.as_fractional_power() => base,
        Term::Pow(base, _) => base,
        Term::Call(Builtin::Factorial, arguments) => &arguments[0],
        _ => factor,
    };
    (tightness(first) == Tightness::Atom).then_some(first)
}

/// Whether the text of `term` shows a variable that passes `test`. Parameters are not written.
fn shows(term: &Term, test: &dyn Fn(&str) -> bool) -> bool {
    match term {
        Term::Variable(name) => test(name),
        Term::Apply(call) => call.arguments.iter().any(|argument| shows(argument, test)),
        _ => {
            let mut found = false;
            term.for_children(&mut |child| found = found || shows(child, test));
            found
        }
    }
}

/// Whether a numeral before this name would look like `2e5`, a power of ten.
pub(crate) fn looks_like_exponent(name: &str) -> bool {
    name.strip_prefix(['e', 'E']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Splits conjuncts into runs that read as one chain: `a < b <= c`, but not `a < b > c` or `a = 0 = b`.
pub(crate) fn chains(parts: &[Formula]) -> Vec<&[Formula]> {
    let rising = |relation| match relation {
        Relation::Lt | Relation::Le => Some(true),
        Relation::Gt | Relation::Ge => Some(false),
        Relation::Eq | Relation::Ne => None,
    };
    let linked = |first: &Formula, second: &Formula| match (first, second) {
        (Formula::Compare(_, r, shared), Formula::Compare(next, s, _)) => {
            rising(*r) == rising(*s)
                && ![*r, *s].contains(&Relation::Ne)
                && shared == next
                && shared.as_rational().is_none()
        }
        _ => false,
    };
    parts.chunk_by(linked).collect()
}

struct Printer<'a, 'f> {
    out: &'a mut Formatter<'f>,
    /// Names that would read as a call before a bracket.
    functions: Names,
}

impl Printer<'_, '_> {
    fn note(&mut self, term: &Term) {
        if let Term::Apply(call) = term {
            self.functions.insert(written_name(&call.name).into());
        }
    }

    fn text(&mut self, text: &str) -> fmt::Result {
        self.out.write_str(text)
    }

    /// Writes `text` and then the term.
    fn after(&mut self, text: &str, term: &Term, least: Tightness) -> fmt::Result {
        self.text(text)?;
        self.term(term, least)
    }

    /// Writes the term, in brackets if it is looser than `least`.
    fn term(&mut self, term: &Term, least: Tightness) -> fmt::Result {
        use Tightness::{Atom, Power, Product, Quotient, Remainder, Sum};
        if tightness(term) < least {
            self.after("(", term, Remainder)?;
            return self.text(")");
        }
        match term {
            _ if let Some((base, exponent)) = term.as_fractional_power() => {
                self.term(base, Atom)?;
                self.after("^", &exponent, Atom)
            }
            Term::Call(Builtin::Bounded | Builtin::Unchecked, arguments) => self.term(&arguments[0], least),
            Term::Number(x) => self.numeral(x),
            Term::Variable(name) => self.text(name),
            Term::Add(terms) => terms.iter().enumerate().try_for_each(|(place, term)| match (place, term) {
                (0, Term::Neg(inner)) => self.after("-", inner, Quotient),
                (0, _) => self.term(term, Quotient),
                (_, Term::Neg(inner)) => self.after(" - ", inner, Quotient),
                _ => self.after(" + ", term, Quotient),
            }),
            Term::Neg(inner) => self.after("-", inner, Quotient),
            Term::Mul(factors) => {
                self.term(&factors[0], Power)?;
                factors.windows(2).try_for_each(|pair| self.after(self.times(&pair[0], &pair[1]), &pair[1], Power))
            }
            Term::Div(numerator, denominator) => {
                self.term(numerator, Product)?;
                self.after("/", denominator, Power)
            }
            Term::Pow(base, exponent) => {
                self.term(base, Atom)?;
                self.after("^", exponent, Atom)
            }
            Term::Call(Builtin::Factorial, arguments) => {
                self.term(&arguments[0], Atom)?;
                self.text("!")
            }
            Term::Call(Builtin::Mod, arguments) => {
                self.term(&arguments[0], Product)?;
                self.after(" mod ", &arguments[1], Power)
            }
            Term::Call(function @ (Builtin::Xor | Builtin::Max | Builtin::Min), arguments) => {
                // Several arguments are read as nested to the left.
                let mut flat = arguments.to_vec();
                while let Term::Call(inner, first) = flat[0].clone()
                    && inner == *function
                {
                    flat.splice(..1, first.iter().cloned());
                }
                self.call(function.name(), &flat)
            }
            Term::Call(function, arguments) => self.call(function.name(), arguments),
            Term::Apply(call) => self.call(&call.name, &call.arguments),
            Term::Series(series) => self.series(series, Some(&series.high)),
            Term::Analytic(analytic) => match &analytic.operator {
                Operator::Limit => self.limit(analytic),
                Operator::Fate => self.text("fate(").and_then(|()| self.limit(analytic)).and_then(|()| self.text(")")),
                Operator::Derivative(at) => {
                    self.after("derivative(", &analytic.body, Remainder)?;
                    write!(self.out, ", {}", analytic.index)?;
                    if *at != (&analytic.index).into() {
                        self.after(" = ", at, Sum)?;
                    }
                    self.text(")")
                }
            },
            Term::If(choice) => {
                self.text("if(")?;
                self.formula(&choice.condition)?;
                self.after(", ", &choice.then, Remainder)?;
                self.after(", ", &choice.otherwise, Remainder)?;
                self.text(")")
            }
        }
    }

    /// It has no end if it has no `high`.
    fn series(&mut self, series: &Series, high: Option<&Term>) -> fmt::Result {
        use Tightness::{Remainder, Sum};
        let Filtered { term, multiple, condition } = series.filtered();
        if series.fold == Fold::Sum && term.is_one() && *term != series.body {
            self.text("count(")?;
        } else {
            self.after(if series.fold == Fold::Sum { "sum(" } else { "prod(" }, term, Remainder)?;
            self.text(", ")?;
        }
        self.text(&series.index)?;
        if let Some(multiple) = multiple {
            self.after(" | ", multiple, Sum)?;
        } else {
            self.after(" = ", &series.low, Sum)?;
            self.after("..", high.unwrap_or(&Term::variable("inf")), Sum)?;
        }
        condition.iter().try_for_each(|condition| self.part(", ", condition, false))?;
        self.text(")")
    }

    fn limit(&mut self, sequence: &Analytic) -> fmt::Result {
        if let Some(series) = sequence.series() {
            return self.series(series, None);
        }
        self.after("limit(", &sequence.body, Tightness::Remainder)?;
        write!(self.out, ", {} -> inf)", sequence.index)
    }

    fn fated(&mut self, Fated { sequence, fate, is_denied }: Fated) -> fmt::Result {
        let is_negated = is_denied && fate != Fate::Converges;
        self.text(if is_negated { "not (" } else { "" })?;
        self.limit(sequence)?;
        self.text(match fate {
            Fate::Converges if is_denied => " diverges",
            Fate::Converges => " converges",
            Fate::Infinity => " = inf",
            Fate::MinusInfinity => " = -inf",
            Fate::Oscillates => " oscillates",
        })?;
        self.text(if is_negated { ")" } else { "" })
    }

    fn numeral(&mut self, x: &Rational) -> fmt::Result {
        if x.is_integer() {
            return write!(self.out, "{x}");
        }
        // A denominator 2^a 5^b has more bits than the decimal has places.
        let places = x.denominator().bits() as usize;
        match (x * &Rational::from(num_traits::pow(BigInt::from(10), places))).to_integer() {
            Some(scaled) => {
                let digits = scaled.to_string();
                let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
                let (whole, zeros) = (if whole.is_empty() { "0" } else { whole }, "0".repeat(places - fraction.len()));
                write!(self.out, "{whole}.{zeros}{}", fraction.trim_end_matches('0'))
            }
            None => write!(self.out, "({x})"),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Term]) -> fmt::Result {
        self.text(written_name(name))?;
        match arguments {
            [index @ (Term::Number(_) | Term::Variable(_))] if name.ends_with(SUBSCRIPT) => {
                return self.term(index, Tightness::Atom);
            }
            _ => {}
        }
        for (place, argument) in arguments.iter().enumerate() {
            self.after(if place == 0 { "(" } else { ", " }, argument, Tightness::Remainder)?;
        }
        self.text(if arguments.is_empty() { "" } else { ")" })
    }

    /// What stands between two factors: nothing, a space or `*`.
    fn times(&self, left: &Term, right: &Term) -> &'static str {
        let coefficient = matches!(left, Term::Number(_)) || tightness(left) < Tightness::Power;
        match opening(right) {
            None if self.may_touch_bracket(left, right) => "",
            None | Some(Term::Number(_)) => "*",
            Some(_) if !coefficient => "*",
            Some(Term::Variable(name)) if !looks_like_exponent(name) && **name != *DOTS => "",
            Some(Term::Apply(call)) if written_name(&call.name).trim_end_matches(SUBSCRIPT).len() == 1 => "",
            Some(Term::Apply(call)) if looks_like_exponent(&call.name) => "*",
            Some(Term::Variable(_)) => "*",
            Some(_) => " ",
        }
    }

    fn may_touch_bracket(&self, left: &Term, right: &Term) -> bool {
        let is_no_function = |name: &str| !self.functions.contains(name) && shows(right, &|other| other == name);
        match left {
            // 2(1/2) looks like a mixed number.
            Term::Number(_) => !matches!(right, Term::Div(..)),
            Term::Variable(name) => is_no_function(name),
            Term::Pow(base, exponent) => match &**exponent {
                Term::Number(_) => shows(base, &|_| true),
                Term::Variable(name) => is_no_function(name),
                _ => false,
            },
            _ => tightness(left) < Tightness::Power,
        }
    }

    fn property(&mut self, term: &Term, verb: &str, property: Property) -> fmt::Result {
        self.term(term, Tightness::Remainder)?;
        write!(self.out, "{verb}{}{}", if property == Property::Integer { "an " } else { "" }, property.name())
    }

    fn formula(&mut self, formula: &Formula) -> fmt::Result {
        use Tightness::{Remainder, Sum};
        match formula {
            _ if let Some(fated) = formula.as_fated() => self.fated(fated),
            Formula::Truth(value) => write!(self.out, "{value}"),
            Formula::Compare(..) => self.chain(std::slice::from_ref(formula)),
            Formula::Divides(divisor, multiple) => {
                self.term(divisor, Sum)?;
                self.after(" | ", multiple, Sum)
            }
            Formula::Congruent { left, right, modulus } => self.congruence(left, " = ", right, modulus),
            Formula::In { value, low, high } => {
                self.term(value, Remainder)?;
                self.after(" in ", low, Sum)?;
                self.after("..", high, Sum)
            }
            Formula::Is(term, property) => self.property(term, " is ", *property),
            Formula::Outcome { game, position, outcome } => {
                self.call(game, position)?;
                write!(self.out, " is {}", outcome.name())
            }
            Formula::SumOutcome(parts, outcome) => {
                write!(self.out, "{} is {}", super::Position::sum(parts), outcome.name())
            }
            Formula::Quantified(bound) => {
                let (binding, body) = bound.binding();
                self.text(bound.quantifier.name())?;
                match binding {
                    Binding::Between(variable, low, high) => {
                        self.after(&format!(" {} in ", variable.name), low, Sum)?;
                        self.after("..", high, Sum)?;
                    }
                    Binding::Kinds(variables) => {
                        let kinds = variables.chunk_by(|a, b| a.domain == b.domain).map(|run| {
                            format!("{} {}", run[0].domain.name(), run.iter().map(|x| &x.name).format(", "))
                        });
                        write!(self.out, " {}", kinds.format(", "))?;
                    }
                }
                self.part(": ", &body, false)
            }
            Formula::Not(inner) => match &**inner {
                Formula::Congruent { left, right, modulus } => self.congruence(left, " != ", right, modulus),
                Formula::Is(term, property) => self.property(term, " is not ", *property),
                Formula::Divides(divisor, multiple) => {
                    self.term(divisor, Sum)?;
                    self.after(" does not divide ", multiple, Sum)
                }
                Formula::Quantified(_) => self.part("not ", inner, false),
                _ => self.part("not ", inner, true),
            },
            Formula::And(parts) => chains(parts).into_iter().enumerate().try_for_each(|(place, run)| {
                self.text(if place == 0 { "" } else { " and " })?;
                match run {
                    [part] => self.part("", part, is_compound(part)),
                    _ => self.chain(run),
                }
            }),
            Formula::Or(parts) => parts.iter().enumerate().try_for_each(|(place, part)| {
                let is_chain = matches!(part, Formula::And(links) if chains(links).len() == 1);
                self.part(if place == 0 { "" } else { " or " }, part, is_compound(part) && !is_chain)
            }),
            Formula::Implies(premise, conclusion) => {
                self.part("", premise, is_arrow(premise))?;
                self.part(" implies ", conclusion, is_arrow(conclusion))
            }
            Formula::Iff(left, right) => {
                self.part("", left, is_arrow(left))?;
                self.part(" iff ", right, is_arrow(right))
            }
        }
    }

    fn part(&mut self, before: &str, formula: &Formula, bracketed: bool) -> fmt::Result {
        self.text(before)?;
        self.text(if bracketed { "(" } else { "" })?;
        self.formula(formula)?;
        self.text(if bracketed { ")" } else { "" })
    }

    fn chain(&mut self, links: &[Formula]) -> fmt::Result {
        for (place, link) in links.iter().enumerate() {
            let Formula::Compare(left, relation, right) = link else { continue };
            if place == 0 {
                self.term(left, Tightness::Remainder)?;
            }
            write!(self.out, " {} ", relation.symbol())?;
            // `a = b mod m` could be a congruence.
            let both_remainders = place == 0 && tightness(left) == Tightness::Remainder;
            self.term(right, if both_remainders { Tightness::Remainder } else { Tightness::Sum })?;
        }
        Ok(())
    }

    fn congruence(&mut self, left: &Term, sign: &str, right: &Term, modulus: &Term) -> fmt::Result {
        self.term(left, Tightness::Sum)?;
        self.after(sign, right, Tightness::Sum)?;
        self.after(" (mod ", modulus, Tightness::Sum)?;
        self.text(")")
    }
}

fn is_arrow(formula: &Formula) -> bool {
    match formula {
        Formula::Not(inner) => matches!(**inner, Formula::Quantified(_)),
        _ => matches!(formula, Formula::Implies(..) | Formula::Iff(..) | Formula::Quantified(_)),
    }
}

fn is_compound(formula: &Formula) -> bool {
    is_arrow(formula) || matches!(formula, Formula::And(_) | Formula::Or(_))
}
