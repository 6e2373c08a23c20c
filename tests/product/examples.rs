//! Everything that a user is shown as an example.

use std::fs;
use std::path::Path;

use gnomon::Verdict;

use crate::handouts::assert_reads_back;
use crate::run;

fn text_of(path: &Path) -> (gnomon::Report, String) {
    let report = run(&fs::read_to_string(path).unwrap());
    let text = report.to_text(&path.file_name().unwrap().to_string_lossy());
    (report, text)
}

#[test]
fn problems() {
    insta::glob!("../../problems", "*.gnomon", |path| {
        let (report, text) = text_of(path);
        insta::assert_snapshot!(text);
        let file = path.file_name().unwrap().to_string_lossy();
        let markdown = report.to_markdown(&file);
        assert_reads_back(&markdown);
        insta::assert_snapshot!("markdown", markdown);
        insta::assert_snapshot!("latex", report.to_latex(&file));
        assert!(gnomon::check(&report.certificate()).unwrap().is_complete());
        insta::assert_snapshot!("html", crate::web_page::outline(&report.to_html(&file)));
    });
}

#[test]
fn diagnostics() {
    insta::glob!("faulty/*.gnomon", |path| {
        let (report, text) = text_of(path);
        insta::assert_snapshot!(text);
        assert_eq!(report.verdict(), Verdict::Error);
    });
}

#[test]
fn limits_of_size_are_named() {
    let chain: String = (1..300).map(|k| format!("let f{k}(n) = f{}(n)\n", k - 1)).collect();
    let sources = [
        " ".repeat(10_000_001),
        format!("compute {}1{}", "(".repeat(201), ")".repeat(201)),
        format!("table k # {}\n for k in 1..1000", "-".repeat(10_001)),
        format!("let f0(n) = n\n{chain}"),
    ];
    let message = |source: &String| run(source).findings().next().unwrap().message().unwrap().to_string() + "\n";
    insta::assert_snapshot!(sources.iter().map(message).collect::<String>());
}

#[test]
fn the_manual_shows_real_output() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn the_manual_names_every_library_fact() {
    let manual = include_str!("../../docs/trust.md");
    let facts = include_str!("../../src/kernel/facts.txt").lines().filter(|line| !line.starts_with('#'));
    for name in facts.filter_map(|line| line.split([' ', ':']).nth(1)) {
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}
