//! Cases on a parameter, cut where a limit may change its behaviour.

use itertools::Itertools;

use super::{Reduction, apart, prove};
use crate::algebra::{Ordered, Rational};
use crate::kernel::{Answer, Goal};
use crate::logic::{Analytic, Builtin, Formula, Name, Operator, Range, Relation, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

/// More cuts than this make too many cases.
const MAX_CUTS: usize = 5;

/// The limits in a goal.
pub(super) fn limits(prover: &Prover, goal: &Goal) -> Vec<Analytic> {
    let mut found = Vec::new();
    goal.claim.and(goal.range.formula()).map_terms(&mut |term| prover.inline(term)).walk(&mut |term| match term {
        Term::Analytic(x) if term.is_limit() => found.push(Analytic { operator: Operator::Limit, ..(**x).clone() }),
        _ => {}
    });
    found
}

/// The product of the bases whose exponent is the index: the `x/2` of `k*x^k/2^k`.
pub(super) fn ratio(sequence: &Analytic) -> Term {
    fn of(term: &Term, index: &Name) -> Term {
        match term {
            Term::Neg(size) => of(size, index),
            Term::Mul(factors) => Term::mul_all(factors.iter().map(|factor| of(factor, index))),
            Term::Div(above, below) => of(above, index) / of(below, index),
            Term::Pow(base, k) if !base.mentions(index) => base.pow(k.replace(index, 1) - k.replace(index, 0)),
            _ => 1.into(),
        }
    }
    sequence.series().map_or_else(|| of(&sequence.body, &sequence.index), |series| of(&series.body, &series.index))
}

/// Where a term that is linear in `x` has the value.
pub(super) fn root(prover: &mut Prover, term: &Term, x: &Name, value: &Term) -> Option<Rational> {
    let (variable, poly) = (prover.variable(x), prover.poly(&(term - value)).ok()?);
    let [constant, slope] = &poly.coefficients_in(variable)[..] else { return None };
    prover.value(&(-prover.term(constant) / prover.term(slope)))?.as_rational()
}

/// The values of `x` at which a comparison of the goal changes, or the ratio of one of its limits has size 1.
pub(super) fn cuts(prover: &mut Prover, goal: &Goal, x: &Name) -> Vec<Rational> {
    let whole = goal.range.conditions.iter().chain([&goal.claim]).flat_map(Formula::literals);
    let mut equations = Vec::new();
    for (side, _, bound) in whole.filter(|x| !prover.context.theory.has_limit(x)).flat_map(Formula::comparisons) {
        match side {
            Term::Call(Builtin::Abs, inner) => equations.extend([-bound.clone(), bound].map(|x| (inner[0].clone(), x))),
            side => equations.push((side, bound)),
        }
    }
    equations
        .extend(limits(prover, goal).iter().flat_map(|limit| [1, -1].map(|size| (ratio(limit), Term::from(size)))));
    equations.iter().filter_map(|(term, value)| root(prover, term, x, value)).unique().collect()
}

/// A stretch of the line between two cuts, or a cut.
struct Case {
    condition: Formula,
    /// That the parameter is in this case or an earlier one.
    so_far: Formula,
}

/// The ways to cut the range, the coarsest first. The cases that miss the range are left out.
fn splits(prover: &mut Prover, goal: &Goal) -> Vec<Vec<Case>> {
    let (given, limits, mut splits) =
        (apart(prover.context, &goal.range).0.formula(), limits(prover, goal), Vec::new());
    let is_parameter = |name: &&Name| limits.iter().any(|limit| Term::from(limit.clone()).mentions(name));
    for name in goal.range.variables.iter().map(|variable| &variable.name).filter(is_parameter) {
        let (x, stated) = (Term::from(name), cuts(prover, goal, name));
        let usual: [&[i64]; 2] = [&[], &[-1, 0, 1]];
        let choices = usual.map(|usual| {
            let all = stated.iter().cloned().chain(usual.iter().map(|&cut| Rational::from(cut))).unique();
            all.ordered_by(|cut| cut.clone()).map(Term::from).collect_vec()
        });
        for cuts in choices.into_iter().dedup().filter(|cuts| (1..=MAX_CUTS).contains(&cuts.len())) {
            let (mut cases, mut after) = (Vec::new(), Formula::Truth(true));
            for cut in &cuts {
                cases.push(Case { condition: after.and(x.below(cut)), so_far: x.below(cut) });
                cases.push(Case { condition: x.equals(cut), so_far: x.at_most(cut) });
                after = cut.compare(Relation::Lt, &x);
            }
            cases.push(Case { condition: x.above(&cuts[cuts.len() - 1]), so_far: Formula::Truth(true) });
            cases.retain(|case| !prover.holds(&given, &!case.condition.clone()));
            splits.extend((cases.len() > 1).then_some(cases));
        }
    }
    splits
}

fn no_split() -> GaveUp {
    GaveUp::stuck("cases on a parameter do not help")
}

pub(crate) fn by_cases(context: Context, goal: &Goal) -> Search<Solution> {
    let attempt = |cases: Vec<Case>| -> Search<Solution> {
        let (mut prover, mut lemmas, mut derivation) = (Prover::new(context), Vec::new(), Vec::new());
        for Case { condition, .. } in cases {
            let part = goal.clone().supposing(&condition);
            let solution = prove(context.as_subgoal(), &part)?;
            lemmas.push(prover.import(&part, solution.proof)?);
            derivation.push(Block::section(prose!["Case ", condition, "."], solution.derivation));
        }
        Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
    };
    splits(&mut Prover::new(context), goal).into_iter().find_map(|cases| attempt(cases).ok()).ok_or_else(no_split)
}

/// A guess from the value in each case. It is one formula if that will do for all.
pub(super) fn closed_form(context: Context, term: &Term, range: &Range) -> Search<Term> {
    let mut prover = Prover::new(context);
    let splits = splits(&mut prover, &Goal { claim: term.equals(term), range: range.clone() });
    let attempt = |cases: Vec<Case>| {
        let mut values = Vec::new();
        for case in cases {
            let given = range.formula().and(case.condition);
            values.push((Reduction::new(&mut prover, given.clone()).value(term).ok()?, given, case.so_far));
        }
        let mut fits = |form: &Term, (value, given, _): &(Term, Formula, Formula)| {
            context.theory.guarded(&form.equals(value)).is_ok_and(|equal| prover.holds(given, &equal))
        };
        if let Some((form, ..)) = values.iter().find(|(form, ..)| values.iter().all(|case| fits(form, case))) {
            return Some(form.clone());
        }
        let (mut form, ..) = values.pop()?;
        for case in values.into_iter().rev() {
            if !fits(&form, &case) {
                form = Term::conditional(case.2, case.0, form);
            }
        }
        Some(form)
    };
    splits.into_iter().find_map(attempt).ok_or_else(no_split)
}
