//! Limits of sequences, and sums and products with no end.
//!
//! A sequence goes by the limit laws once each dominant term is taken out, by conjugates, by the ratio of consecutive
//! terms, as an exponential, by Binet's formula, by the Stolz–Cesàro theorem or by squeezing. An iterated function
//! needs an interval that it keeps, on which the sequence is monotone or each step comes closer to a fixed point.
//!
//! A series is the sequence of its partial sums. Terms are split, shifted and grouped only in those, so no step assumes
//! convergence.

mod beyond;
mod binet;
mod claims;
mod convergence;
mod digits;
mod dominant;
mod epsilon;
mod equivalents;
mod expansion;
mod functions;
mod harmonic;
mod iteration;
mod laws;
mod logarithms;
mod monomial;
mod parity;
mod partial_fractions;
mod partial_sums;
mod periodic;
mod power_series;
mod ratio;
mod rational_series;
mod remainders;
mod signs;
mod squeeze;
mod standard;
mod stolz;
mod telescoping;
mod wallis;
mod zeta;

use rustc_hash::FxHashMap;

use crate::logic::{Fate, Formula, Operator, Term};
use crate::solver::tail::Tail;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{GaveUp, Lemma, Phase, Prover, Search};

pub(crate) use claims::{by_cases, compute, correction, derive, derive_by_cases, prove, refute};
pub(crate) use digits::{compare, digits};

/// What has been found out about a sequence.
#[derive(Clone, Debug, PartialEq)]
enum End {
    Value(Term),
    /// It has this fate. If that is to converge, its limit is not known.
    Fate(Fate),
    /// It has no finite limit, and no more is known.
    Diverges,
}

impl End {
    fn formula(&self, tail: &Tail, term: &Term) -> Formula {
        match self {
            Self::Value(value) => tail.sequence(term).tends_to(value),
            Self::Fate(fate) => tail.sequence(term).has(*fate),
            Self::Diverges => !tail.sequence(term).has(Fate::Converges),
        }
    }

    fn converges(&self) -> bool {
        matches!(self, Self::Value(_) | Self::Fate(Fate::Converges))
    }
}

#[derive(Clone)]
struct Found {
    end: End,
    /// That the hypotheses of the tail imply `End::formula`.
    lemma: Lemma,
    working: Derivation,
}

/// How much is asked about a sequence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    /// Its limit, or else which other fate it has.
    Value,
    /// Only whether it converges.
    Convergence,
}

impl Need {
    fn is_met_by(self, end: &End) -> bool {
        self == Self::Convergence || !matches!(end, End::Diverges | End::Fate(Fate::Converges))
    }
}

/// How deeply one limit may rest on others.
const MAX_DEPTH: u32 = 24;

/// It gives up at once outside its class. A series is the sequence of its partial sums: see `Analytic::series`.
type Method = fn(&mut Study, &Term, Need) -> Search<Found>;

/// In the order in which a reader would prefer them.
const METHODS: &[Method] = &[
    laws::of_constant,
    convergence::by_tests,
    iteration::by_fixed_point,
    iteration::by_solving,
    rational_series::by_partial_fractions,
    wallis::by_wallis,
    harmonic::by_differences,
    partial_sums::by_shifting,
    partial_sums::by_last_term,
    power_series::by_known_series,
    power_series::by_fixing_the_base,
    partial_sums::by_closed_form,
    power_series::by_logarithmic_series,
    telescoping::by_logarithms,
    telescoping::by_exponents,
    telescoping::by_roots,
    telescoping::by_parts,
    periodic::by_groups,
    partial_sums::by_linearity,
    standard::by_growth,
    squeeze::by_bounded_factor,
    laws::of_sum,
    stolz::by_closed_forms,
    stolz::by_stolz,
    expansion::by_binomial_theorem,
    laws::of_product,
    squeeze::by_pieces,
    binet::by_binet,
    dominant::by_dominant_terms,
    monomial::by_cancelling,
    ratio::by_shifts,
    monomial::by_powers,
    functions::by_continuity,
    squeeze::of_size,
    equivalents::of_logarithm,
    equivalents::of_harmonic,
    ratio::by_ratio,
    logarithms::by_order,
    logarithms::by_exponential,
    logarithms::by_logarithms,
    laws::by_reciprocal,
    dominant::by_rewriting,
    equivalents::of_difference,
    dominant::by_distributing,
    squeeze::of_infinite_sum,
    ratio::by_factorials,
    squeeze::by_extreme_terms,
    parity::by_parity,
    convergence::of_divergent_series,
    convergence::by_logarithms,
];

/// The sequences in one index, under one set of hypotheses.
struct Study<'p, 't> {
    prover: &'p mut Prover<'t>,
    tail: Tail,
    /// `None` for what is in progress, or was not found.
    memo: FxHashMap<(Term, Need), Option<Found>>,
    /// The closed form of each finite sum for which one was sought.
    forms: FxHashMap<Term, Option<beyond::Beyond>>,
    depth: u32,
    /// Whether the working of the present method will be shown.
    is_telling: bool,
}

fn stuck() -> GaveUp {
    GaveUp::stuck("this method does not find the limit")
}

impl<'p, 't> Study<'p, 't> {
    fn new(prover: &'p mut Prover<'t>, tail: Tail) -> Self {
        let (memo, forms) = Default::default();
        Self { is_telling: prover.context.wants_working(), prover, tail, memo, forms, depth: 0 }
    }

    /// What becomes of `term` as the index grows, with no working.
    fn end_of(&mut self, term: &Term, need: Need) -> Search<Found> {
        self.silently(|study| study.told(term, need))
    }

    fn silently(&mut self, find: impl FnOnce(&mut Self) -> Search<Found>) -> Search<Found> {
        let was_telling = std::mem::take(&mut self.is_telling);
        let found = find(self);
        self.is_telling = was_telling;
        found
    }

    /// The same as `end_of`, with working if that of the present method is shown.
    fn told(&mut self, term: &Term, need: Need) -> Search<Found> {
        let key = (term.clone(), need);
        let unknown = || GaveUp::Stuck(format!("no method finds {}", Term::from(self.tail.sequence(term))));
        match self.memo.get(&key) {
            Some(Some(found)) if !self.is_telling || !found.working.is_empty() => return Ok(found.clone()),
            Some(None) => return Err(unknown()),
            _ if self.depth == MAX_DEPTH => return Err(unknown()),
            _ => {}
        }
        let (unknown, earlier) = (unknown(), self.memo.insert(key.clone(), None).flatten());
        self.depth += 1;
        let found = METHODS.iter().find_map(|method| {
            self.prover.check_time().ok()?;
            method(self, term, need).ok().filter(|found| need.is_met_by(&found.end))
        });
        self.depth -= 1;
        self.memo.insert(key, found.clone().or(earlier));
        self.prover.check_time()?;
        found.ok_or(unknown)
    }

    /// A finite limit.
    fn value_of(&mut self, term: &Term) -> Search<(Term, Lemma)> {
        match self.end_of(term, Need::Value)? {
            Found { end: End::Value(value), lemma, .. } => Ok((value, lemma)),
            _ => Err(stuck()),
        }
    }

    fn varies(&self, term: &Term) -> bool {
        term.mentions(&self.tail.index)
    }

    /// Whether the hypotheses give a formula that does not speak of the index.
    fn knows(&mut self, formula: &Formula) -> Option<Lemma> {
        let given = self.tail.given.clone();
        match self.prover.truth(formula) {
            Some(false) => None,
            _ => (self.prover.briefly(&given.implies(formula.clone()), &[]).ok()?)
                .or_else(|| Some(self.prover.solve(&given, formula, Phase::Routine).ok()?.0)),
        }
    }

    fn law(&mut self, name: &str, with: &[(&str, &Term)]) -> Search<Lemma> {
        self.tail.law(self.prover, name, with)
    }

    /// That `term` has this end, by little but logic. It has no working yet.
    fn found(&mut self, term: &Term, end: End, lemmas: &[Lemma]) -> Search<Found> {
        Ok(Found {
            lemma: self.tail.deduce(self.prover, end.formula(&self.tail, term), lemmas)?,
            end,
            working: Vec::new(),
        })
    }

    /// Gives `found` the working that `write` makes, if it will be shown, and then the conclusion.
    fn tell(&mut self, term: &Term, mut found: Found, write: impl FnOnce(&mut Self) -> Search<Told>) -> Search<Found> {
        if self.is_telling {
            let written = write(self).and_then(|Told { mut before, reason }| {
                before.push(Block::Paragraph(prose![reason, self.statement(term, &found)?, "."]));
                Ok(before)
            });
            found.working = written.unwrap_or_else(|_| vec![Block::withheld()]);
            if let (1, End::Value(limit)) = (self.depth, &found.end) {
                found.working.extend(self.epsilon(term, limit).ok());
            }
        }
        Ok(found)
    }

    /// What has been found, as a checked line.
    fn statement(&mut self, term: &Term, found: &Found) -> Search<Prose> {
        let (sequence, lemmas) = (self.tail.sequence(term), [found.lemma.clone(), self.has_terms(term)?]);
        let formula = match &found.end {
            End::Value(value) => sequence.with(Operator::Limit).equals(value),
            end => end.formula(&self.tail, term),
        };
        Ok(prose![self.prover.line(&self.tail.given, &formula, &lemmas)?])
    }
}

/// Working that leads up to a conclusion, and the words that open its sentence.
struct Told {
    before: Derivation,
    reason: Prose,
}
