//! What depends on all the statements: the faulty definitions, and the parameters of the others.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use super::{File, Reading, is_assumption};
use crate::language::first_values;
use crate::language::parameters::Parameters;
use crate::language::quantifiers::extremal;
use crate::language::resolve::{Mentions, Resolved};
use crate::language::scope::uses_faulty;
use crate::language::statement::not_an_unknown;
use crate::logic::{
    Clause, Content, Definition, Diagnostic, Domain, Elision, Induction, Name, Names, Problem, Range, Span, Statement,
    written_name,
};

type Faults = BTreeMap<Name, (Name, Span)>;

impl File<'_> {
    pub(super) fn finish(mut self) -> Problem {
        self.scope.entries.append(&mut self.scope.locals.closed);
        let mut users = BTreeMap::<Name, Vec<Name>>::new();
        for (name, entry) in &self.scope.entries {
            entry.uses.iter().for_each(|used| users.entry(used.clone()).or_default().push(name.clone()));
        }
        let faults = self.faults(&users);
        let mut entries = take(&mut self.scope.entries);
        entries.retain(|name, entry| !faults.contains_key(name) && !entry.clauses.is_empty());
        let mut taken: Names = entries.keys().map(|name| written_name(name).into()).collect();
        let mut derived = Names::new();
        for (statement, mentions) in self.statements.iter().zip(&self.mentions) {
            taken.extend(mentions.variables.keys().chain(mentions.listed.iter().map(|(name, ..)| name)).cloned());
            if matches!(statement.content, Ok(Content::Derive { .. })) {
                derived.extend(mentions.definitions.keys().cloned());
            }
        }
        let mut constants = Names::new();
        for (name, entry) in entries.iter_mut().filter(|(name, _)| derived.contains(*name)) {
            let first = first_values::named(name, &entry.clauses, &mut taken).unwrap_or_default();
            constants.extend(first.iter().flat_map(Clause::parameters));
            entry.clauses.splice(0..0, first);
        }
        let clauses = entries.iter().flat_map(|(name, entry)| entry.clauses.iter().map(move |clause| (name, clause)));
        let parameters = Parameters::of(clauses, &users);

        for (statement, mentions) in self.statements.iter_mut().zip(&self.mentions) {
            let Ok(content) = &mut statement.content else { continue };
            let completed =
                |x: &Elision| Elision { meaning: parameters.term(&x.meaning), written: parameters.term(&x.written) };
            statement.elisions = mentions.elisions.iter().map(completed).collect();
            let completion = complete(content, mentions, &parameters, &faults);
            let variables = content.range_mut().into_iter().flat_map(|range| &mut range.variables);
            variables.filter(|variable| constants.contains(&variable.name)).for_each(|x| x.domain = Domain::Real);
            if let Err(error) = completion {
                statement.content = Err(error);
            } else if self.scope.reading == Reading::FirstRelease && content.has_lookalikes() {
                statement.content =
                    Err(Diagnostic::new("one letter is both a variable and a constant").label(statement.span, "here"));
            } else if let (Content::Find { claim, range }, Some(extreme)) = (&mut *content, statement.extreme) {
                let taken = entries.keys().map(|name| written_name(name).into()).collect();
                *claim = extremal(extreme, claim, range, &taken);
            } else if let (Content::Prove { range, .. }, Some(Induction { on: Some(name) })) =
                (&*content, &statement.induction)
                && range.domain(name).is_none_or(|domain| domain == Domain::Real)
            {
                statement.content = Err(no_counter(name, range, statement.span));
            } else if let (Content::Prove { range, .. }, Some(proof)) = (content, &mut statement.proof)
                && let Err(error) = Arc::make_mut(proof).complete(&parameters, range)
            {
                statement.content = Err(error);
            }
        }
        let is_lost =
            |x: &Statement| x.content.is_err() && x.exercise.is_none() && is_assumption(x.span.text(self.source));
        let lost_assumption = self.statements.iter().position(is_lost);
        let subscripted: Names =
            self.mentions.iter().flat_map(|mentions| mentions.subscripted.iter().cloned()).collect();
        let definitions = entries.into_iter().map(|(name, entry)| {
            let clauses = entry.clauses.into_iter().map(|clause| parameters.clause(&name, clause)).collect();
            let definition = Definition { parameters: parameters.get(&name).cloned().collect(), clauses };
            (name, definition)
        });
        let mut sequences = BTreeMap::new();
        for statement in &self.statements {
            if let Ok(Content::Sequences(names, kind)) = &statement.content {
                sequences.extend(names.iter().map(|name| (name.clone(), *kind)));
            }
        }
        Problem {
            definitions: definitions.collect(),
            statements: self.statements,
            lost_assumption,
            games: self.scope.games,
            boards: self.scope.boards,
            sequences,
            title: self.title,
            dividers: self.dividers,
            subscripted,
        }
    }

    /// The definitions to leave out, each with the definition to blame and its faulty statement.
    fn faults(&self, users: &BTreeMap<Name, Vec<Name>>) -> Faults {
        let open = self.scope.entries.iter().filter(|(_, entry)| entry.used_at.is_none());
        let mut pending: Vec<_> = open.filter_map(|(name, entry)| Some((name, (name.clone(), entry.fault?)))).collect();
        let mut faults = Faults::new();
        while let Some((name, cause)) = pending.pop() {
            if !faults.contains_key(name) {
                pending.extend(users.get(name).into_iter().flatten().map(|user| (user, cause.clone())));
                faults.insert(name.clone(), cause);
            }
        }
        faults
    }
}

fn no_counter(name: &str, range: &Range, span: Span) -> Diagnostic {
    let fault = if range.domain(name).is_some() { "is real" } else { "is not a variable of the claim" };
    let help = match range.variables.iter().find(|variable| variable.domain != Domain::Real) {
        Some(whole) => format!("did you mean `by induction on {}`?", whole.name),
        None => "leave out `by induction`, or state the claim for whole numbers".into(),
    };
    Diagnostic::new(format!("induction is on a whole-number variable, and `{name}` {fault}"))
        .label(span, format!("no induction on `{name}`"))
        .help(help)
}

/// Passes parameters to the statement's applications, and lists or rejects the variables that it then has.
fn complete(content: &mut Content, mentions: &Mentions, parameters: &Parameters, faults: &Faults) -> Resolved<()> {
    let own = mentions.variables.iter().map(|(name, span)| (name, *span));
    let inherited = mentions.definitions.iter().flat_map(|(used, span)| parameters.get(used).map(|name| (name, *span)));
    let mut variables = own.chain(inherited);
    match content {
        Content::Let(name) => {
            for (used, &usage) in &mentions.definitions {
                if let Some((culprit, fault)) = faults.get(used).filter(|(culprit, _)| used != name && culprit != name)
                {
                    return Err(uses_faulty(culprit, usage, *fault));
                }
            }
        }
        Content::Prove { claim, range, .. } | Content::Assume { claim, range } => {
            *claim = parameters.formula(claim);
            parameters.conditions(range);
            range.list_variables([&claim.indicator()]);
        }
        Content::Derive { term, range, .. } => {
            *term = parameters.term(term);
            parameters.conditions(range);
            range.list_variables([&*term]);
        }
        Content::Compute(_) => {
            if let Some((name, span)) = variables.next() {
                return Err(Diagnostic::new(format!("`compute` needs a number, but this depends on `{name}`"))
                    .label(span, format!("`{name}` has no value"))
                    .help(format!(
                        "for a formula in `{name}` use `derive`, or first give it a value: `let {name} = ...`"
                    )));
            }
        }
        Content::Find { claim, range } => {
            if let Some((name, span)) = variables.find(|(name, _)| range.variables.iter().all(|v| v.name != **name)) {
                return Err(not_an_unknown(name, span));
            }
            *claim = parameters.formula(claim);
            parameters.conditions(range);
        }
        Content::Game(_) | Content::Solve { .. } | Content::Sequences(..) => {}
    }
    Ok(())
}
