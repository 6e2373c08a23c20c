//! Reads a whole problem: each statement in turn, and then what depends on all of them.

mod finish;

use std::mem::take;
use std::sync::Arc;

use itertools::Itertools;

use super::argument::Cursor;
use super::doubts::{check_supported, check_tilde};
use super::kinds::{Kinds, Letters};
use super::read::{Chunk, Cut, cuts, read};
use super::resolve::{Mentions, Resolved, Resolver};
use super::scope::{Kind, Scope, Use, defined_by};
use super::statement::Meaning;
use super::surface::Form;
use super::table::Family;
use super::{
    Arbitrary, Clause, Content, Diagnostic, Divider, Division, Exercise, Induction, Name, Plan, Problem, Row, Span,
    Statement, Variable, WrittenProof,
};

/// The longest source that is read, in bytes.
pub(super) const SIZE_LIMIT: usize = 10_000_000;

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
    parse_sheet(source, Reading::Current)
}

pub(crate) fn parse_as(source: &str, reading: Reading) -> Problem {
    parse_cut(source, reading, |source| if reading == Reading::Current { cuts(source) } else { Vec::new() })
}

/// With its title and exercises, though the first release had none.
pub(super) fn parse_sheet(source: &str, reading: Reading) -> Problem {
    parse_cut(source, reading, cuts)
}

pub(super) fn parse_cut(source: &str, reading: Reading, cuts: impl FnOnce(&str) -> Vec<Cut>) -> Problem {
    if source.len() > SIZE_LIMIT {
        let error =
            Diagnostic::new("the problem is longer than the limit of 10 MB").help("split it into several files");
        return Problem { statements: vec![Statement::new(Span::default(), 1, Err(error))], ..Problem::default() };
    }
    let cuts = cuts(source);
    let stretches = read(source, &cuts, reading);
    // Only a faulty title divides an exercise.
    let (mut outer, mut inner, mut is_inside) = (Vec::from_iter(&stretches[0]), Vec::new(), false);
    for (cut, chunks) in cuts.iter().zip(&stretches[1..]) {
        match cut.divider.kind {
            Division::Opening(_) => {
                is_inside = true;
                inner.push(Vec::new());
            }
            Division::Closing => is_inside = false,
            Division::Title(_) => {}
        }
        inner.last_mut().filter(|_| is_inside).unwrap_or(&mut outer).extend(chunks);
    }
    let mut file =
        File { source, scope: Scope::new(outer.into_iter(), reading), size: source.len(), ..File::default() };
    stretches[0].iter().for_each(|chunk| file.add(chunk));
    let mut inner = inner.into_iter();
    for (Cut { divider, fault }, chunks) in cuts.into_iter().zip(&stretches[1..]) {
        match &divider.kind {
            Division::Title(title) if fault.is_none() && !title.is_empty() => file.title = Some(title.clone()),
            Division::Title(_) => {}
            Division::Opening(exercise) => file.open(exercise, &inner.next().unwrap_or_default()),
            Division::Closing => {
                file.scope.close_exercise();
                (file.exercise, file.lost_assumption) = (None, None);
            }
        }
        fault.into_iter().for_each(|fault| file.push(divider.span, Err(fault), Mentions::default()));
        file.dividers.push(divider);
        chunks.iter().for_each(|chunk| file.add(chunk));
    }
    file.finish()
}

fn is_assumption(text: &str) -> bool {
    text.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("assume"))
}

#[derive(Default)]
struct File<'a> {
    source: &'a str,
    scope: Scope<'a>,
    statements: Vec<Statement>,
    /// One for each statement.
    mentions: Vec<Mentions>,
    /// The length of the source with the rows of its tables written out.
    size: usize,
    title: Option<Arc<str>>,
    dividers: Vec<Divider>,
    exercise: Option<Arc<Exercise>>,
    /// An `assume` of the open exercise that cannot be read.
    lost_assumption: Option<Span>,
}

impl<'a> File<'a> {
    fn line_of(&self, span: Span) -> usize {
        let (start, line) = self.statements.last().map_or((0, 1), |last| (last.span.start, last.line));
        line + self.source[start..span.start].matches('\n').count()
    }

    fn push(&mut self, span: Span, content: Resolved<Content>, mentions: Mentions) {
        let statement = Statement::new(span, self.line_of(span), content);
        self.statements.push(Statement { exercise: self.exercise.clone(), ..statement });
        self.mentions.push(mentions);
    }

    fn open(&mut self, exercise: &Arc<Exercise>, chunks: &[&Chunk<'a>]) {
        self.exercise = Some(exercise.clone());
        self.scope.open_exercise(exercise.span, Scope::new(chunks.iter().copied(), self.scope.reading));
        if chunks.iter().any(|chunk| is_assumption(chunk.span.text(self.source))) {
            self.restate_arbitrary(Span { end: exercise.span.start, ..exercise.span });
        }
    }

    /// An assumption holds of its sequence for good, so an exercise makes its own about copies of those outside it.
    fn restate_arbitrary(&mut self, span: Span) {
        let outer = self.scope.entries.clone();
        let names = self.scope.copy_arbitrary();
        let renamed = |name: &Name| names.get(name).unwrap_or(name).clone();
        for place in (0..self.statements.len()).take_while(|_| !names.is_empty()) {
            let (Statement { content: Ok(content), exercise: None, span: written, .. }, mentions) =
                (&self.statements[place], &self.mentions[place])
            else {
                continue;
            };
            let content = match content {
                Content::Sequences(own, kind) => Content::Sequences(own.iter().map(renamed).collect(), *kind),
                Content::Assume { claim, range } => {
                    Content::Assume { claim: claim.renamed(&names), range: range.renamed(&names) }
                }
                Content::Let(name) if let Some(copy) = names.get(name) => {
                    let clauses = outer[name].clauses.iter().filter(|clause| clause.statement == place);
                    let copies = clauses.map(|Clause { patterns, guard, body, .. }| Clause {
                        statement: self.statements.len(),
                        patterns: patterns.clone(),
                        guard: guard.renamed(&names),
                        body: body.renamed(&names),
                    });
                    self.scope.entries.entry(copy.clone()).and_modify(|entry| entry.clauses.extend(copies));
                    Content::Let(copy.clone())
                }
                _ => continue,
            };
            let definitions = mentions.definitions.iter().map(|(name, span)| (renamed(name), *span)).collect();
            let subscripted = mentions.subscripted.iter().map(renamed).collect();
            let mentions = Mentions { definitions, subscripted, ..mentions.clone() };
            self.size += written.end - written.start;
            if self.size > SIZE_LIMIT {
                self.lost_assumption = Some(span);
                return self.push(
                    span,
                    Err(too_long(span, "the assumptions above repeated for this exercise")),
                    mentions,
                );
            }
            self.push(span, Ok(content), mentions);
        }
    }

    /// Hides what the statement defines anew from outside its exercise.
    fn make_room(&mut self, chunk: &Chunk<'a>) -> Resolved<()> {
        let names = match chunk.surface.as_ref().map(|surface| &surface.form) {
            Ok(Form::Sequences { names, .. }) => names.iter().map(|name| name.text).collect(),
            _ => Vec::from_iter(defined_by(chunk).map(|(name, _)| name)),
        };
        names
            .into_iter()
            .try_for_each(|name| self.scope.make_room(name))
            .map_err(|fault| fault.label(chunk.span, "defined again"))
    }

    fn add(&mut self, chunk: &Chunk<'a>) {
        let (defined, span, line) = (defined_by(chunk), chunk.span, self.line_of(chunk.span));
        let room = self.make_room(chunk);
        let (mut mentions, mut proof, mut induction) = (Mentions::default(), None, None);
        let is_current = self.scope.reading == Reading::Current;
        // The reasons in a proof may have any words.
        let reasons = chunk.surface.iter().flat_map(|surface| &surface.proof).flat_map(|proof| &proof.reasons);
        let ends = [span.start].into_iter().chain(reasons.flat_map(|x| [x.start, x.end])).chain([span.end]);
        let mut code = ends.tuples().map(|(start, end)| Span { start, end }).filter(|_| is_current);
        let supported = code.try_for_each(|code| check_supported(self.source, code, &self.scope));
        let meaning = supported.and(room).and(chunk.surface.as_ref().map_err(Clone::clone)).and_then(|surface| {
            if is_current {
                check_tilde(self.source, span, surface.is_latex)?;
            }
            let mut resolver = Resolver::new(self.source, &self.scope, surface);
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
            let content = Content::Sequences(vec![self.scope.own_name(&name)], Arbitrary { domain, is_indexed: false });
            self.push(Span { end: span.start, ..span }, Ok(content), Mentions::default());
        }
        if parts.is_err() && self.exercise.is_some() && is_assumption(span.text(self.source)) {
            self.lost_assumption.get_or_insert(span);
        }
        let parts = match parts {
            Ok(parts) => parts.into_iter().map(|(content, row)| (Ok(content), row)).collect(),
            Err(fault) => vec![(Err(fault), None)],
        };
        self.mentions.extend(std::iter::repeat_n(mentions, parts.len()));
        self.statements.extend(parts.into_iter().map(|(content, row)| {
            let (undeclared, doubtful) = (undeclared.clone(), doubtful.clone());
            Statement {
                extreme: chunk.surface.as_ref().ok().and_then(|surface| surface.extreme),
                span,
                line,
                content,
                undeclared,
                doubtful,
                row,
                proof: proof.take(),
                induction: induction.take(),
                exercise: self.exercise.clone(),
                elisions: Vec::new(),
                is_transcribed: false,
                from_one: None,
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
            Meaning::Clause(..) | Meaning::Game(..) | Meaning::Board(..) => Ok(Letters::default()),
        }
    }

    fn rows(&mut self, family: &Family, mentions: &Mentions, span: Span) -> Resolved<Parts> {
        self.scope.rely_on(mentions)?;
        let table = family.rows(&self.scope, mentions, span)?;
        let size = self.size + (table.points.len() - 1) * (span.end - span.start);
        if size > SIZE_LIMIT {
            return Err(too_long(span, "these rows written out"));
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
        if let (Some(lost), Meaning::Question(Content::Prove { .. })) = (self.lost_assumption, &meaning)
            && self.scope.sequence_among(mentions).is_some()
        {
            let fault = Diagnostic::new("this may rest on an assumption that has an error").label(span, "needed here");
            return Err(fault.label(lost, "the faulty assumption").help("correct that first"));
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
            Meaning::Board(name, board) => {
                self.scope.rely_on(mentions)?;
                self.scope.check_fixed(mentions, "the rules of a board")?;
                self.scope.boards.insert(name.clone(), board);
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
}

fn too_long(span: Span, addition: &str) -> Diagnostic {
    Diagnostic::new(format!("with {addition}, the problem is longer than the limit of 10 MB"))
        .label(span, "too much to add")
        .help("split it into several files")
}

/// What one written statement stands for.
type Parts = Vec<(Content, Option<Row>)>;
