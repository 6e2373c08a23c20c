//! A comparison of products of roots, in any number of variables, from that of their powers.

use num_integer::Integer;

use super::atoms::{Radical, power, reduced};
use super::explain::power_name;
use crate::algebra::Poly;
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution, letter};

const MAX_ORDER: u32 = 30;

/// Two numbers compare as their powers do, if the order is odd or neither is negative.
fn law(prover: &mut Prover, order: u32, relation: Relation, sides: [&Term; 2]) -> Search<Lemma> {
    let ([a, b], n) = ([0, 1].map(|place| Term::from(&letter(place))), i64::from(order));
    let mut facts = Vec::new();
    for (x, y) in [(a.clone(), b.clone()), (-a.clone(), -b.clone())] {
        for (x, y) in [(x.clone(), y.clone()), (y.clone(), x.clone()), (0.into(), x), (0.into(), y)] {
            facts.push(prover.fact("power-grows-with-base", [("n", n.into()), ("x", x), ("y", y)])?);
        }
    }
    let signs = Formula::all([&a, &b].into_iter().filter(|_| n % 2 == 0).map(|x| x.at_least(0)));
    let law = signs.and(a.pow(n).compare(relation, b.pow(n))).implies(a.compare(relation, &b));
    let general = prover.prove(&law, &facts)?;
    prover.instance(&general, &[(letter(0), sides[0].clone()), (letter(1), sides[1].clone())].into())
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let stuck = || GaveUp::stuck("a power of each side does not take out the roots");
    let Formula::Compare(left, relation, right) = &goal.claim else { return Err(stuck()) };
    if !goal.claim.contains(|term| matches!(term, Term::Call(Builtin::Root, _))) {
        return Err(stuck());
    }
    let (mut prover, mut order) = (Prover::new(context), 1);
    let sides = [prover.poly(left)?, prover.poly(right)?];
    for side in &sides {
        for radical in side.variables().into_iter().filter_map(|var| Radical::of(&prover, var)) {
            order = Some(order.lcm(&radical.order))
                .filter(|&n| n <= MAX_ORDER && side.terms().len() == 1)
                .ok_or_else(stuck)?;
        }
    }
    if order == 1 {
        return Err(stuck());
    }
    let mut raise = |side: &Poly, written: &Term| match Radical::outermost(&prover, side) {
        None => Ok(written.pow(i64::from(order))),
        Some(_) => power(&mut prover, side, order).and_then(|x| reduced(&mut prover, &x)).map(|x| prover.factored(&x)),
    };
    let raised = [raise(&sides[0], left)?, raise(&sides[1], right)?];
    let (given, mut lemmas) = (context.theory.duties(goal)?.hypothesis, Vec::new());
    let signs = Formula::all([left, right].into_iter().filter(|_| order % 2 == 0).map(|side| side.at_least(0)));
    let powers =
        [(left, &raised[0]), (right, &raised[1])].map(|(side, value)| side.pow(i64::from(order)).equals(value));
    for fact in signs.conjuncts().into_iter().chain(powers.clone()) {
        lemmas.push(prover.prove(&given.implies(fact), &[])?);
    }
    let lead = if order % 2 == 0 { "Neither side is negative, so compare" } else { "Compare" };
    let mut derivation = vec![Block::Paragraph(prose![format!("{lead} the {}s of the sides:", power_name(order))])];
    for equation in powers.iter().filter(|x| !matches!(x, Formula::Compare(a, _, b) if a == b)) {
        derivation.push(prover.display(&given, equation, &lemmas));
    }
    let simpler = raised[0].compare(*relation, &raised[1]);
    if prover.normaliser.prop(&simpler)? == crate::kernel::Prop::TRUE {
        derivation.push(Block::Paragraph(prose!["So ", &goal.claim, "."]));
    } else {
        let (lemma, working) = prover.subgoal(&goal.with_claim(simpler.clone()))?;
        lemmas.push(lemma);
        derivation.push(Block::section(prose!["It remains to show that ", simpler, "."], working));
    }
    let compared = left.pow(i64::from(order)).compare(*relation, right.pow(i64::from(order)));
    let compared = prover.by_logic(&given.implies(signs.and(compared)), &lemmas)?;
    let lemmas = [compared, law(&mut prover, order, *relation, [left, right])?];
    let claim = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[claim])?, derivation })
}
