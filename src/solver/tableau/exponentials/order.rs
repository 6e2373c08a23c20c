//! Taking logarithms in a comparison, removing them, and estimating them by a tangent.

use itertools::Itertools;

use super::Atoms;
use super::expand::{Grounds, MAX_TERMS};
use crate::algebra::{Ordered, Poly, Var};
use crate::kernel::{Atom, Prop, Sign, Signed};
use crate::logic::{Builtin, Relation, Term};
use crate::solver::tableau::{Flow, Tableau};
use crate::solver::unless_stuck;
use crate::solver::working::{Prose, prose};

/// How many comparisons are translated, and how many quantities are compared in pairs.
const MAX_COMPARISONS: usize = 16;
const MAX_QUANTITIES: usize = 5;

struct Quantity {
    value: Poly,
    logarithm: Poly,
    is_exponential: bool,
}

fn passage(removes_logarithms: bool) -> Prose {
    prose![if removes_logarithms { "taking exponentials" } else { "taking logarithms" }]
}

impl Tableau<'_, '_> {
    /// The logarithms of two positive terms, with the grounds for their being in the same order.
    pub(super) fn ordered(&mut self, left: &Term, right: &Term) -> Flow<Option<(Grounds, [Term; 2])>> {
        let (mut grounds, sides) = (Grounds::default(), [self.prover.poly(left)?, self.prover.poly(right)?]);
        let Some(first) = self.logarithm_of(&sides[0], &mut grounds)? else { return Ok(None) };
        let Some(second) = self.logarithm_of(&sides[1], &mut grounds)? else { return Ok(None) };
        self.use_law(&mut grounds, "ln-order", &[left, right])?;
        Ok(Some((grounds, [self.written(&first)?, self.written(&second)?])))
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
            let is_bound_of_e = poly.terms().len() == 2
                && poly.degree() == 1
                && poly.variables().iter().all(|&var| self.prover.atom_term(var) == Term::call(Builtin::E, []));
            if !is_apt || is_sign || is_bound_of_e || poly.terms().len() > MAX_TERMS || found.len() == MAX_COMPARISONS {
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
                    grew |= self.add_on(&grounds, source.implies(target), passage(is_sum))?;
                    break;
                }
            }
        }
        Ok(grew)
    }

    /// The sign of a factor that could be translated.
    pub(super) fn factor_case(&mut self, atoms: &Atoms, is_apt: fn(&Signed) -> bool) -> Flow<Option<Prop>> {
        for Signed { poly, sign } in self.comparisons(atoms)?.into_iter().filter(is_apt) {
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
            if sign == Sign::Zero && self.non_zero_product(&poly)?.is_some() && self.branch.len() > before {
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
                Atom::Call(Builtin::Ln, x) if x[0].degree() > 0 || sighting.generation == 0 => {
                    values.push((x[0].clone(), false))
                }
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
        let (quantities, mut grew) = (self.quantities(atoms)?, false);
        for quantity in quantities.iter().filter(|quantity| !quantity.is_exponential) {
            if self.derive_sign(&(&quantity.value - Poly::from(3)), Sign::NonNegative)?.is_some() {
                let lemma = self.prover.exp_law("ln-above-one", &[&self.prover.term(&quantity.value)])?;
                grew |= !self.places.contains_key(&lemma.prop);
                self.prover.titles.insert(lemma.line, prose![Term::call(Builtin::E, []).below(3)]);
                self.add(&lemma, 1)?;
            }
        }
        for (a, b) in quantities.iter().tuple_combinations() {
            let x = [self.written(&b.value)?, self.written(&a.value)?];
            let y = [self.written(&b.logarithm)?, self.written(&a.logarithm)?];
            let relations = [Relation::Gt, Relation::Lt, Relation::Eq, Relation::Ge, Relation::Le];
            for (relation, [from, to]) in relations.into_iter().cartesian_product([[&x, &y], [&y, &x]]) {
                let (source, target) = (from[0].compare(relation, &from[1]), to[0].compare(relation, &to[1]));
                let prop = self.prover.normaliser.prop(&source)?;
                if self.derive(prop)? {
                    if let Some((grounds, _)) = self.ordered(&x[0], &x[1])?
                        && !self.prover.normaliser.prop(&target).is_ok_and(|target| self.is_known(target))
                    {
                        grew |= self.add_on(&grounds, source.implies(target), passage(from == &y))?;
                    }
                    break;
                }
            }
        }
        Ok(grew)
    }

    /// x^t y^(1 - t) is at most the weighted mean of x and y, where y may be 1.
    pub(super) fn means(&mut self, atoms: &Atoms) -> Flow<bool> {
        let power = |&var: &Var| match self.prover.atom(var) {
            Atom::Power { base, exponent } if self.is_real(exponent) => Some([base.clone(), exponent.clone()]),
            _ => None,
        };
        let (powers, mut grew) =
            (atoms.exponentials.iter().filter_map(power).take(MAX_QUANTITIES).collect_vec(), false);
        for [x, t] in &powers {
            let rest = Poly::one() - t;
            if self.derive_sign(t, Sign::NonNegative)?.is_none()
                || self.derive_sign(&rest, Sign::NonNegative)?.is_none()
            {
                continue;
            }
            let y = powers.iter().find(|[_, exponent]| *exponent == rest).map_or(Poly::one(), |[y, _]| y.clone());
            let [t, x, y] = [t, x, &y].map(|poly| self.prover.term(poly));
            let Some(lemma) = unless_stuck(self.prover.exp_law("weighted-means", &[&t, &x, &y]))? else { continue };
            grew |= !self.places.contains_key(&lemma.prop);
            self.prover.titles.insert(lemma.line, prose!["the inequality of the weighted means"]);
            self.add(&lemma, 1)?;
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
        let (x, y, t) = (self.written(&at.value)?, self.written(&other.value)?, Term::variable("t"));
        let is_product = at.is_exponential || other.is_exponential || self.prover.has_fraction(&at.value);
        self.use_law(&mut grounds, if is_product { "ln-tangent-times" } else { "ln-tangent" }, &[&x, &y])?;
        let falls = matches!(self.written(&rise)?, Term::Neg(_)) || other.value == Poly::one();
        // The sides of the estimate, whether the first is the greater, and the estimate that it comes from.
        let (left, right, is_above, general) = match (is_product, falls) {
            (true, _) => {
                (y.clone(), &x * (Term::from(1) + self.written(&gain)?), true, t.exp().at_least(Term::from(1) + &t))
            }
            (_, true) => (
                self.written(&-&gain)?,
                self.written(&-rise)? / &x,
                true,
                t.ln().at_least(Term::from(1) - Term::from(1) / &t),
            ),
            _ => (self.written(&gain)?, self.written(&rise)? / &x, false, t.ln().at_most(&t - 1)),
        };
        let (weak, strict) = match is_above {
            true => (left.at_least(&right), left.above(&right)),
            false => (left.at_most(&right), left.below(&right)),
        };
        let title = prose!["the estimate ", general];
        for apart in [y.differs_from(&x), self.written(&gain)?.differs_from(0)] {
            let prop = self.prover.normaliser.prop(&apart)?;
            if self.derive(prop)? {
                return self.add_on(&grounds, apart.implies(strict), prose!["the strict form of ", title]);
            }
        }
        let grew = self.add_on(&grounds, weak, title.clone())?;
        Ok(self.add_on(&grounds, y.differs_from(&x).implies(strict), prose!["the strict form of ", title])? || grew)
    }
}
