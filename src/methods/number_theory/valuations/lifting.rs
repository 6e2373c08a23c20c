//! Lifting the exponent: the choice of a form, the check of its hypotheses, and what fails when it is misused.

use itertools::Itertools;

use super::hypotheses::{Hypotheses, parts};
use super::multiples::order;
use super::{valuation, valuations_in};
use crate::logic::{Formula, Property, Relation, Substitution, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Lemma, Prover, library};

/// x^n - y^n, or x^n + y^n.
#[derive(Clone)]
pub(super) struct Powers {
    pub x: Term,
    pub y: Term,
    pub n: Term,
    pub is_sum: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    OddPrime,
    Sum,
    Four,
    Even,
}

fn raised(x: &Term, n: &Term) -> Term {
    if x.is_one() { x.clone() } else { x.pow(n) }
}

impl Powers {
    fn joined(&self, x: Term, y: Term) -> Term {
        if self.is_sum { x + y } else { x - y }
    }

    fn whole(&self) -> Term {
        self.joined(raised(&self.x, &self.n), raised(&self.y, &self.n))
    }

    fn forms(&self, is_two: bool) -> &'static [Form] {
        match (self.is_sum, is_two) {
            (false, false) => &[Form::OddPrime],
            (true, false) => &[Form::Sum],
            (false, true) => &[Form::Four, Form::Even],
            (true, true) => &[],
        }
    }

    /// What the form makes the valuation of the whole.
    fn lifted(&self, p: &Term, form: Form) -> Term {
        let first = valuation(p, &self.joined(self.x.clone(), self.y.clone()));
        match form {
            Form::Even => first + valuation(p, &(&self.x + &self.y)) + valuation(p, &self.n) - 1,
            _ => first + valuation(p, &self.n),
        }
    }
}

/// A hypothesis in words, or its denial.
fn worded(hypothesis: &Formula, holds: bool) -> Prose {
    match hypothesis {
        Formula::Not(inner) => worded(inner, !holds),
        Formula::Divides(m, x) => prose![m, if holds { " divides " } else { " does not divide " }, x],
        Formula::Compare(p, Relation::Ne, two) if holds && *two == 2.into() => prose![p, " is an odd prime"],
        Formula::Compare(a, relation, b) if !holds => prose![a.compare(relation.negated(), b)],
        Formula::Is(x, property) if !holds => prose![x, format!(" is not {}", property.name())],
        _ => prose![hypothesis],
    }
}

/// The hypotheses of a form that a reader checks.
fn checks(fact: &Lemma) -> Vec<Formula> {
    let is_routine = |part: &Formula| matches!(part, Formula::Is(_, Property::Integer | Property::Prime));
    parts(&fact.formula).0.into_iter().filter(|part| !is_routine(part)).collect()
}

impl Hypotheses<'_, '_> {
    /// Reads a term as the sum or difference of two powers with one exponent.
    pub fn powers(&mut self, term: &Term) -> Option<Powers> {
        let Term::Add(terms) = term else { return None };
        let (first, second, is_sum) = match &terms[..] {
            [a, Term::Neg(b)] | [Term::Neg(b), a] => (a, &**b, false),
            [a, b] if a.is_one() => (b, a, true),
            [a, b] => (a, b, true),
            _ => return None,
        };
        let (x, y, n) = match (first, second) {
            (Term::Pow(x, n), one) if one.is_one() => ((**x).clone(), one.clone(), n),
            (one, Term::Pow(y, n)) if one.is_one() => (one.clone(), (**y).clone(), n),
            (Term::Pow(x, n), Term::Pow(y, m)) if self.same(n, m) => ((**x).clone(), (**y).clone(), n),
            _ => return None,
        };
        Some(Powers { x, y, n: (**n).clone(), is_sum })
    }

    /// x^n - y^n is not 0 if x > y >= 0.
    pub fn as_difference_of_powers(&mut self, term: &Term) -> Option<Lemma> {
        let Powers { x, y, n, .. } = self.powers(term).filter(|powers| !powers.is_sum)?;
        let grows = self.fact("power-grows-with-base", [("x", &y), ("y", &x), ("n", &n)])?;
        let strict = self.holds(&n.at_least(1).and(y.below(&x)))?;
        let grows = self.apply(grows.clone(), &parts(&grows.formula).1)?;
        self.linear(&term.differs_from(0), &[grows, strict])
    }

    fn form(&mut self, p: &Term, Powers { x, y, n, .. }: &Powers, form: Form) -> Option<Lemma> {
        let name = match form {
            Form::OddPrime => "lifting-the-exponent",
            Form::Sum => "lifting-the-exponent-sum",
            Form::Four => return self.fact("lifting-the-exponent-four", [("x", x), ("y", y), ("n", n)]),
            Form::Even => return self.fact("lifting-the-exponent-even", [("x", x), ("y", y), ("n", n)]),
        };
        self.fact(name, [("p", p), ("x", x), ("y", y), ("n", n)])
    }

    /// The parts d of the exponent that might be moved into the bases, each with n/d.
    fn regroupings(&mut self, p: &Term, powers: &Powers) -> Vec<(Term, Term)> {
        let mut found = vec![(1.into(), powers.n.clone())];
        let factors = if let Term::Mul(factors) = &powers.n { factors.to_vec() } else { Vec::new() };
        let without = |place: usize| Term::mul_all([&factors[..place], &factors[place + 1..]].concat());
        if let (Some(p), Some(x), Some(y)) = (self.small(p), self.small(&powers.x), self.small(&powers.y)) {
            let d = order(p, x, y, if powers.is_sum { -1 } else { 1 }).filter(|d| *d > 1).map(Term::from);
            found.extend(d.filter(|d| !factors.contains(d)).map(|d| (d.clone(), &powers.n / d)));
        }
        found.extend(factors.iter().enumerate().map(|(place, d)| (d.clone(), without(place))));
        found
    }

    /// Returns whether some form applies outright. If none does, each is recorded with its conditions.
    pub fn lift(&mut self, p: &Term, term: &Term) -> Option<bool> {
        let powers = self.powers(term)?;
        let forms = powers.forms(self.small(p) == Some(2));
        for ((d, n), &form) in self.regroupings(p, &powers).iter().cartesian_product(forms) {
            if self.lift_outright(p, &powers, d, n, form).is_some() {
                return Some(true);
            }
        }
        if powers.is_sum && self.same(&powers.n, p) {
            let with = [("x", &powers.x), ("y", &powers.y), ("p", p)].map(|(name, x)| (name.into(), x.clone()));
            let theorem = library::sum_of_prime_powers();
            let fact = self.prover.cite(theorem, &with.into()).ok()?;
            self.whole_rule(p, fact, Some(prose!["By ", theorem.title()]));
        }
        for &form in forms {
            let fact = self.form(p, &powers, form)?;
            if checks(&fact).into_iter().all(|check| self.holds(&!check).is_none()) {
                let equation = valuation(p, term).equals(powers.lifted(p, form));
                self.rule(p, &[fact], &equation, Some(prose!["By lifting the exponent"]));
            }
        }
        Some(false)
    }

    fn lift_outright(&mut self, p: &Term, powers: &Powers, d: &Term, n: &Term, form: Form) -> Option<()> {
        let inner = Powers { x: raised(&powers.x, d), y: raised(&powers.y, d), n: n.clone(), is_sum: powers.is_sum };
        let (fact, old, new) = (self.form(p, &inner, form)?, powers.whole(), inner.whole());
        let conclusion = |x: &Term| x.differs_from(0).and(valuation(p, x).equals(inner.lifted(p, form)));
        let mut lemma = self.apply(fact.clone(), &conclusion(&new))?;
        let mut working = Vec::new();
        if !d.is_one() {
            let mut laws = Vec::new();
            for x in [&powers.x, &powers.y] {
                let law = self.fact("exponent-product", [("x", x), ("a", d), ("b", n)])?;
                laws.push(self.apply(law, &x.pow(d * n).equals(x.pow(d).pow(n)))?);
            }
            let lemmas =
                [lemma, self.linear(&old.equals(&new), &laws)?, self.prover.rewrite(&old, &new, conclusion).ok()?];
            lemma = self.join(&conclusion(&old), &lemmas)?;
            working.push(Block::Paragraph(prose!["Write ", old.equals(&new), "."]));
        }
        let equation = valuation(p, &old).equals(inner.lifted(p, form));
        // That 4 - 1 is not 0 goes without saying.
        let is_plain = |check: &Formula| {
            matches!(check, Formula::Compare(_, _, x) if x.is_zero() || x.is_one()) && check.free_variables().is_empty()
        };
        let checked =
            Prose::list(checks(&fact).iter().filter(|x| !is_plain(x)).map(|check| worded(check, true)), "and");
        let opening = prose!["The hypotheses for lifting the exponent hold: ", checked, ". So"];
        working.extend([Block::Paragraph(opening), Block::Aim(equation.clone())]);
        self.remember(&old.differs_from(0), std::slice::from_ref(&lemma))?;
        self.record(p, equation, lemma, working);
        Some(())
    }
}

/// Which hypothesis fails at a counterexample, for a claim that looks like lifting the exponent.
pub(crate) fn misused_lifting(context: Context, claim: &Formula, at: &Substitution) -> Derivation {
    let Formula::Compare(_, Relation::Eq, _) = claim else { return Vec::new() };
    let explain = |(p, x): (Term, Term)| {
        let mut prover = Prover::new(context);
        let mut hypotheses = Hypotheses::new(&mut prover, &Formula::Truth(true))?;
        let (p, powers) = (p.substitute(at), hypotheses.powers(&x.substitute(at))?);
        let (mut faults, mut applies) = (Vec::new(), None);
        for &form in powers.forms(hypotheses.small(&p) == Some(2)) {
            match checks(&hypotheses.form(&p, &powers, form)?)
                .iter()
                .find(|check| hypotheses.truth(check) == Some(false))
            {
                Some(failed) => faults.push((form, worded(failed, false))),
                None => applies = Some(form),
            }
        }
        let opening = prose!["Lifting the exponent does not apply to ", powers.whole()];
        Some(Block::Paragraph(match (&faults[..], applies) {
            ([(Form::Four, fault)], Some(form)) => {
                let equation = valuation(&p, &powers.whole()).equals(powers.lifted(&p, form));
                prose![
                    opening,
                    " in its usual form: ",
                    fault.clone(),
                    ". The form for an even exponent gives ",
                    equation,
                    "."
                ]
            }
            (_, Some(_)) => return None,
            ([], None) => prose![opening, ": for a sum the prime must be odd."],
            _ => prose![opening, ": ", Prose::list(faults.into_iter().map(|(_, fault)| fault), "and"), "."],
        }))
    };
    valuations_in(claim).into_iter().filter_map(explain).collect()
}
