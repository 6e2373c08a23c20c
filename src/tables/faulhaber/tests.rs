use std::sync::LazyLock;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::lanes::{LANES, Lanes, PlaceValues, Ratios, Scratch};
use super::*;
use crate::algebra::Rational;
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
    fn lanes_agree_with_big_integers(cases in vec((numbers(), 1..=LIMIT + 1, 1..=LIMIT + 1), LANES)) {
        let (mut lanes, mut ratios, mut scratch) = (Lanes::default(), Ratios::ONE, Scratch::default());
        // There and back, so that runs of nines and zeros are both read and written.
        for (lane, (digits, times, over)) in cases.iter().enumerate() {
            lanes.set(lane, digits);
            (ratios.times[lane], ratios.over[lane]) = (*times, *over);
        }
        lanes.scale::<pulp::Scalar>(&Ratios { times: ratios.over, ..Ratios::ONE });
        lanes.scale::<pulp::Scalar>(&ratios);
        let residues = lanes.residues(&PlaceValues::new(1000));
        lanes.scale::<pulp::Scalar>(&Ratios { over: ratios.times, ..Ratios::ONE });
        let spelled = lanes.spell(&mut scratch);
        for (lane, (digits, times, _)) in cases.iter().enumerate() {
            prop_assert_eq!(residues[lane], Residue::from(&(digits.parse::<BigInt>()? * times)));
            let mut out = vec![0; spelled.width()];
            let length = spelled.copy(lane, &mut out);
            prop_assert_eq!(str::from_utf8(&out[..length])?, digits);
        }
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
fn a_row_alone_agrees_with_the_table() {
    assert!((ALONE_PAYS..=LAST).all(|k| printed(k..=k, 1) == PLAIN[k as usize]));
    assert!(printed(728..=728, 1) + &printed(729..=729, 2) == printed(728..=729, 1));
}

#[test]
fn a_wrong_row_is_not_handed_out() {
    let mut numbers = bernoulli::numbers(13);
    numbers[12] = Rational::new((-697).into(), 2730.into());
    let mut last = 0;
    let result = rows(&Plan::new(0..=13, 1, numbers), &mut |row| {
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
