//! Puts something simpler in place of a term of the claim.

use itertools::Itertools;

use super::{conclude, inapplicable};
use crate::algebra::{Number, Poly};
use crate::kernel::{Axiom, Goal};
use crate::logic::{Builtin, Formula, Property, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Lemma, Prover, Search, Solution};

/// The goal from `claim` with `new` in place of `old`, given a lemma that the two are equal.
fn replacing(
    mut prover: Prover,
    goal: &Goal,
    claim: &Formula,
    [old, new]: [&Term; 2],
    (equation, opening): (Lemma, Derivation),
) -> Search<Solution> {
    let with = |value: &Term| claim.map_terms(&mut |term| term.swap(old, value));
    let rest = goal.with_claim(with(new));
    let (lemma, working) = prover.subgoal(&rest)?;
    let lemmas = [equation, lemma, prover.rewrite(old, new, with)?];
    let then = vec![Block::Paragraph(prose!["So the claim comes to this:"]), Block::Aim(rest.claim)];
    conclude(prover, goal, &lemmas, [opening, then, working].concat())
}

/// A sum, a product or a recurrence, by its closed form.
pub(crate) fn closed_form(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
    for atom in atoms(&claim).iter().filter(|atom| matches!(atom, Term::Series(_) | Term::Apply(_))) {
        let Ok(form) = context.simplify(atom, &goal.range) else { continue };
        let equation = goal.with_claim(atom.equals(&form));
        let Ok((lemma, working)) = prover.subgoal(&equation) else { continue };
        let opening = vec![Block::Paragraph(prose!["In closed form, ", equation.claim, "."]), Block::Routine(working)];
        return replacing(prover, goal, &claim, [atom, &form], (lemma, opening));
    }
    Err(inapplicable())
}

/// The same in a condition.
pub(crate) fn closed_condition(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, conditions) = (Prover::new(context), Formula::all(goal.range.conditions.iter().cloned()));
    let conditions = conditions.map_terms(&mut |term| prover.write_out(term));
    let is_open = |part: &Term| matches!(part, Term::Series(_) | Term::Apply(_));
    let mut plain = goal.range.clone();
    plain.conditions = conditions.conjuncts().into_iter().filter(|condition| !condition.contains(is_open)).collect();
    for atom in atoms(&conditions).iter().filter(|atom| is_open(atom)) {
        let Ok(form) = context.simplify(atom, &plain) else { continue };
        let equation = Goal { claim: atom.equals(&form), range: plain.clone() };
        let Ok((equal, working)) = prover.subgoal(&equation) else { continue };
        let with = |value: &Term| conditions.map_terms(&mut |term| term.swap(atom, value));
        let mut rest = goal.clone();
        rest.range.conditions = with(&form).conjuncts();
        let (lemma, then) = prover.subgoal(&rest)?;
        let lemmas = [equal, lemma, prover.rewrite(atom, &form, with)?];
        let opening = vec![Block::Paragraph(prose!["In closed form, ", equation.claim, "."]), Block::Routine(working)];
        return conclude(prover, goal, &lemmas, [opening, then].concat());
    }
    Err(inapplicable())
}

/// A call, by the clause that defines it, with the floors and ceilings in that worked out.
pub(crate) fn unfold(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, given) = (Prover::new(context), goal.range.formula());
    let (claim, mut lemmas, mut equations) =
        (goal.claim.map_terms(&mut |term| prover.write_out(term)), Vec::new(), Vec::new());
    for atom in atoms(&claim) {
        let Term::Apply(call) = &atom else { continue };
        let Some((function, values)) = context.theory.instantiate(call) else { continue };
        for case in &function.cases {
            let mut body = case.body.substitute(&values);
            let roundings = atoms(&body.integer()).into_iter().filter_map(|part| match &part {
                Term::Call(Builtin::Floor | Builtin::Ceil, inside) => Some((part.clone(), inside[0].clone())),
                _ => None,
            });
            let (mut steps, written) = (vec![prover.axiom(Axiom::Unfold(atom.clone()))?], body.clone());
            for (rounded, inside) in roundings.collect_vec() {
                let poly = prover.poly(&inside)?;
                let constant = poly.constant_term();
                let whole = match rounded {
                    Term::Call(Builtin::Floor, _) => constant.floor(),
                    _ => -(-&constant).floor(),
                };
                let value = prover.term(&(poly + Poly::from(Number::from(whole) - constant)));
                let Some(exact) = prover.attempt(&given, &rounded.equals(&value), &[])? else { continue };
                steps.extend([exact, prover.rewrite(&rounded, &value, |x| atom.equals(body.swap(&rounded, x)))?]);
                body = body.swap(&rounded, &value);
            }
            if body != written
                && let Some(lemma) = prover.attempt(&given, &atom.equals(&body), &steps)?
            {
                let plain = atom.equals(prover.collect_brackets(&body));
                equations.push(prover.line(&given, &plain, std::slice::from_ref(&lemma))?);
                lemmas.push(lemma);
            }
        }
    }
    if lemmas.is_empty() {
        return Err(inapplicable());
    }
    let (lemma, working) =
        prover.explain(&given.and(Formula::all(equations.iter().map(|x| x.formula().clone()))), &claim, &[])?;
    lemmas.push(lemma);
    let is_claim = equations.iter().any(|equation| *equation.formula() == goal.claim);
    let opening = Block::Paragraph(prose!["By definition, ", Prose::list(equations, "and"), "."]);
    conclude(prover, goal, &lemmas, [opening].into_iter().chain(working.into_iter().filter(|_| !is_claim)).collect())
}

/// A polynomial is a square if it is the square of one that is always an integer.
pub(crate) fn square(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Is(term, Property::Square) = &goal.claim else { return Err(inapplicable()) };
    let mut prover = Prover::new(context);
    let poly = prover.poly(term)?;
    let halves = poly.factor().factors.into_iter().map(|factor| factor.base.pow(factor.exponent / 2));
    let root = halves.fold(Poly::one(), |product, factor| product * factor);
    let size = poly.divide(&root.pow(2)).and_then(|rest| rest.as_constant()).filter(|_| root.degree() > 0);
    let size = size.and_then(|size| prover.value(&Term::call(Builtin::Sqrt, [(&size).into()]))?.as_rational());
    let root = root.scale(&size.ok_or_else(inapplicable)?.into());
    let root = prover.factored(&root);
    let (whole, working) = prover.subgoal(&goal.with_claim(root.integer()))?;
    let lemmas = [whole, prover.fact("square-of-integer", [("x", root.clone())])?];
    let lead = Block::Paragraph(prose!["We have ", term.equals(root.pow(2)), ", and ", root, " is an integer:"]);
    conclude(prover, goal, &lemmas, [vec![lead], working].concat())
}
