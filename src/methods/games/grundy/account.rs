//! The working for particular positions: the value of each part, their xor, and the move.

use itertools::Itertools;

use super::options::Played;
use super::valuer::Valuer;
use crate::algebra::Number;
use crate::kernel::Point;
use crate::logic::{Formula, Position, Term};
use crate::methods::games::counterexample::Judge;
use crate::solver::Search;
use crate::solver::working::{Block, Derivation, Prose, prose};

/// How many of a game's first values are listed.
const LISTED_VALUES: i64 = 16;
/// The most positions that get a sentence each.
const LISTED_POSITIONS: usize = 12;
/// The most binary digits in a table.
const WIDEST: u64 = 48;
const MEX: &str = "The Grundy value of a position is the least natural number that is the value of no move from it. \
                   Work these out from the end of play.";

/// What a move in one part leaves of a sum.
pub(super) fn left(parts: &[Position], place: usize, played: &Played) -> Vec<Position> {
    [&parts[..place], &played.parts, &parts[place + 1..]].concat()
}

impl Valuer<'_> {
    /// The proofs of the closed forms at these places.
    pub fn proofs(&self, places: impl IntoIterator<Item = usize>) -> Derivation {
        places.into_iter().unique().flat_map(|place| self.known[place].working.clone()).collect()
    }

    /// Where the values of these positions of numerals come from.
    pub fn sources(&self, positions: &[Position]) -> Derivation {
        let source = |position: &Position| self.by_formula(position, &Point::new()).map(|(place, _)| place);
        let tabulated = positions.iter().filter(|position| source(position).is_none()).collect_vec();
        let mut blocks = self.proofs(positions.iter().filter_map(source));
        if !tabulated.is_empty() {
            blocks.push(Block::Paragraph(prose![MEX]));
        }
        for game in tabulated.iter().map(|position| &position.game).unique() {
            let heaps = tabulated
                .iter()
                .filter(|position| position.game == *game)
                .filter_map(|position| position.coordinates.iter().exactly_one().ok()?.as_rational()?.to_i64());
            let Some(largest) = heaps.max() else { continue };
            let heap = Term::from(&self.oracle.rules(game).game.coordinates[0]);
            let (mut header, mut row) = (vec![prose![&heap]], vec![prose![Position::new(game, &[heap]).grundy()]]);
            for size in 0..=largest.min(LISTED_VALUES - 1) {
                if let Ok(value) = self.value(&[Position::new(game, &[size.into()])]) {
                    header.push(prose![Term::from(size)]);
                    row.push(prose![Term::from(&value)]);
                }
            }
            if row.len() > 1 {
                if largest >= LISTED_VALUES {
                    [&mut header, &mut row].into_iter().for_each(|cells| cells.push(prose!["..."]));
                }
                blocks.push(Block::Table { header, rows: vec![row] });
            }
        }
        blocks
    }

    /// `grundy(G(3)) = 1`, or for several parts `xor(1, 2) = 3`.
    pub fn reckoning(&self, parts: &[Position]) -> Search<Formula> {
        let values = parts.iter().map(|part| self.value(std::slice::from_ref(part)).map(|value| Term::from(&value)));
        let sum = if let [only] = parts { only.grundy() } else { Term::xor_all(values.collect::<Search<Vec<_>>>()?) };
        Ok(sum.equals(&self.value(parts)?))
    }

    fn binary_table(&self, parts: &[Position]) -> Search<Block> {
        let mut rows = Vec::new();
        for part in parts {
            rows.push((prose![part.term()], self.value(std::slice::from_ref(part))?));
        }
        rows.push((prose!["xor"], self.value(parts)?));
        let digits = |value: &Number| value.to_integer().map(|value| value.to_str_radix(2)).unwrap_or_default();
        let width = rows.iter().map(|(_, value)| digits(value).len()).max().unwrap_or(1);
        let columns = if width as u64 <= WIDEST { 3 } else { 2 };
        let row = |(name, value): (Prose, Number)| {
            [name, prose![Term::from(&value)], prose![format!("{:0>width$}", digits(&value))]][..columns].to_vec()
        };
        let header = ["part", "value", "in binary"][..columns].iter().map(|&title| title.into()).collect();
        Ok(Block::Table { header, rows: rows.into_iter().map(row).collect() })
    }

    /// Who wins a sum of positions of numerals, and how.
    pub fn fate(&self, parts: &[Position], best: Option<&(usize, Played)>) -> Search<Derivation> {
        let (total, mut blocks) = (self.value(parts)?, Vec::new());
        let mut words = match parts {
            [_] => prose!["Since ", self.reckoning(parts)?, ", "],
            _ => {
                let theorem =
                    "By the Sprague–Grundy theorem, the value of a sum is the xor of the values of its parts.";
                blocks.extend([Block::Paragraph(prose![theorem]), self.binary_table(parts)?]);
                prose![if total.is_zero() { "The xor is 0, so " } else { "The xor is not 0, so " }]
            }
        };
        words = match best {
            _ if total.is_zero() => prose![words, Position::sum(parts), " is losing: no move leaves the value 0."],
            None => prose![words, Position::sum(parts), " is winning: some move leaves the value 0."],
            Some((place, played)) => {
                let (part, after) = (&parts[*place..=*place], left(parts, *place, played));
                let change = match parts {
                    [_] => prose!["Move to ", Position::sum(&after)],
                    _ => prose![
                        "Move from ",
                        Position::sum(part),
                        " to ",
                        Position::sum(&played.parts),
                        ", which lowers that value from ",
                        Term::from(&self.value(part)?),
                        " to ",
                        Term::from(&self.value(&played.parts)?)
                    ],
                };
                prose![words, Position::sum(parts), " is winning. ", change, ". Then ", self.reckoning(&after)?, "."]
            }
        };
        blocks.push(Block::Paragraph(words));
        Ok(blocks)
    }

    /// The values and outcomes of which a formula speaks at a point.
    pub fn account(&self, formula: &Formula, point: &Point) -> Derivation {
        if !self.context().wants_working() {
            return Vec::new();
        }
        let there = |position: &Position| {
            self.at(position, point).ok().filter(|position| self.value(std::slice::from_ref(position)).is_ok())
        };
        let positions = formula.positions().iter().filter_map(there).unique().collect_vec();
        let outcomes = formula.literals().into_iter().filter_map(Formula::as_outcome);
        let sums = outcomes.filter_map(|(parts, _)| parts.iter().map(there).collect::<Option<Vec<_>>>());
        let (sums, mut blocks) = (sums.unique().take(LISTED_POSITIONS).collect_vec(), self.sources(&positions));
        let others = positions.iter().filter(|position| !sums.iter().any(|parts| parts.contains(position)));
        let values = others.filter_map(|position| self.reckoning(std::slice::from_ref(position)).ok()).collect_vec();
        if (1..=LISTED_POSITIONS).contains(&values.len()) {
            blocks.push(Block::Paragraph(prose!["This gives ", Prose::list(values, "and"), "."]));
        }
        if positions.is_empty() && !formula.positions().is_empty() {
            blocks.push(Block::Paragraph(prose![MEX, " The claim can then be read from the table of values."]));
        }
        for parts in sums {
            let best = self.winning_move(&parts).ok().flatten();
            blocks.extend(self.fate(&parts, best.as_ref()).unwrap_or_default());
        }
        blocks
    }
}
