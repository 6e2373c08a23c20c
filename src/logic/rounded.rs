//! A term `to N digits`. To the kernel it is floor(10^N x + 1/2)/10^N.

use super::{Builtin, Term};
use crate::algebra::Rational;

pub(crate) struct Rounded {
    pub term: Term,
    /// After the point.
    pub places: u32,
}

impl Rounded {
    pub const MAX_PLACES: u32 = 1000;

    /// No user can write `bounded`, so it tells this from the same floor spelt out.
    pub fn meaning(&self) -> Term {
        let (ten, places) = (Term::from(10), Term::from(i64::from(self.places)));
        let scaled = Term::Mul([Term::Pow(ten.clone().into(), places.clone().into()), self.term.clone()].into());
        Term::call(Builtin::Floor, [scaled + Term::from(1) / 2]) / ten.pow(places.bounded_below(0))
    }

    /// The inverse of `meaning`.
    pub fn of(whole: &Term) -> Option<Self> {
        let Term::Div(floor, _) = whole else { return None };
        let Term::Call(Builtin::Floor, inner) = &**floor else { return None };
        let Term::Add(parts) = &inner[0] else { return None };
        let Term::Mul(factors) = &parts[0] else { return None };
        let [Term::Pow(_, places), term] = &factors[..] else { return None };
        let places = u32::try_from(places.as_rational()?.to_i64()?).ok().filter(|&n| n <= Self::MAX_PLACES)?;
        Some(Self { term: term.clone(), places }).filter(|rounded| rounded.meaning() == *whole)
    }

    /// As in "to 3 digits".
    pub fn precision(&self) -> String {
        format!("to {} digit{}", self.places, if self.places == 1 { "" } else { "s" })
    }

    /// The value of `meaning`, with its trailing zeros.
    pub fn digits(&self, value: &Term) -> Option<String> {
        let (value, places) = (value.as_rational()?, self.places as usize);
        let scaled = (value.abs() * Rational::from(10).pow(self.places)).to_integer()?.to_string();
        let padded = "0".repeat((places + 1).saturating_sub(scaled.len())) + &scaled;
        let (whole, fraction) = padded.split_at(padded.len() - places);
        Some(
            [if value.sign().is_lt() { "-" } else { "" }, whole, if places == 0 { "" } else { "." }, fraction].concat(),
        )
    }
}
