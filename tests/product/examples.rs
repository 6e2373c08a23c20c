//! Everything that a user is shown as an example.

use std::fs;
use std::path::{Path, PathBuf};

use gnomon::Verdict;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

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

/// The anchors that GitHub gives to the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading.push_str(&words),
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn the_links_of_the_manual_resolve() {
    let mut pages = vec![PathBuf::from("README.md"), PathBuf::from("CHANGELOG.md")];
    pages.extend(fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()));
    let mut broken = Vec::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(page).unwrap();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let link: &str = &dest_url;
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let resolves = || target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.to_owned()));
            if !link.contains(':') && !resolves() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_manual_names_every_library_fact() {
    let manual = include_str!("../../docs/trust.md");
    let facts = include_str!("../../src/kernel/facts.txt").lines().filter(|line| !line.starts_with('#'));
    for name in facts.filter_map(|line| line.split([' ', ':']).nth(1)) {
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}
