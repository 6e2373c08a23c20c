//! Markdown with `$...$` mathematics, as GitHub and Pandoc read it.

use itertools::Itertools;

use super::handout::{Handout, Item, Objection, Problem};
use super::latex::{Math, Run, runs};
use super::text::Detail;
use crate::derivation::{Block, Link, Prose, Section, prose};

pub(crate) fn document(handout: &Handout) -> String {
    let mut parts = Vec::new();
    for sheet in &handout.sheets {
        parts.extend((!handout.is_fragment).then(|| format!("# {}", escaped(&sheet.file))));
        for item in &sheet.items {
            match item {
                Item::Comment(text) => parts.push(escaped(text)),
                Item::Definitions(code) => parts.push(fenced(code)),
                Item::Problem(solved) => parts.extend(problem(solved, handout.detail)),
            }
        }
    }
    parts.extend(handout.summary.line().filter(|_| !handout.is_fragment).map(|line| format!("**{line}**")));
    parts.join("\n\n") + "\n"
}

fn problem(problem: &Problem, detail: Detail) -> Vec<String> {
    let Problem { number, headline, verdict, diagnostics, objections, working } = problem;
    let label = headline.label.as_ref().map(|label| format!(" ({})", escaped(label))).unwrap_or_default();
    let mut parts = vec![format!("## Problem {number}{label}: {verdict}")];
    parts.push(format!("{} {}", line(&headline.claim), line(&headline.range)).trim_end().to_owned());
    parts.extend(headline.given.as_ref().map(|given| line(&prose!["Given: ", given.clone()])));
    parts.extend((!diagnostics.is_empty()).then(|| fenced(diagnostics.trim_end())));
    for Objection { title, lines, explanation } in objections {
        let quoted = lines.iter().flat_map(|quotation| quotation.underlined(0)).join("\n");
        parts.extend([format!("**{}**", line(title)), fenced(&quoted)]);
        parts.extend(blocks(explanation, detail));
    }
    parts.extend(blocks(working, detail));
    parts
}

/// Each string is a paragraph.
fn blocks(all: &[Block], detail: Detail) -> Vec<String> {
    all.iter().flat_map(|one| block(one, detail)).collect()
}

fn block(block: &Block, detail: Detail) -> Vec<String> {
    match block {
        Block::Paragraph(prose) => vec![line(prose)],
        Block::Display(formula) => vec![format!("$$\n{}\n$$", Math::from(formula))],
        Block::Chain { first, links } => {
            let rows = links.iter().map(|Link { relation, term, reason }| {
                let reason = runs(reason).iter().map(Run::in_math).join("");
                let gap = if reason.is_empty() { "" } else { " && " };
                format!("&{}{}{gap}{reason}", Math::from(*relation), Math::from(term))
            });
            let (first, rows) = (Math::from(first), rows.format(" \\\\\n"));
            vec![format!("$$\n\\begin{{aligned}}\n{first} {rows}\n\\end{{aligned}}\n$$")]
        }
        Block::Steps(steps) => {
            let step = |(Section { title, body }, number): (&Section, usize)| {
                let text = [vec![line(title)], blocks(body, detail)].concat().join("\n\n");
                let indent = |line: &str| if line.is_empty() { String::new() } else { format!("    {line}") };
                format!("{:4}{}", format!("{number}."), text.lines().map(indent).join("\n").trim_start())
            };
            steps.iter().zip(1..).map(step).collect()
        }
        Block::Section(Section { title, body }) => {
            [vec![format!("**{}**", line(title))], blocks(body, detail)].concat()
        }
        Block::Table { header, rows } => {
            let columns = rows.iter().chain([header]).map(Vec::len).max().unwrap_or(0);
            let row = |cells: &Vec<Prose>| {
                format!("| {} |", cells.iter().map(line).pad_using(columns, |_| String::new()).join(" | "))
            };
            vec![[row(header), "|---".repeat(columns) + "|"].into_iter().chain(rows.iter().map(row)).join("\n")]
        }
        Block::Routine(inner) if detail == Detail::Verbose => blocks(inner, detail),
        Block::Routine(_) => Vec::new(),
    }
}

fn line(prose: &Prose) -> String {
    let run = |run: Run| match run {
        Run::Text(text) => escaped(&text),
        Run::Math(math) => format!("${}$", math.to_string().trim()),
        Run::Code(code) => format!("{0} {code} {0}", backticks(&code, 1)),
    };
    runs(prose).into_iter().map(run).collect()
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
