//! Reads a whole problem: each statement in turn, and then what depends on all of them.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use super::argument::Cursor;
use super::doubts::{check_supported, check_tilde};
use super::kinds::{Kinds, Letters};
use super::parameters::Parameters;
use super::read::{Chunk, read};
use super::resolve::{Mentions, Resolved, Resolver};
use super::scope::{Kind, Scope, Use, defined_by, uses_faulty};
use super::statement::{Meaning, not_an_unknown};
use super::table::Family;
use super::{
    Arbitrary, Content, Definition, Diagnostic, Domain, Induction, Name, Plan, Problem, Range, Row, Span, Statement,
    Variable, WrittenProof,
};

/// The longest source that is read, in bytes.
const SIZE_LIMIT: usize = 10_000_000;

/// Whose rules the text is read by.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Reading {
    #[default]
    Current,
    /// For the source of a format-1 certificate, and for `gnomon fmt` to write out. It guesses where we now refuse.
    FirstRelease,
}

/// Never fails as a whole: a statement that cannot be read holds its own error.
pub(crate) fn parse(source: &str) -> Problem {
    parse_as(source, Reading::Current)
}

pub(crate) fn parse_as(source: &str, reading: Reading) -> Problem {
    if source.len() > SIZE_LIMIT {
        let error =
            Diagnostic::new("the problem is longer than the limit of 10 MB").help("split it into several files");
        return Problem { statements: vec![Statement::new(Span::default(), 1, Err(error))], ..Problem::default() };
    }
    let chunks = read(source, reading);
    let scope = Scope::new(&chunks, reading);
    let mut file = File { source, scope, statements: Vec::new(), mentions: Vec::new(), size: source.len() };
    chunks.into_iter().for_each(|chunk| file.add(chunk));
    file.finish()
}

struct File<'a> {
    source: &'a str,
    scope: Scope<'a>,
    statements: Vec<Statement>,
    /// One for each statement.
    mentions: Vec<Mentions>,
    /// The length of the source with the rows of its tables written out.
    size: usize,
}

impl<'a> File<'a> {
    fn add(&mut self, chunk: Chunk<'a>) {
        let (defined, span) = (defined_by(&chunk), chunk.span);
        let (start, line) = self.statements.last().map_or((0, 1), |last| (last.span.start, last.line));
        let line = line + self.source[start..span.start].matches('\n').count();
        let (mut mentions, mut proof, mut induction) = (Mentions::default(), None, None);
        let is_current = self.scope.reading == Reading::Current;
        let supported = if is_current { check_supported(self.source, span, &self.scope) } else { Ok(()) };
        let meaning = supported.and(chunk.surface).and_then(|surface| {
            if is_current {
                check_tilde(self.source, span, surface.is_latex)?;
            }
            let mut resolver = Resolver {
                source: self.source,
                scope: &self.scope,
                alone: &surface.alone,
                defining: None,
                bound: Vec::new(),
                depth: 0,
                mentions: Mentions::default(),
                is_latex: surface.is_latex,
                sees_parameters: false,
                is_in_claim: false,
            };
            let meaning = resolver.statement(&surface.form, self.statements.len())?;
            if let Some(argument) = &surface.proof {
                proof = Some(Arc::new(resolver.proof(argument, Cursor { offset: span.start, line })?));
            }
            induction = surface.induction.map(|on| Induction { on: on.map(|word| word.text.into()) });
            mentions = resolver.mentions;
            Ok(meaning)
        });
        if let Some((name, kind)) = defined {
            self.scope.enter(name, kind, span);
        }
        let mut letters = Letters::default();
        let counter = match proof.as_deref() {
            Some(WrittenProof { plan: Plan::Induction(name), .. }) => Some(name),
            _ => induction.as_ref().and_then(|induction| induction.on.as_ref()),
        };
        let parts = meaning.and_then(|mut meaning| {
            if is_current {
                letters = self.assign_kinds(&mut meaning, &mentions, span, counter)?;
            }
            self.record(meaning, &mentions, span)
        });
        if let (Some((name, kind)), Err(_)) = (defined, &parts) {
            self.scope.enter(name, kind, span).fault.get_or_insert(span);
        }
        let Letters { undeclared, doubtful, parameters } = letters;
        for Variable { name, domain } in parameters {
            self.scope.enter(&name, Kind::Parameter, span);
            let content = Content::Sequences(vec![name], Arbitrary { domain, is_indexed: false });
            self.statements.push(Statement::new(Span { end: span.start, ..span }, line, Ok(content)));
            self.mentions.push(Mentions::default());
        }
        let parts = match parts {
            Ok(parts) => parts.into_iter().map(|(content, row)| (Ok(content), row)).collect(),
            Err(fault) => vec![(Err(fault), None)],
        };
        self.mentions.extend(std::iter::repeat_n(mentions, parts.len()));
        self.statements.extend(parts.into_iter().map(|(content, row)| {
            let (undeclared, doubtful) = (undeclared.clone(), doubtful.clone());
            Statement {
                span,
                line,
                content,
                undeclared,
                doubtful,
                row,
                proof: proof.take(),
                induction: induction.take(),
            }
        }));
    }

    fn assign_kinds(
        &self,
        meaning: &mut Meaning,
        mentions: &Mentions,
        span: Span,
        counter: Option<&Name>,
    ) -> Resolved<Letters> {
        let kinds = Kinds { source: self.source, scope: &self.scope, mentions, span };
        match meaning {
            Meaning::Question(content) => kinds.assign(content, counter),
            Meaning::Table(family) => {
                let mut whole =
                    Content::Derive { term: family.term.clone(), range: family.range.clone(), method: None };
                let letters = kinds.assign(&mut whole, None)?;
                family.inferred = whole.range_mut().map(|range| take(&mut range.variables)).unwrap_or_default();
                Ok(letters)
            }
            Meaning::Clause(..) | Meaning::Game(..) => Ok(Letters::default()),
        }
    }

    fn rows(&mut self, family: &Family, mentions: &Mentions, span: Span) -> Resolved<Parts> {
        self.scope.rely_on(mentions)?;
        let table = family.rows(&self.scope, mentions, span)?;
        let size = self.size + (table.points.len() - 1) * (span.end - span.start);
        if size > SIZE_LIMIT {
            return Err(Diagnostic::new("with these rows written out, the problem is longer than the limit of 10 MB")
                .label(span, "too much to add")
                .help("split it into several files"));
        }
        self.size = size;
        let rows = (0..table.points.len()).map(|place| Row { table: table.clone(), place });
        Ok(rows.map(|row| (family.derivation(&row), Some(row))).collect())
    }

    fn record(&mut self, meaning: Meaning, mentions: &Mentions, span: Span) -> Resolved<Parts> {
        if let Some(Use { name, usage, .. }) = self.scope.sequence_among(mentions)
            && !matches!(
                meaning,
                Meaning::Clause(..) | Meaning::Question(Content::Prove { .. } | Content::Assume { .. })
            )
        {
            return Err(Diagnostic::new(format!("this needs values, but `{name}` is arbitrary"))
                .label(usage, format!("`{name}` has no values"))
                .help("state a claim about it with `prove`, or define a particular sequence with `let`"));
        }
        let content = match meaning {
            Meaning::Question(Content::Sequences(names, kind)) => {
                for name in &names {
                    self.scope.enter(name, if kind.is_indexed { Kind::Sequence } else { Kind::Parameter }, span);
                }
                Content::Sequences(names, kind)
            }
            Meaning::Table(family) => return self.rows(&family, mentions, span),
            Meaning::Clause(name, clause) => {
                self.scope.check_sound(&name, mentions)?;
                self.scope.entries.entry(name.clone()).and_modify(|entry| {
                    entry.parameters.extend(clause.parameters());
                    entry.clauses.push(clause);
                    entry.uses.extend(mentions.definitions.keys().cloned());
                });
                Content::Let(name)
            }
            Meaning::Game(name, game) => {
                self.scope.rely_on(mentions)?;
                self.scope.check_fixed(mentions, "the rules of a game")?;
                self.scope.games.insert(name.clone(), game);
                Content::Game(name)
            }
            Meaning::Question(content) => {
                self.scope.rely_on(mentions)?;
                if matches!(content, Content::Solve { .. }) {
                    self.scope.check_fixed(mentions, "a position")?;
                }
                content
            }
        };
        Ok(vec![(content, None)])
    }

    fn finish(mut self) -> Problem {
        let mut users = BTreeMap::<Name, Vec<Name>>::new();
        for (name, entry) in &self.scope.entries {
            entry.uses.iter().for_each(|used| users.entry(used.clone()).or_default().push(name.clone()));
        }
        let faults = self.faults(&users);
        let mut entries = take(&mut self.scope.entries);
        entries.retain(|name, entry| !faults.contains_key(name) && !entry.clauses.is_empty());
        let clauses = entries.iter().flat_map(|(name, entry)| entry.clauses.iter().map(move |clause| (name, clause)));
        let parameters = Parameters::of(clauses, &users);

        for (statement, mentions) in self.statements.iter_mut().zip(&self.mentions) {
            let Ok(content) = &mut statement.content else { continue };
            if let Err(error) = complete(content, mentions, &parameters, &faults) {
                statement.content = Err(error);
            } else if self.scope.reading == Reading::FirstRelease && content.has_lookalikes() {
                statement.content =
                    Err(Diagnostic::new("one letter is both a variable and a constant").label(statement.span, "here"));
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
        let is_assumption = |text: &str| text.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("assume"));
        let lost_assumption =
            self.statements.iter().position(|x| x.content.is_err() && is_assumption(x.span.text(self.source)));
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
            sequences,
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

/// What one written statement stands for.
type Parts = Vec<(Content, Option<Row>)>;

type Faults = BTreeMap<Name, (Name, Span)>;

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
            let mut terms = Vec::new();
            claim.for_terms(&mut |term| terms.push(term));
            range.list_variables(terms);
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
