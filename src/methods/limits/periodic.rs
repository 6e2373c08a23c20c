//! A series whose term depends on the remainder of its index is summed in groups.

use itertools::Itertools;

use super::laws::Convergent;
use super::{End, Found, Need, Study, Told, stuck};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Series, Term};
use crate::solver::Search;
use crate::solver::tidy::plain;
use crate::solver::working::{Block, prose};

const MAX_PERIOD: i64 = 6;
/// The indices at which a pattern is read off, to be proved afterwards.
const SAMPLES: [i64; 7] = [0, 1, 2, 3, 4, 5, 37];

fn is_stepped(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Floor | Builtin::Ceil | Builtin::Mod, _) | Term::If(_))
}

fn abs(term: Term) -> Term {
    Term::call(Builtin::Abs, [term])
}

impl Study<'_, '_> {
    /// The term with each floor, remainder, sign and choice replaced by what it seems to be. `guesses` gains the equations.
    fn settled(&mut self, term: &Term, guesses: &mut Vec<Formula>) -> Term {
        let (term, n) = (term.map_children(&mut |child| self.settled(child, guesses)), self.tail.index.clone());
        let is_sign = matches!(&term, Term::Pow(base, _) if base.as_rational() == Some((-1).into()));
        let guess = match &term {
            _ if !self.varies(&term) || !(is_sign || is_stepped(&term)) => None,
            Term::If(choice) => {
                let truth =
                    SAMPLES.iter().map(|&i| self.prover.truth(&choice.condition.replace(&n, i))).all_equal_value();
                truth.ok().flatten().map(|holds| if holds { &choice.then } else { &choice.otherwise }.clone())
            }
            _ => {
                let line = term.replace(&n, 0) + (term.replace(&n, 1) - term.replace(&n, 0)) * &n;
                let fits = SAMPLES.iter().all(|&i| self.prover.truth(&term.equals(&line).replace(&n, i)) == Some(true));
                fits.then(|| self.prover.expanded(&line).ok()).flatten()
            }
        };
        guesses.extend(guess.iter().map(|guess| term.equals(guess)));
        guess.unwrap_or(term)
    }

    /// A sequence tends to the limit that it has along each class of remainders, which are given in order.
    fn interleaved(&mut self, term: &Term, classes: Vec<Convergent>) -> Search<Found> {
        let (m, n, index, value) =
            (classes.len() as i64, self.tail.n(), self.tail.index.clone(), classes[0].value.clone());
        let (mut total, q) = (self.convergent(&0.into())?, Term::call(Builtin::Floor, [&n / m]));
        let mut cases = Vec::new();
        for class in classes {
            let distance = abs(&class.term - &value);
            self.memo.insert((class.term.clone(), Need::Value), Some(class.found()));
            let distance = self.convergent(&distance)?;
            let Term::Call(_, gap) = distance.term.replace(&index, &q) else { return Err(stuck()) };
            cases.push(self.prover.law([&gap[0]], |[x]| abs(x).at_least(0))?);
            total = self.plus(total, distance)?;
        }
        let bound = total.term.replace(&index, &q);
        let is_near = |at: &Term| abs(term.replace(&index, at) - &value).at_most(&bound);
        let places = (0..m).map(|r| &q * m + r).collect_vec();
        cases.push(self.prover.prove(&n.integer().implies(Formula::any(places.iter().map(|x| n.equals(x)))), &[])?);
        for place in &places {
            cases.push(self.prover.rewrite(&n, place, is_near)?);
        }
        let lemmas = [
            total.lemma,
            self.end_of(&q, Need::Value)?.lemma,
            self.late(&q.integer())?.lemma,
            self.law("subsequence", &[("a", &total.term), ("b", &q)])?,
            self.by_logic(&is_near(&n), &[], &cases)?.lemma,
            self.law("squeeze", &[("a", term), ("b", &bound), ("x", &value)])?,
        ];
        self.found(term, End::Value(value), &lemmas)
    }
}

pub(super) fn by_groups(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let (series, n, index) = (study.as_sum(term)?, study.tail.n(), study.tail.index.clone());
    let is_uneven = |x: &Term| x.contains(|part| is_stepped(part) && part.mentions(&index));
    if !is_uneven(&series.at(&n)) {
        return Err(stuck());
    }
    let place = |m: i64, r: i64| Term::from(m) * &n + r;
    let mut periods = (2..=MAX_PERIOD).filter_map(|m| {
        let mut guesses = Vec::new();
        let terms = (0..m).map(|r| plain(&study.settled(&series.at(place(m, r)), &mut guesses))).collect_vec();
        (!terms.iter().any(is_uneven)).then_some((m, terms, guesses))
    });
    let (m, terms, guesses) = periods.next().ok_or_else(stuck)?;
    let first = (study.whole_number(&series.low)? + m - 1).div_euclid(m).max(0);
    let (group, scope) = (Term::add_all(terms.clone()), study.tail.beyond(first, &[]));
    let grouped = Term::from(Series { low: first.into(), ..study.with_term(&series, &group) });
    study.value_of(&grouped)?;
    let hints: Vec<_> = guesses.iter().map(|guess| study.termwise(&scope, guess, &[])).try_collect()?;
    let own = (0..m).map(|r| series.at(place(m, r))).collect_vec();
    let lemmas: Vec<_> =
        own.iter().zip(&terms).map(|(a, b)| study.termwise(&scope, &a.equals(b), &hints)).try_collect()?;
    let mut partial = term.replace(&index, place(m, m - 1));
    let (constant, rewritten) = study.regrouped(&partial, &grouped, first, &lemmas)?;
    let limit = study.weighted_limit(&constant, &[(1.into(), grouped.clone())])?;
    let Found { end: End::Value(value), lemma, .. } = study.through(&partial, &rewritten, limit.found())? else {
        return Err(stuck());
    };
    let mut classes = vec![Convergent { term: partial.clone(), value: value.clone(), lemma }];
    for r in (1..m).rev() {
        let (shorter, last) = (term.replace(&index, place(m, r - 1)), study.convergent(&-terms[r as usize].clone())?);
        let rest = study.plus(classes[0].clone(), last)?;
        let known = [study.prover.axiom(Axiom::Unfold(partial))?, lemmas[r as usize].clone()];
        let lemma = study.prover.by_logic(&scope.implies(shorter.equals(&rest.term)), &known)?;
        let equal = study.tail.late(study.prover, &shorter.equals(&rest.term), &first.into(), &[], &lemma)?;
        let lemma = study.same(&shorter, &rest.term.clone(), rest.found(), &equal)?.lemma;
        classes.insert(0, Convergent { term: shorter.clone(), value: value.clone(), lemma });
        partial = shorter;
    }
    let found = study.interleaved(term, classes)?;
    study.tell(term, found, |study| {
        let lead = format!("Take the terms {m} at a time:");
        let before = [
            study.show_rewritten(&lead, &term.replace(&index, place(m, m - 1)), &rewritten),
            study.each(&[grouped])?,
            vec![Block::section(prose!["The terms of an unfinished group tend to 0."], study.each(&terms[1..])?)],
        ];
        Ok(Told { before: before.concat(), reason: prose!["So all the partial sums have that limit, and "] })
    })
}
