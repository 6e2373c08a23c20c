//! Bouton's argument, and the table of binary digits that goes with it.

use itertools::Itertools;
use num_bigint::BigInt;

use super::scenes::{Explainer, Scene};
use super::sentences;
use crate::kernel::{Evaluator, Move, Point};
use crate::logic::{Formula, Substitution, Term};
use crate::methods::games::nim::{Nim, Reply, greatest};
use crate::solver::Search;
use crate::solver::working::{Block, Derivation, Prose, prose};

/// Up to this many digits have a column each, and more are written side by side.
const MOST_COLUMNS: u64 = 8;
const MOST_DIGITS: u64 = 128;
const FIRST_FEW: usize = 6;

/// The heaps at a position in binary, one under another, with their xor.
pub(super) fn binary_table(evaluator: &mut Evaluator, nim: &Nim, here: &Substitution) -> Option<Block> {
    let mut size = |heap: &Term| -> Option<BigInt> {
        Some(evaluator.value(&heap.substitute(here), &Point::new()).ok()?.as_rational()?.numerator())
    };
    let labels = nim.game.heaps.iter().map(|heap| (prose![heap], heap.clone()));
    let labels = labels.chain([(prose!["nim-sum"], nim.game.sum())]);
    let sizes = labels.map(|(label, term)| Some((label, size(&term)?))).collect::<Option<Vec<_>>>()?;
    let width = sizes.iter().map(|(_, size)| size.bits().max(1)).max().filter(|&width| width <= MOST_DIGITS)?;
    let places = (0..width).rev();
    let has_columns = width <= MOST_COLUMNS;
    let header = if has_columns {
        let weights = places.clone().map(|place| prose![Term::from(1_i64 << place)]);
        [prose!["size"]].into_iter().chain(weights).collect()
    } else {
        vec![prose!["in binary"]]
    };
    let rows = sizes.into_iter().map(|(label, size)| {
        let digits = places.clone().map(|place| if size.bit(place) { "1" } else { "0" });
        if has_columns {
            [label, prose![Term::from(size.clone())]].into_iter().chain(digits.map(|digit| prose![digit])).collect()
        } else {
            vec![label, prose![digits.collect::<String>()]]
        }
    });
    Some(Block::Table { header: [prose!["heap"]].into_iter().chain(header).collect(), rows: rows.collect() })
}

impl Explainer<'_, '_> {
    pub fn bouton(&mut self, everywhere: &Scene, nim: &Nim) -> Search<Derivation> {
        let inside = self.rules.position.and(self.solved.strategy.region.clone());
        let mut blocks = self.nim_sums(nim);
        blocks.push(Block::Paragraph(self.induction(everywhere)));
        blocks.extend([self.balanced(nim, &inside)?, self.unbalanced(nim, &inside)?]);
        let advice = match nim.game.misere {
            true => "To win, leave a nim-sum of 0 while a heap of 2 or more is left, and then an odd number of ones.",
            false => "To win, always leave your opponent a nim-sum of 0.",
        };
        blocks.push(Block::Paragraph(prose![advice]));
        Ok(blocks)
    }

    /// The evidence, and the idea.
    fn nim_sums(&mut self, nim: &Nim) -> Derivation {
        let numerals = |position: &[i64]| position.iter().map(|&x| Term::from(x)).collect_vec();
        let mut losing = Vec::new();
        for position in self.solved.table.rows.iter().filter(|row| row.losing).map(|row| numerals(&row.position)) {
            let here = self.rules.at(&position);
            let size = |heap: &Term| self.evaluator.value(&heap.substitute(&here), &Point::new()).ok()?.to_i64();
            let sizes = nim.game.heaps.iter().filter_map(size).collect_vec();
            losing.extend(sizes.is_sorted().then_some((sizes, position)));
        }
        // Positions with many different heaps show the pattern best.
        let variety = |sizes: &[i64]| sizes.iter().filter(|&&size| size > 0).dedup().count().min(3);
        let best = losing.iter().map(|(sizes, _)| variety(sizes)).max();
        let shown = losing.iter().filter(|(sizes, _)| Some(variety(sizes)) == best).unique_by(|(sizes, _)| sizes);
        let shown = shown.map(|(_, position)| position).take(FIRST_FEW).collect_vec();
        let listed = Prose::list(shown.iter().map(|position| self.position(position)), "and");
        let mut words = vec![prose![
            "Write the heaps ",
            Prose::list(&nim.game.heaps, "and"),
            " in binary and add them without carrying. The result is their nim-sum, ",
            nim.game.sum(),
            ", which is 0 when every column has an even number of ones."
        ]];
        let example = shown.last().map(|position| self.rules.at(position));
        let table = example.and_then(|here| binary_table(&mut self.evaluator, nim, &here));
        if let Some(last) = shown.last().filter(|_| table.is_some()) {
            let (names, last) = (self.position(&self.here.clone()), self.position(last));
            words.insert(0, prose!["Playing the game out finds losing positions such as ", names, " = ", listed, "."]);
            words.push(prose!["At ", last, ":"]);
        }
        [Block::Paragraph(sentences(words))].into_iter().chain(table).collect()
    }

    fn balanced(&mut self, nim: &Nim, inside: &Formula) -> Search<Block> {
        let mut body = vec![prose!["A move changes exactly one heap."]];
        for (family, (place, lemma)) in nim.changes.iter().enumerate() {
            let (step, heap) = (&self.rules.moves[family], &nim.game.heaps[*place]);
            let differs = self.term(&heap.substitute(&self.rules.at(&step.target))).differs_from(heap);
            let line = self.prover.line(&inside.and(step.legal.clone()), &differs, std::slice::from_ref(lemma))?;
            let limits = self.conditions(&self.limits(family)).unwrap_or_default().after(" with ");
            body.push(prose!["At ", self.position(&step.target), limits, ", ", line, "."]);
        }
        let flips = "That heap changes in some column, and the others do not, so the nim-sum changes";
        if nim.game.misere {
            body.push(prose![
                flips,
                ". Nor can a move join the two parts of the condition: a nim-sum of 0 with a heap of 2 or more needs \
                 two such heaps, and a move changes only one. And play is not over, as some heap is not empty."
            ]);
        } else {
            body.push(prose![flips, " and is no longer 0."]);
        }
        let title = prose!["Case ", nim.game.losing(), ": losing."];
        Ok(Block::section(title, body.into_iter().map(Block::Paragraph).collect()))
    }

    fn unbalanced(&mut self, nim: &Nim, inside: &Formula) -> Search<Block> {
        let game = &nim.game;
        let highest = "the highest column with an odd number of ones, and a heap with a 1 there. Changing its digit in \
                       every odd column makes it smaller, and turns it into the nim-sum of the others.";
        let idea = match game.misere {
            true => prose![
                "If two heaps have 2 or more, take ",
                highest,
                " If one has, lower it to 0 or 1 so as to leave an odd number of ones. If ",
                greatest(&game.heaps).at_most(1),
                ", the number of ones is even, so empty one if there is any. So one of these holds:"
            ],
            false => prose!["Take ", highest, " So"],
        };
        let cover = self.prover.line(&inside.and(!game.losing()), &game.has_reply(), &nim.cover)?;
        let mut body = match game.misere {
            true => vec![Block::Paragraph(idea)],
            false => vec![Block::Paragraph(idea), Block::Line(cover)],
        };
        for Reply { case, moves, lands } in &nim.replies {
            let balance = game.with(case.place, &case.size).sum().equals(case.sum);
            let lemmas = [nim.cover[0].clone(), lands.clone()];
            let line = self.prover.line(&inside.and(case.guard.clone()), &balance, &lemmas)?;
            let lowering = prose![" lowers ", &game.heaps[case.place], " to ", &case.size];
            body.push(Block::Paragraph(prose![
                "If ",
                &case.guard,
                ", ",
                self.one_of(moves),
                lowering,
                ", and ",
                line,
                "."
            ]));
        }
        if game.misere {
            let raised = match nim.last_resorts.is_empty() {
                true => prose!["there is no move, and the player to move has won."],
                false => prose![
                    self.one_of(&nim.last_resorts),
                    " makes one of them 1, or there is no move and the player to move has won."
                ],
            };
            body.push(Block::Paragraph(prose!["If every heap is empty, ", raised]));
        }
        Ok(Block::section(prose!["Every other position: winning."], body))
    }

    /// "the move to (x - k, y) with k = 1", or a choice of such moves.
    fn one_of(&mut self, moves: &[Move]) -> Prose {
        let words = moves.iter().map(|chosen| {
            let target = self.play(&self.here, &self.any_move(chosen.family)).target;
            prose!["to ", self.position(&target), self.choices_in_words(chosen).after(" with ")]
        });
        prose![if moves.len() == 1 { "the move " } else { "a move " }, Prose::list(words, "or")]
    }
}
