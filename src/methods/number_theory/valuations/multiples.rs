//! Arithmetic modulo m: known multiples are taken away, and powers are lowered by Fermat's theorem or a period.

use itertools::Itertools;

use super::hypotheses::Hypotheses;
use super::lifting::Powers;
use super::{is_prime, is_short};
use crate::algebra::{Monomial, Number, Poly, Var};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Property, Term};
use crate::solver::working::prose;
use crate::solver::{Lemma, Multiple};

const MAX_REDUCTIONS: usize = 40;
/// The exponent's remainder is looked for only below this.
const MAX_REMAINDER: i64 = 12;
const MAX_ORDER: i64 = 100_000;

/// A polynomial, and the lemma that the modulus divides it.
#[derive(Clone)]
struct KnownMultiple {
    poly: Poly,
    lemma: Lemma,
}

pub(super) fn divides(m: &Term, x: &Term) -> Formula {
    Formula::Divides(m.clone(), x.clone())
}

/// The least d >= 1 for which m divides x^d - sign y^d.
pub(super) fn order(m: i64, x: i64, y: i64, sign: i64) -> Option<i64> {
    let powers = std::iter::successors(Some((x, y)), |(a, b)| Some((a * x % m, b * y % m)));
    (1..m.min(MAX_ORDER)).zip(powers).find(|(_, (a, b))| (a - sign * b) % m == 0).map(|(d, _)| d)
}

fn leading(poly: &Poly) -> Option<&(Monomial, Number)> {
    poly.terms().iter().max_by_key(|(monomial, _)| (monomial.degree(), monomial))
}

/// The quotient of division with remainder, over the integers.
pub(super) fn quotient(poly: &Poly, divisor: &Poly) -> Poly {
    let (Some((top, unit)), mut rest, mut quotient) = (leading(divisor), poly.clone(), Poly::zero()) else {
        return Poly::zero();
    };
    for _ in 0..MAX_REDUCTIONS {
        let whole = |c: &Number| Number::from((c / unit.abs()).floor()) * (unit / unit.abs());
        let part: Poly =
            rest.terms().iter().filter_map(|(monomial, c)| Some((monomial.over(top)?, whole(c)))).collect();
        if part.is_zero() || !is_short(&rest) {
            break;
        }
        (rest, quotient) = (rest - &part * divisor, quotient + part);
    }
    quotient
}

impl Hypotheses<'_, '_> {
    /// What is denied by the hypotheses `not m | x`.
    pub fn denied_multiples(&self) -> Vec<Multiple> {
        let denied = self.state.assumed.iter().filter_map(|known| match &known.formula {
            Formula::Not(inner) => Multiple::proper(inner),
            _ => None,
        });
        denied.collect()
    }

    /// m | x + uy, from m | x and m | y.
    fn combine(&mut self, m: &Term, x: &KnownMultiple, u: &Poly, y: &KnownMultiple) -> Option<KnownMultiple> {
        let poly = &x.poly + u * &y.poly;
        let [a, u, b, sum] = [&x.poly, u, &y.poly, &poly].map(|poly| self.prover.term(poly));
        let hints = |this: &mut Self| {
            let [m, x, u, y] = ["m", "x", "u", "y"].map(Term::variable);
            Some(vec![this.prover.axiom(Axiom::Integer(x / &m + u * (y / &m))).ok()?])
        };
        let with = [("m", m), ("x", &a), ("u", &u), ("y", &b)];
        let rule = self.generic("[u is integer and m | x and m | y] implies m | x + u*y", hints, with)?;
        let lemmas = [rule, self.holds(&u.integer())?, x.lemma.clone(), y.lemma.clone()];
        Some(KnownMultiple { lemma: self.join(&divides(m, &sum), &lemmas)?, poly })
    }

    fn known(&mut self, m: &Term, x: &Term) -> Option<KnownMultiple> {
        Some(KnownMultiple { poly: self.poly(x).filter(is_short)?, lemma: self.holds(&divides(m, x))? })
    }

    /// The multiples of m that are given, or that its own form gives.
    fn dividends(&mut self, m: &Term) -> Vec<Term> {
        let given = self.state.assumed.iter().filter_map(|known| Multiple::proper(&known.formula)).collect_vec();
        let own = if let Term::Call(Builtin::Gcd | Builtin::Primefactor, x) = m { x.to_vec() } else { Vec::new() };
        let mut dividends = [vec![m.clone()], own].concat();
        for Multiple { divisor: d, dividend: x } in given {
            let is_multiple = |this: &mut Self, y: &Term| {
                let quotient = this.poly(y).filter(|y| !y.is_zero()).and_then(|y| this.poly(&d)?.divide(&y));
                quotient.is_some_and(|q| q.terms().iter().all(|(_, c)| c.is_integer()))
            };
            if dividends.clone().iter().any(|y| is_multiple(self, y)) {
                dividends.push(x);
            }
        }
        dividends
    }

    /// Euclid's algorithm, on the known multiples.
    fn basis(&mut self, m: &Term) -> Option<Vec<KnownMultiple>> {
        let dividends = self.dividends(m);
        let mut basis = dividends.iter().filter_map(|x| self.known(m, x)).collect_vec();
        basis.extend(dividends.iter().filter_map(|x| self.at_numeral_period(m, x)));
        for _ in 0..MAX_REDUCTIONS {
            let pairs = (0..basis.len()).rev().cartesian_product(0..basis.len()).filter(|(i, j)| i != j);
            let steps = pairs.map(|(i, j)| (i, j, quotient(&basis[i].poly, &basis[j].poly)));
            let Some((i, j, times)) = steps.into_iter().find(|(_, _, times)| !times.is_zero()) else { break };
            basis[i] = self.combine(m, &basis[i], &-times, &basis[j])?;
        }
        Some(basis)
    }

    /// m | x^e - 1, for a multiple x^d - 1 whose exponent is known to divide a numeral e.
    fn at_numeral_period(&mut self, m: &Term, multiple: &Term) -> Option<KnownMultiple> {
        let Powers { x, n: d, .. } = self.powers(multiple).filter(|pair| !pair.is_sum && pair.y.is_one())?;
        let given = self.state.assumed.iter().filter_map(|known| Multiple::proper(&known.formula)).collect_vec();
        let is_small = |e: &i64| (1..=MAX_REMAINDER).contains(e);
        let e =
            Term::from(given.iter().filter(|y| y.divisor == d).find_map(|y| self.small(&y.dividend).filter(is_small))?);
        let fact = self.fact("periodic-powers", [("m", m), ("x", &x), ("a", &e), ("b", &0.into()), ("d", &d)])?;
        let lower = x.pow(&e) - 1;
        let lemma = self.apply(fact, &divides(m, &lower))?;
        self.note(
            &lemma,
            prose!["Since ", divides(m, multiple), " and ", divides(&d, &e), ", ", divides(m, &lower), "."],
        );
        Some(KnownMultiple { poly: self.poly(&lower)?, lemma })
    }

    /// A multiple of m that leaves a simple remainder when it is taken from x.
    fn reduce(&mut self, m: &Term, x: &Poly, powers_first: bool) -> Option<KnownMultiple> {
        let (mut taken, basis) = (self.known(m, &0.into())?, self.basis(m)?);
        for lowers_powers in [powers_first, true, true] {
            for var in (x - &taken.poly).variables().into_iter().filter(|_| lowers_powers) {
                let Some(step) = self.lower(m, var) else { continue };
                let rest = x - &taken.poly;
                let times = (&rest - rest.substitute(var, &(Poly::from(var) - &step.poly))).divide(&step.poly)?;
                taken = self.combine(m, &taken, &times, &step)?;
            }
            for multiple in basis.iter().chain(&basis) {
                let times = quotient(&(x - &taken.poly), &multiple.poly);
                if !times.is_zero() {
                    taken = self.combine(m, &taken, &times, multiple)?;
                }
            }
        }
        Some(taken)
    }

    /// That a power is congruent to something simpler.
    fn lower(&mut self, m: &Term, var: Var) -> Option<KnownMultiple> {
        let power = self.prover.atom_term(var);
        let Term::Pow(x, n) = &power else { return None };
        let congruent = |to: &Term| Formula::Congruent { left: power.clone(), right: to.clone(), modulus: m.clone() };
        let (to, lemma) = if self.same(n, m) && self.holds(&is_prime(m)).is_some() {
            let fact = self.fact("fermat", [("p", m), ("x", x)])?;
            let lemma = self.apply(fact, &congruent(x))?;
            self.note(&lemma, prose!["By Fermat's little theorem, ", congruent(x), "."]);
            ((**x).clone(), lemma)
        } else if let Some(lemma) = self.power_of_multiple(m, x, n) {
            (0.into(), lemma)
        } else if let Some(found) = self.odd_power_of_negative(m, x, n).or_else(|| self.by_period(m, x, n)) {
            found
        } else {
            let base = self.poly(x)?;
            let rest = &base - self.reduce(m, &base, false).filter(|taken| !taken.poly.is_zero())?.poly;
            let y = self.prover.term(&rest);
            let fact = self.fact("congruent-powers", [("m", m), ("x", x), ("y", &y), ("n", n)])?;
            let to = if y.is_one() { y.clone() } else { y.pow(&**n) };
            let lemma = self.apply(fact, &congruent(&to))?;
            self.note(&lemma, prose!["Since ", divides(m, &(&**x - y)), ", ", congruent(&to), "."]);
            (to, lemma)
        };
        Some(KnownMultiple { poly: self.poly(&(&power - to)).filter(|poly| poly.degree_in(var) == 1)?, lemma })
    }

    fn power_of_multiple(&mut self, m: &Term, x: &Term, n: &Term) -> Option<Lemma> {
        let (zero, divisible) = (Term::from(0), self.holds(&divides(m, x))?);
        let vanishes = self.fact("power-of-zero", [("x", &zero), ("n", n)])?;
        let congruent = self.fact("congruent-powers", [("m", m), ("x", x), ("y", &zero), ("n", n)])?;
        let lemmas = [
            divisible,
            self.apply(vanishes, &zero.pow(n).equals(0))?,
            self.apply(congruent, &divides(m, &(x.pow(n) - zero.pow(n))))?,
            self.prover.rewrite(&zero.pow(n), &zero, |t| divides(m, &(x.pow(n) - t))).ok()?,
        ];
        self.join(&divides(m, &x.pow(n)), &lemmas)
    }

    /// An odd power keeps the sign of its base.
    fn odd_power_of_negative(&mut self, m: &Term, x: &Term, n: &Term) -> Option<(Term, Lemma)> {
        let base = self.poly(x).filter(|base| matches!(base.terms(), [(_, c)] if c.sign().is_lt()))?;
        let (y, odd) = (self.prover.term(&-base), self.holds(&Formula::Is(n.clone(), Property::Odd).and(n.natural()))?);
        let hints = |this: &mut Self| {
            let [y, n] = ["y", "n"].map(Term::variable);
            let product = this.fact("power-of-product", [("x", &(-1).into()), ("y", &y), ("n", &n)])?;
            Some(vec![product, this.fact("power-of-minus-one", [("n", &n)])?])
        };
        let text = "[n is integer and n >= 0 and n is odd] implies (-y)^n = -(y^n)";
        let (law, to) = (self.generic(text, hints, [("y", &y), ("n", n)])?, -y.pow(n));
        let equal = self.prover.rewrite(&x.pow(n), &to, |t| divides(m, &(t - &to))).ok()?;
        let lemmas = [odd, law, equal, self.holds(&divides(m, &0.into()))?];
        let lemma = self.join(&divides(m, &(x.pow(n) - &to)), &lemmas)?;
        self.note(&lemma, prose!["Since ", n, " is odd, ", x.pow(n).equals(&to), "."]);
        Some((to, lemma))
    }

    /// If x^n is -1, then 2n is a period.
    fn doubled_period(&mut self, m: &Term, x: &Term, n: &Term) -> Option<Term> {
        let hints = |this: &mut Self| {
            let [m, x, n] = ["m", "x", "n"].map(Term::variable);
            let (power, double) = (x.pow(&n), x.pow(Term::from(2) * &n));
            Some(vec![
                this.fact("power-of-integer", [("x", &x), ("n", &n)])?,
                this.fact("exponent-sum", [("x", &x), ("a", &n), ("b", &n)])?,
                this.prover.axiom(Axiom::Integer((&power + 1) / &m * (&power - 1))).ok()?,
                this.prover.rewrite(&double, &(&power * &power), |t| divides(&m, &(t - 1))).ok()?,
            ])
        };
        let text = "[x is integer and n is integer and n >= 0 and m | x^n + 1] implies m | x^(2*n) - 1";
        let (law, double) = (self.generic(text, hints, [("m", m), ("x", x), ("n", n)])?, Term::from(2) * n);
        let claim = divides(m, &(x.pow(&double) - 1));
        let lemma = self.apply(law, &claim)?;
        self.note(&lemma, prose!["Since ", divides(m, &(x.pow(n) + 1)), ", squaring gives ", &claim, "."]);
        self.remember(&claim, &[lemma]).map(|_| double)
    }

    /// The exponents d for which x^d - 1 is a known multiple, and which might shorten the exponent n.
    fn known_periods(&mut self, m: &Term, x: &Term, n: &Term) -> Vec<Term> {
        let pairs = self.dividends(m).iter().filter_map(|y| self.powers(y)).collect_vec();
        let period = |pair: Powers| match pair.is_sum {
            _ if !pair.y.is_one() || !self.same(&pair.x, x) => None,
            true if self.same(&pair.n, n) => None,
            true => self.doubled_period(m, x, &pair.n),
            false => Some(pair.n),
        };
        pairs.into_iter().filter_map(period).collect()
    }

    /// If x^d is 1, only the exponent's remainder modulo d matters.
    fn by_period(&mut self, m: &Term, x: &Term, n: &Term) -> Option<(Term, Lemma)> {
        let mut periods = self.known_periods(m, x, n);
        if let Term::Call(Builtin::Gcd, exponents) = n
            && let Some(fact) = self.fact("order", [("m", m), ("x", x), ("a", &exponents[0]), ("b", &exponents[1])])
            && let Some(lemma) = self.apply(fact, &divides(m, &(x.pow(n) - 1)))
        {
            return Some((1.into(), lemma));
        }
        if let (Some(m), Some(x)) = (self.small(m), self.small(x)) {
            periods.extend(order(m, x, 1, 1).map(Term::from));
        } else if let Some(lemma) = self.fermat(m, x) {
            let claim = divides(m, &(x.pow(m - 1) - 1));
            self.note(
                &lemma,
                prose!["Since ", m, " does not divide ", x, ", Fermat's little theorem gives ", &claim, "."],
            );
            self.remember(&claim, &[lemma])?;
            periods.push(m - 1);
        }
        periods.iter().find_map(|d| {
            let exponent = self.poly(n)?;
            let evident = &exponent - quotient(&exponent, &self.poly(d)?) * self.poly(d)?;
            let count = self.small(d).filter(|d| *d <= MAX_REMAINDER).unwrap_or(1);
            let r = evident.to_i64().into_iter().chain(0..count).map(Term::from).collect_vec();
            let r = r.into_iter().find(|r| self.holds(&divides(d, &(n - r))).is_some())?;
            let fact = self.fact("periodic-powers", [("m", m), ("x", x), ("a", n), ("b", &r), ("d", d)])?;
            let to = if r.is_zero() { 1.into() } else { x.pow(&r) };
            let claim = Formula::Congruent { left: x.pow(n), right: to.clone(), modulus: m.clone() };
            let lemma = self.apply(fact, &claim)?;
            let exponent = if r.is_zero() { n.clone() } else { n - &r };
            if !self.same(d, n) {
                let reasons = prose![divides(m, &(x.pow(d) - 1)), " and ", divides(d, &exponent)];
                self.note(&lemma, prose!["Since ", reasons, ", ", claim, "."]);
            }
            Some((to, lemma))
        })
    }

    fn fermat(&mut self, p: &Term, x: &Term) -> Option<Lemma> {
        let lemmas = [
            self.holds(&is_prime(p))?,
            self.holds(&x.integer())?,
            self.holds(&!divides(p, x))?,
            self.fact("fermat", [("p", p), ("x", x)])?,
        ];
        self.join(&divides(p, &(x.pow(p - 1) - 1)), &lemmas)
    }

    /// What the definitions and the hypotheses give at once.
    fn evident_multiple(&mut self, m: &Term, x: &Term) -> Option<Lemma> {
        let fact = match (m, x) {
            _ if x.is_zero() => return None,
            _ if self.same(m, x) => self.generic("m is integer implies m | m", |_| Some(Vec::new()), [("m", m)]),
            (Term::Call(Builtin::Gcd, a), _) if a.contains(x) => self.fact("gcd", [("a", &a[0]), ("b", &a[1])]),
            (Term::Call(Builtin::Primefactor, n), _) if n.contains(x) => self.fact("primefactor", [("n", x)]),
            (_, Term::Call(Builtin::Gcd, a)) => self.fact("gcd-is-greatest", [("d", m), ("a", &a[0]), ("b", &a[1])]),
            _ => {
                let given = self.state.assumed.iter().filter_map(|known| Multiple::proper(&known.formula));
                let d = given.filter(|y| y.dividend == *x).map(|y| y.divisor).collect_vec();
                let d = d.into_iter().find(|d| self.holds(&divides(m, d)).is_some())?;
                self.transitivity(m, &d, x)
            }
        };
        self.apply(fact?, &divides(m, x))
    }

    fn transitivity(&mut self, m: &Term, d: &Term, x: &Term) -> Option<Lemma> {
        let hints = |this: &mut Self| {
            let [m, d, x] = ["m", "d", "x"].map(Term::variable);
            let product = (&d / &m) * (&x / &d);
            let equal = this.prover.prove(&d.differs_from(0).implies(product.equals(&x / &m)), &[]).ok()?;
            let lemmas = [
                this.prover.axiom(Axiom::Integer(product.clone())).ok()?,
                this.prover.rewrite(&product, &(&x / &m), Term::integer).ok()?,
                this.prover.rewrite(&x, &0.into(), |x| divides(&m, x)).ok()?,
                equal,
            ];
            Some(lemmas.into())
        };
        self.generic("[m | d and d | x] implies m | x", hints, [("m", m), ("d", d), ("x", x)])
    }

    pub fn multiple(&mut self, m: &Term, x: &Term) -> Option<Lemma> {
        if x.is_zero() {
            return self.holds(&m.integer()).or_else(|| self.arithmetic(&m.integer()));
        }
        self.evident_multiple(m, x).or_else(|| {
            let poly = self.poly(x).filter(is_short)?;
            [false, true].into_iter().find_map(|powers_first| {
                let taken = self.reduce(m, &poly, powers_first).filter(|taken| !taken.poly.is_zero())?;
                let rest = self.known(m, &self.prover.term(&(&poly - &taken.poly)))?;
                Some(self.combine(m, &taken, &Poly::one(), &rest)?.lemma)
            })
        })
    }

    /// x is congruent, up to sign, to something that m does not divide.
    pub fn non_multiple(&mut self, m: &Term, x: &Term) -> Option<Lemma> {
        let (claim, poly) = (!divides(m, x), self.poly(x).filter(is_short)?);
        if self.holds(&is_prime(x)).is_some() {
            let fact = self.fact("prime-divisor", [("p", x), ("d", m)])?;
            let lemmas = [fact, self.holds(&is_prime(x))?, self.holds(&m.at_least(2).and(m.differs_from(x)))?];
            return self.join(&claim, &lemmas);
        }
        let taken = self.reduce(m, &poly, false)?;
        let rest = (!taken.poly.is_zero()).then(|| self.prover.term(&(&poly - &taken.poly)));
        let denied = self.denied_multiples().into_iter().filter(|y| self.same(&y.divisor, m)).map(|y| y.dividend);
        let others = denied.chain(rest).collect_vec();
        others.iter().cartesian_product([1, -1]).find_map(|(y, sign)| {
            let (outside, sign) = (self.holds(&!divides(m, y))?, Poly::from(sign));
            let gap = self.poly(y)? - &sign * &poly;
            let gap = self.known(m, &self.prover.term(&gap))?;
            let supposed = self.suppose(&divides(m, x), |this| {
                let x = this.known(m, x)?;
                Some(this.combine(m, &gap, &sign, &x)?.lemma)
            })?;
            self.join(&claim, &[supposed, outside])
        })
    }

    /// x divides something that m does not.
    pub fn divisor_of_non_multiple(&mut self, m: &Term, x: &Term) -> Option<Lemma> {
        self.dividends(x).iter().skip(1).find_map(|y| {
            let lemmas = [self.holds(&!divides(m, y))?, self.holds(&divides(x, y))?, self.transitivity(m, x, y)?];
            let lemma = self.join(&!divides(m, x), &lemmas)?;
            self.note(&lemma, prose!["Since ", divides(x, y), " and ", !divides(m, y), ", ", !divides(m, x), "."]);
            Some(lemma)
        })
    }

    /// A divisor of an odd number is odd.
    pub fn odd_divisor(&mut self, x: &Term) -> Option<Lemma> {
        let lemmas = [self.divisor_of_non_multiple(&2.into(), x)?, self.holds(&x.integer())?];
        let law = self.generic("[x is integer and not[2 | x]] implies x is odd", |_| Some(Vec::new()), [("x", x)])?;
        self.join(&Formula::Is(x.clone(), Property::Odd), &[&lemmas[..], &[law]].concat())
    }

    /// A divisor of a positive number is at most that number.
    pub fn divisor_bound(&mut self, d: &Term, x: &Term) -> Option<Lemma> {
        self.generic("[x > 0 and d | x] implies d <= x", |_| Some(Vec::new()), [("d", d), ("x", x)])
    }
}
