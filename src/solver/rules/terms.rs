//! Puts something simpler in place of a term of the claim.

use itertools::Itertools;

use super::{conclude, inapplicable};
use crate::algebra::{Number, Poly};
use crate::kernel::{Axiom, Goal};
use crate::logic::{Builtin, Formula, Property, Range, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Lemma, Prover, Search, Solution};

/// The goal from the same with `new` in place of `old`, given a lemma that the two are equal.
fn replacing(
    mut prover: Prover,
    goal: &Goal,
    [old, new]: [&Term; 2],
    (equation, mut opening): (Lemma, Derivation),
) -> Search<Solution> {
    let [claim, conditions] = [goal.claim.clone(), Formula::all(goal.range.conditions.clone())]
        .map(|formula| formula.map_terms(&mut |term| prover.write_out(term)));
    let with = |formula: &Formula, value: &Term| formula.map_terms(&mut |term| term.swap(old, value));
    let (mut rest, mut lemmas) = (goal.clone(), vec![equation]);
    if with(&conditions, new) != conditions {
        rest.range.conditions = with(&conditions, new).conjuncts();
        lemmas.push(prover.rewrite(old, new, |value| with(&conditions, value))?);
    }
    if with(&claim, new) != claim {
        rest.claim = with(&claim, new);
        lemmas.push(prover.rewrite(old, new, |value| with(&claim, value))?);
        opening.extend([Block::Paragraph(prose!["So the claim comes to this:"]), Block::Aim(rest.claim.clone())]);
    }
    let (lemma, working) = prover.subgoal(&rest)?;
    lemmas.insert(1, lemma);
    conclude(prover, goal, &lemmas, [opening, working].concat())
}

/// A term with no variable, by its value.
pub(crate) fn by_value(context: Context, goal: &Goal, term: &Term, value: &Term) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let equation = prover.subgoal(&Goal { claim: term.equals(value), range: Range::default() })?;
    let written = prover.write_out(term);
    replacing(prover, goal, [&written, value], equation)
}

fn is_open(part: &Term) -> bool {
    matches!(part, Term::Series(_) | Term::Apply(_))
}

/// The first sum, product or recurrence in `source` that has a closed form on `range`, by that form.
fn closing(context: Context, goal: &Goal, source: &Formula, range: &Range) -> Search<Solution> {
    let mut prover = Prover::new(context);
    for atom in atoms(&source.map_terms(&mut |term| prover.write_out(term))).into_iter().filter(is_open) {
        let Ok(form) = context.simplify(&atom, range) else { continue };
        let equation = Goal { claim: atom.equals(&form), range: range.clone() };
        let Ok((lemma, working)) = prover.subgoal(&equation) else { continue };
        let opening = vec![Block::Paragraph(prose!["In closed form, ", equation.claim, "."]), Block::Routine(working)];
        return replacing(prover, goal, [&atom, &form], (lemma, opening));
    }
    Err(inapplicable())
}

pub(crate) fn closed_form(context: Context, goal: &Goal) -> Search<Solution> {
    closing(context, goal, &goal.claim, &goal.range)
}

pub(crate) fn closed_condition(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, conditions) = (Prover::new(context), Formula::all(goal.range.conditions.clone()));
    let mut plain = conditions.map_terms(&mut |term| prover.write_out(term)).conjuncts();
    plain.retain(|condition| !condition.contains(is_open));
    closing(context, goal, &conditions, &Range { conditions: plain, ..goal.range.clone() })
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
