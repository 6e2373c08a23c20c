//! Which case to split on next. The solution of the linear program shows what is still unused.

use itertools::Itertools;

use super::lattice::bounded_forms;
use super::products::Relaxation;
use super::simplex::Model;
use super::{Flow, Tableau};
use crate::algebra::{Monomial, Number, Ordered, Poly, Rational, Var};
use crate::kernel::{Atom, Node, Prop, Sign, Signed};
use crate::logic::{Builtin, Term};

impl Tableau<'_, '_> {
    /// Closes the branch by arithmetic, or names an undecided case. `None` means that there is no hope,
    /// and `Prop::TRUE` that the branch has grown and should be looked at again.
    pub fn next_case(&mut self) -> Flow<Option<Prop>> {
        let reduced = self.eliminate()?;
        self.absorb()?;
        if self.equate_xors()? {
            return Ok(Some(Prop::TRUE));
        }
        let relaxation = Relaxation::solve(self, &reduced.comparisons)?;
        if let Some(case) = self.relate_exponentials(&reduced.comparisons, relaxation.as_ref().map(|x| &x.model))? {
            return Ok(Some(case));
        }
        let Some(mut relaxation) = relaxation else { return Ok(self.any_clause()) };
        for var in self.sightings.iter().map(|sighting| sighting.var).sorted() {
            if let Atom::Inverse(denominator) = self.prover.atom(var) {
                let value = Some(relaxation.model.value(denominator)).filter(|value| !value.is_zero());
                relaxation
                    .model
                    .0
                    .entry(Monomial::power(var, 1))
                    .or_insert(value.map_or(Number::zero(), |x| x.inverse()));
            }
        }
        let model = &relaxation.model;
        if let Some(case) = self.broken_clause(model) {
            return Ok(Some(case));
        }
        if let Some(case) = self.broken_inequation(&reduced.comparisons, model)? {
            return Ok(Some(case));
        }
        if let Some(case) = self.residue(&relaxation)? {
            return Ok(Some(case));
        }
        let case = self.obstacle(&reduced.obstacles).or_else(|| self.irrational_boundary(&relaxation));
        let case = case.or_else(|| self.product_factor(&relaxation));
        if case.is_some() {
            return Ok(case);
        }
        let before = self.branch.len();
        if !self.prover.opaque {
            self.compare_powers()?;
        }
        if self.branch.len() > before {
            return Ok(Some(Prop::TRUE));
        }
        let fractional = |monomial: &&Monomial| self.is_integral(monomial) && !model.0[*monomial].is_integer();
        let fraction = model.0.keys().filter(fractional).min_by_key(|monomial| (monomial.degree(), *monomial)).cloned();
        if fraction.is_none()
            && let Some(case) = self.correct_xors(model)?
        {
            return Ok(Some(case));
        }
        if fraction.is_none() && model.0.iter().all(|(monomial, value)| model.product(monomial) == *value) {
            // The solution is a true one, unless something that it knows nothing of rules it out.
            return Ok(self.unmodelled_clause());
        }
        let constraints = relaxation.given.iter().map(|constraint| &constraint.signed).collect_vec();
        let mut budget = self.prover.normaliser.budget.clone();
        let forms = bounded_forms(&constraints, |monomial| self.is_integral(monomial), &mut budget)?;
        self.prover.normaliser.budget = budget;
        if let Some(form) = forms.iter().find(|form| !model.value(form).is_integer()) {
            return Ok(self.at_most(form, &model.value(form).floor().into()));
        }
        if let Some(case) = self.bounded_factor(&forms, &relaxation).or_else(|| self.any_clause()) {
            return Ok(Some(case));
        }
        let single =
            fraction.filter(|monomial| monomial.degree() == 1).map(|monomial| Poly::term(monomial, Number::one()));
        Ok(single
            .and_then(|form| self.at_most(&form, &model.value(&form).floor().into()))
            .or_else(|| self.factor_sign(&relaxation)))
    }

    fn undecided(&mut self, poly: Poly, sign: Sign) -> Option<Prop> {
        let prop = self.comparison(poly, sign);
        (!self.is_decided(prop)).then_some(prop)
    }

    fn at_most(&mut self, form: &Poly, bound: &Number) -> Option<Prop> {
        self.undecided(Poly::from(bound.clone()) - form, Sign::NonNegative)
    }

    /// Primes, squares and games are beyond the model, and count as it would least like.
    fn may_hold(&self, prop: Prop, model: &Model) -> bool {
        match self.prover.normaliser.node(prop) {
            _ if self.places.contains_key(&prop) => true,
            _ if self.places.contains_key(&!prop) => false,
            Node::And(parts) if prop.is_negated() => parts.iter().any(|&part| self.may_hold(!part, model)),
            Node::And(parts) => parts.iter().all(|&part| self.may_hold(part, model)),
            Node::Integer(poly) => model.value(poly).is_integer() != prop.is_negated(),
            _ => self.signed(prop).is_some_and(|constraint| model.satisfies(&constraint)),
        }
    }

    /// The first alternative of the shortest clause that passes the test.
    fn alternative(&self, test: impl Fn(&[Prop]) -> bool) -> Option<Prop> {
        let clauses = self.open_clauses().into_iter();
        let open =
            clauses.map(|clause| clause.parts.iter().copied().filter(|&part| !self.is_known(part)).collect_vec());
        open.filter(|parts| test(parts)).min_by_key(Vec::len)?.first().map(|&part| !part)
    }

    fn broken_clause(&self, model: &Model) -> Option<Prop> {
        self.alternative(|parts| parts.iter().all(|&part| self.may_hold(part, model)))
    }

    fn any_clause(&self) -> Option<Prop> {
        self.alternative(|_| true)
    }

    fn is_modelled(&self, prop: Prop) -> bool {
        match self.prover.normaliser.node(prop) {
            Node::And(parts) => parts.iter().all(|&part| self.is_modelled(part) || self.is_decided(part)),
            Node::Prime(_) | Node::Square(_) | Node::Outcome(..) | Node::Exists(..) => false,
            Node::NonNegative(_) | Node::Zero(_) | Node::Integer(_) => true,
        }
    }

    /// A clause that may say more than the model sees: about a game or a prime, or an equation
    /// that would let the arguments of functions be rewritten.
    fn unmodelled_clause(&self) -> Option<Prop> {
        let is_function = |var| !matches!(self.prover.atom(var), Atom::Variable(_) | Atom::Call(Builtin::Floor, _));
        let has_functions = self.sightings.iter().any(|sighting| is_function(sighting.var));
        self.alternative(|parts| has_functions || !parts.iter().all(|&part| self.is_modelled(part)))
    }

    pub(super) fn broken_inequation(&mut self, comparisons: &[Prop], model: &Model) -> Flow<Option<Prop>> {
        let inequations = comparisons.iter().filter_map(|&prop| self.signed(prop)).filter(|c| c.sign == Sign::NonZero);
        for Signed { poly, .. } in inequations.filter(|c| !model.satisfies(c)).ordered_by(|c| c.poly.terms().len()) {
            let before = self.branch.len();
            self.add_fact("trichotomy", [("x", self.prover.term(&poly))], 1)?;
            self.propagate()?;
            if let Some(case) =
                self.undecided(poly.clone(), Sign::Positive).or_else(|| self.undecided(-poly, Sign::Positive))
            {
                return Ok(Some(case));
            }
            if self.branch.len() > before {
                return Ok(Some(Prop::TRUE));
            }
        }
        Ok(None)
    }

    /// The vanishing, and then the sign, of a coefficient that elimination could not divide by.
    fn obstacle(&mut self, obstacles: &[Poly]) -> Option<Prop> {
        let small = obstacles
            .iter()
            .filter(|poly| poly.terms().len() <= 12)
            .ordered_by(|poly| (poly.degree(), poly.terms().len()));
        small.into_iter().find_map(|poly| {
            let cases = [(poly.clone(), Sign::Zero), (poly.clone(), Sign::Positive), (-poly, Sign::Positive)];
            let cases = cases.map(|(poly, sign)| self.comparison(poly, sign));
            cases.into_iter().take_while(|&case| !self.is_known(case)).find(|&case| !self.is_decided(case))
        })
    }

    /// Integers cannot lie on a line of irrational slope, but at its one lattice point.
    fn irrational_boundary(&mut self, relaxation: &Relaxation) -> Option<Prop> {
        relaxation.given.iter().map(|constraint| &constraint.signed).find_map(|Signed { poly, sign }| {
            let irrational = poly.terms().iter().any(|(_, c)| c.as_rational().is_none());
            let touched = *sign == Sign::NonNegative && irrational && relaxation.model.value(poly).is_zero();
            let integral = touched && poly.terms().iter().all(|(monomial, _)| self.is_integral(monomial));
            if integral { self.undecided(poly.clone(), Sign::Zero) } else { None }
        })
    }

    /// The atoms of nonlinear monomials, then the sums and differences of two with a common cofactor.
    fn factors(relaxation: &Relaxation) -> Vec<Poly> {
        let nonlinear = relaxation.monomials.iter().filter(|monomial| monomial.degree() > 1).sorted();
        let split = |monomial: &Monomial, var: Var| Some((monomial.over(&Monomial::power(var, 1))?, Poly::from(var)));
        let pairs = nonlinear.flat_map(|m| m.powers().iter().filter_map(move |&(var, _)| split(m, var))).collect_vec();
        let partners = pairs.iter().tuple_combinations().filter(|(a, b)| a.0 == b.0);
        let combined = partners.flat_map(|((_, a), (_, b))| [a - b, a + b]);
        pairs.iter().map(|(_, atom)| atom.clone()).chain(combined).unique().take(40).collect()
    }

    /// Whether the solution breaks `side`, or its product with some comparison.
    fn excludes(relaxation: &Relaxation, side: &Signed) -> bool {
        !relaxation.holds(side)
            || relaxation.given.iter().map(|constraint| &constraint.signed).any(|other| {
                relaxation.allows(&side.poly, &other.poly)
                    && !relaxation.holds(&Signed { poly: &side.poly * &other.poly, sign: side.sign.times(other.sign) })
            })
    }

    /// A small bound on a factor such that both cases exclude the solution.
    fn product_factor(&mut self, relaxation: &Relaxation) -> Option<Prop> {
        let factors = Self::factors(relaxation);
        [0, -1, 1, -2, 2].into_iter().cartesian_product(&factors).find_map(|(bound, factor)| {
            let below = Signed { poly: Poly::from(bound) - factor, sign: Sign::NonNegative };
            let above = if factor.terms().iter().all(|(monomial, _)| self.is_integral(monomial)) {
                Signed { poly: factor - Poly::from(bound + 1), sign: Sign::NonNegative }
            } else {
                Signed { poly: -&below.poly, sign: Sign::Positive }
            };
            let both = Self::excludes(relaxation, &below) && Self::excludes(relaxation, &above);
            if both { self.undecided(below.poly, Sign::NonNegative) } else { None }
        })
    }

    /// Whether a nonlinear polynomial is a multiple of m depends only on the residues of its atoms.
    fn residue(&mut self, relaxation: &Relaxation) -> Flow<Option<Prop>> {
        const MAX_MODULUS: i64 = 130;
        let mut wanted = Vec::new();
        for poly in relaxation.given.iter().map(|constraint| &constraint.signed.poly) {
            let is_quotient = |monomial: &Monomial| match monomial.powers() {
                &[(var, 1)] => {
                    matches!(self.prover.atom(var), Atom::Call(Builtin::Floor, x) if x[0].degree() > 1 && x[0].terms().iter().all(|(m, _)| self.is_integral(m)))
                }
                _ => false,
            };
            for (_, unit) in poly.terms().iter().filter(|(monomial, _)| is_quotient(monomial)) {
                let nonlinear = poly.terms().iter().map(|(monomial, c)| (monomial.clone(), c / unit));
                let nonlinear: Poly =
                    nonlinear.filter(|(monomial, c)| monomial.degree() > 1 && !c.is_integer()).collect();
                let modulus = Rational::from(nonlinear.content().denominator());
                if nonlinear.terms().iter().all(|(m, _)| self.is_integral(m)) && modulus <= MAX_MODULUS.into() {
                    wanted.extend(nonlinear.variables().into_iter().map(|var| (var, modulus.clone())));
                }
            }
        }
        for (var, modulus) in wanted {
            let remainder = Term::call(Builtin::Mod, [self.prover.atom_term(var), modulus.clone().into()]);
            let remainder = self.prover.poly(&remainder)?;
            self.sight(&remainder, 1);
            let mut cases = Vec::new();
            for value in 0..modulus.to_i64().unwrap_or(0) {
                cases.push(self.comparison(&remainder - Poly::from(value), Sign::Zero));
            }
            if !cases.iter().any(|&case| self.is_known(case)) {
                self.saturate()?;
                if let Some(&case) = cases.iter().find(|&&case| !self.is_decided(case)) {
                    return Ok(Some(case));
                }
                return self.exhaust(&remainder, cases.len() as i64).map(|()| None);
            }
        }
        Ok(None)
    }

    /// Closes a branch on which a remainder differs from each value that it can take.
    fn exhaust(&mut self, remainder: &Poly, modulus: i64) -> Flow {
        for value in 0..modulus {
            let gap = remainder - Poly::from(value);
            self.derive_sign(&gap, Sign::NonNegative)?;
            self.add_fact("trichotomy", [("x", self.prover.term(&gap))], 1)?;
            self.propagate()?;
            self.absorb()?;
        }
        Ok(())
    }

    /// One value of a bounded atom in a product that the solution gets wrong.
    fn bounded_factor(&mut self, forms: &[Poly], relaxation: &Relaxation) -> Option<Prop> {
        let model = &relaxation.model;
        let wrong =
            relaxation.monomials.iter().filter(|m| model.0.get(m).is_some_and(|value| model.product(m) != *value));
        let atoms = wrong.flat_map(|monomial| monomial.powers()).map(|&(var, _)| var).collect_vec();
        forms
            .iter()
            .filter(|form| form.degree() == 1 && form.variables().iter().any(|var| atoms.contains(var)))
            .find_map(|form| {
                let value = model.value(form);
                let gap = form - Poly::from(value.clone());
                let equation = self.comparison(gap.clone(), Sign::Zero);
                if self.is_known(equation) { None } else { self.undecided(gap, Sign::Zero) }
            })
    }

    /// As a last resort, the sign of a real factor.
    fn factor_sign(&mut self, relaxation: &Relaxation) -> Option<Prop> {
        let atoms = Self::factors(relaxation).into_iter().filter(|factor| factor.terms().len() == 1);
        atoms.into_iter().find_map(|atom| self.undecided(atom, Sign::NonNegative))
    }
}
