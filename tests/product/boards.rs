//! Boards: answers against every order of play.

use std::collections::BTreeSet;

use gnomon::{BigRational, Verdict};
use itertools::Itertools;
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;
use proptest::{collection, proptest};

use crate::{last_finding, run};

fn number(value: i64) -> BigRational {
    BigRational::from_integer(value.into())
}

type Merge<'a> = &'a dyn Fn(&BigRational, &BigRational) -> BigRational;

fn ends(numbers: &[BigRational], merge: Merge) -> BTreeSet<BigRational> {
    if let [last] = numbers {
        return BTreeSet::from([last.clone()]);
    }
    let after = |pair: Vec<usize>| {
        let others = (0..numbers.len()).filter(|k| !pair.contains(k)).map(|k| numbers[k].clone());
        ends(&others.chain([merge(&numbers[pair[0]], &numbers[pair[1]])]).collect_vec(), merge)
    };
    (0..numbers.len()).permutations(2).flat_map(after).collect()
}

/// The end of a play, which must be legal and whole.
fn replay(numbers: &[BigRational], moves: Vec<[String; 2]>, merge: Merge) -> BigRational {
    let mut left = numbers.to_vec();
    for pair in moves {
        let [x, y] = pair.map(|text| {
            let wanted: BigRational = text.parse().unwrap();
            let place = left.iter().position(|x| *x == wanted).unwrap();
            left.remove(place)
        });
        left.push(merge(&x, &y));
    }
    assert_eq!(left.len(), 1);
    left.remove(0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(20), ..ProptestConfig::default() })]

    /// The merge is a*x*y + b*(x + y) + c, which is associative exactly if a*c = b*(b - 1).
    #[test]
    fn a_random_board_agrees_with_every_order_of_play(
        starts in collection::vec(1..9i64, 3..5), a in 1..4i64, b in 0..4i64, slip in 0..2i64,
    ) {
        let c = number(b * (b - 1)) / number(a) + number(slip);
        let merge = |x: &BigRational, y: &BigRational| number(a) * x * y + number(b) * (x + y) + &c;
        let board = format!("board B {{ start {} replace x, y by {a}*x*y + {b}*(x + y) + {c} }}", starts.iter().join(", "));
        let numbers = starts.into_iter().map(number).collect_vec();
        let (all, finding) = (ends(&numbers, &merge), last_finding(&format!("{board} compute B")));
        let least = all.first().unwrap();
        if all.len() > 1 {
            let [one, other] = [finding.moves(), finding.other_moves()].map(|moves| replay(&numbers, moves.unwrap(), &merge));
            assert_ne!(one, other, "{board}");
        } else if slip == 0 {
            assert_eq!(finding.result(), Some(least.to_string()), "{board}");
        }
        let finding = last_finding(&format!("{board} prove B > {least}"));
        assert_eq!(replay(&numbers, finding.moves().unwrap(), &merge), *least, "{board}");
    }
}

#[test]
fn each_kind_of_idea_proves_a_claim_and_not_its_false_neighbour() {
    for (start, merge, truth, falsehood) in [
        ("1 for i in 1..n", "if(x = y, 0, 1)", "B(n) = (n mod 2)", "B(n) = 1"),
        ("i for i in 1..n", "(x + y) mod 11", "B(n) < 11", "B(n) < 10"),
        ("i for i in 1..n", "abs(x - y)", "B(n) <= n", "B(n) < n"),
        ("i for i in 1..n", "min(x, y)", "B(n) = 1", "B(n) = n"),
        ("1 for i in 1..n", "2x + 2y", "B(n) >= n^2", "B(n) > n^2"),
        ("i for i in 1..n", "x + y", "B(n + 1) - B(n) = n + 1", "B(n + 1) - B(n) = n"),
    ] {
        let board = format!("board B(n) {{ start {start} replace x, y by {merge} }}");
        let report = run(&format!("{board} prove {truth} for n >= 1 prove {falsehood} for n >= 1"));
        let verdicts = report.findings().map(|finding| finding.verdict()).collect_vec();
        assert_eq!(verdicts, [Verdict::Proved, Verdict::Refuted], "{board}");
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
    }
}

#[test]
fn an_empty_board_and_an_undefined_merge_leave_no_last_number() {
    let empty = last_finding("board B(n) { start i for i in 1..n replace x, y by x + y } derive B(n)");
    assert_eq!((empty.counterexample().unwrap()["n"].as_str(), empty.moves().unwrap().len()), ("0", 0));
    let undefined = last_finding("board B { start 2, 2 replace x, y by 1/(x - y) } compute B");
    assert_eq!(undefined.moves().unwrap(), [["2", "2"]]);
}

#[test]
fn the_words_of_a_board_are_still_names_outside_one() {
    let source = "let start = 3 let board = 2 let replace(n) = n compute 2 start + board replace(4)";
    assert_eq!(last_finding(source).result().unwrap(), "14");
}
