//! Creative telescoping, for definite sums of hypergeometric terms. `mate` finds a recurrence, `recurrence` proves it,
//! `solve` suggests a closed form, `identity` proves that two sides agree, and `relation` a claim that is a recurrence.
//!
//! The mate of a term F is the term G whose differences telescope. The kernel has no rule for this, so the proof is an
//! ordinary deduction. Binomials take up the poles of the mate where they can, and up to two terms at an end of the
//! range are added apart. The identity of F and G is proved at each index, also where a binomial is 0. Boundary terms
//! stay in the recurrence unless they are 0. The first few n at which the leading coefficient vanishes become further
//! first values; if that place depends on another variable, that variable is tried instead.

mod addend;
mod axis;
mod boundary;
mod cases;
mod explain;
mod fitted;
mod identity;
mod mate;
mod product;
mod recurrence;
mod relation;
mod solve;
#[cfg(test)]
mod tests;

use addend::Addend;
use axis::Axis;

use identity::Proved;
use recurrence::Recurrence;
use solve::Solver;

use crate::algebra::Poly;
use crate::kernel::{Answer, Entry, Goal, Theory};
use crate::language::parse;
use crate::logic::{Builtin, Content, Fold, Formula, Range, Relation, Series, Term, prove_text};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution};

/// How deeply the proofs of initial values may nest.
const DEPTH: u32 = 2;

/// Whether `term` has a sum of binomials or factorials whose term depends on more than the index.
pub(crate) fn applies(term: &Term) -> bool {
    use Builtin::{Binomial, Factorial, Falling, Rising};
    term.contains(|part| {
        let Term::Series(series) = part else { return false };
        let varies = |part: &Term| {
            matches!(part, Term::Call(Binomial | Factorial | Falling | Rising, _)) && part.mentions(&series.index)
        };
        series.fold == Fold::Sum && series.body.contains(varies) && series.body.free_variables().len() > 1
    })
}

fn outside() -> GaveUp {
    GaveUp::Stuck("this is no sum for creative telescoping".to_owned())
}

/// The work on one statement.
struct Work<'t> {
    prover: Prover<'t>,
    given: Formula,
    lemmas: Vec<Lemma>,
    derivation: Derivation,
    /// The first recurrence that gave no closed form.
    unsolved: Option<(Axis, Recurrence)>,
}

impl<'t> Work<'t> {
    fn new(context: Context<'t>, term: &Term, range: &Range) -> Search<Self> {
        let mut prover = Prover::new(context);
        if !applies(&prover.write_out(term)) {
            return Err(outside());
        }
        prover.opaque = true;
        Ok(Self { prover, given: range.formula(), lemmas: Vec::new(), derivation: Vec::new(), unsolved: None })
    }

    /// `term` with its definitions written out, and no floor in the upper bound of its sum.
    fn prepare(&mut self, term: &Term) -> Search<Term> {
        let (mut term, mut sums) = (self.prover.write_out(term), Vec::new());
        term.walk(&mut |part| sums.extend(if let Term::Series(series) = part { Some(series.clone()) } else { None }));
        for mut series in sums {
            // A factorial has no value beyond the range, where a binomial is 0.
            if series.high.contains(|part| matches!(part, Term::Call(Builtin::Floor, _)))
                && let Some(spelt) = super::binomial::from_factorials(&mut self.prover, &self.given, &series)?
            {
                self.derivation.extend(spelt.working);
                self.lemmas.push(spelt.lemma);
                term = term.swap(&Term::Series(series), &spelt.series.clone().into());
                series = spelt.series.into();
            }
            if let Some((wide, lemma)) = boundary::widen(&mut self.prover, &self.given, &series)? {
                let said = prose!["The terms after ", &series.high, " are 0, so let the sum run to ", &wide.high, "."];
                self.derivation.push(Block::Paragraph(said));
                self.lemmas.push(lemma);
                term = term.swap(&Term::Series(series), &wide.into());
            }
        }
        Ok(term)
    }

    fn finish(mut self, goal: &Goal, answer: Answer) -> Search<Solution> {
        let prover = &mut self.prover;
        let claim = prover.prove(&self.given.implies(goal.claim.clone()), &self.lemmas)?;
        Ok(Solution {
            answer,
            proof: prover.with(Effort::TRANSPARENT, |prover| prover.finish(goal, &[claim]))?,
            derivation: self.derivation,
        })
    }

    fn equate(&mut self, sides: [&Term; 2]) -> Search<()> {
        let Proved { lemma, derivation } = match relation::prove(&mut self.prover, &self.given, sides) {
            Err(GaveUp::Stuck(_)) => identity::prove(&mut self.prover, &self.given, sides, DEPTH)?,
            proved => proved?,
        };
        self.lemmas.push(lemma);
        self.derivation.extend(derivation);
        Ok(())
    }

    /// Tries another way after a search has got stuck, and keeps the first reason if that does too.
    fn otherwise<T>(&mut self, first: Search<T>, second: impl FnOnce(&mut Self) -> Search<T>) -> Search<T> {
        let Err(GaveUp::Stuck(_)) = first else { return first };
        let (lemmas, blocks) = (self.lemmas.len(), self.derivation.len());
        let outcome = second(self);
        let Err(GaveUp::Stuck(_)) = outcome else { return outcome };
        self.lemmas.truncate(lemmas);
        self.derivation.truncate(blocks);
        first
    }

    fn closed_form(&mut self, written: &Term) -> Search<Term> {
        let term = self.prepare(written)?;
        let direct = self.close(&term, true);
        self.otherwise(direct, |work| work.close_by_range(&term))
    }

    fn close(&mut self, term: &Term, may_split: bool) -> Search<Term> {
        let side = identity::side(&mut self.prover, &self.given, term)?.ok_or_else(outside)?;
        let mut reason = GaveUp::Stuck("no variable of the term can carry a recurrence".into());
        for axis in identity::axes(&mut self.prover, &self.given, &side)? {
            let found = match identity::recurrence(&mut self.prover, &axis, &side) {
                Err(failure @ GaveUp::Stuck(_)) => {
                    reason = failure;
                    continue;
                }
                found => found?,
            };
            for anchor in found.delay..found.delay + 3 {
                match self.solve(term, &Solver { axis: &axis, found: &found, anchor }) {
                    Err(GaveUp::Stuck(_)) => {}
                    outcome => return outcome,
                }
            }
            reason = GaveUp::Stuck("no closed form was found".to_owned());
            if may_split {
                if matches!(&found.coefficients[..], [_, middle, _] if middle.is_zero())
                    && let Ok(formula) = self.otherwise(Err(outside()), |work| work.close_by_parity(term, &axis))
                {
                    return Ok(formula);
                }
                self.unsolved.get_or_insert((axis, found));
            }
        }
        Err(reason)
    }

    /// The solver's formula, with a case for each first value at which it fails.
    fn solve(&mut self, term: &Term, solver: &Solver) -> Search<Term> {
        let (prover, Solver { axis, found, anchor }) = (&mut self.prover, *solver);
        let (formula, n) = (solver.formula(prover)?, Term::from(&axis.n));
        let mut first = anchor;
        while first > 0 {
            let point = axis.point(prover, first - 1);
            let (given, there) = (axis.given.replace(&axis.n, &point), formula.replace(&axis.n, point));
            if !recurrence::is_defined(prover, &given, &there)?
                || identity::base(prover, axis, first - 1, [term, &formula], DEPTH).is_err()
            {
                break;
            }
            first -= 1;
        }
        let later = axis.after(prover, first);
        let Proved { lemma, mut derivation } = identity::compare(prover, &later, found, [term, &formula], DEPTH)?;
        let (mut answer, mut lemmas) = (formula, vec![lemma]);
        for place in (0..first).rev() {
            let (point, value) = (axis.point(prover, place), solve::initial(prover, axis, term, place)?);
            lemmas.push(identity::base(prover, axis, place, [term, &value], DEPTH)?.lemma);
            lemmas.push(prover.congruence(&axis.given.implies(term.equals(&value)), &axis.n, &point)?);
            derivation.push(Block::Paragraph(prose!["At ", n.equals(&point), " the sum is ", &value, "."]));
            answer = Term::conditional(n.equals(point), value, answer);
        }
        self.lemmas.push(prover.prove(&self.given.implies(term.equals(&answer)), &lemmas)?);
        self.derivation.extend(derivation);
        Ok(answer)
    }

    /// Says that the recurrence is proved, once the kernel has accepted it as a statement of its own.
    fn report(&mut self, axis: &Axis, found: &Recurrence, range: &Range) -> Search<GaveUp> {
        let (prover, sum, n) = (&mut self.prover, found.side.product(), Term::from(&axis.n));
        let mut range = range.clone();
        let last = range.conditions.iter().map(|condition| condition.replace(&axis.n, &n + found.order() as i64));
        let mut conditions = vec![n.at_least(axis.point(prover, found.delay))];
        for condition in last.collect::<Vec<_>>() {
            if !prover.holds(&Formula::all(conditions.clone()), &condition) {
                conditions.push(condition.map_terms(&mut |term| prover.collect_brackets(term)));
            }
        }
        range.conditions = conditions;
        let problem = parse(&prove_text(&explain::applied(prover, axis, found, &sum).equals(&found.forcing), &range));
        let Some(Ok(Content::Prove { claim, range, .. })) = problem.statements.first().map(|s| &s.content) else {
            return Err(outside());
        };
        let goal = Goal { claim: claim.clone(), range: range.clone() };
        let lemma = prover.prove(&range.formula().implies(claim.clone()), std::slice::from_ref(&found.lemma))?;
        let proof = prover.with(Effort::TRANSPARENT, |prover| prover.finish(&goal, &[lemma]))?;
        Theory::new(&problem).verify(&Entry { statement: 0, answer: Answer::Holds, proof })?;
        let name = Term::apply(&prover.unused(&["S", "T", "U"]), &n);
        let recurrence = explain::applied(prover, axis, found, &name).equals(&found.forcing);
        let conditions = Formula::all(range.conditions.clone());
        Ok(GaveUp::Stuck(format!(
            "no closed form was found, but this is proved of {name} = {sum}: {recurrence} for {conditions}"
        )))
    }
}

/// Whether a hypergeometric term depends on the bounds of its sum. General search is slow to telescope it.
pub(crate) fn is_definite(series: &Series) -> bool {
    let bounds = (&series.low + &series.high).free_variables();
    applies(&series.clone().into())
        && !series.body.contains(boundary::is_foreign)
        && bounds.iter().any(|name| series.body.mentions(name))
}

/// Proves that a sum equals each of the `values`, where its term is T(k + 1) - T(k) and `given` makes its range proper.
/// The lemmas are those of the last value, of the first, and of one term.
pub(crate) fn telescope(
    prover: &mut Prover,
    given: &Formula,
    series: &Series,
    function: &Term,
    values: [&Term; 2],
) -> Search<[Lemma; 3]> {
    let (sum, one) = (Term::from(series.clone()), Poly::one());
    prover.with(Effort::OPAQUE, |prover| {
        let (total, each) = recurrence::telescope(prover, given, &[(one.clone(), series.clone())], function)?;
        let [first, last] = values.map(|value| {
            let zero = prover.poly(&(&sum - value))?;
            let ends = &zero - &total.zero;
            let lemma = boundary::vanishes(prover, given, &ends)?;
            let addends = [total.clone(), Addend { times: one.clone(), zero: ends, lemma: Some(lemma) }];
            addend::add_up(prover, given, [&one, &zero], &addends)
        });
        Ok([last?, first?, each])
    })
}

/// Proves an equation with a sum on one side or on both.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return Err(outside()) };
    let mut work = Work::new(context, &(left - right), &goal.range)?;
    let (left, right) = (work.prepare(left)?, work.prepare(right)?);
    let direct = work.equate([&left, &right]);
    let by_range = work.otherwise(direct, |work| work.equate_by_range([&left, &right]));
    work.otherwise(by_range, |work| {
        let sides = [&left, &right].into_iter().partition::<Vec<_>, _>(|side| applies(side));
        let ([sum], [other]) = (&sides.0[..], &sides.1[..]) else { return Err(outside()) };
        let equation = work.close(sum, true)?.equals(*other);
        let statement = work.given.implies(equation.clone());
        work.lemmas.push(work.prover.with(Effort::TRANSPARENT, |prover| prover.prove(&statement, &[]))?);
        let line = work.prover.display(&work.given, &equation, &work.lemmas[work.lemmas.len() - 1..]);
        work.derivation.extend([Block::Paragraph(prose!["So the claim comes to this, which holds:"]), line]);
        Ok(())
    })?;
    work.finish(goal, Answer::Holds)
}

/// A closed form of a term with one sum in it.
pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let mut work = Work::new(context, term, range)?;
    let answer = match (work.closed_form(term), work.unsolved.take()) {
        (Err(reason), Some((axis, found))) => return Err(work.report(&axis, &found, range).unwrap_or(reason)),
        (formula, _) => Answer::Equals(formula?),
    };
    work.finish(&context.theory.goal(context.statement, &answer)?, answer)
}

/// A closed form to be tried as a repair; the caller must prove it.
pub(crate) fn closed_form(context: Context, term: &Term, range: &Range) -> Search<Term> {
    Work::new(context, term, range)?.closed_form(term)
}
