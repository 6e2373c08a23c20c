//! Games whose losing positions follow powers and valuations, and the laws behind them.

use gnomon::Verdict;

use crate::last_finding;

/// Holds the solved game to play, at positions spread from 1 to 400. Every move must lower the heap.
fn agrees_with_play(moves: &str, options: impl Fn(usize) -> Vec<usize>) {
    let mut loses = vec![true];
    for n in 1..=400 {
        loses.push(options(n).into_iter().filter(|&next| next >= 1).all(|next| !loses[next]));
    }
    let game = format!("game G(n) {{\npositions n >= 1\n{moves}\n}}\n");
    assert_eq!(last_finding(&format!("{game}solve G")).verdict(), Verdict::Proved, "{moves}");
    let changes = (2..=400).filter(|&n| loses[n] != loses[n - 1]).rev().take(4);
    let claims: Vec<_> =
        changes.map(|n| format!("G({n}) is {}", if loses[n] { "losing" } else { "winning" })).collect();
    let finding = last_finding(&format!("{game}prove {}", claims.join(" and ")));
    assert_eq!(finding.verdict(), Verdict::Proved, "{moves}");
}

#[test]
fn taking_a_share_is_solved() {
    for (take, of) in [(2, 1), (3, 2)] {
        let options = |n: usize| (1..n).filter(|k| take * k < of * n).map(|k| n - k).collect();
        agrees_with_play(&format!("move n - k for k >= 1, {take}k < {of}n"), options);
    }
}

#[test]
fn taking_a_divisor_is_solved() {
    let options = |n: usize| (2..n).filter(|&d| n.is_multiple_of(d)).map(|d| n - d).collect();
    agrees_with_play("move n - d for 1 < d < n, d | n", options);
}

#[test]
fn dividing_is_solved() {
    let options = |n: usize| (2..=3).filter(|_| n > 1).map(|k| n.div_ceil(k)).collect();
    agrees_with_play("move ceil(n/k) for 2 <= k <= 3, n > 1", options);
}

#[test]
fn the_laws_prove_claims_and_not_their_neighbours() {
    for (claim, verdict) in [
        ("valuation(2, n - d) != valuation(2, n) for 1 <= d < n, d | n", Verdict::Proved),
        ("valuation(3, n - d) != valuation(3, n) for 1 <= d < n, d | n", Verdict::Refuted),
        ("2^valuation(2, n) <= n for n >= 1", Verdict::Proved),
        ("2^valuation(2, n) < n for n >= 3", Verdict::Refuted),
        ("2^a < 2^b implies 2*2^a <= 2^b for a >= 0, b >= 0", Verdict::Proved),
    ] {
        assert_eq!(last_finding(&format!("prove {claim}")).verdict(), verdict, "{claim}");
    }
}
