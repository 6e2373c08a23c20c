//! Grundy values that are periodic from some heap on.

use super::Valued;
use super::laws::Laws;
use super::tables::Tables;
use crate::logic::Name;
use crate::solver::{GaveUp, Prover, Search};

pub(super) fn find(_: &mut Prover, _: &Laws, _: &Tables, _: &Name) -> Search<Valued> {
    Err(GaveUp::stuck("no period was found"))
}
