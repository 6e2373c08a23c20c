//! Outcomes of small positions, by exhaustive play.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::moves::{MAX_MOVES, Position, Referee};
use crate::algebra::Order;
use crate::kernel::Rules;
use crate::logic::{Name, Term};
use crate::solver::{Context, GaveUp, Search};

/// The most positions, and moves in all, that exhaustive play visits.
const MAX_POSITIONS: usize = 200_000;
const MAX_PLAYED: usize = 4_000_000;
/// A first table grows until it has this many rows, or has taken this many moves to work out.
const ROWS: usize = 3000;
const ROWS_IN_ONE_DIMENSION: usize = 1200;
const PLAYED: usize = 100_000;
/// How many points of the box may be looked at for each row that is wanted.
const SPARSENESS: usize = 16;
/// The most coordinates that may range over a box.
const MAX_DIMENSION: usize = 8;
/// A race to a target beyond this is tabulated near the target.
const DISTANT: i64 = 20_000;
/// The moves that a glance at one position may take.
const GLANCE: usize = 3000;
/// How much larger each further table is.
const GROWTH: usize = 4;
/// The search for a short cycle looks at this many positions, and this many moves of each family.
const NEARBY_POSITIONS: usize = 2000;
const NEARBY_MOVES: usize = 50;

/// Every position in a box, with its outcome. That is exact unless a choice has no end, and was cut short.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub game: Name,
    /// The value of each coordinate that is pinned.
    pub fixed: Vec<Option<i64>>,
    /// Ascending by the sum of the coordinates.
    pub rows: Vec<Row>,
    /// Whether the game seems to have no position outside the box.
    pub complete: bool,
    scale: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub position: Vec<i64>,
    pub losing: bool,
    /// Every legal move.
    pub options: Vec<Choice>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub family: usize,
    pub choices: SmallVec<[i64; 2]>,
    pub target: SmallVec<[i64; 3]>,
    pub to_losing: bool,
}

impl Table {
    /// `fixed` pins parameters only; the other coordinates range over a box.
    pub fn new(context: Context, game: &Name, fixed: &[Option<i64>]) -> Search<Self> {
        Self::at_scale(context, game, fixed, 1)
    }

    /// Outcomes that are known by other means, for a guess at their pattern.
    pub fn of_outcomes(game: &Name, fixed: Vec<Option<i64>>, rows: Vec<Row>) -> Self {
        Self { game: game.clone(), fixed, rows, complete: false, scale: 1 }
    }

    /// The same game on a larger box.
    pub fn enlarged(&self, context: Context) -> Search<Self> {
        Self::at_scale(context, &self.game, &self.fixed, self.scale * GROWTH)
    }

    /// Whether each row would be losing if the last move won.
    pub fn in_normal_play(&self, context: Context) -> Search<Vec<bool>> {
        let mut player = Player::new(context, &self.game)?;
        if !std::mem::take(&mut player.misere) {
            return Ok(self.rows.iter().map(|row| row.losing).collect());
        }
        self.rows.iter().map(|row| Ok(player.row(&row.position)?.losing)).collect()
    }

    fn at_scale(context: Context, game: &Name, fixed: &[Option<i64>], scale: usize) -> Search<Self> {
        let mut player = Player::new(context, game)?;
        player.referee.caps = true;
        let free = fixed.iter().positions(Option::is_none).collect_vec();
        if free.len() > MAX_DIMENSION {
            return Err(GaveUp::Stuck(format!("a table has a limit of {MAX_DIMENSION} coordinates that vary")));
        }
        let largest = fixed.iter().flatten().copied().fold(player.referee.largest_constant, i64::max);
        let wanted = if free.len() > 1 { ROWS } else { ROWS_IN_ONE_DIMENSION };
        // Each further coordinate thins out the positions that are in order, as coins on a strip are.
        let sparseness = SPARSENESS * 3_usize.pow(free.len().clamp(3, 6) as u32 - 3);
        let (mut rows, mut seen, mut opening) = (Vec::new(), 0, 0);
        let mut position = fixed.iter().map(|value| value.unwrap_or(0)).collect_vec();
        let origin = match free[..] {
            [only] if largest > DISTANT && player.climbs(&position, only, largest - wanted as i64)? => {
                largest - (scale * wanted / 2) as i64
            }
            _ => 0,
        };
        let (largest, mut last_side, mut complete) = (if origin > 0 { 0 } else { largest }, 0, false);
        for side in 0.. {
            complete = !rows.is_empty() && side / 2 > largest.saturating_add(last_side + 8);
            // A pattern shows only well past the numbers in the rules.
            let allowance = if side / 4 < largest { scale + 3 } else { scale };
            let full = rows.len() >= allowance * wanted || player.effort() >= opening + allowance * PLAYED;
            if full || complete || seen >= sparseness * scale * ROWS / if rows.is_empty() { 1 } else { 2 } {
                break;
            }
            for values in shell(free.len(), side) {
                seen += 1;
                free.iter()
                    .zip(values)
                    .for_each(|(&coordinate, value)| position[coordinate] = origin.saturating_add(value));
                if player.referee.is_position(&position)? {
                    rows.push(player.row(&position)?);
                    // Where play climbs to a target, the first row pays for all the others.
                    opening = if rows.len() == 1 { player.effort() } else { opening };
                    last_side = side;
                }
            }
            if free.is_empty() {
                break;
            }
        }
        if rows.is_empty() {
            return Err(GaveUp::Stuck(format!("no small position of `{game}` was found")));
        }
        rows.order_by(|row| (free.iter().map(|&i| row.position[i]).sum::<i64>(), row.position.clone()));
        Ok(Self { game: game.clone(), fixed: fixed.to_vec(), rows, complete: complete && origin == 0, scale })
    }
}

/// The points whose largest coordinate is `side`.
fn shell(dimension: usize, side: i64) -> Vec<Vec<i64>> {
    let face = |first: usize| {
        let range = move |i: usize| if i == first { side..side + 1 } else { 0..side + i64::from(i > first) };
        (0..dimension).map(range).multi_cartesian_product()
    };
    if dimension == 0 { vec![Vec::new()] } else { (0..dimension).flat_map(face).collect() }
}

/// Exhaustive play from one position.
pub(crate) fn play_out(context: Context, game: &Name, position: &[i64]) -> Search<Row> {
    let mut player = Player::new(context, game)?;
    if !player.referee.is_position(position)? {
        return Err(GaveUp::Stuck(format!("{} is not a position", player.show(position))));
    }
    player.row(position)
}

/// For each coordinate, whether no move changes it.
pub(crate) fn parameters(rules: &Rules) -> Vec<bool> {
    let parts = rules.moves.iter().flat_map(|transition| transition.target.chunks(rules.game.coordinates.len()));
    let kept = |(i, name): (usize, &Name)| parts.clone().all(|part| part[i] == Term::from(name));
    rules.game.coordinates.iter().enumerate().map(kept).collect()
}

pub(super) struct Player<'t> {
    game: Name,
    referee: Referee<'t>,
    misere: bool,
    /// Whether each position is losing; `None` while play from it is being followed.
    outcomes: FxHashMap<Position, Option<bool>>,
    played: usize,
    /// The most that `played` may come to.
    limit: usize,
}

/// A position on the line of play, with the number of its options that are settled.
struct Visit {
    position: Position,
    options: Vec<Choice>,
    settled: usize,
}

impl<'t> Player<'t> {
    pub fn new(context: Context<'t>, game: &Name) -> Search<Self> {
        let referee = Referee::new(context, game)?;
        let (game, misere) = (game.clone(), referee.rules.game.misere);
        Ok(Self { game, referee, misere, outcomes: FxHashMap::default(), played: 0, limit: MAX_PLAYED })
    }

    /// The moves played, or their worth in time where most that are tried prove illegal.
    fn effort(&self) -> usize {
        self.played.max((self.referee.steps_spent() / 32) as usize)
    }

    fn show(&self, position: &[i64]) -> String {
        format!("{}({})", self.game, position.iter().format(", "))
    }

    /// Whether there are moves, and all raise `coordinate`, where it has this value.
    fn climbs(&mut self, position: &[i64], coordinate: usize, value: i64) -> Search<bool> {
        let mut position = position.to_vec();
        position[coordinate] = value;
        let moves = self.referee.moves(&position, NEARBY_MOVES)?;
        Ok(!moves.is_empty() && moves.iter().all(|choice| choice.target[coordinate] > value))
    }

    /// Whether a position is losing, if a little play tells.
    pub fn glance(&mut self, position: &[i64]) -> Option<bool> {
        self.limit = self.played + GLANCE;
        let row = self.referee.is_position(position).ok()?.then(|| self.follow(position, &mut Vec::new()))?;
        row.inspect_err(|_| self.outcomes.clear()).ok().map(|row| row.losing)
    }

    fn row(&mut self, start: &[i64]) -> Search<Row> {
        let mut line = Vec::new();
        self.follow(start, &mut line).map_err(|reason| {
            // Depth-first play may run off for ever, or find a long cycle, and pass a short one.
            let ends = line.iter().take(8).chain(line.last()).map(|visit| &visit.position[..]);
            let cycles = [start].into_iter().chain(ends).unique().filter_map(|from| self.short_cycle(from));
            cycles.min_by_key(Vec::len).map_or(reason, |cycle| self.cycle_error(&cycle))
        })
    }

    fn follow(&mut self, start: &[i64], line: &mut Vec<Visit>) -> Search<Row> {
        let mut visit = self.enter(start, start)?;
        loop {
            let Some(option) = visit.options.get_mut(visit.settled) else {
                let Visit { position, options, .. } = visit;
                let stuck_wins = options.is_empty() && self.misere;
                let losing = !stuck_wins && !options.iter().any(|option| option.to_losing);
                self.outcomes.insert(position, Some(losing));
                match line.pop() {
                    Some(earlier) => visit = earlier,
                    None => return Ok(Row { position: start.to_vec(), losing, options }),
                }
                continue;
            };
            match self.outcomes.get(&option.target) {
                Some(&Some(losing)) => {
                    option.to_losing = losing;
                    visit.settled += 1;
                }
                Some(None) => {
                    let target = option.target.clone();
                    line.push(visit);
                    let cycle = line.iter().map(|visit| visit.position.clone()).skip_while(|seen| *seen != target);
                    return Err(self.cycle_error(&cycle.collect_vec()));
                }
                None => {
                    let target = option.target.clone();
                    line.push(visit);
                    visit = self.enter(&target, start)?;
                }
            }
        }
    }

    fn enter(&mut self, position: &[i64], start: &[i64]) -> Search<Visit> {
        let options = self.referee.moves(position, MAX_MOVES + 1)?;
        self.played += options.len();
        if options.len() > MAX_MOVES {
            let position = self.show(position);
            return Err(GaveUp::Stuck(format!("{position} has more than the limit of 10,000 moves")));
        }
        if self.outcomes.len() >= MAX_POSITIONS || self.played > self.limit {
            let limit = if self.played > self.limit { "4,000,000 moves" } else { "200,000 positions" };
            let start = self.show(start);
            return Err(GaveUp::Stuck(format!("play from {start} did not end within the limit of {limit}")));
        }
        self.outcomes.insert(position.into(), None);
        Ok(Visit { position: position.into(), options, settled: 0 })
    }

    /// The shortest way from `start` back to it, if there is one nearby.
    fn short_cycle(&mut self, start: &[i64]) -> Option<Vec<Position>> {
        let mut parents = FxHashMap::<Position, Position>::default();
        let mut queue = VecDeque::from([Position::from(start)]);
        while let Some(position) = queue.pop_front().filter(|_| parents.len() < NEARBY_POSITIONS) {
            for Choice { target, .. } in self.referee.moves(&position, NEARBY_MOVES).ok()? {
                if target[..] == *start {
                    let mut cycle = std::iter::successors(Some(position), |at| parents.get(at).cloned()).collect_vec();
                    cycle.reverse();
                    return Some(cycle);
                }
                parents.entry(target.clone()).or_insert_with(|| {
                    queue.push_back(target);
                    position.clone()
                });
            }
        }
        None
    }

    fn cycle_error(&self, cycle: &[Position]) -> GaveUp {
        let mut shown = cycle.iter().chain(cycle.first()).map(|position| self.show(position)).collect_vec();
        if shown.len() > 12 {
            shown.splice(6..shown.len() - 3, ["...".to_owned()]);
        }
        GaveUp::Invalid(format!("play can return to a position: {}", shown.join(" -> ")))
    }
}
