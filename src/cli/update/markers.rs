//! Finding the marked tables in a Markdown or LaTeX document.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

/// LaTeX environments whose content is not read as LaTeX.
const VERBATIM: [&str; 9] =
    ["verbatim", "Verbatim", "BVerbatim", "LVerbatim", "lstlisting", "minted", "alltt", "comment", "filecontents"];

const ALONE: &str = "a marker must be alone on its line";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Markup {
    Markdown,
    Latex,
}

impl Markup {
    fn end_marker(self) -> &'static str {
        match self {
            Self::Markdown => "<!-- gnomon end -->",
            Self::Latex => "% gnomon end",
        }
    }
}

/// What an opening marker asks for.
pub(super) enum Wanted {
    /// A built-in table, by the words after `gnomon table`.
    Table(Vec<String>),
    Statement(String),
    Exercise {
        name: String,
        file: String,
    },
}

/// A pair of markers.
pub(super) struct Region {
    /// The line of the opening marker.
    pub line: usize,
    /// The kind of comment that the opening marker is.
    pub markup: Markup,
    pub wanted: Wanted,
    /// What precedes the marker on its line, which keeps a table within its list item or quotation.
    pub indent: String,
    pub newline: String,
    /// The bytes between the two marker lines.
    pub body: Range<usize>,
}

pub(super) struct Fault {
    pub line: usize,
    pub message: String,
}

/// The range of each line, with its LF, CRLF or CR.
fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let past_break = |at: usize| at + if rest[at..].starts_with("\r\n") { 2 } else { 1 };
        let line = start..start + rest.find(['\r', '\n']).map_or(rest.len(), past_break);
        start = line.end;
        Some(line)
    })
}

fn markdown_code(text: &str, start: usize) -> Vec<Range<usize>> {
    let events = Parser::new(&text[start..]).into_offset_iter();
    let code = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Code(_)));
    code.map(|(_, range)| start + range.start..start + range.end).collect()
}

fn latex_code(text: &str) -> Vec<Range<usize>> {
    let (mut code, mut at) = (Vec::new(), 0);
    while let Some(found) = text[at..].find(['\\', '%']) {
        let start = at + found;
        let rest = &text[start..];
        let line = rest.find(['\r', '\n']).unwrap_or(rest.len());
        let environment = rest[..line].strip_prefix("\\begin{").and_then(|rest| Some(rest.split_once('}')?.0));
        let length = if rest.starts_with('%') {
            line
        } else if let Some(name) = environment.filter(|name| VERBATIM.contains(&name.trim_end_matches('*'))) {
            let length = rest.find(&format!("\\end{{{name}}}")).unwrap_or(rest.len());
            code.push(start..start + length);
            length
        } else if let Some(quoted) = rest[..line].strip_prefix("\\verb").map(|rest| rest.trim_start_matches('*')) {
            let fence = quoted.chars().next().filter(|c| !c.is_ascii_alphabetic());
            let length = line - quoted.len() + fence.and_then(|c| quoted[1..].find(c)).map_or(0, |end| end + 2);
            code.push(start..start + length);
            length
        } else {
            // The character after a backslash starts no comment.
            rest.len().min(2)
        };
        at = start + length;
    }
    code
}

enum Marker {
    Open(Wanted),
    End,
}

/// Reads a comment that runs to the end of its line. One that starts with other words is no marker.
fn marker(comment: &str, markup: Markup) -> Result<Option<Marker>, String> {
    let (inside, after) = match markup {
        Markup::Latex => (comment.trim_start_matches('%'), Some("")),
        Markup::Markdown => {
            let rest = &comment["<!--".len()..];
            rest.split_once("-->").map_or((rest, None), |(inside, after)| (inside, Some(after.trim())))
        }
    };
    let words: Vec<&str> = inside.split_whitespace().collect();
    let ["gnomon", keyword @ ("table" | "derive" | "compute" | "exercise" | "end"), rest @ ..] = &words[..] else {
        return Ok(None);
    };
    let wanted = match (*keyword, rest) {
        _ if after.is_none() => return Err("this marker has no `-->` on its line".to_owned()),
        ("end", [_, ..]) => return Err(format!("an end marker is just `{}`", markup.end_marker())),
        _ if after != Some("") => return Err(ALONE.to_owned()),
        ("end", []) => return Ok(Some(Marker::End)),
        ("exercise", [name, "in", file @ ..]) if !file.is_empty() => Wanted::Exercise {
            name: (*name).to_owned(),
            file: file.join(" ").trim_matches(['"', '“', '”']).to_owned(),
        },
        ("exercise", _) => return Err("an exercise is named as in `gnomon exercise 2b in sums.gnomon`".to_owned()),
        ("table", _) if !rest.iter().any(|&word| word == "for" || word.contains('(')) => {
            Wanted::Table(rest.iter().map(|&word| word.to_owned()).collect())
        }
        _ => Wanted::Statement(words[1..].join(" ")),
    };
    Ok(Some(Marker::Open(wanted)))
}

/// The regions in order, or the first faulty marker. `language` decides what counts as quoted code.
pub(super) fn regions(document: &[u8], language: Markup) -> Result<Vec<Region>, Fault> {
    let start = if document.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    // Markers and fences are ASCII, so a stand-in for each other byte serves any encoding and keeps the offsets.
    let text: String = document.iter().map(|&byte| if byte.is_ascii() { byte as char } else { '?' }).collect();
    let code = if language == Markup::Latex { latex_code(&text) } else { markdown_code(&text, start) };
    let is_code = |at: usize| code.get(code.partition_point(|range| range.end <= at)).is_some_and(|r| r.contains(&at));
    let (mut regions, mut open) = (Vec::new(), None::<Region>);
    for (range, line) in lines(&text, start).zip(1..) {
        let fault = |message| Fault { line, message };
        let whole = &text[range.clone()];
        let content = whole.trim_end_matches(['\r', '\n']);
        let indent = content.len() - content.trim_start_matches([' ', '\t', '>']).len();
        let latex = content.match_indices('%').filter(|&(at, _)| at == indent || language == Markup::Latex);
        let markdown = content.match_indices("<!--").filter(|&(at, _)| at == indent || language == Markup::Markdown);
        let latex = latex.map(|(at, _)| (at, Markup::Latex)).filter(|&(at, _)| !content[..at].ends_with('\\')).take(1);
        let comments = latex.chain(markdown.map(|(at, _)| (at, Markup::Markdown)));
        for (at, markup) in comments.filter(|&(at, _)| !is_code(range.start + at)) {
            // A statement may have signs such as ≤.
            let comment = String::from_utf8_lossy(&document[range.start + at..range.start + content.len()]);
            let Some(marker) = marker(&comment, markup).map_err(fault)? else { continue };
            match (marker, open.take()) {
                _ if at != indent => return Err(fault(ALONE.to_owned())),
                (Marker::Open(wanted), None) => {
                    let (indent, newline) = (content[..indent].to_owned(), whole[content.len()..].to_owned());
                    open = Some(Region { line, markup, wanted, indent, newline, body: range.end..range.end });
                }
                (Marker::Open(_), Some(outer)) => {
                    let (first, end) = (outer.line, outer.markup.end_marker());
                    return Err(fault(format!(
                        "a table starts here, but the one from line {first} has no `{end}` yet"
                    )));
                }
                (Marker::End, Some(region)) => regions.push(Region { body: region.body.start..range.start, ..region }),
                (Marker::End, None) => {
                    return Err(fault("this end marker follows no `gnomon table` marker".to_owned()));
                }
            }
        }
    }
    match open {
        Some(Region { line, markup, .. }) => {
            Err(Fault { line, message: format!("this marker is never closed; add `{}`", markup.end_marker()) })
        }
        None => Ok(regions),
    }
}
