//! The normal form of a formula, and the rule of propositional logic.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Limit, Normaliser};
use crate::algebra::Poly;
use crate::logic::{Formula, Name, Outcome, Property, Quantifier, Relation, Term};

/// A numbered [`Node`] or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Prop(u32);

impl Prop {
    /// The empty conjunction, which is always the first node.
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn place(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl std::ops::Not for Prop {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    And(Vec<Prop>),
    NonNegative(Poly),
    /// The leading coefficient is positive.
    Zero(Poly),
    Integer(Poly),
    Prime(Poly),
    Square(Poly),
    /// Of a sum of one or more positions.
    Outcome(Vec<(Name, Vec<Poly>)>, Outcome),
    /// That some value of the index of this depth makes the proposition true.
    Exists(usize, Prop),
}

impl Normaliser<'_> {
    pub fn node(&self, prop: Prop) -> &Node {
        &self.nodes.values[prop.place()]
    }

    pub fn find(&self, node: &Node) -> Option<Prop> {
        self.nodes.find(node).map(|place| Prop(2 * place))
    }

    /// Numbers a node, unless its truth is plain.
    pub fn intern(&mut self, node: Node) -> Prop {
        let truth = |value| if value { Prop::TRUE } else { Prop::FALSE };
        let node = match node {
            Node::And(parts) if parts.contains(&Prop::FALSE) => return Prop::FALSE,
            Node::And(mut parts) => {
                parts.retain(|&part| part != Prop::TRUE);
                if let [only] = parts[..] {
                    return only;
                }
                Node::And(parts)
            }
            Node::NonNegative(p) if p.as_constant().is_some() => return truth(p.constant_term().sign().is_ge()),
            Node::Zero(p) if p.as_constant().is_some() => return truth(p.is_zero()),
            Node::Integer(p) if p.as_constant().is_some() => return truth(p.constant_term().is_integer()),
            Node::Zero(p) if p.leading_coefficient().sign().is_lt() => Node::Zero(-p),
            node => node,
        };
        Prop(2 * self.nodes.intern(node))
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Prop>) -> Prop {
        !self.intern(Node::And(parts.into_iter().map(|part| !part).collect()))
    }

    /// `difference` compared with zero.
    pub fn compare(&mut self, difference: Poly, relation: Relation) -> Prop {
        match relation {
            Relation::Eq => self.intern(Node::Zero(difference)),
            Relation::Ge => self.intern(Node::NonNegative(difference)),
            Relation::Le => self.intern(Node::NonNegative(-difference)),
            Relation::Ne | Relation::Lt | Relation::Gt => !self.compare(difference, relation.negated()),
        }
    }

    fn all(&mut self, parts: &[Formula]) -> Result<Prop, Limit> {
        let parts = parts.iter().map(|part| self.prop(part)).try_collect()?;
        Ok(self.intern(Node::And(parts)))
    }

    /// b/a is an integer where a is 0 too, so that case needs b = 0.
    fn divides(&mut self, a: &Term, b: &Term) -> Result<Prop, Limit> {
        self.all(&[a.integer(), a.differs_from(0).or(b.equals(0)), (b / a).integer()])
    }

    pub fn prop(&mut self, formula: &Formula) -> Result<Prop, Limit> {
        // A proof states the same few comparisons many times over.
        let is_kept = self.indices.is_empty()
            && matches!(formula, Formula::Compare(..) | Formula::Is(..) | Formula::Quantified(_));
        if is_kept && let Some(&prop) = self.literals.get(formula) {
            return self.budget.spend(16).map(|()| prop);
        }
        let prop = self.nested(|this| this.translate(formula))?;
        self.literals.extend(is_kept.then(|| (formula.clone(), prop)));
        Ok(prop)
    }

    fn translate(&mut self, formula: &Formula) -> Result<Prop, Limit> {
        self.budget.spend(4)?;
        let node = match formula {
            Formula::Truth(value) => return Ok(if *value { Prop::TRUE } else { Prop::FALSE }),
            Formula::Compare(a, relation, b) => {
                let difference = self.poly(a)? - self.poly(b)?;
                return Ok(self.compare(difference, *relation));
            }
            Formula::Divides(a, b) => return self.divides(a, b),
            Formula::Congruent { left, right, modulus } => return self.divides(modulus, &(left - right)),
            Formula::In { value, low, high } => {
                return self.all(&[value.integer(), value.at_least(low), value.at_most(high)]);
            }
            Formula::Is(x, Property::Integer) => Node::Integer(self.poly(x)?),
            Formula::Is(x, Property::Even) => Node::Integer(self.poly(&(x / 2))?),
            Formula::Is(x, Property::Odd) => Node::Integer(self.poly(&((x - 1) / 2))?),
            Formula::Is(x, Property::Prime) => Node::Prime(self.poly(x)?),
            Formula::Is(x, Property::Square) => Node::Square(self.poly(x)?),
            Formula::Outcome { .. } | Formula::SumOutcome(..) => {
                let ((parts, outcome), mut sum) = (formula.as_outcome().expect("it is an outcome"), Vec::new());
                for part in parts {
                    sum.push((part.game, part.coordinates.iter().map(|x| self.poly(x)).try_collect()?));
                }
                Node::Outcome(sum, outcome)
            }
            Formula::Quantified(bound) => {
                let witness = [bound.variable.formula(), self.theory.property(bound)?];
                self.budget.weigh(&witness[1])?;
                self.indices.push(bound.variable.name.clone());
                let body = self.all(&witness);
                self.indices.pop();
                let exists = self.intern(Node::Exists(self.indices.len(), body?));
                self.quantified.entry(exists).or_insert_with(|| bound.witnessed());
                return Ok(if bound.quantifier == Quantifier::Exists { exists } else { !exists });
            }
            Formula::Not(inner) => return Ok(!self.prop(inner)?),
            Formula::And(parts) => return self.all(parts),
            Formula::Or(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.prop(part)).try_collect()?;
                return Ok(self.any(parts));
            }
            Formula::Implies(a, b) => {
                let parts = [!self.prop(a)?, self.prop(b)?];
                return Ok(self.any(parts));
            }
            Formula::Iff(a, b) => {
                let (a, b) = (self.prop(a)?, self.prop(b)?);
                Node::And(vec![self.any([!a, b]), self.any([a, !b])])
            }
        };
        Ok(self.intern(node))
    }

    /// Whether assuming all of `pending` leads to a contradiction with no case split: a conjunction
    /// gives its parts, and a disjunction gives the one alternative that is not yet ruled out.
    pub(super) fn contradictory(&mut self, mut pending: Vec<Prop>) -> Result<bool, Limit> {
        let mut known = FxHashSet::from_iter([Prop::TRUE]);
        let mut denied = Vec::new();
        while !pending.is_empty() {
            while let Some(prop) = pending.pop() {
                if known.contains(&!prop) {
                    return Ok(true);
                }
                match self.node(prop) {
                    _ if !known.insert(prop) => {}
                    Node::And(parts) if prop.is_negated() => denied.push(parts.clone()),
                    Node::And(parts) => pending.extend(parts),
                    _ => {}
                }
            }
            let mut visits = 0;
            for parts in &denied {
                let open = parts.iter().filter(|&&part| !self.follows(part, &known, &mut visits)).dedup();
                match open.take(2).collect_vec()[..] {
                    [] => return Ok(true),
                    [&last] if !known.contains(&!last) => pending.push(!last),
                    _ => {}
                }
            }
            self.budget.spend(visits)?;
        }
        Ok(false)
    }

    fn follows(&self, prop: Prop, known: &FxHashSet<Prop>, visits: &mut u64) -> bool {
        *visits += 1;
        match self.node(prop) {
            _ if known.contains(&prop) => true,
            _ if *visits > self.budget.steps => false,
            Node::And(parts) if prop.is_negated() => parts.iter().any(|&part| self.follows(!part, known, visits)),
            Node::And(parts) => parts.iter().all(|&part| self.follows(part, known, visits)),
            _ => false,
        }
    }
}
