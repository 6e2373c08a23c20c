//! The web page and its pictures. `.ci/html` checks how a browser lays them out.

use std::fs;

use crate::command_line::Desk;
use crate::run;

/// Replaces each stretch from `open` to `close`, which includes them both.
fn replaced(text: &str, open: &str, close: &str, by: impl Fn(&str) -> String) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(open) {
        let end = start + rest[start..].find(close).unwrap() + close.len();
        done.extend([&rest[..start], &by(&rest[start..end])]);
        rest = &rest[end..];
    }
    done + rest
}

fn first<'a>(text: &'a str, tag: &str) -> &'a str {
    let close = format!("</{tag}>");
    &text[text.find(&format!("<{tag}")).unwrap()..text.find(&close).unwrap() + close.len()]
}

fn without_tags(text: &str) -> String {
    replaced(text, "<", ">", |_| String::new()).replace("&nbsp;", " ").replace('\u{2061}', "")
}

/// The page's content, with each formula as its characters and each picture as its description.
pub(crate) fn outline(page: &str) -> String {
    assert!(!page.contains("<merror"));
    let page = replaced(first(page, "main"), "<math", "</math>", |math| {
        assert!(!math.contains('\\'), "{math}");
        without_tags(math)
    });
    let page = replaced(&page, "<span class=\"tied\">", "</span>", without_tags);
    replaced(&page, "<svg", "</svg>", |svg| without_tags(first(svg, "title")))
}

fn description(source: &str) -> Option<String> {
    let page = run(source).to_html("a");
    page.contains("<svg").then(|| without_tags(first(first(&page, "svg"), "title")))
}

#[test]
fn a_small_page_in_full() {
    let page = run("# Too hopeful.\nprove 2^n/2 >= n^2/2").to_html("small.gnomon");
    insta::assert_snapshot!(replaced(&page, "<style>", "</style>", |_| String::new()));
}

#[test]
fn the_users_text_stays_text() {
    let source =
        "title \"</title><script>\"\n# <script>alert(1)</script> &amp;\nprove n<n^2 for n >= 1\nprove </pre><script>";
    let page = run(source).to_html("</title><script>.gnomon");
    assert!(!page.contains("<script") && !page.contains("<merror"), "{page}");
    assert!(page.contains("&lt;script&gt;alert(1)&lt;/script&gt; &amp;amp;"));
    assert!(page.contains("<title>&lt;/title&gt;&lt;script&gt;</title>"));
    assert!(page.contains("<mo>&lt;</mo>"), "{page}");
}

#[test]
fn a_fragment_is_one_element() {
    let desk = Desk::new();
    desk.run(&["eval", "compute 6*7", "--output", "whole.htm"]);
    assert!(desk.read("whole.htm").starts_with("<!DOCTYPE html>"));
    let fragment = desk.run(&["eval", "compute 6*7", "--format", "html", "--fragment"]).out;
    assert!(fragment.starts_with("<div class=\"gnomon\">") && fragment.contains("<mn>42</mn>"), "{fragment}");
    assert!(!fragment.contains("body"));
}

#[test]
fn a_graph_marks_just_the_failures() {
    let failures = |source| Some(description(source)?.rsplit_once("fails at ")?.1.to_owned());
    assert_eq!(failures("prove 2^n > n^2").unwrap(), "n = 2, 3, 4.");
    assert_eq!(failures("prove n! < 10^n for n >= 1").unwrap(), "n = 25, 26.");
    assert_eq!(failures("prove k^2 > 1 for integer k").unwrap(), "k = -1, 0, 1.");
    for source in ["prove n + 1 < n", "prove n^2 = n", "prove m*n >= m", "prove n*10^400 < 3*10^400"] {
        assert_eq!(description(source), None, "{source}");
    }
}

#[test]
fn a_strip_ends_with_the_positions() {
    let race = "game Race(t) { positions t <= 10  move t + k for 1 <= k <= 2 }  solve Race";
    assert_eq!(description(race).unwrap(), "Up to t = 10, the losing positions are t = 1, 4, 7, 10.");
}

/// `TRYCMD=overwrite` redraws it, as it does the manual's other examples.
#[test]
fn the_manuals_picture_is_current() {
    let rules = "game Euclid(m, n) { over when m = 0 or n = 0
        move (m - k*n, n) for k >= 1  move (m, n - k*m) for k >= 1 }  solve Euclid";
    let page = run(rules).to_html("a");
    // On its own it cannot take its colours from the page.
    let picture = first(&page, "svg").replacen("<svg", "<svg style=\"background: #fff\"", 1) + "\n";
    if std::env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite") {
        fs::write("docs/gcd-game.svg", &picture).unwrap();
    }
    assert_eq!(fs::read_to_string("docs/gcd-game.svg").unwrap(), picture);
}
