//! How many numbers of a long range meet a condition on remainders, without listing them.

use itertools::Itertools;
use num_integer::Integer;

use crate::kernel::Point;
use crate::logic::{Builtin, Filtered, Fold, Formula, Name, Series, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Multiple};

/// Inclusion and exclusion has a term for each set of divisors, so it is kept to a few.
const MAX_DIVISORS: usize = 4;
/// The most members of one period that are listed.
const MAX_LISTED: usize = 25;

const STEPS: u64 = 5_000_000;

/// The working for a count from `first` to `last`. Its last sentence lacks the full stop.
pub(super) fn working(context: Context, series: &Series, first: i64, last: i64) -> Option<Derivation> {
    let Filtered { term, multiple: None, condition: Some(condition) } = &series.filtered() else { return None };
    (series.fold == Fold::Sum && term.is_one()).then_some(())?;
    let (mut evaluator, mut members) = (context.evaluator(STEPS), Vec::new());
    for k in first..=last {
        let point = Point::from_iter([(series.index.clone(), k.into())]);
        members.extend(evaluator.truth(condition, &point).ok()?.then_some(k));
    }
    let count = Count { index: &series.index, condition, first, last, members };
    count.by_inclusion_and_exclusion().or_else(|| count.by_periods())
}

/// The numbers from `first` to `last` that meet a condition.
struct Count<'a> {
    index: &'a Name,
    condition: &'a Formula,
    first: i64,
    last: i64,
    /// In order.
    members: Vec<i64>,
}

fn small(term: &Term) -> Option<i64> {
    term.as_rational()?.to_i64().filter(|x| (2..1 << 15).contains(x))
}

impl Count<'_> {
    /// The divisors, if each of the formulas says that the index is a multiple of one.
    fn divisors(&self, formulas: Vec<Formula>) -> Option<Vec<i64>> {
        let divisor = |formula: &Formula| {
            let Multiple { divisor, dividend, .. } = Multiple::of(formula)?;
            small(&divisor).filter(|_| dividend == self.index.into())
        };
        formulas.iter().map(divisor).collect()
    }

    fn by_inclusion_and_exclusion(&self) -> Option<Derivation> {
        let denied = self.condition.conjuncts().into_iter().flat_map(|part| (!part).disjuncts()).collect();
        let (divisors, is_complement) = match self.divisors(self.condition.disjuncts()) {
            Some(divisors) => (divisors, false),
            None => (self.divisors(denied)?, true),
        };
        (2..=MAX_DIVISORS).contains(&divisors.len()).then_some(())?;
        let (first, last) = (self.first, self.last);
        let size = last - first + 1;
        let mut terms = Vec::from_iter(is_complement.then(|| Term::from(size)));
        let (mut total, mut rows) = (if is_complement { size } else { 0 }, Vec::new());
        for set in divisors.iter().powerset().skip(1) {
            let common = set.iter().fold(1, |common: i64, divisor| common.lcm(divisor));
            let count = last.div_euclid(common) - (first - 1).div_euclid(common);
            let signed = if (set.len() % 2 == 0) == is_complement { count } else { -count };
            total += signed;
            terms.extend((count > 0).then(|| Term::from(signed)));
            let set = Prose::list(set.into_iter().map(|&divisor| Term::from(divisor)), "and");
            rows.push(vec![set, prose![Term::from(common)], prose![Term::from(count)]]);
        }
        (total == self.members.len() as i64 && terms.len() > 1).then_some(())?;
        let (which, listed) =
            (if is_complement { "none" } else { "at least one" }, divisors.into_iter().map(Term::from));
        let sum = Term::Add(terms.into()).equals(total);
        Some(vec![
            Block::Paragraph(prose![format!("Count the multiples among the {size} numbers from {first} to {last}.")]),
            Block::Table { header: vec![prose!["divisible by"], prose!["multiples of"], prose!["how many"]], rows },
            Block::Paragraph(prose![
                format!("By inclusion and exclusion, the number that are divisible by {which} of "),
                Prose::list(listed, "and"),
                " is ",
                sum
            ]),
        ])
    }

    fn by_periods(&self) -> Option<Derivation> {
        let mut moduli = Vec::new();
        for literal in self.condition.literals() {
            moduli.extend(Multiple::of(literal).and_then(|multiple| small(&multiple.divisor)));
            moduli.extend(matches!(literal, Formula::Is(..)).then_some(2));
        }
        self.condition.walk(&mut |part| {
            if let Term::Call(Builtin::Mod | Builtin::Gcd, pair) = part {
                moduli.extend(pair.iter().filter_map(small));
            }
        });
        let (first, size) = (self.first, self.last - self.first + 1);
        let period =
            moduli.into_iter().try_fold(1, |period: i64, m| Some(period.lcm(&m)).filter(|x| *x <= size / 2))?;
        let is_member = |k: i64| self.members.binary_search(&k).is_ok();
        (period > 1 && (first..=self.last - period).all(|k| is_member(k) == is_member(k + period))).then_some(())?;
        let among = |count: i64| self.members.partition_point(|&k| k < first + count);
        let (each, blocks, rest) = (among(period), size / period, size % period);
        let listed = Prose::list(self.members[..each].iter().map(|&k| Term::from(k)), "and");
        let listed =
            if (1..=MAX_LISTED).contains(&each) { prose!["at ", listed] } else { prose![format!("{each} times")] };
        let whole = if each == 1 { blocks.into() } else { Term::Mul([blocks.into(), (each as i64).into()].into()) };
        let (left, sum) = match among(rest) as i64 {
            _ if rest == 0 => (String::new(), whole),
            0 => (format!(", and a part of length {rest} where it never holds"), whole),
            more => (format!(", and a part of length {rest} that adds {more}"), Term::Add([whole, more.into()].into())),
        };
        let total = Term::from(self.members.len() as i64);
        let sum = if sum == total { prose![total] } else { prose![sum.equals(total)] };
        let opening = prose!["The condition ", self.condition, format!(" repeats with period {period}. ")];
        let one = format!("From {first} to {} it holds ", first + period - 1);
        let all = format!("The {size} numbers make {blocks} such periods{left}. So the count is ");
        Some(vec![Block::Paragraph(prose![opening, one, listed, "."]), Block::Paragraph(prose![all, sum])])
    }
}
