//! Linear algebra over GF(2) on the equations between xors. Where that leaves a solution in which an xor has the
//! wrong value, a pile is lowered or the last binary digit is split off.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::instantiate::{MAX_GENERATION, Sighting};
use super::simplex::Model;
use super::{Flow, Tableau};
use crate::algebra::{Number, Poly};
use crate::kernel::{Atom, Axiom, Node, Prop, Sign};
use crate::logic::{Builtin, Term};
use crate::solver::xor::{Nimber, Set, members};

/// A numeral up to this is written as the xor of its binary digits.
const MAX_NUMERAL: i64 = 1 << 10;

/// Zero, the xors on the branch whose arguments are known to be natural, and those arguments.
struct Space {
    nimbers: Vec<Nimber>,
    polys: Vec<Poly>,
    /// Equations between nimbers, of which none follows from the others.
    equations: Vec<[usize; 2]>,
    /// In echelon form: leaves whose xor is 0, and the equations that show it.
    rows: Vec<(Set, Set)>,
}

impl Space {
    fn place(&self, poly: &Poly) -> Option<usize> {
        self.polys.iter().position(|other| other == poly)
    }

    fn push(&mut self, poly: Poly, term: Term, parts: Option<[usize; 2]>) -> usize {
        let place = self.polys.len();
        let own = Set::from(!poly.is_zero()) << place;
        let leaves = parts.map_or(own, |[a, b]| self.nimbers[a].leaves ^ self.nimbers[b].leaves);
        self.nimbers.push(Nimber { term, parts, leaves });
        self.polys.push(poly);
        place
    }

    /// What is left of some leaves once the equations are used, and which were.
    fn reduce(&self, leaves: Set) -> (Set, Set) {
        let step = |(left, used): (Set, Set), &(row, why): &(Set, Set)| {
            if left ^ row < left { (left ^ row, used ^ why) } else { (left, used) }
        };
        self.rows.iter().fold((leaves, 0), step)
    }

    fn gap(&self, [u, v]: [usize; 2]) -> (Set, Set) {
        self.reduce(self.nimbers[u].leaves ^ self.nimbers[v].leaves)
    }

    fn equate(&mut self, sides: [usize; 2]) {
        let (row, used) = self.gap(sides);
        if row != 0 {
            self.rows.push((row, used | 1 << self.equations.len()));
            self.equations.push(sides);
        }
    }

    /// Each nimber with the first that the equations make it equal.
    fn consequences(&self) -> Vec<[usize; 2]> {
        let mut first = FxHashMap::default();
        let pairs = self.nimbers.iter().enumerate();
        let pairs = pairs.map(|(place, x)| [place, *first.entry(self.reduce(x.leaves).0).or_insert(place)]);
        pairs.filter(|[u, v]| u != v).collect()
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.polys.len()).tuple_combinations().map(|(u, v)| [u, v])
    }

    fn difference(&self, [u, v]: [usize; 2]) -> Poly {
        &self.polys[u] - &self.polys[v]
    }

    fn values(&self, model: &Model) -> Vec<Number> {
        self.polys.iter().map(|poly| model.value(poly)).collect()
    }
}

impl Tableau<'_, '_> {
    fn xors(&self) -> Vec<(Sighting, [Poly; 2])> {
        let arguments = |sighting: &Sighting| match self.prover.atom(sighting.var) {
            Atom::Call(Builtin::Xor, x) if !self.prover.opaque => Some((*sighting, [x[0].clone(), x[1].clone()])),
            _ => None,
        };
        self.sightings.iter().filter_map(arguments).collect()
    }

    fn is_natural(&mut self, poly: &Poly) -> bool {
        let nodes = [Node::Integer(poly.clone()), Node::NonNegative(poly.clone())];
        nodes.map(|node| self.prover.normaliser.intern(node)).iter().all(|&prop| self.is_known(prop))
    }

    /// With the equations that the branch states. `None` if it has no xor.
    fn space(&mut self) -> Flow<Option<Space>> {
        let xors = self.xors();
        if xors.is_empty() {
            return Ok(None);
        }
        let mut space = Space { nimbers: Vec::new(), polys: Vec::new(), equations: Vec::new(), rows: Vec::new() };
        space.push(Poly::zero(), 0.into(), None);
        for (Sighting { var, .. }, arguments) in xors {
            if space.polys.len() + 3 <= Set::BITS as usize && arguments.iter().all(|x| self.is_natural(x)) {
                let parts = arguments.map(|x| {
                    let term = self.prover.term(&x);
                    space.place(&x).unwrap_or_else(|| space.push(x, term, None))
                });
                space.push(var.into(), self.prover.atom_term(var), Some(parts));
            }
        }
        let places: FxHashMap<Poly, usize> = space.polys.iter().cloned().zip(0..).collect();
        for prop in self.branch.iter().map(|entry| entry.prop).filter(|prop| !prop.is_negated()) {
            let Node::Zero(gap) = self.prover.normaliser.node(prop) else { continue };
            let sides = space.polys.iter().enumerate().filter_map(|(u, poly)| Some([u, *places.get(&(poly - gap))?]));
            sides.collect_vec().into_iter().for_each(|sides| space.equate(sides));
        }
        self.prover.normaliser.budget.spend((self.branch.len() + 60 * space.polys.len()) as u64)?;
        Ok(Some(space))
    }

    fn add_consequence(&mut self, space: &Space, sides: [usize; 2]) -> Flow {
        let equations = members(space.gap(sides).1).map(|place| space.equations[place]).collect_vec();
        let lemma = self.prover.xor_cancels(&space.nimbers, &equations, sides)?;
        self.premise(&lemma)
    }

    /// Adds the equations that follow by cancelling from those on the branch.
    pub(super) fn relate_xors(&mut self) -> Flow {
        let Some(space) = self.space()? else { return Ok(()) };
        let numerals = space.polys.iter().filter_map(Poly::to_i64).filter(|n| (1..=MAX_NUMERAL).contains(n));
        if numerals.clone().count() > 2 {
            for n in numerals.filter(|n| n.count_ones() > 1) {
                let digits = Term::xor_all(members(n as Set).map(|place| Term::from(1_i64 << place)));
                let lemma = self.prover.axiom(Axiom::Evaluate(digits.equals(n)))?;
                self.add(&lemma, 1)?;
            }
        }
        for sides in space.consequences() {
            let equation = self.comparison(space.difference(sides), Sign::Zero);
            if !self.is_known(equation) {
                self.add_consequence(&space, sides)?;
                self.propagate()?;
            }
        }
        Ok(())
    }

    /// Adds the equations between nimbers that linear arithmetic forces. Returns whether any was new.
    pub(super) fn equate_xors(&mut self) -> Flow<bool> {
        let Some(mut space) = self.space()? else { return Ok(false) };
        let (rank, mut solutions) = (space.rows.len(), vec![space.values(&self.linear.model())]);
        for sides @ [u, v] in space.pairs() {
            if solutions.iter().all(|values| values[u] == values[v]) && space.gap(sides).0 != 0 {
                match self.derive_sign(&space.difference(sides), Sign::Zero)? {
                    Some(_) => space.equate(sides),
                    None => solutions.push(space.values(&self.linear.model())),
                }
            }
        }
        Ok(space.rows.len() > rank)
    }

    /// Rules out a solution in whole numbers that gets an xor wrong. Returns the case to look at next.
    pub(super) fn correct_xors(&mut self, model: &Model) -> Flow<Option<Prop>> {
        let Some(mut space) = self.space()? else { return Ok(None) };
        let (before, values) = (self.branch.len(), space.values(model));
        self.lower_piles(&space, &values)?;
        if self.branch.len() == before {
            self.bound_xors(&space, &values)?;
        }
        // The latest nimbers come first, since the equation that is wanted is seldom one with 0.
        let mut coincidences = space.pairs().filter(|&[u, v]| values[u] == values[v]).collect_vec();
        while self.branch.len() == before
            && let Some(sides) = coincidences.pop()
        {
            space.equate(sides);
            if let Some(broken) = space.consequences().into_iter().find(|&[u, v]| values[u] != values[v]) {
                self.add_consequence(&space, broken)?;
            }
        }
        let is_wrong = |(sighting, [a, b]): &(Sighting, [Poly; 2])| {
            let [a, b, both] = [a, b, &sighting.var.into()].map(|x| model.value(x).to_i64());
            a.zip(b).is_none_or(|(a, b)| a >= 0 && b >= 0 && both != Some(a ^ b))
        };
        let xors = self.xors();
        for generation in (0..MAX_GENERATION).filter(|_| xors.iter().any(is_wrong)) {
            if self.branch.len() > before {
                break;
            }
            for (_, [a, b]) in xors.iter().filter(|(sighting, _)| sighting.generation == generation) {
                let lemma = self.prover.xor_last_digit(&self.prover.term(a), &self.prover.term(b))?;
                self.add(&lemma, generation + 1)?;
            }
        }
        Ok((self.branch.len() > before).then_some(Prop::TRUE))
    }

    /// Evaluates an xor of fixed numbers, and keeps any other above the difference of its arguments.
    fn bound_xors(&mut self, space: &Space, values: &[Number]) -> Flow {
        for (sum, Nimber { term, parts, .. }) in space.nimbers.iter().enumerate() {
            let Some(parts @ [a, b]) = *parts else { continue };
            let [p, q] = parts.map(|part| &space.nimbers[part].term);
            let [x, y] = parts.map(|part| Term::from(&values[part]));
            let both = Term::xor_all([x.clone(), y.clone()]);
            if self.prover.value(&both) == Some(Term::from(&values[sum])) {
                continue;
            }
            let [first, second] = parts.map(|part| &space.polys[part] - Poly::from(values[part].clone()));
            if self.derive_sign(&first, Sign::Zero)?.is_some() && self.derive_sign(&second, Sign::Zero)?.is_some() {
                let lemma = self.prover.xor_of_equals([p, q, &x, &y, &both])?;
                self.add(&lemma, MAX_GENERATION)?;
            } else if values[sum] < (&values[a] - &values[b]).abs() {
                let lemma = self.prover.xor_bounds(term, if values[a] < values[b] { p } else { q })?;
                self.add(&lemma, MAX_GENERATION)?;
            }
        }
        Ok(())
    }

    /// Where the branch speaks of what each pile must become for their xor to fall to some value, one is lowered.
    fn lower_piles(&mut self, space: &Space, values: &[Number]) -> Flow {
        let Space { nimbers, .. } = space;
        for (sum, aim) in (0..nimbers.len()).cartesian_product(0..nimbers.len()) {
            let (piles, gap) = (nimbers[sum].leaves, nimbers[sum].leaves ^ nimbers[aim].leaves);
            let stays = |pile: usize| {
                let mut rests = nimbers.iter().positions(|rest| rest.leaves == gap ^ 1 << pile);
                rests.any(|rest| values[rest] >= values[pile])
            };
            if piles.count_ones() > 1 && values[aim] < values[sum] && members(piles).all(stays) {
                let piles = members(piles).map(|pile| nimbers[pile].term.clone()).collect_vec();
                let lemma = self.prover.xor_lowers(&nimbers[aim].term, &piles)?;
                return self.add(&lemma, 1);
            }
        }
        Ok(())
    }
}
