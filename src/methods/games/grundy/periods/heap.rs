//! The games to which the theorem applies: a move from a large heap stays legal when its largest part is shifted.

use itertools::Itertools;
use num_integer::Integer;

use super::{Cycle, MAX_HEAP, MAX_PERIOD, Tables};
use crate::kernel::{Point, Rules};
use crate::logic::{Builtin, Formula, Name, Names, Position, Substitution, Term, fresh_name};
use crate::methods::games::grundy::tables::exponents_between;
use crate::methods::games::moves::constants;
use crate::solver::{Effort, GaveUp, Lemma, Multiple, Prover, Search, unless_stuck};

const MAX_PARTS: usize = 3;
const SAMPLE_STEPS: u64 = 10_000_000;
const LEGALITY: Effort = Effort::TRANSPARENT.within(100, 3_000_000);

#[derive(Clone, Copy)]
pub(super) struct Heap<'a> {
    pub game: &'a Name,
    pub rules: &'a Rules<'a>,
    pub name: &'a Name,
    /// The least position.
    pub first: i64,
    /// The most parts that a move leaves, and the most that it takes from a large heap.
    pub parts: i64,
    pub taken: i64,
    /// The rules do not tell apart parts of at least this size, except by their remainders modulo `modulus`.
    pub large: i64,
    pub modulus: i64,
}

/// From the heap `n` to the heap one period above it, or back.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Down, Self::Up];

    /// Where it starts and where it ends.
    pub fn ends(self, lower: &Term, cycle: Cycle) -> [Term; 2] {
        match self {
            Self::Up => [lower.clone(), lower + cycle.length],
            Self::Down => [lower + cycle.length, lower.clone()],
        }
    }
}

/// A move at the other heap that leaves the shifted parts, in some order.
pub(super) struct Twin {
    /// The heap and the choices.
    pub at: Substitution,
    pub order: Vec<usize>,
}

/// What becomes of a move in which one part is the largest.
pub(super) struct Shift {
    /// That the move is legal, and the part is the largest.
    pub case: Formula,
    pub parts: Vec<Term>,
    pub shifted: Vec<Term>,
    /// The lesser of the part and its shift.
    pub lesser: Term,
    pub twins: Vec<Twin>,
    /// Past the threshold, `lesser` lies between the cycle's start and the heap, and one of the twins is legal.
    pub lemma: Lemma,
}

fn outside() -> GaveUp {
    GaveUp::stuck("a period is proved only for one heap, of which a move takes a bounded amount")
}

impl<'a> Heap<'a> {
    pub fn of<'t: 'a>(prover: &mut Prover<'t>, tables: &Tables, game: &'a Name) -> Search<Self> {
        let rules = prover.context.theory.normal_rules(game).ok_or_else(outside)?;
        let [name] = &rules.game.coordinates[..] else { return Err(outside()) };
        let parts = rules.moves.iter().map(|family| family.target.len()).max().unwrap_or(1);
        let mut evaluator = tables.evaluator(prover.context);
        evaluator.budget.steps = evaluator.budget.steps.min(SAMPLE_STEPS);
        let largest = constants(rules, &mut evaluator).last().copied().unwrap_or(0);
        let modulus = modulus(rules).filter(|_| parts <= MAX_PARTS && largest < MAX_HEAP).ok_or_else(outside)?;
        let is_position = |n: &i64| evaluator.holds(&rules.is_position(&[(*n).into()]), &Point::new()) == Ok(true);
        let first = (0..=largest + 1).find(is_position).ok_or_else(outside)?;
        let (sample, mut taken) = (2 * largest + [1200, 100, 30][parts - 1], 0);
        for n in sample..sample + modulus {
            for made in evaluator.moves(game, &[n.into()]).map_err(|_| outside())? {
                let left = made.target.iter().try_fold(0_i64, |sum, part| sum.checked_add(part.to_i64()?));
                taken = taken.max(n - left.ok_or_else(outside)?);
            }
        }
        // The shortest shift shows whether the rules allow any, before a table is paid for.
        let mut fits = |large: i64| -> Search<Option<Self>> {
            let heap = Self { game, rules, name, first, parts: parts as i64, taken, large, modulus };
            let cycle = Cycle { start: first, length: modulus };
            for (direction, family) in Direction::BOTH.into_iter().cartesian_product(0..rules.moves.len()) {
                if unless_stuck(heap.shifts(prover, cycle, direction, family))?.is_none() {
                    return Ok(None);
                }
            }
            Ok(Some(heap))
        };
        for large in [first, first + 1, taken.max(largest) + 1] {
            if let Some(heap) = fits(large)? {
                return Ok(heap);
            }
        }
        Err(outside())
    }

    pub fn size(&self) -> Term {
        self.name.into()
    }

    pub fn value(&self, size: &Term) -> Term {
        Position::new(self.game, std::slice::from_ref(size)).grundy()
    }

    pub fn sized(&self, least: i64) -> Formula {
        self.size().integer().and(self.size().at_least(least))
    }

    /// That the value of this heap comes again one period later.
    pub fn repeats(&self, size: &Term, cycle: Cycle) -> Formula {
        self.value(&(size + cycle.length)).equals(self.value(size))
    }

    /// From this heap on, a move one period higher leaves a part that is a whole period past the start.
    pub fn threshold(&self, Cycle { start, length }: Cycle) -> i64 {
        (self.parts * (start.max(self.large) + length) + self.taken - length).max(start + 1)
    }

    /// The coordinate and all the choices.
    pub fn names(&self) -> Names {
        let choices = self.rules.game.moves.iter().flat_map(|family| &family.choices.variables);
        choices.map(|choice| choice.name.clone()).chain([self.name.clone()]).collect()
    }

    /// One shift for each part of the family's moves.
    pub fn shifts(&self, prover: &mut Prover, cycle: Cycle, direction: Direction, family: usize) -> Search<Vec<Shift>> {
        let ([from, to], rule) = (direction.ends(&self.size(), cycle), &self.rules.moves[family]);
        let parts = rule.target.iter().map(|part| part.replace(self.name, &from)).collect_vec();
        let exponents = (0..=self.taken.max(1).ilog2().into()).collect_vec();
        let (growth, mut shifts) = (exponents_between(prover, &rule.legal, &exponents)?, Vec::new());
        for (place, part) in parts.iter().enumerate() {
            let is_largest = Formula::all(parts.iter().map(|other| part.at_least(other)));
            let case = rule.legal.replace(self.name, &from).and(is_largest);
            let mut shifted = parts.clone();
            shifted[place] = part + &to - &from;
            let lesser = match direction {
                Direction::Up => part.clone(),
                Direction::Down => shifted[place].clone(),
            };
            let within = Formula::all([lesser.integer(), lesser.at_least(cycle.start), lesser.below(self.size())]);
            let (given, mut twins, mut lemma) = (self.sized(self.threshold(cycle)).and(case.clone()), Vec::new(), None);
            // Rules that put the parts in order may need them in another order after the shift.
            for count in [1, usize::MAX].into_iter().take(parts.len()) {
                twins.clear();
                for order in (0..parts.len()).permutations(parts.len()).take(count) {
                    let wanted = order.iter().map(|&place| shifted[place].clone()).collect_vec();
                    twins.extend(self.leaving(prover, family, &to, &wanted)?.map(|at| Twin { at, order }));
                }
                let legal = Formula::any(twins.iter().map(|twin| rule.legal.substitute(&twin.at)));
                let claim = given.implies(within.and(legal));
                lemma = unless_stuck(prover.with(LEGALITY, |prover| prover.prove(&claim, &growth)))?;
                if lemma.is_some() {
                    break;
                }
            }
            shifts.push(Shift {
                case,
                parts: parts.clone(),
                shifted,
                lesser,
                twins,
                lemma: lemma.ok_or_else(outside)?,
            });
        }
        Ok(shifts)
    }

    /// Solves for the choices that leave these parts of a heap. A choice that they do not fix is kept.
    fn leaving(&self, prover: &mut Prover, family: usize, heap: &Term, parts: &[Term]) -> Search<Option<Substitution>> {
        let (rule, mut taken, mut unknowns) = (&self.rules.moves[family], self.names(), Vec::new());
        let mut at = self.rules.at(std::slice::from_ref(heap));
        for choice in &self.rules.game.moves[family].choices.variables {
            let unknown = fresh_name(&choice.name, &taken);
            taken.insert(unknown.clone());
            at.insert(choice.name.clone(), (&unknown).into());
            unknowns.push((unknown, Term::from(&choice.name)));
        }
        let put = |at: &Substitution, unknown: &Name, value: &Term| -> Substitution {
            at.iter().map(|(name, term)| (name.clone(), term.replace(unknown, value))).collect()
        };
        for (target, part) in rule.target.iter().zip(parts) {
            let gap = prover.poly(&(target.substitute(&at) - part))?;
            for (unknown, _) in &unknowns {
                let root = gap.root_in(prover.variable(unknown)).map(|root| prover.term(&root));
                if let Some(root) = root.filter(|root| !root.mentions(unknown)) {
                    at = put(&at, unknown, &root);
                    break;
                }
            }
        }
        let at = unknowns.iter().fold(at, |at, (unknown, choice)| put(&at, unknown, choice));
        for (target, part) in rule.target.iter().zip(parts) {
            if !prover.poly(&(target.substitute(&at) - part))?.is_zero() {
                return Ok(None);
            }
        }
        Ok(Some(at))
    }
}

/// The least common multiple of the numbers by which the rules divide.
fn modulus(rules: &Rules) -> Option<i64> {
    let mut divisors = Vec::new();
    for family in &rules.moves {
        divisors.extend(family.legal.literals().into_iter().filter_map(Multiple::of).map(|x| x.divisor));
        family.legal.walk(&mut |term| {
            if let Term::Call(Builtin::Mod, arguments) = term {
                divisors.push(arguments[1].clone());
            }
        });
    }
    let mut numerals = divisors.iter().filter_map(|divisor| divisor.as_rational()?.to_i64()).filter(|&d| d > 0);
    numerals.try_fold(1_i64, |all, d| (d <= MAX_PERIOD).then(|| all.lcm(&d)).filter(|&all| all <= MAX_PERIOD))
}
