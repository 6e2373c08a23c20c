//! The sign of a polynomial that does not factor.

use itertools::Itertools;

use super::signs::{Signs, positive};
use super::{Shown, step, stuck};
use crate::algebra::Poly;
use crate::kernel::Atom;
use crate::logic::{Relation, Term};
use crate::solver::Search;
use crate::solver::induction::Scheme;
use crate::solver::squares::complete_squares;
use crate::solver::working::{Block, Derivation, prose};

/// How many inductions may lie inside one another.
const MAX_DEPTH: u32 = 3;

impl Signs<'_, '_> {
    /// Of two powers with one exponent, the one with the greater base is the greater.
    pub fn by_bases(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        let [mut greater, mut smaller] = poly.variables().try_into().map_err(|_| stuck())?;
        if poly.primitive() != (Poly::from(greater) - Poly::from(smaller)).primitive() {
            return Err(stuck());
        }
        if poly.coefficients_in(greater)[1].leading_coefficient().sign().is_lt() {
            (greater, smaller) = (smaller, greater);
        }
        let (Atom::Power { base: y, exponent }, Atom::Power { base: x, exponent: other }) =
            (self.prover.atom(greater).clone(), self.prover.atom(smaller).clone())
        else {
            return Err(stuck());
        };
        if exponent != other {
            return Err(stuck());
        }
        let mut lemmas = vec![self.show(&x, false)?.lemma, self.show(&(&y - &x), strict)?.lemma];
        let [x, y, n] = [&x, &y, &exponent].map(|poly| self.term(poly));
        lemmas.push(self.deduce(&n.integer().and(n.at_least(i64::from(strict))), &[])?);
        lemmas.push(self.prover.fact("power-grows-with-base", [("x", x), ("y", y), ("n", n)])?);
        let lemma = self.deduce(&positive(&self.term(poly), strict), &lemmas)?;
        Ok(Shown { lemma, working: vec![Block::Paragraph(prose!["The greater base has the greater power."])] })
    }

    pub fn by_squares(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        let sum = complete_squares(poly).filter(|sum| !sum.squares.is_empty()).ok_or_else(stuck)?;
        let lemmas: Vec<_> = sum.squares.iter().map(|square| self.square(&square.root, false)).try_collect()?;
        let lemma = self.deduce(&positive(&self.term(poly), strict), &lemmas)?;
        if sum.squares.iter().all(|square| square.root.terms().len() == 1) {
            return Ok(Shown { lemma, working: Vec::new() });
        }
        let squares = sum.squares.iter().map(|square| (Poly::from(square.weight.clone()), &square.root)).collect_vec();
        let squares = self.prover.combination(squares.iter().map(|(weight, root)| (weight, self.term(root).pow(2))));
        let identity = self.display(&self.term(poly).equals(squares + Term::from(&sum.constant)));
        let lead = prose!["To see the sign, complete the square:"];
        Ok(Shown { lemma, working: vec![Block::Paragraph(lead), identity] })
    }

    /// The working for a polynomial that has no minus sign once n is counted from its least value.
    pub fn shifted(&mut self, poly: &Poly) -> Search<Option<Derivation>> {
        let has_minus = |poly: &Poly| poly.terms().iter().any(|(_, c)| c.sign().is_lt());
        let Some(scheme) = self.scheme else { return Ok(None) };
        if poly.variables() != [self.prover.variable(&scheme.n)] {
            return Ok(None);
        }
        if poly.degree() <= 1 || !has_minus(poly) {
            return Ok(Some(Vec::new()));
        }
        let (term, start) = (self.term(poly), self.start(scheme)?);
        self.prover.reserve(&(&term + &start));
        let m = Term::from(&self.prover.unused(&["m", "t", "s"]));
        let moved = term.replace(&scheme.n, &m + &start);
        let expanded = self.prover.poly(&moved)?;
        if has_minus(&expanded) {
            return Ok(None);
        }
        let expanded = self.term(&expanded);
        let equation = term.equals(expanded);
        let moved = self.prover.congruence(&equation, &scheme.n, &(&m + &start))?;
        let (change, natural) = (scheme.variable().equals(&m + start), m.at_least(0));
        let line = self.prover.display(&change, &equation, &[moved]);
        let lead = prose!["To see the sign, put ", change, " with ", natural, ". Then no term is negative:"];
        Ok(Some(vec![Block::Paragraph(lead), line]))
    }

    /// What is left over from one induction may need another.
    pub fn by_induction(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        let outer = self.scheme.filter(|_| self.depth < MAX_DEPTH).ok_or_else(stuck)?;
        let plus: Poly = poly.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned().collect();
        let relation = if strict { Relation::Gt } else { Relation::Ge };
        let claim = self.term(&plus).compare(relation, self.term(&(&plus - poly)));
        let inner = Scheme::simple(outer.scope(), &outer.n, self.start(outer)?, claim);
        let Shown { lemma, working } = step::induct(self.prover, &inner, self.depth + 1)?;
        let lemma = self.deduce(&positive(&self.term(poly), strict), &[lemma])?;
        let range = self.conditions(outer, &inner.hypothesis, &self.term(poly))?;
        let title = prose!["It remains to show that ", inner.claim, " for ", range, "."];
        Ok(Shown { lemma, working: vec![Block::section(title, working)] })
    }
}
