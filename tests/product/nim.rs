//! Nim in disguise against exhaustive play, and claims about xor against counting.

use std::collections::HashMap;

use gnomon::Verdict;
use itertools::Itertools;
use proptest::prelude::{ProptestConfig, any};
use proptest::test_runner::RngSeed;
use proptest::{collection, proptest};

use crate::last_finding;

/// Three piles, from each of which at most so many may be taken.
struct Piles {
    most: [usize; 3],
    misere: bool,
}

impl Piles {
    fn options(&self, position: [usize; 3]) -> Vec<[usize; 3]> {
        let takes = (0..3).flat_map(|pile| (1..=self.most[pile].min(position[pile])).map(move |take| (pile, take)));
        takes.map(|(pile, take)| std::array::from_fn(|i| position[i] - if i == pile { take } else { 0 })).collect()
    }

    fn loses(&self, position: [usize; 3], known: &mut HashMap<[usize; 3], bool>) -> bool {
        if let Some(&loses) = known.get(&position) {
            return loses;
        }
        let options = self.options(position);
        let loses = if options.is_empty() { !self.misere } else { !options.iter().any(|&x| self.loses(x, known)) };
        known.insert(position, loses);
        loses
    }

    fn rules(&self) -> String {
        let ([a, b, c], misere) = (self.most, if self.misere { "misere" } else { "" });
        format!(
            "game G(x, y, z) {{\nmove (x - k, y, z) for 1 <= k <= {a}\nmove (x, y - k, z) for 1 <= k <= {b}\n\
             move (x, y, z - k) for 1 <= k <= {c}\n{misere}\n}}\n"
        )
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn bounded_piles_agree_with_play(most in [2..6usize, 2..6, 2..6], misere in any::<bool>()) {
        let (game, mut known) = (Piles { most, misere }, HashMap::new());
        let condition = last_finding(&format!("{}solve G", game.rules())).result().unwrap();
        for position @ [x, y, z] in [[0, 0, 0], [1, 1, 1], [0, 1, 0], [1, 2, 2], [2, 0, 2], [17, 20, 9], [18, 18, 16]] {
            let source = format!("let x = {x}\nlet y = {y}\nlet z = {z}\ncompute if({condition}, 1, 0)");
            assert_eq!(last_finding(&source).result().unwrap() == "1", game.loses(position, &mut known), "{source}");
        }
    }

    #[test]
    fn a_nest_of_xors_equals_the_letters_that_occur_oddly_often(letters in collection::vec(0..4usize, 3..9)) {
        let names = ["a", "b", "c", "d"];
        let nest = letters.iter().map(|&letter| names[letter].to_owned()).tree_reduce(|a, b| format!("xor({a}, {b})"));
        let odd = (0..4).filter(|letter| letters.iter().filter(|&other| other == letter).count() % 2 == 1);
        let (nest, odd) = (nest.unwrap(), odd.rev().map(|letter| format!(", {}", names[letter])).join(""));
        let range = letters.iter().unique().map(|&letter| format!("{} >= 0", names[letter])).join(", ");
        for (start, verdict) in [(0, Verdict::Proved), (1, Verdict::Refuted)] {
            let source = format!("prove {nest} = xor(0, {start}{odd}) for integers {range}");
            assert_eq!(last_finding(&source).verdict(), verdict, "{source}");
        }
    }
}

#[test]
fn the_last_digits_of_an_xor_are_known() {
    for (claim, verdict) in [
        ("xor(2a, 2b + 1) is odd", Verdict::Proved),
        ("xor(a, b) = a + b (mod 2)", Verdict::Proved),
        ("xor(a, b) = a + b (mod 4)", Verdict::Refuted),
        ("xor(a, b) >= a - b", Verdict::Proved),
    ] {
        assert_eq!(last_finding(&format!("prove {claim} for integers a >= 0, b >= 0")).verdict(), verdict, "{claim}");
    }
}
