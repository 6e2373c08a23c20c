//! The moves on equations.

use itertools::Itertools;

use super::{Desk, Fact, Move, Value};
use crate::algebra::{Number, Ordered, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Name, Relation, Term};
use crate::solver::linear::roots::simple_roots_in;
use crate::solver::working::{Prose, prose};
use crate::solver::{Deduction, Search};

/// Longer polynomials are not worth a reader's while.
pub(super) const MAX_TERMS: usize = 60;

/// An equation among the facts.
pub(super) struct Equation {
    pub place: usize,
    /// Its left side minus its right.
    pub poly: Poly,
}

impl Desk<'_, '_, '_> {
    /// The simplest first.
    pub(super) fn equations(&mut self) -> Search<Vec<Equation>> {
        let mut found = Vec::new();
        for (place, fact) in self.case.facts.iter().enumerate().filter(|(_, fact)| !fact.is_spent) {
            if let Formula::Compare(left, Relation::Eq, right) = &fact.now {
                let poly = self.prover.poly(&(left - right))?;
                found
                    .extend((poly.degree() > 0 && poly.terms().len() <= MAX_TERMS).then_some(Equation { place, poly }));
            }
        }
        Ok(found
            .into_iter()
            .ordered_by(|x| (x.poly.variables().len(), x.poly.degree(), x.poly.terms().len()))
            .collect())
    }

    /// Each variable in which `poly` is linear, with its coefficient and the rest. Those of the claim come last.
    fn linear_in(&self, poly: &Poly) -> Vec<(Name, [Poly; 2])> {
        let linear = poly.variables().into_iter().rev().filter_map(|var| {
            let Atom::Variable(name) = self.prover.atom(var) else { return None };
            let parts: [Poly; 2] = poly.coefficients_in(var).try_into().ok()?;
            parts.iter().all(|part| !self.prover.term(part).mentions(name)).then(|| (name.clone(), parts))
        });
        let is_unit = |slope: &Poly| slope.as_constant().is_some_and(|slope| slope.abs().is_one());
        linear.ordered_by(|(name, [_, slope])| (!is_unit(slope), self.task.claim.mentions(name))).collect()
    }

    /// Solves an equation for a variable whose coefficient is a number.
    pub(super) fn substitute(&mut self) -> Search<Option<Move>> {
        for Equation { place, poly } in self.equations()? {
            let Formula::Compare(left, _, right) = self.case.facts[place].now.clone() else { continue };
            let written = match &left {
                Term::Variable(name) if !right.mentions(name) => {
                    let plain = self.simplified(&right)?;
                    let is_better =
                        plain.free_variables().is_empty() || plain.to_string().len() * 2 < right.to_string().len();
                    Some((name.clone(), if is_better { plain } else { right.clone() }))
                }
                _ => None,
            };
            let solved = self.linear_in(&poly).into_iter().find_map(|(name, [rest, slope])| {
                Some((name, self.prover.over_denominator(&rest.scale(&-slope.as_constant()?.inverse()))))
            });
            if let Some((name, term)) = written.or(solved)
                && !term.contains(super::pieces::is_piece)
                && self.solve(place, &name, &term, None)?
            {
                return Ok(Some(Move::Made));
            }
        }
        Ok(None)
    }

    /// Solves for a variable whose coefficient is not 0, or takes that as a case.
    pub(super) fn divide(&mut self) -> Search<Option<Move>> {
        let (equations, mut doubtful) = (self.equations()?, None);
        if let [only] = &equations[..]
            && (!self.is_equation() || self.is_whole(&only.poly)?)
        {
            return Ok(None);
        }
        for Equation { place, poly } in &equations {
            for (name, [rest, slope]) in self.linear_in(poly) {
                let divisor = self.prover.arranged(&slope, Relation::Ne);
                let value = self.prover.tidy(&(self.prover.term(&-&rest) / self.prover.term(&slope)))?;
                if !self.derive(&[&self.case.facts[*place].now.clone()], &divisor, &[])? {
                    doubtful = doubtful.or(Some(divisor));
                } else if self.solve(*place, &name, &value, Some(&divisor))? {
                    return Ok(Some(Move::Made));
                }
            }
        }
        let is_new = |divisor: &Formula| !self.case.known.conjuncts().contains(&!divisor.clone());
        Ok(doubtful.filter(is_new).map(|divisor| Move::Cases(vec![!divisor.clone(), divisor])))
    }

    fn is_equation(&self) -> bool {
        !self.task.unknowns.is_empty()
            || self.task.claim.literals().iter().any(|part| matches!(part, Formula::Compare(_, Relation::Eq, _)))
    }

    /// Gives a variable its value from the equation at `place`, and puts that in everywhere.
    fn solve(&mut self, place: usize, name: &Name, term: &Term, divisor: Option<&Formula>) -> Search<bool> {
        let (old, new) = (self.case.facts[place].now.clone(), Term::from(name).equals(term));
        if !self.derive(&[&old].into_iter().chain(divisor).collect_vec(), &new, &[])? {
            return Ok(false);
        }
        let Fact { seen, .. } = self.case.facts.remove(place);
        let (line, is_plain) = (self.line(&new)?, old == new);
        let since = divisor.map_or(Prose::default(), |divisor| prose![", as ", divisor]);
        if seen != old {
            self.unfold(&seen);
        }
        match seen == old {
            true if is_plain => {}
            true => self.say(prose!["From ", old, " we get ", line, since, "."]),
            false if is_plain => self.say(prose![self.since_seen(&seen), " gives ", line, "."]),
            false => {
                let middle = self.line(&old)?;
                self.say(prose![self.since_seen(&seen), " becomes ", middle, ", so ", line, since, "."]);
            }
        }
        self.case.facts.extend(divisor.map(Fact::new));
        self.replace(&name.into(), term)?;
        self.case.values.push(Value { name: name.clone(), term: term.clone(), is_seen: true });
        Ok(true)
    }

    pub(super) fn clear_denominators(&mut self) -> Search<Option<Move>> {
        for Equation { place, poly } in self.equations()? {
            if self.prover.has_fraction(&poly) {
                let cleared = self.prover.quotient(&poly)?.numerator;
                let (old, new) = (self.case.facts[place].now.clone(), self.prover.arranged(&cleared, Relation::Eq));
                if self.derive(&[&old], &new, &[])? {
                    let (old, line) = (self.name(place)?, self.line(&new)?);
                    self.say(prose!["Clearing the denominators in ", old, " gives ", line, "."]);
                    self.case.facts[place] = Fact::new(&new);
                    return Ok(Some(Move::Made));
                }
            }
        }
        Ok(None)
    }

    /// The factors of `poly`, with a quadratic in one unknown split by its real roots.
    fn factors(&mut self, poly: &Poly) -> Vec<Poly> {
        let split = |base: Poly| match base.variables()[..] {
            [var]
                if base.degree() >= 2
                    && let Ok(roots) = simple_roots_in(&base, var) =>
            {
                roots.into_iter().rev().map(|root| Poly::from(var) - root).collect()
            }
            _ => vec![base],
        };
        let factors = poly.factor().factors.into_iter();
        factors.flat_map(|factor| vec![split(factor.base); factor.exponent as usize].concat()).collect()
    }

    /// A product is 0 only if a factor is.
    pub(super) fn factor(&mut self) -> Search<Option<Move>> {
        for Equation { place, poly } in self.equations()? {
            let factors = if poly.degree() > 1 { self.factors(&poly) } else { continue };
            let product = factors.iter().fold(Poly::one(), |product, factor| product * factor);
            let Some(unit) = product.divide(&poly).filter(|_| factors.len() > 1) else { continue };
            let (old, mut deduction) = (self.case.facts[place].now.clone(), Deduction::default());
            deduction.combine(self.prover, &factors, &[[unit, poly.clone()]]);
            let zeros = factors.iter().unique().map(|factor| self.prover.term(factor).equals(0)).collect_vec();
            let lemma = deduction.conclude(self.prover, old.implies(Formula::any(zeros)))?;
            let (mut cases, mut reasons, mut lemmas) = (Vec::new(), Vec::new(), vec![lemma]);
            for factor in factors.iter().unique() {
                let signs = [Relation::Gt, Relation::Ne].map(|sign| self.prover.term(factor).compare(sign, 0));
                let is_root = factor.degree() == 1 && factor.variables().len() == 1;
                match signs.iter().filter(|_| !is_root).find(|sign| self.sees(sign) == Ok(true)) {
                    Some(sign) => reasons.push(sign.clone()),
                    None => cases.push(self.vanishing(factor)),
                }
            }
            let outcome = Formula::any(cases.clone());
            lemmas.extend(self.lemmas.iter().rev().take(reasons.len()).cloned());
            if !self.derive(&[&old].into_iter().chain(&reasons).collect_vec(), &outcome, &lemmas)? {
                continue;
            }
            let (old, line) = (self.name(place)?, self.line(&outcome)?);
            let factored = self.prover.factored(&poly.primitive()).equals(0);
            let opening = match poly.factor().factors.iter().map(|factor| factor.exponent).sum::<u32>() {
                1 if poly.terms().len() > 2 => prose!["By the quadratic formula, ", old, " gives"],
                1 => prose!["From ", old, " we get"],
                _ => {
                    let factored = self.prover.line(&self.case.known, &factored, &[])?;
                    let since = Prose::list(reasons, "and");
                    let so = if since.0.is_empty() { prose![", so"] } else { prose![". As ", since, ", we get"] };
                    let opening = match poly.content().abs() {
                        common if common.is_one() => prose!["The"],
                        common if common.inverse().is_integer() => {
                            prose!["Multiplied by ", Term::from(common.inverse()), ", the"]
                        }
                        common => prose!["Divided by ", Term::from(common), ", the"],
                    };
                    prose![opening, " equation ", old, " factors as ", factored, so]
                }
            };
            self.say(prose![opening, " ", if cases.is_empty() { prose!["a contradiction"] } else { line }, "."]);
            self.case.facts.remove(place);
            return Ok(Some(self.one_of(cases)));
        }
        Ok(None)
    }

    /// The move to some alternatives, of which one is known to hold.
    pub(super) fn one_of(&mut self, cases: Vec<Formula>) -> Move {
        match &cases[..] {
            [] => Move::Closed,
            [only] => {
                self.case.suppose(only);
                Move::Made
            }
            _ => Move::Cases(cases),
        }
    }

    /// That a factor is 0, solved for its unknown if it has just one.
    pub(super) fn vanishing(&mut self, factor: &Poly) -> Formula {
        match factor.variables()[..] {
            [var] if let Some(root) = factor.root_in(var) => self.prover.atom_term(var).equals(self.prover.term(&root)),
            _ => self.prover.arranged(factor, Relation::Eq),
        }
    }

    fn radicand(&self, var: Var) -> Option<Poly> {
        if let Atom::Call(Builtin::Sqrt, inside) = self.prover.atom(var) { Some(inside[0].clone()) } else { None }
    }

    /// Takes a square root to one side, and squares. The equation is kept, to reject what squaring lets in.
    pub(super) fn square(&mut self) -> Search<Option<Move>> {
        for Equation { place, poly } in self.equations()? {
            let Some((root, radicand)) = poly.variables().into_iter().rev().find_map(|x| Some((x, self.radicand(x)?)))
            else {
                continue;
            };
            let mut parts = [Poly::zero(), Poly::zero()];
            for (power, c) in (0..).zip(poly.coefficients_in(root)) {
                parts[power as usize % 2] = &parts[power as usize % 2] + c * radicand.pow(power / 2);
            }
            let [rest, slope] = parts;
            let squared = if slope.is_zero() { rest } else { rest.pow(2) - slope.pow(2) * &radicand };
            let (old, new) = (self.case.facts[place].now.clone(), self.prover.arranged(&squared, Relation::Eq));
            if self.derive(&[&old], &new, &[])? {
                let (old, line) = (self.name(place)?, self.line(&new)?);
                self.say(prose!["Take the root in ", old, " to one side, and square: ", line, "."]);
                self.case.facts[place].is_spent = true;
                self.case.facts.insert(0, Fact::new(&new));
                return Ok(Some(Move::Made));
            }
        }
        Ok(None)
    }

    /// Puts `new` for `old` in the facts and the values. That they are equal is known.
    pub(super) fn replace(&mut self, old: &Term, new: &Term) -> Search<()> {
        for place in 0..self.case.facts.len() {
            let raw = self.rewritten(&self.case.facts[place].now.clone(), old, new)?;
            if raw == self.case.facts[place].now {
                continue;
            }
            self.case.facts[place].now = super::collected(self.prover, &raw)?;
            self.case.known = self.case.known.and(self.case.facts[place].now.clone());
        }
        for place in 0..self.case.values.len() {
            let Value { name, term, .. } = self.case.values[place].clone();
            let variable = Term::from(&name);
            if let raw @ Formula::Compare(_, _, value) = &self.rewritten(&variable.equals(&term), old, new)?
                && *value != term
            {
                self.case.known = self.case.known.and(raw.clone());
                let plain = self.simplified(value)?;
                let term = if self.derive(&[raw], &variable.equals(&plain), &[])? { plain } else { value.clone() };
                self.case.values[place] = Value { name, term, is_seen: false };
            }
        }
        Ok(())
    }

    /// The formula with `new` for `old`, and a lemma that it says the same.
    pub(super) fn rewritten(&mut self, formula: &Formula, old: &Term, new: &Term) -> Search<Formula> {
        let spellings = self.prover.spellings(&formula.clone(), old)?;
        let with = |value: &Term| match old {
            Term::Variable(name) => formula.replace(name, value),
            _ => formula.map_terms(&mut |term| spellings.iter().fold(term.clone(), |term, x| term.swap(x, value))),
        };
        if with(new) != *formula {
            self.lemmas.push(self.prover.rewrite(old, new, with)?);
        }
        Ok(with(new))
    }

    pub(super) fn simplified(&mut self, term: &Term) -> Search<Term> {
        let poly = self.prover.poly(term)?;
        Ok(match poly.as_constant().as_ref().map(|x: &Number| x.into()).or_else(|| self.prover.value(term)) {
            Some(value) => value,
            None if self.prover.has_fraction(&poly) => self.prover.tidy(term)?,
            None => self.prover.over_denominator(&poly),
        })
    }
}
