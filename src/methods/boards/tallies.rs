//! Sums and products over a board that a merge leaves alone, moves one way, or keeps modulo a number.

use itertools::Itertools;

use super::trials::Trials;
use super::{Last, neatly};
use crate::algebra::{Factor, Number, Rational};
use crate::kernel::Point;
use crate::logic::{Board, Builtin, Fold, Formula, Name, Relation, Term};
use crate::solver::{Prover, Search};

/// The sum or the product of f(x) over the numbers x on the board.
#[derive(Clone)]
pub(super) struct Tally {
    pub fold: Fold,
    /// f(x), which is a fraction of linear functions of `power`.
    pub measure: Term,
    pub power: Power,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Power {
    Whole(i64),
    SquareRoot,
}

/// How the tally after a merge compares with that before.
#[derive(Clone, PartialEq)]
pub(super) enum Change {
    /// By `=`, `>=` or `<=`.
    Compared(Relation),
    Modulo(Term),
}

impl Power {
    pub fn of(self, x: &Term) -> Term {
        match self {
            Self::Whole(k) => x.pow(k),
            Self::SquareRoot => Term::call(Builtin::Sqrt, [x.clone()]),
        }
    }

    fn undone(self, value: Term) -> Term {
        match self {
            Self::Whole(1) => value,
            Self::Whole(2) => Term::call(Builtin::Sqrt, [value]),
            Self::Whole(k) => Term::call(Builtin::Root, [k.into(), value]),
            Self::SquareRoot => value.pow(2),
        }
    }
}

impl Change {
    pub fn between(&self, after: Term, before: Term) -> Formula {
        match self {
            Self::Compared(relation) => after.compare(*relation, before),
            Self::Modulo(modulus) => Formula::Congruent { left: after, right: before, modulus: modulus.clone() },
        }
    }
}

impl Tally {
    /// f of the merge, and f of the pair joined.
    fn sides(&self, Board { pair: [x, y], merge, .. }: &Board) -> [Term; 2] {
        [self.measure.replace(x, merge), self.fold.join(self.measure.clone(), self.measure.replace(x, y))]
    }

    /// What one merge does.
    pub fn law(&self, board: &Board) -> Formula {
        let [after, before] = self.sides(board);
        self.change.between(after, before)
    }

    /// The x at which f(x) is `u`.
    pub fn inverse(&self, prover: &mut Prover, x: &Name, u: &Name) -> Search<Term> {
        let outer = self.measure.swap(&self.power.of(&x.into()), &x.into());
        let (difference, var) = (prover.poly(&(outer - Term::from(u)))?, prover.variable(x));
        let [constant, slope] = &prover.quotient(&difference)?.numerator.coefficients_in(var)[..] else {
            return Err(crate::solver::GaveUp::stuck("the invariant does not give the number"));
        };
        let root = -prover.term(constant) / prover.term(slope);
        Ok(self.power.undone(neatly(prover, &root)))
    }
}

/// The shapes that an exact invariant may have, up to a constant. A number r with merge(r, y) = r for all y is a zero
/// or a pole of it.
pub(super) fn shapes(prover: &mut Prover, last: &Last) -> Search<Vec<Tally>> {
    let (x, [own, other]) = (last.x(), last.board.pair.each_ref().map(|name| prover.variable(name)));
    let difference = prover.poly(&(&last.board.merge - &x))?;
    let fixed = prover.quotient(&difference)?.numerator.content_in(other);
    let factors = if fixed.degree_in(own) > 0 { fixed.factor().factors } else { Vec::new() };
    let factors = factors.iter().filter(|Factor { base, .. }| base.degree_in(own) == 1);
    // The other number may hide inside a function, which counts as a coefficient.
    let linear = factors.map(|factor| prover.term(&factor.base)).filter(|x| !x.mentions(&last.board.pair[1]));
    let linear = linear.collect_vec();
    let exact = |fold, power, measure| Tally { fold, measure, power, change: Change::Compared(Relation::Eq) };
    let mut shapes = Vec::new();
    // Too few higher roots have exact values for samples to tell the power.
    let powers = match &last.board.merge {
        Term::Call(Builtin::Root, parts) if let Some(k @ 1..=9) = parts[0].as_rational().and_then(|k| k.to_i64()) => {
            vec![Power::Whole(k)]
        }
        _ => vec![Power::Whole(1), Power::Whole(2), Power::Whole(3), Power::SquareRoot],
    };
    for power in powers {
        let h = power.of(&x);
        shapes.extend([h.clone(), Term::from(1) / &h].map(|measure| exact(Fold::Sum, power, measure)));
        let mut measures = vec![h.clone(), &h + 1, &h - 1];
        if power == Power::Whole(1) {
            shapes.extend(linear.iter().map(|factor| exact(Fold::Sum, power, Term::from(1) / factor)));
            measures.extend(linear.iter().cloned());
            measures.extend(linear.iter().tuple_combinations().map(|(a, b)| a / b));
        }
        shapes.extend(measures.into_iter().unique().map(|measure| exact(Fold::Product, power, measure)));
    }
    Ok(shapes)
}

/// The shape, with the constant that makes it an invariant of these pairs.
pub(super) fn fitted(
    prover: &mut Prover,
    trials: &mut Trials,
    board: &Board,
    shape: &Tally,
    pairs: &[Point],
) -> Option<Tally> {
    let [after, before] = shape.sides(board);
    let gap = if shape.fold == Fold::Sum { after - before } else { after / before };
    // The gap must not depend on the pair, though it may on the parameters.
    let same_board = |point: &&Point| board.parameters.iter().all(|name| point.get(name) == pairs[0].get(name));
    let value = pairs.iter().filter(same_board).filter_map(|point| trials.value(&gap, point)).all_equal_value().ok()?;
    let has_parameter = board.parameters.iter().any(|name| board.merge.mentions(name));
    let general = has_parameter.then(|| prover.tidy(&gap).ok()).flatten();
    let constant = general.filter(|k| board.pair.iter().all(|name| !k.mentions(name))).unwrap_or((&value).into());
    let measure = match shape.fold {
        _ if constant == shape.fold.unit() => shape.measure.clone(),
        Fold::Sum => crate::solver::tidy::plain(&(&shape.measure + constant)),
        Fold::Product if constant.is_zero() => return None,
        Fold::Product => neatly(prover, &(constant * &shape.measure)),
    };
    let tally = Tally { measure, ..shape.clone() };
    trials.confirm(&tally.law(board), pairs).then_some(tally)
}

/// On integers: the modulus is one that the merge names, or the gcd of what merges add to the sum.
pub(super) fn remainders(trials: &mut Trials, last: &Last, pairs: &[Point]) -> Vec<Tally> {
    let (Board { pair, merge, .. }, x) = (last.board, last.x());
    let mut moduli = Vec::new();
    merge.walk(&mut |term| {
        if let Term::Call(Builtin::Mod, parts) = term {
            moduli.extend(Some(parts[1].clone()).filter(|modulus| pair.iter().all(|name| !modulus.mentions(name))));
        }
    });
    let gap = merge - &x - Term::from(&pair[1]);
    let gaps = pairs.iter().filter_map(|point| trials.value(&gap, point)?.as_rational().cloned()).collect_vec();
    let Some(first) = gaps.first() else { return Vec::new() };
    let divisor = gaps.iter().fold(Rational::ZERO, |divisor, gap| divisor.gcd(&(gap - first))).to_i64();
    let mut shifts = vec![x.clone()];
    if let (Some(divisor @ 2..), Some(first)) = (divisor, first.to_i64()) {
        moduli.push(divisor.into());
        shifts.extend(Some(first.rem_euclid(divisor)).filter(|&shift| shift > 0).map(|shift| &x + shift));
    }
    moduli.push(2.into());
    let sums = shifts.into_iter().map(|measure| (Fold::Sum, measure));
    let measures = sums.chain([x.clone(), &x + 1].map(|measure| (Fold::Product, measure)));
    let tallies =
        moduli.into_iter().unique().cartesian_product(measures.collect_vec()).map(|(modulus, (fold, measure))| Tally {
            fold,
            measure,
            power: Power::Whole(1),
            change: Change::Modulo(modulus),
        });
    tallies.filter(|tally| trials.confirm(&tally.law(last.board), pairs)).take(2).collect()
}

/// Sums of a power, and the product, that move one way. Those that two equal numbers leave alone lose least.
pub(super) fn monovariants(trials: &mut Trials, last: &Last, pairs: &[Point]) -> Vec<Tally> {
    let (board, x) = (last.board, last.x());
    let is_double = |point: &&Point| -> bool {
        let [a, b]: [Option<&Number>; 2] = board.pair.each_ref().map(|name| point.get(name));
        a == b
    };
    let doubles = pairs.iter().filter(is_double).cloned().collect_vec();
    let (mut tight, mut loose) = (Vec::new(), Vec::new());
    for power in [Power::Whole(1), Power::Whole(2), Power::SquareRoot, Power::Whole(3)] {
        for measure in [power.of(&x), Term::from(1) / power.of(&x)] {
            let with = |relation| Tally {
                fold: Fold::Sum,
                measure: measure.clone(),
                power,
                change: Change::Compared(relation),
            };
            let moving = [Relation::Ge, Relation::Le]
                .map(with)
                .into_iter()
                .find(|tally| trials.confirm(&tally.law(board), pairs));
            match trials.confirm(&with(Relation::Eq).law(board), &doubles) {
                true => tight.extend(moving),
                false => loose.extend(moving),
            }
        }
    }
    let product = |relation| Tally {
        fold: Fold::Product,
        measure: x.clone(),
        power: Power::Whole(1),
        change: Change::Compared(relation),
    };
    let products = [Relation::Ge, Relation::Le].map(product).into_iter();
    let products = products.filter(|tally| trials.confirm(&x.above(0).and(tally.law(board)), pairs));
    tight.into_iter().chain(products).chain(loose).collect()
}
