//! The candidate points of a range, simplest first.

use itertools::Itertools;

use crate::algebra::{Number, Rational};
use crate::kernel::{Evaluator, Point};
use crate::logic::{Domain, Formula, Range, Relation, Term, Variable};

/// A point, as the place of each coordinate among its variable's candidates.
pub(crate) type Ranks = Vec<usize>;

/// Only constant bounds shape a grid, so some of its points may lie outside the range.
pub(crate) struct Grid {
    axes: Vec<Axis>,
}

impl Grid {
    pub fn new(range: &Range, evaluator: &mut Evaluator) -> Self {
        let mut axes = range.variables.iter().map(Axis::new).collect_vec();
        for (side, relation, bound) in
            range.conditions.iter().flat_map(Formula::conjuncts).flat_map(|c| c.comparisons())
        {
            if let Some(axis) = axes.iter_mut().find(|axis| side == Term::from(&axis.variable.name))
                && bound.free_variables().is_empty()
                && let Ok(bound) = evaluator.value(&bound, &Point::new())
            {
                axis.restrict(relation, bound);
            }
        }
        Self { axes }
    }

    /// The number of points; `usize::MAX` if they are too many to count.
    pub fn size(&self) -> usize {
        self.axes.iter().map(Axis::length).fold(1, usize::saturating_mul)
    }

    pub fn point(&self, ranks: &[usize]) -> Point {
        let mut point = Point::new();
        point.extend(self.axes.iter().zip(ranks).map(|(axis, &rank)| (axis.variable.name.clone(), axis.value(rank))));
        point
    }

    pub fn first(&self, count: usize) -> impl Iterator<Item = Point> {
        self.ascending().take(count).map(|ranks| self.point(&ranks))
    }

    /// Every point, by its greatest rank. None comes before one that is lower in each coordinate.
    pub fn ascending(&self) -> impl Iterator<Item = Ranks> + use<> {
        let lengths = self.axes.iter().map(Axis::length).collect_vec();
        let origin = lengths.is_empty().then(Ranks::new);
        let shells = if lengths.contains(&0) { 0 } else { lengths.iter().copied().max().unwrap_or(0) };
        let faces = (0..shells).cartesian_product((0..lengths.len()).rev());
        origin.into_iter().chain(faces.flat_map(move |(shell, first_at_shell)| {
            let sides = lengths.iter().enumerate().map(|(axis, &length)| {
                let start = if axis == first_at_shell { shell } else { 0 };
                start..length.min(shell + usize::from(axis >= first_at_shell))
            });
            sides.multi_cartesian_product()
        }))
    }

    /// Points of about the given rank: along each axis, and beside the diagonal on either side.
    pub fn far_points(&self, scale: usize) -> Vec<Ranks> {
        let count = self.axes.len();
        let point = |rank: &dyn Fn(usize) -> usize| {
            (0..count).map(|axis| rank(axis).min(self.axes[axis].length().saturating_sub(1))).collect_vec()
        };
        let rays = (0..count).map(|far| point(&|axis| if axis == far { scale } else { 3 + axis }));
        rays.chain([point(&|axis| scale + axis), point(&|axis| scale + count - 1 - axis)]).unique().collect()
    }
}

struct Axis {
    variable: Variable,
    low: Option<Number>,
    high: Option<Number>,
}

impl Axis {
    fn new(variable: &Variable) -> Self {
        Self { variable: variable.clone(), low: (variable.domain == Domain::Natural).then(Number::zero), high: None }
    }

    fn is_real(&self) -> bool {
        self.variable.domain == Domain::Real
    }

    fn restrict(&mut self, relation: Relation, bound: Number) {
        let (floor, ceiling) = (Number::from(bound.floor()), Number::from(-(-&bound).floor()));
        let (low, high) = match relation {
            _ if self.is_real() => (bound.clone(), bound),
            Relation::Lt | Relation::Gt => (floor + Number::one(), ceiling - Number::one()),
            _ => (ceiling, floor),
        };
        if matches!(relation, Relation::Gt | Relation::Ge | Relation::Eq) {
            self.low = self.low.take().max(Some(low));
        }
        if matches!(relation, Relation::Lt | Relation::Le | Relation::Eq) {
            self.high = self.high.take().into_iter().chain([high]).min();
        }
    }

    /// The number of candidates; `usize::MAX` if they are too many to count.
    fn length(&self) -> usize {
        let (Some(low), Some(high)) = (&self.low, &self.high) else { return usize::MAX };
        if low >= high {
            return usize::from(low == high);
        }
        let reach = if low.sign().is_lt() && high.sign().is_gt() {
            low.abs().max(high.clone()) * Number::from(2)
        } else {
            high - low
        };
        let reach = reach.to_i64().filter(|_| !self.is_real()).and_then(|reach| usize::try_from(reach).ok());
        reach.map_or(usize::MAX, |reach| reach + 1)
    }

    /// Candidates move away from the allowed value that is nearest to zero.
    fn value(&self, rank: usize) -> Number {
        let distance = |rank| Number::from(if self.is_real() { simple_rational(rank) } else { whole(rank) });
        match (&self.low, &self.high) {
            (Some(low), Some(high)) if self.is_real() && low < high => match rank {
                0 => low.clone(),
                1 => high.clone(),
                _ => high - &((high - low) / (distance(rank - 1) + Number::one())),
            },
            (Some(low), _) if low.sign().is_ge() => low + &distance(rank),
            (_, Some(high)) if high.sign().is_le() => high - &distance(rank),
            _ if rank % 2 == 1 => distance(rank.div_ceil(2)),
            _ => -distance(rank / 2),
        }
    }
}

fn whole(n: usize) -> Rational {
    Rational::from(n as i64)
}

/// 0, 1, 2, 1/2, 3, 1/3, 4, 3/2, ...: whole numbers alternate with the Calkin-Wilf fractions.
fn simple_rational(rank: usize) -> Rational {
    if rank < 2 || rank.is_multiple_of(2) {
        return whole(rank.min(rank / 2 + 1));
    }
    // The tree has its whole numbers at the places 2^k - 1.
    let (mut place, mut skipped) = (rank / 2, 1);
    while skipped <= place {
        (place, skipped) = (place + 1, 2 * skipped + 1);
    }
    let path = (0..place.ilog2()).rev().map(|bit| place >> bit & 1 == 1);
    let (p, q) = path.fold((1, 1), |(p, q), right| if right { (p + q, q) } else { (p, p + q) });
    whole(p) / whole(q)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::{Budget, Theory};
    use crate::logic::Problem;

    fn first_points(domains: &[Domain], conditions: Vec<Formula>, count: usize) -> String {
        let variables = ["x", "y"].iter().zip(domains).map(|(&name, &domain)| Variable { name: name.into(), domain });
        let range = Range { variables: variables.collect(), conditions };
        let grid = Grid::new(&range, &mut Evaluator::new(&Theory::new(&Problem::default()), Budget::new(1000)));
        grid.first(count).map(|point| point.values().map(Term::from).join(",")).join(" ")
    }

    #[test]
    fn points_come_in_order_of_size() {
        assert_eq!(first_points(&[Domain::Natural; 2], vec![], 9), "0,0 0,1 1,0 1,1 0,2 1,2 2,0 2,1 2,2");
        assert_eq!(first_points(&[Domain::Real], vec![], 11), "0 1 -1 2 -2 1/2 -1/2 3 -3 1/3 -1/3");
    }

    #[test]
    fn constant_bounds_move_and_end_an_axis() {
        let x = Term::variable("x");
        assert_eq!(first_points(&[Domain::Natural], vec![x.above(999), x.below(1003)], 9), "1000 1001 1002");
        assert_eq!(first_points(&[Domain::Integer], vec![x.below(-4)], 3), "-5 -6 -7");
        assert_eq!(first_points(&[Domain::Real], vec![x.at_least(0), x.at_most(1)], 5), "0 1 1/2 2/3 1/3");
        assert_eq!(first_points(&[Domain::Natural; 2], vec![x.below(0)], 1), "");
    }
}
