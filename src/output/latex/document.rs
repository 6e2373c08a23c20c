//! A handout as a LaTeX document, or as a fragment that needs only amsmath.

use itertools::Itertools;

use super::display::{broken, chain};
use super::math::Math;
use super::picture::picture;
use super::runs::{Run, is_tall, runs, width_of};
use super::tabular::table;
use super::text::{in_ascii, roman, typed};
use crate::engine::Quotation;
use crate::output::handout::{Handout, Item, Objection, Problem};
use crate::output::text::Detail;
use crate::solver::working::{Block, Prose, Section};

/// The margins suit both A4 and letter paper.
const PREAMBLE: &str = r"\documentclass[fleqn]{article}
\usepackage{amsmath}
\setlength{\textwidth}{450pt}
\setlength{\oddsidemargin}{5pt}
\setlength{\textheight}{650pt}
\setlength{\topmargin}{-40pt}
\begin{document}";

/// Lines are ragged because formulas leave too few places to break a justified one.
/// No page ends just before a list, a table or a heading unless it is told that it may, nor one line into a paragraph.
const SETTINGS: &str = r"\raggedright\allowdisplaybreaks
\setlength{\parskip}{0.5em}\setlength{\topsep}{0pt}\setlength{\lineskip}{3pt}\setlength{\lineskiplimit}{2pt}
\renewcommand{\arraystretch}{1.25}
\clubpenalty=10000 \widowpenalty=10000 \csname @beginparpenalty\endcsname=10000 \csname @secpenalty\endcsname=10000";

/// A list of one item, whose first line stands out to the left.
const SECTION: &str = r"\begin{list}{}{\leftmargin=1.5em \itemindent=-1.5em \topsep=0pt \partopsep=0pt \parsep=0.4em}";
/// Keeps a paragraph on the page of the next.
const KEEP: &str = r"\par\nopagebreak";
/// A listing or an alignment of no more lines than this stays on one page.
const LONGEST_UNBROKEN: usize = 6;

/// Widths in digits, of 5 pt each. Those of formulas are estimates, so the lines have some to spare.
const PAGE_WIDTH: usize = 88;
/// For the 345 pt of a plain `article`.
const FRAGMENT_WIDTH: usize = 66;
const INDENT: usize = 5;
const SECTION_INDENT: usize = 3;
/// A longer title is a sentence, which would shout in bold.
const LONGEST_HEADING: usize = 44;
/// LaTeX refuses lists that are nested much deeper.
const DEEPEST: usize = 4;

pub(crate) fn document(handout: &Handout) -> String {
    let is_whole = !handout.is_fragment;
    let page = Page { detail: handout.detail, width: if is_whole { PAGE_WIDTH } else { FRAGMENT_WIDTH }, depth: 0 };
    let mut parts = vec![format!("{}\n{SETTINGS}", if is_whole { PREAMBLE } else { r"\par\begingroup" })];
    for sheet in &handout.sheets {
        parts.extend(is_whole.then(|| {
            format!(r"\section*{{\raggedright\boldmath {}}}", line(&handout.typeset_heading(sheet), page.width))
        }));
        parts.extend(sheet.items.iter().map(|item| match item {
            Item::Comment(words) => format!(r"\bigskip{{\slshape {}\par}}", line(words, page.width)),
            Item::Definitions(words) => format!(r"\bigskip {}", line(words, page.width)),
            Item::Problem(problem) => page.problem(problem),
        }));
    }
    parts.extend(handout.summary.line().filter(|_| is_whole).map(|line| format!(r"\bigskip\textbf{{{line}}}")));
    parts.push(if is_whole { r"\end{document}" } else { r"\endgroup" }.to_owned());
    in_ascii(&parts.join("\n\n")) + "\n"
}

/// The characters for which a document has only a code such as `[U+4E2D]`.
pub(crate) fn unprintable(document: &str) -> Vec<char> {
    let character = |rest: &str| char::from_u32(u32::from_str_radix(rest.split_once(']')?.0, 16).ok()?);
    document.split("[U+").skip(1).filter_map(character).unique().collect()
}

/// Where blocks are being set.
#[derive(Clone, Copy)]
struct Page {
    detail: Detail,
    width: usize,
    depth: usize,
}

impl Page {
    fn problem(self, problem: &Problem) -> String {
        let Problem { preamble, headline, diagnostics, objections, working, .. } = problem;
        let mut parts =
            vec![format!(r"\subsection*{{\raggedright\boldmath {}}}", line(&problem.caption(), self.width))];
        parts.extend(preamble.iter().map(|words| large_line(words, self.width) + KEEP));
        let claim = large_line(&headline.claim, self.width);
        // If the line must break, it is best broken before the range.
        let gap = if headline.range.0.is_empty() { "" } else { r"\penalty-5\quad " };
        let keep = if working.is_empty() { "" } else { KEEP };
        parts.push(format!(r"\hangindent=2em {claim}{gap}{}{keep}", line(&headline.range, self.width)));
        parts.extend((!diagnostics.is_empty()).then(|| listing(diagnostics.trim_end().lines().map(typed))));
        for Objection { title, lines, explanation } in objections {
            parts.extend([self.title(title), listing(lines.iter().map(quoted)), self.blocks("", explanation)]);
        }
        parts.push(self.blocks("", working));
        parts.extend(problem.picture.as_ref().map(picture));
        parts.iter().filter(|part| !part.is_empty()).join("\n\n") + "\n\\goodbreak"
    }

    fn title(self, title: &Prose) -> String {
        // A formula alone is a statement, not a heading.
        if runs(title).iter().all(|run| matches!(run, Run::Math(_))) {
            return large_line(title, self.width);
        }
        let words = line(title, self.width);
        // Large operators have no bold form.
        let formulas = if is_tall(title) { "" } else { r"\boldmath" };
        if width_of(title) > LONGEST_HEADING { words } else { format!(r"{{\bfseries{formulas} {words}}}") }
    }

    fn shown(self, blocks: &[Block]) -> Vec<&Block> {
        let opened = blocks.iter().flat_map(|block| match block {
            Block::Routine(inner) if self.detail == Detail::Verbose => self.shown(inner),
            Block::Routine(_) => Vec::new(),
            _ => vec![block],
        });
        opened.collect()
    }

    /// A first paragraph runs on from `lead`, unless that is a formula or the paragraph is one of a series.
    fn blocks(self, lead: &str, blocks: &[Block]) -> String {
        let mut code = lead.to_owned();
        let shown = self.shown(blocks);
        let is_formula = |block: &Block| match block {
            Block::Chain { links, .. } => matches!(&links[..], [only] if only.reason.0.is_empty()),
            _ => matches!(block, Block::Line(_) | Block::Aim(_)),
        };
        let are_displays = |a: &&Block, b: &&Block| is_formula(a) && is_formula(b);
        for (place, group) in shown.chunk_by(are_displays).enumerate() {
            // A blank line before a display would leave an empty line above it.
            let runs_on = match group[0] {
                Block::Line(_) | Block::Aim(_) | Block::Chain { .. } => true,
                Block::Paragraph(_) if place == 0 => {
                    !lead.ends_with('$') && !matches!(shown.get(1), Some(Block::Paragraph(_)))
                }
                Block::Paragraph(_) => code.ends_with(r"\end{align*}") || code.ends_with(r"\end{alignat*}"),
                _ => false,
            };
            if !code.is_empty() {
                code += if place == 0 && !runs_on { KEEP } else { "" };
                code += if runs_on { "\n" } else { "\n\n" };
            } else if matches!(group[0], Block::Line(_) | Block::Aim(_) | Block::Chain { .. }) {
                code += "\\noindent\n";
            }
            code += &self.group(group);
        }
        code
    }

    /// One block, or neighbouring displays, which share an alignment.
    fn group(self, group: &[&Block]) -> String {
        let display = |block: &&Block| match block {
            Block::Line(line) => broken(&line.formula().into(), self.width - INDENT),
            Block::Aim(formula) => broken(&formula.into(), self.width - INDENT),
            Block::Chain { first, links } => {
                let formula = Math::from_iter([Math::from(first), links[0].relation.into(), (&links[0].term).into()]);
                broken(&formula, self.width - INDENT)
            }
            _ => Vec::new(),
        };
        match group[0] {
            Block::Paragraph(prose) => line(prose, self.width),
            Block::Chain { first, links } if group.len() == 1 => aligned(chain(first, links, self.width - INDENT)),
            Block::Line(_) | Block::Aim(_) | Block::Chain { .. } => aligned(group.iter().flat_map(display).collect()),
            Block::Steps(steps) => self.steps(steps),
            Block::Section(section) => self.section(section),
            Block::Table { header, rows } => table(header, rows, self.width),
            Block::Routine(inner) => self.blocks("", inner),
        }
    }

    /// The page within a list, unless it is too deep for one.
    fn indented(self, indent: usize) -> Option<Self> {
        (self.depth < DEEPEST).then(|| Self { width: self.width - indent, depth: self.depth + 1, ..self })
    }

    fn steps(self, steps: &[Section]) -> String {
        let inner = self.indented(INDENT).filter(|_| !steps.is_empty());
        let page = inner.unwrap_or(self);
        let item = |(Section { title, body }, number): (&Section, usize)| {
            let label = if inner.is_some() { format!(r"\item[{number}.]") } else { format!("{number}.") };
            page.blocks(&format!("{label} {}", line(title, page.width)), body)
        };
        let items = steps.iter().zip(1..).map(item).join("\n\n");
        if inner.is_some() { format!("\\begin{{enumerate}}\n{items}\n\\end{{enumerate}}") } else { items }
    }

    fn section(self, Section { title, body }: &Section) -> String {
        // A sentence that only leads to displays is an ordinary paragraph.
        let is_display = |block: &&Block| matches!(block, Block::Line(_) | Block::Aim(_) | Block::Chain { .. });
        let is_plain = width_of(title) > LONGEST_HEADING && self.shown(body).iter().all(is_display);
        match self.indented(SECTION_INDENT).filter(|_| !is_plain) {
            Some(page) => {
                let item = page.blocks(&format!(r"\item\relax {}", page.title(title)), body);
                format!("{SECTION}\n{item}\n\\end{{list}}")
            }
            None => self.blocks(&self.title(title), body),
        }
    }
}

/// Whether the line at this place stays on the page of the one before, so that neither end is left alone.
fn is_kept(place: usize, lines: usize) -> bool {
    lines <= LONGEST_UNBROKEN || place == 1 || place + 1 == lines
}

/// `align` would spread a column of reasons to the far margin.
fn aligned(rows: Vec<String>) -> String {
    let (name, columns) = if rows.iter().any(|row| row.contains("&&")) { ("alignat*", "{2}") } else { ("align*", "") };
    // A reason stays with its link.
    let is_kept = |place: usize| is_kept(place, rows.len()) || rows[place].starts_with(r"&\qquad \text");
    let end = |place: usize| if is_kept(place) { " \\\\*\n" } else { " \\\\\n" };
    let body = rows.iter().enumerate().map(|(place, row)| [if place == 0 { "" } else { end(place) }, row].concat());
    format!("\\begin{{{name}}}{columns}\n{}\n\\end{{{name}}}", body.format(""))
}

/// Prose whose formulas can break into lines of this width.
pub(super) fn line(prose: &Prose, width: usize) -> String {
    set(prose, width, Math::is_tower)
}

/// The same with fractions and sums at full size.
pub(super) fn large_line(prose: &Prose, width: usize) -> String {
    set(prose, width, Math::is_tall)
}

fn set(prose: &Prose, width: usize, is_large: fn(&Math) -> bool) -> String {
    let formula = |math: &Math, code: &str| match is_large(math) {
        true => format!(r"$\displaystyle {code}$"),
        false => format!("${}$", Math::within_text(code)),
    };
    let run = |run: Run| match run {
        Run::Text(text) => roman(&text.replace("...", "…")),
        Run::Code(code) => format!(r"\texttt{{{}}}", typed(&code)),
        Run::Math(math) if math.width() <= width => formula(&math, math.to_string().trim()),
        Run::Math(math) => formula(&math, &math.lines(width / 3).join("\\allowbreak\n")),
    };
    runs(prose).into_iter().map(run).collect()
}

/// Lines in a fixed width, which wrap with a hanging indent, and stay with what follows them.
fn listing(lines: impl Iterator<Item = String>) -> String {
    let lines = lines.collect_vec();
    let line = |(line, next): (&String, usize)| {
        let end = if next < lines.len() && is_kept(next, lines.len()) { KEEP } else { r"\par" };
        format!("\\hangindent=4em\\mbox{{}}{line}{end}\n")
    };
    let settings = r"\small\ttfamily\frenchspacing\setlength{\parskip}{0pt}\csname @endparpenalty\endcsname=10000";
    format!("\\medskip\\begin{{flushleft}}{settings}\n{}\\end{{flushleft}}", lines.iter().zip(1..).map(line).join(""))
}

/// Carets would part from a line that wraps, so the marked part is underlined, a word at a time.
fn quoted(Quotation { line, before, marked, after }: &Quotation) -> String {
    let underlined =
        |part: &[char]| format!(r"\underline{{\smash{{{}}}\vphantom{{y}}}}", typed(&String::from_iter(part)));
    let marked = marked.chars().collect_vec();
    let mut words = marked.split_inclusive(|&c| c == ' ').flat_map(|word| word.chunks(16)).map(underlined);
    format!("{}{}{}", typed(&format!("{line} | {before}")), words.join("\\allowbreak\n"), typed(after))
}
