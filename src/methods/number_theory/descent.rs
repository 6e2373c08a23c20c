//! Fermat's descent: a prime divides every unknown of a homogeneous equation, so its only solution is 0.

use itertools::Itertools;

use super::divisibility;
use crate::algebra::{Number, Poly, Var};
use crate::kernel::{Answer, Atom, Goal};
use crate::logic::{Domain, Formula, Relation, Substitution, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution, letter};

/// Each prime, with a modulus at which it may be seen to divide.
const MODULI: [(i64, i64); 9] = [(2, 2), (3, 3), (2, 4), (5, 5), (2, 8), (7, 7), (3, 9), (11, 11), (13, 13)];
/// How many tuples of remainders one step may look at.
const MAX_CASES: i64 = 700;

fn stuck() -> GaveUp {
    GaveUp::stuck("no descent was found")
}

/// Where `form` is 0, it is a multiple of `modulus`, and that makes the prime divide these unknowns.
struct Stage {
    form: Poly,
    modulus: i64,
    forced: Vec<Var>,
}

/// `form` without its multiples of `modulus`.
fn reduced(form: &Poly, modulus: i64) -> Poly {
    form.terms().iter().filter(|(_, c)| !(c / Number::from(modulus)).is_integer()).cloned().collect()
}

/// The unknowns that `p` divides wherever `modulus` divides the form.
fn forced(form: &Poly, p: i64, modulus: i64) -> Option<Vec<Var>> {
    let form = reduced(form, modulus);
    let unknowns = Some(form.variables()).filter(|all| modulus.pow(all.len() as u32) <= MAX_CASES)?;
    let sizes: Vec<_> = form.terms().iter().map(|(_, c)| Some(c.to_i64()? % modulus)).collect::<Option<_>>()?;
    let mut forced = unknowns.clone();
    for values in unknowns.iter().map(|_| 0..modulus).multi_cartesian_product() {
        let term = |((monomial, _), size): (&(crate::algebra::Monomial, Number), &i64)| {
            let factors =
                unknowns.iter().zip(&values).flat_map(|(&x, &value)| (0..monomial.degree_in(x)).map(move |_| value));
            factors.fold(*size, |product, value| product * value % modulus)
        };
        if form.terms().iter().zip(&sizes).map(term).sum::<i64>() % modulus == 0 {
            forced.retain(|x| unknowns.iter().zip(&values).any(|(y, value)| x == y && value % p == 0));
        }
    }
    Some(forced)
}

/// The stages by which `p` comes to divide every unknown.
fn stages(form: &Poly, p: i64) -> Option<Vec<Stage>> {
    let (mut form, mut left, mut stages) = (form.primitive(), form.variables(), Vec::new());
    while !left.is_empty() {
        let (modulus, forced) = MODULI.iter().filter(|(q, _)| *q == p).find_map(|&(_, modulus)| {
            let new = forced(&form, p, modulus)?.into_iter().filter(|x| left.contains(x)).collect_vec();
            (!new.is_empty()).then_some((modulus, new))
        })?;
        left.retain(|x| !forced.contains(x));
        let next = forced.iter().fold(form.clone(), |form, &x| form.substitute(x, &Poly::from(x).scale(&p.into())));
        stages.push(Stage { form: std::mem::replace(&mut form, next.primitive()), modulus, forced });
    }
    Some(stages)
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let (given, mut prover) = (goal.range.formula(), Prover::new(context));
    for premise in given.conjuncts().into_iter().chain([!goal.claim.clone()]) {
        let Formula::Compare(left, Relation::Eq, right) = &premise else { continue };
        let is_whole = |name: &crate::logic::Name| goal.range.domain(name).is_some_and(|x| x != Domain::Real);
        let letters = premise.free_variables();
        // Where two terms are said to differ, counting the factors of a prime reads better.
        let fewest = if premise == !goal.claim.clone() { 3 } else { 2 };
        if !(fewest..=4).contains(&letters.len()) || !letters.iter().all(is_whole) {
            continue;
        }
        let form = prover.poly(&(left - right))?;
        let is_form = form.terms().iter().all(|(monomial, c)| monomial.degree() == form.degree() && c.is_integer())
            && form.variables().into_iter().all(|x| matches!(prover.atom(x), Atom::Variable(_)));
        if !is_form || !(2..=8).contains(&form.degree()) {
            continue;
        }
        let descents = MODULI.iter().map(|&(p, _)| p).unique().filter_map(|p| Some((p, stages(&form, p)?)));
        let widest = |(_, stages): &(i64, Vec<Stage>)| stages.iter().map(|stage| stage.modulus).max();
        let Some((p, stages)) = descents.min_by_key(widest) else { continue };
        let trivial = Formula::all(form.variables().into_iter().map(|x| prover.atom_term(x).equals(0)));
        let statement = given.and(premise.implies(trivial.clone())).implies(goal.claim.clone());
        let Some(rest) = prover.briefly(&statement, &[])? else { continue };
        let (lemma, mut derivation) = descend(&mut prover, &form, &premise, p, &stages)?;
        let against = if premise == !goal.claim.clone() { ", which the conditions rule out." } else { "." };
        derivation.push(Block::Paragraph(prose!["So the only solution has ", trivial, against]));
        let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &[lemma, rest])?;
        return Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation });
    }
    Err(stuck())
}

/// The form as an equation with no minus sign.
fn balanced(prover: &Prover, form: &Poly) -> Formula {
    let positive: Poly = form.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned().collect();
    prover.term(&positive).equals(prover.term(&(&positive - form)))
}

/// That integers which satisfy the equation are all 0.
fn descend(
    prover: &mut Prover,
    form: &Poly,
    equation: &Formula,
    p: i64,
    stages: &[Stage],
) -> Search<(Lemma, Derivation)> {
    let unknowns = form.variables().into_iter().map(|x| prover.atom_term(x)).collect_vec();
    let integers = |values: &[Term]| Formula::all(values.iter().map(Term::integer));
    let (given, mut with) = (integers(&unknowns).and(equation.clone()), Substitution::new());
    let mut derivation = vec![Block::Paragraph(prose![
        "Use descent. Suppose that ",
        equation,
        " has a solution in integers that are not all 0, and take one with the least sum of squares."
    ])];
    let mut lemmas = Vec::new();
    for Stage { form, modulus, forced } in stages {
        let letters = forced.iter().map(|&x| prover.atom_term(x)).collect_vec();
        let divides = |d: i64, x: &Term| Formula::Divides(d.into(), x.clone());
        let is_negative = reduced(form, *modulus).terms().iter().all(|(_, c)| c.sign().is_lt());
        let (known, form) = (balanced(prover, form), &if is_negative { -form } else { form.clone() });
        let multiple = divides(*modulus, &prover.term(&reduced(form, *modulus)));
        let (scope, claim) =
            (integers(&unknowns).and(known.clone()), Formula::all(letters.iter().map(|x| divides(p, x))));
        let own = multiple.free_variables().into_iter().map(Term::Variable).collect_vec();
        let part = Goal::under(&integers(&own).and(multiple.clone()), &claim);
        let Solution { proof, derivation: table, .. } = divisibility::prove(prover.context, &part)?;
        let quotient = prover.term(&(reduced(form, *modulus) - form).scale(&Number::from(*modulus).inverse()));
        let exact = prover.term(&reduced(form, *modulus)) / *modulus;
        let hints = [
            prover.import(&part, proof)?,
            prover.axiom(crate::kernel::Axiom::Integer(quotient.clone()))?,
            prover.prove(&known.implies(exact.equals(&quotient)), &[])?,
            prover.rewrite(&exact, &quotient, Term::integer)?,
        ];
        let stage = prover.by_logic(&scope.implies(claim.clone()), &hints)?;
        lemmas.push(prover.instance(&stage, &with)?);
        lemmas.push(prover.prove(&equation.implies(known.substitute(&with)), &[])?);
        derivation.extend(prover.working(|prover| {
            let [first, second] = [&multiple, &claim].map(|formula| prover.line(&scope, formula, &hints));
            let renamed = Prose::list(letters.iter().map(|x| prose![Term::from(p) * x, " for ", x]), "and");
            let text =
                prose!["From ", &known, " we get ", first?, ", and so ", second?, ". Write ", renamed, ", and cancel."];
            Ok(vec![Block::Paragraph(text), Block::Routine(table)])
        }));
        with.extend(letters.iter().flat_map(|x| x.free_variables().into_iter().map(move |name| (name, x / p))));
    }
    let size = |values: &[Term]| Term::add_all(values.iter().map(|x| x.pow(2)));
    let letters = (0..unknowns.len()).map(|place| Term::Variable(letter(place))).collect_vec();
    let smaller = unknowns.iter().map(|x| x / p).collect_vec();
    let vanish = |values: &[Term]| Formula::all(values.iter().map(|x| x.equals(0)));
    let (measure, less) = (size(&unknowns), size(&smaller));
    lemmas.extend([
        prover.law_in_letters(&integers(&letters).implies(size(&letters).natural()), &smaller.iter().collect_vec())?,
        prover.prove(&equation.implies(equation.substitute(&with)), &[])?,
        prover.law([&less], |[x]| {
            let whole = &x * (p * p);
            x.at_least(0).and(whole.differs_from(0)).implies(x.below(whole).and(x.differs_from(0)))
        })?,
    ]);
    let least = given.implies(measure.equals(0));
    let least = prover.with(Effort::OPAQUE, |prover| prover.descend(&least, &measure, &[with], &lemmas))?;
    let zero =
        prover.law_in_letters(&size(&letters).equals(0).implies(vanish(&letters)), &unknowns.iter().collect_vec())?;
    derivation.push(Block::Paragraph(prose![
        format!("That gives the first equation again, with each unknown divided by {p}. This solution is smaller, which cannot be.")
    ]));
    Ok((prover.by_logic(&given.implies(vanish(&unknowns)), &[least, zero])?, derivation))
}
