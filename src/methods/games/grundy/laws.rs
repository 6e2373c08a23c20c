//! The laws of Grundy values, which hold once every move is shown to lower a measure.

use itertools::Itertools;

use super::super::conditions::ascending;
use super::super::measure::Descent;
use super::super::strategy::prove_all;
use super::super::table::Table;
use crate::algebra::Ordered;
use crate::kernel::{Law, Step};
use crate::logic::{Name, Substitution, Term};
use crate::methods::games::table::parameters;
use crate::solver::tidy::times;
use crate::solver::{GaveUp, Lemma, Prover, Search};

/// How many weighted sums are tried as the measure of a game whose moves split a position.
const WEIGHTED_SUMS: usize = 24;

#[derive(Clone)]
pub(super) struct Laws {
    pub measures: Substitution,
    pub descent: Lemma,
}

/// A natural number that every part of every move lowers, with the proof of that.
fn descent(prover: &mut Prover, game: &Name) -> Search<(Term, Vec<Lemma>)> {
    let (context, mut lemmas) = (prover.context, Vec::new());
    let rules = context.theory.normal_rules(game).ok_or_else(|| GaveUp::stuck("the game is not in normal play"))?;
    let mut is_proved = |measure: &Term| -> Search<bool> {
        let Some(duties) = context.theory.descent(&[(game.clone(), measure.clone())].into()) else { return Ok(false) };
        Ok(prove_all(prover, &duties.conjuncts())?.map(|proved| lemmas = proved).is_some())
    };
    let piles = rules.coordinates().into_iter().enumerate().filter(|(place, _)| !parameters(rules)[*place]);
    let piles = piles.map(|(_, pile)| pile).collect_vec();
    let mut likely = vec![Term::add_all(piles.clone())];
    if rules.game.splits() {
        // No table holds such a game, so each candidate goes straight to the prover.
        let weights = piles.iter().map(|_| 0..=3_i64).multi_cartesian_product().take(1 << 12);
        let weights = weights.filter(|weights| weights.contains(&1)).ordered_by(|weights| weights.iter().sum::<i64>());
        let sum = |weights: Vec<i64>| {
            let terms = weights.into_iter().zip(&piles).filter(|(weight, _)| *weight > 0);
            Term::add_all(terms.map(|(weight, pile)| times(weight.into(), pile.clone())))
        };
        likely.extend(weights.into_iter().take(WEIGHTED_SUMS).map(sum).chain([Term::mul_all(piles.clone())]));
        let slacks = rules.position.conjuncts().into_iter().chain([!rules.game.over.clone()]);
        likely.extend(slacks.filter_map(|bound| ascending(&bound).map(|(low, _, high)| high - low)));
    }
    for measure in likely.into_iter().unique() {
        if is_proved(&measure)? {
            return Ok((measure, lemmas));
        }
    }
    let measure = match rules.game.splits() {
        true => None,
        false => {
            let table = Table::new(context, game, &vec![None; rules.game.coordinates.len()])?;
            Descent::of(context, rules, &table).measure(is_proved)?
        }
    };
    Ok((measure.ok_or_else(|| GaveUp::stuck("no measure was found that every move lowers"))?, lemmas))
}

impl Laws {
    pub fn find(prover: &mut Prover, games: &[Name]) -> Search<Self> {
        let (mut measures, mut lemmas) = (Substitution::new(), Vec::new());
        for game in games {
            let (measure, proved) = descent(prover, game)?;
            measures.insert(game.clone(), measure);
            lemmas.extend(proved);
        }
        let duties =
            prover.context.theory.descent(&measures).ok_or_else(|| GaveUp::stuck("the game has no measure"))?;
        Ok(Self { descent: prover.by_logic(&duties, &lemmas)?, measures })
    }

    pub fn cite(&self, prover: &mut Prover, law: Law) -> Search<Lemma> {
        let measures = self.measures.clone();
        let formula =
            prover.context.theory.law(&law, &measures).ok_or_else(|| GaveUp::stuck("the game has no measure"))?;
        prover.step(formula, &self.descent, move |from| Step::Grundy {
            law: law.clone(),
            measures: measures.clone(),
            from,
        })
    }
}
