//! Reads `x mod m = r`, where m is not a numeral, as a divisibility.

use itertools::Itertools;

use crate::kernel::{Answer, Axiom, Goal};
use crate::logic::{Builtin, Formula, Range, Relation, Term};
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Context, GaveUp, Lemma, Phase, Prover, Search, Solution, is_number_theory};

fn parts(literal: &Formula) -> Option<[Term; 3]> {
    match literal {
        Formula::Compare(Term::Call(Builtin::Mod, x), Relation::Eq | Relation::Ne, r)
            if x[1].as_rational().is_none() =>
        {
            Some([x[0].clone(), x[1].clone(), r.clone()])
        }
        _ => None,
    }
}

fn is_remainder([x, m, r]: &[Term; 3]) -> Formula {
    Formula::all([m.integer(), x.integer(), r.natural(), r.below(m)])
}

fn divisibility([x, m, r]: &[Term; 3]) -> Formula {
    Formula::Divides(m.clone(), x - r)
}

/// That the two say the same, where r can be a remainder.
fn equivalence(prover: &mut Prover, values: &[Term; 3]) -> Search<Lemma> {
    let names = ["x", "m", "r"];
    let general = prover.once("a remainder", |prover| {
        let letters @ [x, m, r] = &names.map(Term::variable);
        let (left, q, u) =
            (Term::call(Builtin::Mod, [x.clone(), m.clone()]), Term::call(Builtin::Floor, [x / m]), (x - r) / m);
        let (given, gap) = (is_remainder(letters), &q - &u);
        let whole = |x: &Term| Term::Div(x.clone().into(), Term::from(1).into());
        let lemmas = [
            prover.prove(&m.above(0).implies(Formula::all([q.integer(), left.at_least(0), left.below(m)])), &[])?,
            prover.prove(&m.above(0).implies((m * &gap).equals(r - &left)), &[])?,
            prover.prove(&m.above(0).and(left.equals(r)).implies(q.equals(&u)), &[])?,
            prover.rewrite(&q, &u, Term::integer)?,
            prover.axiom(Axiom::Integer(whole(&q) - whole(&u)))?,
            prover.law([m, &gap, r, &left], |[m, t, r, s]| {
                let bounds = Formula::all([r.at_least(0), r.below(&m), s.at_least(0), s.below(&m)]);
                Formula::all([t.integer(), bounds, (m * t).equals(&r - &s)]).implies(s.equals(r))
            })?,
            prover.prove(&given.implies(m.above(0).and(m.differs_from(0))), &[])?,
        ];
        prover.by_logic(&given.implies(left.equals(r).iff(divisibility(letters))), &lemmas)
    })?;
    prover.instance(&general, &names.iter().map(|&name| name.into()).zip(values.iter().cloned()).collect())
}

pub(crate) fn as_divisibility(context: Context, goal: &Goal) -> Search<Solution> {
    let whole = goal.claim.and(goal.range.formula());
    let found = whole.literals().into_iter().filter_map(parts).unique().collect_vec();
    if found.is_empty() || !is_number_theory(&whole) {
        return Err(GaveUp::stuck("no remainder is a divisibility"));
    }
    let (given, mut prover, mut lemmas) = (context.theory.duties(goal)?.hypothesis, Prover::new(context), Vec::new());
    for values in &found {
        lemmas.push(prover.meets(&given, &is_remainder(values), None)?.0);
        lemmas.push(equivalence(&mut prover, values)?);
    }
    let read = |formula: &Formula| {
        formula.map_literals(&mut |literal| match (parts(literal), literal) {
            (Some(values), Formula::Compare(_, Relation::Eq, _)) => divisibility(&values),
            (Some(values), _) => !divisibility(&values),
            (None, _) => literal.clone(),
        })
    };
    let range = Range { conditions: goal.range.conditions.iter().map(read).collect(), ..goal.range.clone() };
    let known = context.theory.guarded(&range.formula())?;
    let (lemma, mut derivation) = prover.solve(&known, &read(&goal.claim), Phase::Induct)?;
    lemmas.push(lemma);
    let readings = found.iter().map(|values @ [x, m, r]| {
        prose![Term::call(Builtin::Mod, [x.clone(), m.clone()]).equals(r), " says that ", divisibility(values)]
    });
    derivation.insert(0, Block::Paragraph(prose!["Here ", Prose::list(readings, "and"), "."]));
    let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}
