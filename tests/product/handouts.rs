//! LaTeX and Markdown. `.ci/latex` compiles the LaTeX and `.ci/markdown` runs Pandoc; here the Markdown is read back.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::command_line::Desk;
use crate::run;

const AWKWARD: &str = include_str!("awkward.gnomon");

fn events(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// Every formula is read as one and keeps to what GitHub renders, no display is in a list, and nothing else
/// is read as markup that gnomon does not write.
pub(crate) fn assert_reads_back(markdown: &str) {
    let mut is_code = false;
    for (event, place) in events(markdown).into_offset_iter() {
        let source = &markdown[place.clone()];
        match event {
            Event::InlineMath(code) | Event::DisplayMath(code) => {
                let lines = code.replace("\\\\\n", "");
                let refused = [r"\operatorname", r"\cr", r"\thinspace", r"\mkern", r"\ensuremath"];
                assert!(!refused.iter().any(|command| code.contains(command)), "{source}");
                if source.starts_with("$$") {
                    let (before, after) = (&markdown[..place.start], &markdown[place.end..]);
                    assert!(before.ends_with("\n\n") && (after == "\n" || after.starts_with("\n\n")), "{source}");
                }
                let is_escape = |(at, _)| lines[at + 1..].starts_with(|c: char| c.is_ascii_punctuation());
                assert!(!lines.match_indices('\\').any(is_escape), "{source}");
                assert!(!["*", "|", "}_", "`"].iter().any(|mark| code.contains(mark)), "{source}");
                assert!(code.matches('<').count() == code.matches("< ").count(), "{source}");
                assert!(!markdown[place.end..].starts_with(char::is_alphanumeric), "{source}");
            }
            Event::Text(text) if !is_code && text.contains('$') => {
                assert!(markdown[..place.start].ends_with('\\') && text.matches('$').count() == 1, "{source}");
            }
            Event::Start(Tag::CodeBlock(_)) => {
                assert!(source.starts_with("```"), "{source}");
                is_code = true;
            }
            Event::End(_) => is_code = false,
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Strong)
            | Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell)
            | Event::Text(_)
            | Event::Code(_) => {}
            other => panic!("{other:?} in {source}"),
        }
    }
}

#[test]
fn the_users_text_stays_text() {
    let (report, file) = (run(AWKWARD), r"<b>\input{x}_$.gnomon");
    let markdown = report.to_markdown(file);
    assert_reads_back(&markdown);
    let text = |event| match event {
        Event::Text(text) => text.to_string(),
        _ => "\n".to_owned(),
    };
    let read: String = events(&markdown).map(text).collect();
    for comment in AWKWARD.lines().filter_map(|line| line.strip_prefix("# ")) {
        assert!(read.lines().any(|line| line == comment), "{comment}");
    }
    let latex = report.to_latex(file);
    assert!(latex.is_ascii() && !latex.contains(r"\input") && !latex.contains("^^"));
    assert_eq!(latex.matches(r"\end{document}").count(), 1);
}

#[test]
fn a_piecewise_answer_is_set_as_cases_except_where_it_must_be_read_back() {
    let (desk, source) = (Desk::new(), "derive sum(x^k, k = 0..n) for real x");
    let printed = |options: &[&str]| desk.run(&[&["eval", source], options].concat()).out;
    let text = printed(&[]);
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].contains("if x = 1") && lines[0].ends_with("proved") && lines[1].ends_with("otherwise"), "{text}");
    assert_eq!(lines[0].find('{').unwrap(), lines[1].find('{').unwrap());
    for options in [&["--quiet"][..], &["--format", "json"]] {
        assert!(printed(options).contains("if(x = 1, "));
    }
    for format in ["latex", "markdown"] {
        assert!(printed(&["--format", format]).contains(r"\begin{cases}"));
    }
    assert_reads_back(&printed(&["--format", "markdown"]));
}

#[test]
fn the_built_in_tables_keep_to_the_same_markdown() {
    let desk = Desk::new();
    assert_reads_back(&desk.run(&["table", "bernoulli", "--format", "markdown"]).out);
    for form in ["expanded", "factored", "triangular", "rising"] {
        let table = desk.run(&["table", "faulhaber", "--form", form, "--format", "markdown"]).out;
        assert!(table.contains("| 10 |"));
        assert_reads_back(&table);
    }
}

#[test]
fn latex_and_the_web_page_draw_the_same_marks() {
    let report = run("game Nim(a, b) { move (k, b) for 0 <= k < a  move (a, k) for 0 <= k < b }  solve Nim");
    let dots = report.to_latex("a").matches(r"\circle*").count();
    // Each position up to 20, and two in the legend.
    assert_eq!(dots, 21 * 21 + 2);
    assert_eq!(dots, report.to_html("a").matches("h0").count());
}

#[test]
fn a_fragment_has_no_preamble() {
    let desk = Desk::new();
    desk.run(&["eval", "compute 6*7", "--output", "whole.tex"]);
    assert!(desk.read("whole.tex").starts_with(r"\documentclass"));
    let fragment = desk.run(&["eval", "compute 6*7", "--format", "tex", "--fragment"]).out;
    assert!(fragment.contains(r"6 \cdot 7 = 42") && !fragment.contains("document"), "{fragment}");
}

/// trycmd turns backslashes into slashes, so these two examples are run here.
#[test]
fn the_manual_shows_real_fragments() {
    let manual = concat!(include_str!("../../docs/cli.md"), include_str!("../../docs/solving.md"));
    let examples = [
        ("compute binomial(10, 3)", "--format latex --fragment --quiet"),
        ("prove sum(i, i = 1..n) = n^2", "--format markdown --fragment"),
    ];
    for (text, options) in examples {
        let arguments: Vec<_> = ["eval", text].into_iter().chain(options.split(' ')).collect();
        let format = arguments[3];
        let shown =
            format!("gnomon eval '{text}' {options}\n```\n\n```{format}\n{}```", Desk::new().run(&arguments).out);
        assert!(manual.contains(&shown), "{shown}");
    }
}
