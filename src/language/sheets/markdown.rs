//! The exercises of a Markdown file, which is put into LaTeX's tokens so that one reader serves both.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::Document;
use super::latex::tokens::{Kind, Token, among, character, tokens};
use super::latex::{Alone, document_of};
use crate::logic::Span;

const LONGEST_FORMULA: usize = 4000;

pub(crate) fn document(source: &str) -> Document {
    let start = source.len() - source.trim_start_matches('\u{feff}').len();
    let masked = masked(source);
    let options = Options::ENABLE_MATH | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_TASKLISTS;
    let mut writer = Writer { source, tokens: Vec::new(), quotations: 0, title: None };
    let mut events = Parser::new_ext(&masked[start..], options).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let span = Span { start: start + range.start, end: start + range.end };
        match event {
            Event::Start(tag @ (Tag::CodeBlock(_) | Tag::MetadataBlock(_) | Tag::Image { .. } | Tag::HtmlBlock)) => {
                let inner = events.by_ref().take_while(|(event, _)| *event != Event::End(tag.to_end()));
                let inner = inner.map(|(_, range)| range).reduce(|first, last| first.start..last.end.max(first.end));
                let inner = inner.unwrap_or(range.start..range.start);
                writer.verbatim(&tag, span, Span { start: start + inner.start, end: start + inner.end });
            }
            Event::Text(text) if *text == masked[span.start..span.end] => writer.quote(span),
            event => writer.event(event, span),
        }
    }
    let mut document = document_of(&mut Alone(source), writer.tokens);
    document.title = writer.title.or(document.title);
    document
}

/// The length of the formula that starts `text`, in any of the ways that renderers of Markdown know.
fn formula_length(text: &str) -> Option<usize> {
    text.starts_with(['$', '\\']).then_some(())?;
    let environment = text
        .strip_prefix("\\begin{")
        .and_then(|rest| Some(&rest[..rest.bytes().take(30).position(|byte| byte == b'}')?]));
    let (opener, closer) = match environment {
        Some(name) => ("\\begin", format!("\\end{{{name}}}")),
        None => {
            let pairs = [("$$", "$$"), ("$`", "`$"), ("$", "$"), ("\\\\(", "\\\\)"), ("\\(", "\\)"), ("\\[", "\\]")];
            pairs
                .into_iter()
                .find(|(opener, _)| text.starts_with(opener))
                .map(|(opener, closer)| (opener, closer.into()))?
        }
    };
    let limit = (0..=text.len().min(LONGEST_FORMULA)).rfind(|end| text.is_char_boundary(*end))?;
    let end = opener.len() + text[opener.len()..limit].find(&closer)?;
    let inner = &text[opener.len()..end];
    let is_broken = inner.contains('`')
        || inner.contains("-->")
        || inner.split_inclusive('\n').skip(1).any(|line| line.trim().is_empty() && line.ends_with('\n'));
    let is_price =
        opener == "$" && inner.starts_with(char::is_numeric) && text[end + 1..].starts_with(char::is_numeric);
    let is_bracket = opener == "\\[" && ["mark", "point", "Hint"].iter().any(|word| inner.contains(word));
    (!inner.is_empty() && !is_broken && !is_price && !is_bracket).then_some(end + closer.len())
}

/// The source with each formula blanked to `$xx$`, byte for byte, lest its stars and lines be taken for Markdown.
fn masked(source: &str) -> String {
    let mut masked = String::new();
    while let Some(first) = source[masked.len()..].chars().next() {
        let rest = &source[masked.len()..];
        if let Some(length) = formula_length(rest) {
            masked += &format!("${}$", "x".repeat(length - 2));
        } else if rest.starts_with("\\$") {
            masked += "\\$";
        } else {
            masked.push(first);
        }
    }
    masked
}

struct Writer<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    quotations: usize,
    title: Option<String>,
}

impl Writer<'_> {
    fn latex(&mut self, latex: &str, span: Span) {
        let written = tokens(latex, Span { start: 0, end: latex.len() });
        self.tokens.extend(written.into_iter().map(|token| Token::new(token.kind, span)));
    }

    fn say(&mut self, text: &str, span: Span) {
        let kinds = text.chars().filter_map(character);
        let kinds = kinds.map(|kind| if kind == Kind::Char('$') { Kind::Command("$".into()) } else { kind });
        self.tokens.extend(kinds.map(|kind| Token::new(kind, span)));
    }

    /// Text as it stands, with any formulas in it.
    fn quote(&mut self, span: Span) {
        let mut start = span.start;
        while let Some(first) = self.source[start..span.end].chars().next() {
            let formula = formula_length(&self.source[start..span.end]);
            let end = start + formula.unwrap_or(first.len_utf8());
            match formula {
                Some(_) => self.formula(Span { start, end }),
                None => self.say(&self.source[start..end], Span { start, end }),
            }
            start = end;
        }
    }

    fn formula(&mut self, span: Span) {
        let text = &self.source[span.start..span.end];
        let fence = ["$$", "$`", "$", "\\\\(", "\\(", "\\["].iter().find(|opener| text.starts_with(**opener));
        let fence = fence.map_or(0, |opener| opener.len());
        self.mathematics(Span { start: span.start + fence, end: span.end - fence }, span);
    }

    fn mathematics(&mut self, inner: Span, whole: Span) {
        let mut written = tokens(self.source, inner);
        written.retain(|token| match &token.kind {
            Kind::Begin(name) | Kind::End(name) => {
                !among(name.trim_end_matches('*'), "align equation gather eqnarray multline")
            }
            Kind::Char('>') if self.quotations > 0 => {
                !self.source[..token.span.start].trim_end_matches([' ', '>']).ends_with('\n')
            }
            kind => *kind != Kind::Paragraph,
        });
        self.latex("\\(", Span { end: inner.start, ..whole });
        self.tokens.extend(written);
        self.latex("\\)", Span { start: inner.end, ..whole });
    }

    fn verbatim(&mut self, tag: &Tag, span: Span, inner: Span) {
        match tag {
            Tag::MetadataBlock(_) => {
                let title = self.source[inner.start..inner.end].lines().find_map(|line| line.strip_prefix("title:"));
                self.title = title.map(|title| title.trim().trim_matches(['"', '\'']).to_owned()).or(self.title.take());
                // Elsewhere than at the head of the file, these are words between two rules.
                if span.start > '\u{feff}'.len_utf8() {
                    self.quote(inner);
                }
            }
            Tag::HtmlBlock => self.html(span),
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) if &**language == "math" => self.mathematics(inner, span),
            Tag::Image { .. } => return self.latex("\\includegraphics{}", span),
            _ => self.latex("\\verb||", span),
        }
        self.latex("\\par", span);
    }

    /// A tag that only changes the look is dropped. Any other stays, since `a<b and c>d` looks like one.
    fn html(&mut self, span: Span) {
        let mut start = span.start;
        while let Some(open) = self.source[start..span.end].find('<').map(|place| start + place) {
            let rest = &self.source[open..span.end];
            let closer = if rest.starts_with("<!--") { "-->" } else { ">" };
            let Some(end) = rest.find(closer).map(|place| open + place + closer.len()) else { break };
            let tag = &self.source[open + 1..end - 1];
            let name = tag.split([' ', '/']).find(|word| !word.is_empty()).unwrap_or_default();
            let is_tag = tag.contains("=\"") || tag.trim_matches([' ', '/']) == name;
            let latex = match name {
                _ if closer == "-->" => Some(""),
                _ if !is_tag => None,
                "sup" | "sub" if tag.starts_with('/') => Some("}"),
                "sup" => Some("^{"),
                "sub" => Some("_{"),
                "br" => Some("\\newline{}"),
                _ if among(name, "p div details summary center hr") => Some("\\par"),
                _ => among(name, "a b i u em strong span small").then_some(""),
            };
            self.quote(Span { start, end: if latex.is_some() { open } else { end } });
            self.latex(latex.unwrap_or_default(), Span { start: open, end });
            start = end;
        }
        self.quote(Span { start, end: span.end });
    }

    /// The stars of `2*3*4` are not emphasis.
    fn stars(&mut self, whole: Span, own: Range<usize>) {
        let is_operand = |character: char| character.is_alphanumeric() || character == ')';
        if self.source[..whole.start].ends_with(is_operand) && self.source.get(own.clone()).is_some() {
            self.quote(Span { start: own.start, end: own.end });
        }
    }

    fn event(&mut self, event: Event, span: Span) {
        let Span { start, end } = span;
        match event {
            Event::Text(text) => self.say(&text, span),
            Event::Code(_) => {
                let ticks = self.source[start..end].bytes().take_while(|byte| *byte == b'`').count();
                self.quote(Span { start: start + ticks, end: (end - ticks).max(start + ticks) });
            }
            Event::InlineMath(_) | Event::DisplayMath(_) => self.quote(span),
            Event::Html(_) | Event::InlineHtml(_) => self.html(span),
            Event::SoftBreak | Event::HardBreak => self.say("\n", span),
            Event::Start(Tag::Emphasis) => self.stars(span, start..start + 1),
            Event::End(TagEnd::Emphasis) => self.stars(span, end - 1..end),
            Event::Start(Tag::Strong) => self.stars(span, start..start + 2),
            Event::End(TagEnd::Strong) => self.stars(span, end - 2..end),
            Event::Start(Tag::Heading { level, .. }) => {
                let names = ["chapter", "section", "subsection", "subsubsection", "paragraph"];
                self.latex(&format!("\\{}*{{", names[(level as usize - 1).min(4)]), span);
            }
            Event::End(TagEnd::Heading(_)) => self.latex("}", span),
            Event::Start(Tag::List(Some(first))) => self.latex(&format!("\\begin{{enumerate}}[start={first}]"), span),
            Event::Start(Tag::List(None)) => self.latex("\\begin{itemize}", span),
            Event::End(TagEnd::List(true)) => self.latex("\\end{enumerate}", span),
            Event::End(TagEnd::List(false)) => self.latex("\\end{itemize}", span),
            Event::Start(Tag::Item) => self.latex("\\item{}", span),
            Event::Start(Tag::BlockQuote(_)) => self.quotations += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quotations -= 1,
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) | Event::Rule => self.latex("\\par", span),
            _ => {}
        }
    }
}
