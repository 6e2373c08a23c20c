//! The inequalities of Cauchy–Schwarz and Hölder, for a sum of fractions or of roots.
//! Both say that T^k W >= U^(k + 1), where these are sums of terms with t^k w = u^(k + 1).

use itertools::Itertools;

use super::facts::{Fact, Product};
use super::reduce::Reduction;
use super::setting::Setting;
use super::{Argued, Tools, Work, stuck};
use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::{Atom, Sign};
use crate::logic::{Formula, Term};
use crate::solver::tidy::times;
use crate::solver::working::{Block, Prose, bracketed, prose};
use crate::solver::{Search, letter};

const MAX_TERMS: usize = 5;

/// The terms t, w and u.
type Triple = [Poly; 3];

fn totals(triples: &[Triple]) -> Triple {
    [0, 1, 2].map(|place| triples.iter().map(|triple| triple[place].clone()).sum())
}

fn excess([t, w, u]: &Triple, k: u32) -> Poly {
    t.pow(k) * w - u.pow(k + 1)
}

/// The greatest term whose square divides this one.
fn square_part(poly: &Poly) -> Poly {
    let [(monomial, c)] = poly.terms() else { return Poly::one() };
    let root = c.as_rational().and_then(Number::sqrt).filter(|root| root.as_rational().is_some());
    let powers = monomial.powers().iter().map(|&(var, k)| Poly::from(var).pow(k / 2));
    powers.fold(root.unwrap_or_else(Number::one).into(), |product, power| product * power)
}

impl Work<'_, '_> {
    /// The terms with a plus that have a fraction or a root, gathered by that part.
    fn gathered(&self, poly: &Poly) -> Vec<(Monomial, Poly)> {
        let mut groups: Vec<(Monomial, Poly)> = Vec::new();
        for (monomial, c) in poly.terms().iter().filter(|(_, c)| c.sign().is_gt()) {
            let variables = monomial.powers().iter().filter(|(var, _)| self.is_variable(*var));
            let key = variables.fold(monomial.clone(), |rest, (var, _)| rest.without(*var));
            let factor = Poly::term(monomial.over(&key).unwrap_or_default(), c.clone());
            match groups.iter_mut().find(|(own, _)| *own == key) {
                Some((_, sum)) => *sum = &*sum + factor,
                None => groups.extend((key.degree() > 0).then_some((key, factor))),
            }
        }
        groups
    }

    /// k and q such that the monomial is 1 over the kth root of q.
    fn denominator(&self, monomial: &Monomial) -> Option<(u32, Poly)> {
        let mut product = Poly::one();
        for &(var, k) in monomial.powers() {
            let Atom::Inverse(divisor) = self.prover.atom(var) else { return None };
            product = product * divisor.pow(k);
        }
        match product.variables()[..] {
            [var] if product == var.into() && !self.is_variable(var) => self.as_root(var),
            _ => self.is_polynomial(&product).then_some((1, product)),
        }
    }

    pub fn by_cauchy(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        if !self.tools.means {
            return Err(stuck());
        }
        self.fractions_from_below(poly, sign).or_else(|_| self.roots_from_above(poly, sign))
    }

    fn fractions_from_below(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let groups = self.gathered(poly);
        let below: Vec<_> =
            groups.iter().map(|(key, _)| self.denominator(key)).collect::<Option<_>>().ok_or_else(stuck)?;
        let k = below.iter().map(|(k, _)| *k).all_equal_value().map_err(|_| stuck())?;
        // A numerator that is a square already need not be made one.
        let triples = |has_squares: bool| {
            let each = groups.iter().zip(&below).map(|((key, p), (_, q))| {
                let root = if has_squares && k == 1 { square_part(p) } else { Poly::one() };
                let rest = p.divide(&root.pow(2)).unwrap_or_default();
                [p.times_term(key, &Number::one()), &rest * q, rest * root]
            });
            each.collect_vec()
        };
        let mut choices = [true, false].map(triples).into_iter().dedup();
        let found = choices.find_map(|triples| self.bound_fractions(poly, sign, &triples, k).ok());
        found.ok_or_else(stuck)
    }

    fn bound_fractions(&mut self, poly: &Poly, sign: Sign, triples: &[Triple], k: u32) -> Search<Argued> {
        let [t, w, u] = totals(triples);
        let bound = &t - poly;
        let rest = u.pow(k + 1) - bound.pow(k) * &w;
        let (weight, sum) = (self.plainly(&w, Sign::Positive)?, self.plainly(&t, Sign::NonNegative)?);
        let aim = self.written(&u).pow(i64::from(k + 1));
        let aim = aim.compare(sign.relation(), self.product(&bound, k, &w));
        let (parts, working) = self.holder_and(triples, k, &rest, sign, aim)?;
        let mut fact = self.sum(&(t.pow(k) - bound.pow(k)), sign, &[weight], &parts)?;
        if k > 1 {
            fact = self.take_roots(&sum, &bound, k, &fact)?;
        }
        Ok(Argued { fact, working })
    }

    fn roots_from_above(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let (mut triples, mut indices) = (Vec::new(), Vec::new());
        for (key, p) in self.gathered(&-poly) {
            let &[(var, 1)] = key.powers() else { return Err(stuck()) };
            let (index, radicand) = self.as_root(var).ok_or_else(stuck)?;
            indices.push(index);
            triples.push([p.clone(), &p * radicand, p * Poly::from(var)]);
        }
        let n = indices.into_iter().all_equal_value().map_err(|_| stuck())?;
        let [t, w, u] = totals(&triples);
        let bound = self.side_condition(&(poly + &u), Sign::NonNegative)?;
        let rest = bound.poly.pow(n) - t.pow(n - 1) * &w;
        let power = match bound.poly.degree() {
            0 => self.written(&bound.poly.pow(n)),
            _ => self.written(&bound.poly).pow(i64::from(n)),
        };
        let aim = power.compare(sign.relation(), self.product(&t, n - 1, &w));
        let (parts, working) = self.holder_and(&triples, n - 1, &rest, sign, aim)?;
        let powers = self.sum(&(bound.poly.pow(n) - u.pow(n)), sign, &[], &parts)?;
        Ok(Argued { fact: self.take_roots(&bound, &u, n, &powers)?, working })
    }

    fn product(&self, base: &Poly, k: u32, other: &Poly) -> Term {
        let power = if base.degree() == 0 { self.written(&base.pow(k)) } else { self.written(base).pow(i64::from(k)) };
        times(power, self.written(other))
    }

    /// The inequality for these terms, and the sign of what is then left, which `aim` states.
    fn holder_and(
        &mut self,
        triples: &[Triple],
        k: u32,
        rest: &Poly,
        sign: Sign,
        aim: Formula,
    ) -> Search<(Vec<Product>, Vec<Block>)> {
        if triples.len() < 2 || triples.len() + k as usize > MAX_TERMS + 1 || k > 2 {
            return Err(stuck());
        }
        let roots = self.setting.equations.iter().filter(|x| x.written.is_none()).cloned().collect_vec();
        let (reduction, outer) = (Reduction::of(rest).rewrite(&roots), self.tools);
        // For fractions alone, the estimate is worth making only if little is left to do.
        self.tools = if roots.is_empty() { Tools { levels: 0, gram: 0, ..outer } } else { outer };
        let left = self.aim_at(&reduction.to, sign, prose!["Multiplied out, this is"]);
        self.tools = outer;
        let Argued { fact, working: mut ending } = left?;
        if reduction.to.is_zero() {
            ending = vec![Block::Paragraph(prose!["Here the sides are equal."])];
        }
        let (fact, holder) = (self.restore(reduction, fact)?, self.holder(triples, k)?);
        let [t, w, u] = [0, 1, 2].map(|place| match triples.iter().all(|triple| triple[place].degree() == 0) {
            true => self.written(&totals(triples)[place]),
            false => bracketed(triples.iter().map(|triple| self.written(&triple[place]))),
        });
        let formula = Term::mul_all([t.pow(i64::from(k)), w]).at_least(u.pow(i64::from(k + 1)));
        let name = Prose::from(if k == 1 { "By the Cauchy–Schwarz inequality," } else { "By Hölder's inequality," });
        let enough = Block::Paragraph(prose!["So it is enough to show that"]);
        let working = vec![Block::Paragraph(name), self.line(&formula, &holder), enough, Block::Aim(aim)];
        Ok(([holder, fact].map(|fact| Product::new(1, [fact])).into(), [working, ending].concat()))
    }

    fn holder(&mut self, triples: &[Triple], k: u32) -> Search<Fact> {
        let conditions = |triples: &[Triple]| {
            let signs = triples.iter().flatten().map(|poly| (poly.clone(), Sign::NonNegative));
            let equations = triples.iter().map(|triple| (excess(triple, k), Sign::Zero));
            signs.chain(equations).chain([(totals(triples)[0].clone(), Sign::Positive)]).collect_vec()
        };
        let mut lemmas = Vec::new();
        for (poly, sign) in conditions(triples) {
            lemmas.extend(self.side_condition(&poly, sign)?.lemmas);
        }
        let letters = (0..triples.len()).map(|i| [0, 1, 2].map(|j| self.prover.variable(&letter(3 * i + j)).into()));
        let letters: Vec<Triple> = letters.collect();
        let given = Formula::all(conditions(&letters).iter().map(|(poly, sign)| self.formula(poly, *sign)));
        let claim = self.formula(&excess(&totals(&letters), k), Sign::NonNegative);
        let (values, tools) = (triples.iter().flatten().map(|poly| self.prover.term(poly)).collect_vec(), self.tools);
        lemmas.push(self.prover.law_from(&given.implies(claim.clone()), &values.iter().collect_vec(), |prover| {
            let mut work = Work { prover, setting: Setting::new(given.clone()), tools };
            let fact = work.general_holder(&letters, k)?;
            work.follows(claim, &fact.lemmas)
        })?);
        self.fact(&excess(&totals(triples), k), Sign::NonNegative, &lemmas)
    }

    /// The law in letters: add up k t U^(k + 1) + w T^(k + 1) >= (k + 1) u T U^k, which is AM-GM.
    fn general_holder(&mut self, triples: &[Triple], k: u32) -> Search<Fact> {
        self.read_conditions()?;
        let all = totals(triples);
        let (sum, [t_sum, _, u_sum]) = (self.plainly(&all[0], Sign::Positive)?, &all);
        let mut products = Vec::new();
        for [t, w, u] in triples {
            let terms = [(t * u_sum.pow(k + 1), k), (w * t_sum.pow(k + 1), 1)];
            products.push(Product::new(1, [self.mean(&terms, &(u * t_sum * u_sum.pow(k)))?]));
        }
        self.sum(&excess(&all, k), Sign::NonNegative, &[sum], &products)
    }
}
