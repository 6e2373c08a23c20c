//! The sign of an expression with square roots.

use super::signs::{Signs, positive};
use super::{Shown, stuck};
use crate::algebra::{Number, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Relation, Term};
use crate::solver::Search;
use crate::solver::working::{Block, Link, link, prose};

impl Signs<'_, '_> {
    /// The square roots in `poly`, each with its radicand.
    pub fn roots(&self, poly: &Poly) -> Vec<(Var, Poly)> {
        let root = |var| match self.prover.atom(var) {
            Atom::Call(Builtin::Sqrt, radicand) => Some((var, radicand[0].clone())),
            _ => None,
        };
        poly.variables().into_iter().filter_map(root).collect()
    }

    /// `poly` with no root squared.
    pub fn reduced(&self, poly: &Poly) -> Poly {
        self.roots(poly).iter().fold(poly.clone(), |poly, (root, radicand)| reduce(&poly, *root, radicand))
    }

    pub fn without_square(&mut self, poly: &Poly, root: Var, radicand: &Poly, strict: bool) -> Search<Shown> {
        let (reduced, defined) = (reduce(poly, root, radicand), self.show(radicand, false)?);
        self.known.push(defined.lemma);
        let Shown { lemma, working } = self.show(&reduced, strict)?;
        Ok(Shown { lemma: self.transfer(&self.term(poly), &self.term(&reduced), strict, lemma)?, working })
    }

    /// For a + b sqrt(x): the greater part is not negative, and its square is the greater.
    pub fn by_squaring(&mut self, poly: &Poly, root: Var, radicand: &Poly, strict: bool) -> Search<Shown> {
        let [a, _] = <[Poly; 2]>::try_from(poly.coefficients_in(root)).map_err(|_| stuck())?;
        let whole = self.term(poly);
        let wanted = positive(&whole, strict);
        if a.is_zero() {
            let (inside, x) = (self.show(radicand, strict)?, self.term(radicand));
            let rule = self
                .prover
                .law([&x], |[p]| positive(&p, strict).implies(positive(&Term::call(Builtin::Sqrt, [p]), strict)))?;
            return Ok(Shown { lemma: self.deduce(&wanted, &[inside.lemma, rule])?, working: inside.working });
        }
        let surd = poly - &a;
        for (greater, other) in [(&a, &surd), (&surd, &a)] {
            let Ok(sign) = self.show(greater, false) else { continue };
            let squares = greater.pow(2) - other.pow(2);
            let Ok(squared) = self.show(&squares, strict) else { continue };
            let rule = self.prover.law([&self.term(greater), &whole], |[p, q]| {
                p.at_least(0).and(positive(&(p.pow(2) - (&p - &q).pow(2)), strict)).implies(positive(&q, strict))
            })?;
            let lemma = self.deduce(&wanted, &[sign.lemma, squared.lemma.clone(), rule])?;
            if other.terms().iter().all(|(_, c)| c.sign().is_gt()) {
                return Ok(Shown { lemma, working: Vec::new() });
            }
            let scale = Number::from(poly.content().inverse());
            let squares = squares.scale(&scale.pow(2));
            let (greater, smaller) = (self.term(&greater.scale(&scale)), self.term(&-other.scale(&scale)));
            let relation = if strict { Relation::Gt } else { Relation::Ge };
            let (first, reduced) = (greater.pow(2) - smaller.pow(2), self.prover.factored(&self.reduced(&squares)));

            let links = vec![link(reduced), Link { relation, term: 0.into(), reason: prose![] }];
            let lead = prose!["Here ", greater.compare(relation, smaller), ", as their squares show:"];
            let working =
                [vec![Block::Paragraph(lead), self.chain(first, links, &[squared.lemma])], squared.working].concat();
            return Ok(Shown { lemma, working });
        }
        Err(stuck())
    }
}

/// `poly` with the square of `root` replaced by the radicand.
fn reduce(poly: &Poly, root: Var, radicand: &Poly) -> Poly {
    let powers = poly.coefficients_in(root).into_iter().zip(0..);
    powers.map(|(c, k)| c * radicand.pow(k / 2) * Poly::from(root).pow(k % 2)).sum()
}
