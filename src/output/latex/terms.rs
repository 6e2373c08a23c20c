//! Terms in LaTeX.

use itertools::Itertools;

use super::equations;
use super::formulas::part;
use super::math::{Height, Math, math};
use crate::logic::{
    Analytic, Builtin, DOTS, Filtered, Fold, Formula, Operator, Relation, SUBSCRIPT, Series, Term, written_name,
};
use crate::output::cases::{Case, cases};

/// A numerator wider than this many characters is set beside its fraction, where it can be broken.
const WIDEST_NUMERATOR: usize = 48;

/// A fraction or root wider than this is written along the line, for the same reason.
const WIDEST_STACK: usize = 56;

/// The columns of a piecewise term are broken to these widths.
const WIDEST_VALUE: usize = 44;
const WIDEST_CONDITION: usize = 30;

pub(super) const TALL_ROW_END: &str = r" \\[2ex] ";

const GREEK: [&str; 34] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "Gamma", "Delta", "Theta", "Lambda", "Xi",
    "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega",
];

/// How firmly a set term holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tightness {
    Remainder,
    Sum,
    /// A large operator takes in every factor to its right.
    Operator,
    Product,
    Fraction,
    Power,
    Atom,
}

fn tightness(term: &Term) -> Tightness {
    match term.unbounded() {
        Term::Series(series) if is_count(series) => Tightness::Atom,
        Term::Call(Builtin::Root | Builtin::Ln | Builtin::Exp, _) => Tightness::Power,
        Term::Call(Builtin::Mod | Builtin::Xor, _) | Term::If(_) => Tightness::Remainder,
        Term::Add(_) | Term::Neg(_) => Tightness::Sum,
        Term::Series(_) | Term::Analytic(_) => Tightness::Operator,
        Term::Mul(factors) if matches!(factors.last(), Some(Term::Series(_) | Term::Analytic(_))) => {
            Tightness::Operator
        }
        Term::Mul(_) => Tightness::Product,
        Term::Div(..) => Tightness::Fraction,
        Term::Pow(..) | Term::Call(Builtin::Factorial | Builtin::Rising | Builtin::Falling | Builtin::Sqrt, _) => {
            Tightness::Power
        }
        _ => Tightness::Atom,
    }
}

/// The term, in brackets if it is looser than `least`.
pub(super) fn operand(term: &Term, least: Tightness) -> Math {
    if tightness(term) < least { Math::from(term).bracketed() } else { term.into() }
}

impl From<&Term> for Math {
    fn from(term: &Term) -> Self {
        match term {
            _ if let Some((base, exponent)) = term.as_fractional_power() => {
                operand(base, Tightness::Atom).raised(&script(&exponent))
            }
            Term::Number(_) => Math::numeral(&term.to_string()),
            Term::Variable(text) if **text == *DOTS => Math::symbol(r"\cdots", 3),
            Term::Variable(text) => name(text, "mathit"),
            Term::Add(terms) => {
                let summand = |(place, term): (usize, &Term)| {
                    // A large operator would seem to reach a later use of its index.
                    let is_used_later = |index: &str| terms[place + 1..].iter().any(|later| later.mentions(index));
                    let reaches = term.contains(|part| match part {
                        Term::Series(series) => is_used_later(&series.index),
                        Term::Analytic(analytic) => is_used_later(&analytic.index),
                        _ => false,
                    });
                    let least = if reaches { Tightness::Product } else { Tightness::Operator };
                    match (place, term) {
                        (0, Term::Neg(inner)) => math!["-", operand(inner, least)],
                        (0, _) => operand(term, least),
                        (_, Term::Neg(inner)) => math![Math::sign("-"), operand(inner, least)],
                        _ => math![Math::sign("+"), operand(term, least)],
                    }
                };
                terms.iter().enumerate().map(summand).collect()
            }
            Term::Neg(inner) => math!["-", operand(inner, Tightness::Operator)],
            Term::Mul(factors) => product(factors),
            Term::Div(numerator, denominator) => quotient(numerator, denominator),
            Term::Pow(base, exponent) => operand(base, Tightness::Atom).raised(&script(exponent)),
            Term::Call(function, arguments) => builtin(*function, arguments),
            Term::Apply(call) if let Some(stem) = call.name.strip_suffix(SUBSCRIPT) => {
                let indices = Itertools::intersperse(call.arguments.iter().map(script), ",".into());
                name(stem, "mathit").lowered(&indices.collect())
            }
            Term::Apply(call) if call.arguments.is_empty() => name(&call.name, "mathit"),
            Term::Apply(call) => applied(name(&call.name, "operatorname"), &call.arguments),
            Term::Series(series) => large_operator(series, script(&series.high)),
            Term::Analytic(analytic) => analytic_operator(analytic),
            Term::If(_) => brace(term),
        }
    }
}

/// An exponent, index or bound, where a stacked fraction would be too small to read.
fn script(term: &Term) -> Math {
    match term.unbounded() {
        Term::Div(a, b) => math![operand(a, Tightness::Product), "/", operand(b, Tightness::Power)],
        Term::Call(Builtin::Floor, inner) => script(&inner[0]).between(r"\lfloor", r"\rfloor"),
        Term::Call(Builtin::Ceil, inner) => script(&inner[0]).between(r"\lceil", r"\rceil"),
        _ => term.into(),
    }
}

/// What a power or a factorial is of.
fn base(term: &Term) -> &Term {
    match term {
        Term::Pow(base, _) => base,
        Term::Call(Builtin::Factorial, arguments) => &arguments[0],
        _ => term,
    }
}

fn product(factors: &[Term]) -> Math {
    let factor = |(place, factor): (usize, &Term)| {
        let is_last_operator = place + 1 == factors.len() && matches!(factor, Term::Series(_) | Term::Analytic(_));
        let set = if is_last_operator { factor.into() } else { operand(factor, Tightness::Fraction) };
        // A quotient that is not stacked would take in the next factor.
        let is_open = matches!(factor, Term::Div(..)) && set.can_break() && place + 1 < factors.len();
        let set = if is_open { set.bracketed() } else { set };
        // Side by side, 2 and 3 would be 23, and 2 and a half a mixed number.
        let needs_dot = set.starts_with(char::is_numeric) || matches!(factor, Term::Div(..));
        match place.checked_sub(1).map(|before| &factors[before]) {
            Some(Term::Variable(dots)) if **dots == *DOTS => set,
            Some(_) if needs_dot => math![Math::sign(r"\cdot"), set],
            // `kk!` would look like a word.
            Some(letter @ Term::Variable(_)) if letter == base(factor) => math![Math::sign(r"\cdot"), set],
            // Before a bracket, π and φ would look like the functions of number theory.
            Some(Term::Call(Builtin::Pi | Builtin::Phi, _)) if tightness(factor) < Tightness::Fraction => {
                math![Math::sign(r"\cdot"), set]
            }
            Some(Term::Call(Builtin::Factorial, _)) => math![Math::symbol(r"\,", 0), set],
            // `c(n + 1)` would look like a call of the constant.
            Some(Term::Apply(call)) if call.arguments.is_empty() => math![Math::symbol(r"\,", 0), set],
            Some(_) if matches!(factor, Term::Add(_)) => set.after_factor(),
            // TeX ignores the space, but without it `x i` would be read back as a name.
            Some(Term::Variable(_)) if set.starts_with(char::is_alphabetic) => math![Math::symbol(" ", 0), set],
            _ => set,
        }
    };
    factors.iter().enumerate().map(factor).collect()
}

fn quotient(numerator: &Term, denominator: &Term) -> Math {
    let (top, bottom) = (Math::from(numerator), Math::from(denominator));
    let has_coefficient = matches!(denominator, Term::Number(_)) && !matches!(numerator, Term::Number(_));
    let is_long = top.width() > if has_coefficient { WIDEST_NUMERATOR } else { WIDEST_STACK } && top.can_break();
    if !is_long && bottom.width() <= WIDEST_STACK {
        return Math::fraction(&top, &bottom);
    }
    let top = if tightness(numerator) < Tightness::Product { top.bracketed() } else { top };
    if bottom.width() > WIDEST_STACK || matches!(numerator, Term::Number(_)) {
        let bottom = if tightness(denominator) < Tightness::Power { bottom.bracketed() } else { bottom };
        return equations::slashed(top, bottom);
    }
    let dot = top.starts_with(char::is_numeric).then(|| Math::symbol(r" \cdot ", 2));
    math![Math::fraction(&"1".into(), &bottom), dot.unwrap_or_default(), top]
}

/// Whether it is set as the size of a set.
fn is_count(series: &Series) -> bool {
    let Filtered { term, condition, .. } = series.filtered();
    series.fold == Fold::Sum && term.is_one() && condition.is_some()
}

pub(super) fn analytic_operator(analytic: &Analytic) -> Math {
    let (index, body) = (name(&analytic.index, "mathit"), operand(&analytic.body, Tightness::Operator));
    match (&analytic.operator, analytic.series()) {
        (Operator::Derivative(at), _) => {
            let rate = math![Math::symbol(&format!(r"\frac{{d}}{{d{index}}} "), 3), body];
            let point = Term::from(&analytic.index).equals(at);
            if *at == (&analytic.index).into() { rate } else { rate.bracketed().lowered(&Math::from(&point)) }
        }
        (_, Some(series)) => large_operator(series, Math::symbol(r"\infty", 1)),
        _ => math![Math::symbol(&format!(r"\lim_{{{index} \to \infty}} "), 5), body],
    }
}

fn large_operator(series: &Series, high: Math) -> Math {
    let (Filtered { term, multiple, condition }, index) = (series.filtered(), name(&series.index, "mathit"));
    let divides = multiple.map(|n| Math::from(&Formula::Divides((&series.index).into(), n.clone())));
    if let Some(condition) = condition.as_ref().filter(|_| is_count(series)) {
        let (value, low, high) = ((&series.index).into(), series.low.clone(), series.high.clone());
        let members = match divides {
            Some(divides) => {
                math![index, Math::from(Relation::Ge), "1", Math::sign(":"), divides, Math::words(" and ")]
            }
            None => math![&Formula::In { value, low, high }, Math::sign(":")],
        };
        let is_apart = multiple.is_some() && !matches!(condition, Formula::And(_));
        let set = math![members, if is_apart { part(condition) } else { Math::from(condition) }];
        return set.between(r"\lbrace", r"\rbrace").between(r"\lvert", r"\rvert");
    }
    let sign = if series.fold == Fold::Sum { r"\sum" } else { r"\prod" };
    let (low, high) = match divides {
        Some(divides) => (divides, None),
        None => (math![index, "=", script(&series.low)], Some(high)),
    };
    let condition = condition.as_ref().map(Math::from);
    let width = [&low].into_iter().chain(&high).chain(&condition).map(Math::width).fold(0, usize::max);
    let below = condition.map_or(low.to_string(), |condition| format!(r"\substack{{{low} \\ {condition}}}"));
    let above = high.map(|high| format!("^{{{high}}}")).unwrap_or_default();
    let operator = Math::symbol(&format!("{sign}_{{{below}}}{above} "), (3 * width / 4).max(3) + 1);
    // After a product sign, a further operator could be a factor of the term or of the whole.
    let is_open = series.fold == Fold::Product && matches!(term, Term::Mul(_));
    math![
        operator.at_least(Height::Display),
        operand(term, if is_open { Tightness::Product } else { Tightness::Operator })
    ]
}

/// A long value or condition takes several rows, since no line can break within the brace.
fn brace(term: &Term) -> Math {
    let (mut code, mut widths, mut after_tall) = (String::new(), [0, 0], None);
    for Case { value, words, condition } in cases(term) {
        let value = Math::from(value);
        let condition = math![Math::words(words), condition.as_ref().map(Math::from).unwrap_or_default()];
        widths =
            [widths[0].max(value.width().min(WIDEST_VALUE)), widths[1].max(condition.width().min(WIDEST_CONDITION))];
        // Cases are set at the size of text, unless they ask for more.
        let style = if value.is_tall() { r"\displaystyle " } else { "" };
        let values = value.lines(WIDEST_VALUE);
        let conditions = std::iter::repeat_n(String::new(), values.len() - 1).chain(condition.lines(WIDEST_CONDITION));
        for (place, condition) in conditions.enumerate() {
            if let Some(was_tall) = after_tall.replace(value.is_tall()) {
                code += if was_tall || value.is_tall() { TALL_ROW_END } else { r" \\ " };
            }
            let indent = if place == 0 { "" } else { r"\quad " };
            let line = values.get(place).map_or("", String::as_str);
            code += &format!("{style}{indent}{line} & {}", Math::within_text(&condition));
        }
    }
    Math::symbol(&format!(r"\begin{{cases}} {code} \end{{cases}}"), widths[0] + widths[1] + 4).at_least(Height::Display)
}

fn builtin(function: Builtin, arguments: &[Term]) -> Math {
    let indexed = |letter: &str| Math::plain(letter).lowered(&script(&arguments[0]));
    let operator = |text: &str| Math::symbol(&format!(r"\operatorname{{{text}}}"), text.len());
    let power = |mark| operand(&arguments[0], Tightness::Atom).raised(&Math::command(mark, &script(&arguments[1])));
    let infix = |sign| {
        // These bind like a product, from the left.
        math![
            operand(&arguments[0], Tightness::Product),
            Math::symbol(sign, 4),
            operand(&arguments[1], Tightness::Power)
        ]
    };
    match function {
        Builtin::E => Math::symbol("e", 1),
        Builtin::Pi => Math::symbol(r"\pi", 1),
        Builtin::Exp | Builtin::Ln => applied(Math::symbol(&format!(r"\{}", function.name()), 3), arguments),
        Builtin::Phi => Math::symbol(r"\varphi", 1),
        Builtin::Sqrt => match Math::from(&arguments[0]) {
            long if long.width() > WIDEST_STACK => long.bracketed().raised(&"1/2".into()),
            short => Math::command("sqrt", &short),
        },
        Builtin::Factorial => math![operand(&arguments[0], Tightness::Atom), "!"],
        Builtin::Mod => infix(r" \bmod "),
        Builtin::Grundy => applied(Math::symbol(r"\operatorname{grundy}", 6), arguments),
        Builtin::Xor if let Term::Call(Builtin::Xor, first) = &arguments[0] => {
            math![builtin(function, first), Math::symbol(r" \oplus ", 4), operand(&arguments[1], Tightness::Power)]
        }
        Builtin::Xor => infix(r" \oplus "),
        Builtin::Binomial => Math::stacked("binom", &(&arguments[0]).into(), &(&arguments[1]).into()),
        Builtin::Stirling1 => {
            Math::column(&(&arguments[0]).into(), &(&arguments[1]).into()).between(r"\lbrack", r"\rbrack")
        }
        Builtin::Stirling2 => {
            Math::column(&(&arguments[0]).into(), &(&arguments[1]).into()).between(r"\lbrace", r"\rbrace")
        }
        Builtin::Rising => power("overline"),
        Builtin::Falling => power("underline"),
        Builtin::Fib => indexed("F"),
        Builtin::Lucas => indexed("L"),
        Builtin::Harmonic => indexed("H"),
        Builtin::Bernoulli => indexed("B"),
        Builtin::Faulhaber => applied(indexed("S"), &arguments[1..]),
        Builtin::Valuation => applied(indexed("v"), &arguments[1..]),
        Builtin::Digitsum => applied(indexed("s"), &arguments[1..]),
        Builtin::Floor => Math::from(&arguments[0]).between(r"\lfloor", r"\rfloor"),
        Builtin::Ceil => Math::from(&arguments[0]).between(r"\lceil", r"\rceil"),
        Builtin::Abs => Math::from(&arguments[0]).between(r"\lvert", r"\rvert"),
        Builtin::Min | Builtin::Max | Builtin::Gcd => {
            applied(Math::symbol(&format!(r"\{}", function.name()), 3), arguments)
        }
        Builtin::Bounded | Builtin::Unchecked => (&arguments[0]).into(),
        Builtin::Root => match (script(&arguments[0]).to_string(), Math::from(&arguments[1])) {
            (order, short) if short.width() <= WIDEST_STACK && !order.contains(']') => {
                Math::command(&format!("sqrt[{order}]"), &short)
            }
            _ => applied(operator(function.name()), arguments),
        },
        Builtin::Log => applied(Math::symbol(r"\log", 3).lowered(&script(&arguments[0])), &arguments[1..]),
        // The other form of the letter is the golden ratio.
        Builtin::Totient => applied(Math::symbol(r"\phi", 1), arguments),
        Builtin::Mobius => applied(Math::symbol(r"\mu", 1), arguments),
        Builtin::Lcm | Builtin::Numerator | Builtin::Denominator | Builtin::Primefactor => {
            applied(operator(function.name()), arguments)
        }
    }
}

pub(super) fn applied(function: Math, arguments: &[Term]) -> Math {
    let list = Itertools::intersperse(arguments.iter().map(Math::from), Math::symbol(", ", 1));
    math![function, list.collect::<Math>().bracketed()]
}

/// `x1` and `B_j` get a subscript. A word is set with the command `font`.
pub(super) fn name(text: &str, font: &str) -> Math {
    let text = written_name(text);
    // Derivations speak of `P_k'` and `P_(k-1)`, which no user can name.
    if let Some(function) = text.strip_suffix('\'') {
        return math![name(function, font), "'"];
    }
    if let Some((stem, index)) = text.strip_suffix("-1)").and_then(|text| text.split_once("_(")) {
        return name(stem, font).lowered(&math![name(index, font), "-1"]);
    }
    let is_letter = |stem: &str| stem.len() == 1 && stem.starts_with(|c: char| c.is_ascii_alphabetic());
    let digits = text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (stem, index) = text.split_once('_').unwrap_or(text.split_at(digits));
    let letter = match stem {
        _ if !index.chars().all(|c| c.is_ascii_alphanumeric()) || text.ends_with('_') => None,
        _ if GREEK.contains(&stem) || stem == "ell" => Some(Math::symbol(&format!(r"\{stem}"), 1)),
        _ => is_letter(stem).then(|| Math::plain(stem)),
    };
    match letter {
        Some(letter) if index.is_empty() => letter,
        Some(letter) => letter.lowered(&Math::plain(index)),
        None if text.chars().all(|c| c.is_ascii_alphanumeric()) => Math::command(font, &Math::plain(text)),
        None => Math::words(text),
    }
}
