//! Exchanges the order of a double sum or product, over a rectangle or a triangle.

use super::{Growth, apart, within};
use crate::kernel::Axiom;
use crate::logic::{Fold, Formula, Series, Term};
use crate::solver::{Lemma, Prover, Search};

pub(crate) struct Exchange {
    from: Series,
    /// The inner series as written, and once it has taken in the factors beside it.
    own: Series,
    inner: Series,
    pub to: Series,
}

/// The series that is the term of a product, or a factor of the term of a sum.
fn inner_series(fold: Fold, term: &Term) -> Option<Series> {
    match (term, fold) {
        (Term::Series(series), _) if series.fold == fold => Some((**series).clone()),
        (Term::Mul(factors), Fold::Sum) => factors.iter().find_map(|factor| inner_series(fold, factor)),
        (Term::Div(inner, _) | Term::Neg(inner), Fold::Sum) => inner_series(fold, inner),
        _ => None,
    }
}

impl Exchange {
    /// The index of `from` must be apart from `given`.
    pub fn of(prover: &mut Prover, given: &Formula, from: &Series) -> Search<Option<Self>> {
        let Some(own) = inner_series(from.fold, &from.body) else { return Ok(None) };
        let inner = apart(&within(given, from, 0).and(from.body.integer()), &own);
        let inner = Series { body: from.body.swap(&own.clone().into(), &inner.body), ..inner };
        let (i, j) = (Term::from(&from.index), Term::from(&inner.index));
        let (mut across, mut along) = (inner.clone(), Series { body: inner.body.clone(), ..from.clone() });
        let [above, below] = [prover.expanded(&(&inner.low - &i))?, prover.expanded(&(&inner.high - &i))?];
        match [&inner.low, &inner.high, &above, &below].map(|bound| bound.mentions(&from.index)) {
            [false, false, ..] => {}
            [true, false, false, _] => {
                (across.low, along.high) = (prover.expanded(&(&from.low + &above))?, prover.expanded(&(j - above))?);
            }
            [false, true, _, false] => {
                (across.high, along.low) = (prover.expanded(&(&from.high + &below))?, prover.expanded(&(j - below))?);
            }
            _ => return Ok(None),
        }
        Ok(Some(Self { from: from.clone(), own, inner, to: Series { body: along.into(), ..across } }))
    }

    pub fn idea(&self) -> &'static str {
        match self.from.fold {
            Fold::Sum => "Exchange the order of summation:",
            Fold::Product => "Exchange the order of multiplication:",
        }
    }

    pub fn prove(&self, prover: &mut Prover, given: &Formula) -> Search<Lemma> {
        let Self { from, own, inner, to } = self;
        let (nested, mut lemmas) = (Series { body: inner.clone().into(), ..from.clone() }, Vec::new());
        let factor = from.body.swap(&own.clone().into(), &1.into());
        if !factor.is_one() {
            let parts = [(1.into(), inner.clone()), (-factor, own.clone())];
            let taken_in = prover.linear(&within(given, from, 0), &parts, &|x| x.equals(0), &[])?;
            lemmas.push(prover.same_terms(given, from, &nested, &[taken_in])?);
        }
        let (rows, columns) = if inner.low.mentions(&from.index) { (&nested, to) } else { (to, &nested) };
        lemmas.push(by_columns(prover, given, rows, columns)?);
        prover.prove(&given.implies(Term::from(from.clone()).equals(to.clone())), &lemmas)
    }
}

/// The rows, which all end at one place, make the same as the columns: each new column lengthens the rows that reach it.
fn by_columns(prover: &mut Prover, given: &Formula, rows: &Series, columns: &Series) -> Search<Lemma> {
    let (Term::Series(row), Term::Series(column)) = (&rows.body, &columns.body) else {
        return Err(super::compare::stuck());
    };
    let (fold, j, is_triangle) = (rows.fold, Term::from(&columns.index), row.low.mentions(&rows.index));
    let range = match is_triangle {
        true => Series { low: row.low.replace(&rows.index, &rows.low), ..columns.clone() },
        false => columns.clone(),
    };
    let cut = |last: &Term| Series { body: row.over(&row.low, last), high: column.high.clone(), ..rows.clone() };
    let unfolded = [prover.axiom(Axiom::Unfold(row.over(&row.low, &j)))?];
    let below = Formula::all([given.clone(), j.integer(), j.below(&range.low)]);
    let (inside, partial) = (within(given, &range, 0), Term::from(cut(&j)));
    let parts = [cut(&j), cut(&(&j - 1)), (**column).clone()];
    let mut lemmas = vec![
        prover.termwise(&below, &parts[..1], &|x| x[0].equals(fold.unit()), &unfolded)?,
        prover.termwise(&inside, &parts, &|x| x[0].equals(fold.join(x[1].clone(), x[2].clone())), &unfolded)?,
    ];
    if is_triangle {
        let earlier = partial.replace(&columns.index, &j - 1);
        lemmas.push(prover.prove(&inside.implies(Term::from(parts[1].clone()).equals(earlier)), &[])?);
    }
    let lemma = prover.same_growth(given, &range, Growth { fold, partial, term: range.body.clone(), lemmas })?;
    // A triangle may have been written with an empty row or column.
    prover.prove(&given.implies(Term::from(rows.clone()).equals(columns.clone())), &[lemma])
}
