//! A text in any markup as rows of cells.

use crate::cli::rows::bare;
use crate::language::cell::spelling::inside;

/// Environments in which a row ends at `\\`, and not with its line.
const ALIGNED: [&str; 8] = ["tabular", "longtable", "array", "align", "gather", "multline", "split", "equation"];
/// Commands that say nothing about an entry, and whose arguments do not either.
const FURNITURE: &str = "caption label tag cline cmidrule vspace hspace noalign rule phantom hphantom rowcolor \
    documentclass usepackage newcommand renewcommand setlength section subsection title author date addlinespace";
const MARKS: &str = "hline toprule midrule bottomrule endhead endfirsthead endfoot endlastfoot nonumber notag item \
    displaystyle textstyle allowbreak displaybreak allowdisplaybreaks centering noindent left right big Big bigl bigr \
    Bigl Bigr bigg biggl biggr";
/// Commands that stand for their last argument.
const FONTS: &str = "textbf textit emph text mathrm mathbf boldsymbol num ensuremath mbox multicolumn";

pub(super) struct Record {
    pub line: usize,
    pub text: String,
}

/// What follows the group that starts the text.
fn after_group(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.strip_prefix(['{', '[']).and(text.find(|c| {
        depth += i32::from(matches!(c, '{' | '[')) - i32::from(matches!(c, '}' | ']'));
        depth == 0
    }))?;
    Some(&text[end + 1..])
}

fn after_groups(text: &str) -> &str {
    std::iter::successors(Some(text), |text| after_group(text)).last().unwrap_or(text)
}

/// The line without its layout commands, and with a line feed where a row ends. `depth` counts open alignments.
fn unmarked(line: &str, depth: &mut usize) -> String {
    let (mut out, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('\\') {
        out += before;
        let letters = after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len());
        let name = &after[..if letters > 0 { letters } else { after.chars().next().map_or(0, char::len_utf8) }];
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        rest = &after[name.len()..];
        match name {
            "\\" | "tabularnewline" | "cr" => {
                rest = rest.trim_start_matches('*');
                rest = after_group(rest).filter(|_| rest.starts_with('[')).unwrap_or(rest);
                out.push('\n');
            }
            "begin" | "end" => {
                let environment = rest.split('}').next().unwrap_or_default();
                if ALIGNED.iter().any(|kind| environment.contains(kind)) {
                    *depth = if name == "begin" { *depth + 1 } else { depth.saturating_sub(1) };
                }
                rest = after_groups(rest);
                out.push('\n');
            }
            "quad" | "qquad" => out.push('\t'),
            "," | "!" | "(" | ")" | "[" | "]" => {}
            ";" | ":" | " " => out.push(' '),
            "dfrac" | "tfrac" | "nicefrac" | "sfrac" => out += r"\frac",
            _ if is_among(FURNITURE) => rest = after_groups(rest.trim_start_matches('*')),
            "left" | "right" => rest = rest.strip_prefix('.').unwrap_or(rest),
            _ if is_among(MARKS) => {}
            _ if is_among(FONTS) => {
                while let Some(next) = after_group(rest).filter(|next| name == "multicolumn" && next.starts_with('{')) {
                    rest = next;
                }
            }
            _ => out.extend(["\\", name]),
        }
    }
    out + rest
}

/// The rows of plain text, Markdown or LaTeX, without comments, rules and the signs that enclose mathematics.
pub(super) fn records(text: &str) -> Vec<Record> {
    let is_latex = text.contains(r"\begin{") || text.contains(r"\\");
    let (mut records, mut depth, mut is_open) = (Vec::<Record>::new(), 0, false);
    for (line, source) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let source = source.trim_start_matches('\u{feff}');
        let comment = source.match_indices('%').find(|(at, _)| is_latex && !source[..*at].ends_with('\\'));
        let source = &source[..comment.map_or(source.len(), |(at, _)| at)];
        let is_lost_cell =
            ["#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NAME?", "#NUM!"].iter().any(|x| source.starts_with(x));
        if !is_lost_cell
            && ["#", "<!--", "//", "% ", "```", "sep="].iter().any(|mark| source.trim_start().starts_with(mark))
        {
            continue;
        }
        let mut plain = unmarked(source, &mut depth).replace(['$', '`', '\u{200b}'], "").replace(['\u{a0}', '~'], " ");
        for (mark, meaning) in
            [("{}", ""), ("{,}", ""), ("<sub>", "_"), ("</sub>", ""), ("<sup>", "^("), ("</sup>", ")")]
        {
            plain = plain.replace(mark, meaning);
        }
        for (place, piece) in plain.split('\n').enumerate() {
            is_open &= place == 0;
            match records.last_mut() {
                Some(last) if is_open => last.text.extend([" ", piece]),
                _ if piece.trim().is_empty() => {}
                _ => {
                    records.push(Record { line, text: piece.to_owned() });
                    is_open = depth > 0;
                }
            }
        }
        // An algebra system breaks a long line after a sign.
        is_open = (is_open && depth > 0) || (plain.trim_end().ends_with(" +") || plain.trim_end().ends_with(" -"));
    }
    records.retain(|record| record.text.contains(char::is_alphanumeric));
    records
}

/// Splits at the marks that stand outside brackets and quotation marks.
pub(super) fn split<'a>(text: &'a str, marks: &[char]) -> Vec<&'a str> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_mark = |c: char| {
        is_quoted ^= c == '"';
        depth = (depth + i32::from("([{".contains(c)) - i32::from(")]}".contains(c))).max(0);
        marks.contains(&c) && (depth == 0 || "&|\t".contains(c)) && !is_quoted
    };
    text.split(is_mark).collect()
}

/// The items of `[a, b]` and of lists within it, as algebra systems print them.
fn items(text: &str) -> Vec<&str> {
    let (mut found, mut pending) = (Vec::new(), vec![(text, 0)]);
    while let Some((text, depth)) = pending.pop() {
        let list = inside(bare(text), "([{").map(|list| split(list, &[',', ';']));
        match list
            .filter(|list| depth < 3 && (list.len() > 1 || list[0].starts_with(['[', '{', '(']) && text.contains(',')))
        {
            Some(list) => pending.extend(list.into_iter().rev().map(|item| (item, depth + 1))),
            None => found.push(text),
        }
    }
    found
}

/// The cells of a row, by the strongest separator that it has.
pub(super) fn cells(text: &str) -> Vec<&str> {
    let mut text = text.trim_end().trim_end_matches([',', ';']).trim_start_matches(' ');
    // A list may open on one line and close on another.
    let count = |text: &str, marks: [char; 2]| text.matches(marks).count();
    for _ in 0..2 {
        match count(text, ['[', '{']).cmp(&count(text, [']', '}'])) {
            std::cmp::Ordering::Greater => text = text.strip_prefix(['[', '{']).unwrap_or(text),
            std::cmp::Ordering::Less => text = text.strip_suffix([']', '}']).unwrap_or(text),
            std::cmp::Ordering::Equal => {}
        }
    }
    let text = text.strip_prefix('|').map_or(text, |text| text.strip_suffix('|').unwrap_or(text));
    let separators: [&[char]; 4] = [&['&', '|', '│'], &['\t'], &[';'], &[',']];
    let cells = separators.iter().map(|marks| split(text, marks)).find(|cells| cells.len() > 1);
    cells.unwrap_or_else(|| vec![text]).into_iter().flat_map(items).map(unadorned).collect()
}

/// Without quotation marks, emphasis and a group around the whole.
pub(super) fn unadorned(cell: &str) -> &str {
    let cell = bare(bare(cell).trim_matches(['*', '“', '”']));
    inside(cell, "{").map_or(cell, bare)
}
