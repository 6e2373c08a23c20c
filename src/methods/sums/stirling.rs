//! Falling factorials, in which the coefficients of a power are Stirling numbers of the second kind.

use super::bernoulli;
use super::polynomial::{Summand, Working, numeral, power, whole};
use crate::algebra::Poly;
use crate::logic::{Builtin, Term};
use crate::solver::working::{Block, Prose, Section, prose};
use crate::solver::{Prover, Search};

/// The last row of the triangle that is printed.
const LAST_ROW: usize = 10;

pub(super) fn work(prover: &mut Prover, summand: &Summand) -> Search<Working> {
    let (i, n, k) = (Term::from(&summand.index), Term::from(&summand.n), &summand.k);
    let (degree, j) = (summand.degree(), prover.unused(&["j", "s", "t"]));
    let rows = triangle(degree);
    let in_falling = |prover: &mut Prover, row: &[Poly]| {
        prover.combination(row.iter().enumerate().rev().map(|(j, c)| (c, falling(&i, j))))
    };
    let number = |k: Term, j: Term| Term::call(Builtin::Stirling2, [k, j]);
    let mut steps: Vec<_> = summand.expansion(prover)?.into_iter().collect();

    if (2..=LAST_ROW).contains(&degree) {
        let rule = Term::from(&j) * number(k - 1, (&j).into()) + number(k - 1, Term::from(&j) - 1);
        let title = prose!["Build the triangle of ", number(k.clone(), (&j).into()), ", which is ", rule, "."];
        let header = [prose![k]].into_iter().chain((1..=degree).map(|x| prose![Term::from(&j).equals(numeral(x))]));
        let row = |k: usize| {
            let cell = |j| rows[k].get(j).map(|entry| prose![prover.term(entry)]).unwrap_or_default();
            [prose![numeral(k)]].into_iter().chain((1..=degree).map(cell)).collect::<Vec<Prose>>()
        };
        let table = Block::Table { header: header.collect(), rows: (1..=degree).map(row).collect() };
        steps.push(Section { title, body: vec![table] });
    }
    let powers: Vec<_> = summand.powers().map(|(k, _)| k).filter(|&k| k >= 2).collect();
    let body = prover.rows(powers.len(), |prover, place| {
        let expanded = in_falling(prover, &rows[powers[place]]);
        Ok(summand.identity(prover, &power(&summand.index, powers[place]), expanded)?.into())
    })?;
    if !body.is_empty() {
        steps
            .push(Section { title: prose!["Read the coefficients of each power from its row of the triangle."], body });
    }
    let coefficient = |j: usize| summand.powers().filter_map(|(k, c)| Some(c * rows[k].get(j)?)).sum::<Poly>();
    let expansion: Vec<_> = (0..=degree).map(coefficient).collect();
    if !summand.is_pure_power() {
        let expanded = in_falling(prover, &expansion);
        let body = vec![summand.identity(prover, &summand.term, expanded)?.into()];
        steps.push(Section { title: prose!["Collect the falling factorials."], body });
    }
    let used: Vec<_> = (0..=degree).rev().filter(|&j| !expansion[j].is_zero()).collect();
    let body = prover.rows(used.len(), |prover, place| {
        let j = used[place];
        let difference = (falling(&(&i + 1), j + 1) - falling(&i, j + 1)) / numeral(j + 1);
        Ok(summand.identity(prover, &falling(&i, j), difference)?.into())
    })?;
    steps.push(Section { title: prose!["Write each as a difference, so that its sum telescopes."], body });

    let general = |x: &Term, j: Term| Term::call(Builtin::Falling, [x.clone(), j]);
    let (each, next) = (general(&i, (&j).into()), Term::from(&j) + 1);
    let idea = prose![
        "Stirling numbers of the second kind write ",
        i.pow(k),
        " as ",
        Term::sum(number(k.clone(), (&j).into()) * &each, &j, 0, k),
        ", and for ",
        Term::from(&j).at_least(1),
        " the sum of ",
        each,
        " telescopes to ",
        general(&(&n + 1), next.clone()) / next,
        "."
    ];
    let summed: Vec<_> = (1..).zip(&expansion).map(|(j, c)| c.scale(&whole(j).inverse().into())).collect();
    let total = |j: usize| if j == 0 { n.clone() } else { falling(&(&n + 1), j + 1) };
    let assembled = prover.combination(summed.iter().enumerate().rev().map(|(j, c)| (c, total(j))));
    Ok(Working { idea, steps, assembled: Some(assembled), sum: bernoulli::sum(summand) })
}

fn falling(x: &Term, j: usize) -> Term {
    if j == 0 { 1.into() } else { Term::call(Builtin::Falling, [x.clone(), numeral(j)]) }
}

/// Rows 0 to `last`.
fn triangle(last: usize) -> Vec<Vec<Poly>> {
    let next = |row: &Vec<Poly>| {
        let inner = (1..row.len()).map(|j| row[j].scale(&whole(j).into()) + &row[j - 1]);
        Some([Poly::zero()].into_iter().chain(inner).chain([Poly::one()]).collect())
    };
    std::iter::successors(Some(vec![Poly::one()]), next).take(last + 1).collect()
}
