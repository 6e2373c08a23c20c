//! The running text of expanded LaTeX.

use super::blocks::Reader;
use super::environments::{Role, numeral};
use super::formulas::{DEEPEST, Formula, SPACES, TEXTS, silent, space};
use super::tokens::{Cursor, Kind, Token, among, length_until, spelling};
use crate::logic::{Diagnostic, Span};

const LONGEST_FORMULA: usize = 10_000;

impl Reader {
    pub(super) fn read(&mut self, tokens: &[Token]) {
        if let Some(first) = tokens.first().filter(|_| self.depth >= DEEPEST) {
            let message = format!("this passes the limit of {DEEPEST} groups, one inside another");
            return self.fault(Diagnostic::new(message).label(first.span, ""));
        }
        self.depth += 1;
        let mut rest = Cursor(tokens);
        // Braces stay where they hold the argument of something that stays.
        let (mut kept, mut takes_argument) = (Vec::new(), false);
        while let Some(token) = rest.next() {
            let span = token.span;
            let is_argument = std::mem::take(&mut takes_argument);
            match &token.kind {
                Kind::Open | Kind::Close => {
                    kept.extend((token.kind == Kind::Open).then_some(is_argument));
                    takes_argument = token.kind == Kind::Close && kept.pop() == Some(true);
                    if takes_argument || token.kind == Kind::Open && is_argument {
                        self.text.push(&token.spelling(), span);
                    }
                }
                Kind::Char(quote @ ('`' | '\'')) if rest.eat(&Kind::Char(*quote)) => self.text.push("\"", span),
                Kind::Char(_) | Kind::Hash => {
                    takes_argument = matches!(token.kind, Kind::Char('^' | '_'));
                    self.text.push(&token.spelling(), span);
                }
                Kind::Space('\n') => self.line(span),
                Kind::Space(_) => space(&mut self.text, span),
                Kind::Paragraph => self.text.push("\n\n", span),
                Kind::Fault(message) => self.fault(Diagnostic::new(&**message).label(span, "")),
                Kind::Dollar => {
                    let is_display = rest.eat(&Kind::Dollar);
                    self.mathematics(span, &Kind::Dollar, is_display, &mut rest);
                }
                Kind::Begin(name) if Role::of(name) == Role::Mathematics => {
                    rest.skip_arguments(name.starts_with("alignat").into());
                    self.mathematics(span, &Kind::End(name.clone()), true, &mut rest);
                }
                Kind::Begin(name) => self.begin(name, span, &mut rest),
                Kind::End(name) => self.end(name, span),
                Kind::Command(name) => takes_argument = !self.command(name, span, &mut rest),
            }
        }
        self.depth -= 1;
    }

    fn line(&mut self, span: Span) {
        if !self.text.trim_end_matches(' ').ends_with('\n') {
            self.text.push("\n", span);
        }
    }

    /// Says whether the command is understood. If not, it stays in the text.
    fn command(&mut self, name: &str, span: Span, rest: &mut Cursor) -> bool {
        match name {
            "(" => self.mathematics(span, &Kind::Command(")".into()), false, rest),
            "[" => self.mathematics(span, &Kind::Command("]".into()), true, rest),
            "ensuremath" => self.formula(rest.argument(), span, span),
            "label" => drop(self.labels.insert(spelling(rest.argument()), self.number.clone())),
            "par" | "smallskip" | "medskip" | "bigskip" | "vfill" | "newpage" | "clearpage" | "pagebreak" => {
                self.text.push("\n\n", span);
            }
            "\\" | "newline" | "linebreak" | "columnbreak" => {
                rest.skip_leading();
                self.line(span);
            }
            "vskip" | "hskip" | "kern" => {
                *rest = rest.after_spaces();
                let figures = rest
                    .0
                    .iter()
                    .take_while(|token| matches!(token.kind, Kind::Char('0'..='9' | '.' | '-') | Kind::Space(_)));
                rest.take(figures.count());
                rest.argument();
                rest.take(rest.0.first().is_some_and(|unit| matches!(unit.kind, Kind::Char('a'..='z'))).into());
                space(&mut self.text, span);
            }
            "footnote" | "marginpar" => {
                let note = self.words(rest.argument());
                self.text.push(" (", span);
                self.text.append(&note);
                self.text.push(")", span);
            }
            "arabic" | "alph" | "Alph" | "roman" | "Roman" => {
                let count = self.counters.get(&spelling(rest.argument())).copied().unwrap_or(0);
                self.text.push(&numeral(name, count), span);
            }
            "%" | "&" | "#" | "_" => self.text.push(name, span),
            "$" => self.text.push("\\textdollar ", span),
            "ldots" | "dots" | "textellipsis" => self.text.push("...", span),
            "qed" => self.text.push(" ∎", span),
            "hint" => {
                rest.option();
                self.text.push(" [Hint: ", span);
                self.read(rest.argument());
                self.text.push("]", span);
            }
            "texorpdfstring" => {
                self.read(rest.argument());
                rest.argument();
            }
            _ if name == " " || among(name, SPACES) => space(&mut self.text, span),
            _ if among(name, TEXTS) || among(name, "underline uline fbox centerline") => {}
            _ if self.structure(name, span, rest) => {}
            _ => {
                let mut ahead = *rest;
                if let Some(count) = silent(name) {
                    rest.skip_arguments(count);
                    if name == "hspace" {
                        space(&mut self.text, span);
                    }
                } else if let Some(counter) =
                    name.strip_prefix("the").filter(|counter| self.counters.contains_key(*counter))
                {
                    self.text.push(&self.printed(counter), span);
                } else if name.ends_with("ref")
                    && let Some(printed) = self.reference(name, ahead.argument())
                {
                    *rest = ahead;
                    self.text.push(&printed, span);
                } else {
                    self.text.push(&format!("\\{name}"), span);
                    if name.starts_with(char::is_alphabetic)
                        && rest.0.first().is_some_and(|next| matches!(next.kind, Kind::Char('a'..='z' | 'A'..='Z')))
                    {
                        self.text.glue(" ");
                    }
                    return false;
                }
            }
        }
        true
    }

    fn reference(&self, command: &str, label: &[Token]) -> Option<String> {
        let number = self.labels.get(&spelling(label)).map_or("??", String::as_str);
        among(command, "ref eqref cref Cref autoref")
            .then(|| if command == "eqref" { format!("({number})") } else { number.into() })
    }

    fn mathematics(&mut self, opening: Span, closer: &Kind, is_display: bool, rest: &mut Cursor) {
        let ends = |kind: &Kind| match kind {
            Kind::Command(name) if among(name, "item question ( [") => true,
            _ => kind == closer || *kind == Kind::Paragraph,
        };
        let length =
            length_until(rest.0.iter().take(LONGEST_FORMULA), ends).filter(|length| rest.0[*length].kind == *closer);
        let Some(length) = length else {
            return self.fault(Diagnostic::new("this formula never ends").label(opening, ""));
        };
        let mut inner = rest.take(length);
        let closing = rest.next().map_or(opening, |closer| closer.span);
        if is_display && *closer == Kind::Dollar && !rest.eat(closer) {
            self.fault(Diagnostic::new("this formula opens with `$$` and closes with `$`").label(closing, ""));
        }
        let is_numbered = matches!(closer, Kind::End(name) if !name.ends_with('*') && !name.ends_with("math"));
        self.number_rows(inner, is_numbered);
        if is_display {
            space(&mut self.text, opening);
        }
        while let Some(place) =
            inner.iter().position(|token| token.command().is_some_and(|name| name.ends_with("intertext")))
        {
            self.formula(&inner[..place], opening, inner[place].span);
            let mut after = Cursor(&inner[place + 1..]);
            space(&mut self.text, inner[place].span);
            self.read(after.argument());
            space(&mut self.text, inner[place].span);
            inner = after.0;
        }
        self.formula(inner, opening, closing);
        if is_display
            && rest.0.first().is_some_and(|next| matches!(next.kind, Kind::Char(first) if first.is_alphanumeric()))
        {
            space(&mut self.text, closing);
        }
    }

    fn number_rows(&mut self, tokens: &[Token], is_numbered: bool) {
        let outer = self.number.clone();
        let has_rows = !tokens.iter().any(|token| matches!(token.kind, Kind::Begin(_)));
        for row in tokens.split(|token| has_rows && token.command() == Some("\\")) {
            let find = |name| row.iter().position(|token| token.command() == Some(name));
            let argument = |place: usize| spelling(Cursor(&row[place + 1..]).argument());
            if let Some(tag) = find("tag") {
                self.number = argument(tag).replace('$', "");
            } else if is_numbered && find("nonumber").or(find("notag")).is_none() {
                self.step("equation");
            }
            self.labels.extend(find("label").map(|label| (argument(label), self.number.clone())));
        }
        self.number = outer;
    }

    fn formula(&mut self, tokens: &[Token], opening: Span, closing: Span) {
        let mut whole = Cursor(tokens);
        let tokens = whole
            .group()
            .filter(|inner| {
                whole.after_spaces().0.is_empty()
                    && !inner.iter().any(|token| token.command().is_some_and(|name| among(name, "choose over")))
            })
            .unwrap_or(tokens);
        let mut formula =
            Formula { text: Default::default(), references: &|command, label| self.reference(command, label) };
        let text = match formula.add(tokens, false, 0) {
            Ok(()) => formula.text.trimmed(),
            Err(fault) => return self.fault(fault),
        };
        let text = text.slice(0..text.trim_end_matches("\\\\").trim_end().len());
        if among(&text, "\\square \\blacksquare \\Box \\qed") {
            self.text.push(" ∎", opening);
        } else if !text.is_empty() {
            if self.text.ends_with('$') {
                self.text.glue(" ");
            }
            self.text.push("$", opening);
            self.text.append(&text);
            self.text.push("$", closing);
        }
    }
}
