//! The antidifference of a polynomial: the choice of method, and what the six have in common.
//!
//! Without `by`, the first that fits is taken: `rising` for a multiple of one rising factorial of degree 2 to 40,
//! `recurrence` up to degree 2 with symbolic coefficients, `differences` up to degree 6, and then Bernoulli's formula
//! with its numbers taken as known, which is the fastest.

use super::antidifference::{Antidifference, Detail};
use super::{bernoulli, differences, faulhaber_form, integration, recurrence, rising, stirling};
use crate::algebra::{Poly, Rational, Var};
use crate::kernel::Limit;
use crate::logic::Formula;
use crate::logic::{Builtin, Method, Name, Term};
use crate::solver::working::{Block, Line, Link, Prose, Section, link, prose};
use crate::solver::{GaveUp, Prover, Search};

/// The greatest degree at which comparing coefficients is the shortest working.
const SMALL: usize = 6;
/// The greatest degree that is summed. The size of the answer grows as the square of the degree.
const MAX_DEGREE: usize = 2500;
/// The same for a method that the user names, whose working grows as the cube.
const MAX_WORKED_DEGREE: usize = 1000;
/// The same for rising and falling factorials, each of which the kernel multiplies out.
const MAX_RISING_DEGREE: usize = 200;

/// A polynomial to be summed from 1 to `n`.
pub(super) struct Summand {
    pub term: Term,
    pub index: Name,
    /// Of the powers of the index, ascending. They mention neither the index nor `n`.
    pub coefficients: Vec<Poly>,
    pub n: Name,
    pub var: Var,
    /// The letters of `P_k`, a power sum with a general exponent.
    pub family: Name,
    pub k: Term,
    /// The hypotheses of the working: the index is in its range, and `n` is a natural number.
    scope: Formula,
}

/// What a method finds, and how.
pub(super) struct Working {
    pub idea: Prose,
    pub steps: Vec<Section>,
    /// The sum as the method leaves it, before it is multiplied out.
    pub assembled: Option<Term>,
    pub sum: Poly,
}

impl Summand {
    /// `None` unless `term` is a polynomial in `index`.
    pub fn read(prover: &mut Prover, term: &Term, index: &Name, n: &Name) -> Search<Option<Self>> {
        let (poly, i) = (prover.poly(term)?, prover.variable(index));
        if poly.variables().into_iter().any(|atom| atom != i && prover.atom_term(atom).mentions(index)) {
            return Ok(None);
        }
        let (coefficients, var) = (poly.coefficients_in(i), prover.variable(n));
        if coefficients.len() > MAX_DEGREE + 1 {
            return Err(GaveUp::Limit(Limit::Summand(MAX_DEGREE)));
        }
        let (family, k) = (prover.unused(&["P", "Q", "R"]), Term::from(&prover.unused(&["k", "p", "r"])));
        Ok(Some(Self {
            term: term.clone(),
            index: index.clone(),
            coefficients,
            n: n.clone(),
            var,
            family,
            k,
            scope: Term::from(n).natural(),
        }))
    }

    pub fn within(self, inside: &Formula) -> Self {
        Self { scope: inside.and(self.scope), ..self }
    }

    pub fn identity(&self, prover: &mut Prover, left: &Term, right: impl Into<Term>) -> Search<Line> {
        prover.line(&self.scope, &left.equals(right), &[])
    }

    pub fn chain(&self, prover: &mut Prover, first: Term, links: Vec<Link>) -> Search<Block> {
        prover.chain_under(&self.scope, first, links, &[])
    }

    /// A chain of forms of one polynomial, which only the kernel multiplies out.
    fn identities(&self, prover: &mut Prover, mut forms: Vec<Term>) -> Search<Block> {
        forms.dedup();
        let lines =
            forms.windows(2).map(|pair| Ok((prover.multiplied_out(&self.scope, &pair[0].equals(&pair[1]))?, prose![])));
        Ok(Block::chain(lines.collect::<Search<_>>()?).unwrap_or(Block::Routine(Vec::new())))
    }

    pub fn degree(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The exponents that occur, with their coefficients, highest first.
    pub fn powers(&self) -> impl Iterator<Item = (usize, &Poly)> {
        self.coefficients.iter().enumerate().rev().filter(|(_, c)| !c.is_zero())
    }

    pub fn is_pure_power(&self) -> bool {
        self.powers().count() == 1 && self.coefficients[self.degree()] == Poly::one()
    }

    /// The abbreviation `P_k(n)` for 1^k + ... + n^k.
    pub fn power_sum(&self, prover: &mut Prover, k: usize) -> Term {
        let meaning = Term::call(Builtin::Faulhaber, [numeral(k), (&self.n).into()]);
        prover.define_function(&format!("{}_{k}", self.family), &self.n, meaning)
    }

    /// The name `P_k` itself.
    pub fn general_sum(&self) -> Name {
        format!("{}_{}", self.family, self.k).into()
    }

    pub fn power_sum_legend(&self) -> Prose {
        let (k, n) = (&self.k, Term::from(&self.n));
        prose![
            "Write ",
            Term::apply(&self.general_sum(), &n),
            " for ",
            Term::from(1).pow(k) + Term::from(2).pow(k),
            " + ... + ",
            n.pow(k),
            ". "
        ]
    }

    /// The step that writes the term in powers of the index, unless it is so written already.
    pub fn expansion(&self, prover: &mut Prover) -> Search<Option<Section>> {
        let expanded = prover.combination(self.powers().map(|(k, c)| (c, power(&self.index, k))));
        if self.is_pure_power() || expanded == self.term || self.degree() <= 1 {
            return Ok(None);
        }
        let body = vec![self.identity(prover, &self.term, expanded)?.into()];
        Ok(Some(Section { title: prose!["Expand the term in powers of ", Term::from(&self.index), "."], body }))
    }

    /// Finishes a method that finds the power sums, by adding up their multiples.
    pub fn by_linearity(
        &self,
        prover: &mut Prover,
        idea: Prose,
        steps: Vec<Section>,
        power_sum: impl Fn(usize) -> Poly,
    ) -> Search<Working> {
        let parts: Vec<_> = self.powers().map(|(k, c)| (c, self.power_sum(prover, k))).collect();
        Ok(Working {
            idea: prose![self.power_sum_legend(), idea],
            steps: self.expansion(prover)?.into_iter().chain(steps).collect(),
            assembled: (!self.is_pure_power()).then(|| prover.combination(parts)),
            sum: self.powers().map(|(k, c)| c * power_sum(k)).sum(),
        })
    }

    /// The method whose working is shortest.
    fn best_method(&self) -> Method {
        let is_one_product = || rising::coefficients(&self.coefficients).iter().filter(|c| !c.is_zero()).count() == 1;
        match self.degree() {
            2..=40 if is_one_product() => Method::Rising,
            degree if degree <= 2 && self.coefficients.iter().any(|c| c.as_constant().is_none()) => Method::Recurrence,
            0..=SMALL => Method::Differences,
            _ => Method::Bernoulli,
        }
    }

    pub fn antidifference(&self, prover: &mut Prover, detail: Detail) -> Search<Antidifference> {
        if let Detail::Worked(Some(method)) = detail {
            let limit =
                if matches!(method, Method::Rising | Method::Stirling) { MAX_RISING_DEGREE } else { MAX_WORKED_DEGREE };
            if self.degree() > limit {
                return Err(GaveUp::Limit(Limit::Summand(limit)));
            }
        }
        if let Detail::Worked(method) = detail
            && prover.context.wants_working()
            && let Ok(found) = prover.aside(|prover| self.worked(prover, method))
        {
            return Ok(found);
        }
        let function = prover.factored(&bernoulli::sum(self));
        Ok(Antidifference::named(prover, &self.n, function))
    }

    fn worked(&self, prover: &mut Prover, method: Option<Method>) -> Search<Antidifference> {
        let name = Antidifference::letter(prover);
        let Working { idea, mut steps, assembled, sum } = match method.unwrap_or_else(|| self.best_method()) {
            Method::Differences => differences::work(prover, self, &name),
            Method::Rising => rising::work(prover, self),
            Method::Stirling => stirling::work(prover, self),
            Method::Recurrence => recurrence::work(prover, self),
            Method::Integration => integration::work(prover, self),
            Method::Bernoulli if method.is_none() => bernoulli::quote(prover, self),
            Method::Bernoulli => bernoulli::work(prover, self),
        }?;
        let mut found = Antidifference::called(prover, &name, &self.n, prover.factored(&sum));
        let title = prose![if assembled.is_some() { "Add up, collect and factor." } else { "Collect and factor." }];
        let is_long = assembled.is_none() && self.degree() > SMALL && sum.variables() == [self.var];
        let forms = assembled.into_iter().chain([prover.term(&sum), found.function.clone()]);
        let chain = match is_long {
            true => self.identities(prover, [found.call.clone()].into_iter().chain(forms).collect())?,
            false => self.chain(prover, found.call.clone(), forms.map(link).collect())?,
        };
        steps.push(Section { title, body: vec![chain] });
        if self.is_pure_power() && self.degree() >= 2 {
            steps.push(faulhaber_form::describe(prover, self, &found.call, &sum)?);
        }
        let whole = Term::sum(self.term.clone(), &self.index, 1, &self.n);
        let opening = prose!["Let ", &found.call, " be the polynomial that gives ", whole, ". ", idea];
        found.working = vec![Block::Paragraph(opening), Block::Steps(steps)];
        Ok(found)
    }
}

pub(super) fn numeral(k: usize) -> Term {
    whole(k).into()
}

pub(super) fn whole(k: usize) -> Rational {
    Rational::from(k as i64)
}

pub(super) fn power(base: &Name, k: usize) -> Term {
    if k == 0 { 1.into() } else { Term::from(base).pow(numeral(k)) }
}

/// Row `m` of Pascal's triangle.
pub(super) fn binomials(m: usize) -> Vec<Poly> {
    let mut entry = num_bigint::BigInt::from(1);
    let mut row = vec![Poly::one()];
    for j in 1..=m {
        entry = entry * (m + 1 - j) / j;
        row.push(Rational::from(entry.clone()).into());
    }
    row
}
