//! A polynomial as a sum of squares and conditions, multiplied together.

use itertools::Itertools;

use super::facts::{Fact, Product};
use super::reduce::{Reduction, is_homogeneous};
use super::{Argued, Work, stuck};
use crate::algebra::{Monomial, Number, Ordered, Poly, Var};
use crate::kernel::Sign;
use crate::logic::Term;
use crate::solver::squares::{Root, Square, complete_squares, sum_of_squares};
use crate::solver::tidy::times;
use crate::solver::working::{Block, Prose, bracketed, prose};
use crate::solver::{Search, cone};

const MAX_CANDIDATES: usize = 160;
const MAX_TERMS: usize = 40;
const MAX_BASIS: usize = 150;

/// `weight * root^2` times the conditions, where the weight has no minus.
#[derive(Clone)]
struct Piece {
    weight: Poly,
    root: Poly,
    conditions: Vec<Fact>,
}

impl Piece {
    fn square(weight: impl Into<Poly>, root: Poly) -> Self {
        Self { weight: weight.into(), root, conditions: Vec::new() }
    }

    fn poly(&self) -> Poly {
        self.conditions.iter().fold(&self.weight * self.root.pow(2), |product, fact| product * &fact.poly)
    }
}

fn monomials(variables: &[Var], degree: u32) -> impl Iterator<Item = Monomial> {
    let choices = variables.iter().combinations_with_replacement(degree as usize);
    choices
        .map(|all| all.into_iter().fold(Monomial::default(), |product, &var| product.times(&Monomial::power(var, 1))))
}

fn half(monomial: &Monomial) -> Option<Poly> {
    let mut powers = monomial.powers().iter().map(|&(var, k)| (k % 2 == 0).then(|| Poly::from(var).pow(k / 2)));
    powers.fold_options(Poly::one(), |product, power| product * power)
}

impl Work<'_, '_> {
    /// How much of each candidate to take from `poly`, so that no minus is left. They come in ascending tiers, of
    /// which the first are preferred. Candidates that look alike get equal shares if they can, to keep any symmetry.
    pub fn shares(&mut self, poly: &Poly, candidates: &[(u32, Poly)]) -> Search<Vec<Number>> {
        if candidates.is_empty() || candidates.len() > MAX_CANDIDATES {
            return Err(stuck());
        }
        let look = |(monomial, c): &(Monomial, Number)| {
            let exponents = monomial.powers().iter().map(|(_, k)| *k).sorted_unstable().collect_vec();
            (exponents, c.clone(), poly.terms().iter().find(|(own, _)| own == monomial).map(|(_, c)| c.clone()))
        };
        let looks = candidates
            .iter()
            .map(|(tier, x)| (tier, x.terms().iter().map(look).ordered_by(Clone::clone).collect_vec()));
        let looks = looks.collect_vec();
        let alike = looks.iter().map(|own| looks.iter().position(|other| other == own).unwrap_or(0)).collect_vec();
        let all = candidates.iter().map(|(_, x)| x).chain([poly]).flat_map(Poly::terms).map(|(monomial, _)| monomial);
        let plain =
            all.unique().filter(|m| self.is_plain(m)).map(|m| Poly::term(m.clone(), Number::one())).collect_vec();
        for groups in [alike, (0..candidates.len()).collect()].into_iter().dedup() {
            let mut generators = [plain.clone(), vec![Poly::zero(); candidates.len()]].concat();
            for (&group, (_, candidate)) in groups.iter().zip(candidates) {
                generators[plain.len() + group] = &generators[plain.len() + group] + candidate;
            }
            let ends =
                (1..candidates.len()).filter(|&i| candidates[i].0 != candidates[i - 1].0).map(|i| plain.len() + i);
            let budget = &mut self.prover.normaliser.budget;
            if let Some(weights) = cone::weights(poly, &generators, &ends.collect_vec(), budget)? {
                return Ok(groups.iter().map(|group| weights[plain.len() + group].clone()).collect());
            }
        }
        Err(stuck())
    }

    /// The conditions that say more than the signs of the terms do.
    fn bounds(&self) -> Vec<Fact> {
        let facts = self.setting.facts.iter().filter(|fact| fact.is_bound() && !self.has_no_minus(&fact.poly));
        facts.unique_by(|fact| &fact.poly).cloned().collect()
    }

    /// By the squares of binomials, and products of the conditions.
    pub fn by_simple_squares(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let (variables, degree, bounds) = (poly.variables(), poly.degree(), self.bounds());
        if poly.terms().len() > MAX_TERMS || degree > 8 || variables.len() > 8 {
            return Err(stuck());
        }
        let least = if is_homogeneous(poly) && bounds.iter().all(|x| is_homogeneous(&x.poly)) { degree } else { 0 };
        let weights = |used: u32, most: u32| {
            let degrees = least.saturating_sub(used)..(most + 1).saturating_sub(used);
            let all = degrees.flat_map(|degree| monomials(&variables, degree)).filter(|m| self.is_plain(m));
            all.take(MAX_CANDIDATES).map(|monomial| Poly::term(monomial, Number::one())).collect_vec()
        };
        let mut pieces = Vec::new();
        let halves = poly.terms().iter().filter(|(_, c)| c.sign().is_gt()).filter_map(|(m, _)| half(m)).collect_vec();
        for (a, b) in halves.iter().tuple_combinations() {
            let cross = poly.terms().iter().find(|(monomial, _)| *monomial == (a * b).terms()[0].0);
            pieces.extend(cross.map(|(_, c)| (0, Piece::square(1, a + b.scale(&(c / c.abs()))))));
        }
        let products = |tier: u32, most: u32| {
            let sets = (1..=most.min(4) as usize)
                .flat_map(|count| bounds.iter().cloned().combinations_with_replacement(count));
            let each = sets.take(MAX_CANDIDATES).flat_map(|conditions| {
                let weights = weights(conditions.iter().map(|fact| fact.poly.degree()).sum(), most).into_iter();
                weights.map(move |weight| (tier, Piece { weight, root: Poly::one(), conditions: conditions.clone() }))
            });
            each.take(MAX_CANDIDATES + 1).collect_vec()
        };
        pieces.extend(products(1, degree));
        for (&a, &b) in variables.iter().tuple_combinations() {
            pieces.extend(weights(2, degree).into_iter().map(|x| (2, Piece::square(x, Poly::from(a) - Poly::from(b)))));
        }
        // On a bounded range, the terms of the highest degree may cancel.
        if least == 0 {
            pieces.extend(products(3, degree + 1));
        }
        if let Some((tier, _)) = pieces.get(MAX_CANDIDATES).cloned() {
            pieces.retain(|(own, _)| *own < tier);
        }
        let shares = self.shares(poly, &pieces.iter().map(|(tier, piece)| (*tier, piece.poly())).collect_vec())?;
        let taken = pieces.into_iter().zip(shares).filter(|(_, share)| !share.is_zero());
        let taken = taken.map(|((_, piece), share)| Piece { weight: piece.weight.scale(&share), ..piece });
        self.add_pieces(poly, sign, taken.collect())
    }

    pub fn by_completing_squares(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        self.prover.normaliser.budget.spend(500 * poly.terms().len() as u64)?;
        let squares = complete_squares(poly).ok_or_else(stuck)?.squares;
        self.add_pieces(poly, sign, squares.into_iter().map(|x| Piece::square(x.weight, x.root)).collect())
    }

    /// By any squares, with the conditions and their products in pairs as multipliers.
    pub fn by_gram_matrix(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let mut equations = self.setting.equations.clone();
        // A fraction or a root that is gone from the claim and the equations has nothing to add.
        let stated = equations.iter().filter(|x| x.written.is_some()).map(|x| &x.fact.poly).chain([poly]);
        let atoms = stated.flat_map(Poly::variables).collect_vec();
        let matters = |fact: &Fact| fact.poly.variables().iter().all(|x| self.is_variable(*x) || atoms.contains(x));
        equations.retain(|equation| matters(&equation.fact));
        let bounds = self.setting.facts.iter().filter(|fact| fact.is_bound() && matters(fact));
        let bounds = bounds.unique_by(|fact| &fact.poly).cloned().collect_vec();
        let others = bounds.iter().chain(equations.iter().map(|equation| &equation.fact)).map(|fact| &fact.poly);
        let all = others.chain([poly]).collect_vec();
        let variables = all.iter().flat_map(|poly| poly.variables()).unique().collect_vec();
        let is_rational = all.iter().flat_map(|poly| poly.terms()).all(|(_, c)| c.as_rational().is_some());
        if poly.degree() > self.tools.gram || !is_rational || variables.len() > 8 || bounds.len() > 8 {
            return Err(stuck());
        }
        let is_form = equations.is_empty() && all.iter().all(|poly| is_homogeneous(poly));
        let top = all.iter().map(|poly| poly.degree()).max().unwrap_or(0).next_multiple_of(2);
        let mut degrees = if is_form { vec![poly.degree()] } else { vec![top, top + 2] };
        degrees.retain(|&degree| degree <= self.tools.gram);
        let normal = |poly: Poly| Reduction::of(&poly).rewrite(&equations).to;
        // Fewer multipliers give a shorter identity.
        for (degree, most) in degrees.into_iter().cartesian_product([0, 1, 3].map(|n| bounds.len().min(n))).dedup() {
            let products = (0..=most).flat_map(|count| bounds.iter().cloned().combinations(count)).collect_vec();
            let multipliers = products.iter().map(|of| Product::new(1, of.clone()).poly()).collect_vec();
            let mut basis = Vec::new();
            for (multiplier, product) in multipliers.iter().enumerate() {
                let fits = |k: &u32| {
                    if is_form { 2 * k + product.degree() == degree } else { 2 * k + product.degree() <= degree }
                };
                let roots = (0..=degree / 2).rev().filter(fits).flat_map(|k| monomials(&variables, k));
                let roots = roots.filter(|m| equations.iter().all(|equation| m.over(&equation.head).is_none()));
                basis
                    .extend(roots.take(MAX_BASIS + 1).map(|m| Root { multiplier, poly: Poly::term(m, Number::one()) }));
            }
            let budget = &mut self.prover.normaliser.budget;
            if basis.len() <= MAX_BASIS
                && let Some(squares) = sum_of_squares(poly, &multipliers, basis, &normal, budget)?
            {
                let piece = |(place, Square { weight, root }): (usize, Square)| Piece {
                    conditions: products[place].clone(),
                    ..Piece::square(weight, root)
                };
                if let Ok(argued) = self.add_pieces(poly, sign, squares.into_iter().map(piece).collect()) {
                    return Ok(argued);
                }
            }
        }
        Err(stuck())
    }

    /// The sign of a polynomial that exceeds the sum of the pieces by terms with no minus, given the equations.
    fn add_pieces(&mut self, poly: &Poly, sign: Sign, all: Vec<Piece>) -> Search<Argued> {
        let mut pieces: Vec<Piece> = Vec::new();
        for Piece { weight, root, conditions } in all {
            let flip =
                if matches!(self.prover.term(&root), Term::Add(x) if matches!(x[0], Term::Neg(_))) { -1 } else { 1 };
            let unit = Number::from(root.content()) * Number::from(flip);
            let (weight, root) = (weight.scale(&unit.pow(2)), root.scale(&unit.inverse()));
            let is_like = |x: &&mut Piece| {
                x.root == root && x.conditions.iter().map(|x| &x.poly).eq(conditions.iter().map(|x| &x.poly))
            };
            match pieces.iter_mut().find(is_like) {
                Some(like) => like.weight = &like.weight + weight,
                None => pieces.push(Piece { weight, root, conditions }),
            }
        }
        let mut rest = Reduction::of(&(poly - pieces.iter().map(Piece::poly).sum::<Poly>()));
        if !self.has_no_minus(&rest.to) {
            rest = rest.rewrite(&self.setting.equations);
        }
        let (mut products, mut terms) = (self.terms(&rest.to)?, Vec::new());
        for Piece { weight, root, conditions } in &pieces {
            let mut factors = conditions.clone();
            factors.extend((root.degree() > 0).then(|| self.square(root)).transpose()?);
            products.extend(
                self.terms(weight)?.into_iter().map(|x| Product::new(x.times, [x.of, factors.clone()].concat())),
            );
            let powers = conditions.iter().map(|fact| &fact.poly).dedup_with_count();
            let powers = powers.chain((root.degree() > 0).then_some((2, root)));
            let product = Term::mul_all(powers.map(|(k, base)| self.written(base).pow(k as i64)));
            let unit = weight.content();
            terms.push(times(unit.clone().into(), self.written(&weight.scale(&unit.inverse().into())) * product));
        }
        let fact = self.sum(poly, sign, &[], &[products, rest.zeros.clone()].concat())?;
        // A condition keeps its brackets, since its own terms may be negative.
        terms.extend(rest.to.terms().iter().map(|term| self.written(&[term.clone()].into_iter().collect())));
        let right = if terms.len() > 1 { bracketed(terms) } else { Term::add_all(terms) };
        let identity = self.written(poly).equals(right);
        let lead = prose!["Take the difference of the sides", Prose::list(&rest.used, "and").after(", and use "), ":"];
        let zeros: Poly = rest.zeros.iter().map(Product::poly).sum();
        let equal = self.sum(&zeros, Sign::Zero, &[], &rest.zeros)?;
        let ending = match sign {
            Sign::Positive => prose!["No term on the right is negative, and they are not all 0."],
            _ if pieces.len() == 1 && rest.to.is_zero() => prose!["This is not negative."],
            _ => prose!["No term on the right is negative."],
        };
        Ok(Argued {
            fact,
            working: vec![Block::Paragraph(lead), self.line(&identity, &equal), Block::Paragraph(ending)],
        })
    }
}
