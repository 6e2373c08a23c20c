//! Corrections that keep the range and one side of the claim.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;

use super::sample::Sample;
use crate::algebra::{self, Ordered, Rational};
use crate::kernel::Goal;
use crate::logic::{Formula, Property, Relation, Term};
use crate::solver::Prover;

/// A side with more parts than this has too many possible slips to try.
const LARGEST_SIDE: usize = 80;

/// An equation, as the side that the exercise is about and the answer given for it.
struct Equation<'a> {
    subject: &'a Term,
    answer: &'a Term,
    is_reversed: bool,
}

/// How far a side is from being an answer: a sum most, then a sequence, then a built-in function.
fn openness(side: &Term) -> [bool; 3] {
    [
        side.contains(|term| matches!(term, Term::Series(_))),
        side.contains(|term| matches!(term, Term::Apply(_))),
        matches!(side, Term::Call(..)),
    ]
}

impl<'a> Equation<'a> {
    fn of(goal: &'a Goal) -> Option<Self> {
        let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return None };
        let is_reversed = openness(right) > openness(left);
        let (subject, answer) = if is_reversed { (right, left) } else { (left, right) };
        Some(Self { subject, answer, is_reversed })
    }

    /// `None` if the equation would say nothing.
    fn answered(&self, answer: Term) -> Option<Formula> {
        let is_trivial = answer == *self.subject;
        (!is_trivial).then(|| if self.is_reversed { answer.equals(self.subject) } else { self.subject.equals(answer) })
    }
}

fn size(term: &Term) -> usize {
    let mut count = 0;
    term.walk(&mut |_| count += 1);
    count
}

/// One sign, one numeral or one index is wrong, or the whole answer is for a neighbouring n.
pub(super) fn one_slip(sample: &mut Sample) -> Vec<Goal> {
    let Some(equation) = Equation::of(sample.goal) else { return Vec::new() };
    let answer = equation.answer;
    if size(answer) > LARGEST_SIDE || answer.free_variables().is_empty() {
        return Vec::new();
    }
    let names = answer.free_variables();
    let mut prover = Prover::new(sample.context);
    let shifts = names.iter().cartesian_product([1, -1, 2, -2]).map(|(n, by)| answer.replace(n, Term::from(n) + by));
    let mut answers = shifts
        .chain(slips(answer))
        .chain([-answer.clone()])
        .map(|answer| prover.collect_brackets(&answer))
        .ordered_by(size);
    let found = answers.find(|answer| sample.fits(&equation.subject.equals(answer)));
    found.and_then(|answer| equation.answered(answer)).map(|claim| sample.with_claim(claim)).into_iter().collect()
}

/// Every term that differs from this one by one slip of the pen.
fn slips(term: &Term) -> Vec<Term> {
    let mut variants = match term {
        Term::Number(x) if x.is_integer() => {
            let near = [x + Rational::ONE, x - Rational::ONE];
            near.into_iter().filter(|x| *x > Rational::ONE).map(Term::from).collect()
        }
        Term::Neg(inner) => vec![(**inner).clone()],
        Term::Series(_) | Term::If(_) => return Vec::new(),
        _ => Vec::new(),
    };
    let mut children = Vec::new();
    term.for_children(&mut |child| children.push(child));
    for (place, &child) in children.iter().enumerate() {
        let mut changes = slips(child);
        match term {
            Term::Add(_) if child.as_rational().is_some() => {
                let value = child.as_rational().into_iter().flat_map(|x| [-&x, &x + Rational::ONE, x - Rational::ONE]);
                changes = value.map(Term::from).collect();
            }
            Term::Add(_) => changes.push(-child.clone()),
            Term::Call(..) | Term::Apply(_) | Term::Pow(..)
                if !child.free_variables().is_empty() && (place == 1 || !matches!(term, Term::Pow(..))) =>
            {
                changes.extend([1, -1, 2, -2].map(|by| child + by));
            }
            _ => {}
        }
        variants.extend(changes.into_iter().map(|change| {
            let mut places = 0..;
            match term.map_children(&mut |old| if places.next() == Some(place) { change.clone() } else { old.clone() })
            {
                Term::Add(parts) => Term::add_all(parts.iter().cloned()),
                changed => changed,
            }
        }));
    }
    variants
}

/// Keeps the side of an equation that is to be summed, and puts its closed form on the other.
pub(super) fn closed_form(sample: &mut Sample) -> Vec<Goal> {
    let Some(equation) = Equation::of(sample.goal) else { return Vec::new() };
    let (context, subject, range) = (sample.context, equation.subject, &sample.goal.range);
    // A built-in is already a closed form, and multiplying it out corrects nothing.
    if openness(subject)[..2] == [false; 2] && subject.contains(|term| matches!(term, Term::Call(..))) {
        return Vec::new();
    }
    let form = context.simplify(subject, range).ok();
    form.and_then(|form| equation.answered(form)).map(|claim| sample.with_claim(claim)).into_iter().collect()
}

/// A polynomial was multiplied out wrongly.
pub(super) fn expansion(sample: &mut Sample) -> Vec<Goal> {
    let Some(equation) = Equation::of(sample.goal) else { return Vec::new() };
    let is_opaque = |part: &Term| match part {
        Term::Pow(_, exponent) => !matches!(**exponent, Term::Number(_)),
        _ => matches!(part, Term::Call(..) | Term::Apply(_) | Term::Series(_) | Term::Div(..)),
    };
    let expanded =
        (!equation.subject.contains(is_opaque)).then(|| Prover::new(sample.context).expanded(equation.subject));
    let expanded = expanded.and_then(Result::ok).filter(|term| size(term) <= LARGEST_SIDE);
    sample.fitting(expanded.and_then(|answer| equation.answered(answer)))
}

/// The answer is out by a constant term or a constant factor.
pub(super) fn fitted_constant(sample: &mut Sample) -> Vec<Goal> {
    let Some(equation) = Equation::of(sample.goal) else { return Vec::new() };
    let (subject, answer) = (equation.subject, equation.answer);
    let gap = sample.values(&(subject - answer)).flatten().next().map(|gap| answer + &gap);
    let ratio = sample.values(&(subject / answer)).flatten().find(|x| !x.is_zero()).map(|x| Term::from(&x) * answer);
    let mut prover = Prover::new(sample.context);
    let answers = gap.into_iter().chain(ratio).map(|answer| prover.collect_brackets(&answer));
    sample.fitting(answers.filter_map(|answer| equation.answered(answer)))
}

/// The largest modulus that works, or else the remainder that is always left.
pub(super) fn modulus(sample: &mut Sample) -> Vec<Goal> {
    let claim = &sample.goal.claim;
    let (multiple, left, modulus) = match claim {
        Formula::Divides(divisor, multiple) => (multiple.clone(), multiple, divisor),
        Formula::Congruent { left, right, modulus } => (left - right, left, modulus),
        Formula::Is(x, Property::Odd) => return sample.fitting([Formula::Is(x.clone(), Property::Even)]),
        Formula::Is(x, Property::Even) => return sample.fitting([Formula::Is(x.clone(), Property::Odd)]),
        _ => return Vec::new(),
    };
    let stated = modulus.as_rational().and_then(|m| m.to_integer()).filter(|m| *m > 1.into());
    let (Some(stated), false) = (stated, multiple.free_variables().is_empty()) else { return Vec::new() };
    let values = sample.values(&multiple).map_while(|value| value?.to_integer());
    let common = values.fold(BigInt::ZERO, |common, value| algebra::gcd(&common, &value));
    let largest = (common > 1.into()).then(|| match claim {
        Formula::Congruent { left, right, .. } => {
            Formula::Congruent { left: left.clone(), right: right.clone(), modulus: common.into() }
        }
        _ => Formula::Divides(common.into(), multiple),
    });
    let first = sample.values(left).next().flatten().and_then(|value| value.to_integer());
    let remainder = first.map(|value| Formula::Congruent {
        left: left.clone(),
        right: value.mod_floor(&stated).into(),
        modulus: modulus.clone(),
    });
    sample.fitting(largest.into_iter().chain(remainder))
}

/// An inequality that is not strict, or that points the other way.
pub(super) fn relation(sample: &mut Sample) -> Vec<Goal> {
    let Formula::Compare(left, relation, right) = &sample.goal.claim else { return Vec::new() };
    let others: &[Relation] = match relation {
        Relation::Lt | Relation::Le => &[Relation::Le, Relation::Gt, Relation::Ge],
        Relation::Gt | Relation::Ge => &[Relation::Ge, Relation::Lt, Relation::Le],
        Relation::Eq | Relation::Ne => &[],
    };
    sample.fitting(others.iter().map(|other| left.compare(*other, right))).into_iter().take(1).collect()
}
