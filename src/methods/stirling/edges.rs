//! A column or diagonal of a triangle follows from the one before it, by induction down the rows.

use super::{Value, stuck};
use crate::algebra::Poly;
use crate::logic::{Builtin, Formula, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Link, link, prose};
use crate::solver::{Lemma, Prover, Search};

/// How far from the edge of the triangle a formula is sought.
const DEEPEST: i64 = 8;

#[derive(Clone, Copy)]
enum Line {
    /// The entries (n, k), for n >= 1.
    Column(i64),
    /// The entries (n, n - d).
    Diagonal(i64),
}

impl Line {
    fn entry(self, kind: Builtin, n: &Term) -> Term {
        let k = match self {
            Self::Column(k) => k.into(),
            Self::Diagonal(0) => n.clone(),
            Self::Diagonal(d) => n - d,
        };
        Term::call(kind, [n.clone(), k])
    }

    fn formula(self, prover: &mut Prover, kind: Builtin, n: &Term) -> Search<Term> {
        let call = |function, x: Term| Term::call(function, [x]);
        let binomial = |x: Term, j: i64| Term::call(Builtin::Binomial, [x, j.into()]);
        Ok(match (self, kind) {
            (Self::Column(0), _) => 0.into(),
            (Self::Diagonal(0), _) | (Self::Column(1), Builtin::Stirling2) => 1.into(),
            (Self::Column(1), _) => call(Builtin::Factorial, n - 1),
            (Self::Column(2), Builtin::Stirling1) => call(Builtin::Factorial, n - 1) * call(Builtin::Harmonic, n - 1),
            (Self::Column(_), Builtin::Stirling1) => return Err(stuck()),
            // The count of surjections, with a factor k taken out of each term.
            (Self::Column(k), _) => {
                let mut parts = Vec::new();
                for j in (1..=k).rev() {
                    let weight =
                        prover.poly(&(Term::from(-1).pow(Term::from(k - j)) * binomial((k - 1).into(), j - 1)))?;
                    parts.push((weight, if j == 1 { 1.into() } else { Term::from(j).pow(n - 1) }));
                }
                let sum = prover.combination(parts.iter().map(|(weight, power)| (weight, power.clone())));
                if k == 2 { sum } else { sum / Term::from((1..k).product::<i64>()) }
            }
            // Newton's series of a polynomial of degree 2d.
            (Self::Diagonal(d), _) => {
                let values = (0..=2 * d).map(|n| prover.poly(&self.entry(kind, &n.into())));
                let mut differences = values.collect::<Search<Vec<Poly>>>()?;
                for order in 1..differences.len() {
                    for j in (order..differences.len()).rev() {
                        differences[j] = &differences[j] - &differences[j - 1];
                    }
                }
                prover.combination((0..).zip(&differences).map(|(j, c)| (c, binomial(n.clone(), j))))
            }
        })
    }
}

pub(super) fn value(prover: &mut Prover, given: &Formula, kind: Builtin, x: &[Term]) -> Search<Value> {
    let near = |offset: Poly| offset.to_i64().filter(|offset| (0..=DEEPEST).contains(offset));
    let (line, depth, first): (fn(i64) -> Line, _, _) =
        match (near(prover.poly(&x[1])?), near(prover.poly(&(&x[0] - &x[1]))?)) {
            (Some(k), _) => (Line::Column, k, 1),
            (_, Some(d)) => (Line::Diagonal, d, 0),
            _ => return Err(stuck()),
        };
    let (atom, there) = (Term::call(kind, [x[0].clone(), x[1].clone()]), line(depth).formula(prover, kind, &x[0])?);
    prover.reserve(&atom);
    let n: Name = if let Term::Variable(n) = &x[0] { n.clone() } else { prover.unused(&["m", "r", "s"]) };
    let row = Term::from(&n);
    let mut before = line(0).formula(prover, kind, &row)?;
    let (mut known, mut working) = (Vec::<Lemma>::new(), Vec::new());
    for place in 1..=depth {
        let (entry, formula) = (line(place).entry(kind, &row), line(place).formula(prover, kind, &row)?);
        let scheme = Scheme::upwards(&Formula::Truth(true), &n, first.into(), entry.equals(&formula));
        let ([next, wanted], known_here) = ([&entry, &formula].map(|x| scheme.shifted(prover, x, 1)), scheme.given());
        let Term::Call(_, place_of_next) = &next else { return Err(stuck()) };
        let weight = if kind == Builtin::Stirling1 { row.clone() } else { place_of_next[1].clone() };
        let neighbour = line(place - 1).entry(kind, &row);
        let step = |own: &Term, other: &Term| match line(place) {
            Line::Column(_) => Term::mul_all([weight.clone(), own.clone()]) + other,
            Line::Diagonal(_) => Term::mul_all([weight.clone(), other.clone()]) + own,
        };
        let (unfolded, replaced) = (step(&entry, &neighbour), step(&formula, &before));
        let links = [
            prover.establish(&known_here, &next.equals(&unfolded), &[])?,
            prover.establish(&known_here, &unfolded.equals(&replaced), &known)?,
            prover.establish(&scheme.scope(), &replaced.equals(&wanted), &[])?,
        ];
        let lemma = prover.establish(&known_here, &scheme.wanted(), &links)?;
        let shown = vec![
            Link::equal(unfolded, prose!["by the recurrence of the triangle"]),
            Link::equal(replaced, prose!["by the induction hypothesis and ", neighbour.equals(&before)]),
            link(wanted),
        ];
        let chain = prover.calculation(&known_here, next, shown, &links);
        let (lemma, proof) = scheme.conclude(prover, &lemma, vec![chain], &[])?;
        working.push(Block::Paragraph(prose!["We show that ", &scheme.claim, " for ", row.at_least(first), "."]));
        working.extend(proof);
        (known, before) = (vec![lemma], formula);
    }
    let mut term = prover.collect_brackets(&there);
    let is_whole_line = prover.holds(given, &x[0].at_least(first));
    if !is_whole_line {
        term = Term::conditional(x[0].equals(0), i64::from(depth == 0).into(), term);
    }
    let known = known.iter().map(|lemma| prover.at(lemma, &n, &x[0])).collect::<Search<Vec<_>>>()?;
    let lemma = prover.establish(given, &atom.equals(&term), &known)?;
    if depth == 0 || !is_whole_line || x[0] != row {
        working.push(Block::Paragraph(prose![if depth == 0 { "On the edge of the triangle," } else { "So" }]));
        working.push(prover.display(given, &atom.equals(&term), std::slice::from_ref(&lemma)));
    }
    Ok(Value { term, lemma, working })
}
