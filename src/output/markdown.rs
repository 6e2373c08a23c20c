//! Markdown with `$...$` mathematics, as GitHub and Pandoc read it.

use itertools::Itertools;

use super::handout::{Handout, Item, Objection, Problem};
use super::latex::display::{broken, chain};
use super::latex::web::{for_markdown_display, for_markdown_line};
use super::latex::{Math, Run, runs};
use super::text::Detail;
use crate::solver::working::{Block, Prose, Section, prose};

/// Displays are broken to this many digits, which GitHub shows without scrolling.
const WIDTH: usize = 84;

pub(crate) fn document(handout: &Handout) -> String {
    let mut parts = Vec::new();
    for sheet in &handout.sheets {
        parts.extend((!handout.is_fragment).then(|| format!("# {}", line(&handout.typeset_heading(sheet)))));
        for item in &sheet.items {
            match item {
                Item::Comment(words) | Item::Definitions(words) => parts.extend(passage(words)),
                Item::Problem(solved) => parts.extend(problem(solved, handout.detail)),
            }
        }
    }
    parts.extend(handout.summary.line().filter(|_| !handout.is_fragment).map(|line| format!("**{line}**")));
    parts.join("\n\n") + "\n"
}

fn problem(problem: &Problem, detail: Detail) -> Vec<String> {
    let Problem { preamble, headline, diagnostics, objections, working, .. } = problem;
    let mut parts = vec![format!("## {}", line(&problem.caption()))];
    parts.extend(preamble.iter().flat_map(passage));
    parts.extend(passage(&prose![headline.claim.clone(), " ", headline.range.clone()]));
    parts.extend((!diagnostics.is_empty()).then(|| fenced(diagnostics.trim_end())));
    for Objection { title, lines, explanation } in objections {
        let quoted = lines.iter().flat_map(|quotation| quotation.underlined(0)).join("\n");
        parts.extend([bold(title), fenced(&quoted)]);
        parts.extend(blocks(explanation, detail));
    }
    parts.extend(blocks(working, detail));
    parts
}

/// Each string is a paragraph.
fn blocks(all: &[Block], detail: Detail) -> Vec<String> {
    all.iter().flat_map(|one| block(one, detail)).collect()
}

pub(super) fn block(block: &Block, detail: Detail) -> Vec<String> {
    match block {
        Block::Paragraph(prose) => passage(prose),
        Block::Line(line) => vec![display(&broken(&line.formula().into(), WIDTH))],
        Block::Aim(formula) => vec![display(&broken(&formula.into(), WIDTH))],
        Block::Chain { first, links } => vec![display(&chain(first, links, WIDTH))],
        // GitHub shows no display within an item of a list, so steps are numbered paragraphs.
        Block::Steps(steps) => {
            let step = |(Section { title, body }, number): (&Section, usize)| {
                [vec![format!("**{number}.** {}", line(title).trim())], blocks(body, detail)].concat()
            };
            steps.iter().zip(1..).flat_map(step).collect()
        }
        Block::Section(Section { title, body }) => [vec![bold(title)], blocks(body, detail)].concat(),
        Block::Table { header, rows } => {
            let columns = rows.iter().chain([header]).map(Vec::len).max().unwrap_or(0);
            let row = |cells: &Vec<Prose>| {
                format!("| {} |", cells.iter().map(cell).pad_using(columns, |_| String::new()).join(" | "))
            };
            vec![[row(header), "|---".repeat(columns) + "|"].into_iter().chain(rows.iter().map(row)).join("\n")]
        }
        Block::Routine(inner) if detail == Detail::Verbose => blocks(inner, detail),
        Block::Routine(_) => Vec::new(),
    }
}

/// No row starts with a sign and a space, which would open a list or a quotation.
pub(super) fn display(rows: &[String]) -> String {
    let code = match rows {
        [only] if only.starts_with('&') && !only.contains("&&") => only.replacen('&', "", 1),
        _ => format!("\\begin{{aligned}}\n{}\n\\end{{aligned}}", rows.join(" \\\\\n")),
    };
    format!("$$\n{}\n$$", for_markdown_display(&code))
}

/// A paragraph, which stops for a display wherever a formula has cases.
fn passage(prose: &Prose) -> Vec<String> {
    let (mut parts, mut words) = (Vec::new(), Vec::new());
    let mut runs = runs(prose).into_iter().peekable();
    while let Some(run) = runs.next() {
        match run {
            Run::Math(math) if math.has_cases() => {
                let mut code = format!("&{math}");
                if let Some(Run::Text(next)) = runs.peek_mut()
                    && next.starts_with(['.', ',', ';', ':'])
                {
                    code.push(next.remove(0));
                }
                parts.extend([paragraph(&set(std::mem::take(&mut words), str::to_owned)), display(&[code])]);
            }
            run => words.push(run),
        }
    }
    parts.push(paragraph(&set(words, str::to_owned)));
    parts.retain(|part| !part.is_empty());
    parts
}

fn line(prose: &Prose) -> String {
    set(runs(prose), str::to_owned)
}

/// A bar ends a cell even within code.
fn cell(prose: &Prose) -> String {
    set(runs(prose), |code| code.replace('|', r"\|"))
}

fn set(runs: Vec<Run>, code_in_place: fn(&str) -> String) -> String {
    let mut text = String::new();
    let mut runs = runs.into_iter().peekable();
    while let Some(run) = runs.next() {
        match run {
            Run::Text(words) => text += &escaped(&words),
            Run::Code(code) => text += &format!("{0} {1} {0}", backticks(&code, 1), code_in_place(&code)),
            Run::Math(math) => {
                // A dollar sign that touches a letter or a digit is read as money.
                let is_touched =
                    matches!(runs.peek(), Some(Run::Text(next)) if next.starts_with(char::is_alphanumeric));
                let [before, after] =
                    [text.ends_with(char::is_alphanumeric), is_touched].map(|touches| if touches { " " } else { "" });
                text += &format!("{before}${}${after}", for_markdown_line(&Math::within_text(math.to_string().trim())));
            }
        }
    }
    text
}

fn bold(title: &Prose) -> String {
    format!("**{}**", line(title).trim())
}

/// Escapes an opening that would make a list, a rule or a title: `-`, `1.`, and for Pandoc `a)`, `(iv)` and `%`.
fn paragraph(text: &str) -> String {
    let text = text.trim();
    let word = text.split(' ').next().unwrap_or_default();
    let is_counter = |stem: &str| {
        stem.len() == 1
            || stem.chars().all(|c| c.is_ascii_digit())
            || stem.chars().all(|c| "ivxlcdmIVXLCDM".contains(c))
    };
    match word.strip_suffix(['.', ')']) {
        _ if text.starts_with(['-', '+', '=', ':', '%']) => format!("\\{text}"),
        Some(stem) if is_counter(stem.trim_start_matches('(')) => format!("{stem}\\{}", &text[stem.len()..]),
        _ => text.to_owned(),
    }
}

fn escaped(text: &str) -> String {
    let is_markup = |c: char| "\\`*_{}[]<>#|$&~^@".contains(c);
    text.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect()
}

fn fenced(code: &str) -> String {
    format!("{0}text\n{code}\n{0}", backticks(code, 3))
}

/// More of them than the code has in a row.
fn backticks(code: &str, least: usize) -> String {
    "`".repeat(code.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
