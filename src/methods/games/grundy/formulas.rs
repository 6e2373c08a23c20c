//! Grundy values in closed form.

use super::Valued;
use super::laws::Laws;
use super::tables::Tables;
use crate::logic::{Formula, Name, Term};
use crate::solver::{GaveUp, Prover, Search};

pub(super) fn find(_: &mut Prover, _: &Laws, _: &Tables, _: &Name, _: &[Option<i64>]) -> Search<Valued> {
    Err(GaveUp::stuck("no formula was found"))
}

pub(super) fn certify(_: &mut Prover, _: &Laws, _: &Tables, _: &Name, _: &Formula, _: &Term) -> Search<Valued> {
    Err(GaveUp::stuck("the formula was not proved"))
}
