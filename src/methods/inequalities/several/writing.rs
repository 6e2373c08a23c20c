//! How the polynomials of an argument are shown.

use super::facts::Fact;
use super::{Argued, Work};
use crate::algebra::Poly;
use crate::kernel::Sign;
use crate::logic::{Formula, Term};
use crate::solver::Search;
use crate::solver::working::{Block, Prose, prose};

/// A polynomial with more terms is written out only on request.
const MAX_SHOWN: usize = 45;

/// A term of a normal form, with its inverses as one denominator.
fn as_fraction(term: &Term) -> Term {
    fn sort(term: &Term, above: &mut Vec<Term>, below: &mut Vec<Term>) {
        match term {
            Term::Mul(factors) => factors.iter().for_each(|factor| sort(factor, above, below)),
            Term::Div(top, bottom) => {
                below.push((**bottom).clone());
                sort(top, above, below);
            }
            Term::Pow(base, exponent) if let Term::Div(_, bottom) = &**base => below.push(bottom.pow(&**exponent)),
            _ => above.push(term.clone()),
        }
    }
    match term {
        Term::Add(terms) => Term::add_all(terms.iter().map(as_fraction)),
        Term::Neg(size) => -as_fraction(size),
        _ => {
            let (mut above, mut below) = (Vec::new(), Vec::new());
            sort(term, &mut above, &mut below);
            Term::mul_all(above) / Term::mul_all(below)
        }
    }
}

impl Work<'_, '_> {
    pub fn written(&self, poly: &Poly) -> Term {
        as_fraction(&self.prover.term(poly))
    }

    /// The terms with a plus, and those with a minus.
    pub fn sides(&self, poly: &Poly) -> (Poly, Poly) {
        let plus: Poly = poly.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned().collect();
        (plus.clone(), plus - poly)
    }

    /// With no minus on either side.
    pub fn comparison(&self, poly: &Poly, sign: Sign) -> Formula {
        let (plus, minus) = self.sides(poly);
        self.written(&plus).compare(sign.relation(), self.written(&minus))
    }

    /// A line that says what the fact does.
    pub fn line(&mut self, formula: &Formula, fact: &Fact) -> Block {
        self.prover.display(&self.setting.given, formula, &[&fact.lemmas[..], &self.setting.defined].concat())
    }

    /// Tells the reader of a new aim, and proves it.
    pub fn aim_at(&mut self, poly: &Poly, sign: Sign, lead: Prose) -> Search<Argued> {
        let Argued { fact, mut working } = self.show(poly, sign)?;
        let (aim, count) = (Block::Aim(self.comparison(poly, sign)), poly.terms().len());
        let opening = match count > MAX_SHOWN {
            true => {
                [Block::Paragraph(prose![lead, format!(" an inequality of {count} terms.")]), Block::Routine(vec![aim])]
            }
            false => [Block::Paragraph(lead), aim],
        };
        working.splice(..0, opening);
        Ok(Argued { fact, working })
    }
}
