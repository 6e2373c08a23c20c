//! Sums and products that are written with dots, such as `1 + 2 + ... + n`.

use super::resolve::{Resolved, Resolver};
use super::surface::{Expr, Shape};
use super::{Diagnostic, Term};

impl Expr<'_> {
    /// Whether this is an ellipsis, or a sum or product with one among its members.
    pub fn has_ellipsis(&self) -> bool {
        let is_ellipsis = |expr: &Expr| matches!(expr.shape, Shape::Ellipsis);
        match &self.shape {
            Shape::Sum(summands) => summands.iter().any(|summand| is_ellipsis(&summand.value)),
            Shape::Product(operands) => operands.iter().any(|operand| is_ellipsis(&operand.value)),
            _ => is_ellipsis(self),
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn elided(&mut self, expr: &Expr<'a>) -> Resolved<Term> {
        Err(Diagnostic::new("the dots cannot be filled in")
            .label(expr.span, "no pattern")
            .help("write it out as `sum(TERM, i = 1..n)`"))
    }
}
