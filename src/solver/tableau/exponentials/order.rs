//! Taking logarithms in a comparison, removing them, and estimating them by a tangent.

use itertools::Itertools;

use super::Atoms;
use super::expand::{Grounds, MAX_TERMS};
use crate::algebra::{Ordered, Poly, Var};
use crate::kernel::{Atom, Prop, Sign, Signed};
use crate::logic::{Builtin, Relation, Term};
use crate::solver::tableau::{Flow, Tableau};
use crate::solver::unless_stuck;

/// How many comparisons are translated, and how many quantities are compared in pairs.
const MAX_COMPARISONS: usize = 16;
const MAX_QUANTITIES: usize = 5;

struct Quantity {
    value: Poly,
    logarithm: Poly,
    is_exponential: bool,
}

impl Tableau<'_, '_> {
    /// The logarithms of two positive terms, with the grounds for their being in the same order.
    pub(super) fn ordered(&mut self, left: &Term, right: &Term) -> Flow<Option<(Grounds, [Term; 2])>> {
        let (mut grounds, sides) = (Grounds::default(), [self.prover.poly(left)?, self.prover.poly(right)?]);
        let Some(first) = self.logarithm_of(&sides[0], &mut grounds)? else { return Ok(None) };
        let Some(second) = self.logarithm_of(&sides[1], &mut grounds)? else { return Ok(None) };
        self.use_law(&mut grounds, "ln-order", &[left, right])?;
        Ok(Some((grounds, [first, second].map(|logarithm| self.prover.term(&logarithm)))))
    }

    fn mentions_any(&self, poly: &Poly, vars: &[Var]) -> bool {
        let within = |var| matches!(self.prover.atom(var), Atom::Inverse(x) if self.mentions_any(x, vars));
        poly.variables().into_iter().any(|var| vars.contains(&var) || within(var))
    }

    /// Whether the logarithms of all its letters are on the branch.
    fn has_logarithms(&self, poly: &Poly, atoms: &Atoms) -> bool {
        poly.variables().into_iter().all(|var| {
            let arguments = atoms.logarithms.iter().flat_map(|&logarithm| self.prover.atom(logarithm).arguments());
            arguments.into_iter().any(|argument| *argument == var.into())
        })
    }

    /// The numerators of the comparisons, with their logarithms expanded. What a tangent gave is left alone.
    fn comparisons(&mut self, atoms: &Atoms) -> Flow<Vec<Signed>> {
        let (mut found, estimated) = (Vec::<Signed>::new(), self.progress.estimated);
        let entries = self.branch.iter().enumerate();
        let entries = entries.filter(|(place, x)| x.cause.is_none() || estimated.is_none_or(|first| *place < first));
        for Signed { poly, sign } in entries.filter_map(|(_, entry)| self.signed(entry.prop)).collect_vec() {
            let is_apt = self.mentions_any(&poly, &atoms.logarithms)
                || self.mentions_any(&poly, &atoms.exponentials)
                || (poly.terms().len() == 2 && poly.degree() > 0 && self.has_logarithms(&poly, atoms));
            let is_sign = matches!(poly.terms(), [(monomial, _)] if monomial.degree() == 1 && !matches!(self.prover.atom(monomial.powers()[0].0), Atom::Call(Builtin::Log, _)));
            if !is_apt || is_sign || poly.terms().len() > MAX_TERMS || found.len() == MAX_COMPARISONS {
                continue;
            }
            let expanded = self.expand(&poly, &mut Grounds::default())?;
            let Some(quotient) = unless_stuck(self.prover.quotient(&expanded))? else { continue };
            let poly = quotient.numerator;
            if poly.degree() > 0 && !found.iter().any(|other| other.sign == sign && other.poly == poly) {
                found.push(Signed { poly, sign });
            }
        }
        Ok(found)
    }

    /// Two positive terms that compare as `poly` does with 0, and whether it is a sum of their logarithms.
    fn as_sides(&mut self, poly: &Poly, atoms: &Atoms) -> Flow<Option<([Term; 2], bool)>> {
        let (powers, rest) = self.powers_in(poly)?;
        if rest.is_zero() {
            return Ok(self.sides(&powers)?.map(|sides| (sides, true)));
        }
        let terms = poly.terms().iter().map(|term| Poly::from(vec![term.clone()])).collect_vec();
        let exponential = terms.iter().filter(|term| self.mentions_any(term, &atoms.exponentials)).collect_vec();
        let own = match (&exponential[..], &terms[..]) {
            _ if self.mentions_any(poly, &atoms.logarithms) => return Ok(None),
            ([own], [_, _, ..]) | ([own, _], [_, _]) => (*own).clone(),
            ([], [own, _]) if self.has_logarithms(poly, atoms) => own.clone(),
            _ => return Ok(None),
        };
        let sides =
            if own.leading_coefficient().sign().is_gt() { [own.clone(), own - poly] } else { [poly - &own, -own] };
        Ok(Some((sides.map(|side| self.prover.term(&side)), false)))
    }

    pub(super) fn translate_comparisons(&mut self, atoms: &Atoms) -> Flow<bool> {
        let mut grew = false;
        for Signed { poly, sign } in self.comparisons(atoms)? {
            let factors = poly.factor().factors.into_iter().map(|factor| factor.base).collect_vec();
            let factors = factors.into_iter().filter(|factor| factor.terms().len() > 1).collect_vec();
            // A difference of two powers is not taken apart, and other factors may have a known sign.
            let whole = self.as_sides(&poly, atoms)?;
            let part = if let (None, [only]) = (&whole, &factors[..]) { self.as_sides(only, atoms)? } else { None };
            let Some(([left, right], is_sum)) = whole.or(part) else { continue };
            let Some((grounds, [first, second])) = self.ordered(&left, &right)? else { continue };
            for relation in [sign.relation(), sign.relation().reversed()].into_iter().dedup() {
                let mut ends = [left.compare(relation, &right), first.compare(relation, &second)];
                ends.rotate_left(usize::from(is_sum));
                let [source, target] = ends;
                let props = [self.prover.normaliser.prop(&source)?, self.prover.normaliser.prop(&target)?];
                if self.is_known(props[1]) {
                    break;
                }
                if self.settle(props[0])? {
                    grew |= self.add_on(&grounds, source.implies(target))?;
                    break;
                }
            }
        }
        Ok(grew)
    }

    /// The sign of a factor that could be translated.
    pub(super) fn factor_case(&mut self, atoms: &Atoms) -> Flow<Option<Prop>> {
        for Signed { poly, sign } in self.comparisons(atoms)? {
            let factors = poly.factor().factors;
            if factors.len() < 2 || sign == Sign::NonZero {
                continue;
            }
            for factor in factors.into_iter().map(|factor| factor.base) {
                let cases = match sign {
                    Sign::Zero => vec![(factor, Sign::Zero)],
                    _ => vec![(-&factor, Sign::Positive), (factor, Sign::Positive)],
                };
                for (side, sign) in cases {
                    let case = self.comparison(side, sign);
                    if self.derive(case)? {
                        break;
                    }
                    if !self.derive(!case)? {
                        return Ok(Some(case));
                    }
                }
            }
            let before = self.branch.len();
            if sign == Sign::Zero && self.derive_sign(&poly, Sign::NonZero)?.is_some() && self.branch.len() > before {
                return Ok(Some(Prop::TRUE));
            }
        }
        Ok(None)
    }

    /// 1, and then the exponentials, the arguments of logarithms and their roots.
    fn quantities(&mut self, atoms: &Atoms) -> Flow<Vec<Quantity>> {
        let mut values = Vec::new();
        for sighting in self.sightings.iter().ordered_by(|sighting| sighting.generation) {
            match self.prover.atom(sighting.var) {
                _ if atoms.exponentials.contains(&sighting.var) => values.push((sighting.var.into(), true)),
                Atom::Call(Builtin::Ln, x) => values.push((x[0].clone(), false)),
                Atom::Call(Builtin::Sqrt | Builtin::Root, _) => values.push((sighting.var.into(), false)),
                _ => {}
            }
            if let Atom::Power { base, .. } = self.prover.atom(sighting.var) {
                values.extend((base.degree() > 0).then(|| (base.clone(), false)));
            }
        }
        let mut quantities = vec![Quantity { value: Poly::one(), logarithm: Poly::zero(), is_exponential: false }];
        for (value, is_exponential) in values {
            if quantities.len() <= MAX_QUANTITIES
                && let Some(logarithm) = self.logarithm_of(&value, &mut Grounds::default())?
                && quantities.iter().all(|other| other.logarithm != logarithm)
            {
                quantities.push(Quantity { value, logarithm, is_exponential });
            }
        }
        Ok(quantities)
    }

    /// Where two quantities or their logarithms are in a known order, so are the others.
    pub(super) fn compare_quantities(&mut self, atoms: &Atoms) -> Flow<bool> {
        let mut grew = false;
        for (a, b) in self.quantities(atoms)?.iter().tuple_combinations() {
            let [x, y] = [[&b.value, &a.value], [&b.logarithm, &a.logarithm]].map(|x| x.map(|x| self.prover.term(x)));
            let relations = [Relation::Gt, Relation::Lt, Relation::Eq, Relation::Ge, Relation::Le];
            for (relation, [from, to]) in relations.into_iter().cartesian_product([[&x, &y], [&y, &x]]) {
                let (source, target) = (from[0].compare(relation, &from[1]), to[0].compare(relation, &to[1]));
                let prop = self.prover.normaliser.prop(&source)?;
                if self.derive(prop)? {
                    if let Some((grounds, _)) = self.ordered(&x[0], &x[1])?
                        && !self.prover.normaliser.prop(&target).is_ok_and(|target| self.is_known(target))
                    {
                        grew |= self.add_on(&grounds, source.implies(target))?;
                    }
                    break;
                }
            }
        }
        Ok(grew)
    }

    /// exp lies above its tangents, and ln below. Those at 1 come first.
    pub(super) fn tangents(&mut self, atoms: &Atoms) -> Flow<bool> {
        let (quantities, mut grew) = (self.quantities(atoms)?, false);
        self.progress.estimated.get_or_insert(self.branch.len());
        for (place, a) in quantities.iter().enumerate() {
            if grew && place == 1 {
                break;
            }
            for b in quantities[place + 1..].iter().filter(|b| a.value.degree() + b.value.degree() > 0 || place == 0) {
                grew |= self.tangent(a, b)? | self.tangent(b, a)?;
            }
        }
        Ok(grew)
    }

    fn tangent(&mut self, at: &Quantity, other: &Quantity) -> Flow<bool> {
        let mut grounds = Grounds::default();
        self.logarithm_of(&at.value, &mut grounds)?;
        self.logarithm_of(&other.value, &mut grounds)?;
        let (gain, rise) = (&other.logarithm - &at.logarithm, &other.value - &at.value);
        let [x, y, gain, rise] = [&at.value, &other.value, &gain, &rise].map(|poly| self.prover.term(poly));
        let (law, estimate) = match at.is_exponential || other.is_exponential || self.prover.has_fraction(&at.value) {
            true => ("ln-tangent-times", (y.clone(), Relation::Ge, Relation::Gt, &x * (Term::from(1) + &gain))),
            false => ("ln-tangent", (gain.clone(), Relation::Le, Relation::Lt, rise / &x)),
        };
        self.use_law(&mut grounds, law, &[&x, &y])?;
        let (left, weak, strict, right) = estimate;
        for apart in [y.differs_from(&x), gain.differs_from(0)] {
            let prop = self.prover.normaliser.prop(&apart)?;
            if self.derive(prop)? {
                return self.add_on(&grounds, apart.implies(left.compare(strict, right)));
            }
        }
        let grew = self.add_on(&grounds, left.compare(weak, &right))?;
        Ok(self.add_on(&grounds, y.differs_from(&x).implies(left.compare(strict, right)))? || grew)
    }
}
