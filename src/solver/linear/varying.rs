//! The closed form of a sequence whose recurrence has polynomial coefficients: a particular solution and a
//! combination of hypergeometric ones, or else reduction of order. The caller must prove it.

use itertools::Itertools;

use super::operator::{Hypergeometric, Operator, cleared, last_zero, product};
use crate::algebra::{Monomial, Poly, Quotient, Var, linear};
use crate::kernel::{Atom, Goal};
use crate::logic::{Builtin, Fold, Formula, Name, Series, Term};
use crate::solver::shifts::{Reader, pointwise};
use crate::solver::tidy::{sum_from_plus, times};
use crate::solver::working::{Block, Prose, Section, prose};
use crate::solver::{Prover, Search, unless_stuck};

/// `operator` takes the sequence to `forcing`, from `start` on.
pub(crate) struct Varying<'a> {
    /// The sequence at `n`, as the working names it.
    pub term: Term,
    pub n: &'a Name,
    /// What is known of the parameters.
    pub given: &'a Formula,
    pub operator: Operator,
    pub forcing: Term,
    pub start: i64,
    pub initial: Vec<Quotient>,
}

pub(crate) enum Outcome {
    Closed(Term, Vec<Section>),
    /// The sequence is no sum of hypergeometric terms.
    Impossible,
    NotFound,
}

/// A solution without the added term, and its first values.
struct Basic {
    solution: Hypergeometric,
    term: Term,
    values: Vec<Quotient>,
}

/// `term` as rational functions of `n`, each with the product of powers and factorials that it multiplies.
fn parts(prover: &mut Prover, reader: &mut Reader, term: &Term, n: &Name) -> Search<Option<Vec<[Quotient; 2]>>> {
    let (whole, index) = (reader.read(prover, term)?, prover.variable(n));
    let varies = |var: &Var| *var != index && prover.atom_term(*var).mentions(n);
    let atoms = whole.variables().into_iter().filter(varies).collect_vec();
    let kernel = |m: &Monomial| atoms.iter().fold(Poly::one(), |all, &x| all * Poly::from(x).pow(m.degree_in(x)));
    let split = |poly: &Poly| {
        let each = |k: Poly| {
            let like: Poly = poly.terms().iter().filter(|(m, _)| kernel(m) == k).cloned().collect();
            Some((like.divide(&k)?, k))
        };
        poly.terms().iter().rev().map(|(m, _)| kernel(m)).unique().map(each).collect::<Option<Vec<_>>>()
    };
    let Some((above, below)) = split(&whole.numerator).zip(split(&whole.denominator)) else { return Ok(None) };
    let [(c, k)] = &below[..] else { return Ok(None) };
    Ok(above.into_iter().map(|(d, l)| Some([Quotient::new(d, c.clone())?, Quotient::new(l, k.clone())?])).collect())
}

/// The same part, with each power at its plainest exponent and each factorial taking in the factors next to it.
fn absorbed(prover: &mut Prover, [mut coefficient, mut kernel]: [Quotient; 2]) -> Search<[Quotient; 2]> {
    let size = |x: &Quotient| x.numerator.degree() + x.denominator.degree();
    for mut var in kernel.variables() {
        let times = i64::from(kernel.numerator.degree_in(var)) - i64::from(kernel.denominator.degree_in(var));
        let (shifts, is_power) = match prover.atom(var) {
            Atom::Power { base, exponent } if base.degree() == 0 => {
                (Vec::from_iter(exponent.constant_term().to_i64().filter(|&c| c != 0).map(|c| -c)), true)
            }
            Atom::Call(Builtin::Factorial, _) => ([[1; 8], [-1; 8]].concat(), false),
            _ => continue,
        };
        for by in shifts {
            let Some((multiple, next)) = prover.neighbour(var, times, [by, 0])? else { continue };
            let changed = &coefficient * multiple;
            if is_power || size(&changed) < size(&coefficient) {
                let [numerator, denominator] =
                    [&kernel.numerator, &kernel.denominator].map(|side| side.substitute(var, &next.into()));
                (coefficient, kernel, var) = (changed, Quotient { numerator, denominator }, next);
            }
        }
    }
    Ok([coefficient, kernel])
}

/// The multiples of the columns that add up to `target`.
fn combination(columns: &[&[Quotient]], target: &[Quotient]) -> Option<Vec<Quotient>> {
    let row = |i: usize| cleared(&columns.iter().chain([&target]).map(|column| column[i].clone()).collect_vec());
    linear::solve((0..target.len()).map(|i| Some(row(i)?.1)).collect::<Option<_>>()?)
}

impl Varying<'_> {
    fn scope(&self) -> Formula {
        Formula::all([self.given.clone(), Term::from(self.n).integer(), Term::from(self.n).at_least(self.start)])
    }

    /// The left side of the recurrence, for the sequence `y`.
    pub fn left(&self, prover: &mut Prover, y: &Term) -> Term {
        let present = self.operator.coefficients.iter().enumerate().rev().filter(|(_, p)| !p.is_zero());
        let each = present.map(|(by, p)| {
            let ahead = prover.collect_brackets(&y.replace(self.n, Term::from(self.n) + by as i64));
            times(prover.factored(p), ahead)
        });
        Term::add_all(each.collect_vec())
    }

    /// The sum or product of `body` at each index from the start up to n - 1, and its closed form.
    fn fold(&self, prover: &mut Prover, fold: Fold, body: &Term) -> Search<Option<(Term, Term)>> {
        let index = prover.unused(&["k", "i", "j"]);
        let body = prover.tidy(&body.replace(self.n, Term::from(&index) - 1))?;
        let series = Term::from(Series { fold, body, index, low: (self.start + 1).into(), high: self.n.into() });
        let range = Goal::under(&self.scope(), &series.equals(0)).range;
        let closed = unless_stuck(prover.context.simplify(&series, &range))?;
        Ok(closed.filter(|form| !form.contains(|part| matches!(part, Term::Series(_)))).map(|form| (series, form)))
    }

    fn written(&self, prover: &mut Prover, solution: &Hypergeometric) -> Search<Option<Term>> {
        // Conjugate factors would multiply back into one that has no rising factorial.
        let stands_alone =
            |f: &Poly| f.variables().len() > 1 || f.terms().iter().any(|(_, c)| c.as_rational().is_none());
        let [(mut tops, above), (bottoms, below)] =
            [&solution.above, &solution.below].map(|all| all.iter().cloned().partition::<Vec<_>, _>(stands_alone));
        let scale = prover.factored_quotient(&solution.scale);
        let mut steps = vec![scale * prover.factored(&product(&above)) / prover.factored(&product(&below))];
        steps.extend(tops.drain(..).map(|factor| prover.term(&factor)));
        steps.extend(bottoms.iter().map(|factor| Term::from(1) / prover.term(factor)));
        let mut term = prover.factored(&solution.polynomial);
        for step in steps.iter().filter(|step| !step.is_one()) {
            let Some((_, closed)) = self.fold(prover, Fold::Product, step)? else { return Ok(None) };
            term = term * closed;
        }
        prover.tidy(&term).map(Some)
    }

    /// Independent hypergeometric solutions, and whether they span all that there are.
    fn basis(&self, prover: &mut Prover) -> Search<(Vec<Basic>, bool)> {
        let (order, mut found) = (self.operator.order(), Vec::<(Hypergeometric, Vec<Quotient>)>::new());
        let keep = |solution: Hypergeometric| {
            if let Some(values) = solution.values(self.operator.n, self.start, order)
                && combination(&found.iter().map(|(_, values)| &values[..]).collect_vec(), &values).is_none()
            {
                found.push((solution, values));
            }
            found.len() < order
        };
        let mut is_certain = self.operator.hypergeometric(|| prover.check_time(), keep)?;
        let mut basis = Vec::new();
        for (solution, mut values) in found {
            let Some(mut term) = self.written(prover, &solution)? else {
                is_certain = false;
                continue;
            };
            // A constant factor is left to the fitting.
            if let Some([part]) = parts(prover, &mut Reader::default(), &term, self.n)?.as_deref() {
                let [coefficient, kernel] = absorbed(prover, part.clone())?;
                let top = &coefficient.numerator;
                let unit = Poly::from(top.primitive().leading_coefficient() / top.leading_coefficient());
                values.iter_mut().for_each(|value| value.numerator = &value.numerator * &unit);
                term = prover.tidy(&prover.factored_quotient(&(coefficient * kernel * Quotient::from(unit))))?;
            }
            basis.push(Basic { solution, term, values });
        }
        Ok((basis, is_certain))
    }

    /// A solution with a rational multiple of each hypergeometric part of the added term.
    fn particular(&self, prover: &mut Prover) -> Search<Option<Term>> {
        let (mut reader, mut terms) = (Reader::default(), Vec::new());
        let Some(parts) = parts(prover, &mut reader, &self.forcing, self.n)? else { return Ok(None) };
        for [coefficient, kernel] in parts {
            let (n, ratio) = (self.operator.n, reader.ratio(prover, &kernel, self.n)?);
            let multiple = ratio.and_then(|r| Operator::rational_solution(&self.operator.twisted(&r), &coefficient, n));
            let is_defined = |x: &Quotient| last_zero(&x.denominator, n).is_none_or(|pole| pole < self.start);
            let Some(multiple) = multiple.filter(is_defined) else { return Ok(None) };
            terms.push(prover.factored_quotient(&(multiple * kernel)));
        }
        Ok(Some(sum_from_plus(terms)))
    }

    /// With like terms collected, and each part factored.
    fn collected(&self, prover: &mut Prover, term: &Term) -> Search<Term> {
        let Some(parts) = parts(prover, &mut Reader::default(), term, self.n)? else { return prover.tidy(term) };
        let each = parts.into_iter().map(|part| {
            let [coefficient, kernel] = absorbed(prover, part)?;
            let part = prover.tidy(&prover.factored_quotient(&(coefficient * kernel)))?;
            Ok(prover.with_powers_absorbing(&part))
        });
        Ok(sum_from_plus(each.collect::<Search<_>>()?))
    }

    pub fn solve(&self, prover: &mut Prover) -> Search<Outcome> {
        if let [only] = &self.operator.coefficients[..] {
            return Ok(Outcome::Closed(prover.tidy(&(&self.forcing / prover.term(only)))?, Vec::new()));
        }
        let (basis, is_certain) = self.basis(prover)?;
        if let Some(particular) = self.particular(prover)? {
            let mut rest = Vec::new();
            for (index, value) in (self.start..).zip(&self.initial) {
                let there = prover.poly(&particular.replace(self.n, index))?;
                rest.push(value - prover.quotient(&there)?);
            }
            if let Some(constants) = combination(&basis.iter().map(|basic| &basic.values[..]).collect_vec(), &rest) {
                let multiples =
                    constants.iter().zip(&basis).map(|(c, basic)| prover.factored_quotient(c) * &basic.term);
                let total = Term::add_all(multiples.collect_vec()) + &particular;
                let formula = self.collected(prover, &total)?;
                return Ok(Outcome::Closed(formula, self.fitting(prover, &basis, &particular, &constants)));
            }
        }
        for basic in &basis {
            if let Some(closed) = self.reduce(prover, basic)? {
                return Ok(closed);
            }
        }
        let is_numeric = self.operator.coefficients.iter().flat_map(Poly::variables).all(|x| x == self.operator.n)
            && self.initial.iter().all(|value| value.variables().is_empty());
        let is_regular = self.operator.regular_from(self.start) == self.start;
        let is_decided = is_certain && is_numeric && is_regular && self.forcing.is_zero();
        Ok(if is_decided { Outcome::Impossible } else { Outcome::NotFound })
    }

    /// Reduction of order: the differences of the sequence over one solution obey a shorter recurrence.
    fn reduce(&self, prover: &mut Prover, basic: &Basic) -> Search<Option<Outcome>> {
        let n = self.operator.n;
        let shorter = || {
            let ratio = basic.solution.ratio(n)?;
            let zero = last_zero(&(&basic.solution.polynomial * product(&basic.solution.above)), n);
            zero.is_none_or(|zero| zero < self.start).then_some(())?;
            let mut tails = self.operator.twisted(&ratio).split_off(1);
            for i in (1..tails.len()).rev() {
                tails[i - 1] = &tails[i - 1] + &tails[i];
            }
            let quotients = self.initial.iter().zip(&basic.values).map(|(y, h)| y.over(h));
            Some((Operator::of(&tails, n)?, quotients.collect::<Option<Vec<_>>>()?))
        };
        let Some(((operator, scale), quotients)) = shorter() else { return Ok(None) };
        let name = prover.unused(&[["u", "v", "w"][operator.order() % 3], "d"]);
        let reduced = Varying {
            term: Term::called(&name, [self.n.into()]),
            forcing: prover.tidy(&(prover.factored_quotient(&scale) * &self.forcing / &basic.term))?,
            initial: quotients.iter().tuple_windows().map(|(a, b)| b - a).collect(),
            operator,
            ..*self
        };
        let Outcome::Closed(difference, inner) = reduced.solve(prover)? else { return Ok(None) };
        let Some((series, sum)) = self.fold(prover, Fold::Sum, &difference)? else { return Ok(None) };
        let first = prover.factored_quotient(&quotients[0]);
        let formula = self.collected(prover, &(&basic.term * (&first + &sum)))?;

        let quotient = &self.term / &basic.term;
        let next = prover.collect_brackets(&quotient.replace(self.n, Term::from(self.n) + 1));
        let mut body = vec![
            Block::Paragraph(prose!["Put ", reduced.term.equals(next - &quotient), ". The recurrence becomes"]),
            Block::Aim(reduced.left(prover, &reduced.term).equals(&reduced.forcing)),
        ];
        body.extend((!inner.is_empty()).then_some(Block::Steps(inner)));
        body.push(Block::Paragraph(prose!["So ", reduced.term.equals(&difference), "."]));
        let added = prover.working(|prover| {
            let claim = series.equals(&sum);
            let (lemma, _) = prover.subgoal(&Goal::under(&self.scope(), &claim))?;
            Ok(vec![prover.display(&self.scope(), &claim, &[lemma])])
        });
        let steps = vec![
            self.found(prover, std::slice::from_ref(basic)),
            Section { title: prose!["Reduce the order."], body },
            Section {
                title: prose!["Add up these differences of ", quotient, ", which starts at ", first, "."],
                body: added,
            },
        ];
        Ok(Some(Outcome::Closed(formula, steps)))
    }

    /// That `y` obeys the recurrence with this right side, as a line of the working.
    fn check(&self, prover: &mut Prover, y: &Term, right: &Term) -> Vec<Block> {
        let claim = self.left(prover, y).equals(right);
        prover.working(|prover| {
            let lemma = unless_stuck(pointwise::prove(prover, &self.scope(), &claim))?;
            Ok(vec![prover.line(&self.scope(), &claim, lemma.as_slice())?.into()])
        })
    }

    fn found(&self, prover: &mut Prover, basis: &[Basic]) -> Section {
        let mut body = Vec::new();
        for Basic { solution, term, .. } in basis {
            let Some(ratio) = solution.ratio(self.operator.n) else { continue };
            body.push(Block::Paragraph(prose!["The ratio ", prover.factored_quotient(&ratio), " gives ", term, "."]));
            body.extend(self.check(prover, term, &0.into()));
        }
        let without = if self.forcing.is_zero() { "Find" } else { "With 0 on the right, find" };
        let how = " solutions whose consecutive terms have a rational ratio, by Petkovšek's algorithm.";
        Section { title: prose![without, how], body }
    }

    fn fitting(&self, prover: &mut Prover, basis: &[Basic], particular: &Term, constants: &[Quotient]) -> Vec<Section> {
        let is_needed = constants.iter().any(|c| !c.is_zero());
        let mut steps = Vec::from_iter(is_needed.then(|| self.found(prover, basis)));
        if !particular.is_zero() {
            let mut body = vec![Block::Paragraph(prose!["Abramov's algorithm gives ", particular, "."])];
            body.extend(self.check(prover, particular, &self.forcing));
            let title = prose!["Find a particular solution, with a rational multiple of each part of the right side."];
            steps.push(Section { title, body });
        }
        if !is_needed {
            return steps;
        }
        let letter = |i: u8| prover.unused(&[&char::from(b'A' + i).to_string(), &format!("C{}", i + 1)]);
        let letters = (0..basis.len() as u8).map(|i| Term::from(&letter(i))).collect_vec();
        let general = Term::add_all(letters.iter().zip(basis).map(|(c, basic)| times(c.clone(), basic.term.clone())));
        let mut body = vec![Block::Paragraph(prose!["Try ", self.term.equals(general + particular), "."])];
        for (place, (index, value)) in (self.start..).zip(&self.initial).enumerate() {
            let weighted = letters.iter().zip(basis).filter(|(_, basic)| !basic.values[place].is_zero());
            let weighted = weighted.map(|(c, basic)| times(prover.factored_quotient(&basic.values[place]), c.clone()));
            let (left, there) = (Term::add_all(weighted.collect_vec()), particular.replace(self.n, index));
            let equation = (left + prover.tidy(&there).unwrap_or(there)).equals(prover.factored_quotient(value));
            body.push(Block::Paragraph(prose!["At ", Term::from(self.n).equals(index), ": ", equation, "."]));
        }
        let values = letters.iter().zip(constants).map(|(letter, c)| letter.equals(prover.factored_quotient(c)));
        body.push(Block::Paragraph(prose!["So ", Prose::list(values, "and"), "."]));
        steps.push(Section { title: prose!["Fit the first values."], body });
        steps
    }
}
