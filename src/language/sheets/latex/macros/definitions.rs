//! The commands that define macros and environments.

use std::rc::Rc;

use super::super::environments::Role;
use super::super::tokens::{Kind, LONGEST_OPTION, Token, among, spelling, tokens};
use super::{Expander, MOST_FOR_A_USE, Macro};
use crate::logic::Span;

/// Commands that keep their meaning, since an author redefines them only to change how they look.
const STRUCTURAL: &str =
    "item section subsection subsubsection chapter maketitle title label ref eqref emph qed qedhere";

impl Expander<'_> {
    fn define(&mut self, name: String, mut definition: Macro) {
        let is_global = std::mem::take(&mut self.is_global);
        let bare = name.trim_start_matches('\\');
        if among(bare, STRUCTURAL) || bare == "hint" && definition.parameters.len() == 1 {
            return;
        }
        if self.conditionals.contains(&false) && self.macros.contains_key(&name) {
            let fault = Kind::Fault(format!("the meaning of `{name}` depends on a condition that is not read").into());
            definition.body = vec![Token::new(fault, self.call)];
        }
        let before = self.macros.insert(name.clone(), Rc::new(definition));
        if let Some(group) = self.groups.last_mut().filter(|_| !is_global) {
            group.push((name, before));
        }
    }

    /// The name of the command being defined, with any `@` in it.
    pub(super) fn name(&mut self) -> Result<String, String> {
        self.eat(&Kind::Char('*'));
        let mut name = spelling(&self.argument()?);
        let is_internal = name == "\\@" || self.pending.last().is_some_and(|token| token.kind == Kind::Char('@'));
        while is_internal && self.pending.last().is_some_and(|token| matches!(token.kind, Kind::Char('@' | 'A'..='z')))
        {
            name += &spelling(&self.take(1));
        }
        Ok(name)
    }

    /// The `[2][default]{body}` of a `\newcommand`.
    fn signature(&mut self) -> Result<Macro, String> {
        let count = self.option()?.map_or(Some(0), |count| spelling(&count).parse().ok().filter(|count| *count <= 9));
        let parameters = vec![Vec::new(); count.ok_or("a macro has from 0 to 9 arguments")?];
        Ok(Macro { parameters, default: self.option()?, body: self.argument()?, ..Macro::default() })
    }

    /// Carries out a command that is about the text rather than part of it, and says whether it was one.
    pub(super) fn obey(&mut self, command: &str) -> Result<bool, String> {
        let written = |text: &str| tokens(text, Span { start: 0, end: text.len() });
        match command {
            "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" => {
                let (name, definition) = (self.name()?, self.signature()?);
                if command != "providecommand" || !self.macros.contains_key(&name) {
                    self.define(name, definition);
                }
            }
            "def" | "gdef" | "edef" | "xdef" => self.def(command)?,
            "let" => {
                let name = self.name()?;
                self.eat(&Kind::Char('='));
                let body = self.argument()?;
                let known = self.macros.get(&spelling(&body)).map(|known| Macro::clone(known));
                self.define(name, known.unwrap_or(Macro { body, is_built_in: true, ..Macro::default() }));
            }
            "DeclareMathOperator" => {
                let (name, word) = (self.name()?, self.argument()?);
                let body = [written("\\operatorname{"), word, written("}")].concat();
                self.define(name, Macro { body, ..Macro::default() });
            }
            "DeclarePairedDelimiter" => {
                let (name, left, right) = (self.name()?, self.argument()?, self.argument()?);
                let body = [written("\\left"), left, written("#1\\right"), right].concat();
                self.define(name, Macro { parameters: vec![Vec::new()], body, is_sized: true, ..Macro::default() });
            }
            "NewDocumentCommand" | "RenewDocumentCommand" | "DeclareDocumentCommand" => {
                let (name, kinds, mut body) =
                    (self.name()?, spelling(&self.argument()?).replace(' ', ""), self.argument()?);
                let count = kinds.matches('m').count();
                if count < kinds.len() {
                    let fault = format!("`{name}` has arguments of a kind that is not read");
                    body = vec![Token::new(Kind::Fault(fault.into()), self.call)];
                }
                self.define(name, Macro { parameters: vec![Vec::new(); count], body, ..Macro::default() });
            }
            "newenvironment" | "renewenvironment" => {
                let (name, mut opening, mut closing) = (self.name()?, self.signature()?, self.argument()?);
                // A `problem` or a `solution` is known by its name, however it is set. Its last argument is its title.
                if !matches!(Role::of(&name), Role::Unknown | Role::Layout(_)) {
                    let title = match opening.parameters.len() {
                        0 => String::new(),
                        last => format!("[{{#{last}}}]"),
                    };
                    let fixed = opening.body.iter().any(|token| token.kind == Kind::Dollar) && title.is_empty();
                    let words = if fixed { opening.body } else { Vec::new() };
                    opening.body = [written(&format!("\\begin{{{name}}}{title}")), words].concat();
                    opening.is_built_in = true;
                    self.define(format!("\\begin{{{name}}}"), opening);
                } else {
                    opening.body.splice(0..0, written("\\begingroup"));
                    closing.extend(written("\\endgroup"));
                    self.define(format!("\\begin{{{name}}}"), opening);
                    self.define(format!("\\end{{{name}}}"), Macro { body: closing, ..Macro::default() });
                }
            }
            "begingroup" => self.groups.push(Vec::new()),
            "endgroup" => self.end_group(),
            "global" => self.is_global = true,
            "long" | "protect" => {}
            "input" | "include" | "subfile" => self.input()?,
            "endinput" => {
                let after = self.open_inputs().last().map_or(0, |(_, after)| *after);
                self.pending.truncate(after);
            }
            _ => return self.conditional(command),
        }
        Ok(true)
    }

    fn def(&mut self, command: &str) -> Result<(), String> {
        let name = self.name()?;
        let mut definition = Macro::default();
        let mut pattern = self.until(&Kind::Open, LONGEST_OPTION)?.into_iter().skip_while(Token::is_space);
        while let Some(token) = pattern.next() {
            if token.kind == Kind::Hash {
                pattern.next();
                definition.parameters.push(Vec::new());
            } else {
                definition.parameters.last_mut().unwrap_or(&mut definition.prefix).push(token.kind);
            }
        }
        definition.body = self.until(&Kind::Close, MOST_FOR_A_USE)?;
        if among(command, "edef xdef")
            && definition.body.iter().any(|token| self.macros.contains_key(&token.spelling()))
        {
            let fault = format!("`{name}` is defined by `\\{command}` from other macros, which is not read");
            definition.body = vec![Token::new(Kind::Fault(fault.into()), self.call)];
        }
        self.is_global |= among(command, "gdef xdef");
        self.define(name, definition);
        Ok(())
    }
}
