//! An N for each ε, where the sequence is a rational function.

use super::{Study, stuck};
use crate::algebra::{Number, Poly, Quotient};
use crate::logic::{Builtin, Term, fresh_name};
use crate::solver::Search;
use crate::solver::shifts::pointwise;
use crate::solver::tail::PLAINLY;
use crate::solver::working::{Block, prose};

impl Study<'_, '_> {
    /// The error p/q is at most c/n once cq - np and cq + np have no negative coefficient about the starting point.
    pub fn epsilon(&mut self, term: &Term, limit: &Term) -> Search<Block> {
        let (error, n, index) = (term - limit, self.tail.n(), self.prover.variable(&self.tail.index));
        if !self.is_rational(term) {
            return Err(stuck());
        }
        let poly = self.prover.poly(&error)?;
        let Quotient { numerator, denominator } = self.prover.quotient(&poly)?;
        let above = numerator * Poly::from(index);
        if above.variables() != [index] || denominator.variables() != [index] {
            return Err(stuck());
        }
        let bounded_from = |from: i64| {
            let [p, q] = [&above, &denominator].map(|x| x.substitute(index, &(Poly::from(index) + Poly::from(from))));
            let [p, q] = [p, q].map(|x| Vec::from_iter(x.coefficients_in(index).iter().map(Poly::constant_term)));
            let ratios = || p.iter().zip(&q).map(|(p, q)| (p / q).abs());
            q.iter().all(|c| c.sign().is_gt()).then(|| (from, ratios().max().unwrap_or(Number::one())))
        };
        let (from, bound) = [1, 2, 3, 5, 10, 100].into_iter().find_map(bounded_from).ok_or_else(stuck)?;
        let bound = self.prover.expanded(&Term::call(Builtin::Ceil, [(&bound).into()]))?;
        let epsilon = Term::from(&fresh_name("ε", &self.tail.beyond(1, &[]).free_variables()));
        let (size, far) = (Term::call(Builtin::Abs, [error.clone()]), n.above(&bound / &epsilon));
        let (p, q) = (self.prover.term(&above), self.prover.term(&denominator));
        let given = self.tail.beyond(from, &[]);
        let line =
            self.prover.aside(|prover| {
                let (cleared, mut lemmas) = ((&error * &n * &q).equals(&p), Vec::new());
                lemmas.push(prover.with(PLAINLY, |prover| pointwise::prove(prover, &given, &cleared))?);
                lemmas.push(prover.law([&n, &bound, &epsilon], |[n, c, e]| {
                    e.above(0).and(n.above(&c / &e)).implies(c.below(n * e))
                })?);
                for side in [error.clone(), -error.clone()] {
                    lemmas.push(prover.law([&(&side * &n), &bound, &q], |[x, y, z]| {
                        z.above(0).and((&x * &z).at_most(&y * z)).implies(x.at_most(y))
                    })?);
                    lemmas.push(prover.law([&side, &epsilon, &n], |[x, y, z]| {
                        z.above(0).and((&x * &z).below(&y * z)).implies(x.below(y))
                    })?);
                }
                for part in [q.above(0), p.at_most(&bound * &q), p.at_least(-(&bound * &q))] {
                    lemmas.push(prover.with(PLAINLY, |prover| prover.prove(&given.implies(part), &[]))?);
                }
                prover.line(&given.and(epsilon.above(0)).and(far.clone()), &size.below(&epsilon), &lemmas)
            })?;
        let start = if from == 1 { prose![] } else { prose![n.at_least(from), " and "] };
        let lead = prose!["Given ", epsilon.above(0), ", whenever ", start, far, ","];
        Ok(Block::Routine(vec![Block::Paragraph(lead), Block::Line(line)]))
    }
}
