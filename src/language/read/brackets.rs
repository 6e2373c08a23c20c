//! Matches brackets and bounds their depth. This runs before the grammar proper, which recurses once for each.

use pest::iterators::Pair;

use super::{NESTING_LIMIT, Rule, span_of};
use crate::language::mistakes;
use crate::language::surface::Word;
use crate::logic::Diagnostic;

/// The plain spellings of a bracket and its partner.
fn pair_of(bracket: Word) -> [&'static str; 2] {
    match bracket.text {
        "(" | ")" | "（" | "）" => ["(", ")"],
        "[" | "]" | "［" | "］" => ["[", "]"],
        "{" | "}" | "\\{" | "\\}" => ["{", "}"],
        "⁽" | "⁾" => ["⁽", "⁾"],
        "⌊" | "⌋" | "\\lfloor" | "\\rfloor" => ["⌊", "⌋"],
        "⌈" | "⌉" | "\\lceil" | "\\rceil" => ["⌈", "⌉"],
        "\\begin{cases}" | "\\end{cases}" => ["\\begin{cases}", "\\end{cases}"],
        _ => ["\\left|", "\\right|"],
    }
}

pub(super) fn check(chunks: Vec<Pair<Rule>>, offset: usize) -> Result<(), Diagnostic> {
    let mut open = Vec::new();
    for bracket in chunks.into_iter().flat_map(Pair::into_inner) {
        let word = Word { text: bracket.as_str(), span: span_of(&bracket, offset) };
        if bracket.as_rule() == Rule::opener {
            open.push(word);
            if open.len() > NESTING_LIMIT {
                return Err(mistakes::too_deep(word.span));
            }
            continue;
        }
        let matches = |opener: &Word| pair_of(*opener) == pair_of(word);
        match open.pop() {
            Some(opener) if matches(&opener) => {}
            Some(opener) if open.iter().any(matches) => return Err(unclosed(opener)),
            _ => return Err(unopened(word)),
        }
    }
    open.pop().map_or(Ok(()), |opener| Err(unclosed(opener)))
}

fn unclosed(bracket: Word) -> Diagnostic {
    Diagnostic::new(format!("this `{}` is never closed", bracket.text))
        .label(bracket.span, "opened here")
        .help(format!("add the missing `{}`", pair_of(bracket)[1]))
}

fn unopened(bracket: Word) -> Diagnostic {
    Diagnostic::new(format!("this `{}` closes nothing", bracket.text))
        .label(bracket.span, "one too many")
        .help(format!("remove it, or add the missing `{}`", pair_of(bracket)[0]))
}
