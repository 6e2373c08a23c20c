//! Formulas in MathML. Browsers never break a `<math>` element, so a formula is a run of short ones.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use crate::output::latex::web::for_mathml;
use crate::output::latex::{Math, Run, runs};
use crate::solver::working::Prose;

/// The width of one element, in digits: it fits a phone.
const PART_WIDTH: usize = 22;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Inline,
    Display,
}

pub(super) fn formula(math: &Math, style: Style) -> Markup {
    punctuated(math, style, "")
}

pub(super) fn prose(prose: &Prose, style: Style) -> Markup {
    let runs = runs(prose);
    let unpunctuated = |text| str::trim_start_matches(text, [',', '.', ';', ':', ')']);
    html! {
        @for (place, run) in runs.iter().enumerate() {
            @match (runs[..place].last(), run, runs.get(place + 1)) {
                (_, Run::Math(math), Some(Run::Text(next))) => {
                    (punctuated(math, style, &next[..next.len() - unpunctuated(next).len()]))
                }
                (_, Run::Math(math), _) => { (formula(math, style)) }
                (Some(Run::Math(_)), Run::Text(text), _) => { (unpunctuated(text)) }
                (_, Run::Text(text), _) => { (text) }
                (_, Run::Code(text), _) => { code { (text) } }
            }
        }
    }
}

/// The punctuation stays on the line where the formula ends.
fn punctuated(math: &Math, style: Style, punctuation: &str) -> Markup {
    let lines = math.lines(PART_WIDTH);
    html! {
        @for (place, line) in lines.iter().enumerate() {
            // After an empty group, a leading sign is spaced as one that joins two terms.
            @let part = element(&format!("{}{line}", if place > 0 { "{}" } else { "" }), style);
            @if place + 1 == lines.len() && !punctuation.is_empty() {
                span.tied { (part) (punctuation) }
            } @else {
                (part)
            }
        }
    }
}

fn element(code: &str, style: Style) -> Markup {
    let code = for_mathml(code);
    let (code, display_mode) = match style {
        Style::Inline => (Math::within_text(&code), DisplayMode::Inline),
        Style::Display => (code, DisplayMode::Block),
    };
    let (mut mathml, storage) = (String::new(), Storage::new());
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    push_mathml(&mut mathml, Parser::new(&code, &storage), config).expect("a string takes any text");
    // The parts of a display share a line. The library also leaves `<` bare, and runs two attributes together.
    let mathml = mathml.replacen(r#"display="block""#, r#"displaystyle="true""#, 1).replace("<mo><<", "<mo>&lt;<");
    let mathml = mathml.replacen(r#" display="inline""#, "", 1).replace(r#""minsize"#, r#"" minsize"#);
    // Chromium stretches a bracket that bears an exponent only within a row.
    let closed = |(place, part): (usize, &str)| part.replacen("</mo>", "</mo></mrow>", place.min(1));
    PreEscaped(mathml.split("<msup><mo symmetric").enumerate().map(closed).join("<msup><mrow><mo symmetric"))
}
