//! The dates into which spreadsheets turn fractions.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// The first letters of the months in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec jän mär mrz mai okt dez fév avr jui aoû déc \
                      ene abr ago dic gen mag giu lug set ott fev out mrt mei";

/// `6-Jan`, `Jan-42`, `01/06/2026`, `2026-01-06 00:00:00`, `1月6日`.
pub(crate) fn is_date(text: &str) -> bool {
    let is_short_number = |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    let day = text.split([' ', 'T']).next().unwrap_or(text).trim_end_matches('.');
    let is_numeric = |mark| day.split(mark).count() == 3 && day.split(mark).all(is_short_number);
    let is_month = |word: &str| word.ends_with('月') || MONTHS.split(' ').any(|month| word.starts_with(month));
    let names_month = text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(is_month);
    ['/', '-', '.'].into_iter().any(is_numeric) || (names_month && text.contains(|c: char| c.is_ascii_digit()))
}

/// Whether a spreadsheet's count of days since 1899 falls on the date that the fraction looks like.
pub(crate) fn is_day_count(written: &BigInt, numerator: &BigInt, denominator: &BigInt) -> bool {
    let small = |n: &BigInt| n.to_u32().filter(|&n| n < 80_000);
    let (Some(count @ 366..), Some(p), Some(q @ 2..)) = (small(written), small(numerator), small(denominator)) else {
        return false;
    };
    // Years are counted from 1 March 1896, so that the leap day comes last. The count includes 29 February 1900.
    let days = count + 1400;
    let year = (4 * days + 3) / 1461;
    let in_year = days - 1461 * year / 4;
    let month = (5 * in_year + 2) / 153;
    let day = in_year - (153 * month + 2) / 5 + 1;
    let (year, month) = if month < 10 { (1896 + year, month + 3) } else { (1897 + year, month - 9) };
    (month, day) == (p, q) || (day, month) == (p, q) || (day, month, year % 100) == (1, p, q)
}
