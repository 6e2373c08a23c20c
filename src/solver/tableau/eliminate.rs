//! Uses the equations of a branch to remove atoms from its other comparisons: substitution
//! where the coefficient is a number, and otherwise pseudo-division by one that cannot vanish.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Flow, Tableau};
use crate::algebra::{Monomial, Number, Ordered, Poly, Rational, Var};
use crate::kernel::{Atom, Node, Prop, Sign, Signed};
use crate::logic::Builtin;
use crate::solver::record::Multiple;

/// An equation `initial * atom + rest = 0`, used to remove the atom.
struct Rule {
    prop: Prop,
    atom: Var,
    initial: Poly,
    rest: Poly,
}

/// The branch after elimination.
#[derive(Default)]
pub(in crate::solver) struct Reduced {
    pub comparisons: Vec<Prop>,
    /// Coefficients whose sign, were it known, would let more be removed.
    pub obstacles: Vec<Poly>,
}

/// The order in which atoms are removed, last first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Kept, so that n = 2q + 1 is used for n.
    Floor(Reverse<Var>),
    Variable(Var),
    /// By how deeply they nest, then by the size of their arguments, then by how far these are shifted up.
    Function {
        depth: usize,
        size: Number,
        shift: Number,
        var: Var,
    },
    Inverse(Var),
}

impl Atom {
    /// The polynomials directly inside it, apart from the body of a series.
    pub fn arguments(&self) -> Vec<&Poly> {
        match self {
            Self::Variable(_) | Self::Index(_) | Self::Analytic { .. } => Vec::new(),
            Self::Inverse(x) => vec![x],
            Self::Power { base: a, exponent: b }
            | Self::Series { low: a, high: b, .. }
            | Self::If { then: a, otherwise: b, .. } => {
                vec![a, b]
            }
            Self::Call(_, arguments) | Self::Apply(_, arguments) => arguments.iter().collect(),
        }
    }
}

impl Tableau<'_, '_> {
    fn depth(&self, var: Var) -> usize {
        let atom = self.prover.atom(var);
        let inner = if let Atom::Series { body, .. } = atom { vec![body] } else { atom.arguments() };
        inner.iter().flat_map(|poly| poly.variables()).map(|var| 1 + self.depth(var)).max().unwrap_or(0)
    }

    fn rank(&self, var: Var) -> Rank {
        match self.prover.atom(var) {
            Atom::Call(Builtin::Floor, _) => Rank::Floor(Reverse(var)),
            Atom::Variable(_) => Rank::Variable(var),
            Atom::Inverse(_) => Rank::Inverse(var),
            atom => {
                // What is made of simpler parts goes first: 2^(m + n) and 6^n before 2^n.
                let arguments = atom.arguments();
                let parts =
                    arguments.iter().flat_map(|poly| poly.terms()).filter(|(monomial, _)| monomial.degree() > 0);
                let mut size = parts.fold(Number::zero(), |size, (monomial, c)| {
                    size + (c * Number::from(if c.sign().is_lt() { -2 } else { 1 }))
                        * Number::from(i64::from(monomial.degree()))
                });
                let mut shift = arguments.iter().fold(Number::zero(), |sum, poly| sum + poly.constant_term());
                let mut depth = 2 * self.depth(var);
                match atom {
                    Atom::Power { base, exponent } => {
                        let c = base.constant_term();
                        let height =
                            c.components().map(|x| Rational::from(x.abs().numerator() * x.denominator().pow(2)));
                        shift = height.fold(Rational::from(i64::from(c.sign().is_lt())), |sum, x| sum + x).into();
                        size = size + Number::from(exponent.terms().len() as i64);
                    }
                    Atom::Series { .. } => depth += 4,
                    Atom::Apply(..) => depth += 2,
                    Atom::Call(Builtin::Factorial | Builtin::Fib | Builtin::Harmonic, _) => {}
                    _ => depth += 1,
                }
                Rank::Function { depth, size, shift, var }
            }
        }
    }

    /// What an equation on the branch makes the atom equal, in lower atoms.
    pub fn solved(&self, var: Var) -> Option<Poly> {
        self.branch.iter().filter(|entry| !entry.prop.is_negated()).find_map(|entry| {
            let Node::Zero(poly) = self.prover.normaliser.node(entry.prop) else { return None };
            let [rest, initial]: [Poly; 2] =
                (poly.degree_in(var) == 1).then(|| poly.coefficients_in(var))?.try_into().ok()?;
            let is_top = rest.variables().into_iter().all(|other| self.rank(other) < self.rank(var));
            initial.as_constant().filter(|_| is_top).map(|initial| rest.scale(&-initial.inverse()))
        })
    }

    /// Closes the branch if elimination leaves something absurd.
    pub fn eliminate(&mut self) -> Flow<Reduced> {
        let all = self.branch.iter().filter_map(|entry| Some((entry.prop, self.signed(entry.prop)?.sign)));
        let (equations, others): (Vec<_>, Vec<_>) = all.partition(|(_, sign)| *sign == Sign::Zero);
        let mut equations = equations.into_iter().map(|(prop, _)| prop).collect_vec();
        let (mut rules, mut reduced) = (Vec::new(), Reduced::default());
        while let Some(rule) = self.choose_rule(&equations, &mut reduced.obstacles)? {
            let remaining = equations.iter().filter(|&&prop| prop != rule.prop);
            let rewritten: Vec<_> = remaining
                .map(|&prop| self.rewrite(prop, std::slice::from_ref(&rule), &mut Vec::new()))
                .try_collect()?;
            equations = rewritten.into_iter().filter(|&prop| prop != Prop::TRUE).unique().collect();
            rules.push(rule);
        }
        // An identity is denied by an inequation, and is the commonest goal.
        for (prop, sign) in others.into_iter().ordered_by(|(_, sign)| *sign != Sign::NonZero) {
            let mut prop = self.rewrite(prop, &rules, &mut reduced.obstacles)?;
            if sign == Sign::NonZero || equations.len() <= 8 {
                prop = self.divide(prop, &equations)?;
            }
            reduced.comparisons.push(self.round(prop)?);
        }
        let kept = rules.iter().filter(|rule| !matches!(self.prover.atom(rule.atom), Atom::Inverse(_)));
        reduced.comparisons.extend(kept.map(|rule| rule.prop).chain(equations));
        reduced.comparisons = reduced.comparisons.into_iter().filter(|&prop| prop != Prop::TRUE).unique().collect();
        Ok(reduced)
    }

    /// The highest atom that some equation can be solved for, by the simplest such equation.
    fn choose_rule(&mut self, equations: &[Prop], obstacles: &mut Vec<Poly>) -> Flow<Option<Rule>> {
        let polys = equations.iter().filter_map(|&prop| Some((prop, self.signed(prop)?.poly))).collect_vec();
        let atoms = polys.iter().flat_map(|(_, poly)| poly.variables()).unique();
        let atoms = atoms.ordered_by(|&var| Reverse(self.rank(var))).collect_vec();
        self.prover.normaliser.budget.spend(polys.iter().map(|(_, poly)| 8 * poly.terms().len() as u64).sum())?;
        let mut blocked = Vec::new();
        for atom in atoms {
            let is_function = matches!(self.rank(atom), Rank::Function { .. } | Rank::Inverse(_));
            let candidates = polys.iter().filter(|(_, poly)| poly.degree_in(atom) == 1).filter_map(|(prop, poly)| {
                let [rest, initial] = poly.coefficients_in(atom).try_into().ok()?;
                Some(Rule { prop: *prop, atom, initial, rest })
            });
            // An inverse goes by its own equation, whose initial is its denominator.
            let own = |rule: &Rule| {
                matches!(self.rank(atom), Rank::Inverse(_)) && rule.rest.degree() == 0 && !rule.rest.is_zero()
            };
            let cost =
                |rule: &Rule| (!own(rule), rule.initial.degree(), rule.initial.terms().len() + rule.rest.terms().len());
            for rule in candidates.ordered_by(cost).collect_vec() {
                if rule.initial.degree() == 0
                    || (is_function && self.derive_sign(&rule.initial, Sign::NonZero)?.is_some())
                {
                    return Ok(Some(rule));
                }
                blocked.extend(is_function.then_some(rule.initial));
            }
        }
        obstacles.extend(blocked);
        Ok(None)
    }

    /// Applies the rules in order. Substitutions are gathered into one step of the proof.
    fn rewrite(&mut self, mut prop: Prop, rules: &[Rule], obstacles: &mut Vec<Poly>) -> Flow<Prop> {
        let Some(mut current) = self.signed(prop) else { return Ok(prop) };
        let mut multiples = vec![Multiple { times: Poly::one(), of: vec![prop] }];
        for rule in rules {
            let degree = current.poly.degree_in(rule.atom);
            if degree == 0 {
                continue;
            }
            if let Some(initial) = rule.initial.as_constant() {
                // Horner's rule gives the quotient by (atom - value) along with the remainder.
                let value = rule.rest.scale(&-initial.inverse());
                let (mut quotient, mut remainder) = (Poly::zero(), Poly::zero());
                for c in current.poly.coefficients_in(rule.atom).iter().rev() {
                    quotient = quotient * Poly::from(rule.atom) + &remainder;
                    remainder = self.prover.normaliser.multiply(&remainder, &value)? + c;
                }
                multiples.push(Multiple { times: quotient.scale(&-initial.inverse()), of: vec![rule.prop] });
                current.poly = remainder;
                continue;
            }
            let Some(factor) = self.safe_factor(&rule.initial, current.sign)? else {
                obstacles.push(rule.initial.clone());
                continue;
            };
            if multiples.len() > 1 {
                prop = self.conclude(multiples, &current)?;
            }
            prop = self.pseudo_divide(prop, rule, factor)?;
            let Some(next) = self.signed(prop) else { return Ok(prop) };
            (current, multiples) = (next, vec![Multiple { times: Poly::one(), of: vec![prop] }]);
        }
        if multiples.len() > 1 { self.conclude(multiples, &current) } else { Ok(prop) }
    }

    /// A comparison of ±`initial` with zero that lets a comparison of this sign be multiplied by it.
    fn safe_factor(&mut self, initial: &Poly, sign: Sign) -> Flow<Option<Prop>> {
        if matches!(sign, Sign::Zero | Sign::NonZero) {
            return self.derive_sign(initial, Sign::NonZero);
        }
        match self.derive_sign(initial, Sign::Positive)? {
            None => self.derive_sign(&-initial, Sign::Positive),
            positive => Ok(positive),
        }
    }

    fn pseudo_divide(&mut self, prop: Prop, rule: &Rule, factor: Prop) -> Flow<Prop> {
        let (Some(Signed { poly, sign }), Some(scale)) = (self.signed(prop), self.signed(factor)) else {
            return Ok(prop);
        };
        let unit = Poly::from(scale.poly.leading_coefficient() / rule.initial.leading_coefficient());
        let (equation, degree) = (&rule.initial * Poly::from(rule.atom) + &rule.rest, poly.degree_in(rule.atom));
        let (mut remainder, mut quotient) = (poly, Poly::zero());
        let normaliser = &mut self.prover.normaliser;
        for power in (1..=degree).rev() {
            let top = remainder.coefficients_in(rule.atom).get(power as usize).cloned().unwrap_or_default();
            let part = (top * &unit).times_term(&Monomial::power(rule.atom, power - 1), &Number::one());
            remainder = normaliser.multiply(&remainder, &scale.poly)? - normaliser.multiply(&part, &equation)?;
            quotient = normaliser.multiply(&quotient, &scale.poly)? + part;
        }
        let of = std::iter::once(prop).chain((0..degree).map(|_| factor)).collect();
        let multiples = vec![Multiple { times: Poly::one(), of }, Multiple { times: -quotient, of: vec![rule.prop] }];
        self.conclude(multiples, &Signed { poly: remainder, sign })
    }

    /// The remainder on division by equations that could be solved for no atom, such as x^2 = 1.
    fn divide(&mut self, prop: Prop, equations: &[Prop]) -> Flow<Prop> {
        let Some(mut current) = self.signed(prop) else { return Ok(prop) };
        let divisors = equations.iter().filter_map(|&prop| {
            let poly = self.signed(prop)?.poly;
            let leading = poly.terms().iter().max_by_key(|(monomial, _)| (monomial.degree(), monomial))?.clone();
            Some((prop, poly, leading))
        });
        let divisors = divisors.collect_vec();
        let mut multiples = vec![Multiple { times: Poly::one(), of: vec![prop] }];
        loop {
            let before = multiples.len();
            for (equation, poly, (leading, scale)) in &divisors {
                let parts = current
                    .poly
                    .terms()
                    .iter()
                    .filter_map(|(monomial, c)| Some((monomial.over(leading)?, -(c / scale))));
                let times: Poly = parts.collect();
                if !times.is_zero() {
                    current.poly = current.poly + self.prover.normaliser.multiply(&times, poly)?;
                    multiples.push(Multiple { times, of: vec![*equation] });
                }
            }
            if multiples.len() == before {
                return if before > 1 { self.conclude(multiples, &current) } else { Ok(prop) };
            }
        }
    }
}
