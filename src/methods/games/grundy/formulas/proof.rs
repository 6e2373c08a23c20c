//! A formula gives the Grundy values if it is natural, no move keeps it, and a move reaches each smaller value.

use itertools::Itertools;

use super::induction::Hypothesis;
use super::inverse::gaps;
use super::obligations::settle;
use super::sample::{Row, Sample};
use super::witness::{self, Case, Wish};
use super::{Scope, Valued, explain, symmetry};
use crate::kernel::{Evaluator, Law, Transition};
use crate::logic::{Builtin, Formula, Name, Position, Term};
use crate::methods::games::amounts;
use crate::solver::working::Derivation;
use crate::solver::{GaveUp, Lemma, Prover, Search, letter};

/// The moves are tried on about so many pairs of a position and a smaller value.
const PAIRS: usize = 160;

/// The formula is the xor of one or more of these, and each move changes just one.
pub(super) struct Summand {
    pub term: Term,
    pub natural: Lemma,
    pub changes: Vec<Change>,
    /// How to lower it to any natural number.
    pub cases: Vec<Case>,
}

/// That the moves of a family change a summand.
pub(super) struct Change {
    pub family: usize,
    pub lemma: Lemma,
    pub working: Derivation,
    /// That the summand is natural at each part.
    pub hints: Vec<Lemma>,
}

fn failing<T>(outcome: Search<T>, what: &str) -> Search<T> {
    outcome.map_err(|why| {
        if let GaveUp::Stuck(_) = why { GaveUp::Stuck(format!("it was not shown that {what}")) } else { why }
    })
}

/// The terms of an xor with the families that change each, or else the whole formula with them all.
fn separate(prover: &mut Prover, scope: &Scope, formula: &Term) -> Search<Vec<(Term, Vec<usize>)>> {
    let whole = vec![(formula.clone(), (0..scope.rules.moves.len()).collect())];
    let mut terms = vec![(formula.clone(), Vec::new())];
    while let Term::Call(Builtin::Xor, pair) = terms[0].0.clone() {
        terms.splice(..1, pair.iter().map(|term| (term.clone(), Vec::new())));
    }
    for (family, Transition { target, .. }) in scope.rules.moves.iter().enumerate() {
        let mut count = 0;
        for (term, families) in &mut terms {
            let [after] = &scope.values(term, target)[..] else { return Ok(whole) };
            if prover.poly(after)? != prover.poly(term)? {
                families.push(family);
                count += 1;
            }
        }
        if count != 1 {
            return Ok(whole);
        }
    }
    Ok(terms)
}

/// That `formula` says the same of the xor of either list, if their terms are equal.
fn rewrite(prover: &mut Prover, old: &[Term], new: &[Term], formula: impl Fn(Term) -> Formula) -> Search<Vec<Lemma>> {
    let step = |place: usize| {
        let with = |x: &Term| formula(Term::xor_all(new[..place].iter().chain([x]).chain(&old[place + 1..]).cloned()));
        prover.rewrite(&old[place], &new[place], with)
    };
    (0..old.len()).map(step).collect()
}

struct Certifier<'a> {
    scope: &'a Scope<'a>,
    formula: &'a Term,
    /// Stands for a smaller value.
    value: Name,
    summands: Vec<Summand>,
}

pub(super) fn prove(
    prover: &mut Prover,
    evaluator: &mut Evaluator,
    scope: &Scope,
    sample: &Sample,
    formula: &Term,
) -> Search<Valued> {
    let mut this = Certifier { scope, formula, value: scope.fresh("v"), summands: Vec::new() };
    for (term, families) in separate(prover, scope, formula)? {
        let (natural, _) = failing(settle(prover, &scope.inside, &term.natural(), &[]), "this is a natural number")?;
        let changes = families.into_iter().map(|family| this.change(prover, &term, &natural, family)).try_collect();
        let changes: Vec<_> = failing(changes, "no move keeps this value")?;
        let cases = failing(this.cases(prover, evaluator, sample, &term, &changes), "a move has each smaller value")?;
        this.summands.push(Summand { term, natural, changes, cases });
    }
    let claim = scope.own().equals(formula);
    let lemma = scope.induct(prover, &claim, |prover, hypothesis| this.step(prover, hypothesis))?;
    let working = prover.working(|prover| {
        let mut blocks = explain::values(prover, evaluator, scope, sample, formula, &this.value, &this.summands)?;
        blocks.extend(prover.power_laws_behind(&lemma));
        Ok(blocks)
    });
    Ok(Valued { game: scope.game.clone(), region: scope.region.clone(), formula: formula.clone(), lemma, working })
}

impl Certifier<'_> {
    /// That the value is a natural number below `term`.
    fn below(&self, term: &Term) -> Formula {
        Term::from(&self.value).natural().and(Term::from(&self.value).below(term))
    }

    fn terms(&self) -> Vec<Term> {
        self.summands.iter().map(|summand| summand.term.clone()).collect()
    }

    fn change(&self, prover: &mut Prover, term: &Term, natural: &Lemma, family: usize) -> Search<Change> {
        let (scope, mut hints) = (self.scope, Vec::new());
        let Transition { legal, target } = &scope.rules.moves[family];
        let moving = scope.inside.and(legal.clone());
        for (part, value) in scope.parts(target).iter().zip(scope.values(term, target)) {
            let lemmas = [prover.instance(natural, &scope.rules.at(&part.coordinates))?, scope.stays[family].clone()];
            hints.push(prover.by_logic(&moving.implies(value.natural()), &lemmas)?);
        }
        let amounts = amounts::from_rules(prover, scope.game, &term.equals(0), family)?;
        let known = hints.iter().cloned().chain(amounts.iter().map(|amount| amount.lemma.clone())).collect_vec();
        let (lemma, working) =
            settle(prover, &moving, &Term::xor_all(scope.values(term, target)).differs_from(term), &known)?;
        amounts.iter().for_each(|amount| prover.show(&amount.lemma));
        let working = amounts.into_iter().map(|amount| amount.working).chain(working).collect();
        Ok(Change { family, lemma, working, hints })
    }

    fn cases(
        &self,
        prover: &mut Prover,
        evaluator: &mut Evaluator,
        sample: &Sample,
        term: &Term,
        changes: &[Change],
    ) -> Search<Vec<Case>> {
        let (scope, value, mut wishes) = (self.scope, Term::from(&self.value), Vec::new());
        for Change { family, hints, .. } in changes {
            let choices =
                scope.rules.game.moves[*family].choices.variables.iter().map(|x| x.name.clone()).collect_vec();
            let step = scope.rules.moves[*family].clone();
            let (values, mut likely) = (scope.values(term, &step.target), Vec::new());
            for part in &values {
                likely.extend(gaps(prover, part, &value, &choices)?);
            }
            likely.extend(symmetry::differences(&scope.parts(&step.target)));
            let aim = Term::xor_all(values).equals(&value);
            wishes.push(Wish { family: *family, choices, step, aim, gaps: likely, hints: hints.clone() });
        }
        let smaller = |row| (0..Row::evaluate(row, evaluator, term).unwrap_or(0)).map(move |value| (row, value));
        let pairs = sample.rows.iter().flat_map(smaller).collect_vec();
        // All the least, where the exceptions lie, and an irregular spread of the rest.
        let share = (2 * pairs.len()).div_ceil(PAIRS) as u64;
        let is_kept = |place: usize| {
            place < PAIRS / 2 || ((place as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40).is_multiple_of(share)
        };
        let points = pairs.iter().enumerate().filter(|(place, _)| is_kept(*place)).map(|(_, (row, value))| {
            row.point.clone().into_iter().chain([(self.value.clone(), (*value).into())]).collect()
        });
        let mut pool = vec![value.equals(0), value.equals(1), value.equals(term - 1)];
        term.walk(&mut |part| match part {
            Term::If(choice) => {
                let own = choice.condition.literals().into_iter().cloned();
                let names = choice.condition.free_variables();
                let of_value = |literal: Formula| {
                    [literal.substitute(&names.iter().map(|x| (x.clone(), value.clone())).collect()), literal]
                };
                pool.extend(own.flat_map(of_value));
            }
            Term::Call(Builtin::Mod, _) => pool.push(value.below(part)),
            _ => {}
        });
        pool.extend(scope.rules.coordinates().into_iter().flat_map(|x| [value.equals(&x), value.below(x)]));
        witness::cases(prover, &scope.inside.and(self.below(term)), &wishes, &points.collect_vec(), &pool)
    }

    /// That a family's moves change the whole formula, as they change the summand at `place`.
    fn avoided(&self, prover: &mut Prover, place: usize, change: &Change) -> Search<Vec<Lemma>> {
        let (terms, mut lemmas) = (self.terms(), vec![change.lemma.clone()]);
        if terms.len() > 1 {
            let mut values = terms.clone();
            values.extend(self.scope.values(&terms[place], &self.scope.rules.moves[change.family].target));
            let letters = (0..values.len()).map(|place| Term::from(&letter(place))).collect_vec();
            let (before, new) = (&letters[..terms.len()], &letters[terms.len()]);
            let after = Term::xor_all(
                before.iter().enumerate().map(|(other, x)| if other == place { new } else { x }).cloned(),
            );
            let given = Formula::all(letters.iter().map(Term::natural)).and(new.differs_from(&before[place]));
            let law = given.implies(after.differs_from(Term::xor_all(before.to_vec())));
            lemmas.push(prover.law_in_letters(&law, &values.iter().collect_vec())?);
            lemmas.extend(self.summands.iter().map(|summand| summand.natural.clone()).chain(change.hints.clone()));
        }
        Ok(lemmas)
    }

    fn step(&self, prover: &mut Prover, Hypothesis { given, parts }: &Hypothesis) -> Search<Lemma> {
        let (scope, own, terms, value) = (self.scope, self.scope.own(), self.terms(), Term::from(&self.value));
        let (mut missed, mut lowered) = (Vec::new(), Vec::new());
        for (place, summand) in self.summands.iter().enumerate() {
            let with = |x: &Term| Term::xor_all(terms[..place].iter().chain([x]).chain(&terms[place + 1..]).cloned());
            let (smaller, claim) = (given.and(self.below(&summand.term)), with(&value).differs_from(&own));
            let mut by_case = vec![None; summand.cases.len()];
            for change in &summand.changes {
                let (family, Transition { legal, target }) = (change.family, &scope.rules.moves[change.family]);
                let (moving, values) = (given.and(legal.clone()), scope.values(self.formula, target));
                let actual = scope.parts(target).iter().map(Position::grundy).collect_vec();
                let mut lemmas = rewrite(prover, &actual, &values, |x| x.equals(self.formula))?;
                lemmas.extend(self.avoided(prover, place, change)?.into_iter().chain([parts[family].clone()]));
                let differs = Term::xor_all(actual.clone()).differs_from(self.formula);
                missed.push((family, prover.by_logic(&moving.implies(differs), &lemmas)?));

                let mut lemmas = rewrite(prover, &actual, &values, |x| x.equals(&own))?;
                lemmas.extend([
                    scope.laws.cite(prover, Law::Avoid { game: scope.game.clone(), family })?,
                    parts[family].clone(),
                ]);
                let other = prover.by_logic(&moving.implies(Term::xor_all(values).differs_from(&own)), &lemmas)?;
                for (case, slot) in
                    summand.cases.iter().zip(&mut by_case).filter(|(case, _)| case.chosen.family == family)
                {
                    let names = scope.rules.game.moves[family].choices.variables.iter().map(|x| x.name.clone());
                    let there = prover.instance(&other, &names.zip(case.chosen.choices.iter().cloned()).collect())?;
                    let reached = Term::xor_all(scope.values(&summand.term, &case.target));
                    let lemmas =
                        [&[there, prover.rewrite(&reached, &value, |x| with(x).equals(&own))?], &case.lemmas[..]]
                            .concat();
                    *slot = Some(prover.by_logic(&given.and(case.given.clone()).implies(claim.clone()), &lemmas)?);
                }
            }
            lowered.push(witness::exhaust(
                prover,
                &smaller,
                &claim,
                &summand.cases,
                by_case.into_iter().flatten().collect(),
            )?);
        }
        let missed = (0..parts.len()).flat_map(|family| missed.iter().filter(move |(other, _)| *other == family));
        let missed = missed.map(|(_, lemma)| lemma.clone()).collect_vec();
        let [natural, none_smaller] = self.combined(prover, given, lowered)?;
        let lemmas = [
            natural,
            prover.at(&none_smaller, &self.value, &own)?,
            scope.at_most(prover, given, self.formula, &missed)?,
            scope.laws.cite(prover, Law::Natural(scope.game.clone()))?,
            prover.law([&own, self.formula], |[a, b]| a.at_most(&b).and(a.at_least(&b)).implies(a.equals(b)))?,
        ];
        prover.by_logic(&given.implies(own.equals(self.formula)), &lemmas)
    }

    /// That the formula is natural, and that no smaller natural number is the Grundy value. `lowered` says the latter of
    /// what comes from lowering each summand, and every smaller number comes so.
    fn combined(&self, prover: &mut Prover, given: &Formula, lowered: Vec<Lemma>) -> Search<[Lemma; 2]> {
        let (own, terms, value) = (self.scope.own(), self.terms(), Term::from(&self.value));
        let xor = |a: &Term, b: &Term| Term::xor_all([a.clone(), b.clone()]);
        let (mut natural, mut so_far) = (self.summands[0].natural.clone(), lowered[0].clone());
        for (place, Summand { term: b, natural: is_natural, .. }) in self.summands.iter().enumerate().skip(1) {
            let a = Term::xor_all(terms[..place].to_vec());
            let is_own = |x: &Term| Term::xor_all([x].into_iter().chain(&terms[place + 1..]).cloned()).equals(&own);
            let cancels = prover.law([&a, b, &value], |[a, b, v]| {
                let (p, q) = (xor(&v, &b), xor(&v, &a));
                let undone = [p.natural(), q.natural(), xor(&p, &b).equals(&v), xor(&a, &q).equals(&v)];
                Formula::all([a.natural(), b.natural(), v.natural()]).implies(Formula::all(undone))
            })?;
            let naturals = [natural, is_natural.clone(), prover.fact("xor", [("a", a.clone()), ("b", b.clone())])?];
            let mut lemmas = vec![
                cancels,
                prover.fact("xor-lowers", [("a", a.clone()), ("b", b.clone()), ("v", value.clone())])?,
                prover.at(&so_far, &self.value, xor(&value, b))?,
                prover.at(&lowered[place], &self.value, xor(&value, &a))?,
                prover.rewrite(&xor(&xor(&value, b), b), &value, is_own)?,
                prover.rewrite(&xor(&a, &xor(&value, &a)), &value, is_own)?,
            ];
            lemmas.extend(naturals.clone());
            so_far = prover.by_logic(&given.and(self.below(&xor(&a, b))).implies(!is_own(&value)), &lemmas)?;
            natural = prover.by_logic(&self.scope.inside.implies(xor(&a, b).natural()), &naturals)?;
        }
        Ok([natural, so_far])
    }
}
