//! Claims about whole numbers.

pub(crate) mod divisibility;
pub(crate) mod valuations;
