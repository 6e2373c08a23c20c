//! What a cell says, and how that differs from the right value.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::formula;
use crate::language::cell::{is_date, is_day_count};

/// Spreadsheets keep fifteen digits, and the last of those may be off.
const RELIABLE_DIGITS: u32 = 14;
/// No entry has an exponent this large, and the power of ten would be slow to form.
const LARGEST_EXPONENT: u32 = 200_000;

/// How a cell stands to the right value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Match {
    Equal,
    Opposite,
    Rounded,
    Scientific,
    Date,
    Empty,
    NoNumber,
    Different,
}

/// Not reduced, since a gcd of long numbers costs far more than comparing cross products.
struct Number {
    numerator: BigInt,
    /// Positive.
    denominator: BigInt,
    notation: Notation,
}

/// Where digits may have been dropped, one unit of the last place is `unit / denominator`.
enum Notation {
    Fraction,
    Integer,
    Decimal { unit: BigInt },
    Scientific { unit: BigInt },
}

/// Removes what keeps a spreadsheet from converting a cell (`'1/6`, `="1/6"`), and typographic signs.
fn plain(cell: &str) -> String {
    let sign = |c: char| match c {
        '−' | '‐'..='—' => '-',
        // Full-width forms, from East Asian keyboards.
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        '⁄' | '∕' => '/',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let text: String = cell.chars().map(sign).collect();
    text.trim_start_matches(['\'', '=', '"', ' ', '$']).trim_end_matches(['"', ' ', '$']).to_owned()
}

fn digits(text: &str) -> Option<BigInt> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Digits, perhaps in groups of three.
fn natural(text: &str) -> Option<BigInt> {
    let groups: Vec<&str> = text.trim().split([',', '.', ' ', '\'', '’']).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let grouped = leads && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || grouped).then(|| digits(&groups.concat()))?
}

fn integer(text: &str) -> Option<Number> {
    Some(Number { numerator: natural(text)?, denominator: 1.into(), notation: Notation::Integer })
}

fn fraction(text: &str) -> Option<Number> {
    let (top, bottom) = text.split_once('/')?;
    let (top, bottom) = match bottom.trim().strip_prefix('-') {
        Some(bottom) => (-natural(top)?, natural(bottom)?),
        None => (natural(top)?, natural(bottom)?),
    };
    bottom.is_positive().then_some(Number { numerator: top, denominator: bottom, notation: Notation::Fraction })
}

/// `1 1/6`, which is how a spreadsheet's fraction format shows 7/6.
fn mixed(text: &str) -> Option<Number> {
    let (whole, part) = text.split_once(' ')?;
    let (whole, part) = (natural(whole)?, fraction(part)?);
    let is_proper = part.numerator.is_positive() && part.numerator < part.denominator;
    is_proper.then(|| Number { numerator: whole * &part.denominator + part.numerator, ..part })
}

fn decimal(text: &str) -> Option<Number> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i32>().ok()?)),
        None => (text, None),
    };
    let (whole, places) = mantissa.rsplit_once(['.', ',']).or(exponent.map(|_| (mantissa, "")))?;
    let whole = if whole.is_empty() && !places.is_empty() { BigInt::ZERO } else { natural(whole)? };
    let written = digits(&format!("{whole}{places}"))?;
    let shift = exponent.unwrap_or(0).checked_sub(places.len().try_into().ok()?)?;
    let power = (shift.unsigned_abs() <= LARGEST_EXPONENT).then(|| BigInt::from(10).pow(shift.unsigned_abs()))?;
    let (unit, denominator) = if shift < 0 { (1.into(), power) } else { (power, 1.into()) };
    let numerator = written * &unit;
    let notation = if exponent.is_some() { Notation::Scientific { unit } } else { Notation::Decimal { unit } };
    Some(Number { numerator, denominator, notation })
}

/// Every number that the text can mean: `1,000` and `854 513/138` each have two readings.
fn readings(text: &str) -> Vec<Number> {
    let size = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
    let signed = |n: Number| if text.starts_with('-') { Number { numerator: -n.numerator, ..n } } else { n };
    [integer, fraction, mixed, decimal].iter().filter_map(|read| read(size)).map(signed).collect()
}

/// A fraction as LaTeX or an algebra system writes it, as `p/q`.
fn evaluated(text: &str) -> Option<String> {
    let text = text.replace(['$', '`'], "").replace("//", "/").replace(" % ", "/");
    let call = ["Fraction(", "Rational(", "mpq("].iter().find_map(|name| text.strip_prefix(name)?.strip_suffix(')'));
    let typeset = || Some(text.strip_suffix('}')?.replacen(r"\frac{", "", 1).replacen("}{", "/", 1));
    let simple = call.map(|pair| pair.replace(',', "/")).or_else(typeset).unwrap_or_else(|| text.clone());
    if !readings(&simple).is_empty() {
        return Some(simple);
    }
    text.contains(|c: char| "({\\".contains(c) || !c.is_ascii()).then(|| formula::constant(&text))?
}

pub(super) fn is_decimal(cell: &str) -> bool {
    let text = plain(cell);
    text.contains('.') && decimal(text.trim_start_matches(['-', '+', '≈', ' ']).trim_end_matches(['.', '…'])).is_some()
}

/// The natural number in a cell of an index column.
pub(super) fn index(cell: &str) -> Option<u32> {
    let whole = |n: &Number| (&n.numerator % &n.denominator).is_zero().then(|| &n.numerator / &n.denominator);
    cell.parse().ok().or_else(|| readings(&plain(cell)).iter().find_map(whole)?.to_u32())
}

fn compare_numbers(written: &Number, right: &Number) -> Match {
    let (ours, theirs) = (&right.numerator * &written.denominator, &written.numerator * &right.denominator);
    let error = (&ours - &theirs).abs();
    let is_float = &error * BigInt::from(10).pow(RELIABLE_DIGITS) < ours.abs();
    let is_near = |unit: &BigInt| is_float || error < unit * &right.denominator;
    match &written.notation {
        _ if error.is_zero() => Match::Equal,
        _ if ours == -theirs => Match::Opposite,
        Notation::Decimal { unit } if is_near(unit) => Match::Rounded,
        Notation::Scientific { unit } if is_near(unit) => Match::Scientific,
        Notation::Integer if is_float => Match::Rounded,
        Notation::Integer if is_day_count(&written.numerator, &right.numerator, &right.denominator) => Match::Date,
        _ => Match::Different,
    }
}

/// Compares a cell with the entry as gnomon writes it.
pub(super) fn compare(cell: &str, right: &str) -> Match {
    if cell == right {
        return Match::Equal;
    }
    let text = plain(cell);
    if text.is_empty() {
        return Match::Empty;
    }
    // Reading digits takes quadratic time, and no spelling of the value is this long.
    if text.len() > 4 * right.len() + 10_000 {
        return Match::Different;
    }
    let Some(value) = readings(right).into_iter().next() else { return Match::Different };
    let mut numbers = readings(&text);
    if numbers.is_empty() {
        numbers = evaluated(&text).map(|text| readings(&text)).unwrap_or_default();
    }
    let matches: Vec<Match> = numbers.iter().map(|written| compare_numbers(written, &value)).collect();
    let telling = [Match::Equal, Match::Opposite, Match::Rounded, Match::Scientific, Match::Date];
    match telling.into_iter().find(|kind| matches.contains(kind)) {
        Some(kind) => kind,
        None if is_date(&text) => Match::Date,
        None if matches.is_empty() => Match::NoNumber,
        None => Match::Different,
    }
}

#[cfg(test)]
mod tests {
    use super::Match::*;
    use super::*;

    #[test]
    fn each_spelling_is_recognised() {
        let cases: [(&str, Match, &[&str]); 15] = [
            (
                "-1/2",
                Equal,
                &[
                    "−1/2",
                    "－１／２",
                    "- 1 / 2",
                    "-2/4",
                    "1/-2",
                    "-0.5",
                    "-0,50",
                    "-.5",
                    "-5E-01",
                    "'-1/2",
                    "=\"-1/2\"",
                ],
            ),
            ("854513/138", Equal, &["854,513/138", "854 513/138", "+854513⁄138", "6192 17/138"]),
            ("-3617/510", Equal, &["-7 47/510"]),
            ("0", Equal, &["0.00", "-0", "0/1", "0E+00"]),
            ("-1/2", Opposite, &["1/2", "0.5"]),
            ("1/6", Rounded, &["0.17", "0,166", "0.166666666666667000", "0.16666666666666666"]),
            ("-7709321041217/510", Rounded, &["-15,116,315,767.09"]),
            ("-261082718496449122051/13530", Rounded, &["-19296579341940100"]),
            ("-7709321041217/510", Scientific, &["-1.51E+10", "-1,5116e10"]),
            (
                "1/6",
                Date,
                &["6-Jan", "01. Jun", "01/06/2026", "6.1.26", "2026-01-06 00:00:00", "1月6日", "46028", "46174"],
            ),
            ("1/42", Date, &["Jan-42", "janv.-42", "15342"]),
            ("1/6", Different, &["1/7", "0", "0.18", "46029", "1.6E+01", "1 1/6"]),
            ("7/6", Different, &["1", "11/6"]),
            ("1/6", NoNumber, &["1/0", "l/6", "#VALUE!", "--1/6", ".", "-", "1e999999999", "1_0/60", "1 6/6", "maybe"]),
            ("1/6", Empty, &["", " ", "\"\""]),
        ];
        for (right, kind, cells) in cases {
            for cell in cells {
                assert_eq!(compare(cell, right), kind, "{cell} for {right}");
            }
        }
    }
}
