//! The trusted checker.

mod certificate;

pub(crate) use certificate::*;
