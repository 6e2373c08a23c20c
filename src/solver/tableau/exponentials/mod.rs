//! Exponentials, logarithms and real powers. Each is a positive quantity with a logarithm: linear relations among the
//! logarithms are products of the quantities, the two are in the same order, and a tangent bounds one by the other.

mod expand;
mod order;
mod simplify;

use itertools::Itertools;

use super::instantiate::{MAX_GENERATION, Sighting};
use super::simplex::Model;
use super::{Flow, Tableau};
use crate::algebra::{Monomial, Number, Ordered, Poly, Var};
use crate::kernel::{Atom, Node, Prop, Sign};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::tidy::minus_last;
use crate::solver::working::{Prose, prose};
use expand::Grounds;

/// The greatest degree of a product that is made of a relation among logarithms, and the greatest power of a number.
const MAX_DEGREE: i64 = 24;
const MAX_POWER: i64 = 4096;

/// What is on the branch.
#[derive(Default)]
struct Atoms {
    /// Values of `exp`, and powers whose exponent is no number or no integer.
    exponentials: Vec<Var>,
    logarithms: Vec<Var>,
}

impl Tableau<'_, '_> {
    pub(super) fn add_law(&mut self, name: &'static str, values: &[&Term], generation: u32) -> Flow {
        let lemma = self.prover.exp_law(name, values)?;
        self.add(&lemma, generation)
    }

    /// Adds what the grounds show, and tells whether that was new.
    fn add_on(&mut self, grounds: &Grounds, formula: Formula, title: Prose) -> Flow<bool> {
        if self.prover.normaliser.prop(&formula).is_ok_and(|prop| self.is_known(prop)) {
            return Ok(false);
        }
        match self.on_grounds(grounds, formula)? {
            Some(lemma) if !self.places.contains_key(&lemma.prop) => {
                self.prover.titles.insert(lemma.line, title);
                self.add(&lemma, 1).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// As a quotient, if that has the same normal form.
    fn written(&mut self, poly: &Poly) -> Flow<Term> {
        let term = minus_last(self.prover.term(poly));
        let tidy = self.prover.has_fraction(poly).then(|| self.prover.tidy(&term).ok()).flatten();
        Ok(tidy.filter(|tidy| self.prover.poly(tidy).is_ok_and(|own| own == *poly)).unwrap_or(term))
    }

    /// Whether a true `prop` says something only where the variable is an integer.
    fn supposes_integer(&self, prop: Prop, var: Var) -> bool {
        match self.prover.normaliser.node(prop) {
            Node::And(parts) => {
                parts.iter().any(|&x| self.supposes_integer(if prop.is_negated() { !x } else { x }, var))
            }
            Node::Integer(poly) | Node::Prime(poly) => prop.is_negated() && poly.degree_in(var) > 0,
            _ => false,
        }
    }

    pub(super) fn has_real_letter(&self, exponent: &Poly) -> bool {
        use Builtin::{Exp, Ln, Pi};
        exponent.variables().into_iter().any(|var| match self.prover.atom(var) {
            Atom::Variable(_) => {
                self.integer_place(var).is_none() && !self.stated.iter().any(|&prop| self.supposes_integer(prop, var))
            }
            atom => matches!(atom, Atom::Call(Exp | Ln | Pi, _)),
        })
    }

    /// Whether the laws of whole exponents may be of no use for this one.
    fn is_real(&self, exponent: &Poly) -> bool {
        use Builtin::{Log, Root, Sqrt};
        let is_fraction = |var| matches!(self.prover.atom(var), Atom::Inverse(_) | Atom::Call(Log | Root | Sqrt, _));
        let whole = self.prover.normaliser.find(&Node::Integer(exponent.clone()));
        !whole.is_some_and(|whole| self.is_known(whole))
            && (self.has_real_letter(exponent)
                || exponent.variables().into_iter().any(is_fraction)
                || (exponent.degree() <= 1 && exponent.terms().iter().any(|(_, c)| !c.is_integer())))
    }

    /// There are none unless the laws of whole exponents and of rounding leave something to do.
    fn exponential_atoms(&self) -> Option<Atoms> {
        let is_rounded = |var| {
            let atoms = self.sightings.iter().map(|sighting| self.prover.atom(sighting.var));
            atoms.into_iter().any(|atom| matches!(atom, Atom::Call(Builtin::Floor, x) if x[0].degree_in(var) > 0))
        };
        let (mut atoms, mut whole) = (Atoms::default(), Vec::new());
        for &Sighting { var, generation } in &self.sightings {
            match self.prover.atom(var) {
                _ if generation > MAX_GENERATION => {}
                Atom::Call(Builtin::Exp, _) => atoms.exponentials.push(var),
                Atom::Call(Builtin::Ln, _) => atoms.logarithms.push(var),
                Atom::Call(Builtin::Log, _) if !is_rounded(var) => atoms.logarithms.push(var),
                Atom::Power { exponent, .. } if self.is_real(exponent) => atoms.exponentials.push(var),
                Atom::Power { .. } => whole.push(var),
                _ => {}
            }
        }
        (atoms.exponentials.len() + atoms.logarithms.len() > 0).then(|| {
            atoms.exponentials.extend(whole.into_iter().filter(|&var| self.solved(var).is_none()));
            atoms
        })
    }

    /// The laws, from the plainest on, until one is new. The result is as for `next_case`.
    pub(super) fn relate_exponentials(&mut self, comparisons: &[Prop], model: Option<&Model>) -> Flow<Option<Prop>> {
        let Some(atoms) = (!self.prover.opaque).then(|| self.exponential_atoms()).flatten() else { return Ok(None) };
        if self.identities(&atoms)? || self.translate_comparisons(&atoms)? {
            return Ok(Some(Prop::TRUE));
        }
        if let Some(case) = self.factor_case(&atoms, |x| x.sign == Sign::Zero || x.poly.variables().len() == 1)? {
            return Ok(Some(case));
        }
        // An equation is seldom proved by estimates.
        let is_algebraic = |prop: &Prop| {
            self.signed(*prop).is_some_and(|x| {
                x.poly.variables().iter().all(|&var| matches!(self.prover.atom(var), Atom::Variable(_)))
            })
        };
        let algebraic = comparisons.iter().copied().filter(is_algebraic).collect_vec();
        if let Some(model) = model
            && algebraic.iter().any(|&prop| self.signed(prop).is_some_and(|x| x.sign == Sign::Zero))
            && let Some(case) = self.broken_inequation(&algebraic, model)?
        {
            return Ok(Some(case));
        }
        if self.means(&atoms)? || self.compare_quantities(&atoms)? || self.tangents(&atoms)? {
            return Ok(Some(Prop::TRUE));
        }
        self.telling_case(&atoms)
    }

    fn identities(&mut self, atoms: &Atoms) -> Flow<bool> {
        let mut grew = false;
        for &var in &atoms.logarithms {
            let mut grounds = Grounds::default();
            let value = self.expand(&var.into(), &mut grounds)?;
            let equal = self.prover.atom_term(var).equals(self.written(&value)?);
            grew |= self.add_on(&grounds, equal, prose!["the laws of logarithms"])?;
        }
        for &var in &atoms.exponentials {
            if let Term::Pow(base, exponent) = self.prover.atom_term(var) {
                let lemma = self.prover.exp_law("power-sign", &[&base, &exponent])?;
                grew |= !self.places.contains_key(&lemma.prop);
                self.add(&lemma, 1)?;
            }
        }
        Ok(self.products(atoms)? || grew)
    }

    /// The base whose logarithm a monomial is, which is e for 1.
    fn antilogarithm(&mut self, monomial: &Monomial) -> Flow<Option<Poly>> {
        Ok(match monomial.powers() {
            [] => Some(self.prover.poly(&Term::from(1).exp())?),
            &[(var, 1)] if let Atom::Call(Builtin::Ln, x) = self.prover.atom(var) => Some(x[0].clone()),
            _ => None,
        })
    }

    /// The bases and exponents of the product whose logarithm is in `sum`, and the rest of it.
    fn powers_in(&mut self, sum: &Poly) -> Flow<(Vec<(Poly, Number)>, Poly)> {
        let (mut powers, mut rest) = (Vec::new(), Poly::zero());
        for (monomial, c) in sum.terms() {
            match self.antilogarithm(monomial)?.filter(|_| c.as_rational().is_some()) {
                Some(base) => powers.push((base, c.clone())),
                None => rest = rest + Poly::term(monomial.clone(), c.clone()),
            }
        }
        Ok((powers, rest))
    }

    /// The numerator and denominator of the least power of a product that has whole exponents.
    fn sides(&mut self, powers: &[(Poly, Number)]) -> Flow<Option<[Term; 2]>> {
        let Some(unit) = powers.iter().filter_map(|(_, c)| c.as_rational().cloned()).reduce(|a, b| a.gcd(&b)) else {
            return Ok(None);
        };
        let (mut sides, mut degree) = ([Term::from(1), Term::from(1)], 0);
        for (base, c) in powers {
            let count = (c / Number::from(unit.abs())).to_i64().filter(|count| count.abs() <= MAX_POWER);
            let Some(count) = count else { return Ok(None) };
            degree += count.abs() * i64::from(base.degree()) * base.terms().len() as i64;
            let side = &mut sides[usize::from(count < 0)];
            *side = &*side * self.prover.term(base).pow(count.abs());
        }
        Ok((degree <= MAX_DEGREE).then_some(sides))
    }

    /// 4^x = (2^x)^2, and exp(x + ln(y)) = y exp(x): one equation for each logarithm that depends on those before it.
    fn products(&mut self, atoms: &Atoms) -> Flow<bool> {
        let mut rows = Vec::new();
        for &var in &atoms.exponentials {
            rows.extend(self.logarithm_of(&var.into(), &mut Grounds::default())?.map(|logarithm| (var, logarithm)));
        }
        let size = |(_, x): &(Var, Poly)| {
            (x.terms().len(), x.leading_coefficient().abs(), x.leading_coefficient().sign().is_lt())
        };
        let (mut pivots, mut grew) = (Vec::<[Poly; 3]>::new(), false);
        for (var, logarithm) in rows.into_iter().ordered_by(size).collect_vec() {
            let rest = self.powers_in(&logarithm)?.1;
            let mut row = [rest.clone(), logarithm - rest, var.into()];
            let top = |row: &[Poly; 3]| row[0].terms().last().map(|(monomial, _)| monomial.clone());
            while let Some(pivot) = pivots.iter().find(|pivot| top(pivot) == top(&row)) {
                let ratio = row[0].leading_coefficient() / pivot[0].leading_coefficient();
                row = [0, 1, 2].map(|place| &row[place] - pivot[place].scale(&ratio));
            }
            if !row[0].is_zero() {
                pivots.push(row);
                continue;
            }
            let own =
                row[2].terms().iter().map(|(monomial, c)| (Poly::term(monomial.clone(), Number::one()), c.clone()));
            let powers = own.chain(self.powers_in(&-&row[1])?.0).collect_vec();
            if let Some([left, right]) = self.sides(&powers)?
                && let Some((grounds, _)) = self.ordered(&left, &right)?
            {
                grew |= self.add_on(&grounds, left.equals(right), prose!["the laws of exponents"])?;
            }
        }
        Ok(grew)
    }

    /// A zero base has no logarithm, and the sign of a product tells nothing until that of a factor is known.
    fn telling_case(&mut self, atoms: &Atoms) -> Flow<Option<Prop>> {
        for &var in &atoms.exponentials {
            if let Atom::Power { base, .. } = self.prover.atom(var).clone()
                && self.derive_sign(&base, Sign::NonNegative)?.is_some()
                && !self.is_positive(&base)?
            {
                let zero = self.comparison(base, Sign::Zero);
                if !self.is_decided(zero) {
                    return Ok(Some(zero));
                }
            }
        }
        self.factor_case(atoms, |_| true)
    }
}
