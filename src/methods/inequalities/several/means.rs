//! The weighted inequality of the arithmetic and geometric means, on the terms of a polynomial.

use itertools::Itertools;
use num_integer::Integer;

use super::facts::{Fact, Product, copies};
use super::setting::Setting;
use super::{Argued, Work, stuck};
use crate::algebra::{Monomial, Number, Order, Poly, Var};
use crate::kernel::Sign;
use crate::logic::{Formula, Term};
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Search, letter};

const MAX_GREATER: usize = 13;
const MAX_SMALLER: usize = 8;
/// How many different terms one mean may have, and how many with repetition.
const MAX_TERMS: usize = 6;
const MAX_WEIGHT: i64 = 12;
const MAX_LINES: usize = 9;

/// Terms with their weights, and their geometric mean.
struct Mean {
    terms: Vec<(Poly, u32)>,
    geometric: Poly,
}

impl Mean {
    fn count(&self) -> u32 {
        self.terms.iter().map(|(_, weight)| weight).sum()
    }

    fn sum(&self) -> Poly {
        self.terms.iter().map(|(term, weight)| term * Poly::from(i64::from(*weight))).sum()
    }

    fn excess(&self) -> Poly {
        self.sum() - &self.geometric * Poly::from(i64::from(self.count()))
    }

    fn product_excess(&self) -> Poly {
        let product = self.terms.iter().fold(Poly::one(), |product, (term, weight)| product * term.pow(*weight));
        product - self.geometric.pow(self.count())
    }
}

/// Clears the entry of `row` at the first place where `pivot` is not zero. Small entries stay small.
fn eliminate(row: &mut [i64], pivot: &[i64]) -> Option<()> {
    let place = pivot.iter().position(|&x| x != 0)?;
    let (ours, theirs) = (row[place] * pivot[place].signum(), pivot[place].abs());
    for (entry, above) in row.iter_mut().zip(pivot) {
        *entry = entry.checked_mul(theirs)?.checked_sub(above.checked_mul(ours)?)?;
    }
    let common = row.iter().fold(0, |common, x| x.gcd(&common)).max(1);
    row.iter_mut().for_each(|entry| *entry /= common);
    Some(())
}

/// Collects the least sets of rows, from `next` on, that with positive weights add up to a combination of `echelon`.
/// After its first `width` entries, each row tells how much it holds of each of the original rows.
fn circuits(rows: &[Vec<i64>], next: usize, width: usize, echelon: &mut Vec<Vec<i64>>, room: usize) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    for (place, row) in rows.iter().enumerate().skip(next) {
        let mut row = row.clone();
        if echelon.iter().try_for_each(|pivot| eliminate(&mut row, pivot)).is_none() {
            continue;
        }
        let (exponents, weights) = row.split_at(width);
        if exponents.iter().all(|&x| x == 0) {
            let is_least = weights.iter().filter(|&&x| x > 0).count() == MAX_TERMS - room + 1;
            found.extend((is_least && weights.iter().all(|x| (0..MAX_WEIGHT).contains(x))).then(|| weights.to_vec()));
        } else if room > 1 {
            echelon.push(row);
            found.extend(circuits(rows, place + 1, width, echelon, room - 1));
            echelon.pop();
        }
    }
    found
}

impl Work<'_, '_> {
    /// The conditions such as `abc >= 1`.
    fn bounded_products(&self) -> impl Iterator<Item = &Fact> {
        self.setting.facts.iter().filter(|fact| {
            let is_product = |(monomial, _): &(Monomial, Number)| monomial.powers().len() > 1;
            matches!(fact.poly.terms(), [(one, _), term] if one.degree() == 0 && is_product(term))
                && fact.is_bound()
                && !self.has_no_minus(&fact.poly)
        })
    }

    /// Each way to make `smaller` a geometric mean of the `greater`, as their weights. Coefficients are ignored.
    fn weights(&self, greater: &[(Monomial, Number)], smaller: &Monomial, most: i64) -> Vec<Vec<i64>> {
        let zeros =
            self.setting.equations.iter().map(|x| &x.fact).chain(self.setting.inverses.iter().map(|x| &x.cancels));
        let binomials = zeros
            .chain(self.bounded_products())
            .map(|fact| fact.poly.terms())
            .filter(|terms| terms.len() == 2)
            .collect_vec();
        let monomials = greater.iter().chain(binomials.iter().copied().flatten()).map(|(m, _)| m).chain([smaller]);
        let atoms: Vec<Var> = monomials.flat_map(|m| m.powers().iter().map(|(var, _)| *var)).unique().collect();
        let row = |above: &Monomial, below: &Monomial, own: Option<usize>| {
            let exponents = atoms.iter().map(|&var| i64::from(above.degree_in(var)) - i64::from(below.degree_in(var)));
            exponents.chain((0..greater.len()).map(|place| i64::from(own == Some(place)))).collect_vec()
        };
        let mut echelon: Vec<Vec<i64>> = Vec::new();
        for terms in binomials {
            let mut row = row(&terms[0].0, &terms[1].0, None);
            if echelon.iter().all(|pivot| eliminate(&mut row, pivot).is_some()) && row.iter().any(|&x| x != 0) {
                echelon.push(row);
            }
        }
        let rows = greater.iter().enumerate().map(|(place, (m, _))| row(m, smaller, Some(place))).collect_vec();
        let mut found = circuits(&rows, 0, atoms.len(), &mut echelon, MAX_TERMS);
        found.retain(|weights| (2..=most).contains(&weights.iter().sum()));
        found
    }

    pub fn by_means(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        self.by_means_up_to(poly, sign, MAX_WEIGHT)
    }

    /// With weights that a reader could guess.
    pub fn by_light_means(&mut self, poly: &Poly, sign: Sign) -> Search<Argued> {
        self.by_means_up_to(poly, sign, 4)
    }

    fn by_means_up_to(&mut self, poly: &Poly, sign: Sign, most: i64) -> Search<Argued> {
        let (greater, smaller): (Vec<_>, Vec<_>) =
            poly.terms().iter().cloned().partition(|(monomial, c)| c.sign().is_gt() && self.is_plain(monomial));
        if !self.tools.means || greater.len() > MAX_GREATER || smaller.len() > MAX_SMALLER {
            return Err(stuck());
        }
        let mut means = Vec::new();
        for (monomial, c) in &smaller {
            self.prover.normaliser.budget.spend(20 << greater.len())?;
            for weights in self.weights(&greater, monomial, most) {
                let used = greater.iter().zip(&weights).filter(|(_, weight)| **weight > 0);
                let mean = |share: &dyn Fn(&Number, i64) -> Number, total: Number| Mean {
                    terms: used.clone().map(|((m, c), &w)| (Poly::term(m.clone(), share(c, w)), w as u32)).collect(),
                    geometric: Poly::term(monomial.clone(), total),
                };
                // One mean may take the whole of its terms. Several must share them, and be exact where all are equal.
                if smaller.len() == 1 {
                    let whole =
                        mean(&|c, weight| c / Number::from(weight), -c / Number::from(weights.iter().sum::<i64>()));
                    if let Ok(argued) = self.add_means(poly, sign, &[whole]) {
                        return Ok(argued);
                    }
                }
                means.push(mean(&|_, _| Number::one(), -c / c.abs()));
            }
        }
        means.order_by(|mean| (mean.terms.len(), mean.count()));
        let tiers = means.iter().map(|mean| (mean.count(), mean.excess())).collect_vec();
        let shares = self.shares(poly, &tiers)?;
        let taken = means.into_iter().zip(shares).filter(|(_, share)| !share.is_zero()).map(|(mean, share)| Mean {
            terms: mean.terms.iter().map(|(term, weight)| (term.scale(&share), *weight)).collect(),
            geometric: mean.geometric.scale(&share),
        });
        self.add_means(poly, sign, &taken.collect_vec())
    }

    fn add_means(&mut self, poly: &Poly, sign: Sign, means: &[Mean]) -> Search<Argued> {
        let (mut facts, mut used) = (Vec::new(), Vec::new());
        for mean in Some(means).filter(|means| (1..=MAX_LINES).contains(&means.len())).ok_or_else(stuck)? {
            facts.push(self.mean(&mean.terms, &mean.geometric)?);
            used.extend(self.reduced(&mean.product_excess())?.used);
        }
        let fact = self.sum_and_rest(poly, sign, facts.iter().map(|x| Product::new(1, [x.clone()])).collect())?;
        used.extend(self.bounded_products().map(|fact| self.comparison(&fact.poly, fact.sign)));
        let conditions = Prose::list(used.into_iter().unique(), "and").after(", with ");
        let terms = match means {
            [only] if only.count() as usize > only.terms.len() => {
                let terms = only.terms.iter().flat_map(|(x, weight)| vec![self.written(x); *weight as usize]);
                prose![" for ", Prose::list(terms, "and")]
            }
            _ => prose![],
        };
        let mut working = vec![Block::Paragraph(prose!["By the AM-GM inequality", terms, conditions, ":"])];
        for (mean, fact) in means.iter().zip(&facts) {
            let formula = self.written(&mean.sum()).at_least(self.written(&(mean.sum() - mean.excess())));
            working.push(self.line(&formula, fact));
        }
        let rest = poly - facts.iter().map(|fact| fact.poly.clone()).sum::<Poly>();
        let start = if means.len() == 1 { "Add " } else { "Add these, and " };
        working.extend(match rest.is_zero() {
            true => (means.len() > 1).then(|| Block::Paragraph(prose!["These add up to the claim."])),
            false => Some(Block::Paragraph(prose![start, self.written(&rest).compare(sign.relation(), 0), "."])),
        });
        Ok(Argued { fact, working })
    }

    /// The sum of the terms, with their weights, is at least as many times `geometric`.
    pub fn mean(&mut self, terms: &[(Poly, u32)], geometric: &Poly) -> Search<Fact> {
        let mean = Mean { terms: terms.to_vec(), geometric: geometric.clone() };
        let prove = if self.bounded_products().next().is_some() { Self::side_condition } else { Self::routinely };
        let mut lemmas = prove(self, &mean.product_excess(), Sign::NonNegative)?.lemmas;
        let mut values = Vec::new();
        for (term, _) in terms {
            lemmas.extend(self.plainly(term, Sign::NonNegative)?.lemmas);
            values.push(self.prover.term(term));
        }
        values.push(self.prover.term(geometric));
        let mut letters = (0..=terms.len()).map(|place| Poly::from(self.prover.variable(&letter(place)))).collect_vec();
        let geometric = letters.pop().ok_or_else(stuck)?;
        let general =
            Mean { terms: letters.into_iter().zip(terms.iter().map(|(_, weight)| *weight)).collect(), geometric };
        let signs = general.terms.iter().map(|(letter, _)| letter.clone()).chain([general.product_excess()]);
        let given = Formula::all(signs.map(|poly| self.formula(&poly, Sign::NonNegative)));
        let (law, tools) = (given.implies(self.formula(&general.excess(), Sign::NonNegative)), self.tools);
        lemmas.push(self.prover.law_from(&law, &values.iter().collect::<Vec<&Term>>(), |prover| {
            let mut work = Work { prover, setting: Setting::new(given), tools };
            let fact = work.general_mean(&general)?;
            work.follows(work.formula(&fact.poly, fact.sign), &fact.lemmas)
        })?);
        self.fact(&mean.excess(), Sign::NonNegative, &lemmas)
    }

    /// The law in letters. The terms join one at a time, and each time the power of the mean exceeds the product.
    fn general_mean(&mut self, mean: &Mean) -> Search<Fact> {
        let (weak, number) = (Sign::NonNegative, |n: u32| Number::from(i64::from(n)));
        let given = |poly: &Poly| Fact::new(poly, weak, Vec::new());
        let (mut average, mut count) = (given(&mean.terms[0].0), mean.terms[0].1);
        let mut excess = given(&Poly::zero());
        for (term, weight) in &mean.terms[1..] {
            // ((mp + nq)/(m + n))^(m + n) - p^m q^n is (p - q)^2 times a polynomial with no minus.
            let (term, total, [p, q]) = (given(term), count + weight, [Var(0), Var(1)].map(Poly::from));
            let shares = [count, *weight].map(|share| number(share) / number(total));
            let gain = (p.scale(&shares[0]) + q.scale(&shares[1])).pow(total) - p.pow(count) * q.pow(*weight);
            let square = self.square(&(&average.poly - &term.poly))?;
            let mut products = vec![Product::new(1, copies(&term, *weight).chain([excess]))];
            for (monomial, c) in gain.divide(&(p - q).pow(2)).ok_or_else(stuck)?.terms() {
                let powers =
                    copies(&average, monomial.degree_in(Var(0))).chain(copies(&term, monomial.degree_in(Var(1))));
                products.push(Product::new(c.clone(), powers.chain([square.clone()])));
            }
            excess = self.sum(&products.iter().map(Product::poly).sum(), weak, &[], &products)?;
            let parts = [Product::new(shares[0].clone(), [average]), Product::new(shares[1].clone(), [term])];
            (average, count) = (self.sum(&parts.iter().map(Product::poly).sum(), weak, &[], &parts)?, total);
        }
        let parts = [excess, given(&mean.product_excess())].map(|fact| Product::new(1, [fact]));
        let powers = self.sum(&parts.iter().map(Product::poly).sum(), weak, &[], &parts)?;
        let fact = self.take_roots(&average, &mean.geometric, count, &powers)?;
        self.sum(&mean.excess(), weak, &[], &[Product::new(number(count), [fact])])
    }
}
