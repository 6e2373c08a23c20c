//! The columns that one thread carries from row to row.
//!
//! Column m holds the coefficient of n^(k + 1 - m). The columns 2, 4, 6, ... go in groups, one
//! to a lane, and the groups are dealt to the threads in turn.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_traits::One;

use super::denominators::Denominators;
use super::lanes::{LANES, Lanes, PlaceValues, Ratios, Scratch};
use super::sheet::{Label, Sheet};
use crate::algebra::Rational;
use crate::tables::residue::{Difference, Residue};

/// What all threads read.
pub(super) struct Plan {
    pub rows: RangeInclusive<u32>,
    pub threads: usize,
    bernoulli: Vec<Rational>,
    /// For 0, 1, 2, ...
    labels: Vec<Label>,
    /// The difference x^j - (x - 1)^j at the point of the check, for each power j.
    differences: Vec<Residue>,
    places: PlaceValues,
}

impl Plan {
    /// `bernoulli` runs from B(0) to the last row.
    pub fn new(rows: RangeInclusive<u32>, threads: usize, bernoulli: Vec<Rational>) -> Self {
        let top = rows.end() + 1;
        let powers = Residue::POINT.powers().zip((Residue::POINT - Residue::ONE).powers());
        Self {
            rows,
            threads,
            bernoulli,
            labels: (0..=top).map(Label::new).collect(),
            differences: powers.map(|(here, before)| here - before).take(top as usize + 1).collect(),
            // No numerator is as large as (k + 1)^(k + 1).
            places: PlaceValues::new((top * (top.ilog10() + 1)) as usize),
        }
    }
}

/// Sixteen columns, without their signs.
#[derive(Default)]
struct Group {
    numerators: Lanes,
    denominators: Lanes,
}

impl Group {
    fn set(&mut self, lane: usize, value: &Rational) {
        self.numerators.set(lane, &value.numerator().magnitude().to_string());
        self.denominators.set(lane, &value.denominator().to_string());
    }

    /// Prints the first lanes, which hold these columns of row `k`, and adds them to the check.
    #[inline(always)]
    fn print(
        &self,
        plan: &Plan,
        k: u32,
        columns: impl Iterator<Item = u32>,
        scratch: &mut [Scratch; 2],
        sheet: &mut Sheet,
    ) {
        let [first, second] = scratch;
        let spelled = [&self.numerators.spell(first), &self.denominators.spell(second)];
        let (above, below) = (self.numerators.residues(&plan.places), self.denominators.residues(&plan.places));
        for (lane, m) in (0..LANES).zip(columns) {
            let (power, negative) = ((k + 1 - m) as usize, m > 0 && m.is_multiple_of(4));
            sheet.print([&plan.labels[k as usize], &plan.labels[power]], negative, spelled, lane);
            let size = above[lane] * plan.differences[power];
            let numerator = if negative { -size } else { size };
            sheet.difference = sheet.difference + Difference { numerator, denominator: below[lane] };
        }
    }
}

pub(super) struct Share<'a> {
    plan: &'a Plan,
    thread: usize,
    groups: Vec<Group>,
    denominators: Denominators,
    scratch: [Scratch; 2],
}

impl<'a> Share<'a> {
    /// Starts at the row k before the first, from Bernoulli's formula B(m) C(k, m - 1)/m. A column
    /// that has not begun waits at its row m - 1, where the binomial is 1.
    pub fn new(plan: &'a Plan, thread: usize) -> Self {
        let (k, last) = (plan.rows.start().saturating_sub(1), *plan.rows.end());
        let (mut groups, mut binomial) = (Vec::new(), BigInt::one());
        for m in 2..=last {
            if m <= k + 1 {
                binomial = binomial * (k + 2 - m) / (m - 1);
            }
            let place = m as usize / 2 - 1;
            if m.is_multiple_of(2) && place / LANES % plan.threads == thread {
                let index = place / LANES / plan.threads;
                groups.resize_with(index + 1, Group::default);
                groups[index]
                    .set(place % LANES, &(&plan.bernoulli[m as usize] * Rational::new(binomial.clone(), m.into())));
            }
        }
        Self { plan, thread, groups, denominators: Denominators::new(k, last), scratch: Default::default() }
    }

    /// Moves on to row `k`, which must be the next, and prints it over what `sheet` held.
    pub fn print(&mut self, k: u32, sheet: &mut Sheet) {
        sheet.clear();
        if self.thread == 0 {
            let mut leading = Group::default();
            leading.set(0, &Rational::from(i64::from(k) + 1).inverse());
            leading.set(1, &Rational::from(2).inverse());
            leading.print(self.plan, k, 0..=k.min(1), &mut self.scratch, sheet);
        }
        pulp::Arch::new().dispatch(PrintGroups { share: self, k, sheet });
        sheet.end_block();
    }

    #[inline(always)]
    fn print_groups<S: pulp::Simd>(&mut self, k: u32, sheet: &mut Sheet) {
        let Plan { threads, .. } = *self.plan;
        let begun = (k as usize / 2).div_ceil(LANES);
        let changes = self.denominators.advance(k);
        for (group, index) in self.groups.iter_mut().zip((self.thread..begun).step_by(threads)) {
            let first = 2 * (index * LANES + 1) as u32;
            let columns = (first..k + 1).step_by(2);
            let (mut above, below) = (Ratios::ONE, &changes[index]);
            for (lane, m) in (0..LANES).zip(columns.clone()) {
                (above.times[lane], above.over[lane]) = (k / below.over[lane], (k + 1 - m) / below.times[lane]);
            }
            group.numerators.scale::<S>(&above);
            group.denominators.scale::<S>(below);
            if threads > 1 && index >= threads {
                sheet.end_block();
            }
            group.print(self.plan, k, columns, &mut self.scratch, sheet);
        }
    }
}

/// A call of [`Share::print_groups`], compiled for each set of vector instructions.
struct PrintGroups<'a, 'b> {
    share: &'a mut Share<'b>,
    k: u32,
    sheet: &'a mut Sheet,
}

impl pulp::WithSimd for PrintGroups<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        self.share.print_groups::<S>(self.k, self.sheet);
    }
}
