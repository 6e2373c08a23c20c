//! Replaces each sum inside a term by its closed form, innermost first, with a proof of each.

use super::antidifference::{Antidifference, Detail};
use super::closed_forms::{Exception, Prepared};
use super::{clean_up, collected, periodic, piecewise};
use crate::algebra::Poly;
use crate::logic::{Conditional, Fold, Formula, Name, Relation, Series, Term};
use crate::solver::induction::outline;
use crate::solver::series::apart;
use crate::solver::series::within;
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, Line, Prose, link, prose};
use crate::solver::{Lemma, Prover, Search};

/// A polynomial of more terms than this is not written out again for the step of its induction.
const LONGEST_SHIFTED: usize = 16;
/// One of more terms than this is not telescoped, which would write it out and shift it in the index as well.
const LONGEST_TELESCOPED: usize = 5;

/// The sums met under one set of hypotheses.
pub(super) struct Elimination {
    pub given: Formula,
    pub detail: Detail,
    /// Each says that, where `given` holds, a sum equals its closed form.
    pub lemmas: Vec<Lemma>,
    pub derivation: Derivation,
    closed_forms: Vec<(Term, Term)>,
}

/// A sum whose inner sums are gone, and its antidifference in `n`.
struct Telescope {
    series: Series,
    n: Name,
    found: Antidifference,
    /// The difference of the antidifference is the term, at each index in the range. A long polynomial has no
    /// such lemma: that is left to the kernel.
    step: Option<Lemma>,
}

impl Elimination {
    pub fn new(given: Formula, detail: Detail) -> Self {
        Self { given, detail, lemmas: Vec::new(), derivation: Vec::new(), closed_forms: Vec::new() }
    }

    /// `term` must have its plain definitions written out.
    pub fn rewrite(&mut self, prover: &mut Prover, term: &Term) -> Search<Term> {
        match term {
            Term::Series(series) => {
                if let Some((_, closed)) = self.closed_forms.iter().find(|(sum, _)| sum == term) {
                    return Ok(closed.clone());
                }
                let closed = self.close(prover, series).or_else(|reason| self.add_up(prover, term).ok_or(reason));
                let closed = closed.or_else(|reason| self.exchanged(prover, series).map_err(|_| reason));
                let closed = closed.or_else(|reason| {
                    let (closed, lemma) = self.with_fixed_variable(prover, term).ok_or(reason)?;
                    self.lemmas.push(lemma);
                    Search::Ok(closed)
                })?;
                self.closed_forms.push((term.clone(), closed.clone()));
                Ok(closed)
            }
            _ => {
                let mut outcome = Ok(());
                let rewritten = term.map_children(&mut |child| self.rewrite_or_note(prover, child, &mut outcome));
                outcome.map(|()| rewritten)
            }
        }
    }

    pub fn rewrite_formula(&mut self, prover: &mut Prover, formula: &Formula) -> Search<Formula> {
        let mut outcome = Ok(());
        let rewritten = formula.map_terms(&mut |term| self.rewrite_or_note(prover, term, &mut outcome));
        outcome.map(|()| rewritten)
    }

    /// For traversals that cannot fail: keeps the first failure in `outcome`, and then does nothing.
    fn rewrite_or_note(&mut self, prover: &mut Prover, term: &Term, outcome: &mut Search<()>) -> Term {
        let mut rewritten = term.clone();
        if outcome.is_ok() {
            *outcome = self.rewrite(prover, term).map(|result| rewritten = result);
        }
        rewritten
    }

    /// Factors `term`, with any `if` outermost and none that the hypotheses decide.
    pub fn simplify(prover: &mut Prover, given: &Formula, term: &Term) -> Search<Term> {
        let Some(Conditional { condition, then, otherwise }) = piecewise::lift(term, |_| true) else {
            if !collected::is_transcendental(term) {
                return prover.tidy(term);
            }
            // Collecting takes (n - 1)! for n!/n, which is not so at every n.
            let written = collected::write(prover, given, term, None)?;
            let is_sound = prover.attempt(given, &term.equals(&written), &[])?.is_some()
                && collected::is_defined(prover, given, &written)?;
            return Ok(if is_sound { written } else { prover.collect_brackets(term) });
        };
        if prover.attempt(given, &condition, &[])?.is_some() {
            return Self::simplify(prover, given, &then);
        }
        if prover.attempt(given, &!condition.clone(), &[])?.is_some() {
            return Self::simplify(prover, given, &otherwise);
        }
        let then = Self::simplify(prover, &given.and(condition.clone()), &then)?;
        let otherwise = Self::simplify(prover, &given.and(!condition.clone()), &otherwise)?;
        Ok(if then == otherwise { then } else { Term::conditional(condition, then, otherwise) })
    }

    pub(super) fn close(&mut self, prover: &mut Prover, written: &Series) -> Search<Term> {
        if let Some(closed) = self.over_divisors(prover, written)? {
            return Ok(closed);
        }
        if !matches!(self.detail, Detail::Worked(Some(_)))
            && let Ok(closed) = crate::methods::sums::binomial::close(prover, &self.given, written)
        {
            self.lemmas.push(closed.lemma);
            self.derivation.extend(closed.working);
            return Ok(closed.value);
        }
        let series = apart(&self.given, written);
        prover.reserve(&series.clone().into());
        let (low, high) = (self.rewrite(prover, &series.low)?, self.rewrite(prover, &series.high)?);
        for bound in [&low, &high] {
            self.show_whole(prover, bound)?;
        }
        let (index, i) = (&series.index, Term::from(&series.index));

        let inside = Formula::all([self.given.clone(), i.integer(), i.at_least(&series.low), i.at_most(&series.high)]);
        let mut inner = self.part(inside);
        let mut body = inner.rewrite(prover, &series.body)?;
        if let Some(choice) = piecewise::lift(&body, |condition| !condition.mentions(index))
            && !inner.closed_forms.is_empty()
            && let Formula::Compare(Term::Variable(variable), Relation::Eq, value) = choice.condition
            && !value.mentions(&variable)
        {
            let (closed, lemma) = self.by_cases(prover, &written.clone().into(), Exception { variable, value })?;
            self.lemmas.push(lemma);
            return Ok(closed);
        }
        if !inner.closed_forms.is_empty() {
            body = Self::simplify(prover, &inner.given, &body)?;
            let lemmas = [&inner.lemmas[..], &self.lemmas].concat();
            inner.lemmas = vec![prover.follows(&inner.given, &series.body.equals(&body), &lemmas)?];
            if !matches!(series.body, Term::Series(_)) {
                inner.derivation.push(prover.display(&inner.given, &series.body.equals(&body), &inner.lemmas));
            }
            let has_product = series.body.contains(|part| matches!(part, Term::Series(s) if s.fold == Fold::Product));
            let title =
                prose!["First the inner ", if has_product { "product" } else { "sum" }, ", for a fixed ", &i, "."];
            self.derivation.push(Block::section(title, inner.derivation));
        }

        let plainer = clean_up::without_idle_powers(prover, &body, index);
        if plainer != body
            && let Some(lemma) = prover.attempt(&inner.given, &body.equals(&plainer), &[])?
        {
            inner.lemmas = vec![prover.establish(
                &inner.given,
                &series.body.equals(&plainer),
                &[&inner.lemmas[..], &[lemma]].concat(),
            )?];
            self.derivation.push(Block::Paragraph(prose!["The term is ", body.equals(&plainer), "."]));
            body = plainer;
        }

        let n = match &high {
            Term::Variable(n) if !body.mentions(n) && (low.is_one() || low.is_zero()) => n.clone(),
            _ => prover.unused(&["n", "m", "x", "t"]),
        };
        let found = match series.fold {
            Fold::Sum => Antidifference::find(prover, &inner.given, &body, index, &n, self.detail)?,
            Fold::Product => None,
        };
        let Some(found) = found else {
            let (reduced, lemmas) =
                (Series { body, low, high, ..series.clone() }, [&inner.lemmas[..], &self.lemmas].concat());
            let prepared = Prepared { written: written.clone().into(), series, reduced, lemmas };
            if let Some(closed) = self.in_pieces(prover, &prepared)? {
                return Ok(closed);
            }
            let (closed, lemma) = self.close_beyond_polynomials(prover, &prepared)?;
            self.lemmas.push(lemma);
            return Ok(closed);
        };
        let (step, telescoped) = if series.body == body && is_long_polynomial(prover, &series, &found, &n)? {
            (None, prover.sum_by_induction(&series, &n, &found.function)?)
        } else {
            let function = found.function.replace(&n, &i);
            let integers =
                if body.contains(|part| matches!(part, Term::If(_))) { &inner.given } else { &Formula::Truth(true) };
            let step = prover.establish(
                integers,
                &(&function - function.replace(index, &i - 1)).equals(&body),
                &found.lemmas,
            )?;
            let lemmas = [&inner.lemmas[..], &self.lemmas, std::slice::from_ref(&step)].concat();
            (Some(step), prover.telescope(&self.given, &series, &function, &lemmas)?)
        };

        let telescope = Telescope { series: Series { body, low, high, ..series }, n, found, step };
        let (closed, lemma) = self.conclude(prover, &written.clone().into(), telescope, telescoped)?;
        self.lemmas.push(lemma);
        Ok(closed)
    }

    /// The last resort for a sum with no variable.
    fn add_up(&mut self, prover: &mut Prover, sum: &Term) -> Option<Term> {
        let value = sum.free_variables().is_empty().then(|| prover.value(sum))??;
        let equation = sum.equals(&value);
        self.lemmas.push(prover.establish(&Formula::Truth(true), &equation, &[]).ok()?);
        let is_sum = matches!(sum, Term::Series(series) if series.fold == Fold::Sum);
        let opening = if is_sum { "Adding up the terms, " } else { "Multiplying out, " };
        self.derivation.push(Block::Paragraph(prose![opening, equation, "."]));
        Some(value)
    }

    /// A bound such as n(n + 1)/2 is an integer by induction.
    fn show_whole(&mut self, prover: &mut Prover, bound: &Term) -> Search<()> {
        if !prover.poly(bound)?.content().is_integer() {
            let mut names = bound.free_variables().into_iter();
            let whole =
                names.find_map(|n| prover.induct(&Formula::Truth(true), &n, &0.into(), &bound.integer(), &[]).ok());
            self.lemmas.extend(whole);
        }
        Ok(())
    }

    /// Takes the antidifference between the bounds, and sees to an empty range.
    fn conclude(
        &mut self,
        prover: &mut Prover,
        sum: &Term,
        telescope: Telescope,
        proof: Lemma,
    ) -> Search<(Term, Lemma)> {
        let Telescope { series, n, found, .. } = &telescope;
        let before = prover.poly(&(&series.low - 1))?;
        let length = prover.poly(&series.high)? - &before;
        let before = prover.term(&before);
        let is_proper = piecewise::non_negative(prover, &length);
        let ends = found.call.replace(n, &series.high) - found.call.replace(n, &before);
        let mut lemmas = [&self.lemmas[..], &[proof]].concat();

        let never_empty = prover.attempt(&self.given, &is_proper, &self.lemmas)?;
        let is_plain = series.low.is_one() && series.high == n.into() && telescope.starts_at_zero(prover)?;
        let value = match is_plain {
            true => found.function.clone(),
            false if !found.lemmas.is_empty() => {
                let last = periodic::at_bound(prover, &found.function.replace(n, &series.high))?;
                let first = periodic::at_bound(prover, &found.function.replace(n, &before))?;
                if periodic::has_floor(&(&last - &first)) { last - first } else { prover.tidy(&(last - first))? }
            }
            false => Self::simplify(prover, &self.given.and(is_proper.clone()), &prover.spell_out(&ends))?,
        };
        if never_empty.is_none() && prover.attempt(&self.given, &!is_proper.clone(), &self.lemmas)?.is_some() {
            let lemma = prover.establish(&self.given, &sum.equals(0), &self.lemmas)?;
            self.derivation.push(Block::Paragraph(prose!["The range is empty, so ", sum.equals(0), "."]));
            return Ok((0.into(), lemma));
        }

        let scope = if never_empty.is_some() { self.given.clone() } else { self.given.and(is_proper.clone()) };
        lemmas.extend(never_empty.clone());
        self.derivation.extend(found.working.iter().cloned());
        if is_plain {
            self.derivation.extend(prover.working(|prover| telescope.by_induction(prover, &scope, sum, &lemmas)));
        } else {
            lemmas.push(prover.establish(&scope, &ends.equals(&value), &[])?);
            self.derivation.extend(prover.working(|prover| {
                let mut links = vec![link(ends)];
                if !found.working.is_empty()
                    && found.lemmas.is_empty()
                    && !value.contains(|part| matches!(part, Term::If(_)))
                {
                    let poly = prover.poly(&value)?;
                    links.extend((poly.terms().len() <= 12).then(|| link(prover.term(&poly))));
                }
                links.push(link(value.clone()));
                let proviso = if never_empty.is_some() { prose![] } else { prose![" where ", &is_proper] };
                let opening = prose![telescope.premise(prover, &scope)?, ", the sum telescopes", proviso, "."];
                Ok(vec![Block::Paragraph(opening), prover.chain_under(&scope, sum.clone(), links, &lemmas)?])
            }));
        }
        let lemma = prover.establish(&scope, &sum.equals(&value), &lemmas)?;
        if never_empty.is_some() {
            return Ok((value, lemma));
        }

        let empty = self.given.and(!is_proper.clone());
        let vanishes = telescope.vanishes_when_empty(prover, &empty, &length, &value)?;
        let opening = prose!["Where ", !is_proper.clone(), " the range is empty, and "];
        let (closed, remark) = match vanishes {
            Some(_) => (value, "the formula gives 0 as it should."),
            None => (Term::conditional(is_proper, value, 0.into()), "the sum is 0."),
        };
        self.derivation.push(Block::Paragraph(prose![opening, remark]));
        let lemmas: Vec<_> = self.lemmas.iter().cloned().chain([lemma]).chain(vanishes.into_iter().flatten()).collect();
        let lemma = prover.establish(&self.given, &sum.equals(&closed), &lemmas)?;
        Ok((closed, lemma))
    }
}

/// Whether the sum runs from 1 to `n`, its term is a polynomial in the index alone, and `found` is a long one that is 0
/// at 0.
fn is_long_polynomial(prover: &mut Prover, series: &Series, found: &Antidifference, n: &Name) -> Search<bool> {
    if !series.low.is_one() || series.high != n.into() || series.body.mentions(n) || !found.lemmas.is_empty() {
        return Ok(false);
    }
    let poly = prover.poly(&found.function)?;
    Ok(poly.terms().len() > LONGEST_TELESCOPED
        && poly.variables() == [prover.variable(n)]
        && poly.constant_term().is_zero()
        && prover.poly(&series.body)?.variables() == [prover.variable(&series.index)])
}

impl Telescope {
    fn starts_at_zero(&self, prover: &mut Prover) -> Search<bool> {
        Ok(self.step.is_none() || prover.poly(&self.found.function.replace(&self.n, 0))?.is_zero())
    }

    /// The step, with `n` for the index.
    fn step(&self, prover: &mut Prover, given: &Formula) -> Search<Line> {
        let (Series { index, .. }, call, n) = (&self.series, &self.found.call, Term::from(&self.n));
        let step = (call - call.replace(&self.n, &n - 1)).equals(plain(&self.series.at(&n)));
        let inside = within(given, &self.series, 0).replace(index, &n);
        let Some(lemma) = &self.step else { return prover.multiplied_out(&inside, &step) };
        let lemma = prover.at(lemma, index, &n)?;
        prover.line(&inside, &step, &[lemma])
    }

    fn premise(&self, prover: &mut Prover, given: &Formula) -> Search<Prose> {
        let (Antidifference { call, function, working, .. }, step) = (&self.found, self.step(prover, given)?);
        Ok(match working.is_empty() {
            true => prose!["Since ", call.equals(function), " has ", step],
            false => prose!["Since ", step],
        })
    }

    fn by_induction(&self, prover: &mut Prover, given: &Formula, sum: &Term, lemmas: &[Lemma]) -> Search<Derivation> {
        let (Antidifference { call, function, working, .. }, step) = (&self.found, self.step(prover, given)?);
        let base = call.replace(&self.n, 0).equals(0);
        let base =
            if self.step.is_some() { prover.line(given, &base, &[]) } else { prover.multiplied_out(given, &base) }?;
        if working.is_empty() {
            let reason = prose!["The right side, ", call, ", has ", base, " and ", step, "."];
            let closed = prover.line(given, &sum.equals(function), lemmas)?;
            return Ok(vec![Block::section(prose![closed], vec![Block::Paragraph(reason)])]);
        }
        let base = Block::titled("Base.", prose![base, ", the empty sum."]);
        let (before, mut body) = (Term::from(&self.n) - 1, Vec::new());
        let is_polynomial = !function.contains(|part| matches!(part, Term::If(_))) && !periodic::has_floor(function);
        if is_polynomial
            && self.found.lemmas.is_empty()
            && (2..=LONGEST_SHIFTED).contains(&prover.poly(function)?.terms().len())
        {
            let shifted = prover.expanded(&function.replace(&self.n, &before))?;
            body.push(Block::Paragraph(prose!["Put ", &before, " for ", Term::from(&self.n), ", and multiply out."]));
            body.push(
                prover.multiplied_out(&Formula::Truth(true), &call.replace(&self.n, &before).equals(shifted))?.into(),
            );
        }
        let lead = match body.is_empty() {
            false => prose!["Taking this from ", call, " leaves "],
            true if is_polynomial => prose!["Multiplying out gives "],
            true => prose![],
        };
        body.push(Block::Paragraph(prose![lead, step, ", the next term."]));
        Ok(vec![outline(&self.n, base, Block::section(prose!["Step."], body))])
    }

    /// Lemmas to show that `value` is 0 on an empty range too, as when the first terms are 0.
    fn vanishes_when_empty(
        &self,
        prover: &mut Prover,
        empty: &Formula,
        length: &Poly,
        value: &Term,
    ) -> Search<Option<Vec<Lemma>>> {
        let mut lemmas = Vec::new();
        let (high, low) = (&self.series.high, &self.series.low);
        for shortfall in 1..=8 {
            let mut is_zero = |at: Term| prover.poly(&self.series.at(at)).map(|term| term.is_zero());
            if !is_zero(low - shortfall)? && !is_zero(high + shortfall)? {
                break;
            }
            let slack = prover.term(&(length + Poly::from(shortfall)));
            lemmas.extend(prover.attempt(&slack.equals(0), &value.equals(0), &[])?);
            if let Some(bound) = prover.attempt(empty, &slack.at_least(0), &[])? {
                lemmas.push(bound);
                return Ok(prover.attempt(empty, &value.equals(0), &lemmas)?.map(|lemma| vec![lemma]));
            }
        }
        Ok(None)
    }
}
