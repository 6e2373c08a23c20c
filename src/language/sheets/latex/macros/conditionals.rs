//! Conditionals, decided where the author's own switches decide them.

use super::super::tokens::{Kind, Token, among, spelling};
use super::{DEEPEST, Expander};

const CONDITIONALS: &str = "if ifx ifnum ifdim ifodd ifcase ifcat ifdefined ifcsname ifmmode ifvmode ifhmode ifpdf \
    ifxetex ifluatex ifprintanswers";

impl Expander<'_> {
    /// A conditional that cannot be decided stays in the text with both its branches.
    pub(super) fn conditional(&mut self, command: &str) -> Result<bool, String> {
        let setting = [("true", true), ("false", false)].into_iter().find_map(|(ending, value)| {
            Some((format!("if{}", command.strip_suffix(ending)?), value))
                .filter(|(name, _)| self.switches.contains_key(name))
        });
        if let Some((name, value)) = setting {
            self.switches.insert(name, value);
        } else if among(command, "ifthenelse iftoggle newboolean setboolean newtoggle toggletrue togglefalse") {
            return self.toggle(command);
        } else if command == "newif" {
            let name = self.name()?;
            self.switches.insert(name.trim_start_matches('\\').to_owned(), false);
        } else if let Some(&holds) = self.switches.get(command) {
            if holds || self.skip_branch()? {
                self.conditionals.push(true);
            }
        } else if command == "else" && self.conditionals.pop_if(|is_decided| *is_decided).is_some() {
            self.skip_branch()?;
        } else if command == "fi" {
            return Ok(self.conditionals.pop() == Some(true));
        } else {
            if among(command, CONDITIONALS) && self.conditionals.len() < DEEPEST.into() {
                self.conditionals.push(false);
            }
            return Ok(false);
        }
        Ok(true)
    }

    /// Says whether the branch ends at an `\else`.
    fn skip_branch(&mut self) -> Result<bool, String> {
        let mut depth = 0;
        while let Some(token) = self.pending.pop() {
            match token.command() {
                Some(end @ ("else" | "fi")) if depth == 0 => return Ok(end == "else"),
                Some("fi") => depth -= 1,
                Some(name) if among(name, CONDITIONALS) || self.switches.contains_key(name) => depth += 1,
                _ => {}
            }
        }
        Err("this conditional has no `\\fi`".into())
    }

    /// The switches of the packages ifthen and etoolbox.
    fn toggle(&mut self, command: &str) -> Result<bool, String> {
        if among(command, "ifthenelse iftoggle") {
            let test = self.argument()?;
            self.spend(test.len())?;
            let name = spelling(&test);
            let name = name.strip_prefix("\\boolean{").and_then(|name| name.strip_suffix('}')).unwrap_or(&name);
            let Some(&holds) = self.switches.get(&format!("if{name}")) else {
                self.pending.push(Token::new(Kind::Close, self.call));
                self.pending.extend(test.into_iter().rev().chain([Token::new(Kind::Open, self.call)]));
                return Ok(false);
            };
            let (yes, no) = (self.argument()?, self.argument()?);
            self.spend(yes.len() + no.len())?;
            self.pending.extend(if holds { yes } else { no }.into_iter().rev());
        } else {
            let name = format!("if{}", spelling(&self.argument()?));
            let value = command == "toggletrue" || command == "setboolean" && spelling(&self.argument()?) == "true";
            self.switches.insert(name, value);
        }
        Ok(true)
    }
}
