//! Turns a sum or product into simpler ones: cuts its range where the term changes formula, or exchanges its order.

use super::antidifference::Detail;
use super::closed_forms::Prepared;
use super::eliminate::Elimination;
use super::piecewise;
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Series, Term};
use crate::solver::series::{Exchange, apart, within};
use crate::solver::working::{Block, Prose, link, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search, unless_stuck};

/// A closed form, which the lemmas of the elimination show; `None` outside the class.
type Way = fn(&mut Elimination, &mut Prover, &Series) -> Search<Option<Term>>;

/// A remainder with a short period reads better case by case than through its quotient.
const WAYS: [Way; 4] = [
    Elimination::by_cuts,
    |sums, prover, series| match series.body.contains(|part| matches!(part, Term::Call(Builtin::Mod, _))) {
        true => sums.by_groups(prover, series, 4),
        false => Ok(None),
    },
    Elimination::by_blocks,
    |sums, prover, series| sums.by_groups(prover, series, super::periodic::LONGEST_PERIOD),
];

impl Elimination {
    /// The closed form of a series whose term rounds or chooses.
    pub(super) fn in_pieces(&mut self, prover: &mut Prover, prepared: &Prepared) -> Search<Option<Term>> {
        let Prepared { written, series, reduced, lemmas } = prepared;
        if !reduced.body.contains(|part| piecewise::is_piecewise(part) && part.mentions(&series.index)) {
            return Ok(None);
        }
        let plain = Series { body: reduced.body.clone(), ..series.clone() };
        for way in WAYS {
            let mut own = self.part(self.given.clone());
            let Some(closed) = unless_stuck(way(&mut own, prover, reduced))?.flatten() else { continue };
            let value = prover.follows(&self.given, &Term::from(reduced.clone()).equals(&closed), &own.lemmas)?;
            let mut known = [&self.lemmas[..], &[value]].concat();
            if plain != *series {
                known.push(prover.same_terms(&self.given, series, &plain, lemmas)?);
            }
            self.lemmas.push(prover.follows(&self.given, &written.equals(&closed), &known)?);
            self.derivation.extend(own.derivation);
            return Ok(Some(closed));
        }
        Ok(None)
    }

    /// A double series whose inner one has a closed form only in the other order.
    pub(super) fn exchanged(&mut self, prover: &mut Prover, written: &Series) -> Search<Term> {
        let exchange = Exchange::of(prover, &self.given, &apart(&self.given, written))?;
        let exchange = exchange.ok_or_else(|| GaveUp::stuck("there is no order to exchange"))?;
        let (mut own, [sum, other]) =
            (self.part(self.given.clone()), [written, &exchange.to].map(|x| Term::from(x.clone())));
        let closed = own.close(prover, &exchange.to)?;
        let same = exchange.prove(prover, &self.given)?;
        let shown = prover.display(&self.given, &sum.equals(other), std::slice::from_ref(&same));
        own.lemmas.push(same);
        self.lemmas.push(prover.follows(&self.given, &sum.equals(&closed), &own.lemmas)?);
        self.derivation.extend([Block::Paragraph(prose![exchange.idea()]), shown].into_iter().chain(own.derivation));
        Ok(closed)
    }

    pub(super) fn part(&self, given: Formula) -> Self {
        Self::new(given, if let Detail::Worked(None) = self.detail { Detail::Brief } else { self.detail })
    }

    fn by_cuts(&mut self, prover: &mut Prover, series: &Series) -> Search<Option<Term>> {
        let (sum, k, inside) = (Term::from(series.clone()), Term::from(&series.index), within(&self.given, series, 0));
        if prover.holds(&self.given, &series.high.below(&series.low)) {
            self.derivation.push(Block::Paragraph(prose!["The range is empty."]));
            return Ok(Some(series.fold.unit()));
        }
        let settled = Series { body: piecewise::settled(prover, &inside, &series.body), ..series.clone() };
        if settled != *series {
            let simpler = |prover: &mut Prover, part: &Term| piecewise::settled(prover, &inside, part);
            let each = [piecewise::simplified(prover, &inside, [&series.body, &settled.body], simpler)?];
            let same = prover.same_terms(&self.given, series, &settled, &each)?;
            let each = prover.working(|prover| {
                let line = prover.line(&inside, &series.body.equals(&settled.body), &each)?;
                Ok(vec![Block::Paragraph(prose![
                    "For ",
                    &k,
                    " from ",
                    &series.low,
                    " to ",
                    &series.high,
                    ", ",
                    line,
                    "."
                ])])
            });
            self.derivation.extend(each);
            self.lemmas.push(same);
            return self.rewrite(prover, &settled.into()).map(Some);
        }
        if let Some(choice) = piecewise::lift(&series.body, |condition| !condition.mentions(&series.index))
            && !prover.holds(&self.given, &choice.condition)
            && !prover.holds(&self.given, &!choice.condition.clone())
        {
            return self.either(prover, &sum, choice.condition).map(Some);
        }
        let cuts = piecewise::cuts(prover, &inside, series)?;
        let Some(cut) = cuts.into_iter().find(|cut| !piecewise::is_decided(prover, &inside, &k.at_most(cut))) else {
            return Ok(None);
        };
        for slack in [&series.high - &cut, &cut - &series.low + 1] {
            let slack = prover.poly(&slack)?;
            let condition = piecewise::non_negative(prover, &slack);
            if !prover.holds(&self.given, &prover.term(&slack).at_least(0)) {
                if self.given.conjuncts().iter().any(|known| [&condition, &!condition.clone()].contains(&known)) {
                    return Ok(None);
                }
                return self.either(prover, &sum, condition).map(Some);
            }
        }
        let next = prover.expanded(&(&cut + 1))?;
        let parts = series.fold.join(series.over(&series.low, &cut), series.over(next, &series.high));
        let split = prover.axiom(Axiom::Split { series: sum.clone(), after: cut.clone() })?;
        let split = prover.follows(&self.given, &sum.equals(&parts), &[split])?;
        let idea = prose!["The term changes its formula after ", k.equals(cut), ", so cut the range there."];
        self.by_way_of(prover, &sum, (idea, parts), split).map(Some)
    }

    /// The closed form of `sum`, which the lemma says is `parts`.
    fn by_way_of(
        &mut self,
        prover: &mut Prover,
        sum: &Term,
        (idea, parts): (Prose, Term),
        same: Lemma,
    ) -> Search<Term> {
        let shown = prover.display(&self.given, &sum.equals(&parts), std::slice::from_ref(&same));
        self.derivation.extend([Block::Paragraph(idea), shown]);
        let values = self.rewrite(prover, &parts)?;
        let closed = Self::simplify(prover, &self.given, &values)?;
        let lemmas = [
            same,
            prover.follows(&self.given, &parts.equals(&values), &self.lemmas)?,
            prover.follows(&self.given, &values.equals(&closed), &[])?,
        ];
        let links = vec![link(values), link(closed.clone())];
        let total = prover.calculation(&self.given, sum.clone(), links, &lemmas);
        self.derivation.extend([Block::Paragraph(prose!["Put the parts together."]), total]);
        self.lemmas = lemmas.into();
        Ok(closed)
    }

    /// One closed form where the condition holds, and one where it does not.
    pub(super) fn either(&mut self, prover: &mut Prover, sum: &Term, condition: Formula) -> Search<Term> {
        let mut values = Vec::new();
        for case in [condition.clone(), !condition.clone()] {
            let mut own = self.part(self.given.and(case.clone()));
            let value = own.rewrite(prover, sum)?;
            self.lemmas.push(prover.follows(&own.given, &sum.equals(&value), &own.lemmas)?);
            self.derivation.push(Block::section(prose!["Suppose that ", case, "."], own.derivation));
            values.push(value);
        }
        let (then, otherwise) = (values.remove(0), values.remove(0));
        Ok(match &then {
            _ if then == otherwise => then,
            Term::If(inner) if inner.otherwise == otherwise => {
                Term::conditional(condition.and(inner.condition.clone()), inner.then.clone(), otherwise)
            }
            _ => Term::conditional(condition, then, otherwise),
        })
    }

    /// The closed form by cases, unless the range is sure to end no earlier than just before its start.
    pub(super) fn if_improper(&mut self, prover: &mut Prover, series: &Series) -> Search<Option<Term>> {
        let (sum, length) = (Term::from(series.clone()), prover.poly(&(&series.high - &series.low + 1))?);
        let is_proper = piecewise::non_negative(prover, &length);
        if prover.holds(&self.given, &is_proper) {
            return Ok(None);
        }
        if self.given.conjuncts().contains(&!is_proper.clone()) {
            return Err(GaveUp::stuck("the range may be empty"));
        }
        self.either(prover, &sum, is_proper).map(Some)
    }
}
