//! Colour for terminals.

use anstyle::AnsiColor;

use crate::engine::Verdict;

fn painted(word: &str, colour: AnsiColor) -> String {
    let style = colour.on_default().bold();
    format!("{style}{word}{style:#}")
}

pub(super) fn verdict(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Proved => AnsiColor::Green,
        Verdict::Refuted | Verdict::Flawed | Verdict::Error => AnsiColor::Red,
        Verdict::Unknown | Verdict::Skipped => AnsiColor::Yellow,
    };
    painted(&verdict.to_string(), colour)
}

/// Colours the word that opens each error and warning.
pub(crate) fn diagnostics(text: &str) -> String {
    let line = |line: &str| match line.split_once(':') {
        Some(("error", rest)) => format!("{}:{rest}", painted("error", AnsiColor::Red)),
        Some(("warning", rest)) => format!("{}:{rest}", painted("warning", AnsiColor::Yellow)),
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(line).collect()
}
