//! Guesses the heaps: terms whose xor is 0 exactly at the positions that lose in normal play.

use itertools::Itertools;

use crate::logic::{Builtin, Formula, Term};
use crate::methods::games::compiled::{Compiler, Expr};
use crate::methods::games::moves::{MAX_MOVES, Referee};
use crate::methods::games::table::{Row, Table, parameters};
use crate::solver::{Context, Search};

/// How far a coordinate is followed on its own, and the longest period that is sought there.
const AXIS: i64 = 96;
const MAX_PERIOD: usize = 32;
/// Sums of this many dependencies are tried.
const MAX_DEPENDENCIES: usize = 8;

#[derive(Clone)]
pub(in crate::methods::games) struct Heap {
    pub term: Term,
    compiled: Expr,
}

impl Heap {
    pub fn at(&self, position: &[i64]) -> Option<i64> {
        self.compiled.value(position).filter(|&size| size >= 0)
    }
}

/// Two or more heaps that explain the table, if there are any.
pub(in crate::methods::games) fn guess(context: Context, table: &Table) -> Search<Option<Vec<Heap>>> {
    let free = table.fixed.iter().positions(Option::is_none).collect_vec();
    let mut referee = Referee::new(context, &table.game)?;
    let (rules, mut evaluator) = (referee.rules, context.evaluator(1_000_000));
    let (letters, is_parameter) = (rules.coordinates(), parameters(rules));
    let (settings, piles): (Vec<usize>, Vec<usize>) = free.iter().partition(|&&place| is_parameter[place]);
    if piles.len() < 3 {
        return Ok(None);
    }
    let mut compiler = Compiler { names: &rules.game.coordinates, evaluator: &mut evaluator };
    let mut compile = |terms: Vec<Term>| {
        let heaps = terms.into_iter().filter_map(|term| Some(Heap { compiled: compiler.integer(&term)?, term }));
        heaps.filter(|heap| table.rows.iter().all(|row| heap.at(&row.position).is_some())).collect_vec()
    };
    let least = |value: &dyn Fn(&[i64]) -> i64| table.rows.iter().map(|row| value(&row.position)).min().unwrap_or(0);
    let mut forms = piles.iter().map(|&i| &letters[i] - least(&|at| at[i])).collect_vec();
    for (&i, &j) in piles.iter().cartesian_product(&piles).filter(|(i, j)| i != j) {
        let gap = least(&|at| at[i] - at[j]);
        forms.extend((gap >= 0).then(|| &letters[i] - &letters[j] - gap));
    }
    let most = |i: usize| -least(&|at| -at[i]);
    forms.extend(piles.iter().filter(|_| table.complete).map(|&i| Term::from(most(i)) - &letters[i]));
    let moduli = settings.iter().map(|&place| &letters[place] + 1);
    let moduli = moduli.chain([referee.largest_constant.saturating_add(1).into()]).collect_vec();
    let remainders =
        moduli.iter().cartesian_product(&forms).map(|(m, x)| Term::call(Builtin::Mod, [x.clone(), m.clone()]));
    let remainders = remainders.collect_vec();
    let own = piles.iter().filter_map(|&pile| own_value(&mut referee, &table.rows[0].position, pile));
    let own = own.collect_vec();

    let losing = table.in_normal_play(context)?;
    let pools = [own, forms.clone(), [remainders, forms].concat()];
    let heaps = pools.into_iter().find_map(|pool| dependency(&compile(pool), table, &losing));
    // Heaps of at most one say only that a sum is even.
    let is_large = |heap: &&Heap| table.rows.iter().any(|row| heap.at(&row.position) > Some(1));
    Ok(heaps.filter(|heaps| heaps.iter().filter(is_large).count() > 1))
}

/// A formula for the Grundy value of the game in which only one coordinate moves, from `origin` up.
fn own_value(referee: &mut Referee, origin: &[i64], pile: usize) -> Option<Term> {
    let (mut position, mut values) = (origin.to_vec(), Vec::<i64>::new());
    for step in 0..AXIS {
        position[pile] = origin[pile] + step;
        referee.is_position(&position).ok()?.then_some(())?;
        let mut reached = Vec::new();
        for option in referee.moves(&position, MAX_MOVES).ok()? {
            let changed = option.target.iter().zip(&position).positions(|(new, old)| new != old).collect_vec();
            if changed.contains(&pile) {
                let earlier = usize::try_from(option.target[pile] - origin[pile]).ok().filter(|_| changed.len() == 1);
                reached.push(*values.get(earlier?)?);
            }
        }
        values.push((0..).find(|value| !reached.contains(value))?);
    }
    let size = &referee.rules.coordinates()[pile] - origin[pile];
    let period = (1..=MAX_PERIOD).find(|&period| values.iter().zip(&values[period..]).all(|(a, b)| a == b));
    let size = period.map_or(size.clone(), |period| Term::call(Builtin::Mod, [size, (period as i64).into()]));
    values.truncate(period.unwrap_or(values.len()));
    let run = values.iter().position(|&value| value > 0)? as i64;
    if values.iter().zip(0..).all(|(&value, step)| value == step / run) {
        return Some(if run == 1 { size } else { Term::call(Builtin::Floor, [size / run]) });
    }
    period?;
    Some((1..=*values.iter().max()?).rev().fold(0.into(), |otherwise, value| {
        let places = values.iter().positions(|&other| other == value);
        Term::conditional(Formula::any(places.map(|place| size.equals(place as i64))), value.into(), otherwise)
    }))
}

/// Elimination over GF(2), on the binary digits that each heap has at the losing positions.
fn dependency(pool: &[Heap], table: &Table, losing: &[bool]) -> Option<Vec<Heap>> {
    let rows = |wanted: bool| table.rows.iter().zip(losing).filter(move |(_, loses)| **loses == wanted);
    let (mut basis, mut dependencies) = (Vec::<(usize, Vec<i64>, u128)>::new(), Vec::new());
    for (place, heap) in pool.iter().enumerate().take(u128::BITS as usize) {
        let mut digits: Vec<i64> = rows(true).map(|(row, _)| heap.at(&row.position)).collect::<Option<_>>()?;
        let mut used = 1 << place;
        for (pivot, other, why) in &basis {
            if digits[*pivot] ^ other[*pivot] < digits[*pivot] {
                digits.iter_mut().zip(other).for_each(|(digit, other)| *digit ^= other);
                used ^= why;
            }
        }
        let vanishes = |(row, _): (&Row, &bool)| sum(pool, used, &row.position) == 0;
        match digits.iter().position(|&digit| digit != 0) {
            Some(pivot) => basis.push((pivot, digits, used)),
            None if rows(false).all(vanishes) => {}
            None => dependencies.push(used),
        }
    }
    let sums = dependencies.into_iter().take(MAX_DEPENDENCIES).powerset().skip(1);
    let mut sums = sums.map(|chosen| chosen.into_iter().fold(0, |all, used| all ^ used));
    let used = sums.find(|&used| rows(false).all(|(row, _)| sum(pool, used, &row.position) != 0))?;
    Some(chosen(pool, used).cloned().collect())
}

fn chosen(pool: &[Heap], used: u128) -> impl Iterator<Item = &Heap> {
    pool.iter().zip(0..u128::BITS).filter(move |(_, place)| used >> place & 1 == 1).map(|(heap, _)| heap)
}

fn sum(pool: &[Heap], used: u128, position: &[i64]) -> i64 {
    chosen(pool, used).filter_map(|heap| heap.at(position)).fold(0, |sum, size| sum ^ size)
}
