//! One web page that needs no network and no script. `maud` escapes all text.

mod mathml;
mod svg;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::handout::{Handout, Item, Objection, Problem, Sheet};
use super::latex::Math;
use super::text::Detail;
use crate::logic::Term;
use crate::solver::working::{Block, Link, Prose, Section};
use mathml::{Style, formula};

/// Every rule is confined to the class `gnomon`, so a fragment leaves the page around it alone.
const STYLE: &str = include_str!("style.css");
const PAGE_STYLE: &str = include_str!("page.css");
/// A first term wider than this many digits has a line of its own in a chain.
const WIDEST_LEAD: usize = 22;

pub(crate) fn document(handout: &Handout) -> String {
    let sheets = html! { @for one in &handout.sheets { (sheet(one, handout)) } };
    if handout.is_fragment {
        return html! { div.gnomon { style { (PreEscaped(STYLE)) } "\n" (sheets) } "\n" }.into_string();
    }
    let title = handout.title();
    let heading = if let [only] = &handout.sheets[..] {
        line(&handout.typeset_heading(only))
    } else {
        html! { (title) }
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(PAGE_STYLE)) (PreEscaped(STYLE)) }
            }
            "\n"
            body { main.gnomon { h1 { (heading) } "\n" (summary(handout)) (sheets) } }
        }
        "\n"
    };
    page.into_string()
}

fn summary(handout: &Handout) -> Markup {
    let links = |sheet: &Sheet| {
        html! {
            @for item in &sheet.items {
                @if let Item::Problem(problem) = item && let Some(verdict) = problem.verdict {
                    a class={ "verdict " (verdict) } href={ "#problem-" (problem.number) } {
                        (problem.name) " " (verdict)
                    }
                    " "
                }
            }
        }
    };
    html! {
        @if let Some(counts) = handout.summary.line() {
            nav aria-label="Verdicts" {
                p { strong { (counts) } }
                @for sheet in &handout.sheets {
                    p { @if handout.sheets.len() > 1 { span.file { (handout.heading(sheet)) } } (links(sheet)) }
                }
            }
            "\n"
        }
    }
}

fn sheet(sheet: &Sheet, handout: &Handout) -> Markup {
    html! {
        @if handout.sheets.len() > 1 && !handout.is_fragment { h2.sheet { (line(&handout.typeset_heading(sheet))) } "\n" }
        @for item in &sheet.items {
            @match item {
                Item::Comment(words) => { p.comment { (line(words)) } }
                Item::Definitions(words) => { p { (line(words)) } }
                Item::Problem(solved) => { (problem(solved, handout.detail)) }
            }
            "\n"
        }
    }
}

fn problem(problem: &Problem, detail: Detail) -> Markup {
    let Problem { number, typeset, preamble, headline, verdict, diagnostics, objections, working, picture, .. } =
        problem;
    html! {
        article id={ "problem-" (number) } class=[verdict] {
            header {
                h2 {
                    (line(typeset))
                    @if let Some(verdict) = verdict { " " span class={ "verdict " (verdict) } { (verdict) } }
                }
                "\n"
                @for words in preamble { p { (line(words)) } "\n" }
                p.claim {
                    (mathml::prose(&headline.claim, Style::Display))
                    @if !headline.range.0.is_empty() { " " span.range { (line(&headline.range)) } }
                }
            }
            "\n"
            @if !diagnostics.is_empty() { pre.diagnostic { (diagnostics.trim_end()) } "\n" }
            @for one in objections { (objection(one, detail)) }
            (blocks(working, detail))
            @if let Some(picture) = picture { figure { (svg::picture(picture)) } }
        }
    }
}

fn objection(Objection { title, lines, explanation }: &Objection, detail: Detail) -> Markup {
    html! {
        h3 { (line(title)) }
        pre { @for quoted in lines { (quoted.line) " | " (quoted.before) mark { (quoted.marked) } (quoted.after) "\n" } }
        (blocks(explanation, detail))
    }
}

pub(crate) fn line(prose: &Prose) -> Markup {
    mathml::prose(prose, Style::Inline)
}

fn blocks(all: &[Block], detail: Detail) -> Markup {
    let is_routine = |block: &Block| matches!(block, Block::Routine(_));
    html! {
        // Neighbouring routine steps share one fold.
        @for run in all.chunk_by(|one, next| is_routine(one) && is_routine(next)) {
            @let inside = html! { @for one in run { (block(one, detail)) } };
            @if !is_routine(&run[0]) {
                (inside) "\n"
            } @else if !inside.0.is_empty() {
                details open[detail == Detail::Verbose] { summary { "Routine steps" } (inside) } "\n"
            }
        }
    }
}

fn block(block: &Block, detail: Detail) -> Markup {
    html! {
        @match block {
            Block::Paragraph(prose) => { p { (line(prose)) } }
            Block::Line(shown) => { p.display { (formula(&shown.formula().into(), Style::Display)) } }
            Block::Aim(shown) => { p.display { (formula(&shown.into(), Style::Display)) } }
            Block::Chain { first, links } => { (chain(first, links)) }
            Block::Steps(steps) => {
                ol { @for Section { title, body } in steps { li { p { (line(title)) } (blocks(body, detail)) } } }
            }
            Block::Section(Section { title, body }) => { section { h3 { (line(title)) } (blocks(body, detail)) } }
            Block::Table { header, rows } => {
                div.table { table {
                    @if !header.is_empty() { thead { tr { @for cell in header { th { (line(cell)) } } } } }
                    tbody { @for row in rows { tr { @for cell in row { td { (mathml::prose(cell, Style::Display)) } } } "\n" } }
                } }
            }
            Block::Routine(inner) => { (blocks(inner, detail)) }
        }
    }
}

fn chain(first: &Term, links: &[Link]) -> Markup {
    let first = Math::from(first);
    let row = |link: &Link| Math::from_iter([link.relation.into(), (&link.term).into()]);
    html! {
        div.chain.stacked[first.width() > WIDEST_LEAD] {
            div { (formula(&first, Style::Display)) }
            @for link in links {
                div.link {
                    span { (formula(&row(link), Style::Display)) }
                    @if !link.reason.0.is_empty() { " " span.reason { (line(&link.reason)) } }
                }
                "\n"
            }
        }
    }
}
