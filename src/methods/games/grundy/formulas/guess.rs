//! Formulas that fit a sample of Grundy values.

use itertools::Itertools;

use super::Scope;
use super::inverse::collected;
use super::sample::{Row, Sample};
use crate::algebra::Ordered;
use crate::kernel::Evaluator;
use crate::logic::{Builtin, Formula, Property, Term};
use crate::methods::games::table::parameters;
use crate::solver::{Prover, Search};

/// How many formulas are worth an attempt at a proof.
const GUESSES: usize = 2;
/// With one coordinate, so many values in the first third of the sample may be exceptions.
const EXCEPTIONS: usize = 4;
/// The most classes of remainders, and the fewest rows in each.
const CLASSES: i64 = 16;
const ROWS_IN_A_CLASS: usize = 5;

struct Guesser<'a, 'p, 't> {
    prover: &'a mut Prover<'p>,
    evaluator: &'a mut Evaluator<'t>,
    sample: &'a Sample,
    coordinates: Vec<Term>,
    /// The coordinates that vary in the sample, and that no move changes.
    parameters: Vec<Term>,
}

/// The shortest first.
pub(super) fn formulas(
    prover: &mut Prover,
    evaluator: &mut Evaluator,
    scope: &Scope,
    sample: &Sample,
) -> Search<Vec<Term>> {
    let (coordinates, Some(origin)) = (scope.rules.coordinates(), sample.rows.first()) else { return Ok(Vec::new()) };
    let (parameters, piles): (Vec<_>, Vec<_>) =
        sample.free().into_iter().partition(|&place| parameters(scope.rules)[place]);
    let parameters = parameters.iter().map(|&place| coordinates[place].clone()).collect_vec();
    let mut guesser = Guesser { prover, evaluator, sample, coordinates, parameters };
    let mut found = guesser.formulas()?;
    if piles.len() > 1 {
        // Where the piles are separate games, each has its own values while the others are at their least.
        let mut own = Vec::new();
        for &pile in &piles {
            let mut fixed = sample.fixed.clone();
            piles.iter().filter(|&&other| other != pile).for_each(|&other| fixed[other] = Some(origin.position[other]));
            let (sample, coordinates) = (&Sample::new(guesser.evaluator, scope, &fixed)?, guesser.coordinates.clone());
            let (prover, evaluator) = (&mut *guesser.prover, &mut *guesser.evaluator);
            let mut alone = Guesser { prover, evaluator, sample, coordinates, parameters: guesser.parameters.clone() };
            own.extend(alone.formulas()?.into_iter().next().filter(|formula| !formula.is_zero()));
        }
        if let Some(sum) = guesser.fitted(Term::xor_all(own)) {
            found.insert(0, sum);
        }
    }
    Ok(found.into_iter().unique().take(GUESSES).collect())
}

/// Of two coordinates, whose remainders would say the same more plainly.
fn is_product(term: &Term) -> bool {
    matches!(term, Term::Mul(_)) && term.free_variables().len() > 1
}

fn remainder(x: &Term, modulus: impl Into<Term>) -> Term {
    Term::call(Builtin::Mod, [x.clone(), modulus.into()])
}

fn floor(x: Term) -> Term {
    Term::call(Builtin::Floor, [x])
}

fn has_remainder(x: &Term, modulus: i64, rest: i64) -> Formula {
    match modulus {
        2 => Formula::Is(x.clone(), if rest == 0 { Property::Even } else { Property::Odd }),
        _ => remainder(x, modulus).equals(rest),
    }
}

impl Guesser<'_, '_, '_> {
    fn formulas(&mut self) -> Search<Vec<Term>> {
        let (mut found, Some(last)) = (Vec::new(), self.sample.rows.last()) else { return Ok(Vec::new()) };
        for modulus in 1..=CLASSES {
            found.extend(self.by_classes(modulus)?.and_then(|formula| self.fitted(formula)));
            if !found.is_empty() {
                break;
            }
        }
        for form in self.forms()? {
            for shape in self.shapes(&form) {
                let offset = last.evaluate(self.evaluator, &shape).map(|value| last.value - value);
                found.extend(offset.filter(|offset| offset.abs() <= 3).and_then(|offset| self.fitted(shape + offset)));
            }
        }
        Ok(found.into_iter().ordered_by(|formula| (formula.contains(is_product), formula.to_string().len())).collect())
    }

    /// The formula with its exceptions, if they are few and early.
    fn fitted(&mut self, mut formula: Term) -> Option<Term> {
        let (rows, whole, mut exceptions) = (&self.sample.rows, formula.clone(), 0);
        for (place, row) in rows.iter().enumerate().rev().filter(|(_, row)| !row.fits(self.evaluator, &whole)) {
            let [only] = self.sample.free()[..] else { return None };
            exceptions += 1;
            (exceptions <= EXCEPTIONS && 3 * place < rows.len()).then_some(())?;
            formula = Term::conditional(self.coordinates[only].equals(row.position[only]), row.value.into(), formula);
        }
        Some(formula)
    }

    /// Small sums, differences, products and extremes of the coordinates.
    fn forms(&mut self) -> Search<Vec<Term>> {
        let free = self.sample.free().into_iter().map(|place| self.coordinates[place].clone()).collect_vec();
        let pairs = free.iter().tuple_combinations().flat_map(|(x, y)| [x + y, x - y, y - x, x * y]);
        let extremes = [Builtin::Min, Builtin::Max]
            .into_iter()
            .filter_map(|f| free.iter().cloned().reduce(|x, y| Term::call(f, [x, y])));
        let forms =
            free.iter().cloned().chain(pairs.take(12)).chain(extremes).chain([Term::add_all(free.clone())]).unique();
        forms
            .cartesian_product([0, 1, -1, 2, -2])
            .map(|(form, offset)| collected(self.prover, &(form + offset)))
            .collect()
    }

    fn shapes(&self, form: &Term) -> Vec<Term> {
        let count = self.sample.rows.iter().map(|row| row.value + 1).max().unwrap_or(1);
        let sums = self.parameters.iter().tuple_combinations().map(|(s, t)| s + t);
        let moduli = self.parameters.iter().cloned().chain(sums).flat_map(|s| [&s + 1, &s + 2, s]);
        let moduli = moduli.chain([count.into()]).collect_vec();
        let mut shapes = moduli.iter().map(|modulus| remainder(form, modulus)).chain([form.clone()]).collect_vec();
        for divisor in (2..=6).map(Term::from).chain(self.parameters.iter().cloned()) {
            let quotient = floor(form / &divisor);
            shapes.extend(moduli.iter().map(|modulus| remainder(&quotient, modulus)).chain([quotient.clone()]));
            let periods = match divisor.as_rational().and_then(|divisor| divisor.to_i64()) {
                Some(divisor) => (divisor * (count - 1) + 1..divisor * count).map(Term::from).collect(),
                None => moduli.clone(),
            };
            shapes.extend(periods.iter().map(|period| floor(remainder(form, period) / &divisor)));
        }
        for base in [2, 3].map(Term::from) {
            let valuation = Term::call(Builtin::Valuation, [base.clone(), form.clone()]);
            let logarithm = floor(Term::call(Builtin::Log, [base.clone(), form.clone()]));
            let (power, leading) = (base.pow(&valuation), base.pow(&logarithm));
            shapes.extend(
                [&valuation, &logarithm].into_iter().flat_map(|x| [remainder(x, count), remainder(&(x + 1), count)]),
            );
            shapes.extend([(form / &power - 1) / 2, form - leading, power, valuation, logarithm]);
        }
        shapes
    }

    /// A linear formula for each class of remainders of the coordinates.
    fn by_classes(&mut self, modulus: i64) -> Search<Option<Term>> {
        let (free, sample) = (self.sample.free(), self.sample);
        let count = modulus.saturating_pow(free.len() as u32);
        if count > CLASSES || (count > 1 && count as usize * ROWS_IN_A_CLASS > sample.rows.len()) {
            return Ok(None);
        }
        let mut pieces = Vec::<(Term, Vec<Formula>)>::new();
        for class in free.iter().map(|_| 0..modulus).multi_cartesian_product() {
            let is_member =
                |row: &&Row| free.iter().zip(&class).all(|(&place, &rest)| row.position[place] % modulus == rest);
            let through = |row: &Row| {
                free.iter().try_fold(Term::from(row.value), |sum, &place| {
                    let mut next = row.position.clone();
                    next[place] += modulus;
                    let slope = Term::from(sample.value(&next)? - row.value) / modulus;
                    Some(sum + slope * (&self.coordinates[place] - row.position[place]))
                })
            };
            let Some(line) = sample.rows.iter().rev().filter(is_member).find_map(through) else { continue };
            let line = collected(self.prover, &line)?;
            let rests =
                free.iter().zip(&class).map(|(&place, &rest)| has_remainder(&self.coordinates[place], modulus, rest));
            match pieces.iter_mut().find(|(formula, _)| *formula == line) {
                Some((_, classes)) => classes.push(Formula::all(rests)),
                None => pieces.push((line, vec![Formula::all(rests)])),
            }
        }
        let Some(commonest) = pieces.iter().position_max_by_key(|(_, classes)| classes.len()) else { return Ok(None) };
        let (otherwise, _) = pieces.remove(commonest);
        let choose = |otherwise, (then, classes)| Term::conditional(Formula::any(classes), then, otherwise);
        Ok(Some(pieces.into_iter().rfold(otherwise, choose)))
    }
}
