//! Decimal bounds for a number that is written with roots, powers, logarithms, e and pi.
//! An `Enclosure` only finds them. `proof.rs` proves them, and `claims.rs` settles claims by them.

mod claims;
mod proof;

pub(crate) use claims::{Decided, compute, prove, refute_at, with_constants};
use rustc_hash::FxHashMap;

use super::{Lemma, Prover};
use crate::algebra::{Interval, Number, Poly, Rational, Var};
use crate::kernel::{Atom, Axiom, Point};
use crate::logic::{Builtin, Formula, Relation, Term};

/// The numbers of decimal places that are tried in turn.
pub(crate) const PLACES: [u32; 10] = [1, 2, 3, 4, 6, 9, 14, 24, 48, 96];
/// How many terms of a sum or a recurrence are followed, where they have no exact values.
const MAX_UNFOLDINGS: u32 = 120;
const MAX_ORDER: i64 = 10_000;
const EVALUATION_STEPS: u64 = 20_000_000;

/// That a limit lies within `radius` of `centre`.
#[derive(Clone)]
pub(crate) struct Estimate {
    pub limit: Term,
    pub centre: Term,
    pub radius: Number,
    pub lemma: Lemma,
}

/// Where the bounds for an atom come from.
#[derive(Clone)]
enum Source {
    /// From those for its arguments.
    Function,
    Evaluation,
    /// By definition it equals this term.
    Definition(Term),
    Estimate(Estimate),
}

#[derive(Clone)]
struct Entry {
    bounds: Interval,
    source: Source,
}

/// Bounds for each atom of a polynomial.
pub(crate) struct Enclosure {
    places: u32,
    entries: FxHashMap<Var, Entry>,
    /// The atoms that a reader needs, innermost first.
    shown: Vec<Var>,
    /// How many definitions lie open.
    depth: u32,
}

pub(crate) fn unit(places: u32) -> Number {
    Number::from(10).pow(places).inverse()
}

/// A terminating decimal, as a numeral.
pub(crate) fn decimal(x: &Number) -> Term {
    let size = Term::Number(x.abs().rational_part().clone());
    if x.sign().is_lt() { -size } else { size }
}

/// The root to so many places, rounded down.
fn root_below(x: &Number, order: u32, places: u32) -> Number {
    let scaled = (x / unit(places * order)).floor().numerator();
    let root = scaled.nth_root(order);
    Number::from(Rational::from(if root.pow(order) > scaled { root - 1 } else { root })) * unit(places)
}

/// What is added to each end of a value of exp, ln or pi, so that a finite sum can prove it.
fn margin(places: u32) -> Number {
    unit(places) / Number::from(64)
}

/// Enough significant bits to know a number of this size to well within `error`.
fn bits_for(size: &Number, error: &Number) -> u64 {
    (size / error).floor().bits() + 16
}

/// exp over an interval, to well within `error`.
fn exp_of(x: &Interval, error: &Number) -> Option<Interval> {
    x.exp(bits_for(&x.exp(16)?.high, error))
}

impl Interval {
    /// The ends of the root of this order, rounded outwards.
    pub fn root(&self, order: u32, places: u32) -> Self {
        let low = if order.is_multiple_of(2) { self.low.clone().max(Number::zero()) } else { self.low.clone() };
        let high = root_below(&self.high.clone().max(low.clone()), order, places) + unit(places);
        Self { low: root_below(&low, order, places), high }
    }

    /// The nearest decimals outside it.
    pub fn decimals(&self, places: u32) -> Self {
        Self { low: root_below(&self.low, 1, places), high: -root_below(&-&self.high, 1, places) }
    }

    fn widened(&self, by: &Number) -> Self {
        Self { low: &self.low - by, high: &self.high + by }
    }

    /// Bounds for a polynomial with no variable.
    pub fn around(prover: &mut Prover, poly: &Poly, places: u32) -> Option<Self> {
        Some(Enclosure::new(prover, poly, places)?.bounds(poly))
    }
}

/// Those in a formula, from left to right.
fn comparisons(formula: &Formula) -> Vec<(Term, Relation, Term)> {
    let literals = formula.literals().into_iter().filter(|literal| matches!(literal, Formula::Compare(..)));
    literals.filter_map(|literal| literal.comparisons().into_iter().next()).collect()
}

/// What an unfolding says that its term equals, in the case that holds.
fn unfolded(prover: &Prover, unfolding: &Formula) -> Option<Term> {
    match unfolding {
        Formula::And(cases) => cases.iter().find_map(|case| unfolded(prover, case)),
        Formula::Implies(case, rest) if prover.truth(case)? => unfolded(prover, rest),
        Formula::Compare(_, Relation::Eq, body) => Some(body.clone()),
        _ => None,
    }
}

impl Enclosure {
    pub fn new(prover: &mut Prover, poly: &Poly, places: u32) -> Option<Self> {
        let mut enclosure = Self::given(prover, &[], places)?;
        enclosure.learn(prover, poly).map(|_| enclosure)
    }

    fn given(prover: &mut Prover, estimates: &[Estimate], places: u32) -> Option<Self> {
        let mut known = Self { places, entries: FxHashMap::default(), shown: Vec::new(), depth: 0 };
        for estimate in estimates {
            let var = *prover.poly(&estimate.limit).ok()?.variables().first()?;
            let bounds = known.learn_term(prover, &estimate.centre)?.widened(&estimate.radius).decimals(places);
            known.entries.insert(var, Entry { bounds, source: Source::Estimate(estimate.clone()) });
        }
        Some(known)
    }

    fn learn_term(&mut self, prover: &mut Prover, term: &Term) -> Option<Interval> {
        let poly = prover.poly(term).ok()?;
        self.learn(prover, &poly)
    }

    fn learn(&mut self, prover: &mut Prover, poly: &Poly) -> Option<Interval> {
        for var in poly.variables() {
            if !self.entries.contains_key(&var) {
                let entry = self.entry(prover, var)?;
                self.entries.insert(var, entry);
                self.shown.extend((self.depth == 0).then_some(var));
            }
        }
        let work = u64::from(self.places + 20) * (poly.terms().len() as u64 + 10) * u64::from(poly.degree());
        prover.normaliser.budget.spend(work * (1 + u64::from(poly.degree()) / 16)).ok()?;
        Some(self.bounds(poly))
    }

    fn by_definition(&mut self, prover: &mut Prover, meaning: Term) -> Option<Entry> {
        self.depth += 1;
        let bounds = if self.depth > MAX_UNFOLDINGS { None } else { self.learn_term(prover, &meaning) };
        self.depth -= 1;
        Some(Entry { bounds: bounds?.decimals(self.places), source: Source::Definition(meaning) })
    }

    fn entry(&mut self, prover: &mut Prover, var: Var) -> Option<Entry> {
        let (atom, term, places) = (prover.atom(var).clone(), prover.atom_term(var), self.places);
        let is_unfolded = matches!(atom, Atom::Series { .. } | Atom::Apply(..) | Atom::If { .. });
        if !term.free_variables().is_empty() {
            return None;
        }
        if (is_unfolded || matches!(atom, Atom::Call(Builtin::Floor, _)))
            && let Ok(value) = prover.context.evaluator(EVALUATION_STEPS).value(&term, &Point::new())
        {
            return Some(Entry { bounds: Interval::from(value).decimals(places), source: Source::Evaluation });
        }
        if is_unfolded {
            let (theory, statement) = (prover.context.theory, prover.context.statement);
            let unfolding = theory.axiom(&Axiom::Unfold(term), statement, &mut prover.normaliser.budget).ok()?;
            return self.by_definition(prover, unfolded(prover, &unfolding)?);
        }
        let inner: Vec<_> = atom.arguments().into_iter().map(|x| self.learn(prover, x)).collect::<Option<_>>()?;
        let argument = |prover: &Prover, place: usize| prover.term(atom.arguments()[place]);
        let margin = margin(places);
        let transcendental = |value: Interval| value.widened(&margin).decimals(places);
        prover.normaliser.budget.spend(u64::from(places + 20).pow(2) / 8).ok()?;
        let bounds = match (&atom, &inner[..]) {
            (Atom::Call(Builtin::Sqrt, _), [x]) => x.root(2, places),
            (Atom::Call(Builtin::Root, _), [order, x]) => {
                let order = order.exact()?.to_i64().filter(|n| (1..=MAX_ORDER).contains(n))? as u32;
                prover.normaliser.budget.spend(u64::from(order * places).pow(2) / 16).ok()?;
                x.root(order, places)
            }
            (Atom::Inverse(_), [x]) => x.inverse()?.root(1, places),
            (Atom::Call(Builtin::Abs, _), [x]) => x.abs().root(1, places),
            (Atom::Call(Builtin::Floor, _), [x]) => x.with(x, |end, _| end.floor().into()),
            (Atom::Call(Builtin::Min, _), [x, y]) => x.with(y, Number::min).root(1, places),
            (Atom::Call(Builtin::Max, _), [x, y]) => x.with(y, Number::max).root(1, places),
            (Atom::Call(Builtin::Pi, _), _) => transcendental(Interval::pi(bits_for(&4.into(), &margin))),
            (Atom::Call(Builtin::Exp, _), [x]) => transcendental(exp_of(&self.short(x), &margin)?),
            (Atom::Call(Builtin::Ln, _), _) if let Term::Call(Builtin::Exp, x) = argument(prover, 0) => {
                return self.by_definition(prover, x[0].clone());
            }
            (Atom::Call(Builtin::Ln, _), _) if matches!(argument(prover, 0), Term::Call(Builtin::E, _)) => {
                return self.by_definition(prover, 1.into());
            }
            (Atom::Call(Builtin::Ln, _), [x]) => {
                transcendental(x.ln(bits_for(&(x.ln(16)?.abs().high + Number::one()), &margin))?)
            }
            (Atom::Call(Builtin::Log, _), _) => {
                let (base, x) = (argument(prover, 0).ln(), argument(prover, 1).ln());
                self.learn_term(prover, &x).and(self.learn_term(prover, &base))?;
                return self.by_definition(prover, x / base);
            }
            (Atom::Power { .. }, [base, _]) if base.low.sign().is_gt() => {
                let logarithm = argument(prover, 0).ln();
                self.learn_term(prover, &logarithm)?;
                return self.by_definition(prover, (argument(prover, 1) * logarithm).exp());
            }
            _ => return None,
        };
        Some(Entry { bounds, source: Source::Function })
    }

    /// With ends that are short enough to be raised to high powers.
    fn short(&self, x: &Interval) -> Interval {
        let is_short = |x: &Number| x.surds().is_empty() && x.bits() <= 64;
        if x.exact().is_some_and(is_short) { x.clone() } else { x.decimals(self.places + 1) }
    }

    pub fn of(&self, var: Var) -> &Interval {
        &self.entries[&var].bounds
    }

    pub fn bounds(&self, poly: &Poly) -> Interval {
        let mut sum = Interval::from(Number::zero());
        for (monomial, c) in poly.terms() {
            let factors = monomial.powers().iter().flat_map(|&(var, k)| (0..k).map(move |_| self.of(var)));
            sum = sum + factors.fold(Interval::from(c.clone()), |product, x| product * x);
        }
        sum
    }
}
