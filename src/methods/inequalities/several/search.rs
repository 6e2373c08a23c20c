//! The order in which the methods are tried, which is that in which a reader would prefer them.

use itertools::Itertools;

use super::facts::{Product, copies};
use super::reduce::{Reduction, homogenised, is_homogeneous};
use super::setting::Equation;
use super::{Argued, Work, stuck};
use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::Sign;
use crate::logic::Term;
use crate::solver::Search;
use crate::solver::tidy::times;
use crate::solver::working::{Block, Prose, prose};

const MAX_TERMS: usize = 500;
const MAX_DEGREE: u32 = 24;

type Method<'a, 't> = fn(&mut Work<'a, 't>, &Poly, Sign) -> Search<Argued>;

impl<'a, 't> Work<'a, 't> {
    /// Proves that `poly` has the sign. The reader has just been told that this is the aim.
    pub fn show(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        self.prover.check_time()?;
        self.prover.normaliser.budget.spend(2000 + 200 * poly.terms().len() as u64)?;
        if poly.terms().len() > MAX_TERMS || poly.degree() > MAX_DEGREE || self.is_false(poly) {
            return Err(stuck());
        }
        let methods: &[Method<'a, 't>] = match poly.variables() {
            all if self.setting.inverses.iter().any(|inverse| all.contains(&inverse.var)) => {
                &[Self::by_terms, Self::by_light_means, Self::by_cauchy, Self::by_means, Self::by_clearing]
            }
            _ if !self.is_polynomial(poly) => &[
                Self::by_terms,
                Self::by_means,
                Self::by_cauchy,
                Self::by_letters_for_roots,
                Self::by_powers,
                Self::by_homogenising,
                Self::by_gram_matrix,
            ],
            all if all.iter().all(|&var| self.sign_of(var).is_some()) => &[
                Self::by_terms,
                Self::by_definitions,
                Self::by_known_product,
                Self::by_common_factor,
                Self::by_means,
                Self::by_homogenising,
                Self::by_ratios,
                Self::by_simple_squares,
                Self::by_letters_for_bounds,
                Self::by_square_factor,
                Self::by_completing_squares,
                Self::by_a_letter_for_one,
                Self::by_differences,
                Self::by_eliminating,
                Self::by_gram_matrix,
            ],
            _ => &[
                Self::by_terms,
                Self::by_definitions,
                Self::by_homogenising,
                Self::by_simple_squares,
                Self::by_square_factor,
                Self::by_completing_squares,
                Self::by_means,
                Self::by_letters_for_bounds,
                Self::by_eliminating,
                Self::by_gram_matrix,
                Self::by_differences,
            ],
        };
        methods.iter().find_map(|method| method(self, poly, sign).ok()).ok_or_else(stuck)
    }

    /// Whether it is negative where every variable is 1, or far along an axis, with nothing to rule that out.
    fn is_false(&self, poly: &Poly) -> bool {
        let is_free = self.setting.equations.is_empty()
            && self.is_polynomial(poly)
            && self.setting.facts.iter().all(|fact| !fact.is_bound() || self.has_no_minus(&fact.poly));
        let is_steep = |(m, c): &(Monomial, Number)| {
            matches!(m.powers(), [(var, k)] if *k == poly.degree() && poly.degree_in(*var) == *k) && c.sign().is_lt()
        };
        is_free
            && (poly.terms().iter().any(is_steep)
                || poly.terms().iter().fold(Number::zero(), |sum, (_, c)| sum + c).sign().is_lt())
    }

    fn by_terms(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let fact = self.plainly(poly, sign)?;
        let is_positive = |product: &Product| product.of.iter().all(|factor| factor.sign == Sign::Positive);
        let remark = match sign {
            _ if poly.degree() == 0 => prose!["This is true."],
            _ if !self.has_no_minus(poly) => prose!["This is given."],
            Sign::Positive if self.terms(poly)?.iter().all(is_positive) => {
                prose!["This holds, as every term is positive."]
            }
            Sign::Positive => prose!["This holds, as no term is negative and they are not all 0."],
            _ => prose!["This holds, as no term is negative."],
        };
        Ok(Argued { fact, working: vec![Block::Paragraph(remark)] })
    }

    /// Proves the result of a reduction, which `lead` introduces.
    fn by_way_of(&mut self, reduction: Reduction, sign: Sign, lead: Prose) -> Search<Argued> {
        if reduction.is_idle() {
            return Err(stuck());
        }
        if reduction.to.is_zero() && !reduction.used.is_empty() {
            let remark = prose!["The sides are equal, as ", Prose::list(&reduction.used, "and"), "."];
            let fact = self.plainly(&reduction.to, sign)?;
            return Ok(Argued { fact: self.restore(reduction, fact)?, working: vec![Block::Paragraph(remark)] });
        }
        let reduction = reduction.scaled();
        let Argued { fact, working } = self.aim_at(&reduction.to, sign, lead)?;
        Ok(Argued { fact: self.restore(reduction, fact)?, working })
    }

    fn by_clearing(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let reduction = self.cleared(poly)?;
        let factors = reduction.multipliers.iter().map(|fact| &fact.poly).rev().dedup_with_count();
        let factors = factors.map(|(k, poly)| self.written(poly).pow(k as i64));
        let (unit, product) = (reduction.to.content().inverse(), Term::mul_all(factors));
        let product = times(unit.into(), product);
        self.by_way_of(reduction, sign, prose!["Multiply by ", product, ", which is positive. The claim becomes"])
    }

    /// Puts in the value of a product of variables.
    fn by_known_product(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let is_product = |x: &&Equation| x.fact.poly.terms().len() == 2 && !x.fact.poly.constant_term().is_zero();
        let products = self.setting.equations.iter().filter(is_product).cloned().collect_vec();
        let reduction = Reduction::of(poly).rewrite(&products);
        let lead = prose!["Use ", Prose::list(&reduction.used, "and"), ". The claim becomes"];
        self.by_way_of(reduction, sign, lead)
    }

    fn by_common_factor(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let least = |var| poly.terms().iter().map(|(monomial, _)| monomial.degree_in(var)).min().unwrap_or(0);
        let factor = poly.variables().into_iter().fold(Poly::one(), |all, var| all * Poly::from(var).pow(least(var)));
        let rest = poly.divide(&factor).filter(|_| factor.degree() > 0).ok_or_else(stuck)?;
        let (known, lead) =
            (self.plainly(&factor, sign)?, prose!["Take out the factor ", self.written(&factor), ", which leaves"]);
        let Argued { fact, working } = self.aim_at(&rest, sign, lead)?;
        Ok(Argued { fact: self.sum(poly, sign, &[], &[Product::new(1, [known, fact])])?, working })
    }

    /// Polynomials in more variables are slow to factor, and seldom do.
    fn by_square_factor(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        if poly.variables().len() > 2 || poly.degree() < 3 || poly.terms().len() > 20 {
            return Err(stuck());
        }
        self.prover.normaliser.budget.spend(2000 * poly.terms().len() as u64)?;
        let root = poly.factor().factors.iter().fold(Poly::one(), |root, x| root * x.base.pow(x.exponent / 2));
        let rest = poly.divide(&root.pow(2)).filter(|_| root.terms().len() > 1).ok_or_else(stuck)?;
        let (square, written) = (self.square(&root)?, self.written(&root).pow(2));
        let (fact, working) = if rest.degree() == 0 {
            let identity = self.written(poly).equals(times(self.written(&rest), written));
            let fact = self.plainly(&rest, sign)?;
            let line = self.line(&identity, &fact);
            (fact, vec![Block::Paragraph(prose!["The difference of the sides is a square:"]), line])
        } else {
            let argued = self.aim_at(&rest, sign, prose!["Take out the factor ", written, ", which leaves"])?;
            (argued.fact, argued.working)
        };
        Ok(Argued { fact: self.sum(poly, sign, &[], &[Product::new(1, [square, fact])])?, working })
    }

    /// Uses up an equation to replace its head. The other conditions are rewritten too.
    fn replacing(&mut self, poly: &Poly, sign: Sign, place: usize, head: Monomial) -> Search<Argued> {
        let mut setting = self.setting.clone();
        let equation = [Equation { head, ..setting.equations.remove(place) }];
        let reduction = Reduction::of(poly).rewrite(&equation);
        let written = equation[0].written.clone().filter(|_| !reduction.is_idle()).ok_or_else(stuck)?;
        for fact in setting.facts.iter_mut().chain(setting.equations.iter_mut().map(|other| &mut other.fact)) {
            if fact.sign != Sign::NonZero {
                *fact = self.carry(Reduction::of(&fact.poly).rewrite(&equation), fact)?;
            }
        }
        setting.facts.retain(|fact| fact.poly.degree() > 0);
        let others = std::mem::take(&mut setting.equations);
        let name = self.prover.term(&Poly::term(equation[0].head.clone(), Number::one()));
        self.within(setting, |work| {
            let others = others.into_iter().filter(|other| other.fact.poly.degree() > 0);
            others.for_each(|other| work.add_equation(other.fact, other.written));
            work.by_way_of(reduction, sign, prose!["Substitute for ", name, " from ", written, ". The claim becomes"])
        })
    }

    /// The terms of the equations that are a power of a variable which is nowhere else in its equation.
    fn lone_powers(&self) -> Vec<(usize, Monomial)> {
        let mut found = Vec::new();
        for (place, Equation { fact, .. }) in self.setting.equations.iter().enumerate() {
            for (monomial, _) in fact.poly.terms().iter().rev() {
                if let [(var, _)] = monomial.powers()
                    && self.is_variable(*var)
                    && fact.poly.terms().iter().filter(|(other, _)| other.degree_in(*var) > 0).count() == 1
                {
                    found.push((place, monomial.clone()));
                }
            }
        }
        found
    }

    /// An equation such as `s = a + b + c`, where s is the only one of its variables with no other condition.
    fn by_definitions(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let is_free = |var| self.setting.facts.iter().all(|fact| fact.poly.degree_in(var) == 0);
        let defines = |(place, head): &(usize, Monomial)| {
            let variables = self.setting.equations[*place].fact.poly.variables();
            variables.into_iter().filter(|&var| is_free(var)).eq([head.powers()[0].0])
                && poly.terms().iter().any(|(monomial, _)| monomial.over(head).is_some())
        };
        let (place, head) = self.lone_powers().into_iter().find(defines).ok_or_else(stuck)?;
        self.replacing(poly, sign, place, head)
    }

    fn by_eliminating(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let is_linear = |(_, head): &(usize, Monomial)| head.degree() == 1 && poly.degree_in(head.powers()[0].0) > 0;
        let (place, head) = self.lone_powers().into_iter().find(is_linear).ok_or_else(stuck)?;
        self.replacing(poly, sign, place, head)
    }

    /// An equation between homogeneous polynomials of different degrees has no more to say once the claim is
    /// homogeneous too.
    fn by_homogenising(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let mut places = 0..self.setting.equations.len();
        places.find_map(|place| self.homogenising(poly, sign, place).ok()).ok_or_else(stuck)
    }

    fn homogenising(&mut self, poly: &Poly, sign: Sign, place: usize) -> Search<Argued> {
        let mut setting = self.setting.clone();
        let mut equation = Some(setting.equations.remove(place)).filter(|x| x.written.is_some()).ok_or_else(stuck)?;
        let cleared = self.cleared(&equation.fact.poly)?;
        equation.fact = self.carry(cleared, &equation.fact)?;
        let whole = &equation.fact.poly;
        let above: Poly = whole.terms().iter().filter(|(m, _)| m.degree() == whole.degree()).cloned().collect();
        let below = Some(&above - whole).filter(|below| !below.is_zero() && is_homogeneous(below)).ok_or_else(stuck)?;
        let unit = below.leading_coefficient().inverse();
        let (above, below) = (above.scale(&unit), self.plainly(&below.scale(&unit), Sign::Positive)?);
        let (raised, count) = homogenised(poly, &above, &below.poly).ok_or_else(stuck)?;
        self.prover.normaliser.budget.spend(500 * raised.terms().len() as u64)?;
        let mut reduction = Reduction::of(poly);
        (reduction.to, reduction.multipliers) = (poly * below.poly.pow(count), copies(&below, count).collect());
        reduction.subtract((&reduction.to - raised).divide(whole).ok_or_else(stuck)?, &equation);
        if sign == Sign::Positive {
            let zero = Product::new(unit, [equation.fact.clone()]);
            setting.facts.push(self.sum(&above, sign, &[], &[Product::new(1, [below]), zero])?);
        }
        let lead = prose!["Use ", Prose::list(&reduction.used, "and"), " to make the claim homogeneous:"];
        self.within(
            setting,
            |work| if count == 0 { work.show(poly, sign) } else { work.by_way_of(reduction, sign, lead) },
        )
    }

    /// Compares the powers of the sides, where that leaves fewer roots.
    fn by_powers(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        let roots = |work: &Self, poly: &Poly| {
            poly.terms().iter().filter(|(m, _)| m.powers().iter().any(|&(var, _)| !work.is_variable(var))).count()
        };
        let root = poly.variables().into_iter().rev().find_map(|var| Some((var, self.as_root(var)?.0)));
        let (var, n) = root.filter(|_| poly.terms().len() <= 30).ok_or_else(stuck)?;
        let own = self.setting.equations.iter().filter(|equation| equation.written.is_none()).cloned().collect_vec();
        let without = poly.coefficients_in(var).swap_remove(0);
        for greater in [self.sides(poly).0, without.clone(), poly - without].into_iter().unique() {
            let smaller = &greater - poly;
            let Ok(positive) = self.side_condition(&greater, Sign::NonNegative) else { continue };
            self.prover.normaliser.budget.spend(10 * (poly.terms().len() as u64).pow(n))?;
            let reduction = Reduction::of(&(greater.pow(n) - smaller.pow(n))).rewrite(&own);
            if reduction.to.degree_in(var) > 0 && roots(self, &reduction.to) >= roots(self, poly) {
                continue;
            }
            let [above, below] = [&greater, &smaller].map(|side| self.written(side));
            let powers = above.pow(i64::from(n)).compare(sign.relation(), below.pow(i64::from(n)));
            let lead = prose!["As ", above.at_least(0), ", it is enough to show that ", powers, ", that is,"];
            if let Ok(Argued { fact, working }) = self.by_way_of(reduction, sign, lead) {
                let fact = self.take_roots(&positive, &smaller, n, &fact)?;
                return Ok(Argued { fact, working });
            }
        }
        Err(stuck())
    }
}
