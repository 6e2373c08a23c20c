//! Finds the free parameters of definitions, and passes them to every application.

use std::collections::BTreeMap;

use super::{
    Application, Clause, Domain, Formula, Name, Names, Pattern, Range, Series, Substitution, Term, Variable, fresh_name,
};
use crate::logic::{Analytic, Operator};

/// The parameters of each definition that has any.
pub(super) struct Parameters(BTreeMap<Name, Names>);

impl Clause {
    /// Every variable that it mentions, its arguments included.
    fn variables(&self) -> Names {
        let mut names = self.body.free_variables();
        names.extend(self.guard.conditions.iter().flat_map(Formula::free_variables));
        names.extend(self.guard.variables.iter().map(|variable| variable.name.clone()));
        names.extend(self.arguments().cloned());
        names
    }

    /// The variables that it leaves free itself.
    pub(super) fn parameters(&self) -> impl Iterator<Item = Name> {
        self.variables().into_iter().filter(|variable| self.arguments().all(|argument| argument != variable))
    }
}

impl Range {
    /// Lists, in order of appearance, every variable that is declared or is free in `body` or a condition.
    pub(super) fn list_variables<'t>(&mut self, body: impl IntoIterator<Item = &'t Term>) {
        let mut order = Order::default();
        body.into_iter().for_each(|term| order.visit(term));
        self.conditions.iter().for_each(|condition| order.formula(condition));
        self.variables.iter().for_each(|variable| order.note(&variable.name));
        let domain = |name: &Name| self.domain(name).unwrap_or(Domain::Natural);
        self.variables = order.names.into_iter().map(|name| Variable { domain: domain(&name), name }).collect();
    }
}

#[derive(Default)]
struct Order {
    names: Vec<Name>,
    seen: Names,
    indices: Vec<Name>,
}

impl Order {
    fn note(&mut self, name: &Name) {
        if !self.indices.contains(name) && self.seen.insert(name.clone()) {
            self.names.push(name.clone());
        }
    }

    fn visit(&mut self, term: &Term) {
        match term {
            Term::Variable(name) => self.note(name),
            Term::Series(series) => {
                self.indices.push(series.index.clone());
                self.visit(&series.body);
                self.indices.pop();
                self.visit(&series.low);
                self.visit(&series.high);
            }
            Term::Analytic(analytic) => {
                self.indices.push(analytic.index.clone());
                self.visit(&analytic.body);
                self.indices.pop();
                if let Operator::Derivative(at) = &analytic.operator {
                    self.visit(at);
                }
            }
            Term::If(choice) => {
                self.formula(&choice.condition);
                self.visit(&choice.then);
                self.visit(&choice.otherwise);
            }
            _ => term.for_children(&mut |child| self.visit(child)),
        }
    }

    fn formula(&mut self, formula: &Formula) {
        for literal in formula.literals() {
            if let Formula::Quantified(bound) = literal {
                self.indices.push(bound.variable.name.clone());
                self.formula(&bound.body);
                self.indices.pop();
            } else {
                literal.for_terms(&mut |term| self.visit(term));
            }
        }
    }
}

impl Parameters {
    /// `users` gives, for a definition, those whose clauses use it.
    pub fn of<'c>(clauses: impl Iterator<Item = (&'c Name, &'c Clause)>, users: &BTreeMap<Name, Vec<Name>>) -> Self {
        let mut pending = Vec::new();
        for (name, clause) in clauses {
            pending.extend(clause.parameters().map(|parameter| (name, parameter)));
        }
        let mut parameters = BTreeMap::<Name, Names>::new();
        while let Some((name, parameter)) = pending.pop() {
            if parameters.entry(name.clone()).or_default().insert(parameter.clone()) {
                pending.extend(users.get(name).into_iter().flatten().map(|user| (user, parameter.clone())));
            }
        }
        Self(parameters)
    }

    pub fn known(problem: &super::Problem) -> Self {
        let mut all = BTreeMap::new();
        for (name, definition) in problem.definitions.iter().filter(|(_, x)| !x.parameters.is_empty()) {
            all.insert(name.clone(), definition.parameters.iter().cloned().collect());
        }
        Self(all)
    }

    pub fn get(&self, definition: &str) -> impl Iterator<Item = &Name> + use<'_> {
        self.0.get(definition).into_iter().flatten()
    }

    /// Fills in the parameters of each application, and renames any index that would hide one.
    pub fn term(&self, term: &Term) -> Term {
        match term {
            _ if self.0.is_empty() => term.clone(),
            Term::Apply(call) => {
                let arguments = call.arguments.iter().map(|argument| self.term(argument)).collect();
                let parameters = self.get(&call.name).map(Term::from).collect();
                Term::Apply(Application { name: call.name.clone(), arguments, parameters }.into())
            }
            Term::Series(series) => {
                let mut taken = Names::new();
                series.body.walk(&mut |inner| self.note(inner, &mut taken));
                let mut series = Series::clone(series);
                if taken.contains(&series.index) {
                    taken.extend(series.body.free_variables());
                    let index = fresh_name(&series.index, &taken);
                    series = Series { body: series.at(&index), index, ..series };
                }
                Term::from(series).map_children(&mut |child| self.term(child))
            }
            Term::Analytic(analytic) if !matches!(analytic.operator, Operator::Derivative(_)) => {
                let mut taken = Names::new();
                analytic.body.walk(&mut |inner| self.note(inner, &mut taken));
                taken.extend(term.free_variables());
                let index = fresh_name(&analytic.index, &taken);
                Analytic { body: self.term(&analytic.at(&index)), index, operator: analytic.operator.clone() }.into()
            }
            Term::If(choice) => Term::conditional(
                self.formula(&choice.condition),
                self.term(&choice.then),
                self.term(&choice.otherwise),
            ),
            _ => term.map_children(&mut |child| self.term(child)),
        }
    }

    pub fn formula(&self, formula: &Formula) -> Formula {
        formula.map_literals(&mut |literal| {
            let Formula::Quantified(bound) = literal else { return literal.map_terms(&mut |term| self.term(term)) };
            let mut taken = literal.free_variables();
            bound.body.walk(&mut |inner| self.note(inner, &mut taken));
            let name = fresh_name(&bound.variable.name, &taken);
            let body = self.formula(&bound.at(&name));
            bound.quantifier.bind(Variable { name, ..bound.variable }, body)
        })
    }

    /// Adds the parameters that the term needs, if it is an application.
    fn note(&self, term: &Term, names: &mut Names) {
        if let Term::Apply(call) = term {
            names.extend(self.get(&call.name).cloned());
        }
    }

    pub fn conditions(&self, range: &mut Range) {
        range.conditions.iter_mut().for_each(|condition| *condition = self.formula(condition));
    }

    /// The same for a clause of `definition`, whose arguments may have to be renamed too.
    pub fn clause(&self, definition: &str, mut clause: Clause) -> Clause {
        let Some(parameters) = self.0.get(definition) else { return clause };
        let mut taken = &clause.variables() | parameters;
        let mut renaming = Substitution::new();
        for pattern in &mut clause.patterns {
            if let Pattern::Variable { name, .. } = pattern
                && parameters.contains(name)
            {
                let fresh = fresh_name(name, &taken);
                taken.insert(fresh.clone());
                renaming.insert(name.clone(), (&fresh).into());
                clause.guard.variables.iter_mut().filter(|v| v.name == *name).for_each(|v| v.name = fresh.clone());
                *name = fresh;
            }
        }
        clause.body = self.term(&clause.body.substitute(&renaming));
        clause.guard.conditions.iter_mut().for_each(|condition| *condition = condition.substitute(&renaming));
        self.conditions(&mut clause.guard);
        clause
    }
}
