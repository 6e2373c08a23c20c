//! The rules of the solver use each other, and what was proved before never gets in their way.

use gnomon::Verdict;
use itertools::Itertools;

use crate::{last_finding, run};

fn assert_proved(source: &str) {
    assert_eq!(last_finding(source).verdict(), Verdict::Proved, "{source}");
}

const CLAIMS: [&str; 4] = [
    "sum(i*2^i, i = 1..n) = (n - 1)*2^(n + 1) + 2",
    "8 | 3^(2n) - 1",
    "3^n > n^2",
    "valuation(3, 4^n - 1) = 1 + valuation(3, n)",
];

#[test]
fn proved_claims_stay_proved_under_the_connectives() {
    for (first, second) in CLAIMS.iter().tuple_combinations() {
        assert_proved(&format!("prove {first} and {second} for n >= 1"));
    }
    for claim in CLAIMS {
        assert_proved(&format!("prove n >= 1 implies {claim}"));
        assert_proved(&format!("prove n = 0 or {claim}"));
    }
}

#[test]
fn a_false_part_refutes_the_whole() {
    for claim in CLAIMS {
        let finding = last_finding(&format!("prove {claim} and 2^n > n^2 for n >= 1"));
        assert_eq!(finding.verdict(), Verdict::Refuted, "{claim}");
    }
}

#[test]
fn one_method_serves_another() {
    [
        "prove sum(binomial(n, k)*2^k, k = 0..n) > n^2",
        "prove 4 | sum(binomial(n, k)*4^k, k = 0..n) - 1",
        "prove sum(2i - 1, i = 1..n) is square",
        "prove valuation(3, sum(4^i, i = 0..n - 1)) = valuation(3, n) for n >= 1",
        "prove (3^n - n^2)/(3^n - n^2) = 1",
        "prove 3 sum(1/i^2, i = 1..n) < 6",
        "game G(n) { move n - k for 1 <= k <= 3 }  prove G(5^n - 1) is losing",
    ]
    .into_iter()
    .for_each(assert_proved);
}

const BOARD: &str = "board B(n) { start i for i in 1..n  replace x, y by 2x + 2y }";
const KAYLES: &str = "game K(n) { move K(a) + K(n - k - a) for 1 <= k <= 2 }";
const ROW: &str = "game Row(n, s) { positions s >= 2  move Row(a, s) + Row(n - k - a, s) for 1 <= k <= s }";
const POWERS: &str = "for a >= 1, b >= 1, forall k: a^(4k+1) | b^(4k+2) and b^(4k+3) | a^(4k+4)";

#[test]
fn the_wording_of_a_claim_does_not_matter() {
    let rows: [&[&str]; 16] = [
        &["prove 6 valuation(2, n) = 6 valuation(2, sum(5^i, i = 0..n - 1)) for n >= 1"],
        &["prove (sum(binomial(n, k)*6^k, k = 0..n) - 1 + 1) mod 6 = 1"],
        &[BOARD, "prove 9B(n) >= 4n^3 for n >= 1"],
        &[BOARD, "prove B(n) - 4n^3/9 + 1 >= 1 for n >= 1"],
        &[BOARD, "prove not B(n) < 4n^3/9 for n >= 1"],
        &[BOARD, "prove (n is even and 2 | n^2) or (n is odd and B(n) >= 4n^3/9) for n >= 1"],
        &["prove k >= 1 implies limit((sum(i^k, i = 1..n) - n^(k + 1)/(k + 1))/n^k, n -> inf) = 1/2"],
        &[ROW, "prove n >= 1 and s >= 2 implies Row(n, s) is winning"],
        &[KAYLES, "prove n! is even and grundy(K(n + 12)) = grundy(K(n)) for n >= 71"],
        &["prove not a != b", POWERS],
        &["prove a - b + 1 = 1", POWERS],
        &["prove a < b + 1/3", POWERS],
        &["prove n*count(d | 20^4) = 45n"],
        &["prove 7 | 8^n + 6 and count(n = 1..999, count(d | n) = 3) = 11"],
        &["integer sequence f  prove prod(2^f(k), k = 1..n) < 2^sum(f(k), k = 1..n) + 1/3"],
        &["real sequence x  assume x(1) >= 1  assume x(i + 1) >= x(i) + 1  prove x(n) >= n for n >= 1, n is odd"],
    ];
    for row in rows {
        assert_proved(&row.join("\n"));
    }
}

#[test]
fn a_reworded_false_claim_is_refuted() {
    for row in [
        [BOARD, "prove not 6B(n) < 6n^3 for n >= 1"],
        [KAYLES, "prove n! is even and grundy(K(n + 12)) = grundy(K(n)) for n >= 2"],
    ] {
        assert_eq!(last_finding(&row.join(" ")).verdict(), Verdict::Refuted, "{row:?}");
    }
}

#[test]
fn a_link_may_use_any_rule_that_decides() {
    assert_proved("prove sum(binomial(n, k), k = 0..n) > 0 proof { have sum(binomial(n, k), k = 0..n) = 2^n > 0 }");
}

#[test]
fn trivial_lemmas_do_not_crowd_out_a_needed_one() {
    let (needed, claim) = ("prove x + y | x^k + y^k for k is odd", "prove n + 1 | 2 sum(i^k, i = 1..n) for k is odd");
    let trivial = (1..=40).map(|c| format!("prove n + {c} > n")).join("\n");
    assert_proved(&[&trivial, needed, &trivial, claim].join("\n"));
}

#[test]
fn a_lemma_above_a_written_proof_does_not_spoil_it() {
    let lemma = "prove k binomial(n, k) = n binomial(n-1, k-1) for 1 <= k <= n";
    let source = [lemma, include_str!("../../library/binomial-theorem.gnomon")].join("\n");
    assert_eq!(run(&source).verdict(), Verdict::Proved);
}

#[test]
fn a_divisor_of_the_top_that_is_coprime_to_the_bottom_divides_a_binomial() {
    assert_proved("prove binomial(n, k) is even for n is even, k is odd");
    assert_proved("prove n | binomial(n, k) for n >= 1, gcd(k, n) = 1");
    assert_eq!(last_finding("prove n | binomial(n, k) for 1 <= k < n").verdict(), Verdict::Refuted);
}

#[test]
fn a_common_divisor_divides_a_combination() {
    assert_proved("prove d = 1 or d = 5 for d | 2n + 1, d | 3n + 4");
    assert_eq!(last_finding("prove d = 1 for d | 2n + 1, d | 3n + 4").verdict(), Verdict::Refuted);
}
