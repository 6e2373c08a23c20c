//! Exact numbers and polynomials.

/// Extends an operator on two references to owned operands.
macro_rules! owned_operator {
    ($type:ty, $trait:ident, $method:ident) => {
        impl $trait for $type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                $trait::$method(&self, &other)
            }
        }
        impl $trait<&$type> for $type {
            type Output = $type;
            fn $method(self, other: &$type) -> $type {
                $trait::$method(&self, other)
            }
        }
        impl $trait<$type> for &$type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                $trait::$method(self, &other)
            }
        }
    };
}

/// Every ring operator, from `+`, `*` and negation on references.
macro_rules! ring_operators {
    ($type:ty) => {
        impl Sub for &$type {
            type Output = $type;
            fn sub(self, other: Self) -> $type {
                Add::add(self, &-other)
            }
        }
        impl Neg for $type {
            type Output = $type;
            fn neg(self) -> $type {
                -&self
            }
        }
        owned_operator!($type, Add, add);
        owned_operator!($type, Sub, sub);
        owned_operator!($type, Mul, mul);
    };
}

mod dense;
mod factor;
mod interval;
pub(crate) mod linear;
mod number;
mod order;
mod poly;
mod quotient;
mod rational;
mod real_roots;
mod special;
#[cfg(test)]
mod tests;

pub(crate) use dense::Dense;
pub(crate) use factor::{Factor, Factored};
pub(crate) use interval::Interval;
pub(crate) use number::{Number, Surd};
pub(crate) use order::{Order, Ordered};
pub(crate) use poly::{Monomial, Poly, Var};
pub(crate) use quotient::Quotient;
pub(crate) use rational::{Rational, gcd, square_root};
pub(crate) use real_roots::{RealRoot, Univariate, simplest_between};
pub(crate) use special::{
    balanced, bernoulli_number, bernoulli_numbers, factorial, fibonacci_pair, power_mod, power_sum, product,
};
