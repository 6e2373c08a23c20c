//! `gnomon update`.

use std::fs;

use insta::assert_snapshot;

use crate::command_line::Desk;

const OPEN: &str = "<!-- gnomon table bernoulli --to 2 -->";
const END: &str = "<!-- gnomon end -->";

fn table(format: &str) -> String {
    Desk::new().run(&["table", "bernoulli", "--to", "2", "--format", format]).out
}

fn updated(name: &str, document: impl AsRef<[u8]>) -> Vec<u8> {
    let desk = Desk::new();
    desk.write(name, document);
    let ran = desk.run(&["update", name]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert_eq!(desk.run(&["update", "--check", name]).status, 0);
    fs::read(desk.path(name)).unwrap()
}

#[test]
fn the_manual_is_current() {
    let ran = Desk::new().run(&["update", "--check", concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tables.md")]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{}", ran.out);
}

#[test]
fn every_other_byte_is_kept() {
    let markups =
        [("a.md", "markdown", OPEN, END), ("a.tex", "latex", "%% gnomon  table bernoulli --to=2 ", "%gnomon end")];
    for (name, format, open, end) in markups {
        for newline in ["\n", "\r\n", "\r"] {
            let document = |body: &str| {
                let region = format!("{open}\n{body}{end}").replace('\n', newline);
                [b"\xef\xbb\xbf", region.as_bytes(), b"\ncaf\xe9 \t\r\n\n", region.as_bytes()].concat()
            };
            assert_eq!(updated(name, document("old\n")), document(&table(format)), "{name} {newline:?}");
        }
    }
}

#[test]
fn a_table_stays_in_its_list_item_and_other_formats_are_quoted() {
    let document = format!("1. Values:\n\n    <!-- gnomon table bernoulli --to 1 --format csv -->\n    {END}\n");
    let body = "csv -->\n    ```csv\n    n,value\n    0,1\n    1,-1/2\n    ```\n";
    assert_eq!(updated("a.md", &document), document.replace("csv -->\n", body).as_bytes());
}

#[test]
fn quoted_markers_are_text() {
    let markdown =
        format!("````md\n```\n{OPEN}\n````\n~~~\n{END}\n~~~\nUse `{OPEN}`.\n\n    {OPEN}\n\n<!-- gnomon is -->\n");
    let document = |body| format!("{markdown}{OPEN}\n{body}{END}\n");
    assert_eq!(updated("a.md", document(String::new())), document(table("markdown")).as_bytes());
    let latex = "\\begin{lstlisting}[a]\n% gnomon end\n\\end{lstlisting}\n\\verb|% gnomon end| 5\\% gnomon end\n\
                 % \\begin{verbatim}\n```Quoted' twice''\n";
    let document = |body| format!("{latex}% gnomon table bernoulli --to 2\n{body}% gnomon end\n");
    assert_eq!(updated("a.tex", document(String::new())), document(table("latex")).as_bytes());
}

#[test]
fn check_changes_nothing_and_a_faulty_document_stops_no_other() {
    let (desk, stale) = (Desk::new(), format!("Text\n\n{OPEN}\n{END}\n"));
    desk.write("a.md", &stale);
    desk.write("plain.md", "Text\n");
    let session = |arguments: &[&str]| {
        let ran = desk.run(arguments);
        format!("status {}\n{}{}", ran.status, ran.err, ran.out)
    };
    assert_snapshot!(session(&["update", "--check", "a.md", "plain.md"]));
    assert_eq!(desk.read("a.md"), stale);
    assert_snapshot!(session(&["update", ".", "a.md", "a.md"]));
}

#[test]
fn a_faulty_marker_leaves_the_file_untouched() {
    let closed = |words: &str| format!("<!-- gnomon table {words} -->\n{END}\n");
    let faults = [
        format!("{OPEN}\nText\n"),
        format!("{OPEN}\n{OPEN}\n{END}\n"),
        format!("{END}\n"),
        format!("<!-- gnomon table bernoulli --to 2\n{END}\n"),
        format!("{OPEN} Text\n{END}\n"),
        format!("Text {OPEN}\n{END}\n"),
        format!("{OPEN}\n<!-- gnomon end table -->\n"),
        closed("bernoulli --to 2 --output b.md"),
        closed("bernoulli --to 2 --certificate b.md"),
        closed("bernoulli --help"),
        closed("bernouli --to 2"),
        closed("bernoulli --to two"),
        closed(""),
        closed("bernoulli --from 3 --to 2"),
        closed("faulhaber --to 4000000000"),
        "\0".to_owned(),
    ];
    let complaint = |fault: String| {
        let (desk, document) = (Desk::new(), format!("{OPEN}\n{END}\n{fault}"));
        desk.write("a.md", &document);
        let ran = desk.run(&["update", "a.md"]);
        assert_eq!((ran.status, desk.read("a.md"), desk.path("b.md").exists()), (2, document, false));
        ran.err
    };
    assert_snapshot!(faults.map(complaint).concat());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_and_a_current_file_is_not_rewritten() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let desk = Desk::new();
    desk.write("a.md", format!("{OPEN}\n{END}\n"));
    fs::set_permissions(desk.path("a.md"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.md", desk.path("link.md")).unwrap();
    let update = || {
        assert_eq!(desk.run(&["update", "link.md"]).status, 0);
        let file = fs::metadata(desk.path("a.md")).unwrap();
        (file.mode() & 0o777, file.ino(), file.modified().unwrap())
    };
    let first = update();
    assert_eq!((first.0, update()), (0o640, first));
    assert!(desk.path("link.md").is_symlink() && desk.read("a.md").contains(&table("markdown")));
}

#[test]
fn a_statement_or_an_exercise_gets_just_its_formulas() {
    let desk = Desk::new();
    desk.write("markers.gnomon", include_str!("markers.gnomon"));
    let table = "| $k$ | $\\sum_{i=1}^{n} i^{k}$ |\n|---|---|\n| $1$ | $\\frac{n(n + 1)}{2}$ |\n";
    let exercise = "\\[ \\sum_{i=2}^{n} \\frac{1}{i(i - 1)} = \\frac{n - 1}{n} \
                    \\qquad \\text{for all integers }n \\ge 2 \\]\n\\[ 5! = 120 \\]\n";
    for (name, open, body, end) in [
        ("a.md", "<!-- gnomon compute 5! -->", "$$\n5! = 120\n$$\n", END),
        ("b.md", "<!-- gnomon table sum(i^k, i = 1..n) for k in 1..1 -->", table, END),
        ("c.tex", "% gnomon exercise 2b in markers.gnomon", exercise, "% gnomon end"),
    ] {
        desk.write(name, format!("{open}\n{end}\n"));
        assert_eq!(desk.run(&["update", name]).status, 0);
        assert_eq!(desk.read(name), format!("{open}\n{body}{end}\n"));
    }
}

#[test]
fn what_is_not_proved_or_not_beside_the_document_leaves_it_untouched() {
    let desk = Desk::new();
    desk.write("markers.gnomon", include_str!("markers.gnomon"));
    fs::create_dir(desk.path("inner")).unwrap();
    for (name, words, cause) in [
        ("a.md", "table sum(1/(i + k), i = 1..n) for k in -1..0", "a.md:3: the row k = -1 is not proved"),
        ("a.md", "exercise 9 in markers.gnomon", "markers.gnomon has no exercise 9"),
        ("inner/a.md", "exercise 1 in ../markers.gnomon", "within the document's own folder"),
    ] {
        let document = format!("{OPEN}\n{END}\n<!-- gnomon {words} -->\n{END}\n");
        desk.write(name, &document);
        let ran = desk.run(&["update", name]);
        assert!(ran.status == 2 && ran.err.contains(cause), "{words}: {}", ran.err);
        assert_eq!(desk.read(name), document);
    }
}

#[test]
fn a_long_number_in_latex_keeps_its_digits_and_too_many_are_refused() {
    let desk = Desk::new();
    let latex = desk.run(&["table", "bernoulli", "--from", "120", "--to", "120", "--format", "latex"]).out;
    assert!(latex.lines().all(|line| line.len() < 80), "{latex}");
    assert!(latex.replace(" \\\\\n  &\\quad ", "").contains(&gnomon::bernoulli(120).unwrap().to_string()));
    let ran = desk.run(&["table", "faulhaber", "--to", "1000", "--format", "latex"]);
    assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains("digits for LaTeX"), "{}", ran.err);
}
