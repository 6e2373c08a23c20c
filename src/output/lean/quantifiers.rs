//! `exists` and `forall` as Lean's own, whose bodies must say for themselves that they are defined.

use itertools::Itertools;

use super::claim::{Claim, relation};
use super::enumerate::Bounds;
use super::normal::Reflector;
use super::script::{Expr, Local, apply};
use super::shape::{all, implies, not};
use super::steps::{Line, Replay};
use super::{Exported, Obstacle};
use crate::kernel::{Atom, Budget, Limit, Normaliser, Prop, Theory};
use crate::logic::{Domain, Formula, Name, Operator, Quantified, Quantifier, Range, Term};

/// The same formula, with the definedness of each quantifier's body written into that body, and with each
/// derivative worked out.
///
/// How they are written depends on the terms, so this comes before any substitution that Lean must see through.
pub(super) fn guard(theory: &Theory, formula: &Formula) -> Result<Formula, Limit> {
    let mut guard = Guard { theory, limit: None };
    let guarded = guard.formula(formula);
    guard.limit.map_or(Ok(guarded), Err)
}

pub(super) fn guard_term(theory: &Theory, term: &Term) -> Result<Term, Limit> {
    let mut guard = Guard { theory, limit: None };
    let guarded = guard.term(term);
    guard.limit.map_or(Ok(guarded), Err)
}

struct Guard<'t> {
    theory: &'t Theory<'t>,
    limit: Option<Limit>,
}

impl Guard<'_> {
    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.map_literals(&mut |literal| match literal {
            Formula::Quantified(bound) if bound.is_guarded || self.limit.is_some() => literal.clone(),
            Formula::Quantified(bound) => {
                let body = defined_and_true(self.theory, &bound.body).map_err(|limit| self.limit = Some(limit));
                let body = self.formula(&body.unwrap_or(Formula::Truth(false)));
                Formula::Quantified(Quantified { body, is_guarded: true, ..(**bound).clone() }.into())
            }
            _ => literal.map_terms(&mut |term| self.term(term)),
        })
    }

    fn term(&mut self, term: &Term) -> Term {
        match term {
            _ if !term.contains(|part| matches!(part, Term::If(_) | Term::Analytic(_))) => term.clone(),
            // One that no rule gives is undefined, and gets the value 0.
            Term::Analytic(analytic) if let Operator::Derivative(at) = &analytic.operator => {
                self.theory.rate(analytic, at).map_or(0.into(), |rate| self.term(&rate.term))
            }
            Term::If(x) => Term::conditional(self.formula(&x.condition), self.term(&x.then), self.term(&x.otherwise)),
            _ => term.map_children(&mut |child| self.term(child)),
        }
    }
}

/// It has the normal form of the kernel's `exactly`, and none of the conditions that are plainly true.
fn defined_and_true(theory: &Theory, formula: &Formula) -> Result<Formula, Limit> {
    fn pruned(normaliser: &mut Normaliser, formula: &Formula) -> Result<Formula, Limit> {
        Ok(match formula {
            _ if normaliser.prop(formula)? == Prop::TRUE => Formula::Truth(true),
            Formula::And(parts) => joined(parts.iter().map(|part| pruned(normaliser, part)).try_collect()?),
            Formula::Implies(a, b) => a.implies(pruned(normaliser, b)?),
            _ => formula.clone(),
        })
    }
    fn joined(mut parts: Vec<Formula>) -> Formula {
        parts.retain(|part| *part != Formula::Truth(true));
        if parts.len() > 1 { all(parts) } else { parts.pop().unwrap_or(Formula::Truth(true)) }
    }
    let mut parts = theory.exactly(formula)?.conjuncts();
    let (count, mut normaliser) =
        (parts.len() - formula.conjuncts().len(), Normaliser::new(theory, Budget::new(Budget::KERNEL)));
    for part in &mut parts[..count] {
        *part = pruned(&mut normaliser, part)?;
    }
    Ok(joined(parts))
}

/// What follows the `∃ x : ℝ,` or `∀ x : ℝ,` of a guarded quantifier.
pub(super) fn matrix(bound: &Quantified) -> Formula {
    match (bound.variable.domain, bound.quantifier) {
        (Domain::Real, _) => bound.body.clone(),
        (_, Quantifier::Exists) => all([bound.variable.formula(), bound.body.clone()]),
        (_, Quantifier::Forall) => implies(bound.variable.formula(), bound.body.clone()),
    }
}

/// The quantifier that is the formula, guarded.
pub(super) fn guarded(theory: &Theory, formula: &Formula) -> Exported<Quantified> {
    match guard(theory, formula)? {
        Formula::Quantified(bound) => Ok((*bound).clone()),
        _ => Err(Obstacle::Unmatched),
    }
}

/// The integers among which any witness of a guarded quantifier lies.
pub(super) fn bounds(bound: &Quantified) -> Exported<Bounds> {
    let parts = bound.body.conjuncts();
    let conditions = match bound.quantifier {
        Quantifier::Exists => parts,
        Quantifier::Forall => {
            let premise = parts.last().and_then(Formula::premise).ok_or(Obstacle::Unmatched)?;
            premise.conjuncts().into_iter().take_while(|part| !part.comparisons().is_empty()).collect()
        }
    };
    let range = Range { variables: vec![bound.variable.clone()], conditions };
    Bounds::of(&bound.variable, &range, &bound.witnessed().free_variables()).ok_or(Obstacle::Unmatched)
}

impl Reflector<'_> {
    pub fn quantified(&mut self, formula: &Formula, prop: Prop) -> Exported<Claim> {
        let bound = guarded(self.table.normaliser.theory, formula)?;
        if self.table.normaliser.prop(&bound.over(bound.body.clone()))? != prop {
            return Err(Obstacle::Unmatched);
        }
        let index = self.table.atom(Atom::Index(self.table.normaliser.indices.len()));
        self.table.normaliser.indices.push(bound.variable.name.clone());
        let body = self.formula(&matrix(&bound));
        self.table.normaliser.indices.pop();
        Ok(Claim { expr: apply!(rule(&bound), index, body?.expr, self.table.node(prop)), prop })
    }

    /// The point `ρ` with the real `x` for the variable.
    pub fn point_with(&mut self, variable: &Name) -> Expr {
        apply!("Point.set", Local::Point, self.table.variable(variable), Local::Real)
    }

    /// The formula as a property of the variable, at the point `ρ`.
    pub fn property(&mut self, formula: &Formula, variable: &Name) -> Exported<Expr> {
        Ok(Local::Real.to(self.holds(formula)?.applied_to([self.point_with(variable)])))
    }
}

fn rule(bound: &Quantified) -> &'static str {
    if bound.quantifier == Quantifier::Exists { "existential" } else { "universal" }
}

/// That the matrix, at some value, makes that value a witness.
fn as_witness(bound: &Quantified, matrix: Formula) -> Formula {
    if bound.quantifier == Quantifier::Exists { matrix } else { not(matrix) }
}

impl Replay<'_> {
    pub fn witness(&mut self, formula: &Formula, value: &Term) -> Exported<Line> {
        let bound = guarded(self.theory, formula)?;
        let (name, matrix, whole) = (&bound.variable.name, matrix(&bound), bound.over(bound.body.clone()));
        let arguments = [self.reflector.property(&matrix, name)?, self.reflector.value(value)?];
        let (lemma, formula) = match bound.quantifier {
            Quantifier::Exists => ("witness", implies(matrix.replace(name, value), whole)),
            Quantifier::Forall => ("specialise", implies(whole, matrix.replace(name, value))),
        };
        self.at_each_point(formula, apply!(lemma).applied_to(arguments))
    }

    pub fn obtain(&mut self, formula: &Formula, name: &Name, conclusion: &Formula, from: &Line) -> Exported<Line> {
        let bound = guarded(self.theory, formula)?;
        let matrix = matrix(&bound).replace(&bound.variable.name, name);
        let premise = self.valid(&implies(as_witness(&bound, matrix.clone()), conclusion.clone()), from)?;
        let premise = Local::Real.to(premise.applied_to([self.reflector.point_with(name)]));
        let reached = self.reflector.holds(conclusion)?.applied_to([Local::Point.into()]);
        let lemma = if bound.quantifier == Quantifier::Exists { "obtain" } else { "generalise" };
        let proof = apply!(lemma, self.reflector.property(&matrix, name)?, reached, premise);
        self.at_each_point(implies(bound.witnessed(), conclusion.clone()), proof)
    }

    /// The prelude's `Test`, which tries each integer between the bounds. That no witness lies outside is logic.
    pub fn search(&mut self, formula: &Formula) -> Exported<Expr> {
        let bound = guarded(self.theory, formula)?;
        // The rehearsal has shown that it is not reached, as in an empty sum.
        let Ok(bounds) = bounds(&bound) else { return Ok(apply!("Test.untried", self.reflector.holds(formula)?)) };
        let matrix = matrix(&bound);
        let Bounds { variable, low, above, below, high } = &bounds;
        let defined = defined_and_true(self.theory, &low.equals(low).and(high.equals(high)))?;
        let within = implies(defined.clone(), implies(as_witness(&bound, matrix.clone()), bounds.formula()));
        let within = apply!("valid", self.logic(&within, &[])?.step, self.reflector.point_with(variable));
        let (low, high) = (self.calculation(low)?, self.calculation(high)?);
        let limits = apply!("Limits.mk", self.test(&defined)?, relation(*above), low, relation(*below), high);
        let (slot, within) = (self.reflector.table.variable(variable), Local::Point.to(Local::Real.to(within)));
        Ok(apply!(&format!("Test.{}", rule(&bound)), slot, limits, self.test(&matrix)?, within))
    }
}
