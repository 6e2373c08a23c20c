//! Formulas for readers of LaTeX other than TeX: the MathML library, GitHub and Pandoc.

use itertools::Itertools;

use super::formulas::DOES_NOT_DIVIDE;
use super::terms::TALL_ROW_END;

/// They have no commands within `\text`, so each escape there gives way to a sign outside it, or to a like character.
const SPELLINGS: [(&str, &str); 15] = [
    (TALL_ROW_END, r" \\ "),
    (DOES_NOT_DIVIDE, r"\nmid"),
    (r"\{", r"} \lbrace \text{"),
    (r"\}", r"} \rbrace \text{"),
    (r"\textbackslash{}", r"} \backslash \text{"),
    (r"\textless{}", r"} < \text{"),
    (r"\textgreater{}", r"} > \text{"),
    (r"\textbar{}", r"} \vert \text{"),
    (r"\textasciitilde{}", r"} \sim \text{"),
    (r"\textasciicircum{}", "ˆ"),
    ("{}`", "‘"),
    (r"\#", "＃"),
    (r"\$", "＄"),
    (r"\%", "％"),
    (r"\&", "＆"),
];

/// GitHub drops a backslash before punctuation, even within a formula, and may take a star for emphasis.
/// Pandoc knows few other ways to write a space, and no stack without brackets of its own.
const MARKDOWN_SPELLINGS: [(&str, &str); 4] =
    [(r"\genfrac{}{}{0pt}{}{", r"\overset{\textstyle "), (r"\,", r"\ "), (r"\_", r"}\underline{\ }\text{"), ("*", "∗")];

/// Only a display can hold `\\`, so elsewhere cases run along the line.
const CASES_IN_LINE: [(&str, &str); 7] = [
    (r"\displaystyle ", ""),
    (r" &  \\ \quad ", " "),
    (r" \\ \quad  & ", " "),
    (r"\begin{cases} ", r"\bigl("),
    (" & ", r"\ "),
    (r" \\ ", r";\ "),
    (r" \end{cases}", r"\bigr)"),
];

fn respelt(code: &str, spellings: &[(&str, &str)]) -> String {
    spellings.iter().fold(code.to_owned(), |code, (old, new)| code.replace(old, new))
}

pub(crate) fn for_mathml(code: &str) -> String {
    respelt(code, &SPELLINGS).replace(r"\_", "_")
}

fn for_markdown(code: &str) -> String {
    // GitHub refuses this command. Its argument is a plain word.
    let code = respelt(&respelt(code, &SPELLINGS), &MARKDOWN_SPELLINGS);
    let closed = |(place, part): (usize, &str)| part.replacen('}', "}}", place.min(1));
    code.split(r"\operatorname{").enumerate().map(closed).join(r"\mathop{\mathrm{")
}

/// What goes between single dollar signs.
pub(crate) fn for_markdown_line(code: &str) -> String {
    respelt(&for_markdown(code), &CASES_IN_LINE)
}

/// What goes between lines of `$$`, where GitHub keeps `\\` at the end of a line.
/// A row that began with a sign might open a list, so such a sign is put in a group.
pub(crate) fn for_markdown_display(code: &str) -> String {
    for_markdown(code).replace(r" \\ -", r" \\ {-}").replace(r" \\ ", " \\\\\n")
}

#[cfg(test)]
mod tests {
    use super::super::Math;
    use super::*;
    use crate::language::testing::term;

    #[test]
    fn no_text_in_a_formula_needs_a_backslash_before_punctuation() {
        let code = for_markdown_line(&Math::words(&String::from_iter(' '..='~')).to_string());
        assert!(code.split('\\').skip(1).all(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == ' ')));
        assert!(!code.contains(['#', '$', '%', '&', '_', '^', '~', '*', '|', '`']), "{code}");
    }

    #[test]
    fn cases_have_rows_only_in_a_display() {
        let code = Math::from(&term("if(n = 0, 1, -numerator(n))")).to_string();
        assert_eq!(
            for_markdown_line(&code),
            r"\bigl(1\ \text{if }n = 0;\ -\mathop{\mathrm{numerator}}(n)\ \text{otherwise}\bigr)"
        );
        assert!(for_markdown_display(&code).contains("n = 0 \\\\\n{-}"));
    }
}
