//! What suggested the answer, and how to use it at the table.

use itertools::Itertools;

use super::notation::{remainders, tuple};
use super::scenes::{Explainer, Scene};
use super::sentences;
use crate::algebra::{Number, Rational};
use crate::kernel::Move;
use crate::logic::{Formula, Term};
use crate::methods::games::table::Row;
use crate::solver::working::{Prose, prose};

/// A list of up to this many positions is given in full.
const LONGEST_LIST: usize = 12;
const FIRST_FEW: usize = 8;

/// The items, or those at each end.
pub(super) fn abridged(mut items: Vec<Prose>) -> Prose {
    if items.len() > LONGEST_LIST {
        items.splice(FIRST_FEW - 2..items.len() - 2, [prose!["..."]]);
    }
    Prose::joined(items, ", ")
}

impl Explainer<'_, '_> {
    fn free(&self) -> Vec<usize> {
        self.solved.table.fixed.iter().positions(Option::is_none).collect()
    }

    /// The coordinate, if only one varies.
    pub fn only_pile(&self) -> Option<usize> {
        self.free().into_iter().exactly_one().ok()
    }

    /// Of positions that differ only in the order of the piles `alike`, one is listed.
    pub fn evidence(&mut self, everywhere: &Scene, alike: &[usize]) -> Prose {
        if let Some(ratios) = self.extreme_ratios() {
            return ratios;
        }
        let (free, rows) = (self.free(), &self.solved.table.rows);
        let parameters = free.iter().copied().filter(|place| !self.piles.contains(place)).collect_vec();
        // With parameters, the pattern shows best at one setting of them that is not too small.
        let setting = |row: &Row| parameters.iter().map(|&place| row.position[place]).collect_vec();
        let is_ordered = |row: &Row| alike.iter().map(|&pile| row.position[pile]).is_sorted_by(|a, b| a >= b);
        let losing = rows.iter().filter(|row| row.losing && is_ordered(row)).into_group_map_by(|row| setting(row));
        let merit = |values: &[i64], rows: &[&Row]| {
            (rows.len().min(4), values.iter().all_unique(), values.iter().min().map(|&least| least.min(3)))
        };
        let best =
            losing.into_iter().max_by_key(|(values, rows)| (merit(values, rows), std::cmp::Reverse(values.clone())));
        let Some((values, losing)) = best else {
            return prose!["Playing out small positions finds none that is losing."];
        };
        let piles = free.iter().copied().filter(|place| self.piles.contains(place)).collect_vec();
        let mut listed =
            losing.iter().map(|row| tuple(piles.iter().map(|&pile| Term::from(row.position[pile])))).collect_vec();
        let setting = parameters.iter().zip(values).map(|(&place, value)| self.here[place].equals(value)).collect_vec();
        let greatest = losing.iter().flat_map(|row| piles.iter().map(|&pile| row.position[pile])).max().unwrap_or(0);
        let no_further = Formula::all(piles.iter().map(|&pile| self.here[pile].at_most(greatest)));
        let scene = self.assuming(everywhere, &Formula::all(setting.clone()).and(self.losing.clone()));
        let listed = if self.follows(&scene, &no_further) {
            prose![abridged(listed), "."]
        } else {
            listed.truncate(FIRST_FEW);
            prose![Prose::joined(listed, ", "), ", ..."]
        };
        let lead = match setting.is_empty() {
            true => prose!["Playing the game out"],
            false => prose!["Playing the game out for ", Prose::list(setting, "and")],
        };
        let names = tuple(piles.iter().map(|&pile| &self.here[pile]));
        let order = if alike.is_empty() { "" } else { ", up to symmetry," };
        prose![lead, " finds", order, " the losing positions ", names, " = ", listed]
    }

    /// For a losing cone, the ratios on each side of its edge that the table holds.
    fn extreme_ratios(&mut self) -> Option<Prose> {
        let (thresholds, rows) = (self.thresholds(), &self.solved.table.rows);
        let [first, second] = self.free()[..] else { return None };
        let found = thresholds.iter().cartesian_product([(first, second), (second, first)]).filter_map(
            |((threshold, value), (x, y))| {
                let inner = rows.iter().filter(|row| row.position[x] > 0 && row.position[y] > 0);
                let ratio = |row: &Row| Rational::from(row.position[x]) / Rational::from(row.position[y]);
                let top = inner.clone().filter(|row| row.losing).map(ratio).max()?;
                let next = inner.map(ratio).filter(|other| *other > top).min()?;
                let is_between = Number::from(top.clone()) < *value && *value < Number::from(next.clone());
                is_between.then(|| {
                    let size = rows.iter().flat_map(|row| [row.position[x], row.position[y]]).max().unwrap_or(0);
                    prose![
                        format!("Among the positions up to {size}, the greatest losing ratio "),
                        &self.here[x] / &self.here[y],
                        " is ",
                        Term::from(top),
                        ", and the next ratio, ",
                        Term::from(next),
                        ", is winning. This suggests ",
                        threshold,
                        ", which lies between them."
                    ]
                })
            },
        );
        found.into_iter().next()
    }

    /// The strategy in a sentence or two.
    pub fn advice(&mut self, everywhere: &Scene) -> Prose {
        let general = prose!["To win, always leave your opponent a position that meets the condition."];
        sentences([general].into_iter().chain(self.reply(everywhere)).chain(self.start()))
    }

    /// A rule that answers each move from a losing position by its size alone.
    fn reply(&mut self, everywhere: &Scene) -> Option<Prose> {
        let families = 0..self.rules.moves.len();
        let choice = families.clone().map(|family| self.choices(family)).all_equal_value().ok()?;
        let choice = Term::from(choice.iter().exactly_one().ok()?);
        let losing = self.assuming(everywhere, &self.losing.clone());
        let mut replies = remainders(&self.losing).into_iter().map(|(_, modulus)| modulus - &choice).collect_vec();
        let is_pair = families.len() == 2 && self.piles.len() == 2;
        replies.extend(is_pair.then(|| choice.clone()));
        for reply in replies.into_iter().filter(|_| families.len() == 1 || is_pair) {
            let mut claims = Vec::new();
            for (family, other) in families.clone().zip(families.clone().rev()) {
                let target = self.play(&self.here, &self.any_move(family)).target;
                let answer = self.play(&target, &Move { family: other, choices: vec![reply.clone()] });
                let mut claim = answer.legal.and(self.losing.substitute(&self.rules.at(&answer.target)));
                if self.rules.game.misere {
                    claim = Formula::implies(&self.can_move().substitute(&self.rules.at(&target)), claim);
                }
                claims.push((self.moving(&losing, family), claim));
            }
            if claims.iter().all(|(scene, claim)| self.shows(scene, claim)) {
                return Some(match (is_pair, reply == choice) {
                    (true, true) => {
                        prose!["Once there, answer each move with the other kind, and the same ", choice, "."]
                    }
                    (true, false) => prose![
                        "Once there, answer ",
                        choice,
                        " with ",
                        self.term(&reply),
                        " in the other kind of move."
                    ],
                    (false, _) => prose!["Once there, answer ", choice, " with ", self.term(&reply), "."],
                });
            }
        }
        None
    }

    /// Who wins from the least position of a game that counts up.
    fn start(&mut self) -> Option<Prose> {
        let pile = self.only_pile()?;
        let row = self.solved.table.rows.first()?;
        if row.options.is_empty() || row.options.iter().any(|option| option.target[pile] < row.position[pile]) {
            return None;
        }
        let from = self.here[pile].equals(row.position[pile]);
        Some(match row.options.iter().find(|option| option.to_losing) {
            Some(best) => {
                prose!["From ", from, " the first player wins, by moving to ", Term::from(best.target[pile]), "."]
            }
            None => {
                prose!["From ", from, if row.losing { " the second player wins." } else { " the first player wins." }]
            }
        })
    }
}
