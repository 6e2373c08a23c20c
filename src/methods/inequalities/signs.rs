//! Shows that a difference is not negative: over one denominator, factored, and then factor by factor.
//!
//! A factor's sign comes from counting n from its least value, completing the square, comparing squares where there are
//! roots, Bernoulli's inequality, or another induction.

use super::lower::lower;
use super::{Inequality, Shown, growing_parts, stuck};
use crate::algebra::{Factor, Order, Poly, Quotient};
use crate::kernel::Atom;
use crate::logic::{Formula, Property, Relation, Term};
use crate::solver::induction::Scheme;
use crate::solver::samples::Samples;
use crate::solver::working::{Block, Link, Prose, link, prose};
use crate::solver::{Lemma, Prover, Search};

/// Larger polynomials take too long to factor.
const MAX_TERMS: usize = 80;
/// How many signs one comparison may look into.
const MAX_SIGNS: u32 = 120;

/// Every lemma that it returns is conditional on `given`.
pub(super) struct Signs<'a, 't> {
    pub prover: &'a mut Prover<'t>,
    pub given: Formula,
    pub samples: &'a Samples<'a>,
    /// The induction whose step this serves, or at least a variable with a least value.
    pub scheme: Option<&'a Scheme>,
    pub depth: u32,
    /// The signs of the denominators and radicands met so far.
    pub known: Vec<Lemma>,
    signs_left: u32,
}

/// `term > 0` or `term >= 0`.
pub(super) fn positive(term: &Term, strict: bool) -> Formula {
    if strict { term.above(0) } else { term.at_least(0) }
}

impl<'a, 't> Signs<'a, 't> {
    pub fn new(
        prover: &'a mut Prover<'t>,
        given: Formula,
        samples: &'a Samples<'a>,
        scheme: Option<&'a Scheme>,
        depth: u32,
    ) -> Self {
        Self { prover, given, samples, scheme, depth, known: Vec::new(), signs_left: MAX_SIGNS }
    }

    pub fn deduce(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        self.prover.attempt(&self.given, formula, &[lemmas, &self.known].concat())?.ok_or_else(stuck)
    }

    /// A chain under what is given.
    pub fn chain(&mut self, first: Term, links: Vec<Link>, lemmas: &[Lemma]) -> Block {
        self.prover.calculation(&self.given, first, links, &[lemmas, &self.known].concat())
    }

    pub fn display(&mut self, formula: &Formula) -> Block {
        self.prover.display(&self.given, formula, &self.known)
    }

    pub fn term(&self, poly: &Poly) -> Term {
        self.prover.term(poly)
    }

    /// Proves the inequality. The working opens with `lead`, and is empty where the sides are plainly equal.
    pub fn compare(&mut self, inequality: &Inequality, lead: &str) -> Search<Shown> {
        let (gap, strict) = (inequality.gap(), inequality.is_strict());
        if gap.contains(Term::is_transcendental)
            && let Ok(argument) = self.prover.argue(&self.given, &inequality.formula(), &self.known)
        {
            let opening = Block::Paragraph(prose!["We need ", inequality.formula(), "."]);
            return Ok(Shown { lemma: argument.lemma, working: [vec![opening], argument.working].concat() });
        }
        let lowered = lower(self.prover, &gap, &gap);
        let poly = self.prover.poly(&lowered)?;
        let sign = self.show(&poly, strict)?;
        let lemma = self.transfer(&gap, &lowered, strict, sign.lemma)?;
        let lemma = self.deduce(&inequality.formula(), &[lemma])?;
        if (poly.degree() == 0 && gap.free_variables().is_empty()) || !self.prover.context.wants_working() {
            return Ok(Shown { lemma, working: Vec::new() });
        }
        let (mut quotient, mut lemmas) = (self.prover.quotient(&poly)?, vec![lemma.clone()]);
        quotient.numerator = self.reduced(&quotient.numerator);
        let (mut links, factored) = (Vec::new(), self.prover.factored_quotient(&quotient));
        let needs_range = quotient.numerator.terms().iter().any(|(_, c)| c.sign().is_lt());
        let has_call = gap.contains(|part| matches!(part, Term::Apply(_)));
        if !self.is_reordering(&gap, &factored)
            && let Ok(equal) = self.deduce(&gap.equals(&factored), &[])
        {
            lemmas.push(equal);
            links.push(link(factored));
        }
        let reason = match self.scheme.filter(|scheme| needs_range && gap.mentions(&scheme.n) && !has_call) {
            Some(scheme) => prose!["for ", self.conditions(scheme, &self.given.clone(), &gap)?],
            None => prose![],
        };
        links.push(Link { relation: if strict { Relation::Gt } else { Relation::Ge }, term: 0.into(), reason });
        let opening = vec![Block::Paragraph(prose![lead]), self.chain(gap, links, &lemmas)];
        Ok(Shown { lemma, working: [opening, sign.working].concat() })
    }

    /// Whether the two have the same summands, so that a line from one to the other says nothing.
    fn is_reordering(&mut self, a: &Term, b: &Term) -> bool {
        let (Term::Add(ours), Term::Add(theirs)) = (a, b) else { return a == b };
        let [ours, theirs] = [ours, theirs].map(|parts| Vec::from_iter(parts.iter().map(|x| self.prover.poly(x))));
        ours.len() == theirs.len() && ours.iter().all(|part| theirs.contains(part))
    }

    /// The least value of the variable, and whatever else in `given` bears on `term` and does not follow.
    pub fn conditions(&mut self, scheme: &Scheme, given: &Formula, term: &Term) -> Search<Prose> {
        let (kinds, mut others): (Vec<_>, Vec<_>) = given
            .conjuncts()
            .into_iter()
            .partition(|part| matches!(part, Formula::Is(Term::Variable(_), Property::Integer)));
        // That a variable is not negative says least, and often follows from the rest.
        let is_sign =
            |part: &Formula| matches!(part, Formula::Compare(Term::Variable(_), Relation::Ge, x) if x.is_zero());
        others.order_by(is_sign);
        let mut listed = vec![scheme.variable().at_least(self.start(scheme)?)];
        let mut names = term.free_variables();
        while let Some(place) = others.iter().position(|part| !part.free_variables().is_disjoint(&names)) {
            let condition = others.remove(place);
            names.extend(condition.free_variables());
            if self.prover.attempt(&Formula::all([&kinds[..], &listed].concat()), &condition, &[])?.is_none() {
                listed.push(condition);
            }
        }
        listed.order_by(is_sign);
        Ok(Prose::list(listed, "and"))
    }

    pub fn start(&mut self, scheme: &Scheme) -> Search<Term> {
        self.prover.tidy(&(&scheme.first + scheme.delay))
    }

    /// The sign of `term`, from that of an equal one.
    pub fn transfer(&mut self, term: &Term, equal: &Term, strict: bool, sign: Lemma) -> Search<Lemma> {
        if term == equal {
            return Ok(sign);
        }
        let rule = |[p, q]: [Term; 2]| p.equals(&q).and(positive(&q, strict)).implies(positive(&p, strict));
        let lemmas = [self.deduce(&term.equals(equal), &[])?, self.prover.law([term, equal], rule)?, sign];
        self.deduce(&positive(term, strict), &lemmas)
    }

    /// Proves that `poly` is positive, or if not `strict` that it is not negative.
    pub fn show(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        let wanted = positive(&self.term(poly), strict);
        self.signs_left = self.signs_left.checked_sub(1).ok_or_else(stuck)?;
        if poly.terms().len() > MAX_TERMS || !self.samples.allow(&wanted) {
            return Err(stuck());
        }
        if poly.variables().iter().any(|&var| matches!(self.prover.atom(var), Atom::Inverse(_))) {
            return self.fraction(poly, strict);
        }
        let roots = self.roots(poly);
        if let Some((root, radicand)) = roots.iter().find(|(root, _)| poly.degree_in(*root) > 1) {
            return self.without_square(poly, *root, radicand, strict);
        }
        if let Ok(shown) = self.product(poly, strict) {
            return Ok(shown);
        }
        if let Some(shown) = roots.last().and_then(|(root, x)| self.by_squaring(poly, *root, x, strict).ok()) {
            return Ok(shown);
        }
        if let Ok(shown) = self.by_bases(poly, strict) {
            return Ok(shown);
        }
        let is_algebraic = growing_parts(&self.term(poly)).is_empty();
        let shifted = self.shifted(poly)?;
        if shifted.is_none()
            && let Ok(shown) = self.by_squares(poly, strict)
        {
            return Ok(shown);
        }
        match self.deduce(&wanted, &[]) {
            Ok(lemma) => Ok(Shown { lemma, working: shifted.unwrap_or_default() }),
            Err(gave_up) if is_algebraic => Err(gave_up),
            Err(_) => self.by_bernoulli(poly, strict).or_else(|_| self.by_induction(poly, strict)),
        }
    }

    /// Whichever of `poly` and its negative can be shown positive.
    fn oriented(&mut self, poly: &Poly, strict: bool) -> Search<(Poly, Shown)> {
        let found = [poly.clone(), -poly].into_iter().find_map(|poly| Some((self.show(&poly, strict).ok()?, poly)));
        found.map(|(shown, poly)| (poly, shown)).ok_or_else(stuck)
    }

    fn fraction(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        for var in poly.variables() {
            let Atom::Inverse(divisor) = self.prover.atom(var).clone() else { continue };
            let sign = self.oriented(&divisor, true).map(|(_, sign)| sign.lemma);
            let non_zero = sign.or_else(|_| self.deduce(&self.term(&divisor).differs_from(0), &[]))?;
            self.known.push(non_zero);
        }
        let Quotient { numerator, denominator } = self.prover.quotient(poly)?;
        let (bottom, below) = self.oriented(&denominator, true)?;
        let top = if bottom == denominator { numerator } else { -numerator };
        let above = self.show(&top, strict)?;
        let [whole, bottom, top] = [poly, &bottom, &top].map(|poly| self.term(poly));
        let cleared = self.deduce(&(&whole * &bottom).equals(&top), &[])?;
        let rule = self.prover.law([&whole, &bottom, &top], |[p, q, r]| {
            Formula::all([(&p * &q).equals(&r), q.above(0), positive(&r, strict)]).implies(positive(&p, strict))
        })?;
        let lemma = self.deduce(&positive(&whole, strict), &[cleared, rule, below.lemma, above.lemma])?;
        Ok(Shown { lemma, working: [above.working, below.working].concat() })
    }

    /// The sign of a product of two factors, from theirs.
    pub fn multiply(&mut self, [a, b]: [&Term; 2], strict: [bool; 2], signs: &[Lemma]) -> Search<Lemma> {
        let both = strict == [true; 2];
        let rule =
            |[p, q]: [Term; 2]| positive(&p, strict[0]).and(positive(&q, strict[1])).implies(positive(&(p * q), both));
        let rule = self.prover.law([a, b], rule)?;
        self.deduce(&positive(&(a * b), both), &[signs, &[rule]].concat())
    }

    fn product(&mut self, poly: &Poly, strict: bool) -> Search<Shown> {
        let factors = if poly.degree() > 1 { poly.factor().factors } else { Vec::new() };
        if factors.iter().map(|factor| factor.exponent).sum::<u32>() < 2 {
            return Err(stuck());
        }
        let (mut product, mut working) = (Poly::one(), Vec::new());
        let mut lemma = self.deduce(&Formula::Truth(true), &[])?;
        for Factor { base, exponent } in factors {
            let (factor, sign, times) = if exponent % 2 == 0 {
                let root = base.pow(exponent / 2);
                (root.pow(2), self.square(&root, strict)?, 1)
            } else {
                let (base, shown) = self.oriented(&base, strict)?;
                working.extend(shown.working);
                (base, shown.lemma, exponent)
            };
            for _ in 0..times {
                lemma =
                    self.multiply([&self.term(&product), &self.term(&factor)], [strict; 2], &[lemma, sign.clone()])?;
                product = product * &factor;
            }
        }
        Ok(Shown { lemma: self.deduce(&positive(&self.term(poly), strict), &[lemma])?, working })
    }

    pub fn square(&mut self, root: &Poly, strict: bool) -> Search<Lemma> {
        let term = self.term(root);
        if !strict {
            return self.prover.fact("square-is-not-negative", [("x", term)]);
        }
        let rule = self.prover.law([&term], |[p]| p.differs_from(0).implies(p.pow(2).above(0)))?;
        let non_zero = self.deduce(&term.differs_from(0), &[]).or_else(|_| {
            let (_, sign) = self.oriented(root, true)?;
            self.deduce(&term.differs_from(0), &[sign.lemma])
        })?;
        self.deduce(&term.pow(2).above(0), &[rule, non_zero])
    }
}
