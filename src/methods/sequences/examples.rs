//! Particular sequences that seem to meet the assumptions: simple formulas, and those that the assumptions suggest.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Breadth;
use super::recurrence::{Recurrence, given_values};
use crate::algebra::{Number, Poly};
use crate::kernel::{Atom, Goal, INDEX, Theory};
use crate::logic::{Builtin, Content, Domain, Formula, Name, Problem, Range, Relation, Substitution, Term, Variable};
use crate::solver::matching::atoms;
use crate::solver::samples::{Grid, Sampler};
use crate::solver::{Context, Prover};

pub(super) const STEPS: u64 = 100_000;
/// At how many points an example is tried against an assumption, for each variable.
const POINTS: usize = 10;
/// The last index at which an assumption may fix a first term.
const LAST_FIRST: i64 = 50;
const MAX_HINTS: usize = 4;

pub(super) struct Candidate {
    pub terms: Substitution,
    pub problem: Problem,
}

/// A bound on one term.
#[derive(PartialEq)]
pub(super) struct First {
    pub index: i64,
    value: Number,
}

impl First {
    /// The arithmetic progression through it.
    pub fn line(&self, step: &Number) -> Term {
        let rest = &self.value - step * Number::from(self.index);
        let slope = match step.sign().is_lt() {
            true => -(Term::from(&step.abs()) * Term::variable(INDEX)),
            false => Term::from(step) * Term::variable(INDEX),
        };
        if step.is_zero() { (&rest).into() } else { slope + &rest }
    }
}

/// What the assumptions would say of one sequence if they were equations.
#[derive(Default)]
pub(super) struct Hints {
    pub firsts: Vec<First>,
    /// Differences between neighbours.
    pub steps: Vec<Number>,
    /// The term at n, with how far it looks back.
    formulas: Vec<(Term, i64)>,
}

impl Hints {
    /// `fixed` gives values to the parameters.
    pub fn read(context: Context, name: &Name, fixed: &Substitution) -> Self {
        let (mut hints, mut prover) = (Self::default(), Prover::new(context));
        let is_whole = context.theory.problem.sequences[name].domain != Domain::Real;
        for place in context.theory.setting(context.statement).assumptions {
            let Ok(Content::Assume { claim, .. }) = &context.theory.problem.statements[place].content else { continue };
            let fix =
                |term: Term| fixed.iter().fold(term, |term, (name, value)| term.swap(&Term::constant(name), value));
            for literal in claim.map_terms(&mut |term| fix(prover.inline(term))).literals() {
                let Formula::Compare(left, relation, right) = literal else { continue };
                let gap =
                    i64::from(is_whole) * (i64::from(*relation == Relation::Gt) - i64::from(*relation == Relation::Lt));
                hints.note(&mut prover, name, &(left - right - gap));
            }
        }
        hints.firsts.truncate(MAX_HINTS);
        hints.formulas.truncate(MAX_HINTS);
        hints.steps = hints.steps.iter().cloned().sorted().dedup().take(MAX_HINTS).collect();
        hints
    }

    /// Solves `difference = 0` for its latest term.
    fn note(&mut self, prover: &mut Prover, name: &Name, difference: &Term) -> Option<()> {
        let variable = difference.free_variables().into_iter().at_most_one().ok()?;
        let at = |term: &Term, value: Term| variable.as_ref().map_or(term.clone(), |v| term.replace(v, value));
        let mut offsets = Vec::new();
        for atom in atoms(&difference.integer()) {
            let Term::Apply(call) = atom else { continue };
            offsets.push((call.name == *name).then(|| prover.poly(&at(&call.arguments[0], 0.into())).ok()?.to_i64())??);
        }
        let (earliest, latest) =
            offsets.into_iter().minmax().into_option().filter(|(_, last)| last.abs() <= LAST_FIRST)?;
        let n = Term::variable(INDEX);
        let index = if variable.is_some() { n.clone() } else { latest.into() };
        let poly = prover.poly(&at(difference, &n - latest)).ok()?;
        let unknown = Atom::Apply(name.clone(), vec![prover.poly(&index).ok()?]);
        let [rest, factor] = &poly.coefficients_in(prover.normaliser.var(unknown))[..] else { return None };
        let value = rest.scale(&-factor.as_constant()?.inverse());
        if variable.is_none() {
            self.firsts.push(First { index: latest, value: value.as_constant()? });
        } else {
            let step: Poly = &value - prover.poly(&Term::apply(name, n - 1)).ok()?;
            match step.as_constant() {
                Some(step) => self.steps.push(step),
                None => self.formulas.push((prover.term(&value), latest.checked_sub(earliest)?.min(LAST_FIRST))),
            }
        }
        Some(())
    }

    /// `tail`, after the first terms. Those below `start` that no assumption speaks of are `filler`.
    fn with_firsts(&self, tail: Term, start: i64, filler: i64) -> Term {
        let n = Term::variable(INDEX);
        let start = start + self.firsts.iter().map(|first| first.index).min().unwrap_or(0);
        let is_given = |index: i64| self.firsts.iter().any(|first| first.index == index);
        let is_recursive = tail.contains(|part| matches!(part, Term::Apply(_)));
        let tail = match is_recursive && !(0..start).all(is_given) {
            true => Term::conditional(n.below(start), filler.into(), tail),
            false => tail,
        };
        let firsts = self.firsts.iter().unique_by(|first| first.index).collect_vec().into_iter().rev();
        firsts.fold(tail, |rest, first| Term::conditional(n.equals(first.index), (&first.value).into(), rest))
    }

    /// General terms, the likeliest first.
    fn terms(&self, is_whole: bool) -> Vec<Term> {
        let (n, half) = (Term::variable(INDEX), Number::from(2).inverse());
        let mut slacks = [0, 1, -1].map(Number::from).to_vec();
        slacks.extend([half.clone(), -half].into_iter().filter(|_| !is_whole));
        slacks.push(4.into());
        let origin = [First { index: 0, value: 0.into() }, First { index: 0, value: 1.into() }];
        let zero = [Number::zero()];
        let firsts = if self.firsts.is_empty() { &origin[..] } else { &self.firsts };
        let steps = if self.steps.is_empty() { &zero[..] } else { &self.steps };
        let mut terms = Vec::new();
        for ((formula, back), slack) in self.formulas.iter().cartesian_product(&slacks) {
            terms.extend((*back == 0).then(|| formula + slack));
            terms.extend([1, 0, 3].map(|filler| self.with_firsts(formula + slack, *back, filler)));
        }
        let mut lines = Vec::new();
        for (lift, slack, first, step) in itertools::iproduct!(&slacks, &slacks, firsts, steps) {
            lines.push(First { index: first.index, value: &first.value + lift }.line(&(step + slack)));
        }
        let sign = Term::from(-1).pow(&n);
        let mut shapes =
            vec![sign.clone(), n.pow(2), Term::call(Builtin::Mod, [n.clone(), 2.into()]), Term::from(2).pow(&n)];
        shapes.extend([&sign * &n, &n + &sign]);
        let fractions = [Term::from(1) / (&n + 1), &n / (&n + 1), sign / 2, Term::from(1) / 10, Term::from(9) / 10];
        shapes.extend(fractions.into_iter().filter(|_| !is_whole));
        let (near, far) = lines.split_at(lines.len().min(2 * slacks.len()));
        let plain = [near, &shapes, far].concat();
        let started = plain.iter().map(|tail| self.with_firsts(tail.clone(), 0, 0));
        let jumps = itertools::iproduct!(near, [1, 2, 3], [1, -1, 5])
            .map(|(line, at, jump)| Term::conditional(n.at_most(at), line.clone(), line + jump));
        terms.into_iter().interleave(plain.iter().cloned()).chain(started).chain(jumps).unique().collect()
    }
}

/// The sequences that a recurrence suggests: its closed form, which also serves before the given terms, and those
/// with a large or a small number wherever it leaves a term free.
fn by_recurrence(context: Context, name: &Name) -> Vec<Term> {
    let (mut prover, n, mut terms) = (Prover::new(context), Term::variable(INDEX), Vec::new());
    for recurrence in Recurrence::all(&mut prover).iter().filter(|recurrence| recurrence.sequence == *name) {
        let is_particular = |form: &Term| !form.contains(|part| matches!(part, Term::Apply(_)));
        terms.extend(recurrence.closed_form(&mut prover).map(|(form, _)| form).filter(is_particular));
        let (values, tail) = (given_values(&mut prover, name), recurrence.at(&mut prover, &n));
        for filler in [0, 1, 1_000_000, -1_000_000] {
            let rest = Term::conditional(n.below(recurrence.start + recurrence.order), filler.into(), tail.clone());
            let early = values.iter().filter(|(at, _)| *at < recurrence.start + recurrence.order);
            let term = early.rfold(rest, |rest, (at, value)| Term::conditional(n.equals(*at), value.clone(), rest));
            terms.push(term);
        }
    }
    terms
}

fn seems_to_meet(problem: &Problem, demands: &[Goal]) -> bool {
    let theory = Theory::new(problem);
    demands.iter().rev().all(|Goal { claim, range }| {
        let count = POINTS * range.variables.len().pow(2).max(1);
        Sampler::new(&theory, range, STEPS).counterexample(claim, count).is_none()
    })
}

/// The candidates that meet every demand at its first points.
pub(super) fn meeting(context: Context<'_>, breadth: Breadth) -> impl Iterator<Item = Candidate> {
    let Context { theory, statement, .. } = context;
    let names = theory.setting(statement).sequences;
    let kind = move |name: &Name| theory.problem.sequences[name];
    let variable = |name: &Name| Variable {
        name: name.clone(),
        domain: if kind(name).is_indexed { Domain::Natural } else { kind(name).domain },
    };
    let grid = Grid::new(
        &Range { variables: names.iter().map(variable).collect(), conditions: Vec::new() },
        &mut context.evaluator(0),
    );
    let (demands, mut lists) = (theory.demands(statement).unwrap_or_default(), FxHashMap::default());
    grid.ascending().take(breadth.candidates()).take_while(move |_| !context.has_stopped()).filter_map(move |ranks| {
        let fixed = grid.point(&ranks).into_iter().filter(|(name, _)| !kind(name).is_indexed);
        let fixed: Substitution = fixed.map(|(name, value)| (name, (&value).into())).collect();
        let mut terms = fixed.clone();
        for (name, rank) in names.iter().zip(ranks).filter(|(name, _)| kind(name).is_indexed) {
            let list = || {
                let likely = Hints::read(context, name, &fixed).terms(kind(name).domain != Domain::Real);
                let solved = matches!(breadth, Breadth::Thorough).then(|| by_recurrence(context, name));
                solved.into_iter().flatten().chain(likely).collect_vec()
            };
            terms.insert(
                name.clone(),
                lists.entry((name.clone(), fixed.clone())).or_insert_with(list).get(rank)?.clone(),
            );
        }
        let problem = theory.exemplified(statement, &terms).ok()?;
        seems_to_meet(&problem, &demands).then_some(Candidate { terms, problem })
    })
}
