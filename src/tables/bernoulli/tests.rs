use std::sync::LazyLock;

use num_rational::BigRational;
use num_traits::{One, Zero};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const PLAIN_LAST: u32 = 220;

/// From the recurrence: the sum of binomial(m + 1, j) B(j) over j = 0..m is 0.
static PLAIN: LazyLock<Vec<BigRational>> = LazyLock::new(|| {
    let mut numbers = vec![BigRational::one()];
    for m in 1..=PLAIN_LAST {
        let (mut sum, mut binomial) = (BigRational::zero(), BigInt::one());
        for (j, number) in (0..).zip(&numbers) {
            if !number.is_zero() {
                sum += number * &binomial;
            }
            binomial = binomial * (m + 1 - j) / (j + 1);
        }
        numbers.push(-sum / binomial);
    }
    numbers
});

fn table(range: RangeInclusive<u32>, threads: usize) -> Vec<(u32, String)> {
    let mut rows = Vec::new();
    each(range, threads, &mut |n, fraction| {
        rows.push((n, fraction.to_string()));
        Ok(())
    })
    .unwrap();
    rows
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_range_agrees_with_the_recurrence(a in 0..=PLAIN_LAST, b in 0..=PLAIN_LAST, threads in 0..4usize) {
        let range = a.min(b)..=a.max(b);
        let expected: Vec<_> = range.clone().map(|n| (n, PLAIN[n as usize].to_string())).collect();
        prop_assert_eq!(table(range, threads), expected);
    }

    #[test]
    fn products_are_exact(a in "[1-9][0-9]{0,2000}", b in "[1-9][0-9]{0,2000}") {
        let [a, b] = [a, b].map(|digits| digits.parse::<BigInt>().unwrap());
        let product = Multiplier::default().product(&Decimal::from_integer(&a), &Decimal::from_integer(&b), 1000);
        prop_assert_eq!(product.digits(), (a * b).to_string().into_bytes());
    }

    #[test]
    fn whole_quotients_are_exact(digits in "[1-9][0-9]{0,100}", divisor in 1..200_000_000u32) {
        let multiple = (digits.parse::<BigInt>().unwrap() * divisor).to_string();
        prop_assert_eq!(Decimal::from_digits(multiple.as_bytes()).over(divisor).digits(), digits.into_bytes());
    }

    #[test]
    fn blocks_cover_the_range_in_order(first in 0..LIMIT / 2, length in 0..5000u32, threads in 0..40usize) {
        let halves = first..first + length;
        prop_assert!(blocks(halves.clone(), threads).into_iter().flatten().eq(halves));
    }
}

#[test]
fn the_first_rows_and_empty_ranges() {
    let rows: Vec<_> = table(0..=4, 1).into_iter().map(|(_, value)| value).collect();
    assert_eq!(rows, ["1", "-1/2", "1/6", "0", "-1/30"]);
    assert_eq!(table(7..=7, 2), [(7, "0".to_owned())]);
    assert_eq!(table(RangeInclusive::new(9, 2), 2), []);
}

#[test]
fn fractions_agree_with_the_tangent_numbers() {
    let expected = bernoulli_numbers(700);
    assert!(numbers(700) == expected);
    assert!([0, 1, 2, 401, 420, 700].into_iter().all(|n| number(n) == expected[n as usize]));
}

#[test]
fn a_number_alone_agrees_with_the_table() {
    for range in [0..=300, 5038..=5041] {
        assert!(range.clone().flat_map(|n| table(n..=n, 1)).eq(table(range, 1)));
    }
}

#[test]
fn residues_agree_with_the_tangent_numbers() {
    let numbers = bernoulli_numbers(202);
    // No prime, one prime, primes that divide the index or the denominator, and long orbits.
    for (n, bound) in [(2, 2), (2, 5), (12, 100), (74, 3000), (120, 3000), (202, 20_000)] {
        let number = numbers[n as usize].abs();
        let modular::Congruence { residue, modulus } = modular::numerator(n, &number.denominator(), bound);
        assert!(modulus.bits() >= u64::from(bound / 2));
        assert_eq!(residue, number.numerator() % modulus);
    }
}

#[test]
fn long_digits_are_read_in_halves() {
    let power = BigInt::from(7).pow(40_000);
    assert!(integer(power.to_string().as_bytes()) == power);
}

#[test]
fn the_congruence_rejects_a_wrong_digit_or_sign() {
    let confirms = |negative, numerator: &str, denominator: &str| {
        voronoi::confirms(12, negative, &Digits { numerator: numerator.into(), denominator: denominator.into() })
    };
    assert!(confirms(true, "691", "2730"));
    assert!(!confirms(false, "691", "2730") && !confirms(true, "681", "2730") && !confirms(true, "691", "2370"));
    assert!(!confirms(true, "0", "0"));
}

#[test]
fn threads_do_not_change_the_table() {
    assert_eq!(blocks(0..1051, 2).len(), 2);
    assert!(table(0..=2100, 2) == table(0..=2100, 1));
}

#[test]
fn a_wrong_digit_is_not_handed_out() {
    let entry = |numerator: &str| Entry::from(Digits { numerator: numerator.into(), denominator: b"2730".into() });
    assert!(hand_out(12..=12, [entry("691")].into_iter(), &mut |_, _| Ok(())).is_ok());
    let outcome = hand_out(12..=12, [entry("681")].into_iter(), &mut |_, _| panic!("handed out"));
    assert!(matches!(outcome, Err(TableError::SelfCheck(12))));
}

#[test]
fn the_first_error_of_the_sink_ends_the_table() {
    let mut calls = 0;
    let outcome = each(0..=300, 2, &mut |_, _| {
        calls += 1;
        Err(io::ErrorKind::BrokenPipe.into())
    });
    assert!(matches!(outcome, Err(TableError::Io(_))));
    assert_eq!(calls, 1);
}
