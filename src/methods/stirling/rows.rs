//! The sums along a row that the library knows, at whatever value of x their weights show.

use itertools::Itertools;

use super::{Value, is_number, stuck};
use crate::algebra::Poly;
use crate::kernel::Goal;
use crate::logic::{Builtin, Fold, Formula, Series, Substitution, Term};
use crate::solver::library::{self, Theorem};
use crate::solver::matching::atoms;
use crate::solver::series::{Exchange, apart, term_by_term, within};
use crate::solver::working::{Block, Derivation, link, prose};
use crate::solver::{Lemma, Phase, Prover, Search, refute};

/// The two sides of a theorem at some values, the lemma that they are equal, and the working that says so.
fn cite(
    prover: &mut Prover,
    given: &Formula,
    theorem: &'static Theorem,
    with: &Substitution,
) -> Search<([Term; 2], Lemma, Derivation)> {
    let claim = theorem.goal.claim.substitute(with);
    let Formula::Compare(left, _, right) = &claim else { return Err(stuck()) };
    let cited = prover.cite(theorem, with)?;
    let lemma = prover.establish(given, &claim, &[cited])?;
    let is_renaming = with.values().all_unique() && with.values().all(|x| matches!(x, Term::Variable(_)));
    let working = prover.working(|prover| {
        let line = prover.display(given, &claim, std::slice::from_ref(&lemma));
        // To cite the very theorem that is asked for would beg the question.
        Ok(match is_renaming && prover.context.is_whole_statement() {
            true => [theorem.working(prover, with)?, vec![Block::Paragraph(prose!["So"]), line]].concat(),
            false => vec![Block::Paragraph(prose!["By ", theorem.title(), ","]), line],
        })
    });
    Ok(([left.clone(), right.clone()], lemma, working))
}

fn without_numbers(term: &Term) -> Term {
    match term.map_children(&mut without_numbers) {
        number if is_number(&number) => 1.into(),
        Term::Mul(factors) => Term::mul_all(factors.iter().cloned()),
        other => other,
    }
}

/// A row of the first kind with weights c x^k, or one of the second with weights c falling(x, k).
pub(super) fn weighted(prover: &mut Prover, given: &Formula, written: &Series) -> Search<Value> {
    let (series, whole) = (apart(given, written), Term::from(written.clone()));
    let (k, numbers) = (Term::from(&series.index), atoms(&series.body.integer()).into_iter().filter(is_number));
    let Ok(Term::Call(kind, place)) = numbers.exactly_one() else { return Err(stuck()) };
    if series.fold != Fold::Sum || place[1] != k || place[0].mentions(&series.index) {
        return Err(stuck());
    }
    let (n, weight) = (&place[0], without_numbers(&series.body));
    let [first, second] = [0, 1].map(|at| prover.poly(&weight.replace(&series.index, at)));
    let (first, second) = (first?, second?);
    let divided = |a: &Poly, b: &Poly| (!b.is_zero()).then(|| a.divide(b)).flatten();
    let ratio = match (divided(&second, &first), n) {
        (Some(ratio), _) => ratio,
        // Powers such as (-1)^(n - k) cancel in any one row.
        (None, Term::Variable(row)) => {
            let [first, second] = [0, 1].map(|at| prover.poly(&weight.replace(&series.index, at).replace(row, 1)));
            divided(&second?, &first?).ok_or_else(stuck)?
        }
        _ => return Err(stuck()),
    };
    let (factor, x) = (prover.term(&first), prover.term(&ratio));
    let (theorem, model) = match kind {
        Builtin::Stirling1 => (library::rising_in_powers(), x.pow(&k)),
        _ => (library::power_in_falling(), Term::call(Builtin::Falling, [x.clone(), k.clone()])),
    };
    let times = |term: Term| Term::mul_all([factor.clone(), term]);
    let with = [("n".into(), n.clone()), ("x".into(), x.clone())].into();
    let Formula::Compare(_, _, total) = theorem.goal.claim.substitute(&with) else { return Err(stuck()) };
    if !refute::survives(prover.context, &Goal::under(given, &whole.equals(times(total)))) {
        return Err(stuck());
    }
    let ([row, total], cited, mut working) = cite(prover, given, theorem, &with)?;
    let (mut lemmas, mut links) = (vec![cited], Vec::new());
    let row = times(row);
    if prover.poly(&whole)? != prover.poly(&row)? {
        let (same, mut weights) = (weight.equals(times(model)), Vec::new());
        let scope = given.and(k.natural());
        if weight.contains(|part| matches!(part, Term::Call(Builtin::Rising, _))) {
            let with = [("n".into(), k.clone()), ("x".into(), x.clone())].into();
            let (_, reflected, why) = cite(prover, &scope, library::reflection(), &with)?;
            weights.push(prover.establish(&scope, &same, &[reflected])?);
            working.extend(why);
        } else if !prover.holds(&scope, &same) {
            let (lemma, why) = prover.solve(&scope, &same, Phase::Induct)?;
            working.push(Block::Paragraph(prose!["For ", k.at_least(0), " we have ", &same, "."]));
            working.push(Block::Routine(why));
            weights.push(lemma);
        }
        lemmas.push(term_by_term(prover, given, &Term::from(series.clone()).equals(&row), &weights)?.0);
        links.push(link(row));
    }
    let mut term = times(total);
    links.push(link(term.clone()));
    if kind == Builtin::Stirling1 && x.is_one() {
        lemmas.push(prover.fact("rising-factorial", [("x", x), ("k", n.clone())])?);
        term = times(Term::call(Builtin::Factorial, [n.clone()]));
        links.push(link(term.clone()));
    } else if kind == Builtin::Stirling1 && first == prover.poly(&Term::from(-1).pow(n))? {
        let opposite = prover.term(&-ratio);
        lemmas.push(
            prover.cite(library::reflection(), &[("n".into(), n.clone()), ("x".into(), opposite.clone())].into())?,
        );
        term = Term::call(Builtin::Falling, [opposite, n.clone()]);
        links.push(link(term.clone()));
    }
    let lemma = prover.establish(given, &whole.equals(&term), &lemmas)?;
    if links.len() > 1 {
        working.push(Block::Paragraph(prose!["Hence"]));
        working.push(prover.calculation(given, whole, links, &lemmas));
    }
    Ok(Value { term, lemma, working })
}

/// A double sum that runs along a row once its order is exchanged.
pub(super) fn exchanged(prover: &mut Prover, given: &Formula, written: &Series) -> Search<Value> {
    let exchange = Exchange::of(prover, given, &apart(given, written))?.ok_or_else(stuck)?;
    let (whole, outer) = (Term::from(written.clone()), &exchange.to);
    let Term::Series(inner) = &outer.body else { return Err(stuck()) };
    // The row is only a part of the claim, so its theorem is cited.
    let context = prover.context;
    prover.context = context.as_subgoal();
    let row = weighted(prover, &within(given, outer, 0), inner);
    prover.context = context;
    let row = row?;
    let single = Series { body: row.term, ..outer.clone() };
    let lemmas = [exchange.prove(prover, given)?, prover.same_terms(given, outer, &single, &[row.lemma])?];
    let term = Term::from(single);
    let lemma = prover.establish(given, &whole.equals(&term), &lemmas)?;
    let working = vec![
        Block::Paragraph(prose![exchange.idea()]),
        prover.display(given, &whole.equals(outer.clone()), &lemmas),
        Block::section(prose!["First the inner sum, for a fixed ", Term::from(&outer.index), "."], row.working),
    ];
    Ok(Value { term, lemma, working })
}

/// A number of the second kind as an alternating sum.
pub(super) fn by_surjections(prover: &mut Prover, given: &Formula, x: &[Term]) -> Search<Value> {
    let with = [("n".into(), x[0].clone()), ("m".into(), x[1].clone())].into();
    let ([_, sum], cited, working) = cite(prover, given, library::surjections(), &with)?;
    let term = sum / Term::call(Builtin::Factorial, [x[1].clone()]);
    let number = Term::call(Builtin::Stirling2, [x[0].clone(), x[1].clone()]);
    Ok(Value { lemma: prover.establish(given, &number.equals(&term), &[cited])?, term, working })
}
