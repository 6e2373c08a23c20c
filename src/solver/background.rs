//! What goes without saying about recurrences and sums: that they are integers, and their signs.

use itertools::Itertools;

use super::matching::atoms;
use super::samples::Samples;
use super::{Lemma, Prover, Search};
use crate::kernel::Axiom;
use crate::logic::{Application, Fold, Formula, Name, Series, Substitution, Term, fresh_name};

type Property = fn(&Term) -> Formula;

/// Of each list, only the first that can be proved is kept.
const PROPERTIES: [&[Property]; 2] =
    [&[Term::integer], &[|x| x.at_least(1), |x| x.above(0), |x| x.at_least(0), |x| x.below(0), |x| x.differs_from(0)]];

impl Prover<'_> {
    /// Proves what it can of the recurrences and sums in `formula`, for `prove` to use.
    /// `given` is what is known of the variables. Returns whether anything was proved.
    pub fn study(&mut self, given: &Formula, formula: &Formula) -> Search<bool> {
        let before = self.rules.len();
        let formula = formula.map_terms(&mut |term| self.inline(term));
        let mut calls = Vec::new();
        formula.walk(&mut |term| calls.extend(if let Term::Apply(call) = term { Some(call.clone()) } else { None }));
        for call in calls.iter().unique_by(|call| &call.name) {
            if self.studied.insert(Term::variable(&call.name)) {
                self.study_recurrence(given, call)?;
            }
        }
        for atom in atoms(&formula) {
            if let Term::Series(series) = &atom
                && self.studied.insert(series.over(&series.low, 0))
            {
                self.study_series(given, series)?;
            }
        }
        Ok(self.rules.len() > before)
    }

    fn study_recurrence(&mut self, given: &Formula, call: &Application) -> Search<()> {
        let Some(function) = self.context.theory.function(&call.name).filter(|f| f.index.is_some()) else {
            return Ok(());
        };
        let (arguments, parameters) = function.formals.split_at(call.arguments.len());
        let terms = |names: &[Name]| names.iter().map(Term::from).collect_vec();
        let general =
            Application { name: call.name.clone(), arguments: terms(arguments), parameters: terms(parameters) };
        let known = given.conjuncts().into_iter().filter(|part| {
            let variables = part.free_variables();
            !variables.is_empty() && variables.iter().all(|name| parameters.contains(name))
        });
        let domain = Formula::all(known).and(Formula::any(function.cases.iter().map(|case| case.matches.clone())));
        let term = Term::Apply(general.clone().into());
        let samples = Samples::natural(std::slice::from_ref(self.context.theory), &domain, &term.integer());
        for properties in PROPERTIES {
            for claim in properties.iter().map(|property| property(&term)) {
                if samples.allow(&claim)
                    && let Ok(lemma) = self.follow_recursion(&domain.implies(claim), &general)
                {
                    self.allow(lemma, arguments.iter().cloned().collect());
                    break;
                }
            }
        }
        Ok(())
    }

    fn study_series(&mut self, given: &Formula, series: &Series) -> Search<()> {
        let fixed = series.over(&series.low, 0).free_variables();
        let m = fresh_name("m", &given.and(series.over(&series.low, &series.high).integer()).free_variables());
        let (top, last) = (Term::from(&m), series.at(&m));
        // The upper bound is left free where the term allows it, so that one lemma serves every length.
        let about_term = given.conjuncts().into_iter().filter(|part| part.free_variables().is_subset(&fixed));
        let contexts = [Formula::all(about_term), given.and(top.at_most(&series.high))];
        // Definedness counts the terms that have no value, in a sum of conditional terms that must be 0.
        let none: &[Property] = if matches!(last, Term::If(..)) { &[|x| x.equals(0)] } else { &[] };
        for properties in [none].into_iter().chain(PROPERTIES) {
            for (property, context) in properties.iter().cartesian_product(&contexts) {
                let inside = Formula::all([context.clone(), top.integer(), top.at_least(&series.low)]);
                let Ok(termwise) = self.prove(&inside.implies(property(&last)), &[]) else { continue };
                let start = if series.fold == Fold::Product { &series.low - 1 } else { series.low.clone() };
                let claim = property(&series.over(&series.low, &top));
                let from =
                    |this: &mut Self, start| this.induct(context, &m, start, &claim, std::slice::from_ref(&termwise));
                if let Ok(lemma) = from(self, &(&series.low - 1)).or_else(|_| from(self, &start)) {
                    self.allow(lemma, [m.clone()].into());
                    break;
                }
            }
        }
        Ok(())
    }

    /// The calls that the definition of `call` makes to itself.
    pub fn inner_calls(&self, call: &Application) -> Vec<Application> {
        let Some((function, values)) = self.context.theory.instantiate(call) else { return Vec::new() };
        let mut calls = Vec::new();
        for case in &function.cases {
            case.body.substitute(&values).walk(&mut |term| match term {
                Term::Apply(inner) if inner.name == call.name => calls.push(Application::clone(inner)),
                _ => {}
            });
        }
        calls
    }

    /// The values that the variables among the arguments of `call` have in those calls.
    pub fn recursive_instances(&self, call: &Application) -> Vec<Substitution> {
        let instance = |inner: &Application| {
            let pairs = call.arguments.iter().zip(&inner.arguments);
            Substitution::from_iter(pairs.filter_map(|(outer, inner)| match outer {
                Term::Variable(name) => Some((name.clone(), inner.clone())),
                _ => None,
            }))
        };
        self.inner_calls(call).iter().map(instance).unique().collect()
    }

    /// Proves `statement` by assuming it at each call that the definition of `call` makes to itself.
    /// The arguments of `call` are variables.
    pub fn follow_recursion(&mut self, statement: &Formula, call: &Application) -> Search<Lemma> {
        let stuck = || super::GaveUp::Stuck(format!("the claim does not follow the recursion of {}", call.name));
        let (function, _) = self.context.theory.instantiate(call).ok_or_else(stuck)?;
        let instances = self.recursive_instances(call);
        let unfolded = self.axiom(Axiom::Unfold(Term::Apply(call.clone().into())))?;
        self.descend(statement, &call.arguments[function.index.ok_or_else(stuck)?], &instances, &[unfolded])
    }
}
