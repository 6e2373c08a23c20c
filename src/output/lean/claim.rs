//! Formulas with the proofs of their normal forms.

use super::normal::{Reflector, exprs};
use super::script::{Expr, apply};
use super::shape::{plain_formula, property_name};
use super::{Exported, Obstacle};
use crate::algebra::Poly;
use crate::kernel::Prop;
use crate::logic::{Formula, Property, Relation, Term};

#[derive(Clone)]
pub(super) struct Claim {
    pub expr: Expr,
    pub prop: Prop,
}

pub(super) fn relation(relation: Relation) -> Expr {
    apply!(match relation {
        Relation::Eq => "Relation.eq",
        Relation::Ne => "Relation.ne",
        Relation::Lt => "Relation.lt",
        Relation::Le => "Relation.le",
        Relation::Gt => "Relation.gt",
        Relation::Ge => "Relation.ge",
    })
}

impl Reflector<'_> {
    /// The two sides of a comparison, and their difference.
    pub fn sides(&mut self, left: &Term, right: &Term) -> Exported<(Expr, Poly)> {
        let (left, right) = (self.term(left)?, self.term(right)?);
        let difference = left.poly - right.poly;
        Ok((apply!("sides", left.expr, right.expr, self.table.poly(&difference)), difference))
    }

    pub fn formula(&mut self, formula: &Formula) -> Exported<Claim> {
        let key = self.key(formula);
        if let Some(known) = self.formulas.get(&key) {
            return Ok(known.clone());
        }
        let claim = match plain_formula(formula) {
            Some(plain) => self.formula(&plain)?,
            None => self.translate(formula)?,
        };
        Ok(self.formulas.entry(key).or_insert(claim).clone())
    }

    fn formulas(&mut self, parts: &[Formula]) -> Exported<Vec<Expr>> {
        parts.iter().map(|part| Ok(self.formula(part)?.expr)).collect()
    }

    fn translate(&mut self, formula: &Formula) -> Exported<Claim> {
        let prop = self.table.normaliser.prop(formula)?;
        let literal = self.table.literal(prop);
        let expr = match formula {
            Formula::Truth(value) => apply!(if *value { "all" } else { "any" }, Vec::<Expr>::new(), literal),
            Formula::Compare(a, compared, b) => apply!("compare", self.sides(a, b)?.0, relation(*compared), literal),
            Formula::Is(x, property) => {
                let (predicate, x) = (apply!(property_name(*property)).of_list(1), self.term(x)?);
                if *property == Property::Integer && x.poly.as_constant().is_some() {
                    apply!("plain", predicate, apply!("decide_integer"), vec![x.expr], literal)
                } else {
                    apply!("property", predicate, vec![x.expr], self.table.node(prop))
                }
            }
            Formula::Quantified(_) => return self.quantified(formula, prop),
            Formula::Outcome { .. } | Formula::SumOutcome(..) => {
                let (parts, outcome) = formula.as_outcome().ok_or(Obstacle::Unmatched)?;
                let games: Vec<_> = parts.iter().map(|part| (&part.game, part.coordinates.len())).collect();
                let coordinates = exprs(&self.terms(parts.iter().flat_map(|part| &part.coordinates))?);
                apply!("property", self.table.glossary.outcome(&games, outcome), coordinates, self.table.node(prop))
            }
            Formula::Not(inner) => apply!("not", self.formula(inner)?.expr),
            Formula::And(parts) => apply!("all", self.formulas(parts)?, literal),
            Formula::Or(parts) => apply!("any", self.formulas(parts)?, literal),
            Formula::Implies(a, b) => apply!("implies", self.formula(a)?.expr, self.formula(b)?.expr, literal),
            Formula::Iff(a, b) => {
                let (a, b) = (self.formula(a)?, self.formula(b)?);
                let [forth, back] =
                    [[!a.prop, b.prop], [a.prop, !b.prop]].map(|parts| self.table.normaliser.any(parts));
                apply!("iff", a.expr, b.expr, self.table.literal(forth), self.table.literal(back), literal)
            }
            Formula::Divides(..) | Formula::Congruent { .. } | Formula::In { .. } => return Err(Obstacle::Unmatched),
        };
        Ok(Claim { expr, prop })
    }
}
