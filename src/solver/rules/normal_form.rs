//! Brings a goal to the one form that the other rules look for, however it was written.

use itertools::Itertools;

use super::{by_way_of, conclude, inapplicable};
use crate::algebra::Rational;
use crate::kernel::Goal;
use crate::logic::{Builtin, Domain, Formula, Name, Property, Relation, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, Prover, Search, Solution};

/// The left side of a comparison minus the right, as multiples of the parts that were written.
#[derive(Clone)]
pub(super) struct Difference {
    pub parts: Vec<(Term, Rational)>,
    pub constant: Rational,
    /// Whether two written terms have been made one.
    pub has_cancelled: bool,
}

/// The numeral in front of a term, and the rest of it.
fn scaled(term: &Term) -> (Rational, Term) {
    let times = |factor: Rational, inner: &Term| {
        let (own, rest) = scaled(inner);
        (own * factor, rest)
    };
    match term {
        _ if let Some(value) = term.as_rational() => (value, 1.into()),
        Term::Neg(inner) => times((-1).into(), inner),
        Term::Div(top, bottom) if let Some(x) = bottom.as_rational().filter(|x| !x.is_zero()) => {
            times(x.inverse(), top)
        }
        Term::Mul(factors) if let Some(x) = factors[0].as_rational() => times(x, &Term::mul_all(factors[1..].to_vec())),
        _ => (Rational::ONE, term.clone()),
    }
}

/// A sum, a product or a term of a sequence: what the methods want alone on the left.
fn is_open(term: &Term) -> bool {
    matches!(term, Term::Series(_) | Term::Call(Builtin::Harmonic, _))
        || matches!(term, Term::Apply(call) if !call.arguments.is_empty())
}

impl Difference {
    pub fn between(left: &Term, right: &Term) -> Self {
        let (mut difference, mut numerals) =
            (Self { parts: Vec::new(), constant: Rational::ZERO, has_cancelled: false }, 0);
        for (side, sign) in [(left, 1), (right, -1)].into_iter().filter(|(side, _)| !side.is_zero()) {
            for (size, part) in
                if let Term::Add(terms) = side { terms } else { std::slice::from_ref(side) }.iter().map(scaled)
            {
                let size = size * Rational::from(sign);
                match difference.parts.iter_mut().find(|(known, _)| *known == part) {
                    _ if part.is_one() => (difference.constant, numerals) = (&difference.constant + size, numerals + 1),
                    Some((_, sum)) => (*sum, difference.has_cancelled) = (&*sum + size, true),
                    None => difference.parts.push((part, size)),
                }
            }
        }
        difference.parts.retain(|(_, size)| !size.is_zero());
        Self { has_cancelled: difference.has_cancelled || numerals > 1, ..difference }
    }

    /// The only open part, with its coefficient.
    fn subject(&self) -> Option<&(Term, Rational)> {
        self.parts.iter().filter(|(part, _)| is_open(part)).exactly_one().ok()
    }

    /// The subject alone on the left; or, without one, each part on the side where it is added.
    pub fn compare(&self, relation: Relation) -> Formula {
        let sizes = self.parts.iter().map(|(_, size)| size.abs());
        let common = sizes.reduce(|a, b| if a.is_integer() && b.is_integer() { a.gcd(&b) } else { Rational::ONE });
        let scale = self
            .subject()
            .map(|(_, size)| size.clone())
            .or(common.filter(Rational::is_integer))
            .unwrap_or(Rational::ONE);
        let multiple = |part: &Term, size: Rational| {
            let term = Term::from(size.abs().numerator()) * part / size.denominator();
            if size.sign().is_lt() { -term } else { term }
        };
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (part, size) in self.parts.iter().map(|(part, size)| (part, size / &scale)) {
            match self.subject().map_or(size.sign().is_gt(), |(subject, _)| subject == part) {
                true => left.push(multiple(part, size)),
                false => right.push(multiple(part, -size)),
            }
        }
        let constant = &self.constant / &scale;
        match self.subject().is_none() && !right.is_empty() && constant.sign().is_gt() {
            true => left.push(constant.into()),
            false => right.push((-constant).into()),
        }
        Term::add_all(left)
            .compare(if scale.sign().is_lt() { relation.reversed() } else { relation }, Term::add_all(right))
    }
}

/// A comparison of a linear term in one variable with a number, solved for the variable.
fn solved(condition: &Formula) -> Option<Formula> {
    let Formula::Compare(left, relation, right) = condition else { return None };
    let Difference { parts, constant, .. } = Difference::between(left, right);
    let [(variable @ Term::Variable(_), size)] = &parts[..] else { return None };
    let is_solved = [left, right].contains(&variable) && left.as_rational().or(right.as_rational()).is_some();
    let relation = if size.sign().is_lt() { relation.reversed() } else { *relation };
    (!is_solved).then(|| variable.compare(relation, -(constant / size)))
}

/// `not` pushed inwards as far as it goes.
fn without_negations(formula: &Formula) -> Formula {
    let Formula::Not(inner) = formula else { return formula.clone() };
    let denied = |part: &Formula| without_negations(&Formula::Not(part.clone().into()));
    match &**inner {
        Formula::Not(twice) => without_negations(twice),
        Formula::Or(parts) => Formula::all(parts.iter().map(denied)),
        Formula::Implies(premise, conclusion) => premise.and(denied(conclusion)),
        other => !other.clone(),
    }
}

/// What a reader would not count as a step: negations, and bounds such as `n + 1 >= 5`.
pub(crate) fn spelling(context: Context, goal: &Goal) -> Search<Solution> {
    let mut plain = goal.with_claim(without_negations(&goal.claim));
    let conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).collect_vec();
    plain.range.conditions = conditions.iter().map(without_negations).map(|x| solved(&x).unwrap_or(x)).collect();
    if plain.claim == goal.claim && plain.range.conditions == conditions {
        return Err(inapplicable());
    }
    by_way_of(context, goal, &plain, prose![])
}

/// A comparison that has something to cancel: a common factor, or like terms.
pub(crate) fn cancel(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Compare(left, _, right) = &goal.claim else { return Err(inapplicable()) };
    let factor = |side: &Term| if let Term::Mul(factors) = side { factors[0].as_rational() } else { None };
    let has_factor = factor(left).is_some_and(|own| Some(own) == factor(right));
    if left != right && (has_factor || Difference::between(left, right).has_cancelled) {
        rearrange(context, goal)
    } else {
        Err(inapplicable())
    }
}

/// A comparison with its sum or sequence alone on the left, or a claim on remainders as a divisibility.
pub(crate) fn rearrange(context: Context, goal: &Goal) -> Search<Solution> {
    let whole = |term: &Term| term.as_rational().filter(Rational::is_integer);
    let claim = match &goal.claim {
        Formula::Compare(Term::Call(Builtin::Mod, x), Relation::Eq, r)
            if whole(&x[1]).zip(whole(r)).is_some_and(|(m, r)| r.sign().is_ge() && r < m) =>
        {
            let dividend = match &x[0] {
                Term::Add(parts)
                    if let [rest @ .., last] = &parts[..]
                        && last == r =>
                {
                    Term::add_all(rest.to_vec())
                }
                dividend => dividend - r,
            };
            Formula::Divides(x[1].clone(), dividend)
        }
        Formula::Is(Term::Div(dividend, divisor), Property::Integer) if whole(divisor).is_some() => {
            Formula::Divides((**divisor).clone(), (**dividend).clone())
        }
        Formula::Compare(left, relation, right) => Difference::between(left, right).compare(*relation),
        _ => return Err(inapplicable()),
    };
    if claim.to_string() == goal.claim.to_string() {
        return Err(inapplicable());
    }
    by_way_of(context, goal, &goal.with_claim(claim.clone()), prose!["Rearranged, the claim is that ", claim, "."])
}

fn size(formula: &Formula) -> usize {
    let mut count = 0;
    formula.walk(&mut |_| count += 1);
    count
}

/// A claim about n + c that is shorter as a claim about n.
pub(crate) fn shift(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, mut offsets) = (Prover::new(context), Vec::<(Name, Term)>::new());
    goal.claim.walk(&mut |part| {
        if let Term::Add(terms) = part
            && let [Term::Variable(name), offset] = &terms[..]
            && offset.as_rational().is_some_and(|x| x.is_integer() && x.sign().is_gt())
            && goal.range.domain(name).is_some_and(|domain| domain != Domain::Real)
        {
            offsets.push((name.clone(), offset.clone()));
        }
    });
    for (n, offset) in offsets.into_iter().unique() {
        let (ahead, variable) = (Term::Add([Term::from(&n), offset.clone()].into()), Term::from(&n));
        let mut moved = |formula: &Formula| {
            let direct = formula.map_terms(&mut |term| term.swap(&ahead, &variable));
            let is_everywhere = !formula.map_terms(&mut |term| term.swap(&ahead, &0.into())).mentions(&n);
            let collected =
                formula.replace(&n, &variable - &offset).map_terms(&mut |term| prover.collect_brackets(term));
            if is_everywhere { direct } else { collected }
        };
        let mut shifted = goal.with_claim(moved(&goal.claim));
        if size(&shifted.claim) >= size(&goal.claim) {
            continue;
        }
        let conditions = goal.range.conditions.iter().map(&mut moved).map(|x| solved(&x).unwrap_or(x));
        shifted.range.conditions = conditions.collect();
        if goal.range.domain(&n) == Some(Domain::Natural) {
            shifted.range.conditions.insert(0, variable.at_least(&offset));
        }
        let (general, working) = prover.subgoal(&shifted)?;
        let lemma = prover.at(&general, &n, &ahead)?;
        let lead = prose!["This is the following claim, with ", ahead, " in place of ", variable, "."];
        let opening = vec![Block::Paragraph(lead), Block::Aim(shifted.claim)];
        return conclude(prover, goal, &[lemma], [opening, working].concat());
    }
    Err(inapplicable())
}
