//! Closed forms for Grundy values, against exhaustive play.

use gnomon::Verdict;
use proptest::proptest;

use crate::{last_finding, proved, seeded};

fn mex(values: &[usize]) -> usize {
    (0..).find(|value| !values.contains(value)).unwrap()
}

proptest! {
    #![proptest_config(seeded(1935, 6))]
    #[test]
    fn one_heap_agrees_with_play(least in 1..=4usize, step in 1..=3usize) {
        let game = format!("game G(n) {{\nmove n - {least} - {step}*k\n}}\n");
        let form = proved(&format!("{game}derive grundy(G(n))"));
        let mut table = Vec::new();
        for heap in 0..40 {
            let values: Vec<_> = (least..=heap).step_by(step).map(|taken| table[heap - taken]).collect();
            table.push(mex(&values));
            assert_eq!(proved(&format!("let n = {heap}\ncompute {form}")), table[heap].to_string(), "{game}at {heap}");
        }
    }

    #[test]
    fn two_piles_agree_with_play(most in 1..=5usize, least in 1..=3usize) {
        let game = format!("game G(x, y) {{\nmove (x - k, y) for 1 <= k <= {most}\nmove (x, y - k) for k >= {least}\n}}\n");
        let form = proved(&format!("{game}derive grundy(G(x, y))"));
        let mut table = [[0; 8]; 8];
        for (x, y) in (0..64).map(|place| (place / 8, place % 8)) {
            let values: Vec<_> = (1..=most.min(x)).map(|k| table[x - k][y]).chain((least..=y).map(|k| table[x][y - k])).collect();
            table[x][y] = mex(&values);
            let value = proved(&format!("let x = {x}\nlet y = {y}\ncompute {form}"));
            assert_eq!(value, table[x][y].to_string(), "{game}at ({x}, {y})");
        }
    }
}

#[test]
fn forms_in_a_valuation_or_a_logarithm_agree_with_play() {
    type Allows = fn(usize, usize) -> bool;
    let games: [(&str, Allows); 6] = [
        ("k | n", |n, k| n.is_multiple_of(k)),
        ("k < n, k | n", |n, k| k < n && n.is_multiple_of(k)),
        ("2k <= n", |n, k| 2 * k <= n),
        ("2k < n", |n, k| 2 * k < n),
        ("2k >= n", |n, k| 2 * k >= n),
        ("2k > n", |n, k| 2 * k > n),
    ];
    for (condition, allows) in games {
        let game = format!("game G(n) {{\nmove n - k for k >= 1, {condition}\n}}\n");
        let (form, mut table) = (proved(&format!("{game}derive grundy(G(n))")), Vec::new());
        for heap in 0..40 {
            let values: Vec<_> = (1..=heap).filter(|&k| allows(heap, k)).map(|k| table[heap - k]).collect();
            table.push(mex(&values));
            assert_eq!(proved(&format!("let n = {heap}\ncompute {form}")), table[heap].to_string(), "{game}at {heap}");
        }
    }
}

#[test]
fn a_logarithm_that_fits_only_the_least_positions_is_not_proved() {
    let game = "game G(n) {\nmove n - k for 2k > n, n != 400\n}\n";
    assert_ne!(last_finding(&format!("{game}prove grundy(G(n)) = floor(log(2, n + 1))")).verdict(), Verdict::Proved);
}

#[test]
fn a_formula_that_fits_only_the_least_positions_is_not_proved() {
    let game = "game G(n) {\nmove n - k for k >= 1, n != 400\n}\n";
    assert_ne!(last_finding(&format!("{game}prove grundy(G(n)) = n")).verdict(), Verdict::Proved);
}

#[test]
fn a_mirror_needs_a_move_to_the_middle() {
    let game = "game Row(n, s) {\npositions s >= 1\nmove Row(a, s) + Row(n - k - a, s) for 1 <= k <= s\n}\n";
    let verdict = |least| last_finding(&format!("{game}prove Row(n, s) is winning for n >= 1, s >= {least}")).verdict();
    assert_eq!([1, 2].map(verdict), [Verdict::Refuted, Verdict::Proved]);
}
