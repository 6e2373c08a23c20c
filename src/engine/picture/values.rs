//! The Grundy values of small heaps, by their proved closed form.

use itertools::Itertools;
use num_integer::Integer;

use crate::kernel::{Evaluator, Point, Rules};
use crate::logic::{Builtin, Formula, Name, Range, Term};

const SHORTEST: usize = 40;
/// A period that would take more heaps than this to show twice is not marked.
const LONGEST: usize = 240;
/// The most heaps in a row of the picture.
const COLUMNS: usize = 17;

/// The values of a game in one variable, from 0 upwards.
#[derive(Clone, Debug)]
pub(crate) struct Values {
    pub variable: Name,
    /// `None` where the statement speaks of no position.
    pub cells: Vec<Option<i64>>,
    /// The first of the periods.
    pub period: Option<std::ops::Range<usize>>,
}

impl Values {
    pub(super) fn new(
        evaluator: &mut Evaluator,
        rules: &Rules,
        at: &[Term],
        range: &Range,
        form: &Term,
    ) -> Option<Self> {
        let variable = &range.variables.iter().exactly_one().ok()?.name;
        let within = rules.is_position(at).and(range.formula());
        let mut cell = |n: usize| {
            let point = Point::from([(variable.clone(), (n as i64).into())]);
            match evaluator.holds(&within, &point).ok()? {
                true => evaluator.value(form, &point).ok()?.to_i64().map(Some),
                false => Some(None),
            }
        };
        let mut shape = Shape { last: 0, modulus: 1 };
        let is_periodic = shape.term(form).and_then(|()| shape.formula(&within)).is_some();
        let needed = Some(shape.last + 1 + 2 * shape.modulus).filter(|&needed| is_periodic && needed <= LONGEST);
        let mut cells: Vec<_> = (0..needed.unwrap_or(0).max(SHORTEST)).map(&mut cell).collect::<Option<_>>()?;
        let period = needed.map(|_| {
            let last_break = (0..=shape.last).rfind(|&n| cells[n] != cells[n + shape.modulus]);
            let start = last_break.map_or(0, |n| n + 1);
            start..start + shape.modulus
        });
        let period = period.filter(|period| cells[period.clone()].iter().any(Option::is_some));
        cells.truncate(cells.iter().rposition(Option::is_some)? + 1);
        Some(Self { variable: variable.clone(), cells, period })
    }

    /// How many heaps stand in a row, so that periods lie one under another where they can.
    pub fn columns(&self) -> usize {
        match self.period.as_ref().map(ExactSizeIterator::len) {
            Some(length @ 2..=COLUMNS) => length * (12 / length).max(1),
            Some(2..) => COLUMNS,
            _ => 10,
        }
    }

    /// "period 12 from n = 71"
    pub fn repetition(&self) -> Option<String> {
        self.period.as_ref().map(|period| format!("period {} from {} = {}", period.len(), self.variable, period.start))
    }

    pub(super) fn description(&self) -> String {
        let (variable, last, values) = (&self.variable, self.cells.len() - 1, self.cells.iter().flatten().join(", "));
        let period = self.repetition().map(|period| format!(" They have {period}.")).unwrap_or_default();
        format!("Up to {variable} = {last}, the Grundy values are {values}.{period}")
    }
}

/// Why a closed form is periodic: its variable is only divided by `modulus`, or compared with numbers up to `last`.
struct Shape {
    last: usize,
    modulus: usize,
}

fn small(term: &Term) -> Option<usize> {
    term.as_rational()?.to_i64()?.try_into().ok().filter(|&size| size <= LONGEST)
}

impl Shape {
    fn term(&mut self, term: &Term) -> Option<()> {
        match term {
            Term::Call(Builtin::Mod, x) if matches!(x[0], Term::Variable(_)) => {
                self.modulus = Some(self.modulus.lcm(&small(&x[1])?)).filter(|all| (1..=LONGEST).contains(all))?;
                Some(())
            }
            Term::If(choice) => {
                self.formula(&choice.condition)?;
                self.term(&choice.then).and_then(|()| self.term(&choice.otherwise))
            }
            Term::Variable(_) => None,
            _ => {
                let mut all = Some(());
                term.for_children(&mut |child| all = all.and_then(|()| self.term(child)));
                all
            }
        }
    }

    fn formula(&mut self, formula: &Formula) -> Option<()> {
        formula.literals().into_iter().try_for_each(|literal| match literal {
            Formula::Truth(_) | Formula::Is(Term::Variable(_), crate::logic::Property::Integer) => Some(()),
            Formula::Compare(Term::Variable(_), _, bound) | Formula::Compare(bound, _, Term::Variable(_)) => {
                small(bound).map(|bound| self.last = self.last.max(bound))
            }
            Formula::Compare(left, _, right) => self.term(left).and_then(|()| self.term(right)),
            _ => None,
        })
    }
}
