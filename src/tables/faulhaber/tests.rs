use std::sync::LazyLock;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::decimal::{Divisor, PlaceValues, Text};
use super::*;
use crate::tables::residue::Residue;

const LAST: u32 = 140;

/// The lines of each row, by integrating the row above and choosing the linear term so that P(1) = 1.
static PLAIN: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut row: Vec<BigRational> = Vec::new();
    let lines = |k: u32| {
        row = (2u32..).zip(&row).map(|(power, c)| c * BigInt::from(k) / BigInt::from(power)).collect();
        row.insert(0, BigRational::one() - row.iter().sum::<BigRational>());
        let terms = row.iter().enumerate().rev().filter(|(_, c)| !c.is_zero());
        terms.map(|(i, c)| format!("{k},{},{c}\n", i + 1)).collect()
    };
    (0..=LAST).map(lines).collect()
});

fn printed(range: RangeInclusive<u32>, threads: usize) -> String {
    let (mut out, mut done) = (Vec::new(), Vec::new());
    csv(range.clone(), threads, &mut out, &mut |k| done.push(k)).unwrap();
    assert!(done.into_iter().eq(range));
    String::from_utf8(out).unwrap()
}

/// Long runs of nines and zeros are where carries go wrong.
fn numbers() -> impl Strategy<Value = String> {
    "[1-9]([0-9]{1,30}|9{1,40}|0{1,40}){0,8}"
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_range_agrees_with_the_plain_recurrence(a in 0..=LAST, b in 0..=LAST) {
        let range = a.min(b)..=a.max(b);
        let expected: String = range.clone().map(|k| PLAIN[k as usize].as_str()).collect();
        prop_assert_eq!(&printed(range.clone(), 1), &expected);
        let mut lines = String::new();
        each(range, 1, &mut |k, power, c| {
            lines += &format!("{k},{power},{c}\n");
            Ok(())
        })?;
        prop_assert_eq!(lines, expected);
    }

    #[test]
    fn decimal_arithmetic_agrees_with_binary(a in numbers(), b in numbers(), times in 1..=LIMIT + 1, over in 1..=LIMIT + 1) {
        let expected = a.parse::<BigInt>()? * b.parse::<BigInt>()? * times;
        let mut number = Decimal::from_digits(a.as_bytes()).product(&Decimal::from_digits(b.as_bytes()));
        let mut text = Text::default();
        number.multiply(times * over);
        number.divide_and_print(&Divisor::new(over), &mut text);
        prop_assert_eq!(str::from_utf8(text.bytes())?, expected.to_string());
        prop_assert_eq!(number.residue(&PlaceValues::new()), Residue::from(&expected));
    }
}

#[test]
fn the_table_from_the_start_agrees_with_the_plain_recurrence() {
    assert_eq!(printed(0..=LAST, 1), PLAIN.concat());
}

#[test]
fn threads_and_the_first_row_change_nothing() {
    let whole = printed(0..=400, 1);
    assert!(printed(0..=400, 3) == whole);
    assert!(whole.ends_with(&printed(390..=400, 2)));
}

#[test]
fn a_wrong_row_is_not_handed_out() {
    // The numerator of B(12) is 691.
    let numerators = ["1", "1", "1", "1", "5", "697"].map(|digits| Decimal::from_digits(digits.as_bytes()));
    let mut last = 0;
    let result = rows(&Plan::new(0..=13, 1, numerators.into()), &mut |row| {
        last = row.k;
        Ok(())
    });
    assert!(matches!(result, Err(TableError::SelfCheck(12))));
    assert_eq!(last, 11);
}

#[test]
fn a_failed_write_stops_every_thread() {
    let result = csv(0..=400, 3, &mut &mut [0; 1000][..], &mut |_| {});
    assert!(matches!(result, Err(TableError::Io(_))));
}
