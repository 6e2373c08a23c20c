//! Terms and formulas in LaTeX, as a textbook sets them. Nothing beyond amsmath is needed.
//!
//! Brackets have fixed sizes rather than `\left` and `\right`, so a line may break inside them.

pub(crate) mod display;
mod document;
pub(crate) mod equations;
mod formulas;
mod letters;
mod math;
mod picture;
mod quantifiers;
mod runs;
mod tabular;
mod terms;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod web;

pub(crate) use document::{document, unprintable};
pub(crate) use math::Math;
pub(crate) use runs::{Run, runs};
