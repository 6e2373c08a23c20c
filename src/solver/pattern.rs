//! Finds the values of its letters at which a general statement speaks of a goal, by the shape of the two.

use itertools::Itertools;

use super::matching::atoms;
use super::rules::quantifiers::unrolled;
use super::{Multiple, Prover, Search};
use crate::algebra::{Ordered, Poly};
use crate::logic::{Builtin, Formula, Name, Names, Property, Quantifier, Relation, Substitution, Term};

/// A longer sum or product is matched only in the order written.
const MAX_PARTS: usize = 3;
const MAX_FITS: usize = 40;

/// That some conditions imply a claim, for all values of the variables.
pub(crate) struct Pattern {
    pub variables: Names,
    pub conditions: Formula,
    pub claim: Formula,
}

/// One way in which a pattern bears on a goal.
#[derive(Clone)]
pub(crate) struct Fit {
    pub with: Substitution,
    pub closeness: Closeness,
    /// For each variable of an `exists`, the goal's name for it, as `unrolled` gives them.
    pub witnesses: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closeness {
    /// The instance is the goal's claim.
    Same,
    /// It has the same shape, but for the order of sides or arguments.
    Alike,
    /// The goal's claim has its longest atom.
    Shared,
    /// The goal's claim has an atom of that kind.
    Akin,
}

/// Terms of the pattern, each with the term that it must equal.
type Pairs = Vec<(Term, Term)>;

/// The pattern's letters are marked, as the goal may use the same.
fn marked(name: &Name) -> Name {
    format!("{name}'").into()
}

fn unknowns(term: &Term) -> Vec<Name> {
    term.free_variables().into_iter().filter(|name| name.ends_with('\'')).collect()
}

fn zipped(a: &[Term], b: impl IntoIterator<Item = Term>) -> Pairs {
    a.iter().cloned().zip(b).collect()
}

fn literal_pairs(pattern: &Formula, literal: &Formula) -> Vec<Pairs> {
    let both_ways = |[a, b]: [&Term; 2], [c, d]: [&Term; 2]| {
        [[c, d], [d, c]].map(|[c, d]| vec![(a.clone(), c.clone()), (b.clone(), d.clone())]).to_vec()
    };
    match (pattern, literal) {
        _ if let Some((a, b)) = Multiple::proper(pattern).zip(Multiple::proper(literal)) => {
            vec![vec![(a.divisor, b.divisor), (a.dividend, b.dividend)]]
        }
        (Formula::Not(a), Formula::Not(b)) => literal_pairs(a, b),
        (Formula::Is(a, p), Formula::Is(b, q)) if p == q && *p != Property::Integer => {
            vec![vec![(a.clone(), b.clone())]]
        }
        (Formula::Compare(a, r, b), Formula::Compare(c, s, d)) if (*r == Relation::Eq) == (*s == Relation::Eq) => {
            both_ways([a, b], [c, d])
        }
        _ => Vec::new(),
    }
}

/// The ways to match two terms part by part.
fn part_pairs(pattern: &Term, term: &Term) -> Vec<Pairs> {
    let in_any_order = |a: &[Term], b: &[Term]| {
        let orders = b.iter().cloned().permutations(b.len()).take(if b.len() > MAX_PARTS { 1 } else { usize::MAX });
        orders.map(|b| zipped(a, b)).collect()
    };
    match (pattern, term) {
        (Term::Call(f @ (Builtin::Gcd | Builtin::Lcm), a), Term::Call(g, b)) if f == g => in_any_order(a, b),
        (Term::Add(a), Term::Add(b)) | (Term::Mul(a), Term::Mul(b)) if a.len() == b.len() => in_any_order(a, b),
        (Term::Mul(a), Term::Mul(b)) if a.len() == 2 => {
            let halves = (1..b.len()).map(|cut| [&b[..cut], &b[cut..]].map(|x| Term::mul_all(x.iter().cloned())));
            halves.flat_map(|halves| in_any_order(a, &halves)).collect()
        }
        (Term::Call(f, a), Term::Call(g, b)) if f == g => vec![zipped(a, b.iter().cloned())],
        (Term::Pow(a, m), Term::Pow(b, n)) | (Term::Div(a, m), Term::Div(b, n)) => {
            vec![vec![((**a).clone(), (**b).clone()), ((**m).clone(), (**n).clone())]]
        }
        (Term::Neg(a), Term::Neg(b)) => vec![vec![((**a).clone(), (**b).clone())]],
        (Term::Series(a), Term::Series(b)) if a.fold == b.fold => {
            vec![vec![
                (a.low.clone(), b.low.clone()),
                (a.high.clone(), b.high.clone()),
                (a.at(&b.index), b.body.clone()),
            ]]
        }
        (Term::If(a), Term::If(b)) => {
            let (own, other) = (a.condition.literals(), b.condition.literals());
            let conditions = own.iter().zip(other).flat_map(|(a, b)| literal_pairs(a, b).into_iter().next()).flatten();
            vec![conditions.chain([(a.then.clone(), b.then.clone())]).collect()]
        }
        _ => Vec::new(),
    }
}

fn is_akin(a: &Term, b: &Term) -> bool {
    matches!((a, b), (Term::Call(f, _), Term::Call(g, _)) if f == g)
}

impl Prover<'_> {
    /// The extensions of `with` under which all the pairs are equal.
    fn agreements(&mut self, mut pairs: Pairs, with: &Substitution) -> Search<Vec<Substitution>> {
        self.normaliser.budget.spend(50)?;
        let open = |pattern: &Term| unknowns(pattern).into_iter().filter(|x| !with.contains_key(x)).collect_vec();
        let Some(place) = pairs.iter().position_min_by_key(|(pattern, _)| open(pattern).len()) else {
            return Ok(vec![with.clone()]);
        };
        let (pattern, term) = pairs.remove(place);
        let extended = |name: &Name, value| with.clone().into_iter().chain([(name.clone(), value)]).collect();
        match &open(&pattern)[..] {
            [] if self.poly(&(pattern.substitute(with) - &term))?.is_zero() => return self.agreements(pairs, with),
            [] if !matches!(pattern, Term::Call(..)) => return Ok(Vec::new()),
            [name] if pattern == name.into() => return self.agreements(pairs, &extended(name, term)),
            [name] if !atoms(&pattern.integer()).iter().any(|atom| atom.mentions(name)) => {
                let mut at = |x: i64| self.poly(&pattern.substitute(&extended(name, x.into())));
                let (rest, next) = (at(0)?, at(1)?);
                let (slope, excess) = (next - &rest, self.poly(&term)? - rest);
                let is_small = |poly: &Poly| poly.terms().len() <= 40;
                if let Some(value) = (!slope.is_zero() && is_small(&excess)).then(|| excess.divide(&slope)).flatten() {
                    let with = extended(name, self.term(&value));
                    if self.poly(&(pattern.substitute(&with) - &term))?.is_zero() {
                        return self.agreements(pairs, &with);
                    }
                }
            }
            _ => {}
        }
        let mut found = Vec::new();
        for parts in part_pairs(&pattern, &term) {
            found.extend(self.agreements([parts, pairs.clone()].concat(), with)?);
        }
        Ok(found)
    }

    fn any_agreement(&mut self, choices: &[Pairs], with: &Substitution) -> Search<Vec<Substitution>> {
        let found = choices.iter().map(|pairs| self.agreements(pairs.clone(), with));
        Ok(found.collect::<Search<Vec<_>>>()?.concat())
    }

    /// The instances of a pattern that bear on `claim`, the closest first. `given` may fix further letters.
    pub fn fits(&mut self, pattern: &Pattern, given: &Formula, claim: &Formula) -> Search<Vec<Fit>> {
        let marks: Substitution = pattern.variables.iter().map(|x| (x.clone(), Term::Variable(marked(x)))).collect();
        let [conditions, own] = [&pattern.conditions, &pattern.claim].map(|formula| formula.substitute(&marks));
        let taken = given.and(claim.clone()).free_variables();
        let opened = |formula: &Formula| match formula {
            Formula::Quantified(bound) if bound.quantifier == Quantifier::Exists => {
                let (variables, body) = unrolled(bound, &taken);
                (variables.into_iter().map(|variable| variable.name).collect_vec(), body)
            }
            _ => (Vec::new(), formula.clone()),
        };
        let ((bound, own), (wanted, claim)) = (opened(&own), opened(claim));
        let mut fits = Vec::new();
        if bound.len() != wanted.len() || bound.len() > MAX_PARTS {
            return Ok(fits);
        }
        // The body of an `exists` may have the value of an atom in its place.
        let present = atoms(&if wanted.is_empty() { claim.clone() } else { claim.and(given.clone()) });
        for witnesses in wanted.iter().cloned().permutations(wanted.len()) {
            let own = own.substitute(&bound.iter().cloned().zip(witnesses.iter().map(Term::from)).collect());
            for (with, closeness) in
                self.placings(pattern.variables.len(), [&conditions, &own], [given, &claim], &present)?
            {
                let is_free = |value: &Term| value.free_variables().is_subset(&taken);
                if with.values().all(is_free) {
                    let with = pattern.variables.iter().map(|x| (x.clone(), with[&marked(x)].clone())).collect();
                    fits.push(Fit { with, closeness, witnesses: witnesses.clone() });
                }
            }
        }
        Ok(fits.into_iter().ordered_by(|fit| fit.closeness).collect())
    }

    /// Values for all `count` letters of a pattern.
    fn placings(
        &mut self,
        count: usize,
        [conditions, own]: [&Formula; 2],
        [given, claim]: [&Formula; 2],
        present: &[Term],
    ) -> Search<Vec<(Substitution, Closeness)>> {
        let against = |patterns: &Formula, formula: &Formula, is_apt: fn(&Formula) -> bool| {
            let each = |pattern| formula.literals().into_iter().flat_map(|x| literal_pairs(pattern, x)).collect_vec();
            patterns.literals().into_iter().filter(|x| is_apt(x)).map(each).collect_vec()
        };
        let own_atoms = atoms(own);
        let main = own_atoms.iter().max_by_key(|atom| atom.to_string().len());
        let among = |pattern: &Term| present.iter().map(|atom| vec![(pattern.clone(), atom.clone())]).collect_vec();
        // A bound says too little to fix a letter.
        let is_telling = |x: &Formula| !matches!(x, Formula::Compare(_, relation, _) if *relation != Relation::Eq);
        let stated = against(own, claim, |_| true);
        let clues =
            [against(conditions, given, is_telling), stated.clone(), own_atoms.iter().map(among).collect()].concat();
        let mut starts = vec![(stated.concat(), Closeness::Alike)];
        starts.extend(main.map(|main| (among(main), Closeness::Shared)));
        // A sum of powers may have other bounds than the pattern's, and its polynomial says which are meant.
        if present.iter().any(|atom| matches!(atom, Term::Series(_))) {
            let polynomial = own_atoms.iter().find(|atom| matches!(atom, Term::Call(Builtin::Faulhaber, _)));
            starts.extend(polynomial.map(|atom| (among(atom), Closeness::Shared)));
        }
        if count == 0 || (count == 1 && main.is_some_and(|main| present.iter().any(|atom| is_akin(main, atom)))) {
            starts.push((vec![Vec::new()], Closeness::Akin));
        }
        let mut found = Vec::<(Substitution, Closeness)>::new();
        for (choices, closeness) in starts {
            let mut pending = self.any_agreement(&choices, &Substitution::new())?;
            pending.reverse();
            while let Some(with) = pending.pop().filter(|_| found.len() < MAX_FITS) {
                if with.len() == count {
                    if found.iter().all(|(other, _)| *other != with) {
                        let is_same = self.normaliser.prop(&own.substitute(&with))? == self.normaliser.prop(claim)?;
                        found.push((with, if is_same { Closeness::Same } else { closeness }));
                    }
                    continue;
                }
                for clue in &clues {
                    let before = pending.len();
                    pending.extend(self.any_agreement(clue, &with)?.into_iter().filter(|x| x.len() > with.len()));
                    if pending.len() > before {
                        break;
                    }
                }
            }
        }
        Ok(found)
    }
}
