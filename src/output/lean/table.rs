//! The table of a replay: the kernel's atoms and propositions, numbered in order of first use.

use itertools::Itertools;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::glossary::Glossary;
use super::print::fold_name;
use super::script::{Expr, apply};
use super::shape::builtin_name;
use crate::algebra::{Number, Ordered, Poly, Rational, Var};
use crate::kernel::{Atom, Budget, Node, Normaliser, Prop, Theory};
use crate::logic::{Builtin, Name, Operator};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Atom(Var),
    Node(usize),
}

pub(super) struct Table<'t> {
    pub glossary: &'t Glossary,
    /// It finds each normal form, and Lean checks it.
    pub normaliser: Normaliser<'t>,
    entries: Vec<Expr>,
    slots: FxHashMap<Key, usize>,
    polys: FxHashMap<Poly, Expr>,
}

fn rational(x: &Rational) -> Expr {
    apply!("Number.fraction", x.numerator(), x.denominator() - 1u8)
}

pub(super) fn number(x: &Number) -> Expr {
    let whole = x.rational_part().to_integer().map(Expr::from);
    let part = whole.unwrap_or_else(|| apply!("Number.rat", rational(x.rational_part())));
    let ascending = x.surds().iter().ordered_by(|surd| &surd.radicand);
    ascending
        .fold(part, |rest, surd| apply!("Number.surd", rational(&surd.coefficient), surd.radicand.numerator(), rest))
}

pub(super) fn builtin(function: Builtin) -> Expr {
    apply!(builtin_name(function)).of_list(function.arity())
}

pub(super) fn power() -> Expr {
    apply!("power").of_list(2)
}

/// A limit or a fate binds its index as a series does, and has no use for the bounds.
pub(super) fn as_series(operator: &Operator) -> Expr {
    apply!(if *operator == Operator::Fate { "fateOf" } else { "limitOf" })
}

fn tree(entries: &[Expr], first: usize) -> Expr {
    let (left, right) = entries.split_at(entries.len() / 2);
    let pivot = first + left.len();
    match entries {
        [entry] => apply!("Table.leaf", entry),
        _ => apply!("Table.branch", pivot, tree(left, first), tree(right, pivot)),
    }
}

impl<'t> Table<'t> {
    pub fn new(theory: &'t Theory<'t>, glossary: &'t Glossary) -> Self {
        // Each part of a term is normalised on its own too, which the kernel does not pay for.
        let normaliser = Normaliser::new(theory, Budget::new(8 * Budget::KERNEL));
        let (slots, polys) = Default::default();
        Self { glossary, normaliser, entries: vec![apply!("Entry.unknown")], slots, polys }
    }

    pub fn written(&self) -> Expr {
        tree(&self.entries, 0)
    }

    /// An entry may use only those before it, so `entry` runs first.
    fn slot(&mut self, key: Key, entry: impl FnOnce(&mut Self) -> Expr) -> usize {
        if let Some(&slot) = self.slots.get(&key) {
            return slot;
        }
        let entry = entry(self);
        self.entries.push(entry);
        *self.slots.entry(key).or_insert(self.entries.len() - 1)
    }

    pub fn atom(&mut self, atom: Atom) -> usize {
        let var = self.normaliser.var(atom);
        self.var(var)
    }

    pub fn variable(&mut self, name: &Name) -> usize {
        self.atom(Atom::Variable(name.clone()))
    }

    pub fn variables<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) -> Vec<usize> {
        names.into_iter().map(|name| self.variable(name)).collect()
    }

    pub fn var(&mut self, var: Var) -> usize {
        self.slot(Key::Atom(var), |this| match this.normaliser.atom(var).clone() {
            Atom::Variable(_) | Atom::Index(_) => apply!("Entry.unknown"),
            Atom::Inverse(x) => apply!("Entry.call", apply!("reciprocal"), this.polys(&[x])),
            Atom::Power { base, exponent } => apply!("Entry.call", power(), this.polys(&[base, exponent])),
            Atom::Call(function, arguments) => apply!("Entry.call", builtin(function), this.polys(&arguments)),
            Atom::Apply(name, arguments) => {
                apply!("Entry.call", this.glossary.function(&name, arguments.len()), this.polys(&arguments))
            }
            Atom::Series { fold, depth, body, low, high } => {
                apply!("Entry.series", apply!(fold_name(fold)), this.atom(Atom::Index(depth)))
                    .applied_to(this.polys(&[body, low, high]))
            }
            Atom::Analytic { operator, depth, body } => {
                apply!("Entry.series", as_series(&operator), this.atom(Atom::Index(depth))).applied_to(this.polys(&[
                    body,
                    Poly::zero(),
                    Poly::zero(),
                ]))
            }
            Atom::If { condition, then, otherwise } => {
                apply!("Entry.choice", this.literal(condition), this.poly(&then), this.poly(&otherwise))
            }
        })
    }

    /// The slot of a proposition that is neither plainly true nor plainly false.
    pub fn node(&mut self, prop: Prop) -> usize {
        let property = |this: &mut Self, name, x| apply!("Entry.property", apply!(name).of_list(1), this.polys(&[x]));
        self.slot(Key::Node(prop.place()), |this| match this.normaliser.node(prop).clone() {
            Node::And(parts) => apply!("Entry.all", this.literals(parts)),
            Node::NonNegative(x) => apply!("Entry.nonNegative", this.poly(&x)),
            Node::Zero(x) => apply!("Entry.zero", this.poly(&x)),
            Node::Integer(x) => property(this, "Integer", x),
            Node::Prime(x) => property(this, "Prime", x),
            Node::Square(x) => property(this, "Square", x),
            Node::Exists(depth, body) => apply!("Entry.witnessed", this.atom(Atom::Index(depth)), this.literal(body)),
            Node::Outcome(parts, outcome) => {
                let games = parts.iter().map(|(game, position)| (game, position.len())).collect_vec();
                let coordinates = parts.iter().flat_map(|(_, position)| this.polys(position)).collect_vec();
                apply!("Entry.property", this.glossary.outcome(&games, outcome), coordinates)
            }
        })
    }

    pub fn literal(&mut self, prop: Prop) -> usize {
        usize::from(prop.is_negated()) + if prop.place() == Prop::TRUE.place() { 0 } else { 2 * self.node(prop) }
    }

    pub fn literals(&mut self, props: impl IntoIterator<Item = Prop>) -> Vec<usize> {
        props.into_iter().map(|prop| self.literal(prop)).collect()
    }

    fn polys(&mut self, polys: &[Poly]) -> Vec<Expr> {
        polys.iter().map(|poly| self.poly(poly)).collect()
    }

    /// The terms are sorted anew, since the slots are in another order than the kernel's variables.
    pub fn poly(&mut self, poly: &Poly) -> Expr {
        if let Some(known) = self.polys.get(poly) {
            return known.clone();
        }
        let slots: FxHashMap<_, _> = poly.variables().into_iter().map(|var| (var, Var(self.var(var) as u32))).collect();
        let renumbered = poly.terms().iter().map(|(monomial, coefficient)| {
            let powers = monomial.powers().iter().map(|&(var, k)| crate::algebra::Monomial::power(slots[&var], k));
            (powers.fold(Default::default(), |product, power| power.times(&product)), coefficient.clone())
        });
        let renumbered: Poly = renumbered.collect();
        let terms = renumbered.terms().iter().map(|(monomial, coefficient)| {
            let factor = |rest, &(var, k): &(Var, u32)| apply!("Monomial.times", var.0 as usize, BigInt::from(k), rest);
            apply!(
                "Multiple.mk",
                number(coefficient),
                monomial.powers().iter().rev().fold(apply!("Monomial.one"), factor)
            )
        });
        self.polys.entry(poly.clone()).or_insert(apply!("written", terms.collect_vec())).clone()
    }
}
