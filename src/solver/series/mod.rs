//! Lemmas on sums and products with any term, each proved by induction on the upper bound.
//!
//! Each takes hypotheses `given`, which must make the bounds integers, and proves `given implies ...`.
//! A pointwise lemma speaks of the index of the first series, which `given` must not mention: see [`apart`].
//! Telescoping is [`Prover::telescope`]. [`term_by_term`] is the tactic that chooses among the lemmas.

mod align;
mod compare;
mod exchange;
mod products;

use itertools::{Itertools, izip};

pub(crate) use align::plus_first;
pub(crate) use compare::{prove, term_by_term};
pub(crate) use exchange::Exchange;

use super::{GaveUp, Lemma, Prover, Search};
use crate::kernel::{Axiom, Node, Prop};
use crate::logic::{Fold, Formula, Series, Term, fresh_name};

/// The hypotheses, with an index that runs from the lower bound to `beyond` past the upper.
pub(crate) fn within(given: &Formula, series: &Series, beyond: i64) -> Formula {
    let k = Term::from(&series.index);
    Formula::all([given.clone(), k.integer(), k.at_least(&series.low), k.at_most(&series.high + beyond)])
}

/// The same series, with an index that is free neither in it nor in `given`.
pub(crate) fn apart(given: &Formula, series: &Series) -> Series {
    let index = fresh_name(&series.index, &given.and(Term::from(series.clone()).integer()).free_variables());
    Series { body: series.at(&index), index, ..series.clone() }
}

/// The same terms, with the index raised by `by`.
pub(crate) fn shifted(series: &Series, by: &Term) -> Series {
    let series = apart(&by.integer(), series);
    let body = series.at(Term::from(&series.index) - by);
    Series { body, low: &series.low + by, high: &series.high + by, ..series }
}

/// The same terms, from last to first.
pub(crate) fn reversed(series: &Series) -> Series {
    let series = apart(&Formula::Truth(true), series);
    Series { body: series.at(&series.low + &series.high - &series.index), ..series }
}

type Relation<'a> = &'a dyn Fn(&[Term]) -> Formula;

/// A series cut off at the index, and the term that it gains there.
struct Growth {
    fold: Fold,
    partial: Term,
    term: Term,
    /// They show that, and that the series is empty below the lower bound.
    lemmas: Vec<Lemma>,
}

fn equal(sides: &[Term]) -> Formula {
    sides[0].equals(&sides[1])
}

/// A term that the axiom on sums and products of integers does not look into.
fn whole(term: Term) -> Term {
    Term::Div(term.into(), Term::from(1).into())
}

impl Prover<'_> {
    /// What holds between the terms of series over one range holds between the series, if it holds of
    /// empty series and survives adding (or multiplying): equality, weak order, divisibility, congruence.
    /// Order between products must say that the smaller is not negative; congruence, that both are integers.
    pub fn termwise(
        &mut self,
        given: &Formula,
        series: &[Series],
        relation: Relation,
        pointwise: &[Lemma],
    ) -> Search<Lemma> {
        let growths = self.growths(&series[0], series)?;
        let [before, terms] = Growth::parts(&growths, &series[0]);
        let closure = self.closure(&series.iter().map(|x| x.fold).collect_vec(), relation, &before, &terms)?;
        self.in_step(given, &series[0], &growths, relation, closure, pointwise)
    }

    /// Like `termwise`, for a property of c1 S1 + c2 S2 + ..., where the S are sums over one range.
    /// With the property of being 0 and no pointwise lemma, this is linearity.
    pub fn linear(
        &mut self,
        given: &Formula,
        parts: &[(Term, Series)],
        property: &dyn Fn(&Term) -> Formula,
        pointwise: &[Lemma],
    ) -> Search<Lemma> {
        let series = parts.iter().map(|(_, series)| series.clone()).collect_vec();
        let total = |values: &[Term]| Term::add_all(parts.iter().zip(values).map(|((c, _), value)| c * value));
        let growths = self.growths(&series[0], &series)?;
        let [before, terms] = Growth::parts(&growths, &series[0]);
        let closure = self.closure(&[Fold::Sum], &|x| property(&x[0]), &[total(&before)], &[total(&terms)])?;
        self.in_step(given, &series[0], &growths, &|values| property(&total(values)), closure, pointwise)
    }

    /// The series equals `shifted(series, by)`, for an integer `by`.
    pub fn shift(&mut self, given: &Formula, series: &Series, by: &Term) -> Search<Lemma> {
        let (range, moved) = (apart(&given.and(by.integer()), series), shifted(series, by));
        let partial = moved.over(&moved.low, by + &range.index);
        let lemmas = vec![self.axiom(Axiom::Unfold(partial.clone()))?];
        self.same_growth(given, &range, Growth { fold: range.fold, partial, term: range.body.clone(), lemmas })
    }

    /// The series equals `reversed(series)`.
    pub fn reverse(&mut self, given: &Formula, series: &Series) -> Search<Lemma> {
        let range = apart(given, series);
        let tail = Series { low: &range.low + &range.high - &range.index, ..reversed(series) };
        let lemmas = vec![self.peel_first(&tail)?, self.axiom(Axiom::Unfold(tail.clone().into()))?];
        self.same_growth(
            given,
            &range,
            Growth { fold: range.fold, partial: tail.into(), term: range.body.clone(), lemmas },
        )
    }

    /// Between integer bounds, a series that is not empty is its first term and the rest.
    pub fn peel_first(&mut self, series: &Series) -> Search<Lemma> {
        let (Series { fold, low, high, .. }, all) = (series, Term::from(series.clone()));
        let lemmas = [
            self.axiom(Axiom::Split { series: all.clone(), after: low.clone() })?,
            self.axiom(Axiom::Unfold(series.over(low, low)))?,
            self.axiom(Axiom::Unfold(series.over(low, low - 1)))?,
        ];
        let peeled = all.equals(fold.join(series.at(low), series.over(low + 1, high)));
        self.prove(&Formula::all([low.integer(), high.integer(), high.at_least(low)]).implies(peeled), &lemmas)
    }

    /// Two series over one range are equal if the lemmas show that their terms are.
    pub fn same_terms(&mut self, given: &Formula, a: &Series, b: &Series, pointwise: &[Lemma]) -> Search<Lemma> {
        self.opaque_first(|this| this.termwise(given, &[a.clone(), b.clone()], &equal, pointwise))
    }

    /// `left = right` implies that `formula` says the same of both.
    pub fn rewrite(&mut self, left: &Term, right: &Term, formula: impl Fn(&Term) -> Formula) -> Search<Lemma> {
        let variable = fresh_name("t", &formula(left).and(right.integer()).free_variables());
        let formula = formula(&Term::from(&variable));
        self.axiom(Axiom::Congruence { formula, variable, left: left.clone(), right: right.clone() })
    }

    fn growths(&mut self, range: &Series, series: &[Series]) -> Search<Vec<Growth>> {
        let growth = |series: &Series| {
            let partial = series.over(&range.low, &range.index);
            let lemmas = vec![self.axiom(Axiom::Unfold(partial.clone()))?];
            Ok(Growth { fold: series.fold, partial, term: series.at(&range.index), lemmas })
        };
        series.iter().map(growth).collect()
    }

    fn same_growth(&mut self, given: &Formula, series: &Series, other: Growth) -> Search<Lemma> {
        let mut growths = self.growths(series, std::slice::from_ref(series))?;
        growths.push(other);
        let [before, terms] = Growth::parts(&growths, series);
        let closure = self.closure(&[series.fold; 2], &equal, &before, &terms)?;
        self.in_step(given, series, &growths, &equal, closure, &[])
    }

    /// If the relation holds of `a` and of `b`, it holds of their sums or products.
    /// It is proved of variables, so that the search does not look into the terms.
    fn closure(&mut self, folds: &[Fold], relation: Relation, a: &[Term], b: &[Term]) -> Search<Lemma> {
        let fold = folds[0];
        let mut taken = relation(a).and(relation(b)).free_variables();
        let mut fresh = |_| {
            let name = fresh_name("x", &taken);
            taken.insert(name.clone());
            name
        };
        let names = a.iter().chain(b).map(&mut fresh).collect_vec();
        let variables = names.iter().map(Term::from).collect_vec();
        let (x, y) = variables.split_at(a.len());
        let (of_x, of_y) = (self.normaliser.prop(&relation(x))?, self.normaliser.prop(&relation(y))?);
        let mut hints = Vec::new();
        for (p, q) in self.integers(of_x).into_iter().zip(self.integers(of_y)) {
            hints.push(self.axiom(Axiom::Integer(fold.join(p.clone(), q.clone())))?);
            if let (Fold::Product, [_, x], [y, _]) = (fold, x, y) {
                hints.push(self.axiom(Axiom::Integer(p * y + x * q))?);
            }
        }
        if let (Fold::Product, [_, _], [Formula::Compare(..), _]) = (fold, x, &relation(x).conjuncts()[..]) {
            // The factors are raised one at a time.
            for (small, large) in [(0, 1), (1, 0)] {
                for (pair, other) in [(x, &y[small]), (y, &x[large])] {
                    let (a, b) = (&pair[small], &pair[large]);
                    hints.push(
                        self.prove(&a.at_most(b).and(other.at_least(0)).implies((a * other).at_most(b * other)), &[])?,
                    );
                }
            }
        }
        let joined = izip!(folds, x, y).map(|(fold, x, y)| fold.join(x.clone(), y.clone())).collect_vec();
        if folds.iter().any(|other| *other != fold) {
            // A sum beside a product stands in an exponent.
            let mut powers = Vec::new();
            relation(x).walk(&mut |part| {
                powers.extend(if let Term::Pow(c, e) = part { Some([c, e].map(|x| (**x).clone())) } else { None })
            });
            let later = names.iter().cloned().zip(y.iter().cloned()).collect();
            for [base, exponent] in powers {
                hints.push(
                    self.fact("exponent-sum", [("x", base), ("b", exponent.substitute(&later)), ("a", exponent)])?,
                );
            }
        }
        let rule = self.prove(&relation(x).and(relation(y)).implies(relation(&joined)), &hints)?;
        self.instance(&rule, &names.into_iter().zip(a.iter().chain(b).cloned()).collect())
    }

    /// What a proposition says is an integer.
    fn integers(&self, prop: Prop) -> Vec<Term> {
        match self.normaliser.node(prop) {
            Node::And(parts) => parts.iter().flat_map(|&part| self.integers(part)).collect(),
            Node::Integer(poly) => vec![whole(self.term(poly))],
            _ => Vec::new(),
        }
    }

    /// The relation at `values`, where `scope` makes them equal to others of which `lemmas` show it.
    fn transfer(
        &mut self,
        scope: &Formula,
        relation: Relation,
        [values, others]: [&[Term]; 2],
        mut lemmas: Vec<Lemma>,
    ) -> Search<Lemma> {
        for (place, (value, other)) in values.iter().zip(others).enumerate() {
            let with = |x: &Term| relation(&[&others[..place], std::slice::from_ref(x), &values[place + 1..]].concat());
            lemmas.push(self.rewrite(value, other, with)?);
        }
        self.prove(&scope.implies(relation(values)), &lemmas)
    }

    /// The induction behind every lemma here: the series grow together as the index runs through `range`.
    fn in_step(
        &mut self,
        given: &Formula,
        range: &Series,
        growths: &[Growth],
        relation: Relation,
        closure: Lemma,
        pointwise: &[Lemma],
    ) -> Search<Lemma> {
        let Series { index, low, high, .. } = range;
        if given.mentions(index) {
            return Err(GaveUp::Stuck(format!("the index {index} has a second meaning")));
        }
        let (m, inside) = (Term::from(index), within(given, range, 0));
        let below = Formula::all([given.clone(), m.integer(), m.below(low)]);
        let bounds = self.prove(&given.implies(low.integer().and(high.integer())), &[])?;
        let partials = growths.iter().map(|growth| growth.partial.clone()).collect_vec();
        let [before, terms] = Growth::parts(growths, range);
        let units = growths.iter().map(|growth| growth.fold.unit()).collect_vec();
        let joined =
            izip!(growths, &before, &terms).map(|(growth, x, y)| growth.fold.join(x.clone(), y.clone())).collect_vec();

        let mut base = vec![self.prove(&given.implies(relation(&units)), &[])?];
        let mut step = vec![self.prove(&inside.implies(relation(&terms)), pointwise)?, closure];
        for (Growth { fold, partial, lemmas, .. }, joined) in growths.iter().zip(&joined) {
            let lemmas = [&lemmas[..], std::slice::from_ref(&bounds)].concat();
            base.push(self.prove(&below.implies(partial.equals(fold.unit())), &lemmas)?);
            step.push(self.prove(&inside.implies(partial.equals(joined)), &lemmas)?);
        }
        let earlier = Formula::all([(&m - 1).integer(), (&m - low).natural(), (&m - 1).at_most(high)]);
        let lemmas = [
            self.transfer(&below, relation, [&partials, &units], base)?,
            self.transfer(&inside.and(relation(&before)), relation, [&partials, &joined], step)?,
            self.prove(&inside.implies(earlier), std::slice::from_ref(&bounds))?,
        ];
        let statement = Formula::all([given.clone(), m.integer(), m.at_most(high)]).implies(relation(&partials));
        let general = self.descend(&statement, &(&m - low + 1), &[[(index.clone(), &m - 1)].into()], &lemmas)?;
        let last = self.at(&general, index, high)?;
        self.prove(&given.implies(relation(&partials).replace(index, high)), &[last, bounds])
    }
}

impl Growth {
    /// Each series one step earlier, and each new term.
    fn parts(growths: &[Self], range: &Series) -> [Vec<Term>; 2] {
        let earlier = |growth: &Self| growth.partial.replace(&range.index, Term::from(&range.index) - 1);
        [growths.iter().map(earlier).collect(), growths.iter().map(|growth| growth.term.clone()).collect()]
    }
}
