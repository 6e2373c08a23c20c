//! Bernoulli's formula, and the recurrence for his numbers.

use std::fmt::Display;
use std::sync::LazyLock;

use super::antidifference::Antidifference;
use super::polynomial::{Summand, Working, binomials, numeral, power, whole};
use crate::algebra::{Poly, Rational, power_sum};
use crate::logic::Formula;
use crate::logic::{Builtin, Name, Term};
use crate::solver::working::{Block, Derivation, Prose, Section, link, prose};
use crate::solver::{Prover, Search};
use crate::tables::bernoulli;

/// Up to this degree a formula that is only quoted still lists its numbers.
const LISTED_DEGREE: usize = 24;

/// B_0, ..., B_last. A table of sums asks for the first ones again and again.
fn numbers(last: usize) -> Vec<Rational> {
    const KEPT: usize = 128;
    static FIRST: LazyLock<Vec<Rational>> = LazyLock::new(|| bernoulli::numbers(KEPT as u32));
    if (LISTED_DEGREE..=KEPT).contains(&last) { FIRST[..=last].to_vec() } else { bernoulli::numbers(last as u32) }
}

/// The sum with no working, by the fastest route.
pub(super) fn sum(summand: &Summand) -> Poly {
    let numbers = numbers(summand.degree());
    summand.powers().map(|(k, c)| c * power_sum(k as u32, &numbers, summand.var)).sum()
}

/// The formula, with the numbers found from their recurrence.
pub(super) fn work(prover: &mut Prover, summand: &Summand) -> Search<Working> {
    let numbers = by_recurrence(prover, summand.degree())?;
    let m = prover.unused(if *summand.n == *"m" { &["s", "u"] } else { &["m", "s"] });
    let title = prose!["Find the Bernoulli numbers. ", recurrence_in_words(prover, &Term::from(&m))];
    let found = Section { title, body: recurrence_rows(prover, &numbers)? };
    apply(prover, summand, &numbers, found)
}

/// The formula, with the numbers taken as known.
pub(super) fn quote(prover: &mut Prover, summand: &Summand) -> Search<Working> {
    if summand.degree() > LISTED_DEGREE {
        let idea = formula_in_words(prover, summand);
        return Ok(Working { idea, steps: Vec::new(), assembled: None, sum: sum(summand) });
    }
    let numbers = numbers(summand.degree());
    let values = nonzero(&numbers).map(|j| name(prover, &numbers, j).equals(numbers[j].clone()));
    let body = vec![Block::Paragraph(prose![Prose::list(values, "and"), ". The later odd ones are 0."])];
    apply(prover, summand, &numbers, Section { title: prose!["Take the Bernoulli numbers."], body })
}

fn apply(prover: &mut Prover, summand: &Summand, numbers: &[Rational], found: Section) -> Search<Working> {
    let formula = |k: usize| power_sum(k as u32, numbers, summand.var);
    let exponents: Vec<_> = summand.powers().map(|(k, _)| k).collect();
    let body = prover.rows(exponents.len(), |prover, place| {
        let k = exponents[place];
        let mut row = binomials(k + 1);
        row[1] = -&row[1];
        let terms = nonzero(&numbers[..=k]).map(|j| (&row[j], name(prover, numbers, j) * power(&summand.n, k + 1 - j)));
        let terms: Vec<_> = terms.collect();
        let mut links = vec![link(prover.combination(terms) / numeral(k + 1))];
        if !summand.is_pure_power() {
            links.push(link(prover.term(&formula(k))));
        }
        let mut first = summand.power_sum(prover, k);
        if summand.is_pure_power() {
            first = prover.define_function(&Antidifference::letter(prover), &summand.n, first);
        }
        summand.chain(prover, first, links)
    })?;
    let steps = vec![found, Section { title: prose!["Put them into the formula."], body }];
    Ok(Working { idea: formula_in_words(prover, summand), ..summand.by_linearity(prover, prose![], steps, formula)? })
}

fn formula_in_words(prover: &Prover, summand: &Summand) -> Prose {
    let (j, top) = (index(prover), &summand.k + 1);
    let term = Term::from(-1).pow(&j) * weighted(prover, &top) * Term::from(&summand.n).pow(&top - &j);
    let opening = match summand.is_pure_power() {
        true => prose!["By Bernoulli's formula, with ", summand.k.equals(numeral(summand.degree())), ","],
        false => prose![summand.power_sum_legend(), "By Bernoulli's formula"],
    };
    prose![opening, " it is ", Term::sum(term, &j, 0, &summand.k) / top, "."]
}

fn recurrence_in_words(prover: &Prover, m: &Term) -> Prose {
    let rule = Term::sum(weighted(prover, &(m + 1)), &index(prover), 0, m).equals(0);
    let start = Term::variable(&symbol(prover, 0)).equals(1);
    prose!["They start at ", start, ", and ", rule, " for ", m.at_least(1), "."]
}

/// `binomial(top, j) B_j`
fn weighted(prover: &Prover, top: &Term) -> Term {
    let j = index(prover);
    Term::call(Builtin::Binomial, [top.clone(), Term::from(&j)]) * Term::variable(&symbol(prover, j))
}

fn index(prover: &Prover) -> Name {
    prover.unused(&["j", "l", "h"])
}

/// `B_j`
fn symbol(prover: &Prover, j: impl Display) -> String {
    format!("{}_{j}", prover.unused(&["B", "b", "D"]))
}

/// B_m and the recurrence that leads to it.
pub(super) fn number(prover: &mut Prover, m: usize) -> Search<(Rational, Derivation)> {
    let numbers = by_recurrence(prover, m)?;
    let letter = Term::from(&prover.unused(&["m", "s"]));
    let legend = prose!["Write ", Term::variable(&symbol(prover, &letter)), " for the Bernoulli numbers. "];
    let opening = Block::Paragraph(prose![legend, recurrence_in_words(prover, &letter)]);
    Ok((numbers[m].clone(), [vec![opening], recurrence_rows(prover, &numbers)?].concat()))
}

fn by_recurrence(prover: &Prover, last: usize) -> Search<Vec<Rational>> {
    let mut numbers = vec![Rational::ONE];
    // A unit of which all are whole multiples keeps gcds out of the inner loop.
    let mut unit = Rational::ONE;
    for m in 1..=last {
        prover.check_time()?;
        let row = binomials(m + 1);
        let terms = nonzero(&numbers).map(|j| &numbers[j] / &unit * row[j].constant_term().rational_part());
        let number = -terms.fold(Rational::ZERO, |sum, term| sum + term) * &unit / whole(m + 1);
        unit = unit.gcd(&number);
        numbers.push(number);
    }
    Ok(numbers)
}

fn recurrence_rows(prover: &mut Prover, numbers: &[Rational]) -> Search<Derivation> {
    prover.rows(numbers.len() - 1, |prover, place| {
        let (m, row) = (place + 1, binomials(place + 2));
        let terms: Vec<_> = nonzero(&numbers[..m]).chain([m]).map(|j| (&row[j], name(prover, numbers, j))).collect();
        let equation = prover.line(&Formula::Truth(true), &prover.combination(terms).equals(0), &[])?;
        Ok(Block::Paragraph(prose![equation, ", so ", name(prover, numbers, m).equals(numbers[m].clone())]))
    })
}

fn nonzero(numbers: &[Rational]) -> impl Iterator<Item = usize> {
    (0..numbers.len()).filter(|&j| !numbers[j].is_zero())
}

fn name(prover: &mut Prover, numbers: &[Rational], j: usize) -> Term {
    prover.define_constant(&symbol(prover, j), numbers[j].clone().into())
}
