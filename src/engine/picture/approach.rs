//! The first terms of a sequence, or the first partial sums, beside their limit.

use std::f64::consts;

use super::{Scale, approximate};
use crate::kernel::{Evaluator, Point};
use crate::logic::{Analytic, Builtin, Fold, Name, Term};

const TERMS: i64 = 20;

#[derive(Clone, Debug)]
pub(crate) struct Approach {
    pub index: Name,
    pub term: Term,
    /// Each index with the value there.
    pub points: Vec<[f64; 2]>,
    /// If it is finite and known.
    pub limit: Option<(Term, f64)>,
    pub across: Scale,
    pub up: Scale,
}

impl Approach {
    pub(super) fn new(evaluator: &mut Evaluator, sequence: &Analytic, limit: Option<&Term>) -> Option<Self> {
        let mut points = Vec::new();
        if let Some(series) = sequence.series() {
            let (low, is_sum) = (series.low.as_rational()?.to_i64()?, series.fold == Fold::Sum);
            let mut total = if is_sum { 0.0 } else { 1.0 };
            for k in low..low.checked_add(TERMS)? {
                let term = height(evaluator, &series.at(k))?;
                total = if is_sum { total + term } else { total * term };
                points.push([k as f64, total]);
            }
        } else {
            points.extend((1..=TERMS).filter_map(|n| Some([n as f64, height(evaluator, &sequence.at(n))?])));
        }
        if points.len() < TERMS as usize / 2 || points.iter().any(|[_, y]| !y.is_finite() || y.abs() > 1e300) {
            return None;
        }
        let limit = limit.and_then(|limit| Some((limit.clone(), height(evaluator, limit)?)));
        let across = Scale::over(points.iter().map(|point| point[0]), true)?;
        let up = Scale::over(points.iter().map(|point| point[1]).chain(limit.iter().map(|limit| limit.1)), false)?;
        Some(Self { index: sequence.index.clone(), term: sequence.body.clone(), points, limit, across, up })
    }

    pub(super) fn description(&self) -> String {
        let Self { index, term, points, limit, .. } = self;
        let (first, last) = (points[0][0], points[points.len() - 1][0]);
        let limit = limit.as_ref().map(|(limit, _)| format!(", and their limit {limit}")).unwrap_or_default();
        format!("The values of {term} from {index} = {first} to {last}{limit}.")
    }
}

/// Where a term with no variable is drawn. Floating point takes over only where there is no exact value.
fn height(evaluator: &mut Evaluator, term: &Term) -> Option<f64> {
    if let Ok(exact) = evaluator.value(term, &Point::new()) {
        return approximate(&exact);
    }
    let mut of = |part: &Term| height(evaluator, part);
    let rough = match term {
        Term::Add(parts) => parts.iter().map(of).sum::<Option<f64>>()?,
        Term::Mul(parts) => parts.iter().map(of).product::<Option<f64>>()?,
        Term::Neg(size) => -of(size)?,
        Term::Div(above, below) => of(above)? / of(below)?,
        Term::Pow(base, exponent) => of(base)?.powf(of(exponent)?),
        Term::Call(Builtin::E, _) => consts::E,
        Term::Call(Builtin::Pi, _) => consts::PI,
        Term::Call(Builtin::Exp, x) => of(&x[0])?.exp(),
        Term::Call(Builtin::Ln, x) => of(&x[0])?.ln(),
        Term::Call(Builtin::Sqrt, x) => of(&x[0])?.sqrt(),
        Term::Call(Builtin::Abs, x) => of(&x[0])?.abs(),
        Term::Call(Builtin::Root, x) => of(&x[1])?.powf(of(&x[0])?.recip()),
        Term::Call(Builtin::Log, x) => of(&x[1])?.log(of(&x[0])?),
        _ => return None,
    };
    (rough.abs() < 1e300).then_some(rough)
}
