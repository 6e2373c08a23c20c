//! Octal games: proved closed forms against exhaustive play, and against a table that runs far past the proof's.

use std::collections::{HashMap, HashSet};

use gnomon::Verdict;
use itertools::Itertools;
use proptest::{collection, prop_assume, proptest};

use crate::{last_finding, proved, seeded};

const TABLE: usize = 300;

/// The kth digit says, by its bits, whether taking k may leave no heap, one heap, or two.
struct Octal(Vec<u8>);

fn mex(values: &HashSet<usize>) -> usize {
    (0..).find(|value| !values.contains(value)).unwrap()
}

impl Octal {
    fn rules(&self) -> String {
        let moves = (1..).zip(&self.0).flat_map(|(k, digit)| {
            let kinds = [
                format!("move 0 for n = {k}\n"),
                format!("move n - {k} for n > {k}\n"),
                format!("move G(a) + G(b) for a + b = n - {k}, a >= 1, b >= 1\n"),
            ];
            kinds.into_iter().enumerate().filter(move |(bit, _)| digit >> bit & 1 == 1).map(|(_, rule)| rule)
        });
        format!("game G(n) {{\n{}}}\n", moves.format(""))
    }

    fn moves(&self, heap: usize) -> Vec<Vec<usize>> {
        let mut moves = Vec::new();
        for (rest, digit) in (0..heap).rev().zip(&self.0) {
            moves.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
            moves.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
            moves.extend((1..rest).filter(|_| digit & 4 != 0).map(|a| vec![a, rest - a]));
        }
        moves
    }

    /// The value of several heaps as one position, with no use of xor.
    fn play(&self, heaps: Vec<usize>, known: &mut HashMap<Vec<usize>, usize>) -> usize {
        if let Some(&value) = known.get(&heaps) {
            return value;
        }
        let mut values = HashSet::new();
        for (place, &heap) in heaps.iter().enumerate() {
            for parts in self.moves(heap) {
                let next = [&heaps[..place], &parts[..], &heaps[place + 1..]].concat();
                values.insert(self.play(next.into_iter().sorted().collect(), known));
            }
        }
        known.insert(heaps, mex(&values));
        mex(&values)
    }

    fn table(&self) -> Vec<usize> {
        let mut table = Vec::<usize>::new();
        for heap in 0..TABLE {
            let value = |parts: Vec<usize>| parts.into_iter().fold(0, |sum, part| sum ^ table[part]);
            let values = self.moves(heap).into_iter().map(value).collect();
            table.push(mex(&values));
        }
        table
    }
}

proptest! {
    #![proptest_config(seeded(1956, 8))]
    #[test]
    fn octal_games_agree_with_play(digits in collection::vec(0..8u8, 2..=3)) {
        let game = Octal(digits);
        let table = game.table();
        // Many octal games have no known period.
        let period = (1..=20).find(|&period| table[40..TABLE - period] == table[40 + period..]);
        prop_assume!(period.is_some() && table.contains(&1));
        let form = proved(&format!("{}derive grundy(G(n))", game.rules()));
        let value = |heap: usize| proved(&format!("let n = {heap}\ncompute {form}")).parse::<usize>().unwrap();
        let mut known = HashMap::new();
        for heap in 0..=14 {
            assert_eq!(value(heap), game.play(vec![heap], &mut known), "{:?} at {heap}", game.0);
        }
        for heap in (15..TABLE).step_by(7) {
            assert_eq!(value(heap), table[heap], "{:?} at {heap}", game.0);
        }
        let far = proved(&format!("{}compute grundy(G(10^18))", game.rules()));
        assert_eq!(far, table[40 + ((10u64.pow(18) - 40) % period.unwrap() as u64) as usize].to_string());
    }
}

#[test]
fn the_spelling_of_a_game_does_not_change_its_values() {
    let values = |moves: &str| proved(&format!("game G(n) {{\n{moves}\n}}\nderive grundy(G(n))"));
    let plain = values("move G(a) + G(n - 1 - a)");
    assert_eq!(values("move G(a) + G(b) for a + b = n - 1, a <= b"), plain);
    assert_eq!(values("move G(i - 1) + G(n - i)"), plain);
    assert_eq!(values("move n - 2^k for k <= 2"), values("move n - 1\nmove n - 2\nmove n - 4"));
}

#[test]
fn a_period_is_refuted_where_it_has_not_yet_begun() {
    let game = "game G(n) {\nmove n - 2\nmove n - 4\nmove n - 7\n}\n";
    let verdict =
        |start| last_finding(&format!("{game}prove grundy(G(n + 3)) = grundy(G(n)) for n >= {start}")).verdict();
    assert_eq!([7, 8].map(verdict), [Verdict::Refuted, Verdict::Proved]);
}
