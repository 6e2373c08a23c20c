//! The names that a file has defined so far, and which of them are faulty.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included, Unbounded};

use super::locals::Locals;
use super::mistakes::{excerpt, nearest};
use super::read::{Chunk, Heading};
use super::resolve::{Mentions, Resolved, builtin, counted};
use super::surface::{Form, Surface, Word};
use super::{Clause, Diagnostic, Game, Name, Names, Reading, Span, Term, fresh_name, written_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Constant,
    /// With so many arguments.
    Function(usize),
    Game,
    /// With so many parameters.
    Board(usize),
    Sequence,
    /// Of an assumption: fixed, but arbitrary.
    Parameter,
    /// The first `let` of this name could not be read.
    Unreadable,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub kind: Kind,
    /// Its first statement.
    pub span: Span,
    pub clauses: Vec<Clause>,
    /// The variables that its own clauses leave free.
    pub parameters: Names,
    /// The definitions that its clauses use.
    pub uses: BTreeSet<Name>,
    /// Where a statement other than `let` first relied on it. No clause may follow.
    pub used_at: Option<Span>,
    /// Its first faulty statement.
    pub fault: Option<Span>,
}

pub(super) struct Use<'s> {
    pub name: &'s Name,
    pub entry: &'s Entry,
    pub usage: Span,
}

/// What sets the user's `fib` apart from the built-in one.
pub(super) const OWN: &str = "my_";

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// Those that can be seen from here.
    pub entries: BTreeMap<Name, Entry>,
    pub locals: Locals<'a>,
    pub games: BTreeMap<Name, Game>,
    pub boards: BTreeMap<Name, crate::logic::Board>,
    has_sequences: bool,
    /// Every function of the file and of the open exercise, wherever it is defined.
    pub functions: BTreeMap<&'a str, Kind>,
    /// Every name that they define, as it is written.
    pub written: BTreeSet<&'a str>,
    pub reading: Reading,
}

/// What the statement defines.
pub(super) fn defined_by<'a>(chunk: &Chunk<'a>) -> Option<(&'a str, Kind)> {
    Some(match (chunk.heading?, &chunk.surface) {
        (Heading::Game(name), _) => (name, Kind::Game),
        (Heading::Sequence(name), _) => (name, Kind::Sequence),
        (Heading::Parameter(name), _) => (name, Kind::Parameter),
        (Heading::Let(name), Ok(Surface { form: Form::Let { patterns, .. }, .. })) => (name, kind_of(patterns.len())),
        (Heading::Board(name), Ok(Surface { form: Form::Board { parameters, .. }, .. })) => {
            (name, Kind::Board(parameters.len()))
        }
        (Heading::Let(name) | Heading::Board(name), _) => (name, Kind::Unreadable),
    })
}

/// The names on either side in the alphabet. Comparing each slip with every name would take quadratic time.
fn neighbours<'m, T>(known: &'m BTreeMap<Name, T>, name: &str) -> impl Iterator<Item = &'m str> {
    const EACH_SIDE: usize = 32;
    let before = known.range::<str, _>((Unbounded, Excluded(name))).rev().take(EACH_SIDE);
    before.chain(known.range::<str, _>((Included(name), Unbounded)).take(EACH_SIDE)).map(|(name, _)| &**name)
}

pub(super) fn kind_of(arity: usize) -> Kind {
    if arity == 0 { Kind::Constant } else { Kind::Function(arity) }
}

pub(super) fn uses_faulty(name: &str, usage: Span, fault: Span) -> Diagnostic {
    Diagnostic::new(format!("this depends on `{name}`, whose definition has an error"))
        .label(usage, "needed here")
        .label(fault, "the faulty definition")
        .help("correct that definition first")
}

impl<'a> Scope<'a> {
    pub fn new<'c>(chunks: impl Iterator<Item = &'c Chunk<'a>>, reading: Reading) -> Self
    where
        'a: 'c,
    {
        let mut functions = BTreeMap::new();
        for (name, kind) in chunks.filter_map(defined_by) {
            functions.entry(name).or_insert(kind);
        }
        let written = functions.keys().copied().collect();
        functions.retain(|_, kind| matches!(kind, Kind::Function(_) | Kind::Unreadable));
        Self { functions, written, reading, ..Self::default() }
    }

    /// What the user's definition is called in the problem.
    pub fn own_name(&self, name: &str) -> Name {
        self.locals.current(&self.printed_name(name))
    }

    /// It must not pass for the built-in that it hides.
    fn printed_name(&self, name: &str) -> Name {
        if self.reading == Reading::FirstRelease || builtin(name).is_none_or(|function| function.name() != name) {
            return name.into();
        }
        fresh_name(&format!("{OWN}{name}"), &self.written.iter().map(|&name| name.into()).collect())
    }

    /// The entry that a name stands for here, with its key.
    pub fn find(&self, name: &str) -> Option<(&Name, &Entry)> {
        self.entries.get_key_value(&self.locals.current(name))
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.find(name)
            .map(|(_, entry)| entry)
            .or_else(|| self.entries.get(&self.own_name(builtin(name)?.name())).filter(|_| self.written.contains(name)))
    }

    pub fn kind(&self, name: &str) -> Option<Kind> {
        self.entry(name).map(|entry| entry.kind)
    }

    pub fn names_near(&self, name: &str) -> impl Iterator<Item = &str> {
        neighbours(&self.entries, name).map(written_name)
    }

    /// The entry for a name that the statement at `span` defines.
    pub fn enter(&mut self, name: &str, kind: Kind, span: Span) -> &mut Entry {
        self.has_sequences |= matches!(kind, Kind::Sequence | Kind::Parameter);
        let (clauses, parameters, uses, used_at, fault) = Default::default();
        let name = if kind == Kind::Game { self.locals.current(name) } else { self.own_name(name) };
        self.entries.entry(name).or_insert(Entry { kind, span, clauses, parameters, uses, used_at, fault })
    }

    pub fn game(&self, word: Word) -> Resolved<&Game> {
        if let Some(fault) = self.find(word.text).map(|(_, entry)| entry).and_then(|entry| entry.fault) {
            return Err(uses_faulty(word.text, word.span, fault));
        }
        self.games.get(&self.locals.current(word.text)).ok_or_else(|| {
            let name = excerpt(word.text);
            let help = match nearest(
                word.text,
                neighbours(&self.games, word.text).filter(|name| self.entries.contains_key(*name)),
            ) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("give its rules first, as in `game {name}(n) {{ move n - 1 }}`"),
            };
            Diagnostic::new(format!("there is no game called `{name}`")).label(word.span, "unknown game").help(help)
        })
    }

    pub fn admit_new(&self, name: Word) -> Resolved<()> {
        self.entry(name.text).map_or(Ok(()), |entry| Err(already_defined(name, entry)))
    }

    pub fn admit_clause(&self, name: Word, arity: usize) -> Resolved<()> {
        let Some(entry) = self.entry(name.text) else { return Ok(()) };
        match (entry.kind, entry.used_at) {
            (Kind::Sequence, _) => Err(Diagnostic::new(format!("`{}` is an arbitrary sequence", name.text))
                .label(name.span, "cannot be defined")
                .label(entry.span, "declared here")
                .help("write `assume` in place of `let`")),
            (Kind::Constant | Kind::Game | Kind::Board(_) | Kind::Parameter, _) => Err(already_defined(name, entry)),
            (_, Some(usage)) => Err(Diagnostic::new(format!("`{}` cannot change after it has been used", name.text))
                .label(name.span, "a further clause")
                .label(usage, "used here")
                .help("pick another name, or move this clause above that statement")),
            (Kind::Function(first), _) if first != arity => {
                let message = format!("`{}` has {} above, but {arity} here", name.text, counted(first, "argument"));
                Err(Diagnostic::new(message)
                    .label(name.span, counted(arity, "argument"))
                    .label(entry.span, "its first clause")
                    .help("give every clause the same number of arguments, or pick another name"))
            }
            _ => Ok(()),
        }
    }

    /// Closes every definition that a statement relies on, unless one is faulty or still to come.
    pub fn rely_on(&mut self, mentions: &Mentions) -> Resolved<()> {
        let mut reached = BTreeMap::new();
        for (used, &usage) in &mentions.definitions {
            let mut pending = vec![used];
            while let Some(name) = pending.pop() {
                let Some(entry) = self.entries.get(name) else {
                    return Err(Diagnostic::new(format!(
                        "`{used}` needs `{name}`, which is defined only further down"
                    ))
                    .label(usage, "used too early")
                    .help(format!("move the definition of `{name}` above this statement")));
                };
                // A definition that was closed before a name went wrong keeps the meaning that it had.
                if let Some(fault) = entry.fault.filter(|_| name == used || entry.used_at.is_none()) {
                    return Err(uses_faulty(name, usage, fault));
                }
                if entry.used_at.is_none() && reached.insert(name.clone(), usage).is_none() {
                    pending.extend(&entry.uses);
                }
            }
        }
        for (name, usage) in reached {
            self.entries.entry(name).and_modify(|entry| entry.used_at = Some(usage));
        }
        Ok(())
    }

    /// Each definition that is used, directly or through others, with the place of the use that leads to it.
    pub fn reached<'s>(&'s self, used: &'s BTreeMap<Name, Span>) -> impl Iterator<Item = Use<'s>> {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(used.iter().map(|(name, span)| (name, *span))));
        std::iter::from_fn(move || {
            loop {
                let (name, usage) = pending.pop()?;
                if let Some(entry) = self.entries.get(name).filter(|_| seen.insert(name)) {
                    pending.extend(entry.uses.iter().map(|next| (next, usage)));
                    return Some(Use { name, entry, usage });
                }
            }
        })
    }

    /// Whether a definition that `term` uses names `constant`.
    pub fn is_used_by(&self, constant: &Name, term: &Term) -> bool {
        let mut used = BTreeMap::new();
        term.walk(&mut |part| {
            if let Term::Apply(call) = part {
                used.insert(call.name.clone(), Span::default());
            }
        });
        self.reached(&used).any(|Use { entry, .. }| entry.uses.contains(&self.locals.current(constant)))
    }

    /// Checks that no definition brings a free parameter into `place`. Call it after `rely_on`.
    pub fn check_fixed(&self, mentions: &Mentions, place: &str) -> Resolved<()> {
        for Use { name, entry, usage } in self.reached(&mentions.definitions) {
            if let Some(parameter) = entry.parameters.first() {
                return Err(Diagnostic::new(format!(
                    "{place} cannot depend on the variable `{parameter}` of `{name}`"
                ))
                .label(usage, format!("`{parameter}` has no value"))
                .help(format!("make `{parameter}` an argument of `{name}`")));
            }
        }
        Ok(())
    }

    /// A sequence or parameter that the statement uses, directly or through definitions.
    pub fn sequence_among<'s>(&'s self, mentions: &'s Mentions) -> Option<Use<'s>> {
        let is_arbitrary = |used: &Use| matches!(used.entry.kind, Kind::Sequence | Kind::Parameter);
        self.has_sequences.then(|| self.reached(&mentions.definitions).find(is_arbitrary))?
    }

    /// Checks that a clause names nothing that is already known to be faulty.
    pub fn check_sound(&self, own: &str, mentions: &Mentions) -> Resolved<()> {
        mentions.definitions.iter().filter(|(name, _)| &***name != own).try_for_each(|(name, &usage)| {
            let fault = self.entries.get(name).and_then(|entry| entry.fault);
            fault.map_or(Ok(()), |fault| Err(uses_faulty(name, usage, fault)))
        })
    }
}

fn already_defined(name: Word, entry: &Entry) -> Diagnostic {
    Diagnostic::new(format!("`{}` is already defined", name.text))
        .label(name.span, "defined again")
        .label(entry.span, "its first definition")
        .help("pick another name")
}
