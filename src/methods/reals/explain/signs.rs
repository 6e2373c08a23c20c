//! The working of a claim in one variable: each difference factored, and a table of signs.

use std::cmp::Ordering;

use itertools::Itertools;

use super::super::atoms::{atoms, is_algebraic, is_closed, radicals, reduced};
use super::super::axis::{Axis, decide};
use super::super::forms::runs;
use super::powers::remove_roots;
use super::{differences, line};
use crate::algebra::{Factor, Ordered, Poly, Var};
use crate::kernel::Goal;
use crate::logic::{Domain, Formula, Term, Variable};
use crate::solver::working::{Block, Derivation, Line, Prose, prose};
use crate::solver::{Prover, Search};

pub(super) struct Account<'a, 't> {
    pub prover: &'a mut Prover<'t>,
    pub x: Var,
    /// The conditions that speak of `x` alone.
    conditions: Formula,
    /// The linear conditions, outside which nothing need be said.
    pub scope: Formula,
    /// What the table gives the sign of.
    columns: Vec<Term>,
    /// The signs that have been stated in words.
    pub shown: Vec<Formula>,
    pub working: Derivation,
}

pub(in super::super) fn claim(prover: &mut Prover, variable: &Variable, x: Var, goal: &Goal) -> Search<Derivation> {
    let mut account = Account::new(prover, x, goal)?;
    let is_whole = if variable.domain == Domain::Real { "" } else { " at each integer" };
    let conclusion = prose![&goal.claim, is_whole];
    let region = match goal.claim {
        Formula::Truth(false) => Some(Formula::Truth(false)),
        _ if account.conditions == account.scope => Some(Formula::Truth(true)),
        _ => account.region()?,
    };
    let sentence = match region {
        Some(Formula::Truth(false)) => prose!["So the conditions fail", is_whole, "."],
        Some(Formula::Truth(true)) if account.shown.contains(&goal.claim) => return Ok(account.working),
        Some(Formula::Truth(true)) => prose!["So ", conclusion, "."],
        None => prose!["So ", conclusion, " wherever the conditions hold."],
        Some(region) => {
            let rest = if region == goal.claim { prose![] } else { prose![", and there ", conclusion] };
            let exactly = account.prover.context.theory.guarded(&account.conditions)?.iff(region.clone());
            let lemma = decide(account.prover, Some(x), &exactly)?;
            prose!["So the conditions hold exactly when ", account.prover.quote(&region, &lemma), rest, "."]
        }
    };
    account.working.push(Block::Paragraph(sentence));
    Ok(account.working)
}

pub(in super::super) fn solutions(
    prover: &mut Prover,
    x: Var,
    question: &Goal,
    region: &Formula,
) -> Search<Derivation> {
    let mut working = Account::new(prover, x, question)?.working;
    working.push(Block::Paragraph(match region {
        Formula::Truth(false) => prose!["So no ", prover.atom_term(x), " is a solution."],
        Formula::Truth(true) => prose!["So every ", prover.atom_term(x), " is a solution."],
        _ => prose!["So the condition holds exactly when ", region, "."],
    }));
    Ok(working)
}

impl<'a, 't> Account<'a, 't> {
    /// All but the conclusion.
    fn new(prover: &'a mut Prover<'t>, x: Var, goal: &Goal) -> Search<Self> {
        let (scope, (columns, shown, working)) = (Formula::Truth(true), Default::default());
        let mut this = Self { prover, x, conditions: scope.clone(), scope, columns, shown, working };
        let conditions =
            goal.range.formula().conjuncts().into_iter().filter(|part| this.is_algebraic(part)).collect_vec();
        let is_linear = |this: &mut Self, term: &Term| {
            this.prover.poly(term).is_ok_and(|poly| {
                poly.degree() <= 1
                    && poly.variables().into_iter().all(|var| var == x || is_closed(this.prover, &var.into()))
            })
        };
        let linear = conditions.iter().filter(|part| differences(part).iter().all(|term| is_linear(&mut this, term)));
        this.scope = Formula::all(linear.cloned().collect_vec());
        this.conditions = Formula::all(conditions);
        let mut terms = differences(&this.conditions.and(goal.claim.clone()));
        terms.retain(|term| !is_linear(&mut this, term));
        let is_straight = terms.is_empty();
        terms.extend(differences(&goal.claim).into_iter().filter(|_| is_straight));
        for term in &terms {
            this.take_apart(term)?;
        }
        this.columns.retain(|column| !terms.contains(column));
        this.columns.extend(terms);
        if !is_straight || this.columns.len() > 1 {
            this.table()?;
        }
        Ok(this)
    }

    fn is_algebraic(&mut self, formula: &Formula) -> bool {
        super::super::differences(self.prover, formula)
            .is_ok_and(|polys| polys.iter().all(|poly| is_algebraic(self.prover, poly, Some(self.x))))
    }

    pub fn line(&mut self, given: &Formula, formula: &Formula) -> Search<Line> {
        line(self.prover, Some(self.x), given, formula)
    }

    /// Where the conditions hold, if that can be written.
    fn region(&mut self) -> Search<Option<Formula>> {
        let (mut axis, x) = (Axis::new(Some(self.x)), self.prover.atom_term(self.x));
        let guarded = self.prover.context.theory.guarded(&self.conditions)?;
        let chosen = axis.examine(self.prover, &guarded)?.iter().map(|x| x.truth == Some(true)).collect_vec();
        Ok(axis.region(self.prover, &x, &chosen).ok())
    }

    /// Brings a term to its factors, case by case.
    fn take_apart(&mut self, term: &Term) -> Search<()> {
        let (poly, x) = (self.prover.poly(term)?, self.prover.atom_term(self.x));
        let defined = self.scope.and(self.prover.context.theory.domain(&term.equals(0))?);
        let (prop, mut axis) = (self.prover.normaliser.prop(&defined)?, Axis::new(Some(self.x)));
        let cases = axis.survey(self.prover, &|cell| match cell.truth(prop)? {
            Some(true) => cell.unfolded(&poly).map(Some),
            _ => Ok(None),
        })?;
        let distinct = cases.iter().flatten().unique().collect_vec();
        if let [only] = distinct[..] {
            return self.factor(&defined, term, only, true);
        }
        for case in distinct {
            let chosen = cases.iter().map(|other| other.as_ref() == Some(case)).collect_vec();
            let Ok(region) = axis.region(self.prover, &x, &chosen) else { continue };
            let start = self.working.len();
            self.factor(&region, term, case, false)?;
            let body = self.working.split_off(start);
            self.working.push(Block::section(prose!["Where ", region, ":"], body));
        }
        Ok(())
    }

    /// Writes `term`, which is `poly` where `given` holds, as a product, or else takes its roots out.
    fn factor(&mut self, given: &Formula, term: &Term, poly: &Poly, is_tabled: bool) -> Search<()> {
        let mut quotient = self.prover.quotient(poly)?;
        quotient.numerator = reduced(self.prover, &quotient.numerator)?;
        let has_roots = !radicals(self.prover, &quotient.numerator).is_empty();
        let is_prime = |poly: &Poly| matches!(poly.factor().factors[..], [Factor { exponent: 1, .. }]);
        let is_plain = !self.prover.has_fraction(poly) && (has_roots || is_prime(poly));
        let form = if is_plain { self.prover.term(poly) } else { self.prover.factored_quotient(&quotient) };
        if form != *term && !(is_plain && has_roots && self.prover.poly(term)? == *poly) {
            let line = self.line(given, &term.equals(&form))?;
            self.working.push(line.into());
        }
        let mut numerator = Some(quotient.numerator);
        if let Some(poly) = numerator.as_ref().filter(|_| has_roots) {
            let (working, rest) = remove_roots(self.prover, Some(self.x), given, poly)?;
            self.working.extend(working);
            numerator = rest;
            if is_tabled && numerator.as_ref().is_some_and(|rest| rest.degree() > 0) {
                let remark =
                    prose!["So ", term, " can be 0 only where that is, and one value gives its sign on each interval."];
                self.working.push(Block::Paragraph(remark));
            }
        }
        let factors = numerator.into_iter().chain([quotient.denominator]).flat_map(|poly| poly.factor().factors);
        let factors = factors.map(|factor| if is_plain && !has_roots { poly.clone() } else { factor.base });
        let factors = factors.filter(|base| atoms(self.prover, base) == [self.x]);
        let factors = factors.ordered_by(|base| (base.degree(), -(base.constant_term() / base.leading_coefficient())));
        let count = factors.len();
        for base in factors {
            let is_definite = base.degree() > 1 && self.definite(&base)?;
            let turned = self.prover.term(&-&base);
            let column = if form.contains(|part| *part == turned) { turned } else { self.prover.term(&base) };
            if is_tabled && !has_roots && !is_definite && count > 1 && !self.columns.contains(&column) {
                self.columns.push(column);
            }
        }
        Ok(())
    }

    fn table(&mut self) -> Search<()> {
        let (theory, x, mut columns) = (self.prover.context.theory, self.prover.atom_term(self.x), Vec::new());
        for term in &self.columns {
            columns.push((self.prover.normaliser.prop(&theory.domain(&term.equals(0))?)?, self.prover.poly(term)?));
        }
        let (scope, mut axis) = (self.prover.normaliser.prop(&self.scope)?, Axis::new(Some(self.x)));
        let cells = axis.survey(self.prover, &|cell| {
            let is_within = cell.truth(scope)? == Some(true);
            let sign = |(defined, poly): &(_, Poly)| {
                if cell.truth(*defined)? == Some(true) { cell.sign(poly) } else { Ok(None) }
            };
            is_within.then(|| columns.iter().map(sign).collect::<Search<Vec<_>>>()).transpose()
        })?;
        let (letter, mut unnamed, mut rows) = (self.prover.unused(&["r", "s", "t"]), Vec::new(), Vec::new());
        let named = |place: usize| Term::variable(&format!("{letter}{}", place + 1));
        for (cells, signs) in runs(&cells) {
            let Some(signs) = signs else { continue };
            let mut name = |root| {
                axis.exact(self.prover, root).or_else(|| {
                    unnamed.extend((!unnamed.contains(&root)).then_some(root));
                    unnamed.iter().position(|&other| other == root).map(named)
                })
            };
            let place = match axis.interval(&x, &cells, &mut name) {
                Ok(Formula::Truth(_)) | Err(_) => prose!["any ", &x],
                Ok(interval) => prose![interval],
            };
            let entry =
                |sign: &Option<Ordering>| sign.map_or("undefined", |sign| ["-", "0", "+"][(sign as i8 + 1) as usize]);
            rows.push([place].into_iter().chain(signs.iter().map(entry).map_into()).collect_vec());
        }
        for (place, &root) in unnamed.iter().enumerate() {
            let (poly, [low, high]) = axis.location(self.prover, root);
            let sentence = prose!["Let ", named(place), " be the root of ", poly, " between ", low, " and ", high, "."];
            self.working.push(Block::Paragraph(sentence));
        }
        if rows.len() > 1 || self.working.is_empty() {
            let header = [prose!["where"]].into_iter().chain(self.columns.iter().map(Prose::from)).collect();
            self.working.extend([Block::Paragraph(prose!["The signs are:"]), Block::Table { header, rows }]);
        }
        Ok(())
    }
}
