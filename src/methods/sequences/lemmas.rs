//! Lemmas that a reader would supply unasked: closed forms, signs, growth, and what is left over in the step of an induction.

use itertools::Itertools;

use super::bound::{Sign, divide, lead};
use super::examples::Hints;
use super::known::{Assumptions, Source};
use super::recurrence::Recurrence;
use crate::algebra::Rational;
use crate::kernel::{Goal, INDEX};
use crate::logic::{Domain, Fold, Formula, Name, Range, Relation, Term, Variable, fresh_name};
use crate::solver::induction::Scheme;
use crate::solver::matching::atoms;
use crate::solver::samples::Samples;
use crate::solver::series::apart;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Search};

const MAX_SEQUENCES: usize = 3;

/// The claim for natural values of its variables.
fn for_naturals(claim: Formula, conditions: Vec<Formula>) -> Goal {
    let names = claim.free_variables().into_iter().rev();
    let variables = names.map(|name| Variable { name, domain: Domain::Natural }).collect();
    Goal { claim, range: Range { variables, conditions } }
}

impl Assumptions<'_> {
    /// Returns whether any was proved.
    pub fn find_lemmas(&mut self, goal: &Goal) -> Search<bool> {
        let (context, before) = (self.prover.context, self.known.len());
        let (n, mut lists) = (Term::variable(INDEX), Vec::new());
        for recurrence in Recurrence::all(&mut self.prover) {
            if let Some((form, first)) = recurrence.closed_form(&mut self.prover) {
                let conditions = Vec::from_iter((first > 0).then(|| n.at_least(first)));
                lists.push(vec![for_naturals(recurrence.term(&n).equals(form), conditions)]);
            }
        }
        let is_indexed = |name: &&Name| context.theory.problem.sequences[*name].is_indexed;
        for name in context.theory.setting(context.statement).sequences.iter().filter(is_indexed).take(MAX_SEQUENCES) {
            lists.extend(about_terms(name, &Hints::read(context, name, &Default::default()), goal));
        }
        lists.extend(self.about_sums(goal));
        let summed = self.summed_bounds(goal);
        lists.extend(summed.iter().map(|(goal, _)| vec![goal.clone()]));
        lists.extend(self.leftovers(goal)?.into_iter().map(|goal| vec![goal]));
        // Of each list, only the first that can be proved is kept.
        for list in lists {
            for guess in list {
                let range = guess.range.formula();
                if Samples::natural(self.examples, &range, &guess.claim).allow(&guess.claim)
                    && let Some((lemma, derivation)) = self.prove(&guess)?
                {
                    let reason = summed.iter().find(|(goal, _)| goal.claim == guess.claim);
                    let derivation = reason.map_or(derivation, |(_, reason)| vec![Block::Paragraph(reason.clone())]);
                    self.learn(lemma, &guess.claim.clone(), Source::Lemma(guess, derivation));
                    break;
                }
            }
        }
        Ok(self.known.len() > before)
    }

    fn about_sums(&mut self, goal: &Goal) -> Vec<Vec<Goal>> {
        let sums = atoms(&goal.claim.map_terms(&mut |term| self.prover.write_out(term)));
        let signs = |atom: Term| {
            let Term::Series(series) = &atom else { return None };
            let series = apart(&Term::variable(INDEX).integer(), series);
            let sum = series.over(&series.low, Term::variable(INDEX));
            series.over(&series.low, 0).free_variables().is_empty().then_some(())?;
            let from = |start: Term| vec![Term::variable(INDEX).at_least(start)];
            let signs = [(sum.at_least(1), Vec::new()), (sum.above(0), Vec::new()), (sum.at_least(0), Vec::new())];
            let weak = signs.map(|(claim, conditions)| for_naturals(claim, conditions)).to_vec();
            Some([weak, vec![for_naturals(sum.above(0), from(series.low.clone()))]])
        };
        sums.into_iter().filter_map(signs).flatten().collect()
    }

    /// An assumed bound on each term, added up over a sum in the conditions, with the reason in words.
    fn summed_bounds(&self, goal: &Goal) -> Vec<(Goal, Prose)> {
        let (n, mut goals) = (Term::variable(INDEX), Vec::new());
        let conditions = Formula::all(goal.range.conditions.iter().cloned().chain(goal.claim.premise()));
        for (atom, known) in atoms(&conditions).iter().cartesian_product(&self.known) {
            if let (Term::Series(series), Formula::Compare(term, relation, bound)) = (atom, &known.claim)
                && let Ok(variable) = term.free_variables().into_iter().exactly_one()
                && series.fold == Fold::Sum
                && *relation != Relation::Ne
                && (bound + &series.low).free_variables().is_empty()
                && term.replace(&variable, &n) == series.at(&n)
            {
                let sum = Term::sum(term.replace(&variable, &series.index), &series.index, &series.low, &n);
                let count =
                    series.low.as_rational().map_or(&n - &series.low + 1, |low| &n + Term::from(Rational::ONE - low));
                let claim = sum.compare(*relation, bound * count);
                let each = known.claim.replace(&variable, &series.index);
                let reason =
                    prose!["Add up ", each, " for ", Term::from(&series.index), " from ", &series.low, " to ", &n, "."];
                let conditions = Vec::from_iter((!series.low.is_zero()).then(|| n.at_least(&series.low)));
                goals.push((for_naturals(claim, conditions), reason));
            }
        }
        goals
    }

    /// The factors with a sum in them that remain once the step has used the induction hypothesis.
    fn leftovers(&mut self, goal: &Goal) -> Search<Vec<Goal>> {
        let mut goals = Vec::new();
        for scheme in Scheme::candidates(&mut self.prover, goal)? {
            let (next, _) = self.next_claim(&scheme)?;
            let prover = &mut self.prover;
            let Some(((now, _), (next, _))) = Sign::read(prover, &scheme.claim)?.zip(Sign::read(prover, &next.claim)?)
            else {
                continue;
            };
            let Some([_, rest]) = lead(prover, &now.poly).and_then(|lead| divide(&next.poly, &now.poly, &lead)) else {
                continue;
            };
            for factor in rest.factor().factors {
                for side in [prover.term(&factor.base), prover.term(&-&factor.base)] {
                    let has_sum = side.contains(|part| matches!(part, Term::Series(_)));
                    goals.extend(has_sum.then(|| Goal { claim: side.at_least(0), range: goal.range.clone() }));
                }
            }
        }
        Ok(goals)
    }

    /// The working, after the lemmas that it uses.
    pub fn with_lemmas(&self, last: &Lemma, working: Derivation) -> Derivation {
        let (mut blocks, is_used) = (Vec::new(), self.prover.ancestry(last));
        for known in self.known.iter().filter(|known| is_used(&known.lemma)) {
            let Source::Lemma(Goal { claim, range }, proof) = &known.source else { continue };
            let lead = if range.conditions.is_empty() { "" } else { " for " };
            let title = prose!["Lemma: ", claim, lead, Prose::list(&range.conditions, "and"), "."];
            blocks.push(Block::section(title, proof.clone()));
        }
        let turn = (!blocks.is_empty()).then(|| Block::Paragraph(prose!["Now for the claim itself."]));
        blocks.into_iter().chain(turn).chain(working).collect()
    }
}

/// Linear growth from a first term, signs, and for a claim that compares distant terms, monotonicity.
fn about_terms(name: &Name, hints: &Hints, goal: &Goal) -> Vec<Vec<Goal>> {
    let (n, m) = (Term::variable(INDEX), Term::from(&fresh_name("m", &[INDEX.into()].into())));
    let (term, earlier) = (Term::apply(name, &n), Term::apply(name, &m));
    let from = |claim: Formula, start: i64| for_naturals(claim, Vec::from_iter((start > 0).then(|| n.at_least(start))));
    let starts = hints.firsts.iter().map(|first| first.index).chain([0, 1]).sorted().dedup().collect_vec();
    let anywhere = |claims: &[Formula]| {
        starts.iter().cartesian_product(claims).map(|(&start, claim)| from(claim.clone(), start)).collect_vec()
    };
    let lines = hints.firsts.iter().cartesian_product(hints.steps.iter().sorted().rev());
    let lines = lines.map(|(first, step)| (first.line(step), first.index)).collect_vec();
    let mut lists = vec![
        lines.iter().map(|(line, start)| from(term.at_least(line), *start)).collect(),
        lines.iter().rev().map(|(line, start)| from(term.at_most(line), *start)).collect(),
        anywhere(&[term.at_least(1), term.above(0), term.at_least(0), term.below(0), term.at_most(0)]),
    ];
    if goal.range.variables.len() > 1 || goal.claim.contains(|part| matches!(part, Term::Series(_))) {
        let orders = [earlier.at_most(&term), earlier.at_least(&term)];
        let between =
            |(&start, order): (&i64, &Formula)| for_naturals(order.clone(), vec![m.at_least(start), m.at_most(&n)]);
        lists.push(starts.iter().cartesian_product(&orders).map(between).collect());
    }
    lists
}
