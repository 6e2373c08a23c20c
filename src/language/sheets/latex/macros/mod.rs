//! The expansion of an author's macros, conditionals and inputs, within limits.

mod conditionals;
mod definitions;

use std::collections::HashMap;
use std::rc::Rc;

use super::Files;

use super::tokens::{Kind, LONGEST_OPTION, Token, balance, length_until, spelling, tokens};
use crate::logic::Span;

const DEEPEST: u8 = 64;
const MOST_FOR_A_USE: usize = 50_000;
const MOST_FOR_A_SHEET: usize = 2_000_000;
const DEEPEST_INPUT: usize = 16;

#[derive(Clone, Default)]
struct Macro {
    /// What must follow the name.
    prefix: Vec<Kind>,
    /// For each parameter, what ends its argument; nothing if that is one token or group.
    parameters: Vec<Vec<Kind>>,
    /// The first argument where it is optional and left out.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
    /// Whether a star and a size may follow the name, as they may that of a paired delimiter.
    is_sized: bool,
    /// Whether the body starts with a built-in command, which stays so whatever its name means later.
    is_built_in: bool,
}

/// A macro's name, and what it meant before the group that defines it.
type Shadowed = (String, Option<Rc<Macro>>);

struct Expander<'a> {
    files: &'a mut dyn Files,
    /// What is still to be read, the next token last.
    pending: Vec<Token>,
    output: Vec<Token>,
    /// By their spelling: `\name`, `\begin{name}` or `\end{name}`.
    macros: HashMap<String, Rc<Macro>>,
    groups: Vec<Vec<Shadowed>>,
    switches: HashMap<String, bool>,
    /// For each open conditional, whether we know which branch is taken.
    conditionals: Vec<bool>,
    /// The files being read, each with the number of tokens that are pending after it.
    inputs: Vec<(String, usize)>,
    /// The stretch of the source that the command in hand has taken.
    call: Span,
    is_global: bool,
    spent_on_use: usize,
    spent: usize,
}

pub(super) fn expanded(files: &mut dyn Files, mut pending: Vec<Token>) -> Vec<Token> {
    pending.reverse();
    let mut expander = Expander {
        files,
        pending,
        output: Vec::new(),
        macros: HashMap::new(),
        groups: Vec::new(),
        switches: HashMap::from([("iftrue".into(), true), ("iffalse".into(), false)]),
        conditionals: Vec::new(),
        inputs: Vec::new(),
        call: Span::default(),
        is_global: false,
        spent_on_use: 0,
        spent: 0,
    };
    while let Some(token) = expander.pending.pop() {
        expander.call = token.span;
        if token.depth == 0 {
            expander.spent_on_use = 0;
        }
        if let Err(message) = expander.step(token) {
            while expander.pending.pop_if(|token| token.depth > 0).is_some() {}
            expander.output.push(Token::new(Kind::Fault(message.into()), expander.call));
        }
    }
    balance(&mut expander.output);
    expander.output
}

impl Expander<'_> {
    fn step(&mut self, token: Token) -> Result<(), String> {
        match &token.kind {
            Kind::Command(_) | Kind::Begin(_) | Kind::End(_) => {
                if let Some(definition) = self.macros.get(&token.spelling()).cloned() {
                    return self.expand(&token, &definition);
                }
            }
            _ => {}
        }
        match &token.kind {
            Kind::Command(name) if self.obey(name)? => return Ok(()),
            Kind::End(name) if &**name == "document" => self.pending.clear(),
            Kind::Open | Kind::Begin(_) => self.groups.push(Vec::new()),
            Kind::Close | Kind::End(_) => self.end_group(),
            _ => {}
        }
        self.output.push(token);
        Ok(())
    }

    fn end_group(&mut self) {
        for (name, before) in self.groups.pop().into_iter().flatten().rev() {
            match before {
                Some(before) => self.macros.insert(name, before),
                None => self.macros.remove(&name),
            };
        }
    }

    fn spend(&mut self, count: usize) -> Result<(), String> {
        self.spent_on_use += count;
        self.spent += count;
        if self.spent > MOST_FOR_A_SHEET {
            Err(format!("the sheet's macros and inputs pass the limit of {MOST_FOR_A_SHEET} tokens"))
        } else if self.spent_on_use > MOST_FOR_A_USE {
            Err(format!("this macro passes the limit of {MOST_FOR_A_USE} tokens"))
        } else {
            Ok(())
        }
    }

    fn take(&mut self, count: usize) -> Vec<Token> {
        let taken: Vec<_> = self.pending.drain(self.pending.len().saturating_sub(count)..).rev().collect();
        self.call.end = taken.last().map_or(0, |token| token.span.end).max(self.call.end);
        taken
    }

    /// Takes `kind` if it comes next after any spaces.
    fn eat(&mut self, kind: &Kind) -> bool {
        let spaces = self.pending.iter().rev().take_while(|token| token.is_space()).count();
        self.pending.iter().rev().nth(spaces).is_some_and(|token| token.kind == *kind)
            && !self.take(spaces + 1).is_empty()
    }

    /// The tokens before `end`, which is taken too.
    fn until(&mut self, end: &Kind, most: usize) -> Result<Vec<Token>, String> {
        self.spend(0)?;
        let Some(length) = length_until(self.pending.iter().rev().take(most), |kind| kind == end) else {
            self.spent += most.min(self.pending.len());
            return Err("an argument of this command never ends".into());
        };
        let mut taken = self.take(length + 1);
        taken.pop();
        Ok(taken)
    }

    fn argument(&mut self) -> Result<Vec<Token>, String> {
        if self.eat(&Kind::Open) {
            return self.until(&Kind::Close, MOST_FOR_A_USE);
        }
        while self.pending.pop_if(|token| token.is_space()).is_some() {}
        match self.pending.last().map(|token| &token.kind) {
            Some(Kind::Char(_) | Kind::Command(_)) => Ok(self.take(1)),
            _ => Err("this command lacks an argument".into()),
        }
    }

    fn option(&mut self) -> Result<Option<Vec<Token>>, String> {
        self.eat(&Kind::Char('[')).then(|| self.until(&Kind::Char(']'), LONGEST_OPTION)).transpose()
    }

    fn expect(&mut self, kinds: &[Kind]) -> Result<(), String> {
        let fits = kinds.iter().all(|kind| self.eat(kind));
        fits.then_some(()).ok_or_else(|| "this macro is not used as its definition requires".into())
    }

    fn expand(&mut self, token: &Token, definition: &Macro) -> Result<(), String> {
        if token.depth >= DEEPEST {
            return Err(format!("this macro passes the limit of {DEEPEST} macros, one inside another"));
        }
        if definition.is_sized {
            self.eat(&Kind::Char('*'));
            self.option()?;
        }
        self.expect(&definition.prefix)?;
        let mut arguments = Vec::new();
        for ending in &definition.parameters {
            arguments.push(match (&definition.default, ending.split_first()) {
                (Some(default), _) if arguments.is_empty() => self
                    .option()?
                    .unwrap_or_else(|| default.iter().map(|token| Token::new(token.kind.clone(), self.call)).collect()),
                (_, Some((end, rest))) => {
                    let argument = self.until(end, MOST_FOR_A_USE)?;
                    self.expect(rest)?;
                    argument
                }
                _ => self.argument()?,
            });
        }
        let mut result = Vec::new();
        let mut body = definition.body.iter();
        while let Some(piece) = body.next() {
            let parameter = if piece.kind == Kind::Hash { body.next() } else { None };
            let place = parameter.and_then(|number| number.spelling().parse::<usize>().ok()?.checked_sub(1));
            let own = [Token::new(piece.kind.clone(), self.call)];
            let pieces = place.and_then(|place| arguments.get(place)).map_or(&own[..], Vec::as_slice);
            self.spend(pieces.len().max(1))?;
            result.extend(pieces.iter().map(|piece| Token { depth: token.depth + 1, ..piece.clone() }));
        }
        if definition.is_built_in && !result.is_empty() {
            if matches!(result[0].kind, Kind::Begin(_)) {
                self.groups.push(Vec::new());
            }
            self.output.push(result.remove(0));
        }
        self.pending.extend(result.into_iter().rev());
        Ok(())
    }

    fn open_inputs(&mut self) -> &[(String, usize)] {
        self.inputs.retain(|(_, after)| *after < self.pending.len());
        &self.inputs
    }

    fn input(&mut self) -> Result<(), String> {
        let name = spelling(&if self.eat(&Kind::Open) {
            self.until(&Kind::Close, LONGEST_OPTION)?
        } else {
            let words = self.pending.iter().rev().skip(1).take_while(|token| matches!(token.kind, Kind::Char(_)));
            self.take(1 + words.count())
        });
        if self.open_inputs().iter().any(|(open, _)| *open == name) {
            return Err(format!("`{name}` takes itself in"));
        }
        if self.inputs.len() >= DEEPEST_INPUT {
            return Err(format!("this input passes the limit of {DEEPEST_INPUT} files, one inside another"));
        }
        self.spend(0)?;
        let span = self.files.input(&name)?;
        self.spent += span.end - span.start + LONGEST_OPTION;
        let mut taken = tokens(self.files.text(), span);
        // A file that can also be set alone ends only itself.
        taken
            .truncate(taken.iter().position(|token| token.kind == Kind::End("document".into())).unwrap_or(taken.len()));
        self.inputs.push((name, self.pending.len()));
        // The space keeps the file open while its last command is read.
        self.pending.push(Token::new(Kind::Space(' '), self.call));
        self.pending.extend(taken.into_iter().rev());
        Ok(())
    }
}
