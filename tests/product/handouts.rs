//! LaTeX and Markdown. `.ci/latex` compiles the LaTeX; here the Markdown is read back.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::command_line::Desk;
use crate::run;

const AWKWARD: &str = include_str!("awkward.gnomon");

fn events(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// Every formula is read as one, and nothing else is read as markup that gnomon does not write.
pub(crate) fn assert_reads_back(markdown: &str) {
    let mut is_code = false;
    for (event, place) in events(markdown).into_offset_iter() {
        let source = &markdown[place.clone()];
        match event {
            Event::InlineMath(code) | Event::DisplayMath(code) => {
                let lines = code.replace("\\\\\n", "").replace(r"\_", "");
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
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Strong | Tag::List(Some(1)) | Tag::Item)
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
    for comment in AWKWARD.lines().filter_map(|line| line.strip_prefix("# ")).chain([file]) {
        assert!(read.lines().any(|line| line == comment), "{comment}");
    }
    let latex = report.to_latex(file);
    assert!(latex.is_ascii() && !latex.contains(r"\input") && !latex.contains("^^"));
    assert_eq!(latex.matches(r"\end{document}").count(), 1);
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
    let manual = include_str!("../../docs/handouts.md");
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
