//! The scope of an exercise. All definitions of a file end up in one problem, so those that share a name are set apart.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use super::scope::{Entry, Kind, OWN, Scope, kind_of};
use super::{Content, Name, Problem, Renaming, Span, set_apart, written_name};

#[derive(Default)]
pub(super) struct Locals<'a> {
    /// What a name stands for now, or will once it is defined, if that is not itself.
    aliases: BTreeMap<Name, Name>,
    /// How often each name has been set apart.
    counts: BTreeMap<Name, usize>,
    /// The definitions of the exercises that are closed.
    pub closed: BTreeMap<Name, Entry>,
    open: Option<Frame<'a>>,
}

/// What to put back when an exercise closes.
struct Frame<'a> {
    start: usize,
    functions: BTreeMap<&'a str, Kind>,
    written: BTreeSet<&'a str>,
    hidden: Vec<(Name, Option<Entry>)>,
}

impl Locals<'_> {
    pub fn current(&self, name: &str) -> Name {
        self.aliases.get(name).cloned().unwrap_or_else(|| name.into())
    }

    /// Frees the name for another definition, and gives what that will be called.
    fn renew(&mut self, key: &str) -> Name {
        let name = written_name(key);
        let count = self.counts.entry(name.into()).or_insert(1);
        *count += 1;
        let fresh = set_apart(name, *count);
        self.aliases.insert(name.into(), fresh.clone());
        fresh
    }
}

impl<'a> Scope<'a> {
    /// What the statement at `place` of a finished problem can see.
    pub fn above(problem: &'a Problem, place: usize) -> Self {
        let (mut scope, own) = (Self::default(), &problem.statements[place].exercise);
        for statement in problem.statements[..place].iter().filter(|x| x.exercise.is_none() || x.exercise == *own) {
            let (names, kind) = match &statement.content {
                Ok(Content::Let(name)) if let Some(definition) = problem.definitions.get(name) => {
                    (slice::from_ref(name), kind_of(definition.clauses[0].patterns.len()))
                }
                Ok(Content::Game(name)) if let Some(board) = problem.boards.get(name) => {
                    scope.boards.insert(name.clone(), board.clone());
                    (slice::from_ref(name), Kind::Board(board.parameters.len()))
                }
                Ok(Content::Game(name)) if let Some(game) = problem.games.get(name) => {
                    scope.games.insert(name.clone(), game.clone());
                    (slice::from_ref(name), Kind::Game)
                }
                Ok(Content::Sequences(names, kind)) => {
                    (&names[..], if kind.is_indexed { Kind::Sequence } else { Kind::Parameter })
                }
                _ => continue,
            };
            for key in names {
                let name = written_name(key);
                scope.locals.aliases.insert(name.into(), key.clone());
                scope.enter(name, kind, Span::default());
                scope.written.extend(name.strip_prefix(OWN));
            }
        }
        scope
    }

    /// `inner` is the scope that the exercise would have as a file of its own.
    pub fn open_exercise(&mut self, heading: Span, inner: Scope<'a>) {
        let (functions, written) = (self.functions.clone(), self.written.clone());
        self.locals.open = Some(Frame { start: heading.start, functions, written, hidden: Vec::new() });
        for name in inner.written {
            // A `let` above may already speak of a function that is defined below the exercise.
            if self.functions.remove(name).is_some() && self.entry(name).is_none() {
                self.hide(self.own_name(name));
            }
            self.written.insert(name);
        }
        self.functions.extend(inner.functions);
    }

    fn hide(&mut self, key: Name) -> Name {
        let (entry, fresh) = (self.entries.remove(&key), self.locals.renew(&key));
        self.locals.open.iter_mut().zip([(key, entry)]).for_each(|(frame, hidden)| frame.hidden.push(hidden));
        fresh
    }

    /// Lets the exercise define a name anew. It may not if a definition in sight uses the old one: they would print alike.
    pub fn make_room(&mut self, name: &str) -> Result<(), super::Diagnostic> {
        let key = self.own_name(name);
        let (Some(frame), Some(entry)) = (&self.locals.open, self.entries.get(&key)) else { return Ok(()) };
        if entry.span.start >= frame.start {
            return Ok(());
        }
        let user = self.entries.iter().find(|(user, entry)| **user != key && entry.uses.contains(&key));
        let fault = user.map(|(user, _)| {
            super::Diagnostic::new(format!("`{name}` is already defined outside this exercise, and `{user}` uses it"))
                .help("pick another name")
        });
        self.hide(key);
        fault.map_or(Ok(()), Err)
    }

    /// Gives the exercise its own copy of each arbitrary sequence and of all that is defined from one, without clauses.
    pub fn copy_arbitrary(&mut self) -> Renaming {
        let is_arbitrary = |name: &Name| {
            let start = BTreeMap::from([(name.clone(), Span::default())]);
            self.reached(&start).any(|used| matches!(used.entry.kind, Kind::Sequence | Kind::Parameter))
        };
        let tied = Vec::from_iter(
            self.entries
                .iter()
                .filter(|(name, _)| is_arbitrary(name))
                .map(|(name, entry)| (name.clone(), entry.clone())),
        );
        let names: Renaming = tied.iter().map(|(name, _)| (name.clone(), self.hide(name.clone()))).collect();
        let renamed = |name: &Name| names.get(name).unwrap_or(name).clone();
        for (name, entry) in tied {
            let uses = entry.uses.iter().map(renamed).collect();
            self.entries.insert(renamed(&name), Entry { uses, clauses: Vec::new(), ..entry });
        }
        names
    }

    pub fn close_exercise(&mut self) {
        let Some(Frame { start, functions, written, hidden }) = self.locals.open.take() else { return };
        let own = self.entries.iter().filter(|(_, entry)| entry.span.start >= start).map(|(key, _)| key.clone());
        // A name that was used and never defined must not find a definition further down.
        let wanted = self.written.difference(&written).map(|name| self.own_name(name));
        for key in BTreeSet::from_iter(own.chain(wanted)) {
            self.retire(&key);
        }
        for (key, entry) in hidden.into_iter().rev() {
            self.retire(&self.locals.current(written_name(&key)));
            self.locals.aliases.insert(written_name(&key).into(), key.clone());
            self.entries.extend(entry.map(|entry| (key, entry)));
        }
        (self.functions, self.written) = (functions, written);
    }

    fn retire(&mut self, key: &Name) {
        self.locals.closed.extend(self.entries.remove_entry(key));
        self.locals.renew(key);
    }
}
