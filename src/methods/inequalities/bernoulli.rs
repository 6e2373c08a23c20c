//! Bernoulli's inequality, for powers such as (n + 1)^n whose base moves with the exponent.

use super::signs::{Signs, positive};
use super::{Shown, step, stuck};
use crate::algebra::Poly;
use crate::kernel::Atom;
use crate::logic::{Formula, Relation, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Link, bracketed, prose};
use crate::solver::{Lemma, Search};

impl Signs<'_, '_> {
    /// Puts x^k (1 + k(y - x)/x) for y^k, where x is the base of another power, or 1.
    pub fn by_bernoulli(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        let n = &self.scheme.ok_or_else(stuck)?.n;
        let power = |var| match self.prover.atom(var) {
            Atom::Power { base, exponent } if self.term(base).mentions(n) => {
                Some((var, base.clone(), exponent.clone()))
            }
            _ => None,
        };
        let powers: Vec<_> = poly.variables().into_iter().filter_map(power).collect();
        for (var, y, k) in &powers {
            let [rest, weight] = &poly.coefficients_in(*var)[..] else { continue };
            let Ok(weighted) = self.show(weight, false) else { continue };
            let other = powers.iter().find(|(other, _, exponent)| other != var && exponent == k);
            let (x, smaller) = other.map_or((Poly::one(), Poly::one()), |(var, x, _)| (x.clone(), (*var).into()));
            let bound = smaller * (&x + k * (y - &x));
            let left = &x * rest + weight * &bound;
            let Ok(remainder) = self.show(&left, strict) else { continue };
            let bases = [self.show(&x, true)?.lemma, self.show(y, false)?.lemma];
            let [x, y, k, weight, whole] = [&x, y, k, weight, poly].map(|poly| self.term(poly));
            let (power, bound) = (y.pow(&k), self.term(&bound));

            let general = self.bernoulli()?;
            let with = [("x".into(), x.clone()), ("y".into(), y.clone()), ("k".into(), k.clone())].into();
            let lemmas = [self.prover.instance(&general, &with)?, self.deduce(&k.natural(), &[])?];
            let gain = &x * &power - &bound;
            let estimate = self.deduce(&gain.at_least(0), &[&lemmas[..], &bases].concat())?;
            let gained = self.multiply([&weight, &gain], [false; 2], &[weighted.lemma, estimate])?;
            let rule = self.prover.law([&x, &whole, &(weight * gain)], |[p, q, r]| {
                Formula::all([p.above(0), r.at_least(0), positive(&(p * &q - r), strict)]).implies(positive(&q, strict))
            })?;
            let lemma = self.deduce(
                &positive(&whole, strict),
                &[rule, gained.clone(), remainder.lemma.clone(), bases[0].clone()],
            )?;

            let shown = power.at_least(self.prover.tidy(&(bound / &x))?);
            let proved = self.deduce(&shown, &[&lemmas[..], &bases].concat())?;
            self.prover.show(&proved);
            let ratio = self.prover.tidy(&((&y - &x) / &x))?;
            let gains = self.prover.tidy(&(&k * &ratio))?;
            let general = bracketed([1.into(), ratio]).pow(&k).at_least(Term::from(1) + gains);
            let general = if x.is_one() { prose![] } else { prose![" ", general] };
            let lead = prose!["To see the sign, use Bernoulli's inequality", general, ", which gives ", shown, "."];
            let (given, known) =
                (self.given.clone(), [&self.known[..], &bases, &[gained, remainder.lemma.clone()]].concat());
            let bounded = self.prover.aside(|prover| {
                prover.context.wants_working().then_some(()).ok_or_else(stuck)?;
                let left = prover.term(&left);
                let rule = prover.law([&x, &whole, &left], |[p, q, r]| {
                    let signs = Formula::all([p.above(0), (&p * &q - &r).at_least(0), positive(&r, strict)]);
                    signs.implies(q.at_least(&r / &p).and(positive(&(r / p), strict)))
                })?;
                let last = if strict { Relation::Gt } else { Relation::Ge };
                let links = [(Relation::Ge, prover.tidy(&(left / &x))?), (last, 0.into())];
                let links = links.map(|(relation, term)| Link { relation, term, reason: prose![] });
                prover.chain_under(&given, whole.clone(), links.into(), &[known, vec![rule]].concat())
            });
            let mut working = vec![Block::Paragraph(lead)];
            working.extend(bounded.into_iter().flat_map(|chain| [Block::Paragraph(prose!["Put that in:"]), chain]));
            return Ok(Shown { lemma, working: [working, remainder.working].concat() });
        }
        Err(stuck())
    }

    /// The inequality in letters, by induction on k.
    fn bernoulli(&mut self) -> Search<Lemma> {
        let [x, y, k] = ["x", "y", "k"].map(Term::variable);
        let claim = (&x * y.pow(&k)).at_least(x.pow(&k) * (&x + &k * (&y - &x)));
        let hypothesis = Formula::all([x.above(0), y.at_least(0), k.natural()]);
        let scheme = Scheme::simple(hypothesis, &"k".into(), 0.into(), claim);
        Ok(step::induct(self.prover, &scheme, 1)?.lemma)
    }
}
