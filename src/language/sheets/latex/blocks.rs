//! The environments, lists and sections of expanded LaTeX, with the numbers that they print.

use std::collections::HashMap;

use super::environments::{Pattern, Role, heading};
use super::formulas::DEEPEST;
use super::tokens::{Cursor, Kind, Token, among, spelling};
use crate::language::sheets::Traced;
use crate::language::sheets::outline::{Block, Entry, flattened};
use crate::logic::{Diagnostic, Span};

const SECTIONS: [&str; 5] = ["chapter", "section", "subsection", "subsubsection", "paragraph"];

/// An environment that has begun.
struct Frame {
    name: String,
    role: Role,
    /// The environment itself, or the item in hand of a list.
    entry: Entry,
    /// What stands before the first item of a list, and then each finished item.
    items: Vec<Entry>,
    pattern: Pattern,
    count: usize,
    /// What a label printed before it began.
    outer_number: String,
}

#[derive(Clone)]
struct Declared {
    role: Role,
    heading: String,
    counter: Option<String>,
}

#[derive(Default)]
pub(super) struct Reader {
    pub blocks: Vec<Block>,
    pub title: Option<String>,
    pub faults: Vec<Diagnostic>,
    /// The words since the last block.
    pub(super) text: Traced,
    pub(super) depth: usize,
    pub(super) counters: HashMap<String, usize>,
    /// The number that each label stands for.
    pub(super) labels: HashMap<String, String>,
    /// What a label would print here.
    pub(super) number: String,
    frames: Vec<Frame>,
    declared: HashMap<String, Declared>,
    /// For a counter that starts again in each section or chapter, the counter of those.
    within: HashMap<String, String>,
    /// Where the last list at each depth stopped.
    stopped: HashMap<usize, (usize, Pattern)>,
}

/// Reads twice, as LaTeX does, since a reference may come before its label.
pub(super) fn read(tokens: &[Token]) -> Reader {
    let pass = |labels| {
        let mut reader = Reader { labels, ..Reader::default() };
        let body = tokens.iter().position(|token| token.kind == Kind::Begin("document".into())).unwrap_or(0);
        reader.read(&tokens[..body]);
        reader.close(0);
        let faults = reader
            .blocks
            .drain(..)
            .filter_map(|block| if let Block::Fault(fault) = block { Some(fault) } else { None });
        reader.faults = faults.collect();
        reader.read(&tokens[body..]);
        reader.close(0);
        reader
    };
    let first = pass(HashMap::new());
    if first.labels.is_empty() { first } else { pass(first.labels) }
}

impl Reader {
    fn open_blocks(&mut self) -> &mut Vec<Block> {
        let frame = self.frames.iter_mut().rfind(|frame| !matches!(frame.role, Role::Layout(_) | Role::Unknown));
        frame.map_or(&mut self.blocks, |frame| &mut frame.entry.blocks)
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.open_blocks().push(Block::Text(text));
        }
    }

    fn add(&mut self, block: Block) {
        self.flush();
        self.open_blocks().push(block);
    }

    pub(super) fn fault(&mut self, fault: Diagnostic) {
        self.add(Block::Fault(fault));
    }

    /// The words of an argument. What cannot be read there is a fault of the place where it stands.
    pub(super) fn words(&mut self, tokens: &[Token]) -> Traced {
        let outer =
            (std::mem::take(&mut self.frames), std::mem::take(&mut self.blocks), std::mem::take(&mut self.text));
        self.read(tokens);
        self.close(0);
        let inner = std::mem::take(&mut self.blocks);
        (self.frames, self.blocks, self.text) = outer;
        let (faults, words): (Vec<_>, Vec<_>) = inner.into_iter().partition(|block| matches!(block, Block::Fault(_)));
        self.open_blocks().extend(faults);
        flattened(&words)
    }

    pub(super) fn step(&mut self, counter: &str) {
        *self.counters.entry(counter.into()).or_default() += 1;
        let inner =
            SECTIONS.iter().skip_while(|section| **section != counter).skip(1).map(|section| section.to_string());
        for inner in
            inner.chain(self.within.iter().filter(|(_, outer)| *outer == counter).map(|(inner, _)| inner.clone()))
        {
            self.counters.remove(&inner);
        }
        self.number = self.printed(counter);
    }

    pub(super) fn printed(&self, counter: &str) -> String {
        let section = self.within.get(counter).map_or(counter, String::as_str);
        let outer = SECTIONS
            .iter()
            .position(|other| *other == section)
            .map_or(0, |level| level + usize::from(section != counter));
        let outer =
            SECTIONS[..outer].iter().filter(|section| **section != "chapter" || self.counters.contains_key("chapter"));
        itertools::join(outer.chain([&counter]).map(|counter| self.counters.get(*counter).unwrap_or(&0)), ".")
    }

    /// Carries out a command that gives the document its shape, and says whether it was one.
    pub(super) fn structure(&mut self, name: &str, span: Span, rest: &mut Cursor) -> bool {
        let in_list = self.frames.iter().any(|frame| frame.role == Role::Numbered);
        let word = |rest: &mut Cursor| spelling(rest.argument());
        match name {
            "item" | "task" => self.item(name, span, rest),
            _ if in_list
                && among(
                    name.trim_start_matches("bonus").trim_start_matches("titled"),
                    "question part subpart subsubpart",
                ) =>
            {
                self.item(name, span, rest);
            }
            _ if SECTIONS.contains(&name) || name == "part" => {
                if !rest.eat(&Kind::Char('*')) {
                    self.step(name);
                }
                rest.option();
                let text = self.words(rest.argument());
                self.add(Block::Heading(SECTIONS.iter().position(|other| *other == name).unwrap_or(0), text));
            }
            "title" => {
                rest.option();
                self.title = Some(self.words(rest.argument()).replace("\n\n", " ")).filter(|title| !title.is_empty());
            }
            // The exam class puts these between questions, for those that follow.
            "uplevel" | "fullwidth" => {
                let text = self.words(rest.argument());
                self.add(Block::Interlude(text));
            }
            "newtheorem" | "declaretheorem" | "newtcbtheorem" | "newmdtheoremenv" => self.declare(name, rest),
            "newlist" => {
                let (name, role, _) = (word(rest), Role::of(&word(rest)), word(rest));
                self.declared.insert(name, Declared { role, heading: String::new(), counter: None });
            }
            "numberwithin" | "counterwithin" => drop(self.within.insert(word(rest), word(rest))),
            "stepcounter" | "refstepcounter" => self.step(&word(rest)),
            "setcounter" | "addtocounter" => {
                let (counter, value) = (word(rest), word(rest).parse::<u16>().map_or(0, usize::from));
                let count = match self.frames.iter_mut().rfind(|frame| frame.role == Role::Numbered) {
                    Some(list) if counter.starts_with("enum") || counter == "question" => &mut list.count,
                    _ => self.counters.entry(counter).or_default(),
                };
                *count = value + if name == "setcounter" { 0 } else { *count };
            }
            _ => return false,
        }
        true
    }

    fn declare(&mut self, command: &str, rest: &mut Cursor) {
        let is_numbered = !rest.eat(&Kind::Char('*'));
        rest.option();
        let name = spelling(rest.argument());
        let counter = rest.option().filter(|_| command == "newtheorem").map_or(name.clone(), spelling);
        let heading =
            if command == "declaretheorem" { heading(&name) } else { self.words(rest.argument()).to_string() };
        self.within.extend(rest.option().map(|outer| (name.clone(), spelling(outer))));
        let printed = heading.split(' ').filter(|_| command != "declaretheorem");
        let role = printed.chain([&*name]).map(Role::of).find(|role| !matches!(role, Role::Unknown | Role::Layout(_)));
        self.declared.insert(
            name,
            Declared { role: role.unwrap_or(Role::Exercise), heading, counter: is_numbered.then_some(counter) },
        );
    }

    pub(super) fn begin(&mut self, name: &str, span: Span, rest: &mut Cursor) {
        if self.frames.len() >= DEEPEST {
            let message = format!("this passes the limit of {DEEPEST} environments, one inside another");
            return self.fault(Diagnostic::new(message).label(span, ""));
        }
        let declared = self.declared.get(name).cloned().unwrap_or_else(|| Declared {
            role: Role::of(name),
            heading: heading(name),
            counter: (!name.ends_with('*')).then(|| name.to_owned()),
        });
        let depth = self.frames.iter().filter(|frame| frame.role == Role::Numbered).count();
        let in_exercise = self.frames.iter().any(|frame| frame.role == Role::Exercise);
        let mut frame = Frame {
            name: name.into(),
            role: declared.role,
            entry: Entry { span, ..Entry::default() },
            items: Vec::new(),
            pattern: Pattern::at_depth(depth.max((name == "parts" || name == "tasks" && in_exercise).into())),
            count: 0,
            outer_number: self.number.clone(),
        };
        match frame.role {
            Role::Unknown if SECTIONS.contains(&name) => {
                self.structure(name, span, rest);
                frame.role = Role::Layout(0);
            }
            Role::Unknown | Role::Mathematics => self.text.push(&format!("\\begin{{{name}}} "), span),
            Role::Layout(count) => {
                rest.skip_arguments(count);
                if among(name, "mdframed tcolorbox") {
                    rest.option();
                }
                self.text.push("\n", span);
            }
            Role::Numbered | Role::Bulleted => {
                for option in rest.option().map(spelling).unwrap_or_default().split(',').map(str::trim) {
                    let start = option.split_once('=').filter(|(key, _)| key.trim() == "start");
                    if let Some((count, pattern)) = self.stopped.get(&depth).filter(|_| option.starts_with("resume")) {
                        frame.count = *count;
                        if option == "resume*" {
                            frame.pattern = pattern.clone();
                        }
                    } else if let Some(start) = start.and_then(|(_, start)| start.trim().parse::<u32>().ok()) {
                        frame.count = start.saturating_sub(1) as usize;
                    } else if let Some(pattern) = Pattern::of(option) {
                        frame.pattern = pattern;
                    }
                }
                if name == "tasks" {
                    rest.bracketed('(', ')');
                }
            }
            _ => {
                frame.entry.title = rest.option().map(|title| self.words(title)).filter(|title| !title.is_empty());
                let number = frame.entry.title.take_if(|title| {
                    title.starts_with(char::is_numeric)
                        && title.chars().all(|figure| figure.is_numeric() || figure == '.')
                });
                frame.entry.heading = Some(match declared.counter {
                    _ if number.is_some() => format!("{} {}", declared.heading, &*number.unwrap_or_default()),
                    Some(counter) => {
                        self.step(&counter);
                        format!("{} {}", declared.heading, self.number)
                    }
                    None => declared.heading,
                });
            }
        }
        if !matches!(frame.role, Role::Layout(_) | Role::Unknown) {
            self.flush();
        }
        self.frames.push(frame);
    }

    fn item(&mut self, command: &str, span: Span, rest: &mut Cursor) {
        rest.eat(&Kind::Char('*'));
        let title = command.contains("titled").then(|| self.words(rest.argument()));
        // In the exam class the option is the marks.
        let own = rest.option().filter(|_| among(command, "item task")).map(|label| self.words(label));
        self.flush();
        let list = self.frames.iter().rposition(|frame| !matches!(frame.role, Role::Layout(_)));
        let Some(list) =
            list.filter(|list| matches!(self.frames[*list].role, Role::Numbered | Role::Bulleted | Role::Unknown))
        else {
            return self.fault(Diagnostic::new("this item is in no list").label(span, ""));
        };
        let frame = &mut self.frames[list];
        if frame.role == Role::Unknown {
            frame.role = Role::Numbered;
            let opening = format!("\\begin{{{}}}", frame.name);
            let outer =
                self.frames[..list].iter_mut().rfind(|frame| !matches!(frame.role, Role::Layout(_) | Role::Unknown));
            if let Some(Block::Text(text)) = outer.map_or(&mut self.blocks, |frame| &mut frame.entry.blocks).last_mut()
                && let Some(before) = text.trim_end().strip_suffix(&opening)
            {
                *text = text.slice(0..before.len());
            }
        }
        let frame = &mut self.frames[list];
        frame.count += usize::from(own.is_none());
        let heading = (frame.role == Role::Numbered && own.is_none()).then(|| frame.pattern.label(frame.count));
        if let Some(label) = &heading {
            let outer = if !label.starts_with(char::is_numeric) { &frame.outer_number } else { "" };
            self.number = format!("{outer}{}", label.trim_matches(['(', ')', '.']));
        }
        let before =
            std::mem::replace(&mut frame.entry, Entry { heading, title, label: own, span, blocks: Vec::new() });
        frame.items.push(before);
    }

    pub(super) fn end(&mut self, name: &str, span: Span) {
        let Some(place) = self.frames.iter().rposition(|frame| frame.name == name) else {
            return self.fault(Diagnostic::new(format!("this `{name}` never began")).label(span, ""));
        };
        match self.frames[place].role {
            Role::Unknown => self.text.push(&format!(" \\end{{{name}}}"), span),
            Role::Layout(_) => self.text.push("\n", span),
            _ => {}
        }
        if place + 1 < self.frames.len() {
            self.close(place + 1);
        }
        self.pop();
    }

    /// Ends the environments beyond the first `count`, which the author has not ended.
    fn close(&mut self, count: usize) {
        self.flush();
        while let Some(frame) = self.frames.get(count..).and_then(<[Frame]>::last) {
            let start = frame.items.first().unwrap_or(&frame.entry).span;
            let fault = Diagnostic::new(format!("this `{}` never ends", frame.name)).label(start, "");
            if frame.name != "document" {
                self.faults.push(fault.clone());
                self.fault(fault);
            }
            self.pop();
        }
    }

    fn pop(&mut self) {
        if self.frames.last().is_some_and(|frame| !matches!(frame.role, Role::Layout(_) | Role::Unknown)) {
            self.flush();
        }
        let Some(Frame { role, entry, mut items, pattern, count, outer_number, .. }) = self.frames.pop() else {
            return;
        };
        let block = match role {
            Role::Layout(_) | Role::Unknown | Role::Mathematics => return,
            Role::Exercise => Block::Exercise(entry),
            Role::Proof => Block::Proof(entry),
            Role::Definition => Block::Definition(entry.blocks),
            Role::Convention => Block::Convention(entry.blocks),
            Role::Aside => Block::Aside(entry.blocks),
            Role::Figure => Block::Figure(entry.span),
            Role::Hint => Block::Hint(entry.blocks),
            Role::Numbered | Role::Bulleted => {
                items.push(entry);
                // What stands before the first item leads into the list.
                let lead = items.remove(0).blocks;
                self.open_blocks().extend(lead);
                let depth = self.frames.iter().filter(|frame| frame.role == Role::Numbered).count();
                if role == Role::Numbered {
                    self.stopped.insert(depth, (count, pattern));
                }
                Block::List(items)
            }
        };
        self.number = outer_number;
        self.add(block);
    }
}
