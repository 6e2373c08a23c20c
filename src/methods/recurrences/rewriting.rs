//! Rewrites a polynomial in the lowest few members of each family of sequences, powers and sums.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definition::Call;
use crate::algebra::{Monomial, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Fold, Formula, Name, Substitution, Term};
use crate::solver::linear::exponential::as_power;
use crate::solver::{Lemma, Prover, Search, letter};

const MAX_ATOMS: usize = 160;
const MAX_DEGREE: u32 = 10;
const MAX_TERMS: usize = 600;

/// Atoms that differ only in the constant part of their index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Sequence { name: Name, arguments: Vec<Poly> },
    Power { base: Poly, exponent: Poly, is_inverse: bool },
    Sum { body: Poly, low: Poly, high: Poly },
}

/// An atom's place in its family, and how it comes from those below it.
pub(super) struct Member {
    pub family: Family,
    offset: i64,
    /// How far down `body` reaches.
    order: i64,
    body: Term,
}

/// The constant part of a linear index, and the rest.
fn split(prover: &Prover, index: &Poly) -> Option<(i64, Poly)> {
    let is_plain = index.variables().into_iter().all(|var| matches!(prover.atom(var), Atom::Variable(_)));
    let offset = index.constant_term().to_i64().filter(|offset| offset.unsigned_abs() < 1 << 32)?;
    (is_plain && index.degree() == 1).then(|| (offset, index - Poly::from(offset)))
}

pub(super) fn member(prover: &mut Prover, var: Var) -> Option<Member> {
    let term = prover.atom_term(var);
    if let Some(call) = Call::of(prover, &term) {
        let index = prover.poly(call.index()).ok()?;
        let (offset, rest) = split(prover, &index)?;
        let body = call.general(prover)?.body;
        let combination = call.linear(prover, &body)?;
        let moving = prover.term(&index).free_variables();
        let is_fixed = |c: &Poly| prover.term(c).free_variables().is_disjoint(&moving);
        if !combination.terms.iter().all(|term| is_fixed(&term.coefficient)) {
            return None;
        }
        let mut arguments = vec![rest];
        if let Term::Apply(other) = call.at(0).term {
            arguments.extend(other.arguments.iter().chain(&other.parameters).filter_map(|x| prover.poly(x).ok()));
        }
        let family = Family::Sequence { name: call.family(prover), arguments };
        return Some(Member { family, offset, order: combination.order().into(), body });
    }
    if let Some((base, exponent)) = as_power(prover, var) {
        let is_inverse = matches!(prover.atom(var), Atom::Inverse(_));
        let exponent = if is_inverse { -exponent } else { exponent };
        let (offset, rest) = split(prover, &exponent)?;
        let power = prover.lowered(&prover.term(&base).pow(prover.term(&exponent)), &[1])?;
        let body = if is_inverse { Term::from(1) / power } else { power };
        return Some(Member { family: Family::Power { base, exponent: rest, is_inverse }, offset, order: 1, body });
    }
    let Atom::Series { fold: Fold::Sum, body, low, high, .. } = prover.atom(var) else {
        return None;
    };
    let (offset, high) = split(prover, high)?;
    let family = Family::Sum { body: body.clone(), low: low.clone(), high };
    Some(Member { family, offset, order: 1, body: prover.lowered(&term, &[1])? })
}

/// A term at a numeral, or a sum of fixed length, written out.
fn written_out(prover: &mut Prover, var: Var) -> Option<Term> {
    let term = prover.atom_term(var);
    if let Term::Series(series) = &term {
        let length = prover.poly(&(&series.high - &series.low + 1)).ok()?.to_i64()?;
        return if length <= 0 { Some(series.fold.unit()) } else { prover.lowered(&term, &[1]) };
    }
    let call = Call::of(prover, &term).filter(|_| matches!(term, Term::Apply(_)))?;
    let index = prover.poly(call.index()).ok()?.to_i64()?;
    prover.value(&term).or_else(|| call.clause(prover, index))
}

struct Rule {
    body: Term,
    poly: Poly,
}

/// Equations that give some atoms in terms of lower ones.
pub(super) struct Rewriting {
    rules: BTreeMap<Var, Rule>,
    /// Each rewritten atom in terms of those that stay.
    values: FxHashMap<Var, Poly>,
    /// The rewritten atoms, each after those that its rule mentions.
    order: Vec<Var>,
}

impl Rewriting {
    /// The rules that leave no relation between the atoms of one family. `None` if there are too many.
    pub fn new(prover: &mut Prover, polys: &[Poly]) -> Option<Self> {
        let mut atoms = polys.iter().flat_map(Poly::variables).unique().collect_vec();
        let (mut rules, mut members, mut floors) = (BTreeMap::new(), Vec::new(), FxHashMap::default());
        let mut read = 0;
        while read < atoms.len() {
            let mut found = Vec::new();
            for &var in atoms.get(read..).filter(|_| atoms.len() <= MAX_ATOMS)? {
                if let Some(body) = written_out(prover, var) {
                    found.push((var, body));
                } else if let Some(member) = member(prover, var) {
                    let floor = floors.entry(member.family.clone()).or_insert(member.offset);
                    *floor = member.offset.min(*floor);
                    members.push((var, member));
                }
            }
            read = atoms.len();
            let high = members.extract_if(.., |(_, member)| member.offset - member.order >= floors[&member.family]);
            found.extend(high.map(|(var, member)| (var, member.body)));
            for (var, body) in found {
                let poly = prover.poly(&body).ok()?;
                atoms = atoms.into_iter().chain(poly.variables()).unique().collect();
                rules.insert(var, Rule { body, poly });
            }
        }
        Some(Self { rules, values: FxHashMap::default(), order: Vec::new() })
    }

    /// `poly` in the atoms that stay. `None` if that is too long.
    pub fn reduce(&mut self, poly: &Poly) -> Option<Poly> {
        let mut reduced = poly.clone();
        for var in poly.variables() {
            let Some(rule) = self.rules.get(&var) else { continue };
            if !self.values.contains_key(&var) {
                let value = self.reduce(&rule.poly.clone())?;
                self.values.insert(var, value);
                self.order.push(var);
            }
            let (value, degree) = (&self.values[&var], reduced.degree_in(var));
            let growth = (value.terms().len() as u64).saturating_pow(degree);
            if degree > MAX_DEGREE || growth > 20_000 || reduced.terms().len() > MAX_TERMS {
                return None;
            }
            reduced = reduced.substitute(var, value);
        }
        Some(reduced)
    }

    /// Proves the rules that `reduce` has used, wherever `given` holds.
    pub fn justify(&self, prover: &mut Prover, given: &Formula) -> Search<Equations> {
        let mut equations = Equations { given: given.clone(), solved: self.order.clone(), known: Vec::new() };
        for &var in &self.order {
            let (term, Rule { body, poly }) = (prover.atom_term(var), &self.rules[&var]);
            let lemma = prover.prove_step(given, &term, body)?;
            equations.known.push((Poly::from(var) - poly, lemma));
        }
        Ok(equations)
    }
}

/// Polynomials that vanish wherever `given` holds, each with its proof.
pub(super) struct Equations {
    given: Formula,
    solved: Vec<Var>,
    known: Vec<(Poly, Lemma)>,
}

impl Equations {
    /// Proves `left = right` by substitution. The atoms are hidden behind letters, so that the
    /// search brings in no fact about them.
    pub fn conclude(&self, prover: &mut Prover, left: &Term, right: &Term) -> Search<Lemma> {
        let (wanted, statement) = (prover.poly(&(left - right))?, self.given.implies(left.equals(right)));
        let polys = self.known.iter().map(|(poly, _)| poly).chain([&wanted]).collect_vec();
        let kept = polys.iter().flat_map(|poly| poly.variables()).filter(|var| !self.solved.contains(var));
        let atoms = kept.unique().chain(self.solved.iter().copied()).collect_vec();
        // Later letters are eliminated first.
        let names = (0..atoms.len()).map(letter).collect_vec();
        let hidden: FxHashMap<Var, Var> =
            atoms.iter().zip(&names).map(|(&v, name)| (v, prover.variable(name))).collect();
        let vanishes = |poly: &Poly| {
            let rename = |monomial: &Monomial| {
                let powers = monomial.powers().iter().map(|(var, k)| Monomial::power(hidden[var], *k));
                powers.fold(Monomial::default(), |product, power| product.times(&power))
            };
            prover.term(&poly.terms().iter().map(|(monomial, c)| (rename(monomial), c.clone())).collect()).equals(0)
        };
        let general = Formula::all(self.known.iter().map(|(poly, _)| vanishes(poly))).implies(vanishes(&wanted));
        let with: Substitution = names.into_iter().zip(atoms.iter().map(|&var| prover.atom_term(var))).collect();
        let general = prover.prove(&general, &[])?;
        let instance = prover.instance(&general, &with)?;
        let lemmas = self.known.iter().map(|(_, lemma)| lemma.clone()).chain([instance]).collect_vec();
        prover.conjoin(&statement, &lemmas)
    }
}
