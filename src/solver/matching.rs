//! Lemmas that hold for all values of their variables, and the instances of them that a branch calls for.

use itertools::Itertools;

use super::tableau::instantiate::Sighting;
use super::tableau::{Flow, Tableau};
use super::{Lemma, Prover, Search};
use crate::algebra::{Poly, Var};
use crate::kernel::{Atom, Axiom, Proof, Step};
use crate::logic::{Formula, Name, Names, Substitution, Term};

/// How many instances of one rule a branch may take at a time.
const MAX_INSTANCES: usize = 24;

#[derive(Clone)]
pub(super) struct Rule {
    lemma: Lemma,
    template: Template,
}

/// What decides the instances of a formula.
#[derive(Clone)]
struct Template {
    /// Those that an instance may set.
    variables: Names,
    /// The atoms that mention them.
    triggers: Vec<Term>,
}

/// What is not a ring operation, outermost first.
pub(crate) fn atoms(formula: &Formula) -> Vec<Term> {
    fn collect(term: &Term, found: &mut Vec<Term>) {
        match term {
            Term::Series(_) => return found.push(term.clone()),
            Term::Call(..) | Term::Apply(_) => found.push(term.clone()),
            Term::Pow(_, exponent) if exponent.as_rational().is_none() => found.push(term.clone()),
            _ => {}
        }
        term.for_children(&mut |child| collect(child, found));
    }
    let mut found = Vec::new();
    formula.for_terms(&mut |term| collect(term, &mut found));
    found.into_iter().unique().collect()
}

/// The parts of two atoms that must agree, if they are of one kind.
fn paired(pattern: &Term, atom: &Term) -> Option<Vec<(Term, Term)>> {
    let pairs = |a: &[Term], b: &[Term]| a.iter().cloned().zip(b.iter().cloned()).collect_vec();
    Some(match (pattern, atom) {
        (Term::Call(f, a), Term::Call(g, b)) if f == g => pairs(a, b),
        (Term::Apply(a), Term::Apply(b)) if a.name == b.name => {
            [pairs(&a.arguments, &b.arguments), pairs(&a.parameters, &b.parameters)].concat()
        }
        (Term::Pow(a, m), Term::Pow(b, n)) => vec![((**a).clone(), (**b).clone()), ((**m).clone(), (**n).clone())],
        (Term::Series(a), Term::Series(b)) if a.fold == b.fold => {
            vec![(a.low.clone(), b.low.clone()), (a.high.clone(), b.high.clone())]
        }
        _ => return None,
    })
}

/// The earlier statements that a proof cites.
pub(crate) fn cited(proof: &Proof) -> Vec<usize> {
    let Proof::Deduction { steps, .. } = proof else { return Vec::new() };
    let earlier = |step: &Step| if let Step::Axiom(Axiom::Earlier(place)) = step { Some(*place) } else { None };
    steps.iter().filter_map(earlier).sorted().dedup().collect()
}

impl Prover<'_> {
    /// From now on `prove` may use `lemma` at any values of `variables`.
    pub fn allow(&mut self, lemma: Lemma, variables: Names) {
        let template = self.template(&lemma.formula, variables);
        if !self.rules.iter().any(|rule| rule.lemma.line == lemma.line && rule.template.variables == template.variables)
        {
            self.rules.push(Rule { lemma, template });
        }
    }

    /// The values of `variables` at which `formula` speaks of some of the `atoms`.
    pub fn instances_at(&mut self, formula: &Formula, variables: Names, atoms: &[Term]) -> Search<Vec<Substitution>> {
        let polys: Vec<_> = atoms.iter().map(|atom| self.poly(atom)).try_collect()?;
        let atoms = polys.iter().flat_map(Poly::variables).unique().collect_vec();
        self.matches(&self.template(formula, variables), &atoms)
    }

    fn template(&self, formula: &Formula, variables: Names) -> Template {
        let formula = formula.map_terms(&mut |term| self.inline(term));
        let triggers = atoms(&formula).into_iter().filter(|atom| !atom.free_variables().is_disjoint(&variables));
        let triggers = triggers.collect();
        Template { variables, triggers }
    }

    /// Extends `with` so that `pattern` becomes the atom. A variable that the match leaves open keeps its name.
    fn unify(
        &mut self,
        rule: &Template,
        pattern: &Term,
        var: Var,
        with: &Substitution,
    ) -> Search<Option<Substitution>> {
        let Some(pairs) = paired(pattern, &self.atom_term(var)) else { return Ok(None) };
        let mut with = with.clone();
        let open = |with: &Substitution, part: &Term| -> Vec<Name> {
            part.free_variables().into_iter().filter(|x| rule.variables.contains(x) && !with.contains_key(x)).collect()
        };
        for (part, value) in pairs.iter().sorted_by_key(|(part, _)| part.free_variables().len()) {
            let Some(name) = open(&with, part).pop() else { continue };
            let mut at = |x: i64| {
                let with = with.clone().into_iter().chain([(name.clone(), x.into())]).collect();
                self.poly(&part.substitute(&with))
            };
            let (rest, next) = (at(0)?, at(1)?);
            let Some(slope) = (next - &rest).as_constant().filter(|slope| !slope.is_zero()) else { continue };
            let solved = (self.poly(value)? - rest).scale(&slope.inverse());
            with.insert(name, self.term(&solved));
        }
        Ok((self.poly(&pattern.substitute(&with))? == Poly::from(var)).then_some(with))
    }

    /// The ways to make one or two triggers into atoms of the branch.
    fn matches(&mut self, rule: &Template, atoms: &[Var]) -> Search<Vec<Substitution>> {
        let mut found = Vec::new();
        for (trigger, &var) in rule.triggers.iter().cartesian_product(atoms) {
            let Some(with) = self.unify(rule, trigger, var, &Substitution::new())? else { continue };
            let sets_more = |other: &&Term| {
                other.free_variables().iter().any(|x| rule.variables.contains(x) && !with.contains_key(x))
            };
            let before = found.len();
            for (other, &var) in rule.triggers.iter().filter(sets_more).cartesian_product(atoms) {
                found.extend(self.unify(rule, other, var, &with)?);
            }
            found.extend((found.len() == before).then_some(with));
        }
        if rule.triggers.is_empty() {
            found.push(Substitution::new());
        }
        Ok(found.into_iter().unique().take(MAX_INSTANCES).collect())
    }
}

impl Tableau<'_, '_> {
    /// Adds each rule's instances at the atoms of the goal and its lemmas, and those that they unfold to.
    pub fn apply_rules(&mut self) -> Flow {
        let is_own = |s: &&Sighting| {
            s.generation <= self.prover.reach
                && !matches!(self.prover.atom(s.var), Atom::Variable(_) | Atom::Inverse(_))
        };
        let atoms = self.sightings.iter().filter(is_own).map(|sighting| sighting.var).collect_vec();
        for rule in self.prover.rules.clone() {
            for with in self.prover.matches(&rule.template, &atoms)? {
                let instance = self.prover.instance(&rule.lemma, &with)?;
                self.add(&instance, self.prover.reach + 1)?;
            }
        }
        Ok(())
    }
}
