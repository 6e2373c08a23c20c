//! One pile and a few fixed moves: a table of remainders says more than a case for each.

use itertools::Itertools;

use super::evidence::abridged;
use super::notation::remainders;
use super::scenes::{Explainer, Scene};
use crate::algebra::Ordered;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};

const LARGEST_MODULUS: i64 = 60;

impl Explainer<'_, '_> {
    pub fn by_remainders(&mut self, everywhere: &Scene) -> Option<Derivation> {
        let pile = self.only_pile()?;
        let (name, rows) = (self.here[pile].clone(), &self.solved.table.rows);
        let modulus = remainders(&self.losing).into_iter().map(|(_, modulus)| modulus).all_equal_value().ok()?;
        let period = modulus.as_rational()?.to_i64().filter(|period| (2..=LARGEST_MODULUS).contains(period))?;
        let size = usize::try_from(period).ok()?;
        let families = 0..self.rules.moves.len();
        let has_choices = families.clone().any(|family| !self.choices(family).is_empty());
        if has_choices || !rows.iter().tuple_windows().all(|(a, b)| a.position[pile] + 1 == b.position[pile]) {
            return None;
        }
        // From `start` on, a row looks like the one a period later.
        let pattern = |row: usize| {
            let options = rows[row]
                .options
                .iter()
                .map(|to| (to.family, to.target[pile] - rows[row].position[pile], to.to_losing));
            (rows[row].losing, options.collect_vec())
        };
        let start = (0..rows.len().checked_sub(size)?)
            .rfind(|&row| pattern(row) != pattern(row + size))
            .map_or(0, |row| row + 1);
        let least = rows.get(start)?.position[pile];
        let remainder = |x: &Term| Term::call(Builtin::Mod, [x.clone(), modulus.clone()]);
        let steps = families.map(|family| self.play(&self.here, &self.any_move(family))).collect_vec();
        let late = self.assuming(everywhere, &name.at_least(least));
        let (mut lines, mut claims) = (Vec::new(), Vec::new());
        for row in rows.get(start..start + size)?.iter().ordered_by(|row| row.position[pile] % period) {
            let class = remainder(&name).equals(row.position[pile] % period);
            let wins = row.options.iter().find(|option| option.to_losing);
            let mut facts = vec![if row.losing { self.losing.clone() } else { !self.losing.clone() }];
            let reason = match wins {
                Some(option) => {
                    let step = &steps[option.family];
                    let left = option.target[pile] % period;
                    facts.extend([step.legal.clone(), self.losing.substitute(&self.rules.at(&step.target))]);
                    prose!["move to ", self.position(&step.target), format!(", with remainder {left}")]
                }
                None if row.losing && row.options.len() == steps.len() => {
                    let left = row.options.iter().map(|option| prose![Term::from(option.target[pile] % period)]);
                    prose!["the moves leave remainders ", Prose::joined(left, ", "), ", all winning"]
                }
                None => return None,
            };
            let shown = row.options.iter().filter(|option| wins.is_none_or(|wins| std::ptr::eq(wins, *option)));
            facts.extend(shown.map(|to| remainder(&steps[to.family].target[pile]).equals(to.target[pile] % period)));
            claims.push((self.assuming(&late, &class), Formula::all(facts)));
            let outcome = if row.losing { "losing" } else { "winning" };
            lines.push(vec![prose![Term::from(row.position[pile] % period)], prose![outcome], reason]);
        }
        if !claims.iter().all(|(scene, claim)| self.follows(scene, claim)) {
            return None;
        }
        claims.iter().all(|(scene, claim)| self.shows(scene, claim)).then_some(())?;
        let early = rows[..start].iter().filter(|row| row.losing).map(|row| prose![Term::from(row.position[pile])]);
        let early = match early.collect_vec() {
            _ if start == 0 => Prose::default(),
            early if early.is_empty() => prose![format!("Below {least}, playing out finds no losing position. ")],
            early => {
                prose![format!("Below {least}, playing out finds a loss only at "), &name, " = ", abridged(early), ". "]
            }
        };
        let header = vec![prose![remainder(&name)], prose!["outcome"], prose!["reason"]];
        let title = prose![early, "For ", name.at_least(least), " only the remainder matters."];
        Some(vec![Block::section(title, vec![Block::Table { header, rows: lines }])])
    }
}
