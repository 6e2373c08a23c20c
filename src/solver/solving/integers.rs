//! The moves that use divisibility: a divisor of a number, a square or a prime.

use itertools::Itertools;
use num_integer::Integer;

use super::bounds::MAX_SPAN;
use super::equations::Equation;
use super::{Desk, Fact, Move};
use crate::algebra::{Factor, Number, Order, Ordered, Poly, Var, linear};
use crate::kernel::{Atom, Axiom, Goal};
use crate::logic::{Builtin, Formula, Property, Relation, Term, fresh_name};
use crate::solver::working::{Prose, bracketed, prose};
use crate::solver::{Multiple, Phase, Search, refute};

/// Two integers whose product is a number other than 0.
struct Product {
    factors: [Term; 2],
    value: i64,
}

/// The number c for which `poly + c` may factor: at the centre of a conic it must vanish.
fn shifts(poly: &Poly) -> Vec<Number> {
    let (variables, mut found) = (poly.variables(), vec![-poly.constant_term()]);
    let row = |&var: &Var| {
        let slope = poly.derivative(var);
        variables.iter().map(|&other| slope.derivative(other)).chain([(-slope.constant_term()).into()]).collect()
    };
    if poly.degree() == 2
        && let Some(centre) = linear::solve(variables.iter().map(row).collect())
    {
        let at = centre.iter().map(|x| x.numerator.scale(&x.denominator.leading_coefficient().inverse()));
        found.push(
            -variables.iter().zip(at).fold(poly.clone(), |poly, (&var, x)| poly.substitute(var, &x)).constant_term(),
        );
    }
    // With a linear coefficient, y(x + a) + f(x) leaves the remainder f(-a).
    for (&y, &x) in variables.iter().cartesian_product(&variables) {
        if let [rest, slope] = &poly.coefficients_in(y)[..]
            && let Some(remainder) = slope.root_in(x).and_then(|root| rest.substitute(x, &root).as_constant())
        {
            found.push(-remainder);
        }
    }
    found.into_iter().filter(|shift| !shift.is_zero()).unique().collect()
}

impl Desk<'_, '_, '_> {
    /// Whether the atoms of a polynomial are integers.
    pub(super) fn is_whole(&mut self, poly: &Poly) -> Search<bool> {
        let whole = Formula::all(poly.variables().into_iter().map(|var| self.prover.atom_term(var).integer()));
        let facts = self.case.facts.iter().map(|fact| &fact.now).collect_vec();
        let is_variable = |part: &Formula| matches!(part, Formula::Is(Term::Variable(_), _));
        let (plain, others): (Vec<_>, Vec<_>) = whole.conjuncts().into_iter().partition(is_variable);
        let is_declared = plain.iter().all(|part| facts.contains(&part));
        Ok(is_declared && !self.prover.has_fraction(poly) && (others.is_empty() || self.sees(&Formula::all(others))?))
    }

    /// An equation between integers, written as a product that equals a number.
    pub(super) fn factor_number(&mut self) -> Search<Option<Move>> {
        for Equation { place, poly } in self.equations()? {
            let is_new = !self.case.factored.contains(&poly);
            if !is_new || poly.degree() < 2 || poly.variables().len() < 2 || !self.is_whole(&poly)? {
                continue;
            }
            for shift in shifts(&poly) {
                let factored = (&poly + Poly::from(shift.clone())).factor();
                let mut factors = factored
                    .factors
                    .into_iter()
                    .flat_map(|Factor { base, exponent }| vec![base; exponent as usize])
                    .collect_vec();
                let has_minus = |factor: &Poly| {
                    factor.terms().iter().any(|(monomial, c)| monomial.degree() > 0 && c.sign().is_lt())
                };
                factors.order_by(|factor| {
                    (factor.variables().len(), factor.degree(), has_minus(factor), factor.variables())
                });
                let Some((first, others @ [_, ..])) = factors.split_first() else { continue };
                let value = shift / factored.constant;
                let Some(value) = value.as_rational() else { continue };
                let sign = if value.sign().is_lt() && others.iter().any(has_minus) { -1 } else { 1 };
                let scale = Poly::from(Number::from(value.denominator() * sign));
                let other = others.iter().fold(scale, |product, factor| product * factor);
                let Ok(value) = i64::try_from(value.numerator() * sign) else { continue };
                let product = Product {
                    factors: [
                        self.prover.term(first),
                        if others.len() == 1 { self.prover.term(&other) } else { self.prover.factored(&other) },
                    ],
                    value,
                };
                let old = self.case.facts[place].now.clone();
                let new = (&product.factors[0] * &product.factors[1]).equals(value);
                if value.abs() <= MAX_SPAN / 2 && self.derive(&[&old], &new, &[])? {
                    let (name, line) = (self.name(place)?, self.line(&new)?);
                    let lead = if old.to_string() == new.to_string() {
                        prose!["As ", name]
                    } else {
                        prose!["Write ", name, " as ", line, ". Thus"]
                    };
                    self.case.factored.push(poly);
                    return self.divisors(product, lead);
                }
            }
        }
        Ok(None)
    }

    /// What divides a polynomial divides its remainder.
    pub(super) fn remainder(&mut self) -> Search<Option<Move>> {
        for (place, fact) in self.case.facts.clone().into_iter().enumerate().filter(|(_, fact)| !fact.is_spent) {
            let Some(Multiple { divisor, dividend }) = Multiple::proper(&fact.now) else { continue };
            let (d, n) = (self.prover.poly(&divisor)?, self.prover.poly(&dividend)?);
            // A numerical factor of the divisor would only add cases that are not whole.
            let content = Number::from(d.content());
            let ((ratio, content), divisor, d) =
                match n.degree() > 0 && d.degree() > 0 && content.is_integer() && !content.is_one() {
                    true => {
                        let d = d.scale(&content.inverse());
                        ((&dividend / &divisor, Term::from(&content)), self.prover.term(&d), d)
                    }
                    false => ((&dividend / &divisor, 1.into()), divisor, d),
                };
            let rest = d.variables().into_iter().find_map(|x| n.substitute(x, &d.root_in(x)?).as_constant());
            let Some(rest) = rest.or(n.as_constant()).filter(|rest| !rest.is_zero() && d.degree() > 0) else {
                continue;
            };
            let Some(quotient) = (&n - Poly::from(rest.clone())).divide(&d) else { continue };
            let scale = Number::from(
                (&quotient * Poly::from(Var(u32::MAX)) + Poly::from(rest.clone())).content().denominator(),
            );
            let Some(value) = (&rest * &scale).to_i64().filter(|value| value.abs() <= MAX_SPAN / 2) else { continue };
            let (times, quotient) = (Term::from(&scale), self.prover.term(&quotient.scale(&scale)));
            let ratio = content * Term::Div(ratio.into(), Term::from(1).into());
            let other = &times * ratio - &quotient;
            let lemmas = [self.prover.axiom(Axiom::Integer(other.clone()))?];
            let new = other.integer().and((&divisor * &other).equals(value));
            if self.is_whole(&(&d * &n))? && self.derive(&[&fact.now], &new, &lemmas)? {
                self.case.facts[place].is_spent = true;
                let division = (&times * &dividend).equals(
                    if quotient.as_rational().is_some() { &quotient * &divisor } else { &divisor * &quotient } + value,
                );
                let lead = match quotient.is_zero() {
                    true => prose!["As ", self.name(place)?],
                    false => prose!["Divide: ", self.line(&division)?, ". As ", self.name(place)?],
                };
                return self.divisors(Product { factors: [divisor, other], value }, lead);
            }
        }
        Ok(None)
    }

    /// What divides two polynomials divides a number that they combine to.
    pub(super) fn common_divisor(&mut self) -> Search<Option<Move>> {
        let facts = self.case.facts.iter().enumerate().filter(|(_, fact)| !fact.is_spent);
        let multiples = facts.filter_map(|(place, fact)| {
            let (multiple, quotient) = match &fact.now {
                Formula::Compare(Term::Call(Builtin::Mod, x), Relation::Eq, r) => {
                    let multiple = Multiple { divisor: x[1].clone(), dividend: &x[0] - r };
                    (multiple, Term::call(Builtin::Floor, [&x[0] / &x[1]]))
                }
                now => Multiple::proper(now).map(|x| (x.clone(), x.dividend / x.divisor))?,
            };
            let quotient = Term::Div(quotient.into(), Term::from(1).into());
            matches!(multiple.divisor, Term::Variable(_)).then_some((place, multiple, quotient))
        });
        for [(first, a, p), (second, b, q)] in multiples.collect_vec().into_iter().array_combinations() {
            let [u, v] = [self.prover.poly(&a.dividend)?, self.prover.poly(&b.dividend)?];
            let leading = [&v, &u].map(|poly| poly.leading_coefficient().to_i64().filter(|_| poly.degree() > 0));
            let ([Some(s), Some(t)], true) = (leading, a.divisor == b.divisor) else { continue };
            let (s, t) = (s / s.gcd(&t), t / s.gcd(&t));
            let number = (u.scale(&s.into()) - v.scale(&t.into())).to_i64();
            let Some(number) = number.filter(|x| (1..=MAX_SPAN as u64 / 2).contains(&x.unsigned_abs())) else {
                continue;
            };
            let weights = [s, -t].map(|x| Poly::from(Number::from(x * number.signum())));
            let [sum, other] = [[a.dividend.clone(), b.dividend.clone()], [p, q]].map(|terms| {
                let parts = weights.iter().zip(terms).map(|part| self.prover.combination([part]));
                bracketed(parts.ordered_by(|part| matches!(part, Term::Neg(_))))
            });
            let (value, lemmas) = (number.abs(), [self.prover.axiom(Axiom::Integer(other.clone()))?]);
            let [one, two] = [first, second].map(|place| self.case.facts[place].now.clone());
            let new = other.integer().and((&a.divisor * &other).equals(value));
            if self.derive(&[&one, &two], &new, &lemmas)? {
                let conditions = prose!["As ", self.name(first)?, " and ", self.name(second)?, ", "];
                let both = prose![&a.divisor, " divides both ", &a.dividend, " and ", &b.dividend];
                let lead = prose![conditions, both, ", and so also ", self.line(&sum.equals(value))?, ". Thus"];
                [first, second].into_iter().for_each(|place| self.case.facts[place].is_spent = true);
                return self.divisors(Product { factors: [a.divisor, other], value }, lead);
            }
        }
        Ok(None)
    }

    /// The first factor is one of the divisors.
    fn divisors(&mut self, Product { factors: [a, b], value }: Product, lead: Prose) -> Search<Option<Move>> {
        let size = value.abs();
        let within = |a: &Term| Formula::In { value: a.clone(), low: (-size).into(), high: size.into() };
        let law = self.prover.law([&a, &b], |[a, b]| {
            let given = Formula::all([a.integer(), b.integer(), (&a * &b).equals(value)]);
            given.implies(within(&a).and(Formula::Divides(a, value.into())))
        })?;
        let divides = Formula::Divides(a.clone(), value.into());
        if !self.derive(&[], &a.integer().and(b.integer()), &[])?
            || !self.derive(&[], &within(&a).and(divides), &[law])?
        {
            return Ok(None);
        }
        let k = fresh_name("k", &self.case.known.free_variables());
        let sign = [Relation::Ge, Relation::Le].into_iter().find(|&sign| self.sees(&a.compare(sign, 0)) == Ok(true));
        let condition = Formula::all(sign.map(|sign| Term::from(&k).compare(sign, 0)))
            .and(Formula::Divides((&k).into(), value.into()));
        let Some((values, lemma)) = self.prover.sift(&a, &k, [-size, size], &condition)? else { return Ok(None) };
        self.lemmas.push(lemma);
        let kind = match sign {
            Some(Relation::Ge) => " is a positive divisor of ",
            Some(_) => " is a negative divisor of ",
            None => " is a divisor of ",
        };
        let joint = if matches!(lead.0.last(), Some(crate::solver::working::Inline::Text(_))) { " " } else { ", " };
        self.say(prose![lead, joint, &a, kind, Term::from(size), ": it is ", Prose::list(&values, "or"), "."]);
        self.equal_cases(values.into_iter().map(|value| [a.clone(), value]).collect())
    }

    /// The move to cases of equality, each solved if it has one unknown.
    fn equal_cases(&mut self, pairs: Vec<[Term; 2]>) -> Search<Option<Move>> {
        let mut cases = Vec::new();
        for [term, value] in pairs {
            let (poly, written) = (self.prover.poly(&(&term - &value))?, term.equals(value));
            let case = if poly.variables().len() == 1 { self.vanishing(&poly) } else { written.clone() };
            self.lemmas.push(self.prover.prove(&written.implies(case.clone()), &[])?);
            cases.push(case);
        }
        Ok(Some(Move::Cases(cases.into_iter().unique().collect())))
    }

    /// A square is the square of an integer, which then takes part in the equations.
    pub(super) fn name_root(&mut self) -> Search<Option<Move>> {
        let facts = self.case.facts.iter().enumerate().filter(|(_, fact)| !fact.is_spent);
        let squares = facts.filter_map(|(place, fact)| match &fact.now {
            Formula::Is(x, Property::Square) => Some((place, x.clone())),
            _ => None,
        });
        for (place, x) in squares.collect_vec() {
            self.case.facts[place].is_spent = true;
            let (old, root) = (self.case.facts[place].now.clone(), Term::call(Builtin::Sqrt, [x.clone()]));
            let m = fresh_name("m", &self.case.known.and(self.task.claim.clone()).free_variables());
            let has = |m: &Term| m.natural().and(x.equals(m.pow(2)));
            if self.derive(&[&old], &has(&root), &[])? {
                self.case.facts.remove(place);
                return Ok(Some(Move::Name(m.clone(), root, has(&(&m).into()))));
            }
        }
        Ok(None)
    }

    /// Some primes of which one is always a multiple of a small prime, and so equal to it.
    pub(super) fn small_prime(&mut self) -> Search<Option<Move>> {
        let facts = self.case.facts.iter().filter(|fact| !fact.is_spent).map(|fact| fact.now.clone());
        let primes = facts
            .filter_map(|fact| if let Formula::Is(x, Property::Prime) = fact { Some(x) } else { None })
            .collect_vec();
        let kinds = self.case.facts.iter().map(|fact| fact.now.clone());
        let kinds =
            Formula::all(kinds.filter(|fact| matches!(fact, Formula::Is(Term::Variable(_), Property::Integer))));
        for (q, count) in [2, 3, 5].into_iter().cartesian_product(1..=primes.len().min(5)) {
            for chosen in primes.iter().combinations(count) {
                let one = Formula::any(chosen.iter().map(|&x| Formula::Divides(q.into(), x.clone())));
                if !refute::survives(self.prover.context, &Goal::under(&kinds, &one)) {
                    continue;
                }
                let Ok((lemma, _)) = self.prover.solve(&kinds, &one, Phase::Induct) else { continue };
                self.lemmas.push(lemma);
                for &x in &chosen {
                    let lemma = self.prover.fact("prime-divisor", [("p", x.clone()), ("d", q.into())])?;
                    self.lemmas.push(lemma);
                }
                let (which, q) = (if count > 1 { "One of " } else { "The prime " }, Term::from(q));
                self.say(prose![
                    which,
                    Prose::list(chosen.iter().copied(), "and"),
                    " is a multiple of ",
                    &q,
                    ", whatever the remainders, and so equals ",
                    &q,
                    "."
                ]);
                return self.equal_cases(chosen.into_iter().map(|x| [x.clone(), q.clone()]).collect());
            }
        }
        Ok(None)
    }

    /// Where a prime is a product of integers, the first factor is 1 or -1, or else the second is.
    pub(super) fn prime_product(&mut self) -> Search<Option<Move>> {
        for (place, Fact { now, .. }) in
            self.case.facts.clone().into_iter().enumerate().filter(|(_, fact)| !fact.is_spent)
        {
            let Formula::Is(x, Property::Prime) = &now else { continue };
            let poly = self.prover.poly(x)?;
            let Some(first) = poly.factor().factors.into_iter().next().map(|factor| factor.base) else { continue };
            let Some(second) = poly.divide(&first).filter(|rest| rest.to_i64().is_none_or(|c| c.abs() > 1)) else {
                continue;
            };
            if !second.content().is_integer()
                || !self.is_whole(&poly)?
                || poly.variables().iter().any(|&var| !matches!(self.prover.atom(var), Atom::Variable(_)))
            {
                continue;
            }
            let [a, b] = [&first, &second].map(|factor| self.prover.term(factor));
            let units = |a: &Term, b: &Term| {
                [a, b].into_iter().cartesian_product([1, -1]).map(|(x, unit)| x.equals(unit)).collect_vec()
            };
            let general = self.prover.once("a prime product", |prover| {
                let [a, b] = ["a", "b"].map(Term::variable);
                let (p, mut lemmas) = (&a * &b, Vec::new());
                for d in [a.clone(), -a.clone()] {
                    lemmas.push(prover.fact("prime-divisor", [("p", p.clone()), ("d", d.clone())])?);
                    let given = Formula::all([a.integer(), b.integer(), a.differs_from(0)]);
                    lemmas.push(prover.prove(&given.implies(Formula::Divides(d, p.clone())), &[])?);
                }
                let given = Formula::all([a.integer(), b.integer(), Formula::Is(p, Property::Prime)]);
                prover.prove(&given.implies(Formula::any(units(&a, &b))), &lemmas)
            })?;
            let law = self.prover.instance(&general, &[("a".into(), a.clone()), ("b".into(), b.clone())].into())?;
            let cases = units(&a, &b).into_iter().filter(|case| !case.free_variables().is_empty()).collect_vec();
            if self.derive(&[&now], &Formula::any(cases.clone()), &[law])? {
                self.case.facts[place].is_spent = true;
                let product = self.line(&x.equals(&a * &b))?;
                self.say(prose![
                    "Since ",
                    product,
                    " is prime, one of its factors is ",
                    Term::from(1),
                    " or ",
                    Term::from(-1),
                    "."
                ]);
                let pairs = [a, b].into_iter().filter(|x| x.as_rational().is_none()).cartesian_product([1, -1]);
                return self.equal_cases(pairs.map(|(x, unit)| [x, unit.into()]).collect());
            }
        }
        Ok(None)
    }
}
