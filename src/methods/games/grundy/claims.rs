//! `prove`, `derive`, `compute` and `find` where they speak of Grundy values or of sums.

use itertools::Itertools;

use super::rewrite::{CASES, replaced};
use super::valuer::{Period, THOROUGH, Valuer, by_values};
use crate::kernel::{Answer, Goal, Point, Proof, Prop};
use crate::logic::{Formula, Outcome, Position, Range, Relation, Term};
use crate::methods::games::claim::{at_every_point, finite_range, substitution};
use crate::methods::games::counterexample::{Hunt, Judge};
use crate::methods::games::refutation::failure_at;
use crate::methods::games::solve::require_position;
use crate::methods::games::specialise::{folded, simplified};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Search, Solution};

/// The most points of a finite range that are settled one by one.
const MOST_POINTS: usize = 1200;
/// The most periods by which one heap is taken to another.
const MOST_PERIODS: i64 = 40;
/// What algebra may spend on the rest of a claim before the other rules see it.
const ALGEBRA: Effort = Effort::TRANSPARENT.within(CASES, 30_000_000);

fn whole(goal: &Goal) -> Formula {
    goal.claim.and(goal.range.formula())
}

/// The range without the conditions that speak of a game.
fn plain(range: &Range) -> Range {
    let mut range = range.clone();
    range.conditions.retain(|condition| condition.positions().is_empty());
    range
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let positions = whole(goal).positions();
    if positions.is_empty() {
        return Err(GaveUp::stuck("the claim speaks of no game"));
    }
    let mut valuer = Valuer::new(context, &positions)?;
    let mut hunt = Hunt::new(&valuer, goal);
    if goal.range.variables.is_empty() {
        valuer.prepare(&positions)?;
    }
    if let Some(point) = hunt.near(&valuer)? {
        return valuer.refutation(goal, &point);
    }
    let mut reasons = Vec::new();
    let points = finite_range(context, goal, MOST_POINTS);
    // A range that a glance at the table has covered needs no theorem.
    if !goal.range.variables.is_empty() && points.as_ref().is_none_or(|points| !hunt.has_tried(points)) {
        if !valuer.is_evident(&by_values(&goal.claim)) {
            valuer.study(&plain(&goal.range).formula(), &positions);
        }
        valuer.prepare(&positions)?;
        if let Some(point) = hunt.near(&valuer)? {
            return valuer.refutation(goal, &point);
        }
        if hunt.stray.is_none() {
            let mut found = valuer.by_period(goal).map_or_else(|| valuer.by_closed_forms(goal, &goal.claim), Ok);
            if found.is_err() && valuer.adopt(goal).is_some() {
                found = valuer.by_closed_forms(goal, &goal.claim);
            }
            match found {
                Ok((proof, derivation)) => return Ok(Solution { answer: Answer::Holds, proof, derivation }),
                Err(reason) if valuer.obstacles.is_empty() => {
                    reasons.push(format!("the values are known, but the claim did not follow: {reason}"));
                }
                Err(_) => reasons = valuer.reasons(),
            }
        }
        if let Some(point) = hunt.far(&valuer)? {
            return valuer.refutation(goal, &point);
        }
    }
    if let Some(stray) = hunt.stray {
        return Err(stray);
    }
    valuer.allowance = THOROUGH;
    if let Some(points) = points {
        let duty = valuer.evaluable(goal)?;
        for point in &points {
            if !valuer.truth(&duty, point).map_err(|failure| valuer.gave_up(failure))? {
                return valuer.refutation(goal, point);
            }
        }
        let derivation = match goal.range.variables.is_empty() {
            true => valuer.account(&goal.claim, &Point::new()),
            false => valuer.survey(goal, &points, "The claim holds at each."),
        };
        return Ok(Solution {
            answer: Answer::Holds,
            proof: valuer.at_points(goal, &goal.range, &points)?,
            derivation,
        });
    }
    reasons.push(format!("there is no counterexample among the {} points tested", hunt.held));
    Err(GaveUp::Stuck(reasons.join("; ")))
}

/// `derive`, and with no variable `compute`.
pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let defined = Goal { claim: term.equals(term), range: range.clone() };
    let (positions, nowhere) = (whole(&defined).positions(), Point::new());
    let mut valuer = Valuer::new(context, &positions)?;
    if range.variables.is_empty() {
        valuer.prepare(&positions)?;
        let value = valuer.term(term, &nowhere).or_else(|failure| {
            positions.iter().try_for_each(|x| require_position(&valuer.oracle, &x.game, &x.coordinates))?;
            Err(valuer.gave_up(failure))
        })?;
        let goal = defined.with_claim(term.equals(&value));
        let (derivation, proof) = (valuer.account(&goal.claim, &nowhere), valuer.finish_closed(&goal)?);
        return Ok(Solution { answer: Answer::Equals((&value).into()), proof, derivation });
    }
    let mut hunt = Hunt::new(&valuer, &defined);
    hunt.near(&valuer)?;
    if let Some(stray) = hunt.stray {
        return Err(stray);
    }
    let given = plain(range).formula();
    valuer.study(&given, &positions);
    valuer.prepare(&positions)?;
    let (equations, _) = valuer.closed_forms(&given, &defined.claim)?;
    let form = equations.iter().fold(term.clone(), |term, (old, new)| term.swap(old, new));
    if !form.integer().positions().is_empty() {
        return Err(valuer.unknown());
    }
    let form = folded(&form, &mut valuer.oracle.evaluator());
    let goal = defined.with_claim(term.equals(&form));
    let (proof, derivation) = valuer.by_closed_forms(&goal, &goal.claim)?;
    Ok(Solution { answer: Answer::Equals(form), proof, derivation })
}

/// The solutions in a finite range, and in another a condition with no game in it.
pub(crate) fn find(context: Context, question: &Goal) -> Search<Solution> {
    let (Goal { claim, range }, positions) = (question, whole(question).positions());
    let mut valuer = Valuer::new(context, &positions)?;
    let solves = context.theory.guarded(&range.formula().and(claim.clone()))?;
    let Some(points) = finite_range(context, question, MOST_POINTS) else {
        let (domains, solves) = (
            Range { conditions: Vec::new(), ..range.clone() },
            Formula::all(range.conditions.clone()).and(claim.clone()),
        );
        return super::solve::condition(&mut valuer, &positions, &domains, &solves, Answer::Where);
    };
    if points.iter().any(|point| valuer.truth(&solves, point).is_err()) {
        valuer.study(&plain(range).formula(), &positions);
        valuer.allowance = THOROUGH;
    }
    let mut found = Vec::new();
    for point in &points {
        if valuer.truth(&solves, point).map_err(|failure| valuer.gave_up(failure))? {
            found.push(range.variables.iter().map(|variable| point[&variable.name].clone()).collect_vec());
        }
    }
    found.sort();
    let derivation = valuer.survey(question, &points, &format!("The condition holds at {} of them.", found.len()));
    let answer = Answer::Solutions(found.iter().map(|values| values.iter().map_into().collect()).collect());
    let proof = valuer.at_points(&context.theory.goal(context.statement, &answer)?, range, &points)?;
    Ok(Solution { answer, proof, derivation })
}

impl Valuer<'_> {
    pub fn unknown(&self) -> GaveUp {
        match self.reasons() {
            reasons if reasons.is_empty() => GaveUp::stuck("a Grundy value here has no closed form to stand for it"),
            reasons => GaveUp::Stuck(reasons.join("; ")),
        }
    }

    fn refutation(&mut self, goal: &Goal, point: &Point) -> Search<Solution> {
        let at = substitution(point);
        self.allowance = THOROUGH;
        let opening = failure_at(goal, &at).map(Block::Paragraph);
        let derivation = opening.into_iter().chain(self.account(&whole(goal), point)).collect();
        let proof = self.finish_closed(&self.context().theory.negation(goal, &at)?)?;
        Ok(Solution { answer: Answer::Fails { at, suggestions: Vec::new() }, proof, derivation })
    }

    /// The working for a finite range, which ends with the `outcome`.
    fn survey(&self, goal: &Goal, points: &[Point], outcome: &str) -> Derivation {
        let positions = whole(goal).positions();
        let each = points.iter().cartesian_product(&positions).filter_map(|(point, x)| self.at(x, point).ok());
        let mut blocks = self.sources(&each.unique().collect_vec());
        blocks.extend(theorem(&whole(goal)));
        blocks.push(Block::Paragraph(prose![format!("The range has {} points. {outcome}", points.len())]));
        blocks
    }

    /// Proves a goal that is true at these points, which are all of the range, and plainly so elsewhere.
    fn at_points(&mut self, goal: &Goal, range: &Range, points: &[Point]) -> Search<Proof> {
        if range.variables.is_empty() {
            return self.finish_closed(goal);
        }
        let duty = self.evaluable(goal)?;
        let instances = points.iter().map(|point| duty.substitute(&substitution(point))).collect_vec();
        // One table serves all the points, while a closed form is quickest at each alone.
        let lemmas = match self.known.is_empty() {
            true => {
                let all = [self.closed(&Formula::all(instances.clone()))?];
                instances.iter().map(|instance| self.prover().conjoin(instance, &all)).collect::<Search<Vec<_>>>()?
            }
            false => instances.iter().map(|instance| self.closed(instance)).try_collect()?,
        };
        let whole = at_every_point(self.prover(), &duty, range, points, lemmas)?;
        self.conclude(goal, whole)
    }

    /// A claim that two heaps have the same value, where they differ by some periods.
    fn by_period(&mut self, goal: &Goal) -> Option<(Proof, Derivation)> {
        let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return None };
        let (first, second) = (left.as_grundy()?, right.as_grundy()?);
        let Period { game, length, repeats, working } =
            self.periods.iter().find(|period| period.game == first.name && period.game == second.name)?;
        let (prover, first, second) = (&mut self.oracle.prover, &first.arguments[0], &second.arguments[0]);
        let gap = prover.poly(&(first - second)).ok()?.as_constant()?.to_i64()?;
        let count = gap.checked_abs().filter(|gap| gap % length == 0 && gap / length <= MOST_PERIODS)? / length;
        let (heap, lower) =
            (&prover.context.theory.rules(game)?.game.coordinates[0], if gap < 0 { first } else { second });
        let links = (0..count).map(|place| prover.at(repeats, heap, lower + place * length).ok());
        let links = links.collect::<Option<Vec<_>>>()?;
        Some((prover.finish(goal, &links).ok()?, working.clone()))
    }

    /// Whether a formula only says the same thing twice.
    fn is_evident(&mut self, formula: &Formula) -> bool {
        let normaliser = &mut self.prover().normaliser;
        match formula {
            Formula::Iff(left, right) => normaliser.prop(left) == normaliser.prop(right),
            _ => normaliser.prop(formula) == Ok(Prop::TRUE),
        }
    }

    /// Puts closed forms for the values and outcomes in `claim`, from which the goal follows by logic,
    /// and proves what is left by any rule.
    pub fn by_closed_forms(&mut self, goal: &Goal, claim: &Formula) -> Search<(Proof, Derivation)> {
        let (range, theory) = (plain(&goal.range), self.context().theory);
        let given = range.formula();
        let supposed = goal.range.conditions.iter().filter(|condition| !condition.positions().is_empty());
        let claim = match Formula::all(supposed.cloned()) {
            Formula::Truth(true) => claim.clone(),
            supposed => supposed.implies(claim.clone()),
        };
        let (equations, mut lemmas) = self.closed_forms(&given, &claim)?;
        lemmas.extend(self.equivalence(&claim, &equations)?);
        let left = replaced(&claim, &equations);
        let rest = Goal { claim: left.clone(), range };
        let (hypothesis, positions) = (theory.duties(&rest)?.hypothesis, claim.positions());
        let open = positions.iter().filter(|position| !position.term().free_variables().is_empty());
        let used = open.filter_map(|position| self.covering(&given, position)).collect_vec();
        let closed = positions.iter().filter_map(|position| self.at(position, &Point::new()).ok()).collect_vec();
        let (fixed, tabulated): (Vec<_>, Vec<_>) =
            closed.into_iter().partition(|position| self.by_formula(position, &Point::new()).is_some());
        let also = fixed.iter().filter_map(|position| Some(self.by_formula(position, &Point::new())?.0));
        let mut derivation = [self.proofs(used.into_iter().chain(also)), self.sources(&tabulated)].concat();
        derivation.extend(theorem(&claim));

        let naturals = left.positions().iter().map(|position| self.natural(position)).collect::<Vec<_>>();
        let naturals = naturals.into_iter().flatten().collect_vec();
        let shown = simplified(&left, &mut self.oracle.evaluator());
        let is_evident = self.is_evident(&left);
        let by_algebra = self.prover().with(ALGEBRA, |prover| match is_evident || !is_short(&left) {
            true => Ok((prover.prove(&hypothesis.implies(left.clone()), &naturals)?, Vec::new())),
            false => prover.argue(&hypothesis, &left, &naturals).map(|argument| (argument.lemma, argument.working)),
        });
        let (lemma, working) = match by_algebra {
            Err(_) if left.positions().is_empty() => self.prover().subgoal(&rest)?,
            found => found?,
        };
        if !is_evident && is_short(&left) {
            derivation.extend([Block::Paragraph(prose!["So the claim comes to this:"]), Block::Aim(shown)]);
            derivation.extend(working);
        } else if !is_evident {
            derivation.push(Block::Paragraph(prose!["The claim follows on going through the cases of these values."]));
            derivation.push(Block::Routine([vec![Block::Aim(shown)], working].concat()));
        }
        lemmas.push(lemma);
        let duties = theory.duties(goal)?;
        lemmas.push(self.follows(&duties.hypothesis.implies(goal.claim.clone()), &lemmas)?);
        Ok((self.prover().with(Effort::cases(CASES), |prover| prover.finish(goal, &lemmas))?, derivation))
    }
}

/// Whether a reader would follow an argument through the cases of a formula.
fn is_short(formula: &Formula) -> bool {
    let mut choices = 0;
    formula.walk(&mut |term| choices += usize::from(matches!(term, Term::If(_))));
    choices <= 4
}

/// What the outcomes in a formula have to do with values.
fn theorem(formula: &Formula) -> Option<Block> {
    let outcomes = formula.literals().into_iter().filter_map(Formula::as_outcome);
    let parts: Vec<Position> = outcomes.map(|(parts, _)| parts).max_by_key(Vec::len)?;
    let losing = Outcome::Losing.of(&parts);
    let by = if parts.len() > 1 { "By the Sprague–Grundy theorem, " } else { "Now " };
    Some(Block::Paragraph(prose![by, &losing, " exactly when ", by_values(&losing), "."]))
}
