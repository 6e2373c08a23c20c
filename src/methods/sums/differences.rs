//! Undetermined coefficients: solve S(n) - S(n - 1) = f(n) for a polynomial S.

use super::polynomial::{Summand, Working, binomials, power, whole};
use crate::algebra::Poly;
use crate::logic::Term;
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Section, prose};
use crate::solver::{Prover, Search};

/// Above this degree the difference, with its d(d + 1)/2 terms, is not written out.
const WRITTEN_DEGREE: usize = 8;

pub(super) fn work(prover: &mut Prover, summand: &Summand, function: &str) -> Search<Working> {
    let (n, top) = (&summand.n, summand.degree() + 1);
    let solution = solve(prover, &summand.coefficients)?;

    let letter = prover.unused(&["c", "a", "b", "u"]);
    let name = |j: usize| format!("{letter}_{j}");
    let unknown = |j: usize| Term::variable(&name(j));
    for j in 1..=top {
        let variable = prover.unused(&[&format!("c{j}")]);
        prover.define_constant(&name(j), (&variable).into());
    }
    // The coefficient of n^m in S(n) - S(n - 1).
    let coefficient = |prover: &Prover, m: usize| {
        let entries: Vec<_> =
            (m + 1..=top).rev().map(|j| (difference_of_power(j).swap_remove(m), unknown(j))).collect();
        prover.combination(entries.iter().map(|(entry, unknown)| (entry, unknown.clone())))
    };
    let general = Term::add_all((1..=top).rev().map(|j| unknown(j) * power(n, j)));
    let call = prover.define_function(function, n, general.clone());
    let difference = &call - call.replace(n, Term::from(n) - 1);
    let mut body = vec![Block::Aim(call.equals(general))];
    if summand.degree() <= WRITTEN_DEGREE {
        let collected = Term::add_all((0..top).rev().map(|m| coefficient(prover, m) * power(n, m)));
        body.push(Block::Line(summand.identity(prover, &difference, collected)?));
    }
    let title = prose![format!("Try a polynomial of degree {top} with no constant term.")];
    let mut steps: Vec<_> = summand.expansion(prover)?.into_iter().chain([Section { title, body }]).collect();

    let values: Vec<_> = solution.iter().map(|value| prover.factored(value)).collect();
    for (j, value) in values.iter().enumerate().skip(1) {
        prover.define_constant(&name(j), value.clone());
    }
    let body = prover.rows(top, |prover, place| {
        let m = top - 1 - place;
        let (left, right) = (coefficient(prover, m), prover.term(&summand.coefficients[m]));
        let equation = summand.identity(prover, &left, right)?;
        let solved = summand.identity(prover, &unknown(m + 1), &values[m + 1])?;
        let label = if m == 0 { prose!["constant"] } else { prose![power(n, m)] };
        Ok(Block::Paragraph(match equation.formula() == solved.formula() {
            _ if top == 1 => prose!["This gives ", solved, "."],
            true => prose![label, ": ", solved],
            false => prose![label, ": ", equation, ", so ", solved],
        }))
    })?;
    let remark = if top == 1 { "" } else { " Each equation brings in one new unknown." };
    steps.push(Section { title: prose!["Compare coefficients.", remark], body });

    let wanted = difference.equals(plain(&summand.term.replace(&summand.index, n)));
    let idea = prose!["We need ", wanted, ", for then the sum telescopes."];
    Ok(Working { idea, steps, assembled: None, sum: Poly::from_coefficients(summand.var, &solution) })
}

/// The coefficients of S, by back substitution from the highest power down.
fn solve(prover: &Prover, coefficients: &[Poly]) -> Search<Vec<Poly>> {
    let mut rest = coefficients.to_vec();
    let mut solution = vec![Poly::zero(); rest.len() + 1];
    while let Some(leading) = rest.pop() {
        prover.check_time()?;
        let j = rest.len() + 1;
        solution[j] = leading.scale(&whole(j).inverse().into());
        if !leading.is_zero() {
            for (target, entry) in rest.iter_mut().zip(difference_of_power(j)) {
                *target = &*target - entry * &solution[j];
            }
        }
    }
    Ok(solution)
}

/// The coefficients of n^j - (n - 1)^j.
fn difference_of_power(j: usize) -> Vec<Poly> {
    let row = binomials(j).into_iter().take(j).enumerate();
    row.map(|(m, entry)| if (j - m) % 2 == 1 { entry } else { -entry }).collect()
}
