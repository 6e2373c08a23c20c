//! Exact linear programming by Dutertre and de Moura's simplex, with each monomial as an unknown.
//! Bounds can be added and withdrawn, and an infeasible system yields its Farkas multipliers.

use rustc_hash::FxHashMap;

use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::{Budget, Limit, Sign, Signed};

/// `real + slack * δ`, for a positive δ as small as need be: it makes strict bounds closed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Value {
    real: Number,
    slack: Number,
}

impl Value {
    fn zero() -> Self {
        Self { real: Number::zero(), slack: Number::zero() }
    }

    fn plus(&self, factor: &Number, other: &Self) -> Self {
        Self { real: &self.real + factor * &other.real, slack: &self.slack + factor * &other.slack }
    }
}

/// How much of the constraint with this label an absurd combination takes.
#[derive(Clone, Debug)]
pub(in crate::solver) struct Weight {
    pub label: usize,
    pub factor: Number,
}

#[derive(Clone, Debug)]
struct Bound {
    value: Value,
    /// The multiple of a constraint that equals the distance inward from the bound.
    weight: Weight,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
enum Seat {
    Row(usize),
    Column(usize),
}

struct Unknown {
    value: Value,
    bounds: [Option<Bound>; 2],
    seat: Seat,
}

struct Row {
    unknown: usize,
    /// By column; missing entries at the end are zero.
    entries: Vec<Number>,
}

struct Change {
    unknown: usize,
    side: Side,
    old: Option<Bound>,
}

#[derive(Default)]
pub(in crate::solver) struct Simplex {
    unknowns: Vec<Unknown>,
    /// The unknown of each linear form with leading coefficient 1.
    forms: FxHashMap<Poly, usize>,
    monomials: FxHashMap<Monomial, usize>,
    rows: Vec<Row>,
    columns: Vec<usize>,
    changes: Vec<Change>,
    /// The steps of arithmetic that have not been paid for yet.
    owed: u64,
}

pub(in crate::solver) type Absurdity = Vec<Weight>;

/// A value for each monomial.
#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct Model(pub FxHashMap<Monomial, Number>);

impl Model {
    /// The product of the values of the monomial's atoms.
    pub fn product(&self, monomial: &Monomial) -> Number {
        let power = |&(var, k)| self.0.get(&Monomial::power(var, 1)).map_or(Number::zero(), |x: &Number| x.pow(k));
        monomial.powers().iter().map(power).fold(Number::one(), |a, b| a * b)
    }

    pub fn value(&self, poly: &Poly) -> Number {
        let term = |(monomial, c): &(Monomial, Number)| {
            self.0.get(monomial).map_or_else(|| c * self.product(monomial), |x| c * x)
        };
        poly.terms().iter().map(term).fold(Number::zero(), |a, b| a + b)
    }

    pub fn satisfies(&self, constraint: &Signed) -> bool {
        !Signed { poly: self.value(&constraint.poly).into(), sign: constraint.sign }.is_absurd()
    }
}

impl Simplex {
    fn add_unknown(&mut self, seat: Seat, value: Value) -> usize {
        self.unknowns.push(Unknown { value, bounds: [None, None], seat });
        self.unknowns.len() - 1
    }

    fn monomial(&mut self, monomial: &Monomial) -> usize {
        if let Some(&unknown) = self.monomials.get(monomial) {
            return unknown;
        }
        let unknown = self.add_unknown(Seat::Column(self.columns.len()), Value::zero());
        self.columns.push(unknown);
        self.monomials.insert(monomial.clone(), unknown);
        unknown
    }

    fn form(&mut self, form: Poly) -> usize {
        if let [(monomial, _)] = form.terms() {
            return self.monomial(monomial);
        }
        if let Some(&unknown) = self.forms.get(&form) {
            return unknown;
        }
        let parts: Vec<_> = form.terms().iter().map(|(monomial, c)| (self.monomial(monomial), c)).collect();
        let (mut entries, mut value) = (vec![Number::zero(); self.columns.len()], Value::zero());
        for (part, c) in parts {
            value = value.plus(c, &self.unknowns[part].value);
            match self.unknowns[part].seat {
                Seat::Column(column) => entries[column] = &entries[column] + c,
                Seat::Row(row) => self.owed += add_multiple(&mut entries, c, &self.rows[row].entries),
            }
        }
        let unknown = self.add_unknown(Seat::Row(self.rows.len()), value);
        self.rows.push(Row { unknown, entries });
        self.forms.insert(form, unknown);
        unknown
    }

    /// Adds a constraint that is not constant and whose sign is zero, positive or non-negative.
    pub fn assert(&mut self, constraint: &Signed, label: usize) -> Result<(), Absurdity> {
        let constant = constraint.poly.constant_term();
        let scale = constraint.poly.leading_coefficient().inverse();
        let unknown = self.form((&constraint.poly - Poly::from(constant.clone())).scale(&scale));
        let real = -(constant * &scale);
        for (side, factor, inward) in [(Side::Lower, scale.clone(), 1), (Side::Upper, -scale, -1)] {
            if constraint.sign == Sign::Zero || factor.sign().is_gt() {
                let slack = Number::from(if constraint.sign == Sign::Positive { inward } else { 0 });
                self.bound(
                    unknown,
                    side,
                    Bound { value: Value { real: real.clone(), slack }, weight: Weight { label, factor } },
                )?;
            }
        }
        Ok(())
    }

    fn bound(&mut self, unknown: usize, side: Side, bound: Bound) -> Result<(), Absurdity> {
        let outside = |value: &Value| if side == Side::Lower { *value < bound.value } else { *value > bound.value };
        let Unknown { bounds, value, seat } = &self.unknowns[unknown];
        if bounds[side as usize].as_ref().is_some_and(|old| !outside(&old.value)) {
            return Ok(());
        }
        if let Some(opposite) = bounds[1 - side as usize].as_ref().filter(|opposite| outside(&opposite.value)) {
            return Err(vec![bound.weight, opposite.weight.clone()]);
        }
        if let Seat::Column(column) = *seat
            && outside(value)
        {
            self.shift(column, &bound.value.plus(&(-1).into(), value));
        }
        let old = self.unknowns[unknown].bounds[side as usize].replace(bound);
        self.changes.push(Change { unknown, side, old });
        Ok(())
    }

    fn shift(&mut self, column: usize, change: &Value) {
        let moved = &mut self.unknowns[self.columns[column]].value;
        *moved = moved.plus(&Number::one(), change);
        for row in &self.rows {
            if let Some(entry) = row.entries.get(column).filter(|entry| !entry.is_zero()) {
                self.unknowns[row.unknown].value = self.unknowns[row.unknown].value.plus(entry, change);
            }
        }
    }

    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for Change { unknown, side, old } in self.changes.drain(mark..).rev() {
            self.unknowns[unknown].bounds[side as usize] = old;
        }
    }

    /// The bound that an unknown has passed.
    fn violated(&self, unknown: usize) -> Option<(Side, &Bound)> {
        let Unknown { value, bounds: [lower, upper], .. } = &self.unknowns[unknown];
        let low = lower.as_ref().filter(|bound| *value < bound.value).map(|bound| (Side::Lower, bound));
        low.or(upper.as_ref().filter(|bound| *value > bound.value).map(|bound| (Side::Upper, bound)))
    }

    /// Pivots by Bland's rule until every bound is met, or one row shows that they cannot be.
    pub fn solve(&mut self, budget: &mut Budget) -> Result<Option<Absurdity>, Limit> {
        loop {
            budget.spend(self.rows.len() as u64 + 1 + std::mem::take(&mut self.owed))?;
            let failing = (0..self.rows.len()).filter_map(|row| Some((row, self.violated(self.rows[row].unknown)?)));
            let Some((row, (side, bound))) = failing.min_by_key(|(row, _)| self.rows[*row].unknown) else {
                return Ok(None);
            };
            let mut absurdity = vec![bound.weight.clone()];
            let mut entering: Option<usize> = None;
            for (column, entry) in self.rows[row].entries.iter().enumerate().filter(|(_, entry)| !entry.is_zero()) {
                let unknown = &self.unknowns[self.columns[column]];
                let rises = entry.sign().is_gt() == (side == Side::Lower);
                match unknown.bounds[usize::from(rises)].as_ref().filter(|limit| limit.value == unknown.value) {
                    Some(Bound { weight, .. }) => {
                        absurdity.push(Weight { label: weight.label, factor: &weight.factor * entry.abs() })
                    }
                    None if entering.is_some_and(|best| self.columns[best] < self.columns[column]) => {}
                    None => entering = Some(column),
                }
            }
            let Some(column) = entering else { return Ok(Some(absurdity)) };
            let gap = bound.value.plus(&(-1).into(), &self.unknowns[self.rows[row].unknown].value);
            budget.spend((self.rows.len() * self.columns.len()) as u64 / 2)?;
            self.shift(column, &Value::zero().plus(&self.rows[row].entries[column].inverse(), &gap));
            self.pivot(row, column);
        }
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let mut entries = std::mem::take(&mut self.rows[row].entries);
        let scale = -std::mem::replace(&mut entries[column], (-1).into()).inverse();
        entries.iter_mut().for_each(|entry| *entry = &*entry * &scale);
        for other in &mut self.rows {
            if let Some(entry) = other.entries.get_mut(column).filter(|entry| !entry.is_zero()) {
                let factor = std::mem::replace(entry, Number::zero());
                self.owed += add_multiple(&mut other.entries, &factor, &entries);
            }
        }
        self.rows[row].entries = entries;
        std::mem::swap(&mut self.rows[row].unknown, &mut self.columns[column]);
        self.unknowns[self.rows[row].unknown].seat = Seat::Row(row);
        self.unknowns[self.columns[column]].seat = Seat::Column(column);
    }

    /// Whether the present solution, with δ infinitesimal, breaks a linear constraint.
    pub fn breaks(&self, constraint: &Signed) -> bool {
        let mut total = Value { real: constraint.poly.constant_term(), slack: Number::zero() };
        for (monomial, c) in constraint.poly.terms().iter().filter(|(monomial, _)| monomial.degree() > 0) {
            let Some(&unknown) = self.monomials.get(monomial) else { return true };
            total = total.plus(c, &self.unknowns[unknown].value);
        }
        let decisive = if total.real.is_zero() { total.slack } else { total.real };
        Signed { poly: decisive.into(), sign: constraint.sign }.is_absurd()
    }

    /// The value that the bounds on a monomial leave it, if they leave only one.
    pub fn fixed(&self, monomial: &Monomial) -> Option<&Number> {
        let [Some(lower), Some(upper)] = &self.unknowns[*self.monomials.get(monomial)?].bounds else { return None };
        (lower.value == upper.value).then_some(&lower.value.real)
    }

    /// The lower bound that has been put on a monomial itself.
    pub fn least(&self, monomial: &Monomial) -> Option<&Number> {
        Some(&self.unknowns[*self.monomials.get(monomial)?].bounds[0].as_ref()?.value.real)
    }

    /// The present solution, with a δ small enough for every bound.
    pub fn model(&self) -> Model {
        let mut delta = Number::one();
        for Unknown { value, bounds, .. } in &self.unknowns {
            for bound in bounds.iter().flatten() {
                let gap = value.plus(&(-1).into(), &bound.value);
                while !gap.real.is_zero() && (&gap.real + &gap.slack * &delta).sign() != gap.real.sign() {
                    delta = delta / Number::from(4);
                }
            }
        }
        let value = |unknown: usize| &self.unknowns[unknown].value.real + &self.unknowns[unknown].value.slack * &delta;
        Model(self.monomials.iter().map(|(monomial, &unknown)| (monomial.clone(), value(unknown))).collect())
    }
}

/// Returns the steps that it took. A fraction costs its gcds, and far more once it outgrows a word.
fn add_multiple(target: &mut Vec<Number>, factor: &Number, source: &[Number]) -> u64 {
    let mut steps = 0;
    if target.len() < source.len() {
        target.resize(source.len(), Number::zero());
    }
    for (entry, addend) in target.iter_mut().zip(source).filter(|(_, addend)| !addend.is_zero()) {
        *entry = &*entry + factor * addend;
        steps += match entry.bits() {
            bits @ ..64 => 6 + bits,
            bits => 4 * bits + bits * bits / 256,
        };
    }
    steps
}
