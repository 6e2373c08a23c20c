//! The moves on equations that are linear in no variable.

use itertools::Itertools;

use super::equations::Equation;
use super::{Desk, Fact, Move};
use crate::algebra::{Monomial, Number, Poly};
use crate::logic::{Formula, Relation, Term};
use crate::solver::squares::complete_squares;
use crate::solver::working::prose;
use crate::solver::{Deduction, Search};

impl Desk<'_, '_, '_> {
    /// Squares add up to 0 only if each is 0, and never to less.
    pub(super) fn squares(&mut self) -> Search<Option<Move>> {
        for Equation { place, poly } in self.equations()? {
            let Some(sum) = [poly.clone(), -&poly].iter().find_map(complete_squares) else { continue };
            let roots = sum.squares.iter().map(|square| self.prover.term(&square.root)).collect_vec();
            let weights = sum.squares.iter().map(|square| Poly::from(square.weight.clone())).collect_vec();
            let total = self.prover.combination(weights.iter().zip(roots.iter().map(|root| root.pow(2))));
            let (old, written) = (self.case.facts[place].now.clone(), (total + Term::from(&sum.constant)).equals(0));
            let mut lemmas = Vec::new();
            for root in &roots {
                lemmas.push(self.prover.fact("square-is-not-negative", [("x", root.clone())])?);
                lemmas.push(self.prover.law([root], |[x]| x.pow(2).at_most(0).implies(x.equals(0)))?);
            }
            let zeros = sum.squares.iter().map(|square| self.prover.arranged(&square.root, Relation::Eq));
            let new = if sum.constant.is_zero() { Formula::all(zeros) } else { Formula::Truth(false) };
            if self.derive(&[&old], &new, &lemmas)? {
                let (name, line) = (self.name(place)?, self.prover.line(&old, &written, &[])?);
                let end = if sum.constant.is_zero() {
                    prose!["so ", self.line(&new)?]
                } else {
                    prose!["so that is impossible"]
                };
                self.say(prose!["Complete the square in ", name, ": ", line, ". No square is negative, ", end, "."]);
                self.case.facts.remove(place);
                return Ok(Some(self.one_of(Vec::from_iter(sum.constant.is_zero().then_some(new)))));
            }
        }
        Ok(None)
    }

    /// One equation lowers the degree of another in a variable that they share.
    pub(super) fn eliminate(&mut self) -> Search<Option<Move>> {
        let (equations, mut best) = (self.equations()?, None::<((u32, usize), [(&Equation, Poly); 2], Poly)>);
        for (low, high) in equations.iter().cartesian_product(&equations).filter(|(a, b)| a.place != b.place) {
            for var in low.poly.variables() {
                let [mut a, mut b] = [low, high].map(|equation| equation.poly.coefficients_in(var));
                let (Some(gap), Some(lead), Some(top)) = (b.len().checked_sub(a.len()), a.pop(), b.pop()) else {
                    continue;
                };
                let times = top.times_term(&Monomial::power(var, gap as u32), &Number::one());
                let rest = &high.poly * &lead - &times * &low.poly;
                let cost = (rest.degree(), rest.terms().len());
                // A coefficient that may vanish would lose what the replaced equation says.
                if lead.degree() == 0 && !rest.is_zero() && best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                    best = Some((cost, [(low, -times), (high, lead)], rest));
                }
            }
        }
        let Some((_, parts, rest)) = best.filter(|((degree, _), [_, (high, _)], _)| *degree <= high.poly.degree() + 2)
        else {
            return Ok(None);
        };
        let olds = parts.each_ref().map(|(equation, _)| self.case.facts[equation.place].now.clone());
        let (new, mut deduction) = (self.prover.arranged(&rest, Relation::Eq), Deduction::default());
        if rest.degree() > 0 {
            let sum = parts.each_ref().map(|(equation, times)| [times.clone(), equation.poly.clone()]);
            deduction.combine(self.prover, std::slice::from_ref(&rest), &sum);
        }
        let exact = Formula::all(olds.clone()).implies(self.prover.term(&rest).equals(0));
        let lemmas = if rest.degree() > 0 { vec![deduction.conclude(self.prover, exact)?] } else { Vec::new() };
        if self.case.known.conjuncts().contains(&new) || !self.derive(&[&olds[0], &olds[1]], &new, &lemmas)? {
            return Ok(None);
        }
        parts.iter().try_for_each(|(equation, _)| self.name(equation.place).map(drop))?;
        let multiples = parts.iter().zip(olds).map(|((_, times), old)| (times.clone(), old)).collect_vec();
        let (words, _) = crate::solver::argument::sum_of(self.prover, &multiples)?;
        let line = self.line(&new)?;
        self.say(prose![words, ". This gives ", line, "."]);
        self.case.facts[parts[1].0.place] = Fact::new(&new);
        Ok(Some(Move::Made))
    }

    /// A quadratic that has a root has a discriminant that is not negative.
    pub(super) fn discriminant(&mut self) -> Search<Option<Move>> {
        let is_alone = self.equations()?.len() == 1;
        for Equation { place, poly } in self.equations()? {
            for var in poly.variables().into_iter().filter(|_| is_alone && poly.variables().len() == 2) {
                let [c, b, a] = &poly.coefficients_in(var)[..] else { continue };
                let (discriminant, old) = (b.pow(2) - a * c * Poly::from(4), self.case.facts[place].now.clone());
                let new = self.prover.arranged(&discriminant, Relation::Ge);
                let is_bound = discriminant.degree() % 2 == 0 && discriminant.leading_coefficient().sign().is_lt();
                if self.case.known.conjuncts().contains(&new) {
                    break;
                }
                if !is_bound || discriminant.degree() == 0 {
                    continue;
                }
                let root = self.prover.term(&(a * Poly::from(var) * Poly::from(2) + b));
                let lemmas = [self.prover.fact("square-is-not-negative", [("x", root)])?];
                if self.derive(&[&old], &new, &lemmas)? {
                    let (name, line, x) = (self.name(place)?, self.line(&new)?, self.prover.atom_term(var));
                    self.say(prose![
                        "As a quadratic in ",
                        x,
                        ", ",
                        name,
                        " has a root only if its discriminant is not negative: ",
                        line,
                        "."
                    ]);
                    self.case.facts.push(Fact::new(&new));
                    return Ok(Some(Move::Made));
                }
            }
        }
        Ok(None)
    }
}
