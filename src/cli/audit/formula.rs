//! A formula in a cell as a polynomial, and how that differs from a power sum.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::comparison::Fault;
use crate::algebra::{Poly, Rational, Var, factorial};
use crate::language::cell::Reader;
use crate::language::parse;
use crate::language::sheets::latex::plain;
use crate::logic::{Builtin, Domain, Range, Span, Term, Variable};

/// The letters that books take for the number of terms.
const LETTERS: [&str; 6] = ["n", "x", "m", "N", "T", "a"];
/// From this place on, a letter may stand for n(n + 1)/2.
const TRIANGULAR: u32 = 3;
/// No entry has a power this long.
const MOST_BITS: u64 = 1_000_000;

/// Respells what the reader of formulas finds doubtful, but has one meaning in a polynomial.
fn respelled(text: &str) -> String {
    let mut text = text.replace('[', "(").replace(']', ")").replace("Binomial", "binomial");
    while let Some((before, after)) = text.split_once(r"n^{\overline{")
        && let Some((count, rest)) = after.split_once("}}")
    {
        text = format!(r"{before} rising(n, {count}){rest}");
    }
    let product = |piece: &str| {
        let rest = piece.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        let is_factor = rest.len() < piece.trim_start().len()
            && rest.trim_start().starts_with(|c: char| c == '(' || c.is_alphabetic());
        format!("{}{}{rest}", &piece[..piece.len() - rest.len()], if is_factor { "*" } else { "" })
    };
    text.split('/')
        .enumerate()
        .map(|(place, piece)| if place == 0 { piece.to_owned() } else { product(piece) })
        .join("/")
}

fn term(text: &str) -> Result<Term, String> {
    let mut text = respelled(text).replace('$', "");
    let is_latex = text.contains(['\\', '{']);
    if is_latex {
        let source = format!("${text}$");
        text = plain(&source, Span { start: 0, end: source.len() }).map_err(|fault| fault.message)?.replace('$', "");
    }
    let variables = LETTERS.map(|name| Variable { name: name.into(), domain: Domain::Natural }).into();
    let (problem, range) = (parse("compute 0"), Range { variables, conditions: Vec::new() });
    Reader { problem: &problem, place: 0, range: &range, is_latex }.term(&text).map_err(|fault| fault.message)
}

struct Expansion {
    most_degree: u32,
    /// The rising factorials of the first letter, as far as they have been needed.
    rising: Vec<Poly>,
}

impl Expansion {
    fn count(&mut self, term: &Term) -> Option<u32> {
        self.poly(term)?.to_i64()?.try_into().ok()
    }

    fn times(&self, a: &Poly, b: &Poly) -> Option<Poly> {
        (a.degree() + b.degree() <= self.most_degree).then(|| a * b)
    }

    fn poly(&mut self, term: &Term) -> Option<Poly> {
        match term {
            Term::Number(x) => Some(x.clone().into()),
            Term::Variable(name) => {
                (0..).zip(LETTERS).find(|(_, letter)| *letter == &**name).map(|(at, _)| Var(at).into())
            }
            Term::Add(terms) => terms.iter().map(|term| self.poly(term)).sum(),
            Term::Neg(x) => Some(-self.poly(x)?),
            Term::Mul(factors) => factors.iter().try_fold(Poly::one(), |product, x| {
                let factor = self.poly(x)?;
                self.times(&product, &factor)
            }),
            Term::Div(a, b) => {
                Some(self.poly(a)?.scale(&self.poly(b)?.as_constant().filter(|b| !b.is_zero())?.inverse()))
            }
            Term::Pow(base, exponent) => {
                let (base, exponent) = (self.poly(base)?, self.count(exponent)?);
                let bits = base.terms().iter().map(|(_, c)| c.bits()).max().unwrap_or(0).max(1);
                let fits =
                    base.degree().checked_mul(exponent)? <= self.most_degree && bits * u64::from(exponent) <= MOST_BITS;
                fits.then(|| base.pow(exponent))
            }
            Term::Call(function @ (Builtin::Rising | Builtin::Falling | Builtin::Binomial), arguments) => {
                let (base, count) =
                    (self.poly(&arguments[0])?, self.count(&arguments[1]).filter(|&j| j <= self.most_degree)?);
                if *function == Builtin::Rising && base == Var(0).into() {
                    for j in self.rising.len()..=count as usize {
                        self.rising.push(&self.rising[j - 1] * &(&base + Poly::from(j as i64 - 1)));
                    }
                    return Some(self.rising[count as usize].clone());
                }
                let step = if *function == Builtin::Rising { 1 } else { -1 };
                let product = (0..i64::from(count))
                    .try_fold(Poly::one(), |product, j| self.times(&product, &(&base + Poly::from(step * j))))?;
                let divisor = Rational::from(factorial(if *function == Builtin::Binomial { count } else { 0 }));
                Some(product.scale(&divisor.inverse().into()))
            }
            _ => None,
        }
    }
}

fn expanded(text: &str, most_degree: u32) -> Result<Poly, String> {
    let poly = Expansion { most_degree, rising: vec![Poly::one()] }.poly(&term(text)?);
    poly.ok_or_else(|| format!("it is no polynomial in n of degree {most_degree} or less"))
}

/// The value of a formula that has no letter, as `p/q`.
pub(super) fn constant(text: &str) -> Option<String> {
    Some(expanded(text, 0).ok()?.as_constant()?.as_rational()?.to_string())
}

/// The coefficients that are not 0, by power, of what is given for S_k(n).
fn coefficients(text: &str, k: u32) -> Result<BTreeMap<u32, String>, String> {
    let mut poly = expanded(text, 2 * k + 10)?;
    let letters = poly.variables();
    // Faulhaber's form has half the degree, or a factor in n as well.
    let is_triangular = |letter: &&Var| letter.0 >= TRIANGULAR && (letters.len() > 1 || 2 * poly.degree() <= k + 1);
    if let Some(&letter) = letters.iter().find(is_triangular) {
        let n = Poly::from(letters.iter().copied().find(|&other| other != letter).unwrap_or(Var(0)));
        poly = poly.substitute(letter, &(&n * &(&n + Poly::one())).scale(&Rational::from(2).inverse().into()));
    }
    if poly.variables().len() > 1 {
        return Err("it has more than one letter".to_owned());
    }
    Ok(poly.terms().iter().map(|(monomial, c)| (monomial.degree(), c.rational_part().to_string())).collect())
}

/// `right` has the coefficients of S_k(n) that are not 0.
pub(super) fn fault(text: &str, k: u32, right: &BTreeMap<u32, String>) -> Option<Fault> {
    let written = match coefficients(text, k) {
        Ok(written) => written,
        Err(cause) => return Some(Fault::Unreadable { written: text.to_owned(), cause }),
    };
    let mut powers =
        written.keys().merge(right.keys()).dedup().filter(|power| written.get(power) != right.get(power)).collect_vec();
    let power = *powers.pop()?;
    let [written, right] = [&written, right].map(|row| row.get(&power).map_or("0", String::as_str).to_owned());
    Some(Fault::Coefficient { power, written, right, others: powers.len() })
}
