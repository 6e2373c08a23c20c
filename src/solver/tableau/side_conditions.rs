//! What a branch yields with no case split: rounded bounds, linear consequences, and the side
//! conditions of lemmas and facts.

use itertools::Itertools;

use super::products::Relaxation;
use super::simplex::Absurdity;
use super::{Cause, Flow, Stop, Tableau};
use crate::algebra::{Monomial, Number, Poly, Rational, Var};
use crate::kernel::{Axiom, Node, Prop, Sign, Signed};
use crate::logic::{Formula, Property, Term};
use crate::solver::record::{Inference, Multiple};

/// Longer polynomials are left to elimination.
const MAX_TERMS: usize = 160;

fn is_linear(poly: &Poly) -> bool {
    poly.terms().len() <= MAX_TERMS && poly.degree() == 1
}

impl Tableau<'_, '_> {
    /// Draws every cheap conclusion.
    pub fn saturate(&mut self) -> Flow {
        loop {
            let before = self.branch.len();
            self.propagate()?;
            self.absorb()?;
            self.instantiate()?;
            self.propagate()?;
            self.absorb()?;
            for clause in self.open_clauses() {
                for &part in &clause.parts[..clause.parts.len() - 1] {
                    if !self.probe(part, clause.is_premise)? {
                        break;
                    }
                }
            }
            if self.branch.len() == before && !self.relate()? {
                return Ok(());
            }
        }
    }

    /// Reads the new propositions into the linear system, and solves it.
    pub fn absorb(&mut self) -> Flow {
        while let Some(entry) = self.branch.get(self.progress.absorbed) {
            let (place, prop) = (self.progress.absorbed, entry.prop);
            self.progress.absorbed += 1;
            self.prover.normaliser.budget.spend(20)?;
            if let Some(constraint) = self.signed(prop) {
                self.sight(&constraint.poly, 1);
                self.round(prop)?;
                if constraint.sign != Sign::NonZero && is_linear(&constraint.poly) {
                    self.linear.assert(&constraint, place).map_err(|absurdity| self.close(absurdity))?;
                }
            } else if let Node::Integer(poly) = self.prover.normaliser.node(prop).clone() {
                self.absorb_integer(prop, &poly, place)?;
            } else {
                self.absorb_property(prop)?;
            }
        }
        match self.linear.solve(&mut self.prover.normaliser.budget)? {
            Some(absurdity) => Err(self.close(absurdity)),
            None => Ok(()),
        }
    }

    fn close(&mut self, absurdity: Absurdity) -> Stop {
        let multiples =
            absurdity.into_iter().map(|w| Multiple { times: w.factor.into(), of: vec![self.branch[w.label].prop] });
        Stop::Closed(self.combine(multiples.collect()))
    }

    /// An atom that is an integer lets earlier bounds be rounded. Anything else is compared with its floor.
    fn absorb_integer(&mut self, prop: Prop, poly: &Poly, place: usize) -> Flow {
        self.sight(poly, 1);
        match poly.variables()[..] {
            [var] if !prop.is_negated() && *poly == var.into() => {
                for earlier in self.branch[..place].iter().map(|entry| entry.prop).collect_vec() {
                    if matches!(self.prover.normaliser.node(earlier), Node::NonNegative(p) | Node::Zero(p) if p.degree_in(var) > 0)
                    {
                        self.round(earlier)?;
                    }
                }
                Ok(())
            }
            _ => match self.integrality(poly) {
                Some(cause) => self.assert(if prop.is_negated() { !prop } else { prop }, cause).map(drop),
                None if self.prover.opaque && !is_linear(poly) => Ok(()),
                None => self.add_fact("floor-of-integer", [("x", self.prover.term(poly))], 1),
            },
        }
    }

    /// Where the branch says that the atom is an integer.
    pub fn integer_place(&self, var: Var) -> Option<usize> {
        let prop = self.prover.normaliser.find(&Node::Integer(var.into()))?;
        self.places.get(&prop).copied()
    }

    pub fn is_integral(&self, monomial: &Monomial) -> bool {
        monomial.powers().iter().all(|&(var, _)| self.integer_place(var).is_some())
    }

    /// Why `poly` is an integer, and so at most 0 or at least 1, if its form shows that.
    fn integrality(&mut self, poly: &Poly) -> Option<Cause> {
        poly.terms().iter().all(|(_, c)| c.is_integer()).then_some(())?;
        let from = poly.variables().into_iter().map(|var| self.integer_place(var)).collect::<Option<_>>()?;
        Some(Cause { lines: vec![self.prover.record(Inference::Integer(poly.clone()))], from })
    }

    /// Sharpens a comparison of integers, and returns the sharper one.
    pub fn round(&mut self, prop: Prop) -> Flow<Prop> {
        let small = |c: &Signed| c.poly.terms().len() <= MAX_TERMS && c.sign != Sign::NonZero;
        let Some(Signed { poly, sign }) = self.signed(prop).filter(small) else { return Ok(prop) };
        if !poly.terms().iter().all(|(monomial, _)| self.is_integral(monomial)) {
            return Ok(prop);
        }
        let form = &poly - Poly::from(poly.constant_term());
        if form.terms().iter().any(|(_, c)| c.as_rational().is_none()) {
            return if sign == Sign::Zero { self.irrational(&poly).map(|()| prop) } else { Ok(prop) };
        }
        let scale = Number::from(form.content().inverse());
        let (form, bound) = (form.scale(&scale), -(poly.constant_term() * &scale));
        if bound.is_integer() && sign != Sign::Positive {
            return Ok(prop);
        }
        // form > bound >= floor(bound), so the integer `excess` is at least 1.
        let excess = form - Poly::from(bound.floor());
        let sharper = self.comparison(&excess - Poly::one(), Sign::NonNegative);
        if !self.places.contains_key(&sharper)
            && let Some(mut cause) = self.integrality(&excess)
        {
            let denial = self.comparison(-excess, Sign::NonNegative);
            let multiples = vec![
                Multiple { times: scale.into(), of: vec![prop] },
                Multiple { times: Poly::one(), of: vec![denial] },
            ];
            cause.lines.extend(self.combine(multiples).lines);
            cause.from.push(self.places[&prop]);
            self.assert(sharper, cause)?;
        }
        Ok(if sign == Sign::Zero { prop } else { sharper })
    }

    /// a + b√d = 0 in integers needs b = 0.
    fn irrational(&mut self, poly: &Poly) -> Flow {
        let radicands =
            poly.terms().iter().flat_map(|(_, c)| c.surds()).map(|surd| &surd.radicand).dedup().collect_vec();
        let [radicand] = radicands[..] else { return Ok(()) };
        let whole = poly.scale(&poly.content().inverse().into());
        let part = |pick: fn(&Number) -> Rational| -> Poly {
            whole.terms().iter().map(|(m, c)| (m.clone(), pick(c).into())).collect()
        };
        let a = part(|c| c.rational_part().clone());
        let b = part(|c| c.surds().first().map_or(Rational::ZERO, |surd| surd.coefficient.clone()));
        let d = Term::from(radicand.clone());
        let not_square = self.prover.axiom(Axiom::Evaluate(!Formula::Is(d.clone(), Property::Square)))?;
        self.premise(&not_square)?;
        self.add_fact("irrational-root", [("a", self.prover.term(&a)), ("b", self.prover.term(&b)), ("d", d)], 1)
    }

    /// Tries to add `prop` to the branch with no case split.
    pub fn derive(&mut self, prop: Prop) -> Flow<bool> {
        self.probe(prop, true)
    }

    pub fn derive_sign(&mut self, poly: &Poly, sign: Sign) -> Flow<Option<Prop>> {
        let prop = self.comparison(poly.clone(), sign);
        Ok(self.derive(prop)?.then_some(prop))
    }

    /// Without `nonlinear`, only the linear system is asked.
    fn probe(&mut self, prop: Prop, nonlinear: bool) -> Flow<bool> {
        if self.is_decided(prop) {
            return Ok(self.is_known(prop));
        }
        self.absorb()?;
        match self.prover.normaliser.node(prop).clone() {
            Node::And(parts) if prop.is_negated() => {
                parts.into_iter().try_fold(false, |any, part| Ok(any || self.probe(!part, nonlinear)?))
            }
            Node::And(parts) => parts.into_iter().try_fold(true, |all, part| Ok(all && self.probe(part, nonlinear)?)),
            Node::Integer(poly) if !prop.is_negated() => match self.integrality(&poly) {
                Some(cause) => self.assert(prop, cause).map(|_| true),
                None => Ok(false),
            },
            Node::Prime(poly) | Node::Square(poly) if poly.as_constant().is_some() => {
                match self.prover.axiom(Axiom::Evaluate(self.prover.formula(prop))) {
                    Ok(lemma) => self.premise(&lemma).map(|()| true),
                    Err(_) => Ok(false),
                }
            }
            _ => match self.signed(prop) {
                Some(goal) if is_linear(&goal.poly) => self.probe_linear(prop, &goal),
                Some(goal) if nonlinear && goal.poly.terms().len() <= MAX_TERMS => self.probe_nonlinear(prop, &goal),
                _ => Ok(false),
            },
        }
    }

    fn probe_linear(&mut self, prop: Prop, goal: &Signed) -> Flow<bool> {
        if goal.sign == Sign::NonZero {
            return self.suppose(!prop, |this| this.absorb().and_then(|()| this.check_inequations()));
        }
        if self.linear.breaks(goal) && goal.sign != Sign::Positive {
            return Ok(false);
        }
        if goal.sign == Sign::Zero {
            return self.squeeze(&goal.poly).map(|()| self.is_known(prop));
        }
        self.suppose(!prop, |this| {
            this.absorb()?;
            // p >= 0 and p != 0 give p > 0.
            let zero = this.comparison(goal.poly.clone(), Sign::Zero);
            if this.places.contains_key(&!zero) { this.squeeze(&goal.poly) } else { Ok(()) }
        })
    }

    /// Concludes that a linear polynomial is zero, if it is bounded by zero on both sides.
    fn squeeze(&mut self, poly: &Poly) -> Flow {
        let sides = [poly.clone(), -poly].map(|side| self.comparison(side, Sign::NonNegative));
        if self.probe(sides[0], false)? && self.probe(sides[1], false)? {
            self.add_fact("trichotomy", [("x", self.prover.term(poly))], 1)?;
            self.propagate()?;
        }
        Ok(())
    }

    /// Closes the branch if the linear system forces to zero something that is not.
    fn check_inequations(&mut self) -> Flow {
        let inequations =
            self.branch.iter().filter(|entry| entry.prop.is_negated()).filter_map(|entry| self.signed(entry.prop));
        for Signed { poly, sign } in inequations.filter(|c| c.sign == Sign::NonZero && is_linear(&c.poly)).collect_vec()
        {
            if !self.linear.breaks(&Signed { poly: poly.clone(), sign: Sign::Zero }) && sign == Sign::NonZero {
                self.squeeze(&poly)?;
            }
        }
        Ok(())
    }

    fn probe_nonlinear(&mut self, prop: Prop, goal: &Signed) -> Flow<bool> {
        match goal.sign {
            Sign::Zero => Ok(false),
            Sign::NonZero => {
                if let Some(scaled) = self.non_zero_product(&goal.poly)? {
                    return self.suppose(!prop, |this| this.cancel(scaled, !prop));
                }
                for side in [goal.poly.clone(), -&goal.poly] {
                    if let Some(strict) = self.derive_sign(&side, Sign::Positive)? {
                        return self.suppose(!prop, |this| this.cancel(strict, !prop));
                    }
                }
                Ok(false)
            }
            _ => self.suppose(!prop, |this| {
                let atoms = goal.poly.variables();
                let concerns = |c: &Signed| {
                    let shared = c.poly.variables().iter().map(|var| atoms.contains(var)).collect_vec();
                    shared.iter().all(|&x| x) || (is_linear(&c.poly) && shared.len() <= 3 && shared.contains(&true))
                };
                this.absorb()?;
                let props = this.branch.iter().map(|entry| entry.prop);
                let chosen = props.filter(|&prop| this.signed(prop).is_some_and(|c| concerns(&c))).collect_vec();
                Relaxation::solve(this, &chosen).map(drop)
            }),
        }
    }

    /// Closes the branch, on which `non_zero` is a multiple of the polynomial of the equation `zero`.
    fn cancel(&mut self, non_zero: Prop, zero: Prop) -> Flow {
        let (Some(a), Some(b)) = (self.signed(non_zero), self.signed(zero)) else { return Ok(()) };
        let times = (-(a.poly.leading_coefficient() / b.poly.leading_coefficient())).into();
        Err(Stop::Closed(
            self.combine(vec![Multiple { times: Poly::one(), of: vec![non_zero] }, Multiple { times, of: vec![zero] }]),
        ))
    }

    /// Concludes that a multiple of `poly` is not zero, if it splits into factors that are not.
    pub(super) fn non_zero_product(&mut self, poly: &Poly) -> Flow<Option<Prop>> {
        let factors = poly
            .factor()
            .factors
            .into_iter()
            .flat_map(|factor| vec![factor.base; factor.exponent as usize])
            .collect_vec();
        if factors.len() < 2 {
            return Ok(None);
        }
        let props: Vec<_> = factors.iter().map(|factor| self.derive_sign(factor, Sign::NonZero)).try_collect()?;
        let Some(props) = props.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let signed = props.iter().filter_map(|&factor| self.signed(factor));
        let product = signed.fold(Poly::one(), |product, factor| product * factor.poly);
        let multiples = vec![Multiple { times: Poly::one(), of: props }];
        self.conclude(multiples, &Signed { poly: product, sign: Sign::NonZero }).map(Some)
    }
}
