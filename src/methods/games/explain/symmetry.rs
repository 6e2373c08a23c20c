//! Exchanges of two piles that change neither the rules nor the condition.

use itertools::Itertools;

use super::scenes::{Explainer, Scene};
use crate::kernel::Move;
use crate::logic::{Formula, Term};
use crate::solver::working::{Prose, prose};

fn exchanged(position: &[Term], (first, second): (usize, usize)) -> Vec<Term> {
    let mut position = position.to_vec();
    position.swap(first, second);
    position
}

impl Explainer<'_, '_> {
    /// Two or more piles that may be put in any order, or none.
    pub fn symmetric_piles(&mut self, everywhere: &Scene) -> Vec<usize> {
        let piles = self.piles.clone();
        let mut classes = piles.iter().enumerate().map(|(place, &first)| {
            let partners = piles[place + 1..].iter().filter(|&&other| self.is_symmetry(everywhere, (first, other)));
            [first].into_iter().chain(partners.copied()).collect_vec()
        });
        classes.find(|alike| alike.len() > 1).unwrap_or_default()
    }

    /// The positions with these piles in descending order, and the sentence that says so.
    pub fn one_side(&mut self, everywhere: &Scene, alike: &[usize]) -> (Scene, Option<Prose>) {
        let names = alike.iter().map(|&pile| self.here[pile].clone()).collect_vec();
        let order = Formula::all(names.iter().tuple_windows().map(|(larger, smaller)| larger.at_least(smaller)));
        let names = Prose::list(names, "and");
        let words = prose!["The rules and the condition are symmetric in ", names, ", so let ", &order, "."];
        (self.assuming(everywhere, &order), (!alike.is_empty()).then_some(words))
    }

    fn is_symmetry(&mut self, everywhere: &Scene, pair: (usize, usize)) -> bool {
        let mirror = exchanged(&self.here, pair);
        let alike = self.losing.implies(self.losing.substitute(&self.rules.at(&mirror)));
        let mut claims = vec![(everywhere.clone(), self.rules.is_position(&mirror).and(alike))];
        if !self.follows(everywhere, &claims[0].1) {
            return false;
        }
        for family in 0..self.rules.moves.len() {
            let (scene, chosen) = (self.moving(everywhere, family), self.any_move(family));
            let image = exchanged(&self.play(&self.here, &chosen).target, pair);
            // The mirror move may count its choice from another start, or name the pile that it leaves.
            let mut choices = vec![chosen.choices.clone(), chosen.choices.iter().rev().cloned().collect()];
            if let [choice] = &chosen.choices[..] {
                choices.extend([choice + 1, choice - 1].into_iter().chain(image.clone()).map(|other| vec![other]));
            }
            let candidates = choices.into_iter().cartesian_product(0..self.rules.moves.len());
            let steps = candidates.filter_map(|(choices, family)| self.rules.play(&mirror, &Move { family, choices }));
            let mut mirrored = steps
                .map(|step| Formula::all(step.target.iter().zip(&image).map(|(x, y)| x.equals(y))).and(step.legal));
            let Some(claim) = mirrored.find(|claim| self.follows(&scene, claim)) else { return false };
            claims.push((scene, claim));
        }
        claims.iter().all(|(scene, claim)| self.shows(scene, claim))
    }
}
