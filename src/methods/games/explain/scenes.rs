//! Finding out which simple statements hold in a case. Tabulated positions rule out most
//! candidates at once, and the prover settles the rest.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::notation::{Division, remainders};
use crate::kernel::{Budget, Evaluator, Move, Point, Rules, Transition};
use crate::logic::{Formula, Name, Relation, Substitution, Term};
use crate::methods::games::strategy::Solved;
use crate::methods::games::table::parameters;
use crate::solver::GaveUp;
use crate::solver::powers::has_exponents;
use crate::solver::working::Prose;
use crate::solver::{Effort, Lemma, Prover};

/// What one claim, and all of them together, may cost. An explanation must stay cheaper than the search.
const STEPS_A_CLAIM: u64 = 600_000;
const STEPS_WITH_POWERS: u64 = 4_000_000;
const STEPS_IN_ALL: u64 = 6_000_000;
const CASES_A_CLAIM: u32 = 200;
/// How many of the smallest positions are samples, and how many of the rest.
const SAMPLES: usize = 80;

/// Some assumptions, with tabulated points that meet them.
#[derive(Clone)]
pub(super) struct Scene {
    facts: Vec<Formula>,
    pub samples: Vec<Sample>,
}

#[derive(Clone)]
pub(super) struct Sample {
    row: usize,
    pub point: Rc<Point>,
}

/// A proved strategy, and the means to try short statements about it.
pub(super) struct Explainer<'a, 't> {
    pub prover: &'a mut Prover<'t>,
    pub evaluator: Evaluator<'t>,
    pub rules: &'t Rules<'t>,
    pub solved: &'a Solved,
    /// The values of the fixed parameters, which every formula here has in their place.
    pub pinned: Substitution,
    pub here: Vec<Term>,
    pub losing: Formula,
    /// The coordinates that moves change.
    pub piles: Vec<usize>,
    pub division: Option<Division>,
    /// What has been shown of the amount that a family takes from a losing position.
    pub remainders: Vec<(usize, Formula)>,
    tried: FxHashMap<Formula, Option<Lemma>>,
    steps_left: u64,
}

pub(super) fn pinned(rules: &Rules, solved: &Solved) -> Substitution {
    let values = rules.game.coordinates.iter().zip(&solved.table.fixed);
    values.filter_map(|(name, value)| Some((name.clone(), Term::from((*value)?)))).collect()
}

pub(in crate::methods::games) fn piles(rules: &Rules) -> Vec<usize> {
    parameters(rules).into_iter().positions(|is_parameter| !is_parameter).collect()
}

/// The first items and an even spread of the others.
fn thinned<T>(items: Vec<T>) -> impl Iterator<Item = T> {
    let stride = (items.len() / SAMPLES) | 1;
    items.into_iter().enumerate().filter(move |(place, _)| *place < SAMPLES || place % stride == 0).map(|(_, x)| x)
}

impl<'a, 't> Explainer<'a, 't> {
    pub fn new(prover: &'a mut Prover<'t>, rules: &'t Rules<'t>, solved: &'a Solved) -> Self {
        let pinned = pinned(rules, solved);
        Self {
            evaluator: prover.context.evaluator(Budget::KERNEL),
            here: rules.coordinates().iter().map(|x| x.substitute(&pinned)).collect(),
            losing: solved.strategy.losing.substitute(&pinned),
            piles: piles(rules),
            division: None,
            remainders: Vec::new(),
            tried: FxHashMap::default(),
            steps_left: STEPS_IN_ALL,
            prover,
            rules,
            solved,
            pinned,
        }
    }

    /// Every position that the strategy speaks of.
    pub fn everywhere(&self) -> Scene {
        let inside = self.rules.position.and(self.solved.strategy.region.clone()).substitute(&self.pinned);
        let rows = &self.solved.table.rows;
        let order = (0..rows.len()).collect();
        let samples = thinned(order).map(|row| {
            let values = rows[row].position.iter().map(|&x| x.into());
            Sample { row, point: Rc::new(self.rules.game.coordinates.iter().cloned().zip(values).collect()) }
        });
        Scene { facts: inside.conjuncts(), samples: samples.collect() }
    }

    pub fn is_true(&mut self, formula: &Formula, sample: &Sample) -> bool {
        self.evaluator.holds(formula, &sample.point).unwrap_or(false)
    }

    pub fn assuming(&mut self, scene: &Scene, fact: &Formula) -> Scene {
        Scene {
            facts: scene.facts.iter().cloned().chain(fact.conjuncts()).collect(),
            samples: scene.samples.iter().filter(|sample| self.is_true(fact, sample)).cloned().collect(),
        }
    }

    /// The earlier statements from which `fact` follows.
    pub fn recalled(&mut self, scene: &Scene, fact: &Formula) -> Option<Prose> {
        let claim = Formula::all(scene.facts.clone()).implies(fact.clone());
        let lemma = self
            .prover
            .aside(|prover| {
                prover.recalling(fact, |prover| {
                    prover.briefly(&claim, &[])?.ok_or_else(|| GaveUp::stuck("it does not follow"))
                })
            })
            .ok()?;
        Some(self.prover.citations(&lemma)).filter(|cited| !cited.0.is_empty())
    }

    pub fn choices(&self, family: usize) -> Vec<Name> {
        self.rules.game.moves[family].choices.variables.iter().map(|choice| choice.name.clone()).collect()
    }

    /// The conditions that the rules put on a family.
    pub fn limits(&self, family: usize) -> Vec<Formula> {
        self.rules.game.moves[family].choices.explicit().substitute(&self.pinned).conjuncts()
    }

    /// A move of this family with its choices left open.
    pub fn any_move(&self, family: usize) -> Move {
        Move { family, choices: self.choices(family).iter().map(Term::from).collect() }
    }

    pub fn play(&self, from: &[Term], chosen: &Move) -> Transition {
        let illegal = || Transition { legal: Formula::Truth(false), target: from.to_vec() };
        self.rules.play(from, chosen).unwrap_or_else(illegal)
    }

    /// The scene in which a move of this family is made.
    pub fn moving(&self, scene: &Scene, family: usize) -> Scene {
        let options = scene.samples.iter().flat_map(|sample| {
            let options = self.solved.table.rows[sample.row].options.iter();
            options.filter(|option| option.family == family).map(move |option| (sample, option))
        });
        let names = self.choices(family);
        let samples = thinned(options.collect()).map(|(sample, option)| {
            let mut point = (*sample.point).clone();
            point.extend(names.iter().cloned().zip(option.choices.iter().map(|&x| x.into())));
            Sample { row: sample.row, point: Rc::new(point) }
        });
        let legal = self.play(&self.here, &self.any_move(family)).legal;
        Scene { facts: scene.facts.iter().cloned().chain(legal.conjuncts()).collect(), samples: samples.collect() }
    }

    /// The strategy's winning moves.
    pub fn witnesses(&self) -> Vec<Move> {
        let pin = |chosen: &Move| Move {
            family: chosen.family,
            choices: chosen.choices.iter().map(|choice| choice.substitute(&self.pinned)).collect(),
        };
        self.solved.strategy.moves.iter().map(pin).collect()
    }

    /// At a winning position, this says that play is not over.
    pub fn can_move(&self) -> Formula {
        Formula::any(self.witnesses().iter().map(|chosen| self.play(&self.here, chosen).legal))
    }

    fn lemma(&mut self, scene: &Scene, claim: &Formula) -> Option<Lemma> {
        if !scene.samples.iter().all(|sample| self.is_true(claim, sample)) {
            return None;
        }
        // A cap such as `t <= 500` tempts the prover to count up to it, so parts are first tried without.
        let is_cap = |fact: &Formula| {
            matches!(fact, Formula::Compare(Term::Variable(_), Relation::Le | Relation::Lt, Term::Number(_)))
        };
        let uncapped = Formula::all(scene.facts.iter().filter(|fact| !is_cap(fact)).unique().cloned());
        let has_cap = scene.facts.iter().any(is_cap) && !remainders(claim).is_empty();
        let parts = claim.conjuncts().into_iter().filter(|_| has_cap);
        let parts = parts.filter_map(|part| self.attempt(uncapped.implies(part), &[])).collect_vec();
        self.attempt(Formula::all(scene.facts.iter().unique().cloned()).implies(claim.clone()), &parts)
    }

    fn attempt(&mut self, formula: Formula, lemmas: &[Lemma]) -> Option<Lemma> {
        if let Some(known) = self.tried.get(&formula) {
            return known.clone();
        }
        let steps = if has_exponents(&formula) { STEPS_WITH_POWERS } else { STEPS_A_CLAIM };
        let effort = Effort::TRANSPARENT.within(CASES_A_CLAIM, self.steps_left.min(steps));
        let before = self.prover.normaliser.budget.steps;
        let lemma = self.prover.with(effort, |prover| prover.prove_with_powers(&formula, lemmas)).ok();
        self.steps_left -= before - self.prover.normaliser.budget.steps;
        self.tried.insert(formula, lemma.clone());
        lemma
    }

    /// Whether the claim can be proved in the scene.
    pub fn follows(&mut self, scene: &Scene, claim: &Formula) -> bool {
        self.lemma(scene, claim).is_some()
    }

    /// The same for a claim that will be displayed, which therefore joins the certificate.
    pub fn shows(&mut self, scene: &Scene, claim: &Formula) -> bool {
        self.lemma(scene, claim).inspect(|lemma| self.prover.show(lemma)).is_some()
    }

    /// The value of the term, if it is the same at every sample.
    pub fn seems_constant(&mut self, scene: &Scene, term: &Term) -> Option<Term> {
        let values = scene.samples.iter().map(|sample| self.evaluator.value(term, &sample.point).ok());
        values.into_iter().all_equal_value().ok().flatten().map(|value| Term::from(&value))
    }

    /// The sharpest comparison of the same sides that `fact` gives in the scene.
    pub fn sharpened(&mut self, scene: &Scene, fact: &Formula) -> Formula {
        let Formula::Compare(left, relation, right) = fact else { return fact.clone() };
        let sharper: &[Relation] = match relation {
            Relation::Ne => &[Relation::Gt, Relation::Lt],
            Relation::Le => &[Relation::Eq, Relation::Lt],
            Relation::Ge => &[Relation::Eq, Relation::Gt],
            _ => return fact.clone(),
        };
        let scene = self.assuming(scene, fact);
        let mut candidates = sharper.iter().map(|&relation| left.compare(relation, right));
        candidates.find(|candidate| self.follows(&scene, candidate)).unwrap_or_else(|| fact.clone())
    }

    /// Those of the conditions that seem enough to give them all. Earlier ones are dropped first.
    pub fn seem_enough(&mut self, scene: &Scene, conditions: &[Formula]) -> Vec<Formula> {
        let mut kept = conditions.iter().unique().collect_vec();
        let failures =
            scene.samples.iter().map(|sample| kept.iter().copied().filter(|c| !self.is_true(c, sample)).collect_vec());
        let failures = failures.filter(|failed| !failed.is_empty()).collect_vec();
        for condition in conditions {
            if failures.iter().all(|failed| failed.iter().any(|other| *other != condition && kept.contains(other))) {
                kept.retain(|other| *other != condition);
            }
        }
        kept.into_iter().cloned().collect()
    }

    /// Fewer conditions that say the same in the scene.
    pub fn simplified(&mut self, scene: &Scene, conditions: Vec<Formula>) -> Vec<Formula> {
        let fewer = self.seem_enough(scene, &conditions);
        let given = self.assuming(scene, &Formula::all(fewer.clone()));
        if fewer.len() < conditions.len() && self.follows(&given, &Formula::all(conditions.clone())) {
            fewer
        } else {
            conditions
        }
    }
}
