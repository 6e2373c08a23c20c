//! Sums of games: outcomes and moves against exhaustive play of the whole sum, with no use of Grundy values.

use std::collections::HashMap;

use gnomon::Verdict;
use itertools::Itertools;
use proptest::prelude::{ProptestConfig, any};
use proptest::test_runner::RngSeed;
use proptest::{collection, proptest};

use crate::{last_finding, run};

const NAMES: [&str; 2] = ["G", "H"];
const TAKE: &str = "game T(n) { move n - k for 1 <= k <= 3 }\n";
const ROW: &str = "game R(n) { move R(a) + R(n - 1 - a) }\n";

/// Each move takes so many counters, and may then cut the heap in two.
type Game = Vec<(usize, bool)>;
/// The game and the size of each heap, in order.
type Sum = Vec<(usize, usize)>;

fn rules(name: &str, game: &Game) -> String {
    let each = game.iter().map(|(taken, cuts)| match cuts {
        true => format!("move {name}(a) + {name}(n - {taken} - a)\n"),
        false => format!("move n - {taken}\n"),
    });
    format!("game {name}(n) {{\n{}}}\n", each.format(""))
}

fn options(games: &[Game], sum: &Sum) -> Vec<Sum> {
    let mut options = Vec::new();
    for (place, &(game, heap)) in sum.iter().enumerate() {
        for &(taken, cuts) in games[game].iter().filter(|(taken, _)| *taken <= heap) {
            for cut in 0..=if cuts { heap - taken } else { 0 } {
                let next = [&sum[..place], &[(game, cut), (game, heap - taken - cut)], &sum[place + 1..]].concat();
                options.push(in_order(next));
            }
        }
    }
    options
}

fn in_order(sum: Sum) -> Sum {
    sum.into_iter().filter(|&(_, heap)| heap > 0).sorted().collect()
}

fn loses(games: &[Game], sum: &Sum, known: &mut HashMap<Sum, bool>) -> bool {
    if let Some(&loses) = known.get(sum) {
        return loses;
    }
    let outcome = !options(games, sum).iter().any(|next| loses(games, next, known));
    known.insert(sum.clone(), outcome);
    outcome
}

fn part(text: &str) -> (usize, usize) {
    let (name, heap) = text.trim_end_matches(')').split_once('(').unwrap();
    (NAMES.iter().position(|own| *own == name).unwrap(), heap.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(20), ..ProptestConfig::default() })]

    #[test]
    fn a_sum_is_solved_as_exhaustive_play_solves_it(
        games in collection::vec(collection::vec((1..4usize, any::<bool>()), 1..4), 2),
        sum in collection::vec((0..2usize, 0..8usize), 2..4),
    ) {
        let rules = NAMES.iter().zip(&games).map(|(name, game)| rules(name, game)).join("");
        let start = sum.iter().map(|&(game, heap)| format!("{}({heap})", NAMES[game])).join(" + ");
        let (answer, mut known) = (last_finding(&format!("{rules}solve {start}")), HashMap::new());
        let is_losing = loses(&games, &sum, &mut known);
        assert_eq!(answer.result().as_deref(), Some(if is_losing { "losing" } else { "winning" }), "{rules}{start}");
        if !is_losing {
            let left = in_order(answer.winning_move().unwrap().iter().map(|text| part(text)).collect());
            assert!(options(&games, &sum).contains(&left) && loses(&games, &left, &mut known), "{rules}{start}");
        }
        let verdict = last_finding(&format!("{rules}prove {start} is losing")).verdict();
        assert_eq!(verdict, if is_losing { Verdict::Proved } else { Verdict::Refuted }, "{rules}{start}");
    }
}

#[test]
fn a_huge_heap_gets_its_winning_move() {
    let answer = last_finding(&format!("{TAKE}solve T(10^20 + 3) + T(5)"));
    assert_eq!(answer.winning_move().unwrap(), ["T(100000000000000000001)", "T(5)"]);
}

#[test]
fn claims_about_sums_are_told_from_their_false_neighbours() {
    let cases = [
        ("T(m) + T(n) is losing iff 4 | m - n", "T(m) + T(n) is losing iff 4 | m + n"),
        ("R(n) + R(n) is losing", "R(n) + R(n + 1) is losing"),
        ("grundy(T(n + 8)) = grundy(T(n))", "grundy(T(n + 6)) = grundy(T(n))"),
        ("R(n) is winning for 1 <= n <= 5, n is odd", "R(n) is winning for 0 <= n <= 5"),
        ("sum(grundy(T(i)), i = 1..8) = 12", "sum(grundy(T(i)), i = 1..8) = 13"),
    ];
    for (truth, neighbour) in cases {
        for (claim, verdict) in [(truth, Verdict::Proved), (neighbour, Verdict::Refuted)] {
            assert_eq!(last_finding(&format!("{TAKE}{ROW}prove {claim}")).verdict(), verdict, "{claim}");
        }
    }
}

#[test]
fn values_that_were_derived_above_are_cited() {
    let text = run(&format!("{TAKE}derive grundy(T(n))\nsolve T(m) + T(n)")).to_text("sums");
    assert!(text.contains("The values of T are known from line 2."), "{text}");
}
