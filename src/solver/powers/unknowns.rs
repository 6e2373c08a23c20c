//! Linear arithmetic, with a letter for each product, power or function.

use itertools::Itertools;

use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::{Atom, Node, Prop};
use crate::logic::{Builtin, Formula, Property, Term};
use crate::solver::{Effort, Lemma, Prover, Search, letter};

/// What each letter stands for.
#[derive(Default)]
struct Unknowns(Vec<Monomial>);

impl Unknowns {
    fn formula(&mut self, prover: &Prover, prop: Prop) -> Formula {
        let positive = match prover.normaliser.node(prop) {
            Node::And(parts) => Formula::all(parts.iter().map(|&part| self.formula(prover, part))),
            Node::NonNegative(poly) => self.term(prover, poly).at_least(0),
            Node::Zero(poly) => self.term(prover, poly).equals(0),
            Node::Integer(poly) => self.term(prover, poly).integer(),
            Node::Prime(poly) => Formula::Is(self.term(prover, poly), Property::Prime),
            Node::Square(poly) => Formula::Is(self.term(prover, poly), Property::Square),
            Node::Outcome(..) | Node::Exists(..) => return prover.formula(prop),
        };
        if prop.is_negated() { !positive } else { positive }
    }

    fn term(&mut self, prover: &Prover, poly: &Poly) -> Term {
        Term::add_all(poly.terms().iter().map(|(monomial, c)| Term::from(c) * self.monomial(prover, monomial)))
    }

    fn monomial(&mut self, prover: &Prover, monomial: &Monomial) -> Term {
        use Builtin::{Abs, Floor, Max, Min};
        match *monomial.powers() {
            [] => 1.into(),
            [(var, 1)] if let Atom::Call(function @ (Abs | Floor | Max | Min), parts) = prover.atom(var) => {
                Term::call(*function, parts.iter().map(|part| self.term(prover, part)))
            }
            [(var, 1)] if let Atom::If { condition, then, otherwise } = prover.atom(var) => Term::conditional(
                self.formula(prover, *condition),
                self.term(prover, then),
                self.term(prover, otherwise),
            ),
            _ => {
                let place = self.0.iter().position(|known| known == monomial).unwrap_or(self.0.len());
                self.0.extend((place == self.0.len()).then(|| monomial.clone()));
                Term::from(&letter(place))
            }
        }
    }
}

impl Prover<'_> {
    /// Proves `formula` from the lemmas by linear arithmetic alone. The proof has only the lemmas that it needs.
    pub(in crate::solver) fn linearly(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let (mut unknowns, goal) = (Unknowns::default(), self.normaliser.prop(formula)?);
        let goal = unknowns.formula(self, goal);
        // In letters the lemmas are not true. They are supposed in a trial, which shows the ones that matter.
        let supposed = lemmas.iter().map(|lemma| unknowns.formula(self, lemma.prop)).collect_vec();
        let supposed: Vec<_> = supposed.iter().map(|formula| self.conjoin(formula, &[])).try_collect()?;
        self.with(Effort::OPAQUE, |prover| {
            let trial = prover.prove(&goal, &supposed)?;
            let is_used = prover.ancestry(&trial);
            let (premises, mut used): (Vec<_>, Vec<_>) = (supposed.iter().zip(lemmas))
                .filter(|(supposed, _)| is_used(supposed))
                .map(|(supposed, lemma)| (supposed.formula.clone(), lemma.clone()))
                .unzip();
            let general = prover.prove(&Formula::all(premises).implies(goal), &[])?;
            let values = unknowns.0.into_iter().map(|monomial| prover.term(&Poly::term(monomial, Number::one())));
            let values = values.enumerate().map(|(place, value)| (letter(place), value)).collect();
            used.push(prover.instance(&general, &values)?);
            prover.prove(formula, &used)
        })
    }
}
