//! The limit of a recurrence: by its closed form, by monotone convergence, or by contraction.

use itertools::Itertools;

use super::{End, Found, Need, Study, Told, stuck};
use crate::algebra::{Number, Poly};
use crate::kernel::{Atom, Axiom, Goal, Point};
use crate::logic::{Builtin, Fate, Formula, Name, Term, fresh_name};
use crate::solver::samples::estimate::Estimator;
use crate::solver::tail::{Late, Tail};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Lemma, Phase, Prover, Search};

/// What the search for a closed form, or one estimate, may spend.
const STEPS: u64 = 5_000_000;
/// An interval is tested at so many points before it is proved to serve.
const SAMPLES: i64 = 16;
/// The latest index from which the terms are confined to an interval.
const LATEST_START: i64 = 6;

fn abs(term: Term) -> Term {
    Term::call(Builtin::Abs, [term])
}

fn replaced(term: &Term, new: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
    new(term).unwrap_or_else(|| term.map_children(&mut |child| replaced(child, new)))
}

fn is_recurrent(study: &Study, term: &Term) -> bool {
    let function = |name| study.prover.context.theory.function(name);
    matches!(term, Term::Apply(call) if study.varies(term) && function(&call.name).is_some_and(|f| f.index.is_some()))
}

pub(super) fn by_solving(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    if study.tail.sequence(term).series().is_some() || !term.contains(|x| is_recurrent(study, x)) {
        return Err(stuck());
    }
    // Where the limit of the recurrence is supposed, the limit laws do the rest.
    let is_known = |x: &Term| matches!(study.memo.get(&(x.clone(), Need::Value)), Some(Some(_)));
    if study.tail.given.contains(Term::is_limit) && term.contains(|x| is_recurrent(study, x) && is_known(x)) {
        return Err(stuck());
    }
    let (from, given, form) = (0..=2)
        .find_map(|from| {
            let first = study.prover.context.theory.domain(&term.replace(&study.tail.index, from).integer()).ok()?;
            let given = (study.prover.truth(&first) != Some(false)).then(|| study.tail.beyond(from, &[]))?;
            let range = Goal::under(&given, &term.equals(term)).range;
            let form = study.prover.context.lend(STEPS, |context| context.simplify(term, &range)).ok()?;
            (!form.contains(|x| is_recurrent(study, x))).then_some((from, given, form))
        })
        .ok_or_else(stuck)?;
    let (found, claim) = (study.told(&form, need)?, term.equals(&form));
    let (lemma, _) = study.prover.solve(&given, &claim, Phase::Induct)?;
    let equal = study.tail.late(study.prover, &claim, &from.into(), &[], &lemma)?;
    let found = study.same(term, &form, found, &equal)?;
    study.tell(term, found.clone(), |study| {
        let lead = Block::Paragraph(prose!["Solve the recurrence: for ", study.tail.n().at_least(from), ","]);
        let before = [vec![lead, study.prover.display(&given, &claim, &[lemma])], found.working].concat();
        Ok(Told { before, reason: prose!["So "] })
    })
}

/// A sequence in which each term is one function of the term before.
struct Iteration {
    term: Term,
    /// The function, of `letter`.
    map: Term,
    letter: Name,
    fixed_points: Vec<Number>,
}

/// An interval, which may lack an end.
type Bounds = [Option<Number>; 2];

fn within(term: &Term, [low, high]: &Bounds) -> Formula {
    let low = low.iter().map(|low| Term::from(low).at_most(term));
    Formula::all(low.chain(high.iter().map(|high| term.at_most(Term::from(high)))))
}

fn samples([low, high]: &Bounds) -> Vec<Number> {
    let low = low.clone().unwrap_or_else(|| high.clone().unwrap_or_else(Number::zero) - Number::from(SAMPLES));
    let step = high.as_ref().map_or_else(Number::one, |high| (high - &low) / Number::from(SAMPLES));
    (0..=SAMPLES).map(|k| &low + &step * Number::from(k)).collect()
}

/// The ends of a short interval that holds the value.
fn estimate(prover: &Prover, term: &Term) -> Option<[Number; 2]> {
    let value = Estimator::new(&mut prover.context.evaluator(STEPS), 40).value(term, &Point::new()).ok()?;
    Some([value.low, value.high])
}

/// The roots of degree 1 or 2, and perhaps some that only a conjugate has.
fn roots(prover: &mut Prover, term: &Term, letter: &Name) -> Search<Vec<Number>> {
    let (mut poly, x) = (prover.poly(term)?, prover.variable(letter));
    loop {
        poly = prover.quotient(&poly)?.numerator;
        let Some(other) = poly.variables().into_iter().filter(|&var| var != x).max() else { break };
        let Atom::Call(Builtin::Sqrt, inner) = prover.atom(other) else { return Err(stuck()) };
        let mut parts = [Poly::zero(), Poly::zero()];
        for (k, coefficient) in (0_u32..).zip(poly.coefficients_in(other)) {
            let part = &mut parts[k as usize % 2];
            *part = &*part + &(coefficient * &inner[0].pow(k / 2));
        }
        poly = parts[0].pow(2) - parts[1].pow(2) * &inner[0];
    }
    let mut roots = Vec::new();
    for factor in if poly.is_zero() { Vec::new() } else { poly.factor().factors } {
        match &factor.base.coefficients_in(x).iter().map(Poly::constant_term).collect_vec()[..] {
            [b, a] => roots.push(-(b / a)),
            [c, b, a] => {
                let middle = -(b / a) / Number::from(2);
                let square = middle.pow(2) - c / a;
                let root = square.as_rational().filter(|square| square.sign().is_ge()).and_then(Number::sqrt);
                roots.extend(root.into_iter().flat_map(|root| [&middle - &root, &middle + &root]));
            }
            _ => {}
        }
    }
    Ok(roots)
}

impl Iteration {
    fn of(study: &mut Study, term: &Term) -> Search<Self> {
        let Term::Apply(call) = term.replace(&study.tail.index, study.tail.n() + 1) else { return Err(stuck()) };
        let body = study.prover.clause_within(&study.tail.beyond(LATEST_START, &[]), &call).ok_or_else(stuck)?;
        let letter = fresh_name("t", &study.tail.given.and(term.equals(0)).free_variables());
        let (own, body) = (study.prover.poly(term)?, study.prover.inline(&body));
        let is_own =
            |prover: &mut Prover, x: &Term| matches!(x, Term::Apply(_)) && prover.poly(x).is_ok_and(|x| x == own);
        let map = replaced(&body, &mut |x| is_own(study.prover, x).then(|| (&letter).into()));
        if map.free_variables().iter().any(|name| *name != letter) {
            return Err(stuck());
        }
        let gap = &map - Term::from(&letter);
        let mut fixed_points = roots(study.prover, &gap, &letter)?;
        fixed_points.retain(|x| {
            estimate(study.prover, &gap.replace(&letter, x)).is_some_and(|[a, b]| a.sign().is_le() && b.sign().is_ge())
        });
        Ok(Self { term: term.clone(), map, letter, fixed_points })
    }

    fn at(&self, term: impl Into<Term>) -> Term {
        self.map.replace(&self.letter, term)
    }

    /// Short numbers on either side of a term, or the term itself if it is exact.
    fn around(&self, study: &Study, k: i64) -> Option<[Number; 2]> {
        let [low, high] = estimate(study.prover, &self.term.replace(&study.tail.index, k))?;
        let down = |x: Number| Number::from((x * Number::from(8)).floor()) / Number::from(8);
        Some(if low == high { [low, high] } else { [down(low), -down(-high)] })
    }

    /// Whether the map seems to keep the interval, and to meet the claim about its letter there.
    fn seems(&self, study: &Study, bounds: &Bounds, claim: &Formula) -> bool {
        let claim = within(&self.map, bounds).and(claim.clone());
        samples(bounds).iter().all(|x| {
            let claim = claim.replace(&self.letter, x);
            let mut evaluator = study.prover.context.evaluator(STEPS);
            Estimator::new(&mut evaluator, 40).holds(&claim, &Point::new()) == Ok(true)
        })
    }

    /// That the terms stay in the interval from `start` on, and so meet a claim that holds there.
    fn confined(&self, study: &mut Study, start: i64, bounds: &Bounds, claim: &Formula) -> Search<Confined> {
        let (given, inside) = (study.tail.beyond(start, &[]), within(&self.term, bounds));
        let range = within(&(&self.letter).into(), bounds);
        let (law, _) = study.prover.solve(&range, claim, Phase::Decide)?;
        let (induction, _) = study.prover.subgoal(&Goal::under(&given, &inside))?;
        let next = self.term.replace(&study.tail.index, study.tail.n() + 1);
        let lemmas = [induction.clone(), study.prover.axiom(Axiom::Unfold(next.clone()))?];
        let known = inside.and(next.equals(self.at(&self.term)));
        let lemma = study.prover.prove(&given.implies(known.clone()), &lemmas)?;
        // The recurrence may need the bounds to be defined.
        study.prover.allow(lemma.clone(), [study.tail.index.clone()].into());
        let known = study.tail.late(study.prover, &known, &start.into(), &[], &lemma)?;
        let law_at_term = study.prover.at(&law, &self.letter, &self.term)?;
        let working = study.prover.working(|prover| {
            let (kept, first) = (within(&self.map, bounds), inside.replace(&study.tail.index, start));
            let stays = prover.solve(&range, &kept, Phase::Decide)?.0;
            let [kept, claim] = [prover.line(&range, &kept, &[stays])?, prover.line(&range, claim, &[law])?];
            let base = prover.at(&induction, &study.tail.index, start)?;
            let first = prover.line(&study.tail.given, &first, &[base])?;
            let (inside, from) = (prover.line(&given, &inside, &[induction])?, study.tail.n().at_least(start));
            Ok(vec![
                Block::Paragraph(prose!["Where ", &range, ", the step of the recurrence keeps to that interval:"]),
                Block::Line(kept),
                Block::Paragraph(prose![
                    "As ",
                    first,
                    ", induction gives ",
                    inside,
                    " for ",
                    from,
                    ". On the interval,"
                ]),
                Block::Line(claim),
            ])
        });
        Ok(Confined { known, law: law_at_term, working })
    }
}

struct Confined {
    /// That the term is in the interval, and the next is its image.
    known: Late,
    /// The claim at the term, if that is in the interval.
    law: Lemma,
    working: Derivation,
}

pub(super) fn by_fixed_point(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Apply(call) = term else { return Err(stuck()) };
    if !is_recurrent(study, term) || call.arguments.len() != 1 {
        return Err(stuck());
    }
    let (index, n) = (&call.arguments[0], study.tail.n());
    if *index != n {
        let whole = Term::Apply(crate::logic::Application { arguments: vec![n], ..(**call).clone() }.into());
        let (found, law) =
            (study.told(&whole, Need::Value)?, study.law("subsequence", &[("a", &whole), ("b", index)])?);
        let lemmas = [found.lemma, law, study.late(&index.integer())?.lemma, study.end_of(index, Need::Value)?.lemma];
        let part = study.found(term, found.end, &lemmas)?;
        return study.tell(term, part, |_| Ok(Told { before: found.working, reason: prose!["Along a subsequence, "] }));
    }
    let iteration = Iteration::of(study, term)?;
    let (map, letter) = (study.prover.poly(&iteration.map)?, study.prover.variable(&iteration.letter));
    if map.degree() <= 1 && map.variables().into_iter().all(|var| var == letter) {
        // A linear recurrence is better solved.
        return Err(stuck());
    }
    let mut tries = (0..=LATEST_START).cartesian_product([by_monotony, by_contraction]);
    tries.find_map(|(start, method)| method(study, &iteration, start).ok()).ok_or_else(stuck)
}

fn by_monotony(study: &mut Study, iteration: &Iteration, start: i64) -> Search<Found> {
    let (x, t) = (&iteration.term, Term::from(&iteration.letter));
    let [low, high] = iteration.around(study, start).ok_or_else(stuck)?;
    let rises = estimate(study.prover, &iteration.at(&low)).ok_or_else(stuck)?[0] >= low;
    let points = iteration.fixed_points.iter().cloned();
    let point = if rises { points.filter(|x| *x >= low).min() } else { points.filter(|x| *x <= high).max() };
    let bounds = if rises { [Some(low), point.clone()] } else { [point.clone(), Some(high)] };
    let claim = if rises { iteration.map.at_least(&t) } else { iteration.map.at_most(&t) };
    if !iteration.seems(study, &bounds, &claim) {
        return Err(stuck());
    }
    let Confined { known, law, working } = iteration.confined(study, start, &bounds, &claim)?;
    let (known, later, unit) = ([known], study.tail.n() + 1, Term::from(if rises { 1 } else { -1 }));
    let (next, rising) = (x.replace(&study.tail.index, &later), &unit * x);
    let mut lemmas = vec![study.by_logic(&rising.at_most(&unit * &next), &known, &[law])?.lemma];
    lemmas.extend([study.law("completeness", &[("a", &rising)])?, study.law("fate", &[("a", x)])?]);
    let (limit, signed) = (Term::from(study.tail.sequence(x)), Term::from(study.tail.sequence(&rising)));
    lemmas.push(study.law("limit-of-product", &[("a", &rising), ("b", &unit), ("x", &signed), ("y", &unit)])?);
    lemmas.push(study.law("limit-of-constant", &[("x", &unit)])?);
    let mut orders = Vec::new();
    for (end, is_low) in bounds.iter().zip([true, false]).filter_map(|(end, is_low)| Some((end.as_ref()?, is_low))) {
        let end = Term::from(end);
        let [a, b] = if is_low { [&end, x] } else { [x, &end] };
        orders.push(study.by_logic(&a.at_most(b), &known, &[])?.lemma);
        orders.push(study.law("limit-keeps-order", &[("a", a), ("b", b)])?);
        orders.push(study.law("limit-of-constant", &[("x", &end)])?);
    }
    lemmas.extend(orders);

    // A finite limit would be a fixed point in the interval.
    let supposed = study.tail.given.and(within(&t, &bounds)).and(study.tail.sequence(x).tends_to(&t));
    let (image, equal) = (iteration.at(x), study.by_logic(&next.equals(iteration.at(x)), &known, &[])?);
    let mut steps = vec![equal.lemma, study.late(&later.integer())?.lemma, study.end_of(&later, Need::Value)?.lemma];
    steps.push(study.law("subsequence", &[("a", x), ("b", &later)])?);
    steps.push(study.law("limit-of-equals", &[("a", &next), ("b", &image)])?);
    let mut inner = Study::new(study.prover, Tail { given: supposed.clone(), index: study.tail.index.clone() });
    let assumed = inner.found(x, End::Value(t.clone()), &[])?;
    inner.memo.insert((x.clone(), Need::Value), Some(assumed));
    let (value, tends) = inner.value_of(&image)?;
    let (range, equation) = (within(&t, &bounds), value.equals(&t));
    let only = point.as_ref().map_or_else(|| value.differs_from(&t), |point| t.equals(point));
    let premise = if point.is_some() { range.and(equation) } else { range.clone() };
    let (solved, _) = study.prover.solve(&premise, &only, Phase::Decide)?;
    steps.extend([tends, solved.clone()]);
    let outcome = if point.is_some() { only.clone() } else { Formula::Truth(false) };
    let fixed = study.prover.by_logic(&supposed.implies(outcome), &steps)?;
    lemmas.push(study.prover.at(&fixed, &iteration.letter, limit)?);

    let infinite = End::Fate(if rises { Fate::Infinity } else { Fate::MinusInfinity });
    let found = study.found(x, point.as_ref().map_or(infinite, |point| End::Value(point.into())), &lemmas)?;
    study.tell(x, found, |study| {
        let (line, moves) = (study.prover.line(&premise, &only, &[solved])?, if rises { "rises" } else { "falls" });
        let equation = iteration.map.equals(&t);
        let text = match point {
            Some(_) => prose!["and is bounded, and therefore converges. Its limit ", &t, " satisfies ", equation],
            None => prose!["for ever. A finite limit ", &t, " would satisfy ", equation],
        };
        let link = if point.is_some() { ", which on the interval means that " } else { ", but on the interval " };
        let sentence = Block::Paragraph(prose!["So the sequence ", moves, " ", text, link, line, "."]);
        Ok(Told { before: [working, vec![sentence]].concat(), reason: prose!["By monotone convergence, "] })
    })
}

fn by_contraction(study: &mut Study, iteration: &Iteration, start: i64) -> Search<Found> {
    let (x, t) = (&iteration.term, Term::from(&iteration.letter));
    let ends = [iteration.around(study, start), iteration.around(study, start + 1)];
    let ends = ends.into_iter().collect::<Option<Vec<_>>>().ok_or_else(stuck)?.concat();
    let point = iteration.fixed_points.iter().min_by_key(|point| (*point - &ends[2]).abs()).ok_or_else(stuck)?;
    let bounds = [ends.iter().chain([point]).min().cloned(), ends.iter().chain([point]).max().cloned()];
    let point = Term::from(point);
    let shrinks = |ratio: &Term| abs(&iteration.map - &point).at_most(ratio * abs(&t - &point));
    let mut ratios = [2, 3, 4, 10, 100].into_iter().map(|k| Term::from(k - 1) / k);
    let ratio = ratios.find(|ratio| iteration.seems(study, &bounds, &shrinks(ratio))).ok_or_else(stuck)?;
    let Confined { known, law, working } = iteration.confined(study, start, &bounds, &shrinks(&ratio))?;
    let (error, zero) = (x - &point, Term::from(0));
    let later = error.replace(&study.tail.index, study.tail.n() + 1);
    let same = study
        .prover
        .law([&later, &(iteration.at(x) - &point)], |[a, b]| a.equals(&b).implies(abs(a).equals(abs(b))))?;
    let lemmas = [
        study.by_logic(&abs(later).at_most(&ratio * abs(error.clone())), &[known], &[law, same])?.lemma,
        study.law("ratio-test", &[("a", &error), ("l", &zero), ("x", &ratio)])?,
        study.law("terms-vanish", &[("a", &error), ("l", &zero)])?,
        study.law("limit-of-constant", &[("x", &point)])?,
        study.law("limit-of-sum", &[("a", &error), ("b", &point), ("x", &zero), ("y", &point)])?,
    ];
    let found = study.found(x, End::Value(point.clone()), &lemmas)?;
    let reason = prose!["So each step shrinks the distance to ", point, " by a factor of ", ratio, " or less, and "];
    study.tell(x, found, |_| Ok(Told { before: working, reason }))
}
