use super::strategy::Solved;
use crate::{
    derivation::Derivation,
    kernel::Move,
    prover::{Context, Prover},
    syntax::Term,
};
pub(crate) fn strategy(_: &mut Prover, _: &Solved) -> Derivation {
    Vec::new()
}
pub(crate) fn opening(_: Context, _: &Solved, _: &[Term], _: Option<&Move>) -> Derivation {
    Vec::new()
}
